"""Finds the article in a web page. trafilatura picks the text, and only its prose is kept."""

import re

import trafilatura
from trafilatura.settings import use_config
from turbohtml import Document, Element, PlainText, Text, parse

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import prose

_UNSEEN = "script, style, template, svg, button, nav, figcaption, rt, rp, [role=tooltip]"
# These would teach wrong capitals. They are dropped last, since trafilatura finds its way by them.
_NOT_PROSE = "h1, h2, h3, h4, h5, h6, pre"
# Old pages never close these, and a parser then opens them again in every paragraph.
_TYPEFACES = "b, big, code, em, font, i, nobr, rb, ruby, s, small, strike, strong, tt, u"
# These may be a "Read more:" line, or a card of links that pops up in the middle of a sentence.
_LINK_HOLDERS = "p span:has(> a + a + a), p:has(> a:only-child)"
_LONGEST_LEAD_IN = 30  # characters
_LAYOUT = "table, thead, tbody, tr, td, th, blockquote"  # made into <div>, to add no symbols
_FEW_LINES = 3  # a page with no prose is kept whole if it has at most this many lines
_UNSPACED = "[\u3000-\u9fff\uff00-\uffef]"
_WRAP_IN_UNSPACED = re.compile(rf"\n(?<={_UNSPACED}\n)\s*+(?={_UNSPACED})")

# Below this size, trafilatura would give up and return all of a page's text on one line.
_CONFIG = use_config()
_CONFIG["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"


def main_text(document: Document, *, whole_page: bool) -> str:
    """Return the article with a line for each block and no headings. This uses up the document.

    If it is not a `whole_page`, its sender has already cut the article out.
    """
    _prune(document)
    markup = _one_line(document.html)
    unwanted = {"", *(_one_line(element.text) for element in document.select(_NOT_PROSE))}
    if whole_page:
        text = trafilatura.extract(markup, fast=True, include_comments=False, config=_CONFIG) or ""
    else:
        text = parse(markup).to_text(PlainText(bullet=""))
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line not in unwanted and not prose.is_notice(line)]
    if not (places := [place for place, line in enumerate(lines) if prose.is_prose(line)]):
        return "\n".join(lines if len(lines) <= _FEW_LINES else filter(prose.is_phrase, lines))
    within = lines[places[0] : places[-1] + 1]
    return "\n".join(line for line in within if prose.is_prose(line) or prose.is_phrase(line))


def too_large(problem: str) -> RejectedError:
    return RejectedError(Reason.TOO_LARGE, f'the HTML {problem}: send its "text" instead')


def _one_line(text: str) -> str:
    """Close up white space. A line end between two Japanese characters stands for none."""
    return " ".join(_WRAP_IN_UNSPACED.sub("", text).split())


def _prune(document: Document) -> None:
    """Take out what would cut a word or a sentence, and check that the rest is of a sane shape."""
    for element in document.select("ruby, rb"):  # space sets a word's characters apart in these
        for child in element.children:
            if isinstance(child, Text) and (child.data.isspace() or not child.data.isascii()):
                child.data = child.data.strip()
    document.remove(_UNSEEN).strip_tags(_TYPEFACES)
    level = [document.root] if document.root is not None else []
    for _ in range(limits.HTML_DEPTH):
        if any(len(element.attrs) > limits.HTML_ATTRIBUTES for element in level):
            raise too_large(f"has an element with more than {limits.HTML_ATTRIBUTES} attributes")
        level = [child for each in level for child in each.children if isinstance(child, Element)]
    if level:
        raise too_large(f"nests elements more than {limits.HTML_DEPTH} deep")
    for element in document.select(_LINK_HOLDERS):
        own = sum(len(each.data.strip()) for each in element.children if isinstance(each, Text))
        if own < min(len(element.text) / 3, _LONGEST_LEAD_IN if element.tag == "p" else 1):
            element.extract()
    for element in document.select(_LAYOUT):
        element.tag = "div"
