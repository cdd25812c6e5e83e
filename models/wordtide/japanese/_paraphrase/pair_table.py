"""Finds the pairs in a table as an editor keeps it, with a title, a header and notes."""

import logging
import re
from typing import NamedTuple

from wordtide._errors import WordtideError
from wordtide.japanese._paraphrase.pairs import check_pair, key_of
from wordtide.tables import Row

_logger = logging.getLogger(__name__)

_CHANGE = "(?:言い?[換替]え|置き?換え?|書き?換え|変換|変更|修正|訂正)"
_TERM = "(?:単語|語句?|用語|表現|表記|言葉|ことば|ワード)"
_WORD = re.compile(
    rf"(?:元|対象|見出し|{_CHANGE}[前元])の?{_TERM}?|{_TERM}|原文|原語|書き言葉"
    r"|(?:original|source|written)?(?:word|term|phrase|expression)s?"
    r"|original|source|written|from|before"
)
_SAY = re.compile(
    rf"(?:{_CHANGE}(?:後|先|案|例|候補)?の?{_TERM}?|話し言葉"
    r"|say|(?:replacement|paraphrase|wording|synonym|alternative)s?|target|spoken|to|after)\d*"
)
_PERHAPS_SAY = re.compile(r"読み|よみ|[換替正案後]|候補|推奨|[用方]$|^[a-z]+$")
_NOTE = re.compile(r"備考|注記?|メモ|説明|コメント|番号|(?:note|comment|remark)s?|no|id|")
_HEADER_WITHIN = 20  # rows
_ADVICE = "give the table a header such as `単語,言い換え`"


class _Columns(NamedTuple):
    word: int
    wordings: list[int]


def read_pairs(rows: list[Row], name: str) -> dict[str, list[str]]:
    """Return the wordings of each word. `name` is the file's, for messages."""
    start, columns = _headed(rows, name) or _headless(rows, name)
    pairs: dict[str, list[str]] = {}
    for line, cells, *_ in rows[start:]:
        if _columns(cells) == columns:  # Files that were joined repeat the header.
            continue
        word = "".join(cells[columns.word : columns.word + 1])
        wordings = [cells[n] for n in columns.wordings if n < len(cells) and cells[n]]
        # A number before two more cells is that of the row.
        if not (word and wordings) or (word.isdecimal() and len(cells) > 2):
            raise WordtideError(
                f"{name}, line {line}: expected a word and its replacement, separated by a tab or "
                f"a comma, or a row of Sudachi's synonyms.txt, not {cells!r:.80}. If they are in "
                f"other columns, {_ADVICE}"
            )
        try:
            for say in wordings:
                check_pair(word, say)
        except ValueError as error:
            raise WordtideError(f"{name}, line {line}: {error}") from None
        pairs.setdefault(word, []).extend(wordings)
    return pairs


def _headed(rows: list[Row], name: str) -> tuple[int, _Columns] | None:
    """Return the place of the first row under the header, and the columns that it names."""
    for at, (line, cells, *_) in enumerate(rows[:_HEADER_WITHIN]):
        if columns := _columns(cells):
            if at:
                _report_title(name, line)
            read = (columns.word, *columns.wordings)
            others = (cell for n, cell in enumerate(cells) if n not in read)
            if unread := [cell for cell in others if not _NOTE.fullmatch(_heading(cell))]:
                _logger.warning("%s: these columns are not read: %.200s.", name, ", ".join(unread))
            return at + 1, columns
    return None


def _headless(rows: list[Row], name: str) -> tuple[int, _Columns]:
    """Return the place of the first row under any title, and its first two columns."""
    start = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    line, cells, *_ = rows[start]
    word = next(n for n, cell in enumerate(cells) if cell)
    if _may_be_a_header(cells[word:]):
        raise WordtideError(f"{name}, line {line} may be a header or a pair: {_ADVICE}")
    if start:
        _report_title(name, line)
    if any(len(row.cells) > word + 2 for row in rows):
        _logger.warning("%s: only the first two columns are read. Otherwise, %s.", name, _ADVICE)
    return start, _Columns(word, [word + 1])


def _may_be_a_header(cells: list[str]) -> bool:
    """Tell a row that has a known heading, but not both of those that make a header."""
    first, *others = map(_heading, cells)
    if _WORD.fullmatch(first):
        return any(map(_PERHAPS_SAY.search, others))
    return any(map((_NOTE if _SAY.fullmatch(first) else _SAY).fullmatch, others))


def _columns(cells: list[str]) -> _Columns | None:
    """Return the columns that a row names, if it is a header."""
    headings = list(map(_heading, cells))
    words = [n for n, heading in enumerate(headings) if _WORD.fullmatch(heading)]
    wordings = [n for n, heading in enumerate(headings) if _SAY.fullmatch(heading)]
    return _Columns(words[0], wordings) if words and wordings else None


def _heading(cell: str) -> str:
    """Return a cell in lower case, without spaces, symbols or a remark in brackets."""
    return re.sub(r"\([^()]*\)|[\W_]", "", key_of(cell).lower())


def _report_title(name: str, line: int) -> None:
    _logger.warning("%s: the table starts at line %d, and what is above is left out.", name, line)
