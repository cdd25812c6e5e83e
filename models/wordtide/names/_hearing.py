"""Finds taught spellings where a recogniser wrote something else."""

import re
import unicodedata
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from wordtide.names._phrases import is_negated
from wordtide.names._values import Mending, Replacement
from wordtide.spacing import closed_up

_RUN = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\xad])*")
# The second part of "we'll" begins no name, unlike that of the French "d'or".
_CLITIC = re.compile(r"(?<=[^\W_]['’])(?:[dmnst]|ll|re|ve|em)\b", re.IGNORECASE)
_SILENT = re.compile(r"[\s\u0300-\u036f\xad\u2010-\u2013-]+")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
_ABBREVIATED = re.compile(r"(?<=[^\W\d_]{2})\.(?= )")  # the dot of "St. Ives"
_UNSPOKEN = re.compile(r"[.']")
_SHORT_NAME = 4  # letters


class Sound(NamedTuple):
    """Words that stand for a spelling."""

    words: str
    spelling: str
    misheard: bool  # False for the spelling itself


class TextMatch(NamedTuple):
    """The text that stands for some characters of the heard words, joined by spaces."""

    start: int
    end: int
    text: str  # empty if the words end before it can be told
    name: str = ""  # the spelling in it whose capitals are settled
    mending: Mending | None = None
    taught: bool = True


def sound_of(text: str) -> str:
    """Return a text without its case, accents, hyphens and spaces."""
    return _SILENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


class Hearing:
    """An index of spellings by their sound.

    One thread may change it while others search it, since inner tuples are only ever replaced.
    """

    def __init__(self, *, loose: bool) -> None:
        self._loose = loose  # whether a spelling also stands for whatever sounds like it
        self._sounds: dict[str, tuple[Sound, ...]] = {}  # by key, with the misheard first
        self._keys: list[str] = []  # sorted, so that those with one beginning lie together

    def add(self, sound: Sound) -> None:
        for key in _keys(sound.words):
            if key not in self._sounds:
                insort(self._keys, key)
            alike = sorted([*self._sounds.get(key, ()), sound], key=lambda s: (not s.misheard, s))
            self._sounds[key] = tuple(alike)

    def remove(self, sound: Sound) -> None:
        for key in _keys(sound.words):
            if rest := tuple(other for other in self._sounds[key] if other != sound):
                self._sounds[key] = rest
            else:
                del self._sounds[key], self._keys[bisect_right(self._keys, key) - 1]

    def misheard(self, words: str) -> list[Sound]:
        """Return what has been taught to be heard as these words."""
        alike = self._sounds.get(_keys(words)[0], ())
        return [s for s in alike if s.misheard and sound_of(s.words) == sound_of(words)]

    def goes_on(self, key: str) -> bool:
        at = bisect_right(self._keys, key)
        return any(later.startswith(key) for later in self._keys[at : at + 1])

    def match(self, key: str, text: str, start: int, end: int) -> TextMatch | None:
        """Say what text[start:end] stands for, with any symbols that belong to it, as in "C++"."""
        found = []
        for sound in self._sounds.get(key, ()):
            lead, _, trail = _split(sound.words)
            if text.endswith(lead, 0, start) and text.startswith(trail, end):
                match = TextMatch(start - len(lead), end + len(trail), sound.spelling)
                heard = text[match.start : match.end]
                exact = is_same(heard, sound.spelling)
                loose = self._loose and not _is_by_chance(heard, sound.spelling)
                if exact or sound.misheard or loose:
                    found.append((len(lead + trail), sound.misheard, exact, match))
        return max(found)[-1] if found else None


def assemble(words: Sequence[str], matches: Sequence[TextMatch]) -> list[Replacement]:
    """Put matches, which are in order and apart, in place of their words."""
    text, starts = joined(words)
    waiting, taught = list[TextMatch](), set[int]()
    for match in reversed(matches):
        if match.taught:
            own = bisect_right(starts, match.start) - 1, bisect_left(starts, match.end)
            taught.update(range(*own))
        if match.name or not is_same(text[match.start : match.end], match.text):
            waiting.append(match)
    replaced: list[Replacement] = []
    first = 0
    while first < len(words):
        pieces, put = list[str](), list[TextMatch]()
        copied, stop = starts[first], first + 1
        while waiting and waiting[-1].start < starts[stop]:
            put.append(match := waiting.pop())
            pieces += text[copied : match.start], match.text
            copied, stop = match.end, bisect_right(starts, match.end - 1)
        whole = "".join(pieces) + text[copied : starts[stop] - 1]
        names = tuple(match.name for match in put if match.name)
        mendings = tuple(match.mending for match in put if match.mending)
        replaced.append(Replacement(whole, first, stop, first in taught, names, mendings))
        first = stop
    return replaced


def unfinished(hearings: Sequence[Hearing], words: Sequence[str]) -> int:
    """Count the last words, from the first that more words could make part of a match."""
    text, starts = joined(words)
    for match in matches(hearings, text, ended=False):
        if not match.text:
            return len(words) + 1 - bisect_right(starts, match.start)
    return 0


def joined(words: Sequence[str]) -> tuple[str, list[int]]:
    return " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]


def matches(hearings: Sequence[Hearing], text: str, *, ended: bool = True) -> Iterator[TextMatch]:
    """Yield matches from left to right. Of two that overlap, the earlier and longer wins."""
    runs = [run.span() for run in _RUN.finditer(text)] if hearings else []
    done = 0
    for first, (start, _) in enumerate(runs):
        if start < done or _CLITIC.match(text, start):
            continue
        best = None
        for last in range(first, len(runs)):
            end = runs[last][1]
            key = sound_of(text[start:end])
            found = (hearing.match(key, text, start, end) for hearing in hearings)
            match = next((match for match in found if match and match.start >= done), None)
            best = match if match and not is_negated(text, end) else best
            if not any(hearing.goes_on(key) for hearing in hearings):
                break
        else:
            if not ended and any(hearing.goes_on(sound_of(text[start:])) for hearing in hearings):
                best = TextMatch(start, len(text), "")
        if best:
            done = best.end
            yield best


def _split(words: str) -> tuple[str, str, str]:
    """Return the symbols before the first letter, the words, and the symbols after the last."""
    runs = list(_RUN.finditer(words))
    start, end = runs[0].start(), runs[-1].end()
    return words[:start], words[start:end], words[end:]


def _keys(words: str) -> list[str]:
    core = _split(words)[1]
    keys = [sound_of(core), sound_of(_ABBREVIATED.sub("", core))]
    bare = _UNSPOKEN.sub("", keys[0])  # "a j o neill", but no "us" for "U.S."
    return list(dict.fromkeys(keys + [bare] * (len(bare) > _SHORT_NAME)))


def _is_by_chance(heard: str, spelling: str) -> bool:
    """Return True if words match a short name only by chance, as "as a" matches Asa."""
    plain = spelling.isalpha() and (spelling.istitle() or spelling.isupper())
    return plain and 1 < len(heard.split()) < len(spelling) <= _SHORT_NAME


def is_same(text: str, spelling: str) -> bool:
    """Tell whether only case differs, which is the capitalizer's business, or Japanese spaces."""
    ours, theirs = (closed_up(each).lower().replace("’", "'") for each in (text, spelling))
    return ours == theirs
