"""Measure the Japanese side on real corpora. docs/chooser.md has the results.

python ops/benchmarks/japanese.py sentences KWDLC        familiar and polite sentences
python ops/benchmarks/japanese.py style CORPUS...        pages by style, against their `register`
python ops/benchmarks/japanese.py topics CORPUS          one pass, in file order and topic by topic
python ops/benchmarks/japanese.py speed CORPUS           ingest against a bare fugashi loop
python ops/benchmarks/japanese.py alternatives RANKINGS STATE

Each file is gzipped JSON Lines.
"""

import argparse
import gzip
import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations, product
from pathlib import Path
from typing import Any

import fugashi

from wordtide.japanese import LexicalChooser, analyze
from wordtide_stream.learning.state import read_models
from wordtide_stream.log import records
from wordtide_stream.pages.documents import prepare

SPEED_PAGES = 1_000


def read(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]


def sentences(path: Path) -> None:
    """Each line has `sentences`, each with `text`, `familiar` and `polite`."""
    pairs = [(gold, analyze(gold["text"])) for page in read(path) for gold in page["sentences"]]
    for kind in ("familiar", "polite"):
        cells = Counter((gold[kind], getattr(found, kind) > 0) for gold, found in pairs)
        hits = cells[True, True]
        print(
            f"{kind}: precision {hits / (hits + cells[False, True]):.3f}, "
            f"recall {hits / (hits + cells[True, False]):.3f}"
        )


def style(*paths: Path) -> None:
    overall: Counter[tuple[str, str]] = Counter()
    for path in paths:
        cells = Counter((str(analyze(page["text"]).style), page["register"]) for page in read(path))
        _print_styles(path.name, cells)
        overall += cells
    _print_styles("all", overall)
    for name in ("written", "spoken"):
        given = overall[name, "written"] + overall[name, "spoken"]
        print(f"precision of {name}: {overall[name, name] / max(given, 1):.3f}")


def _print_styles(name: str, cells: Counter[tuple[str, str]]) -> None:
    styles = Counter(found for found, _ in cells.elements())
    shares = (f"{styles[s] / cells.total():.0%} {s}" for s in ("written", "spoken", "ambiguous"))
    right = cells["written", "written"] + cells["spoken", "spoken"]
    precision = right / max(styles["written"] + styles["spoken"], 1)
    print(f"{name}: {cells.total():,} pages, {', '.join(shares)}; precision {precision:.3f}")


def topics(path: Path) -> None:
    """A fifth of the pages, by a hash of their ids, is the test set."""
    train: list[records.Document] = []
    test: list[records.Document] = []
    for page in read(path):
        held_out = int(hashlib.sha1(page["id"].encode()).hexdigest(), 16) % 5 == 0
        (test if held_out else train).append(prepare(json.dumps(page).encode()))
    for order, pages in [
        ("file order", train),
        ("runs", sorted(train, key=lambda p: str(p.topic))),
    ]:
        chooser = LexicalChooser()
        for document in pages:
            chooser.learn_one(document.analysis or "", document.time, document.topic)
        answers = [(chooser.classify(page.analysis or ""), page.topic) for page in test]
        print(
            f"{order}: accuracy {_mean(found.topic == topic for found, topic in answers):.3f}, "
            f"unsure {_mean(found.topic is None for found, _ in answers):.3f}, "
            f"nearest right {_mean(found.nearest == topic for found, topic in answers):.3f}"
        )


def speed(path: Path) -> None:
    """The loops take turns page by page, so that a busy machine slows them alike."""
    pages = read(path)
    pages = pages[:: max(len(pages) // SPEED_PAGES, 1)]
    tagger, chooser = fugashi.Tagger(), LexicalChooser()
    seconds: dict[str, float] = {}

    def timed(name: str, work: Callable[..., Any], *arguments: object) -> Any:
        start = time.process_time()
        result = work(*arguments)
        seconds[name] = seconds.get(name, 0) + time.process_time() - start
        return result

    def bare(text: str) -> object:
        return [(node.feature.lemma, node.feature.pos1) for node in tagger(text)]

    def to_log(message: bytes) -> records.Document:
        document = prepare(message)
        records.encode(document)
        return document

    chooser.predict_one("準備")
    for page in pages:
        timed("bare fugashi", bare, page["text"])
        document = timed("ingest", to_log, json.dumps(page).encode())
        timed("learn", chooser.learn_one, document.analysis, document.time, document.topic)
    for page in pages:
        timed("choose", chooser.predict_one, page["text"])
    characters = sum(len(page["text"]) for page in pages)
    for name, spent in seconds.items():
        ratio = seconds["bare fugashi"] / spent
        print(f"{name}: {characters / spent:,.0f} characters a second, {ratio:.2f} × bare fugashi")


def alternatives(path: Path, state: Path) -> None:
    """Each line has a `target` and a `ranking`: groups of its substitutes, the easiest first."""
    chooser = read_models(state, only=["ja"]).chooser
    pairs, with_target = [], []
    for item in read(path):
        target, groups = item["target"], item["ranking"]
        offered = sorted({phrase for group in groups for phrase in group})  # ties get no hint
        word = chooser.predict_one(target, candidates={target: offered}).words[0]
        place = {other.text: at for at, other in enumerate(word.alternatives)}
        for easy, hard in combinations(range(len(groups)), 2):
            won = [place[a] < place[b] for a, b in product(groups[easy], groups[hard]) if a != b]
            pairs += won
            with_target += won * (hard == item["target_rank"])
    print(f"easier first: {_mean(pairs):.3f} of {len(pairs):,} pairs")
    print(f"easier than the target's rank: {_mean(with_target):.3f} of {len(with_target):,} pairs")


def _mean(flags: Iterable[bool]) -> float:
    counts = Counter(flags)
    return counts[True] / counts.total()


if __name__ == "__main__":
    measures: list[Callable[..., None]] = [sentences, style, topics, speed, alternatives]
    by_name = {measure.__name__: measure for measure in measures}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=by_name)
    parser.add_argument("paths", nargs="+", type=Path)
    given = parser.parse_args()
    by_name[given.measure](*given.paths)
