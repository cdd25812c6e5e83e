"""JSON Lines, and JSON files that hold one page or an array of them."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

from msgspec import Raw

from wordtide_stream.core import limits, messages
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import fields
from wordtide_stream.pages.files.entries import (
    Fields,
    Numbered,
    bounded_lines,
    not_decoded,
    too_large,
)

_WRAPPERS = ("articles", "items", "pages", "posts", "results", "data")
_MEMBER = re.compile(r'\s*"')  # A line that starts so continues an object.


def read(text: TextIO, own_names: fields.OwnNames) -> Iterator[Numbered]:
    for number, page in _objects(text):
        if isinstance(page, RejectedError) or not (wrapped := _wrapped(page, own_names)):
            yield number, page
        else:
            yield from ((number, each) for each in wrapped)


def _wrapped(outer: Fields, own_names: fields.OwnNames) -> list[Fields]:
    """Return the pages in what is no page itself, such as an API's `{"articles": [...]}`."""
    for name in _WRAPPERS:
        if name in outer and not fields.has_text(outer, own_names):
            with suppress(RejectedError):
                return messages.decode(bytes(outer[name]), list[dict[str, Raw]])
    return []


def _objects(text: TextIO) -> Iterator[Numbered]:
    lines = ((n, line) for n, line in enumerate(bounded_lines(text), 1) if not _is_empty(line))
    if (first := next(lines, None)) is None:
        return
    opening = first[1].strip()
    second = [] if opening.endswith("}") else list(itertools.islice(lines, 1))
    if opening == "[" and second and isinstance(_item(second[0][1]), dict):
        yield from _read_array(itertools.chain(second, lines))
        return
    goes_on = opening.endswith(("{", "[")) or any(_MEMBER.match(line) for _, line in second)
    if goes_on or opening.startswith("["):
        opening += "".join(line for _, line in second)
        yield from _read_whole(opening + text.read(limits.MESSAGE_BYTES))
        return
    for number, line in itertools.chain([first], second, lines):
        yield number, _fields(line.strip().encode(errors="surrogateescape"))


def _is_empty(line: str) -> bool:
    """Tell a blank line, or the `][` between two runs that Scrapy has written to one file."""
    return line.strip() in ("", "][")


def _read_array(lines: Iterator[tuple[int, str]]) -> Iterator[Numbered]:
    """Read an array of any size that has a page on each line, as Scrapy writes it."""
    line = ""
    for number, line in lines:
        if line.strip("[], \t\n"):
            yield number, _item(line)
    if not line.rstrip().endswith("]"):
        raise RejectedError(Reason.MALFORMED, "the JSON array is cut short")


def _item(line: str) -> Fields | RejectedError:
    return _fields(line.strip("], \t\n").encode(errors="surrogateescape"))


def _read_whole(text: str) -> Iterator[Numbered]:
    document = text.encode(errors="surrogateescape")
    if len(document) > limits.MESSAGE_BYTES:
        raise too_large("the JSON document", "write it as JSON Lines, a page on each line")
    if text.startswith("{"):
        yield None, _fields(document)
        return
    for number, item in enumerate(messages.decode(document, list[Raw]), 1):
        yield number, _fields(bytes(item))


def _fields(message: bytes) -> Fields | RejectedError:
    if len(message) > limits.MESSAGE_BYTES:
        return too_large("the line")
    try:
        message.decode()
        return messages.decode(message, dict[str, Raw])
    except UnicodeDecodeError:
        return not_decoded()
    except RejectedError as error:
        return error
