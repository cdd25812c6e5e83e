"""Store how common each language's words are in general, to compare with a model's pages.

python ops/starter/word_frequencies.py
"""

from itertools import islice

import numpy as np

import text_corpora
from wordtide import _packing
from wordtide._kernels.native import Records
from wordtide._text.alphabet import encode
from wordtide.casing._advice import RARITY_STEP, SLOTS
from wordtide.casing._words import scan
from wordtide.state import write_archive

_WORDS = 60_000
_RAREST = 1e-6  # added to each slot, for the words that the list leaves out


def rarities(lang: str) -> Records:
    from wordfreq import get_frequency_dict

    listed = dict(islice(get_frequency_dict(lang).items(), _WORDS))
    words = scan(encode("\n".join(listed)), lines=True)
    words = words[words["cased"] != 0]  # an entry such as "it's" gives two
    entries = np.cumsum([len(word) + 1 for word in listed]).searchsorted(words["start"], "right")
    frequencies = np.array(list(listed.values()))[entries]
    shares = np.bincount(words["hash"] >> 40 & (SLOTS - 1), frequencies, SLOTS) / frequencies.sum()
    rounded: Records = np.rint(-np.log(shares + _RAREST) / RARITY_STEP).astype(np.uint8)
    return rounded


if __name__ == "__main__":
    parts = {lang: {"rarities": rarities(lang)} for lang in text_corpora.SOURCES}
    write_archive(_packing.FOLDER / "frequencies.zip", parts, compress=True)
