"""The options of the commands that can talk to Kafka."""

import dataclasses
import functools
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import click

from wordtide_stream.cli.options import combined, setting
from wordtide_stream.kafka.settings import KafkaSettings, OAuthClient

_FILE = click.Path(exists=True, dir_okay=False)
_DAYS = click.FloatRange(0, 36_500, min_open=True)
_PROTOCOLS = ["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"]
_SECRET = {"help": "Use the variable: others can see a flag."}
# Each mechanism has the flags that it needs, and those that it may be given.
_MECHANISMS: dict[str, tuple[list[str], list[str]]] = {
    "PLAIN": (["username", "password"], []),
    "SCRAM-SHA-256": (["username", "password"], []),
    "SCRAM-SHA-512": (["username", "password"], []),
    "OAUTHBEARER": (
        ["oauth-url", "oauth-client-id", "oauth-client-secret"],
        ["oauth-scope", "oauth-extension"],
    ),
    "AWS_MSK_IAM": ([], []),
}


def _check(pattern: str, expected: str) -> Callable[[Any, Any, str | None], str | None]:
    def check(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(pattern, value):
            raise click.BadParameter(f"{value!r} is not {expected}")
        return value

    return check


def _topic_configs(
    _ctx: click.Context, _param: click.Parameter, values: tuple[str, ...]
) -> dict[str, dict[str, str]]:
    configs: dict[str, dict[str, str]] = {}
    for value in values:
        if not (parts := re.fullmatch(r"(?:([\w.]+):)?([\w.]+)=(.*)", value)):
            raise click.BadParameter(f"{value!r} is not like log:compression.type=zstd")
        configs.setdefault(parts[1] or "", {})[parts[2]] = parts[3]
    if named := configs.keys() - {""}:
        from wordtide_stream.kafka.topics import TOPICS

        if unknown := named - set(TOPICS):
            raise click.BadParameter(f"{min(unknown)!r} is not one of {', '.join(TOPICS)}")
    return configs


def _token_url(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
    """Check the endpoint's URL without repeating it, since a wrong one may hold a password."""
    host = r"([\w-]{1,63}(\.[\w-]{1,63})*\.?|\[[\da-f:]+\])"
    with suppress(ValueError):  # urlsplit raises it for a bad port or IPv6 address.
        if not value or (
            re.fullmatch(rf"https?://{host}(:\d+)?([/?][!-~]*)?", value, re.ASCII | re.IGNORECASE)
            and urlsplit(value).port != 0
        ):
            return value
    raise click.BadParameter("it must be like https://login.example.com/token, with no password")


def _extensions(
    _ctx: click.Context, _param: click.Parameter, values: tuple[str, ...]
) -> dict[str, str]:
    """Read SASL extensions (RFC 7628), which other Kafka clients separate with commas."""
    extensions = {}
    for pair in filter(None, (pair.strip() for value in values for pair in value.split(","))):
        if not (parts := re.fullmatch(r"(?!auth=)([A-Za-z]+)=([ -~]+)", pair)):
            raise click.BadParameter(
                f"{pair!r} is not like logicalCluster=lkc-123, with a name of letters but not auth"
            )
        extensions[parts[1]] = parts[2]
    return extensions


# Each flag after `--kafka-` has a name and click's attributes. The name is kafka-python's, or else
# `oauth_` and a field of OAuthClient.
_SECURITY: dict[str, tuple[str, dict[str, Any]]] = {
    "client-id": ("client_id", {"help": "Our name in the brokers' logs and quotas."}),
    "protocol": ("security_protocol", {"type": click.Choice(_PROTOCOLS, case_sensitive=False)}),
    "ca-file": ("ssl_cafile", {"type": _FILE, "help": "Certificates to trust."}),
    "cert-file": ("ssl_certfile", {"type": _FILE, "help": "Our certificate."}),
    "key-file": ("ssl_keyfile", {"type": _FILE, "help": "Its key."}),
    "key-password": ("ssl_password", _SECRET),
    "mechanism": ("sasl_mechanism", {"type": click.Choice(_MECHANISMS, case_sensitive=False)}),
    "username": ("sasl_plain_username", {}),
    "password": ("sasl_plain_password", _SECRET),
    "oauth-url": ("oauth_url", {"callback": _token_url, "help": "OAUTHBEARER's token endpoint."}),
    "oauth-client-id": ("oauth_id", {"help": "Our name at that endpoint."}),
    "oauth-client-secret": ("oauth_secret", _SECRET),
    "oauth-scope": ("oauth_scope", {"help": "Scopes to ask for, with spaces between."}),
    "oauth-extension": (
        "oauth_extensions",
        {
            "metavar": "NAME=VALUE",
            "multiple": True,
            "callback": _extensions,
            "help": "A SASL extension, such as Confluent's logicalCluster. Repeatable.",
        },
    ),
}

_options = combined(
    setting(
        "--kafka",
        metavar="HOST:PORT",
        callback=_check(r"[^\s,/]+:\d+(,[^\s,/]+:\d+)*", "HOST:PORT, or several with commas"),
        help="Kafka's address, or several with commas.",
    ),
    setting(
        "--topic-prefix",
        "prefix",
        default=KafkaSettings.prefix,
        callback=_check(r"[A-Za-z0-9._-]{0,200}", "made of letters, digits, '.', '_' and '-'"),
        help="Start of every topic's and group's name.",
    ),
    setting(
        "--partitions",
        type=click.IntRange(1),
        default=KafkaSettings.partitions,
        help="Partitions of the pages and request topics, if they have to be created.",
    ),
    setting(
        "--replication-factor",
        type=click.IntRange(1),
        show_default="one for each broker, up to 3",
        help="Copies of each topic that has to be created.",
    ),
    setting(
        "--min-insync-replicas",
        type=click.IntRange(1),
        show_default="all but one",
        help="How many of those copies a write must reach.",
    ),
    setting(
        "--log-retention-days",
        type=_DAYS,
        default=KafkaSettings.log_retention_days,
        help="How long the log keeps a record, if it has to be created.",
    ),
    setting(
        "--retention-days",
        type=_DAYS,
        default=KafkaSettings.retention_days,
        help="The same for the other topics.",
    ),
    setting(
        "--topic-config",
        "topic_configs",
        metavar="[TOPIC:]NAME=VALUE",
        multiple=True,
        callback=_topic_configs,
        help="Any other setting of the topics that have to be created, or of one. Repeatable.",
    ),
    *(
        setting(f"--kafka-{flag}", name, **attributes)
        for flag, (name, attributes) in _SECURITY.items()
    ),
)


def kafka_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them on as one argument, `kafka`: None without --kafka.

    An option of the command's own goes into it too, if it is named as a field of KafkaSettings.
    """

    @_options
    @functools.wraps(command)
    def gathered(kafka: str | None, **others: Any) -> None:
        given = {flag: value for flag in _SECURITY if (value := others.pop(_SECURITY[flag][0]))}
        _check_security(given)
        names = others.keys() & {field.name for field in dataclasses.fields(KafkaSettings)}
        chosen = {name: others.pop(name) for name in names} | _login(given)
        if chosen.get("pages_topics") and not kafka:
            raise click.UsageError("--pages-topic needs --kafka")
        # Every command logs the topics that it creates, so that a mistyped prefix is noticed.
        logging.getLogger("wordtide_stream.kafka.cluster").setLevel(logging.INFO)
        command(kafka=KafkaSettings(kafka, **chosen) if kafka else None, **others)

    return gathered


def _login(given: dict[str, Any]) -> dict[str, Any]:
    """Divide the values of the security flags between kafka-python and the OAuth client."""
    named = [(_SECURITY[flag][0], value) for flag, value in given.items()]
    security = {name: value for name, value in named if not name.startswith("oauth_")}
    oauth = {name.removeprefix("oauth_"): value for name, value in named if name not in security}
    return {"security": security, "oauth": OAuthClient(**oauth) if oauth else None}


def _check_security(given: dict[str, Any]) -> None:
    """Refuse half a set-up, which would fail obscurely or quietly connect without protection."""
    protocol, mechanism = given.get("protocol", "PLAINTEXT"), given.get("mechanism")
    logins = {flag for needed, optional in _MECHANISMS.values() for flag in needed + optional}
    if ("SASL" in protocol) != bool(mechanism) or (logins & given.keys() and not mechanism):
        raise click.UsageError(
            "SASL needs --kafka-protocol SASL_SSL or SASL_PLAINTEXT together with --kafka-mechanism"
        )
    if mechanism:
        needed, optional = _MECHANISMS[mechanism]
        if missing := [flag for flag in needed if flag not in given]:
            raise click.UsageError(f"{mechanism} needs {_flags(missing)}")
        if unused := sorted(logins.intersection(given).difference(needed, optional)):
            raise click.UsageError(f"{mechanism} does not use {_flags(unused)}")
    if mechanism == "AWS_MSK_IAM" and protocol != "SASL_SSL":
        raise click.UsageError("AWS_MSK_IAM needs --kafka-protocol SASL_SSL")
    if "SSL" not in protocol and any(_SECURITY[flag][0].startswith("ssl_") for flag in given):
        raise click.UsageError("certificates need --kafka-protocol SSL or SASL_SSL")
    url = urlsplit(given.get("oauth-url", ""))
    if url.scheme == "http" and protocol == "SASL_SSL":
        from wordtide_stream.web.guard import is_loopback

        if not is_loopback(url.hostname or ""):
            raise click.UsageError(
                "--kafka-oauth-url would send the secret unencrypted: use https with SASL_SSL"
            )


def _flags(flags: list[str]) -> str:
    return " and ".join(f"--kafka-{flag}" for flag in flags)
