"""Answers the requests on a Kafka topic, each at least once."""

import threading
import time
from contextlib import suppress
from typing import Literal

import msgspec
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream import messages
from wordtide_stream.broker.cluster import Cluster
from wordtide_stream.broker.member import Member
from wordtide_stream.broker.outbox import Outbox
from wordtide_stream.messages import ChooseRequest, TruecaseRequest
from wordtide_stream.metrics import Metrics
from wordtide_stream.rejection import RejectedError, contained
from wordtide_stream.replica.desk import Desk
from wordtide_stream.workers import Worker

_BATCH_MESSAGES = 100
_COMMIT_SECONDS = 0.5


class Responder(Worker):
    """There is one for each kind of request, so that a long text to judge delays no caption."""

    def __init__(
        self,
        kind: Literal["truecase", "choose"],
        cluster: Cluster,
        desk: Desk,
        caught_up: threading.Event,
        metrics: Metrics,
        stopping: threading.Event,
    ) -> None:
        super().__init__(kind, stopping)
        self._cluster = cluster
        self._desk = desk
        self._caught_up = caught_up
        self._metrics = metrics

    def work(self) -> None:
        if not self._caught_up.wait(0.1):
            return  # until then, the requests are left to replicas that know more
        with (
            self._cluster.reachable(),
            Outbox(self._cluster) as outbox,
            Member(self._cluster, self.name, [f"{self.name}.requests"], self._metrics) as member,
        ):
            self._serve(member, outbox)

    def _serve(self, member: Member, outbox: Outbox) -> None:
        """Commit each request once its result is safe, but let no other wait for either step."""
        answered: list[tuple[ConsumerRecord, int]] = []  # each with the count sent by then
        due = 0.0
        while self.going():
            if time.monotonic() >= due:
                due, safe = time.monotonic() + _COMMIT_SECONDS, outbox.confirmed()
                member.commit_soon(message for message, sent in answered if sent <= safe)
                answered = [(message, sent) for message, sent in answered if sent > safe]
            for message in member.take(_BATCH_MESSAGES):
                self._respond(message, outbox)
                answered.append((message, outbox.sent))
            self.ready = member.joined
        if answered:
            outbox.flush()
            member.commit()

    def _respond(self, message: ConsumerRecord, outbox: Outbox) -> None:
        results = f"{self.name}.results"
        request: TruecaseRequest | ChooseRequest | None = None
        try:
            with contained():
                if self.name == "truecase":
                    request = messages.decode(message.value or b"", TruecaseRequest)
                    result = msgspec.json.encode(self._desk.truecase(request))
                else:
                    request = messages.decode(message.value or b"", ChooseRequest)
                    result = msgspec.json.encode(self._desk.choose(request))
            outbox.send(results, result, message.key)
        except RejectedError as error:
            self._metrics.count_refusal(self.name, error)
            outbox.reject(message, error)
            if request is not None:
                with suppress(RejectedError):
                    outbox.send(results, self._unanswered(request, error), message.key)

    def _unanswered(self, request: TruecaseRequest | ChooseRequest, error: RejectedError) -> bytes:
        """Make a result of the usual shape, so that no caption vanishes and no caller hangs."""
        result = {"id": request.id, "model": self._desk.models.position, "error": error.detail}
        if isinstance(request, TruecaseRequest):
            return msgspec.json.encode({**result, "text": request.text, "stable": 0})
        return msgspec.json.encode({**result, "topic": None, "words": []})
