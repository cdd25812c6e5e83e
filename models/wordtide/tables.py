"""Reads CSV and its relatives as people save them: any usual delimiter, titles, empty rows."""

import csv
import gzip
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from wordtide._errors import WordtideError

__all__ = ["Header", "NoHeaderError", "Row", "header_in", "load_rows", "read_rows"]

IsHeader: TypeAlias = Callable[[list[str]], bool]
"""Given a line's cells, in lower case with `_` for spaces, tells whether they are the headings."""

_DELIMITERS = "\t,;|"
_FIRST_DELIMITER = re.compile(r'\s*+(?:(?:"[^"]*+")++|(?!"))[^,;|]*+([,;|])')
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 20  # lines, since titles and notes may stand above it
_LONGEST_HEADER = 100_000


class NoHeaderError(WordtideError):
    """None of a table's first lines is its header.

    >>> list(read_rows(["name,age"], lambda headings: "text" in headings))
    Traceback (most recent call last):
    wordtide.tables.NoHeaderError: its first line is 'name,age'
    """


class Header(NamedTuple):
    """The headings of a table, and what separates them.

    >>> header_in("Word; Heard as", lambda headings: "word" in headings)
    Header(headings=['word', 'heard_as'], delimiter=';')
    """

    headings: list[str]
    delimiter: str


class Row(NamedTuple):
    """A row that is not empty.

    >>> next(read_rows(["", "事由, 理由,"]))
    Row(line=2, cells=['事由', '理由'], fields={}, fault='')
    """

    line: int
    """Where it starts, counting from 1."""
    cells: list[str]
    """Without the space around each, or empty ones at the end."""
    fields: dict[str, str]
    """A cell for every heading, if the table has a header."""
    fault: str = ""
    """Why the row cannot be read, if it cannot."""


def header_in(line: str, is_header: IsHeader) -> Header | None:
    """Return the header that a line is, if it is one."""
    for delimiter in _DELIMITERS:
        headings = _headings(_split(line[:_LONGEST_HEADER], delimiter))
        if is_header(headings):
            return Header(headings, delimiter if len(headings) > 1 else _NO_DELIMITER)
    return None


def read_rows(lines: Iterable[str], is_header: IsHeader | None = None) -> Iterator[Row]:
    """Yield the rows under a table's header. A row that cannot be read has a `fault`.

    Without `is_header` the table is a plain list: each line is a row, and `#` starts a comment.

    >>> lines = ["My list", "Word;Label", "友達;appropriate", ";"]
    >>> [row.fields for row in read_rows(lines, lambda headings: "word" in headings)]
    [{'word': '友達', 'label': 'appropriate'}]
    """
    if is_header is None:
        yield from _listed(lines)
        return
    lines, first = iter(lines), ""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        if header := header_in(line, is_header):
            yield from _under(header, number, lines)
            return
        first = first or line.strip()
    raise NoHeaderError(f"its first line is {first[:80]!r}")


def load_rows(
    path: str | os.PathLike[str], is_header: IsHeader | None = None, *, encoding: str = "UTF-8"
) -> list[Row]:
    """Return all the rows of a file, which may be gzipped, or raise at the first fault."""
    opener = gzip.open if Path(path).suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            rows = list(read_rows((line.removeprefix("\ufeff") for line in file), is_header))
    except (UnicodeError, csv.Error, gzip.BadGzipFile, EOFError) as error:
        raise WordtideError(f"{path} cannot be read as {encoding} text: {error}") from error
    for row in rows:
        if row.fault:
            raise WordtideError(f"{path}, line {row.line}: {row.fault}")
    return rows


def _listed(lines: Iterable[str]) -> Iterator[Row]:
    """Divide each row like the one before if it fits, else by tabs, else by its first delimiter."""
    numbered = enumerate(lines, 1)
    delimiter, count = ",", 0
    for number, line in numbered:
        if line.lstrip(' \t"').startswith("#"):
            continue
        if not count or line.count(delimiter) != count:
            first = _FIRST_DELIMITER.match(line)
            delimiter = "\t" if "\t" in line else first[1] if first else ","
            count = line.count(delimiter)
        row = chain([line], (more for _, more in numbered))  # A quoted cell may have several lines.
        try:
            cells = next(csv.reader(row, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            yield Row(number, [], {}, f"the row is not CSV: {error}: check its quotes")
            continue
        if cells := _trimmed(cells):
            yield Row(number, cells, {})


def _under(header: Header, header_line: int, lines: Iterator[str]) -> Iterator[Row]:
    headings, delimiter = header
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = header_line + rows.line_num + 1
        try:
            cells = _trimmed(next(rows))
        except StopIteration:
            return
        except csv.Error as error:
            fault = f"the row, up to line {header_line + rows.line_num}, is not CSV: {error}"
            yield Row(number, [], {}, f"{fault}: check its quotes")
            continue
        padded = cells + [""] * (len(headings) - len(cells))
        if len(cells) > len(headings):
            fault = f"the row has {len(cells)} cells and the header has {len(headings)}"
            yield Row(
                number, cells, {}, f"{fault}: put quotes around text that holds {delimiter!r}"
            )
        elif sorted(repeated := _headings(padded)) == sorted(headings):
            headings = repeated  # Files that were joined repeat the header, in any order.
        elif cells:
            yield Row(number, cells, dict(zip(headings, padded, strict=True)))


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _headings(cells: list[str]) -> list[str]:
    return [cell.strip().strip('\ufeff"').lower().replace(" ", "_") for cell in cells]
