"""The service without Kafka, over HTTP."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

import corpus
from harness import Server, eventually, run
from wordtide_stream.core import limits


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("http") / "state", "--blank") as server:
        server.wait_until_ready()
        for page in corpus.english(60) + corpus.japanese(40):
            assert server.post("pages", page)[0] == 202
        yield server
        server.stop()


def truecase(server, text, **fields):
    status, result = server.post("truecase", {"text": text, **fields})
    assert status == 200, result
    return result


def test_a_page_shows_in_the_very_next_caption(server):
    assert "ZorVania" not in truecase(server, "we met zorvania")["text"]
    receipts = [server.post("pages", page)[1] for page in corpus.about("ZorVania")]
    result = truecase(server, "we met zorvania", id="x", unknown_field=1)
    assert result == {
        "id": "x",
        "text": "We met ZorVania",
        "stable": 15,
        "model": receipts[-1]["position"],
        "lang": "en",
    }


def test_a_page_with_nothing_to_teach_is_skipped_and_counted(server):
    (page,) = corpus.english(1, seed=9)
    assert "skipped" not in server.post("pages", page)[1]
    recrawled = {**page, "id": "again", "time": "2030-01-01"}
    assert server.post("pages", recrawled)[1]["skipped"] == "duplicate"
    assert server.post("pages", {"text": " ", "lang": "en"}) == (202, {"skipped": "no_text"})
    assert server.metric("wordtide_pages_skipped_total", reason="duplicate") == 1


def test_a_spelling_holds_at_once_until_it_is_removed(server):
    lesson = {"lang": "EN-gb", "spelling": "deVries-iTech"}
    assert server.post("feedback", lesson)[0] == 202
    assert truecase(server, "we met devries-itech")["text"] == "We met deVries-iTech"
    assert server.post("feedback", {**lesson, "remove": True})[0] == 202
    assert "iTech" not in truecase(server, "we met devries-itech")["text"]


def test_the_teach_command_reaches_a_running_service(server):
    run("teach", "--state", server.state, "--lang", "en", "van der Berg")
    eventually(lambda: truecase(server, "we met van der berg")["text"] == "We met van der Berg")


def test_a_labelled_word_obeys_its_label(server):
    for appropriate in (False, True):
        server.post("feedback", {"word": "書類", "topic": "Ｂusiness", "appropriate": appropriate})
        _, result = server.post("choose", {"text": "その書類だ。", "topic": "business", "id": 1})
        assert (result["id"], result["topic"]) == (1, "business")
        assert [(w["start"], w["appropriate"]) for w in result["words"]] == [(2, appropriate)]


def test_a_rewrite_follows_the_pairs_that_are_taught_and_removed(server):
    def rewrite(**fields):
        return server.post("rewrite", {"text": "本日、本を購入した。", "id": 1, **fields})[1]

    result = rewrite(polite=True)
    assert (result["id"], result["text"]) == (1, "今日、本を買いました。")
    assert [(e["start"], e["end"], e["applied"]) for e in result["edits"]] == [(0, 2, 1), (5, 9, 1)]
    server.post("feedback", {"word": "購入する", "say": "求める", "topic": "Shops"})
    server.post("feedback", {"word": "本日", "say": "本日"})
    assert rewrite(topic="shops")["text"] == "本日、本を求めた。"
    assert rewrite(topic="news")["text"] == "本日、本を買った。"
    server.post("feedback", {"word": "本日", "remove": True})
    assert rewrite(topic="shops")["text"] == "今日、本を求めた。"


def test_feeds_continue_their_own_sentences(server):
    assert truecase(server, "on monday we met", feed="a")["text"] == "On Monday we met"
    assert truecase(server, "the trains", feed="b")["text"] == "The trains"
    assert truecase(server, "the trains", feed="a")["text"] == "the trains"


def test_confidence_and_kept_capitals_are_there_on_request(server):
    result = truecase(server, "we met NeverSeen", confidence=True, keep_capitals=True)
    assert result["text"] == "We met NeverSeen"
    assert [(word["start"], word["end"]) for word in result["words"]] == [(0, 2), (3, 6), (7, 16)]
    assert all(0 < word["confidence"] <= 1 for word in result["words"])


def test_captions_are_answered_while_pages_are_learned(server):
    with ThreadPoolExecutor(4) as pool:
        posts = [pool.submit(server.post, "pages", page) for page in corpus.english(60, seed=2)]
        texts = {truecase(server, "we met maria silva in osaka")["text"] for _ in range(60)}
    assert texts == {"We met Maria Silva in Osaka"}
    assert {post.result()[0] for post in posts} == {202}


@pytest.mark.parametrize(
    ("route", "message", "status", "cause"),
    [
        ("pages", b"{", 400, "truncated"),
        ("pages", {"title": "no body"}, 400, "text"),
        ("pages", {"text": "Hello there.", "time": "last Tuesday"}, 400, "last Tuesday"),
        ("feedback", {"spelling": "QuorVex"}, 400, "`lang`"),
        ("feedback", {"word": "当該", "appropriate": "no"}, 400, "appropriate"),
        ("feedback", {"lang": "ko", "spelling": "QuorVex"}, 400, "capitals"),
        ("feedback", {"lang": "en", "spelling": "東京"}, 400, "is Japanese"),
        ("truecase", b"", 400, "truncated"),
        ("truecase", b'{"text": "\xff"}', 400, "UTF-8"),
        ("truecase", {"text": ["a"]}, 400, "$.text"),
        ("truecase", {"text": "a", "lang": "no such"}, 400, "no such"),
        ("truecase", {"text": "a", "lang": "de"}, 422, "only for: en"),
        ("truecase", {"text": "a" * (limits.REQUEST_CHARACTERS + 1)}, 413, "200,000"),
        ("truecase", b'{"x": ' + b"[" * 100_000, 413, "nested"),
        ("choose", {"text": "雨", "candidates": ["a"]}, 400, "candidates"),
        ("rewrite", {"text": "雨", "polite": "yes"}, 400, "polite"),
        ("feedback", {"word": "雨", "say": "あ\nめ"}, 400, "one line"),
        ("feedback", {"word": "雨", "say": "あめ", "appropriate": True}, 400, "or `say`"),
        ("nothing", {}, 404, "posts at /v1/pages, /v1/feedback, /v1/truecase, /v1/choose"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_message_is_refused_with_its_cause(server, route, message, status, cause):
    answered, failure = server.post(route, message)
    assert answered == status
    assert cause in failure["error"]


def test_an_oversized_body_is_refused_before_it_is_read(server):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("POST", "/v1/pages", headers={"Content-Length": limits.MESSAGE_BYTES + 1})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Origin": "http://rebound.example", "Host": "rebound.example"},
    ],
)
@pytest.mark.parametrize("route", ["pages", "feedback", "truecase"])
def test_a_web_page_from_another_origin_cannot_post(server, route, headers):
    assert server.post(route, {"text": "Hello."}, headers)[0] == 403


def test_the_dashboard_may_post_to_its_own_origin(server):
    assert server.post("truecase", {"text": "hello"}, {"Origin": server.url})[0] == 200


def test_the_openapi_document_is_valid_and_true_of_the_answers(server):
    document = json.loads(server.request("/openapi.json")[1])
    validate(document)
    for path, operations in document["paths"].items():
        assert "post" in operations or "{feed}" in path or server.request(path)[0] == 200
    for name, message in [
        ("pages", corpus.english(1, seed=3)[0]),
        ("feedback", {"word": "雨", "appropriate": True}),
        ("truecase", {"text": "we met", "confidence": True}),
        ("choose", {"text": "当該会社だ。", "candidates": {"当該": ["その"]}}),
        ("rewrite", {"text": "会社において開始する。", "polite": True}),
    ]:
        operation = document["paths"][f"/v1/{name}"]["post"]
        status, result = server.post(name, message)
        for part, value in [
            (operation["requestBody"], message),
            (operation["responses"][str(status)], result),
        ]:
            schema = part["content"]["application/json"]["schema"]
            Draft202012Validator({**schema, "components": document["components"]}).validate(value)


def test_it_will_not_listen_beyond_loopback_without_a_token(tmp_path):
    refused = run("serve", "--state", tmp_path, "--listen", "0.0.0.0:0", status=2)
    assert "WORDTIDE_TOKEN" in refused.stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        refused = run("serve", "--state", tmp_path, "--listen", address, status=1)
    assert f"{address} (Address already in use): choose" in refused.stderr
