"""Answers a recogniser's message with what is new in its feed's captions."""

import math
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from wordtide.captions import Settings, Update
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.feed import OpenFeed, check_options, spoken
from wordtide_stream.answers.options import OPTIONS, applied, parsed
from wordtide_stream.answers.outlet import as_result
from wordtide_stream.core import clock
from wordtide_stream.core.feed_messages import (
    Envelope,
    FeedCorrection,
    FeedOptions,
    FeedResult,
    check_feed_name,
    parse,
)
from wordtide_stream.core.messages import Id, Receipt, check_length, check_size, decode
from wordtide_stream.core.precedence import answering
from wordtide_stream.core.rejection import Reason, RejectedError, UnavailableError
from wordtide_stream.learning.writer import LogWriter
from wordtide_stream.log.records import NameCorrection
from wordtide_stream.pages import feedback

_IN_MESSAGE = ("lang", "glossary", "numbers")  # the options that a message itself may carry
_UNSAVED = "The feed cannot be stored, so a restart would lose words: see /readyz."
_IDLE_SECONDS = 60  # between the changes of a feed whose messages hold nothing new


class CaptionRequest(NamedTuple):
    envelope: Envelope
    options: FeedOptions
    message: object
    id: Id
    digest: str
    """Tells this message from the one before, if a restart has come between them."""


def read(body: bytes, envelope: Envelope) -> CaptionRequest:
    check_feed_name(envelope.feed)
    check_size(len(body))
    message = parse(body)
    own = message if isinstance(message, dict) else {}
    given = {name: own[name] for name in _IN_MESSAGE if name in own}
    if "tokens" in own:  # sherpa-onnx's "lang" is a guess, such as "<|en|>" or ""
        given.pop("lang", None)
    given |= {name: value for name, value in envelope.options.items() if value}
    return _checked(envelope, given, message, own.get("id"), _digest(body))


def _checked(
    envelope: Envelope, given: dict[str, object], message: object, id: object, digest: str
) -> CaptionRequest:
    try:
        options = parsed(given)
        check_options(options.lang, options.glossary)
        applied(options, Settings())
        return CaptionRequest(envelope, options, message, msgspec.convert(id, Id), digest)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error


def answer(answerer: Answerer, request: CaptionRequest) -> FeedResult:
    models, envelope = answerer.models, request.envelope
    sent = min(envelope.sent or math.inf, clock.now())
    with answerer.feeds.captions(envelope.feed, models, sent) as feed:
        outlet = feed.outlet
        assert outlet
        if outlet.unanswered == request.digest:  # a kill came between storing it and its answer
            outlet.take_back()
            request = request._replace(message="")
        update, outlet.unanswered = _hear(answerer, feed, request), None
        if request.message != "" or not outlet.wake:  # or an operator is only changing options
            outlet.wake = envelope.wake
        outlet.publish(update)
        result, aired = _result(answerer, feed, update, request.id), outlet.aired
        aired.partition = envelope.partition
        if news := outlet.event or result.committed:
            aired.asked = request.digest
        if news or sent > aired.heard + _IDLE_SECONDS:
            aired.heard, outlet.idle = sent, False
    if answerer.recorder.behind:
        result.warning = _UNSAVED
    if unknown := [name for name in envelope.options if name not in OPTIONS]:
        result.warning = f"{_no_option(unknown)} {result.warning or ''}".strip()
    return result


def _no_option(unknown: list[str]) -> str:
    return f"There is no option {', '.join(unknown):.200}, only: {', '.join(OPTIONS)}."


def _hear(answerer: Answerer, feed: OpenFeed, request: CaptionRequest) -> Update:
    models, envelope, options = answerer.models, request.envelope, request.options
    assert feed.outlet
    if envelope.repeated and feed.outlet.aired.heard:  # or they would undo an operator's change
        given = {name: None for name in OPTIONS if envelope.options.get(name)}
        options = msgspec.structs.replace(options, **given)
    results, session = feed.read(request.message), feed.session
    check_length(text := spoken(results))
    untimed = all(word.start is None for each in results for word in each.words)
    if request.id is None and untimed and envelope.offset is not None:
        results = [each._replace(id=(envelope.partition, envelope.offset)) for each in results]
    before, changed = (session.lang, feed.glossary), session.changed
    with feed.tuned(models, text, options.lang, options.glossary, answerer.lang) as lang:
        if lang and (lang, feed.glossary) != before:  # or the wait would count as a silence
            models.prepare_captions(lang, feed.glossary)
        session.names.corrections = answerer.corrections.of(envelope.feed, lang, models.position)
        now = clock.now()
        sent = min(envelope.sent or now, now)
        settings = applied(options, replace(feed.settings, live=True))
        update = feed.hear(models, results, settings, sent)
    feed.outlet.note(results, (settings, lang, feed.glossary))
    if session.changed != changed:
        feed.lag = now - sent
    if text and (session.changed != changed or update.committed):
        feed.outlet.aired.spoken, feed.outlet.aired.prepared = sent, False
    return update


def delivered(answerer: Answerer, name: str, body: bytes) -> None:
    """Note that a message's answer has been sent, so that it is not given again after a restart."""
    feed, digest = answerer.feeds.get(name, captions=True), _digest(body)
    if feed and feed.outlet and feed.outlet.aired.asked == digest:
        with answering(), suppress(UnavailableError):
            answerer.recorder.archive.note_answer(name, digest)


def set_options(answerer: Answerer, name: str, body: bytes) -> None:
    """Set a feed's options for an operator. What a silence committed stays owed to its writer."""
    check_feed_name(name)
    given, now = decode(body, dict[str, object]), clock.now()
    if unknown := [each for each in given if each not in OPTIONS]:
        raise RejectedError(Reason.MALFORMED, _no_option(unknown))
    request = _checked(Envelope(name, {}), given, "", None, "")
    with answerer.feeds.captions(name, answerer.models, now) as feed:
        assert feed.outlet
        if feed.outlet.aired.partition is not None:  # the replica that answers it may be another
            problem = f"the feed {name!r} is written over Kafka: send its options there, as headers"
            raise RejectedError(Reason.MALFORMED, problem)
        feed.outlet.publish(_hear(answerer, feed, request))
        feed.outlet.aired.heard, feed.outlet.aired.prepared = now, True


def keep_options(answerer: Answerer, envelope: Envelope) -> None:
    """Set the sound options of a refused message, whose writer may never send them again."""
    for name in filter(envelope.options.get, OPTIONS):
        with suppress(RejectedError):
            answer(answerer, read(b"", envelope._replace(options={name: envelope.options[name]})))
            take_back(answerer, envelope.feed)


def correct(answerer: Answerer, writer: LogWriter, name: str, body: bytes) -> Receipt:
    """Have a correction hold on a feed from its next word, and write it to the log."""
    lang = ""

    def prepare() -> NameCorrection:
        nonlocal lang
        asked, stored = decode(body, FeedCorrection), answerer.recorder.archive.programmes(name, 1)
        if not (given := asked.lang or (stored and stored[0].summary.lang) or answerer.lang):
            problem = f"the feed {name!r:.200} has no language on this replica: give `lang`"
            raise RejectedError(Reason.MALFORMED, problem)
        record = feedback.correction(given, asked.heard, asked.name, asked.refuse, name)
        answerer.corrections.add(name, lang := record.lang, record.correction)
        return record

    receipt = writer.write("feedback", prepare)
    if receipt.position:
        answerer.corrections.logged(name, lang, receipt.position)
    return receipt


def collect(answerer: Answerer, name: str) -> FeedResult | None:
    """Return what a silence has committed since a feed's last result, if anything."""
    with answerer.feeds.captions(name, answerer.models) as feed:
        assert feed.outlet
        aired = feed.outlet.aired
        return None if aired.owed == Update() else _result(answerer, feed, aired.shown, None)


def take_back(answerer: Answerer, name: str) -> None:
    """Have a feed's next result begin with its last, which the writer had gone too soon to get."""
    with answerer.feeds.captions(name, answerer.models) as feed:
        assert feed.outlet
        feed.outlet.take_back()


def unanswered(answerer: Answerer, name: str, error: RejectedError, id: Id) -> FeedResult:
    """Make a result that changes nothing, for a message that was refused."""
    feed = answerer.feeds.get(name, captions=True)
    result = as_result(feed.outlet.aired.shown if feed and feed.outlet else Update())
    result.id, result.reason, result.error = id, error.reason, error.detail
    return result


def _digest(body: bytes) -> str:
    return blake2b(body, digest_size=8).hexdigest()


def _result(answerer: Answerer, feed: OpenFeed, update: Update, id: Id) -> FeedResult:
    assert feed.outlet
    result = feed.outlet.give(update)
    result.id, result.lang, result.model = id, feed.session.lang, answerer.models.position
    result.warning = feed.warning(answerer.models)
    return result
