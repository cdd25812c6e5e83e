"""Cases punctuated text: the capitalizer decides, and the encoder gives a second opinion."""

from collections.abc import Collection
from copy import copy

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.tokens import LOWER, MIXED, MODEL, TITLE, UPPER, WRITER
from wordtide.casing import Capitalizer, Feed
from wordtide.casing._habits import respell
from wordtide.casing._lexicon import FULL_HISTORY
from wordtide.casing._words import CASE_MASK
from wordtide.punctuation._encoder import Encoder
from wordtide.punctuation._mix import CAPITALIZER_WEIGHT, CASE_WEIGHTS

_SURE = 0.99  # a capitalizer that is this sure is never overruled


def recase(
    capitalizer: Capitalizer,
    feed: Feed,
    text: str,
    openings: Collection[int],
    opinions: tuple[list[int], Records],
    keep_capitals: bool,
) -> tuple[str, Records]:
    """Return the cased text and the offsets of its unknown words. The feed is left as it was.

    `openings` are the offsets at which a sentence starts for sure. `opinions` are the offsets of
    some words, and the encoder's `votes` on them.
    """
    caption = capitalizer.caption(text, feed=copy(feed), keep_capitals=keep_capitals)
    letters, words = list(caption.text), caption._records
    if opinions[0]:
        for start, end, case in _overruled(words, *opinions):
            if start not in openings:
                for at in range(start, end):
                    capital = case == UPPER or (case == TITLE and at == start)
                    letters[at] = _in_case(letters[at], capital)
    for start, end, decider, first in words[["start", "end", "decider", "first"]].tolist():
        missed = start in openings and not first
        if missed and decider != WRITER and caption.text[start:end].islower():
            letters[start] = _in_case(letters[start], capital=True)
    unknown = (words["cased"] > words["known"]) & (words["decider"] == MODEL)
    return respell("".join(letters), words, capitalizer._starter), words["start"][unknown]


def is_open(words: Records) -> Records:
    """Tell in which words' case the encoder has a say.

    It is frozen, and cannot know a new name. So it has none in what was taught, nor against the
    capital of a word that pages never write without one, have just begun to write with one, or
    gave one the last three times.
    """
    lower, total = words["counts"][:, LOWER], words["counts"].sum(1)
    rising = (words["history"] & CASE_MASK != LOWER) & (2 * lower > total)
    steady = words["history"] == FULL_HISTORY | words["case"] * 0b01_01_01
    doubted = (words["decider"] == MODEL) & (words["confidence"] < _SURE)
    inside = (words["first"] == 0) & (words["cased"] != 0) & (words["usual"] != MIXED)
    open_: Records = doubted & inside & ((words["case"] == LOWER) | (lower > 0) & ~rising & ~steady)
    open_ &= words["initial"] == 0  # those have been made to agree
    return open_


def own_votes(words: Records) -> Records:
    """Return the capitalizer's weighted log odds that each word has a capital."""
    sure = words["confidence"].clip(0.5, _SURE)
    odds: Records = np.log(sure / (1 - sure)) * np.where(words["case"] == LOWER, -1, 1)
    return CAPITALIZER_WEIGHT * odds


def capital_odds(logits: Records) -> Records:
    """Return the log odds of a capital, from an encoder's logits for the four cases."""
    odds: Records = np.logaddexp.reduce(logits[:, TITLE:], axis=1) - logits[:, LOWER]
    return odds


def votes(encoder: Encoder, logits: Records) -> Records:
    weight, bias = CASE_WEIGHTS[encoder.name]
    return weight * capital_odds(logits) + bias


def _overruled(words: Records, starts: list[int], given: Records) -> list[tuple[int, int, int]]:
    """Return the span and the new case of each word on which the two together overrule the one."""
    words = words[is_open(words)]
    _, ours, theirs = np.intersect1d(words["start"], starts, return_indices=True)
    words = words[ours]
    capital = own_votes(words) + given[theirs] > 0
    words = words[capital != (words["case"] != LOWER)]
    return [
        (start, end, usual if case == LOWER else LOWER)
        for start, end, case, usual in words[["start", "end", "case", "usual"]].tolist()
    ]


def _in_case(letter: str, capital: bool) -> str:
    """Set a letter's case, if it can change and come back: not ß or İ."""
    other = letter.title() if capital else letter.lower()
    return other if len(other) == 1 and other.swapcase() == letter else letter
