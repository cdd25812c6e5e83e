"""The service's own metrics. Those on the language and the models are in `watch`."""

import threading
import time
from collections import Counter as Tally
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import prometheus_client as prometheus
from prometheus_client import Counter, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric

from wordtide_stream.core.health import Cause, Problem, Status, summarize
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.rejection import RejectedError, SkippedError

if TYPE_CHECKING:
    from wordtide.names import Mending

_LATENCY_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_EXAMPLES = 5  # of the output, for each language


class Metrics:
    """Every label comes from a closed set: none ever holds a user's text."""

    def __init__(self, problems: Callable[[], list[Problem]], roles: Collection[str] = ()) -> None:
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = prometheus.CollectorRegistry()
        self._problems = problems
        self._roles = roles
        self.position: int | None = None
        self.snapshot_time: float | None = None
        self.lag: dict[str, int] = {}
        self.history: dict[str, Any] | None = None  # what `wordtide rebuild` can start from
        self._started = time.time()
        self._examples: dict[str, list[dict[str, Any]]] = {}  # by language, the newest first
        self._noting = threading.Lock()

        self.pages_ingested = self._counter("pages_ingested", "Pages written to the log.")
        self.pages_learned = self._counter("pages_learned", "Pages learned.", "lang")
        self.words_learned = self._counter("words_learned", "Words learned.", "lang")
        self._output = {
            "mendings": self._counter("mendings", "Names mended.", "lang", "origin"),
            "corrections": self._counter("corrections", "Corrections learned.", "lang", "kind"),
            "edits": self._counter("edits", "Edits in rewritten scripts.", "lang", "kind"),
            "decisions": self._counter("decisions", "Editors' decisions learned.", "lang", "kind"),
        }
        # Prometheus sees a count rise only if it has also seen it at zero.
        for kind in "applied", "suggested":
            self._output["edits"].labels(JAPANESE, kind)
        for kind in "accepted", "refused", "taught":
            self._output["decisions"].labels(JAPANESE, kind)
        self.snapshot_failures = self._counter("snapshot_failures", "Snapshots not written.")
        self.expired = self._counter("messages_expired", "Messages that Kafka dropped unread.")
        self._ignored = self._counter("fields_ignored", "Unusable values in pages.", "field")
        self._skipped = self._counter("pages_skipped", "Pages with nothing to teach.", "reason")
        self._rejections = self._counter("rejections", "Messages refused.", "source", "reason")
        self.request_seconds = Histogram(
            "wordtide_request_duration_seconds",
            "Time spent answering a request.",
            ["kind"],
            buckets=_LATENCY_BUCKETS,
            registry=self.registry,
        )
        prometheus.ProcessCollector(registry=self.registry)
        self.registry.register(self)

    def count_ignored(self, fields: Iterable[str]) -> None:
        for field in fields:
            self._ignored.labels(field).inc()

    def count_mending(self, lang: str, mending: "Mending") -> None:
        said = mending.heard, mending.name, mending.sources
        self.count_output("mendings", lang, mending.origin, *said)

    def count_edits(self, edits: Iterable[Mapping[str, Any]]) -> None:
        """Count a script's edits. Its words are not kept, since it may be under embargo."""
        for edit in edits:
            if edit["after"] != edit["before"]:
                kind = "applied" if edit["applied"] else "suggested"
                self._output["edits"].labels(JAPANESE, kind).inc()

    def count_output(
        self, name: str, lang: str, kind: str, before: str, after: str, sources: Iterable[str] = ()
    ) -> None:
        """Count a change to the output. Its words are kept for the monitor, and for no metric."""
        self._output[name].labels(lang, kind).inc()
        new = {"name": name, "kind": kind, "before": before, "after": after, "sources": [*sources]}
        with self._noting:
            others = [each for each in self._examples.get(lang, ()) if each != new]
            self._examples[lang] = [new, *others][:_EXAMPLES]

    def count_refusal(self, source: str, error: RejectedError) -> None:
        if isinstance(error, SkippedError):
            self._skipped.labels(error.reason).inc()
        else:
            self._rejections.labels(source, error.reason).inc()

    def status(self) -> dict[str, Any]:
        """Return what `/readyz` says. The gauges and the built-in page get it from here too."""
        return summarize(self._problems())

    def health(self) -> dict[str, Any]:
        return {
            **self.status(),
            "roles": list(self._roles),
            "position": self.position,
            "lag": dict(self.lag),
            "snapshot_age_seconds": self.snapshot_time and time.time() - self.snapshot_time,
            "rejections": _by_reason(self._rejections),
            "skipped": _by_reason(self._skipped),
            "history": self.history,
            "started": self._started,
            "output": {name: _counts(counter) for name, counter in self._output.items()},
            "examples": dict(self._examples),
        }

    def collect(self) -> Iterable[Metric]:
        """Yield the gauges, leaving out any that has no value yet."""
        health = self.health()
        for name, key, meaning in [
            ("ready", "ready", "Whether the process should be sent traffic."),
            ("log_position", "position", "The position in the log that the models reflect."),
            ("snapshot_age_seconds", "snapshot_age_seconds", "Time since the models were saved."),
        ]:
            if health[key] is not None:
                yield GaugeMetricFamily(f"wordtide_{name}", meaning, health[key])
        status = {status.value: status == health["status"] for status in Status}
        causes = {each["reason"] for each in health["reasons"]}
        problems = {cause.value: cause in causes for cause in Cause}
        yield _gauge("status", "1 for the status that the process has.", "status", status)
        yield _gauge("problem", "1 for each reason for that status.", "reason", problems)
        yield _gauge("role", "1 for each role that it has.", "role", dict.fromkeys(self._roles, 1))
        yield _gauge("lag_records", "Records not yet dealt with.", "topic", health["lag"])

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"wordtide_{name}_total", meaning, labels, registry=self.registry)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"wordtide_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _counts(counter: Counter) -> list[dict[str, Any]]:
    samples = (sample for family in counter.collect() for sample in family.samples)
    return [{**sample.labels, "count": int(sample.value)} for sample in samples]


def _by_reason(counter: Counter) -> dict[str, int]:
    tally = Tally[str]()
    for each in _counts(counter):
        tally[each["reason"]] += each["count"]
    return tally
