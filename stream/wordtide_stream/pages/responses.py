"""HTTP responses, as scrapy-cluster reports them and as files and web archives hold them."""

import email.message
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from wordtide_stream.core import limits, messages
from wordtide_stream.core.rejection import Reason, SkippedError
from wordtide_stream.pages import sniffing
from wordtide_stream.pages.content import Content


class _Response(Struct):
    encoding: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] | None = None
    status_code: int | Annotated[str, Meta(pattern="^[0-9]{3}$")] | None = None  # a string in XML
    response_headers: dict[str, Any] | None = None

    @property
    def content_type(self) -> str:
        headers = (self.response_headers or {}).items()
        value = next((value for name, value in headers if name.lower() == "content-type"), None)
        value = value[-1] if isinstance(value, list) and value else value
        return str(value or "")[: limits.NAME_CHARACTERS]


def read(members: dict[str, Any], url: str | None, body: str | bytes) -> Content:
    """Read a body by what the other members of its message say about it."""
    from wordtide_stream.pages import html  # plain text never needs the parser

    wanted = {name: members[name] for name in _Response.__struct_fields__ if name in members}
    response = messages.decode(msgspec.json.encode(wanted), _Response)
    header = email.message.Message()
    header["Content-Type"] = response.content_type or "text/html"
    media_type, charset = header.get_content_type(), header.get_content_charset()
    status = response.status_code
    sniffing.check_response(int(status) if isinstance(status, str) else status, media_type, url)

    head = body[: sniffing.HEAD] if isinstance(body, bytes) else body[: sniffing.HEAD].encode()
    if name := "binary" if sniffing.is_binary(head) else sniffing.other_format(head):
        raise SkippedError(Reason.NO_TEXT, f"the page is {name}, though served as {media_type}")
    if media_type == "text/plain" and not sniffing.is_html_document(head):
        content = Content(html.read_plain(body, response.encoding or charset))
    else:
        content = html.read(body, url, response.encoding or charset)
    content.is_web_page |= status is not None or bool(response.content_type)
    return content
