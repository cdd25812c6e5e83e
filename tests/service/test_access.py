"""Who may use each route: with no token set, and with the full token, the read-only one or none."""

import json
import logging
import socket
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest
from starlette.responses import Response
from starlette.routing import Route
from websockets.sync.client import connect

from harness import PATIENCE, Server, run
from wordtide_stream.service import ServiceSettings, running
from wordtide_stream.web import guard
from wordtide_stream.web.app import build_app
from wordtide_stream.web.server import WebServer

FULL, READ = "full-sécret", "read+secret"
OPEN = {"/", "/desk", "/editor", "/healthz", "/readyz", "/metrics"}
CHANGING = {"POST /v1/pages", "POST /v1/feedback", "POST /v1/feeds/a", "WEBSOCKET /v1/feeds/a"}
CHANGING |= {"POST /v1/feeds/a/corrections", "POST /v1/feeds/a/options", "DELETE /v1/feeds/a"}
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
REFUSED = (401, 403)


def bearer(token):
    return {"Authorization": f"Bearer {token}".encode()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {"WORDTIDE_TOKEN": FULL, "WORDTIDE_READ_TOKEN": READ}
    with Server(tmp_path_factory.mktemp("access") / "state", "--blank", env=env) as server:
        page = {"text": "We met in Lisbon all day.", "lang": "en", "url": "https://crawled.example"}
        position = server.wait_until_ready().post("pages", page, bearer(FULL))[1]["position"]
        server.wait_for_metric("wordtide_log_position", position)
        yield server
        server.stop()
        assert "cret" not in server.log  # which is the end of both tokens, however they are encoded


@pytest.fixture(scope="module")
def tokenless(tmp_path_factory):
    settings = ServiceSettings(tmp_path_factory.mktemp("open"), True, listen=("127.0.0.1", 0))
    with running(settings, threading.Event()) as service:
        service.supervise(until_ready=True)
        yield service


@pytest.fixture(scope="module")
def routes(tokenless):
    """Every method and path that the router has, so that a new route is tested as well."""
    app = build_app(tokenless.writer, tokenless.answerer, tokenless.metrics, None)
    found = {
        f"{method} {route.path_format.format(feed='a', number=0)}"
        for route in app.routes
        for method in getattr(route, "methods", ["WEBSOCKET"])
    }
    assert found > CHANGING
    return found


def call(url, route, headers=None, query=""):
    """Return the response, of which only the status and the headers are read."""
    method, path = route.split()
    if method == "WEBSOCKET":
        method, headers = "GET", HANDSHAKE | (headers or {})
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)) as connection:
        connection.request(method, path + query, headers=headers or {})
        with connection.getresponse() as response:
            return response


def refused(url, routes, headers=None, query=""):
    statuses = {route: call(url, route, headers, query).status for route in routes}
    assert max(statuses.values()) < 500
    return {route: status for route, status in statuses.items() if status in REFUSED}


def guarded(routes):
    return {each for each in routes if each.split()[1] not in OPEN and " /static/" not in each}


@pytest.mark.parametrize(
    ("headers", "query"),
    [({}, ""), ({}, "?token="), (bearer(""), ""), (bearer(FULL[:-1]), f"?token={quote(READ)}x")],
)
def test_without_the_token_only_health_metrics_and_files_answer(server, routes, headers, query):
    assert refused(server.url, routes, headers, query) == dict.fromkeys(guarded(routes), 401)


@pytest.mark.parametrize(("token", "denied"), [(FULL, set()), (READ, CHANGING)])
def test_the_full_token_opens_all_and_the_other_what_changes_nothing(server, routes, token, denied):
    in_header = refused(server.url, routes, bearer(token))
    in_query = refused(server.url, routes, query=f"?token={quote(token)}")
    assert in_header == in_query == dict.fromkeys(denied, 403)


def test_the_openapi_document_names_the_tokens_that_each_route_takes(server):
    document = json.loads(server.request("/openapi.json", headers=bearer(READ))[1])
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path.format(feed='a', number=0)}"
            named = {name for each in operation["security"] for name in each}
            assert bool(named) == bool(refused(server.url, [route])), route
            assert (named == {"token"}) == bool(refused(server.url, [route], bearer(READ))), route


def test_the_read_only_token_asks_but_touches_no_feed_and_no_figure(server):
    def truecase(token, text, headers=None, **fields):
        message = {"text": text, "lang": "en", **fields}
        status, result = server.post("truecase", message, bearer(token) | (headers or {}))
        return result["text"] if status == 200 else status

    assert truecase(FULL, "we met", feed="on air") == "We met"
    counted = server.metric("wordtide_request_duration_seconds_count")
    assert truecase(READ, "we met in lisbon") == "We met in Lisbon"
    for feed in "on air", "new", 0:
        assert truecase(READ, "all day.", feed=feed) == 403
        assert truecase(READ, "all day.", {"Wordtide-Trial": "1"}, feed=feed, final=False) == 403
    assert server.metric("wordtide_request_duration_seconds_count") == counted
    assert truecase(FULL, "in lisbon", feed="on air") == "in Lisbon"
    assert truecase(FULL, "we met", feed="new") == "We met"


def test_no_answer_lets_a_token_into_a_referer_or_a_cache(server, routes):
    for route in routes - CHANGING:
        headers = call(server.url, route, query=f"?token={quote(READ)}").headers
        assert headers["Referrer-Policy"] == "strict-origin", route
        assert (headers["Cache-Control"] == "no-store") == (route in guarded(routes)), route


def test_a_websockets_token_is_not_logged_even_if_everything_else_is(tokenless, caplog):
    with caplog.at_level(logging.INFO):
        url = f"ws{tokenless.url.removeprefix('http')}/v1/feeds/a?token=secret"
        with connect(url, proxy=None):
            pass
    assert "secret" not in caplog.text


@contextmanager
def serving(app):
    stopping = threading.Event()
    web = WebServer(app, "127.0.0.1", 0, stopping)
    web.start()
    try:
        yield web.url
    finally:
        web.finish()
        stopping.set()
        web.join()


def test_a_new_route_needs_the_full_token(tokenless):
    app = build_app(None, None, tokenless.metrics, guard.Tokens(FULL, READ))
    app.routes.append(Route("/v1/new", lambda _: Response()))
    with serving(app) as url:
        statuses = [call(url, "GET /v1/new", bearer(token)).status for token in ("", READ, FULL)]
    assert statuses == [401, 403, 200]


def test_the_derived_token_only_reads_and_lasts_until_another_is_chosen():
    derived = guard.Tokens(FULL).read.encode()
    assert guard.Tokens(FULL).grant(derived) is guard.Access.READ
    assert guard.Tokens(FULL, READ).grant(derived) is guard.Access.OPEN
    assert guard.Tokens("another").grant(derived) is guard.Access.OPEN


@pytest.mark.parametrize(("flags", "cause"), [([], "by itself"), (["--token", READ], "differ")])
def test_a_read_only_token_that_would_be_none_is_refused(tmp_path, flags, cause):
    done = run("serve", "--state", tmp_path, "--read-token", READ, *flags, status=2)
    assert cause in done.stderr


@pytest.mark.parametrize("host", ["rebound.example", "localhost.rebound.example:8765", "[::1"])
def test_with_no_token_every_route_refuses_a_foreign_host(tokenless, routes, host):
    assert refused(tokenless.url, routes, {"Host": host}) == dict.fromkeys(routes, 403)


@pytest.mark.parametrize("host", ["LocalHost:8765", "127.0.0.1", "[::1]:8765"])
def test_with_no_token_every_route_answers_to_loopback_names(tokenless, routes, host):
    assert not refused(tokenless.url, routes, {"Host": host})


def test_a_health_checker_may_name_no_host(tokenless):
    with socket.create_connection(("127.0.0.1", urlsplit(tokenless.url).port), PATIENCE) as client:
        client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 200")


def test_with_a_token_any_host_will_do_but_no_other_origin(server, routes):
    headers = bearer(FULL) | {"Host": "captions.example", "Origin": "https://captions.example"}
    assert not refused(server.url, routes, headers)
    headers["Origin"] = "https://elsewhere.example"
    assert refused(server.url, routes, headers) == dict.fromkeys(guarded(routes), 403)


def test_the_read_only_token_cannot_read_what_is_masked_or_a_script(server):
    server.post("feeds/court/options", {"lang": "en", "mask": "Okafor"}, bearer(FULL))
    assert "Okafor" in server.request("/v1/feeds/court", headers=bearer(FULL))[1]
    assert "Okafor" not in server.request("/v1/feeds/court", headers=bearer(READ))[1]
    server.post("pages", {"text": "今日は友達と会った。", "lang": "ja"}, bearer(FULL))
    assert server.post("rewrite", {"text": "3/5(金)に公表する。"}, bearer(FULL))[1]["edits"]
    assert server.metric("wordtide_edits_total")
    assert "3/5" not in server.request("/v1/status", headers=bearer(READ))[1]
