"""Puts the service together from its roles, and runs it."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from wordtide import is_compiling
from wordtide.japanese import Synonyms
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import ENDPOINTS, INPUTS, ON_KAFKA
from wordtide_stream.answers.feeds import Closer, Feeds
from wordtide_stream.answers.recorder import Archivist, Recorder
from wordtide_stream.core.health import Cause, Problem, Status
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.announcer import Announcer
from wordtide_stream.kafka.captions import CaptionResponder
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.ingester import Ingester
from wordtide_stream.kafka.journal import Follower
from wordtide_stream.kafka.log import KafkaLog
from wordtide_stream.kafka.outbox import SharedProducer
from wordtide_stream.kafka.probe import Probe
from wordtide_stream.kafka.responder import Responder
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.kafka.topics import with_crawlers
from wordtide_stream.learning.learner import Learner, LearnerOptions
from wordtide_stream.learning.settings import ModelSettings
from wordtide_stream.learning.state import leave_local_log, open_for_writing
from wordtide_stream.learning.watch import Watch
from wordtide_stream.learning.writer import LogWriter
from wordtide_stream.log import Log
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.pages import feedback
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.fields import OwnNames
from wordtide_stream.pages.pool import Pool, Preparer, prepare_each
from wordtide_stream.store.archive import FeedArchive
from wordtide_stream.store.folder import ARCHIVE, LOCAL_LOG, TRANSCRIPT_DAYS, Retention
from wordtide_stream.web.app import build_app
from wordtide_stream.web.guard import Tokens
from wordtide_stream.web.server import WebServer

_logger = logging.getLogger(__name__)
_STOP_SECONDS = 8.0  # for the workers that have nothing to save


@dataclass(frozen=True)
class ServiceSettings:
    state: Path
    blank: bool = False
    models: ModelSettings = field(default_factory=dict)
    learner: LearnerOptions = field(default_factory=LearnerOptions)
    retention: Retention = field(default_factory=Retention)
    kafka: KafkaSettings | None = None
    roles: Collection[str] = ("ingest", "replica")
    listen: tuple[str, int] | None = None
    token: str | None = field(default=None, repr=False)
    read_token: str | None = field(default=None, repr=False)
    lang: str | None = None
    languages: Collection[str] | None = None
    own_names: OwnNames | None = None
    synonyms: Path | None = None
    transcript_days: float = TRANSCRIPT_DAYS
    origins: Collection[str] = ()


class Service:
    """The parts of one process. Get it from `running`."""

    def __init__(self, settings: ServiceSettings, stopping: threading.Event, cleanup: ExitStack):
        self.metrics = Metrics(self._problems, settings.roles)
        self.writer: LogWriter | None = None
        self.answerer: Answerer | None = None
        self._web: WebServer | None = None
        self._settings = settings
        self._stopping = stopping
        self._workers: list[Worker] = []
        self._learner: Learner | None = None
        self._logged: set[tuple[str, str, str]] | None = None
        self._cluster = Cluster(settings.kafka) if settings.kafka else None

        log: Log
        announce: Callable[[str, bytes], object]
        if self._cluster:
            self._producer = cleanup.enter_context(closing(SharedProducer(self._cluster)))
            announcer = Announcer(self._producer, stopping)
            log, announce = KafkaLog(self._cluster, self._producer), announcer.announce
            self._workers += [self._probe(self._cluster), announcer]
        else:
            settings.state.mkdir(parents=True, exist_ok=True)
            log, announce = SqliteLog(settings.state / LOCAL_LOG), _write_to_stderr
        self._log = cleanup.enter_context(closing(log))
        if "replica" in settings.roles:
            self._add_replica(announce, cleanup)
        if "ingest" in settings.roles:
            self._add_ingest(cleanup)
        else:
            self.writer = LogWriter(self._log, {}, self._learner, self.metrics)
        if settings.listen:
            tokens = Tokens(settings.token, settings.read_token) if settings.token else None
            app = build_app(self.writer, self.answerer, self.metrics, tokens, settings.origins)
            self._web = WebServer(app, *settings.listen, stopping)
            self._workers.append(self._web)

    @property
    def url(self) -> str | None:
        return self._web.url if self._web else None

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def supervise(self, until_ready: bool = False) -> None:
        """Wait until told to stop, or until ready. Raise if a worker fails or hangs."""
        while not self._stopping.wait(0.1):
            self._check()
            status = self.metrics.status()
            if status["ready"] and until_ready:
                return
            self._log_change(status)
        self._check()

    def wait_until_learned(self) -> None:
        """Wait for the models to reflect all that the log now holds."""
        _, end = self._log.bounds()
        while self._learner and not self._learner.wait_for(end, 0.1):
            if self._stopping.is_set():
                break
        self._check()

    def stop(self) -> None:
        """Let each worker finish what it has in hand, then save the models."""
        self._stopping.set()
        if self._web:
            self._web.finish()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in self._workers:
            worker.join(max(deadline - time.monotonic(), 0))
        if self._learner:
            self._learner.finish()

    def _probe(self, cluster: Cluster) -> Probe:
        replica = "replica" in self._settings.roles
        groups = {each.name: [each.requests] for each in ON_KAFKA if replica}
        if "ingest" in self._settings.roles:
            groups["ingest"] = with_crawlers((each.name for each in INPUTS), cluster.settings)
        return Probe(cluster, groups, self.metrics, self._stopping, replica=replica)

    def _add_replica(self, announce: Callable[[str, bytes], object], cleanup: ExitStack) -> None:
        settings, metrics, stopping = self._settings, self.metrics, self._stopping
        opened = open_for_writing(
            settings.state, settings.models, blank=settings.blank, retention=settings.retention
        )
        folder = cleanup.enter_context(opened)
        if self._cluster:
            leave_local_log(folder.models, folder.path)
        watch = Watch(folder.models, folder.drift)
        folder.drift.clear()  # or the frozen copies would be held twice
        metrics.registry.register(watch)
        synonyms = Synonyms.load(settings.synonyms) if settings.synonyms else None
        recorder = Recorder(cleanup.enter_context(closing(FeedArchive(folder.path / ARCHIVE))))
        feeds = Feeds(recorder, metrics.count_mending)
        self.answerer = Answerer(
            folder.models, watch, metrics, recorder, feeds, settings.lang, synonyms
        )
        self._learner = Learner(
            folder, self._log, watch, metrics, announce, settings.learner, stopping
        )
        self._workers += [
            self._learner,
            Closer(feeds, recorder, folder.models, self._learner.caught_up, stopping),
            Archivist(recorder, settings.transcript_days, stopping),
        ]
        if self._cluster:
            self._add_responders(self._cluster, self.answerer, self._learner.caught_up)

    def _add_responders(
        self, cluster: Cluster, answerer: Answerer, caught_up: threading.Event
    ) -> None:
        stopping = self._stopping
        follower = Follower(cluster, self._producer, answerer.recorder, stopping)
        answerer.recorder.announce = follower.announce
        self._workers += [
            follower,
            CaptionResponder(cluster, answerer, follower, caught_up, stopping),
            *(Responder(each, cluster, answerer, caught_up, stopping) for each in ENDPOINTS),
        ]

    def _add_ingest(self, cleanup: ExitStack) -> None:
        given = self._settings
        pages = partial(prepare, lang=given.lang, only=given.languages, own_names=given.own_names)
        preparers: dict[str, Preparer] = {
            "pages": cleanup.enter_context(closing(Pool(pages))),
            "feedback": partial(prepare_each, feedback.prepare),
        }
        self.writer = LogWriter(self._log, preparers, self._learner, self.metrics)
        if self._cluster:
            ingester = Ingester(self._cluster, preparers, self.metrics, self._stopping)
            ingester.vital = not self._learner  # a replica is still of use without it
            self._workers.append(ingester)

    def _problems(self) -> list[Problem]:
        recorder = self.answerer.recorder if self.answerer else None
        parts = [part.problems for part in (*self._workers, self.writer, recorder) if part]
        return [problem for part in parts for problem in part.current()]

    def _log_change(self, status: dict[str, Any]) -> None:
        reasons = {(status["status"], each["part"], each["reason"]) for each in status["reasons"]}
        if reasons != self._logged and status["status"] == Status.OK:
            _logger.info("ready")
        elif reasons != self._logged:
            details = "; ".join(f"{each['part']}: {each['detail']}" for each in status["reasons"])
            _logger.warning("%s (%s)", status["status"], details)
        self._logged = reasons

    def _check(self) -> None:
        if self._learner and not self._learner.caught_up.is_set() and is_compiling():
            detail = "it is compiling its kernels, which takes about a minute on a first start"
            self._learner.problems.note(Cause.COMPILING, detail, blocking=True, seconds=5)
        for worker in self._workers:
            worker.check()


@contextmanager
def running(settings: ServiceSettings, stopping: threading.Event) -> Iterator[Service]:
    with ExitStack() as cleanup:
        service = Service(settings, stopping, cleanup)
        service.start()
        cleanup.callback(service.stop)
        yield service


def _write_to_stderr(topic: str, notice: bytes) -> None:
    _logger.info("%s: %s", topic, notice.decode())
