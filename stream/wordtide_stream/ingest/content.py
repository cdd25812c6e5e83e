"""What is known of a page once its format no longer matters."""

from msgspec import Struct


class Content(Struct):
    text: str
    title: str | None = None
    time: float | None = None
    id: str | None = None
    url: str | None = None
    source: str | None = None  # as the sender names it, without space around it
    topic: str | None = None
    lang: str | None = None  # as the sender states it
    topic_is_hint: bool = False  # if it is only what the sender calls a category
    ignored: tuple[str, ...] = ()  # the fields whose values could not be used
    markup_lang: str | None = None  # as the page's own HTML claims it
    markup_url: str | None = None  # likewise
    is_web_page: bool = False  # a site's whole page, and not a piece that its sender cut out
