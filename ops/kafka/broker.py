"""Runs a one-node Apache Kafka on loopback, from Apache's own jars. Needs Java 17+ and Maven.

python ops/kafka/broker.py PORT
"""

import base64
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

_HERE = Path(__file__).resolve().parent
_CACHE = _HERE.parent.parent / ".cache"
_START_SECONDS = 120


def missing_tools() -> list[str]:
    return [tool for tool in ("java", "mvn") if not shutil.which(tool)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        port: int = server.getsockname()[1]
        return port


def new_cluster_id() -> str:
    return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")


def jars() -> Path:
    """Return the folder of the jars that pom.xml names, fetching them the first time."""
    pom = _HERE / "pom.xml"
    folder = _CACHE / f"kafka-{hashlib.sha256(pom.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        _CACHE.mkdir(exist_ok=True)
        draft = tempfile.mkdtemp(dir=_CACHE)
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={draft}"]
        subprocess.run(["mvn", "--batch-mode", "--quiet", "--file", pom, *goal], check=True)
        try:
            Path(draft).rename(folder)
        except OSError:  # another process has fetched them meanwhile
            shutil.rmtree(draft)
    return folder


class Broker:
    """A broker that keeps its data in a folder, so that it can be stopped and started again."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        properties: Mapping[str, object] | None = None,
        listeners: Mapping[str, str] | None = None,
        cluster_id: str | None = None,
        plugins: Sequence[Path] = (),
    ) -> None:
        """`listeners` gives further addresses to listen on, by security protocol.

        With a `cluster_id` it is one of several nodes, which its properties must name.
        `plugins` are Java source files, which need a JDK, of classes that its properties name.
        """
        self.port = port or free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._folder = folder
        self._config = folder / "server.properties"
        self._classes = f"{jars()}{os.sep}*{os.pathsep}{folder / 'plugins'}"
        if plugins:
            javac = ["javac", "-proc:none", "-cp", self._classes, "-d", str(folder / "plugins")]
            subprocess.run([*javac, *plugins], check=True)
        settings = {**self._defaults(listeners or {}), **(properties or {})}
        self._config.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        storage = [f"--cluster-id={cluster_id or new_cluster_id()}", f"--config={self._config}"]
        alone = [] if cluster_id else ["--standalone"]
        if self._java("kafka.tools.StorageTool", "format", *alone, *storage).wait():
            raise self._failure("could not format its folder")

    def launch(self) -> None:
        self.process = self._java("kafka.Kafka", str(self._config))

    def start(self) -> None:
        """Start the broker, and return when it takes connections."""
        self.launch()
        deadline = time.monotonic() + _START_SECONDS
        while not _is_listening(self.port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise self._failure("did not start")
            time.sleep(0.1)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()  # its data is about to be thrown away

    def _defaults(self, others: Mapping[str, str]) -> dict[str, object]:
        controller = f"127.0.0.1:{free_port()}"
        addresses = {"PLAINTEXT": self.address, "CONTROLLER": controller, **others}
        listeners = ",".join(f"{name}://{address}" for name, address in addresses.items())
        protocols = {name: name for name in addresses} | {"CONTROLLER": "PLAINTEXT"}
        return {
            "process.roles": "broker,controller",
            "node.id": 1,
            "log.dirs": (self._folder / "data").as_posix(),
            "listeners": listeners,
            "advertised.listeners": listeners,
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.bootstrap.servers": controller,
            # One node: one copy of everything.
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "share.coordinator.state.topic.replication.factor": 1,
            "share.coordinator.state.topic.min.isr": 1,
            # Let groups form, and get over a dead member, quickly.
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
        }

    def _java(self, *arguments: str) -> subprocess.Popen[bytes]:
        # Kafka's own collector settings, with only the quick compiler for a quick start.
        options = ["-Xmx768m", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-XX:TieredStopAtLevel=1"]
        logging = ["-Dorg.apache.logging.log4j.level=WARN"]
        with (self._folder / "kafka.log").open("ab") as log:
            return subprocess.Popen(
                ["java", *options, *logging, "-cp", self._classes, *arguments],
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def _failure(self, what: str) -> RuntimeError:
        return RuntimeError(f"Kafka {what}:\n{(self._folder / 'kafka.log').read_text()[-4000:]}")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main(port: int) -> None:
    if missing := missing_tools():
        sys.exit(f"Kafka needs Java 17+ and Maven; not found: {', '.join(missing)}")
    if _is_listening(port):
        sys.exit(f"port {port} is taken: choose another")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory() as folder, Broker(Path(folder), port) as broker:
            print(f"Kafka is on {broker.address}. Ctrl-C stops it and drops its data.", flush=True)
            sys.exit(f"Kafka ended by itself, with status {broker.process.wait()}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    match sys.argv[1:]:
        case [port] if port.isdecimal() and 0 < int(port) < 2**16:
            main(int(port))
        case _:
            sys.exit(__doc__)
