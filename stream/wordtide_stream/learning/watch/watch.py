"""The service's one handle on every language's figures."""

import importlib
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from wordtide.state import State
from wordtide_stream.learning.watch.figures import Scores, Watched
from wordtide_stream.learning.watch.history import ratio
from wordtide_stream.learning.watch.language import DriftEvent, LanguageWatch
from wordtide_stream.log.records import Document

if TYPE_CHECKING:
    from prometheus_client import Metric

_Request: TypeAlias = tuple[int, int, float | None]  # words, unknown words, mean confidence

_PAGES_PART = "drift.pages."  # the language follows this in the name of a snapshot's part
_REQUESTS_PART = "drift.requests"  # each replica's own
_RECENT_REQUESTS = 1_000


class Watch:
    """`page` and `to_parts` belong to the thread that learns. Any thread may call the rest."""

    def __init__(self, models: Watched, parts: Mapping[str, State]) -> None:
        self._models = models
        self._languages = {
            lang: LanguageWatch(lang, models, parts[_PAGES_PART + lang])
            for lang in models.pages
            if _PAGES_PART + lang in parts
        }
        self._requests: dict[str, deque[_Request]] = {
            lang: deque(requests, _RECENT_REQUESTS)
            for lang, requests in parts.get(_REQUESTS_PART, {}).items()
        }

    def warm_up(self) -> None:
        """Load river now, so that no page has to wait for it."""
        importlib.import_module("river.drift")

    def page(self, page: Document, scores: Scores) -> DriftEvent | None:
        """Take note of a page that has just been learned, with its scores beforehand."""
        if watch := self._languages.get(page.lang):
            return watch.page(page, scores)
        watch = self._languages[page.lang] = LanguageWatch(page.lang, self._models, {})
        return watch.page(page, scores)

    def request(self, lang: str, words: int, unknown: int, confidence: float | None) -> None:
        """Take note of a request that has been answered."""
        if words:
            recent = self._requests.setdefault(lang, deque(maxlen=_RECENT_REQUESTS))
            recent.append((words, unknown, confidence))

    def report(self) -> dict[str, Any]:
        """Return every language's figures as JSON values. docs/metrics.md describes them."""
        now = time.time()
        languages = sorted({*self._models.pages, *self._requests.copy()})
        return {"now": now, "languages": {lang: self._report(lang, now) for lang in languages}}

    def collect(self) -> Iterator["Metric"]:
        # Only the service needs Prometheus, so a command is spared the import.
        from wordtide_stream.learning.watch.exposition import metrics

        return metrics(self.report())

    def to_parts(self) -> dict[str, State]:
        requests = {lang: list(recent.copy()) for lang, recent in self._requests.copy().items()}
        pages = {_PAGES_PART + lang: watch.to_state() for lang, watch in self._languages.items()}
        return {**pages, _REQUESTS_PART: requests}

    def _report(self, lang: str, now: float) -> dict[str, Any]:
        watch = self._languages.get(lang) or LanguageWatch(lang, self._models, {})
        (kind, model), *others = self._models.of(lang).items()
        return {
            "kind": kind,
            "learned": self._models.pages.get(lang, 0),
            "size": model.size,
            "evictions": model.evictions,
            **{name: {"size": each.size, "evictions": each.evictions} for name, each in others},
            "requests": _request_figures(self._requests.get(lang, deque()).copy()),
            **watch.report(now),
        }


def _request_figures(requests: Iterable[_Request]) -> dict[str, float]:
    count = all_words = all_unknown = rated_words = 0
    confidences = 0.0
    for words, unknown, confidence in requests:
        count, all_words, all_unknown = count + 1, all_words + words, all_unknown + unknown
        if confidence is not None:
            rated_words, confidences = rated_words + words, confidences + words * confidence
    found = {
        "count": count,
        "unknown": ratio(all_unknown, all_words),
        "confidence": ratio(confidences, rated_words),
    }
    return {name: value for name, value in found.items() if value is not None}
