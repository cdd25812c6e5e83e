"""HTTP responses, as scrapy-cluster reports them and as web archives are passed on."""

import base64
import email.message
import re
import zlib
from collections.abc import Callable
from io import BytesIO
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from wordtide_stream.core import limits, messages
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.formats import sniffing
from wordtide_stream.formats.streams import zstd
from wordtide_stream.ingest.content import Content

_PLAIN = "text/plain"
_TAG = re.compile(r"<[!/a-zA-Z]|&#?\w{1,30};")
_NOT_CODINGS = re.compile(r"identity|none|binary|[78]bit|utf-?8|iso-8859-1|")  # a common mix-up
_MOST_CODINGS = 3
_LIMIT = limits.MESSAGE_BYTES


class _Response(Struct):
    body: str | list[str] | None = None  # text, or bytes in base64
    encoding: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] | None = None
    status_code: int | Annotated[str, Meta(pattern="^[0-9]{3}$")] | None = None  # a string in XML
    response_headers: dict[str, Any] | None = None

    def header(self, wanted: str) -> str:
        headers = (self.response_headers or {}).items()
        value = next((value for name, value in headers if name.lower() == wanted), None)
        value = value[-1] if isinstance(value, list) and value else value
        return str(value or "")[: limits.NAME_CHARACTERS]


def read(members: dict[str, Any], url: str | None, text: str | None) -> Content:
    """Read a response. `text` is what the message has by any name, for want of a plain `body`."""
    from wordtide_stream.ingest import html  # plain text never needs the parser

    wanted = {name: members[name] for name in _Response.__struct_fields__ if name in members}
    response = messages.decode(msgspec.json.encode(wanted), _Response)
    header = email.message.Message()
    header["Content-Type"] = response.header("content-type") or "text/html"
    media_type, charset = header.get_content_type(), header.get_content_charset()
    status = response.status_code
    sniffing.check_response(int(status) if isinstance(status, str) else status, media_type, url)

    body: str | bytes = response.body if isinstance(response.body, str) else text or ""
    try:
        body = base64.b64decode(body, validate=True)
    except ValueError:
        assert isinstance(body, str)
        if not response.header("content-type") and not _TAG.search(body):
            media_type = _PLAIN  # it is only a text that was called `body`
    else:
        body = _decoded(body, response.header("content-encoding"))

    head = body[: sniffing.HEAD] if isinstance(body, bytes) else body[: sniffing.HEAD].encode()
    if name := "binary" if sniffing.is_binary(head) else sniffing.other_format(head):
        raise SkippedError(Reason.NO_TEXT, f"the page is {name}, though served as {media_type}")
    if media_type == _PLAIN and not sniffing.is_html_document(head):
        content = Content(html.read_plain(body, response.encoding or charset))
    else:
        content = html.read(body, url, response.encoding or charset)
    content.is_web_page |= status is not None or bool(response.header("content-type"))
    return content


def _decoded(body: bytes, header: str) -> bytes:
    """Undo a `Content-Encoding`. Some crawlers have done so, but left the header in place."""
    codings = [coding.strip() for coding in header.lower().split(",")]
    if len(codings) > _MOST_CODINGS:
        raise RejectedError(
            Reason.TOO_LARGE, f"the page has over {_MOST_CODINGS} Content-Encodings"
        )
    for coding in reversed(codings):
        if not body or _NOT_CODINGS.fullmatch(coding):
            continue
        try:
            body = _DECODERS[coding](body)
        except (KeyError, ValueError) as error:
            if sniffing.is_html(body) or (coding in _GZIP and not sniffing.is_binary(body)):
                return body
            problem = (
                "is damaged" if coding in _DECODERS else f"is not one of {', '.join(_DECODERS)}"
            )
            detail = f"the page's Content-Encoding, {coding!r}, {problem}"
            raise RejectedError(Reason.MALFORMED, detail) from error
        if len(body) > _LIMIT:
            detail = f"the page, once decompressed, is over the limit of {_LIMIT:,} bytes"
            raise RejectedError(Reason.TOO_LARGE, f'{detail}: send its "text" instead')
    return body


def _inflate(body: bytes) -> bytes:
    """Servers mean three things by `deflate`: with gzip's header, with zlib's, or with none."""
    wrapped = body.startswith(b"\x1f\x8b") or (
        body[0] % 16 == 8 and int.from_bytes(body[:2]) % 31 == 0
    )
    inflater = zlib.decompressobj(32 + zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)
    try:
        page = inflater.decompress(body, _LIMIT + 1)
    except zlib.error as error:
        raise ValueError from error
    if not (wrapped or len(page) > _LIMIT or (inflater.eof and not inflater.unused_data)):
        raise ValueError
    return page


def _unbrotli(body: bytes) -> bytes:
    import brotli

    decompressor = brotli.Decompressor()
    try:
        page: bytes = decompressor.process(body, output_buffer_limit=_LIMIT + 1)
    except brotli.error as error:
        raise ValueError from error
    if len(page) <= _LIMIT and not decompressor.is_finished():
        raise ValueError
    return page


def _unzstd(body: bytes) -> bytes:
    try:
        page: bytes = zstd.open(BytesIO(body)).read(_LIMIT + 1)
    except (zstd.ZstdError, EOFError) as error:
        raise ValueError from error
    return page


_GZIP = ("gzip", "x-gzip", "deflate")
_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    **dict.fromkeys(_GZIP, _inflate),
    "br": _unbrotli,
    "zstd": _unzstd,
}
