"""The log as an SQLite file, for running without Kafka."""

import threading
import uuid
from pathlib import Path

from wordtide_stream.core.database import Database
from wordtide_stream.log import Batch

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS records (position INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB);
CREATE TABLE IF NOT EXISTS identity (only INTEGER PRIMARY KEY, name TEXT);
"""
_BOUNDS = """
SELECT (SELECT min(position) - 1 FROM records),
       coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'records'), 0)
"""
_BATCH_RECORDS = 32
_TRIM_RECORDS = 1_000  # in one transaction, so that appending never waits for a day's worth
_WAIT_SECONDS = 0.05  # how soon a record appended by another process is noticed


class SqliteLog:
    """Implements `Log`. Several processes may append, which is how `teach` reaches a service."""

    def __init__(self, path: Path) -> None:
        self._appended = threading.Event()
        self._db = Database(path)
        self._db.run("PRAGMA synchronous = FULL")
        if self._db.run("PRAGMA user_version") == [(0,)]:
            self._db.run_script(_SCHEMA)
            self._db.run("INSERT OR IGNORE INTO identity VALUES (1, ?)", uuid.uuid4().hex)
            self._db.run("PRAGMA user_version = 1")

    def identity(self) -> str:
        return f"sqlite:{self._db.run('SELECT name FROM identity')[0][0]}"

    def bounds(self) -> tuple[int, int]:
        ((start, end),) = self._db.run(_BOUNDS)
        return end if start is None else start, end

    def append(self, record: bytes) -> int:
        with self._db.transaction():
            self._db.run("INSERT INTO records (record) VALUES (?)", record)
            position = self.bounds()[1]
        self._appended.set()
        return position

    def read(self, position: int) -> Batch:
        self._appended.clear()
        if position >= self.bounds()[1]:
            self._appended.wait(_WAIT_SECONDS)
        query = "SELECT position, record FROM records WHERE position > ? ORDER BY position LIMIT ?"
        entries = self._db.run(query, position, _BATCH_RECORDS)
        return Batch(entries, entries[-1][0] if entries else position, self.bounds()[1])

    def trim(self, position: int) -> None:
        for start in range(self.bounds()[0], position, _TRIM_RECORDS):
            last = min(start + _TRIM_RECORDS, position)
            self._db.run("DELETE FROM records WHERE position <= ?", last)

    def close(self) -> None:
        self._db.close()
