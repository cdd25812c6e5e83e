"""A hash table with a size cap. A key has one bucket, and a full bucket drops its least relevant.

A record has a `key` (0 when free), four `values` whose magnitude is its relevance, and a `used`
flag that spares it from the next fading. Its other fields are its owner's business.
"""

from typing import Self

import numpy as np

from wordtide._errors import StateError
from wordtide._kernels.native import Record, Records, entry, erase, kernel, prefetch
from wordtide.state import State

WAYS = 4  # records in a bucket
HELD, DROPPED = range(2)  # the indexes of a table's `tally`, which counts its records
ODD = 0x2545F4914F6CDD1D  # multiplying by it stirs a number's bits upwards

_SMALLEST_CAPACITY = 1_000
_CACHE_LINE = 64
_ROOM = 4  # a table grows to this many places for each record, so that few buckets overflow


@kernel
def mix(a: int, b: int) -> int:
    """Hash two numbers into 64 bits, of which the high ones are the best."""
    return (a ^ b ^ (a >> 29)) * ODD


@kernel
def to_key(digest: int) -> int:
    return (digest >> 32) or 1


@kernel
def _bucket(table: Records, key: int) -> int:
    return ((key & 0xFFFFFFFF) * (len(table) >> 2) >> 32 & 0xFFFFFFFF) * WAYS


@kernel
def expect(table: Records, key: int) -> None:
    """Prefetch a key's bucket, so that it is in the processor's cache when it is read."""
    prefetch(table, _bucket(table, key))


@kernel
def probe(table: Records, key: int) -> Record:
    """Return the key's record, or else a record with another key. The lookup has no branches."""
    at = _bucket(table, key)
    way = (table[at + 1].key == key) | (table[at + 2].key == key) << 1
    return table[at + (way | (table[at + 3].key == key) * 3)]


@kernel
def search(table: Records, key: int) -> Record:
    """Like `probe`, but reads no further than it must, which suits large records."""
    at = _bucket(table, key)
    for way in range(WAYS - 1):
        if table[at + way].key == key:
            return table[at + way]
    return table[at + WAYS - 1]


@kernel
def _relevance(record: Record) -> float:
    if record.key == 0:
        return -1.0
    values = record.values
    return float(abs(values[0]) + abs(values[1]) + abs(values[2]) + abs(values[3]))


@kernel
def _weakest(table: Records, key: int) -> int:
    weakest = at = _bucket(table, key)
    for other in range(at + 1, at + WAYS):
        if _relevance(table[other]) < _relevance(table[weakest]):
            weakest = other
    return weakest


@kernel
def claim(table: Records, tally: Records, key: int) -> Record:
    """Return the key's record, making a blank one if need be."""
    record = search(table, key)
    if record.key != key:
        record = table[_weakest(table, key)]
        tally[DROPPED if record.key else HELD] += 1
        erase(record)
        record.key = key
    record.used = 1
    return record


@entry
def _move(source: Records, table: Records, tally: Records) -> int:
    for n in range(len(source)):
        if source[n].key:
            at = _weakest(table, source[n].key)
            tally[DROPPED if table[at].key else HELD] += 1
            if _relevance(source[n]) > _relevance(table[at]):
                table[at] = source[n]
    return 0


@entry
def _fade(table: Records, tally: Records, factor: float, floor: float) -> int:
    """Scale what has not been used since the last call, and drop what that leaves below `floor`."""
    for at in range(len(table)):
        record = table[at]
        if record.key and not record.used:
            for n in range(4):
                record.values[n] = record.values[n] * factor  # whole numbers round towards zero
            if _relevance(record) < floor:
                erase(record)
                tally[HELD] -= 1
                tally[DROPPED] += 1
        record.used = 0
    return 0


class Table:
    """Owns the records, which start few and double until they reach a limit."""

    def __init__(self, dtype: np.dtype[np.void], size: int = WAYS, dropped: int = 0) -> None:
        raw = np.zeros(size * dtype.itemsize + _CACHE_LINE, np.uint8)
        start = -raw.ctypes.data % _CACHE_LINE
        self.records: Records = raw[start : start + size * dtype.itemsize].view(dtype)
        self.tally = np.array([0, dropped], np.int64)

    def to_state(self) -> State:
        return {"records": self.records, "dropped": int(self.tally[DROPPED])}

    @classmethod
    def from_state(cls, state: State, dtype: np.dtype[np.void]) -> Self:
        records = state["records"]
        if records.dtype != dtype or records.ndim != 1 or not len(records) or len(records) % WAYS:
            raise _unknown_layout(records)
        table = cls(dtype, len(records), state["dropped"])
        table.records.view(np.uint8)[:] = records.view(np.uint8)
        table.tally[HELD] = np.count_nonzero(records["key"])
        return table

    def fitted(self, limit: int, incoming: int = 0) -> Self:
        """Return this table or a resized copy: within `limit`, and if possible with ample room."""
        size = len(self.records)
        wanted = min(limit, _ROOM * (self.tally.item(HELD) + incoming))
        while size < wanted:
            size *= 2
        size = min(size, limit // WAYS * WAYS)
        if size == len(self.records):
            return self
        table = type(self)(self.records.dtype, size, self.tally[DROPPED])
        _move(self.records, table.records, table.tally)
        return table

    def fade(self, part: slice, factor: float, floor: float) -> None:
        _fade(self.records[part], self.tally, factor, floor)


def checked_capacity(capacity: int) -> int:
    if capacity < _SMALLEST_CAPACITY:
        raise ValueError(f"capacity must be at least {_SMALLEST_CAPACITY:,}, not {capacity}")
    return int(capacity)


def restore(array: Records, stored: Records) -> None:
    """Fill an array of fixed size from its stored copy."""
    if (stored.dtype, stored.shape) != (array.dtype, array.shape):
        raise _unknown_layout(stored)
    array[:] = stored


def _unknown_layout(stored: Records) -> StateError:
    return StateError(
        f"this state has an array in a layout that this wordtide does not know ({stored.shape} of "
        f"{stored.dtype}): open it with the version that wrote it"
    )
