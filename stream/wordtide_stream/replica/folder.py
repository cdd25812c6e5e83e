"""A state folder: snapshots, the lock of its one writer, and the log when there is no Kafka."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wordtide import StateError
from wordtide.state import Archive, State
from wordtide_stream.log import Log, records
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.rejection import RejectedError, contained
from wordtide_stream.replica.models import Models
from wordtide_stream.replica.settings import Settings
from wordtide_stream.replica.snapshots import Snapshots

LOCAL_LOG = "log.sqlite"
_logger = logging.getLogger(__name__)


class StateFolder:
    """A state folder in the hands of its one writer. Get it from `open_for_writing`."""

    def __init__(self, path: Path, settings: Settings, blank: bool) -> None:
        self.path = path
        self._snapshots = Snapshots(path)
        loaded = self._snapshots.load(_read_whole)
        self.models, self.drift = loaded or ((Models if blank else Models.starters)(settings), {})
        if loaded:
            self.models.settings.require(settings)
        if loaded and blank:
            _logger.warning("%s already holds a state, so it is continued, not started blank", path)
        if not loaded:
            origin = "nothing" if blank else "the starter models"
            _logger.info("%s has no snapshot, so a new state starts from %s", path, origin)
        self._saved_position = self.models.position
        self.fallback_position = 0
        """The position of the older snapshot: the log before it will never be needed."""

    def save(self, drift: Mapping[str, State]) -> None:
        self._snapshots.write({**self.models.to_parts(), **drift})
        self.fallback_position = min(self._saved_position, self.models.position)
        self._saved_position = self.models.position


@contextmanager
def open_for_writing(path: Path, settings: Settings, *, blank: bool) -> Iterator[StateFolder]:
    """Make the folder if need be, and keep other writers out. The lock ends with the process."""
    import filelock

    path.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path / "lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StateError(
            f"{path} is in use by another `wordtide serve` or `wordtide learn`: stop that one, "
            "send it your pages, or give this one its own --state"
        ) from None
    try:
        yield StateFolder(path, settings, blank)
    finally:
        lock.release()


def read_models(state: Path, only: Collection[str] | None = None) -> Models:
    """Return the models as they are now, without disturbing a service that may be running.

    A folder without a snapshot, or no folder at all, gives the starter models.
    `only` names the languages to load. Load none to find out which there are:
    `read_models(state, only=()).pick_language(lang, sample)`.
    """
    models = Snapshots(state).load(lambda archive: Models.from_archive(archive, only))
    models = models or Models.starters(Settings(), only)
    catch_up(models, state)
    return models


def catch_up(models: Models, state: Path) -> bool:
    """Learn what the folder's own log holds beyond the models. Say if they follow that log."""
    if not (state / LOCAL_LOG).exists():
        return False
    with closing(SqliteLog(state / LOCAL_LOG)) as log:
        _, end = log.bounds()
        if models.log not in (None, log.identity()):
            return False
        if end != models.position:
            follow(models, log)
        while models.position < end and (entries := log.read(models.position).entries):
            for position, encoded in entries:
                with suppress(RejectedError), contained():
                    models.learn(records.decode(encoded))
                models.position = position
    return True


def leave_local_log(models: Models, state: Path) -> None:
    """Free the models to follow Kafka. Once they have learned all their own log, none is lost."""
    if catch_up(models, state):
        _logger.info("the models have learned all of %s, and move to Kafka", state / LOCAL_LOG)
        models.log, models.position = None, 0


def follow(models: Models, log: Log, *, adopt: bool = False) -> None:
    """Tie the models to a log, having made sure that reading on will skip and repeat nothing."""
    identity, (start, end) = log.identity(), log.bounds()
    remedy = "Use a recent snapshot from a replica of this log"
    if models.log not in (None, identity) and models.position > 0:
        problem = f"belongs to another log ({models.log}, not {identity})"
        remedy = "Give the --kafka and --topic-prefix that it last had, or another --state"
    elif models.position < start:
        problem = f"is at position {models.position}, but the log now begins at {start}"
    elif models.position > end:
        problem = f"is at position {models.position}, but the log ends at {end}"
    else:
        models.log = identity
        return
    if not adopt:
        raise StateError(
            f"this state {problem}. {remedy}, or run `wordtide serve --adopt-log` to keep the "
            "models and read this log from its beginning."
        )
    models.log, models.position = identity, start


def require_local(models: Models, instead: str) -> None:
    """Refuse to change models that follow Kafka: they would no longer equal other replicas'."""
    if models.log and models.log.startswith("kafka:"):
        raise StateError(f"this state follows a Kafka log: use {instead}, or another --state")


def _read_whole(archive: Archive) -> tuple[Models, dict[str, State]]:
    drift = {part: archive.read(part) for part in archive.parts if part.startswith("drift.")}
    return Models.from_archive(archive), drift
