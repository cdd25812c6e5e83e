"""Storage for what is known about each word: a vocabulary, and grids with a row per word."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordtide.state import State

Rows: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

ABSENT = -1


class Vocabulary:
    """Gives each word a row number, in order of arrival."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._rows = {word: row for row, word in enumerate(words)}

    def __len__(self) -> int:
        return len(self._rows)

    def find(self, words: Iterable[str]) -> Rows:
        """Return each word's row, or `ABSENT`."""
        return np.fromiter(map(self._rows.get, words, repeat(ABSENT)), np.intp)

    def admit(self, words: Sequence[str]) -> Rows:
        """Return each word's row, giving a new one to those that have none."""
        rows = self.find(words)
        for place in np.flatnonzero(rows == ABSENT).tolist():
            rows[place] = self._rows.setdefault(words[place], len(self._rows))
        return rows

    def keep(self, rows: Rows) -> None:
        """Forget all other words, and number these from zero."""
        words = list(self._rows)
        self._rows = {words[old]: new for new, old in enumerate(rows.tolist())}

    def to_array(self) -> NDArray[np.uint8]:
        return np.frombuffer("\n".join([*self._rows, ""]).encode(), np.uint8)

    @classmethod
    def from_array(cls, array: NDArray[np.uint8]) -> Self:
        return cls(array.tobytes().decode().split("\n")[:-1])


class Grid:
    """A matrix that grows as words and topics arrive. Only its non-zero cells are stored."""

    def __init__(self, rows: int = 0, columns: int = 0) -> None:
        self._room = np.zeros((rows, columns), np.float32)
        self.cells = self._room

    def grow(self, rows: int, columns: int) -> None:
        """Extend `cells` with zeros to this shape."""
        height, width = self._room.shape
        if rows > height or columns > width:
            shape = height if rows <= height else rows + rows // 4, max(width, columns)
            self._room = np.zeros(shape, np.float32)
            self._room[: len(self.cells), :width] = self.cells
        self.cells = self._room[:rows]

    def keep(self, rows: Rows) -> None:
        """Drop all other rows."""
        self.cells = self._room = self.cells[rows]

    def to_state(self) -> State:
        filled = self.cells != 0
        return {
            "shape": list(self.cells.shape),
            "filled": np.packbits(filled),
            "values": self.cells[filled],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        grid = cls(*state["shape"])
        filled = np.unpackbits(state["filled"], count=grid.cells.size).view(np.bool_)
        grid.cells[filled.reshape(grid.cells.shape)] = state["values"]
        return grid
