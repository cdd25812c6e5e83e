"""Where a running replica takes requests, from Kafka and HTTP alike."""

from statistics import fmean
from typing import Any

from wordtide.casing import Feed
from wordtide.japanese import Synonyms
from wordtide_stream import languages
from wordtide_stream.log.records import JAPANESE
from wordtide_stream.messages import ChooseRequest, TruecaseRequest, TruecaseResult, WordConfidence
from wordtide_stream.metrics import Metrics
from wordtide_stream.rejection import Reason, RejectedError
from wordtide_stream.replica import answers
from wordtide_stream.replica.feeds import Feeds
from wordtide_stream.replica.models import Models
from wordtide_stream.watch import Watch

_SAMPLE_CHARACTERS = 300  # enough to tell a language by


class Desk:
    """Answers from the models as they are at that moment. Any thread may ask."""

    def __init__(
        self,
        models: Models,
        watch: Watch,
        metrics: Metrics,
        lang: str | None = None,
        synonyms: Synonyms | None = None,
    ) -> None:
        self.models = models
        self._watch = watch
        self._metrics = metrics
        self._lang = lang
        self._synonyms = synonyms
        self._feeds = Feeds()

    def truecase(self, request: TruecaseRequest) -> TruecaseResult:
        answers.check_length(request.text)
        try:
            lang = request.lang and languages.normalize(request.lang)
        except ValueError as error:
            raise RejectedError(Reason.MALFORMED, str(error)) from error
        with self._metrics.request_seconds.labels("truecase").time():
            if request.feed is None:
                return self._caption(request, lang, request.text[:_SAMPLE_CHARACTERS], None)
            with self._feeds.use(str(request.feed)) as feed:
                heard = f"{feed.heard} {request.text}"[-_SAMPLE_CHARACTERS:]
                result = self._caption(request, lang or feed.lang, heard, feed.context)
                feed.lang = lang or feed.lang
                if request.final:
                    feed.heard = heard
                return result

    def choose(self, request: ChooseRequest) -> dict[str, Any]:
        with self._metrics.request_seconds.labels("choose").time():
            result = answers.choose(self.models, request, self._synonyms)
        if words := result["words"]:
            counts = [word["evidence"] for word in words]
            unknown = sum(not (each and each["written"] + each["spoken"]) for each in counts)
            confidence = fmean(0.5 + abs(word["p_inappropriate"] - 0.5) for word in words)
            self._watch.request(JAPANESE, len(words), unknown, confidence)
        return result

    def _caption(
        self, request: TruecaseRequest, lang: str | None, sample: str, feed: Feed | None
    ) -> TruecaseResult:
        position = self.models.position
        lang = self.models.pick_language(lang or self._lang, sample)
        caption = self.models.capitalizer(lang).caption(
            request.text, feed=feed, final=request.final, keep_capitals=request.keep_capitals
        )
        if request.final:  # partials would count the same words many times
            self._watch.request(lang, len(caption.words), caption.unknown, caption.confidence)
        result = TruecaseResult(request.id, caption.text, caption.stable, position, lang)
        if request.confidence:
            result.words = [
                WordConfidence(word.start, word.end, round(word.confidence, 4))
                for word in caption.words
            ]
        return result
