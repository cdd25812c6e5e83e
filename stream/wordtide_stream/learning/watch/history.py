"""Counts of how pages scored before they were learned, and the figures that follow from them."""

import math
from collections import deque
from collections.abc import Iterable
from statistics import median_low
from typing import Any, Self, TypeAlias

from wordtide.state import State

Tally: TypeAlias = dict[str, int]
"""Counts that add up over pages. A missing count is zero."""

STYLES = ("written", "spoken", "ambiguous")

GAP = "gap_"
"""Before a count's name: how much higher the frozen model's count is than the learning model's."""

ESTIMATED = "estimated"
"""Counts the pages whose gap is not their own, but that of an earlier page in a sample."""

_COMPARED = {  # a figure's numerator, its denominator, and the most that it can be
    "ser": ("errors", "slots", math.inf),
    "precision": ("right", "guessed", 1.0),
    "recall": ("right", "slots", 1.0),
    "marks_f1": ("marks_shared", "marks", 1.0),
    "topic_accuracy": ("topic_right", "topic_given", 1.0),
}

RECENT_PAGES = 500
_DATING_PAGES = 5  # whose median date stands for a run of pages, so that two strays cannot move it
_PERIODS = 120
_LONGEST_PERIOD = 1 << 14  # pages; from here on the oldest period is dropped instead


class ScoreHistory:
    """Keeps the latest pages one by one, and all pages as a history that coarsens as it grows."""

    def __init__(self) -> None:
        self.pages = 0
        self.recent: deque[Tally] = deque(maxlen=RECENT_PAGES)
        self.span = 1  # pages in a period
        self._periods: list[State] = []

    def add(self, tally: Tally, gap: Tally, time: float | None) -> None:
        """Add a page. Only its period keeps the gap, since `Figures` has the recent pages' own."""
        if self.pages % self.span == 0:
            self._open_period()
        self.pages += 1
        self.recent.append(tally)
        period = self._periods[-1]
        period["page"], period["times"] = self.pages, _last_dates([*period["times"], time])
        _add(period["tally"], tally | gap)

    def points(self) -> list[dict[str, Any]]:
        """Return points that each have a last page, and the date and figures of their own pages."""
        # A page or two say little, so a young stream's periods are joined, as is a short last one.
        size = max(math.isqrt(self.pages // 2) // self.span, 1)
        groups = [self._periods[n : n + size] for n in range(0, len(self._periods), size)]
        if 0 < self.pages % (size * self.span) < size * self.span / 2:
            groups[-2:] = [groups[-2] + groups[-1]]
        points = [_joined(*group) for group in groups]
        return [
            {"page": p["page"], "time": date_of(p["times"]), **figures(p["tally"])} for p in points
        ]

    def _open_period(self) -> None:
        periods = self._periods
        if len(periods) == _PERIODS and self.span < _LONGEST_PERIOD:
            self._periods = list(map(_joined, periods[::2], periods[1::2]))
            self.span *= 2
        self._periods = [*self._periods[1 - _PERIODS :], {"times": [], "tally": {}}]

    def to_state(self) -> State:
        return {
            "pages": self.pages,
            "recent": list(self.recent),
            "span": self.span,
            "periods": self._periods,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        history = cls()
        history.pages, history.span = state["pages"], state["span"]
        history._periods = state["periods"]
        history.recent.extend(state["recent"])
        return history


def total(tallies: Iterable[Tally]) -> Tally:
    result: Tally = {}
    for tally in tallies:
        _add(result, tally)
    return result


def figures(tally: Tally) -> dict[str, float]:
    """Return every figure that the counts give data for."""
    styled = sum(tally.get(style, 0) for style in STYLES)
    found = {style: ratio(tally.get(style, 0), styled) for style in STYLES}
    found["unknown"] = ratio(tally.get("unknown", 0), tally.get("words", 0))
    for name, (part, whole, most) in _COMPARED.items():
        found[name] = ratio(tally.get(part, 0), tally.get(whole, 0))
        if GAP + part in tally:
            frozen = ratio(
                *(tally.get(count, 0) + tally.get(GAP + count, 0) for count in (part, whole))
            )
            # An estimated gap can take the figure out of its range.
            found[f"frozen_{name}"] = frozen and min(max(frozen, 0.0), most)
    found[ESTIMATED] = True if ESTIMATED in tally else None
    return {name: value for name, value in found.items() if value is not None}


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def date_of(times: Iterable[float | None]) -> float | None:
    """Return the date at the end of a run of pages, or None if none of them has one."""
    dates = _last_dates(times)
    return median_low(dates) if dates else None


def _last_dates(times: Iterable[float | None]) -> list[float]:
    return [time for time in times if time is not None][-_DATING_PAGES:]


def _add(result: Tally, tally: Tally) -> None:
    for name, count in tally.items():
        result[name] = result.get(name, 0) + count


def _joined(*periods: State) -> State:
    return {
        "page": periods[-1]["page"],
        "times": _last_dates(time for period in periods for time in period["times"]),
        "tally": total(period["tally"] for period in periods),
    }
