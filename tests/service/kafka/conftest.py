"""Mocks, on loopback, of the services that vouch for a client of Kafka."""

import base64
import json
import os
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus

import pytest
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials


@contextmanager
def listening(mock, certificate=None):
    """Serve a mock, whose `answer` gives a status and a body for a post's headers and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posted = self.rfile.read(int(self.headers["Content-Length"]))
            status, body = mock.answer(self.headers, posted.decode())
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        mock.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/token"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield mock
        server.shutdown()


class TokenEndpoint:
    """Grants unsigned JSON web tokens to one client, unless `reply` is set to answer otherwise."""

    id, secret = "word tide", "s3cret+:%/é"

    def __init__(self):
        self.seconds, self.reply, self.asked, self.granted = 3_600, None, 0, []

    def answer(self, headers, posted):
        self.asked += 1
        if self.reply:
            return self.reply
        form = dict(parse_qsl(posted))
        login = base64.b64decode(headers["Authorization"].removeprefix("Basic ")).decode()
        id, secret = map(unquote_plus, login.split(":"))
        if (id, secret, form["grant_type"]) != (self.id, self.secret, "client_credentials"):
            return 401, json.dumps({"error": "invalid_client", "error_description": f"no {secret}"})
        scopes = form.get("scope", "").split()
        claims = {"sub": id, "exp": time.time() + self.seconds, "scope": scopes}
        parts = [
            base64.urlsafe_b64encode(json.dumps(p).encode()) for p in ({"alg": "none"}, claims)
        ]
        self.granted.append("".join(f"{part.decode().rstrip('=')}." for part in parts))
        return 200, json.dumps({"access_token": self.granted[-1], "expires_in": self.seconds})


class Iam:
    """Checks a request to connect with botocore's signer, which kafka-python does not use."""

    region = "eu-west-3"

    def __init__(self):
        self.keys, self.accepted = {}, []

    def issue(self, name):
        """Return the variables that hold new temporary keys, which are a principal of their own."""
        self.keys[name] = keys = Credentials(name, f"secret/of+{name}", f"session/of+{name}=")
        return {
            "AWS_ACCESS_KEY_ID": keys.access_key,
            "AWS_SECRET_ACCESS_KEY": keys.secret_key,
            "AWS_SESSION_TOKEN": keys.token,
        }

    def answer(self, _, posted):
        signed = json.loads(posted)
        keys = self.keys.get(signed["x-amz-credential"].partition("/")[0])
        if not keys or signed.get("x-amz-security-token") != keys.token:
            return 403, ""
        request = AWSRequest("GET", "https://127.0.0.1/?Action=kafka-cluster%3AConnect")
        request.context["timestamp"] = signed["x-amz-date"]
        signer = SigV4QueryAuth(keys, "kafka-cluster", self.region, expires=900)
        signer._modify_request_before_signing(request)
        text = signer.string_to_sign(request, signer.canonical_request(request))
        if signer.signature(text, request) != signed["x-amz-signature"]:
            return 403, ""
        self.accepted.append(keys.access_key)
        return 200, keys.access_key


@pytest.fixture(autouse=True)
def _no_real_credentials(monkeypatch):
    """Keep botocore from this machine's keys and its metadata address, and mocks from a proxy."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A PEM file with a self-signed certificate for 127.0.0.1, and its key."""
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "-"]
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", "req", "-x509", *key, *subject]
    path.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return path


@pytest.fixture
def endpoint(certificate):
    with listening(TokenEndpoint(), certificate) as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def iam():
    with listening(Iam()) as iam:
        yield iam
