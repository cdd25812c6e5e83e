"""Simulate editors with fixed tastes, and count the edits that they must undo before and after.

python ops/benchmarks/decisions.py CORPUS...

An editor dislikes a quarter of all pairs of word and wording, and wants a quarter of those that are
only suggested, by a hash of the pair and a seed. They read pages until they have sent 200
decisions, one in twenty of them a slip. The edits are counted on 100 other pages.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from rewriting import held_out
from wordtide import Rewriter, starter
from wordtide.japanese import Edit

DECISIONS = 200
SEEDS = 5
_SHARE = 0.25
_SLIPS = 0.05
_MEASURED = 100  # pages
_LONGEST = 2_000  # characters of a page


def taste(seed: int, edit: Edit) -> int:
    """Return -1 for a wording that the editor dislikes, 1 for one they want, and otherwise 0."""
    draw = random.Random(f"{seed} {edit.word} {edit.wordings[0]}").random()
    return -1 if draw < _SHARE else int(draw > 1 - _SHARE)


def edits_of(rewriter: Rewriter, pages: Sequence[str]) -> Iterator[tuple[Edit, str | None]]:
    for page in pages:
        result = rewriter.rewrite(page)
        yield from ((edit, result.topic) for edit in result.edits if edit.wordings)


def teach(rewriter: Rewriter, pages: Sequence[str], seed: int, *, every: bool) -> int:
    """Send a decision for each edit that the editor changes, or for `every` applied one too."""
    slips = random.Random(seed)
    due = (
        (edit, topic)
        for edit, topic in edits_of(rewriter, pages)
        if (every or taste(seed, edit) < 0 if edit.applied else taste(seed, edit) > 0)
    )
    sent = 0
    for edit, topic in islice(due, DECISIONS):
        accepted = (taste(seed, edit) >= 0) != (slips.random() < _SLIPS)
        rewriter.chooser.decide(edit.word, edit.wordings[0], accepted, topic)
        sent += 1
    return sent


def count(edits: Sequence[Edit], seed: int) -> tuple[int, int]:
    """Return how many applied edits are to be undone, and how many are to be kept."""
    tastes = [taste(seed, edit) for edit in edits if edit.applied]
    return tastes.count(-1), len(tastes) - tastes.count(-1)


def simulate(name: str, texts: Sequence[str]) -> None:
    pages = [text[:_LONGEST] for text in texts]
    apart = min(_MEASURED, len(pages) // 3)
    measured, read = pages[:apart], pages[apart:]
    first = [edit for edit, _ in edits_of(Rewriter(starter.chooser()), measured)]
    for every in (False, True):
        rows = []
        for seed in range(SEEDS):
            rewriter = Rewriter(starter.chooser())
            sent = teach(rewriter, read, seed, every=every)
            after = [edit for edit, _ in edits_of(rewriter, measured)]
            rows.append((sent, *count(first, seed), *count(after, seed)))
        sent, undone, kept, undone_after, kept_after = map(sum, zip(*rows, strict=True))
        falls = ", ".join(f"{1 - row[3] / max(row[1], 1):.0%}" for row in rows)
        print(
            f"{name}, deciding on {'every edit' if every else 'changes'}: {sent / SEEDS:.0f} sent, "
            f"to undo {undone / SEEDS:.0f} → {undone_after / SEEDS:.0f} "
            f"(down {1 - undone_after / undone:.0%}; by seed {falls}), "
            f"to keep {kept / SEEDS:.0f} → {kept_after / SEEDS:.0f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path, nargs="+")
    for path in parser.parse_args().corpora:
        simulate(path.name, [page["text"] for page in held_out(path)])
