"""Writes quantities: with their decimals, millions, signs and units, and as ranges."""

import re
from decimal import Decimal
from typing import NamedTuple

from wordtide.captions._figures.cardinals import Number, Numbers, readings
from wordtide.captions._figures.locales import MILLION
from wordtide.captions._figures.said import Found

_YEARS = range(1900, 2100)
_MOST_PLACES = 20
_OWN = re.compile(r"[$€£]?\d(?:[\d.,:]{,20}\d)?%?")  # a recogniser's own digits


class Amount(NamedTuple):
    start: int
    stop: int
    value: Decimal
    """That of the digits, without the scale. It is 0 for a recogniser's own, unless plain."""
    digits: str
    scale: str = ""
    """Such as " million"."""
    form: str = "#"
    weak: bool = False
    """Whether it reads better as it was given, as "three" and "a thousand" do."""
    doubtful: bool = False

    @property
    def text(self) -> str:
        return self.form.replace("#", self.digits + self.scale)

    @property
    def bare(self) -> bool:
        return self.form == "#" and not self.scale

    def in_form(self, form: str, stop: int) -> "Amount":
        return self._replace(stop=stop, form=form, weak=False)


def quantity(said: Numbers, at: int) -> Found | None:
    """Write an amount, with any other that is joined to it or stands beside it."""
    if not (first := amount(said, at)):
        return None
    if first.doubtful:  # so is any number that its last words may begin: "two hundred | and ten"
        stop = said.end_of_run(first.stop)
        longer = (each.stop for n in range(at, stop) for each in readings(said, n))
        return Found(max([stop, *longer]))
    if first.bare and first.value < 100 and said.has(first.stop, "with_cents"):
        rest = amount(said, first.stop + 1)
        if rest and not rest.bare:  # "dos con cinco por ciento" may be 2,5 %
            return Found(rest.stop)
    alone = Found(first.stop, "" if first.weak else first.text)
    if first.bare and said.runs_on(first.stop) and said.is_number(at):
        return _side_by_side(said, first) or alone
    return _range(said, first) or alone


def amount(said: Numbers, at: int) -> Amount | None:
    number, word = said.number(at), said[at]
    if number and not number.ending:
        whole = _whole(said, number)
    elif _OWN.fullmatch(word):
        whole = Amount(at, at + 1, Decimal(word if word.isdecimal() else 0), word, weak=True)
    elif said.is_point(at):
        return _after_point(said, at)
    else:
        return None
    whole = _measured(said, whole if whole.scale else _with_fraction(said, whole))
    return whole._replace(doubtful=True) if _may_be_several(said, whole) else whole


def _after_point(said: Numbers, at: int) -> Amount | None:
    """Read "point five percent", which is not "at that point | five percent"."""
    if not said.digit(at + 1) or said.multiplier(at + 2) == 100:
        return None
    found = _measured(said, _with_fraction(said, Amount(at, at, Decimal(0), "0")))
    noun = said.follows(at, "determiners", 1 if said.is_free(at - 1) else 2)
    noun &= not said.has(at - 1, "only_first")  # "a point five percent rise"
    scaled = "%" in found.form or max(map(said.multiplier, range(at, found.stop))) >= MILLION
    return found._replace(doubtful=noun or not (scaled and said.has(at, "first_points")))


def _may_be_several(said: Numbers, found: Amount) -> bool:
    """Return True if the first word may be a count, as in "twenty | five dollar bills"."""
    start, stop = found.start, found.stop
    kind = found.form.startswith("#-") or said.has(stop - 1, "banknotes")
    plural = said[stop - 1].endswith("s") or said.is_counted(stop)
    single = said.has(start - 1, "determiners", "to", "and") or said.has(start, "articles")
    return kind and plural and said.is_number(start + 1) and not single


def _whole(said: Numbers, number: Number) -> Amount:
    lang, (start, stop, value, _, doubtful) = said.lang, number
    digit = said.digit(stop + 1) if said.has(stop, "oh") and value < 10 else ""
    if digit and (said.is_point(stop + 2) or said.is_measure(stop + 2)):
        stop, value = stop + 2, value * 100 + int(digit)  # "one oh four point nine"
    doubtful |= said.is_point(start - 1) and said.is_number(start - 2)  # cut off by a silence
    indefinite = stop == start + 2 and said.has(start, "articles")

    if said.multiplier(stop - 1) >= MILLION:
        top = max(range(start, stop), key=said.multiplier)
        times = Decimal(value) / said.multiplier(top)
        whole, point, places = str(times).partition(".")
        singular = lang.compounds and said.has(start, "articles")  # German has no "1,5 Milliarde"
        if len(places) <= (0 if singular else 3):
            digits = lang.digits(int(whole)) + lang.style.decimal * len(point) + places
            doubtful |= times in _YEARS and said.has(start - 1, "in_year")
            weak = stop == start + 2 and (indefinite or said.multiplier(start) == 1000)
            scale = f" {said.text(top, top + 1)}"
            return Amount(start, stop, times, digits, scale, weak=weak, doubtful=doubtful)

    weak = value < 10 or indefinite
    if stop == start + 1 and not said.is_measure(stop):
        noun = said.has(start, "nouns") and said.follows(start, "determiners", 2)
        weak |= noun or said.has(start, "doubtful")
    digits = str(value) if _may_be_year(said, number) else lang.digits(value)
    return Amount(start, stop, Decimal(value), digits, weak=weak, doubtful=doubtful)


def _may_be_year(said: Numbers, number: Number) -> bool:
    """Return True for a year, or a label such as "sixteen hundred", which takes no separator."""
    start, stop, value = number[:3]
    cued = said.has(start - 1, "in_year", "months")
    if value < 10_000 and 1000 not in map(said.multiplier, range(start, stop)):
        counts = said.is_measure(stop) or (said.is_counted(stop) and not cued)
        return not counts or said[stop] == "hours"
    if not 1000 < value <= 2000:
        return value in _YEARS and not said.is_measure(stop)
    earlier = [part.value for n in (start - 4, start - 3) for part in said.numeral(n).parts]
    spanned = 19 in earlier or said.cardinal(said.past(stop, "and", "to"), 2001, 2099)
    return bool(cued or spanned) and not said.is_counted(stop)


def _with_fraction(said: Numbers, whole: Amount) -> Amount:
    """Take in any decimals, and then any "million"."""
    start, at, point = whole.start, whole.stop, said.lang.style.decimal
    if said.has(at - 1, "only_first") and at > start:
        return whole
    if said.is_point(at):
        point, (stop, places) = said.lang.points[said[at]], _places(said, at + 1)
    else:
        stop = said.past(at, "half")
        places = "5" if stop > at and _is_scaled(said, stop) else ""
    if places:
        # "at one point five people left"
        idiom = said.match(start - 1, "idioms") and not said.follows(start, "valued", 3)
        noun = said.has(at - 1, "articles") and point != said.lang.style.decimal
        more = said.is_point(stop) or said.multiplier(stop) == 100 or point in whole.digits
        apart = whole.value > MILLION or whole.value in _YEARS
        doubtful = bool(whole.doubtful or idiom or noun or more or apart)
        value = Decimal(f"{whole.value}.{places}")
        whole = Amount(start, stop, value, whole.digits + point + places, doubtful=doubtful)
    stop = whole.stop
    while said.multiplier(stop) > said.multiplier(stop - 1):
        stop += 1
    if stop == whole.stop or (said.is_number(start) and not places):
        return whole
    return whole._replace(stop=stop, scale=f" {said.text(whole.stop, stop)}", weak=False)


def _places(said: Numbers, at: int) -> tuple[int, str]:
    """Read the digits after a point, which come as one number after any zeros, or one by one."""
    start = at
    while said.digit(start) == "0" and start < at + _MOST_PLACES:
        start += 1
    zeros = "0" * (start - at)
    ways = [each for each in readings(said, start) if each.value < 1000 and not each.ending]
    if ways and 10 <= ways[-1].value < said.lang.style.decimals_under:
        return ways[-1].stop, zeros + str(ways[-1].value)
    stop = start
    while said.digit(stop) and stop < at + _MOST_PLACES:
        article = said.has(stop, "articles") and said[stop + 1].isalpha()
        another = article and not (_is_scaled(said, stop + 1) or said.digit(stop + 1))
        if stop > at and (another or said.is_point(stop + 1) or said.multiplier(stop + 1) == 100):
            break
        stop += 1
    return stop, "".join(map(said.digit, range(at, stop)))


def _is_scaled(said: Numbers, n: int) -> bool:
    return bool(said.multiplier(n) or said.match(n, "percent", "money", "units"))


def _measured(said: Numbers, plain: Amount) -> Amount:
    """Take in the sign or the unit that follows."""
    start, stop = plain.start, plain.stop
    own = bool(_OWN.fullmatch(said[start]))
    if own and (plain.digits.strip("$€£%") != plain.digits or plain.value in _YEARS):
        return plain  # it has its sign, or may be a year, as in "2019 dollars"
    if percent := _percent(said, stop):
        return plain.in_form(percent.text, percent.stop)
    if money := _money(said, plain):
        return money
    if plain.value == 1 and said.has(start, "articles"):
        return plain
    half_day = said.match(stop, "half_days")
    if half_day and plain.value <= 12 and not said.match(stop, "idioms"):
        kept = own and half_day.stop == stop + 1
        form = f"# {said.tokens[stop].heard}" if kept else half_day.text
        return plain.in_form(form, half_day.stop)
    hours = said.match(stop, "hours") if said.has(start - 1, "at_time") else None
    if unit := said.match(stop, "units") or hours:
        return plain.in_form(f"# {unit.text}", unit.stop)
    unit = said.match(stop, "adjectives")
    if not unit or plain.weak or plain.scale or (plain.value in _YEARS and " " not in unit.text):
        return plain
    last = said.is_free(unit.stop) or said.has(unit.stop, "unhyphened")
    form = f"# {unit.text}".replace(" ", "-")
    return plain if last and " " not in unit.text else plain.in_form(form, unit.stop)


def _percent(said: Numbers, at: int) -> Found | None:
    """Match "pour cent", which is not "pour | cent mille" or "pour | cent personnes"."""
    found = said.match(at, "percent")
    if not found or said.has(at - 1, "only_first"):
        return None
    multiplied = said.multiplier(found.stop) and not said.has(found.stop - 1, "unmultiplied")
    counts = said.is_number(found.stop - 1) and said.has(found.stop, "periods")
    return None if multiplied or counts else found


def _money(said: Numbers, plain: Amount) -> Amount | None:
    lang, start, currency = said.lang, plain.start, said.match(plain.stop, "money")
    if not currency or said.match(plain.stop, "cents"):
        return None
    stop, form = currency
    part = plain.weak and said.follows(start, "vague", 2)  # "half a million dollars"
    if plain.scale and (part or not lang.style.signed_millions):
        return None
    if not plain.scale and lang.style.decimal not in plain.digits and (cents := _cents(said, stop)):
        digits = plain.digits + lang.style.decimal + cents.text
        return plain._replace(digits=digits).in_form(form, cents.stop)
    if said.has(stop - 1, "weights"):
        paid = plain.scale or plain.value >= 10_000 or said.follows(start, "priced")
        if not paid or said[stop] == "of" or said.follows(start, "weighed"):
            return None
    if said.has(start, "articles") and plain.stop == start + 1:
        return None
    if said.has(start, "only_first") and not said[stop - 1].endswith("s"):
        form = f"{said[start]} {form}"  # "a hundred dollar bill"
    return plain.in_form(form, stop)


def _cents(said: Numbers, at: int) -> Found | None:
    start = said.past(at, "and", "with_cents")
    own = said[start].isdecimal() and len(said[start]) <= 2
    number = Number(start, start + 1, int(said[start])) if own else said.number(start)
    if not number or number.ending or number.doubtful or not 0 < number.value < 100:
        return None
    stop = said.past(number.stop, "cents")
    listed = said.has(at, "and") and said[stop].isalpha()
    sure = stop > number.stop or (number.value >= 10 and said.ends(number) and not listed)
    return Found(stop, f"{number.value:02}") if sure else None


def _range(said: Numbers, low: Amount) -> Found | None:
    """Write two amounts that "to" or "or" links. The first may share what follows the second."""
    link = said.past(low.stop, "to", "or", "and")
    high = amount(said, link) if link > low.stop else None
    if not high or (high.bare and said.runs_on(high.stop)) or (low.bare and low.value in _YEARS):
        return None
    if low.form not in ("#", high.form) or (low.scale and not high.scale):
        return None
    times = _shared_multiplier(low, high) if low.bare and said.is_number(link) else 1
    listed = said.has(low.stop, "and") and not said.follows(low.start, "between", 2)
    if times is None or (times > 1 and (listed or high.doubtful)):
        return Found(high.stop)
    article = said.has(low.start, "articles") and low.value == 1 and high.bare
    wordy = article or (high.weak and (low.weak or high.value == 1))
    if times == 1 and (listed or high.doubtful or wordy):
        return None
    if times > 1:
        low = low._replace(digits=said.lang.digits(int(low.value * times)))
    alike = low.scale or low.value * times < high.value <= 10 * low.value * times
    signed = high.form != "#" and high.form.endswith("#") and high.form[0] != "a"
    if alike and signed:  # "$10 million to $15 million", as "$10" would be another sum
        low = low._replace(form=high.form, scale=high.scale if low.bare else low.scale)
    return Found(high.stop, f"{low.text} {said.text(low.stop, link)} {high.text}")


def _shared_multiplier(low: Amount, high: Amount) -> int | None:
    """Return the 100 of "two or three hundred", 1 if there is none, or None if it is unclear."""
    for times in (1000, 100_000, 100):
        count = high.value / times
        if count < 2 or count != int(count) or (times == 100 and count >= 20):
            continue
        if low.value < count <= 2 * low.value:
            return times
        if low.value / 2 <= count <= 10 * low.value:
            return None
    return 1


def _side_by_side(said: Numbers, first: Amount) -> Found | None:
    """Deal with a number that another follows at once. Return None if each can stand alone."""
    start, stop, second = first.start, first.stop, amount(said, first.stop)
    if first.value in _YEARS or (said.has(start, "articles") and first.value == 1):
        return None
    if not second or second.doubtful or (second.bare and said.runs_on(second.stop)):
        return Found(said.end_of_run(stop))
    if first.value > 100 and (second.weak or said.hesitates(stop)):
        return None
    # "two ten year terms", but "a two fifty dollar fine"
    kinds = second.form.startswith("#-") or said.has(second.stop - 1, "banknotes")
    if kinds and first.value < 19 and not said.has(start - 1, "only_first", "in_year"):
        return Found(second.stop, f"{said.text(start, stop)} {second.text}")
    # "ten, fifteen minutes", but "in twenty twenty five percent left"
    near = 10 <= first.value < second.value <= 2 * first.value and first.value not in (19, 20)
    if near and said.is_measure(said.end_of_run(stop)) and said.lang.style.decimal != ",":
        return Found(second.stop, f"{first.text}, {second.text}")
    return Found(second.stop)
