"""Checks a finished soak, as a reader that shares nothing with it but the ledger.

PYTHONPATH=ops/kafka python ops/soak/audit.py SERVERS PREFIX FOLDER
"""

import json
import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import quantiles
from typing import Any

from kafka import KafkaConsumer, TopicPartition

from nodes import REPLICAS, WORDTIDE
from traffic import KAFKA_FEEDS
from waiting import PATIENCE_SECONDS

_WIDTH = 24  # which only the first message of each feed asks for


def breaches(
    ledger: Mapping[str, Sequence[str]],
    log: Sequence[str],
    answers: Sequence[str],
    replicas: Sequence[Mapping[str, Any]],
) -> Iterator[str]:
    """Yield each guarantee that is broken. `log` and `answers` are ids, as often as they occur."""
    for what, names in {
        "acknowledged pages are not in the log": set(ledger["pages"]) - set(log),
        "pages are in the log more than once": set(Counter(log) - Counter(set(log))),
        "requests were not answered": set(ledger["requests"]) - set(answers),
    }.items():
        if names:
            yield f"{len(names)} {what}, such as {min(names)}"
    if len({(each["position"], each["digest"]) for each in replicas}) != 1:
        yield "the replicas disagree"
    if any(each["models"]["en"]["pages"] != len(log) for each in replicas):
        yield "a replica has not learned each page of the log once"
    if not (ledger["pages"] and ledger["requests"]):
        yield "nothing was acknowledged, so nothing was tested"


def feed_breaches(
    acknowledged: Sequence[int], results: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    """Yield what is wrong with a feed's results or events. Message 7 said the word "w7"."""
    said = [int(n) for n in re.findall(r"\d+", "".join(each["committed"] for each in results))]
    cues = [cue for each in results for cue in each["cues"]]
    lines = [line for cue in cues for line in cue["lines"]]
    answered = Counter(each["id"] for each in results if "id" in each)
    if lost := set(acknowledged) - set(said):
        yield f"{len(lost)} acknowledged words are lost, such as w{min(lost)}"
    if any(a >= b for a, b in pairwise(said)):
        yield "words are repeated or out of order"
    if [int(n) for n in re.findall(r"\d+", " ".join(lines))] != said:
        yield "the cues do not have the committed words"
    if not all(a["start"] < a["end"] <= b["start"] for a, b in pairwise(cues)):
        yield "cue times do not rise"
    if any(len(line) > _WIDTH for line in lines):
        yield "an option was forgotten"
    if answered and (max(answered.values()) > 1 or set(acknowledged) - set(answered)):
        yield "not every message has exactly one result"
    if not acknowledged:
        yield "nothing was acknowledged, so nothing was tested"


def stored_events(state: Path, feed: str) -> list[Any]:
    with closing(sqlite3.connect(state / "feeds.sqlite")) as archive:
        rows = archive.execute("SELECT event FROM events WHERE feed = ? ORDER BY id", [feed])
        return [json.loads(event) for (event,) in rows]


def read(servers: str, topic: str) -> list[tuple[float, dict[str, Any]]]:
    """Return each committed message of a topic with its `key`, after the time when it was sent."""
    messages, deadline = [], time.monotonic() + PATIENCE_SECONDS
    with KafkaConsumer(bootstrap_servers=servers, isolation_level="read_committed") as consumer:
        partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
        consumer.assign(partitions)
        consumer.seek_to_beginning()
        ends = consumer.end_offsets(partitions)
        while any(consumer.position(each) < ends[each] for each in partitions):
            if time.monotonic() > deadline:
                raise TimeoutError(f"could not read all of {topic}")
            for batch in consumer.poll(200).values():
                messages += [(each.timestamp / 1000, _value(each)) for each in batch]
    return messages


def _value(message: Any) -> dict[str, Any]:
    value: dict[str, Any] = json.loads(message.value)
    return value | {"key": (message.key or b"").decode()}


def main(servers: str, prefix: str, folder: Path) -> None:
    ledger = json.loads((folder / "ledger.json").read_text())
    names = "pages", "log", "truecase.requests", "truecase.results", "caption.results"
    topics = [prefix + each for each in names]
    with ThreadPoolExecutor() as pool:
        inspected = pool.map(_inspect, [folder / name for name in REPLICAS])
        pages, log, requests, results, captions = pool.map(partial(read, servers), topics)
        replicas = list(inspected)
    logged = [record["id"] for _, record in log]
    answers = [result["id"] for _, result in results if "error" not in result]
    print(f"pages     {len(ledger['pages']):,} acknowledged, {len(logged):,} in the log")
    print(f"          into the log in {_delays(pages, log)}")
    print(f"requests  {len(ledger['requests']):,} acknowledged, {len(answers):,} answers")
    print(f"          first answered in {_delays(requests, results)}")
    for name, replica in zip(REPLICAS, replicas, strict=True):
        print(f"{name} position {replica['position']:,}, digest {replica['digest'][:16]}")
    found = list(breaches(ledger, logged, answers, replicas))
    for feed in *KAFKA_FEEDS, *REPLICAS:
        holders = REPLICAS if feed in KAFKA_FEEDS else [feed]
        views = {name: stored_events(folder / name, feed) for name in holders}
        if feed in KAFKA_FEEDS:
            views["Kafka"] = [result for _, result in captions if result["key"] == feed]
        for where, view in views.items():
            wrong = feed_breaches(ledger["feeds"].get(feed, ()), view)
            found += (f"the feed {feed} on {where}: {breach}" for breach in wrong)
    words = sum(map(len, ledger["feeds"].values()))
    print(f"feeds     {words:,} words acknowledged on {len(ledger['feeds'])} feeds")
    if found:
        sys.exit("\n".join(f"FAILED: {breach}" for breach in found))


def _inspect(state: Path) -> Any:
    return json.loads(subprocess.check_output([*WORDTIDE, "inspect", "--state", state]))


def _delays(causes: list[tuple[float, Any]], effects: list[tuple[float, Any]]) -> str:
    first = {message["id"]: at for at, message in sorted(effects, key=lambda each: -each[0])}
    seconds = [first[message["id"]] - at for at, message in causes if message["id"] in first]
    cuts = quantiles(seconds, n=100, method="inclusive")
    return f"{cuts[49]:.2f} s at the median, {cuts[98]:.0f} s at p99, {max(seconds):.0f} s at most"


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
