"""Times, in the spellings that crawlers and spreadsheets give them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import cast

from wordtide_stream.core.rejection import Reason, RejectedError

_MISSING = {"", "none", "null", "nan", "nat", "n/a"}
_LONGEST = 80
_EPOCH = re.compile(r"-?[1-9][0-9]{8,12}(?:\.[0-9]+)?")
_LEAST_MILLISECONDS = 1e11  # 1973 in milliseconds, and the year 5138 in seconds
_YEAR_1, _YEAR_10000 = -62_135_596_800, 253_402_300_800
_YEAR_OR_MONTH = re.compile(r"(?=19|20|....(?:-|$))([0-9]{4})(?:-?([0-9]{2}))?")
_DIGITS = re.compile(r"[0-9]+")
_CALENDAR_DIGITS = re.compile(  # a day, then its hour, minute, second and millisecond, then a zone
    r"((?:19|20)[0-9]{6})((?:[0-9]{2}){0,3})((?<=[0-9]{14})[0-9]{3})?(?:\.0+)?"
    r" ?(Z|[-+][0-9]{2}:?[0-9]{2})?"
)
_HOUR_OR_SECONDS = re.compile(  # 2024030114, which as seconds would be in 2034
    r"(?:199|20[0-2])[0-9](?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])(?:[01][0-9]|2[0-3])"
)
_ZONES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT",
    -4: "EDT",
    -3: "BRT ART",
    -2: "BRST",
    0: "UT WET",
    1: "BST CET MET MEZ WEST",
    2: "CEST MEST MESZ EET SAST",
    3: "EEST MSK",
    8: "AWST HKT SGT",
    9: "JST KST",
    10: "AEST",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONE_HOURS = {zone: hours for hours, zones in _ZONES.items() for zone in zones.split()}
_JAPANESE_UNITS = str.maketrans("年月日時分秒", "// :: ")
_MONTHS = (  # English first, then German, Spanish, French, Italian, Dutch and Portuguese
    "january januar jänner enero janvier gennaio januari janeiro",
    "february februar febrero février febbraio februari fevereiro",
    "march märz mrz marzo mars maart mrt março",
    "april abril avril aprile",
    "may mai mayo maggio mei maio",
    "june juni junio juin giugno junho",
    "july juli julio juillet luglio julho",
    "august agosto août augustus",
    "september septiembre septembre settembre setembro",
    "october oktober octubre octobre ottobre outubro",
    "november noviembre novembre novembro",
    "december dezember diciembre décembre dicembre dezembro",
)
_WORD = re.compile(r"([^\W\d_]+(?:-feira)?)[.,]*")
_FILLER = re.compile(
    r"\b(?:del?|den|le|[àa]s|à|a las?|alle|ore|um|om|uhr|uur)\b|(?<=1)(?:er|o|°)\b", re.IGNORECASE
)
_NUMBERED_MONTH = re.compile(r"(?<=[0-9] )(1[0-2]|0?[1-9])月(?= [0-9]{4})")  # 30 11月 2021
_NUMERIC_DAY = re.compile(r"[0-9]+([-./])[0-9]+\1[0-9]+")


class UnknownZoneError(RejectedError):
    """A time names a zone that is not known, or that may be one of several, like IST."""


def parse(time: str | float | None) -> float | None:
    """Return seconds since 1970, or None for no time. A time without a zone is in UTC."""
    if time is None:
        return None
    if not isinstance(time, str):
        return _from_number(time)
    spelled = time.strip()
    if spelled.lower() in _MISSING:
        return None
    if _HOUR_OR_SECONDS.fullmatch(spelled):
        raise _refusal(time, "could mean an hour of a day, or seconds since 1970")
    if _EPOCH.fullmatch(spelled) and not _is_calendar_minute(spelled):
        return _from_epoch(float(spelled))
    try:
        moment = _from_calendar(spelled)
        return _checked(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), time)
    except (ValueError, ArithmeticError) as error:
        raise _refusal(time, "is not a date") from error


def _from_number(number: float) -> float | None:
    """Read 20240301 and 202403011430 by the calendar, and any other number as a count."""
    digits = str(number).removesuffix(".0")
    if _is_calendar_minute(digits):
        return parse(digits)
    if len(digits) in (4, 6, 8) and digits.startswith(("19", "20")) and digits.isdecimal():
        with suppress(RejectedError):
            return parse(digits)
    return _from_epoch(number)


def _is_calendar_minute(digits: str) -> bool:
    """Tell 202403011430 from milliseconds, as which it would be in 1976."""
    match = _CALENDAR_DIGITS.fullmatch(digits)
    return match is not None and len(match[2]) >= 4


def _from_epoch(number: float) -> float:
    return _checked(number / 1000 if abs(number) >= _LEAST_MILLISECONDS else float(number), number)


def _checked(seconds: float, time: str | float) -> float:
    if not _YEAR_1 <= seconds < _YEAR_10000:
        raise _refusal(time, "is outside the years 1 to 9999")
    return seconds


def _from_calendar(spelled: str) -> datetime:
    if match := _YEAR_OR_MONTH.fullmatch(spelled):
        return datetime(int(match[1]), int(match[2] or 1), 1)
    if match := _CALENDAR_DIGITS.fullmatch(spelled):
        day, clock, milliseconds, zone = match.groups("")
        return datetime.fromisoformat(f"{day}T{clock:0<6}.{milliseconds:0<3}{zone}")
    if len(spelled) != 8 and _DIGITS.fullmatch(spelled):
        raise ValueError("its digits could be divided in several ways")
    try:
        return datetime.fromisoformat(spelled)
    except ValueError:
        return _from_words(spelled)


def _from_words(spelled: str) -> datetime:
    """Read RFC 2822 and other spellings, provided that they can only mean one day."""
    from dateutil import parser

    plain = _in_english(spelled[:_LONGEST])
    if len(spelled) > _LONGEST or not re.search("[0-9]{4}|[A-Za-z]{3}", plain):
        raise ValueError("any of its numbers could be the year")
    rules = parser.parserinfo()
    rules.convertyear = _full_year  # dateutil's own rule depends on today's date
    # dateutil takes the sign of GMT+0900 the POSIX way round, which no crawler means.
    plain = re.sub(r"(?:GMT|UTC)(?=[-+])|\(.*\)", " ", plain)
    plain = plain.translate(_JAPANESE_UNITS).rstrip(": ")
    year_first = re.match("[0-9]{4}", plain) is not None
    dotted = re.match(r"[0-9]{1,2}\.", plain) is not None
    # Read it twice, changing everything that the parser would guess.
    one, other = (
        parser.parse(plain, rules, default=default, dayfirst=day_first, tzinfos=_offset)
        for default, day_first in [
            (datetime(2000, 1, 1), dotted),
            (datetime(2004, 3, 2), not year_first),
        ]
    )
    if one != other:
        raise _refusal(spelled, "could mean more than one day")
    return cast(datetime, one)


def _in_english(spelled: str) -> str:
    """Give a date its month in English, and take out its weekday and words such as "de"."""
    plain = _FILLER.sub(" ", unicodedata.normalize("NFKC", spelled)).strip()
    plain = _NUMBERED_MONTH.sub(lambda found: _MONTHS[int(found[1]) - 1].split()[0], plain)
    # A first word is a weekday if the month is given after it: "mar." is Tuesday and March.
    if first := _WORD.match(plain):
        rest = plain[first.end() :].strip()
        if _NUMERIC_DAY.match(rest) or any(map(_month, _WORD.findall(rest))):
            plain = rest
    return _WORD.sub(lambda word: _month(word[1]) or word[0], plain)


def _month(word: str) -> str | None:
    """Return the English name of the one month that a word names or abbreviates."""
    start = f" {_unaccented(word.lower())}"
    found = [names for names in _MONTHS if len(word) > 2 and start in _unaccented(f" {names}")]
    return found[0].split()[0] if len(found) == 1 else None


@lru_cache(maxsize=256)
def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _full_year(year: int, century_given: bool = False) -> int:
    """Expand a year of two digits as RFC 2822 does."""
    return year if century_given or year >= 100 else year + (2000 if year < 50 else 1900)


def _offset(zone: str | None, seconds: int | None) -> int:
    if seconds is not None or zone is None:
        return seconds or 0
    if zone not in _ZONE_HOURS:
        detail = f"the time zone {zone!r} is not known: give an offset, such as +0200"
        raise UnknownZoneError(Reason.MALFORMED, detail)
    return _ZONE_HOURS[zone] * 3600


def _refusal(time: str | float, problem: str) -> RejectedError:
    shown = time[:_LONGEST] if isinstance(time, str) else time
    return RejectedError(
        Reason.MALFORMED,
        f"the time {shown!r} {problem}: use ISO 8601 (2024-03-01T09:30:00Z), RFC 2822,"
        " or seconds or milliseconds since 1970",
    )
