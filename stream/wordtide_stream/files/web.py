"""Saved pages and web archives. Their bodies travel in base64, to be decoded where all HTML is."""

import base64
from collections.abc import Iterator
from io import RawIOBase
from typing import Any, BinaryIO

from wordtide_stream import languages, limits
from wordtide_stream.files.entries import Entry, Fields, too_large
from wordtide_stream.rejection import Reason, RejectedError, SkippedError

_TEXT_TYPES = ("text/", "application/xhtml")


def read_html(stream: BinaryIO) -> Iterator[Entry]:
    yield None, {"body": _body(stream)}


def read_warc(stream: RawIOBase) -> Iterator[Entry]:
    """Read the responses of a WARC file, or the texts of a WET file."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    number = 0
    try:
        for number, record in enumerate(WARCIterator(stream), 1):
            page: Fields | RejectedError | None
            try:
                page = _page(record)
            except RejectedError as error:
                page = error
            _finish(record, number)
            if page is not None:
                yield number, page
    except (ArchiveLoadFailed, AttributeError) as error:  # the second, for a record with no URI
        detail = f"the archive is damaged after record {number}: what follows is not WARC"
        raise RejectedError(Reason.MALFORMED, detail) from error


def _page(record: Any) -> Fields | None:
    """Return a record's page, or None for requests, metadata, revisits and the like."""
    warc, http = record.rec_headers, record.http_headers
    if record.rec_type == "response" and http:
        status, content_type = http.get_statuscode(), http.get_header("Content-Type")
    elif record.rec_type in ("conversion", "resource"):
        status, content_type = "200", record.content_type
    else:
        return None
    url = warc.get_header("WARC-Target-URI")
    if record.rec_type == "resource" and not str(url).startswith(("http:", "https:", "file:")):
        return None  # the crawler's own log and settings
    # These two are skipped here, so that no video is read in and sent off only to be dropped.
    if not (status.isdecimal() and status.startswith("2")):
        raise SkippedError(Reason.ERROR_PAGE, f"the server answered {status[:20]!r}")
    if content_type and not content_type.lower().startswith(_TEXT_TYPES):
        raise SkippedError(Reason.NO_TEXT, f"the page is {content_type[:80]!r}, not text")
    if record.rec_type == "conversion":
        content_type = "text/plain; charset=utf-8"
    identified = warc.get_header("WARC-Identified-Content-Language", "").partition(",")[0]
    return {
        "url": url,
        "timestamp": warc.get_header("WARC-Date"),
        "lang": languages.normalize_hint(identified),
        "response_headers": {"Content-Type": content_type},
        "body": _body(record.content_stream()),
    }


def _finish(record: Any, number: int) -> None:
    """Read a record to its end, since warcio lets one that is cut short pass for whole."""
    while record.raw_stream.read(2**16):
        pass
    if record.length is None or record.raw_stream.limit:
        raise RejectedError(Reason.MALFORMED, f"the archive is cut short in record {number}")


def _body(stream: BinaryIO) -> str:
    body = stream.read(limits.MESSAGE_BYTES + 1)
    if len(body) > limits.MESSAGE_BYTES:
        raise too_large("the page, once decompressed,")
    return base64.b64encode(body).decode()
