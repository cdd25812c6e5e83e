"""What goes into a captioner, and what comes out."""

from dataclasses import dataclass
from typing import NamedTuple

from wordtide._errors import WordtideError
from wordtide.names import Mending


class MessageError(WordtideError, ValueError):
    """A message is of no known shape, or breaks the rules of its own.

    >>> from wordtide.captions import Reader
    >>> try:
    ...     Reader().read({"temperature": 20})
    ... except MessageError:
    ...     print("refused")
    refused
    """


class TimedWord(NamedTuple):
    """A word as it is shown, with its marks. Times are seconds from the start of the feed."""

    word: str
    start: float
    end: float
    speaker: str | int | None = None
    heard: str | None = None
    """What the recogniser wrote for the name that this word is part of, if that was mended."""
    said: str | None = None
    """What the recogniser wrote for the figure that this word is part of, if that was rewritten."""


@dataclass(frozen=True)
class Cue:
    """Lines that are on screen together. `speaker` is the recogniser's label, if it gave one.

    >>> from wordtide.captions import to_srt
    >>> print(to_srt(Cue(1, 2.5, ("Good morning.",)), 1).strip())
    1
    00:00:01,000 --> 00:00:02,500
    Good morning.
    """

    start: float
    end: float
    lines: tuple[str, ...]
    speaker: str | int | None = None


class Turn(NamedTuple):
    """A stretch of provisional text, with any leading space, and whose it is."""

    speaker: str | int | None
    text: str


@dataclass(frozen=True)
class Update:
    """What is new on a feed. Adding two gives the update that does the work of both.

    >>> both = Update("Good", " morning") + Update(" morning.")
    >>> both.committed, both.provisional
    ('Good morning.', '')
    """

    committed: str = ""
    """Newly settled text, with any leading space. Joined up, it is the transcript."""
    provisional: str = ""
    """What follows it for now. The next update replaces this."""
    cues: tuple[Cue, ...] = ()
    """The cues that have been completed, which lag behind `committed`."""
    words: tuple[TimedWord, ...] = ()
    """The words of `committed`."""
    turns: tuple[Turn, ...] = ()
    """`provisional` divided among its speakers, if the recogniser names any."""
    mendings: tuple[Mending, ...] = ()
    """The names that were mended in `committed`."""

    def __add__(self, later: "Update") -> "Update":
        cues, words = self.cues + later.cues, self.words + later.words
        committed, mendings = self.committed + later.committed, self.mendings + later.mendings
        return Update(committed, later.provisional, cues, words, later.turns, mendings)
