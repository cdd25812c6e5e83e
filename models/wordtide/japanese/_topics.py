"""The topic classifier (section 4 of the paper): one-vs-rest linear SVMs, trained online.

Each page takes one passive-aggressive step on the hinge loss. That alone forgets the other
topics whenever one arrives in a long run, so a bounded set of earlier pages is rehearsed.
Only +, ×, ÷ and √ touch the weights, so that every CPU arrives at the same bits.
"""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wordtide.japanese._table import ABSENT, Floats, Grid, Rows
from wordtide.state import State

_LARGEST_STEP = 0.5
_REHEARSALS = 4  # earlier pages revisited for each new one
_KEPT_PAGES = 4_096  # over all topics
_KEPT_NOUNS = 512  # of each page


class Nouns(NamedTuple):
    """The nouns of a page: their rows, and how often each occurs."""

    rows: NDArray[np.int32]
    counts: NDArray[np.uint8]

    @classmethod
    def of(cls, rows: Rows, counts: Floats) -> Self:
        """Take the most frequent of those that the vocabulary holds."""
        order = np.argsort(-counts, kind="stable")
        order = order[rows[order] != ABSENT][:_KEPT_NOUNS]
        return cls(rows[order].astype(np.int32), np.minimum(counts[order], 255).astype(np.uint8))


class TopicClassifier:
    """Topics are numbered from zero, in order of arrival."""

    def __init__(self) -> None:
        self._weights = Grid()
        self._pages_with = Grid(0, 1)
        self._pages = 0
        self._kept: list[list[Nouns]] = []

    def grow(self, words: int, topics: int) -> None:
        """Make room for this many words and topics."""
        self._weights.grow(words, topics)
        self._pages_with.grow(words, 1)
        self._kept += [[] for _ in range(topics - len(self._kept))]

    def margins(self, nouns: Nouns) -> Floats:
        """Return each topic's score: above 0 is inside its boundary."""
        return self._margins(nouns.rows, self._features(nouns))

    def learn(self, nouns: Nouns, topic: int) -> None:
        """Learn from one page whose topic is known."""
        if not len(nouns.rows):
            return
        self._pages += 1
        self._pages_with.cells[nouns.rows] += 1
        self._step(nouns, topic)
        self._kept[topic].append(nouns)
        if sum(map(len, self._kept)) > _KEPT_PAGES:
            del max(self._kept, key=len)[0]
        for turn in range(self._pages * _REHEARSALS, (self._pages + 1) * _REHEARSALS):
            lap, other = divmod(turn, len(self._kept))
            if pages := self._kept[other]:
                self._step(pages[_scramble(lap) % len(pages)], other)

    def keep(self, rows: Rows) -> None:
        """Forget all other words."""
        renumbered = np.full(len(self._weights.cells), ABSENT)
        renumbered[rows] = np.arange(len(rows))
        self._weights.keep(rows)
        self._pages_with.keep(rows)
        self._kept = [
            [Nouns.of(renumbered[page.rows], page.counts.astype(float)) for page in pages]
            for pages in self._kept
        ]

    def _features(self, nouns: Nouns) -> Floats:
        rarity = _log2((self._pages + 2) / (self._pages_with.cells[nouns.rows, 0] + 1.0))
        squares = np.sqrt(nouns.counts.astype(float)) * rarity
        features: Floats = np.sqrt(squares / (squares.sum() or 1.0))
        return features

    def _margins(self, rows: NDArray[np.int32], features: Floats) -> Floats:
        margins: Floats = (self._weights.cells[rows] * features[:, None]).sum(axis=0)
        return margins

    def _step(self, nouns: Nouns, topic: int) -> None:
        features = self._features(nouns)
        signs = np.full(len(self._kept), -1.0)
        signs[topic] = 1.0
        losses = 1 - signs * self._margins(nouns.rows, features)
        steps = signs * losses.clip(0, _LARGEST_STEP)
        self._weights.cells[nouns.rows] += features[:, None] * steps

    def to_state(self) -> State:
        pages = [page for pages in self._kept for page in pages]
        return {
            "weights": self._weights.to_state(),
            "pages_with": self._pages_with.to_state(),
            "pages": self._pages,
            "kept": {
                "pages": [len(pages) for pages in self._kept],
                "lengths": np.array([len(page.rows) for page in pages], np.int32),
                "rows": np.concatenate([np.empty(0, np.int32), *(page.rows for page in pages)]),
                "counts": np.concatenate([np.empty(0, np.uint8), *(page.counts for page in pages)]),
            },
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        classifier = cls()
        classifier._weights = Grid.from_state(state["weights"])
        classifier._pages_with = Grid.from_state(state["pages_with"])
        classifier._pages = state["pages"]
        kept = state["kept"]
        pages = [Nouns(kept["rows"][part], kept["counts"][part]) for part in _cuts(kept["lengths"])]
        classifier._kept = [pages[part] for part in _cuts(kept["pages"])]
        return classifier


def _cuts(lengths: list[int]) -> list[slice]:
    return [slice(start, end) for start, end in pairwise(np.cumsum([0, *lengths]).tolist())]


def _log2(values: NDArray[np.floating]) -> Floats:
    """A piecewise linear logarithm, exact at powers of two. `np.log2` differs between CPUs."""
    mantissas, exponents = np.frexp(values)
    logarithms: Floats = exponents + 2.0 * mantissas - 2.0
    return logarithms


def _scramble(number: int) -> int:
    """Fibonacci hashing: a fixed shuffle, with no generator's state to save."""
    return (number * 0x9E3779B97F4A7C15 % 2**64) >> 32
