"""Caption feeds on Kafka: a message's key names its feed, and its headers hold the options."""

import queue
import re
from contextlib import suppress
from functools import cached_property

import msgspec
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.answers import caption
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.rejection import Reason, RejectedError, contained
from wordtide_stream.kafka.outbox import Outbox
from wordtide_stream.kafka.responder import Responder

_OPTION = re.compile(r"(?!trace|baggage)[a-z]+")


class CaptionResponder(Responder):
    """Besides answering each message, it sends what a silence commits."""

    @cached_property
    def _woken(self) -> queue.SimpleQueue[str]:
        return queue.SimpleQueue()

    def _respond(self, message: ConsumerRecord, outbox: Outbox) -> None:
        endpoint, answerer, feed, id = self._endpoint, self._answerer, "", None
        try:
            with contained():
                envelope = self._envelope(message)
                feed = envelope.feed
                request = caption.read(message.value or b"", envelope)
                id = request.id
                result = endpoint.respond(answerer, request)
            outbox.send(endpoint.results, msgspec.json.encode(result), message.key)
        except RejectedError as error:
            self._metrics.count_refusal(endpoint.name, error)
            outbox.reject(message, error)
            with suppress(RejectedError):
                result = caption.unanswered(answerer, feed, error, id)
                outbox.send(endpoint.results, msgspec.json.encode(result), message.key)

    def _send_unasked(self, outbox: Outbox, *, last: bool) -> None:
        if last:
            self._answerer.feeds.close_all()
        while not self._woken.empty():
            if result := caption.collect(self._answerer, feed := self._woken.get()):
                outbox.send(self._endpoint.results, msgspec.json.encode(result), feed.encode())

    def _envelope(self, message: ConsumerRecord) -> Envelope:
        try:
            feed = (message.key or b"").decode()
        except UnicodeDecodeError:
            raise RejectedError(Reason.MALFORMED, "the key, a feed's name, is not UTF-8") from None
        # Other programs add headers too, which may hold any bytes. Ours are single plain words.
        ours = (each for each in message.headers if _OPTION.fullmatch(each[0]))
        options = {name: (value or b"").decode(errors="backslashreplace") for name, value in ours}
        return Envelope(feed, options, self._woken.put, f"{message.partition}:{message.offset}")
