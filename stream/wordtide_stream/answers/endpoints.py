"""The table of what can be sent to the service. HTTP, Kafka, OpenAPI and metrics follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from wordtide.japanese import Choice, Rewrite
from wordtide_stream.answers import caption, choose, rewrite, truecase
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.core import messages, precedence
from wordtide_stream.core.feed_messages import FeedResult
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.pages.crawlers import Page


class Input(NamedTuple):
    """A message to learn from. `name` is its topic, and its route under /v1."""

    name: str
    summary: str
    message: type


@dataclass(frozen=True)
class Endpoint:
    """A request. `name` gives its route under /v1, its topics, its group and its metrics' label."""

    name: str
    summary: str
    request: type
    result: tuple[type, ...]  # the result has the fields of all of these
    handler: Callable[[Answerer, Any], object]
    unanswered: Callable[[Any], dict[str, Any]] = lambda _: {}  # the fields of a fallback result

    @property
    def requests(self) -> str:
        return f"{self.name}.requests"

    @property
    def results(self) -> str:
        return f"{self.name}.results"

    def read(self, message: bytes) -> Any:
        return messages.decode(message, self.request)

    def respond(self, answerer: Answerer, request: Any) -> object:
        with precedence.answering(), answerer.metrics.request_seconds.labels(self.name).time():
            return self.handler(answerer, request)

    def excuse(self, answerer: Answerer, request: Any, error: RejectedError) -> dict[str, Any]:
        """Make an error result of the usual shape, so that no caption vanishes or caller hangs."""
        answered = {"id": request.id, "model": answerer.models.position}
        return {**answered, "error": error.detail, **self.unanswered(request)}


INPUTS = (
    Input("pages", "Learn from a page", Page),
    Input("feedback", "Teach a spelling, correction, label, pair or standing", messages.Feedback),
)

ENDPOINTS = (
    Endpoint(
        name="truecase",
        summary="Restore case, and marks if asked",
        request=messages.TruecaseRequest,
        result=(messages.TruecaseResult,),
        handler=truecase.answer,
        unanswered=lambda request: {"text": request.spoken, "stable": 0},
    ),
    Endpoint(
        name="choose",
        summary="Judge Japanese words for speech",
        request=messages.ChooseRequest,
        result=(messages.Answered, Choice),
        handler=choose.answer,
        unanswered=lambda _: {"topic": None, "words": []},
    ),
    Endpoint(
        name="rewrite",
        summary="Reword Japanese for speech",
        request=messages.RewriteRequest,
        result=(messages.Answered, Rewrite),
        handler=rewrite.answer,
        unanswered=lambda request: {"text": request.text, "topic": None, "edits": []},
    ),
)

# Its requests are in the recogniser's own format. `web/feeds.py` and `kafka/captions.py` read them.
CAPTION = Endpoint(
    name="caption",
    summary="Caption a recogniser's message",
    request=dict,
    result=(FeedResult,),
    handler=caption.answer,
)

ON_KAFKA = (*ENDPOINTS, CAPTION)
