"""One speaker's stretch of speech, which a recogniser revises until its final comes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel, Levenshtein

from wordtide.live._values import UNKNOWN_SPEAKERS, Heard, Result, SpeakerLabel, key
from wordtide.punctuation import Word

_TAIL = 12  # this many committed words are used to find their end in a revised partial
_OPENING = 3  # this many first words tell one utterance from another
_UNLIKE = 5  # an opening that shares under one word in this many is of another utterance
_REVISED = 0.55  # after a silence, words less alike than this begin a new utterance
_SAME_TIME = 0.2  # seconds
_REACH = 3 * _TAIL  # characters by which another spelling may move the end of the committed ones
_RESPELLED = 1 / 3  # the share of their sounds in which two spellings of the same words may differ

Sounds = Callable[[Sequence[Word]], list[str]]
"""Gives the sound of each word, in a language that has several spellings for one word."""


@dataclass
class Utterance:
    """Committed words stand. When a revision changes them, only what follows them is taken."""

    after: float
    """The time after which its waiting words were said."""
    words: list[Heard] = field(default_factory=list)
    """The words that wait to be committed."""
    final: bool = False
    labels: list[SpeakerLabel] = field(default_factory=list)
    """Its channel, or else the speakers of its latest result."""
    opening: list[Word] = field(default_factory=list)
    """The first words of that result."""
    committed: int = 0
    """How many words of that result stand for committed ones."""
    head: list[str] = field(default_factory=list)
    """The keys of the first committed words."""
    tail: list[Word] = field(default_factory=list)
    """The last committed words."""
    silenced: bool = False
    """Whether a silence has committed all of it, and no new word has come since."""

    def revise(self, result: Result, words: Sequence[Word]) -> Sequence[Word]:
        """Take note of a result. Return those of its `words` that follow the committed ones."""
        moved = self._starts_after(words, self._committed_until)
        if words:
            speakers = list(dict.fromkeys(word.speaker for word in words))
            self.labels = speakers if result.channel is None else [result.channel]
            self.opening = list(words[:_OPENING])
        self.final = result.final
        if moved:
            self.committed = 0  # the recogniser's window has moved past the committed words
        elif self.committed:
            tail = [key(word) for word in self.tail[-self.committed :]]
            self.committed = _align(tail, words, self.committed)
        self.silenced &= len(words) <= self.committed
        return words[self.committed :]

    def respell(self, words: Sequence[Word], sounds: Sounds) -> None:
        """Where a revision only spells the committed words in another way, adopt its spelling."""
        tail = self.tail[-self.committed :] if self.committed else []
        start = self.committed - len(tail)
        same = [*map(key, words[start : self.committed])] == [*map(key, tail)]
        if same or self._starts_after(words, self._committed_until):
            return
        first = max(start - _REACH, 0)
        ours, theirs = "".join(sounds(tail)), sounds(words[first : self.committed + _REACH])

        def misfit(stop: int) -> tuple[int, int]:
            begins = range(max(stop - _REACH, 0), stop + 1) if start else [0]
            edits = min(Levenshtein.distance(ours, "".join(theirs[n:stop])) for n in begins)
            return edits, abs(first + stop - self.committed)

        stop = min(range(len(theirs) + 1), key=misfit)
        if stop and misfit(stop)[0] <= _RESPELLED * len(ours):
            done = words[: first + stop]
            self.committed, self.tail = len(done), list(done[-_TAIL:])
            self.head = [key(word) for word in done[:_TAIL]]

    def commit(self, count: int) -> None:
        """Drop the first waiting words, which have been committed."""
        done, self.words = self.words[:count], self.words[count:]
        self.head = (self.head + [key(word.said) for word in done[:_TAIL]])[:_TAIL]
        self.tail = (self.tail + [word.said for word in done[-_TAIL:]])[-_TAIL:]
        self.committed, self.after = self.committed + len(done), done[-1].end

    def is_relabelled_in(self, words: Sequence[Word]) -> bool:
        """Tell whether words with another speaker's label are still this utterance.

        A diariser often labels only its finals, or changes its mind about who is speaking.
        """
        if not self.opening or not UNKNOWN_SPEAKERS.isdisjoint([self.labels[0], words[0].speaker]):
            return True
        ours, theirs = self.opening[0], words[0]
        same = sum(key(a) == key(b) for a, b in zip(self.opening, words, strict=False))
        if ours.start is None or theirs.start is None:
            return same == _OPENING
        # Two people do say "yeah" at once, so the fewer words agree, the closer their times must.
        near = abs(ours.start - theirs.start) < _SAME_TIME
        many = near and same > 1 and min(len(self.opening), len(words)) == _OPENING
        return many or (
            same > 0 and ours.start == theirs.start and (same > 1 or ours.end == theirs.end)
        )

    def is_followed_by(self, words: Sequence[Word], final: bool) -> bool:
        """Tell whether words are a new utterance, although this one has had no final."""
        if not (words and self.committed):
            return False
        end = max(self.words[-1].end if self.words else 0, self.after)
        if self._starts_after(words, end) and words[0].start != end:
            return True
        if self._committed_until and (words[0].start or 0) > (self.opening[0].start or 0) + 1:
            return False  # the recogniser's window has moved on, so the first words differ
        if self.silenced and (words[0].start is None or words[0].start != self.opening[0].start):
            # Its final may never come, as when a recogniser reconnects and its partials start over.
            ours, theirs = " ".join(self.head), " ".join(map(key, words[: 2 * _TAIL]))
            unlike = Indel.normalized_similarity(ours, theirs[: len(ours)]) < _REVISED
            if unlike or (not final and 2 * len(words) <= self.committed):
                return True
        shared = len(set(self.head).intersection(map(key, words[:_TAIL])))
        return self.committed > 2 and _UNLIKE * shared < min(len(set(self.head)), len(words))

    def _starts_after(self, words: Sequence[Word], time: float) -> bool:
        """Tell whether timed words have a new start, which is not before a time.

        Speakers who overlap can make a partial's first word its latest, so the start must be new.
        """
        start = (words[0].start or 0) if words and self._committed_until else -1
        return start >= time and start > (self.opening[0].start or 0)

    @property
    def _committed_until(self) -> float:
        return (self.tail[-1].end or 0) if self.tail else 0


def _align(tail: list[str], words: Sequence[Word], expected: int) -> int:
    """Return where `tail` ends among some words. It ended at `expected`, before they were revised.

    That is where the edit distance is least, and of such places the nearest. It may be past the
    last word, for a partial may shrink and then grow again.
    """
    start = expected - len(tail)
    if [key(word) for word in words[start:expected]] == tail[: max(len(words) - start, 0)]:
        return expected
    first = max(min(start, len(words)) - _TAIL, 0)
    keys = [key(word) for word in words[first : expected + _TAIL]]

    def misfit(stop: int) -> tuple[int, int, int]:
        begins = range(stop + 1) if start else [0]
        edits = min(Levenshtein.distance(tail, keys[begin:stop]) for begin in begins)
        # Letters settle a tie, as when "core vex" has become "cortex".
        letters = 0 if start else abs(len("".join(keys[:stop])) - len("".join(tail)))
        return edits, letters, abs(first + stop - expected)

    return first + min(range(len(keys) + 1), key=misfit)
