"""The vocabulary of a stream, recent and long-run, kept from a short excerpt of each page."""

import re
import threading
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import chain, islice
from typing import Self, TypeAlias

from wordtide._clock import PageClock, Time, add_lived_periods
from wordtide.drift._detector import Detector, Signal
from wordtide.drift._shift import Shift, compare
from wordtide.state import State, Stateful

_Excerpt: TypeAlias = str | list[str]

_EXCERPT_CHARACTERS = 300
_EXCERPT_WORDS = 40
_LARGE_PRIME = 2**31 - 1
# The first word of a sentence says nothing of how that word is usually written.
_INNER_WORD = re.compile(r" (?<=[\w,;] )([^\W\d_]{2,32})(?=\W)")

_BATCH_PAGES = 20  # this many pages are read together, which is twice as fast as one by one
_RECENT_PAGES = 500
_RECENT_SHARE = 3  # while there are few pages, only the latest third of them count as recent
_BLAMED_PAGES = 40  # by the time that a change is detected, it began about this far back
_YOUNG_PAGES = 2_000  # until then the long run takes every other page, and later one of each batch
_LONG_RUN_WORDS = 20_000
_HALF_LIFE_DAYS = 365
_FADING_STEP_DAYS = 90


@dataclass(frozen=True, slots=True)
class Drift:
    """A lasting change in a stream.

    >>> monitor = DriftMonitor()
    >>> pages = ["They all talked of the budget deficit again that day."] * 600
    >>> pages += ["They all talked of the Ebola outbreak again that day."] * 200
    >>> drift = next(filter(None, map(monitor.update, pages)))
    >>> drift.signals, [move.word for move in drift.shift.fading]
    (['vocabulary'], ['budget', 'deficit'])
    """

    signals: list[Signal]
    """What rose: the change in `vocabulary`, the `error` rate or the `unknown`-word rate."""
    shift: Shift
    """The words most responsible."""


class DriftMonitor(Stateful):
    """Follows the pages of one language. One thread updates it; any may call `shift` meanwhile.

    >>> monitor = DriftMonitor()
    >>> for page in range(1, 1000):
    ...     subject = "budget deficit" if page <= 600 else "Ebola outbreak"
    ...     if drift := monitor.update(f"They all talked of the {subject} again that day."):
    ...         print(page, drift.signals, [move.word for move in drift.shift.rising])
    720 ['vocabulary'] ['Ebola', 'outbreak']
    """

    _part = "drift"
    _migrations = (add_lived_periods,)

    def __init__(self) -> None:
        self.pages = 0
        self._clock = PageClock()
        self._batch: list[_Excerpt] = []
        self._rates: dict[Signal, list[float]] = {"error": [], "unknown": []}  # of the batch
        self._recent: list[_Excerpt] = []
        self._long_run: Counter[str] = Counter()  # of a sample of the pages no longer recent
        self._faded_at = 0.0
        self._detector = Detector()
        self._lock = threading.Lock()

    @property
    def now(self) -> float | None:
        """The stream's present in seconds since 1970, which a misdated page does not move."""
        return self._clock.now

    def update(
        self,
        page: str | Collection[str],
        time: Time = None,
        *,
        error_rate: float | None = None,
        unknown_rate: float | None = None,
    ) -> Drift | None:
        """Take a page's text, or its distinct words, and return the drift it confirms, if any.

        The rates are a model's on this page before learning it, as shares from 0 to 1.
        """
        for rate in (error_rate, unknown_rate):
            if rate is not None and not 0 <= rate <= 1:
                raise ValueError(f"a rate is a share from 0 to 1, not {rate}")
        self._clock.advance(time)
        if error_rate is not None:
            self._rates["error"].append(error_rate)
        if unknown_rate is not None:
            self._rates["unknown"].append(unknown_rate)
        with self._lock:
            self.pages += 1
            self._batch.append(_excerpt(page))
            signals = self._read_batch() if len(self._batch) == _BATCH_PAGES else None
        if signals and (shift := compare(*self._split(_BLAMED_PAGES), changed=True)):
            return Drift(signals, shift)
        return None

    def shift(self) -> Shift | None:
        """Compare the latest 500 pages with the long run. None until there are words in both."""
        return compare(*self._split(min(1 + self.pages // _RECENT_SHARE, _RECENT_PAGES)))

    def _split(self, latest: int) -> tuple[Counter[str], Counter[str]]:
        """Return the counts before the latest so many pages, and those in them."""
        with self._lock:
            before, excerpts = self._long_run.copy(), self._recent + self._batch
        pages = list(map(_words, excerpts))
        before.update(chain.from_iterable(pages[:-latest]))
        return before, Counter(chain.from_iterable(pages[-latest:]))

    def _read_batch(self) -> list[Signal]:
        signals = self._detector.update(_all_words(self._batch), self._rates)
        self._recent += self._batch
        self._batch, self._rates = [], {"error": [], "unknown": []}

        step = 2 if self.pages <= _YOUNG_PAGES else _BATCH_PAGES
        self._long_run.update(chain.from_iterable(map(_words, self._recent[:-_RECENT_PAGES:step])))
        del self._recent[:-_RECENT_PAGES]
        age = self._clock.age
        if len(self._long_run) > _LONG_RUN_WORDS or age - self._faded_at >= _FADING_STEP_DAYS:
            self._fade(age)
        return signals

    def _fade(self, age: float) -> None:
        """Let the long run age, and drop its rarest words; of equally rare ones, the older."""
        counts = self._long_run
        factor = round(0.5 ** ((age - self._faded_at) / _HALF_LIFE_DAYS), 6)  # alike on any machine
        kept = sorted(counts, key=counts.__getitem__)[-_LONG_RUN_WORDS * 3 // 4 :]
        self._long_run = Counter({word: counts[word] * factor for word in kept})
        self._faded_at = age

    def to_state(self) -> State:
        return self._stamp() | {
            "settings": {},
            "pages": self.pages,
            "clock": asdict(self._clock),
            "batch": list(self._batch),
            "rates": {signal: list(rates) for signal, rates in self._rates.items()},
            "recent": list(self._recent),
            "long_run": dict(self._long_run),
            "faded_at": self._faded_at,
            "detector": self._detector.to_state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        state, monitor = cls.upgraded(state), cls()
        monitor.pages, monitor._faded_at = state["pages"], state["faded_at"]
        monitor._clock = PageClock(**state["clock"])
        monitor._batch, monitor._rates = state["batch"], state["rates"]
        monitor._recent = state["recent"]
        monitor._long_run = Counter(state["long_run"])
        monitor._detector = Detector.from_state(state["detector"])
        return monitor


def _excerpt(page: str | Collection[str]) -> _Excerpt:
    """Return a short stretch of a page, so that any page costs and counts the same."""
    if isinstance(page, str):
        start = _somewhere(len(page) - _EXCERPT_CHARACTERS)
        return page[start : start + _EXCERPT_CHARACTERS]
    start = _somewhere(len(page) - _EXCERPT_WORDS)
    return list(islice(page, start, start + _EXCERPT_WORDS))


def _words(excerpt: _Excerpt) -> list[str]:
    if isinstance(excerpt, list):
        return excerpt
    ending = "" if len(excerpt) == _EXCERPT_CHARACTERS else " "  # a cut may fall inside a word
    return list(dict.fromkeys(_INNER_WORD.findall(excerpt + ending)))


def _all_words(excerpts: list[_Excerpt]) -> list[str]:
    """Return nearly the words that `_words` finds in each excerpt, but many times faster."""
    text = "|".join(excerpt for excerpt in excerpts if isinstance(excerpt, str))
    # A word with a stop stuck to its front starts a sentence, and one with a bar was cut.
    pieces = f"|{text}".replace(", ", " ").replace(". ", " .").split(" ")
    lists = (excerpt for excerpt in excerpts if isinstance(excerpt, list))
    return [*filter(str.isalpha, pieces), *chain.from_iterable(lists)]


def _somewhere(last: int) -> int:
    """Return a position from 0 to `last` that is arbitrary, yet the same on every replica."""
    return _LARGE_PRIME % (last + 1) if last > 0 else 0
