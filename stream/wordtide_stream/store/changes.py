"""What is stored of a caption feed after each message. docs/state.md describes the format."""

import base64
import io
import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import msgspec
import numpy as np
from msgspec import Raw, Struct
from numpy.typing import NDArray

from wordtide import StateError
from wordtide.state import State
from wordtide_stream.core.compression import zstd

VERSION = 1

_NPY = base64.b64encode(np.lib.format.MAGIC_PREFIX).decode()
_MOST_PATCHES = 100  # after which a state is stored whole again


class FeedSummary(Struct, omit_defaults=True):
    """What is known of a feed without loading it. Times are seconds since 1970."""

    heard: float
    """When its latest message was sent."""
    lang: str | None = None
    glossary: str | None = None
    latest: str = ""
    """The end of its transcript."""
    origin: float | None = None
    """When its own time was zero."""
    waiting: bool = False
    """Whether it has words that a silence should commit."""
    partition: int | None = None
    """Where its latest message lay, if that came over Kafka."""
    spoken: float | None = None
    """When its latest new word was sent."""
    prepared: bool = False
    """Whether an operator has set its options since then, so that the next programme has them."""
    options: dict[str, Any] = {}
    """Its options that differ from the defaults, apart from the language and the glossary."""


class Patch(NamedTuple):
    """A feed's state, compressed against its state at the change `base` if there is one."""

    id: int
    base: int | None
    data: bytes


class FeedChange(Struct, tag="change", omit_defaults=True):
    feed: str
    programme: int
    """The id of the first change since the feed last began anew."""
    patch: Patch
    summary: FeedSummary
    version: int
    event: Raw = Raw()
    """The result that its readers are sent, if anything on screen has changed."""

    @property
    def id(self) -> int:
        """Milliseconds since 1970, or one more than the feed's last id if that is higher."""
        return self.patch.id


class FeedDeletion(Struct, tag="deletion"):
    feed: str
    programmes: list[int]
    version: int


JournalEntry: TypeAlias = FeedChange | FeedDeletion


class _Versioned(Struct):
    version: int


def decode(entry: bytes) -> JournalEntry:
    """Read an entry of Kafka's journal. Raises `msgspec.DecodeError` if it is none."""
    check_version(msgspec.json.decode(entry, type=_Versioned).version, "the journal of feeds")
    decoded: JournalEntry = msgspec.json.decode(entry, type=JournalEntry)
    return decoded


def check_version(version: int, what: str) -> None:
    if version > VERSION:
        raise StateError(f"{what} was written by a later release: upgrade wordtide")


def pack(state: State) -> bytes:
    """Return a state as JSON, in which each array is `{"npy": BASE64}`."""

    def as_npy(array: NDArray[Any]) -> dict[str, bytes]:
        return {"npy": _npy_header(array.dtype, array.shape) + array.tobytes()}

    return msgspec.json.encode(state, enc_hook=as_npy)


@lru_cache(16)
def _npy_header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    """Writing this takes far longer than writing a feed's arrays."""
    np.save(file := io.BytesIO(), array := np.zeros(shape, dtype), allow_pickle=False)
    return file.getvalue()[: file.tell() - array.nbytes]


def unpack(packed: bytes) -> State:
    def from_npy(value: dict[str, Any]) -> object:
        is_array = value.keys() == {"npy"} and str(value["npy"]).startswith(_NPY)
        return np.load(io.BytesIO(base64.b64decode(value["npy"]))) if is_array else value

    state: State = json.loads(packed, object_hook=from_npy)
    return state


class WholeState(NamedTuple):
    """Little of a feed's state changes with a message, so the next is stored as a patch."""

    id: int
    state: bytes
    patches: int = 0

    def patch_to(self, id: int, state: bytes) -> tuple[Patch, "WholeState"]:
        if not self.state or self.patches >= _MOST_PATCHES:
            return Patch(id, None, zstd.compress(state, 1)), WholeState(id, state)
        data = zstd.compress(state, 1, zstd_dict=_prefix(self.state))
        return Patch(id, self.id, data), WholeState(id, state, self.patches + 1)


def latest_state(patches: Iterable[Patch]) -> bytes | None:
    """Apply patches in order. One whose base was lost, as to a full disk, is passed over."""
    id, state = None, None
    for patch in patches:
        if patch.base is None:
            id, state = patch.id, zstd.decompress(patch.data)
        elif state and patch.base == id:
            id, state = patch.id, zstd.decompress(patch.data, _prefix(state))
    return state


def _prefix(state: bytes) -> tuple[zstd.ZstdDict, int]:
    return zstd.ZstdDict(state, is_raw=True).as_prefix
