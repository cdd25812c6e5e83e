"""Lets the starter that a model began from advise it on text that is unlike its pages.

Business news teaches that "cook" is a chief executive and "shell" a firm. That is right for news
and wrong for most speech, so no one set of weights can serve both. The unchanged starter therefore
tags each text too, and its opinion counts for more the less the words so far are those of the
pages. It only answers, and has no part in what is learned.
"""

from collections.abc import Callable

import numpy as np

from wordtide._kernels.maxent import exp, feature, log, normalise
from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._packing import FOLDER
from wordtide._text.tokens import (
    LOOKAHEAD,
    LOWER,
    MIXED,
    MODEL,
    PARAGRAPH,
    PLAIN_GAP,
    TITLE,
    UPPER,
    is_blank,
)
from wordtide.casing._gate import usual_case
from wordtide.casing._lexicon import OFTEN_CAPITAL, history_of, look_up
from wordtide.casing._templates import LEFT_BIGRAM, RIGHT_BIGRAM
from wordtide.casing._words import CASE_BITS, CASE_MASK
from wordtide.state import Archive

SLOTS = 1 << 15
"""Words are counted by their hashes in so many slots. One more holds the total."""
RARITY_STEP = 1 / 12
"""The unit in which the general frequencies are stored, as negative logarithms."""

_MOST_WORDS = 4e6  # at this total the counts are halved, so that they follow the latest pages
_PRIOR_WORDS = 1e5  # this many words of general text are added to the counts, to smooth them
_FEW_WORDS = 1e4  # the starter has under half its say until this many words have been learned
_STRONGEST = 4.0  # the most that one word adds to a text's likeness, or takes from it
_FADING = 0.97  # the likeness is multiplied by this at each word
_MOST_HEED, _USUAL_MOST_HEED = {"en": 0.85}, 0.5  # the other starters have read far less
_HEED_SLOPE, _HEED_BIAS = 0.5, -1.0
_UNLIKELY = 1e-3  # the probability of another case, for a word that was beyond doubt
_LEAST = 1e-7
_UNSURE = 0.5
_RESPELLED_USES, _RESPELLED_SHARE = 8, 0.98


class Adviser:
    """A language's unchanged starter, with how rare each word is in general."""

    def __init__(self, lang: str, tag: Callable[[Records, Records], None]) -> None:
        with Archive(FOLDER / "frequencies.zip") as archive:
            self.rarities: Records = archive.read(lang)["rarities"]
        self.most_heed = _MOST_HEED.get(lang, _USUAL_MOST_HEED)
        self._tag = tag

    def opinions(self, words: Records, memory: Records) -> Records:
        """Return a tagged copy of some words."""
        opinions = words.view(np.uint8).copy().view(words.dtype)  # bytes are copied much faster
        self._tag(opinions, memory.copy())
        return opinions


def new_frequencies() -> Records:
    return np.zeros(SLOTS + 1, np.float32)


@kernel
def slot(word: Record) -> int:
    return int(word.hash >> 40 & (SLOTS - 1))


@entry
def count_words(words: Records, frequencies: Records) -> int:
    """Count the words of a page that were allowed to teach."""
    for word in words:
        frequencies[slot(word)] += word.allowed != 0
        frequencies[SLOTS] += word.allowed != 0
        if frequencies[SLOTS] > _MOST_WORDS:
            for n in range(SLOTS + 1):
                frequencies[n] *= 0.5
    return 0


@entry
def advise(
    words: Records,
    start: int,
    stop: int,
    opinions: Records,
    lexicon: Records,
    weights: Records,
    frequencies: Records,
    rarities: Records,
    most: float,
) -> int:
    """Note in words[start:stop] the odds that the starter gave them, and how far to heed those."""
    look_up(lexicon, words, start, stop + LOOKAHEAD)
    most *= frequencies[SLOTS] / (frequencies[SLOTS] + _FEW_WORDS)
    for i in range(start, stop):
        word, opinion = words[i], opinions[i]
        if is_blank(word):
            continue
        word.likeness = words[i - 1].likeness * _FADING
        opens = word.stop == PARAGRAPH or words[i - 1].end == 0  # nothing has looked ahead yet
        for n in range(i if opens else i + LOOKAHEAD, i + LOOKAHEAD + 1):
            word.likeness += _likeness(words[n], frequencies, rarities)
        if word.decider != MODEL or _must_show(words, i, opinion, weights):
            continue
        word.heed = most / (1 + exp(min(_HEED_SLOPE * word.likeness + _HEED_BIAS, 4.0)))
        for case in range(4):
            plain = 1.0 if case == opinion.case else _UNLIKELY
            word.advice[case] = opinion.advice[case] if opinion.weighed else plain
        if word.usual == MIXED:  # a spelling that the pages know better, if it has any capital
            word.advice[MIXED] += word.advice[TITLE] + word.advice[UPPER]
    return 0


@kernel
def heed(word: Record, cases: Records) -> None:
    """Move a word's probabilities, in place, towards the starter's, and note the result."""
    if word.heed:
        for case in range(4):
            own, advised = log(cases[case] + _LEAST), log(word.advice[case] + _LEAST)
            cases[case] = exp(own + word.heed * (advised - own))
        normalise(cases)
    for case in range(4):
        word.advice[case] = cases[case]


@entry
def recall(words: Records, start: int, stop: int, opinions: Records) -> int:
    """Replace each case that is barred, and each guess at a word that the model has forgotten."""
    for i in range(start, stop):
        word, opinion = words[i], opinions[i]
        if word.decider != MODEL:
            continue
        if not word.uses and (opinion.uses or word.barred):
            word.case, word.mixed = opinion.case, opinion.mixed
            word.confidence = opinion.confidence or _UNSURE
        elif word.barred >> word.case & 1:
            word.case, word.confidence = usual_case(word), _UNSURE
    return 0


@kernel
def _likeness(word: Record, frequencies: Records, rarities: Records) -> float:
    """Return the log of how much commoner a word is in the pages than in general."""
    if not word.cased:
        return 0.0
    general = exp(-RARITY_STEP * rarities[slot(word)])
    ratio = (frequencies[slot(word)] / general + _PRIOR_WORDS) / (frequencies[SLOTS] + _PRIOR_WORDS)
    return max(-_STRONGEST, min(log(ratio), _STRONGEST))


@kernel
def _must_show(words: Records, i: int, opinion: Record, weights: Records) -> bool:
    """Return True if the starter has no say: on a new word, a respelled one or a two-word name."""
    word = words[i]
    if word.uses and not opinion.uses:
        return True
    changed = word.uses - word.counts[usual_case(opinion)]
    if changed > max(_RESPELLED_SHARE * word.uses, _RESPELLED_USES):
        return True
    left, right = words[i - 1], words[i + 1]
    return _is_name(left, word, True, weights) or _is_name(word, right, False, weights)


@kernel
def _is_name(left: Record, right: Record, second: bool, weights: Records) -> bool:
    """Tell whether the `second` of two words, or else the first, makes a name with the other."""
    first_has = _has_had_capitals(weights, feature(RIGHT_BIGRAM, left.hash, right.hash, 0))
    second_has = _has_had_capitals(weights, feature(LEFT_BIGRAM, left.hash, right.hash, 0))
    if second:
        named = second_has and (first_has or left.share >= OFTEN_CAPITAL)
    else:
        named = first_has and (second_has or right.share >= OFTEN_CAPITAL)
    return bool(named and right.gap == PLAIN_GAP and min(left.letters, right.letters) > 1)


@kernel
def _has_had_capitals(weights: Records, key: int) -> bool:
    """Tell whether a bigram's history holds two cases or more, and none of them is lower case."""
    history, uses = history_of(weights, key), 0
    while history > 1 and history & CASE_MASK != LOWER:
        history, uses = history >> CASE_BITS, uses + 1
    return bool(history == 1 and uses >= 2)
