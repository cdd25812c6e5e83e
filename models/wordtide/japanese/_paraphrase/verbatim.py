"""The parts of a text that are read out exactly as they are written."""

import re
from bisect import bisect_right
from itertools import accumulate

from wordtide.japanese._paraphrase.sentences import Sentence, is_adverbial, is_nominal
from wordtide.japanese._tokens import LINE_BREAK

_CLOSERS = dict(zip('「『｢“‘〝《〈【"＂', '」』｣”’〟》〉】"＂', strict=True))
# An address may go on in Japanese, but hiragana straight after it is the sentence's.
_ADDRESS = re.compile(r"https?://[!-~]*(?:(?<=[/=#_])[^\s、。ぁ-ゖ][^\s、。]*)?")
_QUOTATION_MARK = re.compile(f"[{''.join([*_CLOSERS, *_CLOSERS.values()])}]")
_LONGEST_TITLE = 40  # tokens
# A `title` is known by how it ends. The other patterns follow a term that is being defined.
_TITLE_OR_DEFINITION = re.compile(
    r"""(?=[に及並のをと以(])(?:
    (?P<title>
        (?:に関する|に係る|についての|のための|を図るための|を定める|を改正する)
        (?:基本的な)?[一-鿿]{0,6}?
        (?:法律|法案|措置法|条約|協定|議定書|憲章|条例|規[則程]|[省政府訓]令|告示|[指方]針|基準|計画
          |[要大]綱|宣言|決議|勧告|ガイドライン|報告書|(?:検討|委員|審議|研究|懇談|調査)会|会議)
      | に関連?する(?:[一-鿿]{2,6}情報|情報\()
      | (?<![法令則約])(?:及び|並びに)[一-鿿]{2,12}(?:(?<![方手療用技製寸])法|条約|協定)
      | \((?:明治|大正|昭和|平成|令和)[^()]{1,20}号)
    | とは[、,何] | という(?:言葉|用語|語|表現|名) | と(?:呼[ばびぶん]|名[付づ]け) | の略
    | 以下[^「。]{0,20}「[^」]{1,40}」と(?:いう|いい|する|総称する))""",
    re.VERBOSE,
)


def titles_and_terms(sentence: Sentence) -> set[int]:
    """Return the places of titles that have no quotation marks, and of terms being defined."""
    places: set[int] = set()
    ends: list[int] = []
    for found in _TITLE_OR_DEFINITION.finditer(sentence.whole):
        ends = ends or list(accumulate(len(token.surface) for token in sentence.tokens))
        first, last = (bisect_right(ends, at) for at in (found.start() - 1, found.end() - 1))
        limit = max(first - _LONGEST_TITLE, 0) if found["title"] else first
        while first > limit and _may_be_in_a_title(sentence, first - 1):
            first -= 1
        places.update(range(first, last + 1))
    return places


def _may_be_in_a_title(sentence: Sentence, at: int) -> bool:
    """Nothing marks where a title starts, but it holds no subject and no pause after a phrase."""
    token, before = sentence[at], sentence[at - 1]
    if token.surface in "、,":
        return is_nominal(before) and (before.surface == "等" or not is_adverbial(before))
    return token.surface not in "はがも()「」" or before.lemma == "又"


def quoted(text: str) -> bytearray:
    """Return 1 for each character in quotation marks or in a web address.

    An unclosed quotation lasts to its line's end.
    """
    steps = [address.span() for address in _ADDRESS.finditer(text)]
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    for mark in _QUOTATION_MARK.finditer(text):
        if opened.get(mark[0]):
            steps.append((opened[mark[0]].pop(), mark.end()))
        elif mark[0] in _CLOSERS:
            opened[_CLOSERS[mark[0]]].append(mark.start())
    steps += [(start, 0) for starts in opened.values() for start in starts]
    inside, done, line_end = bytearray(len(text)), 0, 0
    for start, end in sorted(steps):
        if not end and line_end <= start:
            line_break = LINE_BREAK.search(text, start)
            line_end = line_break.start() if line_break else len(text)
        start, done = max(start, done), max(end or line_end, done)
        inside[start:done] = b"\1" * (done - start)
    return inside
