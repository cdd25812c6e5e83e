"""Word frequencies from two large corpora, which stand in until the stream has its own."""

import gzip
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from wordtide.japanese._table import Floats, Vocabulary

# Content words in Japanese Wikipedia and in TUBELEX's subtitles, and TUBELEX's channels.
PRIOR_TOTALS = np.array([346e6, 67e6, 30_550])


def prior_counts(lemmas: Sequence[str]) -> Floats:
    """Return for each lemma its count in writing, its count in speech, and its speakers."""
    vocabulary, table = _table()
    return table[vocabulary.find(lemmas)]


@cache
def _table() -> tuple[Vocabulary, Floats]:
    packed = (files(__package__) / "data" / "frequencies.tsv.gz").read_bytes()
    fields = gzip.decompress(packed).decode().split()[4:]
    lemmas = fields[::4]
    del fields[::4]
    # The extra row of zeros is where an absent word's row number, -1, points.
    return Vocabulary(lemmas), np.array([*fields, 0, 0, 0], float).reshape(-1, 3)
