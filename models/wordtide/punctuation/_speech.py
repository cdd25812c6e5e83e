"""Raw speech as the restorer takes it: a text, with what is known of its timing."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from wordtide._text.speech import directions
from wordtide.punctuation._values import Pause, Word
from wordtide.spacing import space

_LONGEST_OPENING = 300  # characters in which a speaker's label is looked for


class Speech(NamedTuple):
    """A text, with the timed words that it was made of and the pauses in it.

    >>> Speech.of([Word("we", 0, 1)]).then(Speech.of([Word("left", 1, 2)]), " ").after(3).said
    [(0, Word(word='left', start=1, end=2, speaker=None, confidence=None))]
    """

    text: str = ""
    said: Sequence[tuple[int, Word]] = ()
    """The offset of each timed word, and the word."""
    pauses: Sequence[Pause] = ()

    @classmethod
    def of(cls, speech: str | Sequence[Word], pauses: Iterable[Pause] = ()) -> "Speech":
        """Take a text, or words to join by spaces. Raises ValueError for a bad time or pause."""
        if isinstance(speech, str):
            text, said = speech, []
        else:
            words = [word for word in speech if word.word.strip()]
            for word in words:
                if not math.isfinite((word.start or 0) + (word.end or 0)):
                    raise ValueError(f"the times of {word.word!r:.80} must be finite, or None")
            spellings = [word.word.strip() for word in words]
            offsets = accumulate((len(spelling) + 1 for spelling in spellings), initial=0)
            text, said = " ".join(spellings), list(zip(offsets, words, strict=False))
        pauses = sorted(pauses)
        if stray := [pause.at for pause in pauses if not 0 <= pause.at <= len(text)]:
            raise ValueError(f"a pause at {stray[0]} is outside the {len(text)} characters of text")
        return cls(text, said, pauses)

    def joint(self, lang: str = "") -> str:
        """Return what goes between earlier speech and this. A label or a dash needs a new line."""
        if not self.text[:1].strip():
            return ""
        found = directions("\n" + self.text[:_LONGEST_OPENING])
        if 0 in found.turns or (self.text[0] == "(" and found.sounds):
            return "\n"
        return " " if self.said else space("A", self.text, lang)  # a Latin word may come before

    def then(self, other: "Speech", joint: str = "") -> "Speech":
        """Return this speech followed by another."""
        said, pauses = other._moved(len(self.text + joint))
        return Speech(self.text + joint + other.text, [*self.said, *said], [*self.pauses, *pauses])

    def after(self, cut: int) -> "Speech":
        """Return what follows an offset."""
        said, pauses = self._moved(-cut)
        said = [(at, word) for at, word in said if at + len(word.word) > 0]
        return Speech(self.text[cut:], said, [pause for pause in pauses if pause.at > 0])

    def parts(self, size: int) -> Iterator["Speech"]:
        """Yield it in parts of so many characters."""
        offset = itemgetter(0)
        for start in range(0, len(self.text), size):
            said, pauses = (
                slice(*(bisect_left(items, at, key=offset) for at in (start, start + size)))
                for items in (self.said, self.pauses)
            )
            part = Speech(self.text[start : start + size], self.said[said], self.pauses[pauses])
            yield Speech(part.text, *part._moved(-start))

    def _moved(self, by: int) -> tuple[list[tuple[int, Word]], list[Pause]]:
        said = [(at + by, word) for at, word in self.said]
        return said, [pause._replace(at=pause.at + by) for pause in self.pauses]
