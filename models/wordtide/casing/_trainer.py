"""Learns from words that have been tagged: what each can teach, then weights, then counts."""

import numpy as np

from wordtide.casing._features import STOP_EVENTS
from wordtide.casing._lexicon import count, remember
from wordtide.casing._maxent import descend, to_gradient
from wordtide.casing._native import Record, Records, entry, kernel
from wordtide.casing._table import probe
from wordtide.casing._tagger import SELDOM_CAPITAL
from wordtide.casing._words import (
    LOWER,
    MIXED,
    NO_STOP,
    PARAGRAPH,
    PLAIN_GAP,
    TITLE,
    UPPER,
    is_blank,
)

WORDS, UNKNOWN, SLOTS, GUESSED, RIGHT, ERRORS = range(6)

_SLIGHT_ERROR = 0.02  # not worth a step


@entry
def screen(words: Records) -> int:
    """Allow each word its written case, unless its line is a headline or is in capitals."""
    start = 0
    for i in range(len(words)):
        if is_blank(words[i]):
            if start < i and _is_prose(words, start, i):
                for n in range(start, i):
                    words[n].allowed = words[n].cased << words[n].written
            start = i + 1
    return 0


@kernel
def _is_prose(words: Records, start: int, stop: int) -> bool:
    small = capital = long_small = long_capital = 0
    for i in range(start + 1, stop):
        word = words[i]
        if word.cased and word.spaced:
            lower, long = word.written == LOWER, word.letters > 3
            small, capital = small + lower, capital + (not lower)
            long_small, long_capital = (
                long_small + (lower and long),
                long_capital + (long and not lower),
            )
    if small == 0:
        return False
    return (
        (words[stop + 1].stop != NO_STOP and long_small > 0)
        or long_capital < 2
        or long_capital < 3 * long_small
        or (words[stop + 1].stop != NO_STOP and long_capital < 4)
    )


@entry
def judge(words: Records, steps: Records, weights: Records, tally: Records, score: Records) -> int:
    """Score tagged words, learn where sentences start, and excuse the capitals found there."""
    for i in range(len(words)):
        word, step = words[i], steps[i]
        if not word.allowed:
            continue
        if NO_STOP < word.stop < PARAGRAPH:
            word.first = word.written != LOWER and step.stops[1] > 0.3
            if word.written == LOWER or (
                word.written == TITLE and 3 <= word.share <= SELDOM_CAPITAL
            ):
                word.first = word.written == TITLE
                error = to_gradient(step.stops, 1 << word.first)
                if error > _SLIGHT_ERROR:
                    descend(weights, tally, step.stop_keys, STOP_EVENTS, step.stops, error)
        if word.first and word.written <= TITLE:
            word.allowed = 1 << LOWER | 1 << TITLE
        if word.stop == NO_STOP:
            _score(word, score)
        if 1 < i < len(words) - 1 and _is_shouted(words, i):
            word.allowed = 0
    return 0


@kernel
def _is_shouted(words: Records, i: int) -> bool:
    """Tell an ordinary word in a run of capitals. At a line's start it may be a dateline."""
    word = words[i]
    ordinary = word.written == UPPER and word.counts[UPPER] < word.counts[LOWER]
    in_run = words[i - 1].written == UPPER or words[i + 1].written == UPPER
    return bool(ordinary and in_run and not is_blank(words[i - 1]) and not is_blank(words[i - 2]))


@kernel
def _score(word: Record, score: Records) -> None:
    right = word.case == word.written and (word.case != MIXED or word.mixed == word.capitals)
    score[WORDS] += 1
    score[UNKNOWN] += not word.known
    score[SLOTS] += word.written != LOWER
    score[GUESSED] += word.case != LOWER
    score[RIGHT] += right and word.written != LOWER
    score[ERRORS] += not right


def without_punctuation(words: Records) -> Records:
    """Return the words as a speech recogniser gives them: only punctuation inside a word stays."""
    bare = words.view(np.uint8).copy().view(words.dtype)  # NumPy copies records field by field
    _drop_punctuation(bare)
    return bare


@entry
def _drop_punctuation(words: Records) -> int:
    for i in range(len(words)):
        word = words[i]
        if word.stop == PARAGRAPH or is_blank(word):
            word.gap = 0
        else:
            word.gap, word.stop = PLAIN_GAP if word.spaced else word.gap, NO_STOP
    return 0


@entry
def update_weights(
    words: Records, steps: Records, weights: Records, tally: Records, events: int
) -> int:
    for i in range(len(words)):
        word, step = words[i], steps[i]
        if word.allowed and not word.plain:
            error = to_gradient(step.cases, word.allowed)
            if error > _SLIGHT_ERROR:
                descend(weights, tally, step.keys, events, step.cases, error)
    return 0


@entry
def update_counts(
    words: Records, steps: Records, weights: Records, lexicon: Records, tally: Records, page: int
) -> int:
    for i in range(len(words)):
        word = words[i]
        if word.allowed:
            count(lexicon, tally, word, page)
        if word.allowed == 1 << word.written and not word.plain:
            for k in range(1, 3):
                bigram = probe(weights, steps[i].keys[k])
                if bigram.key == steps[i].keys[k]:
                    bigram.history = remember(bigram.history, word.written)
    return 0
