"""Word frequencies from two large corpora, which stand in until the stream has its own."""

import gzip
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from wordtide.japanese._table import Flags, Floats, Vocabulary
from wordtide.japanese._tokens import Kind, Token

_UNLISTED = np.array([20, 2])  # a guess at the count of a word too rare for each list
_KANA = re.compile("[ぁ-ヺ]")
_LITERARY_VERB = re.compile("[㐀-鿿][すず]る")


class Prior(NamedTuple):
    """What is known of some words before any page is read."""

    counts: Floats
    """In Wikipedia and in casual YouTube subtitles."""
    probabilities: Floats
    share_of_sound: Floats
    """How often a listener who hears the word's sound is hearing this word: low for 事由, 自由."""
    literary_verb: Flags
    """One kanji and する or ずる: 有する, 呈する, 生ずる."""


def prior_of(lemmas: Sequence[str]) -> Prior:
    """Look some words up."""
    vocabulary, table = _table()
    found = table[vocabulary.find(lemmas)]
    counts, homophones = found[:, :2], found[:, 2]
    heard = counts[:, 1] + 5
    return Prior(
        counts,
        (counts + _UNLISTED) / table[0, :2],  # the first row has the totals
        heard / (heard + homophones),
        np.array([bool(_LITERARY_VERB.fullmatch(lemma)) for lemma in lemmas], bool),
    )


@lru_cache(maxsize=1 << 14)
def probabilities_of(lemma: str) -> tuple[float, float]:
    """Return one word's probabilities in writing and in speech."""
    vocabulary, table = _table()
    counts = table[vocabulary.find([lemma])[0], :2]
    written, spoken = ((counts + _UNLISTED) / table[0, :2]).tolist()
    return written, spoken


def is_everyday(token: Token) -> bool:
    """Whether a word is known to all, however seldom it is said: 会費, 昼ごろ, バルブ."""
    return token.form in everyday_words() or (
        token.kind is Kind.NOUN and bool(_KANA.search(token.form))
    )


@cache
def everyday_words() -> frozenset[str]:
    """Return the words that a learner of Japanese knows before the advanced level."""
    packed = (files(__package__) / "data" / "everyday_words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())


@cache
def _table() -> tuple[Vocabulary, Floats]:
    packed = (files(__package__) / "data" / "frequencies.tsv.gz").read_bytes()
    fields = gzip.decompress(packed).decode().split()[4:]
    lemmas = fields[::4]
    del fields[::4]
    # The extra row of zeros is where an absent word's row number, -1, points.
    return Vocabulary(lemmas), np.array([*fields, 0, 0, 0], float).reshape(-1, 3)
