"""Recognises what a feed has heard before: whole results, and words that two finals share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from wordtide.live._values import Result, SpeakerLabel, key
from wordtide.punctuation import Word

_RESULTS = 400  # how many results are remembered, which is over a minute of partials
LONGEST_RETRY = 60.0  # after this many seconds, the same words are a replay and not a retry
_WORDS = 60  # how many words are remembered from the latest finals
_HAS_ID = "#"  # starts the fingerprint of a result that has an id
_NEAR = 0.6  # seconds by which two timings of one word may differ


@dataclass
class Repeats:
    arrivals: dict[str, float] = field(default_factory=dict)
    """When each of the latest results arrived, by its fingerprint."""
    words: list[Word] = field(default_factory=list)
    """The latest timed words that the recogniser is done with."""

    def is_repeat(self, result: Result, now: float) -> bool:
        """Tell whether a result has come before, and remember it.

        With neither an id nor times, the same words may well have been said twice. A change of
        confidence alone makes no new result.
        """
        if result.id is None and all(word.start is None for word in result.words):
            return False
        content = [(w.word, w.start, w.end, w.speaker) for w in result.words], *result[1:]
        digest = blake2b(ascii(content).encode(), digest_size=8).hexdigest()
        fingerprint = digest if result.id is None else f"{_HAS_ID}{digest}"
        if now - self.arrivals.get(fingerprint, now - LONGEST_RETRY - 1) <= LONGEST_RETRY:
            return True
        self.arrivals.pop(fingerprint, None)
        self.arrivals[fingerprint] = now
        if len(self.arrivals) > _RESULTS:
            del self.arrivals[next(iter(self.arrivals))]
        return False

    def forget_times(self) -> None:
        """Forget all that was known only by a clock that has now started again, but the latest."""
        latest = next(reversed(self.arrivals), None)
        kept = (each for each in self.arrivals if each == latest or each.startswith(_HAS_ID))
        self.words, self.arrivals = [], {each: self.arrivals[each] for each in kept}

    def remember(self, words: Sequence[Word]) -> None:
        timed = [word for word in words[-_WORDS:] if word.start is not None]
        self.words = (self.words + timed)[-_WORDS:]

    def spoke_until(self, speaker: SpeakerLabel) -> float:
        """Return when the last remembered word of a speaker ended."""
        return next((word.end or 0 for word in self._said_by(speaker)[-1:]), 0)

    def overlap(self, words: Sequence[Word], *, exact: bool, final: bool) -> int:
        """Count the leading words that only repeat the end of their speaker's earlier finals.

        They do if most of the words that lie in the past were heard at about the same time. If the
        match has to be `exact`, all of them must have been, and a final must reach the last one.
        """
        if not words or words[0].start is None or not (past := self._said_by(words[0].speaker)):
            return 0
        until = ((past[-1].start or 0) + (past[-1].end or 0)) / 2
        covered = [word for word in words[: 2 * _WORDS] if (word.start or 0) <= until]
        twins = [n for n, word in enumerate(covered, 1) if any(_twins(word, old) for old in past)]
        twins_last = bool(covered) and _twins(covered[-1], past[-1])
        if exact and (len(twins) < len(covered) or (final and not twins_last)):
            return 0
        return twins[-1] if 2 * len(twins) > len(covered) else 0

    def _said_by(self, speaker: SpeakerLabel) -> list[Word]:
        return [w for w in self.words if speaker is None or w.speaker in (speaker, None)]


def _twins(word: Word, other: Word) -> bool:
    return abs((word.start or 0) - (other.start or 0)) < _NEAR and key(word) == key(other)
