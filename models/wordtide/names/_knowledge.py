"""All that is known of names on one feed: its corrections, its glossaries and the book."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from wordtide._kernels.native import Records
from wordtide.names._book import NameBook, NameFacts
from wordtide.names._corrections import Correction
from wordtide.names._index import Hit, SoundIndex
from wordtide.names._memory import FeedNames
from wordtide.names._roll import Roll
from wordtide.names._usage import WordUsage
from wordtide.names._values import Origin

_BEST = 3  # the most hits that are kept for each starting word, in each index
_ON_TOPIC = 2.0  # a page is on topic if it has this weight, which two names unique to it give
_HELD_BY_HAND = 10.0  # the uses that a taught name is worth


class Knowledge:
    def __init__(
        self,
        lang: str,
        glossaries: Sequence[Roll],
        book: NameBook | None,
        corrections: tuple[Correction, ...],
        memory: FeedNames,
    ) -> None:
        self.memory, self._book = memory, book
        self._corrected, self._misheard, self._meant = _corrected(lang, corrections)
        self._rolls = [roll for roll in (self._corrected, *glossaries) if roll]
        self.briefed_names = sum(map(len, self._rolls))
        self.pages = book.pages if book else 0
        self._facts: dict[str, NameFacts] = {}

    def __bool__(self) -> bool:
        return bool(self._rolls or self.pages)

    @cached_property
    def recent_pages(self) -> float:
        return 1 + self._book.recent_pages if self._book else 1

    def search(self, sounds: Records, words: Records) -> Iterator[tuple[str, Hit]]:
        """Yield the best few names for each start, each with its hit."""
        for roll in self._rolls:
            for name, hit in _best(roll.index, roll.index.search(sounds, words, len(roll))):
                if roll.uses(name):
                    yield name, hit
        if self._corrected:
            index, names = self._misheard, self._meant
            for _, hit in _best(index, index.search(sounds, words, len(names))):
                yield names[hit.key], hit
        if self._book and self.pages:
            yield from _best(*self._book.search(sounds, words, self.memory.pages))

    def origin(self, name: str) -> Origin:
        if self._corrected.uses(name):
            return "correction"
        return "glossary" if any(roll.uses(name) for roll in self._rolls) else "pages"

    def briefed(self, name: str) -> tuple[bool, int]:
        """Return whether a name was taught by hand, and its uses in the pages of a briefing."""
        uses = [count for roll in self._rolls for count in roll.uses(name)]
        return 0 in uses, max(uses, default=0)

    def facts(self, name: str) -> NameFacts:
        if name not in self._facts:
            self._facts[name] = self._book.facts(name) if self._book else NameFacts()
        return self._facts[name]

    def spellings(self, letters: str) -> list[str]:
        """Return the names that have these letters, the most trusted and most used first."""
        names = [n for roll in self._rolls for n in roll.index.spelled(letters) if roll.uses(n)]
        if self._book and self.pages:
            names += [name for name in self._book.spelled(letters) if self.facts(name).uses]
        return sorted(set(names), key=lambda n: (self.briefed(n), self.facts(n), n), reverse=True)

    def held(self, letters: str) -> float:
        """Return the uses of the likeliest name that has these letters, or 0 if there is none."""
        for name in self.spellings(letters):
            taught, uses = self.briefed(name)
            return max(_HELD_BY_HAND * taught, uses, self.facts(name).uses)
        return 0.0

    def in_lower_case(self, word: WordUsage) -> int:
        """Return how often the pages have written a word in lower case."""
        return self._book.pair_count(word.first, 0) if self._book else 0

    def pairs_seen(self, pairs: Iterable[tuple[WordUsage, WordUsage]]) -> int:
        """Count the pairs of words that the pages have had."""
        book = self._book
        return sum(book.pair_count(a.last, b.first) > 0 for a, b in pairs) if book else 0

    def is_on_topic(self, name: str) -> bool:
        """Tell whether the feed has had several unusual names from one of a name's pages."""
        return self.memory.company(self.facts(name).pages) >= _ON_TOPIC

    def was_mended(self, heard: str, name: str) -> bool:
        return self.memory.mendings.get(heard) == name


@lru_cache(256)
def _corrected(lang: str, given: tuple[Correction, ...]) -> tuple[Roll, SoundIndex, list[str]]:
    """Return the corrected names, what was heard for them, and the name for each key of that.

    The heard words are indexed so that others which sound like them find the same name.
    """
    made = [each for each in given if not each.refused]
    roll, misheard = Roll(lang), SoundIndex(lang)
    roll.add({each.name: 0 for each in made})
    misheard.add((each.heard, n) for n, each in enumerate(made))
    return roll, misheard, [each.name for each in made]


def _best(index: SoundIndex, hits: Records) -> Iterator[tuple[str, Hit]]:
    if not len(hits):
        return
    hits = hits[hits["merit"] > 0]
    hits = hits[np.lexsort((hits["key"], -hits["merit"], hits["start"]))]
    ranks = np.arange(len(hits)) - np.searchsorted(hits["start"], hits["start"])
    for hit in map(Hit._make, hits[ranks < _BEST].tolist()):
        yield index.names[hit.name], hit
