"""A page saved as Markdown. It is passed on as HTML, so that only its prose is learned."""

import re
from collections.abc import Iterator
from typing import TextIO

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import fields
from wordtide_stream.pages.files.entries import Fields, Numbered

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=\w+ ?[:=])(.*?)\n\1 *\n", re.DOTALL)
_SETTING = re.compile(r"^(\w+) ?[:=](.*)", re.MULTILINE)


def read(text: TextIO, own_names: fields.OwnNames) -> Iterator[Numbered]:
    from markdown_it import MarkdownIt

    source = text.read(limits.MARKDOWN_CHARACTERS + 1)
    if len(source) > limits.MARKDOWN_CHARACTERS:
        detail = f"the Markdown is over the limit of {limits.MARKDOWN_CHARACTERS:,} characters"
        raise RejectedError(Reason.TOO_LARGE, f"{detail}: split it")
    page: Fields = {}
    if front := _FRONT_MATTER.match(source):
        page = {name: value.strip(" \"'") for name, value in _SETTING.findall(front[2])}
        source = source[front.end() :]
    html = MarkdownIt().enable("table").render(source)
    yield None, fields.renamed(page, own_names) | {"text": None, "html": html}
