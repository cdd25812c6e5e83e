"""The soak's own parts: it proves nothing unless its faults bite and its audit can fail."""

import socket
import struct

import pytest

from audit import breaches, feed_breaches
from faults import plan
from network import Network

REPLICA = {"position": 9, "digest": "a", "models": {"en": {"pages": 2}}}
SOUND = {
    "ledger": {"pages": ["p"], "requests": ["r"]},
    "log": ["p", "unacknowledged"],
    "answers": ["r", "r"],
    "replicas": [REPLICA, REPLICA],
}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"log": ["q", "s"]}, ["1 acknowledged pages are not in the log, such as p"]),
        ({"log": ["p", "p"]}, ["1 pages are in the log more than once, such as p"]),
        ({"log": ["p"]}, ["a replica has not learned each page of the log once"]),
        ({"answers": []}, ["1 requests were not answered, such as r"]),
        ({"replicas": [REPLICA, REPLICA | {"digest": "b"}]}, ["the replicas disagree"]),
        (
            {"ledger": {"pages": [], "requests": []}},
            ["nothing was acknowledged, so nothing was tested"],
        ),
    ],
)
def test_the_audit_finds_each_kind_of_breach(change, expected):
    assert list(breaches(**SOUND | change)) == expected


def result(id, text, start=None):
    start = id if start is None else start
    cues = [{"start": start, "end": start + 1, "lines": [text]}]
    return {"id": id, "committed": f" {text}", "cues": cues}


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ([result(1, "w1.")], []),
        ([result(1, "no")], ["1 acknowledged words are lost, such as w1"]),
        ([result(1, "w0 w1")], ["words are repeated or out of order"]),
        ([result(1, "w1") | {"cues": []}], ["the cues do not have the committed words"]),
        ([result(1, "w1", start=0.5)], ["cue times do not rise"]),
        ([result(1, "w1" + "!" * 23)], ["an option was forgotten"]),
        ([result(1, "w1"), result(1, "no", 2)], ["not every message has exactly one result"]),
        ([result(2, "w1")], ["not every message has exactly one result"]),
    ],
)
def test_the_audit_finds_each_kind_of_breach_on_a_feed(last, expected):
    assert list(feed_breaches([0, 1], [result(0, "W0"), *last])) == expected


def test_a_seed_gives_one_plan_with_every_fault_for_every_role():
    faults = plan(seed=1, faults=100, seconds=480)
    assert faults == plan(1, 100, 480) != plan(2, 100, 480)
    assert len({(fault.kind, fault.target.partition("-")[0]) for fault in faults}) == 3 * 3 + 1
    assert [fault.kind for fault in faults].count("lose") == 1


def test_a_partition_holds_up_only_the_link_that_is_cut():
    def request(caller):
        return struct.pack(">ihhih", 0, 0, 0, 0, len(caller)) + caller

    network = Network()
    with socket.create_server(("127.0.0.1", 0)) as broker:
        host, port = network.route("broker-1", broker.getsockname()[1]).split(":")
        with (
            network,
            socket.create_connection((host, port)) as cut,
            socket.create_connection((host, port)) as whole,
        ):
            with network.parted("broker-2", ["broker-1"]):
                cut.sendall(request(b"broker-2-fetcher-0"))
                whole.sendall(request(b"ingest-a"))
                with broker.accept()[0] as arrived:
                    assert arrived.recv(99) == request(b"ingest-a")
                broker.settimeout(0.3)
                with pytest.raises(TimeoutError):
                    broker.accept()
            broker.settimeout(60)
            with broker.accept()[0] as arrived:
                assert arrived.recv(99) == request(b"broker-2-fetcher-0")
