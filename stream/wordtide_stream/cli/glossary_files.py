"""Glossaries as people keep them: a spelling a line, or a table saved from a spreadsheet."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from wordtide.tables import header_in, read_rows
from wordtide_stream.core.rejection import Reason, RejectedError

# Headings are matched without `_`, `-`, digits or a final s. Of `_SPELLING`, the earliest wins.
_SPELLING = ("displaya", "spelling", "correct", "term", "word", "phrase", "name", "entry")
_HEARD_AS = ("hearda", "heard", "misheard", "mishearda", "soundslike", "alia", "aliase", "variant")
_LANGUAGE = ("lang", "language")
_IGNORED = ("note", "comment", "category", "type", "description", "definition", "ipa", "id")
_IN_ENGLISH = {
    **dict.fromkeys(("表記", "正", "正表記", "正しい表記"), "spelling"),
    **dict.fromkeys(("用語", "単語", "名前", "名称"), "term"),
    **dict.fromkeys(("誤", "誤表記", "誤認識", "誤変換", "読み", "よみ", "ふりがな"), "heard"),
    **dict.fromkeys(("備考", "メモ", "分類"), "note"),
}
_KNOWN = {*_SPELLING, *_HEARD_AS, *_LANGUAGE, *_IGNORED, "glossary"}
_USES = "uses"  # matched exactly, since a column headed `use` holds advice

_HEADER_WITHIN = 20  # lines
_PADDING = ',;| \t\n"'
_TITLE_LINES = 3
_COMMENT = re.compile(r'\s*[#＃](?:\s|$)|"?sep=')  # matches Excel's `sep=;`, but not #MeToo
_DELIMITER = re.compile(r"[,;|，；](?<!\d[,，](?=\d))")  # but not the comma in 1,000
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_SEVERAL_CELLS = re.compile(rf"\t|{_DELIMITER.pattern}(?! )")
_FILLED = re.compile(r'[^,;|\s"=_-]')  # an empty row, or a rule under a title, has no match
_TITLE = re.compile(
    r"[:：]$|\b(?:glossary|vocabulary|spellings|names)\b|用語集|一覧$", re.IGNORECASE
)
_ALTERNATIVES = re.compile(r"[,;|\n、，；]")
_COUNT = re.compile(r"(\d{1,9})(?:[.,]00?)?")  # a spreadsheet may add decimals
_ADVICE = "give it a first line such as `spelling,heard_as`"


class GlossaryRow(NamedTuple):
    line: int
    spelling: str
    heard_as: tuple[str, ...] = ()
    glossary: str = ""
    lang: str = ""
    uses: int = 0


class GlossaryFile(NamedTuple):
    entries: list[GlossaryRow]
    remark: str = ""
    """What had to be assumed, or was left out."""


def read(text: str, *, table: bool = False) -> GlossaryFile:
    """Read a whole file. `table` is true if the file's name ends in .csv or .tsv."""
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
                return GlossaryFile(
                    entries, _left_out(header.headings, n + 1, titled=n > filled[0])
                )
    if not _has_title(lines, filled):
        return _headless(lines, table)
    entries, remark = _headless(["\n"] * filled[1] + lines[filled[1] :], table)
    return GlossaryFile(entries, f"{_left_out([], filled[1] + 1, titled=True)} {remark}".strip())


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
    if opening[0].isupper() and others.islower():  # as in "Evening news", but few names
        return True
    raise _malformed(
        f"line {filled[0] + 1}, {first[:80]!r}, may be a title or a spelling: put `# ` before a "
        f"title, or else {_ADVICE}"
    )


def _left_out(headings: list[str], line: int, *, titled: bool) -> str:
    remarks = [f"The table starts at line {line}: what is above it is left out."] * titled
    if unread := [
        each for each in headings if each not in ("", _USES) and _kind(each) not in _KNOWN
    ]:
        names = ", ".join(map(repr, unread))[:200]
        remarks.append(f"These columns are not read: {names}. Mishearings go under `heard_as`.")
    return " ".join(remarks)


def _kind(heading: str) -> str:
    kind = re.sub(r"[\W\d_]", "", heading).removesuffix("s")
    return _IN_ENGLISH.get(kind, kind)


def _opens_a_table(headings: list[str]) -> bool:
    return headings != ["word"] and any(_kind(heading) in _SPELLING for heading in headings)


def _is_surely_a_header(headings: list[str]) -> bool:
    known = _KNOWN.intersection(map(_kind, headings))
    return "spelling" in known or (len(known) > 1 and _opens_a_table(headings))


def _headed(headings: list[str], lines: list[str], start: int) -> Iterator[GlossaryRow]:
    kinds = [heading if heading == _USES else _kind(heading) for heading in headings]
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
        if not (uses := _COUNT.fullmatch(named.get(_USES, "0"))):
            raise _malformed(
                f"line {line}: `uses` has {named[_USES][:80]!r}, which is not a plain count: write "
                "digits alone, or rename the column"
            )
        yield GlossaryRow(line, spelling, heard_as, named.get("glossary", ""), lang, int(uses[1]))


def _headless(lines: list[str], table: bool) -> GlossaryFile:
    """Read a list of spellings. Only a header can say what the further columns of a table hold."""
    texts = ((n, line.strip().rstrip(",;|\t")) for n, line in enumerate(lines, 1))
    listed = [GlossaryRow(n, text) for n, text in texts if text]
    divided = [row for row in listed if _DELIMITER.search(_QUOTED.sub("", row.spelling))]
    rows = [row for row in listed if not _is_one_cell(_QUOTED.sub("x", row.spelling))]
    if doubtful := rows or (divided if table or len(divided) == len(listed) > 1 else []):
        line, text, *_ = doubtful[0]
        raise _malformed(
            f"line {line}, {text[:80]!r}, may be a row or one spelling: {_ADVICE}, or just "
            "`spelling`"
        )
    unquoted = [row._replace(spelling=_unquoted(row.spelling)) for row in listed]
    remark = divided and f"Each line is one spelling, also {divided[0].spelling[:80]!r}."
    return GlossaryFile(unquoted, remark or "")


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if _QUOTED.fullmatch(text) else text


def _split(cells: Iterable[str]) -> tuple[str, ...]:
    parts = (part.strip() for cell in cells for part in _ALTERNATIVES.split(cell))
    return tuple(filter(None, parts))


def _malformed(problem: str) -> RejectedError:
    return RejectedError(Reason.MALFORMED, problem)
