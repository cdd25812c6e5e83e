"""Compiles a kernel with numba, or loads it from numba's cache. No other module imports numba."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

import numba
from filelock import FileLock
from llvmlite import ir
from numba.core.caching import UserWideCacheLocator
from numba.core.event import Event, Listener, install_listener
from numba.extending import intrinsic, overload, register_jitable

from wordtide._kernels.native import COMPILING, KERNELS, cache_folder, erase, prefetch

# Kernels count no references and raise no exceptions, which makes them about a third faster.
_OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}
_logger = logging.getLogger("wordtide.kernels")
_numba: Any = numba
_registered: set[Callable[..., Any]] = set()


def load(function: Callable[..., int], examples: tuple[object, ...]) -> Any:
    """Return machine code for arguments like `examples`, from the cache if it is there."""
    for kernel in {*KERNELS} - _registered:
        register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(kernel)
        _registered.add(kernel)
    compiled = _numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    with ExitStack() as stack:
        stack.enter_context(install_listener("numba:compile", _Announcer()))
        stack.callback(COMPILING.clear)
        # Numba reads this setting when caching is enabled, so other users of numba keep theirs.
        config = _numba.config
        stack.callback(setattr, config, "CACHE_LOCATOR_CLASSES", config.CACHE_LOCATOR_CLASSES)
        config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"
        with suppress(OSError, RuntimeError):  # the folder is read-only, so nothing is cached
            # Two processes that wrote numba's index at once could each spoil the other's entry.
            stack.enter_context(FileLock(cache_folder(function.__module__) / function.__name__))
            compiled.enable_caching()
        return compiled.compile(tuple(map(_numba.typeof, examples)))


class Locator(UserWideCacheLocator):
    """Keeps a kernel in `cache_folder`, whose name already changes with the source."""

    def __init__(self, function: Callable[..., int], file: str) -> None:
        self._py_file, self._lineno = file, function.__code__.co_firstlineno
        self._cache_path = str(cache_folder(function.__module__))

    def get_source_stamp(self) -> None:
        return None


class _Announcer(Listener):
    """Sets `COMPILING` when numba finds nothing in its cache."""

    def on_start(self, event: Event) -> None:
        COMPILING.set()
        _announce()

    def on_end(self, event: Event) -> None:
        """Do nothing, since the kernels that one entry point calls end before it does."""


@cache
def _announce() -> None:
    _logger.info("Compiling the kernels, which takes about a minute. Later runs reuse them.")


def _emit_prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        pointer, i32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [values[1]]), pointer)
        signature = ir.FunctionType(ir.VoidType(), [pointer, i32, i32, i32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], signature)
        builder.call(function, [address, i32(0), i32(3), i32(1)])  # for reading, into all caches

    return _numba.void(array, index), generate


def _emit_erase(_: Any, record: Any) -> Any:
    def generate(_context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[0].type.pointee(None), values[0])

    return _numba.void(record), generate


_prefetch: Any = intrinsic(_emit_prefetch)
_erase: Any = intrinsic(_emit_erase)
overload(erase, jit_options=_OPTIONS, strict=False)(lambda record: lambda record: _erase(record))
overload(prefetch, jit_options=_OPTIONS, strict=False)(
    lambda array, index: lambda array, index: _prefetch(array, index)
)
