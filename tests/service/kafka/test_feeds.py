"""Caption feeds over a real broker, while replicas come and go."""

import json
from collections import defaultdict
from itertools import pairwise

from kafka import KafkaProducer

import corpus
from feeding import BULLETIN, asking, cue_text, cue_times, letters, spoken
from harness import Server, eventually, run

FEEDS = [f"studio-{n}" for n in range(6)]


def results_by_feed(messages):
    results = defaultdict(list)
    for message in messages:
        results[message.key.decode()].append(json.loads(message.value))
    return results


def test_feeds_go_on_when_a_replica_joins_is_killed_and_stops(topics, tmp_path):
    flags = *topics.flags, "--blank", "--takeover-seconds", 3
    options = {"lang": "en", "silence": "60", "width": "24", "profanity": "mask"}
    headers = [(name, value.encode()) for name, value in options.items()]
    messages, sent = [*spoken(f"{BULLETIN} damn"), {"close": True}], 0

    def speak(until):
        nonlocal sent
        for id in range(sent, until):
            for feed in FEEDS:
                value = json.dumps(messages[id] | {"id": id}).encode()
                topic = f"{topics.prefix}caption.requests"
                producer.send(topic, value, feed.encode(), None if id else headers)
        producer.flush()
        sent = until

    def answered():
        return results_by_feed(topics.read("caption.results", sent * len(FEEDS)))

    with Server(tmp_path / "first", *flags) as first, KafkaProducer(**topics.client) as producer:
        first.wait_until_ready()
        topics.send("pages", *corpus.english(5))
        first.wait_for_metric("wordtide_pages_learned_total", 5)
        for message in messages:
            first.post("feeds/steady?" + "&".join(map("=".join, options.items())), message)
        steady = first.request("/v1/feeds/steady/transcript")[1]
        speak(12)
        answered()
        with Server(tmp_path / "second", *flags, "--role", "replica") as second:
            speak(20)
            second.wait_until_ready()
            speak(30)
            second.wait_for_metric("wordtide_request_duration_seconds_count", 1, kind="caption")
            speak(40)
            first.kill()
            speak(50)
            answered()
            second.stop()
        speak(len(messages))
        with Server(tmp_path / "first", *flags) as first:
            results = answered()
            for feed in FEEDS:
                assert [each["id"] for each in results[feed]] == list(range(len(messages)))
                assert "".join(each["committed"] for each in results[feed]) + "\n" == steady
                cues = [cue for each in results[feed] for cue in each["cues"]]
                assert all(a["start"] < a["end"] <= b["start"] for a, b in pairwise(cues))
                assert max(len(line) for cue in cues for line in cue["lines"]) <= 24
                path = f"/v1/feeds/{feed}"
                eventually(lambda path=path: first.request(f"{path}/transcript")[1] == steady)
                track = first.request(f"{path}/captions.vtt")[1]
                assert (letters(cue_text(track)), len(cue_times(track))) == (
                    letters(steady),
                    2 * len(cues),
                )
    assert letters(steady) == [*letters(BULLETIN), "****"]


def test_any_replica_serves_a_feed_closes_it_and_deletes_it(topics, tmp_path):
    def transcript(server):
        return server.request("/v1/feeds/studio/transcript")

    run(
        "learn",
        "--blank",
        "--state",
        tmp_path / "first",
        corpus.write(tmp_path / "pages.jsonl", corpus.english(5)),
    )
    flags = *topics.flags, "--blank", "--role", "replica", "--partitions", 1
    with Server(tmp_path / "first", *flags) as first:
        first.wait_until_ready()
        topics.send("caption.journal", b"not an entry", b"\xff")
        topics.send("caption.requests", b"{cut", key=b"studio", headers=[("Mask", b"you")])
        topics.send("caption.requests", {"partial": "thank you", "lang": "en"}, key=b"studio")
        topics.read("caption.results", 2)
        first.stop()
    run("learn", "--blank", "--state", tmp_path / "second", tmp_path / "pages.jsonl")
    with Server(tmp_path / "second", *flags) as second:
        assert letters(topics.values("caption.results", 3)[2]["committed"]) == ["thank", "***"]
        with Server(tmp_path / "first", *flags) as first:
            for server in first, second:
                eventually(lambda server=server: letters(transcript(server)[1]) == ["thank", "***"])
            with asking(first, "DELETE", "/v1/feeds/studio") as response:
                assert (response.status, transcript(first)[0]) == (200, 404)
            eventually(lambda: transcript(second)[0] == 404, "the deletion to spread")
    assert len(topics.read("caption.results", 3)) == 3
