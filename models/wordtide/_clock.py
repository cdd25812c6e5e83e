"""Measures a model's age by the dates of its pages, in a way that a wrong date cannot upset."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import median_low
from typing import Any, TypeAlias

Time: TypeAlias = datetime | float | None
"""When a page was written: a datetime (UTC if naive), seconds since 1970, or None if unknown."""

_DAY = 86_400.0
_VOTERS = 5  # the present is the median date of this many pages, so two strays cannot move it
_LONGEST_STEP_DAYS = 7.0
_PATIENCE = 1_000  # after this many late pages in a row, the clock is set back to their date
_MOST_PERIODS = 256


@dataclass
class PageClock:
    """Counts the days that a model has lived through, judging by the dates of its pages.

    A silence is not evidence, so a gap counts as a week at most. Late and undated pages add no
    age, and neither does a stray page from the future. No moment is counted twice, so the age
    never exceeds the span of the dates, even if a crawl goes through the same years for each site.

    >>> clock = PageClock()
    >>> for year, day in [(2020, 1), (2020, 2), (2099, 1), (2020, 3), (2020, 4)]:
    ...     age = clock.advance(datetime(year, 1, day))
    >>> age
    2.0
    """

    age: float = 0.0
    now: float | None = None
    recent: list[float] = field(default_factory=list)
    late: int = 0
    lived: list[list[float]] = field(default_factory=list)
    """The periods that `age` has counted, in order, each as its start and its end."""

    def advance(self, time: Time) -> float:
        """Take note of one page's time, and return the age in days, which never decreases."""
        if time is None:
            return self.age
        self.recent = [*self.recent, _seconds(time)][-_VOTERS:]
        present = median_low(self.recent)
        if self.now is not None and present < self.now and self.late < _PATIENCE:
            self.late += 1
            return self.age
        if self.now is not None and present > self.now:
            self._live_through(max(self.now, present - _LONGEST_STEP_DAYS * _DAY), present)
        self.now, self.late = present, 0
        return self.age

    def since(self, time: Time) -> float:
        """Return the days by which a page is older than the present, or 0 if it has no date."""
        if time is None or self.now is None:
            return 0.0
        return max(self.now - _seconds(time), 0.0) / _DAY

    def _live_through(self, start: float, end: float) -> None:
        """Add to the age whatever part of a period it has not counted yet."""
        if self.lived and self.lived[-1][1] == start:  # as it is for nearly every page
            self.age += (end - start) / _DAY
            self.lived = [*self.lived[:-1], [self.lived[-1][0], end]]
            return
        first = last = bisect_left(self.lived, start, key=lambda period: period[1])
        new, joined = end - start, [start, end]
        while last < len(self.lived) and self.lived[last][0] <= end:
            since, until = self.lived[last]
            new -= min(until, end) - max(since, start)
            joined, last = [min(joined[0], since), max(joined[1], until)], last + 1
        self.age += max(new, 0) / _DAY
        lived = [*self.lived[:first], joined, *self.lived[last:]]
        if len(lived) > _MOST_PERIODS:  # the earliest gap then counts as lived through
            lived[:2] = [[lived[0][0], lived[1][1]]]
        self.lived = lived


def add_lived_periods(state: dict[str, Any]) -> dict[str, Any]:
    """Migrate a model whose clock kept only its age, by taking that to end at its present."""
    clock = state["clock"]
    lived = [[clock["now"] - clock["age"] * _DAY, clock["now"]]] if clock["age"] else []
    return state | {"clock": clock | {"lived": lived}}


def _seconds(time: datetime | float) -> float:
    if isinstance(time, datetime):
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    if not math.isfinite(time):
        raise ValueError(f"time must be a finite number of seconds since 1970, not {time}")
    return float(time)
