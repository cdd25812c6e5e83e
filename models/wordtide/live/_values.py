"""What a recogniser says, and what a session makes of each word."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from wordtide.punctuation import Word

SpeakerLabel: TypeAlias = str | int | None
"""A recogniser's name for a speaker or a channel."""

UNKNOWN_SPEAKERS = frozenset({None, "", "Unknown", "UNKNOWN", "UU", "PENDING"})
"""What diarisers call a speaker before they know who it is."""


class Result(NamedTuple):
    """What a recogniser has heard of one utterance. A speaker's next result replaces a partial.

    >>> Result.of("good morning", final=False).words[1].word
    'morning'
    """

    words: Sequence[Word]
    final: bool = True
    end: bool = False
    """Speech is over, so nothing should wait for more words."""
    channel: SpeakerLabel = None
    """The stream that it belongs to. With none, the speaker of its first word stands for that."""
    id: object = None
    """The id of its message, by which a repeat is known even if the words have no times."""

    @classmethod
    def of(cls, text: str, *, final: bool = True, end: bool = False) -> "Result":
        """Make a result of words that have no times."""
        return cls([Word(word) for word in text.split()], final, end)


class Heard(NamedTuple):
    """A word, and its place in the feed's time even if the recogniser gave it none."""

    said: Word
    start: float
    end: float


def key(word: Word) -> str:
    """Return what stays the same of a word when a recogniser revises its case or its marks."""
    return word.word.casefold().strip(".,?!¿¡。、？！") or word.word
