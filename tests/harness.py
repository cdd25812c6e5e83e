"""Drives wordtide as its users do: as a process, over HTTP and over Kafka."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from tempfile import NamedTemporaryFile

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from prometheus_client.parser import text_string_to_metric_families

import forks

WORDTIDE = [sys.executable, "-m", "wordtide_stream"]
PATIENCE = 300  # seconds that only a failing test waits; a busy core compiles for minutes
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if "WORDTIDE_" not in name}
    return {**inherited, "PYTHONUTF8": "1", **variables}


def run(*arguments, stdin=None, status=0, env=None, fresh=False):
    """Run a command to its end, and check its exit status. Bytes in give bytes out."""
    arguments, env = list(map(str, arguments)), environment(**env or {})
    raw = isinstance(stdin, bytes)
    mode, encoding = ("rb", None) if raw else ("r", "utf-8")
    if fresh or not forks.AVAILABLE:
        options = {"capture_output": True, "encoding": encoding, "timeout": PATIENCE, "env": env}
        done = subprocess.run([*WORDTIDE, *arguments], input=stdin, **options)
    else:
        with (
            NamedTemporaryFile(mode, encoding=encoding) as out,
            NamedTemporaryFile(mode, encoding=encoding) as err,
        ):
            given = stdin if raw else (stdin or "").encode()
            ended = forks.Fork(arguments, env, given, out.name, err.name).wait(PATIENCE)
            done = subprocess.CompletedProcess(arguments, ended, out.read(), err.read())
    assert done.returncode == status, done.stderr
    assert "Traceback" not in str(done.stderr), done.stderr
    return done


def inspect(state):
    return json.loads(run("inspect", "--state", state).stdout)


def eventually(condition, what="the condition", seconds=PATIENCE):
    """Wait for a function to return something true, and return that.

    It asks less often as it goes, since asking takes the CPU from the work that it waits for.
    """
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, f"waited {seconds} s in vain for {what}"
        time.sleep(min(0.03 + waited / 6, 0.5))
    return value


def _encode(message):
    return message if isinstance(message, bytes | None) else json.dumps(message).encode()


class Server:
    """A `wordtide serve` process on a free port. Leaving its `with` block kills it."""

    def __init__(self, state, *arguments, env=None, fresh=False):
        self.state = state
        self._log = state.with_name(f"{state.name}-{uuid.uuid4().hex[:8]}.log")
        command = list(map(str, ["serve", "--state", state, "--listen", "127.0.0.1:0", *arguments]))
        env = environment(**env or {})
        with self._log.open("wb") as log:
            if fresh or not forks.AVAILABLE:
                self.process = subprocess.Popen([*WORDTIDE, *command], stderr=log, env=env)
            else:
                self.process = forks.Fork(command, env, b"", os.devnull, self._log)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    @property
    def url(self):
        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"listening on (\S+)", self.log)

        return eventually(announced, "the server to listen")[1]

    def request(self, path, body=None, headers=None):
        """Return the status and the text of the response."""
        request = urllib.request.Request(self.url + path, body, headers or {})
        try:
            response = _DIRECT.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()

    def post(self, name, message, headers=None):
        status, text = self.request(f"/v1/{name}", _encode(message), headers)
        return status, json.loads(text)

    def is_ready(self):
        return self.request("/readyz")[0] == 200

    def wait_until_ready(self):
        eventually(self.is_ready, "the server to be ready")
        return self

    def metric(self, name, **labels):
        """Return the sum of the matching series, or None if there is none."""
        values = [
            sample.value
            for family in text_string_to_metric_families(self.request("/metrics")[1])
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]
        return sum(values) if values else None

    def wait_for_metric(self, name, at_least, **labels):
        eventually(lambda: (self.metric(name, **labels) or 0) >= at_least, f"{name} >= {at_least}")

    def stop(self):
        """Stop it as an operator would, and check that it went cleanly."""
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE) == 0, self.log
        assert "Traceback" not in self.log, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        self.kill()
        if error:
            print(f"--- {self._log.name}\n{self.log[-6000:]}")


class Topics:
    """A client of one test's own set of topics on a broker."""

    def __init__(self, address):
        self.prefix = f"test-{uuid.uuid4().hex[:12]}."
        self.flags = ["--kafka", address, "--topic-prefix", self.prefix]
        self.client = {"bootstrap_servers": address}

    def send(self, topic, *messages, key=None, headers=None):
        options = {"max_request_size": 2**25, "allow_auto_create_topics": False}
        producer = KafkaProducer(**self.client, **options)
        name = self.prefix + topic
        deliveries = [producer.send(name, _encode(m), key, headers) for m in messages]
        for delivery in deliveries:
            delivery.get(PATIENCE)
        producer.close()

    @contextmanager
    def trickling(self, topic, messages, seconds):
        """Send messages over all the partitions, at an even pace, while a block runs."""
        producer = KafkaProducer(**self.client, allow_auto_create_topics=False)

        def trickle():
            deliveries = []
            for number, message in enumerate(messages):
                key = str(number).encode()
                deliveries.append(producer.send(self.prefix + topic, _encode(message), key))
                time.sleep(seconds / len(messages))
            return [delivery.get(PATIENCE) for delivery in deliveries]

        with closing(producer), ThreadPoolExecutor() as pool:
            sending = pool.submit(trickle)
            yield
            sending.result()

    def end(self, topic):
        """Return the end offset, summed over the partitions."""
        with KafkaConsumer(**self.client) as consumer:
            return sum(consumer.end_offsets(self._partitions(consumer, topic)).values())

    def read(self, topic, until):
        """Read committed messages from the start: a number of them, or until a test passes."""
        enough = until if callable(until) else lambda messages: len(messages) >= until
        messages = []
        with KafkaConsumer(**self.client, isolation_level="read_committed") as consumer:
            consumer.assign(self._partitions(consumer, topic))
            consumer.seek_to_beginning()

            def poll():
                while polled := consumer.poll(200):
                    messages.extend(message for batch in polled.values() for message in batch)
                return enough(messages)

            eventually(poll, f"messages on {topic}")
        return messages

    def values(self, topic, until):
        return [json.loads(message.value) for message in self.read(topic, until)]

    def admin(self):
        return KafkaAdminClient(**self.client)

    def _partitions(self, consumer, topic):
        name = self.prefix + topic
        numbers = eventually(lambda: consumer.partitions_for_topic(name), name)
        return [TopicPartition(name, number) for number in numbers]
