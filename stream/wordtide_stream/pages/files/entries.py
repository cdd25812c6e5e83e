"""What the readers of all file formats have in common."""

from collections.abc import Iterator
from typing import IO, Any, AnyStr, TextIO, TypeAlias

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError

Fields: TypeAlias = dict[str, Any]
"""A page's message, before it is encoded."""

Numbered: TypeAlias = tuple[int | None, Fields | RejectedError]
"""A line or record number (None for a whole file), and the page there or what is wrong with it."""


def too_large(what: str, way_out: str = "split it") -> RejectedError:
    return RejectedError(
        Reason.TOO_LARGE, f"{what} is over the limit of {limits.MESSAGE_BYTES:,} bytes: {way_out}"
    )


def read_whole(stream: IO[AnyStr], what: str, way_out: str = "split it") -> AnyStr:
    """Read a stream to its end, or refuse it if it is over the limit on messages."""
    if len(whole := stream.read(limits.MESSAGE_BYTES + 1)) > limits.MESSAGE_BYTES:
        raise too_large(what, way_out)
    return whole


def not_decoded() -> RejectedError:
    return RejectedError(
        Reason.MALFORMED,
        "the text is in another encoding: save it as UTF-8, or name it with --encoding"
        " (such as cp1252, cp932 or utf-16)",
    )


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Yield each line, cutting one that is over the limit on messages to just over it."""
    while line := text.readline(limits.MESSAGE_BYTES + 1):
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(limits.MESSAGE_BYTES)
