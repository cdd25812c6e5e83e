"""Fit the weights by which names are mended: the costs of sounds, and the trees.

python ops/starter/mending.py CORPORA [BULLETIN...]

Each BULLETIN is a folder that ops/benchmarks/bulletins.py made of open English news. The shipped
weights had two, of Wikinews up to 2019-12-31 and 2021-03-05, made with `--words 3000 --rich --rest`
and heard by Whisper and by pocketsphinx.

What a feed remembers depends on the mendings so far, so the examples are gathered with the trees
that are in place. Run it twice after a change to the evidence.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import datetime
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

import mending_costs
import speech_corpora
from mending_lessons import Call, Recording, calls_to_fit, examples
from wordtide import Capitalizer, NameBook
from wordtide.names import _evidence, _index
from wordtide.names._usage import FOLDER
from wordtide.state import State, write_archive

_RECOGNISERS = "kaldi amazon espnet google perfect speechmatics microsoft librispeech"
_UNREAD = 40  # news stories that are heard perfectly, and have not been read
_STORIES = 80  # the last pages of a bulletin, which its sentences are taken from
_PAGES = (
    "cased/en_wikinews_small.jsonl.gz",
    "cased/en_whitehouse_remarks.jsonl.gz",
    "speech/en_changelog_1.jsonl.xz",
    "speech/en_press_briefings.jsonl.xz",
    "speech/en_supreme_court.jsonl.xz",
)
# More of these can only speak for a mending, or only against it. That keeps the trees from
# learning accidents of earnings calls.
_FOR = """same_onset same_letters anchors anchor_rarity heard_rarest heard_surprise name_fit
name_pairs_in_pages place_before place_after taught briefed_uses uses recent recent_share company
mended_on_feed same_mending sounds whole_sounds"""
_AGAINST = """whole_cost whole_mean_cost cost mean_cost cost_by_rule anchor_everyday heard_fit
heard_worst_fit heard_in_pages heard_pairs_in_pages heard_is_held name_small_in_pages briefed_names
pages detour rare_heard_share"""


class Lesson(NamedTuple):
    name: str
    recording: Recording
    briefed: Capitalizer
    book: NameBook | None

    @property
    def weight(self) -> float:
        """Bulletins have few examples, and to spoil a perfect transcript is the worst harm."""
        return 3.0 if "bulletin" in self.name or "perfect" in self.name else 1.0


def book_of(pages: Sequence[str], earlier: NameBook | None = None) -> NameBook:
    book = deepcopy(earlier) or NameBook()
    for page in pages:
        book.learn_one(page)
    return book


def lessons(corpora: Path, calls: list[Call], bulletins: Sequence[Path]) -> Iterator[Lesson]:
    """Yield recordings with a briefing, with a few pages, with many, and with the wrong ones."""
    blank, recognisers = Capitalizer(), _RECOGNISERS.split()
    splits = [speech_corpora.split_documents(corpora, speech_corpora.Corpus(p, 1)) for p in _PAGES]
    old = NameBook()
    for n, page in enumerate(page for pages, _ in splits for page in pages):
        old.learn_one(page, n * 20_000.0)
    large = book_of([page for call in calls for page in call.pages], old)
    for n, call in enumerate(calls):
        own, briefed = book_of(call.pages), call.briefed()
        ways = {"both": (briefed, own), "briefed": (briefed, None), "pages": (blank, own)}
        turn = recognisers[n % 8 :] + recognisers[: n % 8]
        for recogniser, way in zip(turn, cycle(["both", "briefed", "both", "pages"])):
            yield Lesson(f"{n} {way} {recogniser}", call.recording(recogniser), *ways[way])
        for recogniser in dict.fromkeys(["kaldi", "perfect" if n % 2 else turn[1], turn[0]]):
            yield Lesson(f"{n} news {recogniser}", call.recording(recogniser), blank, large)
        yield Lesson(f"{n} both perfect", call.recording("perfect"), briefed, own)
        yield Lesson(f"{n} all {turn[2]}", call.recording(turn[2]), briefed, large)
        speech = " ".join(text for text in splits[n % 5][1][n // 5 :: 4]).split()[:6000]
        heard = speech if n % 2 else [word.lower().strip('.,?!"') or word for word in speech]
        yield Lesson(f"{n} other perfect", Recording(speech, heard), briefed, large)
    stories = splits[0][0]  # of the news, whose many names have like ones in the other stories
    rest = book_of(stories[_UNREAD:])
    for n, story in enumerate(stories[:_UNREAD]):
        yield Lesson(f"{n} other perfect", Recording(story.split(), story.split()), blank, rest)
    for n, folder in enumerate(bulletins):
        pages, dated = _rows(folder / "pages.jsonl"), NameBook()
        for row in pages:
            dated.learn_one(row["text"], datetime.fromisoformat(row["time"]))
        texts, said = (
            [page["text"] for page in pages],
            (folder / "reference.txt").read_text("utf-8"),
        )
        for path in sorted(folder.glob("*.json")):
            words = [word for row in _rows(path) for word in row["words"] if word["word"]]
            heard, sure = [w["word"] for w in words], [w["confidence"] for w in words]
            for book, recording in (
                (dated, Recording(said.split(), heard, sure)),
                (book_of(texts, old), Recording(said.split(), heard)),
                (book_of(texts[-_STORIES:]), Recording(said.split(), heard, forgetful=True)),
            ):
                yield Lesson(f"{n} bulletin {path.stem}", recording, blank, book)


def _rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def untrained(features: Sequence[str]) -> HistGradientBoostingClassifier:
    signs = [(name in _FOR.split()) - (name in _AGAINST.split()) for name in features]
    return HistGradientBoostingClassifier(
        max_iter=300, learning_rate=0.05, max_leaf_nodes=31, min_samples_leaf=30, max_features=0.3,
        l2_regularization=10, monotonic_cst=signs, early_stopping=False, random_state=0,
    )  # fmt: skip


def exported(trees: HistGradientBoostingClassifier) -> State:
    """Return the trees as the library reads them. The first is a leaf with the prior odds."""
    branches, roots = [(0, trees._baseline_prediction.item(), 0, 0)], [0]
    for (tree,) in trees._predictors:
        roots.append(root := len(branches))
        for node in tree.nodes:
            fork = (
                node["feature_idx"],
                node["num_threshold"],
                root + node["left"],
                root + node["right"],
            )
            branches.append((0, node["value"], 0, 0) if node["is_leaf"] else fork)
    return {"branches": np.array(branches, _evidence.BRANCH), "roots": np.array(roots, np.int32)}


def store(**parts: State) -> None:
    branches, roots = _evidence.trees()
    held = {"costs": {"costs": _index.costs()}, "trees": {"branches": branches, "roots": roots}}
    write_archive(FOLDER / "weights.zip", held | parts, compress=True)
    _index.costs.cache_clear()


if __name__ == "__main__":
    corpora, *bulletins = map(Path, sys.argv[1:])
    calls = calls_to_fit(corpora)
    recordings = (call.recording(name) for call in calls for name in call.row["heard"])
    store(costs={"costs": mending_costs.fit(recordings)})
    found = [
        example._replace(weight=example.weight * each.weight)
        for each in lessons(corpora, calls, bulletins)
        for example in examples(each.recording, each.briefed, each.book)
    ]
    grounds, right, weights = zip(*found, strict=True)
    rows = np.array([[*each.values()] for each in grounds], np.float32)
    store(trees=exported(untrained([*grounds[0]]).fit(rows, right, weights)))
