"""What the capitalizer returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from wordtide._scores import SlotScore
from wordtide._text.tokens import MODEL
from wordtide.casing._context import CaseContext


@dataclass(frozen=True)
class CaseScore(SlotScore):
    """How well the words inside sentences were cased. A slot is a word that has a capital.

    >>> score = CaseScore(words=50, slots=8, guessed=7, right=6, errors=3)
    >>> (score + CaseScore(words=10, slots=2, guessed=1, right=1, errors=1)).ser
    0.4
    """


class CaptionWord(NamedTuple):
    """Where a word is in a caption's text, and the probability that its case is right.

    >>> from wordtide import starter
    >>> word = starter.capitalizer("en").caption("see you in paris").words[-1]
    >>> word.start, word.end, word.confidence > 0.9
    (11, 16, True)
    """

    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Caption:
    """A cased text. Its first `stable` characters keep their case in the feed's later updates.

    >>> from wordtide import Capitalizer
    >>> caption = Capitalizer().caption("we met in the", final=False)
    >>> caption.text, caption.stable, caption.unknown
    ('We met in the', 6, 4)
    """

    text: str
    stable: int
    context: CaseContext = field(repr=False, compare=False)
    """What the next text goes on from."""
    _records: Any = field(repr=False, compare=False)

    @cached_property
    def words(self) -> list[CaptionWord]:
        """Each run of letters and digits, in order."""
        return list(map(CaptionWord._make, self._records[["start", "end", "confidence"]].tolist()))

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each of those words starts and ends."""
        starts, ends = self._records["start"].tolist(), self._records["end"].tolist()
        return list(zip(starts, ends, strict=True))

    @property
    def unknown_starts(self) -> list[int]:
        """Where each word starts that the model has never seen."""
        words = self._records
        unknown = (words["cased"] > words["known"]) & (words["decider"] == MODEL)
        return list(words["start"][unknown].tolist())

    @property
    def unknown(self) -> int:
        """How many of those there are."""
        return len(self.unknown_starts)

    @property
    def confidence(self) -> float | None:
        """The mean over its words, or None if it has none."""
        return float(self._records["confidence"].mean()) if len(self._records) else None
