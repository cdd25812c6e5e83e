"""The routes. A process offers those of the roles that it has."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NoReturn

import anyio
from prometheus_client.exposition import choose_encoder
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from wordtide_stream.answers import caption, describing, names
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import ENDPOINTS, Endpoint
from wordtide_stream.answers.explain import explain, list_sources
from wordtide_stream.answers.feeds import Feeds
from wordtide_stream.core import messages
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.rejection import Reason, RejectedError, UnavailableError, contained
from wordtide_stream.core.source_messages import ExplainRequest, SourcesRequest
from wordtide_stream.learning.watch import Watch
from wordtide_stream.learning.writer import LogWriter
from wordtide_stream.web import openapi, views
from wordtide_stream.web.exchange import (
    ask,
    body_of,
    json_response,
    query_of,
    refusal,
    text_response,
)
from wordtide_stream.web.feeds import FeedRoutes
from wordtide_stream.web.guard import Access, Guard, ReadOnlyError, Tokens
from wordtide_stream.web.programmes import ProgrammeRoutes

_THREADS_PER_ROUTE = 8  # each route has its own, so a flood of pages takes none from captions
_STATUS = {
    Reason.MALFORMED: 400,
    Reason.TOO_LARGE: 413,
    Reason.NO_MODEL: 422,
    Reason.OVER_LIMIT: 429,
    Reason.INTERNAL: 500,
}


def build_app(
    writer: LogWriter | None,
    answerer: Answerer | None,
    metrics: Metrics,
    tokens: Tokens | None,
    origins: Collection[str] = (),
) -> Starlette:
    watch = answerer.watch if answerer else None
    routes: list[BaseRoute] = [
        *views.routes(watch, metrics.health),
        *_status_routes(metrics),
        Route("/v1/read-token", lambda _: json_response({"read_token": tokens and tokens.read})),
    ]
    if writer:
        routes += [_post(name, partial(_accept, writer, name), 202) for name in writer.preparers]
    if answerer:
        answerer_for = _answerers(answerer)
        routes += [
            *(_post(each.name, partial(_ask, each, answerer_for)) for each in ENDPOINTS),
            _post("explain", partial(_explain, answerer)),
            Route("/v1/sources", partial(_sources, answerer)),
            Route("/v1/names", partial(_names, answerer)),
            Route("/v1/glossary", partial(_glossary, answerer)),
            _post("briefing", partial(_brief, answerer)),
            Route("/v1/choices", lambda _: json_response(describing.choices(answerer.models))),
            Route("/v1/feeds/{feed}", partial(_feed, answerer)),
            _post("feeds/{feed}/options", partial(_set_options, answerer)),
            *FeedRoutes(answerer).routes(),
            *ProgrammeRoutes(answerer.recorder).routes(),
        ]
    if writer and answerer:
        routes += [_post("feeds/{feed}/corrections", partial(_correct, writer, answerer), 202)]
    failures = (HTTPException, RejectedError, ReadOnlyError, UnavailableError, ClientDisconnect)
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, tokens, origins)],
        exception_handlers=dict.fromkeys(failures, _failure),
    )


def _status_routes(metrics: Metrics) -> list[Route]:
    def scrape(request: Request) -> Response:
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.registry), headers={"Content-Type": content_type})

    async def alive(_: Request) -> Response:
        return json_response({"alive": True})

    async def ready(_: Request) -> Response:
        status = metrics.status()
        return json_response(status, 200 if status["ready"] else 503)

    return [
        Route("/metrics", scrape),
        Route("/healthz", alive),
        Route("/readyz", ready),
        Route("/openapi.json", lambda _: json_response(openapi.document())),
    ]


class _NoFeeds(Feeds):
    def truecase(self, name: str) -> NoReturn:
        raise ReadOnlyError


def _answerers(answerer: Answerer) -> Callable[[Request], Answerer]:
    """Return a function that picks a request's answerer, by what the request may change.

    The pages' keystrokes count in no figure. Nor do requests with the read-only token, whose
    answerer has an empty table of feeds that refuses to open one.
    """

    unmeasured = replace(answerer, watch=Watch(answerer.models, {}), metrics=Metrics(list))
    read_only = replace(unmeasured, feeds=_NoFeeds(answerer.recorder))

    def pick(request: Request) -> Answerer:
        if request.auth < Access.FULL:
            return read_only
        return unmeasured if "wordtide-trial" in request.headers else answerer

    return pick


def _accept(writer: LogWriter, name: str, _: Request, body: bytes) -> object:
    return writer.accept(name, body)


def _correct(writer: LogWriter, answerer: Answerer, request: Request, body: bytes) -> object:
    return caption.correct(answerer, writer, request.path_params["feed"], body)


def _ask(
    endpoint: Endpoint, answerer_for: Callable[[Request], Answerer], request: Request, body: bytes
) -> object:
    return ask(endpoint, answerer_for(request), endpoint.read, body)


def _explain(answerer: Answerer, _: Request, body: bytes) -> object:
    with contained():
        return explain(answerer.models, messages.decode(body, ExplainRequest), answerer.lang)


def _sources(answerer: Answerer, request: Request) -> Response:
    return json_response(list_sources(answerer.models, query_of(request, SourcesRequest)))


def _names(answerer: Answerer, request: Request) -> Response:
    with contained():
        asked = query_of(request, names.NamesRequest)
        listed = names.list_names(answerer.models, asked, answerer.lang)
    response = text_response(listed.text, listed.media_type)
    if warning := listed.warning:  # the body has no place for it
        response.headers["Wordtide-Warning"] = warning.encode("ascii", "backslashreplace").decode()
    return response


def _glossary(answerer: Answerer, request: Request) -> Response:
    asked = query_of(request, names.GlossaryQuery)
    return json_response(names.list_glossary(answerer.models, asked, answerer.lang))


def _brief(answerer: Answerer, _: Request, body: bytes) -> object:
    with contained():
        return names.brief(answerer.models, messages.decode(body, names.BriefingRequest))


def _feed(answerer: Answerer, request: Request) -> Response:
    name, secrets = request.path_params["feed"], request.auth is Access.FULL
    return json_response(describing.describe(answerer, name, secrets=secrets))


def _set_options(answerer: Answerer, request: Request, body: bytes) -> object:
    with contained():
        caption.set_options(answerer, name := request.path_params["feed"], body)
    return describing.describe(answerer, name)


def _post(name: str, handle: Callable[[Request, bytes], object], status: int = 200) -> Route:
    threads = anyio.CapacityLimiter(_THREADS_PER_ROUTE)

    async def endpoint(request: Request) -> Response:
        body = await body_of(request)
        result = await anyio.to_thread.run_sync(handle, request, body, limiter=threads)
        return json_response(result, status)

    return Route(f"/v1/{name}", endpoint, methods=["POST"])


async def _failure(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            # This is often a post to a process that has the other role.
            routes = (each for each in request.app.routes if isinstance(each, Route))
            posts = ", ".join(each.path for each in routes if "POST" in (each.methods or ()))
            error = HTTPException(404, f"no such route: this process takes posts at {posts}")
        case RejectedError():
            return json_response(
                {"reason": error.reason, "error": error.detail}, _STATUS[error.reason]
            )
        case ReadOnlyError():
            error = HTTPException(403, str(error))
        case UnavailableError():
            error = HTTPException(503, str(error), {"Retry-After": "5"})
        case ClientDisconnect():
            error = HTTPException(400, "the connection closed in mid-message")
    assert isinstance(error, HTTPException)
    return refusal(error)
