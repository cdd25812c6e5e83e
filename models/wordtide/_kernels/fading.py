"""The base of the models that learn into hash tables, in which what is no longer used fades."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict
from typing import Self

from wordtide._clock import PageClock, Time
from wordtide._kernels.table import DROPPED, HELD, Table, checked_capacity
from wordtide._kernels.turns import Turns
from wordtide.state import State, Stateful

_FADES_PER_HALF_LIFE = 16
_WINDOW = 1 << 18  # records that are faded in one hold of the lock


class FadingModel(Stateful):
    """Has the size cap of a model's tables, the lock on them, and the clock by which they fade."""

    def __init__(self, half_life_days: float | None, capacity: int) -> None:
        if half_life_days is not None and not 0 < half_life_days < math.inf:
            raise ValueError(f"half_life_days must be above 0, or None, not {half_life_days}")
        self._half_life_days = None if half_life_days is None else float(half_life_days)
        self._capacity = checked_capacity(capacity)
        self._turns, self._clock = Turns(), PageClock()
        self._faded_at = 0.0  # the clock's age when the tables last faded

    @property
    def half_life_days(self) -> float | None:
        return self._half_life_days

    @property
    def capacity(self) -> int:
        return self._capacity

    @property
    def size(self) -> int:
        """How many records the model holds. Each is a feature, a word or a name."""
        return sum(table.tally.item(HELD) for table, _ in self._fading_tables())

    @property
    def evictions(self) -> int:
        """How many records have been dropped, for want of room or because they faded away."""
        return sum(table.tally.item(DROPPED) for table, _ in self._fading_tables())

    @abstractmethod
    def _fading_tables(self) -> list[tuple[Table, float]]:
        """Return each table, with the relevance below which a faded record is dropped."""

    def _advance(self, time: Time) -> None:
        """Move the clock on to a page's time, and fade the tables if that is due."""
        age = self._clock.advance(time)
        half_life, days = self._half_life_days, age - self._faded_at
        if half_life is None or days < half_life / _FADES_PER_HALF_LIFE:
            return
        self._faded_at = age
        factor = round(0.5 ** (days / half_life), 6)  # the last digits differ between machines
        for table, floor in self._fading_tables():
            for start, stop in windows(0, len(table.records), _WINDOW):
                with self._turns:
                    table.fade(slice(start, stop), factor, floor)

    def _clock_state(self) -> State:
        return {"clock": asdict(self._clock), "faded_at": self._faded_at}

    @classmethod
    def _blank(cls, state: State) -> Self:
        """Return a model that has a state's settings and clock, but nothing that it learned."""
        model = cls(**state["settings"])
        model._clock, model._faded_at = PageClock(**state["clock"]), state["faded_at"]
        return model


def windows(start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut a range into parts, so that a lock need be held for only one part at a time."""
    return ((at, min(at + size, stop)) for at in range(start, stop, size))
