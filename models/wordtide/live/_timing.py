"""Gives each word its place in the feed's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from wordtide.live._values import Heard
from wordtide.punctuation import Word

_FASTEST, _USUAL = 1 / 25, 1 / 15  # seconds that a character takes to say
_LONGEST_WORD = 3.0  # a word of more seconds than this may have been stretched over a silence
_STRETCHED = 5  # it has been if it also lasts this many times as long as its neighbour
_LONGEST_OVERLAP = 30.0  # seconds by which another speaker's words may lie in the past
_SMALL_STEP = 1.0  # a step back of up to this many seconds does not mean a new clock


@dataclass
class Clock:
    """The feed's time. It is the recogniser's, except that it never starts again."""

    origin: float | None = None
    """The time of arrival at which the feed's time was zero."""
    offset: float = 0.0
    """What is added to the recogniser's times."""
    final_start: float = 0.0
    """When the latest final began."""
    final_end: float = 0.0
    """The latest time at which a final has ended."""

    def shifted(self, words: Sequence[Word]) -> Sequence[Word]:
        """Return a recogniser's words in the feed's time."""
        if not self.offset or not words or words[0].start is None:
            return words
        by = self.offset
        return [Word(text, (a or 0) + by, (b or 0) + by, who, p) for text, a, b, who, p in words]

    def went_back(self, words: Sequence[Word], spoke_until: float) -> bool:
        """Tell whether the recogniser's clock has started again.

        It has if the words lie far in the past, or if they start nearer to zero than to where their
        speaker stopped. A final that starts just before the last one did is only a small step back.
        """
        start, end = words[0].start or 0, words[-1].end or 0
        if end < self.final_end - _LONGEST_OVERLAP:
            return True
        small = self.offset + _SMALL_STEP < start < self.final_start <= start + _SMALL_STEP
        return start < min((self.offset + spoke_until) / 2, spoke_until - _SMALL_STEP) and not small

    def restart(self, words: Sequence[Word], now: float) -> None:
        """Go on from the feed's present time, with words that are timed by a new clock."""
        start, end = words[0].start or 0, words[-1].end or 0
        zero = start if start > _LONGEST_OVERLAP else 0  # a silence may open the new recording
        self.offset = max(now - (self.origin or 0) - end, self.final_end - zero)

    def age(self, word: Word, now: float) -> float:
        """Return how long ago a word in the feed's time was said."""
        return now - (self.origin or 0) - (word.start or 0)

    def follow(self, words: Sequence[Word], final: bool, now: float) -> None:
        """Take note of a result, whose words are in the feed's time."""
        if words and (end := words[-1].end) is not None:
            self.origin = now - end
            if final:
                self.final_start, self.final_end = words[0].start or 0, max(self.final_end, end)
        elif self.origin is None:
            self.origin = now

    def placed(
        self, words: Sequence[Word], earlier: list[Heard], after: float, now: float
    ) -> list[Heard]:
        """Place words after a time. Those with no times were said just before they came.

        They keep the places that they had in the `earlier` partial.
        """
        if words and words[0].start is not None:
            return [Heard(word, word.start or 0, word.end or 0) for word in words]
        now -= self.origin or 0
        letters = sum(len(word.word) + 1 for word in words)
        placed = []
        for n, word in enumerate(words):
            size = len(word.word) + 1
            if n < len(earlier) and earlier[n].start >= after:
                _, start, end = earlier[n]
            else:
                pace = min(max((now - after) / letters, _FASTEST), _USUAL) if now else _USUAL
                start = max(after, now - pace * letters)
                end = start + pace * size
            placed.append(Heard(word, start, end))
            after, letters = end, letters - size
        return placed


def mended(words: Sequence[Word]) -> Sequence[Word]:
    """Return a result's words with missing or implausible times repaired, if any word has times."""
    if all(word.start is None for word in words):
        return [word._replace(end=None) for word in words]
    spans = ((word.start, word.end) for word in words)
    if all(a is not None and b is not None and 0 <= b - a <= _LONGEST_WORD for a, b in spans):
        return words
    runs = [list(run) for _, run in groupby(words, lambda word: word.start is None)]
    timed: list[Word] = []
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        if run[0].start is None:
            before, after = timed[-1].end if timed else None, following and following[0].start
            timed += _between(run, before, after if following else None)  # type: ignore[arg-type]
        else:
            timed += (word._replace(end=max(word.end or 0, word.start or 0)) for word in run)
    return [_unstretched(timed, n) for n in range(len(timed))]


def _between(words: list[Word], before: float | None, after: float | None) -> list[Word]:
    """Share the time between two neighbours among words, by their lengths."""
    sizes = list(accumulate((len(word.word) + 1 for word in words), initial=0))
    usual = _USUAL * sizes[-1]
    start = max((after or 0) - usual, 0) if before is None else before
    end = start + usual if after is None else max(min(after, start + 2 * usual), start)
    edges = [start + (end - start) * size / sizes[-1] for size in sizes]
    return [word._replace(start=edges[n], end=edges[n + 1]) for n, word in enumerate(words)]


def _unstretched(words: list[Word], n: int) -> Word:
    """Cut the silence off a word that an aligner has stretched over it.

    A word that opens a sentence was said at the end of its span, and any other at the start.
    """
    word, last = words[n], n == len(words) - 1
    start, end, other = word.start or 0, word.end or 0, words[n - 1 if last else n + 1]
    if end - start <= max(_LONGEST_WORD, _STRETCHED * ((other.end or 0) - (other.start or 0))):
        return word
    length = min(_USUAL * (len(word.word) + 1), _LONGEST_WORD)
    opens = n == 0 or not words[n - 1].word[-1:].isalnum()
    if opens and not last and word.word[-1:].isalnum():
        return word._replace(start=end - length)
    return word._replace(end=start + length)
