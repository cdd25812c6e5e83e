"""How tokens and keys are fetched and renewed, and what is said of mistakes. No broker runs."""

import json
import logging
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from kafka import errors

from wordtide import WordtideError
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.core.rejection import UnavailableError
from wordtide_stream.kafka import iam, oauth
from wordtide_stream.kafka.connecting import connect
from wordtide_stream.kafka.settings import OAuthClient

SASL = "--kafka-protocol SASL_SSL --kafka-mechanism"
CLIENT = "OAUTHBEARER --kafka-oauth-client-id me --kafka-oauth-client-secret s3cret"
OAUTH = f"{SASL} {CLIENT} --kafka-oauth-url"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    monkeypatch.setattr(oauth, "time", clock)
    return clock


@pytest.fixture
def tokens(endpoint, certificate):
    return oauth.OAuthTokens(
        OAuthClient(endpoint.url, endpoint.id, endpoint.secret), str(certificate)
    )


def test_threads_share_a_token_until_three_quarters_of_its_life(endpoint, tokens, clock):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: tokens.current(), range(8))) == set(endpoint.granted)
    clock.now += 2_690
    assert [tokens.current()] == endpoint.granted
    clock.now += 20
    assert tokens.current() == endpoint.granted[1]


def test_the_last_token_serves_through_an_outage_until_it_expires(endpoint, tokens, clock, caplog):
    first = tokens.current()
    endpoint.reply = 503, ""
    for seconds in (3_000, 0, 500):
        clock.now += seconds
        assert tokens.current() == first
    assert (endpoint.asked, caplog.text.count("answered 503")) == (3, 1)
    clock.now += 101
    with pytest.raises(UnavailableError, match="answered 503"):
        tokens.current()
    endpoint.reply, clock.now = None, clock.now + 2
    assert tokens.current() == endpoint.granted[1]


@pytest.mark.parametrize(("life", "seconds"), [({"expires_in": "400"}, 300), ({}, 45)])
def test_a_life_may_be_given_as_text_or_not_at_all(endpoint, tokens, clock, life, seconds):
    endpoint.reply = 200, json.dumps({"access_token": "opaque", **life})
    for step, asked in [(0, 1), (seconds - 1, 1), (2, 2)]:
        clock.now += step
        assert (tokens.current(), endpoint.asked) == ("opaque", asked)


@pytest.mark.parametrize(
    "reply",
    [(200, "<html>"), (200, '{"access_token": "s3cret\\u0001"}'), (302, ""), (404, ""), (429, "")],
)
def test_an_answer_without_a_token_is_neither_followed_nor_shown(endpoint, tokens, reply):
    endpoint.reply = reply
    with pytest.raises(
        UnavailableError, match=f"answered {reply[0]}.*--kafka-oauth-url$"
    ) as caught:
        tokens.current()
    assert "s3cret" not in str(caught.value)


def test_a_wrong_secret_is_final_and_is_not_repeated(endpoint, certificate):
    tokens = oauth.OAuthTokens(OAuthClient(endpoint.url, endpoint.id, "hunter2"), str(certificate))
    with pytest.raises(WordtideError, match=r"\(invalid_client: no \*\*\*\)") as caught:
        tokens.current()
    assert caught.type is WordtideError


def test_the_secret_goes_to_no_endpoint_that_is_not_trusted(endpoint):
    with pytest.raises(UnavailableError, match="certificate"):
        oauth.OAuthTokens(OAuthClient(endpoint.url, endpoint.id, endpoint.secret), None).current()
    assert endpoint.asked == 0


def test_an_endpoint_that_is_silent_is_given_up_on(monkeypatch):
    monkeypatch.setattr(oauth, "_TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/token?key=s3cret"
        with pytest.raises(UnavailableError, match=r"cannot reach .*/token \(timed out"):
            oauth.OAuthTokens(OAuthClient(url, "me", "s3cret"), None).current()


@pytest.mark.parametrize(
    ("first", "final"),
    [(errors.SaslAuthenticationFailedError("no"), True), (errors.KafkaConnectionError(), False)],
)
def test_an_attempt_that_the_deadline_cuts_short_hides_no_refusal(first, final):
    def bootstrap(**_):
        for failure in (first, errors.KafkaConnectionError(), errors.RequestTimedOutError()):
            logging.getLogger("kafka.net.manager").warning("Bootstrap failed: %s", failure)
        raise errors.KafkaTimeoutError

    with pytest.raises(WordtideError) as caught:
        connect(bootstrap, {"bootstrap_servers": "unused:1"})
    assert isinstance(caught.value, UnavailableError) != final


@pytest.fixture
def aws(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"AWS_{name}", value)

    return set_variables


@pytest.mark.parametrize(
    ("servers", "region"),
    [
        ("b-1.news.abc123.c2.kafka.us-east-1.amazonaws.com:9098", "us-east-1"),
        ("boot-abc123.c1.kafka-serverless.eu-north-1.amazonaws.com:9098", "eu-north-1"),
        ("kafka.internal:9098", "sa-east-1"),
    ],
)
def test_the_region_is_the_brokers_own_if_their_address_says_it(aws, servers, region):
    aws(REGION="sa-east-1", ACCESS_KEY_ID="A", SECRET_ACCESS_KEY="s3cret")
    assert iam.Keys(servers).current()["region"] == region


def test_temporary_keys_are_renewed_before_they_expire(aws):
    soon = (datetime.now(UTC) + timedelta(minutes=5)).isoformat()
    aws(REGION="sa-east-1", ACCESS_KEY_ID="A", SECRET_ACCESS_KEY="a", CREDENTIAL_EXPIRATION=soon)
    keys = iam.Keys("unused:1")
    assert keys.current()["access_key"] == "A"
    aws(ACCESS_KEY_ID="B")
    assert keys.current()["access_key"] == "B"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "set AWS_REGION"),
        ({"PROFILE": "nobody"}, r"profile \(nobody\) could not be found"),
        ({"REGION": "sa-east-1"}, "found no AWS credentials"),
        ({"REGION": "sa-east-1", "ACCESS_KEY_ID": "A"}, "AWS_SECRET_ACCESS_KEY"),
    ],
)
def test_what_iam_lacks_is_named(aws, variables, cause):
    aws(**variables)
    with pytest.raises(WordtideError, match=cause):
        iam.Keys("unused:1").current()


def test_iam_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setattr(iam, "find_spec", lambda _: None)
    with pytest.raises(WordtideError, match=r"wordtide\[aws\]"):
        iam.Keys("unused:1")


def parse(flags):
    """Give the flags to a command that only prints its settings."""
    command = click.command()(kafka_options(lambda kafka: click.echo(repr(kafka))))
    return CliRunner().invoke(command, ["--kafka", "unused:1", *flags.split()])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--kafka-mechanism OAUTHBEARER", "--kafka-protocol SASL_SSL"),
        ("--kafka-oauth-scope kafka", "--kafka-mechanism"),
        ("--kafka-protocol SASL_SSL", "--kafka-mechanism"),
        (f"{SASL} PLAIN --kafka-username me", "PLAIN needs --kafka-password"),
        (f"{SASL} {CLIENT}", "OAUTHBEARER needs --kafka-oauth-url"),
        (f"{SASL} AWS_MSK_IAM --kafka-password s3cret", "does not use --kafka-password"),
        ("--kafka-protocol SASL_PLAINTEXT --kafka-mechanism AWS_MSK_IAM", "SASL_SSL"),
        ("--kafka-key-password s3cret", "certificates need"),
        (f"{OAUTH} login.example/token", "must be like https://"),
        (f"{OAUTH} https://me:s3cret@login.example/token", "with no password"),
        (f"{OAUTH} https://login.example:99999/token", "must be like https://"),
        (f"{OAUTH} http://login.example/token", "unencrypted"),
        (f"{OAUTH} https://login.example --kafka-oauth-extension lkc-1", "logicalCluster="),
        (f"{OAUTH} https://login.example --kafka-oauth-extension auth=x", "not auth"),
    ],
)
def test_half_a_login_is_wrong_usage(flags, cause):
    result = parse(flags)
    assert (result.exit_code, cause in result.output) == (2, True), result.output
    assert "s3cret" not in result.output


@pytest.mark.parametrize(
    "flags",
    [
        f"{SASL} SCRAM-SHA-512 --kafka-username me --kafka-password s3cret",
        f"{OAUTH} https://login.example/a/token?b=c --kafka-oauth-extension a=b",
        f"{OAUTH} http://[::1]:8080/token",
        f"--kafka-protocol SASL_PLAINTEXT --kafka-mechanism {CLIENT} --kafka-oauth-url http://idp",
    ],
)
def test_a_whole_login_is_taken_and_its_settings_show_no_secret(flags):
    result = parse(flags)
    assert (result.exit_code, "s3cret" in result.output) == (0, False), result.output
