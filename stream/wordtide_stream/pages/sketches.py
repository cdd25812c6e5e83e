"""A page in a few bytes, which are nearly the same for pages that are nearly the same.

A sketch is the checksum and length of the page without its spacing, then the lowest checksums of
its sentences: a sample, which copies share. The low byte of each is the sentence's length.
"""

import struct
import zlib
from collections import deque
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from wordtide.state import State
from wordtide_stream.core import limits

_WHOLE = 8  # bytes
_SAMPLE = 16
_LONGEST = 0xFF
_CREDIT_LINE = 100  # bytes without spaces. A longer sentence is news
_SHARED = 0.8


def make(whole: bytes, lengths: Mapping[int, int]) -> bytes:
    """Take a page without its spacing, and the lengths of its sentences by their checksums."""
    sample = [
        n | _LONGEST if lengths[n] > _LONGEST else n & ~_LONGEST | lengths[n]
        for n in sorted(lengths)[:_SAMPLE]
    ]
    return struct.pack(f"<{2 + len(sample)}I", zlib.crc32(whole), len(whole), *sample)


def _anchors(sketch: bytes) -> tuple[bytes, ...]:
    """Return keys of which a page and its copy all but surely have one in common."""
    return sketch[:_WHOLE], sketch[8:12], sketch[12:16], sketch[16:20]  # the lowest checksums


def _is_copy(sketch: bytes, earlier: bytes) -> bool:
    """Tell whether a page adds nothing to an earlier one but spacing or a few short lines."""
    if sketch[:_WHOLE] == earlier[:_WHOLE]:
        return True
    sample, known = _sample(sketch), _sample(earlier)
    if len(known) == _SAMPLE:  # a full sample says nothing of checksums above its last
        sample = [n for n in sample if n <= known[-1]]
    added = [n & _LONGEST for n in sample if n not in known]
    length = sum(n & _LONGEST for n in sample)
    short = max(added, default=0) <= _CREDIT_LINE
    return bool(sample) and short and sum(added) <= (1 - _SHARED) * length


def _sample(sketch: bytes) -> list[int]:
    return [n for (n,) in struct.iter_unpack("<I", sketch[_WHOLE : len(sketch) // 4 * 4])]


class SeenSketches:
    """The sketches of the latest pages learned, to recognise near-duplicates by."""

    def __init__(self, state: State | None = None, size: int = limits.REMEMBERED_SKETCHES) -> None:
        self._order: deque[bytes] = deque(maxlen=size)
        if state:
            joined, ends = state["joined"].tobytes(), np.cumsum(state["lengths"]).tolist()
            self._order.extend(joined[start:end] for start, end in pairwise([0, *ends]))

    @cached_property
    def _latest(self) -> dict[bytes, bytes]:
        """The latest sketch for each anchor. It is built lazily, since only learning needs it."""
        return {anchor: sketch for sketch in self._order for anchor in _anchors(sketch)}

    def __contains__(self, sketch: bytes) -> bool:
        found = set(map(self._latest.get, _anchors(sketch)))
        return any(_is_copy(sketch, earlier) for earlier in found if earlier)

    def add(self, sketch: bytes) -> None:
        if len(self._order) == self._order.maxlen:
            for anchor in _anchors(self._order[0]):
                if self._latest.get(anchor) is self._order[0]:
                    del self._latest[anchor]
        self._latest.update(dict.fromkeys(_anchors(sketch), sketch))
        self._order.append(sketch)

    def to_state(self) -> State:
        return {
            "joined": np.frombuffer(b"".join(self._order), np.uint8),
            "lengths": np.fromiter(map(len, self._order), np.int32, len(self._order)),
        }
