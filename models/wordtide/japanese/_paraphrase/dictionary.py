"""What may be said in place of what. data/README.md describes the shipped files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from wordtide.japanese._paraphrase.inflection import predicate
from wordtide.japanese._tokens import BLANK, CONTENT, Kind, Token, locate

Category: TypeAlias = Literal[
    "verbal noun",
    "verb",
    "adjective",
    "noun",
    "adverb",
    "adnominal",
    "conjunction",
    "functional",
    "ending",
]
VERBS = ("verbal noun", "verb")
OWN = "own"
"""The source of a user's entries."""

_FILED = get_args(Category)  # where an expression is in two files, the earlier is tried first
_STANDS_FOR_SURU = ("為る", "出来る", "致す")
_KANJI = re.compile("[一-鿿]")


class Wording(NamedTuple):
    """One thing to say instead, in its dictionary form."""

    text: str
    transitive: str = ""  # what is said with an object, if that differs
    sure: bool = True


class Entry(NamedTuple):
    """One sense of an expression. One with no wordings protects the expression."""

    expression: str
    category: Category
    wordings: tuple[Wording, ...]
    conditions: tuple[str, ...] = ()
    source: str = OWN


class Dictionary:
    """Finds entries by their text, however the analyser cut that into tokens."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._fixed: dict[str, list[Entry]] = {}
        self._inflecting: dict[str, list[Entry]] = {}
        self.entries = list(entries)
        for entry in self.entries:
            key, index = entry.expression, self._fixed
            if entry.category == "adjective" and key.endswith("だ"):
                key = key[:-1]
            elif entry.category in (*VERBS, "adjective"):
                index = self._inflecting
            index.setdefault(key, []).append(entry)
        self._keys = {*self._fixed, *self._inflecting}
        self._openings = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}

    def starts(self, tokens: Sequence[Token]) -> set[int]:
        """Return the places at which an expression may start. This is quick, and misses none."""
        keys, openings = self._keys, self._openings
        return {
            at
            for at, (token, after) in enumerate(pairwise([*tokens, BLANK]))
            if token.form in keys
            or (
                (text := token.surface) in openings
                and (after.inflection or text in keys or text + after.surface in openings)
            )
        }

    def starting_at(self, tokens: Sequence[Token], first: int) -> list[tuple[int, list[Entry]]]:
        """Return the end and the senses of each expression that starts here, longest first."""
        found, stem = [], ""
        for end in range(first + 1, len(tokens) + 1):
            token = tokens[end - 1]
            entries = self._fixed.get(stem + token.surface, [])
            if token.inflection:
                entries = entries + self._inflecting.get(stem + token.form, [])
                if stem and token.lemma in _STANDS_FOR_SURU and token.form != "する":
                    entries = entries + self._inflecting.get(stem + "する", [])
            if entries:
                found.append((end, entries))
            if (stem := stem + token.surface) not in self._openings:
                break
        return found[::-1]

    def category_of(self, expression: str) -> Category | None:
        """Return the category of an expression that does not inflect, if it is listed."""
        return next((entry.category for entry in self._fixed.get(expression, ())), None)


@cache
def shipped() -> Dictionary:
    """Return the dictionary that comes with wordtide."""
    return Dictionary(
        entry for category in _FILED for row in _rows(category) for entry in _entries(row, category)
    )


def _rows(category: Category) -> list[str]:
    file = files("wordtide.japanese") / "data" / "paraphrases" / f"{category.replace(' ', '_')}.tsv"
    return file.read_text("utf-8").splitlines()[1:]


def _entries(row: str, category: Category) -> Iterator[Entry]:
    spellings, say, conditions, source = row.split("\t")
    wordings = []
    for wording in filter(None, say.split("|")):
        text, _, transitive = wording.removesuffix("?").partition("/")
        wordings.append(Wording(text, transitive, not wording.endswith("?")))
    for spelling in spellings.split("|"):
        yield Entry(spelling, category, tuple(wordings), tuple(conditions.split()), source)


@lru_cache(maxsize=1 << 14)
def own_entries(word: str, say: tuple[str, ...]) -> tuple[Entry, ...]:
    """Make entries of a user's pair. To say the word itself is to protect it."""
    if not (spans := locate(word)):
        return ()
    last, typed = spans[-1].token, word
    word = "".join(span.token.surface for span in spans)
    if not say or word in say or typed in say:
        exact = Entry(word, "verb" if predicate(word) else "noun", ())
        return exact, _uninflected([span.token for span in spans])
    wordings = tuple(map(Wording, say))
    if found := predicate(word):
        return (Entry(word, "verb" if found.is_verb else "adjective", wordings),)
    category = shipped().category_of(word)
    if category in (None, "adjective"):
        category = "functional" if last.kind in (Kind.GRAMMAR, Kind.SYMBOL) else "noun"
    # 購入 also stands for 購入する, and 迅速 for 迅速だ.
    verbal = tuple(each for each in wordings if _makes_a_verb(each.text))
    as_verb = Entry(word + "する", "verbal noun", _ending_in(verbal, "する"))
    as_adjective = Entry(word + "だ", "adjective", _ending_in(wordings, "だ"))
    entries = [as_verb] * (last.kind is Kind.NOUN and bool(verbal))
    entries += [as_adjective] * (last.kind is Kind.ADJECTIVE or "形状詞" in last.pos[2])
    plain = tuple(each for each in wordings if not (entries and predicate(each.text)))
    if plain:
        entries.append(Entry(word, cast(Category, category), plain))
    return tuple(entries)


def _uninflected(tokens: Sequence[Token]) -> Entry:
    """Return the entry that protects a word in all its forms: 購入 for 購入しました."""
    end = len(tokens)
    while end > 1 and _only_inflects(tokens[end - 1], tokens[end - 2]):
        end -= 1
    *stem, last = tokens[:end] if tokens[end - 1].kind in (*CONTENT, Kind.SUFFIX) else tokens
    text = "".join(token.surface for token in stem)
    if last.inflection:
        return Entry(text + last.form, "verb", ())
    return Entry(text + last.surface, "noun", ())


def _only_inflects(token: Token, before: Token) -> bool:
    if token.pos[1] == "非自立可能":  # the する of 購入する, the いる of 用いている
        return before.kind is Kind.NOUN or before.surface in "てでは"
    return token.pos[0] == "助動詞" or token.surface in "にてでばは"


def _makes_a_verb(text: str) -> bool:
    """死亡 → 死 gives no 死する. Kana may be a reading or a loanword, and is trusted."""
    last = next((span.token for span in reversed(locate(text))), BLANK)
    return bool(predicate(text)) or last.pos[2].startswith("サ変") or not _KANJI.search(text)


def _ending_in(wordings: tuple[Wording, ...], ending: str) -> tuple[Wording, ...]:
    return tuple(each if predicate(each.text) else Wording(each.text + ending) for each in wordings)
