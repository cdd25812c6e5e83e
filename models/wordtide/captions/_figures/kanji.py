"""Writes kanji numerals in digits, where they count something and are no part of a set word.

The lists are model-written.
"""

import re
from collections.abc import Sequence

from wordtide.japanese import Kind, locate

NUMERALS = "〇零一二三四五六七八九十百千万億兆"
_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_PLACES = {"千": 1000, "百": 100, "十": 10, "": 1}
_NUMERAL = re.compile(f"[{NUMERALS}]+(?:点[〇零一二三四五六七八九]+[万億兆]?)?")
# Before any other kanji, 点 may as well be the points of a game: 三点二塁打.
_AFTER_DECIMAL = re.compile("[^一-鿿]|[度倍秒円人年歳割時日件平立]|$")
_LONGEST_IDIOM = 5  # words, as in 三度目の正直
_KATAKANA = re.compile("[ァ-ヺ]")
_GROUP = re.compile("([1-9]?千)?([2-9]?百)?([2-9]?十)?([1-9])?")
_GROUPS = re.compile("(?:([^万億兆]+)兆)?(?:([^万億]+)億)?(?:([^万]+)万)?([^万億兆]+)?")

# This is matched against the text around a numeral, with "#" in its place: 数十, 二、三.
_VAGUE = re.compile(r"[数何幾\d]#|#[数何幾\d]|#、[一二三四五六七八九]|[一二三四五六七八九]、#")

# The rest are matched where the numeral starts. These are counts that the analyser takes for words.
_COUNTED = re.compile(
    "二人(?!三脚|きり|称|羽織)|(?<!一人)(?<!一人、)一人(?=[がをのと目当あ]|$)(?!として)|二十歳|"
    "(?<=時)[一十]分|十分(?=間|後|前|ほど|ごと|おき|以[内上]|の[一三七九])|(?<=.分の)一(?![つ人部言生番度])|"
    "(?<=午[前後])[一零]時|一時(?=間|半|から)|(?<=月)一日|一日(?=間|[あ当]たり|目)|[一二三四]月|"
    "[二三四五六七八九十]+日|(?<=震度).|一回の?[表裏]|(?<=あと)[一十]分|(?<=.分の).(?=以[上下])|"
    f"[{NUMERALS}]+対[{NUMERALS}]|(?<=[{NUMERALS}0-9]対).|[二三四五六七八九]から[{NUMERALS}]"
)
# These are words that it takes for counts.
_SET_WORD = re.compile(
    "一(?:日中|年中|人前|人一人|人ひとり)|二(?:度と|の次|枚目|枚看板|束三文|番煎じ|次会)|"
    "三(?:日坊主|度目の正直|枚目|十六計)|四(?:六時中|十九日|つ[葉角]|十八手)|五(?:分五分|十歩百歩|十音)|"
    "(?<=五分)五分|八(?:分目|百[屋長万]|十八夜)|(?<!時)(?<!あと)十(?:人十色|八番|二分に|二支|二指腸|分[なにで]|分$)|百(?:人一首|万長者)|"
    ".?.日(?:月(?!曜)|町|酔)|(?<=真っ)二つ|(?<=第)一人者|(?<=の)一件|二枚貝|四日市|"
    "一期一会|[四五]十[肩腕]|三十三間堂|.{1,3}銀行|.分咲き"
)
# A single numeral needs a counter. 一 is so often idiom, as in 一度 and 一本, that it has few.
_EXACT = "円 年 月 号 位 歳 階 割 倍 勝 敗 期 件 名 社 棟 台 秒 泊 区 週間 丁目 時間 か月 カ月 ヶ月"
_COUNTERS = (
    "つ 人 日 時 分 度 回 本 個 枚 点 番 次 部 代 条 項 章 話 巻 両 機 隻 頭 匹 羽 冊 校 店 "
    "軒 基 市 県 都 党 組 例 勝 敗 戦 冠 塁 厘 票 連勝 連敗 連覇 連続 試合 得点 失点 安打 "
    "打数 打点 種類 種目 段階 年度 年生 世紀 世帯 議席 か所 カ所 箇所 か国 カ国 ヶ国"
)
_FOR_ONE, _FOR_OTHERS = set(_EXACT.split()), set(f"{_EXACT} {_COUNTERS}".split())


def in_digits(word: str, before: str, after: str) -> str:
    """Return a word with its numeral in digits, or as it is. The other texts stand around it.

    >>> in_digits("一万二千", "およそ", "人が"), in_digits("一緒", "", "に")
    ('1万2000', '一緒')
    """
    numeral = _NUMERAL.search(word)
    if not numeral or not (digits := digits_of(numeral[0])):
        return word
    text, start, end = before + word + after, *(len(before) + at for at in numeral.span())
    if _VAGUE.search(f"{text[:start]}#{text[end:]}") or _SET_WORD.match(text, start):
        return word
    if "点" in numeral[0] and not _AFTER_DECIMAL.match(text, end):
        return word
    if not (_COUNTED.match(text, start) or _counts(text, start, end)):
        return word
    return word[: numeral.start()] + digits + word[numeral.end() :]


def unfinished(words: Sequence[str]) -> int:
    """Count the last words that may yet turn out to be an idiom which starts with a numeral."""
    last = words[-_LONGEST_IDIOM:]
    return next((len(last) - n for n, word in enumerate(last) if _NUMERAL.match(word)), 0)


def _counts(text: str, start: int, end: int) -> bool:
    """Tell whether the analyser reads a number, which is either long or has a counter."""
    spans = locate(text)
    own = [span for span in spans if span.start < end and span.end > start]
    if any(span.token.kind is Kind.NAME for span in own) or own[0].start < start:
        return False
    if end - start > 2:
        return True
    if own[-1].end > end or any(span.token.kind is not Kind.NUMBER for span in own):
        return False
    unit = next((span.token for span in spans if span.start >= end), None)
    if end - start > 1 or not unit:
        return end - start > 1
    if unit.surface == "%":
        return True
    loanword = bool(_KATAKANA.match(unit.surface))
    if text[start] == "一" and not text.endswith("第", 0, start):
        return unit.surface in _FOR_ONE or (loanword and "助数詞" in unit.pos[2])
    return unit.surface in _FOR_OTHERS or loanword


def digits_of(numeral: str) -> str | None:
    """Return a numeral as broadcasters write it, or None if it is not one exact number."""
    whole, _, fraction = numeral.translate(_DIGITS).partition("点")
    if whole.isdecimal():  # 二三 is "two or three", and 二〇二四 is a year
        exact = len(whole) == 1 or "0" in whole or len(whole) > 3
        written = whole if exact else None
    elif groups := _GROUPS.fullmatch(whole):
        parts = zip(groups.groups(), ["兆", "億", "万", ""], strict=True)
        values = [(_value(group), scale) for group, scale in parts if group]
        exact = all(value for value, _ in values)
        written = "".join(f"{value}{scale}" for value, scale in values) if exact else None
    else:
        written = None
    return f"{written}.{fraction}" if written and fraction else written


def _value(group: str) -> int:
    """Return the value of a number under 10,000, or 0 if it is ill formed."""
    if not (places := _GROUP.fullmatch(group)):
        return 0
    parts = zip(places.groups(), _PLACES.items(), strict=True)
    return sum(int(part.removesuffix(sign) or 1) * worth for part, (sign, worth) in parts if part)
