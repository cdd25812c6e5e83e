"""Glossaries as people keep them: a spelling a line, or a table saved from a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import dropwhile, takewhile
from operator import not_
from statistics import fmean
from typing import NamedTuple

from wordtide.tables import Row, header_in, read_rows
from wordtide_stream.core.rejection import Reason, RejectedError

# Headings, without `_` or `-`, a number or a plural's s. Of a row's spellings the first one counts.
_SPELLING = ("displaya", "spelling", "correct", "term", "word", "phrase", "name", "entry")
_HEARD_AS = ("hearda", "heard", "misheard", "mishearda", "soundslike", "alia", "aliase", "variant")
_LANGUAGE = ("lang", "language")
_IGNORED = ("note", "comment", "category", "type", "description", "definition", "ipa", "id")
_KNOWN = {*_SPELLING, *_HEARD_AS, *_LANGUAGE, *_IGNORED, "glossary"}

_HEADER_WITHIN = 20  # lines
_PADDING = ',;| \t\n"'
_TITLE_LINES = 3
_MOST_COLUMNS = 64  # without a header
_COMMENT = re.compile(r'\s*#(?:\s|$)|"?sep=')  # not #MeToo, but also Excel's `sep=;`
_DELIMITER = re.compile(r"[,;|](?<!\d,(?=\d))")  # not that of 1,000
_SURELY_A_ROW = re.compile(rf'^"[^"]*"\s*$|"[,;|]|\S\t|{_DELIMITER.pattern}(?! )')
_SEVERAL_CELLS = re.compile(rf"\t|{_DELIMITER.pattern}(?! )")
_FILLED = re.compile(r'[^,;|\s"=_-]')  # unlike an empty row, or a rule under a title
_TITLE = re.compile(r":$|\b(?:glossary|vocabulary|spellings|names)\b", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"[,;|\n]")
_ALIKE = 0.35  # how much a spelling and its mishearing have in common, where notes have 0.2
_ADVICE = "give it a first line such as `spelling,heard_as`"


class Entry(NamedTuple):
    line: int
    spelling: str
    heard_as: tuple[str, ...] = ()
    glossary: str = ""
    lang: str = ""


class Glossary(NamedTuple):
    entries: list[Entry]
    remark: str = ""
    """What had to be assumed, or was left out."""


def read(text: str, *, table: bool = False) -> Glossary:
    """Read a whole file. `table` says that its name is a table's."""
    text = text.lstrip("\ufeff").replace("\N{NO-BREAK SPACE}", " ")
    lines = ["\n" if _COMMENT.match(x) else f"{x}\n" for x in text.splitlines()]
    filled = [n for n, line in enumerate(lines) if _FILLED.search(line)]
    for is_header, candidates in (
        (_is_surely_a_header, filled[:_HEADER_WITHIN]),
        (_opens_a_table, filled[:1]),
        (_opens_a_table, _under_a_title(lines, filled)),
    ):
        for n in candidates:
            if header := header_in(lines[n], is_header):
                entries = list(_headed(header.headings, lines, n))
                return Glossary(entries, _left_out(header.headings, n + 1, titled=n > filled[0]))
    if not _has_title(lines, filled):
        return _headless(lines, table)
    entries, remark = _headless(["\n"] * filled[1] + lines[filled[1] :], table)
    return Glossary(entries, f"{_left_out([], filled[1] + 1, titled=True)} {remark}".strip())


def _under_a_title(lines: list[str], filled: list[int]) -> list[int]:
    """Return the places of the lines that follow a title of one line, or of a few and a gap."""
    titles = takewhile(lambda n: _is_one_cell(lines[n]), filled[:_TITLE_LINES])
    pairs = zip(titles, filled[1:], strict=False)
    return [n for above, n in pairs if above == filled[0] or n > above + 1]


def _is_one_cell(line: str) -> bool:
    return not _SEVERAL_CELLS.search(line.strip(_PADDING))


def _has_title(lines: list[str], filled: list[int]) -> bool:
    """Tell whether a file with no header opens with a title. Refuse it if that is in doubt."""
    if len(filled) < 2 or not _is_one_cell(lines[filled[0]]):
        return False
    if _TITLE.search(first := lines[filled[0]].strip(_PADDING)):
        return True
    rest = filled[1:]
    before_the_only_gap = rest[0] > filled[0] + 1 and rest[-1] - rest[0] < len(rest)
    above_a_full_table = not any(_is_one_cell(lines[n]) for n in rest)
    if len(rest) < 2 or not (before_the_only_gap or above_a_full_table):
        return False
    opening, _, others = first.partition(" ")
    if opening[0].isupper() and others.islower():  # "Evening news", which few names are like
        return True
    raise _malformed(
        f"line {filled[0] + 1}, {first[:80]!r}, may be a title or a spelling: put `# ` before a "
        f"title, or else {_ADVICE}"
    )


def _left_out(headings: list[str], line: int, *, titled: bool) -> str:
    remarks = [f"The table starts at line {line}: what is above it is left out."] * titled
    if unread := [heading for heading in headings if heading and _kind(heading) not in _KNOWN]:
        names = ", ".join(map(repr, unread))[:200]
        remarks.append(f"These columns are not read: {names}. Mishearings go under `heard_as`.")
    return " ".join(remarks)


def _kind(heading: str) -> str:
    return re.sub(r"[\W\d_]", "", heading).removesuffix("s")


def _opens_a_table(headings: list[str]) -> bool:
    return headings != ["word"] and any(_kind(heading) in _SPELLING for heading in headings)


def _is_surely_a_header(headings: list[str]) -> bool:
    known = _KNOWN.intersection(map(_kind, headings))
    return "spelling" in known or (len(known) > 1 and _opens_a_table(headings))


def _headed(headings: list[str], lines: list[str], start: int) -> Iterator[Entry]:
    kinds = list(map(_kind, headings))
    for row in read_rows(lines[start:], headings.__eq__):
        cells = [(kind, cell) for kind, cell in zip(kinds, row.cells, strict=False) if cell]
        named, line = dict(cells), start + row.line
        spelling = next((named[kind] for kind in _SPELLING if kind in named), "")
        if row.fault or not spelling:
            raise _malformed(f"line {line}: {row.fault or 'the row has no spelling'}")
        heard_as = _split(cell for kind, cell in cells if kind in _HEARD_AS)
        if "displaya" in kinds:  # Amazon's vocabularies, which write a hyphen for a space
            said = [*heard_as, *[named.get("phrase", spelling)] * ("displaya" in named)]
            heard_as = tuple(words.replace("-", " ") for words in said)
            spelling = named.get("displaya") or spelling.replace("-", " ")
        lang = next((named[kind] for kind in _LANGUAGE if kind in named), "")
        yield Entry(line, spelling, heard_as, named.get("glossary", ""), lang)


def _headless(lines: list[str], table: bool) -> Glossary:
    """Tell "QuorVex, cortex" from "Crosby, Stills & Nash", and mishearings from notes."""
    listed = [Entry(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()]
    spellings = [entry.spelling for entry in listed]
    table = table or any(map(_SURELY_A_ROW.search, spellings))
    divided = list(filter(_DELIMITER.search, spellings))
    if not (table or divided):
        return Glossary(listed)
    rows = list(_rows(lines))
    columns = range(1, max((len(row.cells) for row in rows), default=0))
    if len(columns) >= _MOST_COLUMNS:
        raise _malformed(f"a row has over {_MOST_COLUMNS} cells: put each spelling on its own line")
    heard = [column for column in columns if _holds_mishearings(rows, column)]
    entries = [
        Entry(line, cells[0], _split(cells[n] for n in heard if n < len(cells)))
        for line, cells, *_ in rows
    ]
    if heard and (table or all(words.islower() for entry in entries for words in entry.heard_as)):
        if _is_reversed(entries):
            raise _malformed(f"the spellings do not seem to be in the first column: {_ADVICE}")
        numbers = " and ".join(str(n + 1) for n in heard)
        return Glossary(entries, f"With no header, column {numbers} is taken for `heard_as`.")
    if table:
        remark = f"Only the first column is read, from the first row on. Otherwise, {_ADVICE}."
        return Glossary(entries, remark * bool(columns))
    if len(divided) == len(listed) > 1:
        raise _malformed(
            f"{divided[0][:80]!r} may be a row or one spelling: {_ADVICE}, or just `spelling`"
        )
    return Glossary(listed, f"Each line is one spelling, also {divided[0][:80]!r}.")


def _rows(lines: list[str]) -> Iterator[Row]:
    def rows_cut_by(delimiter: str) -> int:
        return sum(delimiter in re.sub(r'"[^"]*"|\d,\d', "", line) for line in lines)

    delimiter = "\t" if rows_cut_by("\t") else max(";,|", key=rows_cut_by)
    delimiter = delimiter if rows_cut_by(delimiter) else "\t"
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if cells := list(dropwhile(not_, map(str.strip, row))):
                yield Row(rows.line_num, cells, {})
    except csv.Error as error:
        raise _malformed(f"line {rows.line_num} is not CSV: {error}: check its quotes") from None


def _split(cells: Iterable[str]) -> tuple[str, ...]:
    parts = (part.strip() for cell in cells for part in _ALTERNATIVES.split(cell))
    return tuple(filter(None, parts))


def _holds_mishearings(rows: list[Row], column: int) -> bool:
    likeness = [
        SequenceMatcher(None, row.cells[0][:200].lower(), words[:200].lower()).ratio()
        for row in rows
        for words in _split(row.cells[column : column + 1])
    ]
    return bool(likeness) and fmean(likeness) >= _ALIKE


def _is_reversed(entries: list[Entry]) -> bool:
    """Tell a table that goes from "cortex" to "QuorVex"."""
    heard = "".join(words for entry in entries for words in entry.heard_as)
    return "".join(entry.spelling for entry in entries).islower() and not heard.islower()


def _malformed(problem: str) -> RejectedError:
    return RejectedError(Reason.MALFORMED, problem)
