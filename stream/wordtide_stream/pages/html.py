"""The main text, title and date of a web page, which turbohtml decodes and parses as a browser."""

import re
from datetime import date
from html import escape

import turbohtml
import webencodings
from turbohtml.extract import DateExtraction, dates

from wordtide_stream.core import languages, limits
from wordtide_stream.core.rejection import Reason, SkippedError
from wordtide_stream.pages import article, sniffing, times
from wordtide_stream.pages.content import Content

# Without `max_date`, turbohtml would refuse dates after today, so results would vary by the day.
_PUBLISHED = DateExtraction(original=True, extensive_search=False, max_date=date(2100, 1, 1))
_LONGEST_TITLE = 300
_LONGEST_ERROR_PAGE = 1_000
_ERROR_TITLE = re.compile(
    r"^(?:error|http(?: status)?) [45]\d\d\b|^[45]\d\d(?:$|\W+(?:error|bad|forbidden|unauthor))"
    r"|\b(?:404|page|file)\W+not found|^not found$|internal server error|gateway time-?out"
    r"|service (?:temporarily )?unavailable|too many requests|^access denied|^just a moment\.\.\."
    r"|página não encontrada|seite nicht gefunden|ページ[がは]見つかりません",
    re.IGNORECASE,
)


def read(markup: str | bytes, url: str | None = None, charset: str | None = None) -> Content:
    """Read a page. `charset` is what its server declared."""
    tags = markup.count("<") if isinstance(markup, str) else markup.count(b"<")
    if tags > limits.HTML_TAGS:
        raise article.too_large(f"has {tags:,} tags, and the limit is {limits.HTML_TAGS:,}")
    document = _parse(markup, charset)
    title, root = document.select_one("head > title"), document.root
    picture = document.select_one("head > meta[property='og:image']")
    addresses = [url, picture.attr("content") if picture is not None else None]
    source = markup if isinstance(markup, str) else document.html
    canonical = document.select_one("link[rel~='canonical' i][href]")
    shared = document.select_one("meta[property='og:url'][content]")
    claimed = canonical.attr("href") if canonical is not None else None
    whole_page = isinstance(markup, bytes) or sniffing.has_document_tags(markup)
    content = Content(
        markup_url=claimed or (shared.attr("content") if shared is not None else None),
        is_web_page=whole_page,
        title=" ".join(title.text[:_LONGEST_TITLE].split()) if title is not None else None,
        markup_lang=languages.normalize_hint(root.attr("lang") if root is not None else None),
        text=article.main_text(document, whole_page=whole_page),
    )
    if len(content.text) < _LONGEST_ERROR_PAGE and _ERROR_TITLE.search(content.title or ""):
        raise SkippedError(Reason.ERROR_PAGE, "the page's title is an error message")
    content.time = _published(source, addresses)
    return content


def read_plain(body: str | bytes, charset: str | None = None) -> str:
    """Read a text/plain response, which is to a browser one `<plaintext>` element."""
    return body if isinstance(body, str) else _parse(b"<plaintext>" + body, charset).text


def _parse(markup: str | bytes, charset: str | None) -> turbohtml.Document:
    # Unknown labels are ignored.
    label = charset if charset and webencodings.lookup(charset) else None
    return turbohtml.parse(markup, encoding=label, detect_encoding=True, positions=False)


def _published(markup: str, addresses: list[str | None]) -> float | None:
    """Return the day in a page's metadata, or else in its address or that of its picture."""
    links = (
        f'<link rel=canonical href="{escape(address[: limits.ID_CHARACTERS])}">'
        for address in filter(None, addresses)
    )
    found = next(filter(None, (dates(each, _PUBLISHED) for each in (markup, *links))), None)
    return times.parse(found.date) if found else None
