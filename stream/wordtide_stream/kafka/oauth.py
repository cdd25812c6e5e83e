"""Fetches the tokens for OAUTHBEARER, by OAuth's client credentials grant (RFC 6749, 4.4)."""

import base64
import http.client
import logging
import math
import ssl
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote_plus, urlencode

import msgspec

from wordtide import WordtideError
from wordtide_stream.kafka.connecting import UnreachableError
from wordtide_stream.kafka.settings import OAuthClient

_logger = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 5.0
_RETRY_SECONDS = 1.0  # after a failure, so that waiting threads do not each time out in turn
# A token is renewed at this share of its life. Connections log in again from 0.85.
_RENEW_AFTER = 0.75
_REPLY_BYTES = 2**20
_REFUSALS = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNAUTHORIZED)


class _Grant(msgspec.Struct):
    access_token: Annotated[str, msgspec.Meta(pattern=r"^[!-~]+\Z")]
    expires_in: Annotated[float, msgspec.Meta(gt=0)] = 60.0


class _Denial(msgspec.Struct):
    error: str
    error_description: str | None = None


class OAuthTokens:
    """A cache of one token. If renewing a token fails, the old one serves until it expires."""

    def __init__(self, client: OAuthClient, ca_file: str | None) -> None:
        self._client = client
        self._opener = _opener(ca_file)
        self._lock = threading.Lock()
        self._token = ""
        self._failure: WordtideError | None = None
        # These go by the wall clock, as the token does: the other stops while a machine sleeps.
        self._renew_at = self._expires_at = -math.inf

    def current(self) -> str:
        with self._lock:
            if time.time() >= self._renew_at:
                self._renew()
            if self._failure and time.time() >= self._expires_at:
                raise type(self._failure)(*self._failure.args)
            return self._token

    def discard(self) -> None:
        """Forget the token that a broker has refused, so that a new one is fetched."""
        with self._lock:
            self._renew_at = self._expires_at = -math.inf

    def _renew(self) -> None:
        asked_at = time.time()
        try:
            grant = self._fetch()
        except WordtideError as error:
            if not self._failure and time.time() < self._expires_at:
                _logger.warning("%s; the last token serves until it expires", error)
            self._failure, self._renew_at = error, time.time() + _RETRY_SECONDS
        else:
            self._token, self._failure = grant.access_token, None
            self._renew_at = asked_at + grant.expires_in * _RENEW_AFTER
            self._expires_at = asked_at + grant.expires_in

    def _fetch(self) -> _Grant:
        where = f"the token endpoint {self._client.url.partition('?')[0]}"
        try:
            with self._opener.open(self._request(), timeout=_TIMEOUT_SECONDS) as response:
                status, body = response.status, response.read(_REPLY_BYTES)
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            raise UnreachableError(f"cannot reach {where} ({cause})") from error
        if status in _REFUSALS:
            raise WordtideError(
                f"{where} refused us ({self._denial(body) or status}): check "
                "--kafka-oauth-client-id, --kafka-oauth-client-secret and --kafka-oauth-scope"
            )
        if status == HTTPStatus.OK:
            with suppress(msgspec.DecodeError):  # Some endpoints give `expires_in` as a string.
                return msgspec.json.decode(body, type=_Grant, strict=False)
        raise UnreachableError(
            f"{where} answered {status} with no token: if that lasts, check --kafka-oauth-url"
        )

    def _request(self) -> urllib.request.Request:
        client = self._client
        scope = {"scope": client.scope} if client.scope else {}
        form = urlencode({"grant_type": "client_credentials", **scope})
        login = base64.b64encode(f"{quote_plus(client.id)}:{quote_plus(client.secret)}".encode())
        headers = {"Authorization": f"Basic {login.decode()}", "Accept": "application/json"}
        return urllib.request.Request(client.url, form.encode(), headers)

    def _denial(self, body: bytes) -> str | None:
        """Return the endpoint's reason for a refusal, without our secret if it quotes that."""
        try:
            denial = msgspec.json.decode(body, type=_Denial)
        except msgspec.DecodeError:
            return None
        reason = ": ".join(filter(None, [denial.error, denial.error_description]))
        for secret in (self._client.secret, quote_plus(self._client.secret)):
            reason = reason.replace(secret, "***")
        return " ".join(reason.split())[:300]


def _opener(ca_file: str | None) -> urllib.request.OpenerDirector:
    """Return an HTTP client that shows the secret to no other host.

    It follows no redirect, and uses a proxy only for HTTPS, which the proxy cannot read.
    """
    trusted = ssl.create_default_context()
    if ca_file:
        trusted.load_verify_locations(ca_file)
    proxies = {kind: url for kind, url in urllib.request.getproxies().items() if kind == "https"}
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler(proxies))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler(context=trusted))
    return opener
