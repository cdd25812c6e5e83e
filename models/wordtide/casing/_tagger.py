"""Decides each word from left to right: whether it starts a sentence, and then its case."""

import numpy as np

from wordtide.casing._features import (
    EVENTS,
    NGRAM_EVENTS,
    PAPER_EVENTS,
    STOP_EVENTS,
    context_events,
    ngram_events,
    stop_events,
)
from wordtide.casing._lexicon import look_up
from wordtide.casing._maxent import add_up, softmax
from wordtide.casing._native import Record, Records, entry, kernel, sqrt
from wordtide.casing._table import expect, probe
from wordtide.casing._words import (
    FULL_STOP,
    LOOKAHEAD,
    LOWER,
    MIXED,
    MODEL,
    NO_STOP,
    PARAGRAPH,
    PLAIN_GAP,
    TITLE,
    UPPER,
    is_blank,
)

STEP = np.dtype(
    [
        ("keys", "i4", EVENTS),
        ("stop_keys", "i4", STOP_EVENTS),
        ("cases", "f4", 4),  # the probability of each
        ("stops", "f4", 4),  # the probabilities of going on and of a new sentence, and two zeros
    ]
)
"""The working behind one decision, which is what learning needs."""

MEMORY_SIZE = 1024  # words whose last case in this text is remembered

SELDOM_CAPITAL = 5  # the highest `share` of a word that has a capital 4% of the time at most

_NEVER_CAPITAL = 3  # the lowest `share` of a word that has been seen
_COMMON, _VERY_COMMON = 4, 6  # values of `frequency`
_AHEAD = 3  # words between asking for weights and reading them
_UNSEEN = np.array([0.06, 0.02, 0.004, 0.004])  # added to a word's counts


@entry
def tag(
    words: Records,
    start: int,
    stop: int,
    steps: Records,
    memory: Records,
    lexicon: Records,
    weights: Records,
    events: int,
    learning: int,
) -> int:
    """Decide words[start:stop] with the first `events` events, leaving the working in `steps`."""
    look_up(lexicon, words, start, stop + LOOKAHEAD)
    for i in range(start - _AHEAD, stop):
        if i + _AHEAD < stop:
            _prepare(words, i + _AHEAD, steps[i + _AHEAD - start], weights, events)
        if i < start:
            continue
        word, step = words[i], steps[i - start]
        if is_blank(word):
            if word.stop == PARAGRAPH:  # the end of one text among many
                for n in range(len(memory)):
                    memory[n] = 0
            continue
        punctuated = word.spaced and (word.gap > PLAIN_GAP or word.gap < 0)
        word.quiet = 0 if punctuated else min(words[i - 1].quiet + 1, 100)
        word.first = word.stop == PARAGRAPH
        word.confidence = 1.0
        if NO_STOP < word.stop < PARAGRAPH:
            _weigh_stop(words, i, step, weights, learning)
            word.first = step.stops[1] > 0.5
        if word.plain:
            word.case, word.belief = LOWER, LOWER << 2 | 3
            if not learning:
                word.capitals = 0
        elif word.cased and word.decider == MODEL:
            _weigh_cases(words, i, step, memory, weights, events, learning)
            _choose(word, step, memory, learning)
        else:
            word.belief = word.case << 2 | 3
        if word.first and word.capitals == 0 and not learning:
            word.capitals = 1
    return 0


@kernel
def _prepare(words: Records, i: int, step: Record, weights: Records, events: int) -> None:
    """Tell whether a word needs weighing, and if so send for its weights."""
    word = words[i]
    if word.cased and word.decider == MODEL:
        word.plain = events != PAPER_EVENTS and _is_plain(words[i - 1], word, words[i + 1])
        if not word.plain:
            ngram_events(words, i, step.keys)
            for k in range(NGRAM_EVENTS):
                expect(weights, step.keys[k])


@kernel
def _is_plain(left: Record, word: Record, right: Record) -> bool:
    """Many words are common, all but always small, and have no likely name beside them."""
    if word.share < _NEVER_CAPITAL or word.history & 3 != LOWER or word.stop == PARAGRAPH:
        return False
    if word.share == _NEVER_CAPITAL and word.frequency >= _VERY_COMMON:
        return True
    beside = max(left.share, right.share)
    unseen_beside = left.share == 1 or right.share == 1
    seldom = word.share < SELDOM_CAPITAL and word.frequency >= _COMMON
    return bool(seldom and beside <= SELDOM_CAPITAL + 1 and not unseen_beside)


@kernel
def _weigh_stop(words: Records, i: int, step: Record, weights: Records, learning: int) -> None:
    left = words[i - 1]
    dotted = left.letters == 1 and left.cased and not left.spaced
    dotted = dotted and words[i - 2].letters == 1 and words[i - 2].cased  # a.m., U.S.
    step.stops[0] = 1.0
    step.stops[1] = 20.0 if words[i].stop == FULL_STOP and not dotted else 0.5
    step.stops[2] = step.stops[3] = 0.0
    stop_events(words, i, step.stop_keys)
    softmax(add_up(weights, step.stop_keys, STOP_EVENTS, learning), step.stops)


@kernel
def _weigh_cases(
    words: Records,
    i: int,
    step: Record,
    memory: Records,
    weights: Records,
    events: int,
    learning: int,
) -> None:
    word, keys = words[i], step.keys
    for case in range(4):
        step.cases[case] = sqrt(word.counts[case] + _UNSEEN[case])
    if events == PAPER_EVENTS:
        for case in range(4):
            step.cases[case] = sqrt(_UNSEEN[case])
    else:
        note = memory[word.hash >> 40 & (MEMORY_SIZE - 1)]
        earlier = note & 0xFF if note >> 8 == word.hash >> 50 else 0
        before, after = _history(weights, keys[1]), _history(weights, keys[2])
        context_events(words, i, keys, before, after, earlier)
        for k in range(NGRAM_EVENTS, EVENTS):
            expect(weights, keys[k])
    softmax(add_up(weights, keys, events, learning), step.cases)


@kernel
def _history(weights: Records, key: int) -> int:
    record = probe(weights, key)
    return int(record.history * (record.key == key))


@kernel
def _choose(word: Record, step: Record, memory: Records, learning: int) -> None:
    cases = step.cases
    case = TITLE if word.first and cases[TITLE] > cases[LOWER] else LOWER
    best = cases[LOWER] + cases[TITLE] if word.first else cases[LOWER]
    for other in range(TITLE, MIXED + 1 if word.mixed else MIXED):
        if cases[other] > best:
            case, best = other, cases[other]
    word.case, word.confidence = case, best
    word.belief = case << 2 | (cases[case] > 0.7) + (cases[case] > 0.9) + (cases[case] > 0.99)
    if not word.first:
        memory[word.hash >> 40 & (MEMORY_SIZE - 1)] = word.hash >> 50 << 8 | word.belief + 1
    if not learning:
        word.capitals = word.mixed if case == MIXED else -1 if case == UPPER else case
