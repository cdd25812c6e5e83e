"""Decide what a page has to teach, and make the record that teaches it."""

import hashlib
import re
from collections.abc import Collection

from wordtide import japanese
from wordtide_stream.core import languages, limits, messages
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.rejection import Reason, SkippedError
from wordtide_stream.log.records import Document
from wordtide_stream.pages import crawlers, naming, repeats
from wordtide_stream.pages.content import Content, Message
from wordtide_stream.pages.fields import OwnNames

_LETTER = re.compile(r"[^\W\d_]")


def prepare(
    message: Message,
    *,
    lang: str | None = None,
    only: Collection[str] | None = None,
    own_names: OwnNames | None = None,
) -> Document:
    """Turn a message from the pages topic into a log record.

    `lang` is for a page that names no language, and `only` lists the languages that are wanted.
    Raises SkippedError if there is nothing to learn, and RejectedError if the sender should
    mend the message.
    """
    content = crawlers.read(message, own_names)
    text = content.text.removeprefix("\ufeff").strip().replace("\xa0", " ")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _LETTER.search(text):
        raise SkippedError(Reason.NO_TEXT, "the page has no words")

    lang = content.lang or lang or _identify(content)
    _check_wanted(lang, only)
    # A headline's nouns tell the topic of a Japanese page. Elsewhere its capitals mislead.
    if lang == JAPANESE and content.title and not text.startswith(content.title):
        text = f"{content.title}\n{text}"
    host = naming.host_of(content.url) if content.url else None
    source = naming.source_of(content.source, host)
    if source is None and (content.is_web_page or content.markup_url):
        host = naming.host_of(content.markup_url or "")
        source = naming.claimed_source(host)
    topic = messages.normal_topic(content.topic)
    scope = f"{lang} {topic}" if lang == JAPANESE and not content.topic_is_hint else lang
    text, sketch = repeats.sift(text, scope) if source else (text, b"")
    return Document(
        lang=lang,
        fingerprint=_fingerprint(lang, topic, text),
        time=content.time,
        topic=topic,
        topic_is_hint=content.topic_is_hint,
        ignored=content.ignored,
        id=content.id[: limits.ID_CHARACTERS] if content.id else None,
        text=text[: limits.JAPANESE_CHARACTERS] if lang == JAPANESE else text,
        analysis=japanese.analyze(text) if lang == JAPANESE else None,
        url=content.url and content.url[: limits.ID_CHARACTERS],
        host=host,
        source=source,
        sketch=sketch,
    )


def _identify(content: Content) -> str:
    """Identify the language from the text, since `<html lang>` is often left from a template."""
    if content.markup_lang and content.markup_lang not in languages.IDENTIFIABLE:
        return content.markup_lang
    return languages.identify(content.text)


def _check_wanted(lang: str, only: Collection[str] | None) -> None:
    if lang == languages.UNKNOWN:
        raise SkippedError(Reason.OTHER_LANGUAGE, 'the language is not recognised: give "lang"')
    if only and lang not in only:
        wanted = ", ".join(sorted(only))
        raise SkippedError(Reason.OTHER_LANGUAGE, f"the page is in {lang}, not in {wanted}")
    if lang != JAPANESE and not languages.has_case(lang):
        raise SkippedError(Reason.OTHER_LANGUAGE, f"the page is in {lang}, which has no capitals")


def _fingerprint(lang: str, topic: str | None, text: str) -> int:
    digest = hashlib.sha256(f"{lang}\0{topic or ''}\0{text}".encode()).digest()
    return int.from_bytes(digest[:8])
