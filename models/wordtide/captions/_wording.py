"""Decides how heard words are written: with names, figures, marks and case."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from wordtide.captions import _acronyms, _names, _numbers
from wordtide.captions._settings import Settings
from wordtide.captions._values import TimedWord
from wordtide.live import Heard, Session
from wordtide.names import Mender, Replacement
from wordtide.punctuation import Restorer, Word

MOST_HELD = 40  # words that a name or a number may keep waiting
_PAUSE = 1.5  # seconds


class Written(NamedTuple):
    words: list[TimedWord]
    settled: int
    """How many of the words are committed."""
    bound: set[int]
    """The indexes of the words that belong on one line with the word before."""


class Wording:
    """A piece is a text that stands for one or more heard words, such as a name or a figure."""

    def __init__(
        self, restorer: Restorer, mender: Mender, settings: Settings, session: Session
    ) -> None:
        if settings.numbers:
            _numbers.check_language(restorer.lang)
        self._restorer, self._mender = restorer, mender
        self._settings, self._session = settings, session

    def pieces(self, heard: list[Heard]) -> list[Replacement]:
        """Return what stands for the words. No name or number runs across a turn or a pause."""
        pieces: list[Replacement] = []
        for turn in _stretches([word.said for word in heard]):
            at, before = pieces[-1].stop if pieces else 0, "" if pieces else self._session.last_word
            found = self._replaced(turn, before)
            pieces += (each._replace(start=each.start + at, stop=each.stop + at) for each in found)
        return pieces

    def _replaced(self, said: list[Word], before: str) -> list[Replacement]:
        """Put in names, and then numbers and acronyms."""
        capitalizer, lang, session = self._restorer.capitalizer, self._restorer.lang, self._session
        raw, cased = [word.word for word in said], session.has_capitals
        raw = capitalizer.respell(raw) if cased and any(map(is_mixed, raw)) else raw
        if self._settings.names:
            confidences = [word.confidence for word in said]
            pieces = self._mender.mend(
                raw, session.names, before=before, confidences=confidences, cased=cased
            )
        else:
            pieces = [Replacement(word, n, n + 1) for n, word in enumerate(raw)]
        if self._settings.numbers:
            texts = ["-" if piece.taught else piece.text for piece in pieces]
            pieces = _overlaid(pieces, _numbers.write_numbers(texts, lang, before))
            texts = ["-" if piece.taught else piece.text for piece in pieces]
            pieces = _overlaid(pieces, _acronyms.join_letters(texts, capitalizer, lang, before))
        return pieces

    def unfinished(self, raw: list[str]) -> int:
        """Count the last words that must wait, since the next may change how they are written."""
        holds = [self._restorer.capitalizer.unfinished(raw[-MOST_HELD:])]
        if self._settings.numbers:
            holds += _numbers.LOOKAHEAD, _acronyms.unfinished(raw)
        return max(holds)

    def write(
        self, pieces: list[Replacement], heard: list[Heard], count: int, *, end: bool
    ) -> Written:
        """Give the pieces marks and case. The first `count` become the models' context."""
        session = self._session
        parts = [(piece, word) for piece in pieces for word in _words(piece, heard)]
        settled = sum(piece.stop <= pieces[count - 1].stop for piece, _ in parts) if count else 0
        said = [word.said for _, word in parts]
        restored = self._restorer.settle(
            session, said, settled, end=end, keep_capitals=session.has_capitals
        )
        if settled:
            self._mender.note(session.names, pieces[:count])
        words = [
            TimedWord(
                _names.written(text, piece),
                round(word.start, 3),
                round(word.end, 3),
                word.said.speaker,
                _names.misheard(piece),
            )
            for text, (piece, word) in zip(restored.text.split(" "), parts, strict=True)
        ]
        bound = {n for n in range(1, settled) if parts[n - 1][0].taught and parts[n][0].taught}
        return Written(words, settled, bound)


def _stretches(said: list[Word]) -> Iterator[list[Word]]:
    """Yield the runs of words that one speaker said without a long pause."""
    start = 0
    for n, (one, other) in enumerate(pairwise(said), 1):
        pause = 0 if one.end is None or other.start is None else other.start - one.end
        if one.speaker != other.speaker or pause >= _PAUSE:
            yield said[start:n]
            start = n
    yield said[start:]


def belong_together(first: Replacement, second: Replacement) -> bool:
    """Tell whether two pieces are in a taught phrase, or are initials, as in "n. h. s."."""
    return (first.taught and second.taught) or all(
        len(piece.text) == 2 and piece.text[0].isalpha() and piece.text[1] == "."
        for piece in (first, second)
    )


def is_mixed(word: str) -> bool:
    return word[:1].isupper() and word[1:2].islower()


def _overlaid(pieces: list[Replacement], found: Sequence[Replacement]) -> list[Replacement]:
    """Put in replacements that count in pieces, so that all count in words."""
    overlaid: list[Replacement] = []
    at = 0
    for text, start, stop, *_ in found:
        overlaid += *pieces[at:start], Replacement(text, pieces[start].start, pieces[stop - 1].stop)
        at = stop
    return overlaid + pieces[at:]


def _words(piece: Replacement, heard: list[Heard]) -> list[Heard]:
    """Return a piece's words, which share the time of those that it stands for."""
    first, last, texts = heard[piece.start], heard[piece.stop - 1], _names.spoken(piece).split()
    if texts == [first.said.word] and first is last:
        return [first]
    sizes = list(accumulate(map(len, texts), initial=0))
    edges = [first.start + (last.end - first.start) * size / sizes[-1] for size in sizes]
    timed, speaker = first.said.start is not None, first.said.speaker
    return [
        Heard(Word(text, start, end, speaker) if timed else Word(text, speaker=speaker), start, end)
        for text, (start, end) in zip(texts, pairwise(edges), strict=True)
    ]
