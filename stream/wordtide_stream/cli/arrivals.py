"""A recogniser's messages from a file or a pipe, each with the time at which it came."""

import codecs
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from wordtide_stream.core import limits
from wordtide_stream.core.messages import check_size

_READ_BYTES = 1 << 17
_AT_ONCE_SECONDS = 0.3  # a pipe that ends this soon after its first byte carries a file
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?')


class Arrival(NamedTuple):
    message: bytes
    line: int
    time: float


class Arrivals:
    """Reads ahead on a thread, so that arrival times are accurate even while captioning is busy.

    A message is a JSON value, on one line or several, or else a run of other lines.
    """

    def __init__(self, file: Any) -> None:
        self._chunks: queue.SimpleQueue[tuple[bytes | OSError, float]] = queue.SimpleQueue()
        self._seekable = file.seekable()
        self._began, self._ended = threading.Event(), threading.Event()
        self._first = self._last = 0.0
        # Python could not exit while a thread held the lock of a buffered file.
        raw = getattr(file, "raw", file)
        threading.Thread(target=self._read, args=[raw], daemon=True).start()

    def are_live(self) -> bool:
        """Tell whether the messages come as they are spoken. This waits for the first."""
        if self._seekable:
            return False
        self._began.wait()
        ended = self._ended.wait(self._first + _AT_ONCE_SECONDS - time.monotonic())
        return not ended or self._last - self._first > _AT_ONCE_SECONDS

    def messages(self, due: Callable[[], float | None], live: bool) -> Iterator[Arrival | None]:
        """Yield each message, and None whenever the time that `due` gives passes without one."""
        framer, rest, chunk = _Framer(), bytearray(), b"\n"
        while chunk:
            deadline = due() if live else None
            try:
                wait = None if deadline is None else max(deadline - time.monotonic(), 0)
                item, now = self._chunks.get(timeout=wait)
            except queue.Empty:
                yield None
                continue
            if isinstance(item, OSError):
                raise item
            if deadline is not None and now > deadline:
                yield None
            chunk = item
            lines, newline, unfinished = chunk.rpartition(b"\n") if chunk else (b"", b"\n", b"")
            if newline:
                for line in (bytes(rest + lines) + newline).splitlines():
                    yield from framer.add(line, now)
                rest.clear()
            rest += unfinished
            check_size(len(rest), limits.RECORDING_BYTES)
            if not chunk or (live and not framer.depth):
                yield from framer.flush(now)

    def _read(self, raw: Any) -> None:
        try:
            while chunk := raw.read(_READ_BYTES):
                self._first = self._first or time.monotonic()
                self._chunks.put((chunk, time.monotonic()))
                self._began.set()
            self._chunks.put((b"", time.monotonic()))
        except OSError as error:
            self._chunks.put((error, time.monotonic()))
        except ValueError:  # the command has ended early, and closed the file
            return
        self._last = time.monotonic()
        self._ended.set()
        self._began.set()


class _Framer:
    """Groups lines into messages."""

    def __init__(self) -> None:
        self.depth = 0  # how many brackets are open
        self._lines: list[bytes] = []
        self._size = self._count = self._start = 0

    def add(self, line: bytes, now: float) -> Iterator[Arrival]:
        self._count += 1
        line = line.removeprefix(codecs.BOM_UTF8)
        opens = line.lstrip()[:1] in (b"{", b"[")
        # In JSON Lines, a message that was cut short must not swallow those after it.
        afresh = line[:2] == b'{"' and self._lines[:1] and self._lines[0][:2] == b'{"'
        if (opens and not self.depth) or (afresh and self._lines[-1].rstrip()[-1:] not in b"[,"):
            yield from self.flush(now)
        if self._lines or line.strip():
            self._start = self._start if self._lines else self._count
            self._lines.append(line)
            self._size += len(line) + 1
        if opens or self.depth:
            bare = _STRING.sub(b"", line)
            self.depth += sum(map(bare.count, b"{[")) - sum(map(bare.count, b"}]"))
            if self.depth <= 0 or self._size > limits.RECORDING_BYTES:
                yield from self.flush(now)
        elif self._size > limits.MESSAGE_BYTES // 2:
            yield from self.flush(now)

    def flush(self, now: float) -> Iterator[Arrival]:
        lines, self._lines, self._size, self.depth = self._lines, [], 0, 0
        if lines:
            yield Arrival(b"\n".join(lines), self._start, now)
