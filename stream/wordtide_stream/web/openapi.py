"""The OpenAPI description, made from the same types that read and write the messages."""

import re
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from wordtide.captions import FORMATS
from wordtide_stream.answers.endpoints import CAPTION, ENDPOINTS, INPUTS
from wordtide_stream.answers.names import (
    BriefingRequest,
    BriefingResult,
    GlossaryQuery,
    NamesRequest,
)
from wordtide_stream.core.feed_messages import FeedCorrection, FeedOptions, FeedResult
from wordtide_stream.core.messages import Receipt
from wordtide_stream.core.source_messages import ExplainRequest, ExplainResult, SourcesRequest
from wordtide_stream.web import hls, views
from wordtide_stream.web.guard import Access, needs
from wordtide_stream.web.programmes import PlaylistQuery, ProgrammeQuery

_POSTS: dict[str, tuple[str, type, tuple[type, ...]]] = {
    **{each.name: (each.summary, each.message, (Receipt,)) for each in INPUTS},
    **{each.name: (each.summary, each.request, each.result) for each in ENDPOINTS},
    "explain": ("Say why each word has its case, or is mended", ExplainRequest, (ExplainResult,)),
    "briefing": ("Find the names in a text, and learn nothing", BriefingRequest, (BriefingResult,)),
    "feeds/{feed}/options": ("Set a feed's options, and describe it", FeedOptions, (dict,)),
    "feeds/{feed}/corrections": ("Correct a name, or refuse one", FeedCorrection, (Receipt,)),
}
_GETS = {
    **{path: (f"The {name}, for a browser", "text/html") for path, name in views.VIEWS.items()},
    "/v1/status": ("What the monitor shows; its fields may change", "application/json"),
    "/v1/sources": ("Where pages come from", "application/json"),
    "/v1/names": ("The names to expect: one a line, or in a recogniser's own form", "*/*"),
    "/v1/glossary": ("A glossary's entries, and the names of the others", "application/json"),
    "/v1/choices": ("The languages, track formats and recognisers on offer", "application/json"),
    "/v1/read-token": ("The read-only token, or null if no token is set", "application/json"),
    "/metrics": ("Metrics for Prometheus", "text/plain"),
    "/healthz": ("Whether the process is alive", "application/json"),
    "/readyz": ("Whether every part is working: 503 if not", "application/json"),
    "/openapi.json": ("This document", "application/json"),
    "/v1/feeds": ("The caption feeds, and their programmes", "application/json"),
    "/v1/feeds/{feed}": ("A feed, with its options and corrections", "application/json"),
    "/v1/feeds/{feed}/events": (
        "A feed's results from now, or after `Last-Event-ID`. A WebSocket here gets them too",
        "text/event-stream",
    ),
    "/v1/feeds/{feed}/transcript": ("A programme's committed text", "text/plain"),
    **{
        f"/v1/feeds/{{feed}}/captions.{to}": ("A programme's cues", writer.media_type)
        for to, writer in FORMATS.items()
    },
    "/v1/feeds/{feed}/captions.m3u8": ("A programme's live playlist", hls.MEDIA_TYPE),
    "/v1/feeds/{feed}/segments/{number}.vtt": ("A segment of that playlist", "text/vtt"),
    "/feeds/{feed}": ("A feed's overlay, for a browser source", "text/html"),
}
# The empty requirement is for a service that has no token.
_SECURITY: dict[Access, list[dict[str, list[str]]]] = {
    Access.OPEN: [],
    Access.READ: [{"token": []}, {"readToken": []}, {}],
    Access.FULL: [{"token": []}, {}],
}
_SCHEMES = {
    "token": "The full token, which may also be sent as `?token=`",
    "readToken": "The read-only token, sent likewise. A truecase request may not name a `feed`",
}


class Failure(msgspec.Struct):
    reason: str
    error: str


@cache
def document() -> dict[str, Any]:
    types: list[type] = [Failure, FeedOptions, FeedResult, NamesRequest]
    types += GlossaryQuery, PlaylistQuery, ProgrammeQuery, SourcesRequest
    types += [kind for _, asked, given in _POSTS.values() for kind in (asked, *given)]
    references, schemas = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    schema = dict(zip(types, references, strict=True))

    def body(description: str, *kinds: type) -> dict[str, Any]:
        whole = {"allOf": [schema[kind] for kind in kinds]} if kinds[1:] else schema[kinds[0]]
        return {"description": description, "content": {"application/json": {"schema": whole}}}

    def query(kind: type) -> list[dict[str, Any]]:
        fields = schemas[kind.__name__]["properties"].items()
        return [{"name": name, "in": "query", "schema": of} for name, of in fields]

    paths: dict[str, Any] = {}
    for name, (summary, request, result) in _POSTS.items():
        writes = Receipt in result
        paths[f"/v1/{name}"] = {
            "post": {
                "operationId": name.rpartition("/")[2],
                "summary": summary,
                "requestBody": {"required": True, **body("The message", request)},
                "responses": {
                    "202" if writes else "200": body("Stored" if writes else "The result", *result),
                    "default": body("Why the message was refused", Failure),
                },
            }
        }
    paths["/v1/feeds/{feed}"] = {
        "post": {
            "operationId": CAPTION.name,
            "summary": f"{CAPTION.summary}. A WebSocket here does the same for each message",
            "parameters": query(FeedOptions),
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": {}}, "text/plain": {}},
            },
            "responses": {
                "200": body("The result", FeedResult),
                "default": body("Why the message was refused", Failure),
            },
        }
    }
    for path, (summary, media) in _GETS.items():
        response = {"description": summary, "content": {media: {}}}
        paths.setdefault(path, {})["get"] = {"summary": summary, "responses": {"default": response}}
    paths["/v1/names"]["get"]["parameters"] = query(NamesRequest)
    paths["/v1/glossary"]["get"]["parameters"] = query(GlossaryQuery)
    paths["/v1/sources"]["get"]["parameters"] = query(SourcesRequest)
    paths["/v1/feeds/{feed}"]["delete"] = {
        "summary": "Delete a feed's programmes, or one of them",
        "parameters": query(ProgrammeQuery),
        "responses": {"default": {"description": "Their ids", "content": {"application/json": {}}}},
    }
    for path in filter(re.compile(r"transcript|captions\.|segments").search, _GETS):
        live = "m3u8" in path or "segments" in path
        paths[path]["get"]["parameters"] = query(PlaylistQuery if live else ProgrammeQuery)
    for path, operations in paths.items():
        for method, operation in operations.items():
            operation["security"] = _SECURITY[needs(method.upper(), path)]
            for name in re.findall(r"{(\w+)}", path):
                part = {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                operation["parameters"] = [part, *operation.get("parameters", ())]
    return {
        "openapi": "3.1.0",
        "info": {"title": "wordtide", "version": version("wordtide")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer", "description": description}
                for name, description in _SCHEMES.items()
            },
        },
    }
