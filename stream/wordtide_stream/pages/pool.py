"""Prepares pages in child processes.

The HTML parsers and MeCab are native code that holds the GIL. Kept apart, they can use every core,
they cannot hold up captions, and a page that crashes or hangs them costs only that page.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import active_children
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Generic, TypeAlias, TypeVar
from weakref import WeakSet

from pebble import ProcessExpired, ProcessPool

from wordtide_stream.core.rejection import Reason, RejectedError, attempt
from wordtide_stream.log.records import Record

_Result = TypeVar("_Result")
Outcomes: TypeAlias = list[_Result | RejectedError]
"""The result or the rejection of each message in a batch."""
Preparer: TypeAlias = Callable[[Sequence[bytes]], Sequence[Record | RejectedError]]

_AHEAD = 3  # batches handed out for each child, so that none waits for work


class _Children(SpawnContext):
    """Starts a pool's children, and can end them."""

    def __init__(self) -> None:
        self._made: WeakSet[SpawnProcess] = WeakSet()

    def Process(self, **arguments: Any) -> SpawnProcess:  # type: ignore[override]  # noqa: N802
        self._made.add(child := SpawnProcess(**arguments))
        return child

    def kill(self) -> None:
        for child in active_children():
            if child in self._made:
                child.kill()


class Pool(Generic[_Result]):
    """Prepares batches in child processes, and replaces any that dies. Any thread may use it."""

    def __init__(self, prepare: Callable[[Any], _Result], size: int = 1, seconds: float = 60):
        self._prepare, self._size, self._seconds = prepare, size, seconds
        self._children = _Children()
        self._pool = self._new_pool()

    def __call__(self, messages: Sequence[object]) -> Outcomes[_Result]:
        return self._outcomes(messages, self._schedule(messages))

    def map(self, batches: Iterable[Sequence[object]]) -> Iterator[Outcomes[_Result]]:
        """Prepare batches side by side, and yield them in order."""
        pending: deque[tuple[Sequence[object], Future[Outcomes[_Result]]]] = deque()
        for batch in batches:
            pending.append((batch, self._schedule(batch)))
            if len(pending) > _AHEAD * self._size:
                yield self._outcomes(*pending.popleft())
        yield from (self._outcomes(*each) for each in pending)

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        # Left to itself, pebble takes away the children's pipes and locks before it stops them, and
        # one that is starting or leaving just then prints a traceback.
        self._children.kill()
        self._pool.join()

    def _new_pool(self) -> ProcessPool:
        return ProcessPool(self._size, context=self._children)

    def _schedule(self, messages: Sequence[object]) -> Future[Outcomes[_Result]]:
        if not self._pool.active:  # pebble gives up if its only child is killed while idle
            self._pool = self._new_pool()
        return self._pool.schedule(prepare_each, [self._prepare, messages], timeout=self._seconds)

    def _outcomes(
        self, messages: Sequence[object], future: Future[Outcomes[_Result]]
    ) -> Outcomes[_Result]:
        """If a batch fails, try each message alone. The failure may also have come from outside."""
        try:
            return future.result()
        except (BrokenProcessPool, ProcessExpired, TimeoutError):
            return [self._alone(message) for message in messages]

    def _alone(self, message: object) -> _Result | RejectedError:
        try:
            return self._schedule([message]).result()[0]
        except (ProcessExpired, TimeoutError) as error:
            fate = f"took over {self._seconds:g} s" if type(error) is TimeoutError else "crashed"
            return RejectedError(Reason.INTERNAL, f"reading the page {fate}: send its text instead")


def prepare_each(prepare: Callable[[Any], _Result], messages: Sequence[Any]) -> Outcomes[_Result]:
    """Do in this process what a pool does in a child."""
    return [attempt(prepare, message) for message in messages]
