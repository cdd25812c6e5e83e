"""Cuts a recogniser's words into the units of which names are made, and says each."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wordtide._kernels.native import Records
from wordtide.names._hearing import joined, sound_of
from wordtide.names._index import SPOKEN, coded
from wordtide.names._sounds import voice_of
from wordtide.names._usage import ELIDING, WordUsage, usage_of

POSSESSIVES = {"en": "'s", "de": "s", "nl": "s"}

_RUN = r"[^\W_](?:[^\W_]|[\u0300-\u036f])*"
_UNIT = re.compile(rf"{_RUN}(?:['’.&]{_RUN})*|&")
_ELIDED_UNIT = re.compile(rf"{_RUN}(?:[.&]{_RUN})*|&")  # "d'Orvalia" has two
_NOT_SPEECH = re.compile(r"\[[^\[\]]*\]?|<[^<>]*>|\{[^{}]*\}|\S*(?:[@/_]|www\.)\S*")
_ENDING = re.compile(r"(?<=\w\w)['’]?s$|(?<=\w)['’]s$", re.IGNORECASE)
_MOST_UNITS = 7
_LONGEST = 40  # characters in a unit
_PLAUSIBLE = 9.5  # the rarity above which a heard word begins to be doubted


class Unit(NamedTuple):
    text: str
    letters: str  # without case and accents
    sounds: str
    usage: WordUsage
    stem: str  # its text without what may be an ending

    @property
    def is_everyday(self) -> bool:
        """Whether it is more often an everyday word than a name."""
        return self.usage.everyday >= 0.5


@lru_cache(20_000)
def unit_of(text: str, lang: str) -> Unit:
    stem = _ENDING.sub("", text) if lang in POSSESSIVES else text
    return Unit(text, sound_of(text), voice_of(lang).say(text), usage_of(lang).word(text), stem)


@lru_cache(4096)
def units_of(name: str, lang: str) -> tuple[Unit, ...]:
    pattern = _ELIDED_UNIT if lang in ELIDING else _UNIT
    return tuple(unit_of(text, lang) for text in pattern.findall(name))


class Passage:
    """Some of a recogniser's words, and the one before them.

    `cased` says whether the recogniser chose their capitals.
    """

    def __init__(
        self,
        words: Sequence[str],
        lang: str,
        before: str,
        confidences: Sequence[float | None],
        cased: bool,
    ) -> None:
        self.lang, self._confidences, self._cased = lang, confidences, cased
        self.text, self._starts = joined(words)
        speech = _NOT_SPEECH.sub(lambda match: "#" * len(match[0]), self.text)
        found = (_ELIDED_UNIT if lang in ELIDING else _UNIT).finditer(speech)
        self.spans = [unit.span() for unit in found if len(unit[0]) <= _LONGEST]
        texts = (self.text[start:end] for start, end in self.spans)
        self.units = [unit_of(text if cased else text.lower(), lang) for text in texts]
        self._before = units_of(before[-_LONGEST:], lang)[-1:]
        self._opens = not before or before[-1] in ".?!"

    def spoken(self) -> tuple[Records, Records]:
        """Return what `SoundIndex.search` takes: all the sounds, and a SPOKEN for each unit."""
        units, rows = self.units, []
        reach, end = len(units), sum(len(unit.sounds) for unit in units)
        for n in reversed(range(len(units))):
            unit, size = units[n], len(units[n].sounds)
            reach = min(reach, n + _MOST_UNITS) if self._runs_on(n) else n + 1
            ending = unit.stem != unit.text and unit.sounds.endswith(("s", "z"))
            doubt = 0.8 * (unit.usage.rarity - _PLAUSIBLE)
            rows.append((end - size, end, ending, reach := reach if size else n, doubt))
            end -= size
        return coded("".join(unit.sounds for unit in units)), np.array(rows[::-1], SPOKEN)

    def around(self, first: int, last: int) -> tuple[Unit | None, Unit | None]:
        """Return the units before and after units[first:last], where there are any."""
        left = self.units[first - 1] if first else next(iter(self._before), None)
        return left, self.units[last] if last < len(self.units) else None

    def confidences(self, first: int, last: int) -> list[float]:
        start, stop = (bisect_right(self._starts, self.spans[n][0]) for n in (first, last - 1))
        return [each for each in self._confidences[start - 1 : stop] if each is not None]

    def capitals(self, first: int, last: int) -> float:
        """Return the share of units that the recogniser took for names, or -1 if it cannot say."""
        opens = any(mark in self._gap(first - 1) for mark in ".?!") if first else self._opens
        units = self.units[first + opens : last]
        return (
            sum(not u.text.islower() for u in units) / len(units) if self._cased and units else -1
        )

    def end_of(self, n: int, name: str) -> int:
        """Return where a unit ends, with any dot after it that a name in its place makes needless.

        That is the name's own, or that of a last initial where the sentence goes on.
        """
        end, initial = self.spans[n][1], len(self.units[n].text.rpartition(".")[2]) == 1
        goes_on = not self._cased or self.text[end + 1 : end + 3].lstrip(" ,").islower()
        needless = name.endswith(".") or (initial and (goes_on or self.text.startswith(".,", end)))
        return end + (needless and self.text.startswith(".", end))

    def _gap(self, n: int) -> str:
        return self.text[self.spans[n][1] : self.spans[n + 1][0]]

    def _runs_on(self, n: int) -> bool:
        """Tell whether a name may go on past a unit. It crosses no mark but an initial's dot."""
        if n + 1 == len(self.units):
            return False
        gap, text = self._gap(n), self.units[n].text
        return gap in (" ", "-", "'", "’") or (gap == ". " and len(text.rpartition(".")[2]) == 1)
