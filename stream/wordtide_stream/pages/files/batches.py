"""Prepares the pages of files in order, on every core once that proves worth the start-up."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import TypeAlias

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.log.records import Document
from wordtide_stream.pages.content import Download, Message
from wordtide_stream.pages.files.reading import FilePage
from wordtide_stream.pages.pool import Outcomes, Pool, prepare_each

Prepare: TypeAlias = Callable[[Message], Document]

_TRIAL_SECONDS = 1.5  # the time spent preparing before a pool is considered
# A pool starts once preparing takes this share of the time, as Japanese and HTML do.
_WORTHWHILE_SHARE = 0.5
_CHUNK_BYTES = 2**18


def prepare_all(
    pages: Iterable[FilePage], prepare: Prepare
) -> Iterator[tuple[str, Document | RejectedError]]:
    """Yield where each page is from, and its record or why it has none."""
    underway: deque[list[FilePage]] = deque()

    def batches() -> Iterator[list[Message]]:
        for chunk in _chunks(pages):
            underway.append(chunk)
            yield [page.message for page in chunk if not isinstance(page.message, Exception)]

    for outcomes in map(iter, _prepare_batches(batches(), prepare)):
        for where, message in underway.popleft():
            yield where, message if isinstance(message, Exception) else next(outcomes)


def _prepare_batches(
    batches: Iterator[list[Message]], prepare: Prepare
) -> Iterator[Outcomes[Document]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    start, spent = time.perf_counter(), 0.0
    for batch in batches:
        before = time.perf_counter()
        outcomes = prepare_each(prepare, batch)
        spent += time.perf_counter() - before
        yield outcomes
        worthwhile = spent > max(_TRIAL_SECONDS, _WORTHWHILE_SHARE * (before - start))
        if cores and cores > 1 and worthwhile:
            with closing(Pool(prepare, cores)) as pool:
                yield from pool.map(batches)


def _chunks(pages: Iterable[FilePage]) -> Iterator[list[FilePage]]:
    """Even on one core, a chunk at a time keeps the processor's caches warm."""
    chunk, size = [], 0
    for page in pages:
        chunk.append(page)
        sent = page.message.body if isinstance(page.message, Download) else page.message
        size += len(sent) if isinstance(sent, bytes) else 100
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    yield chunk
