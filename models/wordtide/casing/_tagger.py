"""Decides each word from left to right: whether it starts a sentence, and then its case."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from wordtide._kernels.maxent import add_patterns, add_up, softmax
from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import expect
from wordtide._text.tokens import (
    FULL_STOP,
    LOOKAHEAD,
    LOWER,
    MIXED,
    MODEL,
    NO_STOP,
    PARAGRAPH,
    TITLE,
    UPPER,
    WRITER,
    is_blank,
    is_punctuated,
)
from wordtide.casing._advice import heed
from wordtide.casing._features import (
    FEATURES,
    LEFT_BIGRAM,
    PAPER_FEATURES,
    PATTERNS,
    RIGHT_BIGRAM,
    STOP_FEATURES,
    finish_features,
    paper_features,
    pattern_slots,
    stop_features,
    word_features,
)
from wordtide.casing._gate import PLAIN_ACCURACY, admit, usual_case
from wordtide.casing._lexicon import history_of, is_written_both_ways, look_up
from wordtide.casing._margin import calibrate
from wordtide.casing._style import follow_mood, title_odds
from wordtide.casing._words import CASE_BITS

STEP = np.dtype(
    [
        ("keys", "i4", FEATURES),
        ("slots", "u4", PATTERNS),
        ("stop_keys", "i4", STOP_FEATURES),
        ("prior", "f4", 4),  # the odds of each case before the features
        ("cases", "f4", 4),  # and its probability after them
        ("stops", "f4", 4),  # the probabilities of going on and of a new sentence, and two zeros
    ]
)
"""The features and probabilities behind one decision, which learning needs afterwards."""

MEMORY_SIZE = 1024  # words whose last case in this text is remembered

# A note in the memory is the top bits of a word's hash, then its belief plus one.
_BELIEF_BITS, _BELIEF_MASK = 8, 0xFF
_SURENESS = (0.7, 0.9, 0.99)  # a belief is a case, then how many of these its probability passes
_CERTAIN = len(_SURENESS)
_CHOSE, _TREND_MASK = 0b10, 0b1111  # a trend is two choices: each this bit, and 1 for a capital
_AHEAD = 6  # weights are prefetched this many words before they are read
_UNSEEN = np.array([0.06, 0.02, 0.004, 0.004], np.float32)  # added to a word's counts


class CaseTables(NamedTuple):
    """All that a capitalizer has learned, as its kernels take it."""

    lexicon: Records
    lexicon_tally: Records
    weights: Records
    tally: Records  # of the weights
    patterns: Records
    gate: Records
    features: int  # how many describe a word: FEATURES or PAPER_FEATURES


@entry
def tag(
    words: Records, start: int, stop: int, steps: Records, memory: Records, model: CaseTables
) -> int:
    """Look up words[start:stop] and decide them, changing nothing in the model."""
    look_up(model.lexicon, words, start, stop + LOOKAHEAD)
    decide(words, start, stop, steps, memory, model, False)
    return 0


@kernel
def decide(
    words: Records,
    start: int,
    stop: int,
    steps: Records,
    memory: Records,
    model: CaseTables,
    touch: bool,
) -> None:
    """Decide words[start:stop] and leave the working in `steps`. `touch` marks weights as used."""
    for i in range(start - _AHEAD, stop):
        if i + _AHEAD < stop:
            _prepare(words, i + _AHEAD, steps[i + _AHEAD - start], model)
        if i < start:
            continue
        left, word, step = words[i - 1], words[i], steps[i - start]
        if is_blank(word):
            if word.stop == PARAGRAPH:  # the end of one text among many
                for n in range(MEMORY_SIZE):
                    memory[n] = 0
            continue
        follow_mood(words, i)
        word.quiet = 0 if is_punctuated(word) else min(left.quiet + 1, 100)
        word.first, word.trend = word.stop == PARAGRAPH, left.trend
        stop_confidence = 1.0
        if NO_STOP < word.stop < PARAGRAPH:
            _weigh_stop(words, i, step, model.weights, touch)
            word.first, stop_confidence = step.stops[1] > 0.5, max(step.stops[0], step.stops[1])
        if word.weighed:
            _weigh_cases(words, i, step, memory, model, touch)
            heed(word, step.cases)
            _choose(word, step.cases, memory)
        else:
            word.belief = word.case << CASE_BITS | _CERTAIN
            word.confidence = PLAIN_ACCURACY if word.cased and word.decider == MODEL else 1.0
        if word.cased and word.case == LOWER and word.decider != WRITER:
            word.confidence *= stop_confidence


@kernel
def _prepare(words: Records, i: int, step: Record, model: CaseTables) -> None:
    """Settle a word if it is beyond doubt, and otherwise prefetch its weights."""
    word = words[i]
    if not word.cased or word.decider != MODEL:
        return
    if model.features == PAPER_FEATURES:
        word.weighed = True
        paper_features(words, i, step.keys)
        return
    word.weighed = not admit(model.gate, words[i - 1], word, words[i + 1])
    word.case = usual_case(word)
    if word.heed and word.advice[word.case] < 0.5:
        word.weighed = True
    if word.weighed:
        word_features(words, i, step.keys)
        for k in range(FEATURES):
            expect(model.weights, step.keys[k])


@kernel
def _weigh_stop(words: Records, i: int, step: Record, weights: Records, touch: bool) -> None:
    left = words[i - 1]
    dotted = left.letters == 1 and left.cased and not left.spaced
    dotted = dotted and words[i - 2].letters == 1 and words[i - 2].cased  # a.m., U.S.
    step.stops[0] = 1.0
    step.stops[1] = 20.0 if words[i].stop == FULL_STOP and not dotted else 0.5
    step.stops[2] = step.stops[3] = 0.0
    stop_features(words, i, step.stop_keys)
    softmax(add_up(weights, step.stop_keys, STOP_FEATURES, touch), step.stops, step.stops)


@kernel
def _weigh_cases(
    words: Records, i: int, step: Record, memory: Records, model: CaseTables, touch: bool
) -> None:
    word, keys, weights = words[i], step.keys, model.weights
    if model.features == PAPER_FEATURES:
        for case in range(4):
            step.prior[case] = sqrt(_UNSEEN[case])
    else:
        _fill_prior(word, step.prior)
        note = memory[_place(word)]
        earlier = note & _BELIEF_MASK if note >> _BELIEF_BITS == _tag(word) else 0
        before = history_of(weights, keys[LEFT_BIGRAM])
        after = history_of(weights, keys[RIGHT_BIGRAM])
        pattern_slots(words, i, step.slots, before, after, earlier)
        finish_features(words, i, keys, earlier)
    weigh(step, model, touch)


@kernel
def _fill_prior(word: Record, prior: Records) -> None:
    """Context says much about whether a word has a capital, and little about which kind."""
    for case in range(4):
        prior[case] = word.counts[case] + _UNSEEN[case]
    capitals = sqrt(prior[TITLE] + prior[UPPER] + prior[MIXED])
    for case in range(4):
        prior[case] /= capitals if case != LOWER else sqrt(prior[LOWER])
    prior[TITLE] *= title_odds(word)


@kernel
def weigh(step: Record, model: CaseTables, touch: bool) -> None:
    """Work out the probability of each case from a step's prior and features."""
    sums = add_up(model.weights, step.keys, model.features, touch)
    if model.features != PAPER_FEATURES:
        sums = add_patterns(model.patterns, step.slots, sums)
    softmax(sums, step.prior, step.cases)


@kernel
def _choose(word: Record, cases: Records, memory: Records) -> None:
    case = TITLE if word.first and cases[TITLE] > cases[LOWER] else LOWER
    best = cases[LOWER] + cases[TITLE] if word.first else cases[LOWER]
    for other in range(TITLE, MIXED + 1 if word.mixed else MIXED):
        if cases[other] > best:
            case, best = other, cases[other]
    word.case, word.confidence = case, calibrate(best)
    word.belief = case << CASE_BITS
    for step in _SURENESS:
        word.belief += cases[case] > step
    if not word.first:
        memory[_place(word)] = _tag(word) << _BELIEF_BITS | word.belief + 1
        if is_written_both_ways(word):
            word.trend = (word.trend << 2 | _CHOSE | (case != LOWER)) & _TREND_MASK


@kernel
def _place(word: Record) -> int:
    return int(word.hash >> 40 & (MEMORY_SIZE - 1))


@kernel
def _tag(word: Record) -> int:
    """Return the bits of a word's hash above those of its place in the memory."""
    return int(word.hash >> 50)
