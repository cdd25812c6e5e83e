"""Creates topics, and adapts wordtide's own settings to what the brokers' policy allows.

No two providers word a refusal alike, so this never reads a limit from one. It asks the brokers to
validate other settings until they accept some.
"""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Any, TypeAlias

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource, ConfigResourceType

from wordtide import WordtideError
from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.kafka.topics import COPIES, given_configs, layout

_Layout: TypeAlias = dict[str, Any]
_Changes: TypeAlias = dict[str, str | None]  # None leaves a setting to the brokers

_logger = logging.getLogger(__name__)
_SIZE = "max.message.bytes"
_SMALLER_SIZES = [2**power for power in range(24, 15, -1)]
# Retention and the cleanup policy decide whether records survive, so they are never given up.
_DISPENSABLE = ("segment.ms", "min.insync.replicas")
_BAD_SETTINGS = (
    errors.PolicyViolationError,
    errors.InvalidConfigurationError,
    errors.InvalidRequestError,
)
_CLUSTER_SIZES = ("offsets.topic.replication.factor", "default.replication.factor")


def require_all_brokers(admin: KafkaAdminClient, brokers: list[dict[str, Any]]) -> None:
    """Raise while the cluster is still starting, since its topics would get too few copies."""
    if len(brokers) >= COPIES:
        return
    asked = ConfigResource(ConfigResourceType.BROKER, str(brokers[0]["broker_id"]))
    configs = admin.describe_configs([asked], config_filter="all")["broker"][asked.name]
    for key in _CLUSTER_SIZES:  # A client without the right to read them gets no configs.
        if (expected := int(configs.get(key, {}).get("value") or 0)) > len(brokers):
            raise UnavailableError(
                f"Kafka's {key} is {expected}, but it has only {len(brokers)} running, so new "
                "topics would have too few copies: start the other brokers, or give "
                "--replication-factor"
            )


def create(
    admin: KafkaAdminClient, topics: Mapping[str, str], settings: KafkaSettings, brokers: int
) -> list[str]:
    """Create topics, given as full names with their short names. Return those that were new."""
    wanted = {name: layout(topic, settings, brokers) for name, topic in topics.items()}
    layouts, unsettled = dict(wanted), list(wanted)
    while unsettled and (refused := _refusals(admin, {name: layouts[name] for name in unsettled})):
        first, *unsettled = refused  # What one topic needs usually suits the others too.
        changes = _bargain(admin, first, layouts[first], given_configs(topics[first], settings))
        for name in refused:
            ours = changes.keys() - given_configs(topics[name], settings).keys()
            layouts[name] = _changed(layouts[name], {key: changes[key] for key in ours})
    created = []
    for outcome in admin.create_topics(layouts, raise_errors=False)["topics"]:
        if reason := _refusal(outcome):
            raise _cannot_create(outcome["name"], reason)
        if not outcome["error_code"]:
            created.append(outcome["name"])
    _report({name: (wanted[name]["configs"], layouts[name]["configs"]) for name in created})
    return created


def _bargain(
    admin: KafkaAdminClient, name: str, refused: _Layout, given: Mapping[str, str]
) -> _Changes:
    """Return the least changes that make a topic acceptable. The user's settings never change."""
    reasons = []

    def accepts(changes: _Changes) -> bool:
        reasons.append(_refusals(admin, {name: _changed(refused, changes)}).get(name))
        return reasons[-1] is None

    ours = refused["configs"].keys() - given.keys()
    dispensable = [key for key in _DISPENSABLE if key in ours]
    for count in range(len(dispensable) + 1):
        for keys in combinations(dispensable, count):
            changes: _Changes = dict.fromkeys(keys)
            if accepts(changes):
                return changes
            if _SIZE in ours and (
                lowered := _lower(int(refused["configs"][_SIZE]), changes, accepts)
            ):
                return lowered
    # A policy names only the first fault that it finds, which may be one that we could have mended.
    earlier = "" if reasons[0] == reasons[-1] else f" Before wordtide asked for less: {reasons[0]}"
    raise _cannot_create(name, f"{reasons[-1]}{earlier}")


def _lower(
    too_large: int, changes: _Changes, accepts: Callable[[_Changes], bool]
) -> _Changes | None:
    """Add the largest size that is accepted to the changes. Return None if no size helps."""

    def refuses(size: int) -> bool:
        return not accepts(changes | {_SIZE: str(size)})

    for size in (size for size in _SMALLER_SIZES if size < too_large):
        if not refuses(size):
            size += bisect_left(range(size + 1, too_large), True, key=refuses)
            return changes | {_SIZE: str(size)}
        too_large = size
    unset = changes | {_SIZE: None}
    return unset if accepts(unset) else None


def _changed(original: _Layout, changes: _Changes) -> _Layout:
    configs = original["configs"] | changes
    return original | {
        "configs": {key: value for key, value in configs.items() if value is not None}
    }


def _refusals(admin: KafkaAdminClient, layouts: Mapping[str, _Layout]) -> dict[str, str]:
    """Return why Kafka would refuse the settings of each topic that it would. Create nothing."""
    outcomes = admin.create_topics(layouts, validate_only=True, raise_errors=False)["topics"]
    return {outcome["name"]: reason for outcome in outcomes if (reason := _refusal(outcome))}


def _refusal(outcome: dict[str, Any]) -> str | None:
    """Return Kafka's reason if it refused a topic's settings. Raise for any other failure."""
    error = errors.for_code(outcome["error_code"])
    if error in (errors.NoError, errors.TopicAlreadyExistsError):
        return None
    reason = f"{(outcome['error_message'] or error.description).rstrip('.')}."
    if error in _BAD_SETTINGS:
        return reason
    kind = UnavailableError if issubclass(error, errors.RetriableError) else WordtideError
    raise kind(f"cannot create the topic {outcome['name']}: {reason}")


def _cannot_create(name: str, reason: str) -> WordtideError:
    return WordtideError(
        f"cannot create the topic {name}: {reason} Choose settings that Kafka allows with "
        "--topic-config and the other flags for new topics, or create the topics yourself"
    )


def _report(configs: Mapping[str, tuple[dict[str, str], dict[str, str]]]) -> None:
    """Warn once of each difference between what the new topics were to get and what they got."""
    affected = defaultdict(list)
    for name, (wanted, got) in configs.items():
        if unset := sorted(wanted.keys() - got.keys()):
            affected[f"Kafka refused our {' and '.join(unset)}, so its defaults apply"].append(name)
        if _SIZE in got and got[_SIZE] != wanted[_SIZE]:
            affected[
                f"Kafka allows a {_SIZE} of at most {int(got[_SIZE]):,}, not the "
                f"{int(wanted[_SIZE]):,} that we asked for, so a larger message is refused as "
                "too_large"
            ].append(name)
    for news, names in affected.items():
        _logger.warning("%s. That holds for %s", news, ", ".join(names))
