"""Decides the mark after each word from left to right, and learns from those decisions."""

import numpy as np

from wordtide._kernels.maxent import UNIT, add_up, descend, softmax, to_gradient
from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import claim, expect, probe, to_key
from wordtide.punctuation._features import (
    FEATURES,
    THE_WORD,
    WORD_FEATURES,
    follow_sentence,
    sentence_features,
    word_features,
)
from wordtide.punctuation._words import AHEAD, COMMA, NONE, PERIOD, QUESTION

CLUSTER = np.dtype([("key", "i4"), ("narrow", "u1"), ("broad", "u1")])
"""Words that keep the same company share a cluster. A starter brings these; none is learned."""

STEP = np.dtype([("keys", "i4", FEATURES)])
"""The features behind one decision, which learning needs again."""

WORDS, UNKNOWN, SLOTS, GUESSED, RIGHT, ERRORS = range(6)

ANCHORED = 1
"""The `history` of a feature that a starter learned from speech, and that pages do not alter."""

EVEN = np.array([1.0, 0.08, 0.06, 0.005], np.float32)  # the odds of each mark before any feature
_FETCH = 3  # weights are prefetched this many words before they are read
_SLIGHT_ERROR = 0.03  # an error up to this size is not worth a gradient step


@entry
def tag(
    words: Records,
    start: int,
    stop: int,
    steps: Records,
    clusters: Records,
    weights: Records,
    trust: float,
    threshold: float,
    touch: int,
) -> int:
    """Decide words[start:stop]. Its logits, times `trust`, are added to each word's prior.

    A comma, or a sentence's end, is made where its probability is above `threshold`.
    """
    for i in range(start, stop + AHEAD):
        _look_up(clusters, words[i])
    for i in range(start - _FETCH, stop):
        if i + _FETCH < stop:
            keys = steps[i + _FETCH - start].keys
            word_features(words, i + _FETCH, keys)
            for k in range(WORD_FEATURES):
                expect(weights, keys[k])
        if i >= start:
            word, step = words[i], steps[i - start]
            follow_sentence(words[i - 1], word)
            sentence_features(word, words[i + 1], step.keys)
            word.known |= probe(weights, step.keys[THE_WORD]).key == step.keys[THE_WORD]
            _weigh(word, step, weights, trust, touch != 0)
            _choose(word, word.marks, threshold)
    return 0


@kernel
def _look_up(clusters: Records, word: Record) -> None:
    key = to_key(word.hash)
    cluster = probe(clusters, key)
    word.known = cluster.key == key
    if word.known:
        word.narrow, word.broad = cluster.narrow, cluster.broad


@kernel
def _weigh(word: Record, step: Record, weights: Records, trust: float, touch: bool) -> None:
    a, b, c, d = sums = add_up(weights, step.keys, FEATURES, touch)
    for mark in range(4):
        word.logits[mark] = sums[mark] * UNIT
        word.marks[mark] = word.prior[mark] * EVEN[mark]
    softmax(
        (int(a * trust), int(b * trust), int(c * trust), int(d * trust)), word.marks, word.marks
    )


@kernel
def _choose(word: Record, marks: Records, threshold: float) -> None:
    end = marks[PERIOD] + marks[QUESTION]
    if max(marks[COMMA], end) <= threshold:
        word.mark = NONE
    elif marks[COMMA] > end:
        word.mark = COMMA
    else:
        word.mark = QUESTION if marks[QUESTION] > marks[PERIOD] else PERIOD


@entry
def learn(words: Records, steps: Records, weights: Records, tally: Records, rate: float) -> int:
    """Take a step for each tagged word whose written mark was in doubt."""
    for i in range(len(words)):
        word, step = words[i], steps[i]
        if not word.known:
            claim(weights, tally, step.keys[THE_WORD])
        if 1 - word.marks[word.written] > _SLIGHT_ERROR:
            _weigh(word, step, weights, 1.0, False)  # the steps since may have mended that
            error = to_gradient(word.marks, 1 << word.written)
            if error > _SLIGHT_ERROR:
                count = _drop_anchored(weights, step.keys)
                share = count / FEATURES  # or these few would make up for all the others
                descend(weights, tally, step.keys, count, rate * share, word.marks, error)
    return 0


@kernel
def _drop_anchored(weights: Records, keys: Records) -> int:
    """Move the keys of the features that may change to the front, and return how many they are."""
    count = 0
    for k in range(FEATURES):
        record = probe(weights, keys[k])
        keys[count] = keys[k]
        count += (record.key != keys[k]) | (record.history != ANCHORED)
    return count


@entry
def measure(words: Records, score: Records) -> int:
    """Add tagged words to `score`."""
    for word in words:
        score[WORDS] += 1
        score[UNKNOWN] += not word.known
        score[SLOTS] += word.written != NONE
        score[GUESSED] += word.mark != NONE
        score[RIGHT] += word.mark == word.written != NONE
        score[ERRORS] += word.mark != word.written
    return 0
