"""Turns requests into results, whichever way they arrived."""

from typing import TYPE_CHECKING, Any

import msgspec

from wordtide_stream import limits
from wordtide_stream.messages import ChooseRequest, normal_topic
from wordtide_stream.rejection import Reason, RejectedError
from wordtide_stream.replica.models import Models

if TYPE_CHECKING:
    from wordtide.japanese import Synonyms


def choose(models: Models, request: ChooseRequest, synonyms: "Synonyms | None") -> dict[str, Any]:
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


def check_length(text: str) -> None:
    if len(text) > limits.REQUEST_CHARACTERS:
        raise RejectedError(
            Reason.TOO_LARGE,
            f"the text has {len(text):,} characters and the limit for a request is "
            f"{limits.REQUEST_CHARACTERS:,}: split it",
        )
