"""Tells the line ends of hard-wrapped text from those of headlines, list items and table rows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from wordtide.japanese._results import Edit, Verdict
from wordtide.japanese._tokens import locate
from wordtide.spacing import width

__all__ = ["Unwrapped", "paragraphs"]

_NARROWEST, _WIDEST = 6, 150  # characters in a wrapped line
_MOST_LINES = 1000  # in a paragraph, which keeps one under the limit on a request
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_GAP = re.compile(r"(?<=\S)([^\S\r\n]*[\r\n]\s*)(?=\S)")
_STOP = re.compile(r"[。｡]|．(?!\d)")
_ENDS = tuple("。｡．！？!?")
_APART = re.compile(r"^$|[\t|｜│]")  # a blank line or a table row
_ITEM = re.compile(r"[・･●○◯■□◆◇▲△▼▽★☆※*＊#【①-⑳]|[-－]\s|[(（]?\d\d?[.．)）](?!\d)|\w{1,6}[:：]\D")
_PROSE = re.compile("(?=.{12}).*(?:[^ぁ-ん]は|[にで]は|[ぁ-ん][、，]|(?![へか])[ぁ-ん]$)")
_OPENINGS = ("だが", "だから", "でも", "では", "ですが", "ですから")
_AFTER_A_VERB = ("事", "物", "為", "様", "居る", "予定", "見込み", "見通し", "方針", "必要", "場合")


def paragraphs(lines: Iterable[str]) -> Iterator[list[str]]:
    """Group the lines that were one before they were wrapped. Any other line comes alone.

    It reads ahead only past a line that may go on, so never past a blank one.

    >>> list(paragraphs(["お知らせ", "新しい資料を購", "入した。"]))
    [['お知らせ'], ['新しい資料を購', '入した。']]
    """
    run: list[str] = []
    for line in lines:
        if run and not _continues(run, line.strip()):
            yield from _checked(run)
            run = []
        run.append(line)
        if not _may_go_on(run):
            yield from _checked(run)
            run = []
    yield from _checked(run)


def _may_go_on(run: list[str]) -> bool:
    last = run[-1].strip()
    if len(last) > _WIDEST or len(run) >= _MOST_LINES or _APART.search(last):
        return False
    is_open = any(
        last.rfind(opener) > last.rfind(closer) for opener, closer in ("「」", "（）", "()")
    )
    return is_open or not last.endswith(_ENDS) or _is_even(*run[-2:])


def _continues(run: list[str], line: str) -> bool:
    last, is_full = run[-1].strip(), _is_even(*run[-2:])
    if len(line) > _WIDEST or _APART.search(line):
        return False
    in_list = _ITEM.match(run[0].strip())
    if _ITEM.match(line):  # unless the wrap fell just before a mark, as in アンリ・ファーブル
        is_cut = is_full or (line[0] == "・" and _is_even(last, line))
        return is_cut and not (in_list or _ITEM.match(last) or last.endswith(_ENDS))
    may_end = is_full or (_STOP.search(line) and not in_list and last[-1] not in "」』)）")
    is_last = may_end and _NARROWEST <= len(last) > len(line)
    return bool(is_last) or _is_even(last, line) or _is_mid_phrase(last, line)


def _is_even(first: str, second: str = "") -> bool:
    """Whether two lines have about one width, in characters or in columns."""
    first, second = first.strip(), second.strip()
    apart = min(abs(len(first) - len(second)), abs(width(first, "ja") - width(second, "ja")))
    return len(first) >= _NARROWEST and apart <= 1 + len(first) // 15


def _is_mid_phrase(first: str, second: str) -> bool:
    """Whether no headline would end, and no sentence begin, where two lines meet."""
    lead = first[-10:]
    for (left, _, end), (right, start, _) in pairwise(locate(lead + second[:10] + "。")):
        if end > len(lead):
            return left.known
        if start >= len(lead):
            leads_on = left.surface in "、,はがをの「(" or left.inflection.startswith("未然")
            is_bound = right.pos[0] in ("助詞", "助動詞", "接尾辞") or right.surface in "、,。)」』"
            is_bound |= right.lemma == "為る" or (
                right.lemma in _AFTER_A_VERB and left.inflection != ""
            )
            return leads_on or (is_bound and not second.startswith(_OPENINGS))
    return False


def _checked(run: list[str]) -> list[list[str]]:
    """Lines of one width may still be a list, so a paragraph must also read as one."""
    if len(run) < 2:
        return [run] if run else []
    *lines, last = (line.strip() for line in run)
    joints = (_is_mid_phrase(*pair) for pair in pairwise([*lines, last]))
    if _STOP.search(last):
        each_ends = len(lines) > 1 and all(line.endswith(tuple("るたすいだ")) for line in lines)
        is_prose = (_PROSE.match("".join(lines)) and not each_ends) or any(joints)
    else:
        is_prose = 2 * sum(joints) > len(lines)
    return [run] if is_prose or _STOP.search("".join(lines)) else [[line] for line in run]


class Unwrapped:
    """A text with its wrapped lines joined, and the way back to the text as it was sent.

    >>> lines = Unwrapped("資料を購\\r\\n入した。")
    >>> lines.text, lines.offsets(3, 5)
    ('資料を購入した。', (3, 7))
    """

    def __init__(self, text: str) -> None:
        self._sent = text
        self._joints: list[int] = []  # offsets into the joined text
        self._gaps: list[str] = []  # the line end and white space that each stands for
        pieces, length = list[str](), 0
        for lines in paragraphs(_LINE.findall(text)):
            parts = _GAP.split("".join(lines)) if lines[1:] else lines
            *joints, length = accumulate(map(len, parts[::2]), initial=length)
            pieces += parts[::2]
            self._joints += joints[1:]
            self._gaps += parts[1::2]
        self.text = "".join(pieces)
        self._moved = [0, *accumulate(map(len, self._gaps))]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Return where a part of the joined text stands in the text as it was sent."""
        last = end + self._moved[bisect_left(self._joints, end)]
        return min(start + self._moved[bisect_right(self._joints, start)], last), last

    def restore_verdict(self, verdict: Verdict) -> Verdict:
        """Move a verdict on the joined text back."""
        if not self._joints:
            return verdict
        start, end = self.offsets(verdict.start, verdict.end)
        return replace(verdict, start=start, end=end, surface=self._sent[start:end])

    def restore(self, edit: Edit) -> Edit:
        """Move an edit of the joined text back. Each wording keeps the line ends that it covers."""
        if not self._joints:
            return edit
        covered = slice(bisect_right(self._joints, edit.start), bisect_left(self._joints, edit.end))
        cuts = [0, *(joint - edit.start for joint in self._joints[covered]), None]
        parts = list(zip(pairwise(cuts), [*self._gaps[covered], ""], strict=True))
        said = [
            "".join(each[slice(*cut)] + gap for cut, gap in parts) for each in edit.alternatives
        ]
        start, end = self.offsets(edit.start, edit.end)
        before = self._sent[start:end]
        after = said[0] if said else before
        edit = replace(edit, start=start, end=end, parts=list(map(self.restore, edit.parts)))
        return replace(edit, before=before, after=after, alternatives=said)
