"""Joins cues into running text, and puts that text back once it has been restored."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from wordtide_stream.subtitles.cue import (
    NEW_LINE,
    NEW_SENTENCE,
    Piece,
    SourceCue,
    respelled,
    tidied,
)

_PAUSE_SECONDS = 3  # between cues, after which a sentence seldom goes on
_ROLLING_SHARE = 1 / 3  # captions roll if this share of their cues repeat the one before
_TELLING_WORDS = 3  # a cue hardly repeats this many words of another by chance
_MOST_ROLLED = 4  # lines
_IN_A_WORD = re.compile(r"['’]?\w")
_SOUND = re.compile(r"\[[^\[\]]*\]:?|^\([^()]*\)$", re.MULTILINE)
_WRAP = re.compile(r"(?<!\n)\n(?!\n|[-–—](?![-\d])|>>|\w+:\s)")


class _Shown(NamedTuple):
    cue: SourceCue
    gap: str  # the gap before the cue
    text: str


class Transcript:
    """What subtitles say, without tags, and with what rolling captions repeat said once.

    `text` has a line for each line on the screen, and an empty line at a long pause or another
    voice. `pauses` has the offset of each joint between cues, and the seconds of silence there.
    """

    def __init__(self, source: str, cues: Iterable[SourceCue]) -> None:
        self._source = source
        self._placed: list[tuple[int, list[Piece]]] = []  # each cue, after its offset in `text`
        self.pauses: list[tuple[int, float]] = []
        shown = list(_shown(cues))
        parts, length = [], 0
        for n, ((cue, gap, text), repeated) in enumerate(zip(shown, _repeats(shown), strict=True)):
            joint = ""
            if n and not repeated:
                silence = _silence(shown[n - 1].cue, cue)
                ends = gap == NEW_SENTENCE or silence >= _PAUSE_SECONDS
                joint = NEW_SENTENCE if ends else NEW_LINE
                self.pauses.append((length, silence))
            self._placed.append((length + len(joint) - repeated, cue.pieces))
            parts.append(joint + text[repeated:])
            length += len(parts[-1])
        self.text = "".join(parts)

    @property
    def prose(self) -> str:
        """The text as a page would have it: a line for each speaker, and no sounds."""
        return _SOUND.sub("", _WRAP.sub(" ", _SOUND.sub("[]", self.text)))

    def rewritten(self, restored: str, insertions: Iterable[tuple[int, str]] = ()) -> str:
        """Return the file with `text` restored. It may differ in case, and by the `insertions`."""
        cased, before, after = _without(restored, insertions)
        cased = cased.replace("\n", " ")  # repeated text may be wrapped in another way
        edits = []
        for at, pieces in self._placed:
            for piece in pieces:
                stop = at + len(piece.text)
                if not piece.text.isspace():
                    written = self._source[piece.start : piece.stop]
                    new = respelled(piece, written, cased[at:stop])
                    if before or after:  # a reference is one character, however it is written
                        units = zip(range(at, stop), new, strict=False)
                        spans = ((n, n, char) for n, char in units)
                        marked = spans if written == piece.text else [(at, stop - 1, new)]
                        new = "".join(
                            before.get(a, "") + c + after.get(z, "") for a, z, c in marked
                        )
                    edits.append((piece.start, piece.stop, new))
                at = stop
        parts: list[str] = []
        copied = 0
        for start, stop, new in sorted(edits, key=itemgetter(0)):
            parts += self._source[copied:start], new
            copied = stop
        return "".join([*parts, self._source[copied:]])


def _shown(cues: Iterable[SourceCue]) -> Iterator[_Shown]:
    for cue in cues:
        gap, pieces = tidied(cue.pieces)
        if pieces:
            yield _Shown(cue._replace(pieces=pieces), gap, "".join(p.text for p in pieces))


def _silence(earlier: SourceCue, cue: SourceCue) -> float:
    seconds = cue.start - max(earlier.end, earlier.start)
    return seconds if seconds > 0 else 0.0  # cues may overlap, or have no times


def _repeats(shown: list[_Shown]) -> list[int]:
    """Return how many characters at the start of each cue were on the screen already."""
    counts = [0] * bool(shown) + [
        _overlap(earlier.text, later.text) * (_silence(earlier.cue, later.cue) < _PAUSE_SECONDS)
        for earlier, later in pairwise(shown)
    ]
    if sum(map(bool, counts)) >= _ROLLING_SHARE * (len(shown) - 1):
        return counts
    return [
        count if len(cue.text[:count].split()) >= _TELLING_WORDS else 0
        for cue, count in zip(shown, counts, strict=True)
    ]


def _overlap(earlier: str, later: str) -> int:
    """Return how many characters at the start of `later` repeat the last lines of `earlier`."""
    lines = earlier.split("\n")[-_MOST_ROLLED:]
    for first in range(len(lines)):
        tail = " ".join(lines[first:]).lstrip()
        head = later[: len(tail)].replace("\n", " ")
        same = len(head) == len(tail) and head.lower() == tail.lower()
        if same and not _IN_A_WORD.match(later, len(tail)):
            return len(tail)
    return 0


def _without(
    text: str, insertions: Iterable[tuple[int, str]]
) -> tuple[str, dict[int, str], dict[int, str]]:
    """Take insertions out of a text. Return it, and what stood before and after its characters."""
    before: dict[int, str] = {}
    after: dict[int, str] = {}
    parts, copied, length = [], 0, 0
    for at, sign in insertions:
        parts.append(text[copied:at])
        length, copied = length + at - copied, at + len(sign)
        if sign in "¿¡":
            before[length] = sign
        else:
            after[length - 1] = sign
    return "".join([*parts, text[copied:]]), before, after
