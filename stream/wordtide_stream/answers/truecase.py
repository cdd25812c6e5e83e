"""Answers a request to restore case, and marks too if it asks for them."""

from contextlib import nullcontext

from wordtide.punctuation import Restored
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.feed import OpenFeed
from wordtide_stream.core.messages import (
    TruecaseRequest,
    TruecaseResult,
    WordConfidence,
    check_length,
)


def answer(answerer: Answerer, request: TruecaseRequest) -> TruecaseResult:
    check_length(request.spoken)
    models, name, position = answerer.models, request.feed, answerer.models.position
    alone = nullcontext(OpenFeed())
    with alone if name is None else answerer.feeds.truecase(str(name)) as feed:
        done = feed.truecase(models, request, answerer.lang)
        lang, warning = feed.session.lang or "", feed.warning(models)
    if request.final or request.close:  # partials would count the same words many times
        answerer.watch.request(lang, len(done.words), done.unknown, done.confidence)
    result = TruecaseResult(request.id, done.text, done.stable, position, lang, warning=warning)
    if isinstance(done, Restored):
        result.previous_mark = done.previous_mark or None
        result.words = [
            WordConfidence(word.start, word.end, round(word.confidence, 4), word.mark or None)
            for word in done.words
        ]
    elif request.confidence:
        result.words = [WordConfidence(a, b, round(sure, 4)) for a, b, sure in done.words]
    return result
