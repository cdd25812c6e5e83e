"""The requests, results and feedback that travel over Kafka and HTTP alike."""

import codecs
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, cast

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType, field

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError

Id: TypeAlias = Annotated[str, Meta(max_length=limits.ID_CHARACTERS)] | int | float | None
Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARACTERS)]
Standing: TypeAlias = Literal["blocked", "trusted", "normal"]
_Message = TypeVar("_Message")
_decoder: Callable[[type], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


class RequestWord(Struct):
    word: str
    start: float | None = None
    end: float | None = None
    speaker: Name | int | None = None


_TIMED_WORDS = {"type": "array", "items": msgspec.json.schema(RequestWord)["$defs"]["RequestWord"]}


class TruecaseRequest(Struct, dict=True):
    """Give `text`, or `words` in its place."""

    text: str | UnsetType = UNSET
    lang: Name | None = None
    id: Id = None
    feed: Name | int | None = None
    final: bool = True
    keep_capitals: bool = False
    confidence: bool = False
    glossary: Name | None = None
    punctuate: bool = False
    close: bool = False  # the feed's speech has stopped, so its last sentence ends
    words: Annotated[Raw, Meta(extra_json_schema=_TIMED_WORDS)] = field(default_factory=Raw)

    def __post_init__(self) -> None:
        """Beside `text`, `words` is not read: a caller may send a result back as a request."""
        self.said: list[RequestWord] | None = None
        if self.text is not UNSET:
            self.spoken = self.text
        elif not self.words:
            raise ValueError("Object missing required field `text`, or `words` in its place")
        elif len(self.words) > limits.REQUEST_WORDS_BYTES:
            raise ValueError(f"`words` is over {limits.REQUEST_WORDS_BYTES:,} bytes: split it")
        else:
            try:
                self.said = msgspec.json.decode(self.words, type=list[RequestWord])
            except msgspec.DecodeError as error:
                raise ValueError(f"in `words`: {error}") from None
            self.spoken = " ".join(filter(None, (each.word.strip() for each in self.said)))


class WordConfidence(Struct, omit_defaults=True):
    start: int
    end: int
    confidence: float
    mark: str | None = None  # what punctuating added after it


class TruecaseResult(Struct, omit_defaults=True):
    id: Id
    text: str
    stable: int
    model: int
    lang: str | None = None
    words: list[WordConfidence] | None = None
    error: str | None = None
    previous_mark: str | None = None  # belongs after the feed's previous final
    warning: str | None = None


class ChooseRequest(Struct):
    text: str
    topic: Name | None = None
    id: Id = None
    candidates: dict[Name, list[Name]] | None = None


class RewriteRequest(Struct):
    text: str
    topic: Name | None = None
    polite: bool = False
    id: Id = None


class Answered(Struct):
    """Which request a result is for, and the position in the log that answered it."""

    id: Id
    model: int


class Feedback(Struct, omit_defaults=True):
    """A `spelling` in a `lang`, or the `name` for words that were `heard` in it; if a `word` is
    `appropriate`, what to `say`, or if its `wording` is `accepted`; or a `standing`."""

    lang: Name | None = None
    spelling: Name | None = None
    remove: bool = False
    word: Name | None = None
    topic: Name | None = None
    appropriate: bool | None = None
    glossary: Name | None = None
    heard_as: list[Name] | Name | None = None
    say: Name | None = None
    source: Name | None = None
    standing: Standing | None = None
    uses: Annotated[int, Meta(ge=0, le=limits.USES)] = 0
    heard: Name | None = None
    name: Name | None = None
    refuse: bool = False
    feed: Name | None = None
    wording: Name | None = None
    accepted: bool | None = None


class Origin(Struct, frozen=True):
    """Where on Kafka a message lies."""

    topic: str
    partition: int
    offset: int


class Rejection(Struct, omit_defaults=True):
    """Why a message was refused. On Kafka it also has the message, to mend and send again."""

    reason: Reason
    error: str
    source: Origin | None = None
    message: str | None = None
    message_base64: bytes | None = None  # in place of `message`, if that is not UTF-8


class Receipt(Struct, omit_defaults=True):
    """What became of a page or feedback sent over HTTP."""

    position: int | None = None  # results reflect it once their `model` has reached this
    skipped: Reason | None = None


def check_size(size: int, limit: int = limits.MESSAGE_BYTES) -> None:
    if size > limit:
        raise RejectedError(
            Reason.TOO_LARGE, f"the message has {size:,} bytes and the limit is {limit:,}: split it"
        )


def check_length(text: str) -> None:
    if len(text) > limits.REQUEST_CHARACTERS:
        raise RejectedError(
            Reason.TOO_LARGE,
            f"the text has {len(text):,} characters and the limit for a request is "
            f"{limits.REQUEST_CHARACTERS:,}: split it",
        )


def decode(message: bytes, kind: type[_Message], limit: int = limits.MESSAGE_BYTES) -> _Message:
    """Read a JSON message, or say what is wrong with it."""
    check_size(len(message), limit)
    try:
        return cast(_Message, _decoder(kind).decode(message.removeprefix(codecs.BOM_UTF8)))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    except RecursionError as error:
        raise RejectedError(Reason.TOO_LARGE, "the JSON is nested too deeply") from error


def normal_topic(topic: str | None) -> str | None:
    """Make `Business`, `ｂｕｓｉｎｅｓｓ ` and `business` one topic, and a blank one none."""
    return unicodedata.normalize("NFKC", topic or "").strip().casefold() or None
