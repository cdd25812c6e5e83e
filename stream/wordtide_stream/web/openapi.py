"""The OpenAPI description, made from the same types that read and write the messages."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from wordtide.japanese import Choice
from wordtide_stream import messages
from wordtide_stream.ingest import Page

_POSTS: dict[str, tuple[str, type, type]] = {
    "pages": ("Learn from a page", Page, messages.Receipt),
    "feedback": ("Fix a spelling or label a word", messages.Feedback, messages.Receipt),
    "truecase": ("Restore case", messages.TruecaseRequest, messages.TruecaseResult),
    "choose": ("Judge Japanese words for speech", messages.ChooseRequest, Choice),
}
_GETS = {
    "/": ("The dashboard", "text/html"),
    "/v1/status": ("What the dashboard shows; its fields may change", "application/json"),
    "/metrics": ("Metrics for Prometheus", "text/plain"),
    "/healthz": ("Whether the process is alive", "application/json"),
    "/readyz": ("Whether every part is working: 503 if not", "application/json"),
    "/openapi.json": ("This document", "application/json"),
}


class Failure(msgspec.Struct):
    reason: str
    error: str


class Answered(msgspec.Struct):
    """Which request a result is for, and the position in the log that answered it."""

    id: messages.Id
    model: int


@cache
def document() -> dict[str, Any]:
    types = [Failure, Answered, *(kind for _, *kinds in _POSTS.values() for kind in kinds)]
    references, schemas = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    schema = dict(zip(types, references, strict=True))
    schema[Choice] = {"allOf": [schema[Answered], schema[Choice]]}

    def body(kind: type, description: str) -> dict[str, Any]:
        return {
            "description": description,
            "content": {"application/json": {"schema": schema[kind]}},
        }

    paths: dict[str, Any] = {}
    for name, (summary, request, result) in _POSTS.items():
        writes = result is messages.Receipt
        paths[f"/v1/{name}"] = {
            "post": {
                "operationId": name,
                "summary": summary,
                "security": [{"token": []}, {}] if writes else [],
                "requestBody": {"required": True, **body(request, "The message")},
                "responses": {
                    "202" if writes else "200": body(result, "Stored" if writes else "The result"),
                    "default": body(Failure, "Why the message was refused"),
                },
            }
        }
    for path, (summary, media) in _GETS.items():
        response = {"description": summary, "content": {media: {}}}
        paths[path] = {"get": {"summary": summary, "responses": {"default": response}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "wordtide", "version": version("wordtide")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
