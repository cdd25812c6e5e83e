"""How each word has been written lately. Counts move fast, so that weights can move slowly."""

import numpy as np

from wordtide.casing._native import Record, Records, kernel
from wordtide.casing._table import claim, expect, probe, to_key
from wordtide.casing._words import LOWER, MIXED, TITLE, UPPER

ENTRY = np.dtype(
    [
        ("key", "i4"),
        ("values", "f4", 4),  # uses in each case
        ("extra", "i4"),  # the capitals of its mixed-case spelling
        ("page", "i4"),  # the last page that used it
        ("votes", "i2"),  # the lead of that spelling over its rivals
        ("history", "i1"),
        ("used", "i1"),
    ]
)
FAINTEST_COUNT = 0.05

_RETAINED = 0.99  # of a word's counts, each time that it is counted
_REPEAT = 0.3  # the worth of a use that repeats the last one on the same page
_MOST_VOTES = 3
_SHARES = np.array([0.002, 0.01, 0.04, 0.12, 0.3, 0.5, 0.7, 0.88, 0.97])
_FREQUENCIES = np.array([0.01, 1.2, 2.5, 6.0, 20.0, 70.0])


@kernel
def look_up(lexicon: Records, words: Records, start: int, stop: int) -> None:
    """Note in each word what the lexicon knows about it."""
    for i in range(start, stop):
        expect(lexicon, to_key(words[min(i + 8, stop - 1)].hash))
        word = words[i]
        key = to_key(word.hash)
        entry = probe(lexicon, key)
        word.known = known = entry.key == key
        word.mixed, word.history = entry.extra * known, entry.history * known
        total, usual = 0.0, TITLE
        for case in range(4):
            word.counts[case] = entry.values[case] * known
            total += word.counts[case]
            if case > TITLE and word.counts[case] > word.counts[usual]:
                usual = case
        word.usual, word.frequency = usual, _rank(total, _FREQUENCIES)
        if total > 0:
            word.share = 3 + _rank(1 - word.counts[LOWER] / total, _SHARES)
        else:
            word.share = 1 + known if word.cased else 0


@kernel
def _rank(value: float, steps: Records) -> int:
    rank = 0
    for n in range(len(steps)):
        rank += value > steps[n]
    return rank


@kernel
def remember(history: int, case: int) -> int:
    """Add to a history: a 1, and after it two bits for each of up to three cases."""
    history = max(history, 1) << 2 | case
    return history if history < 128 else history & 63 | 64


@kernel
def count(lexicon: Records, tally: Records, word: Record, page: int) -> None:
    """Count one use of a word. A capital that its position explains only makes the word known."""
    entry = claim(lexicon, tally, to_key(word.hash))
    case, counts = word.written, entry.values
    if word.allowed != 1 << case:
        return
    if case == UPPER and word.first and counts[UPPER] < counts[LOWER] + counts[TITLE]:
        return  # a dateline or a speaker's name
    repeat = entry.history != 0 and entry.page == page and entry.history & 3 == case
    for other in range(4):
        counts[other] *= _RETAINED
    counts[case] += _REPEAT if repeat else 1.0
    if not repeat:
        entry.history, entry.page = remember(entry.history, case), page
    if case == MIXED:
        capitals = word.capitals & 0x7FFFFFFF
        if entry.extra == 0 or (entry.extra != capitals and entry.votes <= 1):
            entry.extra, entry.votes = capitals, 1
        else:
            entry.votes = min(entry.votes + (1 if entry.extra == capitals else -1), _MOST_VOTES)
