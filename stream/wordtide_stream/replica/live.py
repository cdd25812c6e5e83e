"""Caption feeds on air: their tracks, their readers, and their last words when speech stops."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import msgspec

from wordtide.captions import WEBVTT_HEADER, Update, to_webvtt
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import attempt
from wordtide_stream.core.workers import Worker
from wordtide_stream.replica.feeds import Feeds, HeldFeed, weight
from wordtide_stream.replica.listener import Listener, as_result

Deliver: TypeAlias = Callable[[bytes | None], None]
"""Hands a reader an update's JSON, or None when there will be no more. It must not wait."""

_TICK_SECONDS = 0.1
_LATEST_CHARACTERS = 120
_FEED_BYTES = 40_000  # with no text in it
_CUE_BYTES = 50  # besides its own


class Audience:
    """The readers of each feed. They may come before it opens, and stay after it closes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers: dict[str, tuple[Deliver, ...]] = {}

    def of(self, feed: str) -> tuple[Deliver, ...]:
        return self._readers.get(feed, ())

    @contextmanager
    def joined(self, feed: str, deliver: Deliver) -> Iterator[None]:
        with self._lock:
            self._readers[feed] = (*self.of(feed), deliver)
        try:
            yield
        finally:
            with self._lock:
                if others := tuple(each for each in self._readers.pop(feed) if each is not deliver):
                    self._readers[feed] = others

    def dismiss(self) -> None:
        with self._lock:
            for readers in self._readers.values():
                for deliver in readers:
                    deliver(None)


@dataclass(eq=False)
class LiveFeed(HeldFeed):
    audience: Audience = field(default_factory=Audience)
    listener: Listener = field(default_factory=Listener)
    glossary: str | None = None
    warning: str | None = None  # about the guess at its language
    partial_bytes: int = 0
    owed: Update | None = None
    """What was committed in a silence, until the writer has been given it."""
    wake: Callable[[str], object] | None = None
    """The latest writer's, if it can be told of that."""
    provisional: str = ""
    _track: deque[bytes] = field(default_factory=deque)
    _track_bytes: int = 0
    _latest: str = ""

    @property
    def size(self) -> int:
        track = self._track_bytes + _CUE_BYTES * len(self._track)
        return _FEED_BYTES + track + self.partial_bytes + 2 * weight(self.provisional)

    @property
    def lang(self) -> str | None:
        return self.listener.captioner.restorer.lang if self.listener.captioner else None

    def publish(self, update: Update) -> None:
        if not (update.committed or update.cues or update.provisional != self.provisional):
            return
        self._latest = (self._latest + update.committed)[-_LATEST_CHARACTERS:]
        self.provisional = update.provisional
        for cue in update.cues:
            self._track.append(to_webvtt(cue).encode())
            self._track_bytes += len(self._track[-1])
        while self._track_bytes > limits.TRACK_BYTES:
            self._track_bytes -= len(self._track.popleft())
        if readers := self.audience.of(self.name):
            event = msgspec.json.encode(as_result(update))
            for deliver in readers:
                deliver(event)

    def track(self) -> bytes:
        with self.lock:
            return WEBVTT_HEADER.encode() + b"".join(self._track)

    def close(self) -> None:
        """Commit the last words. The feed can go on afterwards."""
        if self.listener.due is not None:
            update = self.listener.close()
            self.publish(update)
            self.owed = (self.owed or Update()) + update
            if self.wake:
                self.wake(self.name)

    def describe(self, now: float) -> dict[str, Any]:
        return {
            "feed": self.name,
            "lang": self.lang,
            "glossary": self.glossary,
            "idle_seconds": round(now - self.last_used, 1),
            "readers": len(self.audience.of(self.name)),
            "latest": self._latest.strip(),
        }


class OnAir:
    """The caption feeds. They have their own table, so that `truecase` feeds displace none."""

    def __init__(self) -> None:
        self.audience = Audience()
        self.feeds = Feeds(partial(LiveFeed, audience=self.audience), limits.CAPTIONS_IDLE_SECONDS)

    def close_silent(self, now: float) -> None:
        for feed in self.feeds.all():
            if _is_due(feed, now) and feed.lock.acquire(blocking=False):  # or it is not silent
                try:
                    if _is_due(feed, now):
                        attempt(LiveFeed.close, feed)
                finally:
                    feed.lock.release()

    def close_all(self) -> None:
        for feed in self.feeds.all():
            with feed.lock:
                attempt(LiveFeed.close, feed)

    def describe(self) -> list[dict[str, Any]]:
        """List the feeds that have had speech, the latest first."""
        now = time.monotonic()
        return [feed.describe(now) for feed in reversed(self.feeds.all()) if feed.lang]


def _is_due(feed: LiveFeed, now: float) -> bool:
    return (due := feed.listener.due) is not None and due <= now


class Closer(Worker):
    """Commits a feed's last words when speech stops, and every feed's when the service does."""

    def __init__(self, on_air: OnAir, stopping: threading.Event) -> None:
        super().__init__("feeds", stopping)
        self._on_air = on_air

    def run(self) -> None:
        super().run()
        self._on_air.close_all()
        self._on_air.audience.dismiss()

    def work(self) -> None:
        self.ready = True
        while self.going(_TICK_SECONDS):
            self._on_air.close_silent(time.monotonic())
