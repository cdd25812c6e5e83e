"""Topics on a real broker are spoiled under a service, which runs in this process to save time."""

import gc
import math
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from kafka import OffsetAndMetadata, TopicPartition, errors
from kafka.admin import ConfigResource, ConfigResourceType
from kafka.protocol.api_header import ResponseClassRegistry
from kafka.protocol.metadata import ApiVersionsResponse

import corpus
from harness import PATIENCE, eventually
from wordtide import WordtideError
from wordtide_stream.core import limits
from wordtide_stream.core.health import Problems
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.kafka import mending, probe
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.member import Member
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.service import ServiceSettings, running

PAGE = b'{"lang": "en", "text": "We met in Lisbon."}'


@pytest.fixture
def serving(topics, tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "_INTERVAL_SECONDS", 0.3)
    monkeypatch.setattr(probe, "_SETTINGS_SECONDS", 3_600)  # so that only a failure shows a change

    @contextmanager
    def serving(role, ready=True):
        kafka = KafkaSettings(topics.flags[1], topics.prefix, partitions=1)
        settings = ServiceSettings(tmp_path / role, blank=True, kafka=kafka, roles=[role])
        with running(settings, threading.Event()) as service:
            if ready:
                eventually(lambda: service.metrics.status()["ready"], f"the {role} to be ready")
            yield service

    return serving


def reasons(service):
    return {each["reason"]: each["detail"] for each in service.metrics.status()["reasons"]}


def configure(topics, topic, key, value):
    resource = ConfigResource(ConfigResourceType.TOPIC, topics.prefix + topic, {key: value})
    with topics.admin() as admin:
        admin.alter_configs([resource])

        def applied():
            configs = admin.describe_configs([resource], config_filter="all")["topic"]
            return configs[resource.name][key]["value"] == value

        eventually(applied, f"{key} to change")


def test_a_limit_that_is_lowered_costs_one_page_and_raising_it_needs_no_restart(topics, serving):
    long = {"id": "long", "lang": "en", "text": "A long page. " * 5_000}
    pages = corpus.english(200)  # which together are past the limit too
    with serving("ingest") as ingest:
        configure(topics, "log", "max.message.bytes", "20000")
        topics.send("pages", long, *pages)
        assert [each["id"] for each in topics.values("log", 200)] == [each["id"] for each in pages]
        (rejected,) = topics.values("rejected", 1)
        assert (rejected["reason"], "max.message.bytes" in rejected["error"]) == ("too_large", True)

        configure(topics, "log", "max.message.bytes", "1000000")
        topics.send("pages", long)
        assert topics.values("log", 201)[-1]["id"] == "long"

        configure(topics, "log", "max.message.bytes", "20000")
        with pytest.raises(RejectedError, match=r"max\.message\.bytes"):
            ingest.writer.accept("pages", rejected["message"].encode())
        eventually(lambda: not reasons(ingest), "a clean status")


def test_a_compacted_rejected_topic_is_put_up_with_and_a_compacted_log_is_not(topics, serving):
    with serving("ingest") as ingest:
        configure(topics, "rejected", "cleanup.policy", "compact")
        topics.send("pages", b"not JSON", PAGE)
        assert topics.values("rejected", 1)[0]["reason"] == "malformed"
        assert len(topics.values("log", 1)) == 1

        configure(topics, "log", "cleanup.policy", "compact")
        topics.send("pages", PAGE)
        with pytest.raises(WordtideError, match=r"log is compacted.*cleanup\.policy to delete"):
            eventually(ingest._check, "the service to stop")


def test_a_deleted_log_stays_deleted_and_each_role_says_so(topics, serving, monkeypatch):
    monkeypatch.setattr(probe, "_SETTINGS_SECONDS", 1)
    monkeypatch.setattr(probe, "_STALL_SECONDS", 1)
    with serving("ingest") as ingest, serving("replica") as replica, topics.admin() as admin:
        topics.send("pages", *corpus.english(20))
        eventually(lambda: replica.answerer.models.pages == {"en": 20}, "the pages")
        admin.delete_topics([f"{topics.prefix}log"])
        eventually(lambda: all("topic_offline" in reasons(each) for each in (ingest, replica)))
        topics.send("pages", *corpus.english(3, seed=1))
        eventually(lambda: "pages has 3 waiting" in reasons(ingest).get("stalled", ""), "a stall")
        assert ingest.metrics.lag["pages"] == 3  # though it has fetched them

        topics.send("truecase.requests", {"text": "we met in lisbon"})
        assert topics.values("truecase.results", 1)[0]["text"] == "We met in Lisbon"
        seen = set()
        for _ in range(40):  # while every client tries again
            seen.add((ingest.metrics.status()["status"], replica.metrics.status()["status"]))
            time.sleep(0.1)
        assert seen == {("unready", "degraded")}
        assert reasons(replica)["topic_offline"] == f"{topics.prefix}log has been deleted"
        assert f"{topics.prefix}log" not in admin.list_topics()

        admin.create_topics({f"{topics.prefix}log": {"num_partitions": 1}})
        with pytest.raises(WordtideError, match="--adopt-log"):
            eventually(replica._check, "the replica to stop")


def test_pages_that_expire_unread_are_counted_logged_and_shown(topics, serving, caplog):
    with serving("ingest"):
        topics.send("pages", PAGE)
        topics.read("log", 1)
    pages = corpus.english(10)
    topics.send("pages", *pages)
    with topics.admin() as admin:
        admin.delete_records({TopicPartition(f"{topics.prefix}pages", 0): 8})
    with serving("ingest") as ingest:
        assert [each["id"] for each in topics.values("log", 4)[1:]] == [p["id"] for p in pages[7:]]
        value = ingest.metrics.registry.get_sample_value
        assert value("wordtide_messages_expired_total") == 7
        assert value("wordtide_problem", {"reason": "messages_expired"}) == 1
    assert f"7 messages in partition 0 of {topics.prefix}pages expired" in caplog.text


def test_a_topic_that_ends_before_its_groups_offset_is_named_with_the_remedy(topics, serving):
    with serving("ingest"):
        pass
    with topics.admin() as admin:
        ahead = {TopicPartition(f"{topics.prefix}pages", 0): OffsetAndMetadata(5)}
        admin.alter_group_offsets(f"{topics.prefix}ingest", ahead)
    with serving("ingest", ready=False) as ingest:
        said = eventually(lambda: reasons(ingest).get("failing"), "the failure")
        assert "ends before offset 5" in said
        assert f"reset the offsets of the group {topics.prefix}ingest" in said


def test_unanswered_questions_make_ingest_unready_only_once_no_failover_explains_them(
    serving, monkeypatch
):
    def unanswered(*_):
        raise errors.KafkaTimeoutError

    with serving("ingest") as ingest:
        monkeypatch.setattr(probe, "_FAILOVER_SECONDS", 3_600)
        with monkeypatch.context() as outage:
            outage.setattr(probe, "_offsets", unanswered)
            eventually(lambda: "failing" in reasons(ingest), "the failure")
            assert ingest.metrics.status()["status"] == "degraded"
            outage.setattr(probe, "_FAILOVER_SECONDS", 0)
            eventually(lambda: ingest.metrics.status()["waiting_for"] == ["kafka"], "unreadiness")
        eventually(lambda: not reasons(ingest), "a clean status")


def test_a_replica_with_a_full_disk_is_degraded_before_any_write_fails(serving, monkeypatch):
    with serving("replica") as replica:
        with monkeypatch.context() as full:
            full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2e6))
            assert "has 2 MB free" in eventually(lambda: reasons(replica).get("disk_full"))
            assert replica.metrics.status()["status"] == "degraded"
        eventually(lambda: not reasons(replica), "a clean status")


def test_a_member_that_thaws_takes_nothing_until_it_knows_its_share(topics, monkeypatch):
    cluster = Cluster(KafkaSettings(topics.flags[1], topics.prefix, 1, takeover_seconds=3))

    def member():
        return Member(cluster, "truecase", ["truecase.requests"], Metrics(list), Problems(""))

    def taken(member):
        return [message.value for message in eventually(lambda: member.take(9), "a request")]

    with cluster.reachable(), member() as frozen:
        topics.send("truecase.requests", b"first")
        assert taken(frozen) == [b"first"]
        frozen.commit()
        thaw = threading.Event()
        frozen.consumer._net.call_soon_threadsafe(lambda: thaw.wait(PATIENCE))
        topics.send("truecase.requests", b"meanwhile")
        with member() as other:
            assert taken(other) == [b"meanwhile"]
            other.commit()
        topics.send("truecase.requests", b"afterwards")
        thaw.set()
        assert taken(frozen) == [b"afterwards"]

        topics.send("truecase.requests", b"held back")
        with monkeypatch.context() as silence:  # of a coordinator that has not replaced it
            silence.setattr(frozen, "_assigned_at", -math.inf)
            silence.setattr(mending, "last_heartbeat", lambda _: -math.inf)
            assert not any(frozen.take(9) for _ in range(4))
        assert taken(frozen) == [b"held back"]


def test_ingest_alone_refuses_pages_over_http_until_a_replica_catches_up(serving, monkeypatch):
    with serving("ingest") as ingest:
        for _ in range(5):
            ingest.writer.accept("pages", PAGE)
        monkeypatch.setattr(limits, "BACKLOG_RECORDS", 5)
        eventually(lambda: "backlog_full" in reasons(ingest), "the backlog to be noticed")
        with pytest.raises(RejectedError) as caught:
            ingest.writer.accept("pages", PAGE)
        assert caught.value.reason == Reason.OVER_LIMIT

        with serving("replica"):
            eventually(lambda: not reasons(ingest), "the backlog to go")
        assert ingest.writer.accept("pages", PAGE).position == 6


def test_clients_that_read_their_first_replies_at_once_can_go_on_reading(monkeypatch):
    reply, struct = ApiVersionsResponse[3], ApiVersionsResponse._struct
    data = reply(error_code=0, api_keys=[], throttle_time_ms=5).encode()
    emit, delays = struct.emit_decode_from, [0.2, 0.1]  # the first to start is the first to end

    def emit_slowly(*arguments, **options):
        time.sleep(delays.pop())
        emit(*arguments, **options)

    monkeypatch.setattr(struct, "_compiled_encoders", {})
    monkeypatch.setattr(struct, "emit_decode_from", emit_slowly)
    with ThreadPoolExecutor(2) as pool:
        assert {each.throttle_time_ms for each in pool.map(reply.decode, [data, data])} == {5}


def test_a_reply_can_be_read_after_two_clients_have_each_made_its_class():
    kept = ApiVersionsResponse[3]
    del ApiVersionsResponse._VERSIONS[3]
    assert ApiVersionsResponse[3] is not kept
    ApiVersionsResponse._VERSIONS[3] = kept
    gc.collect()
    header = SimpleNamespace(request_api_key=kept.API_KEY, request_api_version=3)
    assert ResponseClassRegistry.get_response_class(header) is kept
