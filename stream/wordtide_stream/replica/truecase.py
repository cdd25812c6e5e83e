"""Answers a request to restore case, and marks too if it asks for them."""

from wordtide.casing import Caption
from wordtide.names import glossary_name
from wordtide.punctuation import Restored, SpeechFeed, Word
from wordtide_stream.core import languages
from wordtide_stream.core.messages import (
    TruecaseRequest,
    TruecaseResult,
    WordConfidence,
    check_length,
)
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.replica.answerer import Answerer
from wordtide_stream.replica.feeds import OpenFeed, weight
from wordtide_stream.replica.models import Models
from wordtide_stream.replica.routing import untaught

_SAMPLE_CHARACTERS = 300  # enough to tell a language by


def answer(answerer: Answerer, request: TruecaseRequest) -> TruecaseResult:
    text = request.spoken
    check_length(text)
    try:
        lang = request.lang and languages.normalize(request.lang)
        glossary_name(request.glossary)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    if request.feed is None:
        return _result(answerer, request, lang, text[:_SAMPLE_CHARACTERS], None)
    request.final |= request.close
    with answerer.feeds.use(str(request.feed)) as feed:
        heard = f"{feed.heard} {text}"[-_SAMPLE_CHARACTERS:]
        feed.glossary = request.glossary = request.glossary or feed.glossary
        result = _result(answerer, request, lang or feed.lang, heard, feed)
        feed.lang = lang or feed.lang
        feed.partial_bytes = 0 if request.final else weight(text)
        if request.final:
            feed.heard = heard
        return result


def _result(
    answerer: Answerer,
    request: TruecaseRequest,
    named: str | None,
    sample: str,
    feed: OpenFeed | None,
) -> TruecaseResult:
    models, named = answerer.models, named or answerer.lang
    position, lang = models.position, models.pick_language(named, sample)
    done = (_punctuate if request.punctuate else _case)(models, request, lang, feed)
    if request.final:  # partials would count the same words many times
        answerer.watch.request(lang, len(done.words), done.unknown, done.confidence)
    result = TruecaseResult(request.id, done.text, done.stable, position, lang)
    result.warning = None if named else models.foreign(sample, lang)
    if request.glossary and not result.warning:
        result.warning = untaught(models.capitalizer(lang), request.glossary)
    if isinstance(done, Restored):
        result.previous_mark = done.previous_mark or None
        result.words = [
            WordConfidence(word.start, word.end, round(word.confidence, 4), word.mark or None)
            for word in done.words
        ]
    elif request.confidence:
        result.words = [
            WordConfidence(word.start, word.end, round(word.confidence, 4)) for word in done.words
        ]
    return result


def _case(models: Models, request: TruecaseRequest, lang: str, feed: OpenFeed | None) -> Caption:
    capitalizer = models.capitalizer(lang).with_glossary(request.glossary)
    return capitalizer.caption(
        request.spoken,
        feed=feed.context if feed else None,
        final=request.final,
        keep_capitals=request.keep_capitals,
    )


def _punctuate(
    models: Models, request: TruecaseRequest, lang: str, feed: OpenFeed | None
) -> Restored:
    restorer, keep = models.restorer(lang, request.glossary), request.keep_capitals
    timed = [Word(each.word, each.start, each.end, each.speaker) for each in request.said or ()]
    speech = timed or request.spoken
    if feed is None and request.final:
        return restorer.restore(speech, keep_capitals=keep)
    context = (feed and feed.speech) or SpeechFeed()
    if feed:
        feed.speech = context
    return restorer.update(
        context, speech, final=request.final, end=request.close, keep_capitals=keep
    )
