"""Caption feeds on Kafka: a message's key names its feed, and its headers hold the options."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec
from kafka.consumer.fetcher import ConsumerRecord

from wordtide_stream.answers import caption
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import CAPTION
from wordtide_stream.answers.feeds import TICK_SECONDS, Feeds
from wordtide_stream.answers.options import OPTIONS, gathered
from wordtide_stream.answers.recorder import Stored
from wordtide_stream.core import clock
from wordtide_stream.core.feed_messages import Envelope, FeedResult
from wordtide_stream.core.precedence import answering
from wordtide_stream.core.rejection import Reason, RejectedError, UnavailableError, contained
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.journal import Follower
from wordtide_stream.kafka.member import Member, Offsets
from wordtide_stream.kafka.outbox import Outbox, transactional
from wordtide_stream.kafka.topics import JOURNAL
from wordtide_stream.store.changes import FeedChange

_OPTION = re.compile(r"(?!trace|baggage)[a-z]+")
_BATCH_MESSAGES = 100
_STALL_SECONDS = 1.0  # after a longer gap between polls, `caught_up` may be out of date


class CaptionResponder(Worker):
    """A batch's results, its changes to the feeds and its offsets are one transaction.

    After a failure or a rebalance, it forgets its feeds and loads them as they were last committed.
    """

    def __init__(
        self,
        cluster: Cluster,
        answerer: Answerer,
        follower: Follower,
        caught_up: threading.Event,
        stopping: threading.Event,
    ) -> None:
        super().__init__(CAPTION.name, stopping)
        self._cluster, self._answerer, self._follower = cluster, answerer, follower
        self._caught_up = caught_up
        self._options = transactional(cluster, self.name)

    def work(self) -> None:
        if not (self._caught_up.is_set() and self._follower.ready):
            self.going(TICK_SECONDS)  # leave the feeds to other replicas until this one catches up
            return
        cluster, metrics = self._cluster, self._answerer.metrics
        with cluster.reachable(), Outbox(cluster, **self._options) as outbox:
            outbox.producer.init_transactions()
            with Member(cluster, self.name, [CAPTION.requests], metrics, self.problems) as member:
                self._serve(member, outbox)

    def _serve(self, member: Member, outbox: Outbox) -> None:
        share, polled = None, 0.0
        while self.going():
            batch = member.take(_BATCH_MESSAGES, TICK_SECONDS)
            steady, polled = time.monotonic() < polled + _STALL_SECONDS, time.monotonic()
            if member.joined and (not share or share.generation is not member.generation):
                share = self._take_over(member)
            elif share:
                share.answer(batch)
                if steady and member.caught_up:  # a feed with unread messages is not silent
                    share.sweep()
                share.commit(member, outbox)
                if batch or not self.failing or member.caught_up:
                    self.ready = True

    def _take_over(self, member: Member) -> "_Share":
        """Wait for all that the last owners of the partitions wrote, and go on with their feeds."""
        end = self._follower.end()
        while self._follower.position < end and self.going(0.01):
            pass
        share = _Share(self._cluster, self._answerer, member.generation)
        share.resume([each.partition for each in member.consumer.assignment()])
        return share


class _Share:
    """The `Keeper` of the feeds in one assignment of partitions. Changes wait for a commit."""

    def __init__(self, cluster: Cluster, answerer: Answerer, generation: object) -> None:
        self.generation = generation
        self._cluster, self._recorder = cluster, answerer.recorder
        self._woken: list[str] = []
        self._feeds = Feeds(self, answerer.metrics.count_mending, self._woken.append)
        self._answerer = replace(answerer, feeds=self._feeds)
        self._committed: Offsets = {}
        self._changes: list[FeedChange] = []
        self._outgoing: list[tuple[str, bytes, bytes | None]] = []  # topic, value and key
        self._refused: list[tuple[ConsumerRecord, RejectedError]] = []

    def save(self, change: FeedChange) -> None:
        self._queue(JOURNAL, change, None)
        self._changes.append(change)

    def load(self, feed: str) -> Stored:
        return self._recorder.stored(feed, self._changes)

    def is_current(self, feed: str, programme: int, revision: int) -> bool:
        return self._recorder.is_current(feed, programme, revision)

    def resume(self, partitions: list[int]) -> None:
        self._feeds.resume(self._recorder.archive.unfinished(partitions), self._answerer.models)

    def answer(self, batch: list[ConsumerRecord]) -> None:
        for message in batch:
            envelope, id = Envelope("", {}), None
            try:
                with contained():
                    envelope = self._envelope(message)
                    request = caption.read(message.value or b"", envelope)
                    id = request.id
                    result = CAPTION.respond(self._answerer, request)
                self._queue(CAPTION.results, result, message.key)
            except RejectedError as error:
                self._refused.append((message, error))
                with suppress(RejectedError), contained():
                    caption.keep_options(self._answerer, envelope)
                result = caption.unanswered(self._answerer, envelope.feed, error, id)
                self._tell(result, message.key)

    def sweep(self) -> None:
        self._feeds.sweep(clock.now())
        while self._woken:
            feed = self._woken.pop()
            with suppress(RejectedError), contained():
                self._tell(caption.collect(self._answerer, feed), feed.encode())

    def commit(self, member: Member, outbox: Outbox) -> None:
        offsets = member.positions()
        if not (self._outgoing or self._refused):
            if offsets != self._committed:
                member.commit()  # or offsets that hold no message would be counted as lag
            return
        if not offsets:  # without offsets, the broker cannot fence off a replica that was replaced
            raise UnavailableError("the feeds have been given to another replica")
        with answering():
            outbox.commit(partial(self._send, outbox), offsets, self.generation)
        self._recorder.save(*self._changes)
        for _, error in self._refused:
            self._answerer.metrics.count_refusal(CAPTION.name, error)
        self._changes, self._outgoing, self._refused, self._committed = [], [], [], offsets

    def _send(self, outbox: Outbox) -> None:
        for each in self._outgoing:
            outbox.send(*each)
        for refusal in self._refused:
            outbox.reject(*refusal)

    def _tell(self, result: FeedResult | None, key: bytes | None) -> None:
        if result:
            with suppress(RejectedError):
                self._queue(CAPTION.results, result, key)

    def _queue(self, topic: str, content: object, key: bytes | None) -> None:
        value = msgspec.json.encode(content)
        self._cluster.check_fits(topic, len(value) + len(key or b""))
        self._outgoing.append((topic, value, key))

    def _envelope(self, message: ConsumerRecord) -> Envelope:
        try:
            feed = (message.key or b"").decode()
        except UnicodeDecodeError:
            raise RejectedError(Reason.MALFORMED, "the key, a feed's name, is not UTF-8") from None
        # Other programs add headers too, which may hold any bytes. Ours are single plain words.
        options = gathered(
            (name, (value or b"").decode(errors="backslashreplace"))
            for name, value in message.headers
            if _OPTION.fullmatch(name) or name.lower() in OPTIONS
        )
        sent = message.timestamp / 1000 if message.timestamp > 0 else None
        return Envelope(feed, options, self._woken.append, message.partition, message.offset, sent)
