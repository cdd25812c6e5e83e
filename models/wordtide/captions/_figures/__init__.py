"""Writes spoken figures as viewers expect them, and leaves the words where two readings are open.

`locales.toml` has each language's words and forms. The rules are the same for all.
"""

from collections.abc import Iterator, Sequence

from wordtide.captions._figures import amounts, codes, dates, kanji
from wordtide.captions._figures.cardinals import Numbers
from wordtide.captions._figures.locales import locale_of
from wordtide.captions._figures.said import CONTEXT, Found, Said, divided
from wordtide.casing import Capitalizer
from wordtide.names import Replacement
from wordtide.spacing import JAPANESE

_RULES = (
    dates.day_first,
    dates.month_first,
    codes.dialled,
    codes.label_or_price,
    dates.time,
    dates.event,
    dates.year,
    dates.ordinal,
    amounts.quantity,
)
"""The first that applies is used."""


class Figure(Replacement):
    """A piece that takes no mark or line break inside it.

    Its one name is the figure without the marks around it. It has none if it was left as words.
    """

    __slots__ = ()


def find_figures(
    words: Sequence[str],
    lang: str,
    before: str = "",
    pauses: Sequence[float] = (),
    capitalizer: Capitalizer | None = None,
) -> Iterator[Figure]:
    """Yield the figures, and the runs of number words that have to stay as they are.

    `before` precedes the words, and `pauses` has the seconds before each. With a capitalizer, names
    such as G7 are joined. Raises ValueError for a language that has no table of figures.

    >>> text = "it cost four point nine billion dollars in twenty twenty four"
    >>> [each[:3] for each in find_figures(text.split(), "en")]
    [('$4.9 billion', 2, 7), ('2024', 8, 11)]
    """
    said = Numbers(locale_of(lang), words, before, pauses)
    at = said.first
    while at < len(said):
        found = _found(said, at, capitalizer) if _may_start(said, at) else None
        stop, text = found or Found(at + 1)
        first, last = said.tokens[at].place, said.tokens[stop - 1].place
        if text and last - first < stop - at:  # no filler stands in it
            whole = divided(words[first])[0] + text + _trail(words[last], text)
            yield Figure(whole, first, last + 1, names=(text,))
        elif stop > at + 1 and not all(map(said.digit, range(at, stop))):
            yield Figure(" ".join(words[first : last + 1]), first, last + 1)
        at = stop


def find_numerals(words: Sequence[str], before: str) -> Iterator[Replacement]:
    """Yield the Japanese words whose kanji numerals are to be digits. `before` precedes them."""
    around = [*before.split(), *words]
    for at, word in enumerate(words):
        own = len(around) - len(words) + at
        left, right = around[max(own - CONTEXT, 0) : own], around[own + 1 : own + 1 + CONTEXT]
        if (text := kanji.in_digits(word, "".join(left), "".join(right))) != word:
            yield Replacement(text, at, at + 1)


def unfinished(words: Sequence[str], lang: str) -> int:
    """Count the last words that may belong to a figure which is not yet sure to be complete.

    One other word completes it. After a number it takes two, as a partial's last word may change.
    """
    if lang == JAPANESE:
        return kanji.unfinished(words)
    said = Said(locale_of(lang), words)
    held, n = 0, len(said) - 1
    if said.is_number(n - 1) and not said.has(n - 1, "articles"):
        n -= 1
    while _may_start(said, n) or said[n] in said.lang.inside:
        held = len(words) - said.tokens[n].place if _may_start(said, n) else held
        n -= 1
    return held


def _may_start(said: Said, n: int) -> bool:
    own = said[n].lstrip("$€£")[:1].isdigit()
    return own or said[n] in said.lang.openers or said.is_number(n) or said.is_letter(n)


def _found(said: Numbers, at: int, capitalizer: Capitalizer | None) -> Found | None:
    if capitalizer and (found := codes.name(said, at, capitalizer)):
        return found
    for rule in _RULES:
        if found := rule(said, at):
            paused = any(_breaks_number(said, n) for n in range(at + 1, found.stop))
            return Found(found.stop) if paused and rule is not codes.dialled else found
    return None


def _breaks_number(said: Said, n: int) -> bool:
    """Tell whether a pause before a token may divide one number into two."""
    open_ended = said.is_number(n - 1) and not said.numeral(n - 1).ending
    return said.hesitates(n) and open_ended and bool(said.numeral(n).parts)


def _trail(word: str, text: str) -> str:
    trail = divided(word)[2]
    return trail.removeprefix(".") if text.endswith(".") else trail
