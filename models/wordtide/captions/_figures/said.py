"""The words among which figures are looked for."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wordtide.captions._figures.locales import AND, Locale, Numeral

CONTEXT = 5
"""How many words before a figure may tell what it means."""

PAUSE = 0.5
"""A pause of this many seconds suggests that two words are not in the same number."""

_LONGEST_PHRASE = 3  # words
_WORD = re.compile(
    r"""(?P<lead>[^\w$€£]* (?: (?:l|\w*ll)['’] | (?:d|qu)['’](?=un|onz) | (?:mid|pre|post)- )?)
    (?P<core> (?:[^\W\d]\.)+(?![^\W\d]) | .*?[\w%](?=['’]s\W*$) | .*[\w%] | )
    (?P<trail>.*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Found(NamedTuple):
    """A figure, which ends before the token `stop`. With no text, it is left as it was said."""

    stop: int
    text: str = ""


class _Token(NamedTuple):
    key: str
    """A word in lower case and without its marks, or the marks between two words."""
    heard: str
    place: int
    """The index of its word."""
    hesitant: bool = False
    """Whether a pause or a filler comes before it."""


@lru_cache(10_000)
def divided(word: str) -> tuple[str, str, str, str]:
    """Return the marks that lead a word, the word, the marks that trail it, and its key."""
    lead, core, trail = match.groups() if (match := _WORD.match(word)) else ("", word, "")
    key = unicodedata.normalize("NFC", core).lower().replace("’", "'")
    return lead, core, trail, key.replace(".", "") if key.endswith(".") else key


class Said:
    """Words as tokens. A mark is a token too, so that no rule reads across one. A filler is none.

    The tokens before `first` are context. `pauses` has the seconds before each word, if known.
    """

    def __init__(
        self, lang: Locale, words: Sequence[str], before: str = "", pauses: Sequence[float] = ()
    ) -> None:
        self.lang, self.tokens = lang, list[_Token]()
        self._add(before.split()[-CONTEXT:], ())
        self.first = len(self.tokens)
        self._add(words, pauses)
        self._keys = [token.key for token in self.tokens]

    def _add(self, words: Sequence[str], pauses: Sequence[float]) -> None:
        hesitant = False
        for n, word in enumerate(words):
            lead, core, trail, key = divided(word)
            hesitant |= n < len(pauses) and pauses[n] >= PAUSE
            if key in self.lang.roles["fillers"] and not lead and trail in ("", ","):
                hesitant = True
                continue
            if lead:
                self.tokens.append(_Token(lead.lower().replace("’", "'"), lead, n))
            self.tokens.append(_Token(key, core, n, hesitant))
            # A number may go on after "two thousand," and a range after "zwei-".
            parts = self.lang.numeral(key).parts if trail in (",", "-") else ()
            following = divided(words[n + 1])[3] if parts and n + 1 < len(words) else ""
            hesitant = bool(parts and parts[-1].multiplies and self.lang.numeral(following).parts)
            if trail and not hesitant and not (trail == "-" and following in self.lang.roles["to"]):
                self.tokens.append(_Token(trail, trail, n))

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, n: int) -> str:
        return self._keys[n] if 0 <= n < len(self._keys) else ""

    def numeral(self, n: int) -> Numeral:
        return self.lang.numeral(self[n])

    def is_number(self, n: int) -> bool:
        parts = self.numeral(n).parts
        return bool(parts) and parts[0].value != AND

    def multiplier(self, n: int) -> int:
        """Return the value of a word such as "thousand", or 0 for any other."""
        parts, ending = self.numeral(n)
        return parts[0].value if len(parts) == 1 and parts[0].multiplies and not ending else 0

    def digit(self, n: int) -> str:
        """Return the digit that one word names, or nothing."""
        parts, ending = self.numeral(n)
        if len(parts) != 1 or ending or self.has(n, "only_first"):
            return "0" * self.has(n, "oh")
        return str(parts[0].value) if 0 <= parts[0].value < 10 else ""

    def is_point(self, n: int) -> bool:
        """Tell whether a token may be a decimal point."""
        following = self.is_number(n + 1) and not self.has(n + 1, "only_first")
        return self[n] in self.lang.points and (following or self.has(n + 1, "oh"))

    def is_letter(self, n: int) -> bool:
        return len(self[n]) == 1 and self[n].isalpha()

    def hesitates(self, n: int) -> bool:
        return n < len(self) and self.tokens[n].hesitant

    def has(self, n: int, *roles: str) -> bool:
        return any(self[n] in self.lang.roles[role] for role in roles)

    def follows(self, n: int, role: str, within: int = CONTEXT) -> bool:
        return any(self.has(n - back, role) for back in range(1, within + 1))

    def match(self, n: int, *roles: str) -> Found | None:
        """Return the longest phrase with one of the roles that starts at a token."""
        longest = _LONGEST_PHRASE if self[n] in self.lang.phrase_heads else 1
        for stop in range(n + longest, n, -1):
            phrase = "_".join(self[each] for each in range(n, stop))
            for role in roles:
                if phrase in self.lang.roles[role]:
                    return Found(stop, self.lang.roles[role][phrase])
        return None

    def past(self, n: int, *roles: str) -> int:
        """Return where such a phrase ends, or `n` if there is none."""
        return found.stop if (found := self.match(n, *roles)) else n

    def is_measure(self, n: int) -> bool:
        """Tell whether a unit starts at a token."""
        return bool(self.match(n, "percent", "money", "cents", "units", "periods"))

    def is_free(self, n: int) -> bool:
        """Tell whether a token is surely not something that is counted."""
        return not self[n][-1:].isalnum() or self.has(n, "small")

    def is_counted(self, n: int) -> bool:
        """Tell whether a token may well be something that is counted."""
        plural = re.search(self.lang.style.plural, self[n]) and not self.is_number(n)
        return self.is_measure(n) or bool(plural and not self.has(n, "small", "uncounted"))

    def text(self, start: int, stop: int) -> str:
        """Return words that stay words inside a figure."""
        return " ".join(self.lang.capitalised.get(key, key) for key in self._keys[start:stop])
