"""Prepares the pages of files in order, on every core once that proves worth the start-up."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import TypeAlias

from wordtide import WordtideError
from wordtide_stream.files import FilePage
from wordtide_stream.log.records import Document
from wordtide_stream.rejection import RejectedError, attempt

Prepare: TypeAlias = Callable[[bytes], Document]
Prepared: TypeAlias = tuple[str, Document | RejectedError]

_TRIAL_SECONDS = 1.5  # of preparing, before a pool is considered
_WORTHWHILE_SHARE = 0.5  # of the time so far; plain text stays far below, Japanese and HTML above
_CHUNK_BYTES = 2**18


def prepare_all(pages: Iterable[FilePage], prepare: Prepare) -> Iterator[Prepared]:
    """Yield where each page is from, and its record or why it has none."""
    chunks = _chunks(pages)  # even on one core: a chunk at a time keeps the processor's caches warm
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    start, spent = time.perf_counter(), 0.0
    for chunk in chunks:
        before = time.perf_counter()
        prepared = _prepare_chunk(chunk, prepare)
        spent += time.perf_counter() - before
        yield from prepared
        worthwhile = spent > max(_TRIAL_SECONDS, _WORTHWHILE_SHARE * (before - start))
        if cores and cores > 1 and worthwhile:
            try:
                yield from _prepare_in_pool(chunks, prepare, cores)
            except BrokenExecutor as error:
                raise WordtideError("a process that was reading pages died") from error


def _prepare_in_pool(
    chunks: Iterator[list[FilePage]], prepare: Prepare, cores: int
) -> Iterator[Prepared]:
    pending: deque[Future[list[Prepared]]] = deque()
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        for chunk in chunks:
            pending.append(pool.submit(_prepare_chunk, chunk, prepare))
            if len(pending) > 3 * cores:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _chunks(pages: Iterable[FilePage]) -> Iterator[list[FilePage]]:
    chunk, size = [], 0
    for page in pages:
        chunk.append(page)
        size += len(page.message) if isinstance(page.message, bytes) else 100
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    yield chunk


def _prepare_chunk(chunk: list[FilePage], prepare: Prepare) -> list[Prepared]:
    return [_prepare_one(page, prepare) for page in chunk]


def _prepare_one(page: FilePage, prepare: Prepare) -> Prepared:
    if isinstance(page.message, RejectedError):
        return page.where, page.message
    return page.where, attempt(prepare, page.message)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def wait_and_exit() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()
