"""The example that relays a real service's feed, to a mock that keeps Zoom's documented rules."""

import json
import re
import runpy
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from harness import PATIENCE, Server, environment, eventually

EXAMPLE = Path(__file__).parents[3] / "ops" / "examples" / "zoom.py"
SIGNED = "id=7&ns=QQ==&expire=86400&spparams=id%2Cns%2Cexpire&signature=hush"


class Meeting(HTTPServer):
    """An earlier captioner has left it at number 41."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), CaptionRequest)
        self.url = f"http://127.0.0.1:{self.server_port}/closedcaption?{SIGNED}"
        self.seq, self.captions = 41, []
        self.faults = []  # for the next requests: a status, or None to take one and not answer

    def answer(self, method, url, content_type, body):
        query = parse_qs(url.query)
        if not query.items() >= parse_qs(SIGNED).items():
            return 403, ""
        if (method, url.path) == ("GET", "/closedcaption/seq"):
            return 200, str(self.seq)
        if (method, url.path) != ("POST", "/closedcaption"):
            return 405, ""
        if "seq" not in query or query.get("lang") != ["de-DE"]:
            return 403, ""
        step = int(query["seq"][0]) - self.seq
        retried = step == 0 and self.captions[-1:] == [body]
        if not (body and content_type.startswith("text/plain") and (step == 1 or retried)):
            return 400, ""
        self.seq += step
        self.captions += [body] * step
        return 200, "2026-03-02T09:00:00.000"


class CaptionRequest(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        request = self.command, urlsplit(self.path), self.headers["Content-Type"], body
        fault = self.server.faults.pop(0) if self.server.faults else 0
        status, text = (fault, "") if fault else self.server.answer(*request)
        if fault is not None:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        """Keep the URL out of the output, which a test reads."""


@pytest.fixture
def meeting():
    with Meeting() as meeting:
        threading.Thread(target=meeting.serve_forever, daemon=True).start()
        yield meeting
        meeting.shutdown()


@contextmanager
def relaying(server, meeting, token):
    env = environment(ZOOM_CAPTION_URL=meeting.url, WORDTIDE_TOKEN=token)
    command = [sys.executable, EXAMPLE, f"{server.url}/v1/feeds/studio/events", "de-DE"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=env, **output) as relay:
        try:
            yield relay
        finally:
            relay.kill()


def say(server, text):
    message = {"text": text, "lang": "de", "close": True}
    return server.post("feeds/studio", message, {"Authorization": "Bearer secret"})[1]["committed"]


def test_each_word_reaches_the_meeting_once_through_failures_and_a_restart(tmp_path, meeting):
    def shown(text):
        eventually(lambda: "".join(meeting.captions) == text, f"the meeting to show {text!r}")

    def is_read():
        return json.loads(server.request("/v1/feeds?token=secret")[1])["feeds"][0]["readers"]

    meeting.faults = [400]  # it has not started
    with Server(tmp_path / "state", "--token", "secret") as server:
        say(server.wait_until_ready(), "vor der sitzung")
        with relaying(server, meeting, "secret") as relay:
            eventually(is_read, "the relay to connect")
            meeting.faults = [503, None, 408]
            shown(said := say(server, "schöne grüße aus köln"))
            eventually(lambda: not meeting.faults, "a retry of what Zoom took without answering")
            assert meeting.seq == 42

            relay.send_signal(signal.SIGSTOP)  # so that it misses what is said next
            address = urlsplit(server.url).netloc
            server.kill()
            with Server(server.state, "--token", "secret", "--listen", address) as again:
                said += say(again.wait_until_ready(), "das wetter") + say(again, "es regnet")
                relay.send_signal(signal.SIGCONT)
                shown(said)
            relay.send_signal(signal.SIGINT)
            assert relay.wait(PATIENCE) == 0
            assert set(relay.stdout) == {"The feed is out of reach; trying again.\n"}


def test_a_wrong_token_ends_the_relay(tmp_path, meeting):
    with (
        Server(tmp_path / "state", "--token", "secret") as server,
        relaying(server.wait_until_ready(), meeting, "wrong") as relay,
    ):
        assert relay.wait(PATIENCE) == 1
        assert "refused with 401" in relay.stdout.read()


@pytest.mark.parametrize("fault", [403, None])
def test_a_lasting_failure_is_reported_without_the_url(meeting, monkeypatch, capsys, fault):
    monkeypatch.setattr("random.uniform", lambda least, most: least)
    meeting.faults = [fault] * 7
    assert runpy.run_path(EXAMPLE)["ask_zoom"]("POST", meeting.url, b"Hallo") is None
    assert re.fullmatch(
        r"Zoom did not take a POST: (status 403|\w+Error)\.\n", capsys.readouterr().err
    )
