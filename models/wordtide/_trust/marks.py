"""Keeps a source from teaching a mark by repeating it, so that only agreement adds up."""

from zlib import crc32

import numpy as np

from wordtide._kernels.native import Records
from wordtide._kernels.table import ODD

CLAIMS = 1 << 17
"""The slots in the table of claims. Each has a checksum of its latest claim and of the source."""

_EXPECTED = 0.8  # a written mark is a claim if the model gives it a lower probability than this
_OUTLANDISH = 0.25  # the share of gaps with another mark than the model's. News has under 0.1


def vet(words: Records, claims: Records, source: str) -> None:
    """Set the probabilities of the words that must not teach to 1, so that learning skips them."""
    written, marks = words["written"], words["marks"]
    if np.mean(words["mark"] != written) > _OUTLANDISH:
        marks[:] = 1
        return
    at = np.flatnonzero(marks[np.arange(len(words)), written] < _EXPECTED)
    following = words["hash"].take(at + 1, mode="clip")
    keys = ((words["hash"][at] + written[at]) * ODD + following) * ODD
    keys, firsts = np.unique(keys, return_index=True)
    places, signed = keys >> 32 & CLAIMS - 1, keys.astype(np.uint32) ^ _checksum(source)
    marks[np.delete(at, firsts[claims[places] != signed])] = 1
    claims[places] = signed


def _checksum(source: str) -> np.uint32:
    return np.uint32(crc32(source.encode(errors="surrogatepass")))
