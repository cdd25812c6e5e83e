"""Answers a recogniser's message with what is new in its feed's captions."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from wordtide.captions import Settings, Update
from wordtide.names import glossary_name
from wordtide.punctuation import Restorer
from wordtide_stream.core import languages, limits
from wordtide_stream.core.feed_messages import Envelope, FeedOptions, FeedResult
from wordtide_stream.core.messages import Id, check_length
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.replica.answerer import Answerer
from wordtide_stream.replica.feeds import weight
from wordtide_stream.replica.listener import as_result, parse, spoken
from wordtide_stream.replica.live import LiveFeed
from wordtide_stream.replica.routing import untaught

_IN_MESSAGE = ("lang", "glossary", "numbers")  # the options that a message itself may carry


class Request(NamedTuple):
    envelope: Envelope
    options: FeedOptions
    message: object
    id: Id


def read(body: bytes, envelope: Envelope) -> Request:
    feed = envelope.feed
    if not feed or len(feed) > limits.NAME_CHARACTERS or "/" in feed:
        raise RejectedError(
            Reason.MALFORMED,
            f"a feed needs a name of up to {limits.NAME_CHARACTERS} characters with no slash, "
            "which on Kafka is the message's key",
        )
    message = parse(body)
    own = message if isinstance(message, dict) else {}
    given = {name: own[name] for name in _IN_MESSAGE if name in own}
    if "tokens" in own:  # sherpa-onnx's "lang" is a guess, such as "<|en|>" or ""
        given.pop("lang", None)
    given |= {name: value for name, value in envelope.options.items() if value}
    try:
        options = msgspec.convert(given, FeedOptions, strict=False)
        options.lang = options.lang and languages.normalize(options.lang)
        glossary_name(options.glossary)
        _settings(Settings(), options)
        return Request(envelope, options, message, msgspec.convert(own.get("id"), Id))
    except (ValueError, msgspec.ValidationError) as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error


def answer(answerer: Answerer, request: Request) -> FeedResult:
    models, options = answerer.models, request.options

    def pick(lang: str | None, sample: str) -> Restorer:
        picked = models.pick_language(lang, sample)
        restorer = models.restorer(picked, glossary)
        if not lang:
            feed.warning = models.foreign(sample, picked)
        elif options.lang:
            feed.warning = None
        return restorer

    with answerer.on_air.feeds.use(request.envelope.feed or "") as feed:
        listener, glossary = feed.listener, options.glossary or feed.glossary
        results = listener.read(request.message)
        check_length(text := spoken(results))
        lang = options.lang or listener.lang or answerer.lang
        listener.tune(pick, lang, _settings(listener.settings, options), text)
        feed.glossary, feed.wake = glossary, request.envelope.wake
        update = listener.hear(results, time.monotonic())
        if results:
            feed.partial_bytes = 0 if results[-1].final else weight(text)
        feed.publish(update)
        return _result(answerer, feed, update, request.id)


def collect(answerer: Answerer, name: str) -> FeedResult | None:
    """Return what a feed has committed since its last result, if anything."""
    if feed := answerer.on_air.feeds.get(name):
        with feed.lock:
            return _result(answerer, feed, Update(), None) if feed.owed else None
    return None


def unanswered(answerer: Answerer, name: str | None, error: RejectedError, id: Id) -> FeedResult:
    """Make a result that changes nothing, for a message that was refused."""
    feed = answerer.on_air.feeds.get(name or "")
    provisional = feed.provisional if feed else ""
    return FeedResult("", provisional, [], [], id, reason=error.reason, error=error.detail)


def _result(answerer: Answerer, feed: LiveFeed, update: Update, id: Id) -> FeedResult:
    result, feed.owed = as_result((feed.owed or Update()) + update), None
    result.id, result.lang, result.model = id, feed.lang, answerer.models.position
    result.warning, captioner = feed.warning, feed.listener.captioner
    if captioner and not result.warning:
        result.warning = untaught(captioner.restorer.capitalizer, feed.glossary)
    return result


def _settings(settings: Settings, options: FeedOptions) -> Settings:
    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(options, name)) is not None}

    layout = replace(settings.layout, **given("width", "lines"))
    return replace(settings, layout=layout, **given("numbers", "delay", "silence"))
