"""Works around faults in kafka-python 3.0. Nothing else here touches its private parts."""

import selectors
import socket
import ssl
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, errors
from kafka.future import Future
from kafka.net.compat import KafkaNetClient
from kafka.net.sasl import register_sasl_mechanism
from kafka.net.sasl.msk import AwsMskIamClient, SaslMechanismAwsMskIam
from kafka.net.sasl.oauth import AbstractTokenProvider
from kafka.protocol.api_header import ResponseClassRegistry
from kafka.protocol.schemas.fields.struct import StructField

from wordtide import WordtideError
from wordtide_stream.core.rejection import UnavailableError

# A thread lets go of the GIL at each system call, and then queues for it behind the learner. Left
# alone, kafka-python makes two more for each wait with epoll, and one for every 4 kB that it reads.
_SELECTOR = getattr(selectors, "PollSelector", selectors.DefaultSelector)
_READ_BYTES = 2**18


def network(**config: Any) -> KafkaNetClient:
    """Return a client's network, which never has a topic created by asking about it.

    `allow_auto_create_topics=False` is accepted, but does not reach the request.
    """
    made = KafkaNetClient(**config | {"selector": _SELECTOR})
    made.cluster.config["allow_auto_create_topics"] = False
    build = made._manager._build_transport

    async def build_transport(*arguments: Any, **options: Any) -> Any:
        transport = await build(*arguments, **options)
        transport._sock_recv = partial(_receive, transport._sock)
        return transport

    made._manager._build_transport = build_transport
    return made


def _receive(connection: socket.socket) -> tuple[bytes, Exception | None]:
    try:
        received = connection.recv(_READ_BYTES)
    except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
        return b"", None
    except OSError as error:
        return b"", errors.KafkaConnectionError(error)
    return received, None if received else errors.KafkaConnectionError("socket disconnected")


class Provider(AbstractTokenProvider):  # type: ignore[misc]
    """Hands credentials to each connection as it authenticates, on the client's IO thread."""

    def __init__(self, credentials: Callable[[], object], extensions: Mapping[str, str]) -> None:
        self._credentials = credentials
        self._extensions = extensions

    def token(self) -> Any:
        try:
            return self._credentials()
        except WordtideError as error:  # kafka-python recovers only from its own errors.
            raise errors.KafkaConnectionError(str(error)) from error

    def extensions(self) -> Mapping[str, str]:
        return self._extensions


class _Iam(SaslMechanismAwsMskIam):  # type: ignore[misc]
    """Signs with a `Provider`'s keys.

    kafka-python would look for keys afresh for each connection. With a role, that is a call to
    Amazon each time, and a new session name, which a broker refuses on a connection that is open.
    """

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        self._provider = config["sasl_oauth_token_provider"]

    def _build_client(self) -> AwsMskIamClient:
        return AwsMskIamClient(self.host, **self._provider.token())


register_sasl_mechanism("AWS_MSK_IAM", _Iam, overwrite=True)


_compile_decoder, _compiling = StructField.compiled_decode_from, threading.Lock()


def _compile_alone(struct: StructField, *arguments: Any, **options: Any) -> Any:
    """Two threads that compile one reply's decoder at once can leave a broken one in the cache.

    From then on every such request in the process times out.
    """
    with _compiling:
        return _compile_decoder(struct, *arguments, **options)


def _register_once(reply: Any) -> None:
    """Keep the first class for a kind of reply, which is the one that its module holds.

    Each version's class would take its place, by a weak reference. If two threads make that class
    at once, the registered one may be collected, and then no such reply is ever read again.
    """
    ResponseClassRegistry._response_class_registry.setdefault(reply.API_KEY, reply)


StructField.compiled_decode_from = _compile_alone
ResponseClassRegistry.register_response_class = _register_once


def broker_version(admin: KafkaAdminClient) -> tuple[int, ...]:
    """Return the release that the broker's protocol amounts to."""
    return tuple(admin._manager.broker_version)


def discard(producer: KafkaProducer) -> None:
    """Stop a producer at once. With the broker gone, `close` raises and leaves it running."""
    if transactions := producer._transaction_manager:
        with suppress(errors.KafkaError):  # release a commit that would wait for ever
            transactions.authentication_failed(errors.KafkaError("the producer is closed"))
    producer._sender.force_close()
    producer._unregister_cleanup()


def join_in_one_go(consumer: KafkaConsumer, timeout_ms: int) -> None:
    """Let joining the group outlast the poll that began it.

    A join that completes between two polls is thrown away. The consumer then joins again, which
    sets off another rebalance, or never takes up its partitions at all.
    """
    join = consumer._coordinator.ensure_active_group

    def join_or_fail(**_: object) -> bool:
        if not join(timeout_ms):
            raise UnavailableError(f"could not join {consumer.config['group_id']}")
        return True

    consumer._coordinator.ensure_active_group = join_or_fail


def remember_coordinator(consumer: KafkaConsumer) -> None:
    """Spare each poll a trip to the IO thread, only to hear that the coordinator is still known.

    The heartbeats find out when it is gone.
    """
    group = consumer._coordinator
    look_up = group.ensure_coordinator_ready

    def known(timeout_ms: float | None = None) -> bool:
        return group.coordinator_id is not None or look_up(timeout_ms)

    group.ensure_coordinator_ready = known


def last_heartbeat(consumer: KafkaConsumer) -> float:
    """Return when the group last answered a heartbeat, by the monotonic clock."""
    return float(consumer._coordinator.heartbeat.last_receive)


def fetch_promptly(consumer: KafkaConsumer) -> None:
    """Keep messages that have arrived from waiting behind a fetch that has nothing to bring.

    A fetch leaves out any partition that still has messages in hand, and the next has to wait for
    it. And a reply that lands as a poll begins to wait does not wake it. So fetch only with empty
    hands, and decide that on the IO thread, where replies land.
    """
    fetcher, manager = consumer._fetcher, consumer._manager

    async def replied(timeout_ms: float) -> bool:
        """Wait for any broker to reply. Return False if there is none to ask."""
        if fetcher._completed_fetches:
            return True
        await fetcher._send_fetches_async()
        if not fetcher._fetch_futures:
            return False
        first = Future()
        for pending in fetcher._fetch_futures:
            pending.add_both(lambda _: first.is_done or first.success(None))
        with suppress(errors.KafkaTimeoutError):
            await manager.wait_for(first, timeout_ms)
        return True

    def fetch_records(most: int, update_offsets: bool, timeout_ms: float) -> tuple[Any, bool]:
        if records := fetcher.fetched_records(most, update_offsets)[0]:
            return records, False
        idle = not manager.run(replied, timeout_ms)
        return fetcher.fetched_records(most, update_offsets)[0], idle

    fetcher.fetch_records = fetch_records
