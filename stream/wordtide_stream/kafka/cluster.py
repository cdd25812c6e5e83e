"""Connections to Kafka, and wordtide's topics on it."""

import logging
import math
import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, errors
from kafka.admin import ConfigResource, ConfigResourceType

from wordtide import WordtideError
from wordtide_stream.core.rejection import Reason, RejectedError, UnavailableError
from wordtide_stream.kafka import creating
from wordtide_stream.kafka.connecting import LoginError, UnreachableError, connect
from wordtide_stream.kafka.iam import Keys
from wordtide_stream.kafka.mending import Provider, broker_version
from wordtide_stream.kafka.oauth import OAuthTokens
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.kafka.topics import TOPIC_BYTES, TOPICS, Topic, with_crawlers

DELIVERY_SECONDS = 15.0
"""How long a write may take before it counts as failed."""

_logger = logging.getLogger(__name__)
_FRESH_SECONDS = 0.25  # a limit read this recently is not read again before refusing a message
_SHUNNED_SECONDS = 30.0  # a broker that did not answer is tried last for this long
_TAKEOVER = "choose a --takeover-seconds within its"
# Errors that no retry can cure. They go by name, as kafka-python wraps some in another's text.
_HOPELESS = {
    "InvalidSessionTimeoutError": f"{_TAKEOVER} group.min.session.timeout.ms and group.max",
    "InvalidTransactionTimeoutError": f"{_TAKEOVER} transaction.max.timeout.ms",
    "InvalidTimestampError": "check this machine's clock",
    "InconsistentGroupProtocolError": "another program uses our group: change --topic-prefix",
    "UnsupportedCodecError": "compress messages with gzip, lz4, snappy or zstd",
    "UnsupportedForMessageFormatError": "raise the topics' message.format.version",
    "UnsupportedVersionError": "upgrade it",
}


class Cluster:
    """Makes clients. Topics go by their short names here, and get the prefix on the way out."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self.topics: dict[str, Topic] = {}
        self.read_at = -math.inf  # when `topics` was last read from the brokers
        self._lock = threading.Lock()
        self._warn_once = cache(partial(_logger.warning, "%s"))
        self._given = settings.servers.split(",")
        self._discovered: list[str] = []
        self._failed_at: dict[str, float] = {}
        self._common = {
            "client_id": "wordtide",
            "request_timeout_ms": 10_000,
            "reconnect_backoff_max_ms": 1_000,
            **settings.security,
        }
        self._credentials = _expiring_credentials(settings)
        if self._credentials:
            extensions = settings.oauth.extensions if settings.oauth else {}
            provider = Provider(self._credentials.current, extensions)
            self._common["sasl_oauth_token_provider"] = provider

    def name(self, topic: str) -> str:
        return topic.partition(":")[2] or self.settings.prefix + topic

    @contextmanager
    def reachable(self) -> Iterator[None]:
        """Run a block once the topics exist, and translate Kafka's errors into wordtide's.

        Credentials that an open client fails to renew are no cause to stop. They may be accepted
        on a new connection, and `_connect` raises if they are not.
        """
        where = f"Kafka at {self.settings.servers}"
        try:
            if not self.topics:
                # Connect first, or with no broker the callers would time out one after another.
                with closing(self.admin()) as admin, self._lock:
                    if not self.topics:
                        self.read_topics(admin)
            yield
        except errors.AuthorizationError as error:
            raise WordtideError(f"{where} refused us: {error}") from error
        except errors.KafkaError as error:
            self.read_at = -math.inf  # a topic's settings may be the cause
            remedy = next((_HOPELESS[name] for name in _HOPELESS if name in str(error)), None)
            if isinstance(error, errors.InvalidRecordError) and not self._any_compacted():
                remedy = "let it take JSON without a key or a schema"
            if remedy:
                raise WordtideError(f"{where} refused us ({error}): {remedy}") from error
            raise UnavailableError(f"{where}: {error}") from error

    def admin(self) -> KafkaAdminClient:
        return self._connect(KafkaAdminClient, {})

    def consumer(self, **options: Any) -> KafkaConsumer:
        careful = {
            "metrics_enabled": False,
            "enable_auto_commit": False,
            "auto_offset_reset": "none",
            "isolation_level": "read_committed",
            "max_partition_fetch_bytes": 4 * 2**20,
        }
        return self._connect(KafkaConsumer, careful | options)

    def producer(self, **options: Any) -> KafkaProducer:
        bounded = {
            "metrics_enabled": False,
            "max_request_size": TOPIC_BYTES,
            "delivery_timeout_ms": int(DELIVERY_SECONDS * 1000),
            "max_block_ms": int(DELIVERY_SECONDS * 1000),
            "batch_size": min(2**18, *(topic.capacity for topic in self.topics.values())),
            "retry_backoff_ms": 10,  # each transaction begins by waiting out the one before
        }
        return self._connect(KafkaProducer, bounded | options)

    def check_fits(self, topic: str, size: int) -> None:
        """Refuse a message that is too large, before it can fail a whole batch at the broker."""
        if size > self.topics[topic].capacity and time.monotonic() > self.read_at + _FRESH_SECONDS:
            with closing(self.admin()) as admin:
                self.read_topics(admin)  # the limit may have been raised
        if size > self.topics[topic].capacity:
            raise self.too_large(topic, size)

    def too_large(self, topic: str, size: int) -> RejectedError:
        return RejectedError(
            Reason.TOO_LARGE,
            f"{size:,} bytes do not fit in {self.name(topic)}: send less at once, or raise its "
            "max.message.bytes",
        )

    def read_topics(self, admin: KafkaAdminClient) -> None:
        """Create the topics that are missing, refuse what cannot work, and warn of the unsafe."""
        version = broker_version(admin)
        self._check_version(version)
        brokers = admin.describe_cluster()["brokers"]
        self._discovered = [_address(broker["host"], broker["port"]) for broker in brokers]
        names = {self.name(topic): topic for topic in with_crawlers(TOPICS, self.settings)}
        found = _describe(admin, list(names))
        # A log that is deleted while we run is not made again: an empty one would hide the loss.
        wanted = [name for name in names if names[name] != "log" or not self.topics]
        if missing := {name: names[name] for name in wanted if name not in found}:
            if "log" in missing.values() and not self.settings.replication_factor:
                creating.require_all_brokers(admin, brokers)
            if created := creating.create(admin, missing, self.settings, len(brokers)):
                _logger.info("created the topics %s", ", ".join(created))
            admin.wait_for_topics(missing)
            found = _describe(admin, list(names))
        resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in found]
        configs = admin.describe_configs(resources, config_filter="all")["topic"]
        topics = self.topics | {
            names[name]: Topic.described(names[name], metadata, configs[name])
            for name, metadata in found.items()
            if configs.get(name)
        }
        if unknown := [name for name in names if names[name] not in topics]:
            raise UnavailableError(
                f"Kafka does not describe {', '.join(unknown)}: if that lasts, check its ACLs"
            )
        self._check_topics(list(topics.values()), version, len(brokers))
        self.topics, self.read_at = topics, time.monotonic()

    def _connect(self, kind: type, options: dict[str, Any]) -> Any:
        """Fetch any credentials first, since on the IO thread a failure would lose its cause."""
        if self._credentials:
            self._credentials.current()
            with suppress(LoginError):
                return self._connect_to_any(kind, options)
            self._credentials.discard()  # They may have been revoked or replaced before their time.
            self._credentials.current()
        return self._connect_to_any(kind, options)

    def _connect_to_any(self, kind: type, options: dict[str, Any]) -> Any:
        """Ask one broker after another: kafka-python would spend all its time on a silent one."""
        recently = time.monotonic() - _SHUNNED_SECONDS
        known = list({*self._given, *self._discovered})  # the given brokers may be gone
        random.shuffle(known)
        known.sort(key=lambda address: max(self._failed_at.get(address, recently), recently))
        patience = {"bootstrap_timeout_ms": 5_000 if len(known) == 1 else 3_000}
        options, failures = patience | self._common | options, []
        for address in known[: max(len(self._given), 3)]:
            try:
                return connect(kind, {"bootstrap_servers": address} | options)
            except UnreachableError as error:
                self._failed_at[address] = time.monotonic()
                failures.append(error)
        raise min(failures, key=str)  # the same one each time, so that it is logged once

    def _any_compacted(self) -> bool:
        with self.reachable(), closing(self.admin()) as admin:
            self.read_topics(admin)
        return any(topic.compacted for topic in self.topics.values())

    def _check_version(self, version: tuple[int, ...]) -> None:
        said = f"Kafka at {self.settings.servers} is version {version[0]}.{version[1]}"
        if version < (2, 5):
            raise WordtideError(
                f"{said}, which cannot fence off a replaced worker, so pages could be learned "
                "twice: use 2.5 or later"
            )
        if version < (2, 8):
            self._warn_once(f"{said}: before 2.8, a log that was made anew passes for the old one")

    def _check_topics(self, topics: list[Topic], version: tuple[int, ...], brokers: int) -> None:
        at_risk = defaultdict(list)
        for topic in topics:
            if flaw := topic.flaw(version):
                raise WordtideError(f"the topic {topic.name} {flaw}")
            for risk in topic.risks(brokers):
                at_risk[risk].append(topic.name)
        for risk, names in at_risk.items():
            self._warn_once(f"unsafe for {', '.join(names)}: {risk}")


def _expiring_credentials(settings: KafkaSettings) -> OAuthTokens | Keys | None:
    """Return the one source of credentials for all the clients and threads of a process.

    Its `current` raises UnreachableError if trying again may help, and WordtideError if it cannot.
    """
    if settings.oauth:
        return OAuthTokens(settings.oauth, settings.security.get("ssl_cafile"))
    if settings.security.get("sasl_mechanism") == "AWS_MSK_IAM":
        return Keys(settings.servers)
    return None


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _describe(admin: KafkaAdminClient, names: list[str]) -> dict[str, dict[str, Any]]:
    """Return the metadata of those of the topics that exist."""
    described = admin.describe_topics(names)
    for topic in described:
        if topic["error_code"] == errors.TopicAuthorizationFailedError.errno:
            raise errors.TopicAuthorizationFailedError(topic["name"])
    return {topic["name"]: topic for topic in described if topic["partitions"]}
