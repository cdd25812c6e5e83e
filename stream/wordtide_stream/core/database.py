"""An SQLite file that several threads share."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordtide_stream.core.rejection import UnavailableError


class Database:
    """Each statement stands alone, unless it is in a `transaction`."""

    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self.held():
            self._db = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)

    def run(self, statement: str, *values: object) -> list[Any]:
        """Return a statement's rows."""
        with self.held():
            return self._db.execute(statement, values).fetchall()

    def run_script(self, statements: str) -> None:
        with self.held():
            self._db.executescript(statements)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.held(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self.held():
            self._db.close()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other threads out while a block runs."""
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"cannot use {self._path}: {error}") from error
