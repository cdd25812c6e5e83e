"""Reads and writes starters' files, whose hash tables are stored by column without empty slots."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordtide.state import Archive, State, write_archive

FOLDER = Path(__file__).parent / "starter" / "data"
"""Where the shipped starters are."""

_PART = "starter"


def write(path: Path, state: State) -> None:
    """Store a model's state in about half the space that compression alone would take."""
    packed = {
        name: part | {"records": _to_columns(part["records"])} for name, part in _tables(state)
    }
    write_archive(path, {_PART: state | packed}, compress=True)


def read(path: Path) -> State:
    """Return the state that `write` was given."""
    with Archive(path) as archive:
        state = archive.read(_PART)
    for _, part in _tables(state):
        part["records"] = _to_records(**part["records"])
    return state


def _tables(state: State) -> list[tuple[str, State]]:
    return [
        (name, part) for name, part in state.items() if type(part) is dict and "records" in part
    ]


def _to_columns(records: NDArray[np.void]) -> State:
    held = records["key"] != 0
    columns = {name: records[name][held] for name in records.dtype.names or ()}
    return {"held": held, "columns": columns}


def _to_records(held: NDArray[np.bool_], columns: dict[str, NDArray[Any]]) -> NDArray[np.void]:
    layout = np.dtype([(name, column.dtype, column.shape[1:]) for name, column in columns.items()])
    rows = np.empty(np.count_nonzero(held), layout)
    for name, column in columns.items():
        rows[name] = column
    whole = f"V{layout.itemsize}"  # NumPy copies records far faster when it cannot see their fields
    records = np.zeros(len(held), whole)
    records[held] = rows.view(whole)
    return records.view(layout)
