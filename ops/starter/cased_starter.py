"""Trains a starter capitalizer: primed from word lists, taught by text, averaged and pruned.

This works on the capitalizer's tables directly, so it changes whenever their layout does.
"""

import copy
from collections.abc import Iterable

import numpy as np

from case_lessons import Lessons
from text_corpora import shuffled
from wordtide._kernels.maxent import UNIT, WEIGHTS
from wordtide._kernels.native import Records
from wordtide._kernels.table import WAYS, Table
from wordtide._text.alphabet import encode
from wordtide._text.tokens import CONTEXT, LOOKAHEAD, LOWER, MIXED, SPELLED, TITLE
from wordtide.casing import Capitalizer
from wordtide.casing._features import LEFT_BIGRAM, RIGHT_BIGRAM
from wordtide.casing._lexicon import ENTRY, FAINTEST_COUNT, remember
from wordtide.casing._tagger import MEMORY_SIZE, STEP, tag
from wordtide.casing._words import scan
from wordtide.state import State

_WORD_SLOTS, _FEATURE_SLOTS = 450_000, 3_150_000  # those of the default capacity
_PHRASE_WEIGHT = 0.3
_MOST_SQUARES = 320  # of AdaGrad's sum: the lower, the faster later text moves a weight
_MOST_CREDIT = 500  # in the gate, so that one error on later text makes it doubt
_ORDINARY = 0.8  # the share of small uses from which the lists call a word so
_HALVED_FROM = [40, 80, 160]  # uses of a word
_FAINTEST = {"values": FAINTEST_COUNT, "style": 0.002, "name_before": 0.005, "name_after": 0.005}
_WEIGHT_STEP = 64  # weights are rounded to this many UNITs, which halves their size on disk


def train(lessons: Lessons, runs: int, features: int) -> State:
    """Learn the `first` pages once. Then learn the `last` in several orders, and take the mean."""
    state = Capitalizer().to_state()
    listed = _entries(lessons.spellings)
    state["lexicon"] = _table(listed, _WORD_SLOTS)
    state["weights"] = _table(_bigrams(lessons.phrases), _FEATURE_SLOTS)
    start = _learn(state, lessons.first)
    ends = [_learn(copy.deepcopy(start), shuffled(lessons.last, run)) for run in range(runs)]
    weights = _strongest(_mean([_held(end["weights"]) for end in ends]), features)
    patterns = ends[0]["patterns"]
    patterns["values"] = _coarse(np.mean([end["patterns"]["values"] for end in ends], axis=0))
    return Capitalizer().to_state() | {
        "patterns": patterns,
        "gate": np.min([end["gate"] for end in ends], axis=0).clip(max=_MOST_CREDIT),
        "lexicon": _table(_rounded(_tempered(_held(ends[0]["lexicon"]), listed)), _WORD_SLOTS),
        "weights": _table(weights, 2 * features),
    }


def soften(state: State) -> State:
    """Make a model whose house style few users share give it up sooner."""
    counts = state["lexicon"]["records"]["values"]
    counts /= 2.0 ** np.digitize(counts.sum(axis=1, keepdims=True), _HALVED_FROM)
    return _loosen(state, _MOST_SQUARES // 10)


def _loosen(state: State, most: int) -> State:
    for records in state["weights"]["records"], state["patterns"]:
        np.minimum(records["squares"], most, out=records["squares"])
    return state


def _learn(state: State, pages: Iterable[str]) -> State:
    """Learn pages without dates, so that the clock never starts, and stay open to the next ones."""
    model = Capitalizer.from_state(state)
    for page in pages:
        model.learn_one(page)
    return _loosen(model.to_state(), _MOST_SQUARES)


def _entries(spellings: dict[str, float]) -> Records:
    """Return lexicon entries with no history, by which the model tells them from words it saw."""
    rarest_first = sorted(spellings, key=spellings.__getitem__)
    words = scan(encode(" ".join(rarest_first)))[CONTEXT:-LOOKAHEAD]
    keys, rows = np.unique(words["hash"] >> 32, return_inverse=True)
    entries = np.zeros(len(keys), ENTRY)
    entries["key"] = keys
    np.add.at(entries["values"], (rows, words["written"]), sorted(spellings.values()))
    mixed = words["written"] == MIXED
    entries["mixed"][rows[mixed]] = words["capitals"][mixed] & SPELLED  # the commonest is last
    entries["votes"][rows[mixed]] = 1
    return entries


def _tempered(entries: Records, listed: Records) -> Records:
    """Keep an ordinary word ordinary, though the corpora had it mostly in somebody's name."""
    _, rows, known = np.intersect1d(entries["key"], listed["key"], return_indices=True)
    counts, expected = entries["values"][rows], listed["values"][known]
    ordinary = expected[:, LOWER] > _ORDINARY * expected.sum(axis=1)
    swamped = ordinary & (counts[:, TITLE] > counts[:, LOWER])
    small = np.maximum(counts, expected)[swamped, LOWER]
    entries["values"][rows[swamped], LOWER] = small
    entries["values"][rows[swamped], TITLE] = small / 2
    entries["history"][rows[swamped]] = 0
    return entries


def _bigrams(phrases: list[str]) -> Records:
    """Return the bigram features inside some phrases, each as if it had been seen once."""
    words = scan(encode("\n".join(phrases)), lines=True)
    steps, memory = np.zeros(len(words), STEP), np.zeros(MEMORY_SIZE, np.int32)
    model = Capitalizer(features="paper")._tables()
    tag(words, CONTEXT, len(words) - LOOKAHEAD, steps[CONTEXT:], memory, model)
    left = np.flatnonzero(words["cased"][:-1] & words["cased"][1:])
    both = [steps["keys"][left, RIGHT_BIGRAM], steps["keys"][left + 1, LEFT_BIGRAM]]
    keys, at = np.unique(both, return_index=True)
    cases = words["written"][np.concatenate([left, left + 1])[at]]
    bigrams = np.zeros(len(keys), WEIGHTS)
    bigrams["key"] = keys
    bigrams["history"] = [remember(0, case) for case in cases.tolist()]
    bigrams["values"][np.arange(len(keys)), cases] = _PHRASE_WEIGHT / UNIT
    return bigrams


def _mean(runs: list[Records]) -> Records:
    records = np.concatenate(runs)
    _, first, rows = np.unique(records["key"], return_index=True, return_inverse=True)
    mean: Records = records[first]
    for case, column in enumerate(records["values"].T):
        mean["values"][:, case] = np.bincount(rows, column) / len(runs)
    return mean


def _strongest(weights: Records, limit: int) -> Records:
    strength = np.abs(weights["values"]).sum(axis=1)
    kept: Records = weights[np.argsort(-strength, kind="stable")[:limit]]
    kept["values"], kept["used"] = _coarse(kept["values"]), 0
    return kept


def _coarse(weights: Records) -> Records:
    most = np.iinfo(np.int16).max // _WEIGHT_STEP
    coarse: Records = np.rint(weights / _WEIGHT_STEP).clip(-most, most) * _WEIGHT_STEP
    return coarse


def _rounded(entries: Records) -> Records:
    """Keep four bits of each number, and none of a faint one."""
    for field, faintest in _FAINTEST.items():
        fractions, exponents = np.frexp(entries[field] * (abs(entries[field]) >= faintest))
        entries[field] = np.ldexp(np.rint(fractions * 16) / 16, exponents) + 0.0  # no minus zero
    entries["page"] = entries["streak"] = entries["used"] = 0
    return entries


def _held(table: State) -> Records:
    records: Records = table["records"][table["records"]["key"] != 0]
    return records


def _table(records: Records, slots: int) -> State:
    """Put each record in its bucket. A table rehashes whenever its size changes."""
    spare = np.zeros(WAYS - len(records) % WAYS + slots, records.dtype)
    heap = {"records": np.concatenate([records, spare]), "dropped": 0}
    return Table.from_state(heap, records.dtype).fitted(slots).to_state() | {"dropped": 0}
