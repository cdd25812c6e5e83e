"""Decides the marks and the case of some speech, given what came before it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from wordtide._kernels.native import Records
from wordtide.casing import CaseContext, CaseOpinion
from wordtide.punctuation._encoder import HISTORY
from wordtide.punctuation._evidence import (
    AUDIBLE,
    ask_encoder,
    case_votes,
    cue_odds,
    said_words,
    silences,
    timing_logits,
)
from wordtide.punctuation._japanese import JapaneseScript
from wordtide.punctuation._mix import FOR_JAPANESE, ONLINE_ALONE, OTHER_LANGUAGES, WITH_ENCODER
from wordtide.punctuation._questions import pair_questions
from wordtide.punctuation._script import Script
from wordtide.punctuation._speech import Speech
from wordtide.punctuation._values import Restored, RestoredWord, StableWord
from wordtide.punctuation._words import BEHIND, LONGEST_RUN, NONE, PERIOD, WORD
from wordtide.spacing import JAPANESE

if TYPE_CHECKING:
    from wordtide.punctuation._restorer import Restorer

Pinned: TypeAlias = Callable[[str, Iterable[tuple[int, int]]], Sequence[StableWord]]
"""Takes a text and the spans of its words. Returns the leading words that are decided already."""

_MOST_HELD = 10_000  # a text of more characters than this no longer waits for more words
_STRONGEST = 20.0  # no mark falls more logits than this behind, so that none is ruled out
_LONG_FINAL = 10  # a longer final is likelier to end a sentence, up to this many words
_SURE_END = 0.6  # the probability from which a final's last word gets its mark at once


class SpeechContext(NamedTuple):
    """What the restorer needs to know of the speech that came before. It never changes."""

    case: CaseContext = CaseContext()
    words: Records = np.zeros(BEHIND, WORD)
    """The last words, as the punctuator decided them."""
    heard: Sequence[str] = ()
    """More of the last words, for the encoder."""
    opening: bool = True
    """Whether the next word is sure to start a sentence."""
    asking: bool = False
    """Whether a Spanish question is open."""
    has_silences: bool = False
    """Whether the recogniser has been seen to leave silences between its words."""
    since_written_end: int = LONGEST_RUN
    """The number of words since the recogniser itself ended a sentence."""
    recent: str = ""
    """The last characters of Japanese speech, on which the analysis of the next depends."""


class Draft:
    """The marks and the case of each word of some speech. Making one changes nothing else.

    `end` closes the last sentence. `live` is false for the parts of a whole text. The words that
    `pinned` returns keep their marks. `final_from` is the offset of a recogniser's final whose last
    word cannot wait for the next.
    """

    def __init__(
        self,
        restorer: "Restorer",
        speech: Speech,
        context: SpeechContext,
        *,
        end: bool,
        keep_capitals: bool,
        live: bool = True,
        pinned: Pinned | None = None,
        final_from: int | None = None,
    ) -> None:
        self._restorer, self._context, self._end = restorer, context, end
        self._has_case = restorer.lang != JAPANESE
        self._script = script = (
            Script(speech.text, restorer.lang, context.case.voice)
            if self._has_case
            else JapaneseScript(speech.text, context.recent, spaced=bool(speech.said))
        )
        keep_capitals = keep_capitals and self._has_case
        self._said = said_words(script, speech.said)
        self.spans = list(zip(script.starts, script.ends, strict=True))
        self.pinned = pinned(speech.text, self.spans) if pinned else ()

        seconds, turns = silences(self._said)
        # Some recognisers stretch each word up to the next, and then no silence means nothing.
        self._has_silences = context.has_silences or bool((seconds >= AUDIBLE).any())
        if not self._has_silences:
            seconds[:] = np.nan
        timing = timing_logits(script, seconds, turns, speech.pauses)
        since_end = context.since_written_end if live else None
        votes = self._decide_marks(speech, timing, since_end, keep_capitals, final_from)

        self._marks = script.added_marks()
        opened = [word.opens for word in self.pinned]
        self._opens, self._asking = pair_questions(script, self._marks, opened, context.asking)
        gaps = zip(self._marks, script.breaks, strict=True)
        self._openings = [context.opening, *(mark >= PERIOD or broken for mark, broken in gaps)]
        self._confidences = script.own["marks"][np.arange(len(script)), script.own["mark"]].tolist()
        for n, word in enumerate(self.pinned):
            self._confidences[n] = self._confidences[n] if word.mark is None else word.confidence
        self.cased, self._unknown = self._decide_case(votes, keep_capitals)

    def __len__(self) -> int:
        return len(self._script)

    def words_before(self, cut: int) -> int:
        """Count the words that end by an offset."""
        return bisect_right(self._script.spots, cut)

    def end_of(self, count: int) -> int:
        """Return the offset at which so many words end, which is where a mark would go."""
        return self._script.spots[count - 1] if count else 0

    def done_with(self, count: int) -> tuple[int, int]:
        """Return how many of the first `count` words can become context, and where they end.

        The last word of all has to stay, since the next speech may yet put a mark after it.
        """
        count, size = max(min(count, len(self) - 1), 0), len(self.cased)
        if self._end or size - self.end_of(count) > _MOST_HELD:
            return len(self), size
        return count, self.end_of(count)

    def stable_words(self, count: int) -> list[StableWord]:
        """Return the decisions for the first words, to pin them in a later draft."""
        decided = zip(self.spans[:count], self._marks, self._opens, self._confidences, strict=False)
        return [
            StableWord(self.cased[a:b], mark, opens, sure) for (a, b), mark, opens, sure in decided
        ]

    def result(self, count: int, cut: int, start: int = 0, new: int = 0) -> Restored:
        """Write the text from the offset `start` on. It is stable for `count` words, up to `cut`.

        Unknown words are counted from the offset `new` on.
        """
        script, marks, opens = self._script, self._marks, self._opens
        text, added = script.write(self.cased, marks, opens)
        first = bisect_left(script.starts, start)
        earlier = [script.sign(marks[n]) for n in range(first) if script.spots[n] <= start]
        shift = start + len("".join(earlier)) + sum(opens[:first])
        starts = [at - shift for at in _moved(script.starts, added)]
        details = zip(starts, self.spans, marks, self._confidences, self._said, strict=True)
        words = [
            RestoredWord(at, at + end - begin, script.sign(mark), confidence, said)
            for at, (begin, end), mark, confidence, said in details
        ][first:]
        stable = cut + sum(len(script.sign(mark)) for mark in marks[:count]) + sum(opens[:count])
        return Restored(
            text[shift:],
            max(stable - shift, 0),
            words,
            [(at - shift, sign) for at, sign in _placed(added) if at >= shift],
            len(self._unknown) - bisect_left(self._unknown, _moved([new - 1], added)[0]),
            fmean(word.confidence for word in words) if words else None,
            earlier[-1] if earlier else "",
        )

    def context_after(self, count: int, cut: int) -> SpeechContext:
        """Return the context for the speech that follows `count` words, which end at `cut`."""
        script, context = self._script, self._context
        case, since_end = context.case, context.since_written_end + count
        if cut and self._has_case:
            text, _ = script.write(self.cased[:cut], self._marks[:count], self._opens[:count])
            case = self._restorer.capitalizer.decide(text, case).context
        if count:
            since_end = script.since_written_end(count, since_end)
        if self._end:
            return SpeechContext(case, has_silences=self._has_silences, since_written_end=since_end)
        return SpeechContext(
            case,
            script.words[count : count + BEHIND].copy(),
            script.heard(context.heard, count, HISTORY),
            self._openings[count],
            self._asking[count],
            self._has_silences,
            since_end,
            script.recent(cut),
        )

    def _decide_marks(
        self,
        speech: Speech,
        timing: Records,
        since_end: int | None,
        cased: bool,
        final_from: int | None,
    ) -> list[float]:
        """Decide the marks in the script. Return the encoder's votes on the last words' case."""
        script, lang = self._script, self._restorer.lang
        punctuator, encoder = self._restorer.punctuator, self._restorer._encoder
        alone = {"en": ONLINE_ALONE, JAPANESE: FOR_JAPANESE}.get(lang, OTHER_LANGUAGES)
        mix = WITH_ENCODER[encoder.name] if encoder else alone
        first = sum(word.mark is not None for word in self.pinned)  # the first undecided word
        first = max(min(first, len(script) - self._end), 0)
        logits, votes = timing.copy(), []
        if encoder:
            answers = ask_encoder(encoder, script, self._context.heard, first, ends=self._end)
            logits[first:] += mix.encoder * answers[:, :4]
            votes = case_votes(encoder, answers)
        script.own["prior"] *= np.exp((logits - logits.max(1, keepdims=True)).clip(-_STRONGEST))

        goes_on = bool(len(script)) and not self._end and not script.breaks[-1]
        if goes_on and final_from is not None:  # a recogniser tends to close a final at a pause
            length = len(script) - bisect_left(script.starts, final_from)
            script.own["prior"][-1, PERIOD:] *= min(max(length, 1), _LONG_FINAL)
        script.restrict(ends=self._end, since_end=since_end, cased=cased)
        for n, word in enumerate(self.pinned):
            closes = self._end and n == len(script) - 1 and word.mark == NONE
            if word.mark is not None and not closes:
                script.fix(n, word.mark)
        script.words[:BEHIND] = self._context.words
        punctuator._decide(script, mix)
        if speech.pauses and len(script):
            chances = script.own["marks"] / np.exp(timing)
            script.own["prior"] *= cue_odds(script, chances, speech.pauses)
            punctuator._tag(script.words, mix.online, mix.threshold)
        script.add_sure_ends(timing, first)

        if goes_on and first < len(script) and not script.closed[-1]:
            last = script.own[-1]
            if final_from is None or last["marks"][PERIOD:].sum() <= _SURE_END:
                last["mark"] = NONE
        return votes

    def _decide_case(self, votes: list[float], keep_capitals: bool) -> tuple[str, list[int]]:
        """Case the text with its marks in place. Return it without them, and its unknown words."""
        script = self._script
        if not self._has_case:
            return script.text, []
        marked, added = script.write(script.text, self._marks, self._opens)
        starts = _moved(script.starts, added)
        openings = [start for start, flag in zip(starts, self._openings, strict=False) if flag]
        opinion = CaseOpinion(starts[len(starts) - len(votes) :], votes, openings)
        caption = self._restorer.capitalizer.decide(
            marked, self._context.case, final=False, keep_capitals=keep_capitals, opinion=opinion
        )
        pieces, copied = [], 0
        for at, sign in _placed(added):
            pieces.append(caption.text[copied:at])
            copied = at + len(sign)
        return "".join([*pieces, caption.text[copied:]]), caption.unknown_starts


def _placed(added: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Turn the offsets of insertions from those in a text to those in its marked form."""
    shifts = accumulate((len(sign) for _, sign in added), initial=0)
    return [(at + shift, sign) for (at, sign), shift in zip(added, shifts, strict=False)]


def _moved(starts: list[int], added: list[tuple[int, str]]) -> list[int]:
    """Return where words start once marks have been inserted."""
    shifts = list(accumulate((len(sign) for _, sign in added), initial=0))
    places = [at for at, _ in added]
    return [start + shifts[bisect_right(places, start)] for start in starts]
