"""The evidence for a mark besides the online punctuator: the encoder, pauses and speakers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.tokens import LOWER, TITLE
from wordtide.punctuation._encoder import HISTORY, Encoder
from wordtide.punctuation._mix import CASE_WEIGHTS, NEW_SPEAKER_LOGITS, PAUSE_LOGITS, PAUSE_SECONDS
from wordtide.punctuation._script import Script
from wordtide.punctuation._values import Pause, Word
from wordtide.punctuation._words import PERIOD, QUESTION

AUDIBLE = 0.1  # seconds of silence that show a recogniser to leave any between words

# More rounds of estimating how cues break would take the estimate's errors for habits.
_ROUNDS = 3
_IMAGINED = 5  # imagined gaps with each mark, which smooth the estimate when there are few cues


def ask_encoder(
    encoder: Encoder, script: Script, heard: Sequence[str], first: int, *, ends: bool
) -> Records:
    """Return its logits for the words from `first` on. `heard` came before the script."""
    rows = [np.empty((0, 8), np.float32)]
    stops = [n + 1 for n, flag in enumerate(script.breaks[:-1]) if flag]
    for start, stop in pairwise([0, *stops, len(script)]):
        if stop > (wanted := max(start, first)):
            before = script.heard(heard, wanted, HISTORY)
            rows.append(
                encoder.read(
                    before + script.spellings(wanted, stop),
                    len(before),
                    starts=len(before) < HISTORY,
                    ends=script.breaks[stop - 1] or (ends and stop == len(script)),
                )
            )
    return np.concatenate(rows)


def capital_odds(logits: Records) -> Records:
    """Return the log odds of a capital, from an encoder's logits for the four cases."""
    odds: Records = np.logaddexp.reduce(logits[:, TITLE:], axis=1) - logits[:, LOWER]
    return odds


def case_votes(encoder: Encoder, answers: Records) -> list[float]:
    """Return the encoder's weighted log odds that each word has a capital."""
    weight, bias = CASE_WEIGHTS[encoder.name]
    return list((weight * capital_odds(answers[:, 4:]) + bias).tolist())


def said_words(script: Script, said: Sequence[tuple[int, Word]]) -> list[Word | None]:
    """Return the given word that each word of the script lies in. `said` has their offsets.

    A Japanese word may run over several given words, and then has the end of the last.
    """
    if not said:
        return [None] * len(script)
    offsets = [offset for offset, _ in said]
    words: list[Word | None] = []
    for start, end in zip(script.starts, script.ends, strict=True):
        (offset, word), (_, last) = (said[bisect_right(offsets, at) - 1] for at in (start, end - 1))
        whole = word if last is word else word._replace(end=last.end)
        words.append(whole if 0 <= start - offset < len(word.word) else None)
    return words


def silences(words: Sequence[Word | None]) -> tuple[Records, Records]:
    """Return the silence after each word, NaN if unknown, and whether another speaker follows."""
    seconds, turns = np.full(len(words), np.nan), np.zeros(len(words), bool)
    for n, (word, following) in enumerate(pairwise(words)):
        if word and following and word is not following:
            if word.end is not None and following.start is not None:
                seconds[n] = following.start - word.end
            speakers = {word.speaker, following.speaker}
            turns[n] = len(speakers) == 2 and None not in speakers
    if len(known := np.sort(seconds[~np.isnan(seconds)])):
        seconds -= known[len(known) // 4].clip(0, AUDIBLE)  # what is left between any two words
    return seconds, turns


def timing_logits(
    script: Script, seconds: Records, turns: Records, pauses: Sequence[Pause]
) -> Records:
    """Return what silences, new speakers and stated pauses add to the logits of each word."""
    logits, turns = _pause_logits(seconds), turns.copy()
    for pause in pauses:
        if (n := bisect_left(script.starts, pause.at) - 1) >= 0:
            # Cues tend to break at marks, so the lack of a silence there is no sign against one.
            logits[n] = _pause_logits(np.array([pause.seconds])).clip(min=0)
            turns[n] |= pause.new_speaker
    script.weigh_pauses(logits)
    logits[turns] = np.maximum(logits[turns], NEW_SPEAKER_LOGITS)
    return logits


def cue_odds(script: Script, chances: Records, pauses: Sequence[Pause]) -> Records:
    """Return how likely each gap is to be a break between cues, or not to be, given each mark.

    People break cues at marks, and machines anywhere. So the habit is estimated from this text, by
    expectation-maximisation from `chances`, the odds of each mark on the words alone.
    """
    after = np.searchsorted(script.starts, [pause.at for pause in pauses]) - 1
    breaks, odds = np.isin(np.arange(len(script)), after), np.ones_like(chances)
    for _ in range(_ROUNDS):
        marks = chances * odds
        marks /= marks.sum(1, keepdims=True)
        marks[:, PERIOD] = marks[:, QUESTION] = marks[:, PERIOD:].sum(1)
        share = (marks[breaks].sum(0) + _IMAGINED * breaks.mean()) / (marks.sum(0) + _IMAGINED)
        odds = np.where(breaks[:, None], share, 1 - share)
    return odds


def _pause_logits(seconds: Records) -> Records:
    columns = [np.interp(seconds, PAUSE_SECONDS, column) for column in PAUSE_LOGITS.T]
    return np.where(np.isnan(seconds)[:, None], 0.0, np.stack(columns, axis=1))
