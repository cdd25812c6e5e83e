"""How models are stored: a ZIP file of JSON and NumPy arrays, with checksums and no pickle.

An archive holds named parts, and each part is one state: a dictionary of JSON values in which
the value of any key, at any depth of dictionaries, may also be an array.
"""

import errno
import hashlib
import inspect
import json
import os
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordtide._errors import DamagedStateError, StateError

__all__ = ["FORMAT", "Archive", "State", "Stateful", "digest", "write_archive"]

FORMAT = 3
"""The version of the stored format that this release writes, and the newest that it reads."""

State: TypeAlias = dict[str, Any]
_Arrays: TypeAlias = list[tuple[list[str], NDArray[Any]]]


class Stateful(ABC):
    """A model that can be saved, and carries on after loading as if it had never stopped.

    Copying and pickling also go through its state. Do not learn while either runs.

    >>> from copy import deepcopy
    >>> from wordtide import Capitalizer
    >>> deepcopy(Capitalizer(half_life_days=365))
    Capitalizer (
      half_life_days=365.0
      capacity=3600000
      features='full'
    )
    """

    _part: ClassVar[str]  # its kind, which is also what `save` calls it inside the archive
    # The first turns a state of version 1 into one of version 2, and so on. To change what a model
    # stores, or how it reads stored numbers, add one. None may alter the state that it is given.
    _migrations: ClassVar[Sequence[Callable[[State], State]]] = ()

    @property
    def settings(self) -> dict[str, Any]:
        """Every argument of its constructor: `type(model)(**model.settings)` is a blank twin."""
        return self._arguments()

    @abstractmethod
    def to_state(self) -> State:
        """Return all that the model knows. Arrays are shared: use them before learning more."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild a model from the result of `to_state`, whose arrays it may take over."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a file, whole or not at all. Do not learn while this runs."""
        write_archive(path, {self._part: self.to_state()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote."""
        with Archive(path) as archive:
            return cls.from_state(archive.read(cls._part))

    def __repr__(self) -> str:
        lines = "".join(f"\n  {name}={value!r}" for name, value in self._arguments().items())
        return f"{type(self).__name__} ({lines}\n)" if lines else f"{type(self).__name__} ()"

    def __reduce__(self) -> tuple[Callable[[State], Self], tuple[State]]:
        return type(self).from_state, (self.to_state(),)

    def __copy__(self) -> Self:
        return deepcopy(self)  # two models that shared arrays would spoil each other

    def _arguments(self) -> dict[str, Any]:
        """Return the settings. By default, each is the attribute that is named after it."""
        names = inspect.signature(type(self)).parameters
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    @classmethod
    def _stamp(cls) -> State:
        """Return what `to_state` starts with."""
        return {"kind": cls._part, "version": len(cls._migrations) + 1}

    @classmethod
    def upgraded(cls, state: State) -> State:
        """Return a state in today's version. One that format 1 stored has no stamp."""
        kind, version = state.get("kind", cls._part), state.get("version", 1)
        newest = len(cls._migrations) + 1
        if kind != cls._part:
            raise StateError(f"this state is of the kind {kind!r}, not {cls._part!r}")
        if version not in range(1, newest + 1):
            raise StateError(
                f"this {kind} state has version {version!r}, but this wordtide reads versions up "
                f"to {newest}: upgrade wordtide"
            )
        for migrate in cls._migrations[version - 1 :]:
            state = migrate(state)
        return state | cls._stamp()


def digest(state: State) -> str:
    """Return a SHA-256 that is equal for two states only if they are equal bit for bit."""
    header, arrays = _flatten(state)
    sha = hashlib.sha256(header)
    for _, array in arrays:
        sha.update(f"{array.dtype.descr}{array.shape}".encode())
        sha.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return sha.hexdigest()


def write_archive(
    path: str | os.PathLike[str], parts: Mapping[str, State], *, compress: bool = False
) -> None:
    """Write named states to one file. A crash or a full disk leaves any earlier file as it was."""
    path = Path(path)
    draft = path.with_name(f"{path.name}.tmp")
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    try:
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", method) as zipped:
                manifest = {"format": FORMAT, "parts": list(parts)}
                zipped.writestr("manifest.json", json.dumps(manifest))
                for name, state in parts.items():
                    _write_part(zipped, name, state)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


class Archive:
    """An open state file. Parts are read, and their checksums checked, on demand.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_archive(f"{folder}/state.zip", {"tally": {"counts": np.arange(3)}})
    ...     with Archive(f"{folder}/state.zip") as archive:
    ...         archive.parts, archive.read("tally")
    (['tally'], {'counts': array([0, 1, 2])})
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        with self._checked():
            self._zipped = zipfile.ZipFile(path)
            manifest = json.loads(self._zipped.read("manifest.json"))
            self.format: int = manifest["format"]
        if self.format > FORMAT:
            self._zipped.close()
            raise StateError(
                f"{path} has state format {self.format}, but this wordtide reads formats up to "
                f"{FORMAT}: upgrade wordtide"
            )
        self.parts: list[str] = manifest["parts"]

    def read(self, part: str) -> State:
        """Return one of the states named in `parts`."""
        if part not in self.parts:
            raise StateError(f"{self._path} holds no {part}, only: {', '.join(self.parts)}")
        with self._checked():
            header = json.loads(self._zipped.read(f"{part}/state.json"))
            state: State = header["values"]
            for number, (*parents, key) in enumerate(header["arrays"]):
                with self._zipped.open(f"{part}/{number}.npy") as member:
                    array = np.lib.format.read_array(member, allow_pickle=False)
                    member.read()  # ZIP checks the CRC only on reaching the end
                reduce(getitem, parents, state)[key] = array
        return state

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zipped.close()

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib, json and NumPy each fail in ways of their own
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise  # missing or forbidden, which is not damage
            raise DamagedStateError(f"{self._path} is damaged or not a state: {error}") from error


def _write_part(zipped: zipfile.ZipFile, name: str, state: State) -> None:
    header, arrays = _flatten(state)
    zipped.writestr(f"{name}/state.json", header)
    for number, (_, array) in enumerate(arrays):
        with zipped.open(f"{name}/{number}.npy", "w", force_zip64=True) as member:
            # Not `write_array`, whose copying holds the GIL and so holds up live captions.
            np.lib.format.write_array_header_1_0(
                member, np.lib.format.header_data_from_array_1_0(array) | {"fortran_order": False}
            )
            member.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def _flatten(state: State) -> tuple[bytes, _Arrays]:
    """Split a state into its JSON, which lists where the arrays belong, and those arrays."""
    arrays: _Arrays = []

    def without_arrays(value: object, keys: list[str]) -> object:
        if isinstance(value, dict):
            return {key: without_arrays(item, [*keys, key]) for key, item in value.items()}
        if isinstance(value, np.ndarray):
            arrays.append((keys, value))
            return None
        return value

    header = {"values": without_arrays(state, []), "arrays": [keys for keys, _ in arrays]}
    # Not `dumps`, which holds the GIL from start to end, and so holds up live captions.
    return "".join(json.JSONEncoder().iterencode(header)).encode(), arrays


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows cannot open a folder, and has no need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
