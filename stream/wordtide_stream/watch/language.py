"""All that is watched in one language."""

import threading
from collections import deque
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from wordtide.drift import DriftMonitor, Move, Recasing
from wordtide.state import State
from wordtide_stream.log.records import JAPANESE, Document
from wordtide_stream.replica.models import Models, Score
from wordtide_stream.watch.casing import CasingJudge
from wordtide_stream.watch.japanese import JapaneseJudge
from wordtide_stream.watch.scores import Scores, Tally, figures, ratio, total

_EVENTS_KEPT = 50
_DATES_KEPT = 200
_CLOCK_SKEW = 86_400  # seconds by which a page may be ahead of us without being misdated


class DriftEvent(Struct, frozen=True):
    """A message on the drift topic. Every replica raises the same one, with the same `id`."""

    id: str
    lang: str
    position: int  # in the log, after the page that confirmed the change
    page: int  # how many pages of the language had been watched by then
    time: float | None  # event time, in seconds since 1970
    signals: list[str]
    rising: list[Move]
    fading: list[Move]
    recased: list[Recasing]


class Judge(Protocol):
    """The part of watching that depends on the kind of model."""

    def tally(self, page: Document, score: Any, watched: int) -> Tally:
        """Return the counts for a page just learned, which follows `watched` others."""

    def report(self) -> dict[str, Any]: ...

    def to_state(self) -> State: ...


class LanguageWatch:
    """One thread gives it pages, while others may ask for its report."""

    def __init__(self, lang: str, models: Models, state: State) -> None:
        self._lang, self._models = lang, models
        judged = state.get("judge", {})
        self._judge: Judge = (
            JapaneseJudge(models, judged) if lang == JAPANESE else CasingJudge(models, judged)
        )
        self._monitor = DriftMonitor.from_state(state["monitor"]) if state else DriftMonitor()
        self._scores = Scores.from_state(state["scores"]) if state else Scores()
        self._dates: deque[float] = deque(state.get("dates", ()), _DATES_KEPT)
        self._events: deque[State] = deque(state.get("events", ()), _EVENTS_KEPT)
        self._event_count: int = state.get("event_count", 0)
        self._lock = threading.Lock()
        self._shift: tuple[int, State | None] = (0, None)  # at so many pages

    def page(self, page: Document, score: Score) -> DriftEvent | None:
        tally = self._judge.tally(page, score, self._scores.pages)
        drift = self._monitor.update(
            page.text if page.analysis is None else page.analysis.words,
            page.time,
            error_rate=ratio(tally["errors"], score.words) if "errors" in tally else None,
            unknown_rate=ratio(score.unknown, score.words),
        )
        with self._lock:
            self._scores.add(tally, self._monitor.now)
            if page.time is not None:
                self._dates.append(page.time)
            if drift is None:
                return None
            event = DriftEvent(
                id=f"{self._lang}-{self._models.position}",
                lang=self._lang,
                position=self._models.position,
                page=self._scores.pages,
                time=self._monitor.now,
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
            recent, dates = list(self._scores.recent), list(self._dates)
            report = {
                "watched": self._scores.pages,
                "history": self._scores.history(),
                "events": list(self._events),
                "event_count": self._event_count,
            }
        if self._shift[0] != self._monitor.pages:
            self._shift = self._monitor.pages, msgspec.to_builtins(self._monitor.shift())
        return {
            **report,
            **self._judge.report(),
            "recent": {"pages": len(recent), **figures(total(recent))},
            "shift": self._shift[1],
            "newest_page": max((date for date in dates if date < now + _CLOCK_SKEW), default=None),
        }

    def to_state(self) -> State:
        return {
            "judge": self._judge.to_state(),
            "monitor": self._monitor.to_state(),
            "scores": self._scores.to_state(),
            "dates": list(self._dates),
            "events": list(self._events),
            "event_count": self._event_count,
        }
