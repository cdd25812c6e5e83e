"""Brings a snapshot of any released format up to today's. Each model migrates its own state."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from wordtide.state import FORMAT, Archive, State

Parts: TypeAlias = dict[str, Callable[[], State]]
"""A snapshot's parts by name. Each is read when it is called, so unused ones cost nothing."""

STARTERS_OF_1 = {
    "capitalizer": {"de": "63d71bbc02333134", "en": "10bc9bdabadcd2fe", "pt": "34e734b6fc4ad96e"},
    "chooser": {"ja": "e27fd046ba933b96"},
}
"""The digests of the starters that shipped with format 1, which stored its copies of them."""


def read_parts(archive: Archive) -> Parts:
    parts: Parts = {name: partial(archive.read, name) for name in archive.parts}
    for version in range(archive.format, FORMAT):
        parts = _FROM[version](parts)
    return parts


def _from_1(old: Parts) -> Parts:
    """Format 1 had one model for each language, and left out settings that were the default."""
    index = old["index"]()
    defaults = {
        "capitalizer": {"half_life_days": 3650.0, "capacity": 3_600_000, "features": "full"},
        "chooser": {
            "half_life_days": 3650.0,
            "method": "logistic",
            "max_words": 200_000,
            "max_topics": 64,
        },
    }
    kinds = {lang: "chooser" if lang == "ja" else "capitalizer" for lang in index["pages"]}
    index["settings"] = {kind: held | index["settings"][kind] for kind, held in defaults.items()}
    # It kept no record of `learn` runs, so there may have been one between any two snapshots.
    index["era"], index["undone"] = sum(index["pages"].values()), []
    index["models"] = {lang: [kind] for lang, kind in kinds.items()}
    index["awaited"] = ["punctuator"]
    index["starters"] = STARTERS_OF_1 if _began_from_starters(old) else {}

    def drift(lang: str) -> State:
        state = old[f"drift.pages.{lang}"]()
        state["figures"] = {kinds[lang]: state.pop("judge")}
        _weigh_frozen_sample(state["scores"], state["figures"][kinds[lang]].get("frozen_at"))
        return state

    new = {name: part for name, part in old.items() if not name.startswith("model.")}
    for lang, kind in kinds.items():
        new[f"{kind}.{lang}"] = old[f"model.{lang}"]
        if f"drift.pages.{lang}" in old:
            new[f"drift.pages.{lang}"] = partial(drift, lang)
    return new | {"index": lambda: index}


def _began_from_starters(old: Parts) -> bool:
    """Format 1 did not say. But only a starter has counts for words that it has never seen."""
    if any(f"model.{lang}" not in old for digests in STARTERS_OF_1.values() for lang in digests):
        return False
    words = old["model.de"]()["lexicon"]["records"]
    return bool(words["values"][words["history"] == 0].any())


def _weigh_frozen_sample(history: State, frozen_at: State | None) -> None:
    """Format 1 kept both models' counts on the sampled pages, where now each page has their gap."""
    recent = enumerate(history["recent"], history["pages"] - len(history["recent"]) + 1)
    periods = [(period["page"], period["tally"]) for period in history["periods"]]
    for tallies in recent, periods:
        gap = dict.fromkeys(("guessed", "right", "errors"), 0.0)  # for each slot
        for page, tally in tallies if frozen_at else ():
            if frozen_at and page > frozen_at["page"] and (slots := tally.get("paired_slots")):
                gap = {n: (tally[f"frozen_{n}"] - tally[f"paired_{n}"]) / slots for n in gap}
            for name in [name for name in tally if name.startswith(("paired_", "frozen_"))]:
                del tally[name]
            tally |= {f"gap_{name}": rate * tally.get("slots", 0) for name, rate in gap.items()}


def _from_2(old: Parts) -> Parts:
    """A capitalizer now names its starter, and each source's counts have the host of its pages."""

    def advised(lang: str) -> State:
        return old[f"capitalizer.{lang}"]() | {"starter": lang}

    def sources() -> State:
        state = old["sources"]()
        state["tallies"] = [[name, *counts, name] for name, *counts in state["tallies"]]
        return state

    new = old | _drift_from_2(old)
    for lang in old["index"]()["starters"].get("capitalizer", ()):
        if f"capitalizer.{lang}" in old:
            new[f"capitalizer.{lang}"] = partial(advised, lang)
    return new | ({"sources": sources} if "sources" in old else {})


def _drift_from_2(old: Parts) -> Parts:
    """Return the `drift.pages.*` parts in format 3."""

    def drift(name: str) -> State:
        state, settings = old[name](), old["index"]()["settings"]
        state["times"] = state["dates"]
        for period in state["scores"]["periods"]:
            time = period.pop("time")
            period["times"] = [] if time is None else [time] * 5  # it was the median of five
        for kind, figures in state["figures"].items():
            if figures.get("frozen_at"):
                cut = _was_cut(figures["frozen"], settings.get(kind) or {})
                _separate_gaps(kind, figures, state["scores"], cut)
        return state

    return {name: partial(drift, name) for name in old if name.startswith("drift.pages.")}


def _was_cut(frozen: State, settings: State) -> bool:
    """Tell whether a frozen copy filled the cap of 500,000 features that format 2 gave it."""
    sizes = {len(frozen[table]["records"]) for table in ("lexicon", "weights") if table in frozen}
    full = {62_500, 437_500, 500_000}  # a capitalizer's two tables, and a punctuator's one
    return settings.get("capacity") != 500_000 and not sizes.isdisjoint(full)


def _separate_gaps(kind: str, figures: State, history: State, cut: bool) -> None:
    """Move the recent pages' gaps to the frozen copy's figures, and mark those that are estimates.

    A copy that was cut is dropped with its recent gaps, so the next page takes a whole one.
    """
    names = {
        "capitalizer": ("gap_slots", "gap_guessed", "gap_right", "gap_errors"),
        "punctuator": ("gap_marks_shared", "gap_marks"),
        "chooser": ("gap_topic_right",),
    }[kind]
    exact_up_to = max(figures["frozen_at"]["page"], 0 if cut else 201)  # later pages were sampled
    for period in history["periods"]:
        if period["page"] > exact_up_to and not period["tally"].keys().isdisjoint(names):
            period["tally"]["estimated"] = 1
    figures["recent"], figures["due"] = [], 0
    for page, tally in enumerate(history["recent"], history["pages"] - len(history["recent"]) + 1):
        if gap := {name: tally.pop(name) for name in names if name in tally}:
            figures["recent"].append([page, gap | ({"estimated": 1} if page > exact_up_to else {})])
    if cut:
        earlier = [figures["frozen_at"] | {"cut": True}]
        figures |= {"frozen_at": None, "frozen": None, "earlier": earlier, "recent": []}


_FROM: dict[int, Callable[[Parts], Parts]] = {1: _from_1, 2: _from_2}
