"""Reads whole numbers, and divides a run of number words into them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordtide.captions._figures.locales import AND, MILLION, Locale, Morpheme
from wordtide.captions._figures.said import Said

_LONGEST = 32  # words of one number


class Number(NamedTuple):
    start: int
    stop: int
    value: int
    ending: str = ""
    doubtful: bool = False
    """Whether the words may as well be divided in another way."""


class _Sum:
    """Adds up the parts of one number, for as long as the language lets them follow each other."""

    def __init__(self, lang: Locale) -> None:
        self._lang = lang
        self._terms: list[tuple[int, int]] = []  # each one's value, and the limit of what follows
        self._small: tuple[int, ...] = ()  # the parts of a last term that is under 100
        self._linked = False  # whether "and" came after the other terms

    @property
    def value(self) -> int | None:
        """The sum so far, or None while the parts do not make a complete number."""
        small = self._lang.under_100.get(self._small) if self._small or self._linked else 0
        return None if small is None else sum(value for value, _ in self._terms) + small

    def add(self, part: Morpheme) -> bool:
        """Add a part, and return False if it cannot follow the parts so far."""
        lang, value = self._lang, part.value
        if part.multiplies:
            return self._multiply(value)
        if self._small:
            self._small += (value,)
            return self._small in lang.beginnings
        room = self._terms[-1][1] if self._terms else None
        if value == AND:
            linked, self._linked = self._linked, True
            return room is not None and not linked and 0 < lang.and_after <= room
        unlinked = lang.and_needed and not self._linked and value < 100
        if room is not None and (not 0 < value < room or (unlinked and room < MILLION)):
            return False
        if value < 100:
            self._small = (value,)
        else:
            self._terms.append((value, 100 if value < 1000 else 1000))
        self._linked = False
        return True

    def _multiply(self, by: int) -> bool:
        self._linked = False
        whole = self.value
        if whole is None or self._small == (0,):
            return False
        kept = [term for term in self._terms if term[1] >= by]
        times = whole - sum(value for value, _ in kept)
        if not times and by >= MILLION:
            return False
        # "nineteen hundred" is a number, but "twenty hundred" is not.
        if by == 100 and times >= 10 and (kept or times % 10 == 0 or times > self._lang.hundreds):
            return False
        value = max(times, 1) * by
        self._terms, self._small = [*kept, (value, by)], ()
        return not kept or value < kept[-1][1]


def readings(said: Said, start: int) -> Iterator[Number]:
    """Yield each number that the words from `start` on begin with, the shortest first."""
    lang, total = said.lang, _Sum(said.lang)
    for n in range(start, start + _LONGEST):
        parts, ending = said.numeral(n)
        if not parts or (n > start and not _may_go_on(said, start, n)):
            return
        if not all(map(total.add, parts)):
            return
        if (value := total.value) is None:
            continue
        if ending and n > start and value > 1000 and not parts[-1].multiplies:
            return  # "two thousand twenty first quarter"
        yield Number(start, n + 1, value, ending)
        if ending:
            last = lang.ordinals.get(said[n + 1])
            if last and last.parts[0].value < 10 <= value:
                yield Number(start, n + 2, value + last.parts[0].value, last.ending)
            return


def _may_go_on(said: Said, start: int, n: int) -> bool:
    lang, (parts, ending) = said.lang, said.numeral(n)
    if ending and (lang.compounds or lang.ordinals or said.has(n + 1, "unranked")):
        return False
    if said.has(n, "only_first") or (said.has(n - 1, "exact") and not parts[0].multiplies):
        return False
    if n > start + 1:
        return True
    if said.has(start, "not_one") and parts[0].multiplies:
        return parts[0].value >= MILLION
    linked = parts[0].value == AND and said.numeral(start).parts[-1].value < 10
    return not (linked and said.follows(start, "between", 2))


class Numbers(Said):
    """Words whose runs of number words are divided into as few numbers as can be.

    So "two hundred and three hundred" is not 203 and a stray "hundred".
    """

    def __init__(
        self, lang: Locale, words: Sequence[str], before: str, pauses: Sequence[float]
    ) -> None:
        super().__init__(lang, words, before, pauses)
        self._numbers: dict[int, Number] = {}
        costs = [0] * (len(self) + 1)  # of the best division from each token on
        for n in reversed(range(self.first, len(self))):
            if not self.is_number(n):
                costs[n] = costs[n + 1]
                continue
            if not (ways := [each for each in readings(self, n) if not self._overruns(each)]):
                costs[n] = costs[n + 1] + 3
                continue
            least = min(costs[each.stop] for each in ways)
            bare = self.multiplier(n) and lang.roles["only_first"]  # "hundred" needs its "a"
            costs[n] = least + (2 if bare else 1)
            self._numbers[n] = self._chosen([each for each in ways if costs[each.stop] == least])

    def number(self, n: int) -> Number | None:
        return self._numbers.get(n)

    def cardinal(self, n: int, least: int, most: int) -> Number | None:
        """Return the number at a token, if it is a plain one within some limits."""
        number = self.number(n)
        if not number or number.ending or number.doubtful or self.is_article(number):
            return None
        return number if least <= number.value <= most else None

    def pair(self, n: int) -> tuple[Number, Number] | None:
        """Return two numbers that may be one figure, as in "nineteen oh five" and "two forty"."""
        if not (first := self.cardinal(n, 1, 99)):
            return None
        if self.digit(first.stop) == "0" and (unit := self.cardinal(first.stop + 1, 1, 9)):
            return first, unit
        second = self.number(first.stop)
        if second and not second.doubtful and 9 < second.value < 100:
            return first, second
        return None

    def is_article(self, number: Number) -> bool:
        return number.stop == number.start + 1 and self.has(number.start, "articles")

    def runs_on(self, n: int) -> bool:
        """Tell whether a token would be taken for more of a number before it."""
        if number := self.number(n):
            return not self.is_article(number) and not (number.ending and number.value <= 10)
        head = self.lang.numeral(self[n].partition("-")[0])  # as in "twenty five-year-olds"
        zero = self.has(n, "oh") and self.is_number(n + 1)
        return zero or bool(head.parts and head.parts[0].value != AND and not head.ending)

    def end_of_run(self, start: int) -> int:
        """Return where the number words from a token on end."""
        n = start
        while n < start + _LONGEST and (self.runs_on(n) or self.is_point(n)):
            n = number.stop if (number := self.number(n)) else n + 1
        return n

    def ends(self, number: Number) -> bool:
        """Tell whether cents or minutes end a figure, and do not count the word after them."""
        stop = number.stop
        if self.runs_on(stop) or self.is_point(stop) or self.has(stop, "adjectives"):
            return False
        if self.hesitates(number.start) or self[stop] == "of":
            return False
        usual = number.value % 5 == 0 or number.value == 99
        return self.is_free(stop) or (usual and not self.is_counted(stop))

    def _chosen(self, ways: list[Number]) -> Number:
        """Return the longest of equally good readings, unless one opens a range that rises."""
        rising = [each for each in ways if (top := self._top(each)) and top.value > each.value]
        *others, best = rising or ways
        doubtful = self._may_be_two(best) or self._may_end_sooner(best)
        return best._replace(doubtful=doubtful or bool(others))

    def _overruns(self, number: Number) -> bool:
        """Return True if the last words belong to what follows: "a million and | two percent"."""
        if number.value < 1000 or not 0 < number.value % 1000 < 100:
            return False
        pointed = number.value > MILLION and self.is_point(number.stop)
        return pointed or bool(self.match(number.stop, "percent", "cents"))

    def _top(self, number: Number) -> Number | None:
        """Return the other end of a range that a number opens after "between"."""
        unit = self.past(number.stop, "percent", "money", "units", "periods")
        link = self.past(unit, "and", "to")
        opens = link > unit and self.follows(number.start, "between", 2)
        return self.number(link) if opens else None

    def _may_be_two(self, number: Number) -> bool:
        """Return True for "several hundred | thousand", "fünf | und zwanzig" and the like."""
        start, stop, parts = number.start, number.stop, self.numeral(number.start).parts
        if parts[0].multiplies and self.follows(start, "vague", 2):
            return True
        if self.lang.compounds and stop > start + 1:
            times = self.multiplier(start + 1)
            if (parts[-1].value < 100 and not times) or (times == 100 and self.has(start, "verbs")):
                return True
        linked = any(self.has(n, "and") for n in range(start, stop))
        return linked and self.follows(start, "between", 2) and not self._top(number)

    def _may_end_sooner(self, number: Number) -> bool:
        """Return True for "two million five", and for an article after a round number."""
        stop, value = number.stop, number.value
        if value > MILLION and 0 < value % MILLION < 1000:
            return True
        if value == 1 or not self.has(stop - 1, "articles"):
            return False
        if value % 100 != 1:  # "tenía treinta | y un día se fue"
            return self.has(stop, "singulars")
        counts = self.is_counted(stop) and not self.lang.compounds  # it would be one word
        return not (counts or self.is_free(stop) or self.is_point(stop))
