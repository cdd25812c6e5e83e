"""Makes timed words of texts, of pieces of words, and of several channels' speech."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from rapidfuzz.distance import Indel

from wordtide.captions._fields import label, seconds
from wordtide.punctuation import Word
from wordtide.spacing import LETTER, is_japanese

LONGEST_WORD = 500
_NOT_LETTERS = re.compile(r"\W+")
_OPENING_MARK = re.compile(r"[¿¡(«“「]+")
_CLOSING_MARK = re.compile(r"[.,?!:;…%)»”」。、，？！،؟।]+")
_JAPANESE_EDGE = re.compile(f"(?=[{LETTER}])(?<![「『（(])|(?<=[{LETTER}])(?=\\w)")
_READING = re.compile(r"\|[ァ-ヶー,]+$")  # Google's, after a Japanese word
_WINDOW = 2000  # words that are aligned at once, which keeps a long text's cost linear
_PAUSE, _LONGEST_TURN = 0.7, 10.0  # seconds, after which another channel may take the floor


def spread(
    text: Any,
    start: Any = None,
    end: Any = None,
    speaker: Any = None,
    confidence: float | None = None,
    *,
    unit: float = 1,
) -> list[Word]:
    """Return the words of a text, which share its time by their lengths."""
    if not isinstance(text, str):
        raise ValueError(f"{text!r:.40} is not text")
    speaker = label(speaker)
    spellings = _READING.sub("", text).replace("\0", " ").split()
    if max(map(len, spellings), default=0) > LONGEST_WORD and is_japanese(text):
        spellings = _JAPANESE_EDGE.sub(" ", " ".join(spellings)).split()
    if max(map(len, spellings), default=0) > LONGEST_WORD:
        raise ValueError(f"a word has more than {LONGEST_WORD} characters")
    first, last = seconds(start, unit), seconds(end, unit)
    if first is None:
        return [Word(spelling, None, None, speaker, confidence) for spelling in spellings]
    if len(spellings) == 1:
        return [Word(spellings[0], first, max(last or first, first), speaker, confidence)]
    sizes = list(accumulate((len(spelling) + 1 for spelling in spellings), initial=0))
    edges = [first + max((last or first) - first, 0) * size / (sizes[-1] or 1) for size in sizes]
    return [Word(w, edges[n], edges[n + 1], speaker, confidence) for n, w in enumerate(spellings)]


def joined(pieces: Iterable[Word]) -> list[Word]:
    """Return the words of timed pieces, of which those that start a word start with a space."""
    groups: list[list[Word]] = []
    for piece in pieces:
        if not groups or piece.word[:1].isspace() or is_japanese(piece.word[:1]):
            groups.append([])
        groups[-1].append(piece)
    return [word for group in groups for word in _over("".join(p.word for p in group), group)]


def with_marks(items: Iterable[tuple[Word, Any]]) -> list[Word]:
    """Join marks to their words. With each item comes the side that it attaches to, if known."""
    pieces, opened = [], False
    for word, side in items:
        closes = side in ("previous", "both") if side else _CLOSING_MARK.fullmatch(word.word)
        pieces.append(word if opened or closes else word._replace(word=" " + word.word))
        opened = side in ("next", "both") if side else bool(_OPENING_MARK.fullmatch(word.word))
    return joined(pieces)


def written(text: Any, timed: list[Word]) -> list[Word]:
    """Give the words of a text the times of a list, which may lack its marks and capitals."""
    if timed and isinstance(text, str) and is_japanese(text):
        text = _divided_as(text, timed)
    if timed and max(map(len, str(text).split()), default=0) > LONGEST_WORD:
        return timed  # the text is of a script that has no spaces
    words = [word.word for word in spread(text)]
    if words == [word.word for word in timed]:
        return timed
    placed: list[Word] = []
    done = 0
    for ours, theirs, size in _matches(words, [word.word for word in timed]):
        # Between the words that match, those of the text share the time of those of the list.
        between, others = words[len(placed) : ours], timed[done:theirs]
        if len(between) == len(others):
            ours, theirs, size = len(placed), done, size + len(others)
        elif others:
            placed += _over(" ".join(between), others)
        else:
            speaker = timed[max(theirs - 1, 0)].speaker if timed else None
            placed += (Word(word, speaker=speaker) for word in between)
        placed += (timed[theirs + n]._replace(word=words[ours + n]) for n in range(size))
        done = theirs + size
    return placed


def interleaved(channels: Iterable[list[Word]]) -> list[Word]:
    """Put the words of several channels in order of time, by the turn and not by the word."""
    turns: list[tuple[float, list[Word]]] = []
    for words in channels:
        until, ended = 0.0, True
        for word in words:
            start = until if word.start is None else word.start
            if ended or start - until > _PAUSE or start - turns[-1][0] > _LONGEST_TURN:
                turns.append((start, []))
            turns[-1][1].append(word)
            until, ended = word.end or start, word.word[-1] in ".?!。？！"
    return list(chain.from_iterable(words for _, words in sorted(turns, key=lambda t: t[0])))


def _divided_as(text: str, timed: list[Word]) -> str:
    """Put spaces into a Japanese text, where the words of a list start."""
    starts = set(accumulate((len(word.word) for word in timed), initial=0))
    runs = _matches(list(text), [each for word in timed for each in word.word])
    found = (ours + n for ours, theirs, size in runs for n in range(size) if theirs + n in starts)
    cuts = [0, *(at for at in found if _JAPANESE_EDGE.match(text, at)), len(text)]
    return " ".join(text[start:stop] for start, stop in pairwise(cuts))


def _over(text: str, parts: list[Word]) -> list[Word]:
    """Spread a text over the time of some parts, at their lowest confidence. Marks do not count."""
    parts = [part for part in parts if any(map(str.isalnum, part.word))] or parts
    least = min((part.confidence for part in parts if part.confidence is not None), default=None)
    return spread(text, parts[0].start, parts[-1].end, parts[0].speaker, least)


def _matches(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the places and the length of each run of matching words, and then the lists' ends."""
    left, right = ([_NOT_LETTERS.sub("", w).casefold() for w in some] for some in (ours, theirs))
    a = b = 0
    while a < len(left) and b < len(right):
        blocks = Indel.editops(left[a : a + _WINDOW], right[b : b + _WINDOW]).as_matching_blocks()
        # A window's end cuts the lists at different words, so its later matches are found again.
        runs = [(a + i, b + j, n) for i, j, n in blocks if n and max(i, j) < _WINDOW // 2]
        yield from runs
        i, j, n = runs[-1] if runs else (a, b, _WINDOW // 2)
        a, b = i + n, j + n
    yield len(left), len(right), 0
