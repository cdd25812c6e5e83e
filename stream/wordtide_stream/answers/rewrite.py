"""Answers a request to reword Japanese for speech."""

from typing import Any

import msgspec

from wordtide.japanese import Rewriter, Synonyms
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.core.messages import RewriteRequest, check_length, normal_topic
from wordtide_stream.learning.models import Models


def answer(answerer: Answerer, request: RewriteRequest) -> dict[str, Any]:
    result = rewrite(answerer.models, request, answerer.synonyms)
    answerer.metrics.count_edits(result["edits"])
    return result


def rewrite(models: Models, request: RewriteRequest, synonyms: Synonyms | None) -> dict[str, Any]:
    check_length(request.text)
    position = models.position
    rewriter = Rewriter(models.chooser, synonyms=synonyms)
    result = rewriter.rewrite(request.text, normal_topic(request.topic), polite=request.polite)
    return {"id": request.id, "model": position, **msgspec.to_builtins(result)}
