"""What the capitalizer notes about each word, and how the chosen case is written back."""

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._text.alphabet import CAPITAL, OPAQUE, SMALL
from wordtide._text.tokens import (
    CONTEXT,
    LONGEST,
    LOWER,
    MIXED,
    TAUGHT,
    TOKEN,
    TOKEN_FIELDS,
    UPPER,
    WRITER,
    page_tokens,
    tokenize,
)

WORD = np.dtype(
    [
        *TOKEN_FIELDS,
        # Read from the lexicon.
        ("counts", "f4", 4),
        ("uses", "f4"),  # their sum
        ("mixed", "i4"),
        ("style", "f4"),
        ("name_before", "i1"),
        ("name_after", "i1"),
        ("known", "i1"),
        ("share", "i1"),
        ("usual", "i1"),
        ("frequency", "i1"),
        ("history", "i1"),
        # Decided by the tagger.
        ("weighed", "i1"),  # whether its case was in any doubt
        ("cell", "u2"),  # see `_gate`
        ("trend", "i1"),  # the last two choices for words that are written both ways
        ("quiet", "i1"),  # words since the last punctuation
        ("case", "i1"),
        ("belief", "i1"),  # its case and how sure that is
        ("first", "i1"),  # whether it starts a sentence
        ("initial", "i1"),  # whether it is a letter of "N.H.S."
        ("confidence", "f4"),
        ("mood", "f4"),  # see `_style`
        ("barred", "i1"),  # a bit for each case that has been withdrawn
        # See `_advice`.
        ("likeness", "f4"),  # of the text so far to the pages, in log odds
        ("advice", "f4", 4),  # the probability of each case: the starter's, and then the model's
        ("heed", "f4"),  # the weight of the starter's, from 0 to 1
        # Used in learning.
        ("blame", "f4"),
        ("allowed", "i1"),  # a bit for each case that would explain `written`
        ("shouted", "i1"),
        ("teaches", "i1"),  # see `_trust.spellings`
    ],
    align=True,
)
CASE_BITS, CASE_MASK = 2, 0b11  # of a case inside a history or a belief

_NO_CONTEXT = np.zeros(CONTEXT, WORD)
_TOKEN_FIRST = np.dtype(
    {"names": ["token"], "formats": [f"V{TOKEN.itemsize}"], "itemsize": WORD.itemsize}
)
_SIGMA, _FINAL_SIGMA = map(ord, "Σς")


def scan(codes: Records, context: Records = _NO_CONTEXT, *, lines: bool = False) -> Records:
    """Return CONTEXT earlier words, the words of a text and LOOKAHEAD blanks."""
    return tokenize(codes, context, lines=lines)


def scan_page(text: str) -> Records:
    """Return what `scan` does with `lines`, but from the tokens that all models share."""
    tokens = page_tokens(text)[1]
    words = np.zeros(len(tokens), WORD)
    words.view(_TOKEN_FIRST)["token"] = tokens.view(_TOKEN_FIRST["token"])
    return words


@entry
def write_case(codes: Records, characters: Records, words: Records) -> int:
    """Give each word the capitals that were chosen for it."""
    for word in words:
        capitals = _chosen_capitals(word) or word.first
        if word.decider == WRITER or (capitals == 0 and word.written == LOWER):
            continue
        letter = 0
        for at in range(word.start, word.end):
            character = characters[codes[at]]
            wanted = CAPITAL if capitals >> min(letter, LONGEST) & 1 else SMALL
            if character.kind >= SMALL and character.kind != wanted:
                final = codes[at] == _SIGMA and letter > 0 and at + 1 == word.end
                codes[at] = _FINAL_SIGMA if final else character.other
            letter += character.kind > OPAQUE
    return 0


@kernel
def _chosen_capitals(word: Record) -> int:
    if word.decider == TAUGHT:
        return int(word.capitals)
    return int(word.mixed) if word.case == MIXED else -1 if word.case == UPPER else int(word.case)
