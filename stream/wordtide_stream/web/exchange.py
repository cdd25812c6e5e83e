"""The steps that every route shares: taking a body, asking an endpoint, and replying."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import Endpoint
from wordtide_stream.core import messages
from wordtide_stream.core.rejection import Reason, RejectedError, contained

_Asked = TypeVar("_Asked")


async def body_of(request: Request) -> bytes:
    messages.check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        messages.check_size(len(body))
    return bytes(body)


def query_of(request: Request, kind: type[_Asked]) -> _Asked:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error


def ask(endpoint: Endpoint, answerer: Answerer, read: Callable[[bytes], Any], body: bytes) -> Any:
    try:
        with contained():
            return endpoint.respond(answerer, read(body))
    except RejectedError as error:
        answerer.metrics.count_refusal(endpoint.name, error)
        raise


def text_response(text: str | bytes, media_type: str, status: int = 200) -> Response:
    return Response(text, status, {"X-Content-Type-Options": "nosniff"}, media_type)


def json_response(content: object, status: int = 200) -> Response:
    return text_response(msgspec.json.encode(content), "application/json", status)


def refusal(error: HTTPException) -> Response:
    reason = re.sub(r"\W", "_", HTTPStatus(error.status_code).phrase.lower())
    response = json_response({"reason": reason, "error": error.detail}, error.status_code)
    response.headers.update(error.headers or {})
    return response
