"""Weighs a second opinion on case, such as the encoder's, against the capitalizer's own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._text.tokens import LOWER, MIXED, MODEL, WRITER
from wordtide.casing._lexicon import is_steady
from wordtide.casing._words import CASE_MASK

_SURE = 0.99  # a capitalizer that is this sure is never overruled
# The weight of the capitalizer's own log odds. It is not fitted, because F1 hardly depends on it
# and the capitalizer gets better as it learns.
_OWN_WEIGHT = 0.5


class CaseOpinion(NamedTuple):
    """What another model knows about the words of a text. Each word is named by its offset."""

    starts: Sequence[int] = ()
    """The words that have a vote, in order."""
    votes: Sequence[float] = ()
    """For each of those, the weighted log odds that it has a capital."""
    openings: Sequence[int] = ()
    """The words that are sure to start a sentence."""


def weigh_in(opinion: CaseOpinion, words: Records, shift: int) -> None:
    """Change the case of the words on which the opinion wins. Its offsets are less by `shift`."""
    votes = dict(zip(opinion.starts, opinion.votes, strict=True))
    openings = set(opinion.openings)
    doubted = is_open(words).tolist()
    for n, start in enumerate((words["start"] - shift).tolist()):
        if start in openings:
            word = words[n]
            if word["letters"] and word["decider"] != WRITER:
                word["first"] = True
        elif doubted[n] and start in votes:
            word = words[n]
            if (own_vote(word) + votes[start] > 0) != (word["case"] != LOWER):
                word["case"] = word["usual"] if word["case"] == LOWER else LOWER


def own_vote(word: Record) -> float:
    """Return the capitalizer's weighted log odds that a word has a capital."""
    sure = min(max(float(word["confidence"]), 0.5), _SURE)
    return _OWN_WEIGHT * float(np.log(sure / (1 - sure))) * (-1 if word["case"] == LOWER else 1)


def is_open(words: Records) -> Records:
    """Tell, for each word, whether a second opinion may change its case."""
    found = np.zeros(len(words), bool)
    _find_open(words, found)
    return found


@entry
def _find_open(words: Records, found: Records) -> int:
    for i in range(len(words)):
        word = words[i]
        doubted = word.decider == MODEL and word.confidence < _SURE
        inside = word.cased and not word.first and not word.initial and word.usual != MIXED
        found[i] = doubted and inside and (word.case == LOWER or not _is_name(word))
    return 0


@kernel
def _is_name(word: Record) -> bool:
    """Tell whether pages vouch for a word's capital, which a frozen model could not know of.

    They do if they never write it without one, have just begun to write it with one, or gave it
    one the last three times.
    """
    lower = word.counts[LOWER]
    rising = word.history & CASE_MASK != LOWER and 2 * lower > word.uses
    return bool(lower == 0 or rising or is_steady(word, word.case))
