"""A report as Prometheus metrics. Words and topics come from users, so no label holds one."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from wordtide_stream.learning.watch.history import STYLES

_HELP = {
    "slot_error_ratio": "Wrongly cased words per capitalized word on recent pages.",
    "case_precision_ratio": "Share of the capitals given on recent pages that were right.",
    "case_recall_ratio": "Share of the capitalized words on recent pages that were restored.",
    "marks_f1_ratio": "F1 of the commas, full stops and question marks on recent pages.",
    "unknown_word_ratio": "Share of the words on recent pages that the model had never seen.",
    "vocabulary_distance_ratio": "Jensen-Shannon distance of recent from long-run vocabulary.",
    "drift_events_total": "Lasting changes detected in the pages.",
    "model_entries": "Words and features that the model holds.",
    "model_evictions_total": "Entries that the model has dropped, for room or as they faded.",
    "newest_page_age_seconds": "Time since the date of the newest page learned.",
    "style_ratio": "Share of recent Japanese pages in each style.",
    "topic_accuracy_ratio": "Share of recent pages with a topic whose topic was guessed right.",
    "frozen_topic_accuracy_ratio": "The same for a copy that has stopped learning.",
    "verdict_flips_total": "Times that a Japanese word was seen to change its verdict.",
    "request_unknown_word_ratio": "Share of the words in recent requests that were unknown.",
    "request_confidence_ratio": "Mean confidence in the words of recent requests.",
}


def metrics(report: Mapping[str, Any]) -> Iterator[Metric]:
    families: dict[str, CounterMetricFamily | GaugeMetricFamily] = {}
    for lang, figures in report["languages"].items():
        for name, labels, value in _samples(figures, report["now"]):
            if value is None:
                continue
            if name not in families:
                kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
                families[name] = kind(f"wordtide_{name}", _HELP[name], labels=["lang", *labels])
            families[name].add_metric([lang, *labels.values()], value)
    yield from families.values()


def _samples(
    figures: Mapping[str, Any], now: float
) -> Iterator[tuple[str, dict[str, str], float | None]]:
    recent, newest = figures["recent"], figures["newest_page"]
    for model, prefix in ("learning", ""), ("frozen", "frozen_"):
        yield "slot_error_ratio", {"model": model}, recent.get(f"{prefix}ser")
        yield "case_precision_ratio", {"model": model}, recent.get(f"{prefix}precision")
        yield "case_recall_ratio", {"model": model}, recent.get(f"{prefix}recall")
        yield "marks_f1_ratio", {"model": model}, recent.get(f"{prefix}marks_f1")
    yield "unknown_word_ratio", {}, recent.get("unknown")
    yield "vocabulary_distance_ratio", {}, figures["shift"] and figures["shift"]["distance"]
    yield "drift_events_total", {}, figures["event_count"]
    yield "model_entries", {}, figures["size"]
    yield "model_evictions_total", {}, figures["evictions"]
    yield "newest_page_age_seconds", {}, None if newest is None else max(now - newest, 0)
    for style in STYLES:
        yield "style_ratio", {"style": style}, recent.get(style)
    yield "topic_accuracy_ratio", {}, recent.get("topic_accuracy")
    yield "frozen_topic_accuracy_ratio", {}, recent.get("frozen_topic_accuracy")
    yield "verdict_flips_total", {}, figures.get("flip_count")
    yield "request_unknown_word_ratio", {}, figures["requests"].get("unknown")
    yield "request_confidence_ratio", {}, figures["requests"].get("confidence")
