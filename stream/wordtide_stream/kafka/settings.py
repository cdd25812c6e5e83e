"""How to reach Kafka, and what to call things there."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class OAuthClient:
    """How to get a token for OAUTHBEARER, and what to tell the brokers along with it."""

    url: str
    id: str
    secret: str = field(repr=False)
    scope: str | None = None
    extensions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class KafkaSettings:
    servers: str
    prefix: str = "wordtide."
    partitions: int = 4  # of the pages and request topics, if we are the ones to create them
    security: dict[str, str] = field(default_factory=dict, repr=False)  # kafka-python's options
    takeover_seconds: float = 10.0  # a process that is silent for this long counts as dead
    pages_topics: tuple[str, ...] = ()  # crawlers' own, by their full names, read beside ours
    oauth: OAuthClient | None = None

    # The rest apply only to the topics that wordtide creates.
    replication_factor: int | None = None  # else one for each broker, up to three
    min_insync_replicas: int | None = None  # else all the copies but one
    retention_days: float = 6.0  # less than the 7 days for which Kafka keeps a group's offsets
    log_retention_days: float = 14.0
    topic_configs: dict[str, dict[str, str]] = field(default_factory=dict)  # by topic; "" for all
