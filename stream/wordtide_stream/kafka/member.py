"""A member of a consumer group: takes its share of some topics, a batch at a time."""

import logging
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TypeAlias

from kafka import ConsumerRebalanceListener, OffsetAndMetadata, TopicPartition, errors
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.core.health import Cause, Problems
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka import mending
from wordtide_stream.kafka.cluster import Cluster

Offsets: TypeAlias = dict[TopicPartition, OffsetAndMetadata]

_logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.25
_JOINING_POLL_SECONDS = 0.02
_COMMIT_MS = 10_000
_REBALANCE_MS = 120_000  # a rebalance waits for dead members and their transactions to time out
_EXPIRY_NEWS_SECONDS = 3_600.0


class Member(ConsumerRebalanceListener, AbstractContextManager["Member"]):  # type: ignore[misc]
    def __init__(
        self,
        cluster: Cluster,
        group: str,
        topics: Sequence[str],
        metrics: Metrics,
        problems: Problems,
    ) -> None:
        session_ms = int(cluster.settings.takeover_seconds * 1000)
        self.consumer = cluster.consumer(
            group_id=cluster.name(group),
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(session_ms // 4, 1_000),
        )
        self.joined = False
        self.generation: object = None
        """Identifies its current assignment of partitions, for a transaction to be fenced by."""
        self._metrics = metrics
        self._problems = problems
        self._session_seconds = cluster.settings.takeover_seconds
        self._assigned_at = time.monotonic()
        self._reassigned = False
        self._committed: Offsets = {}
        mending.join_in_one_go(self.consumer, _REBALANCE_MS)
        mending.remember_coordinator(self.consumer)
        mending.fetch_promptly(self.consumer)
        self.consumer.subscribe(list(map(cluster.name, topics)), listener=self)

    def take(self, most: int, seconds: float = _POLL_SECONDS) -> list[ConsumerRecord]:
        """Return the next messages. After a rebalance, any that were not committed come again."""
        polled = {}
        try:
            polled = self.consumer.poll(
                1000 * (seconds if self.joined else _JOINING_POLL_SECONDS), most
            )
        except errors.NoOffsetForPartitionError:
            self._reassigned = True
        except errors.OffsetOutOfRangeError as error:
            if not self._reassigned:
                self._skip_expired(error.args[0])
        if self._reassigned:
            self._rewind()
            return []
        if polled and self._perhaps_replaced():
            for partition, messages in polled.items():
                self.consumer.seek(partition, messages[0].offset)
            time.sleep(_POLL_SECONDS)  # until a heartbeat shows whether it is still a member
            return []
        return [message for messages in polled.values() for message in messages]

    @property
    def caught_up(self) -> bool:
        """Whether it is known to have taken all of its share."""
        ends = ((self.consumer.highwater(place), at) for place, at in self.positions().items())
        return self.joined and all(end is not None and end <= at.offset for end, at in ends)

    def positions(self) -> Offsets:
        """Return the next offsets to read, which skip any that hold no message."""
        return {
            partition: OffsetAndMetadata(position)
            for partition in self.consumer.assignment()
            if (position := self.consumer.position(partition, timeout_ms=0)) is not None
        }

    def commit(self) -> None:
        """Record that all that was taken has been dealt with."""
        if offsets := self._uncommitted(self.positions()):
            self.consumer.commit(offsets, timeout_ms=_COMMIT_MS)
            self._committed |= offsets

    def commit_soon(self, offsets: Offsets) -> None:
        """Commit earlier `positions` without waiting. A later call makes up for a failure."""

        def note(committed: Offsets, outcome: object) -> None:
            if not isinstance(outcome, Exception):
                self._committed |= committed

        if offsets := self._uncommitted(offsets):
            self.consumer.commit_async(offsets, note)

    def on_partitions_assigned(self, assigned: object) -> None:
        self._assigned_at = time.monotonic()
        self._reassigned = True  # this runs on the consumer's IO thread, which must not block

    def on_partitions_revoked(self, revoked: object) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        with suppress(errors.KafkaError):
            self.consumer.close(autocommit=False, timeout_ms=2_000)

    def _perhaps_replaced(self) -> bool:
        """Tell if its session may have expired, so that another member has taken its messages."""
        confirmed_at = max(self._assigned_at, mending.last_heartbeat(self.consumer))
        return time.monotonic() > confirmed_at + self._session_seconds

    def _uncommitted(self, offsets: Offsets) -> Offsets:
        ours = self.consumer.assignment() & offsets.keys()
        return {each: offsets[each] for each in ours if offsets[each] != self._committed.get(each)}

    def _rewind(self) -> None:
        """Go back to what is committed. A partition that we kept would keep its old position."""
        self._reassigned, self._committed, new = False, {}, []
        self.generation = self.consumer.group_metadata()
        for partition in self.consumer.assignment():
            committed = self.consumer.committed(partition, timeout_ms=_REBALANCE_MS)
            if committed is None:
                new.append(partition)
            else:
                self.consumer.seek(partition, committed)
                self._committed[partition] = OffsetAndMetadata(committed)
        for partition, start in (self.consumer.beginning_offsets(new) if new else {}).items():
            self.consumer.seek(partition, start)
            if start:
                _logger.warning(
                    f"{self.consumer.config['group_id']} has no offset for partition "
                    f"{partition.partition} of {partition.topic}, which has dropped its first "
                    f"{start} messages. The rest are read, even if they have been before"
                )
        self.joined = True

    def _skip_expired(self, asked: dict[TopicPartition, int]) -> None:
        for partition, start in self.consumer.beginning_offsets(list(asked)).items():
            if (lost := start - asked[partition]) <= 0:
                # It may be a broker that is behind the others, and to rewind would repeat pages.
                raise UnavailableError(
                    f"partition {partition.partition} of {partition.topic} ends before offset "
                    f"{asked[partition]}: if that lasts, Kafka has lost messages, so reset the "
                    f"offsets of the group {self.consumer.config['group_id']}"
                )
            self.consumer.seek(partition, start)
            self.consumer.commit({partition: OffsetAndMetadata(start)}, timeout_ms=_COMMIT_MS)
            self._metrics.expired.inc(lost)
            news = (
                f"{lost:,} messages in partition {partition.partition} of {partition.topic} "
                "expired before they were read: send them again, and raise its retention"
            )
            _logger.error("%s", news)
            self._problems.note(Cause.MESSAGES_EXPIRED, news, seconds=_EXPIRY_NEWS_SECONDS)


def offsets_after(messages: Iterable[ConsumerRecord]) -> Offsets:
    last = {(message.topic, message.partition): message.offset for message in messages}
    return {TopicPartition(*place): OffsetAndMetadata(last[place] + 1) for place in last}
