"""Makes kafka-python's clients and calls fail promptly, with a cause, and without leaks."""

import logging
from collections.abc import Callable
from typing import Any

from kafka import errors
from kafka.net.compat import KafkaNetClient
from pebble import concurrent

from wordtide import WordtideError
from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka import mending

_REFUSALS = (errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError)
_TIMEOUTS = (errors.KafkaTimeoutError, errors.RequestTimedOutError)


class UnreachableError(UnavailableError):
    """No broker answers at all."""


class LoginError(WordtideError):
    """A broker has refused our credentials on a new connection."""


class _LastFailure(logging.Handler):
    """A refused password or certificate is only logged: the caller just gets a timeout.

    The deadline may cut the last attempt short, so its failure never hides a refusal before it.
    """

    cause: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            if isinstance(self.cause, _REFUSALS) or isinstance(argument, _TIMEOUTS):
                continue
            if isinstance(argument, Exception):
                self.cause = argument


def connect(kind: type, options: dict[str, Any]) -> Any:
    """Return a connected admin client, consumer or producer."""
    networks: list[KafkaNetClient] = []

    def network(**config: Any) -> KafkaNetClient:
        networks.append(mending.network(**config))
        return networks[-1]

    logger, failure = logging.getLogger("kafka.net.manager"), _LastFailure()
    logger.addHandler(failure)
    try:
        return kind(**options, kafka_client=network)
    except errors.KafkaError as error:
        for opened in networks:  # else each attempt in an outage would leak a thread and 4 files
            opened.close()
        address, cause = options["bootstrap_servers"], failure.cause or error
        if isinstance(cause, errors.SaslAuthenticationFailedError):
            reason = str(cause).rpartition("SaslAuthenticationFailedError: ")[2]
            raise LoginError(f"Kafka at {address} refused our login: {reason}") from error
        if isinstance(cause, errors.UnsupportedSaslMechanismError):
            raise WordtideError(
                f"Kafka at {address} does not offer {options['sasl_mechanism']}: "
                "check --kafka-mechanism and the port"
            ) from error
        raise UnreachableError(
            f"cannot connect to Kafka at {address} ({cause}): "
            "check the address, the protocol and any password"
        ) from error
    finally:
        logger.removeHandler(failure)


def within(seconds: float, what: str, action: Callable[[], object]) -> None:
    """Put a time limit on a call that has none. If it runs out, the call is left on its thread."""
    try:
        concurrent.thread(action)().result(seconds)
    except TimeoutError:
        raise UnavailableError(f"{what} got no answer in {seconds:g} s") from None
