"""Stiff words that the dictionary lacks, and what pages and thesauri would say for them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice

from wordtide.japanese._glosses import PER_PAGE, is_gloss
from wordtide.japanese._paraphrase.comparison import UNHEARD, Usages, is_said_more, words_of
from wordtide.japanese._paraphrase.dictionary import Category, Entry, Wording, own_entries, shipped
from wordtide.japanese._paraphrase.inflection import predicate
from wordtide.japanese._prior import everyday_words, is_everyday, probabilities_of
from wordtide.japanese._tokens import Kind, Token

GLOSS, UNLISTED = SOURCES = ("gloss", "unlisted")
MAX_GLOSSED = 10_000  # words
_PER_WORD = 2  # glosses
_TERM = re.compile("[一-鿿々ァ-ヺー]{2,}")
_KANJI = re.compile("[一-鿿]")


class Glosses:
    """What pages have said that words mean. A word keeps the first glosses that it was given."""

    def __init__(self, rows: Iterable[tuple[str, list[str]]] = ()) -> None:
        self.held = {word: tuple(glosses) for word, glosses in rows}

    def learn(self, glosses: Mapping[str, str], usages: Usages) -> None:
        """Keep those of a page's glosses that speech prefers to their words."""
        for word, said in islice(glosses.items(), PER_PAGE):
            held = self.held.get(word, ())
            if said in held or len(held) == _PER_WORD or not is_gloss(word, said):
                continue
            parts = [token for token in words_of(word) if len(token.form) > 1] or words_of(word)
            if all(map(_is_rare, parts)) and is_said_more(said, word, usages):
                self.held[word] = (*held, said)
            if len(self.held) > MAX_GLOSSED:  # Only the newer half makes room for a flood.
                del self.held[next(islice(self.held, MAX_GLOSSED // 2, None))]

    def within(self, text: str) -> list[str]:
        """Return the glossed words that a text has, outside longer compounds."""
        return sorted(self.held.keys() & _TERM.findall(text))


@lru_cache(maxsize=1 << 16)
def may_be_stiff(token: Token) -> bool:
    """Tell cheaply the few words that are worth judging: those in kanji that are seldom said."""
    return (
        token.kind in (Kind.NOUN, Kind.VERB, Kind.ADJECTIVE)
        and len(token.form) > 1
        and bool(_KANJI.search(token.form))
        and not is_everyday(token)
        and _is_rare(token)
    )


def _is_rare(token: Token) -> bool:
    return token.form not in everyday_words() and probabilities_of(token.lemma)[1] < UNHEARD


@lru_cache(maxsize=1 << 14)
def entries(word: str, say: tuple[str, ...], source: str, bare: bool) -> tuple[Entry, ...]:
    """Return entries that only suggest. A `bare` one offers its own word, so that it is shown."""
    found = [*(own_entries(word, say) if say else ()), *(_bare(word) if bare else ())]
    return tuple(
        entry._replace(
            wordings=tuple(w._replace(sure=False) for w in entry.wordings), source=source
        )
        for entry in found
    )


def _bare(word: str) -> list[Entry]:
    uses: list[tuple[str, Category]]
    if found := predicate(word):
        uses = [(word, "verb" if found.is_verb else "adjective")]
    else:
        uses = [(word + "する", "verbal noun"), (word, "noun"), (word + "だ", "adjective")]
    return [Entry(text, category, (Wording(text),)) for text, category in uses]


@cache
def listed() -> frozenset[str]:
    """Return the words that the dictionary replaces or protects, in any sense."""
    words = (entry.expression for entry in shipped().entries)
    return frozenset(word.removesuffix(end) for word in words for end in ("", "する", "だ"))


@cache
def shipped_synonyms() -> dict[str, list[str]]:
    """Return the plainer synonyms that come with wordtide."""
    synonyms: dict[str, list[str]] = {}
    text = (files("wordtide.japanese") / "data" / "synonyms.tsv").read_text("utf-8")
    for word, say, _ in (line.split("\t") for line in text.splitlines()[1:]):
        synonyms.setdefault(word, []).append(say)
    return synonyms
