"""The thread that reads the log into the models, and saves them now and then."""

import logging
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import msgspec

from wordtide import Capitalizer, NameBook, Punctuator, WordtideError
from wordtide.names import Mender
from wordtide.punctuation import Restorer
from wordtide_stream.core import limits
from wordtide_stream.core.health import Cause
from wordtide_stream.core.messages import Origin, Rejection
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.precedence import BulkWork
from wordtide_stream.core.rejection import RejectedError, SkippedError, UnavailableError, contained
from wordtide_stream.core.workers import Worker
from wordtide_stream.learning.models import Applied
from wordtide_stream.learning.state import StateFolder, follow, require_snapshot
from wordtide_stream.learning.watch import Watch, main
from wordtide_stream.log import Batch, Log, records
from wordtide_stream.log.records import (
    Document,
    EditDecision,
    NameCorrection,
    Pair,
    UnknownRecordError,
)

_logger = logging.getLogger(__name__)
_FINISH_SECONDS = 15.0
_RETRY_SECONDS = 30.0  # the longest wait before a failed snapshot is tried again
_LOOK_SECONDS = 1.0
_SPARE_BYTES = 2 * limits.MESSAGE_BYTES  # the free disk that is needed besides room for a snapshot
_REMEMBERED = 1_000  # refusals that a caller may still ask about


@dataclass(frozen=True)
class LearnerOptions:
    snapshot_seconds: float = 300.0
    adopt_log: bool = False


class Learner(Worker):
    """Ready once it has learned all that the log held when it started."""

    def __init__(
        self,
        folder: StateFolder,
        log: Log,
        watch: Watch,
        metrics: Metrics,
        announce: Callable[[str, bytes], object],
        options: LearnerOptions,
        stopping: threading.Event,
    ) -> None:
        super().__init__("learner", stopping)
        self.caught_up = threading.Event()
        self.vital = True  # once it has caught up, the replica can answer without learning
        self.problems.note(Cause.STARTING, "it is catching up with the log", blocking=True)
        self._folder = folder
        self._models = folder.models
        self._log = log
        self._watch = watch
        self._metrics = metrics
        self._announce = announce
        self._options = options
        self._bulk = BulkWork()
        self._progress = threading.Condition()
        self._reached = 0  # the position that both the models and the figures reflect
        self._refusals: OrderedDict[int, RejectedError] = OrderedDict()
        self._saved = (self._models.log, self._models.position)
        self._next_save = self._next_look = 0.0
        self._following = self._asked = False

    def work(self) -> None:
        warm_up()
        for lang in filter(self._models.pages.get, self._models.cased_languages):
            self._models.capitalizer(lang).caption("a caption")  # this loads its adviser
            self._models.prepare_names(lang)
        self._watch.warm_up()
        follow(self._models, self._log, adopt=self._options.adopt_log and not self._following)
        self._following = True
        _, goal = self._log.bounds()
        while self.going():
            if time.monotonic() >= self._next_save:
                self._save_if_possible()
            if time.monotonic() >= self._next_look:
                self._look_at_disk()
            batch = self._log.read(self._models.position)
            if not self._options.adopt_log:
                require_snapshot(self._models, batch.entries)
            for applied in self._models.apply_entries(batch.entries):
                self._account_for(applied)
                self._bulk.give_way()
                if not self.going():
                    return
            self._advance(batch.reached)
            self._ask_for_starters(batch)
            self._metrics.lag["log"] = max(batch.end - batch.reached, 0)
            if batch.reached >= goal:
                self.ready, self.vital = True, False
                self.caught_up.set()

    def wait_for(self, position: int, timeout: float) -> bool:
        """Wait a while for all the records before a position to be learned. Say if they are."""
        with self._progress:
            return self._progress.wait_for(lambda: self._reached >= position, timeout)

    def refusal(self, position: int) -> RejectedError | None:
        """Return why the record just before a position was not learned, if that was recent."""
        return self._refusals.get(position)

    def finish(self) -> None:
        """Save the models, once told to stop. If in any doubt about them, leave it to the log."""
        self.join(_FINISH_SECONDS)
        sound = self.failure is None or isinstance(self.failure, UnknownRecordError)
        if self._following and not self.is_alive() and sound:
            try:
                self._save()
            except (OSError, UnavailableError) as error:
                raise WordtideError(
                    f"{self._unsaved(error)}. Nothing is lost: the next start learns the rest from "
                    "the log. Make room there first"
                ) from error

    def _ask_for_starters(self, batch: Batch) -> None:
        """Write the Starters records once the log shows that all replicas have been upgraded.

        A record of today's version shows that, since no earlier release reads past it.
        """
        if self._asked or records.VERSION not in map(
            records.version_of, dict(batch.entries).values()
        ):
            return
        if lacking := self._models.lacking():
            with suppress(UnavailableError):  # the next batch brings another try
                for record in lacking:
                    self._log.append(records.encode(record))
                self._asked = True

    def _save(self) -> None:
        """Write a snapshot, unless the last one is up to date. Requests go on meanwhile."""
        now = (self._models.log, self._models.position)
        if now != self._saved:
            self._folder.save(self._watch.to_parts())
            self._saved = now
        self._prune()
        self._metrics.snapshot_time = time.time()

    def _save_if_possible(self) -> None:
        self._next_save = time.monotonic() + self._options.snapshot_seconds
        try:
            self._save()
        except (OSError, UnavailableError) as error:
            self._metrics.snapshot_failures.inc()
            self._next_save = min(self._next_save, time.monotonic() + _RETRY_SECONDS)
            self.problems.note(Cause.SNAPSHOTS_FAILING, self._unsaved(error))
            _logger.error("%s, so the log since the last one is kept", self._unsaved(error))
            with suppress(OSError, UnavailableError):  # the history may be what fills the disk
                self._prune()
        else:
            self.problems.clear(Cause.SNAPSHOTS_FAILING)

    def _prune(self) -> None:
        self._log.trim(self._folder.prune())
        self._metrics.history = {
            "state": str(self._folder.path.absolute()),
            "since": self._folder.history_since,
            "kafka": self._models.on_kafka,
        }

    def _unsaved(self, error: Exception) -> str:
        cause = getattr(error, "strerror", None) or error
        return f"no snapshot could be written to {self._folder.path} ({cause})"

    def _look_at_disk(self) -> None:
        """Say that the disk is full even while nothing is being written."""
        self._next_look = time.monotonic() + _LOOK_SECONDS
        with suppress(OSError):  # a folder that has gone shows at the next snapshot
            sizes = (path.stat().st_size for path in self._folder.path.glob("snapshot-*.zip"))
            needed = max(sizes, default=0) + _SPARE_BYTES
            free = shutil.disk_usage(self._folder.path).free
            full = (
                f"{self._folder.path} has {free / 1e6:,.0f} MB free, and needs {needed / 1e6:,.0f}"
            )
            self.problems.note(Cause.DISK_FULL, full if free < needed else None)

    def _account_for(self, applied: Applied) -> None:
        record, outcome = applied
        if isinstance(outcome, RejectedError):
            self._refuse(record.origin if record else None, outcome)
        elif isinstance(record, Document):
            with suppress(RejectedError), contained():  # a fault in the figures is only logged
                if event := self._watch.page(record, outcome):
                    self._announce("drift", msgspec.json.encode(event))
            self._metrics.pages_learned.labels(record.lang).inc()
            self._metrics.words_learned.labels(record.lang).inc(main(outcome).words)
        elif isinstance(record, NameCorrection):
            kind = "refusal" if record.refuse else "correction"
            self._metrics.count_output("corrections", record.lang, kind, record.heard, record.name)
        elif isinstance(record, EditDecision) and not record.remove:
            kind = "accepted" if record.accepted else "refused"
            self._metrics.count_output("decisions", record.lang, kind, record.word, record.wording)
        elif isinstance(record, Pair) and record.say:
            self._metrics.count_output("decisions", record.lang, "taught", record.word, record.say)
        self._advance(self._models.position)

    def _refuse(self, origin: Origin | None, error: RejectedError) -> None:
        self._metrics.count_refusal("log", error)
        if not isinstance(error, SkippedError):
            notice = Rejection(error.reason, error.detail, origin)
            self._announce("rejected", msgspec.json.encode(notice))
        self._refusals[self._models.position] = error.with_traceback(None)
        if len(self._refusals) > _REMEMBERED:
            self._refusals.popitem(last=False)

    def _advance(self, position: int) -> None:
        with self._progress:
            self._reached = self._models.position = self._metrics.position = position
            self._progress.notify_all()


@cache
def warm_up() -> None:
    """Have the kernels compiled and loaded now, rather than while a caption waits."""
    blank, marks = Capitalizer(half_life_days=1), Punctuator(half_life_days=1)
    scratch = Capitalizer.from_state(blank.to_state() | {"starter": "es"})  # any will advise it
    book = NameBook(half_life_days=1)
    for day in range(3):  # long enough for something to fade
        scratch.learn_one("A page from Lisbon.", day * 86_400)
        marks.learn_one("A page from Lisbon.", day * 86_400)
        book.learn_one("A page by Zorvex.", day * 86_400)
    scratch.learn_one("A page by Zorvex.", source="a source")
    scratch.withdraw("a source")
    book.withdraw("a source")
    scratch.caption("a caption")
    Mender("en", scratch, book).explain("a page by zor vex")
    Restorer(scratch, marks, "en").predict_one("a caption")
