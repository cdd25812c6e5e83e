"""Opens the models in a state folder, and ties them to their log."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from wordtide import StateError
from wordtide.state import State
from wordtide_stream.learning.holdings import Only
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.settings import ModelSettings, require
from wordtide_stream.log import Log, records
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.store.folder import LOCAL_LOG, Retention, locked
from wordtide_stream.store.history import History
from wordtide_stream.store.migrations import Parts
from wordtide_stream.store.snapshots import Snapshots

_logger = logging.getLogger(__name__)


class StateFolder:
    """A state folder in the hands of its one writer. Get it from `open_for_writing`."""

    def __init__(
        self, path: Path, settings: ModelSettings, blank: bool, retention: Retention
    ) -> None:
        self.path = path
        self._snapshots = Snapshots(path)
        self._history = History(path, retention)
        loaded = self._snapshots.load(read_whole)
        self.models, self.drift = loaded or ((Models if blank else Models.starters)(settings), {})
        lacking = self.models.lacking()
        declined = [kind for kind in self.models.awaited if settings.get(kind, {}) is None]
        self.models.settings = {**self.models.settings, **dict.fromkeys(declined)}
        self.models.awaited = [kind for kind in self.models.awaited if kind not in declined]
        self.models.complete_settings()
        require(self.models.settings, settings)
        if not (self.models.position or any(self.models.pages.values())):
            self.models.take_up()  # it has learned nothing, so it should equal a new state
        self.models.era += self.models.lacking() != lacking
        if loaded and blank:
            _logger.warning("%s already holds a state, so it is continued, not started blank", path)
        if not loaded:
            origin = "nothing" if blank else "the starter models"
            _logger.info("%s has no snapshot, so a new state starts from %s", path, origin)
        self._saved_position = self.models.position
        self._fallback_position = 0  # the position of the older snapshot
        self.history_since: float | None = None  # when the oldest snapshot kept was written

    def save(self, drift: Mapping[str, State]) -> None:
        self._snapshots.write({**self.models.to_parts(), **drift}, self._history.retire)
        self._fallback_position = min(self._saved_position, self.models.position)
        self._saved_position = self.models.position

    def replace(self, models: Models, drift: Mapping[str, State]) -> None:
        """Save other models, and leave no snapshot that could bring back what they are without."""
        self.models = models
        for _ in "newest", "fallback":
            self.save(drift)
        self._history.drop_useless()

    def prune(self) -> int:
        """Thin out the history. Return the position before which the log will never be needed."""
        bases = self._history.prune()
        self.history_since = bases[0].time if bases else None
        return min([self._fallback_position, *(each.position for each in bases)])


@contextmanager
def open_for_writing(
    path: Path, settings: ModelSettings, *, blank: bool, retention: Retention | None = None
) -> Iterator[StateFolder]:
    with locked(path):
        yield StateFolder(path, settings, blank, retention or Retention())


def read_models(state: Path, only: Only = None, kinds: Only = None) -> Models:
    """Return the models as they are now, without disturbing a service that may be running.

    A folder without a snapshot, or no folder at all, gives the starter models.
    `only` names the languages to load, and `kinds` the kinds of model. Load no language to find
    out which there are: `read_models(state, only=()).cased_pages()`.
    """
    models = Snapshots(state).load(partial(Models.from_parts, only=only, kinds=kinds))
    models = models or Models.starters({}, only, kinds)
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
            list(models.apply_entries(entries))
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
    models.era += 1


def require_snapshot(models: Models, entries: Sequence[tuple[int, bytes]]) -> None:
    """Refuse to replay into a new state what 0.1 wrote, whose starters are no longer shipped."""
    if models.on_kafka and models.is_new and entries and records.version_of(entries[0][1]) == 1:
        raise StateError(
            "wordtide 0.1 began this log, so a new replica would not equal the others. Copy a "
            "snapshot from one of them into --state, or run `wordtide serve --adopt-log` to learn "
            "the log from today's starters."
        )


def require_local(models: Models, instead: str) -> None:
    """Refuse to change models that follow Kafka: they would no longer equal other replicas'."""
    if models.on_kafka:
        raise StateError(f"this state follows a Kafka log: use {instead}, or another --state")


def read_whole(parts: Parts) -> tuple[Models, dict[str, State]]:
    drift = {name: read() for name, read in parts.items() if name.startswith("drift.")}
    return Models.from_parts(parts), drift
