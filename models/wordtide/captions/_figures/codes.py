"""Writes what is said in groups: telephone numbers, flights, prices, and names such as G7."""

from itertools import pairwise

from wordtide.captions._figures.cardinals import Numbers
from wordtide.captions._figures.dates import is_timely, stands_apart
from wordtide.captions._figures.said import Found
from wordtide.casing import Capitalizer

_PHONE, _MOST_DIGITS = 7, 20
_LONGEST_NAME = 6  # letters and numbers


def dialled(said: Numbers, at: int) -> Found | None:
    """Write digits that are said one by one, or a telephone number that is said in pairs."""
    groups, stop = _groups(said, at)
    if len(groups) < 3 or said.is_measure(stop) or said.runs_on(stop):
        return None
    digits, cued = "".join(groups), said.follows(at, "dialled")
    if said.has(at, "oh") and not cued and len(digits) < _PHONE:
        return None
    paired = any(len(group) == 2 for group in groups)
    continued = said[at - 1] == "," and said.digit(at - 2)
    plain = (continued or len(digits) >= _PHONE) and not paired and not _is_list(digits)
    for form in said.lang.style.phones:
        fixed = form.partition("#")[0].rstrip("-")
        fits = digits.startswith(fixed) and len(digits) == len(fixed) + form.count("#")
        hotline = fixed == digits and not paired
        if fits and (cued or plain or hotline or (digits[0] == "0" and not _is_list(digits))):
            return Found(stop, form.replace("#", "{}").format(*digits[len(fixed) :]))
    singly = len(groups) == len(digits)
    sure = plain or (cued and singly and digits not in "0123456789 9876543210")
    return Found(stop, digits) if sure and not said.is_counted(stop) else None


def _groups(said: Numbers, at: int) -> tuple[list[str], int]:
    """Return the digits of each group that is said from a token on, and where they end."""
    groups, n = list[str](), at
    while len(groups) < _MOST_DIGITS:
        digit, number = said.digit(n), said.cardinal(n, 10, 99)
        if number:
            group, n = str(number.value), number.stop
        elif digit and said.multiplier(n + 1) == 100 and len(groups) < 2:
            group, n = f"{digit}00", n + 2
        elif digit:
            group, n = digit, n + 1
        elif said.has(n, "double") and said.digit(n + 1):
            group, n = said.digit(n + 1), n + 1
        else:
            break
        groups.append(group)
    return groups, n


def _is_list(digits: str) -> bool:
    """Return True if the digits look like counting or tennis scores, and not like one number."""
    steps = {int(second) - int(first) for first, second in pairwise(digits)}
    sets = all(max(digits[n : n + 2]) in "67" for n in range(0, len(digits), 2))
    return len(steps) <= 1 + (len(digits) >= _PHONE) or (sets and len(digits) % 2 == 0)


def label_or_price(said: Numbers, at: int) -> Found | None:
    """Write "flight two forty seven", "two twenty Baker Street" and "nine ninety nine a month"."""
    pair = said.pair(at)
    if not pair or pair[1].ending or said.runs_on(stop := pair[1].stop):
        return None
    first, second = pair[0].value, pair[1].value
    digits, counts = f"{first}{second:02}", said.is_counted(stop) or said.has(stop, "adjectives")
    oven = said.follows(at, "baked") and 2 <= first <= 5 and second % 25 == 0
    labelled = said.has(at - 1, "labels") and not said.is_measure(stop)
    if labelled or (oven and (said[stop] == "degrees" or not counts)):
        return Found(stop, digits)
    guess = first < second <= 2 * first  # "ten, fifteen new road projects"
    if said.has(stop + 1, "streets") and not (guess or counts or said.is_free(stop)):
        return Found(stop, "" if is_timely(said, at) else digits)
    paid = said.match(stop, "per") or (said.follows(at, "priced", 3) and first != 19)
    if second in (95, 99) and paid and not said.has(at - 1, "in_year") and said.ends(pair[1]):
        return Found(stop, f"{first}{said.lang.style.decimal}{second}")
    return None


def name(said: Numbers, at: int, capitalizer: Capitalizer) -> Found | None:
    """Write the longest name that is spelled with letters and a number, or with "and"."""
    if said.is_letter(at - 1) and not said.has(at - 1, "letters"):
        return None
    n, spelled, found = at, "", None
    for _ in range(_LONGEST_NAME):
        if not spelled[-1:].isdigit() and (number := said.cardinal(n, 0, 99)):
            spelled, n = spelled + str(number.value), number.stop
            whole = stands_apart(said, n) and not (said.is_measure(n) or said.is_point(n))
        elif said.has(n, "and") or said.is_letter(n) or n == at:
            spelled, n = spelled + ("&" if said.has(n, "and") else said[n]), n + 1
            whole = not said.is_letter(n) or said.has(n, "letters")
        else:
            break
        if whole and spelled in said.lang.names:
            found = Found(n, said.lang.names[spelled])
        elif whole and spelled.isalnum() and not (spelled.isalpha() or spelled.isdigit()):
            found = _spelled(said, at, Found(n, spelled), capitalizer) or found
    return found


def _spelled(said: Numbers, at: int, run: Found, capitalizer: Capitalizer) -> Found | None:
    """Join a name that the capitalizer has seen as one word, or one letter and a number."""
    stop, word = run
    if said.has(at, "letters") or said.has(stop - 1, "letters"):
        return None
    known = not capitalizer.caption(word).unknown
    if known and said.cardinal(at, 0, 99) and word[:-1].isdigit():  # "5G" or "5g"
        cased = capitalizer.caption(f"{said[at - 1]} {word} {said[stop]}")
        return Found(stop, cased.text.split(" ")[1])
    if said.is_letter(at) and (known or (len(word) == 3 and word[1:].isdigit())):
        hyphen = "-" if not known and said.has(at, "hyphened") else ""
        return Found(stop, f"{word[0]}{hyphen}{word[1:]}".upper())
    return None
