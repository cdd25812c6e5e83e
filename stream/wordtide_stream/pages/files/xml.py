"""XML with a page in each child of its root, as Scrapy exports items."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import fields
from wordtide_stream.pages.files.entries import Fields, Numbered, too_large

_PIECE = 2**16
_DECLARATION = b"<?xml"
_BEFORE_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(?=<\?xml\s)")


def read(stream: BinaryIO, own_names: fields.OwnNames) -> Iterator[Numbered]:
    count = 0
    for count, (line, item) in enumerate(_items(stream), 1):
        page = _members(item)
        if count == 1 and not fields.has_text(page, own_names):
            raise fields.no_text(f"the file is XML whose first <{_name(item)}>", page)
        yield line, page
    if not count:
        raise RejectedError(Reason.MALFORMED, "the file is XML with no items in it")


def _items(stream: BinaryIO) -> Iterator[tuple[int, Any]]:
    """Yield the root's children one by one with their line numbers, keeping none.

    Each run of Scrapy appends a whole document to its file, so a root may be followed by another.
    """
    from lxml import etree

    parser = damage = None
    depth = pending = lines = lines_before = 0
    closed = False
    for piece in chain(_pieces(stream), [b""]):
        if parser is None and piece.isspace():
            continue
        if parser is None or (closed and piece.startswith(_DECLARATION)):
            parser = etree.XMLPullParser(
                ("start", "end"), resolve_entities="internal", remove_comments=True, remove_pis=True
            )
            closed, lines_before = False, lines
        try:
            parser.feed(piece) if piece else parser.close()
        except etree.XMLSyntaxError as error:
            damage = error
        pending += len(piece)
        lines += piece.count(b"\n")
        # Closing a damaged file ends the elements that are open, as if they were whole.
        for event, element in parser.read_events() if piece or not damage else ():
            depth += 1 if event == "start" else -1
            closed = depth == 0
            if event == "end" and depth == 1:
                yield lines_before + element.sourceline, element
                element.getparent().remove(element)
                pending = 0
        if damage:
            problem = f"is damaged: {damage.msg[:200]}" if piece else "is cut short"
            raise RejectedError(Reason.MALFORMED, f"the XML {problem}")
        if pending > limits.MESSAGE_BYTES:
            raise too_large("an item of the XML")


def _pieces(stream: BinaryIO) -> Iterator[bytes]:
    """Yield the stream in pieces, none empty, so that each XML declaration starts a piece."""
    rest = b""
    while block := stream.read(_PIECE):
        data = rest + block
        # What follows the last tag may be the start of a declaration, so it waits for more.
        end = data.rfind(b">") + 1 or len(data)
        yield from filter(None, _BEFORE_DECLARATION.split(data[:end]))
        rest = data[end:]
    yield from filter(None, [rest])


def _members(element: Any) -> Fields:
    return {**element.attrib, **{_name(child): _value(child) for child in element}}


def _value(element: Any) -> Any:
    from lxml import etree

    if not len(element):
        return element.text or ""
    if all(child.tag == "value" for child in element):  # Scrapy's lists
        return [_value(child) for child in element]
    if _name(element).lower() in fields.NAMES["text"] + fields.NAMES["html"]:  # it holds markup
        element.tag = "div"
        return etree.tostring(element, encoding="unicode", with_tail=False)
    return _members(element)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
