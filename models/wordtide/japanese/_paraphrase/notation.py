"""Writes dates, ranges, amounts and signs as they are said, where only one reading is possible."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from wordtide.japanese._edits import without_overlap
from wordtide.japanese._paraphrase.dates import PERIOD, say_period
from wordtide.japanese._paraphrase.homophones import reading_edits
from wordtide.japanese._results import Edit
from wordtide.japanese._tokens import Span, token_ending

# Each character keeps its place, so offsets into the folded text are offsets into the input.
_HALF_WIDTH = str.maketrans("〜　･−", "~ ・-") | {
    code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)
}
_REACH = 40  # characters: how far a rule looks to either side
_ALONE = r"(?<![\dA-Za-z/:_#-])(?<!\d[.,])"  # not the rest of a longer number or of a code
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14}|0)(?:\.\d{1,3})?"
_UNIT = (
    "時間|週間|世紀|種類|[かカヵヶケ箇][月所国]|パーセント|ポイント|メートル|センチ|ミリ|キロ|トン|ドル"
    "|[年月日時分秒歳才代人名回倍割度円件個本枚台階位号条項%℃]"
)
_SCALES = {"兆": 10**12, "億": 10**8, "百万": 10**6, "万": 10**4, "千": 1000}
_AMOUNT = (
    rf"{_ALONE}(?<![兆億万千百])(?<!\d~)(?<!\d~ )(?<!\dから)(?:{_NUMBER}[兆億]){{0,2}}"
    rf"(?!0[百千]|\d千){_NUMBER} ?(?:百万|千)(?= ?(?:円|株|米?ドル|ユーロ|トン|[人台件]))"
)
_RANGE_START = re.compile(rf"{_ALONE}(?<![~▲△])({_NUMBER})([万億千]*(?:{_UNIT}|[A-Za-z]+)?)$")
_RANGE_END = re.compile(rf"約?({_NUMBER})(?![\d~:/-]|\.\d)([万億千百]*)({_UNIT})?")
_SECTION = r"(?<=[一-鿿ァ-ー])~[一-鿿ァ-ー]{2,12}(?<![時期週年月日分秒人仲民])間(?=[でのをはが])"
_WEEKDAYS = r"(?<![\d一-鿿])[月火水木金土日](?:曜日?)?~[月火水木金土日](?:曜日?|(?![一-鿿]))"
_CHILD = re.compile("(?:ちゃん|くん|君|[男女]児|[男女]の子|[長次二三][男女]|息子|娘)$")
_ADULT = re.compile(
    "(?:さん|氏|容疑者|被告|[死受]刑[囚者]|[男女]性?|少[年女]|[夫妻父母]|[父母]親|[社議職教店]員"
    "|代表|記者|コーチ|[社会市町村]長|知事|首相|大統領|大臣|教[授諭]|監督|選手|投手|騎手|運転[手士]|生徒|[学校]生)$"
)
_COMPANIES = {"株": "株式会社", "㈱": "株式会社", "有": "有限会社", "㈲": "有限会社"}


def notation_edits(text: str, spans: Sequence[Span]) -> list[Edit]:
    """Return the edits of a text's notation and homophones, in order and without overlap."""
    edits = list(reading_edits(text))
    for found in _NOTATION.finditer(text.translate(_HALF_WIDTH)):
        said = _RULES[found.lastgroup or ""][1](found, spans)
        if said and said != found[0]:
            edit = Edit.of(text, *found.span(), [said], "notation")
            # An editor's decision on one figure holds for any other.
            word, wording = (re.sub(r"\d[\d,]*", "N", each.strip()) for each in (found[0], said))
            edits.append(replace(edit, word=word, wordings=[wording]))
    return without_overlap(edits, bytearray(len(text)))


def _around(found: re.Match[str]) -> tuple[str, str]:
    """Return what stands just before and after a match on its line."""
    before = found.string[max(found.start() - _REACH, 0) : found.start()]
    after = found.string[found.end() : found.end() + _REACH]
    return re.split("[\r\n]", before)[-1], re.split("[\r\n]", after)[0]


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", ""))


def _period(found: re.Match[str], _: Sequence[Span]) -> str | None:
    return say_period(found[0], *_around(found))


def _amount(found: re.Match[str], _: Sequence[Span]) -> str | None:
    """12億34百万 is 12億3400万."""
    parts = re.findall(rf"({_NUMBER}) ?(百万|.)", found[0])
    values = [int(_value(number) * _SCALES[scale]) for number, scale in parts]
    if len(values) > 1 and values[-1] >= _SCALES["億"]:  # 1億234百万 has a slip in it
        return None
    rest, said = sum(values), ""
    for scale in "兆億万":
        count, rest = divmod(rest, _SCALES[scale])
        said += f"{count}{scale}" if count else ""
    return f"{said}{rest or ''}"


def _range(found: re.Match[str], _: Sequence[Span]) -> str | None:
    """The first figure takes the unit of the second, if it surely shares it: 2回から3回."""
    before, after = _around(found)
    if not (start := _RANGE_START.search(before)):
        return None
    if not (end := _RANGE_END.match(after)):
        return "から" if start[2].endswith("円") and re.match("$|[、。)]|です|と", after) else None
    if start[2]:
        return "から"
    low, high = _value(start[1]), _value(end[1])
    if low >= high or "百" in end[2] or "千" in end[2] or after[end.end(1) :].startswith("で"):
        return None  # It may be a score, or the first figure may be in thousands too.
    is_shortened = high >= 100 * low > 0  # 2~3000円 starts at 2000円
    return None if is_shortened else f"{end[2]}{end[3] or ''}から"


def _minus(found: re.Match[str], _: Sequence[Span]) -> str | None:
    before, after = _around(found)
    may_be_item = before.rstrip()[-1:] in "。" and not re.match(r"\d+\.\d+%", after)
    is_bullet = may_be_item or re.search(r"[▲△] ?[^\d は]", before + after)
    # Market reports that use both marks mean a rise by △.
    may_be_plus = "△" in found[0] and re.search(r"▲|^[\d.,]+\D{1,4}[高増]", after + before)
    return None if is_bullet or may_be_plus else "マイナス"


def _age(found: re.Match[str], spans: Sequence[Span]) -> str | None:
    """A small number after an adult, or any after a bare surname, may be a footnote's."""
    before, age = _around(found)[0], int(found[0][1:-1])
    last = token_ending(spans, found.start())
    first = token_ending(spans, found.start() - len(last.surface))
    is_named = first.pos[2] == last.pos[2] == "人名"
    if _CHILD.search(before) or (age >= 10 and (is_named or _ADULT.search(before))):
        return f"、{age}歳"
    return None


def _about(found: re.Match[str], spans: Sequence[Span]) -> str | None:
    """約 sounds like 100 before a number. The analyser tells it from the end of 契約."""
    is_word = token_ending(spans, found.start() + 1).surface == "約"
    return "およそ" if is_word and not _around(found)[0].endswith("よそ") else None


def _company(found: re.Match[str], _: Sequence[Span]) -> str | None:
    """In a table, 株数(株) gives a unit and 駐車場(有) says that there is one."""
    before, after = _around(found)
    leads = re.match(r"[^\W\dぁ-ゖ]", after) and not re.search(r"[^\Wぁ-ゖ]$", before)
    follows = found[0] != "(有)" and re.search(r"[^\W\d数高量位式]$", before)
    return _COMPANIES[found[0].strip("()")] if leads or follows else None


_RULES: dict[str, tuple[str, Callable[[re.Match[str], Sequence[Span]], str | None]]] = {
    "period": (PERIOD, _period),
    "amount": (_AMOUNT, _amount),
    "section": (_SECTION, lambda found, _: f"から{found[0][1:-1]}の間"),
    "weekdays": (
        _WEEKDAYS,
        lambda found, _: "から".join(f"{d[0]}曜日" for d in found[0].split("~")),
    ),
    "range": (" ?~ ?", _range),
    "minus": (rf"[▲△] ?(?=\d+\.\d|{_NUMBER} ?(?:[%円兆億万千百人件台]|ポイント|ドル))", _minus),
    "age": (r"\((?:1[01]\d|[1-9]?\d)\)(?=[ぁ-ゖ、。,・=]|\s|$)", _age),
    "about": (r"約 ?(?=[\d一二三四五六七八九十百千半]|数[十百千万])", _about),
    "company": (r"\([株有]\)|[㈱㈲]", _company),
}
_NOTATION = re.compile(
    r"(?=[\d正午RHS ~▲△(約㈱㈲令平昭月火水木金土日])"  # which spares most characters the rules
    f"(?:{'|'.join(f'(?P<{name}>{pattern})' for name, (pattern, _) in _RULES.items())})"
)
