"""A language's general usage: how common its words and their pairs are, and which are names.

The tables ship with the package and never change. `ops/starter/usage.py` makes them.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from wordtide._kernels.native import Records, kernel
from wordtide._text.alphabet import plain_codes
from wordtide._text.tokens import CONTEXT, LOOKAHEAD, tokenize
from wordtide.state import Archive

LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")
"""The languages whose names can be learned, and matched by sound."""
ELIDING = ("fr", "it")
"""The languages that join an article to a name with an apostrophe."""

FOLDER = Path(__file__).with_name("data")
STEP = 1 / 8
"""The unit in which logarithms are stored."""
SHARES = 15
"""A share is stored as a number from 0 to this."""
RAREST = 19.0
"""The rarity of a word that the tables lack."""

CASES = np.dtype(
    [
        ("key", "i4"),
        ("everyday", "u1"),  # the share of a word's uses in which it is no name
        ("in_capitals", "u1"),  # whether it is usually all in capitals
        ("rare", "u1"),  # whether a capital makes it a name, as with "Countrywide". Not in German
    ],
    align=True,
)
BUCKET_BITS = 14
"""Words whose keys differ only in so many low bits lie together, from one of `starts` on."""

_Keys = TypeVar("_Keys", int, Records)
_RARE = 12.5
_KEY_BITS = 28
_NUMBER = 8.0  # the rarity of a word made of digits


class WordUsage(NamedTuple):
    """What is known of a word in any case. One such as "it's" has several tokens."""

    first: int  # the key of its first token
    last: int
    rarity: float  # the negative logarithm of its frequency
    everyday: float  # the share of its uses in which it is no name
    before_names: float  # the share of its uses that come just before a name
    after_names: float


@kernel
def word_key(digest: _Keys) -> _Keys:
    return digest >> 64 - _KEY_BITS & (1 << _KEY_BITS) - 1


@kernel
def pair_key(first: _Keys, second: _Keys) -> _Keys:
    """Join two words' keys. No step overflows, so Python and the kernels agree."""
    mixed: _Keys = first * 0x2545F491 + second * 0x1B873593
    return mixed >> 16 & (1 << _KEY_BITS) - 1


def tokens_of(text: str) -> Records:
    return tokenize(plain_codes(text))[CONTEXT:-LOOKAHEAD]


class GeneralUsage:
    """One language's tables of words and of pairs. Get one from `usage_of`."""

    def __init__(self, lang: str) -> None:
        with Archive(FOLDER / f"{lang}.zip") as archive:
            words, pairs = archive.read("words"), archive.read("pairs")
        self.keys: Records = np.cumsum(words["gaps"], dtype=np.int32)
        self.cases: Records = np.zeros(len(self.keys), CASES)
        self.cases["everyday"], self.cases["in_capitals"] = words["everyday"], words["in_capitals"]
        self.cases["key"] = self.keys
        self.starts = np.searchsorted(self.keys, np.arange(0, 1 << _KEY_BITS, 1 << BUCKET_BITS))
        self.cases["rare"] = (words["rarity"] > _RARE / STEP) & (lang != "de")
        self._columns = [words[name].data for name in ("rarity", "everyday", "before", "after")]
        self._pair_keys = np.cumsum(pairs["gaps"], dtype=np.int32).data
        self._pair_counts, self._corpus = pairs["counts"].data, pairs["words"]
        self.word = lru_cache(20_000)(self._word)

    def affinity(self, left: WordUsage, right: WordUsage) -> float:
        """Return the logarithm of how much more often than by chance two words stand together."""
        at = _place(self._pair_keys, pair_key(left.last, right.first))
        seen = 0 if at is None else exp(STEP * self._pair_counts[at])
        return log((seen + 1) / (self._corpus * exp(-left.rarity - right.rarity) + 1))

    def _word(self, word: str) -> WordUsage:
        keys = [word_key(digest) for digest in tokens_of(word)["hash"].tolist()] or [0]
        rarity, everyday, before, after = max(map(self._row, keys))
        if not any(map(str.isalpha, word)):
            rarity, everyday = _NUMBER, 1.0
        return WordUsage(keys[0], keys[-1], rarity, everyday, before, after)

    def _row(self, key: int) -> tuple[float, float, float, float]:
        if (at := _place(self.keys.data, key)) is None:
            return RAREST, 0.0, 0.2, 0.2
        rarity, everyday, before, after = (column[at] for column in self._columns)
        return STEP * rarity, everyday / SHARES, (before / SHARES) ** 2, (after / SHARES) ** 2


@cache
def usage_of(lang: str) -> GeneralUsage:
    return GeneralUsage(checked_language(lang))


def checked_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise ValueError(f"names are learned in {', '.join(LANGUAGES)}, and not in {lang!r}")
    return lang


def _place(keys: memoryview, key: int) -> int | None:
    at = bisect_left(keys, key)
    return at if at < len(keys) and keys[at] == key else None
