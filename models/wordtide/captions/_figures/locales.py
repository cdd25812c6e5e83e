"""One language's words for figures, from `locales.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.captions._grammar import GRAMMARS

AND = -1
"""Stands for "and" among the values of a number's parts."""
MILLION = 10**6

_TENS = range(20, 100, 10)
_INSIDE = (
    *("and", "to", "or", "of", "the", "half", "hours", "cents", "with_cents", "months", "units"),
    *("adjectives", "percent", "money", "half_days", "with_minutes", "per", "of_day"),
)
_LONGEST_WORD = 100  # characters


class Morpheme(NamedTuple):
    """The least part of a number's name. "zweihundert" has two."""

    value: int
    multiplies: bool = False


class Numeral(NamedTuple):
    parts: tuple[Morpheme, ...] = ()
    ending: str = ""
    """What follows the digits of an ordinal or a decade."""


class _Style(NamedTuple):
    decimal: str
    thousands: str
    grouped_from: int
    decimals_under: int
    time: str
    month_first: bool
    paired_years: bool
    bare_years: bool
    signed_millions: bool
    phones: list[str]
    plural: str


class Locale:
    """How one language says and writes figures. Get one from `locale_of`."""

    def __init__(self, lang: str, tables: dict[str, dict[str, Any]]) -> None:
        numbers, lists = tables["numbers"], tables["words"]
        self.style = _Style(**tables["style"])
        self.compounds: bool = numbers["compounds"]
        self.hundreds: int = numbers["hundreds"]
        self.and_after: int = numbers["and_after"]
        self.and_needed: bool = numbers["and_needed"]
        self.points: dict[str, str] = numbers["points"]
        self.under_100 = dict(_under_100(numbers["order"]))
        self.beginnings = {parts[:n] for parts in self.under_100 for n in range(1, 5)}

        self.roles: dict[str, dict[str, str]] = {
            role: {entry.lower(): entry.replace("_", " ") for entry in entries.split()}
            for role, entries in lists.items()
        }
        """For each role, how its words are written, or the form of the digits before them."""
        for role, forms in tables["forms"].items():
            self.roles[role] = {word: form for form in forms for word in forms[form].split()}
        grammar = GRAMMARS[lang]
        self.roles["small"] |= dict.fromkeys(grammar.articles | grammar.links | grammar.leaners, "")
        self.names = {key.replace("-", ""): name for key, name in self.roles["names"].items()}

        self.phrase_heads = {
            key.partition("_")[0] for keys in self.roles.values() for key in keys if "_" in key
        }
        heads = {re.split(r"[\d&]", name)[0] for name in self.names}
        self.openers = {*heads, *self.points, *self.roles["oh"], *self.roles["double"]}
        """The words other than numbers and letters with which a figure may start."""
        if self.style.month_first:
            self.openers |= {*self.roles["months"]}
        self.inside = {
            word for role in _INSIDE for key in self.roles[role] for word in key.split("_")
        }
        """The other words that a figure may hold."""

        named = [
            *zip(map(Morpheme, range(20)), numbers["units"].split(), strict=False),
            *zip(map(Morpheme, _TENS), numbers["tens"].split(), strict=True),
            *((Morpheme(int(value)), words) for value, words in numbers["addends"].items()),
            *((Morpheme(10 ** int(n), True), words) for n, words in numbers["multipliers"].items()),
            *((Morpheme(AND), word) for word in self.roles["and"]),
        ]
        self._parts = {word.casefold(): part for part, words in named for word in words.split("/")}
        self.capitalised = {
            word.lower(): word
            for words in (*lists.values(), *numbers["multipliers"].values())
            for word in re.findall(r"\b[A-Z][^\W\dA-Z]+", words)
        }
        self._endings = [
            (re.compile(f"{rule.split(':')[0]}$"), rule.split(":")[1], ending)
            for ending, rules in numbers["endings"].items()
            for rule in rules.split()
        ]
        stems = zip([*range(1, 11), *_TENS], numbers["ordinals"].split(), strict=False)
        self.ordinals = {
            stem + vowel: Numeral((Morpheme(value),), ending)
            for value, stem in stems
            for vowel, ending in numbers["genders"].items()
        }
        self.numeral = lru_cache(10_000)(self._numeral)

    def digits(self, value: int) -> str:
        if value >= self.style.grouped_from:
            return f"{value:,}".replace(",", self.style.thousands)
        return str(value)

    def _numeral(self, word: str) -> Numeral:
        """Return the parts of a number word. Any other word has none."""
        if len(word) > _LONGEST_WORD:
            return Numeral()
        if parts := self._divided(word.casefold()):
            return Numeral(parts)
        for pattern, plain, ending in self._endings:
            stem, changed = pattern.subn(plain, word)
            if changed and (parts := self._divided(stem.casefold())):
                return Numeral(parts, ending)
        return self.ordinals.get(word, Numeral())

    def _divided(self, word: str) -> tuple[Morpheme, ...]:
        if word in self._parts:
            return (self._parts[word],)
        cuts = range(min(len(word) - 1, 12), 0, -1) if self.compounds else [word.find("-")]
        for cut in cuts:
            part = self._parts.get(word[:cut]) or self._parts.get(f"{word[:cut]}-")
            rest = self._divided(word[cut:].removeprefix("-")) if part and cut > 0 else ()
            if part and rest and rest[-1].value != AND:
                return part, *rest
        return ()


def _under_100(order: str) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield the values of the parts of each number under 100, and the number."""
    yield from (((value,), value) for value in range(100))
    pairs = [(tens, unit) for tens in _TENS for unit in range(1, 10)]
    if order != "twenties":
        for tens, unit in pairs:
            values = {"tens": tens, "unit": unit, "and": AND}
            yield tuple(values[name] for name in order.split()), tens + unit
        return
    yield from (((t, AND, 1) if u == 1 else (t, u), t + u) for t, u in pairs)
    yield (4, 20), 80
    for value in range(1, 20):  # French counts on from 60 and from 80
        parts = (10, value - 10) if value > 16 else (value,)
        yield parts, value
        yield (4, 20, *parts), 80 + value
        yield (60, AND, *parts) if value in (1, 11) else (60, *parts), 60 + value


@cache
def _tables() -> dict[str, Any]:
    text = Path(__file__).with_name("locales.toml").read_text("utf-8")
    return tomllib.loads(text.replace("~", "\N{NO-BREAK SPACE}"))


def word_letters(lang: str) -> set[str]:
    """Return the words of one letter, such as "a". A language with no table has none."""
    return set(_tables().get(lang, {}).get("words", {}).get("letters", "").split())


@cache
def locale_of(lang: str) -> Locale:
    """Raises ValueError for a language that has no table."""
    own = dict(_tables())
    common = own.pop("any")
    if lang not in own:
        raise ValueError(f"numbers are written in {', '.join(sorted(own))}, not in {lang!r}")
    return Locale(lang, {key: common[key] | own[lang].get(key, {}) for key in common})
