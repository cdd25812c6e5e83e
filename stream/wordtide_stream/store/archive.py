"""The stored feeds of a replica: each one's state, and the events of its programmes."""

import math
from collections.abc import Collection, Container, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from wordtide.captions import Cue
from wordtide_stream.core import limits
from wordtide_stream.core.database import Database
from wordtide_stream.store import changes
from wordtide_stream.store.changes import FeedChange, FeedDeletion, JournalEntry, Patch
from wordtide_stream.store.programme import SEGMENT_SECONDS, Programme

# A commit survives the process at once, and the machine from the next `checkpoint`.
_SETTINGS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 20000;
PRAGMA secure_delete = ON;
"""
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS programmes (
    feed TEXT, id INTEGER, revision INTEGER, deleted INTEGER, facts BLOB, PRIMARY KEY (feed, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS patches (
    feed TEXT, id INTEGER, base INTEGER, data BLOB, UNIQUE (feed, id)
);
CREATE TABLE IF NOT EXISTS events (
    feed TEXT, id INTEGER, event BLOB, start REAL, until REAL, late REAL, UNIQUE (feed, id)
);
CREATE INDEX IF NOT EXISTS cued ON events (feed, until, start, id) WHERE until IS NOT NULL;
CREATE TABLE IF NOT EXISTS answers (feed TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS journals (identity TEXT PRIMARY KEY, position INTEGER);
PRAGMA user_version = {changes.VERSION};
"""
# Python lets go of the GIL five times in each statement, and must then queue for it. So a live
# feed's change is one statement, which this spreads over the tables.
_CHANGES = """
CREATE TEMP VIEW changes (feed, programme, facts, id, base, data, event, start, until, late)
AS VALUES (0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
CREATE TEMP TRIGGER change INSTEAD OF INSERT ON changes BEGIN
    REPLACE INTO programmes VALUES (new.feed, new.programme, new.id, 0, new.facts);
    DELETE FROM patches WHERE new.base IS NULL AND feed = new.feed AND id < new.id;
    REPLACE INTO patches VALUES (new.feed, new.id, new.base, new.data);
    REPLACE INTO events SELECT new.feed, new.id, new.event, new.start, new.until, new.late
    WHERE length(new.event);
END;
"""
_PAGE = 500  # rows that are read or deleted at once, so that no feed waits for a whole programme


class _Head(NamedTuple):
    id: int = 0
    revision: int = 0
    deleted: bool = False
    facts: bytes | None = None


class _Said(Struct):
    committed: str
    cues: list[Cue]


_said = msgspec.json.Decoder(_Said).decode
_programme = msgspec.json.Decoder(Programme).decode


class FeedArchive:
    """Any thread may use it. A deleted programme leaves a row, so no late change revives it."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        self._db, self._syncing = Database(path), Database(path)
        changes.check_version(self._db.run("PRAGMA user_version")[0][0], str(path))
        self._db.run_script(_SETTINGS + _SCHEMA + _CHANGES)
        self._busy = False  # whether anything has been written since the last checkpoint
        self._heads: dict[str, _Head] = {}  # the latest programmes of the feeds in use

    def write(self, entries: Collection[JournalEntry]) -> list[FeedChange]:
        """Store all of some entries or none. Return the changes that were new."""
        self._busy = True
        new, deleting = [], any(isinstance(entry, FeedDeletion) for entry in entries)
        with self._db.held():
            try:
                with self._db.transaction() if deleting or len(entries) > 1 else nullcontext():
                    for entry in entries:
                        if isinstance(entry, FeedChange):
                            new += [entry] * self._add(entry)
                        else:
                            self._mark_deleted(entry)
            except Exception:
                self._heads.clear()
                raise
        if deleting:
            self._purge_deleted()
            self._syncing.run("PRAGMA wal_checkpoint(TRUNCATE)")  # or the text would stay in there
        return new

    def revision(self, feed: str) -> int:
        """Return the id of a feed's latest change, or 0."""
        return self._head(feed).revision

    def is_current(self, feed: str, programme: int, revision: int) -> bool:
        """Tell whether a feed in memory has been neither deleted nor changed by another writer."""
        head = self._head(feed)
        return head.revision <= revision and not (head.id == programme and head.deleted)

    def patches(self, feed: str) -> list[Patch]:
        rows = self._db.run("SELECT id, base, data FROM patches WHERE feed = ? ORDER BY id", feed)
        return [Patch(*row) for row in rows]

    def programmes(self, feed: str | None = None, most: int = -1) -> list[Programme]:
        """Return the programmes of a feed or of all, the latest first."""
        which, values = ("", []) if feed is None else ("AND feed = ?", [feed])
        query = f"SELECT facts FROM programmes WHERE NOT deleted {which} ORDER BY revision DESC"
        return [_programme(facts) for (facts,) in self._db.run(f"{query} LIMIT ?", *values, most)]

    def unfinished(self, partitions: Container[int | None]) -> list[str]:
        """Return the feeds that have words waiting. The partition None stands for HTTP."""
        latest = {each.feed: each.summary for each in reversed(self.programmes())}
        return [feed for feed, at in latest.items() if at.waiting and at.partition in partitions]

    def events(self, feed: str, after: int, last: float = math.inf) -> list[tuple[int, bytes]]:
        """Return the next few events with their ids."""
        query = "SELECT id, event FROM events WHERE feed = ? AND id > ? AND id <= ? ORDER BY id"
        return self._db.run(f"{query} LIMIT {_PAGE}", feed, after, last)

    def transcript(self, programme: Programme) -> str:
        return "".join(said.committed for said in self._all_said(programme)).lstrip(" ")

    def track(self, programme: Programme) -> list[Cue]:
        return [cue for said in self._all_said(programme) for cue in said.cues]

    def segment(self, programme: Programme, number: int) -> list[Cue]:
        """Return the cues that show in a segment, and those that came too late for their own."""
        start, end = number * SEGMENT_SECONDS, (number + 1) * SEGMENT_SECONDS
        rows = self._db.run(
            "SELECT event, late FROM events INDEXED BY cued "
            "WHERE feed = ? AND until > ? AND start < ? AND id BETWEEN ? AND ? ORDER BY id",
            *(programme.feed, start, end, programme.id, programme.revision),
        )
        cues = ((cue, late) for event, late in rows for cue in _said(event).cues)
        return [cue for cue, late in cues if cue.start < end and max(cue.end, late) > start]

    def answered(self, feed: str) -> str | None:
        rows = self._db.run("SELECT digest FROM answers WHERE feed = ?", feed)
        return rows[0][0] if rows else None

    def note_answer(self, feed: str, digest: str) -> None:
        self._db.run("REPLACE INTO answers VALUES (?, ?)", feed, digest)

    def position(self, journal: str) -> int:
        """Return how much of a journal on Kafka is stored."""
        rows = self._db.run("SELECT position FROM journals WHERE identity = ?", journal)
        return rows[0][0] if rows else 0

    def move_to(self, journal: str, position: int) -> None:
        self._db.run("REPLACE INTO journals VALUES (?, ?)", journal, position)

    def expire(self, now: float, seconds: float) -> None:
        """Delete the programmes that ended that long ago, and the oldest events of endless ones."""
        ended, idle = (now - seconds) * 1000, (now - limits.PROGRAMME_IDLE_SECONDS) * 1000
        oldest = ended - limits.PROGRAMME_SECONDS * 1000
        old = "SELECT feed, id, revision FROM programmes WHERE revision < ? OR id < ?"
        for feed, id, revision in self._db.run(old, ended, oldest):
            self._purge("events", feed, id, revision if revision < ended else oldest)
            if revision < min(ended, idle):  # until then, the feed may go on from its state
                self._purge("patches", feed, id, revision)
                gone = "DELETE FROM programmes WHERE feed = ? AND id = ? AND revision = ?"
                self._db.run(gone, feed, id, revision)
                self._heads.pop(feed, None)
        self._db.run("DELETE FROM answers WHERE feed NOT IN (SELECT feed FROM programmes)")
        self._purge_deleted()

    def checkpoint(self) -> None:
        """Put what has been written safely on the disk.

        Expired speech may linger in SQLite's log until that is truncated, for which live feeds
        would have to wait. So it is done when none is writing.
        """
        mode, self._busy = "PASSIVE" if self._busy else "TRUNCATE", False
        self._syncing.run(f"PRAGMA wal_checkpoint({mode})")

    def close(self) -> None:
        self._syncing.close()
        self._db.close()

    def _head(self, feed: str) -> _Head:
        if head := self._heads.get(feed):
            return head
        with self._db.held():
            if len(self._heads) >= limits.FEEDS:
                self._heads.clear()
            head = self._heads[feed] = self._row(feed, "ORDER BY revision DESC LIMIT 1")
            return head

    def _row(self, feed: str, which: str, *values: object) -> _Head:
        query = f"SELECT id, revision, deleted, facts FROM programmes WHERE feed = ? {which}"
        return _Head(*next(iter(self._db.run(query, feed, *values)), ()))

    def _add(self, change: FeedChange) -> bool:
        feed, id, head = change.feed, change.id, self._head(change.feed)
        same = head.id == change.programme
        row = head if same else self._row(feed, "AND id = ?", change.programme)
        if row.revision >= id or row.deleted:
            return False
        new, event = Programme(feed, change.programme, id, change.summary), bytes(change.event)
        kept = _programme(row.facts) if row.facts else new
        span = kept.follow(change, _said(event).cues if event else ())
        facts = msgspec.json.encode(kept)
        insert = "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._db.run(insert, feed, kept.id, facts, *change.patch, event, *span)
        self._heads[feed] = _Head(kept.id, id, False, facts) if id > head.revision else head
        return True

    def _all_said(self, programme: Programme) -> Iterator[_Said]:
        after = programme.id - 1
        while page := self.events(programme.feed, after, programme.revision):
            yield from (_said(event) for _, event in page)
            after = page[-1][0]

    def _mark_deleted(self, deletion: FeedDeletion) -> None:
        self._heads.pop(feed := deletion.feed, None)
        for id in deletion.programmes:
            last = self._row(feed, "AND id = ?", id).revision or id
            self._db.run("REPLACE INTO programmes VALUES (?, ?, ?, 1, NULL)", feed, id, last)
            self._purge("patches", feed, id, last)

    def _purge_deleted(self) -> None:
        for span in self._db.run("SELECT feed, id, revision FROM programmes WHERE deleted"):
            self._purge("events", *span)

    def _purge(self, table: str, feed: str, first: int, last: float) -> None:
        some = f"SELECT rowid FROM {table} WHERE feed = ? AND id BETWEEN ? AND ? LIMIT {_PAGE}"
        while self._db.run(some, feed, first, last):
            self._db.run(f"DELETE FROM {table} WHERE rowid IN ({some})", feed, first, last)
