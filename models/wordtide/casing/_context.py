"""What the capitalizer needs to know of the text that came before."""

from typing import NamedTuple

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.alphabet import decode, without_markup
from wordtide._text.tokens import CONTEXT, LOOKAHEAD
from wordtide.casing._tagger import MEMORY_SIZE
from wordtide.casing._words import WORD

_GAP_EDGE = 16  # characters kept from each end of a long gap


class CaseContext(NamedTuple):
    """The end of a text, from which the next one goes on. It takes about 5 kB, and never changes.

    >>> from wordtide import Capitalizer
    >>> model = Capitalizer()
    >>> model.decide("early. it rained", model.decide("we left").context).text
    'early. It rained'
    """

    words: Records = np.zeros(CONTEXT, WORD)
    """The last few words, as they were decided."""
    gap: str = ""
    """The marks and space that followed them."""
    abbreviated: bool = False
    """Whether the dot in that gap belongs to an abbreviation."""
    voice: str = ""
    """The last WebVTT voice."""
    memory: Records = np.zeros(MEMORY_SIZE, np.int32)
    """The case that each recent name was given."""


def end_of(codes: Records, words: Records) -> tuple[Records, str]:
    """Return the `words` and the `gap` of the context that a decided text leaves."""
    spoken = words[:-LOOKAHEAD]
    last = spoken[-CONTEXT:].copy()
    last["start"] = last["end"] = 0
    gap = decode(without_markup(codes[spoken["end"].max() :])).rstrip() + " "
    return last, gap[:_GAP_EDGE] + gap[_GAP_EDGE:][-_GAP_EDGE:]
