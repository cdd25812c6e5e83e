"""A real service's feeds across restarts, and what can be fetched of them."""

import json
from itertools import islice

import pytest

from feeding import BULLETIN, asking, cue_text, cue_times, events, letters, spoken
from harness import Server, eventually, run

TOKEN = {"Authorization": "Bearer secret"}
PLAYER = "https://player.example"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = "--token", "secret", "--allow-origin", "HTTPS://Player.example:443/,http://b.example"
    with Server(tmp_path_factory.mktemp("programmes") / "state", *flags) as server:
        server.wait_until_ready()
        server.post("feeds/kept?lang=en", {"text": "thank you", "close": True}, TOKEN)
        yield server
        server.stop()


def test_a_feed_and_its_reader_go_on_after_a_stop_and_a_kill(tmp_path):
    messages = iter([*spoken(f"{BULLETIN} damn"), {"close": True}])
    options, results, seen = "?lang=en&silence=60&width=24&profanity=mask", [], []
    for count, end in (22, Server.stop), (17, Server.kill), (None, Server.stop):
        with Server(tmp_path / "state") as server:
            server.wait_until_ready()
            for message in islice(messages, count):
                results.append(server.post(f"feeds/news{options}", message)[1])
                options = ""
            with asking(
                server,
                "GET",
                "/v1/feeds/news/events",
                {"Last-Event-ID": seen[-1][0] if seen else "0"},
            ) as stream:
                unread = 3 if count else 0  # for the reader to catch up on after the restart
                seen += islice(events(stream), len(results) - len(seen) - unread)
            transcript = server.request("/v1/feeds/news/transcript")[1]
            track = server.request("/v1/feeds/news/captions.vtt")[1]
            end(server)
    assert [each["committed"] for _, each in seen] == [each["committed"] for each in results]
    assert transcript == "".join(each["committed"] for each in results) + "\n"
    assert letters(transcript) == letters(cue_text(track)) == [*letters(BULLETIN), "****"]
    assert cue_times(track) == sorted(cue_times(track))
    assert max(len(line) for line in track.splitlines() if "-->" not in line) <= 24


def test_the_last_words_are_committed_after_a_restart_if_no_more_come(tmp_path):
    with Server(tmp_path / "state") as server:
        server.wait_until_ready().post("feeds/news?lang=en&silence=1", {"partial": "thank you"})
    with Server(tmp_path / "state", "--transcript-days", 1) as server:
        transcript = lambda: server.request("/v1/feeds/news/transcript")[1]  # noqa: E731
        assert eventually(transcript, "the last words") == "Thank you.\n"
        server.stop()
    with Server(tmp_path / "state", "--transcript-days", 0) as server:
        eventually(lambda: server.request("/v1/feeds/news/transcript") == (200, ""), "its expiry")


def test_a_reader_that_has_had_no_event_can_resume_too(server):
    with asking(server, "GET", "/v1/feeds/kept/events", TOKEN) as stream:
        first = next(line for line in stream if line.startswith(b"id:"))[3:].strip().decode()
    server.post("feeds/kept", {"text": "good night", "close": True}, TOKEN)
    with asking(server, "GET", f"/v1/feeds/kept/events?after={first}", TOKEN) as stream:
        assert letters(next(events(stream))[1]["committed"]) == ["good", "night"]


@pytest.mark.parametrize("id", ["abc", "-1", "1.5", "9" * 16, "9" * 5000])
def test_an_id_that_no_event_has_is_refused(server, id):
    status, refusal = server.request("/v1/feeds/kept/events", None, TOKEN | {"Last-Event-ID": id})
    assert (status, "not the id of an event" in refusal) == (400, True)


@pytest.mark.parametrize(
    ("to", "media_type", "shown"),
    [
        ("vtt", "text/vtt", "Thank you."),
        ("srt", "subrip", "Thank you."),
        ("ttml", "ttml", 'xml:lang="en"'),
        ("scc", "", "Scenarist_SCC"),
    ],
)
def test_a_track_comes_in_each_format(server, to, media_type, shown):
    with asking(server, "GET", f"/v1/feeds/kept/captions.{to}", TOKEN) as response:
        assert media_type in response.headers["Content-Type"]
        assert shown in response.read().decode()


def test_a_programme_can_be_deleted_and_others_stay(server):
    def delete(query=""):
        with asking(server, "DELETE", f"/v1/feeds/secret{query}", TOKEN) as response:
            return response.status, json.loads(response.read())

    def listed():
        feeds = json.loads(server.request("/v1/feeds", headers=TOKEN)[1])["feeds"]
        return {each["feed"]: each["programmes"] for each in feeds}

    server.post("feeds/secret?lang=en", {"text": "thank you", "close": True}, TOKEN)
    (id,) = listed()["secret"]
    path = f"/v1/feeds/secret/transcript?programme={id}"
    assert server.request(path, headers=TOKEN) == (200, "Thank you.\n")
    assert [delete(query)[0] for query in (f"?programme={id + 1}", "?programme=x")] == [404, 400]
    assert delete() == (200, {"deleted": [id]})
    status, refusal = server.request(path, headers=TOKEN)
    assert (status, "of the feed 'secret'" in refusal, delete()[0]) == (404, True, 404)
    assert server.request("/v1/feeds/secret/captions.vtt", headers=TOKEN) == (200, "WEBVTT\n\n")
    assert listed().keys() & {"secret", "kept"} == {"kept"}


@pytest.mark.parametrize(
    ("route", "headers", "status", "readable"),
    [
        ("GET kept/captions.vtt", TOKEN | {"Origin": PLAYER}, 200, True),
        ("GET kept/captions.m3u8?token=secret", {"Origin": PLAYER}, 200, True),
        ("GET kept/segments/0.vtt", TOKEN | {"Origin": PLAYER}, 200, True),
        ("GET kept/events", TOKEN | {"Origin": PLAYER}, 200, True),
        ("GET kept/captions.vtt", {"Origin": PLAYER}, 401, True),
        ("GET kept/captions.vtt", TOKEN | {"Origin": f"{PLAYER}.net"}, 403, False),
        ("GET kept/captions.vtt", TOKEN | {"Origin": "null"}, 403, False),
        ("POST kept", TOKEN | {"Origin": PLAYER}, 403, False),
        ("DELETE kept", TOKEN | {"Origin": PLAYER}, 403, False),
        (
            "OPTIONS kept/captions.vtt",
            {"Origin": PLAYER, "Access-Control-Request-Method": "GET"}
            | {"Access-Control-Request-Headers": "authorization"},
            200,
            True,
        ),
    ],
)
def test_an_allowed_origin_may_read_a_feed_with_the_token_and_do_no_more(
    server, route, headers, status, readable
):
    method, path = route.split()
    with asking(server, method, f"/v1/feeds/{path}", headers) as response:
        allowed = response.headers["Access-Control-Allow-Origin"]
        assert (response.status, allowed) == (status, PLAYER if readable else None)


def test_an_origin_with_a_path_is_refused(tmp_path):
    flags = "--state", tmp_path, "--allow-origin", f"{PLAYER}/watch"
    assert "is not an origin" in run("serve", *flags, status=2).stderr
