"""Runs the kernels as machine code, without importing numba once they have been compiled.

Importing numba and opening its own cache takes longer than casing a million words. So numba only
compiles (see `compiler`); the object code is cached here, linked by llvmlite and called through
ctypes, without the GIL unless the input is short. A kernel allocates nothing, raises nothing, calls
no library and never counts an index from the end. No index is checked.

Two of numba's variables apply, for tests: NUMBA_BOUNDSCHECK=1 runs the kernels under numba itself
with every index checked, and NUMBA_CPU_NAME=generic compiles them for the plainest processor.
"""

import ctypes
import hashlib
import math
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Records: TypeAlias = NDArray[Any]
"""A contiguous one-dimensional array. Kernels read a record's fields as attributes."""
Record: TypeAlias = Any

_Native: TypeAlias = tuple[Callable[..., int], Callable[..., int]]  # holds the GIL; releases it
_SHORT = 200  # elements of a first argument, below which getting the GIL back outweighs the work
_P = ParamSpec("_P")
_F = TypeVar("_F", bound=Callable[..., Any])

KERNELS: list[Callable[..., Any]] = []
_linking = threading.Lock()


def kernel(function: _F) -> _F:
    """Mark a function that only other kernels call."""
    KERNELS.append(function)
    return function


def entry(function: Callable[_P, int]) -> Callable[_P, int]:
    """Mark a kernel that Python calls. It takes arrays and numbers, and returns an integer.

    It is compiled for each dtype of its first argument, which must settle the types of the rest.
    """
    natives: dict[object, _Native] = {}

    @wraps(function)
    def call(*arguments: Any) -> int:
        first = arguments[0]
        if first.dtype not in natives:
            with _linking:
                if first.dtype not in natives:
                    natives[first.dtype] = _link(function, arguments)
        holding, releasing = natives[first.dtype]
        return (holding if len(first) < _SHORT else releasing)(*arguments)

    return cast(Callable[_P, int], call)


def erase(record: Record) -> None:
    """Set every field of a record to zero. The compiler supplies the body."""


def prefetch(array: Records, index: int) -> None:
    """Start loading an element into the processor's cache. The compiler supplies the body."""


def sqrt(x: float) -> float:
    """The square root, which the compiler makes one instruction instead of a library call."""
    return math.sqrt(x)


def cached(name: str, module: str, build: Callable[[], bytes]) -> bytes:
    """Return what `build` makes of a module's code, from the user's cache folder if possible."""
    path = user_cache_path("wordtide") / _source_digest(module.split(".")[1]) / name
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    content = build()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{name}.{os.getpid()}.tmp")
        draft.write_bytes(hashlib.sha256(content).digest() + content)
        draft.replace(path)
    return content


@cache
def _source_digest(package: str) -> str:
    """Hash all that a package's kernels may call: its own code, and the shared packages'."""
    sha = hashlib.sha256(sys.version.encode())
    for folder in sorted({"_kernels", "_text", "_trust", package}):
        for path in sorted((Path(__file__).parents[1] / folder).glob("*.py")):
            sha.update(path.read_bytes())
    return sha.hexdigest()[:16]


def _link(function: Callable[..., int], arguments: tuple[Any, ...]) -> _Native:
    if os.environ.get("NUMBA_BOUNDSCHECK") == "1":
        from wordtide._kernels.compiler import compile_checked

        return (checked := compile_checked(function, arguments)), checked

    import llvmlite
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    if chosen := os.environ.get("NUMBA_CPU_NAME"):
        cpu, features = chosen, ""
    triple = llvm.get_process_triple()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)
    variant = f"{llvmlite.__version__} {triple} {cpu} {features} {arguments[0].dtype}"

    def build() -> bytes:
        from wordtide._kernels.compiler import compile_entry

        return compile_entry(function, arguments, machine)

    name = f"{function.__name__}-{hashlib.sha256(variant.encode()).hexdigest()[:8]}.o"
    code = cached(name, function.__module__, build)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()

    types: list[Any] = []
    for value in arguments:
        if isinstance(value, np.ndarray):
            types.append(ctypes.py_object)
        else:
            types.append(ctypes.c_double if isinstance(value, float) else ctypes.c_int64)
    address = engine.get_function_address(f"wordtide_{function.__name__}")
    holding: Any = ctypes.PYFUNCTYPE(ctypes.c_int64, *types)(address)
    holding.engine = engine  # owns the code
    return holding, ctypes.CFUNCTYPE(ctypes.c_int64, *types)(address)
