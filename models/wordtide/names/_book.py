"""The names model: settings, locking and storage around the ledger."""

import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import exp, log10
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from wordtide._clock import Time
from wordtide._kernels.fading import FadingModel
from wordtide._kernels.native import Records
from wordtide._kernels.table import Table
from wordtide._text.alphabet import plain_codes
from wordtide._text.tokens import page_tokens
from wordtide.names import _ledger
from wordtide.names._corrections import Correction, with_correction
from wordtide.names._hearing import sound_of
from wordtide.names._index import SoundIndex
from wordtide.names._ledger import FADING, LASTING, NAME, OWN, PAIR_SLOTS, VISIT
from wordtide.names._listing import likeliest
from wordtide.names._mentions import LONGEST_NAME, MENTION, find_mentions
from wordtide.names._usage import checked_language
from wordtide.state import State

_FAINTEST = 0.1  # a name is forgotten when its uses fade below this
_WINDOW = 2048  # mentions counted in one hold of the lock
_MOST_SOURCES = 20_000  # the most sources whose names are kept, to explain mendings
_MOST_FEEDS = 1_000  # the most feeds whose corrections are kept
_MOST_DAYS = 20
_ALL_FEEDS = ""
_SHORTLIST = 2_000  # a recogniser's list is chosen from this many of the most used names
_LENIENCE = 2.5
_LASTING_WORTH = 1 / 64  # the weight of a lasting use, where a recent use has 1


class NameScore(NamedTuple):
    """How many names a page mentioned, and how many of those it put on air."""

    words: int = 0
    unknown: int = 0


class NameFacts(NamedTuple):
    """What a book knows of a name that may go on air."""

    uses: float = 0.0
    recent: float = 0.0
    pages: tuple[int, ...] = ()
    sources: tuple[str, ...] = ()


class NameBook(FadingModel):
    """Learns the names in a language's pages, so that captions can be mended by them.

    Each name has uses that fade within days, and uses that halve in `half_life_days` while no page
    has it. `capacity` is the most names held, at 160 bytes each. One thread may learn while others
    ask.

    >>> book = NameBook("en")
    >>> _ = book.learn_one("The trader Jérôme Kerviel cost SocGen a fortune.")
    >>> book.expected(2)
    ['SocGen', 'Jérôme Kerviel']
    """

    _part = "names"

    def __init__(
        self, lang: str = "en", *, half_life_days: float | None = 730.0, capacity: int = 200_000
    ) -> None:
        self.lang = checked_language(lang)
        super().__init__(half_life_days, capacity)
        self._indexing = threading.Lock()
        self._table = Table(NAME)
        self._pairs: Records = np.zeros(0, np.uint16)  # it takes no room until a page comes
        self.pages = 0
        self._days: dict[int, int] = {}  # how many pages came on each of the latest days
        self._sources: dict[int, str] = {}  # by number, the longest silent first
        self._corrections: dict[str, tuple[Correction, ...]] = {}  # by feed
        self._index: SoundIndex | None = None  # it is made for the first caption, and never stored

    @property
    def recent_pages(self) -> float:
        """How many pages it has learned, fading as the recent uses of a name do."""
        today = int(self._clock.age)
        return sum(pages * exp(FADING * (day - today)) for day, pages in self._days.copy().items())

    def learn_one(
        self,
        text: str,
        time: Time = None,
        *,
        source: str | None = None,
        trusted: bool = False,
        has_record: bool = False,
    ) -> NameScore:
        """Learn the names of a page of well-cased text, a paragraph a line.

        Those of a page with no `source`, or a `trusted` one, may go on air at once. Others need
        three sources that each have a record, and the page of a source with none is passed over.
        """
        if source and not (trusted or has_record):
            return NameScore()
        codes, tokens = page_tokens(unicodedata.normalize("NFC", text))
        if not len(mentions := find_mentions(codes, tokens, self.lang)):
            return NameScore()
        # The present is the median date of five pages, of which one stranger must not have three.
        if trusted or not source or source not in islice(reversed(self._sources.values()), 2):
            self._advance(time)
        if not len(self._pairs):
            self._pairs = np.zeros(PAIR_SLOTS, np.uint16)
        _ledger.count_pairs(self._pairs, tokens)
        return NameScore(len(mentions), self._count(codes, mentions, time, source, trusted))

    def withdraw(self, source: str) -> None:
        """Cancel a source's support for every name, so that those that needed it go off the air."""
        with self._turns:
            _ledger.unseat(self._table.records, _number(source))

    def correct(self, correction: Correction, feed: str | None = None) -> None:
        """Have a correction hold on one feed, or on all. Its name is learned as from an own page.

        If it replaces a correction that was the only source of a name, such as a mistyped one, that
        name goes off the air. Raises ValueError if `check_correction` does.
        """
        kept, feed = dict(self._corrections), feed or _ALL_FEEDS
        before = kept.pop(feed, ())
        kept[feed] = after = with_correction(before, correction)
        if len(kept) > _MOST_FEEDS:
            del kept[next(each for each in kept if each != _ALL_FEEDS)]
        self._corrections = kept
        for name in _given(after) - _given(before):
            mention = np.array([(0, len(name), False)], MENTION)
            self._count(plain_codes(name), mention, time=None, source=None, trusted=True)
        replaced = (each for each in before if sound_of(each.heard) == sound_of(correction.heard))
        for name in _given(replaced) - _given(after):
            with self._turns:
                _ledger.disown(self._table.records, name)

    def corrections(self, feed: str | None = None) -> tuple[Correction, ...]:
        """Return the corrections that hold on a feed, with its own last."""
        own = self._corrections.get(feed, ()) if feed else ()
        return self._corrections.get(_ALL_FEEDS, ()) + own

    def expected(self, limit: int) -> list[str]:
        """Return the names that a recogniser should be told to expect now, the likeliest first."""
        names = np.concatenate([*self._on_air(self._table.records["key"])])
        recent = names["recent"] * np.exp(FADING * (names["day"] - self._clock.age))
        uses = recent + _LASTING_WORTH * names["values"][:, LASTING]
        best = np.lexsort((names["key"], -uses))[: _SHORTLIST + 3 * limit]
        counted = zip(_ledger.spellings(names[best]), uses[best].tolist(), strict=True)
        return likeliest(dict(counted), self.lang, limit)

    def prepare(self) -> None:
        """Index the names by sound now, so that the first caption need not wait for that."""
        self._indexed()

    def facts(self, name: str) -> NameFacts:
        """Return what is known of one spelling, which is nothing unless it may go on air."""
        key = self.pages and self._indexed().key(name)
        if not (key and len(found := self._records([key]))):
            return NameFacts()
        _, values, recent, day, pages, trusted, witnesses, _, own, *_ = found.item(0)
        numbers = dict.fromkeys(filter(None, trusted.tolist() + witnesses.tolist()))
        return NameFacts(
            values.item(LASTING),
            recent * exp(FADING * min(day - self._clock.age, 0)),
            tuple(filter(None, pages.tolist())),
            ("",) * own + tuple(filter(None, map(self._sources.get, numbers))),
        )

    def spelled(self, letters: str) -> list[str]:
        """Return the spellings with these letters that are on air, or have been."""
        return self._indexed().spelled(letters)

    def search(
        self, sounds: Records, words: Records, pages: Mapping[str, float]
    ) -> tuple[SoundIndex, Records]:
        """Search the index by sound. `pages` are those that the feed's names point to."""
        hits = (index := self._indexed()).search(sounds, words, self.size)
        least = log10(self.size + 10) - _LENIENCE  # the merit that a hit needs
        interest = np.array(list(map(int, pages)), np.int32), np.array([*pages.values()], float)
        with self._turns:
            _ledger.rank(self._table.records, hits, self._clock.age, least, *interest)
        return index, hits

    def pair_count(self, first: int, second: int) -> int:
        """Return how often the pages have had two words in a row, given the words' keys."""
        return _ledger.pair_count(self._pairs.data, first, second)

    def to_state(self) -> State:
        return self._stamp() | {
            "settings": self.settings,
            "names": self._table.to_state(),
            "pairs": self._pairs,
            "pages": self.pages,
            "days": list(map(list, self._days.items())),
            **self._clock_state(),
            "sources": list(self._sources.values()),
            "corrections": [[feed, *map(list, own)] for feed, own in self._corrections.items()],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        state = cls.upgraded(state)
        book = cls._blank(state)
        book._table = Table.from_state(state["names"], NAME)
        book._pairs, book.pages = state["pairs"].copy(), state["pages"]
        book._days = dict(state["days"])
        book._sources = {_number(source): source for source in state["sources"]}
        for feed, *own in state["corrections"]:
            book._corrections[feed] = tuple(Correction(*each) for each in own)
        return book

    def _fading_tables(self) -> list[tuple[Table, float]]:
        return [(self._table, _FAINTEST)]

    def _count(
        self, codes: Records, mentions: Records, time: Time, source: str | None, trusted: bool
    ) -> int:
        self.pages, today = self.pages + 1, int(self._clock.age)
        self._days[today] = self._days.get(today, 0) + 1
        if len(self._days) > _MOST_DAYS:
            del self._days[min(self._days)]
        number = _number(source) if source else OWN
        if source:
            self._sources[number] = self._sources.pop(number, source)
            if len(self._sources) > _MOST_SOURCES:
                del self._sources[next(iter(self._sources))]
        page = self.pages & 0x7FFFFFFF, number, trusted, self._clock.age, self._clock.since(time)
        visit, new, count = np.array([page], VISIT), np.empty(len(mentions), np.int32), 0
        for start in range(0, len(mentions), _WINDOW):
            some = mentions[start : start + _WINDOW]
            table = self._table.fitted(self.capacity, len(some))
            with self._turns:
                self._table, tables = table, (table.records, table.tally)
                count += _ledger.count_names(*tables, codes, some, visit, new[count:])
        with self._indexing:
            if self._index and len(self._index.names) > 2 * self.capacity:  # most have been dropped
                self._index = self._new_index()
            elif self._index and count:
                self._index.add(_keyed(self._records(new[:count])))
        return count

    def _indexed(self) -> SoundIndex:
        if self._index is None:
            with self._indexing:
                self._index = self._index or self._new_index()
        return self._index

    def _new_index(self) -> SoundIndex:
        """Index the names in the order of their letters, which keeps each branch together."""
        index, records = SoundIndex(self.lang), self._table.records
        for names in self._on_air(records["key"][np.lexsort(records["text"][:, :6].T[::-1])]):
            index.add(_keyed(names))
        return index

    def _on_air(self, keys: Records) -> Iterator[Records]:
        """Yield the records of some keys, a few at a time, so that others can use the table."""
        return map(self._records, np.array_split(keys[keys != 0], 1 + self.size // _WINDOW))

    def _records(self, keys: Sequence[int] | Records) -> Records:
        """Return copies of the records with these keys, less any that is gone or off the air."""
        found = np.zeros(len(keys), NAME)
        with self._turns:
            count = _ledger.locate(self._table.records, np.asarray(keys, np.int32), found)
        return found[:count]


def _given(corrections: Iterable[Correction]) -> set[str]:
    """Return the names that some corrections teach."""
    names = (unicodedata.normalize("NFC", each.name) for each in corrections if not each.refused)
    return {name for name in names if not name.islower() and len(name) <= LONGEST_NAME}


def _keyed(names: Records) -> Iterator[tuple[str, int]]:
    return zip(_ledger.spellings(names), names["key"].tolist(), strict=True)


def _number(source: str) -> int:
    return max(crc32(source.encode(errors="surrogatepass")) >> 1, OWN + 1)
