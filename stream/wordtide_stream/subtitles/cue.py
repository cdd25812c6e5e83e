"""A cue as the text that it shows, in pieces that know their place in the file."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import codepoint2name, html5
from typing import NamedTuple

SPACE, NEW_LINE, NEW_SENTENCE = " ", "\n", "\n\n"
# Where several gaps meet, the latest in this list counts.
_GAPS = ("", SPACE, NEW_LINE, NEW_SENTENCE)

_UNSEEN = "\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{_UNSEEN}]")
_PLAIN = rf"[^\s&{_UNSEEN}]++"
_PIECE = re.compile(
    rf"(?P<reference>&(?:\w{{2,32}}|#\d{{1,7}}|#[xX][\da-fA-F]{{1,6}});)"
    rf"|\s+|{_PLAIN}(?: {_PLAIN})*+|."
)


class Piece(NamedTuple):
    """Text that is shown for the characters from `start` to `stop` of a file."""

    text: str
    start: int = 0
    stop: int = 0


class SourceCue(NamedTuple):
    start: float  # seconds, or NaN
    end: float
    pieces: list[Piece]


def shown(source: str, start: int, stop: int) -> Iterator[Piece]:
    """Yield the pieces of a stretch that has no tags, with character references read."""
    for match in _PIECE.finditer(source, start, stop):
        text = match[0]
        if match["reference"]:
            text = html.unescape(text) if text[1] == "#" else html5.get(text[1:], "")
        if text and not _INVISIBLE.match(text):
            yield Piece(SPACE if text.isspace() else text, *match.span())


def respelled(piece: Piece, written: str, text: str) -> str:
    """Return a piece's new text as the file would write it: a reference stays a reference."""
    if text == piece.text:
        return written
    if written == piece.text:
        return text
    if written[1] != "#" and (name := codepoint2name.get(ord(text[0]))):
        return f"&{name};"
    form = "&#x{:X};" if written[2] in "xX" else "&#{};"
    return "".join(form.format(ord(char)) for char in text)


def tidied(pieces: Iterable[Piece]) -> tuple[str, list[Piece]]:
    """Return the gap before the first word, and the pieces from there with each gap as one."""
    kept: list[Piece] = []
    gap = ""
    for piece in pieces:
        if piece.text in _GAPS:
            gap = max(gap, piece.text, key=_GAPS.index)
        else:
            kept += [Piece(gap), piece] if gap or not kept else [piece]
            gap = ""
    return (kept[0].text, kept[1:]) if kept else ("", [])


def seconds(clock: str) -> float:
    """Read 01:02:03,500, or any tail of it."""
    parts = clock.replace(",", ".").split(":")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
