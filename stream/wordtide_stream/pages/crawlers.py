"""The messages that crawlers send: JSON under any usual field names, and bare HTML."""

import base64
import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from wordtide_stream.core import languages, limits, messages
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.pages import fields, responses, sniffing, times
from wordtide_stream.pages.content import Content, Download, Message

_Label = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] | None
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*[{\[]")
# scrapy-cluster can be set to send each `body` like this, and its messages do not say so.
_BASE64 = re.compile(r"(?=.)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_SEVERAL = re.compile("trailing characters|got `array`")  # msgspec's words for JSON Lines and lists
_NOT_A_FILE = "A message is one page, uncompressed: give files to `wordtide feed` or `learn`"
_CRAWL_TIMES = ("timestamp", "date_download", "date_modified")


class Page(Struct, omit_defaults=True):
    """A page to learn from. It needs `text` or `html`, and the rest is optional."""

    text: str | None = None
    html: str | None = None
    id: str | int | float | None = None
    url: str | None = None
    title: str | None = None
    time: str | float | None = None
    lang: _Label = None
    topic: _Label = None
    source: _Label = None


class _Sent:
    """The value of each field in a message, whichever of its names the sender used.

    A bad value under one of our own names is the sender's mistake, and is refused. Any other name
    may mean something else to its sender, and so may `source`: there a bad value is ignored.
    """

    def __init__(self, raw: dict[str, Any]) -> None:
        self.values: dict[str, Any] = {}
        self.keys: dict[str, str] = {}
        self.ignored: list[str] = []
        for field, keys in fields.match(raw).items():
            for key in keys:
                if self._take(field, key, raw[key]):
                    break

    def _take(self, field: str, key: str, raw: object) -> bool:
        try:
            value = _checked(field, fields.value(field, raw), ours=key == field)
        except RejectedError as error:
            if key == field != "source" and not isinstance(error, times.UnknownZoneError):
                raise
            if field not in ("text", "html", *self.ignored):
                self.ignored.append(field)
            return False
        if value is not None:
            self.values[field], self.keys[field] = value, key
        return not fields.is_blank(value)


def read(message: Message, own_names: fields.OwnNames | None = None) -> Content:
    """Read a message in any of the formats."""
    if isinstance(message, Download):
        sent = _Sent(raw := message.fields)
        content = _read_text(sent, raw, message.body)
    else:
        messages.check_size(len(message))
        if not _JSON.match(message):
            return _read_bare(message)
        sent = _Sent(raw := _members(message, own_names or {}))
        content = _read_text(sent, raw, fields.value("text", raw.get("body")))

    said = sent.values.get
    content.url, content.source, content.topic = said("url"), said("source"), said("topic")
    content.id = content.url if said("id") in (None, "") else str(said("id"))
    content.title = said("title") or content.title
    if "time" in sent.keys and (content.time is None or sent.keys["time"] not in _CRAWL_TIMES):
        content.time = said("time")
    content.lang = said("lang")
    if content.lang and sent.keys["lang"] != "lang" and fields.is_news_please(raw):
        content.lang = _confirmed(content.lang, content.text)
    content.topic_is_hint = sent.keys.get("topic", "topic") != "topic"
    content.ignored = tuple(sent.ignored)
    return content


def _members(message: bytes, own_names: fields.OwnNames) -> dict[str, Any]:
    try:
        return fields.renamed(messages.decode(message, dict[str, Raw]), own_names)
    except RejectedError as error:
        if _SEVERAL.search(error.detail):
            raise RejectedError(error.reason, f"{error.detail}. {_NOT_A_FILE}") from error
        raise


def _checked(field: str, value: Any, ours: bool) -> Any:
    if value is None or (
        isinstance(value, str) and field in ("text", "html", "id", "url", "title")
    ):
        return value
    try:
        msgspec.convert({field: value}, Page)
    except msgspec.ValidationError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    if field == "time":  # under another name, a small number is no count of seconds since 1970
        return times.parse(value if ours else str(value))
    if field == "lang":
        return _language(value)
    return (value.strip() or None) if isinstance(value, str) else value


def _language(code: str) -> str | None:
    if code.strip().lower() in ("", languages.UNKNOWN):
        return None
    try:
        return languages.normalize(code)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error


def _confirmed(claimed: str, text: str) -> str:
    """news-please takes `language` from `<html lang>`, which is often left from a template."""
    found = languages.identify(text) if claimed in languages.IDENTIFIABLE else claimed
    return claimed if found == languages.UNKNOWN else found


def _read_bare(message: bytes) -> Content:
    if sniffing.is_media(message):
        raise SkippedError(Reason.NO_TEXT, "the message is an image, a PDF or the like")
    if name := sniffing.other_format(message):
        raise RejectedError(Reason.MALFORMED, f"the message is {name}. {_NOT_A_FILE}")
    if not sniffing.is_html(message):
        raise RejectedError(
            Reason.MALFORMED,
            f"the message is neither a JSON object nor HTML: it starts with {message[:20]!r}. "
            f"{_NOT_A_FILE}",
        )
    return _read_html(message)


def _read_text(sent: _Sent, raw: dict[str, Any], body: object) -> Content:
    text, html, url = (sent.values.get(field) for field in ("text", "html", "url"))
    if not raw.keys() & {"text", "html", "maintext"}:
        if isinstance(body, str) and _BASE64.fullmatch(body):
            body = base64.b64decode(body)
        if isinstance(body, bytes) or raw.keys() & {"status_code", "response_headers"}:
            given = body if isinstance(body, str | bytes) else html or text or ""
            return responses.read(raw, url, given)
    may_be_markup = sent.keys.get("text") not in fields.PLAIN_TEXTS
    if html and (not text or may_be_markup):
        return _read_html(html, url)
    if text is None and html is None and "maintext" not in raw:
        unusable = fields.match(raw).get("text", ())
        raise fields.no_text("the page", (name for name in raw if name not in unusable))
    if text and (sniffing.is_markup_in_text(text) or (may_be_markup and sniffing.has_tags(text))):
        return _read_html(text, url)
    return Content(text or "")


def _read_html(markup: str | bytes, url: str | None = None) -> Content:
    from wordtide_stream.pages import html  # plain text never needs the parser

    return html.read(markup, url)
