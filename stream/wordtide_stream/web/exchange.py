"""The steps that every route shares: taking a body, asking an endpoint, and replying."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import Endpoint
from wordtide_stream.core import messages
from wordtide_stream.core.rejection import RejectedError, contained


async def body_of(request: Request) -> bytes:
    messages.check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        messages.check_size(len(body))
    return bytes(body)


def ask(endpoint: Endpoint, answerer: Answerer, read: Callable[[bytes], Any], body: bytes) -> Any:
    try:
        with contained():
            return endpoint.respond(answerer, read(body))
    except RejectedError as error:
        answerer.metrics.count_refusal(endpoint.name, error)
        raise


def json_response(content: object, status: int = 200) -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(msgspec.json.encode(content), status, headers, "application/json")


def refusal(error: HTTPException) -> Response:
    reason = re.sub(r"\W", "_", HTTPStatus(error.status_code).phrase.lower())
    response = json_response({"reason": reason, "error": error.detail}, error.status_code)
    response.headers.update(error.headers or {})
    return response
