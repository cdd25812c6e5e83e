"""Scores restored marks and case against a transcript that has them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from wordtide.titles import NEVER_LAST
from wordtide_stream.studies.tables import Row

_WORD = re.compile(r"[^\W_]+(?:[-'’.&][^\W_]+|(?<=\d)[,:]\d+)*")
_SIGNS = [
    ("?", re.compile(r"\?")),
    (".", re.compile(r"[.!;…]")),
    (",", re.compile(r"[,:—–]|-[- ]")),
]


class _Said(NamedTuple):
    word: str
    mark: str


_MEASURES: dict[str, Callable[[_Said], object]] = {  # each is false where there is nothing to find
    "marks": lambda said: said.mark,
    "sentence ends": lambda said: said.mark in (".", "?"),
    "commas": lambda said: said.mark == ",",
    "full stops": lambda said: said.mark == ".",
    "questions": lambda said: said.mark == "?",
    "capitals": lambda said: said.word != said.word.lower() and said.word,
}


def score(transcripts: Iterable[str], restore: Callable[[str], str]) -> list[Row]:
    """Strip each transcript as a recogniser would give it, restore it, and compare the two."""
    wanted, given, right = Counter[str](), Counter[str](), Counter[str]()
    for transcript in transcripts:
        for pair in zip(_read(transcript), _read(restore(bare(transcript))), strict=True):
            for name, measure in _MEASURES.items():
                truth, guess = map(measure, pair)
                wanted[name] += bool(truth)
                given[name] += bool(guess)
                right[name] += bool(truth) and truth == guess
    return [
        {
            "measure": name,
            "in_reference": wanted[name],
            "precision": _share(right[name], given[name]),
            "recall": _share(right[name], wanted[name]),
            "f1": _share(2 * right[name], wanted[name] + given[name]),
        }
        for name in _MEASURES
    ]


def bare(text: str) -> str:
    """Return a text's words in lower case. "İ" would otherwise gain a dot, and split its word."""
    return " ".join(_WORD.findall(text)).replace("İ", "i").lower()


def _read(text: str) -> Iterator[_Said]:
    """Fold the marks to three, as the IWSLT benchmark does, and ignore abbreviations' dots."""
    words = list(_WORD.finditer(text))
    for word, following in zip_longest(words, words[1:]):
        gap = text[word.end() : following and following.start()]
        if following and "\n" not in gap and _is_abbreviation(word[0], following[0]):
            gap = gap.removeprefix(".")
        yield _Said(word[0], next((mark for mark, sign in _SIGNS if sign.search(gap)), ""))


def _is_abbreviation(word: str, following: str) -> bool:
    initial = len(word) == 1 and word.isupper() and word != "I"
    dotted = "." in word and word[-1].isalpha()
    return initial or dotted or word.lower() in NEVER_LAST or following[0].islower()


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
