"""What a feed remembers of the names that it has had."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import TypeVar

from wordtide.names._corrections import Correction

_Value = TypeVar("_Value")
_MOST_WORDS, _MOST_MENDINGS, _MOST_PAGES = 200, 50, 100
_FADING = 0.98  # each page's weight is multiplied by this with each new name


@dataclass
class FeedNames:
    """Words are kept as `sound_of` gives them. In each table, the longest unused gives way."""

    heard: dict[str, int] = field(default_factory=dict)
    """How often each word that may be a name has been committed as it was heard."""
    mended: dict[str, int] = field(default_factory=dict)
    """How often each has been put in by a mending."""
    mendings: dict[str, str] = field(default_factory=dict)
    """What some heard words were last mended to."""
    pages: dict[str, float] = field(default_factory=dict)
    """For the number of each page that has names of this feed, how strongly they point to it."""
    rare_heard: int = 0
    """How many rare names the recogniser had right when they first came."""
    rare_mended: int = 0
    """How many names had to be mended when they first came."""
    corrections: tuple[Correction, ...] = ()

    def copy(self) -> "FeedNames":
        return FeedNames(**{name: copy(value) for name, value in vars(self).items()})

    def has_had(self, letters: str) -> bool:
        return letters in self.heard or letters in self.mended

    def note_word(self, letters: str, *, mended: bool) -> bool:
        """Count a word, and return whether it is new to the feed."""
        new = not self.has_had(letters)
        counts, most = (self.mended, _MOST_MENDINGS) if mended else (self.heard, _MOST_WORDS)
        _keep(counts, letters, counts.get(letters, 0) + 1, most)
        return new

    def note_mending(self, heard: str, name: str) -> None:
        _keep(self.mendings, heard, name, _MOST_MENDINGS)

    def note_pages(self, pages: Iterable[int], uses: float) -> None:
        """Note the pages of a name that is new to the feed. A much used name says little of any."""
        if not uses:
            return
        self.pages = {page: _FADING * old for page, old in self.pages.items()}
        for page in map(str, pages):
            self.pages[page] = self.pages.get(page, 0) + uses**-0.5
        while len(self.pages) > _MOST_PAGES:
            del self.pages[min(self.pages, key=self.pages.__getitem__)]

    def company(self, pages: Iterable[int]) -> float:
        """Return how strongly the feed's names point to any of these pages."""
        return max((self.pages.get(str(page), 0.0) for page in pages), default=0.0)


def _keep(table: dict[str, _Value], key: str, value: _Value, most: int) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > most:
        del table[next(iter(table))]
