"""Decides who may use each route. Every request and WebSocket passes here before it is routed."""

import hashlib
import hmac
import ipaddress
from collections.abc import Collection
from enum import IntEnum
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordtide import WordtideError
from wordtide_stream.web.exchange import refusal
from wordtide_stream.web.views import VIEWS


class Access(IntEnum):
    """What a caller holds, or a route needs. Each level includes those below it."""

    OPEN = 0
    READ = 1
    FULL = 2


# What a feed puts out, which the pages of the allowed origins may read too.
_SHARED = [
    f"/v1/feeds/{{feed}}/{output}"
    for output in ("events", "transcript", "captions.{format}", "segments/{number}.vtt")
]
# Any route that is not listed here needs the full token.
_NEEDS = {
    **{("GET", path): Access.OPEN for path in VIEWS},
    ("GET", "/static/{folder}/{file}"): Access.OPEN,
    ("GET", "/healthz"): Access.OPEN,
    ("GET", "/readyz"): Access.OPEN,
    ("GET", "/metrics"): Access.OPEN,
    ("GET", "/openapi.json"): Access.READ,
    ("GET", "/feeds/{feed}"): Access.READ,
    ("GET", "/v1/choices"): Access.READ,
    ("GET", "/v1/feeds"): Access.READ,
    ("GET", "/v1/feeds/{feed}"): Access.READ,
    **{("GET", path): Access.READ for path in _SHARED},
    ("WEBSOCKET", "/v1/feeds/{feed}/events"): Access.READ,
    ("GET", "/v1/glossary"): Access.READ,
    ("GET", "/v1/names"): Access.READ,
    ("GET", "/v1/read-token"): Access.READ,
    ("GET", "/v1/sources"): Access.READ,
    ("GET", "/v1/status"): Access.READ,
    ("POST", "/v1/briefing"): Access.READ,
    ("POST", "/v1/truecase"): Access.READ,
    ("POST", "/v1/choose"): Access.READ,
    ("POST", "/v1/rewrite"): Access.READ,
    ("POST", "/v1/explain"): Access.READ,
}
_PATTERNS = [(method, compile_path(path)[0], need) for (method, path), need in _NEEDS.items()]
_SHARED_PATTERNS = [compile_path(path)[0] for path in _SHARED]


class ReadOnlyError(WordtideError):
    """A request with the read-only token would have changed something."""

    def __init__(self) -> None:
        super().__init__("the read-only token may not do this: send the full token")


class Tokens:
    """The full token, and the read-only one, which is derived from it unless it is given."""

    def __init__(self, full: str, read: str | None = None) -> None:
        self._full = full
        # The derived token is the same on every replica and after a restart. The hash is a slow
        # one, so that an overlay's address is of little help in guessing the full token.
        self.read = read or (
            hashlib.scrypt(full.encode(), salt=b"wordtide read", n=2**14, r=8, p=1, dklen=16).hex()
        )

    def grant(self, given: bytes) -> Access:
        if hmac.compare_digest(given, self._full.encode()):
            return Access.FULL
        return Access.READ if hmac.compare_digest(given, self.read.encode()) else Access.OPEN


class Guard:
    """Refuses a caller who lacks what the route needs. A route finds the `Access` in `auth`."""

    def __init__(self, app: ASGIApp, tokens: Tokens | None, origins: Collection[str]) -> None:
        self._app, self._tokens = app, tokens
        headers = ["Authorization", "Last-Event-ID", "Cache-Control", "Range"]
        self._sharing = CORSMiddleware(self._guarded, list(origins), ["GET", "HEAD"], headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._sharing if _is_shared(scope) else self._guarded)(scope, receive, send)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        needed = needs(scope.get("method", "WEBSOCKET"), scope["path"])

        async def send_privately(message: Message) -> None:
            if message["type"] in ("http.response.start", "websocket.accept"):
                message.setdefault("headers", [])
                headers = MutableHeaders(scope=message)
                headers["Referrer-Policy"] = "strict-origin"  # since an address may hold a token
                if needed > Access.OPEN:
                    headers["Cache-Control"] = "no-store"
            await send(message)

        answer = self._app
        try:
            scope["auth"] = self._admit(HTTPConnection(scope), needed)
        except HTTPException as error:
            answer = refusal(error)
        await answer(scope, receive, send_privately)

    def _admit(self, caller: HTTPConnection, needed: Access) -> Access:
        host, origin = caller.headers.get("host", ""), caller.headers.get("origin")
        # A site can point its own name at 127.0.0.1, which makes its pages the same origin. A
        # browser always names a host, so a health checker that names none is let in.
        if not self._tokens and host and not is_loopback(_hostname(host)):
            raise HTTPException(403, "without --token, call this service localhost or 127.0.0.1")
        if needed > Access.OPEN and origin and origin.lower().partition("://")[2] != host.lower():
            if not _is_shared(caller.scope):
                raise HTTPException(403, "a web page from another origin may not do this")
            if not self._sharing.is_allowed_origin(origin):
                raise HTTPException(403, "this page's origin is not named in --allow-origin")
        held = max(map(self._tokens.grant, _offered(caller))) if self._tokens else Access.FULL
        if held >= needed:
            return held
        if held is Access.READ:
            raise HTTPException(403, str(ReadOnlyError()))
        advice = "send the header `Authorization: Bearer TOKEN`, or add `?token=TOKEN`"
        raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})


def needs(method: str, path: str) -> Access:
    """Return the access that a request needs."""
    method = "GET" if method == "HEAD" else method
    listed = (need for verb, pattern, need in _PATTERNS if verb == method and pattern.match(path))
    return next(listed, Access.FULL)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_shared(scope: Scope) -> bool:
    reads = scope.get("method", "GET") in ("GET", "HEAD", "OPTIONS")
    return reads and any(pattern.match(scope["path"]) for pattern in _SHARED_PATTERNS)


def _offered(caller: HTTPConnection) -> list[bytes]:
    """Return the tokens in the header and in the query, which is all that a link can carry."""
    scheme, _, bearer = caller.headers.get("authorization", "").partition(" ")
    in_header = bearer if scheme.lower() == "bearer" else ""
    return [in_header.encode("latin-1"), caller.query_params.get("token", "").encode()]


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
