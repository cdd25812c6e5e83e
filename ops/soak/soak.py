"""Runs three brokers, two ingests and two replicas through seeded faults, then has them audited."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

import click
from kafka import KafkaAdminClient, TopicPartition, errors
from kafka.protocol.consumer import OffsetSpec

import broker
from brokers import Trio, three_brokers
from faults import SHORT, Fault, Saboteur, plan
from nodes import INGESTS, REPLICAS, Node
from traffic import KAFKA_FEEDS, Traffic, page
from waiting import PATIENCE_SECONDS, wait_until

_PREFIX = "soak."
_GROUPS = ("ingest", "truecase", "caption")


@click.command(help=__doc__)
@click.option("--seconds", default=900, type=click.IntRange(1), show_default=True)
@click.option("--faults", default=100, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--short", is_flag=True, help="Instead, bring about each kind of fault at once.")
def main(seconds: int, faults: int, seed: int, short: bool) -> None:
    if missing := broker.missing_tools():
        sys.exit(f"Kafka needs Java 17+ and Maven; not found: {', '.join(missing)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="wordtide-soak-"))
    _say(f"logs and states are in {folder}, which is kept if anything fails")
    with three_brokers(folder) as trio:
        if failures := soak(trio, folder, SHORT if short else plan(seed, faults, seconds)):
            sys.exit("\n".join(failures))
    shutil.rmtree(folder)
    _say("every guarantee held")


def soak(trio: Trio, folder: Path, faults: Sequence[Fault]) -> list[str]:
    """Return what went wrong. One of the brokers is gone afterwards."""
    _say("the brokers have formed a cluster")
    flags = ["--kafka", trio.servers, "--topic-prefix", _PREFIX]
    nodes = {name: Node(name, folder, flags) for name in (*INGESTS, *REPLICAS)}
    stopping = threading.Event()
    traffic, saboteur = Traffic(stopping), Saboteur(trio, nodes, stopping)
    with ExitStack() as cleanup:
        for node in nodes.values():
            node.launch()
            cleanup.callback(node.kill)
        _begin(nodes)
        if unknown := {*nodes, *trio.brokers} - trio.network.callers:
            return [f"the network cannot part what it does not know: {', '.join(unknown)}"]

        pool = cleanup.enter_context(ThreadPoolExecutor(len(faults) + 2 + len(nodes)))
        cleanup.callback(stopping.set)
        senders = [pool.submit(traffic.over_kafka, trio.servers, _PREFIX)]
        senders += [pool.submit(traffic.over_http, name, nodes[name]) for name in INGESTS]
        senders += [pool.submit(traffic.speak_over_kafka, trio.servers, _PREFIX)]
        senders += [pool.submit(traffic.speak_over_http, name, nodes[name]) for name in REPLICAS]
        struck = _strike(faults, trio, saboteur, pool)
        stopping.set()
        calm = time.monotonic()
        for sender in senders:
            sender.result()
        wait_until(lambda: _settled(trio, nodes, saboteur), "the processes to catch up")
        _say(f"all is dealt with, {time.monotonic() - calm:.0f} s after the last fault")
        for node in nodes.values():
            node.process.terminate()
        unclean = [name for name, node in nodes.items() if node.process.wait(PATIENCE_SECONDS)]

    kinds = Counter(f"{fault.kind} {fault.target.partition('-')[0]}" for fault in struck)
    print(f"faults    {len(struck)}:", ", ".join(f"{kinds[kind]} {kind}" for kind in sorted(kinds)))
    return [
        *(f"{name} ended by itself: {why}" for name in nodes for why in nodes[name].own_exits),
        *(f"{name} did not stop cleanly" for name in unclean),
        *_audit(trio, folder, traffic.ledger),
    ]


def _strike(faults: Sequence[Fault], trio: Trio, saboteur: Saboteur, pool: Executor) -> list[Fault]:
    """Bring about each fault in its time, and return them once all are over."""
    start, struck = time.monotonic(), dict[Fault, Future[None]]()
    for fault in faults:
        while time.monotonic() < start + fault.at:
            time.sleep(0.1)
            saboteur.revive()
        if fault.kind == "lose":
            wait([task for each, task in struck.items() if each.target in trio.brokers])
            wait_until(lambda: _all_in_sync(trio), "every copy to be in sync")
            leader = wait_until(lambda: trio.leader(f"{_PREFIX}log"), "the log's leader")
            fault, start = fault._replace(target=leader), time.monotonic() - fault.at
        _say(_described(fault))
        struck[fault] = pool.submit(saboteur.strike, fault)
    for task in struck.values():
        task.result()
    return list(struck)


def _begin(nodes: Mapping[str, Node]) -> None:
    """Wait for every process, and for a first page, without which a request has no model."""
    wait_until(lambda: all(node.health().get("ready") for node in nodes.values()), "the start")
    pages = (page(f"first-{number}") for number in count())
    wait_until(lambda: nodes[INGESTS[0]].ask("/v1/pages", next(pages))[0] == 202, "a receipt")
    wait_until(lambda: all(nodes[name].health().get("position") for name in REPLICAS), "a page")


def _all_in_sync(trio: Trio) -> bool:
    """Kafka itself survives the loss of a broker only if the other two are whole."""
    with suppress(errors.KafkaError), KafkaAdminClient(bootstrap_servers=trio.servers) as admin:
        partitions = [each for topic in admin.describe_topics() for each in topic["partitions"]]
        return all(len(each["isr_nodes"]) == len(each["replica_nodes"]) for each in partitions)
    return False


def _settled(trio: Trio, nodes: Mapping[str, Node], saboteur: Saboteur) -> bool:
    """Say whether all that was sent is dealt with, and each process owns up to the lost broker."""
    saboteur.revive()
    with suppress(errors.KafkaError), KafkaAdminClient(bootstrap_servers=trio.servers) as admin:
        groups = admin.list_group_offsets([_PREFIX + each for each in _GROUPS])
        done = {place: at.offset for group in groups.values() for place, at in group.items()}
        log = TopicPartition(f"{_PREFIX}log", 0)
        ends = admin.list_partition_offsets(dict.fromkeys([*done, log], OffsetSpec.LATEST))
        health = {name: node.health() for name, node in nodes.items()}
        return (
            all(done[place] == ends[place].offset for place in done)
            and all(map(_misses_only_a_broker, health.values()))
            and all(health[name]["position"] == ends[log].offset for name in REPLICAS)
            and _latest_words(nodes[REPLICAS[0]]) == _latest_words(nodes[REPLICAS[1]])
        )
    return False


def _latest_words(replica: Node) -> dict[str, str]:
    feeds = (replica.ask("/v1/feeds")[1] or {}).get("feeds", ())
    return {each["feed"]: each["latest"] for each in feeds if each["feed"] in KAFKA_FEEDS}


def _misses_only_a_broker(health: Mapping[str, Any]) -> bool:
    """A write that failed is reported until another is tried, which none will be."""
    reasons = {each["reason"] for each in health.get("reasons", ())} - {"writes_failing"}
    return reasons == {"copies_missing"} and health["status"] == "degraded"


def _audit(trio: Trio, folder: Path, ledger: object) -> list[str]:
    (folder / "ledger.json").write_text(json.dumps(ledger))
    command = [sys.executable, str(Path(__file__).with_name("audit.py")), trio.servers, _PREFIX]
    sys.stdout.flush()
    done = subprocess.run([*command, folder], stderr=subprocess.PIPE, text=True)
    return [done.stderr or "the audit failed"] if done.returncode else []


def _described(fault: Fault) -> str:
    parted = f" from {', '.join(fault.parted_from)}" if fault.parted_from else ""
    lasting = "for good" if fault.kind == "lose" else f"for {fault.seconds:.0f} s"
    return f"{fault.kind} {fault.target}{parted} {lasting}"


def _say(news: str) -> None:
    print(time.strftime("%H:%M:%S"), news, flush=True)


if __name__ == "__main__":
    main()
