"""What the chooser answers. Plain dataclasses, which encode directly as JSON."""

from dataclasses import dataclass
from typing import Literal

from wordtide.japanese._analysis import Style


@dataclass(frozen=True, slots=True)
class PageScore:
    """How a page looked to the model just before it was learned."""

    style: Style
    topic: str | None
    """What the classifier said, or None if it was unsure."""
    words: int
    unknown: int
    """How many of the `words` the model had not met."""


@dataclass(frozen=True, slots=True)
class Classification:
    """The topic of a page, and how sure the classifier is."""

    topic: str | None
    """None if the classifier is unsure or untrained."""
    nearest: str | None
    """The topic with the best score, however poor."""
    margin: float
    """How far that score is ahead of the next. A clear case has 1 or more."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """The figures behind a verdict."""

    word: str
    """The part that they describe: 実施 for 実施する."""
    p_written: float
    p_spoken: float
    ratio: float
    """`p_spoken` over `p_written`."""
    topical: bool
    counts: Literal["topic", "global"]
    """Which counts were used."""
    written: float
    spoken: float
    """The word's faded counts there."""
    affinity: float
    """How many times commoner the word is in the topic than overall."""


@dataclass(frozen=True, slots=True)
class Alternative:
    """A possible replacement, judged for the same topic."""

    text: str
    appropriate: bool
    p_inappropriate: float
    labelled: bool
    thin: bool
    evidence: Evidence | None


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether one word of a text suits speech."""

    surface: str
    lemma: str
    """The dictionary form, spelled as in the text."""
    start: int
    end: int
    """Offsets in code points: `text[start:end]` is `surface`."""
    appropriate: bool
    p_inappropriate: float
    labelled: bool
    """The verdict is a label's, not the model's."""
    thin: bool
    """The verdict rests on too little evidence to be trusted."""
    evidence: Evidence | None
    alternatives: list[Alternative]
    """Best first."""


@dataclass(frozen=True, slots=True)
class Choice:
    """The verdicts for a text, in order."""

    topic: str | None
    """The topic that was asked for, else the classifier's, else None."""
    words: list[Verdict]
