"""The built-in pages: their files, and the status that they poll."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wordtide_stream.learning.watch import Watch

_STATIC = Path(__file__).with_name("static")
VIEWS = {"/": "monitor", "/desk": "desk", "/editor": "editor"}
"""Each page's address and folder. They hold no data, so they are served without a token."""
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# The pages show words from anywhere on the web. Trusted Types makes the browser itself refuse to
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
    """Return the pages' routes. A process that only ingests has no `watch`."""

    def status(_: Request) -> Response:
        figures = watch.report() if watch else {"languages": None}
        body = msgspec.json.encode({"health": health(), **figures})
        return Response(body, headers=_HEADERS, media_type="application/json")

    files = (file for file in _STATIC.rglob("*") if file.suffix in _MEDIA_TYPES)
    names = [file.relative_to(_STATIC).as_posix() for file in files if file.suffix != ".html"]
    return [
        *(asset(path, f"{folder}/index.html") for path, folder in VIEWS.items()),
        *(asset(f"/static/{name}", name) for name in names),
        Route("/v1/status", status),
    ]


def asset(path: str, name: str) -> Route:
    """Return a route that serves one of the static files."""
    file = _STATIC / name
    body = file.read_bytes()

    async def serve(_: Request) -> Response:
        return Response(body, headers=_HEADERS, media_type=_MEDIA_TYPES[file.suffix])

    return Route(path, serve)
