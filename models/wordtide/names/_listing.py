"""Lists of names: those to expect on air, and those that a programme's pages hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from wordtide._text.tokens import page_tokens
from wordtide.names._glossary import HasGlossaries
from wordtide.names._hearing import sound_of
from wordtide.names._mentions import find_mentions
from wordtide.names._spelling import check_spelling
from wordtide.names._units import Unit, units_of
from wordtide.names._usage import checked_language
from wordtide.swearing import is_swear_word

if TYPE_CHECKING:
    from wordtide.names._book import NameBook

_DIGIT = re.compile(r"\d")
_FAMILIAR = 10.0  # the rarity up to which a recogniser surely knows a word
_UNFAMILIAR = 16.0  # the rarity from which it surely does not
_SHOUTED = 3  # a spelling in capitals must be this many times as common as another to beat it
_RARE = 13.0  # the rarity from which even an everyday word is worth a place
_SELDOM = 0.1  # the share of a name's uses that may be as an everyday word
_KNOWN = 11.0  # the rarity up to which a name needs no entry in a briefing
_OFTEN = 5  # a rare everyday word is taken for a name if it has had a capital this often
_WHOLE = 0.2  # the share of a word's uses from which a longer name is listed in its place


def likeliest(uses: Mapping[str, float], lang: str, limit: int) -> list[str]:
    """Rank names by their uses, and by how much a recogniser needs to be told of them.

    Each word is listed once, in a person's whole name if that is how the pages often write it.
    """
    units = {name: units_of(name, lang) for name in uses}
    rare = {name: list(filter(_is_rare, units[name])) for name in uses}
    wholes: dict[str, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], -len(name), name)):
        capitalised = sum(not unit.text.islower() for unit in units[name])
        for unit in rare[name] if " " in name and len(rare[name]) >= capitalised else ():
            if uses[name] >= _WHOLE * uses.get(unit.text, 0):
                wholes.setdefault(unit.text, name)

    def worth(name: str) -> float:
        rarity = max(unit.usage.rarity * (not _DIGIT.search(unit.text)) for unit in units[name])
        return uses[name] * min(max((rarity - _FAMILIAR) / (_UNFAMILIAR - _FAMILIAR), 0.02), 1) ** 2

    listed, words = list[str](), set[str]()
    for name in sorted(uses, key=lambda name: (-worth(name), len(name), name)):
        name = wholes.get(name, name)
        own = {unit.letters for unit in rare[name]} or {sound_of(name)}
        if len(listed) < limit and not own <= words and not is_swear_word(name, lang):
            listed.append(name)
            words |= own
    return listed


def names_to_expect(book: "NameBook | None", capitalizer: HasGlossaries, limit: int) -> list[str]:
    """Return the names to tell a recogniser of: those of the glossaries, and then the book's.

    >>> from wordtide import Capitalizer, NameBook
    >>> model, book = Capitalizer(), NameBook()
    >>> model.teach("QuorVex")
    >>> _ = book.learn_one("We asked Kerviel about QuorVex.")
    >>> names_to_expect(book, model, 10)
    ['QuorVex', 'Kerviel']
    """
    names: list[str] = []
    for glossary in capitalizer.glossaries_in_force():
        entries = sorted(glossary.entries.copy().values())
        names += (entry.spelling for entry in entries if not entry.uses)
        found = {entry.spelling: entry.uses for entry in entries if entry.uses}
        names += likeliest(found, book.lang if book else "en", limit)
    names += book.expected(limit) if book else ()
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(sound_of(name), name)
    return list(firsts.values())[:limit]


def find_names(texts: Iterable[str], lang: str) -> dict[str, int]:
    """Return the names in some pages with their uses, the most used first, to brief a programme.

    A taught spelling holds in any context, so what may also be everyday words is left out.

    >>> find_names(["Risk Factors", "We met Elyse Okafor of QuorVex. QuorVex is hiring."], "en")
    {'QuorVex': 2, 'Elyse': 1, 'Elyse Okafor': 1, 'Okafor': 1}
    """
    checked_language(lang)
    counts, small = Counter[str](), Counter[str]()
    for text in (unicodedata.normalize("NFC", text) for text in texts):
        codes, tokens = page_tokens(text)
        for start, end, _ in find_mentions(codes, tokens, lang).tolist():
            counts[text[start:end].replace("’", "'")] += 1
        spans = tokens[["start", "end"]][tokens["written"] == 0].tolist()
        small.update(text[start:end] for start, end in spans)
    spellings: dict[str, str] = {}
    uses = Counter[str]()
    for name in sorted(counts, key=lambda name: (-counts[name] / _SHOUTED ** name.isupper(), name)):
        with suppress(ValueError):
            check_spelling(name)
            if _is_only_a_name(name, lang, counts[name], small):
                uses[spellings.setdefault(name.lower(), name)] += counts[name]
    return dict(sorted(uses.items(), key=lambda item: (-item[1], item[0])))


def _is_rare(unit: Unit) -> bool:
    return not unit.is_everyday or unit.usage.rarity > _RARE


def _is_only_a_name(name: str, lang: str, uses: int, small: Counter[str]) -> bool:
    """Tell whether a name has a word that is seldom anything else, and is worth an entry."""
    units = units_of(name, lang)
    if name.istitle() and len(units) == 1 and (len(name) < 4 or units[0].usage.rarity < _KNOWN):
        return False  # such as "Inc" or "Monday"

    def is_distinct(unit: Unit) -> bool:
        if len(unit.text) < 2 or not unit.text[0].isalpha() or small[unit.letters] > _SELDOM * uses:
            return False
        marked = uses >= _OFTEN or not unit.text.istitle()
        rare = marked and unit.usage.rarity > _RARE
        return unit.usage.everyday < _SELDOM or rare or not unit.text.isalpha()

    return any(map(is_distinct, units)) and not is_swear_word(name, lang)
