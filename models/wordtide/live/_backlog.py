"""The words of a feed that wait to be committed, in the order in which they will be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from wordtide.live._repeats import LONGEST_RETRY, Repeats
from wordtide.live._timing import Clock, mended
from wordtide.live._utterance import Sounds, Utterance
from wordtide.live._values import Heard, Result
from wordtide.punctuation import Word

_MOST_OPEN = 32  # with more open utterances than this, the oldest is treated as final
_MARKS = tuple(".,?!。、？！")
_PATIENCE = 10.0  # seconds for which one speaker's words may wait behind another's


@dataclass
class Backlog:
    """A queue of utterances. Each speaker or channel has at most one that is not final.

    When two people speak at once, the first keeps the floor until the end of a sentence, and the
    words of the second wait behind. So a transcript changes speaker by the turn, not by the word.
    """

    utterances: list[Utterance] = field(default_factory=list)
    clock: Clock = field(default_factory=Clock)
    repeats: Repeats = field(default_factory=Repeats)
    committed_until: float = 0.0

    @property
    def words(self) -> list[Heard]:
        """All the words that wait."""
        return [word for utterance in self.utterances for word in utterance.words]

    def count_final(self) -> int:
        """Count the leading words that come from finals."""
        return self._count_before(self._speaking())

    def count_in_order(self, silence: float) -> int:
        """Count the leading words that no new word can come before.

        A speaker may yet add to a partial, unless others have spoken on for `silence` seconds.
        """
        since = self._latest() - silence
        active = [each for each in self._speaking() if each.words[-1].end >= since]
        return self._count_before(active) + (len(active[0].words) if active else 0)

    def is_repeat(self, result: Result, now: float) -> bool:
        """Tell whether a result has come before. A partial may return to an earlier reading."""
        if not self.repeats.is_repeat(result, now):
            return False
        current = None if result.final or result.id is not None else self._revised_by(result)
        if not (current and current.words):
            return True
        return (result.words[-1].end or 0) + self.clock.offset < current.words[-1].end

    def hear(self, result: Result, now: float, sounds: Sounds | None = None) -> None:
        """Take a result that arrived at `now`. With `sounds`, it may respell committed words."""
        given = mended(self._without_late_mark(result))
        words, utterance = self.clock.shifted(given), self._revised_by(result)
        # A chunk on a new clock may well resemble the one before, so only an exact repeat is one.
        restarts = self._restarts(words, utterance)
        overlap = self.repeats.overlap(words, exact=restarts, final=result.final)
        if restarts and (not overlap or self.clock.age(words[0], now) > LONGEST_RETRY):
            self.clock.restart(given, now)
            self.repeats.forget_times()
            words, utterance = self.clock.shifted(given), None
            for each in self.utterances:
                each.final = True
        elif overlap and not (words := words[overlap:]):
            return
        self.clock.follow(words, result.final, now)

        if utterance and sounds:
            utterance.respell(words, sounds)
        if utterance and utterance.is_followed_by(words, result.final):
            utterance.final, utterance = True, None
        if not (utterance or words):
            return
        if not utterance or not utterance.words:  # its turn is over, so it joins the end again
            self.utterances = [each for each in self.utterances if each is not utterance]
            self.utterances.append(utterance := utterance or Utterance(self._latest()))
        new = utterance.revise(result, words)
        utterance.words = self.clock.placed(new, utterance.words, utterance.after, now)
        if result.final:
            # Deepgram may settle only the start of a partial, and then send the rest of it again.
            end = (words[-1].end or 0) if words else 0
            self.repeats.remember([*words, *(w for w in utterance.tail if (w.start or 0) >= end)])
        self._tidy(sentence_ended=False)

    def commit(self, count: int, *, sentence_ended: bool) -> None:
        """Drop the first words, which have been committed."""
        for utterance in self.utterances:
            if own := min(count, len(utterance.words)):
                utterance.commit(own)
                self.committed_until = max(self.committed_until, utterance.after)
                count -= own
        self._tidy(sentence_ended)

    def note_silence(self) -> None:
        """Take note that speech has stopped, and that all its words have been committed."""
        for utterance in self.utterances:
            utterance.silenced = True

    def _without_late_mark(self, result: Result) -> Sequence[Word]:
        """Return a result's words, and give a mark that opens them to the word that it follows.

        Speechmatics sends a full stop only after the final with its word. If that word has been
        committed, its mark is settled. A partial's mark is in doubt until a word follows it.
        """
        words = result.words
        if not words or words[0].word not in _MARKS or not self._latest():
            return words
        finals = [each.words for each in self.utterances if each.final and each.words]
        own = [said for said in finals if said[-1].said.speaker == words[0].speaker] or finals
        if own and (result.final or len(words) > 1):
            last = own[-1][-1]
            text = last.said.word.rstrip("".join(_MARKS)) + words[0].word
            own[-1][-1] = last._replace(said=last.said._replace(word=text))
        return words[1:]

    def _revised_by(self, result: Result) -> Utterance | None:
        """Find the partial that a result replaces."""
        words, partials = result.words, [each for each in self.utterances if not each.final]
        label = words[0].speaker if words and result.channel is None else result.channel
        found = [each for each in partials if label in each.labels]
        if not found and result.channel is None:
            found = [each for each in partials if not words or each.is_relabelled_in(words)]
        return found[-1] if found and (words or len(found) == 1) else None

    def _restarts(self, words: Sequence[Word], utterance: Utterance | None) -> bool:
        if not words or (start := words[0].start) is None:
            return False
        if utterance and utterance.opening and start > (utterance.opening[0].start or 0) - 1:
            return False  # a long partial reaches back past what others have said meanwhile
        return self.clock.went_back(words, self.repeats.spoke_until(words[0].speaker))

    def _tidy(self, sentence_ended: bool) -> None:
        """Forget the utterances that are done with, and pass the floor on if it is time to."""
        for oldest in [each for each in self.utterances if not each.final][:-_MOST_OPEN]:
            oldest.final = True
        self.utterances = [each for each in self.utterances if each.words or not each.final]
        if speaking := self._speaking():
            at = [each is speaking[0] for each in self.utterances].index(True)
            behind = [each.words[0].start for each in self.utterances[at + 1 :] if each.words]
            if behind and (sentence_ended or behind[0] < self._latest() - _PATIENCE):
                self.utterances.append(self.utterances.pop(at))

    def _speaking(self) -> list[Utterance]:
        return [each for each in self.utterances if each.words and not each.final]

    def _count_before(self, some: list[Utterance]) -> int:
        """Count the words that wait ahead of the first of some utterances."""
        ahead = takewhile(lambda each: not some or each is not some[0], self.utterances)
        return sum(len(each.words) for each in ahead)

    def _latest(self) -> float:
        ends = (each.words[-1].end for each in self.utterances if each.words)
        return max([self.committed_until, *ends])
