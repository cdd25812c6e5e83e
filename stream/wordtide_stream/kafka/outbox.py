"""Writes to Kafka, and knows whether all of it arrived."""

import threading
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import msgspec
from kafka import errors
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.core.messages import Origin, Rejection
from wordtide_stream.core.rejection import RejectedError, UnavailableError
from wordtide_stream.kafka.cluster import DELIVERY_SECONDS, Cluster
from wordtide_stream.kafka.connecting import within
from wordtide_stream.kafka.member import Offsets
from wordtide_stream.kafka.mending import discard
from wordtide_stream.kafka.topics import IN_ORDER

_QUEUE_BYTES = 4 * 2**20  # kafka-python's own queue has no limit


class Outbox(AbstractContextManager["Outbox"]):
    """One thread's producer. A message is safe once `confirmed` counts it, or `flush` returns."""

    def __init__(self, cluster: Cluster, **options: Any) -> None:
        self.producer = cluster.producer(**options)
        self.sent = 0
        self._cluster = cluster
        self._unconfirmed: deque[tuple[Any, int]] = deque()  # each delivery, and its size
        self._queued_bytes = 0

    def send(self, topic: str, value: bytes, key: bytes | None = None) -> None:
        self._cluster.check_fits(topic, len(value) + len(key or b""))
        delivery = _send(self.producer, self._cluster, topic, value, key)
        self._unconfirmed.append((delivery, len(value)))
        self.sent += 1
        self._queued_bytes += len(value)
        if self._queued_bytes > _QUEUE_BYTES:
            self.flush()

    def reject(self, message: ConsumerRecord, error: RejectedError) -> None:
        """Report a message on `rejected`, with a copy of it if there is room."""
        bare = Rejection(error.reason, error.detail[:2_000], origin_of(message))
        try:
            whole = msgspec.structs.replace(bare, message=(message.value or b"").decode())
        except UnicodeDecodeError:
            whole = msgspec.structs.replace(bare, message_base64=message.value)
        try:
            self.send("rejected", msgspec.json.encode(whole), message.key)
        except RejectedError:
            self.send("rejected", msgspec.json.encode(bare))

    def confirmed(self) -> int:
        """Return how many messages, from the first on, are safe by now. Raise if one is lost."""
        while self._unconfirmed and self._unconfirmed[0][0].is_done:
            delivery, size = self._unconfirmed.popleft()
            self._queued_bytes -= size
            if delivery.failed():
                raise delivery.exception
        return self.sent - len(self._unconfirmed)

    def flush(self) -> None:
        self.producer.flush(DELIVERY_SECONDS)
        if self.confirmed() < self.sent:
            raise UnavailableError(f"Kafka confirmed no write in {DELIVERY_SECONDS:g} s")

    def commit(self, send: Callable[[], object], offsets: Offsets, generation: object) -> None:
        """Make one transaction of what a function sends and of a consumer group's offsets.

        The broker refuses it if the group has moved on from that `generation`.
        """

        def transact() -> None:
            self.producer.begin_transaction()
            send()
            self.producer.send_offsets_to_transaction(offsets, generation)
            self.producer.commit_transaction()
            self.flush()

        within(DELIVERY_SECONDS, "a commit", transact)

    def __exit__(self, *_: object) -> None:
        discard(self.producer)


class SharedProducer:
    """Delivers single messages for any thread, and connects afresh after a failure."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._lock = threading.Lock()
        self._producer: Any = None

    def deliver(self, topic: str, value: bytes) -> int:
        """Return the message's offset, once the broker has it safe."""
        with self._cluster.reachable():
            self._cluster.check_fits(topic, len(value))
            producer = self._connected()
            try:
                delivery = _send(producer, self._cluster, topic, value)
                return int(delivery.get(DELIVERY_SECONDS).offset)
            except errors.KafkaError as error:
                self._drop(producer)
                if isinstance(error, errors.MessageSizeTooLargeError):  # the limit was lowered
                    raise self._cluster.too_large(topic, len(value)) from error
                raise

    def close(self) -> None:
        if producer := self._producer:
            self._drop(producer)

    def _connected(self) -> Any:
        if producer := self._producer:
            return producer
        fresh = self._cluster.producer()  # not under the lock, or callers would time out in turn
        with self._lock:
            producer = self._producer = self._producer or fresh
        if producer is not fresh:
            discard(fresh)
        return producer

    def _drop(self, producer: Any) -> None:
        with self._lock:
            if self._producer is producer:  # else another thread has replaced it already
                self._producer = None
                discard(producer)


def transactional(cluster: Cluster, worker: str) -> dict[str, Any]:
    """Return a worker's producer options. Each new producer settles the one before it."""
    return {
        "transactional_id": cluster.name(f"{worker}.{uuid.uuid4()}"),
        # Readers wait this long behind the transaction of a worker that died.
        "transaction_timeout_ms": int(cluster.settings.takeover_seconds * 1000),
    }


def origin_of(message: ConsumerRecord) -> Origin:
    return Origin(message.topic, message.partition, message.offset)


def _send(
    producer: Any, cluster: Cluster, topic: str, value: bytes, key: bytes | None = None
) -> Any:
    if key is None and cluster.topics[topic].compacted:  # a compacted topic requires a key
        key = uuid.uuid4().hex.encode()
    partition = 0 if topic in IN_ORDER else None  # even if someone has given the topic more
    return producer.send(cluster.name(topic), value, key, partition=partition)
