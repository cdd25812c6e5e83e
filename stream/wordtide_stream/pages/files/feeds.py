"""RSS and Atom, with a page in each entry."""

import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages.files.entries import Fields, Numbered, read_whole

_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_ENTRY_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>", re.IGNORECASE)
_CDATA = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL)
_MOST_TAGS = 10_000  # feedparser's time grows with the square of an entry's categories


def read(stream: BinaryIO) -> Iterator[Numbered]:
    import feedparser

    document = read_whole(stream, "the feed")
    narrow = document.replace(b"\0", b"")  # UTF-16, with its tags as in any other encoding
    if b"<!ENTITY" in narrow:  # entities let a small file expand a hundredfold
        raise RejectedError(Reason.MALFORMED, "the feed declares entities: save it without them")
    tags = max(entry.count(b"<") for entry in _ENTRY_END.split(_CDATA.sub(b"", narrow)))
    if tags > _MOST_TAGS:
        detail = f"an entry of the feed has {tags:,} tags, and the limit is {_MOST_TAGS:,}"
        raise RejectedError(Reason.TOO_LARGE, detail)
    # Given bytes or a string in place of a stream, feedparser would take it for a file's name.
    feed = feedparser.parse(io.BytesIO(document), sanitize_html=False, resolve_relative_uris=False)
    whole = _END.search(narrow) is not None
    entries = feed.entries if whole else feed.entries[: len(_ENTRY_END.findall(narrow))]
    yield from enumerate(map(_page, entries), 1)
    if not whole:
        raise RejectedError(Reason.MALFORMED, f"the feed is cut short after entry {len(entries)}")


def _page(entry: Any) -> Fields:
    """Take the longest of an entry's texts, since a summary is often the start of its content."""
    texts = [*entry.get("content", ()), entry.get("summary_detail") or {}]
    text = max(texts, key=lambda text: len(text.get("value", "")))
    return {
        "text" if text.get("type") == "text/plain" else "html": text.get("value", ""),
        "id": entry.get("id"),
        "url": entry.get("link"),
        "title": entry.get("title"),
        "published": entry.get("published") or dict.get(entry, "updated"),
    }
