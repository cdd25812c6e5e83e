"""wordtide's topics: how they are created, and what is wrong with those that exist."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from wordtide import WordtideError
from wordtide_stream.answers.endpoints import INPUTS, ON_KAFKA
from wordtide_stream.core import limits
from wordtide_stream.kafka.settings import KafkaSettings

SHARED_OUT = ("pages", *(topic for each in ON_KAFKA for topic in (each.requests, each.results)))
JOURNAL = "caption.journal"
IN_ORDER = ("log", JOURNAL)
"""The topics of which replicas read every record, from the first partition alone."""

TOPICS = (*SHARED_OUT, *IN_ORDER, "feedback", "drift", "rejected")

TOPIC_BYTES = limits.MESSAGE_BYTES + 2**20
"""Room for a rejected message and its reason."""

COPIES = 3
"""How many copies a topic should have, where there are brokers for them."""

_DAY_MS = 86_400_000
_OFFSETS_DAYS = 7  # how long a stock broker remembers the offsets of a group without members
_FRAMING_BYTES = 256  # more than Kafka adds to a message
_STOCK_BYTES = 2**20  # the limit that is assumed of a broker that states none


def with_crawlers(topics: Iterable[str], settings: KafkaSettings) -> list[str]:
    """Add the crawlers' own topics, which take no prefix and go by `pages:` and their full name."""
    ours = {settings.prefix + topic for topic in TOPICS}
    theirs = sorted(set(settings.pages_topics) - {f"{settings.prefix}pages"})
    if taken := ours.intersection(theirs):
        raise WordtideError(f"--pages-topic names {min(taken)}, which is one of wordtide's own")
    return [*topics, *(f"pages:{name}" for name in theirs)]


def kind_of(topic: str) -> str:
    """Return which of our topics this one is, or is read as."""
    return topic.partition(":")[0]


def given_configs(topic: str, settings: KafkaSettings) -> dict[str, str]:
    """Return the settings that the user chose for a new topic."""
    quorum = settings.min_insync_replicas
    return {
        **({"min.insync.replicas": str(quorum)} if quorum else {}),
        **settings.topic_configs.get("", {}),
        **settings.topic_configs.get(kind_of(topic), {}),
    }


def layout(topic: str, settings: KafkaSettings, brokers: int) -> dict[str, Any]:
    """Return how to create a topic. Nothing that matters is left to the broker's defaults."""
    topic = kind_of(topic)
    copies = settings.replication_factor or min(brokers, COPIES)
    if (settings.min_insync_replicas or 1) > copies:
        raise WordtideError(f"--min-insync-replicas is more than the {copies} copies of a topic")
    days = settings.log_retention_days if topic == "log" else settings.retention_days
    configs = {
        "cleanup.policy": "delete",
        "max.message.bytes": str(TOPIC_BYTES),
        "min.insync.replicas": str(max(copies - 1, 1)),
        "retention.bytes": "-1",
        "retention.ms": str(round(days * _DAY_MS)),
        "segment.ms": str(_DAY_MS // 2),  # a message outlives its retention by up to this
        **given_configs(topic, settings),
    }
    partitions = settings.partitions if topic in SHARED_OUT else 1
    return {"num_partitions": partitions, "replication_factor": copies, "configs": configs}


@dataclass(frozen=True)
class Topic:
    """An existing topic, as the brokers last described it.

    Not every broker has all of Apache Kafka's settings, and one that is absent is never a risk.
    """

    short_name: str
    name: str
    copies: int
    configs: Mapping[str, str]

    @classmethod
    def described(cls, topic: str, metadata: dict[str, Any], configs: dict[str, Any]) -> Self:
        copies = min(len(partition["replica_nodes"]) for partition in metadata["partitions"])
        values = {key: config["value"] for key, config in configs.items() if config["value"]}
        return cls(topic, metadata["name"], copies, values)

    @property
    def capacity(self) -> int:
        """The most bytes in a message."""
        limit = int(self.configs.get("max.message.bytes", _STOCK_BYTES))
        return max(min(limit, TOPIC_BYTES) - _FRAMING_BYTES, 0)

    @property
    def compacted(self) -> bool:
        return "compact" in self.configs.get("cleanup.policy", "")

    @property
    def quorum(self) -> int:
        """How many copies must be in sync for a write to succeed."""
        return int(self.configs.get("min.insync.replicas", 1))

    def flaw(self, version: tuple[int, ...]) -> str | None:
        """Return why wordtide cannot work with this topic, or None if it can."""
        if self.short_name in IN_ORDER and self.compacted:
            return "is compacted, but replicas need every record: set its cleanup.policy to delete"
        if self.quorum > self.copies and version < (4, 0):  # later brokers lower it themselves
            return (
                f"takes no writes, since its min.insync.replicas exceeds its {self.copies} copies"
            )
        return None

    def risks(self, brokers: int) -> Iterator[str]:
        """Yield what is unsafe about it."""
        if self.copies < min(brokers, COPIES):
            yield f"fewer copies than the {min(brokers, COPIES)} that there are brokers for"
        if self.copies >= COPIES and self.configs.get("min.insync.replicas") == "1":
            yield "min.insync.replicas is 1, so an acknowledged write can be lost with one broker"
        if 1 < self.copies <= self.quorum:
            yield "min.insync.replicas leaves no copy to spare, so losing a broker stops writes"
        if self.configs.get("unclean.leader.election.enable") == "true":
            yield "unclean.leader.election.enable lets acknowledged writes be lost"
        if self.compacted:
            yield "cleanup.policy is compact, so only the last message with each key is kept"
        if self.short_name == "log" and self._days("retention.ms", absent=math.inf) < 1:
            yield "retention.ms is under a day, so a replica that is down for longer cannot go on"
        if self.short_name == "log" and self.configs.get("retention.bytes", "-1") != "-1":
            yield "retention.bytes may drop records that a replica or a backup still needs"
        kept = self._days("retention.ms", absent=0) + self._days("segment.ms", absent=0)
        if kind_of(self.short_name) in (each.name for each in INPUTS) and kept > _OFFSETS_DAYS:
            yield (
                f"messages can outlast the {_OFFSETS_DAYS} days of Kafka's usual "
                "offsets.retention.minutes, and would be read again if no ingest ran for that long"
            )

    def _days(self, key: str, absent: float) -> float:
        if key not in self.configs:
            return absent
        milliseconds = int(self.configs[key])
        return math.inf if milliseconds < 0 else milliseconds / _DAY_MS
