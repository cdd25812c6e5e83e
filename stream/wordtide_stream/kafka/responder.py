"""Answers the requests on a Kafka topic, each at least once."""

import threading
import time
from contextlib import suppress

import msgspec
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import Endpoint
from wordtide_stream.core.precedence import answering
from wordtide_stream.core.rejection import RejectedError, contained
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.member import Member, Offsets
from wordtide_stream.kafka.outbox import Outbox

_BATCH_MESSAGES = 100
_COMMIT_SECONDS = 0.5


class Responder(Worker):
    """There is one for each kind of request, so that a long text to judge delays no other."""

    def __init__(
        self,
        endpoint: Endpoint,
        cluster: Cluster,
        answerer: Answerer,
        caught_up: threading.Event,
        stopping: threading.Event,
    ) -> None:
        super().__init__(endpoint.name, stopping)
        self._endpoint = endpoint
        self._cluster = cluster
        self._answerer = answerer
        self._caught_up = caught_up
        self._metrics = answerer.metrics

    def work(self) -> None:
        if not self._caught_up.wait(0.1):
            return  # leave the requests to other replicas until this one catches up
        topics = [self._endpoint.requests]
        with (
            self._cluster.reachable(),
            Outbox(self._cluster) as outbox,
            Member(self._cluster, self.name, topics, self._metrics, self.problems) as member,
        ):
            self._serve(member, outbox)

    def _serve(self, member: Member, outbox: Outbox) -> None:
        """Commit each request once its result is delivered, without holding up later requests."""
        answered: Offsets = {}  # how far it had got when it had sent `sent` messages
        sent, due = 0, 0.0
        while self.going():
            if time.monotonic() >= due and outbox.confirmed() >= sent:
                member.commit_soon(answered)
                if sent or (not outbox.sent and self.failing and member.caught_up):
                    self.ready = True
                answered, sent = member.positions(), outbox.sent
                due = time.monotonic() + _COMMIT_SECONDS
            for message in member.take(_BATCH_MESSAGES):
                with answering():  # sending the result is part of answering
                    self._respond(message, outbox)
            if not self.ready and member.joined and not self.failing:
                self.ready = True
        if member.joined:
            outbox.flush()
            member.commit()

    def _respond(self, message: ConsumerRecord, outbox: Outbox) -> None:
        endpoint, request = self._endpoint, None
        try:
            with contained():
                request = endpoint.read(message.value or b"")
                result = msgspec.json.encode(endpoint.respond(self._answerer, request))
            outbox.send(endpoint.results, result, message.key)
        except RejectedError as error:
            self._metrics.count_refusal(endpoint.name, error)
            outbox.reject(message, error)
            if request is not None:
                with suppress(RejectedError):
                    result = msgspec.json.encode(endpoint.excuse(self._answerer, request, error))
                    outbox.send(endpoint.results, result, message.key)
