"""How topics are created on a real broker, and what is said of those that exist."""

from contextlib import closing

import pytest

import corpus
from harness import run
from wordtide import WordtideError
from wordtide_stream.kafka import cluster
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.kafka.topics import Topic, layout

DAY_MS = 86_400_000


def start(topics, **settings):
    """Do what each process does at its start, and return the topics that it found."""
    started = Cluster(KafkaSettings(topics.flags[1], topics.prefix, partitions=1, **settings))
    with started.reachable():
        return started.topics


def create(topics, name, configs):
    with closing(topics.admin()) as admin:
        wanted = {topics.prefix + name: {"num_partitions": 1, "configs": configs}}
        admin.create_topics(wanted, wait_for_metadata=True)


def test_new_topics_are_as_the_flags_say_and_raise_no_warning(topics, tmp_path, caplog):
    flags = ["--partitions", 1, "--retention-days", 2, "--topic-config", "log:compression.type=lz4"]
    run("feed", *topics.flags, *flags, corpus.write(tmp_path / "a.jsonl", corpus.english(1)))
    found = start(topics)
    keys = ["cleanup.policy", "retention.ms", "compression.type"]
    assert [found["log"].configs[key] for key in keys] == ["delete", str(14 * DAY_MS), "lz4"]
    assert [found["pages"].configs[key] for key in keys] == ["delete", str(2 * DAY_MS), "producer"]
    assert "unsafe" not in caplog.text


@pytest.mark.parametrize(
    ("brokers", "copies", "quorum"), [(1, 1, 1), (2, 2, 1), (3, 3, 2), (9, 3, 2)]
)
def test_a_topic_gets_up_to_three_copies_and_can_spare_one(brokers, copies, quorum):
    made = layout("log", KafkaSettings("unused:1"), brokers)
    assert made["replication_factor"] == copies
    assert made["configs"]["min.insync.replicas"] == str(quorum)
    assert not list(Topic("log", "log", copies, made["configs"]).risks(brokers))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"replication_factor": 3}, "cannot create the topic .* only 1 broker"),
        ({"min_insync_replicas": 2}, "--min-insync-replicas is more than the 1 copies"),
        ({"topic_configs": {"": {"colour": "red"}}}, "cannot create the topic .*colour"),
    ],
)
def test_topics_that_cannot_be_made_are_refused_with_the_cause(topics, settings, cause):
    with pytest.raises(WordtideError, match=cause) as caught:
        start(topics, **settings)
    assert caught.type is WordtideError  # not one to try again after


def test_unsafe_topics_are_warned_of(topics, caplog):
    create(topics, "log", {"retention.bytes": "1000000", "unclean.leader.election.enable": "true"})
    create(topics, "pages", {})  # which outlast the offsets of their readers
    start(topics)
    assert f"{topics.prefix}log: retention.bytes may drop records" in caplog.text
    assert f"{topics.prefix}log: unclean.leader.election.enable" in caplog.text
    assert f"{topics.prefix}pages: messages can outlast the 7 days" in caplog.text


@pytest.mark.parametrize(
    ("copies", "quorum", "risk"),
    [(1, 1, "fewer copies than the 3"), (3, 1, "can be lost"), (3, 3, "no copy to spare")],
)
def test_too_few_copies_among_three_brokers_are_a_risk(copies, quorum, risk):
    (found,) = Topic("drift", "drift", copies, {"min.insync.replicas": str(quorum)}).risks(3)
    assert risk in found


@pytest.mark.parametrize("absent", ["min.insync.replicas", "segment.ms", "retention.ms"])
@pytest.mark.parametrize("without_value", [False, True])
@pytest.mark.parametrize("topic", ["log", "pages"])
def test_a_setting_that_the_broker_does_not_have_is_no_risk(topic, absent, without_value):
    made = layout(topic, KafkaSettings("unused:1"), 3)["configs"]
    configs = {key: {"value": made[key]} for key in made.keys() - {absent}}
    if without_value:
        configs[absent] = {"value": None}
    metadata = {"name": topic, "partitions": [{"replica_nodes": [1, 2, 3]}]}
    assert not list(Topic.described(topic, metadata, configs).risks(3))


def test_a_topic_that_states_no_limit_is_held_to_the_usual_megabyte():
    assert 10**6 < Topic("log", "log", 3, {}).capacity < 2**20


def test_a_block_sent_under_a_mistyped_prefix_names_the_topics_that_it_made(topics):
    command = ["sources", "block", "example.org", *topics.flags, "--partitions", 1]
    assert f"created the topics {topics.prefix}pages" in run(*command).stderr
    assert "created" not in run(*command).stderr


def test_an_old_broker_is_refused_or_warned_of(topics, monkeypatch, caplog):
    with topics.admin() as admin:
        assert cluster.broker_version(admin) >= (2, 8)
    monkeypatch.setattr(cluster, "broker_version", lambda _: (2, 4))
    with pytest.raises(WordtideError, match=r"version 2\.4.* use 2\.5 or later"):
        start(topics)
    monkeypatch.setattr(cluster, "broker_version", lambda _: (2, 7))
    start(topics)
    assert "before 2.8" in caplog.text
