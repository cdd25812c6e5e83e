"""A table of open feeds, and the thread that closes the silent ones."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial

from wordtide_stream.answers import storing
from wordtide_stream.answers.feed import CountMending, OpenFeed, Shelf
from wordtide_stream.answers.outlet import Outlet
from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.answers.storing import Keeper
from wordtide_stream.core import clock, limits
from wordtide_stream.core.rejection import attempt
from wordtide_stream.core.workers import Worker
from wordtide_stream.store.changes import WholeState

TICK_SECONDS = 0.1
"""How often the feeds are checked for silence."""


@dataclass(eq=False)
class _Place:
    feed: OpenFeed
    lock: threading.Lock = field(default_factory=threading.Lock)
    expires: float = 0.0
    users: int = 0
    size: int = 0  # the feed's bytes when it was last used


class Feeds:
    """Feeds by name. A caption feed is stored after each use, and a truecase feed never is.

    The two kinds are apart even if they share a name. When feeds are too many, or too large in
    all, those that are nearest to expiring are closed and leave the memory. Caption feeds last six
    times as long, so a flood of truecase feeds displaces none that is on air.
    """

    def __init__(
        self,
        keeper: Keeper,
        count_mending: CountMending | None = None,
        wake: Callable[[str], object] | None = None,
    ) -> None:
        self._keeper, self._count_mending, self._wake = keeper, count_mending, wake
        self._lock = threading.Lock()  # guards only the table, so no feed waits for another
        self._places: dict[tuple[str, bool], _Place] = {}
        self._bytes = 0

    def get(self, name: str, *, captions: bool) -> OpenFeed | None:
        """Return a feed if it is in memory, without counting that as a use."""
        place = self._places.get((name, captions))
        return place.feed if place else None

    @contextmanager
    def truecase(self, name: str) -> Iterator[OpenFeed]:
        """Give a truecase feed to one thread at a time, and open it if need be."""
        with self._use((name, False), OpenFeed, limits.FEED_IDLE_SECONDS) as place:
            yield place.feed

    @contextmanager
    def captions(self, name: str, models: Shelf, sent: float = 0) -> Iterator[OpenFeed]:
        """Give a caption feed to one thread, then store it. `sent` is the time of the message."""
        with self._use_captions(name) as place:
            if not storing.is_current(place.feed, self._keeper):
                self._load(place, models)
            outlet = place.feed.outlet
            assert outlet
            if outlet.aired.programme and sent > outlet.aired.heard + limits.PROGRAMME_IDLE_SECONDS:
                self._close(place)
                anew = Outlet(name, outlet.wake, saved=WholeState(outlet.saved.id, b""))
                ended, place.feed = place.feed, OpenFeed(anew, self._count_mending)
                if outlet.aired.prepared:
                    anew.aired.prepared = True
                    place.feed.take_options(ended)
            yield place.feed
            try:
                storing.save(place.feed, self._keeper, clock.now())
            except Exception:  # the message is refused after all, so it must leave no trace
                self._load(place, models)
                raise

    def resume(self, names: Iterable[str], models: Shelf) -> None:
        """Load stored feeds, so that a silence commits their last words if no more come."""
        for name in names:
            with self._use_captions(name) as place:
                if not storing.is_current(place.feed, self._keeper):
                    attempt(partial(self._load, place), models)

    def sweep(self, now: float) -> None:
        """Commit the last words of the feeds that have fallen silent, and drop the expired ones."""
        while self._drop_first(now):
            pass
        for place in list(self._places.values()):
            if place.feed.outlet and place.lock.acquire(blocking=False):  # skip a feed in use
                try:
                    if (due := place.feed.due) is not None and due <= now:
                        attempt(self._close, place)
                finally:
                    place.lock.release()

    def _use_captions(self, name: str) -> AbstractContextManager[_Place]:
        new = partial(OpenFeed, Outlet(name, self._wake), self._count_mending)
        return self._use((name, True), new, limits.PROGRAMME_IDLE_SECONDS)

    @contextmanager
    def _use(
        self, key: tuple[str, bool], new: Callable[[], OpenFeed], lifetime: float
    ) -> Iterator[_Place]:
        with self._lock:
            place = self._places[key] = self._places.get(key) or _Place(new())
            place.expires, place.users = clock.now() + lifetime, place.users + 1
        try:
            with place.lock:
                yield place
        finally:
            with self._lock:
                size = place.feed.size
                self._bytes, place.size = self._bytes + size - place.size, size
                place.users -= 1
            while len(self._places) > limits.FEEDS or self._bytes > limits.FEEDS_BYTES:
                if not self._drop_first(math.inf):
                    break

    def _emptied(self, before: OpenFeed) -> OpenFeed:
        """Return a feed with only the options and the writer of another.

        A feed that is deleted while it is on air therefore goes on masking the same words.
        """
        assert before.outlet
        feed = OpenFeed(Outlet(before.outlet.name, before.outlet.wake), self._count_mending)
        feed.take_options(before)
        return feed

    def _load(self, place: _Place, models: Shelf) -> None:
        place.feed = self._emptied(place.feed)
        storing.load(place.feed, self._keeper, models, clock.now())

    def _close(self, place: _Place) -> None:
        if place.feed.due is None:
            return
        if storing.is_current(place.feed, self._keeper):
            place.feed.close()
            storing.save(place.feed, self._keeper, clock.now())
        else:
            place.feed = self._emptied(place.feed)

    def _drop_first(self, until: float) -> bool:
        """Close the idle feed that expires first. Return False if none expires by `until`."""
        with self._lock:
            idle = [(p.expires, key) for key, p in self._places.items() if not p.users]
            if not idle or (first := min(idle))[0] > until:
                return False
            place = self._places[first[1]]
            place.users += 1  # keep it until it is stored, or a message could load a stale copy
        try:
            with place.lock:
                attempt(self._close, place)
        finally:
            with self._lock:
                place.users -= 1
                if not place.users and place.expires == first[0]:
                    self._bytes -= self._places.pop(first[1]).size
        return True


class Closer(Worker):
    """Commits the last words of a feed that is written over HTTP, when its speech stops."""

    def __init__(
        self,
        feeds: Feeds,
        recorder: Recorder,
        models: Shelf,
        caught_up: threading.Event,
        stopping: threading.Event,
    ) -> None:
        super().__init__("feeds", stopping)
        self._feeds, self._recorder, self._models = feeds, recorder, models
        self._caught_up: threading.Event | None = caught_up

    def run(self) -> None:
        super().run()
        self._recorder.audience.dismiss()

    def work(self) -> None:
        self.ready = True
        while self.going(TICK_SECONDS):
            if self._caught_up and self._caught_up.is_set():
                self._feeds.resume(self._recorder.archive.unfinished([None]), self._models)
                self._caught_up = None
            self._feeds.sweep(clock.now())
