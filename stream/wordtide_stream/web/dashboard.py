"""The built-in page: its three files, and the figures that it polls."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wordtide_stream.watch import Watch

_ASSETS = {
    "/": ("index.html", "text/html"),
    "/static/style.css": ("style.css", "text/css"),
    "/static/icon.svg": ("icon.svg", "image/svg+xml"),
}

# The page shows words from anywhere on the web. Trusted Types makes the browser itself refuse to
# treat a string as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def routes(watch: Watch | None, health: Callable[[], dict[str, Any]]) -> list[Route]:
    """Return the page's routes. A process that only ingests has no `watch`."""

    def status(_: Request) -> Response:
        figures = watch.report() if watch else {"languages": None}
        body = msgspec.json.encode({"health": health(), **figures})
        return Response(body, headers=_HEADERS, media_type="application/json")

    assets = [_asset(path, name, media_type) for path, (name, media_type) in _ASSETS.items()]
    return [*assets, Route("/v1/status", status)]


def _asset(path: str, name: str, media_type: str) -> Route:
    body = files(__package__).joinpath("static", name).read_bytes()

    async def serve(_: Request) -> Response:
        return Response(body, headers=_HEADERS, media_type=media_type)

    return Route(path, serve)
