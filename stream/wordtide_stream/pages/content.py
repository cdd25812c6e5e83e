"""A page as it arrives, and what is known of it once its format no longer matters."""

from typing import Any, TypeAlias

from msgspec import Struct


class Download(Struct):
    """A page from a file or a web archive, whose bytes are decoded where all HTML is."""

    fields: dict[str, Any]
    body: bytes


Message: TypeAlias = bytes | Download


class Content(Struct):
    text: str
    title: str | None = None
    time: float | None = None
    id: str | None = None
    url: str | None = None
    source: str | None = None  # the name that the sender gives, without space around it
    topic: str | None = None
    lang: str | None = None  # the language that the sender states
    topic_is_hint: bool = False  # whether the topic is only what the sender calls a category
    ignored: tuple[str, ...] = ()  # the fields whose values could not be used
    markup_lang: str | None = None  # the language that the page's own HTML claims
    markup_url: str | None = None  # the address that it claims
    is_web_page: bool = False  # whether it is a site's whole page, and not a piece cut from one
