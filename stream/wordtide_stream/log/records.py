"""What the log holds. This is a stored format, which docs/state.md describes.

A new type of record needs a tag of its own. A new field that changes what is learned needs a new
VERSION, so that a replica of an earlier release stops instead of learning something else.
"""

from typing import ClassVar, TypeAlias, get_args

import msgspec
from msgspec import Struct, field

from wordtide import StateError
from wordtide.japanese import Analysis
from wordtide.names import Correction
from wordtide_stream.core import messages
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.rejection import RejectedError

VERSION = 4
"""What this release writes in every record, and the newest that it reads."""


class UnknownRecordError(StateError):
    """A record is from a later release. To skip it would set this replica apart from the others."""


class _Record(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    origin: messages.Origin | None = field(default=None, name="source")


class Document(_Record, frozen=True, tag="document"):
    """A page, ready to learn: its `text`, and if it is in Japanese its `analysis`.

    Before version 4 a Japanese page had no text.
    """

    lang: str
    fingerprint: int  # 64 bits, equal for pages that teach the same
    time: float | None = None  # seconds since 1970
    topic: str | None = None
    id: str | None = None  # the page's id or URL, to tell an operator which page is meant
    text: str = ""
    analysis: Analysis | None = None
    url: str | None = None
    host: str | None = None
    source: str | None = field(default=None, name="site")  # None for the operator's own pages
    sketch: bytes = b""  # for finding near-duplicates; only pages with a source have one
    # Whether to drop the topic, and still learn the page, if there is no room.
    topic_is_hint: bool = False
    ignored: tuple[str, ...] = ()  # the fields of its message whose values could not be used


class Spelling(_Record, frozen=True, tag="spelling"):
    """How a name or phrase is written, or with `remove` that this no longer holds."""

    lang: str
    spelling: str
    remove: bool = False
    glossary: str | None = None
    heard_as: tuple[str, ...] = ()
    uses: int = 0  # how often a programme's pages have it, if it was found there and not taught


class NameCorrection(_Record, frozen=True, tag="correction"):
    """Words that were `heard` should have been a `name`, or with `refuse` should not have been."""

    lang: str
    heard: str
    name: str
    refuse: bool = False
    feed: str | None = None  # None for every feed of the language

    @property
    def correction(self) -> Correction:
        return Correction(self.heard, self.name, self.refuse)


class WordLabel(_Record, frozen=True, tag="label"):
    """Whether a Japanese word suits speech, on one topic or on all. `remove` forgets the label."""

    word: str
    appropriate: bool
    topic: str | None = None
    remove: bool = False
    lang: ClassVar[str] = JAPANESE


class Pair(_Record, frozen=True, tag="pair"):
    """What to `say` for a Japanese word, on one topic or on all. With none, that is forgotten."""

    word: str
    say: str | None = None
    topic: str | None = None
    lang: ClassVar[str] = JAPANESE

    @property
    def remove(self) -> bool:
        return self.say is None


class EditDecision(_Record, frozen=True, tag="decision"):
    """An editor has `accepted` or refused a wording. With neither, all such votes are forgotten."""

    word: str
    wording: str
    accepted: bool | None = None
    topic: str | None = None
    lang: ClassVar[str] = JAPANESE

    @property
    def remove(self) -> bool:
        return self.accepted is None


class SourceStanding(_Record, frozen=True, tag="standing"):
    """How a source's pages count from here on, in every language."""

    name: str
    standing: messages.Standing


class Starters(_Record, frozen=True, tag="starters"):
    """From here on, a state has these starters wherever it has no such model, or one unlearned."""

    kind: str
    digests: dict[str, str]  # each language's starter. Any other language starts blank


Teaching: TypeAlias = Spelling | NameCorrection | WordLabel | Pair | EditDecision | SourceStanding
"""What feedback becomes."""

Record: TypeAlias = Starters | Document | Teaching


class _Envelope(Struct):
    """The fields that every release can read in every record."""

    type: str
    version: int = 1


_TAGS = {kind.__struct_config__.tag for kind in get_args(Record)}
_ENDING = b',"version":%d}' % VERSION


def encode(record: Record) -> bytes:
    encoded = msgspec.json.encode(record).removesuffix(b"}") + _ENDING
    messages.check_size(len(encoded))
    return encoded


def version_of(encoded: bytes) -> int:
    """Return the version in a record's field, or 0 for an entry that is no record."""
    try:
        return messages.decode(encoded, _Envelope).version
    except RejectedError:
        return 0


def decode(encoded: bytes) -> Record:
    """Read a record. A malformed one raises RejectedError, and every replica skips it alike."""
    envelope = messages.decode(encoded, _Envelope)
    if envelope.version > VERSION or envelope.type not in _TAGS:
        raise UnknownRecordError(
            f"a record of type {envelope.type[:40]!r} and version {envelope.version}, which this "
            "release of wordtide does not know"
        )
    return messages.decode(encoded, Record)  # type: ignore[arg-type]
