"""Says dates, times of day and the periods between them. The text has half-width figures."""

import re

_ERAS = {"R": "令和", "H": "平成", "S": "昭和"}
_ERA = r"R(?:[12]\d|0?[1-9]|元)|H(?:3[01]|[12]\d|0?[1-9]|元)|S(?:6[0-4]|[1-5]\d)"
_MONTH, _DAY = r"(?:1[0-2]|0?[1-9])", r"(?:3[01]|[12]\d|0?[1-9])"
_WEEKDAY = r" ?\((?:[月火水木金土日](?:曜日?)?(?:[・,、/]?祝日?)?|祝)\)"
_YEAR = rf"(?:{_ERA}|(?:令和|平成|昭和)\d\d?|(?:19|20)\d\d)"
_DATE = (
    rf"(?:(?:{_YEAR}[./]{_MONTH}[./]|(?:19|20)\d\d-(?=\d\d-\d\d){_MONTH}-){_DAY}"
    rf"(?![\dA-Za-z]|[./-]\d)|{_MONTH}[./]{_DAY}(?={_WEEKDAY})"
    rf"|(?:(?:{_YEAR}|\d{{1,4}})年)?(?:{_MONTH}月)?{_DAY}日)(?:{_WEEKDAY})?"
)
_MINUTES = r":[0-5]\d(?![\dA-Za-z秒分]|[:.,]\d|-(?!\d+:)\d)"
_TIME = rf"(?:正午|(?:午[前後])?(?:2\d|[01]?\d)(?:{_MINUTES}|時(?!間)(?:\d\d?分|半)?))"
_MOMENT = rf"(?:{_DATE}(?: ?{_TIME})?|{_TIME})"
_IS_HELD = "開[催館かきくい]|営業|実施|受け?付|行[うわいっ]"
PERIOD = (
    rf"(?<![\dA-Za-z+_#=-])(?<![\dA-Za-z][.:/])(?:{_MOMENT}(?: ?~(?= ?(?:[、。)\r\n]|$))"
    rf"|(?: ?~ ?|(?<=:\d\d)-)(?:翌日?)?{_MOMENT}(?![\d分半]* ?[~-])"
    rf"(?:に(?={_IS_HELD}))?)?|(?:{_ERA})年)"
)
"""A date, a time or both, and any that it runs to."""

_FIGURES = re.compile(rf"(?:({_ERA}|\d+)[./-])?(\d+)[./-](\d+)")
_NOT_A_TIME = re.compile(
    r"比|割合|縮尺|希釈|倍率|画面|スコア|[勝敗章節]|セット|タイム(?![スズセテラ])|記録|ペース|ラップ"
    r"|再生|所要|収録|演奏|残り|経過|キロ|km|UTC"
)
_NOT_A_DATE = re.compile(r"(?:(?:バージョン|ビルド|版|型番|品番|番号)[ :はがを]*|[A-Za-z]\.? )$")
_TIME_BEFORE = re.compile(
    "(?:時刻|(?:営業|受付|開館)時間|開[場演始店]|[朝昼夜曜]|夕方)[ :はの、]*$"
)
_TIME_AFTER = re.compile(" ?(?:頃|ごろ|現在|過ぎ|すぎ|開[場演始店映]|集合|スタート|[発着]の)")
# Before に, まで would turn a period into a deadline. It replaces the に of a verb such as 開く.
_TAKES_MADE = re.compile(rf"$|[\s、。,()/はがをでだとも]|の(?!間|期間|うち)|{_IS_HELD}")


def say_period(written: str, before: str, after: str) -> str | None:
    """Return how a match of `PERIOD` is said between two texts, or None if it may be no date."""
    may_be_version = re.fullmatch(r"[\dRHS.-]+", written) and _NOT_A_DATE.search(before)
    if may_be_version or not _is_time_of_day(written, before, after):
        return None
    written = re.sub(r"(?<=:\d\d)-", "~", written)
    said = "から".join(_say(moment.strip()) for moment in written.split("~"))
    if "~" in written and not re.search("[月曜時午]", said):  # 3日~5日 may be a length of time
        return None if written.endswith("~") else said
    return said.removesuffix("に") + "まで" * bool(
        re.search("~.", written) and _TAKES_MADE.match(after)
    )


def _is_time_of_day(written: str, before: str, after: str) -> bool:
    """A bare 16:10 may be a score, a ratio or a runner's time."""
    if not re.match(r"\d+:", written):
        return True
    if _NOT_A_TIME.search(before[-15:] + after[:8]) or re.match("で[^すし、]", after):
        return False
    is_round = re.match(
        r"(?:[6-9]|\d\d):(?:[03]0|\d[05](?: ?[~-]|から|まで|より))", written + after
    )
    return bool(is_round or _TIME_BEFORE.search(before) or _TIME_AFTER.match(after))


def _say(moment: str) -> str:
    said = _FIGURES.sub(lambda m: f"{m[1] + '年' if m[1] else ''}{m[2]}月{m[3]}日", moment)
    said = re.sub(r"(\d+):(\d\d)", lambda m: f"{m[1]}時" + f"{m[2]}分" * (m[2] != "00"), said)
    said = re.sub(_WEEKDAY, lambda m: _weekday(m[0].strip(" ()")), said)
    if said != moment:
        said = re.sub(r"(?<!翌)日 ?(?=[正午\d])", "日の", re.sub(r"(?<!\d)0(?=\d)", "", said))
    return re.sub(r"([RHS])0?(?:1(?!\d)|元|(\d+))", lambda m: _ERAS[m[1]] + (m[2] or "元"), said)


def _weekday(note: str) -> str:
    return "祝日" if note == "祝" else f"{note[0]}曜日" + "・祝日" * ("祝" in note)
