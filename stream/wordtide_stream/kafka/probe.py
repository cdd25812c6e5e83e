"""Polls the brokers for health and lag, since a consumer cannot tell an outage from silence."""

import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from kafka import KafkaAdminClient, OffsetAndMetadata, TopicPartition
from kafka.protocol.consumer import OffsetSpec

from wordtide import StateError
from wordtide_stream.core import limits
from wordtide_stream.core.health import Cause
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.connecting import UnreachableError, within
from wordtide_stream.kafka.log import identity_of
from wordtide_stream.kafka.topics import kind_of

_INTERVAL_SECONDS = 1.0
_SETTINGS_SECONDS = 10.0  # between readings of the topics' settings, while nothing fails
_PATIENCE_SECONDS = 5.0
_FAILOVER_SECONDS = 30.0  # how long queries may go unanswered when a single broker fails
_STALL_SECONDS = 90.0  # longer than a page may take, or a takeover
_LEARNED = "learned"  # a group without members, whose offset is that of the furthest replica


class Probe(Worker):
    """`groups` gives this process's consumer groups, each with the topics that it reads."""

    def __init__(
        self,
        cluster: Cluster,
        groups: Mapping[str, Sequence[str]],
        metrics: Metrics,
        stopping: threading.Event,
        *,
        replica: bool,
    ) -> None:
        super().__init__("kafka", stopping)
        self._cluster = cluster
        self._groups = groups
        self._metrics = metrics
        self._replica = replica
        self._answered_at = time.monotonic()
        self._log: str | None = None
        self._moved: dict[str, tuple[int, float]] = {}  # each topic's offset, and when it changed

    def work(self) -> None:
        try:
            with self._cluster.reachable(), closing(self._cluster.admin()) as admin:
                self.problems.clear(Cause.KAFKA_UNREACHABLE)
                while self.going(_INTERVAL_SECONDS if self.ready else 0):
                    within(_PATIENCE_SECONDS, "a question to Kafka", partial(self._look, admin))
                    self.ready, self._answered_at = True, time.monotonic()
        except UnreachableError as error:
            self.problems.note(Cause.KAFKA_UNREACHABLE, str(error), blocking=True)
            raise
        finally:  # a replica can go on answering for as long as any broker does
            lasting = time.monotonic() > self._answered_at + _FAILOVER_SECONDS
            self.vital = lasting and not self._replica

    def _look(self, admin: KafkaAdminClient) -> None:
        cluster = self._cluster
        if time.monotonic() > cluster.read_at + _SETTINGS_SECONDS:
            cluster.read_topics(admin)
        names = {topic.name: short for short, topic in cluster.topics.items()}
        topics = {names[each["name"]]: each for each in admin.describe_topics(list(names))}
        self._check_identity(topics["log"])
        self._check_copies(topics)
        partitions = {
            topic: [TopicPartition(each["name"], p["partition_index"]) for p in each["partitions"]]
            for topic, each in topics.items()
            if each["partitions"] and all(p["leader_id"] >= 0 for p in each["partitions"])
        }
        self._check_progress(self._measure(admin, partitions))

    def _check_identity(self, log: dict[str, Any]) -> None:
        if log["partitions"]:
            if self._log not in (None, identity_of(log)):
                raise StateError(
                    f"the topic {log['name']} was deleted and made anew: "
                    "restart, with --adopt-log to keep the models"
                )
            self._log = identity_of(log)

    def _check_copies(self, topics: Mapping[str, dict[str, Any]]) -> None:
        read = [topic for each in self._groups.values() for topic in each]
        offline = {
            topic: f"{described['name']} {why}"
            for topic, described in topics.items()
            if (self._replica or topic in (*read, "log", "rejected"))
            and (why := self._outage(topic, described["partitions"]))
        }
        worst = offline.get("log") or next(iter(offline.values()), None)
        useless = "log" in offline and not self._replica
        self.problems.note(Cause.TOPIC_OFFLINE, worst, blocking=useless)
        short = [
            f"{len(each['isr_nodes'])} of the log's {len(each['replica_nodes'])} copies are in sync"
            for each in topics["log"]["partitions"][:1]
            if len(each["isr_nodes"]) < len(each["replica_nodes"]) and "log" not in offline
        ]
        self.problems.note(Cause.COPIES_MISSING, "".join(short))

    def _outage(self, topic: str, partitions: list[dict[str, Any]]) -> str | None:
        known = self._cluster.topics[topic]
        if not partitions:
            return "has been deleted"
        if any(each["leader_id"] < 0 for each in partitions):
            return "has no leader: start a broker that holds it"
        if any(len(each["isr_nodes"]) < min(known.quorum, known.copies) for each in partitions):
            return f"takes no writes, with fewer than {known.quorum} copies in sync"
        return None

    def _measure(
        self, admin: KafkaAdminClient, partitions: Mapping[str, list[TopicPartition]]
    ) -> dict[str, tuple[int, int]]:
        """Return each topic's committed offset and end offset, both summed over its partitions.

        Fetched offsets would hide a worker that keeps failing on the same messages.
        """
        name, log = self._cluster.name, TopicPartition(self._cluster.name("log"), 0)
        readers = {
            (name(group), topic): [log] if topic == "log" else partitions[topic]
            for group, topics in {**self._groups, _LEARNED: ["log"]}.items()
            for topic in topics
            if topic in partitions
        }
        if not readers:
            return {}
        offsets = admin.list_group_offsets(list({group for group, _ in readers}))
        done = {
            place: offsets[group][place].offset
            for (group, _), places in readers.items()
            for place in places
            if place in offsets[group]
        }
        position = self._metrics.position
        if position is not None and "log" in partitions:
            if position > done.get(log, -1):  # tell the processes that only ingest
                admin.alter_group_offsets(name(_LEARNED), {log: OffsetAndMetadata(position)})
            done[log] = position
        every = [place for places in readers.values() for place in places]
        uncommitted = [place for place in every if place not in done]
        done |= _offsets(admin, uncommitted, OffsetSpec.EARLIEST)
        ends = _offsets(admin, every, OffsetSpec.LATEST)
        return {
            topic: (sum(done[place] for place in places), sum(ends[place] for place in places))
            for (_, topic), places in readers.items()
        }

    def _check_progress(self, measured: Mapping[str, tuple[int, int]]) -> None:
        now, stalled, lag = time.monotonic(), [], Counter[str]()
        for topic, (done, end) in measured.items():
            lag[kind_of(topic)] += max(end - done, 0)
            if done >= end or topic not in self._moved or self._moved[topic][0] != done:
                self._moved[topic] = done, now
            elif (seconds := now - self._moved[topic][1]) > _STALL_SECONDS:
                name = self._cluster.name(topic)
                stalled.append(
                    f"{name} has {end - done:,} waiting and has not moved in {seconds:.0f} s"
                )
        self._metrics.lag.update(lag)
        self.problems.note(Cause.STALLED, "; ".join(stalled))
        backlog = self._metrics.lag.get("log", 0)
        full = "ingest" in self._groups and backlog >= limits.BACKLOG_RECORDS
        refusing = f"{backlog:,} records are waiting to be learned, so HTTP takes no pages"
        self.problems.note(Cause.BACKLOG_FULL, refusing if full else None)


def _offsets(
    admin: KafkaAdminClient, partitions: list[TopicPartition], which: OffsetSpec
) -> dict[TopicPartition, int]:
    found = admin.list_partition_offsets(dict.fromkeys(partitions, which)) if partitions else {}
    return {partition: each.offset for partition, each in found.items()}
