"""Cuts code points into tokens, which are runs of letters and digits: "it's" has two."""

from functools import lru_cache
from typing import Any

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import mix
from wordtide._text.alphabet import (
    ALPHABET_SIZE,
    AS_TURN,
    BREAK,
    CAPITAL,
    CODE_BITS,
    HIDDEN,
    MARK,
    NEWLINE,
    OPAQUE,
    SMALL,
    SPACE,
    SYMBOL,
    alphabet,
    encode,
)

LOWER, TITLE, UPPER, MIXED = range(4)  # the cases: york, York, NATO, iPhone

# What the punctuation before a word says about a sentence starting there.
NO_STOP, WEAK_STOP, FULL_STOP, PARAGRAPH = range(4)

# Who decides the case of a word.
MODEL, TAUGHT, WRITER = range(3)

# A model may add fields of its own. A token with no letters is a blank, which pads a paragraph.
TOKEN_FIELDS: list[Any] = [
    ("start", "i8"),
    ("end", "i8"),
    ("hash", "i8"),
    ("capitals", "i8"),  # a bit for each letter: as written, or as taught
    ("gap", "i4"),  # a hash of the punctuation and space before it
    ("suffix", "i4"),
    ("ending", "i4"),  # a shorter suffix
    ("shape", "i2"),  # its first few vowels, consonants and digits
    ("letters", "i1"),  # how many characters, up to LONGEST
    ("cased", "i1"),  # whether any of them has case
    ("written", "i1"),  # its case in the text
    ("spaced", "i1"),  # whether the gap holds a space
    ("stop", "i1"),
    ("decider", "i1"),
]
TOKEN = np.dtype(TOKEN_FIELDS, align=True)
CONTEXT = 8  # the words, or blanks, that come before those of the text
LOOKAHEAD = 2  # the blanks that end a paragraph
LONGEST = 63
SPELLED = (1 << 31) - 1  # the letters whose capitals a stored mixed-case spelling has room for
PLAIN_GAP = 1  # nothing but space

_NO_TOKENS = np.zeros(CONTEXT, TOKEN)
_DOT, _COLON, _BANG, _QUERY, _ELLIPSIS = map(ord, ".:!?…")
_SPACE_BIT, _SYMBOL_BIT = 1, 2  # a gap's flags: it ends in a space, and it holds a symbol
_GAP_BITS = 0xFFFFFFFFFFFE  # all that a symbol may set
_SOUND_BITS = 12  # kept of each letter in `suffix` and `ending`
_SOUND_MASK = (1 << _SOUND_BITS) - 1
_SUFFIX_MASK, _ENDING_MASK = (1 << 4 * _SOUND_BITS) - 1, (1 << 2 * _SOUND_BITS) - 1
_SHAPE_LETTERS = 5  # at two bits each, after a leading 1
_SHAPE_MASK = (1 << 2 * _SHAPE_LETTERS + 1) - 1


def tokenize(codes: Records, context: Records = _NO_TOKENS, *, lines: bool = False) -> Records:
    """Return the CONTEXT tokens given, those of a text and LOOKAHEAD blanks, in the same dtype.

    A paragraph ends at an empty line. With `lines`, each line is a text of its own.
    """
    room = len(codes) // 5 + 32
    while True:
        words = np.zeros(room, context.dtype)
        words[:CONTEXT].view(np.uint8)[:] = context.view(np.uint8)  # NumPy is slow to copy fields
        if count := find_tokens(words, codes, alphabet(), 1 if lines else 2):
            return words[:count]
        room *= 2


@lru_cache(1)
def page_tokens(text: str) -> tuple[Records, Records]:
    """Return the code points and tokens of a page, each line of which is a text of its own.

    The models that learn the page share them, and must not change them.
    """
    return (codes := encode(text)), tokenize(codes, lines=True)


@entry
def find_tokens(words: Records, codes: Records, characters: Records, paragraph_lines: int) -> int:
    """Fill `words` and return how many there are, or 0 if they do not fit."""
    count, at = CONTEXT, 0
    gap = spaced = stop = newlines = pending = dots = 0
    while count + 2 * LOOKAHEAD < len(words):
        kind = kind_of(codes[at], characters) if at < len(codes) else BREAK
        word = words[count]
        opening = is_blank(words[count - 1])
        if kind > MARK:
            word.gap = mix(gap, 0) >> 32 if gap > PLAIN_GAP else gap
            word.spaced = spaced
            word.stop = PARAGRAPH if opening else stop
            at = _read_word(codes, characters, at, word)
            count += 1
            gap = spaced = stop = newlines = pending = dots = 0
            continue
        if kind == NEWLINE:
            newlines += paragraph_lines if codes[at] >= AS_TURN else 1
        elif kind == HIDDEN and codes[at] >= ALPHABET_SIZE:  # a line with a sound is not empty
            newlines = 0
        if kind == BREAK or newlines >= paragraph_lines:
            if not opening or kind == BREAK:
                word.gap = mix(gap & ~_SPACE_BIT, 0) >> 32 if gap > PLAIN_GAP else 0
                word.spaced = 1
                word.stop = PARAGRAPH if kind == BREAK or paragraph_lines == 1 else NO_STOP
                words[count + 1].stop = max(stop, pending)
                count += LOOKAHEAD
            if at == len(codes):
                return count
            gap = spaced = stop = newlines = pending = dots = 0
        elif kind in (SPACE, NEWLINE):
            if gap > PLAIN_GAP:
                gap |= _SPACE_BIT
            elif not opening:
                gap = PLAIN_GAP
            spaced, stop = 1, max(stop, pending)
        elif kind == SYMBOL:
            code = codes[at]
            sound = characters[code].sound if code < ALPHABET_SIZE else 0
            gap = mix(gap, sound) >> 2 & _GAP_BITS | _SYMBOL_BIT
            dots += code == _DOT
            if code in (_COLON, _ELLIPSIS) or (code == _DOT and dots > 1):
                pending = WEAK_STOP
            elif code in (_DOT, _BANG, _QUERY):
                pending = FULL_STOP
        at += 1
    return 0


@kernel
def is_blank(word: Record) -> bool:
    return bool(word.letters == 0)


@kernel
def is_punctuated(word: Record) -> bool:
    """Tell whether punctuation and a space come before a word."""
    return bool((word.spaced != 0) & ((word.gap > PLAIN_GAP) | (word.gap < 0)))


@kernel
def kind_of(code: int, characters: Records) -> int:
    if code < ALPHABET_SIZE:
        return int(characters[code & (ALPHABET_SIZE - 1)].kind)
    return (code >> CODE_BITS) - 1 if code >> CODE_BITS else SYMBOL


@kernel
def _read_word(codes: Records, characters: Records, at: int, word: Record) -> int:
    """Describe the word that starts at `at`, and return where it ends."""
    word.start = at
    if kind_of(codes[at], characters) == OPAQUE:
        while at < len(codes) and kind_of(codes[at], characters) == OPAQUE:
            at += 1
        word.end, word.hash, word.letters, word.decider = at, OPAQUE, 1, WRITER
        return at
    digest = tail = capitals = smalls = letters = 0
    shape = 1
    end = at
    while at < len(codes):
        kind = kind_of(codes[at], characters)
        if kind > OPAQUE:
            character = characters[codes[at] & (ALPHABET_SIZE - 1)]
            digest = mix(digest, 0) + character.sound
            tail = tail << _SOUND_BITS | (character.sound >> 2 & _SOUND_MASK)
            capitals |= (kind == CAPITAL) << min(letters, LONGEST - 1)
            smalls |= kind == SMALL
            shape = shape << 2 | character.form
            letters += 1
            end = at + 1
        elif kind == MARK:
            digest += characters[codes[at]].sound
            end = at + 1
        elif kind != HIDDEN or codes[at] >= ALPHABET_SIZE:  # a soft hyphen does not end a word
            break
        at += 1
    word.end, word.hash, word.capitals = end, mix(digest, 0), capitals
    word.shape = shape >> 2 * max(min(letters, 32) - _SHAPE_LETTERS, 0) & _SHAPE_MASK
    word.suffix, word.ending = mix(tail & _SUFFIX_MASK, 0) >> 32, tail & _ENDING_MASK
    word.letters, word.cased = min(letters, LONGEST), smalls or capitals != 0
    word.written = capitals if capitals <= TITLE else MIXED if smalls else UPPER
    return at
