"""Marks the functions that numba compiles to machine code, which are called kernels.

A kernel allocates nothing, raises nothing and runs without the GIL. Its indexes are checked only
if NUMBA_BOUNDSCHECK=1 is set. Numba is imported when the first kernel is called, so a program that
calls none does not wait for it.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

from numpy.typing import NDArray
from platformdirs import user_cache_path

Records: TypeAlias = NDArray[Any]
"""A contiguous one-dimensional array. Kernels read a record's fields as attributes."""
Record: TypeAlias = Any

_P = ParamSpec("_P")
_F = TypeVar("_F", bound=Callable[..., Any])

KERNELS: list[Callable[..., Any]] = []
COMPILING = threading.Event()
"""Is set while numba compiles a kernel that was not in the cache."""
_loading = threading.Lock()


def kernel(function: _F) -> _F:
    """Mark a function that only other kernels call."""
    KERNELS.append(function)
    return function


def entry(function: Callable[_P, int]) -> Callable[_P, int]:
    """Mark a kernel that Python calls. It takes arrays and numbers, and returns an integer.

    It is compiled for each dtype of its first argument, which must settle the types of the rest.
    """
    compiled: dict[object, Callable[..., int]] = {}

    @wraps(function)
    def call(*arguments: Any) -> int:
        dtype = arguments[0].dtype
        if dtype not in compiled:
            from wordtide._kernels.compiler import load

            with _loading:
                if dtype not in compiled:
                    compiled[dtype] = load(function, arguments)
        return compiled[dtype](*arguments)

    return cast(Callable[_P, int], call)


def is_compiling() -> bool:
    """Tell whether numba is compiling, which takes about a minute on a machine's first run."""
    return COMPILING.is_set()


def erase(record: Record) -> None:
    """Set every field of a record to zero. The compiler supplies the body."""


def prefetch(array: Records, index: int) -> None:
    """Start loading an element into the processor's cache. The compiler supplies the body."""


@cache
def cache_folder(module: str) -> Path:
    """Return where a module's compiled code is kept.

    Numba notices a change only in the file of the function that it caches. So the folder is named
    after all the code that a kernel may call: that of its own package and of the shared ones.
    """
    sha = hashlib.sha256(f"{sys.version} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode())
    for package in sorted({"_kernels", "_text", "_trust", module.split(".")[1]}):
        for path in sorted((Path(__file__).parents[1] / package).glob("*.py")):
            sha.update(path.read_bytes())
    return user_cache_path("wordtide") / sha.hexdigest()[:16]
