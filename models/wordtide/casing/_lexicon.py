"""How each word has been written lately. Counts move fast, so that weights can move slowly."""

import numpy as np

from wordtide._kernels.native import Record, Records, kernel
from wordtide._kernels.table import claim, expect, probe, search, to_key
from wordtide._text.tokens import LOWER, MIXED, PLAIN_GAP, SPELLED, TITLE, UPPER
from wordtide.casing._words import CASE_BITS, CASE_MASK

ENTRY = np.dtype(
    [
        ("key", "i4"),
        ("values", "f4", 4),  # uses in each case
        ("mixed", "i4"),  # the capitals of its mixed-case spelling
        ("style", "f4"),  # see `_style`
        ("name_before", "f4"),  # the share of its uses that come right after a capital
        ("name_after", "f4"),
        ("page", "i4"),  # the last page that used it
        ("votes", "i1"),  # the lead of its mixed-case spelling over rivals
        ("streak", "i1"),  # pages in a row that have had it in a surprising case
        ("history", "i1"),
        ("used", "i1"),
    ]
)
FAINTEST_COUNT = 0.05
_FULL_HISTORY = 1 << 3 * CASE_BITS  # the leading 1 of a history that holds three cases
_THRICE = 0b01_01_01  # a case times this is that case in all three places of a history

# From NEVER_CAPITAL up, a word's `share` ranks the share of its uses that had a capital.
_CASELESS, _UNKNOWN, _ONLY_FIRST = range(3)
_SHARE_STEPS = np.array([0.002, 0.01, 0.04, 0.12, 0.3, 0.5, 0.7, 0.88, 0.97], np.float32)
NEVER_CAPITAL, SELDOM_CAPITAL, OFTEN_CAPITAL, _MOSTLY_CAPITAL, SHARES = 3, 5, 8, 10, 13
_FREQUENCY_STEPS = np.array([0.01, 1.2, 2.5, 6.0, 20.0, 70.0], np.float32)
_COMMON, FREQUENCIES = 5, 7
_NAME_STEPS = np.array([0.01, 0.12, 0.5, 0.88], np.float32)

_RETAINED = 0.997  # a word's counts are multiplied by this each time that it is counted
_REPEAT = 0.3  # the worth of a use that repeats the last one on the same page
_SURPRISING = 0.2  # a case is surprising if it has less than this share of a word's uses
_RESPELLED = 12  # the streak at which a word's other cases are forgotten
_MOST_VOTES = 3
_AHEAD = 8  # an entry is prefetched this many words before it is read


@kernel
def look_up(lexicon: Records, words: Records, start: int, stop: int) -> None:
    """Note in each word what the lexicon knows about it."""
    for i in range(start, stop):
        expect(lexicon, to_key(words[min(i + _AHEAD, stop - 1)].hash))
        word = words[i]
        key = to_key(word.hash)
        entry = search(lexicon, key)
        word.known = entry.key == key
        if word.known:
            _describe(word, entry)
        else:
            word.share, word.usual = _UNKNOWN if word.cased else _CASELESS, TITLE


@kernel
def _describe(word: Record, entry: Record) -> None:
    counts, usual = entry.values, TITLE
    for case in range(4):
        word.counts[case] = counts[case]
        if case > TITLE and counts[case] > counts[usual]:
            usual = case
    uses = word.uses = _total(counts)
    word.usual, word.mixed = usual, entry.mixed
    word.history, word.style = entry.history, entry.style
    word.frequency = _rank(uses, _FREQUENCY_STEPS)
    word.name_before = _rank(entry.name_before, _NAME_STEPS)
    word.name_after = _rank(entry.name_after, _NAME_STEPS)
    if uses > 0:
        word.share = NEVER_CAPITAL + _rank((uses - counts[LOWER]) / uses, _SHARE_STEPS)
    else:
        word.share = _ONLY_FIRST if word.cased else _CASELESS


@kernel
def _total(counts: Records) -> float:
    uses: float = counts[0] + counts[1] + counts[2] + counts[3]
    return uses


@kernel
def _rank(value: float, steps: Records) -> int:
    rank = 0
    for n in range(len(steps)):
        rank += value > steps[n]
    return rank


@kernel
def is_written_both_ways(word: Record) -> bool:
    """Return True for a common word whose case is a matter of context or of taste."""
    both = (word.share > SELDOM_CAPITAL) & (word.share <= _MOSTLY_CAPITAL)
    return bool(both & (word.frequency >= _COMMON))


@kernel
def is_ordinary(lexicon: Records, word: Record) -> bool:
    """Tell whether a word is mostly written in lower case."""
    key = to_key(word.hash)
    entry = search(lexicon, key)
    return bool(entry.key == key and 2 * entry.values[LOWER] > _total(entry.values))


@kernel
def remember(history: int, case: int) -> int:
    """Add to a history: a 1, and after it two bits for each of up to three cases."""
    history = max(history, 1) << CASE_BITS | case
    return history if history < 2 * _FULL_HISTORY else history & _FULL_HISTORY - 1 | _FULL_HISTORY


@kernel
def is_steady(word: Record, case: int) -> bool:
    """Return True if the word had this case the last three times that it was counted."""
    return bool(word.history == _FULL_HISTORY | case * _THRICE)


@kernel
def history_of(weights: Records, key: int) -> int:
    """Return the history of a bigram's cases, or 0 if the model does not hold the bigram."""
    bigram = probe(weights, key)
    return int(bigram.history * (bigram.key == key))


@kernel
def count(lexicon: Records, tally: Records, words: Records, i: int, page: int) -> None:
    """Count one use of a word. A capital that its position explains only makes the word known."""
    left, word, right = words[i - 1], words[i], words[i + 1]
    entry = claim(lexicon, tally, to_key(word.hash))
    entry.style -= word.blame
    case, counts = word.written, entry.values
    if word.allowed != 1 << case:
        return
    if case == UPPER and word.first and counts[UPPER] < counts[LOWER] + counts[TITLE]:
        return  # a dateline or a speaker's name

    pace = 1 / (1 + _total(counts))
    name_before = (left.written != LOWER) & (left.allowed == 1 << left.written)
    name_before &= word.gap == PLAIN_GAP
    name_after = (right.written != LOWER) & (right.gap == PLAIN_GAP)
    entry.name_before = _towards(entry.name_before, name_before, pace)
    entry.name_after = _towards(entry.name_after, name_after, pace)

    changed = (entry.history == 0) | (entry.history & CASE_MASK != case)
    fresh = changed | (entry.page != page)
    if changed:
        entry.streak = counts[case] < _SURPRISING * _total(counts)
    elif entry.streak and fresh:
        _lengthen_streak(entry, case)
    for other in range(4):
        counts[other] *= _RETAINED
    counts[case] += 1.0 if fresh else _REPEAT
    entry.history, entry.page = remember(entry.history, case) if fresh else entry.history, page
    if case == MIXED:
        _vote(entry, word.capitals & SPELLED)


@kernel
def _towards(mean: float, value: bool, pace: float) -> float:
    return mean + pace * (value - mean)


@kernel
def _lengthen_streak(entry: Record, case: int) -> None:
    entry.streak += 1
    if entry.streak == _RESPELLED:
        entry.streak = 0
        for other in range(4):
            entry.values[other] *= other == case


@kernel
def _vote(entry: Record, capitals: int) -> None:
    if entry.mixed == 0 or (entry.mixed != capitals and entry.votes <= 1):
        entry.mixed, entry.votes = capitals, 1
    else:
        entry.votes = min(entry.votes + (1 if entry.mixed == capitals else -1), _MOST_VOTES)
