"""A rebuilt state equals, bit for bit, one that never saw the pages."""

import json
import os
import shutil
import threading
import time
from contextlib import closing

import pytest
from click.testing import CliRunner
from kafka import TopicPartition

import corpus
from wordtide.state import Archive, digest
from wordtide_stream.cli import main
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.learning.learner import LearnerOptions
from wordtide_stream.learning.state import read_models
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.service import ServiceSettings, running
from wordtide_stream.store.folder import Retention, locked

DAY = 86_400


def at(site, pages):
    return [page | {"url": f"https://{site}/{page['id']}"} for page in pages]


NEWS = at("news.example", corpus.english(12)) + at("news.example", corpus.japanese(3))
SPAM = at("www.spam.example", corpus.english(4, seed=1) + corpus.japanese(1, seed=1))
OTHER = at("other.example", corpus.english(2, seed=2))
COPIED = at("news.example", SPAM[:1])  # a duplicate, for as long as the spam is there
REPEAT = NEWS[:1]  # teaches nothing, but brings a snapshot
SPELLING = {"lang": "en", "spelling": "QuorVex"}
DAYS = [
    [*NEWS[:4], OTHER[0]],
    [*NEWS[4:8], *SPAM[:2], SPELLING],
    [*SPAM[2:], *COPIED, OTHER[1], *NEWS[8:12]],
    NEWS[12:],
]


def serve(state, messages=(), **settings):
    """Run the service until it has learned some messages, and let a day pass."""
    with running(ServiceSettings(state, blank=True, **settings), threading.Event()) as service:
        service.supervise(until_ready=True)
        for message in messages:
            topic = "pages" if "text" in message else "feedback"
            service.writer.accept(topic, json.dumps(message).encode())
        service.wait_until_learned()
    age(state, 1.01)


def age(state, days):
    for path in state.rglob("*.zip"):
        os.utime(path, (time.time(), path.stat().st_mtime - days * DAY))


def wordtide(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def rebuild(state, name, *flags, status=0):
    return wordtide("rebuild", "--state", state, "--without", name, *flags, status=status)


def contents(state):
    """Digest each part of the newest snapshot, but for where it stands in its log."""
    with Archive(max(state.glob("snapshot-*.zip"))) as archive:
        parts = {part: archive.read(part) for part in archive.parts}
    for key in "log", "position", "era", "undone":
        del parts["index"][key]
    return {name: digest(part) for name, part in parts.items()}


def never_saw(unwanted, tmp_path):
    state = tmp_path / f"without-{len(unwanted)}"
    serve(state, [message for day in DAYS for message in day if message not in unwanted])
    return contents(state)


def log_start(state):
    with closing(SqliteLog(state / "log.sqlite")) as log:
        return log.bounds()[0]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    state = tmp_path_factory.mktemp("served") / "state"
    serve(state)
    for messages in DAYS:
        serve(state, messages)
    return state


@pytest.fixture
def state(served, tmp_path):
    return shutil.copytree(served, tmp_path / "state")


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("Spam.example", SPAM),
        ("www.spam.example", SPAM),
        (SPAM[2]["url"], SPAM[2:3]),
        (NEWS[-1]["id"], NEWS[-1:]),
    ],
)
def test_the_result_equals_a_state_that_never_saw_the_pages(state, tmp_path, name, pages):
    before = contents(state)
    assert f"Would rebuild without {len(pages)} page" in rebuild(state, name, "--dry-run")
    assert contents(state) == before
    assert f"Rebuilt without {len(pages)} page" in rebuild(state, name)
    assert contents(state) == never_saw(pages, tmp_path) != before


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_rebuild_brings_back_nothing_that_the_first_left_out(state, tmp_path, order):
    names = ["spam.example", "other.example"][::order]
    rebuild(state, names[0])
    serve(state)
    rebuild(state, names[1])
    assert "already" in rebuild(state, names[0])
    assert contents(state) == never_saw(SPAM + OTHER, tmp_path)


def test_a_snapshot_that_an_interrupted_rebuild_left_is_not_used(served, state, tmp_path):
    rebuild(state, "spam.example")
    shutil.copy2(min(served.glob("snapshot-*.zip")), state / "history")
    rebuild(state, NEWS[-1]["url"])
    assert contents(state) == never_saw(SPAM + NEWS[-1:], tmp_path)


def test_damaged_snapshots_bring_nothing_back(state, tmp_path):
    base = state / "history" / f"position-{len(DAYS[0]):012}.zip"
    base.write_bytes(base.read_bytes().replace(b"\x93NUMPY", b"\x93numpy"))
    rebuild(state, "spam.example")
    max(state.glob("snapshot-*.zip")).write_bytes(b"")
    serve(state, REPEAT)
    assert contents(state) == never_saw(SPAM, tmp_path)


def test_later_pages_of_the_source_are_learned_until_it_is_blocked(state):
    rebuild(state, "spam.example")
    before = read_models(state).pages["en"]
    serve(state, SPAM[1:2])
    assert read_models(state).pages["en"] == before + 1


def test_damage_that_is_older_than_the_history_is_said_to_be(state, tmp_path):
    serve(state, REPEAT, retention=Retention(days=3))
    assert log_start(state) == len(DAYS[0] + DAYS[1])
    before = contents(state)
    refusal = rebuild(state, "spam.example", status=1)
    assert "older than what is kept: 2 of those pages" in refusal
    assert "older than what is kept" in rebuild(state, SPAM[0]["url"], status=1)
    assert "source has 2 more" in rebuild(state, "www.spam.example", "--dry-run")
    assert contents(state) == before
    assert "not undone: 2 more" in rebuild(state, "spam.example", "--partly")
    assert contents(state) == never_saw(SPAM[2:], tmp_path)


def test_history_is_kept_for_its_time_and_within_its_room(state):
    def held():
        return len(list(state.glob("history/*")))

    serve(state)
    assert (held(), log_start(state)) == (3, 0)
    serve(state, REPEAT, retention=Retention(gigabytes=1e-6))
    assert (held(), log_start(state)) == (2, len(DAYS[0] + DAYS[1]))
    age(state, 7)
    serve(state, REPEAT)
    assert (held(), log_start(state)) == (0, sum(map(len, [*DAYS, REPEAT])))


def test_what_learn_has_read_is_never_lost_to_a_rebuild(state, tmp_path):
    file = corpus.write(tmp_path / "pages.jsonl", at("spam.example", corpus.english(2, seed=4)))
    wordtide("learn", "--state", state, file)
    assert "`wordtide learn`" in rebuild(state, "other.example", status=1)
    wordtide("learn", "--blank", "--state", tmp_path / "unserved", file)
    assert "in no log" in rebuild(tmp_path / "unserved", "spam.example", status=1)
    assert "no snapshot" in rebuild(tmp_path / "mistyped", "spam.example", status=1)


def test_a_mistake_is_named_and_changes_nothing(state):
    before = contents(state)
    assert "never had a page of spam.exampel" in rebuild(state, "spam.exampel", status=1)
    assert "one page's own" in rebuild(state, "https://spam.example", status=1)
    assert "empty" in rebuild(state, " ", status=2)
    with locked(state):
        assert "in use" in rebuild(state, "spam.example", status=1)
        assert "Would rebuild" in rebuild(state, "spam.example", "--dry-run")
    (state / "log.sqlite").unlink()
    assert "is gone" in rebuild(state, "spam.example", status=1)
    assert contents(state) == before


def test_the_documented_steps_remove_a_pages_text(state):
    def holding():
        files = (path for path in state.rglob("*") if path.is_file())
        return [path.name for path in files if SPAM[2]["text"].encode() in path.read_bytes()]

    rebuild(state, SPAM[2]["url"])
    rebuilt = contents(state)
    assert holding() == ["log.sqlite"]
    shutil.rmtree(state / "history")
    for path in state.glob("log.sqlite*"):
        path.unlink()
    serve(state, learner=LearnerOptions(adopt_log=True))
    assert (holding(), contents(state)) == ([], rebuilt)


def test_replicas_on_kafka_are_rebuilt_as_documented(topics, tmp_path):
    kafka = KafkaSettings(topics.client["bootstrap_servers"], topics.prefix, partitions=1)
    one, two = tmp_path / "one", tmp_path / "two"
    serve(one, [message for day in DAYS[:-1] for message in day], kafka=kafka)
    serve(two, kafka=kafka)
    serve(two, DAYS[-1], kafka=kafka)
    assert "give its --kafka" in rebuild(one, "spam.example", status=2)
    rebuild(one, "spam.example", *topics.flags)
    assert contents(one) == never_saw(SPAM, tmp_path)

    for path in two.glob("snapshot-*.zip"):
        path.unlink()
    shutil.copy(max(one.glob("snapshot-*.zip")), two)
    serve(two, kafka=kafka)
    rebuild(two, OTHER[1]["url"], *topics.flags)  # from its own history, without the spam
    assert contents(two) == never_saw([*SPAM, OTHER[1]], tmp_path)

    with closing(topics.admin()) as admin:
        admin.delete_records({TopicPartition(f"{topics.prefix}log", 0): read_models(one).position})
    assert "older than what is kept: 2 of" in rebuild(one, "other.example", *topics.flags, status=1)
