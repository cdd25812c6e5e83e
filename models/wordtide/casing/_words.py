"""Cuts code points into words, and writes the chosen case back into them."""

import numpy as np

from wordtide.casing._alphabet import (
    ALPHABET_SIZE,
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
)
from wordtide.casing._native import Record, Records, entry, kernel
from wordtide.casing._table import mix

LOWER, TITLE, UPPER, MIXED = range(4)  # the cases: york, York, NATO, iPhone

# What the punctuation before a word says about a sentence starting there.
NO_STOP, WEAK_STOP, FULL_STOP, PARAGRAPH = range(4)

# Who decides the case of a word.
MODEL, TAUGHT, WRITER = range(3)

WORD = np.dtype(
    [
        # Read from the text. A word that ends where it starts is a blank, which pads a paragraph.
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
        # Read from the lexicon.
        ("counts", "f4", 4),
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
        ("confidence", "f4"),
        ("mood", "f4"),  # see `_style`
        # Used in learning.
        ("blame", "f4"),
        ("allowed", "i1"),  # a bit for each case that would explain `written`
    ],
    align=True,
)
CONTEXT = 8  # the words, or blanks, that come before those of the text
LOOKAHEAD = 2  # the blanks that end a paragraph
LONGEST = 63
PLAIN_GAP = 1  # nothing but space

_DOT, _COLON, _BANG, _QUERY, _ELLIPSIS, _SIGMA, _FINAL_SIGMA = map(ord, ".:!?…Σς")


def scan(codes: Records, context: Records | None = None, *, lines: bool = False) -> Records:
    """Return CONTEXT earlier words, the words of a text and LOOKAHEAD blanks.

    A paragraph ends at an empty line. With `lines`, each line is a text of its own.
    """
    room = len(codes) // 5 + 32
    while True:
        words = np.zeros(room, WORD)
        if context is not None:
            words[:CONTEXT] = context
        if count := find_words(codes, alphabet(), words, 1 if lines else 2):
            return words[:count]
        room *= 2


@entry
def find_words(codes: Records, characters: Records, words: Records, paragraph_lines: int) -> int:
    """Fill `words` and return how many there are, or 0 if they do not fit."""
    count, at = CONTEXT, 0
    gap = spaced = stop = newlines = pending = dots = 0
    while count + 2 * LOOKAHEAD < len(words):
        kind = _kind(codes[at], characters) if at < len(codes) else BREAK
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
        newlines += kind == NEWLINE
        if kind == BREAK or newlines >= paragraph_lines:
            if not opening or kind == BREAK:
                word.gap = mix(gap & ~1, 0) >> 32 if gap > PLAIN_GAP else 0  # but no last space
                word.spaced = 1
                word.stop = PARAGRAPH if kind == BREAK or paragraph_lines == 1 else NO_STOP
                words[count + 1].stop = max(stop, pending)
                count += LOOKAHEAD
            if at == len(codes):
                return count
            gap = spaced = stop = newlines = pending = dots = 0
        elif kind in (SPACE, NEWLINE):
            if gap > PLAIN_GAP:
                gap |= 1
            elif not opening:
                gap = PLAIN_GAP
            spaced, stop = 1, max(stop, pending)
        elif kind == SYMBOL:
            code = codes[at]
            sound = characters[code].sound if code < ALPHABET_SIZE else 0
            gap = (mix(gap, sound) >> 2 & 0xFFFFFFFFFFFE) | 2  # the last bit is for a space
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
def _kind(code: int, characters: Records) -> int:
    if code < ALPHABET_SIZE:
        return int(characters[code & (ALPHABET_SIZE - 1)].kind)
    return (code >> CODE_BITS) - 1 if code >> CODE_BITS else SYMBOL


@kernel
def _read_word(codes: Records, characters: Records, at: int, word: Record) -> int:
    """Describe the word that starts at `at`, and return where it ends."""
    word.start = at
    if _kind(codes[at], characters) == OPAQUE:
        while at < len(codes) and _kind(codes[at], characters) == OPAQUE:
            at += 1
        word.end, word.hash, word.letters, word.decider = at, OPAQUE, 1, WRITER
        return at
    digest = tail = capitals = smalls = letters = 0
    shape = 1
    end = at
    while at < len(codes):
        kind = _kind(codes[at], characters)
        if kind > OPAQUE:
            character = characters[codes[at] & (ALPHABET_SIZE - 1)]
            digest = mix(digest, 0) + character.sound
            tail = tail << 12 | (character.sound >> 2 & 0xFFF)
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
    word.shape = shape >> 2 * max(min(letters, 32) - 5, 0) & 0x7FF
    word.suffix, word.ending = mix(tail & (1 << 48) - 1, 0) >> 32, tail & (1 << 24) - 1
    word.letters, word.cased = min(letters, LONGEST), smalls or capitals != 0
    word.written = capitals if capitals <= TITLE else MIXED if smalls else UPPER
    return at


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
