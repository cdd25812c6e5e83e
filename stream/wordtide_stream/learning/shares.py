"""Keeps any one source from giving more than its share of what a model counts.

Nothing here knows a model. A source earns turns while others are heard, and spends one on each
page. Where a page comes as counts of words, it may also not run far ahead of all others on a word.
"""

from collections.abc import Mapping
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from wordtide.state import State
from wordtide_stream.core import limits

_FIRST_TURNS = 5.0
_FAIR_SHARES = 2  # how many times an equal share a source may have
_LEAST_RATE, _MOST_RATE = 0.1, 1.0  # turns earned by each page of the others

_LEAD = np.dtype([("source", "u4"), ("lead", "i4"), ("total", "i8")])
_WORDS = 1 << 18
_LONGEST_LEAD = 3  # uses, and one more for each
_USES_PER_LEAD = 16  # of all sources together


class Shares:
    """Limits how many pages, and how many uses of a word, each stranger may give one model."""

    def __init__(self, state: State | None = None) -> None:
        state = state or {"pages": 0, "turns": [], "leads": np.zeros(0, _LEAD)}
        self._pages: int = state["pages"]  # how many pages the model has been given
        # For each source, the longest silent first: its turns, and the page at which it had them.
        self._turns = {name: (turns, page) for name, turns, page in state["turns"]}
        self._leads: NDArray[np.void] = state["leads"]

    def take_turn(self, source: str | None, believed: bool, burst: int) -> bool:
        """Tell whether a page is within its source's share, of which `burst` pages can be saved."""
        granted = True
        if source is not None:
            turns, page = self._turns.pop(source, (_FIRST_TURNS, 0))
            others = len(self._turns)
            rate = min(max(_FAIR_SHARES / max(others, 1), _LEAST_RATE), _MOST_RATE)
            turns = min(turns + rate * (self._pages - page), burst)
            # Among one or two sources, twice an equal share is every page.
            granted = turns >= 1 or believed or others + 1 <= _FAIR_SHARES
            self._turns[source] = (turns - (turns >= 1), self._pages + granted)
            if others >= limits.SOURCES:
                del self._turns[next(iter(self._turns))]
        self._pages += granted
        return granted

    def ration(self, source: str, counts: Mapping[str, int], column: str) -> dict[str, int]:
        """Return as much of a page's counts as its source may add to those of this name."""
        if not len(self._leads):
            self._leads = np.zeros(_WORDS, _LEAD)
        seed, number = crc32(column.encode()), crc32(source.encode())
        places = np.array([crc32(word.encode(), seed) % _WORDS for word in counts], np.intp)
        held = self._leads[places]
        lead = np.where(held["source"] == number, held["lead"], -held["lead"])
        room = _LONGEST_LEAD + held["total"] // _USES_PER_LEAD - lead
        granted = np.minimum(np.fromiter(counts.values(), np.int64, len(counts)), room).clip(0)
        lead = lead + granted
        held["source"][lead > 0] = number
        held["lead"], held["total"] = abs(lead), held["total"] + granted
        self._leads[places] = held
        return {word: n for word, n in zip(counts, granted.tolist(), strict=True) if n}

    def to_state(self) -> State:
        turns = [[name, *rest] for name, rest in self._turns.items()]
        return {"pages": self._pages, "turns": turns, "leads": self._leads}
