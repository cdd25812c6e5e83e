"""What the log holds. This is a stored format: add fields with defaults, and change none."""

from typing import TypeAlias

import msgspec
from msgspec import Struct

from wordtide.japanese import Analysis
from wordtide_stream import messages

JAPANESE = "ja"


class _Record(
    Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower
):
    source: messages.Source | None = None


class Document(_Record, frozen=True):
    """A page, ready to learn: `analysis` if it is in Japanese, and `text` otherwise."""

    lang: str
    fingerprint: int  # 64 bits, equal for pages that teach the same
    time: float | None = None  # seconds since 1970
    topic: str | None = None
    id: str | None = None  # the page's id or URL, to tell an operator which page is meant
    text: str = ""
    analysis: Analysis | None = None


class Spelling(_Record, frozen=True):
    """How a name or phrase is written, or with `remove` that this no longer holds."""

    lang: str
    spelling: str
    remove: bool = False


class Label(_Record, frozen=True):
    """Whether a Japanese word suits speech, on one topic or on all."""

    word: str
    appropriate: bool
    topic: str | None = None

    @property
    def lang(self) -> str:
        return JAPANESE


Record: TypeAlias = Document | Spelling | Label


def encode(record: Record) -> bytes:
    encoded = msgspec.json.encode(record)
    messages.check_size(len(encoded))
    return encoded


def decode(encoded: bytes) -> Record:
    return messages.decode(encoded, Record)  # type: ignore[arg-type]
