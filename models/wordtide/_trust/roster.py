"""The sources that a capitalizer has heard, with their records and their votes."""

from typing import NamedTuple

import numpy as np

from wordtide._kernels.native import Records
from wordtide._kernels.table import Table, restore, search, to_key
from wordtide._trust.spellings import (
    BELIEVED,
    CLAIM,
    CLAIMS,
    KNOWN,
    NEWCOMER,
    PROVEN,
    SPEAKER,
    WELL_KNOWN,
    SourceTables,
)
from wordtide._trust.votes import SEATED, VOTES
from wordtide._trust.withdrawal import take_back
from wordtide.state import State

OWN = ""
"""The name that is used as the source of a page that has none."""

_RECORD = 500  # a source has a record once its sound pages have had this many words
_MOST_FROM_A_PAGE = 80  # the most words that one page adds, so a record takes seven pages or more
_MOST_DISPUTED = 0.02  # the share of a sound page's words that may go against established usage
_MOST_SOURCES = 20_000
_NUMBERS = SEATED - 1  # far more numbers than sources, so that none is soon used again


class Ballot(NamedTuple):
    sources: dict[int, list[str]]  # by case
    other_mixed: int  # the capitals of the case that is a mixed one, but not the lexicon's


class _Source(NamedTuple):
    number: int  # stands for the source in the kernels
    credit: int = 0  # rises when its words agree with the model, and falls when they do not
    record: int = 0  # words on its sound pages


class Roster:
    """A capitalizer's sources. It stays empty, and costs nothing, until a page names its source."""

    def __init__(self) -> None:
        self.ballots = Table(VOTES)
        self.claims: Records = np.zeros(0, CLAIM)
        self.speaker: Records = np.zeros(1, SPEAKER)
        self.unheeded = 0  # how many pages came from sources that had no credit left
        self._known: dict[str, _Source] = {}  # the longest silent first
        self._names: dict[int, str] = {}  # by number
        self._last_number = 0

    def __bool__(self) -> bool:
        return bool(self._known)

    def has_record(self, source: str) -> bool:
        return source in self._known and self._known[source].record >= _RECORD

    def begin(self, source: str | None, trusted: bool) -> None:
        """Make `speaker` ready for a page."""
        if not self._known:
            if not source:
                return
            self.claims = np.zeros(CLAIMS, CLAIM)
        name = source or OWN
        known = self._known.pop(name) if name in self._known else _Source(self._admit(name))
        self._known[name] = known
        stranger = KNOWN if known.record >= _RECORD else NEWCOMER
        role = BELIEVED if trusted or not source else stranger
        self.speaker[0] = (known.number, role, known.credit, True, 0, 0, 0)

    def fit(self, limit: int, words: int) -> None:
        if self._known:
            self.ballots = self.ballots.fitted(limit, words)

    def tables(self) -> SourceTables:
        return SourceTables(self.ballots.records, self.ballots.tally, self.claims, self.speaker)

    def end(self, source: str | None, verified: bool) -> None:
        """Add the page to its source's record, if it was sound."""
        if not self._known:
            return
        number, _, credit, heeded, words, disputed, flagrant = self.speaker.item(0)
        record = self._known[source or OWN].record
        if verified and not flagrant and disputed <= _MOST_DISPUTED * words:
            record = min(record + min(words, _MOST_FROM_A_PAGE), _RECORD)
        self._known[source or OWN] = _Source(number, credit, record)
        self.unheeded += not heeded

    def withdraw(self, source: str, lexicon: Records) -> None:
        if source and (known := self._known.get(source)):
            take_back(self.ballots.records, lexicon, known.number)
            self._known[source] = _Source(known.number)

    def ballot(self, digest: int) -> Ballot:
        """Return how the latest sources to use a word wrote it."""
        key = to_key(digest)
        sources: dict[int, list[str]] = {}
        votes = search(self.ballots.records.view(np.recarray), key)
        if votes.key != key:
            return Ballot({}, 0)
        seats = zip(votes.sources.tolist(), votes.cases.tolist(), votes.pages, strict=True)
        for number, case, pages in seats:
            if pages and (name := self._names.get(number)) is not None:
                sources.setdefault(case, []).append(name)
        return Ballot(sources, int(votes.mixed))

    def to_state(self) -> State:
        state = {
            "ballots": self.ballots.to_state(),
            "claims": self.claims,
            "known": [[name, *rest] for name, rest in self._known.items()],
            "last_number": self._last_number,
            "unheeded": self.unheeded,
        }
        return {"sources": state} if self._known else {}

    def restore(self, model_state: State) -> None:
        if state := model_state.get("sources"):
            self.ballots = Table.from_state(state["ballots"], VOTES)
            self.claims = np.zeros(CLAIMS, CLAIM)
            restore(self.claims, state["claims"])
            self._known = {name: _Source(*rest) for name, *rest in state["known"]}
            self._names = {known.number: name for name, known in self._known.items()}
            self._last_number, self.unheeded = state["last_number"], state["unheeded"]

    def _admit(self, name: str) -> int:
        """Give a new source a number, which is never 0."""
        if len(self._known) == _MOST_SOURCES:
            del self._names[self._known.pop(next(iter(self._known))).number]
        number = self._last_number % _NUMBERS + 1
        while number in self._names:
            number = number % _NUMBERS + 1
        self._names[number], self._last_number = name, number
        return number


def add_records(state: State) -> State:
    """Migrate a capitalizer that believed its first source, and kept only each one's credit.

    A source that was proven has a record. A word that one source had used is known to be its gift.
    """
    if not (old := state.get("sources")):
        return state
    known = [[name, n, credit, _RECORD * (credit >= PROVEN)] for name, n, credit in old["known"]]
    stored = old["ballots"]["records"]
    ballots = np.zeros(len(stored), VOTES)
    for name in set(stored.dtype.names) - {"spare"}:
        ballots[name] = stored[name]
    sole = ballots["sources"][:, 0] * ballots["owned"].astype(bool)
    ballots["givers"] = sole[:, None] * (ballots["values"] > 0)
    newcomers = [n for name, n, _, record in known if name and not record]
    young = np.isin(sole, [n for name, n, _, _ in known if name])
    young &= ballots["values"].sum(axis=1) <= WELL_KNOWN
    ballots["open"] = young | np.isin(sole, newcomers)
    ballots["pages"][np.isin(ballots["sources"], newcomers)] *= -1
    kept = {key: old[key] for key in ("claims", "last_number", "unheeded")}
    sources = kept | {"ballots": old["ballots"] | {"records": ballots}, "known": known}
    return state | {"sources": sources}
