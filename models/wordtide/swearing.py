"""Finds swear words, obscenities and slurs, by the model-written list in `swearing.txt`."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from importlib.resources import files

from wordtide.spacing import LETTER

__all__ = ["LONGEST_PHRASE", "find", "find_folded", "folded", "is_swear_word", "whole_words"]

LONGEST_PHRASE = 3
"""The most words in a phrase of the list."""

_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:-[^\W_]+)+")
_CLUSTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)  # a character and its combining accents
_PLAIN = str.maketrans("\N{HYPHEN}’", "-'")
_NEXT_WORD = re.compile(r"(?:['’]s)? (\w\w+)")
_LAST_WORD = re.compile(r"[\w,] (\w[\w.]*) $")  # one that opens a sentence has a capital anyway
_BEFORE_NOUN = re.compile(r"(?i)\b(?:an?|my|your?|his|her|big|huge|little|stupid|\w*fucking) $")
_BETWEEN_LETTERS = re.compile(f"(?<=[{LETTER})])(?=[{LETTER}])")
_NEAR = 40  # characters in which those are looked for


def is_swear_word(word: str, lang: str) -> bool:
    """Tell whether a word is unfit to air in a language, whatever its case and the marks around it.

    Spaces, hyphens and apostrophes divide words, and one such word is enough. English ones count
    in every language, unless they are everyday words there.

    >>> [is_swear_word(word, "en") for word in ("Bullshit!", "Scunthorpe", "dick")]
    [True, False, True]
    >>> [is_swear_word(word, "de") for word in ("Bullshit!", "SCHEISSE", "dick")]
    [True, True, False]
    """
    return bool(find(word.lower(), lang))


def find(text: str, lang: str, names: Container[str] = ()) -> list[tuple[int, int]]:
    """Return the start and end of each swear word or phrase in a text.

    A word that is also a name is passed over if it has a capital, and either is one of `names` or
    stands beside another name.

    >>> find("Dick Cheney, you dick", "en")
    [(17, 21)]
    """
    listed = _section(lang, "")
    spans = find_folded(listed, text)
    for compound in _COMPOUND.finditer(text):  # such as "jack-off", or a word that is spelled out
        if listed.fullmatch(folded(compound[0]).replace("-", "")):
            spans.append(compound.span())
    if not spans:
        return []
    fair = {at for span in find_folded(_section(lang, " except"), text) for at in range(*span)}
    return [
        (start, end)
        for start, end in spans
        if not (fair.issuperset(range(start, end)) or _is_name(text, start, end, lang, names))
    ]


def folded(text: str) -> str:
    """Return a text as the list would write it. Accents stay, for they tell "coño" from "cono"."""
    if not text.isascii():
        visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
        text = unicodedata.normalize("NFKC", visible).translate(_PLAIN)
    return text.casefold()


def find_folded(pattern: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """Search the folded form of a text, and return the matches' places in the text itself."""
    spans = [match.span() for match in pattern.finditer(folded(text))]
    if not spans or text.isascii():
        return spans
    clusters = [(cluster.span(), folded(cluster[0])) for cluster in _CLUSTER.finditer(text)]
    places = [span for span, form in clusters for _ in form]
    matches = pattern.finditer("".join(form for _, form in clusters))
    return [(places[match.start()][0], places[match.end() - 1][1]) for match in matches]


def whole_words(patterns: Iterable[str]) -> re.Pattern[str]:
    """Return what matches any of the patterns, unless a letter or a digit touches it.

    A Japanese word matches however it has been divided by spaces.
    """
    pattern = _BETWEEN_LETTERS.sub(" ?", "|".join(patterns))
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])")


def _is_name(text: str, start: int, end: int, lang: str, names: Container[str]) -> bool:
    word, before = text[start:end], text[max(start - _NEAR, 0) : start]
    if not (word.istitle() and _section(lang, " names").fullmatch(folded(word))):
        return False
    beside = _NEXT_WORD.match(text, end), _LAST_WORD.search(before)
    named = any(match and match[1].istitle() for match in beside)
    return word in names or (named and not _BEFORE_NOUN.search(before))


@lru_cache(maxsize=128)
def _section(lang: str, kind: str) -> re.Pattern[str]:
    """Return what matches a section's entries and English's, in a language such as "pt-BR"."""
    lang = re.split("[-_]", lang.lower())[0]
    entries = [each for own in {lang, "en"} for each in _sections().get(own + kind, [])]
    entries.sort(key=lambda entry: (-entry.count("_"), entry))  # a phrase comes before its words
    gap = "[ -]" if kind else ",?[ -]"  # a comma ends a harmless phrase, but excuses no other
    pattern = "|".join(entries).replace("(", "(?:").replace("_", f"(?:{gap})")
    return whole_words([pattern.replace(r"\w", r"[^\W_]")])


@cache
def _sections() -> dict[str, list[str]]:
    text = files("wordtide").joinpath("swearing.txt").read_text("utf-8")
    _header, *pieces = re.split(r"^\[([a-z]{2}(?: [a-z]+)?)\]$", text, flags=re.MULTILINE)
    return {name: body.split() for name, body in zip(pieces[::2], pieces[1::2], strict=True)}
