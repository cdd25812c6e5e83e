"""Turns pages into three signals, and has river test each for a lasting rise."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import accumulate, count
from operator import sub, truediv
from typing import Literal, NamedTuple, Self, TypeAlias

from wordtide.state import State

Signal: TypeAlias = Literal["vocabulary", "error", "unknown"]


class _Test(NamedTuple):
    """The settings of a Page-Hinkley test."""

    delta: float  # the rise over the mean that is tolerated
    threshold: float  # how much may build up beyond that before drift is reported


_TESTS: dict[Signal, _Test] = {
    "vocabulary": _Test(0.015, 0.07),
    "error": _Test(0.2, 0.6),
    "unknown": _Test(0.2, 0.6),
}

_BLOCK_WORDS = 500  # the fewest words in a block. With fewer, two blocks overlap mostly by chance
_FEWEST_RATES = 10  # a block needs this many rates, so that one odd page cannot skew their mean
_BLOCKS_KEPT = 12
_VALUES_KEPT = 20
_FEWEST_VALUES = 3
_RATE_FLOOR = 0.01  # rates are tested as logarithms, so that one setting suits any language


class Detector:
    """Gathers pages into blocks, each of which adds one value to every signal.

    A test is rebuilt from the signal's latest values each time. So the state is plain numbers,
    and a rise is measured from the recent level, not from when the model was young and often wrong.
    """

    def __init__(self) -> None:
        self._words = 0
        self._open: set[str] = set()
        self._rates: dict[Signal, list[float]] = {}  # the sum of logarithms, and how many
        self._blocks: deque[set[str]] = deque(maxlen=_BLOCKS_KEPT)
        self._values = {signal: deque[float](maxlen=_VALUES_KEPT) for signal in _TESTS}

    def update(self, words: list[str], rates: Mapping[Signal, list[float]]) -> list[Signal]:
        """Take some pages' words and rates, and return the signals that have just risen."""
        self._words += len(words)
        self._open.update(words)
        for signal, values in rates.items():
            total = self._rates.setdefault(signal, [0.0, 0])
            total[0] += math.fsum([math.log(rate + _RATE_FLOOR) for rate in values])
            total[1] += len(values)
        if self._words < _BLOCK_WORDS:
            return []
        self._close_block()
        risen = [signal for signal, test in _TESTS.items() if _rose(self._values[signal], test)]
        if risen:  # what is new becomes the norm, so that one change is one event
            self._blocks.clear()
            for latest in self._values.values():
                latest.clear()
        return risen

    def _close_block(self) -> None:
        blocks = self._blocks
        blocks.append(self._open)
        if len(blocks) >= 4:
            self._values["vocabulary"].append(
                _discrepancy((blocks[0], blocks[1]), (blocks[-2], blocks[-1]))
            )
        for signal, (total, pages) in self._rates.items():
            if pages >= _FEWEST_RATES:
                self._values[signal].append(total / pages)
        self._words, self._open, self._rates = 0, set(), {}

    def to_state(self) -> State:
        return {
            "words": self._words,
            "rates": {signal: list(total) for signal, total in self._rates.items()},
            "blocks": [sorted(block) for block in (*self._blocks, self._open)],
            "values": {signal: list(values) for signal, values in self._values.items()},
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        detector = cls()
        detector._words, detector._rates = state["words"], state["rates"]
        *blocks, detector._open = map(set, state["blocks"])
        detector._blocks.extend(blocks)
        for signal, values in state["values"].items():
            detector._values[signal].extend(values)
        return detector


def _discrepancy(old: tuple[set[str], set[str]], new: tuple[set[str], set[str]]) -> float:
    """How much more blocks share within a period than across periods.

    This is the maximum mean discrepancy with Dice's coefficient for a kernel. While all pages come
    from one source its mean is zero, whatever the language and however much a model has learned.
    """
    within = _overlap(*old) + _overlap(*new)
    across = _overlap(old[0], new[0]) + _overlap(old[1], new[1])
    return (within - across) / 2


def _overlap(some: set[str], others: set[str]) -> float:
    return 2 * len(some & others) / (len(some) + len(others))


def _rose(values: Sequence[float], test: _Test) -> bool:
    means = map(truediv, accumulate(values), count(1))
    if sum([rise for rise in map(sub, values, means) if rise > test.delta]) <= test.threshold:
        return False  # the usual case: even all the rises together could not pass the test
    from river.drift import PageHinkley  # takes two seconds, so not before it is needed

    detector = PageHinkley(_FEWEST_VALUES, test.delta, test.threshold, mode="up")
    for value in values:
        detector.update(value)
        if detector.drift_detected:
            return True
    return False
