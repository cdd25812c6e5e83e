"""Sends the learner's drift events and rejections on a thread, so that learning never waits."""

import logging
import threading
from collections import deque

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.outbox import SharedProducer

_logger = logging.getLogger(__name__)
_KEPT = 1_000  # the most notices that are held while they cannot be sent
_PAUSE_SECONDS = 0.1


class Announcer(Worker):
    def __init__(self, producer: SharedProducer, stopping: threading.Event) -> None:
        super().__init__("notices", stopping)
        self._producer = producer
        self._waiting: deque[tuple[str, bytes]] = deque()

    def announce(self, topic: str, notice: bytes) -> None:
        if len(self._waiting) < _KEPT:
            self._waiting.append((topic, notice))
        else:
            _logger.warning("not sent to %s: %s", topic, notice.decode())

    def work(self) -> None:
        while self.going(_PAUSE_SECONDS) or self._waiting:
            for _ in range(len(self._waiting)):
                try:
                    self._producer.deliver(*self._waiting[0])
                except RejectedError as error:
                    _logger.warning("a notice was not sent: %s", error)
                self._waiting.popleft()
            self.ready = True
