"""Finds the names in a programme's scripts, running orders and press releases."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import filterfalse, groupby
from typing import TYPE_CHECKING

from wordtide import names

if TYPE_CHECKING:
    from wordtide import Capitalizer

_CELL_BORDER = re.compile(r"[\t|]|  +")
_LONGEST_CODE = 4  # letters in an acronym, or in a running order's code such as OOV or GFX
_WORD = re.compile(r"\w+")


def find_names(texts: Collection[str], lang: str, capitalizer: "Capitalizer") -> dict[str, int]:
    """Return the names in some texts with their uses, the most used first.

    A table's cells are read apart, and text in capitals is recased first. Otherwise a running
    order's "PRIYA RAGHUNATHAN" would be missed, or would go on air in capitals.
    """
    pages = [[list(_runs(cell)) for cell in _cells(text)] for text in texts]
    prose = (run for page in pages for cell in page for run, shouted in cell if not shouted)
    uses = Counter[str](word for run in prose for word in _WORD.findall(run))
    usual = {word.lower(): word for word, _ in reversed(uses.most_common())}

    def respelled(word: re.Match[str]) -> str:
        small = word[0].lower()
        if small in usual or not capitalizer.caption(small).unknown:
            return usual.get(small, word[0])
        return small.title() if small.isalpha() and len(small) > _LONGEST_CODE else small.upper()

    def recased(run: str, shouted: bool) -> str:
        if shouted:
            run = _WORD.sub(respelled, capitalizer.predict_one(run.lower()))
        return run

    lines = ((" ".join(recased(*run) for run in cell) for cell in page) for page in pages)
    return names.find_names(map("\n".join, lines), lang)


def _cells(text: str) -> Iterator[str]:
    """Yield a text's lines, or their cells. A cell that holds only a code is left out."""
    for line in text.splitlines():
        if _CELL_BORDER.search(line.strip()):
            cells = map(str.strip, _CELL_BORDER.split(line.replace(": ", "|").replace(" / ", "|")))
            yield from filterfalse(_is_code, cells)
        else:
            yield line


def _is_code(text: str) -> bool:
    return text.isupper() and len(text) <= _LONGEST_CODE


def _runs(cell: str) -> Iterator[tuple[str, bool]]:
    """Divide a cell into runs, and tell which are shouted, as opposed to prose and acronyms."""
    alone = cell.rpartition(": ")[2].isupper()  # as in a slug, or in "Guest: KERVIEL"
    for capitals, group in groupby(cell.split(), str.isupper):
        words = list(group)
        in_a_row = len(words) > 1 and all(word[-1].isalpha() for word in words[:-1])
        yield " ".join(words), capitals and (alone or in_a_row) and not all(map(_is_code, words))
