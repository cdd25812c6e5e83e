"""What the kernels know about each character, and which parts of a text are not prose."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import cast

import numpy as np

from wordtide._errors import StateError
from wordtide._kernels.native import Records, cache_folder
from wordtide.state import Archive, write_archive
from wordtide.tags import ESCAPE, TAG

# These are the kinds of character. MARK and all later kinds can be part of a word.
HIDDEN, SPACE, NEWLINE, BREAK, SYMBOL, MARK, OPAQUE, DIGIT, CASELESS, SMALL, CAPITAL = range(11)

CHARACTER = np.dtype(
    [
        ("kind", "i2"),
        ("form", "i2"),  # 0 for a consonant, 1 for a vowel and 2 for a digit
        ("other", "i4"),  # the same letter in the other case
        ("sound", "i8"),  # what it adds to a hash: equal for both cases, composed or not
    ]
)
ALPHABET_SIZE = 0x20000  # no later character has case

# A code point takes 21 bits. The bits above them can overrule its kind.
CODE_BITS = 21
CODE_MASK = (1 << CODE_BITS) - 1
AS_HIDDEN, AS_BREAK, AS_OPAQUE = ((kind + 1) << CODE_BITS for kind in (HIDDEN, BREAK, OPAQUE))
AS_TURN = (NEWLINE + 1) << CODE_BITS  # ends a paragraph, as an empty line does

# Each branch starts at one of the anchors, which are rare and quick to find.
_ANCHORS = ("<", "{", "&", "\\", "/", "@", "www.", "WWW.")
_NOT_PROSE = re.compile(
    rf"(?P<markup> {TAG} | {ESCAPE}"
    r""" | & (?:[A-Za-z]{2,8}|\#\d{1,7}|\#[xX][\dA-Fa-f]{1,6}) ; )
      | (?: (?<=[A-Za-z]:) // | \b (?:www|WWW) \.\w | (?<=\w) @ [\w-]{1,63} \.\w
          | (?i: (?<=\w\.(?:com|org|net|gov|edu)) | (?<=\w\.(?:io|ly|be))
              | (?<=\w\.(?:com|org|gov)\.[a-z]{2}) ) / )
        [^\s<>"]* (?<![.,;:!?)\]'”’])""",
    re.VERBOSE,
)
_ADDRESS_HEAD = re.compile(r"[A-Za-z\d._+:-]*")


def plain_codes(text: str) -> Records:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)


def encode(text: str) -> Records:
    """Return the code points of a text, with markup hidden and each web or mail address opaque."""
    codes = plain_codes(text)
    done = 0
    for at in sorted(occurrences(_ANCHORS, text)):
        if at < done or not (match := _NOT_PROSE.match(text, at)):
            continue
        start, end = match.span()
        if match["markup"] is None:
            head = _ADDRESS_HEAD.match(text[done:start][::-1])
            codes[start - (head.end() if head else 0) : end] |= AS_OPAQUE
        else:
            codes[start:end] |= AS_HIDDEN
        done = end
    return codes


def occurrences(anchors: Iterable[str], text: str, start: int = 0) -> Iterator[int]:
    """Yield the offset of every occurrence of each anchor in text[start:]."""
    for anchor in anchors:
        at = text.find(anchor[0], start)  # one character is found many times faster than two
        while at >= 0 and (at := text.find(anchor, at)) >= 0:
            yield at
            at += 1


def without_markup(codes: Records) -> Records:
    shown: Records = codes[codes & ~CODE_MASK != AS_HIDDEN]
    return shown


def decode(codes: Records) -> str:
    return str((codes & CODE_MASK).data, "utf-32-le", "surrogatepass")


@cache
def alphabet() -> Records:
    """Return a CHARACTER for each code point below ALPHABET_SIZE. It is cached on disk."""
    path = cache_folder(__name__) / "alphabet.zip"
    with suppress(OSError, StateError), Archive(path) as archive:
        return cast(Records, archive.read("alphabet")["characters"])
    characters = np.array([_describe(chr(c)) for c in range(ALPHABET_SIZE)], CHARACTER)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_archive(path, {"alphabet": {"characters": characters}})
    return characters


def _describe(char: str) -> tuple[int, int, int, int]:
    other = char.swapcase()
    # A letter has case only if it can change and come back: not ß, İ, µ or ǅ.
    if other != char and len(other) == 1 and (other.swapcase() == char or char in "ςẞ"):
        kind = CAPITAL if char.isupper() else SMALL
        if kind == SMALL and char.title() != other:  # Georgian has capitals, but not for names
            kind, other = CASELESS, char
    else:
        kind, other = _caseless_kind(char), char
    folded = char.casefold() if len(char.casefold()) == 1 else char.lower()
    parts = unicodedata.normalize("NFD", {"’": "'", "“": '"', "”": '"'}.get(char, folded))
    sound = sum((ord(part) + 1) ** 3 for part in parts)
    form = 2 if kind == DIGIT else parts[0] in "aeiouyαεηιουωаеиоуыэюя"
    return kind, form, ord(other), sound


def _caseless_kind(char: str) -> int:
    category = unicodedata.category(char)
    if char.isspace():
        return NEWLINE if char in "\n\u2028\u2029" else SPACE
    if category == "Cf":
        return HIDDEN
    return {"L": CASELESS, "M": MARK, "N": DIGIT}.get(category[0], SYMBOL)
