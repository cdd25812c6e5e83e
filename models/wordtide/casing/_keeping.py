"""Respects the case that a writer chose: its capitals, and the small letters that it meant."""

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.tokens import LOWER, MIXED, MODEL, PLAIN_GAP, TITLE, WRITER

_EVERYDAY_SHARE = 0.2  # a word with this share of its uses in lower case is more than a name
_BOTH_WAYS = 0.05  # a word with this share of capitals may be part of a title
_ALWAYS = 9  # "YouTube" replaces "Youtube" if it has been seen this many times as often
_OFTEN = 1.5  # it must also have more uses than this


def is_everyday(words: Records) -> Records:
    """Tell, for each word that has been looked up, whether it is often written in lower case."""
    counts = words["counts"]
    everyday: Records = counts[:, LOWER] > _EVERYDAY_SHARE * counts.sum(axis=1)
    return everyday


def keep_written_capitals(words: Records) -> None:
    """Before tagging, leave to the writer each word that has a capital and was not taught."""
    kept = (words["written"] != LOWER) & (words["decider"] == MODEL)
    words["decider"][kept], words["case"][kept] = WRITER, words["written"][kept]


def restore_inner_capitals(words: Records) -> bool:
    """After tagging, leave every word to the writer but "Youtube". Return whether there is one."""
    counts = words["counts"]
    usual = counts[:, MIXED] > np.maximum(_ALWAYS * counts[:, TITLE], counts[:, LOWER]).clip(_OFTEN)
    wrong = usual & (words["written"] == TITLE)
    words["decider"], words["case"] = np.where(wrong, MODEL, WRITER), MIXED
    return bool(wrong.any())


def keep_written_smalls(words: Records) -> None:
    """After tagging, take back the capitals of everyday words that the writer chose not to raise.

    That is so beside a name that it did raise, as in "Corvex rose", and anywhere in a sentence
    that has both its first capital and such a name. "new york" still rises, with its "york".
    """
    first, written = words["first"] != 0, words["written"] != LOWER
    raised = (words["decider"] == MODEL) & (words["case"] != LOWER) & ~first
    if not (raised.any() and written.any()):
        return
    everyday, joined = is_everyday(words), words["gap"] == PLAIN_GAP
    named = written & (words["letters"] > 1) & ~(first & everyday)
    sentences = np.cumsum(first)
    cased = np.isin(sentences, np.intersect1d(sentences[first & written], sentences[named]))
    beside = (np.roll(named, 1) & joined) | np.roll(named & joined, -1)
    runs = np.cumsum(~(raised & np.roll(raised, 1) & joined))
    meant = np.isin(runs, runs[raised & (cased | beside)])
    meant &= raised & ~np.isin(runs, runs[~everyday])
    words["decider"][meant], words["case"][meant] = WRITER, LOWER


def keep_titles_whole(words: Records) -> None:
    """Last of all, take back a capital that would leave half a title, as in "prime Minister"."""
    raised = (words["decider"] == MODEL) & (words["case"] == TITLE) & (words["first"] == 0)
    if (raised := raised & is_everyday(words)).any():
        joined, counts = words["gap"] == PLAIN_GAP, words["counts"]
        small = (words["case"] == LOWER) & (counts[:, TITLE] > _BOTH_WAYS * words["uses"])
        small &= words["first"] == 0
        large = (words["case"] != LOWER) & (words["letters"] > 0)
        beside_small, beside_large = (
            (np.roll(kind, 1) & joined) | np.roll(kind & joined, -1) for kind in (small, large)
        )
        words["case"][raised & beside_small & ~beside_large] = LOWER
