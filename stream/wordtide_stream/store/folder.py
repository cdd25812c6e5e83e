"""What a state folder holds beside its snapshots."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wordtide import StateError

LOCAL_LOG = "log.sqlite"
"""The log, when there is no Kafka."""

ARCHIVE = "feeds.sqlite"
"""The caption feeds, with their transcripts and tracks."""

TRANSCRIPT_DAYS = 7.0
"""How long a programme is kept after its end, by default."""

HISTORY = "history"
"""The folder of older snapshots."""


@dataclass(frozen=True)
class Retention:
    """How much is kept for undoing."""

    days: float = 7.0
    gigabytes: float = 20.0  # for the older snapshots and the local log together


def is_new(path: Path) -> bool:
    """Tell whether a folder has no snapshot, and has never been used by `serve` or `learn`."""
    return not (path / "lock").exists() and not any(path.glob("snapshot-*.zip"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other writers out. The lock ends with the process."""
    import filelock

    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(path / "lock", blocking=False).acquire()
    except filelock.Timeout:
        raise StateError(
            f"{path} is in use by another `wordtide serve` or `wordtide learn`: stop that one, "
            "send it your pages, or give this one its own --state"
        ) from None
    with lock:
        yield
