"""Answers a request to judge Japanese words."""

from statistics import fmean
from typing import Any

import msgspec

from wordtide.japanese import Synonyms
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.messages import ChooseRequest, check_length, normal_topic
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.learning.models import Models


def answer(answerer: Answerer, request: ChooseRequest) -> dict[str, Any]:
    result = choose(answerer.models, request, answerer.synonyms)
    if words := result["words"]:
        counts = [word["evidence"] for word in words]
        unknown = sum(not (each and each["written"] + each["spoken"]) for each in counts)
        confidence = fmean(0.5 + abs(word["p_inappropriate"] - 0.5) for word in words)
        answerer.watch.request(JAPANESE, len(words), unknown, confidence)
    return result


def choose(models: Models, request: ChooseRequest, synonyms: Synonyms | None) -> dict[str, Any]:
    check_length(request.text)
    position = models.position
    try:
        choice = models.chooser.predict_one(
            request.text,
            normal_topic(request.topic),
            candidates=request.candidates,
            synonyms=synonyms,
        )
    except ValueError as error:
        raise RejectedError(Reason.TOO_LARGE, str(error)) from error
    return {"id": request.id, "model": position, **msgspec.to_builtins(choice)}
