"""Finds what a page repeats of itself, and sketches it so that its copies can be recognised."""

import re
from itertools import repeat
from zlib import crc32

from wordtide_stream.pages import sketches

_BREAKS = b".!?:;()|\n-"
_TO_LINES = bytes.maketrans(_BREAKS, b"\n" * len(_BREAKS))
_SPACES = b" \t"
_WIDE_BREAKS, _WIDE_SPACES = "。！？（）–—", "\u3000\u2009\u200b\u202f"
_SENTENCE = re.compile(r"[^.!?。！？\n]*[.!?。！？]*\s*")
_SHORTEST = 12  # bytes. Shorter pieces, such as "Inc." cuts off, recur but are not sentences
_FEW = 3  # this many repeats, such as pull quotes, are left in the text


def sift(text: str, scope: str) -> tuple[str, bytes]:
    """Return a text without the sentences that it keeps repeating, and its sketch.

    Sketches match only within one `scope`.
    """
    pieces, seed = _pieces(text), crc32(scope.encode())
    long = [piece for piece in pieces if len(piece) >= _SHORTEST]
    lengths = dict(zip(map(crc32, long, repeat(seed)), map(len, long), strict=True))
    if len(long) - len(lengths) > _FEW:
        text = _each_once(text)
    return text, sketches.make(b"".join([scope.encode(), *pieces]), lengths)


def _pieces(text: str) -> list[bytes]:
    """Cut a text wherever a credit line or a dateline may end, and drop its spaces."""
    if not text.isascii():
        for mark in _WIDE_BREAKS:
            text = text.replace(mark, "\n")
        for space in _WIDE_SPACES:
            text = text.replace(space, "")
    return text.encode().translate(_TO_LINES, _SPACES).split(b"\n")


def _each_once(text: str) -> str:
    seen: set[str] = set()

    def first(sentence: re.Match[str]) -> str:
        bare, start = "".join(sentence[0].split()), sentence.start()
        # What follows "U.S." is no sentence.
        whole = not sentence[0][0].islower() if bare else False
        if whole and bare in seen and len(bare.encode()) > _SHORTEST:
            return "\n" if "\n" in sentence[0] and text[start - 1] != "\n" else ""
        seen.add(bare)
        return sentence[0]

    return _SENTENCE.sub(first, text).strip()
