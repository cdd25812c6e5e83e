"""Decides who may post: keeps web pages out, and strangers too when there is a token."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_origin(request: Request, token: str | None) -> None:
    """Refuse a post that a page from another site has made a visitor's browser send."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if origin is not None and origin.lower().partition("://")[2] != host.lower():
        raise HTTPException(403, "a web page from another origin may not post here")
    # A site can also point its own name at 127.0.0.1, which makes its pages the same origin.
    if token is None and not is_loopback(_hostname(host)):
        raise HTTPException(403, "without --token, post to localhost or 127.0.0.1 by that name")


def check_token(request: Request, token: str | None) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token is not None and not (
        scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), token.encode())
    ):
        raise HTTPException(
            401, "send the header `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"}
        )


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
