"""Describes where a recogniser keeps its words, and reads a message by that description."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from wordtide.captions._fields import (
    Message,
    Test,
    confidence_of,
    each,
    first,
    holds_speech,
    label,
    seconds,
)
from wordtide.captions._timed import interleaved, spread, with_marks, written
from wordtide.live import UNKNOWN_SPEAKERS, Result
from wordtide.punctuation import Word

Results: TypeAlias = Iterator[Result]

PASSED_OVER = Result((), final=False)
"""Stands for a repeat or a control message, which rightly gives no words whatever it holds."""

MISPLACED = "it holds words, but not in the fields where they are expected"

_ONLY = 0  # the channel of a recogniser that has one partial at a time, whoever is speaking
_USUAL_PACE = 15  # characters a second, for a text that has no end
_FIRST_WORD_SECONDS = 3  # a word that ends sooner, and has no start, opens its recording


@dataclass
class Memory:
    """What some recognisers expect a reader to remember."""

    lang: str | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # a few labels and numbers, by name
    held: list[Word] = field(default_factory=list)  # the words of a segment that is still open


def as_described(shape: "Shape", message: Message, _: Memory) -> Results:
    """Read each part of a stream's message as a result, or all those of a recording as one."""
    parts = shape.parts(message) if callable(shape.parts) else each(message, shape.parts)
    channels: dict[Any, list[Word]] = {}
    turns = shape.turns_of(message)
    for part in parts:
        words, channel = _in_turns(shape.said(part), turns), first(part, shape.channel)
        if shape.final:
            yield on_channel(words, shape.final(part), channel)
        else:
            channels.setdefault(label(channel), []).extend(words)
    if not shape.final:
        yield Result(recording(channels))


class Shape(NamedTuple):
    """One kind of message. Most of its fields are paths, as `each` reads them.

    A message has parts, such as segments, and a part has a text or a list of words or both. The
    paths of times and speakers serve for parts and words alike.
    """

    name: str
    fits: Test
    sure: bool = True
    """Whether all that fits is this recogniser's, so that a refusal may name it."""
    parts: str | Callable[[Message], list[Message]] = "."
    text: str = ""
    """A part's text, whose spelling and marks overrule those of its words."""
    otherwise: str = ""
    """A part's text, to be used only if it has no words."""
    words: str = "words.*"
    word: str = "word|text"
    start: str = "start"
    end: str = "end"
    duration: str = ""
    unit: float = 1
    speaker: str = "speaker"
    turns: tuple[str, str] = ("", "")
    """A separate list of when each speaker starts, and the speaker's path in its items."""
    channel: str = ""
    final: Test | None = None
    """Tells whether a part is final. A whole recording has no such test."""
    lang: str = ""
    read: Callable[["Shape", Message, Memory], Results] = as_described

    def said(self, part: Any) -> list[Word]:
        """Return the words of a part, with the best times that it has."""
        timed, text = self.listed(part), first(part, self.text, "")
        words = written(text, timed) if text and timed else timed
        if all(word.start is None for word in words):
            text = " ".join(word.word for word in words) or text or first(part, self.otherwise, "")
            whole = self.timed(part, text)
            words = words if words and whole[0].start is None else whole
        if not words and holds_speech(part):
            raise ValueError(MISPLACED)
        return words

    def listed(self, part: Any) -> list[Word]:
        """Return the words of a part's list. An item with no text, such as an event, gives none."""
        speaker = first(part, self.speaker)
        return with_marks(
            (word, first(item, "attaches_to"))
            for item in each(part, self.words)
            for word in self.timed(item, first(item, self.word, ""), speaker, is_word=True)
        )

    def timed(self, item: Any, text: Any, speaker: Any = None, is_word: bool = False) -> list[Word]:
        """Return the words of a text, with the times and the speaker of a part or a word."""
        paths = self.start, self.end, self.duration
        start, end, duration = (seconds(first(item, path), self.unit) for path in paths)
        if start is None and end is not None:  # protobuf leaves out a zero
            start = 0 if end < _FIRST_WORD_SECONDS else end
        if start is not None and end is None:
            end = start + (len(text) / _USUAL_PACE if duration is None else duration)
        speaker = label(first(item, self.speaker, speaker))
        confidence = confidence_of(first(item, "alternatives.0|.")) if is_word else None
        return spread(
            text, start, end, None if speaker in UNKNOWN_SPEAKERS else speaker, confidence
        )

    def turns_of(self, message: Message) -> list[Word]:
        """Return when each speaker starts, in order, if the message has a separate list of that."""
        turns = each(message, self.turns[0])
        starts = (w for turn in turns for w in self.timed(turn, "-", first(turn, self.turns[1])))
        return sorted(starts, key=_start)


def on_channel(words: list[Word], final: bool, channel: Any = None) -> Result:
    """Make a stream's result. A channel stands for its speaker, or tells its speakers apart."""
    if label(channel) is None:
        return Result(words, final, channel=_ONLY)
    speakers = (channel if w.speaker is None else f"{channel}-{w.speaker}" for w in words)
    words = [word._replace(speaker=who) for word, who in zip(words, speakers, strict=True)]
    return Result(words, final, channel=channel)


def recording(channels: dict[Any, list[Word]]) -> list[Word]:
    """Return the words of a whole recording, from those of each of its channels."""
    if len(channels) < 2:
        return next(iter(channels.values()), [])
    return interleaved(list(on_channel(said, True, name).words) for name, said in channels.items())


def _in_turns(words: list[Word], turns: list[Word]) -> list[Word]:
    """Give each word that has no speaker the one who last started before it."""
    return [
        word._replace(speaker=turns[bisect_right(turns, _start(word), 1, key=_start) - 1].speaker)
        if turns and word.speaker is None
        else word
        for word in words
    ]


def _start(word: Word) -> float:
    return word.start or 0
