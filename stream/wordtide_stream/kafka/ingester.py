"""The ingest role on Kafka: pages and feedback in, log records out, each exactly once."""

import threading
import time
from collections.abc import Mapping
from functools import partial
from typing import TypeAlias

import msgspec
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.precedence import BulkWork
from wordtide_stream.core.rejection import RejectedError, SkippedError
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.member import Member, offsets_after
from wordtide_stream.kafka.outbox import Outbox, origin_of, transactional
from wordtide_stream.kafka.topics import kind_of, with_crawlers
from wordtide_stream.log import records
from wordtide_stream.pages.pool import Preparer

_Prepared: TypeAlias = list[tuple[ConsumerRecord, bytes | RejectedError]]

# A batch that takes this long is worth a commit, and keeps no page waiting long.
_BATCH_SECONDS = 0.4
_BATCH_MESSAGES = 1_000
# A commit costs as much as dozens of pages, so while they only trickle in, let some gather.
_GATHER_SECONDS = 0.25
_FEW_MESSAGES = 200


class Ingester(Worker):
    """A batch's records, its rejections and its offsets are one transaction.

    After any failure it starts over with new clients. Starting the producer settles the
    transaction that was open, and the consumer then goes on from whatever got committed.
    """

    def __init__(
        self,
        cluster: Cluster,
        preparers: Mapping[str, Preparer],
        metrics: Metrics,
        stopping: threading.Event,
    ) -> None:
        super().__init__("ingest", stopping)
        self._cluster = cluster
        self._preparers = preparers
        self._inputs = with_crawlers(preparers, cluster.settings)
        self._topics = {cluster.name(topic): kind_of(topic) for topic in self._inputs}
        self._metrics = metrics
        self._batch_size = 10
        self._bulk = BulkWork()
        self._transactions = transactional(cluster, self.name) | {"linger_ms": 50}

    def work(self) -> None:
        self._preparers["pages"]([])  # this starts its process before any page waits for it
        with self._cluster.reachable(), Outbox(self._cluster, **self._transactions) as outbox:
            outbox.producer.init_transactions()
            topics = self._inputs
            with Member(self._cluster, self.name, topics, self._metrics, self.problems) as member:
                pause = 0.0
                while self.going(pause):
                    few = min(self._batch_size, _FEW_MESSAGES)
                    batch = member.take(self._batch_size)
                    pause = _GATHER_SECONDS if 0 < len(batch) < few else 0.0
                    if batch:
                        self._ingest(batch, member, outbox)
                    else:
                        member.commit()  # or offsets that hold no message would be counted as lag
                    if batch or (member.caught_up if self.failing else member.joined):
                        self.ready = True

    def _ingest(self, batch: list[ConsumerRecord], member: Member, outbox: Outbox) -> None:
        start = time.perf_counter()
        prepared = self._prepare(batch)
        affordable = len(batch) * _BATCH_SECONDS / (time.perf_counter() - start)
        self._batch_size = int(min(affordable + 1, 4 * self._batch_size, _BATCH_MESSAGES))
        send = partial(self._send, prepared, outbox)
        outbox.commit(send, offsets_after(batch), member.generation)
        for message, outcome in prepared:
            if isinstance(outcome, RejectedError):
                self._metrics.count_refusal(self._topics[message.topic], outcome)
            elif self._topics[message.topic] == "pages":
                self._metrics.pages_ingested.inc()

    def _prepare(self, batch: list[ConsumerRecord]) -> _Prepared:
        prepared: _Prepared = []
        for name, topic in self._topics.items():
            if messages := [message for message in batch if message.topic == name]:
                outcomes = self._preparers[topic]([message.value or b"" for message in messages])
                prepared += zip(messages, map(self._encode, messages, outcomes), strict=True)
        return prepared

    def _encode(
        self, message: ConsumerRecord, outcome: records.Record | RejectedError
    ) -> bytes | RejectedError:
        self._bulk.give_way()
        if isinstance(outcome, RejectedError):
            return outcome
        if isinstance(outcome, records.Document):
            self._metrics.count_ignored(outcome.ignored)
        try:
            encoded = records.encode(msgspec.structs.replace(outcome, origin=origin_of(message)))
            self._cluster.check_fits("log", len(encoded))
        except RejectedError as error:
            return error
        return encoded

    def _send(self, prepared: _Prepared, outbox: Outbox) -> None:
        for message, outcome in prepared:
            self._bulk.give_way()
            if isinstance(outcome, bytes):
                outbox.send("log", outcome)
            elif not isinstance(outcome, SkippedError):
                outbox.reject(message, outcome)
        outbox.flush()
