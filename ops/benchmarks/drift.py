"""Measures drift detection, the frozen figures and their cost, on pairs of corpora.

    python ops/benchmarks/drift.py BEFORE.jsonl.gz AFTER.jsonl.gz [BEFORE AFTER]...

Each corpus is JSON Lines with `text`, `time` and `lang`, in order of time, and a pair shares its
language. The detector's settings were chosen on the earlier half of each corpus, so only the later
half is used here.
"""

import argparse
import gc
import gzip
import json
import random
import statistics
import time
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from wordtide.casing import CaseScore
from wordtide.state import State, write_archive
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.watch import DriftEvent, Watch
from wordtide_stream.log.records import Document

SWITCHES = 20
SHUFFLES = 2
PAGES_BEFORE = (300, 1_500)
PAGES_AFTER = 400
SETTLED = 10_000  # pages, after which a blank model is copied no more
AROUND_SWITCH = 4_000, 1_000  # pages before and after it, on which the frozen figures are checked


class Stream:
    """Models and their watch, as a replica runs them, with the CPU time that each took."""

    def __init__(self, *, starter: bool = False) -> None:
        self.models = Models.starters({}) if starter else Models()
        self.watch = Watch(self.models, {})
        self.watch.warm_up()
        self.learning = self.watching = 0.0

    def events(self, pages: Iterable[Document]) -> Iterator[DriftEvent]:
        for page in pages:
            start = time.thread_time()
            scores = self.models.apply(page)
            self.models.position += 1
            learned = time.thread_time()
            event = self.watch.page(page, scores)
            self.learning += learned - start
            self.watching += time.thread_time() - learned
            if event:
                yield event


def later_half(path: Path) -> list[Document]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    chance = random.Random(path.name)
    return [
        Document(row["lang"], chance.getrandbits(64), seconds(row["time"]), text=row["text"])
        for row in rows[len(rows) // 2 :]
    ]


def seconds(date: str) -> float:
    parsed = datetime.fromisoformat(date)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()


def stretch(pages: list[Document], length: int, chance: random.Random) -> list[Document]:
    start = chance.randint(0, max(len(pages) - length, 0))
    return pages[start : start + length]


def switches(before: list[Document], after: list[Document], chance: random.Random) -> None:
    delays = []
    for _ in range(SWITCHES):
        stream = Stream()
        lead_in = stretch(before, chance.randint(*PAGES_BEFORE), chance)
        list(stream.events(lead_in))
        if event := next(stream.events(stretch(after, PAGES_AFTER, chance)), None):
            delays.append(event.page - len(lead_in))
            last = event
    print(f"  switches caught within 200 pages: {sum(d <= 200 for d in delays)} of {SWITCHES}")
    if delays:
        print(f"  pages to detection: median {statistics.median(delays):g}, all {sorted(delays)}")
        for name, moves in ("rising", last.rising), ("fading", last.fading):
            print(f"  {name} in the last: {' '.join(move.word for move in moves[:8])}")


def false_alarms(pages: list[Document], chance: random.Random) -> None:
    shuffles = (chance.sample(pages, len(pages)) for _ in range(SHUFFLES))
    alarms = sum(len(list(Stream().events(shuffled))) for shuffled in shuffles)
    print(f"  shuffled: {alarms} false alarms in {SHUFFLES * len(pages):,} pages")


def in_order(name: str, pages: list[Document]) -> None:
    stream = Stream()
    events = list(stream.events(pages[:SETTLED]))
    learning, watching = stream.learning, stream.watching
    events += stream.events(pages[SETTLED:])
    print(f"  {name} in order: {len(events)} events in {len(pages):,} pages")
    print(f"    watching took {stream.watching / stream.learning:.1%} of the time of learning")
    if len(pages) > SETTLED:
        share = (stream.watching - watching) / (stream.learning - learning)
        print(f"    and {share:.1%} after page {SETTLED:,}")
    start = time.thread_time()
    stream.watch.report()
    print(f"    a report then took {time.thread_time() - start:.2f} s")


def frozen_figures(pages: list[Document]) -> None:
    """Set the figures against those of a copy of the starter that scores every page."""
    stream, lang = Stream(starter=True), pages[0].lang
    list(stream.events(pages[:1]))
    copy = deepcopy(stream.models.capitalizer(lang))
    list(stream.events(pages[1:]))
    start = time.thread_time()
    scores = [copy.score_one(page.text) for page in pages]
    share = (time.thread_time() - start) / stream.learning
    print(f"  to score every page with the frozen capitalizer took {share:.0%} of learning's time")
    report = stream.watch.report()["languages"][lang]
    shown, truth = report["recent"]["frozen_ser"], sum(scores[-500:], CaseScore()).ser
    print(f"  frozen slot error rate: {shown:.2%} shown, {truth:.2%} by a full count")
    misses = [
        100 * abs(point["frozen_ser"] - (sum(own, CaseScore()).ser or 0))
        for last, point in pairwise(report["history"])
        if "estimated" in point and (own := scores[last["page"] : point["page"]])
    ]
    if misses:
        mean = statistics.mean(misses)
        print(f"  the chart's estimates miss by {mean:.1f} points, and at most {max(misses):.1f}")
    models, watch = megabytes(stream.models.to_parts()), megabytes(stream.watch.to_parts())
    print(f"  a snapshot has {models:.0f} MB of models, and {watch:.0f} MB of copies and figures")


def megabytes(parts: dict[str, State]) -> float:
    with TemporaryDirectory() as folder:
        write_archive(path := Path(folder, "parts.zip"), parts)
        return path.stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--cost", action="store_true", help="leave out the switches and shuffles")
    arguments = parser.parse_args()
    paths = arguments.corpora
    if len(paths) % 2:
        parser.error("give the corpora in pairs: before the switch, and after it")
    list(Stream().events(later_half(paths[0])[:200]))  # compiles the kernels
    gc.freeze()  # as the service does
    for first, second in zip(paths[::2], paths[1::2], strict=True):
        print(f"{first.name} -> {second.name}")
        before, after, chance = later_half(first), later_half(second), random.Random(0)
        if not arguments.cost:
            switches(before, after, chance)
            false_alarms(before + after, chance)
        in_order(first.name, before)
        in_order(second.name, after)
        frozen_figures(before[-AROUND_SWITCH[0] :] + after[: AROUND_SWITCH[1]])


if __name__ == "__main__":
    main()
