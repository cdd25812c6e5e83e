"""A member of a consumer group: takes its share of some topics, a batch at a time."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from kafka import ConsumerRebalanceListener, OffsetAndMetadata, TopicPartition
from kafka.consumer.fetcher import ConsumerRecord
from kafka.errors import KafkaError

from wordtide_stream.broker.cluster import Cluster
from wordtide_stream.metrics import Metrics

_POLL_MS = 200
_TIMEOUT_MS = 10_000
_BATCH_SECONDS = 0.2  # of work, so that a batch of slow messages delays nothing for long
_BATCH_MESSAGES = 1_000


class Member(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, cluster: Cluster, group: str, topics: Sequence[str], metrics: Metrics):
        session_ms = int(cluster.settings.takeover_seconds * 1000)
        self.consumer = cluster.consumer(
            group_id=cluster.name(group),
            auto_offset_reset="earliest",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(session_ms // 4, 1_000),
        )
        self.joined = False
        self._topics = {cluster.name(topic): topic for topic in topics}
        self._metrics = metrics
        self._reassigned = False
        self._batch_size = 10
        self._last_batch = (0, 0.0)  # its size, and when it was handed out
        self.consumer.subscribe(list(self._topics), listener=self)

    def take(self) -> list[ConsumerRecord]:
        """Return the next messages. Commit them before taking more, or they may come again."""
        size, handed_out = self._last_batch
        if size:
            affordable = size * _BATCH_SECONDS / max(time.monotonic() - handed_out, 1e-3)
            self._batch_size = int(min(affordable + 1, 2 * self._batch_size, _BATCH_MESSAGES))
        polled = self.consumer.poll(_POLL_MS, max_records=self._batch_size)
        if self._reassigned:
            self._rewind()
            polled = {}
        self._measure_lag()
        batch = [message for messages in polled.values() for message in messages]
        self._last_batch = (len(batch), time.monotonic())
        return batch

    def commit(self, batch: Sequence[ConsumerRecord]) -> None:
        self.consumer.commit(offsets_after(batch), timeout_ms=_TIMEOUT_MS)

    def on_partitions_assigned(self, assigned: object) -> None:
        self._reassigned = True  # this runs on the consumer's IO thread, which must not block

    def on_partitions_revoked(self, revoked: object) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(KafkaError):
            self.consumer.close(autocommit=False, timeout_ms=2_000)

    def _rewind(self) -> None:
        """Go back to what is committed. A partition that we kept would keep its old position."""
        self._reassigned = False
        for partition in self.consumer.assignment():
            committed = self.consumer.committed(partition, timeout_ms=10 * _TIMEOUT_MS)
            if committed is None:
                self.consumer.seek_to_beginning(partition)
            else:
                self.consumer.seek(partition, committed)
        self.joined = True

    def _measure_lag(self) -> None:
        lag = Counter(dict.fromkeys(self._topics.values(), 0))
        for partition in self.consumer.assignment():
            if (end := self.consumer.highwater(partition)) is not None:
                position = self.consumer.position(partition, timeout_ms=0)
                lag[self._topics[partition.topic]] += max(end - (position or 0), 0)
        self._metrics.lag.update(lag)


def offsets_after(batch: Sequence[ConsumerRecord]) -> dict[TopicPartition, OffsetAndMetadata]:
    last = {(message.topic, message.partition): message.offset for message in batch}
    return {TopicPartition(*place): OffsetAndMetadata(at + 1, "", -1) for place, at in last.items()}
