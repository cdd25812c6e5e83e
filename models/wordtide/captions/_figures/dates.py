"""Writes dates, years, decades, ordinals and times of day."""

import re

from wordtide.captions._figures.amounts import amount
from wordtide.captions._figures.cardinals import Number, Numbers, readings
from wordtide.captions._figures.said import Found

_OWN_DAY = re.compile(r"([1-3]?\d)(st|nd|rd|th|er)?")  # in a recogniser's own digits
_OWN_YEAR = re.compile(r"[12]\d\d\d")
_DECADE = ("s", "er")


def day_first(said: Numbers, at: int) -> Found | None:
    """Write a date such as "3. März 1905" or "4th of July"."""
    days = _days(said, at)
    if not days or said.is_article(day := days[-1]):
        return None
    month = said.past(day.stop, "of")
    if not said.has(month, "months"):
        return None
    link, digits = said.past(month + 1, "of"), f"{day.value}{day.ending}"
    if year := _year_of_date(said, link):
        return Found(year.stop, f"{digits} {said.text(day.stop, link)} {year.text}")
    verb = month == day.stop and said.has(month, "verbs")  # "the second may be"
    if verb or (said.lang.style.month_first and not day.ending):
        return None
    return Found(month + 1, f"{digits} {said.text(day.stop, month + 1)}")


def month_first(said: Numbers, at: int) -> Found | None:
    """Write a date such as "March 3, 1905" or "March 3rd"."""
    if not (said.lang.style.month_first and said.has(at, "months")):
        return None
    month, days = said.text(at, at + 1), _days(said, said.past(at + 1, "the"))
    for day in reversed(days):
        if year := _year_of_date(said, day.stop):
            digits = day.value if said.is_number(day.start) else said[day.start]
            return Found(year.stop, f"{month} {digits}, {year.text}")
    if not days or said.runs_on((day := days[-1]).stop):
        return None
    cued, close = said.has(at - 1, "on_date"), day.start == at + 1
    if day.ending:
        verb = said.has(at, "verbs") and (day.value < 3 or not close)  # "you may first ask"
        clause = said.has(at - 1, "in_year")  # "in july first time buyers left"
        sure = (cued or not (verb or clause)) and not said.has(day.stop, "unranked")
    else:
        sure = cued and close and said.ends(day)
    words = said.text(at, day.start)
    return Found(day.stop, f"{words} {day.value}{day.ending}") if sure else None


def event(said: Numbers, at: int) -> Found | None:
    """Write a date that has become a name, where it is no time, score or price."""
    found = said.match(at, "events")
    if not found or said.is_measure(found.stop) or said.runs_on(found.stop):
        return None
    named = said.has(at - 1, "near_year", "in_year", "on_date") or said.is_counted(found.stop)
    return found if named and not said.has(at - 1, "at_time") else None


def _days(said: Numbers, at: int) -> list[Number]:
    own = _OWN_DAY.fullmatch(said[at])
    days = [Number(at, at + 1, int(own[1]), own[2] or "")] if own else readings(said, at)
    return [day for day in days if 0 < day.value <= 31 and day.ending != "s" and said[at] != "a"]


def _year_of_date(said: Numbers, at: int) -> Found | None:
    if _OWN_YEAR.fullmatch(said[at]):
        stop, value = at + 1, int(said[at])
    elif number := said.cardinal(at, 1100, 2099):
        stop, value = number.stop, number.value
    elif (pair := said.pair(at)) and 15 <= pair[0].value <= 20 and not pair[1].ending:
        stop, value = pair[1].stop, pair[0].value * 100 + pair[1].value
    else:
        return None
    counts = said.is_measure(stop) or (value % 100 == 0 and said.is_counted(stop))
    return None if counts or not stands_apart(said, stop) else Found(stop, str(value))


def year(said: Numbers, at: int) -> Found | None:
    """Write a year or a decade that is said in two halves, unless it may be something else."""
    cued = said.has(at - 1, "in_year")
    if cued and (whole := said.cardinal(at, 1100, 2099)):
        return Found(whole.stop) if _may_end_sooner(said, whole) else None
    pair = said.pair(at) if said.lang.style.paired_years else None
    if not pair or not 10 <= pair[0].value <= 20:
        return None
    century, rest = pair
    stop, digits = rest.stop, f"{century.value}{rest.value:02}"
    if rest.ending:
        return Found(stop, digits + rest.ending) if rest.ending in _DECADE else None
    if said.is_measure(stop) or said.is_point(stop):
        return None
    if not (cued or said.has(at - 1, "months") or _is_likely_year(said, century, rest)):
        return None
    if cued and _may_end_sooner(said, rest):
        if said.hesitates(stop - 1) and rest.value > 20:
            return Found(stop - 1, f"{digits[:-1]}0")
        return Found(stop, digits if said.hesitates(stop) else "")
    guess = rest.value % 5 == 0 and century.value < rest.value <= 2 * century.value
    early = century.value < (13 if cued else 19)
    guess &= early or said.is_counted(stop) or said.has(at - 1, "about")
    guess |= said.has(at - 1, "months") and rest.value - 1 == century.value < 19  # two days
    sure = stands_apart(said, stop) and not guess  # "in twenty thirty countries"
    return Found(stop, digits) if sure else Found(said.end_of_run(stop))


def _is_likely_year(said: Numbers, century: Number, rest: Number) -> bool:
    """Tell a year from a score, a price and a time, where no "in" comes before it."""
    at, stop, value = century.start, rest.stop, rest.value
    paid = said.follows(at, "priced") or said.match(stop, "per")
    led = said.has(at - 1, "determiners", "near_year", "on_date")
    if not led and (not said.lang.style.bare_years or (century.value == 20 and value >= 30)):
        return False
    if century.value < 19:
        near = said.has(at - 1, "near_year") or (value >= 60 and said[at - 1] == "the")
        return near and century.value >= 14 and value < 95 and not paid
    played = said.follows(at, "scored") and not led
    score = value < 50 and (played or said.has(stop, "scored"))
    ages = said.has(stop, "adjectives") and not said.has(stop + 1, "unhyphened")
    if ages and not led:  # "twenty ten year olds"
        return False
    return not (score or (paid and value in (50, 95, 99)) or (is_timely(said, at) and value < 60))


def _may_end_sooner(said: Numbers, year: Number) -> bool:
    """Return True if a year's last word may be a count: "in twenty twenty | five people died"."""
    last, stop = year.stop - 1, year.stop
    if last == year.start or not said.digit(last):
        return False
    counts = said.has(stop, "singulars") if year.value % 10 == 1 else said.is_counted(stop)
    return counts or said[stop] == "of"


def stands_apart(said: Numbers, n: int) -> bool:
    """Tell whether any number that starts at a token is plainly no part of the figure before."""
    if not said.runs_on(n):
        return True
    if pair := said.pair(n):
        return pair[0].value in (19, 20) or said.is_measure(pair[1].stop)
    other = amount(said, n)
    return bool(other and (not other.bare or other.value > 99 or said.is_counted(other.stop)))


def is_timely(said: Numbers, at: int) -> bool:
    """Tell whether the words before a token lead to a time of day."""
    other = said.follows(at, "valued", 3) or said.follows(at, "untimely", 3)
    return said.has(at - 1, "at_time") and not other


def time(said: Numbers, at: int) -> Found | None:
    """Write a time that has minutes."""
    lang, hour = said.lang, said.number(at)
    if not hour or hour.ending or hour.value > (12 if lang.roles["half_days"] else 23):
        return None
    named = said.past(hour.stop, "hours")
    start = said.past(named, "with_minutes")
    if said.digit(start) == "0":
        minute = said.cardinal(start + 1, 1, 9)
    else:
        minute = said.cardinal(start, 10 if start == hour.stop else 5, 59)
    if not minute or said.has(at, "only_first"):
        return None
    text = lang.style.time.format(hour.value, minute.value)
    if half_day := said.match(minute.stop, "half_days"):
        return Found(half_day.stop, half_day.text.replace("#", text))
    other = said.match(minute.stop, "per") or (start > named and said.follows(at, "between", 2))
    cued = is_timely(said, at) and (start > named or not lang.roles["hours"])
    sure = cued or named > hour.stop or said.match(minute.stop, "of_day")
    return Found(minute.stop, text) if sure and said.ends(minute) and not other else None


def ordinal(said: Numbers, at: int) -> Found | None:
    """Write an ordinal over ten, or a decade."""
    number = said.number(at)
    if not number or not number.ending:
        return None
    _, stop, value, ending, doubtful = number
    led = said.has(at - 1, "determiners")
    kind = said.has(stop, "kinds") and said.is_counted(stop + 1) and not led
    ranked = (said.has(stop, "ranked") and not kind) or said.has(at - 1, "months")
    fraction = said.has(at - 1, "articles") and said.is_free(stop)  # "un vingtième du prix"
    sure = value > 10 and not fraction and (value % 100 > 0 or (ranked and said[stop] != "of"))
    if ending == "s":
        sure = sure if value < 100 else (1100 <= value <= 2000 and said[stop] != "of")
    elif said[stop - 1].endswith("second"):
        if said.has(stop, "timed") and 20 < value < 100 and not ranked:
            return Found(stop, f"{value - 2}-second")
        sure &= ranked or (said[at - 1] == "the" and said.is_free(stop))
    elif stop > at + 1 and not said.lang.ordinals:  # "forty first responders"
        sure &= ranked or led or said.is_free(stop)
    return Found(stop, f"{value}{ending}" if sure and not doubtful else "")
