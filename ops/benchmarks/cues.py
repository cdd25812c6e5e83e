"""How long a cue waits after its first word was said, and how good its breaks are.

TALKS is as for feeds.py. Each talk is replayed as a recogniser would send it, on the speech's own
clock, and is cut both for a file and for a live feed. A break between lines or cues is good where
the talk's own transcript has a mark or a new speaker, and bad after a word that needs the next.
"""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import click
import numpy as np

from feeds import _TICK, Talk, _messages, _talks
from wordtide import starter
from wordtide.captions import Captioner, Cue, Layout, Reader, Settings
from wordtide.punctuation import Restorer

_LEANING = "a an the my our your their its of to in on at for with from by and but or i we"


@click.command(help=__doc__)
@click.argument("talks", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sample", default=30, show_default=True, help="Talks, spread over the file.")
@click.option("--words", default=200, show_default=True, help="Of each talk.")
@click.option("--delay", default=4, show_default=True)
def main(talks: Path, sample: int, words: int, delay: int) -> None:
    chosen = [_in_order(talk)[:words] for talk in _talks(talks, sample)]
    restorer = starter.restorer("en")
    print(f"{sum(map(len, chosen)):,} words")
    print("       cues  words  median     p90    most  at a mark  bad  scraps  under 5/6 s")
    for name, live in {"file": False, "live": True}.items():
        settings = Settings(delay, layout=Layout(speakers="none"), names=False, live=live)
        print(name, _report([(talk, list(_replay(talk, restorer, settings))) for talk in chosen]))


def _report(runs: list[tuple[Talk, list[tuple[Cue, float]]]]) -> str:
    """Return a row of figures for some talks, each with its cues and when they were given out."""
    waits, sizes, scraps, brief, marked, bad = [], [], [], [], [], []
    for talk, given in runs:
        at = 0
        for cue, now in given:
            first = at
            for line in cue.lines:
                if (at := at + len(line.split())) < len(talk):
                    marked.append(_has_mark(talk, at))
                    bad.append(not marked[-1] and talk[at - 1][0].lower() in _LEANING.split())
            waits.append(now - talk[first][1])
            sizes.append(at - first)
            scraps.append(at - first < 3 and not (_has_mark(talk, first) and _has_mark(talk, at)))
            brief.append(cue.end - cue.start < 0.83)
    delays = "".join(f"{wait:6.1f} s" for wait in np.percentile(waits, [50, 90, 100]))
    return (
        f"{len(waits):6}{np.mean(sizes):7.1f}{delays}{np.mean(marked):11.0%}{np.mean(bad):5.0%}"
        f"{np.mean(scraps):8.1%}{np.mean(brief):13.1%}"
    )


def _in_order(talk: Talk) -> Talk:
    """Leave out the words that step back in time, as those of overlapping speakers do."""
    latest = accumulate((start for _, start, *_ in talk), max)
    return [word for word, start in zip(talk, latest, strict=True) if word[1] == start]


def _has_mark(talk: Talk, at: int) -> bool:
    """Tell whether the transcript has a mark or a change of speaker before a word."""
    inside = 0 < at < len(talk) and talk[at - 1][3] == talk[at][3]
    return not (inside and talk[at - 1][0][-1].isalnum())


def _replay(talk: Talk, restorer: Restorer, settings: Settings) -> Iterator[tuple[Cue, float]]:
    """Yield each cue, and when it was given out."""
    reader, captioner = Reader(), Captioner(restorer, settings)
    for tick, (message, _) in enumerate(_messages(talk), 1):
        now = tick * _TICK
        if (due := captioner.due) is not None and due <= now:
            yield from ((cue, due) for cue in captioner.close().cues)
        yield from ((cue, now) for cue in captioner.hear(reader.read(message), now).cues)
    if (due := captioner.due) is not None:
        yield from ((cue, due) for cue in captioner.close().cues)


if __name__ == "__main__":
    main()
