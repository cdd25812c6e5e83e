"""The log, or the journal of feeds, as one partition of a Kafka topic."""

from contextlib import closing, suppress
from typing import Any

from kafka import TopicPartition, errors

from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka import mending
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.outbox import SharedProducer
from wordtide_stream.log import Batch

_POLL_MS = 200
_BATCH_RECORDS = 200


class KafkaLog:
    """Implements `Log`. A position is an offset, and only committed records are ever read."""

    def __init__(self, cluster: Cluster, producer: SharedProducer, topic: str = "log") -> None:
        self._cluster = cluster
        self._producer = producer
        self._topic = topic
        self._partition = TopicPartition(cluster.name(topic), 0)
        self._consumer: Any = None
        self._reached: int | None = None

    def identity(self) -> str:
        with self._cluster.reachable(), closing(self._cluster.admin()) as admin:
            (topic,) = admin.describe_topics([self._partition.topic])
            if topic["error_code"]:
                raise errors.for_code(topic["error_code"])(self._partition.topic)
            return identity_of(topic)

    def bounds(self) -> tuple[int, int]:
        # The end must count uncommitted records too, and asking on the reading connection would
        # queue behind its fetch, so this has a consumer of its own.
        with (
            self._cluster.reachable(),
            self._cluster.consumer(isolation_level="read_uncommitted") as consumer,
        ):
            start = consumer.beginning_offsets([self._partition])[self._partition]
            return start, consumer.end_offsets([self._partition])[self._partition]

    def append(self, record: bytes) -> int:
        return self._producer.deliver(self._topic, record) + 1

    def read(self, position: int) -> Batch:
        try:
            with self._cluster.reachable():
                return self._read(position)
        except UnavailableError:
            self.close()
            raise

    def trim(self, position: int) -> None:
        """Do nothing: other replicas read this log too, so its retention setting decides."""

    def close(self) -> None:
        consumer, self._consumer, self._reached = self._consumer, None, None
        if consumer:
            with suppress(errors.KafkaError):
                consumer.close(timeout_ms=2_000)

    def _read(self, position: int) -> Batch:
        if self._consumer is None:
            self._consumer = self._cluster.consumer()
            mending.fetch_promptly(self._consumer)
            self._consumer.assign([self._partition])
        if position != self._reached:
            self._consumer.seek(self._partition, position)
        polled = self._consumer.poll(_POLL_MS, _BATCH_RECORDS).get(self._partition, [])
        entries = [(message.offset + 1, message.value or b"") for message in polled]
        self._reached = self._consumer.position(self._partition, timeout_ms=0)
        return Batch(entries, self._reached, self._consumer.highwater(self._partition) or 0)


def identity_of(topic: dict[str, Any]) -> str:
    return f"kafka:{topic['name']}:{topic.get('topic_id')}"
