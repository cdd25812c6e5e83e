"""CSV and its relatives, with a page in each row."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from wordtide.tables import NoHeaderError, header_in, read_rows
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import fields, sniffing
from wordtide_stream.pages.files.entries import Fields, Numbered, bounded_lines

_TIME_OF_DAY = re.compile(r"\d{1,2}:\d\d[:.\d]*(?: ?[AP]M)?", re.IGNORECASE)
_BETWEEN_PARAGRAPHS = re.compile(  # Scrapy joins a list with commas
    r',(?:(?:(?<=[^\W\d]{2}[.!?],)|(?<=[.!?]["”],))(?=["“]?[A-ZÀ-Þ])|(?<=[。！？],)|(?<=</p>,))'
)

csv.field_size_limit(limits.MESSAGE_BYTES)


def is_header(line: str, own_names: fields.OwnNames) -> bool:
    """Tell whether a line can only be a table's header, and not a line of prose."""
    header = header_in(line, partial(fields.has_text, own_names=own_names))
    return header is not None and len(fields.named(header.headings, own_names)) > 1


def read(text: TextIO, own_names: fields.OwnNames) -> Iterator[Numbered]:
    rows = read_rows(bounded_lines(text), partial(fields.has_text, own_names=own_names))
    try:
        for number, _, cells, fault in rows:
            page = _page(fields.renamed(cells, own_names))
            yield number, RejectedError(Reason.MALFORMED, fault) if fault else page
    except NoHeaderError as error:
        detail = f'the table has no column headed "text" or "html": {error}. {fields.NAME_IT}'
        raise RejectedError(Reason.MALFORMED, detail) from None


def _page(row: dict[str, str]) -> Fields:
    """Give a row our own names, under which a bad value is refused and its line reported."""
    if row.get("date") and _TIME_OF_DAY.fullmatch(row.get("time", "")):
        row["time"] = f"{row['date']} {row['time']}"
    page = {"text": ""}
    for field, names in fields.match(row).items():
        if name := next((name for name in names if row[name]), None):
            page[name if name in fields.RARER_TIMES else field] = row[name]
    page["text"] = _BETWEEN_PARAGRAPHS.sub("\n", page["text"])
    if sniffing.has_tags(page["text"]) and not any(map(row.get, fields.PLAIN_TEXTS)):
        page.setdefault("html", page.pop("text"))
    if fields.is_news_please(row) and "lang" in page and not row.get("lang"):  # only a hint
        page |= {"language": page.pop("lang"), "maintext": ""}
    return page
