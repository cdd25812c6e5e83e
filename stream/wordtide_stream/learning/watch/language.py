"""All that is watched in one language."""

import threading
from collections import deque
from typing import Any

import msgspec
from msgspec import Struct

from wordtide.drift import DriftMonitor, Move, Recasing
from wordtide.state import State
from wordtide_stream.learning.watch.figures import Figures, Lesson, Scores, Watched, main
from wordtide_stream.learning.watch.history import (
    ScoreHistory,
    Tally,
    date_of,
    figures,
    ratio,
    total,
)
from wordtide_stream.log.records import Document

_EVENTS_KEPT = 50
_DATES_KEPT = 200
_EVENT_PAGES = 20  # the batch of pages that confirms a change, and so dates its event
_CLOCK_SKEW = 86_400  # seconds by which a page may be ahead of us without being misdated


class DriftEvent(Struct, frozen=True):
    """A message on the drift topic. Every replica raises the same one, with the same `id`."""

    id: str
    lang: str
    position: int  # in the log, after the page that confirmed the change
    page: int  # how many pages of the language had been watched by then
    time: float | None  # the date of the pages that confirmed it, in seconds since 1970
    signals: list[str]
    rising: list[Move]
    fading: list[Move]
    recased: list[Recasing]


class LanguageWatch:
    """One thread gives it pages, while others may ask for its report."""

    def __init__(self, lang: str, models: Watched, state: State) -> None:
        self._lang, self._models = lang, models
        self._figures: dict[str, Figures] = {
            kind: models.figures(kind, saved) for kind, saved in state.get("figures", {}).items()
        }
        self._monitor = DriftMonitor.from_state(state["monitor"]) if state else DriftMonitor()
        self._history = ScoreHistory.from_state(state["scores"]) if state else ScoreHistory()
        self._dates: deque[float] = deque(state.get("dates", ()), _DATES_KEPT)
        self._times: deque[float | None] = deque(state.get("times", ()), _EVENT_PAGES)
        # The latest date that the stream has reached, which a crawl of older pages leaves alone.
        self._reached: float | None = state.get("reached", self._monitor.now)
        self._events: deque[State] = deque(state.get("events", ()), _EVENTS_KEPT)
        self._event_count: int = state.get("event_count", 0)
        self._lock = threading.Lock()
        self._shift: tuple[int, State | None] = (0, None)  # at so many pages

    def page(self, page: Document, scores: Scores) -> DriftEvent | None:
        models, learned = self._models.of(self._lang), self._models.pages[self._lang]
        score = main(scores)
        tally: Tally = {"words": score.words, "unknown": score.unknown}
        gap: Tally = {}
        for kind, own in scores.items():
            starter = self._models.began_from_starter(kind, self._lang)
            lesson = Lesson(page, models[kind], own, self._history, learned, starter)
            counts, own_gap = self._figures_of(kind).tally(lesson)
            tally |= counts
            gap |= own_gap
        drift = self._monitor.update(
            page.text if page.analysis is None else page.analysis.words,
            page.time,
            error_rate=ratio(tally["errors"], score.words) if "errors" in tally else None,
            unknown_rate=ratio(score.unknown, score.words),
        )
        with self._lock:
            self._history.add(tally, gap, page.time)
            self._times.append(page.time)
            if page.time is not None:
                self._dates.append(page.time)
            if (present := self._monitor.now) is not None:
                self._reached = present if self._reached is None else max(self._reached, present)
            if drift is None:
                return None
            event = DriftEvent(
                id=f"{self._lang}-{self._models.position}",
                lang=self._lang,
                position=self._models.position,
                page=self._history.pages,
                time=date_of(self._times),
                signals=list(drift.signals),
                rising=drift.shift.rising,
                fading=drift.shift.fading,
                recased=drift.shift.recased,
            )
            self._events.append(msgspec.to_builtins(event))
            self._event_count += 1
            return event

    def report(self, now: float) -> dict[str, Any]:
        with self._lock:
            recent, dates = list(self._history.recent), list(self._dates)
            dates += [] if self._reached is None else [self._reached]
            kinds = [self._figures_of(kind) for kind in self._models.of(self._lang)]
            comparisons = [each for kind in kinds for each in kind.recent(self._history.pages)]
            report = {
                "watched": self._history.pages,
                "history": self._history.points(),
                "events": list(self._events),
                "event_count": self._event_count,
            }
        if self._shift[0] != self._monitor.pages:
            self._shift = self._monitor.pages, msgspec.to_builtins(self._monitor.shift())
        for kind in reversed(kinds):  # so that the main model has the last word
            report |= kind.report()
        gaps = [each.gap() for each in comparisons]  # this is slow, so no lock is held
        return {
            **report,
            "recent": {"pages": len(recent), **figures(total(recent + gaps))},
            "shift": self._shift[1],
            "newest_page": max((date for date in dates if date < now + _CLOCK_SKEW), default=None),
        }

    def to_state(self) -> State:
        return {
            "figures": {kind: each.to_state() for kind, each in self._figures.copy().items()},
            "monitor": self._monitor.to_state(),
            "scores": self._history.to_state(),
            "dates": list(self._dates),
            "times": list(self._times),
            "reached": self._reached,
            "events": list(self._events),
            "event_count": self._event_count,
        }

    def _figures_of(self, kind: str) -> Figures:
        return self._figures.get(kind) or self._figures.setdefault(
            kind, self._models.figures(kind, {})
        )
