"""A state folder: snapshots, the lock of its one writer, and the log when there is no Kafka."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wordtide import StateError
from wordtide_stream.log import Log, records
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.rejection import RejectedError
from wordtide_stream.replica.models import Models, Settings
from wordtide_stream.replica.snapshots import Snapshots

LOCAL_LOG = "log.sqlite"


def read_models(state: Path, only: Collection[str] | None = None) -> Models:
    """Return the models as they are now, without disturbing a service that may be running.

    `only` names the languages to load. Load none to find out which there are:
    `read_models(state, only=()).pick_language(lang, sample)`.
    """
    models = Snapshots(state).load(lambda archive: Models.from_archive(archive, only))
    models = models or Models(Settings(), only)
    catch_up(models, state)
    return models


def catch_up(models: Models, state: Path) -> None:
    """Learn what the folder's own log holds beyond the models, if that is the log they follow."""
    if not (state / LOCAL_LOG).exists():
        return
    with closing(SqliteLog(state / LOCAL_LOG)) as log:
        _, end = log.bounds()
        if models.log not in (None, log.identity()) or end == models.position:
            return
        follow(models, log)
        while models.position < end:
            for models.position, encoded in log.read(models.position).entries:  # noqa: B020
                with suppress(RejectedError):
                    models.learn(records.decode(encoded))


def follow(models: Models, log: Log, *, adopt: bool = False) -> None:
    """Tie the models to a log, having made sure that reading on will skip and repeat nothing."""
    identity, (start, end) = log.identity(), log.bounds()
    if models.log not in (None, identity) and models.position > 0:
        problem = f"belongs to another log ({models.log}, not {identity})"
    elif models.position < start:
        problem = f"is at position {models.position}, but the log now begins at {start}"
    elif models.position > end:
        problem = f"is at position {models.position}, but the log ends at {end}"
    else:
        models.log = identity
        return
    if not adopt:
        raise StateError(
            f"this state {problem}. Use a recent snapshot from a replica of this log, or run "
            "`wordtide serve --adopt-log` to keep the models and read this log from its beginning."
        )
    models.log, models.position = identity, start


@contextmanager
def sole_writer(state: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other writers out. The lock ends with the process."""
    import filelock

    state.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(state / "lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StateError(
            f"{state} is in use by another `wordtide serve` or `wordtide learn`: stop that one, "
            "send it your pages, or give this one its own --state"
        ) from None
    try:
        yield
    finally:
        lock.release()
