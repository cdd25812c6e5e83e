"""The table of sources: their standing, what they have sent, and how much of it counts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from heapq import nlargest, nsmallest
from typing import Any, Protocol

import msgspec

from wordtide.state import State
from wordtide_stream.core import limits
from wordtide_stream.core.messages import Standing
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.core.source_messages import SourceFigures, SourcesRequest, TakenBack
from wordtide_stream.learning.shares import Shares
from wordtide_stream.log.records import Document
from wordtide_stream.pages.naming import BARE_HTML, domains, is_claimed, normal_source
from wordtide_stream.pages.sketches import SeenSketches


@dataclass(slots=True)
class _Tally:
    pages: int = 0  # learned
    blocked: int = 0
    over_share: int = 0
    words: int = 0
    errors: int = 0
    host: str | None = None  # the domain that all its pages came from, or "" if they share none

    @property
    def disagreement(self) -> float | None:
        return self.errors / self.words if self.words else None


class PageLearner(Protocol):
    """How a kind of model takes pages."""

    @property
    def learns_page(self) -> Callable[[Any, Document, Shares | None, Any], Any]: ...

    @property
    def burst(self) -> int | None: ...


_STANDINGS: tuple[Standing, ...] = ("blocked", "trusted", "normal")  # each outranks the next


class Sources:
    """One thread learns; any may list them meanwhile."""

    def __init__(self, state: State | None = None) -> None:
        state = state or {"standings": {}, "tallies": [], "shares": {}, "sketches": None}
        self._standings: dict[str, Standing] = state["standings"]
        self._tallies = {name: _Tally(*counts) for name, *counts in state["tallies"]}
        self._shares = defaultdict(Shares, {k: Shares(v) for k, v in state["shares"].items()})
        self._sketches = SeenSketches(state["sketches"])
        # What each block that is in force took, by the name that was blocked.
        self.taken_back = msgspec.convert(state.get("taken_back", {}), dict[str, TakenBack])

    def set_standing(self, source: str, standing: Standing) -> None:
        if standing == "normal":
            self._standings.pop(source, None)
        elif source in self._standings or len(self._standings) < limits.STANDINGS:
            self._standings[source] = standing
        else:
            raise RejectedError(
                Reason.OVER_LIMIT,
                f"{limits.STANDINGS:,} sources are trusted or blocked already: reset one first",
            )
        if standing != "blocked":
            self.taken_back.pop(source, None)

    def check(self, page: Document) -> None:
        """Raise SkippedError for a page that is blocked, or is nearly one that has been learned."""
        if page.source is None:
            return
        if self._has("blocked", names(page)):
            self._tally(page.source).blocked += 1
            raise SkippedError(Reason.BLOCKED, f"the source {page.source} is blocked")
        if page.sketch and page.sketch in self._sketches:
            raise SkippedError(Reason.DUPLICATE, "nearly the same text has been learned already")

    def learn(
        self, page: Document, models: dict[str, Any], kinds: Mapping[str, PageLearner]
    ) -> dict[str, Any]:
        """Give each of a language's models what it may have of a page. Return their scores."""
        source, believed, scores = page.source, self._believes(page), {}
        main = next(iter(models.values()), None)
        for name, model in models.items():
            kind, shares = kinds[name], self._shares[f"{name}.{page.lang}"]
            if kind.burst is None or shares.take_turn(source, believed, kind.burst):
                scores[name] = kind.learns_page(model, page, None if believed else shares, main)
                continue
            self._tally(source or "").over_share += 1
            if not scores:  # it is the main model, so nothing is left to learn the page
                raise SkippedError(Reason.OVER_SHARE, f"{source} has had its share for now")
        if source and scores:
            self._note(source, page.host, next(iter(scores.values())))
            if page.sketch:
                self._sketches.add(page.sketch)
        return scores

    def pages(self, source: str) -> int:
        return self._tallies.get(source, _Tally()).pages

    def covered_by(self, name: str) -> list[str]:
        """Return the sources to all of whose pages so far a block of this name would apply."""
        under = f".{name}"
        return [
            source
            for source, tally in self._tallies.copy().items()
            if name in (source, tally.host)
            or (name == BARE_HTML and is_claimed(source))
            or ("." in name and (tally.host or "").endswith(under))
        ]

    def figures(self, request: SourcesRequest, all_pages: int) -> tuple[int, list[SourceFigures]]:
        """Return how many sources match a request, and those of them that it asks for."""
        tallies = dict.fromkeys(self._standings.copy(), _Tally()) | self._tallies.copy()
        end = request.offset + request.limit
        if name := normal_source(request.source):
            first = list(dict.fromkeys([name, *self.covered_by(name)]))
            total = len(first)
        else:
            part = normal_source(request.search)
            above = set(domains(part))
            matching = {
                name: tally
                for name, tally in tallies.items()
                if (part in name or name in above) and tally.pages >= request.min_pages
            }
            total, first = len(matching), self._first(end, matching, request)
        listed = first[request.offset : end]
        return total, [self._figures(n, tallies.get(n, _Tally()), all_pages) for n in listed]

    def to_state(self) -> State:
        return {
            "standings": self._standings,
            "tallies": [[name, *astuple(tally)] for name, tally in self._tallies.items()],
            "shares": {model: shares.to_state() for model, shares in self._shares.items()},
            "sketches": self._sketches.to_state(),
            "taken_back": msgspec.to_builtins(self.taken_back),
        }

    def _first(self, count: int, tallies: dict[str, _Tally], request: SourcesRequest) -> list[str]:
        """Sort by the very figure that is listed. Ties go by name, and those without it last."""
        order, sign = request.order, 1 if request.reverse else -1
        if order == "source":
            return (nlargest if request.reverse else nsmallest)(count, tallies)

        def rank(name: str) -> tuple[float, str]:
            if order == "standing":
                return -sign * _STANDINGS.index(self._standing(name, tallies[name])[0]), name
            figure = getattr(tallies[name], "pages" if order == "share" else order)
            return math.inf if figure is None else sign * figure, name

        return nsmallest(count, tallies, rank)

    def _standing(self, source: str, tally: _Tally) -> tuple[Standing, str | None]:
        """Return the standing of a source's pages, and the name that was given it."""
        bare, hosts = [BARE_HTML] * is_claimed(source), list(domains(tally.host))
        for standing, called in ("blocked", hosts + bare), ("trusted", bare or hosts):
            for name in source, *called:
                if (given := self._standings.get(name, "normal")) == standing:
                    return given, name
        return "normal", None

    def _figures(self, source: str, tally: _Tally, all_pages: int) -> SourceFigures:
        standing, set_by = self._standing(source, tally)
        return SourceFigures(
            source=source,
            standing=standing,
            pages=tally.pages,
            share=tally.pages / max(all_pages, 1),
            disagreement=tally.disagreement,
            over_share=tally.over_share,
            blocked=tally.blocked,
            set_by=set_by,
            taken_back=self.taken_back.get(set_by or ""),
        )

    def _believes(self, page: Document) -> bool:
        """Believe the operator's own pages and trusted ones. Every other page is a stranger's."""
        if page.source is None:
            return True
        # A page could claim to be from a trusted site, so its own word for its host counts only
        # against it.
        vouched = [page.source, BARE_HTML] if is_claimed(page.source) else names(page)
        return self._has("trusted", vouched)

    def _has(self, standing: Standing, called: Iterable[str]) -> bool:
        return bool(self._standings) and standing in map(self._standings.get, called)

    def _note(self, source: str, host: str | None, score: Any) -> None:
        tally = self._tally(source)
        if tally.host is None:
            tally.host = host or ""
        elif tally.host != host:
            shared = set(domains(host))
            tally.host = next((each for each in domains(tally.host) if each in shared), "")
        tally.pages += 1
        if hasattr(score, "errors"):
            tally.words += score.words
            tally.errors += score.errors

    def _tally(self, source: str) -> _Tally:
        """Return a source's counts. A full table forgets the one that has been silent longest."""
        tally = self._tallies[source] = self._tallies.pop(source, _Tally())
        if len(self._tallies) > limits.SOURCES:
            del self._tallies[next(iter(self._tallies))]
        return tally


def names(page: Document) -> Iterator[str]:
    """Yield what an operator may call a page's site: its source, its host, and domains above it."""
    if page.source:
        yield page.source
        if is_claimed(page.source):
            yield BARE_HTML
    yield from domains(page.host)
