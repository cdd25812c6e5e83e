"""Learns which words are beyond doubt, and need no weighing. On news, nearly half are.

Words are sorted into cells by what the lexicon says of them and of their neighbours. A cell earns
credit whenever a word has its usual case, and loses far more whenever one has not.
"""

import numpy as np

from wordtide._kernels.native import Record, Records, kernel
from wordtide._text.tokens import LOWER, NO_STOP, PARAGRAPH, is_punctuated
from wordtide.casing._lexicon import FREQUENCIES, NEVER_CAPITAL, OFTEN_CAPITAL, SHARES, is_steady
from wordtide.casing._words import CASE_MASK, WORD

PLAIN_ACCURACY = 0.998  # how often a word that needs no weighing is right, as measured on news

_NEIGHBOURS = np.array([0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 4, 5])  # a coarser `share`
_KINDS, _POSITIONS = int(_NEIGHBOURS.max()) + 1, 4
_CELLS = SHARES * FREQUENCIES * 2 * _KINDS * _KINDS * _POSITIONS * 2
assert np.iinfo(WORD["cell"]).max >= _CELLS
_PENALTY = 700
_TRUSTED = 100
_MOST_CREDIT = 7000


def new_gate() -> Records:
    return np.zeros(_CELLS, np.int16)


@kernel
def admit(gate: Records, left: Record, word: Record, right: Record) -> bool:
    """Note a word's cell, and tell whether it may take its usual case unweighed."""
    case = usual_case(word)
    position = 3 if word.stop == PARAGRAPH else 2 if word.stop != NO_STOP else is_punctuated(word)
    cell = (word.share * FREQUENCIES + word.frequency) * 2 + is_steady(word, case)
    cell = (cell * _KINDS + _NEIGHBOURS[left.share]) * _KINDS + _NEIGHBOURS[right.share]
    word.cell = (cell * _POSITIONS + position) * 2 + (word.letters < 3)
    settled = (word.share >= NEVER_CAPITAL) & (word.history & CASE_MASK == case)
    return bool(settled & (gate[word.cell] > _TRUSTED))


@kernel
def usual_case(word: Record) -> int:
    return int(word.usual) if word.share >= OFTEN_CAPITAL else LOWER


@kernel
def review(gate: Records, word: Record) -> None:
    """Credit or charge the cell of a word whose true case is known."""
    credit = gate[word.cell] + (1 if word.allowed >> usual_case(word) & 1 else -_PENALTY)
    gate[word.cell] = max(-_MOST_CREDIT, min(credit, _MOST_CREDIT))
