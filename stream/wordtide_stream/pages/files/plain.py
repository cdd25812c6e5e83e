"""Plain text. A short file is one page, and a long one is cut into pages between sentences."""

import itertools
import re
from collections.abc import Iterator
from typing import TextIO

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.pages.files.entries import Numbered

_PAGE = 10_000  # characters, after which a page ends with the next line that ends a sentence
_WRAP_WIDTHS = range(20, 133)
_FULL_LINE = 0.7  # a line that fills this share of the width was broken to fit
_SENTENCE_END = re.compile(r"[.!?…。！？」』][\"'”’)）]*$")
_TABLE_ROW = re.compile(r"[\t|].*[\t|]")  # it is never joined to the next line
_FIRST_UNSPACED = "\u3000"  # from here on, Unicode's scripts put no space between words


def read(text: TextIO) -> Iterator[Numbered]:
    page: list[str] = []
    size = start = 0
    try:
        for number, line in _lines(text):
            if not page:
                start = number
            if line or (page and page[-1]):
                page.append(line)
            size += len(line)
            if size >= 2 * _PAGE or (size >= _PAGE and _ends_sentence(line)):
                yield start, {"text": _unwrap(page)}
                page, size = [], 0
    except RejectedError:  # the file is cut short, but what came before is sound
        if page:
            yield start, {"text": _unwrap(page)}
        raise
    if page:
        yield start, {"text": _unwrap(page)}


def _lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Yield lines with their numbers, and a very long line in pieces that end between words."""
    number, rest = 1, ""
    while piece := text.readline(2 * _PAGE):
        line, rest = rest + piece, ""
        if len(piece) == 2 * _PAGE and not piece.endswith("\n"):
            cut = max(line.rfind(". ", _PAGE), line.rfind("。", _PAGE)) + 1
            cut = cut or line.rfind(" ", _PAGE) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield number, line.strip()
        number += piece.endswith("\n")
    yield number, rest.strip()


def _unwrap(lines: list[str]) -> str:
    """Join the lines of a page. If it is hard-wrapped, each paragraph becomes one line."""
    full = _full_length(lines)
    joined = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not line:
            continue
        if not following or len(line) < full or _TABLE_ROW.search(line):
            joined += [line, "\n"]
        else:
            joined += [line, "" if max(line[-1], following[0]) >= _FIRST_UNSPACED else " "]
    return "".join(joined).rstrip()


def _full_length(lines: list[str]) -> float:
    """Return the length from which a line was broken to fit: infinite, unless most were."""
    breaks = [(line, after) for line, after in itertools.pairwise(lines) if line and after]
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10] if breaks else 0
    full = _FULL_LINE * width
    continued = [after for line, after in breaks if len(line) >= full and not _ends_sentence(line)]
    if (
        width in _WRAP_WIDTHS
        and len(continued) > len(breaks) / 2
        and sum(after[0].isupper() for after in continued) < len(continued) * 3 / 4
    ):
        return full
    return float("inf")


def _ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-5:]) is not None
