"""What goes with a recogniser's message to a caption feed, and what comes back."""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from wordtide_stream.core import limits
from wordtide_stream.core.messages import Id, Name, decode
from wordtide_stream.core.rejection import Reason, RejectedError

_STRING_OR_NOT_A_NUMBER = re.compile(r'("(?:[^"\\]|\\.)*+"?)|NaN|-?Infinity')


class Envelope(NamedTuple):
    """What a transport knows of a message, whose body is the recogniser's own."""

    feed: str
    options: Mapping[str, str]
    wake: Callable[[str], object] | None = None
    """Tells the writer that a silence has committed more of the feed of this name."""
    partition: int | None = None
    offset: int | None = None
    sent: float | None = None
    """When the recogniser sent it, in seconds since 1970, if it may have waited on the way."""
    repeated: bool = False
    """Whether the options are a connection's, which an earlier message has set already."""


class FeedOptions(Struct):
    """A feed keeps each one until it is given another."""

    lang: Name | None = None
    glossary: Name | None = None
    numbers: bool | None = None
    delay: int | None = None
    silence: float | None = None
    width: int | None = None
    lines: int | None = None
    names: Literal["on", "off"] | None = None
    fillers: Literal["keep", "drop"] | None = None
    profanity: Literal["keep", "mask"] | None = None
    mask: str | None = None  # words or phrases, divided by commas or lines
    speakers: Literal["dash", "chevrons", "none"] | None = None
    speed: float | None = None
    gap: float | None = None


class FeedCorrection(Struct):
    """Words that were `heard` should have been a `name`, or with `refuse` should not have been."""

    heard: Name
    name: Name
    refuse: bool = False
    lang: Name | None = None


class FeedCue(Struct, omit_defaults=True):
    start: float
    end: float
    lines: tuple[str, ...]
    speaker: str | int | None = None


class FeedWord(Struct, omit_defaults=True):
    word: str
    start: float
    end: float
    speaker: str | int | None = None
    heard: str | None = None  # what the recogniser wrote, if this is a word of a mended name
    said: str | None = None  # likewise, if it is a word of a figure that was rewritten


class FeedMending(Struct):
    heard: str
    name: str


class FeedTurn(Struct):
    speaker: str | int | None
    text: str


class FeedResult(Struct, omit_defaults=True):
    """What is new on a feed. Joined up, `committed` is the transcript."""

    committed: str
    provisional: str
    cues: list[FeedCue]
    words: list[FeedWord]
    id: Id = None
    lang: str | None = None
    model: int | None = None
    warning: str | None = None
    reason: Reason | None = None
    error: str | None = None
    turns: list[FeedTurn] = []  # `provisional` divided among its speakers
    mended: list[FeedMending] = []  # the names that were mended in `committed`


def check_feed_name(feed: str) -> None:
    if not feed or len(feed) > limits.NAME_CHARACTERS or "/" in feed:
        raise RejectedError(
            Reason.MALFORMED,
            f"a feed needs a name of up to {limits.NAME_CHARACTERS} characters with no slash, "
            "which on Kafka is the message's key",
        )


def parse(message: bytes) -> object:
    """Return a recogniser's message as JSON or, if it is not meant as JSON, as text."""
    # whisper.cpp splits a character's bytes between its tokens, and has it whole in their segment.
    split = b'"transcription"' in message and b'"offsets"' in message
    try:
        text = message.decode("utf-8-sig", "replace" if split else "strict")
    except UnicodeDecodeError as error:
        raise RejectedError(Reason.MALFORMED, f"the message is not UTF-8: {error}") from None
    if text.lstrip()[:1] not in ("{", "["):
        return text
    if "NaN" in text or "Infinity" in text:  # Python writes these, although JSON has neither
        text = _STRING_OR_NOT_A_NUMBER.sub(lambda found: found[1] or "null", text)
    return decode(text.encode(), object, limits.RECORDING_BYTES)
