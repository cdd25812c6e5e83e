"""Takes names and figures through the restorer, which must neither recase nor heed their marks."""

import re
from itertools import pairwise

from wordtide.captions._figures import Figure
from wordtide.names import Replacement

_PART = re.compile(r"\w+")
_OWN_MARK = re.compile(r"(\w\w+)([.!?])$")  # that of "Yahoo!" or "Corp.", which ends no sentence
_CORE = re.compile(r"\d(?:[.,:-]?\w)*$|\w(?:[.,:&-]?\w)*")  # the "4.9" of "$4.9"
_GLUE = "+"  # the restorer puts no mark before a word that starts with it


def spoken(piece: Replacement) -> list[str]:
    """Return a piece's words for the restorer, without the marks that are the piece's own."""
    text = piece.text
    if isinstance(piece, Figure):
        for figure in piece.names:
            text = text.replace(figure, " ".join(map(_core, figure.split(" "))))
        return text.replace(" ", f" {_GLUE}").split(" ")
    for name in filter(_OWN_MARK.search, piece.names):
        text = text.replace(name, name[:-1])
    return text.split()


def written(words: list[str], piece: Replacement) -> list[str]:
    """Give a piece's restored words the capitals and the marks that are the piece's own."""
    if not isinstance(piece, Figure):
        return _unparted([_in_name(word, piece) for word in words], piece)
    words = [words[0], *(word.removeprefix(_GLUE) for word in words[1:])]
    for n, own in enumerate(piece.names[0].split(" ") if piece.names else ()):
        opens = n == 0 and own.isalpha() and not words[0].islower()
        pattern = re.escape(_core(own)) + r"\.?" * own.endswith(".")  # a dot is not doubled
        words[n] = re.sub(pattern, own.title() if opens else own, words[n], count=1, flags=re.I)
    return words


def _unparted(words: list[str], piece: Replacement) -> list[str]:
    """Take out any mark that the restorer has put between the words of one name."""
    text = " ".join(words)
    for name in piece.names:
        for first, second in pairwise(name.split()):
            parted = rf"(?<!\w)({re.escape(first)})[,.?] {re.escape(second)}(?!\w)"
            text = re.sub(parted, r"\1 " + second.replace("\\", r"\\"), text, flags=re.I)
    return text.split(" ")


def _core(word: str) -> str:
    return match[0] if (match := _CORE.search(word)) else word


def _in_name(word: str, piece: Replacement) -> str:
    if not piece.names:
        return word.upper() if piece.stop - piece.start > 1 and piece.text.isupper() else word
    parts = (part for name in piece.names for part in _PART.findall(name))
    settled = {part.lower(): part for part in parts if part != part.lower()}
    word = _PART.sub(lambda part: settled.get(part[0].lower(), part[0]), word)
    for last, mark in (own.groups() for own in map(_OWN_MARK.search, piece.names) if own):
        word = re.sub(rf"\b{last}\b[.{mark}]?", last + mark, word)
    return word


def misheard(piece: Replacement) -> str | None:
    """Return what the recogniser wrote for the names that were mended in a piece."""
    return " ".join(mending.heard for mending in piece.mendings) or None
