"""Sends pages, requests and speech at an even pace, and keeps a ledger of what was acknowledged."""

import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import urlencode

from kafka import KafkaProducer, errors

from nodes import Node
from waiting import PATIENCE_SECONDS, wait_until

KAFKA_FEEDS = ("studio-0", "studio-1", "studio-2", "studio-3")

_KAFKA_RATE = 10  # pages a second, and as many requests
_HTTP_RATE = 1  # pages a second, to each ingest
_SPEECH_RATE = 5  # messages a second on each feed, each with one new word
_UTTERANCE = 12  # words
_OPTIONS = {"lang": "en", "width": "24"}  # which only a feed's first message has
_PATIENT = {"delivery_timeout_ms": PATIENCE_SECONDS * 1000, "request_timeout_ms": 10_000}
_NAMES = ["Lisbon", "Osaka", "Maria Silva", "QuorVex", "Monday", "the United Nations"]
_WORDS = ["met", "left", "wrote to", "spoke of", "thought about", "heard from", "waited for"]


class Traffic:
    def __init__(self, stopping: threading.Event) -> None:
        self.ledger: dict[str, Any] = {"pages": [], "requests": [], "feeds": {}}
        self._stopping = stopping

    def over_kafka(self, servers: str, prefix: str) -> None:
        deliveries = []
        with closing(
            KafkaProducer(bootstrap_servers=servers, linger_ms=20, **_PATIENT)
        ) as producer:
            for number in self._paced(_KAFKA_RATE):
                name = f"kafka-{number}"
                request = {"id": name, "lang": "en", "text": "we met in lisbon"}
                for kind, topic, message in [
                    ("pages", "pages", page(name)),
                    ("requests", "truecase.requests", request),
                ]:
                    with suppress(errors.KafkaError):
                        sent = producer.send(
                            prefix + topic, json.dumps(message).encode(), name.encode()
                        )
                        deliveries.append((kind, name, sent))
            producer.flush(PATIENCE_SECONDS)
        for kind, name, delivery in deliveries:
            if delivery.succeeded():
                self.ledger[kind].append(name)

    def over_http(self, name: str, ingest: Node) -> None:
        """A page that gets no 202 is not sent again, so none may be in the log twice."""
        for number in self._paced(_HTTP_RATE):
            if ingest.ask("/v1/pages", page(f"{name}-{number}"))[0] == 202:
                self.ledger["pages"].append(f"{name}-{number}")

    def speak_over_kafka(self, servers: str, prefix: str) -> None:
        options = [(name, value.encode()) for name, value in _OPTIONS.items()]
        topic, deliveries = f"{prefix}caption.requests", []
        with closing(KafkaProducer(bootstrap_servers=servers, **_PATIENT)) as producer:
            for message in self._speech():
                value, headers = json.dumps(message).encode(), None if message["id"] else options
                for feed in KAFKA_FEEDS:
                    with suppress(errors.KafkaError):
                        sent = producer.send(topic, value, feed.encode(), headers)
                        deliveries.append((feed, message["id"], sent))
            producer.flush(PATIENCE_SECONDS)
        for feed, number, delivery in deliveries:
            if delivery.succeeded():
                self.ledger["feeds"].setdefault(feed, []).append(number)

    def speak_over_http(self, name: str, replica: Node) -> None:
        """Send each message of the feed that has the replica's name until it is answered."""

        def is_answered(message: dict[str, Any]) -> bool:
            query = "" if message["id"] else urlencode(_OPTIONS)
            return replica.ask(f"/v1/feeds/{name}?{query}", message)[0] == 200

        for message in self._speech():
            wait_until(partial(is_answered, message), f"{name} to answer its feed")
            self.ledger["feeds"].setdefault(name, []).append(message["id"])

    def _speech(self) -> Iterator[dict[str, Any]]:
        """Yield partials and finals. The message with the id 7 adds the word "w7"."""
        number = -1
        for number in self._paced(_SPEECH_RATE):
            yield _heard(number)
        yield _heard(number + 1) | {"final": True, "close": True}

    def _paced(self, rate: int) -> Iterator[int]:
        start = time.monotonic()
        for number in count():
            if self._stopping.wait(max(start + number / rate - time.monotonic(), 0)):
                return
            yield number


def _heard(number: int) -> dict[str, Any]:
    said = range(number - number % _UTTERANCE, number + 1)
    pace = 1 / _SPEECH_RATE
    words = [{"word": f"w{n}", "start": n * pace, "end": (n + 0.9) * pace} for n in said]
    return {"id": number, "words": words, "final": len(words) == _UTTERANCE}


def page(name: str) -> dict[str, Any]:
    """Return a page with a text of its own, so that the order of learning shows in the models."""
    draw = random.Random(name)
    clauses = (f"They {draw.choice(_WORDS)} {draw.choice(_NAMES)}." for _ in range(20))
    return {"id": name, "lang": "en", "text": f"This is page {name}. {' '.join(clauses)}"}
