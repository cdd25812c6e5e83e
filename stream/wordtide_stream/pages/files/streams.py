"""Byte streams whose start can be looked at first, and which undo compression."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from wordtide_stream.core import limits
from wordtide_stream.core.compression import zstd
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import sniffing

_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_LONG_WINDOW = "needs up to 2 GB to decompress: pipe it in from `zstd -dc --long=31`"


class Stream(io.RawIOBase):
    """Reads a file or a pipe, telling `report` the size of each piece."""

    def __init__(self, source: Any, report: Callable[[int], object]) -> None:
        self._source = source
        self.report = report
        self.consumed = 0
        self.head = b""
        while len(self.head) < sniffing.HEAD and (piece := self._next(sniffing.HEAD)):
            self.head += piece
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._unread[: len(buffer)] or self._next(len(buffer))
        self._unread = self._unread[len(piece) :]
        buffer[: len(piece)] = piece
        return len(piece)

    def decompressed(self) -> "Stream":
        """Return the content of a compressed stream, or else this one."""
        for magic, decompress in _COMPRESSIONS.items():
            if re.match(magic, self.head):
                return _Decompressed(self, decompress)
        return self

    @contextmanager
    def seekable_file(self) -> Iterator[tuple[IO[bytes], int]]:
        """Give all of it with its size, to read in any order: if need be, as a copy on disk."""
        if type(self) is Stream and self._source.seekable():
            yield self._source, self._source.seek(0, io.SEEK_END)
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self, copy)
            yield copy, copy.tell()

    def _next(self, size: int) -> bytes:
        piece: bytes = self._source.read1(size)
        self.consumed += len(piece)
        self.report(len(piece))
        return piece


class _Decompressed(Stream):
    """Raises RejectedError where its source is damaged, once all that comes before is read."""

    def __init__(self, compressed: Stream, decompress: Callable[[Any], Any]) -> None:
        self._compressed = compressed
        self._damage: RejectedError | None = None
        super().__init__(decompress(io.BufferedReader(compressed)), lambda _: None)
        if self._damage and not self.head:
            raise self._damage

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        if self._damage and not size:
            raise self._damage
        check_expansion(self.consumed, self._compressed.consumed)
        return size

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self._damage else super()._next(size)
        except EOFError:
            self._damage = RejectedError(Reason.MALFORMED, "the compressed file is cut short")
        except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            detail = _LONG_WINDOW if "too much memory" in str(error) else f"is damaged: {error}"
            self._damage = RejectedError(Reason.MALFORMED, f"the file {detail}")
        return b""


def check_expansion(expanded: int, compressed: int) -> None:
    if expanded > limits.MESSAGE_BYTES + limits.EXPANSION * compressed:
        raise RejectedError(
            Reason.TOO_LARGE,
            f"the file expands more than {limits.EXPANSION} times: if that is right,"
            " decompress it first",
        )
