"""Saved pages and web archives."""

import math
from collections.abc import Iterator
from io import BytesIO, RawIOBase
from typing import IO, Any, BinaryIO, cast

from wordtide_stream.core import languages
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.pages import prose, sniffing
from wordtide_stream.pages.files.entries import Fields, Numbered, read_whole

_HEADER_BYTES = 2**20


def read_html(stream: BinaryIO) -> Iterator[Numbered]:
    yield None, {"body": _read(stream)}


def read_warc(stream: RawIOBase) -> Iterator[Numbered]:
    """Read the responses of a WARC file, or the texts of a WET file."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    number, source = 0, _Rationed(stream)
    try:
        for number, record in enumerate(WARCIterator(source), 1):
            source.allowance = math.inf
            page: Fields | RejectedError | None
            try:
                page = _page(record)
            except RejectedError as error:
                page = error
            _finish(record, number)
            source.allowance = _HEADER_BYTES
            if page is not None:
                yield number, page
    except (ArchiveLoadFailed, AttributeError) as error:  # AttributeError: a record has no URI
        detail = f"the archive is damaged after record {number}: what follows is not WARC"
        raise RejectedError(Reason.MALFORMED, detail) from error


class _Rationed:
    """Stops warcio's search for the end of a header, whose cost is quadratic in a damaged file."""

    def __init__(self, stream: RawIOBase) -> None:
        self._stream = stream
        self.allowance: float = _HEADER_BYTES

    def read(self, size: int) -> bytes:
        piece = self._stream.read(size) or b""
        self.allowance -= len(piece)
        if self.allowance < 0:
            detail = f"the archive is damaged: a header runs on past {_HEADER_BYTES:,} bytes"
            raise RejectedError(Reason.MALFORMED, detail)
        return piece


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
    if not (status.isdecimal() and len(status) == 3):
        raise SkippedError(Reason.ERROR_PAGE, f"the server answered {status[:20]!r}")
    # Skipping it here means that no video is read in and sent off only to be dropped.
    media_type = (content_type or "text/html").partition(";")[0].strip().lower()
    sniffing.check_response(int(status), media_type if "/" in media_type else "text/plain", url)
    identified = warc.get_header("WARC-Identified-Content-Language", "").partition(",")[0]
    page = {
        "url": url,
        "timestamp": warc.get_header("WARC-Date"),
        "lang": languages.normalize_hint(identified),
    }
    if record.rec_type == "conversion":
        try:
            return page | {"text": _prose(_read(record.raw_stream).decode())}
        except UnicodeError as error:
            raise RejectedError(Reason.MALFORMED, f"the record is not UTF-8: {error}") from None
    return page | {"response_headers": {"Content-Type": content_type}, "body": _payload(record)}


def _payload(record: Any) -> bytes:
    """Return a response's body in one piece, and decompressed."""
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError
    from warcio.bufferedreaders import ChunkedDataReader

    headers = record.http_headers or record.rec_headers
    body, coding = _read(record.raw_stream), headers.get_header("Content-Encoding", "")
    if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    if sniffing.is_html(body):  # Common Crawl's older archives decompress it but keep the header
        return body
    try:
        response = HTTPResponse(BytesIO(body), {"Content-Encoding": coding}, preload_content=False)
        body = _read(cast(IO[bytes], response))
    except DecodeError as error:
        problem = f"the page's Content-Encoding, {coding!r:.80}, is damaged"
        raise RejectedError(Reason.MALFORMED, problem) from error
    if coding and (sniffing.is_binary(body) or sniffing.container(body)):
        problem = f"the page is not text once its Content-Encoding, {coding!r:.80}, is undone"
        raise RejectedError(Reason.MALFORMED, problem)
    return body


def _prose(text: str) -> str:
    """A WET record has every line of text on a page: first its title, and then menus and all."""
    title, *lines = (line.strip() for line in text.strip().split("\n"))
    if title.endswith((".", "。")) or not lines:
        lines.insert(0, title)
    return "\n".join(line for line in lines if prose.is_prose(line) and not prose.is_notice(line))


def _finish(record: Any, number: int) -> None:
    """Read a record to its end, since warcio lets one that is cut short pass for whole."""
    while record.raw_stream.read(2**16):
        pass
    if record.length is None or record.raw_stream.limit:
        raise RejectedError(Reason.MALFORMED, f"the archive is cut short in record {number}")


def _read(stream: IO[bytes]) -> bytes:
    return read_whole(stream, "the page", 'send its "text" instead')
