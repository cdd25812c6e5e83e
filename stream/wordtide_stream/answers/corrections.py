"""Has a correction hold on a feed from its next word, while the learner has yet to reach it."""

import math
import threading

from wordtide.names import Correction, with_correction

_MOST_FEEDS = 1000


class PendingCorrections:
    """They are in the log, and so are no part of a feed's stored state. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # For each feed and language: its corrections, and the log position that has them all.
        self._pending: dict[tuple[str, str | None], tuple[tuple[Correction, ...], float]] = {}

    def add(self, feed: str, lang: str, correction: Correction) -> None:
        with self._lock:
            earlier, _ = self._pending.pop((feed, lang), ((), 0))
            self._pending[feed, lang] = with_correction(earlier, correction), math.inf
            if len(self._pending) > _MOST_FEEDS:
                del self._pending[next(iter(self._pending))]

    def logged(self, feed: str, lang: str, position: int) -> None:
        with self._lock:
            if pending := self._pending.get((feed, lang)):
                self._pending[feed, lang] = pending[0], position

    def of(self, feed: str, lang: str | None, position: int) -> tuple[Correction, ...]:
        """Return those that models at a position lack. Forget the rest, so a later one can win."""
        with self._lock:
            corrections, logged = self._pending.get((feed, lang), ((), 0))
            if position < logged:
                return corrections
            self._pending.pop((feed, lang), None)
            return ()
