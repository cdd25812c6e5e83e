"""Caption feeds of a real service: written by POST and WebSocket, and read in every way."""

import json
import re
import socket
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, IncompleteRead
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from feeding import letters
from harness import PATIENCE, Server, eventually
from wordtide_stream.core import limits

TOKEN = {"Authorization": "Bearer secret"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("feeds") / "state", "--token", "secret") as server:
        yield server.wait_until_ready()
        server.stop()


def post(server, feed, message):
    status, result = server.post(f"feeds/{feed}", message, TOKEN)
    assert status == 200, result
    return result


def say(server, feed, text):
    return post(server, feed, {"text": text, "lang": "en", "close": True})


def websocket(server, feed, headers=TOKEN, **options):
    url = f"ws{server.url.removeprefix('http')}/v1/feeds/{feed}"
    return connect(url, additional_headers=headers, proxy=None, open_timeout=PATIENCE, **options)


def ask(feed, message):
    feed.send(json.dumps(message))
    return json.loads(feed.recv(PATIENCE))


@contextmanager
def events(server, feed):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)) as connection:
        connection.connect()
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        connection.request("GET", f"/v1/feeds/{feed}/events", headers=TOKEN)
        with connection.getresponse() as response:
            yield response


def next_event(response):
    return next(json.loads(line[5:]) for line in response if line.startswith(b"data:"))


def readers(server, name):
    feeds = json.loads(server.request("/v1/feeds", headers=TOKEN)[1])["feeds"]
    return next(feed["readers"] for feed in feeds if feed["feed"] == name)


def test_posts_events_and_the_track_tell_one_story(server):
    heard = [{"partial": "we flew to new york last"}, {"text": "we flew to new york last night"}]
    assert server.request("/v1/feeds/story/captions.vtt", headers=TOKEN) == (200, "WEBVTT\n\n")
    with events(server, "story") as stream:
        first = post(server, "story?lang=en&silence=60", heard[0])
        assert (first["committed"], first["provisional"]) == ("We flew", " to New York last")
        results = [first, post(server, "story", heard[1]), post(server, "story", {"eof": 1})]
        for result in results:
            assert next_event(stream).items() <= result.items()
    transcript = "".join(result["committed"] for result in results)
    assert transcript == "We flew to New York last night."
    track = server.request("/v1/feeds/story/captions.vtt", headers=TOKEN)[1]
    assert re.fullmatch(rf"WEBVTT\n\n00:00:00.000 --> \S+\n{transcript}\n\n", track)

    document = json.loads(server.request("/openapi.json", headers=TOKEN)[1])
    described = document["paths"]["/v1/feeds/{feed}"]["post"]["responses"]["200"]
    schema = described["content"]["application/json"]["schema"]
    Draft202012Validator({**schema, "components": document["components"]}).validate(results[-1])


def test_options_of_the_recognisers_own_are_not_taken_for_ours(server):
    heard = {"lang": "<|pt|>", "text": "obrigado", "tokens": [], "timestamps": [], "words": []}
    assert post(server, "sherpa", heard)["lang"] == "pt"
    assert post(server, "sherpa", {**heard, "lang": ""})["lang"] == "pt"


def test_a_silence_sends_the_last_words_unasked(server):
    with websocket(server, "quiet?lang=en&silence=0.1") as feed:
        partial = ask(feed, {"text": "THANK YOU", "segment": 0, "is_final": False})
        assert (partial["committed"], partial["provisional"]) == ("", "Thank you")
        closed = json.loads(feed.recv(PATIENCE))
    assert (closed["committed"], closed["cues"][0]["lines"]) == ("Thank you.", ["Thank you."])


def test_a_websockets_options_do_not_undo_an_operators_change(server):
    with websocket(server, "changed?lang=en&mask=alpha&Mask=gamma&profanity=keep") as feed:
        said = {"text": "alpha beta gamma damn", "close": True}
        assert letters(ask(feed, said)["committed"]) == ["*****", "beta", "*****", "damn"]
        post(server, "changed?mask=beta&profanity=mask", b"")
        assert letters(ask(feed, said)["committed"]) == ["alpha", "****", "gamma", "****"]


def test_fillers_speakers_and_gaps_are_options_of_a_feed(server):
    heard = [
        {"text": "um thank you", "start": 0, "end": 1, "speaker": "A"},
        {"text": "good night", "start": 1, "end": 2, "speaker": "B", "close": True},
    ]
    first, second = post(server, "fit?lang=en&fillers=drop&speakers=chevrons&gap=0.2", heard)[
        "cues"
    ]
    assert (letters(first["lines"][0]), second["lines"]) == (["thank", "you"], [">> Good night."])
    assert second["start"] - first["end"] == pytest.approx(0.2)


def test_a_poster_gets_what_a_silence_committed_with_its_next_result(server):
    with events(server, "owed") as stream:
        post(server, "owed?lang=en&silence=0.1", {"text": "thank you"})
        assert [next_event(stream)["committed"] for _ in range(2)] == ["", "Thank you."]
    assert post(server, "owed", {"type": "KeepAlive"})["committed"] == "Thank you."
    assert post(server, "owed", {"type": "KeepAlive"})["committed"] == ""


def test_each_feed_has_its_own_glossary_numbers_and_language(server):
    spelling = {"lang": "en", "spelling": "QuorVex", "glossary": "biz", "heard_as": ["core vex"]}
    position = server.post("feedback", spelling, TOKEN)[1]["position"]
    server.wait_for_metric("wordtide_log_position", position)
    said = "core vex sold twenty two"
    assert say(server, "own?glossary=biz&numbers=true", said)["committed"] == "QuorVex sold 22."
    assert letters(say(server, "other", said)["committed"]) == said.split()
    guessed = post(server, "guess", {"text": "obrigado a todos e boa noite", "close": True})
    assert (guessed["lang"], "warning" in guessed) == ("pt", False)
    swedish = "god kväll allihop och tack så mycket för att ni är här hos oss i studion i dag"
    assert "'sv'" in post(server, "foreign", {"text": swedish})["warning"]


@pytest.mark.parametrize(
    ("feed", "message", "status", "complaint"),
    [
        ("bad", {"utterance": "hi"}, 400, "'utterance'"),
        ("bad", b'{"text": "cut', 400, "truncated"),
        ("bad", b"\xff", 400, "UTF-8"),
        ("bad?numbers=maybe", {"text": "hi"}, 400, "numbers must be true or false, not 'maybe'"),
        ("bad?profanity=true", {"text": "hi"}, 400, "profanity must be keep or mask"),
        ("bad?gap=.5", {"text": "hi"}, 400, "gap must be a number such as 0.5"),
        ("bad?mask=*", {"text": "hi"}, 400, "mask needs a letter"),
        ("bad", {"text": "hi", "lang": 5}, 400, "lang must be a text"),
        ("bad?delay=0", {"text": "hi"}, 400, "delay must be 1 to 32"),
        ("bad?lang=sv", {"text": "hi"}, 422, "'sv'"),
        ("bad", {"text": "a " * 100_001}, 413, "200,000"),
        ("b" * 201, {"text": "hi"}, 400, "200 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_feed_as_it_was(
    server, feed, message, status, complaint
):
    post(server, "bad?lang=en&silence=60", {"partial": "thank you"})
    refused, result = server.post(f"feeds/{feed}", message, TOKEN)
    assert (refused, complaint in result["error"]) == (status, True), result
    assert post(server, "bad", {"partial": "thank you"})["provisional"] == "Thank you"


def test_a_websocket_outlives_a_bad_message_but_not_a_huge_one(server):
    with websocket(server, "sturdy?lang=en&silence=60") as feed:
        ask(feed, {"partial": "thank you"})
        refusal = ask(feed, {"utterance": "hi", "id": 7})
        assert {
            "id": 7,
            "reason": "malformed",
            "provisional": "Thank you",
        }.items() < refusal.items()
        assert ask(feed, {"close": True})["committed"] == "Thank you."
        with pytest.raises(ConnectionClosedError):
            ask(feed, {"text": " " * limits.FRAME_BYTES})


@pytest.mark.parametrize(
    ("feed", "headers", "status"),
    [
        ("a", {}, 401),
        ("a", {**TOKEN, "Origin": "https://elsewhere.example"}, 403),
        ("a?lang=sv", TOKEN, 422),
    ],
)
def test_writing_needs_the_token_our_own_origin_and_sound_options(server, feed, headers, status):
    assert server.post(f"feeds/{feed}", {"text": "hi"}, headers)[0] == status
    with pytest.raises(InvalidStatus, match=str(status)):
        websocket(server, feed, headers)


def test_a_reader_that_stalls_is_dropped_and_the_feed_goes_on(server):
    with events(server, "flood") as stalled:
        for _ in range(40):
            say(server, "flood?width=200&lines=1", ('"' * 198 + "a ") * 400)
            if not readers(server, "flood"):
                break
        assert readers(server, "flood") == 0
        with pytest.raises((IncompleteRead, ConnectionError)):
            stalled.read()


def test_readers_and_websockets_are_capped_apart_and_leave_room_for_posts(server):
    say(server, "crowd", "thank you")
    with ExitStack() as stack:
        crowd = [stack.enter_context(events(server, "crowd")) for _ in range(limits.READERS + 1)]
        assert [each.status for each in crowd[-2:]] == [200, 429]
        with pytest.raises(InvalidStatus, match="429"):
            websocket(server, "crowd/events")
        for _ in range(limits.WEBSOCKETS):
            stack.enter_context(websocket(server, "crowd"))
        with pytest.raises(InvalidStatus, match="429"):
            websocket(server, "crowd")
        assert say(server, "crowd", "thank you")["committed"] == next_event(crowd[0])["committed"]
    eventually(lambda: readers(server, "crowd") == 0, "the readers to be forgotten")


def test_a_websocket_reads_events_and_resumes_after_one(server):
    def batch(reader):
        message = json.loads(reader.recv(PATIENCE))
        return message["id"], [letters(each["committed"]) for each in message["results"]]

    with websocket(server, "read/events") as reader:
        assert batch(reader) == (0, [])
        say(server, "read", "good morning")
        first, said = batch(reader)
        assert said == [["good", "morning"]]
    eventually(lambda: readers(server, "read") == 0, "the reader to be forgotten")
    say(server, "read", "thank you")
    say(server, "read", "good night")
    with websocket(server, f"read/events?after={first}") as reader:
        assert batch(reader) == (first, [])
        assert batch(reader)[1] == [["thank", "you"], ["good", "night"]]
    with pytest.raises(InvalidStatus, match="400"):
        websocket(server, "read/events?after=x")
