"""Stores each change to a caption feed, and then tells the feed's readers of it."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from wordtide_stream.core import clock, limits
from wordtide_stream.core.health import Cause, Problems
from wordtide_stream.core.rejection import Reason, RejectedError, UnavailableError
from wordtide_stream.core.workers import Worker
from wordtide_stream.store import changes
from wordtide_stream.store.archive import FeedArchive
from wordtide_stream.store.changes import FeedChange, FeedDeletion, JournalEntry

Deliver: TypeAlias = Callable[[tuple[int, bytes] | None], None]
"""Hands a reader an event's id and JSON, or None when there will be no more. It must not wait."""

_TIDY_SECONDS = 5.0
_TAKEOVER_SECONDS = 300.0  # a feed that is written over Kafka is closed to HTTP for this long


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


class Stored(NamedTuple):
    revision: int
    """The id that the feed's next change has to exceed."""
    state: bytes | None
    answered: str | None
    """The digest of the last message whose answer is known to have been sent."""


class Recorder:
    """Stores changes, or holds them in memory while the disk is full. Any thread may use it."""

    def __init__(self, archive: FeedArchive | None = None) -> None:
        self.archive, self.audience = archive or FeedArchive(), Audience()
        self.problems = Problems("feeds")
        self.announce: Callable[[FeedDeletion], object] | None = None
        """Tells the other replicas of a deletion."""
        self._lock = threading.Lock()
        self._unsaved: deque[JournalEntry] = deque()
        self._unsaved_bytes = 0

    @property
    def behind(self) -> bool:
        """Whether any change has yet to be stored."""
        return bool(self._unsaved)

    def save(self, *entries: JournalEntry) -> None:
        with self._lock:
            if not self._unsaved:
                try:
                    entries = tuple(self.archive.write(entries))
                except UnavailableError as error:
                    self.problems.note(Cause.WRITES_FAILING, str(error))
                    self._hold(entries)
            else:
                self._hold(entries)
            for each in entries:
                if isinstance(each, FeedChange) and each.event:
                    for deliver in self.audience.of(each.feed):
                        deliver((each.id, bytes(each.event)))

    def retry(self) -> None:
        with self._lock:
            if self._unsaved:
                self.archive.write(self._unsaved)
                self._unsaved, self._unsaved_bytes = deque(), 0
                self.problems.clear(Cause.WRITES_FAILING)

    def load(self, feed: str) -> Stored:
        """Return a stored feed to an HTTP writer, or refuse if it is being written over Kafka."""
        for latest in self.archive.programmes(feed, 1):
            recent = clock.now() < latest.summary.heard + _TAKEOVER_SECONDS
            if latest.summary.partition is not None and latest.summary.waiting and recent:
                problem = f"the feed {feed!r:.200} is being written over Kafka: send this there"
                raise RejectedError(Reason.MALFORMED, problem)
        return self.stored(feed)

    def stored(self, feed: str, later: Sequence[FeedChange] = ()) -> Stored:
        """Return what is stored of a feed, as it will be once some `later` changes are saved."""
        with self._lock:
            waiting = (each for each in (*self._unsaved, *later) if isinstance(each, FeedChange))
            own = [each.patch for each in waiting if each.feed == feed]
            revision = max([self.archive.revision(feed), *(patch.id for patch in own)])
            state = changes.latest_state([*self.archive.patches(feed), *own])
            return Stored(revision, state, self.archive.answered(feed))

    def is_current(self, feed: str, programme: int, revision: int) -> bool:
        return self.archive.is_current(feed, programme, revision)

    def delete(self, feed: str, programmes: list[int]) -> None:
        """Delete programmes on every replica. A failure is raised, and is not retried later."""
        deletion = FeedDeletion(feed, programmes, changes.VERSION)
        if self.announce:
            self.announce(deletion)
        self.archive.write([deletion])

    def _hold(self, entries: Sequence[JournalEntry]) -> None:
        self._unsaved += entries
        self._unsaved_bytes += sum(map(_size, entries))
        while self._unsaved_bytes > limits.UNSAVED_BYTES:
            self._unsaved_bytes -= _size(self._unsaved.popleft())


class Archivist(Worker):
    """Syncs the stored feeds to the disk, and deletes those that have been kept long enough."""

    def __init__(self, recorder: Recorder, days: float, stopping: threading.Event) -> None:
        super().__init__("archive", stopping)
        self._recorder, self._seconds = recorder, days * 86_400

    def work(self) -> None:
        while self.going(_TIDY_SECONDS if self.ready else 0):
            self._recorder.retry()
            self._recorder.archive.expire(clock.now(), self._seconds)
            self._recorder.archive.checkpoint()
            self.ready = True


def _size(entry: JournalEntry) -> int:
    """Return about how much memory an entry takes."""
    return 1000 + (len(entry.patch.data) + len(entry.event) if isinstance(entry, FeedChange) else 0)
