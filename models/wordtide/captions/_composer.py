"""Decides how heard words are written: with names, figures, marks and case."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from wordtide import spacing
from wordtide.captions import _acronyms, _figures, _names
from wordtide.captions._figures import Figure
from wordtide.captions._figures.locales import locale_of
from wordtide.captions._figures.said import CONTEXT, PAUSE
from wordtide.captions._settings import Settings
from wordtide.captions._values import TimedWord
from wordtide.live import Heard, Session
from wordtide.names import Mender, Replacement, sound_of
from wordtide.punctuation import Restorer, Word

MOST_HELD = 40  # the most words that an unfinished name or number may keep waiting
_UNSURE = 2  # this many last words of Japanese wait, as the next character may divide them anew
_PAUSE = 1.5  # no name or figure runs across a pause of this many seconds
_LONGEST_CUE = 30  # characters of a word that are kept as context


class Written(NamedTuple):
    words: list[TimedWord]
    settled: int
    """How many of the words are committed."""
    bound: set[int]
    """The indexes of the words that belong on one line with the word before."""


class Composer:
    """A piece is a text that stands for one or more heard words, such as a name or a figure."""

    def __init__(
        self, restorer: Restorer, mender: Mender, settings: Settings, session: Session
    ) -> None:
        self._is_japanese = restorer.lang == spacing.JAPANESE
        if settings.numbers and not self._is_japanese:
            locale_of(restorer.lang)  # raises ValueError if the language has no figures
        self._restorer, self._mender = restorer, mender
        self._settings, self._session = settings, session

    def pieces(self, heard: list[Heard]) -> list[Replacement]:
        """Return what stands for the words. No name or number runs across a turn or a pause."""
        pieces: list[Replacement] = []
        said, earlier = [word.said for word in heard], self._session.last_heard
        for turn in _stretches(said):
            at, before = pieces[-1].stop if pieces else 0, "" if pieces else self._session.last_word
            found = self._with_names(turn, before)
            if self._settings.numbers:
                found = self._with_figures(found, turn, _last_words(earlier, said, at))
            pieces += (each._replace(start=each.start + at, stop=each.stop + at) for each in found)
        return pieces

    def _with_names(self, said: list[Word], before: str) -> list[Replacement]:
        capitalizer, session = self._restorer.capitalizer, self._session
        raw, cased = [word.word for word in said], session.has_capitals and not self._is_japanese
        raw = capitalizer.respell(raw) if cased and any(map(is_mixed, raw)) else raw
        if not self._settings.names:
            return [Replacement(word, n, n + 1) for n, word in enumerate(raw)]
        confidences = [word.confidence for word in said]
        return self._mender.mend(
            raw, session.names, before=before, confidences=confidences, cased=cased
        )

    def _with_figures(
        self, pieces: list[Replacement], said: list[Word], before: str
    ) -> list[Replacement]:
        """Put in figures, and then acronyms. Names are left as they are."""
        if self._is_japanese:
            return _overlaid(pieces, _figures.find_numerals(_unnamed(pieces), before))
        capitalizer, lang = self._restorer.capitalizer, self._restorer.lang
        pauses = [_pause(said[max(each.start - 1, 0)], said[each.start]) for each in pieces]
        figures = _figures.find_figures(_unnamed(pieces), lang, before, pauses, capitalizer)
        pieces = _overlaid(pieces, figures)
        last = before.rpartition(" ")[2]
        return _overlaid(pieces, _acronyms.join_letters(_unnamed(pieces), capitalizer, lang, last))

    def unfinished(self, raw: list[str]) -> int:
        """Count the last words that must wait, since the next may change how they are written."""
        holds = [self._restorer.capitalizer.unfinished(raw[-MOST_HELD:])]
        if self._is_japanese:
            holds.append(_UNSURE)
        if self._settings.numbers:
            holds.append(_figures.unfinished(raw[-MOST_HELD:], self._restorer.lang))
        return max(holds)

    def write(
        self, pieces: list[Replacement], heard: list[Heard], count: int, *, end: bool
    ) -> Written:
        """Give the pieces marks and case. The first `count` become the models' context."""
        session = self._session
        spoken = [_words(piece, heard) for piece in pieces]
        settled = sum(map(len, spoken[:count]))
        said = [word.said for words in spoken for word in words]
        restored = self._restorer.settle(
            session, said, settled, end=end, keep_capitals=session.has_capitals
        )
        if settled:
            self._mender.note(session.names, pieces[:count])
        if settled and self._settings.numbers:
            raw, stop = [word.said for word in heard], pieces[count - 1].stop
            session.last_heard = _last_words(session.last_heard, raw, stop)
        texts, written = iter(restored.text.split(" ")), list[TimedWord]()
        for piece, words in zip(pieces, spoken, strict=True):
            shown = _names.written(list(islice(texts, len(words))), piece)
            origins = _names.misheard(piece), _as_said(piece, heard)
            for text, word in zip(shown, words, strict=True):
                times = round(word.start, 3), round(word.end, 3)
                written.append(TimedWord(text, *times, word.said.speaker, *origins))
        owners = [piece for piece, words in zip(pieces, spoken, strict=True) for _ in words]
        bound = {n for n in range(1, settled) if _are_bound(owners[n - 1], owners[n])}
        return Written(written, settled, bound)


def _as_said(piece: Replacement, heard: list[Heard]) -> str | None:
    """Return the recogniser's words for a figure, if it is written otherwise."""
    said = " ".join(word.said.word for word in heard[piece.start : piece.stop])
    rewritten = said != piece.text and sound_of(said) != sound_of(piece.text)
    return said if rewritten and not piece.mendings else None


def _are_bound(first: Replacement, second: Replacement) -> bool:
    """Tell whether the words of two pieces, or two words of one, are in one name or figure."""
    return (first.taught and second.taught) or (first is second and isinstance(first, Figure))


def _stretches(said: list[Word]) -> Iterator[list[Word]]:
    """Yield the runs of words that one speaker said without a long pause."""
    start = 0
    for n, (one, other) in enumerate(pairwise(said), 1):
        if one.speaker != other.speaker or _pause(one, other) >= _PAUSE:
            yield said[start:n]
            start = n
    yield said[start:]


def _pause(one: Word, other: Word) -> float:
    return 0 if one.end is None or other.start is None else other.start - one.end


def _last_words(earlier: str, said: list[Word], stop: int) -> str:
    """Return the context of the figures that follow `said[:stop]`."""
    words = [word.word[-_LONGEST_CUE:] for word in said[max(stop - CONTEXT, 0) : stop]]
    return " ".join([*earlier.split(), *words][-CONTEXT:])


def _unnamed(pieces: list[Replacement]) -> list[str]:
    """Return the texts of some pieces, with a dash for each that must not be read again."""
    kept = (each.taught or each.names or isinstance(each, Figure) for each in pieces)
    return ["-" if keep else each.text for keep, each in zip(kept, pieces, strict=True)]


def belong_together(first: Replacement, second: Replacement) -> bool:
    """Tell whether two pieces are in a taught phrase, or are initials, as in "n. h. s.".

    So do a number and パーセント, which a final may spell as one word: 35%.
    """
    initials = all(
        len(piece.text) == 2 and piece.text[0].isalpha() and piece.text[1] == "."
        for piece in (first, second)
    )
    return initials or (first.taught and second.taught) or second.text.startswith("パーセント")


def is_mixed(word: str) -> bool:
    return word[:1].isupper() and word[1:2].islower()


def _overlaid(pieces: list[Replacement], found: Iterable[Replacement]) -> list[Replacement]:
    """Put in replacements that count in pieces, so that all count in words."""
    overlaid: list[Replacement] = []
    at = 0
    for each in found:
        first, last = pieces[each.start], pieces[each.stop - 1]
        overlaid += *pieces[at : each.start], each._replace(start=first.start, stop=last.stop)
        at = each.stop
    return overlaid + pieces[at:]


def _words(piece: Replacement, heard: list[Heard]) -> list[Heard]:
    """Return a piece's words, which share the time of those that it stands for."""
    first, last, texts = heard[piece.start], heard[piece.stop - 1], _names.spoken(piece)
    if texts == [first.said.word] and first is last:
        return [first]
    if isinstance(piece, Figure) and not piece.names:  # a pause may still take a mark
        own = heard[piece.start : piece.stop]
        paused = [_pause(a.said, b.said) >= PAUSE for a, b in pairwise([first, *own])]
        return [
            word if free else word._replace(said=word.said._replace(word=text))
            for text, word, free in zip(texts, own, paused, strict=True)
        ]
    sizes = list(accumulate(map(len, texts), initial=0))
    edges = [first.start + (last.end - first.start) * size / sizes[-1] for size in sizes]
    timed, speaker = first.said.start is not None, first.said.speaker
    return [
        Heard(Word(text, start, end, speaker) if timed else Word(text, speaker=speaker), start, end)
        for text, (start, end) in zip(texts, pairwise(edges), strict=True)
    ]
