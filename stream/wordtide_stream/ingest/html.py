"""The main text, title and date of a web page.

turbohtml decodes and parses as a browser does, trafilatura tells the article from what surrounds
it, and htmldate finds the date.
"""

import logging
import re
from datetime import datetime

import htmldate
import trafilatura
import turbohtml
from lxml.html import HtmlElement

from wordtide_stream import languages, limits
from wordtide_stream.ingest import times
from wordtide_stream.ingest.content import Content
from wordtide_stream.rejection import Reason, RejectedError, SkippedError

_NOT_PROSE = "rt, rp, pre, svg, math, style, template, script:not([type='application/ld+json'])"
_BLOCKS = {"p", "item", "cell", "row", "quote", "lb", "div", "list", "head"}
_LAST_DATE = datetime(2100, 1, 1)  # left out, it would be today
_ERROR_TITLE = re.compile(
    r"^(?:error |http (?:status )?)[45]\d\d\b|^[45]\d\d(?:$|\W+(?:error|bad|forbidden|unauth))"
    r"|\b(?:404|page|file)\W+not found|^not found$|internal server error|service (?:\w+ )?unavailable"
    r"|gateway time-?out|too many requests|^access denied|^just a moment\.\.\.|^attention required!"
    r"|página não encontrada|seite nicht gefunden|ページ[がは]見つかりません",
    re.IGNORECASE,
)
_LONGEST_ERROR_PAGE = 1_000

for _library in ("trafilatura", "htmldate"):  # they log as errors what we report as skips
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read(markup: str | bytes, url: str | None = None, charset: str | None = None) -> Content:
    """Read a page. `charset` is what its server declared."""
    document = _parse(markup, charset)
    title = document.select_one("title")
    content = Content("", title=" ".join(title.text.split()) if title else None)
    document.remove(_NOT_PROSE)
    tree = trafilatura.load_html(document.html)
    if tree is None:
        return content
    content.markup_lang = languages.normalize_hint(tree.get("lang"))
    content.text = _main_text(tree)
    if len(content.text) < _LONGEST_ERROR_PAGE and _ERROR_TITLE.search(content.title or ""):
        raise SkippedError(Reason.ERROR_PAGE, "the page's title is an error message")
    date = htmldate.find_date(
        tree, url=url, original_date=True, extensive_search=False, max_date=_LAST_DATE
    )
    content.time = times.parse(date)
    return content


def read_plain(body: str | bytes, charset: str | None = None) -> str:
    """Read a text/plain response, which browsers treat as a page of one `<plaintext>` element."""
    return body if isinstance(body, str) else _parse(b"<plaintext>" + body, charset).text


def _parse(markup: str | bytes, charset: str | None) -> turbohtml.Document:
    return turbohtml.parse(markup, encoding=charset, detect_encoding=True, positions=False)


def _main_text(tree: HtmlElement) -> str:
    """Return the article with a line for each block, and without headings."""
    article = trafilatura.bare_extraction(tree, fast=True, include_comments=False)
    if not isinstance(article, trafilatura.settings.Document):
        return ""
    for element in list(article.body.iter(*_BLOCKS)):
        if element.tag == "head":
            element.clear(keep_tail=True)
        element.text = f"\u2029{element.text or ''}"
        element.tail = f"\u2029{element.tail or ''}"
    blocks = "".join(article.body.itertext()).split("\u2029")
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))
