"""Offers the readings by which broadcasters tell apart words that sound the same."""

import re
from collections.abc import Iterator
from importlib.resources import files

from wordtide.japanese._results import Edit

_NEAR = 60  # characters: about a sentence
_TABLE = (files("wordtide.japanese") / "data" / "homophones.tsv").read_text("utf-8")
_ROWS = [row.split("\t") for row in _TABLE.splitlines()[1:]]
# A word counts alone, or before a noun that its row lists. In any other compound it is clear.
_NOUN = "一-鿿ァ-ヶ"
_ALONE = f"(?=(?:{{}})?(?![{_NOUN}(（]))"
_WORD = re.compile(
    "|".join(f"{w}(?<![{_NOUN}]{w}){_ALONE.format(nouns)}" for w, *_, nouns in _ROWS)
)
_READINGS = {
    word: (say, f"(?:{rivals}){_ALONE.format(nouns)}") for word, say, rivals, nouns in _ROWS
}


def reading_edits(text: str) -> Iterator[Edit]:
    """A reading is applied where the other word is near, and is otherwise a suggestion."""
    for found in _WORD.finditer(text):
        (start, end), (say, rival) = found.span(), _READINGS[found[0]]
        is_near = re.search(rival, text[max(start - _NEAR, 0) : end + _NEAR])
        yield Edit.of(text, start, end, [say], "reading", applied=bool(is_near))
