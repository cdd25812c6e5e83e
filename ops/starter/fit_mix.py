"""Fit how far each kind of evidence for a mark is trusted, and print wordtide.punctuation._mix's
numbers. Run it after an encoder or a starter punctuator has changed.

python ops/starter/fit_mix.py en CORPORA
"""

import argparse
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import speech_development
from speech_corpora import CORPORA, LOWER
from speech_development import Passage
from wordtide import starter
from wordtide._kernels.native import Records
from wordtide.casing._opinions import is_open, own_vote
from wordtide.punctuation import _encoder, _mix
from wordtide.punctuation._evidence import ask_encoder, capital_odds, silences
from wordtide.punctuation._mix import Mix
from wordtide.punctuation._script import Script
from wordtide.punctuation._words import NONE, PERIOD

_MARKS = np.eye(4, dtype=np.float32)[:, 1:]  # a term for each mark; no mark has none
_KINDS = np.eye(3, dtype=np.float32)[[0, 1, 2, 2], 1:]  # one for a comma, and one for either end
_RIDGE = 1.0
_TIMED = {"earnings21": 0.16, "ami": 0.04}  # shares. AMI shows few silences under half a second
_SENTENCES = 6000  # that are cut into utterances
_restorer = cache(starter.restorer)


class Sample:
    """Passages end to end, with their right marks and what the encoder makes of them."""

    def __init__(self, passages: Sequence[Passage], share: float, lang: str = "en") -> None:
        self.words = [word for passage in passages for word in passage.words]
        self.marks = np.concatenate([passage.marks for passage in passages])
        self.cases = np.concatenate([passage.cases for passage in passages])
        self.share, self.restorer = share, _restorer(lang)
        self.script = Script(" ".join(word.word for word in self.words))
        self.script.restrict(ends=False)
        answers = ask_encoder(_encoder.load(lang), self.script, [], 0, ends=False)
        self.encoder, self.case_logits = answers[:, :4], answers[:, 4:]

    def decide(self, mix: Mix) -> Records:
        self.script.own["prior"] = np.exp(log_softmax(mix.encoder * self.encoder, axis=1))
        self.restorer.punctuator._decide(self.script, mix)
        return self.script.own

    def scores(self, mix: Mix) -> tuple[float, float]:
        """Return the F1 of the marks, and of sentence ends."""
        known = self.marks >= NONE
        wanted, made = self.marks[known], self.decide(mix)["mark"][known]
        return _f1(wanted, made), _f1(wanted >= PERIOD, made >= PERIOD)


def _f1(wanted: Records, made: Records) -> float:
    right = np.count_nonzero(wanted[wanted == made])
    return float(2 * right / (np.count_nonzero(wanted) + np.count_nonzero(made)))


def regress(base: Records, terms: Records, labels: Records, weights: Records | int = 1) -> Records:
    """Return the likeliest x, where a row's logits are base + terms @ x. Label -100 is none."""
    scale = ((labels >= 0) * weights)[:, None]
    wanted = np.eye(base.shape[1])[labels.clip(0)] * scale
    flat = terms.reshape(-1, terms.shape[2]).astype(np.float64)

    def loss(x: Records) -> tuple[float, Records]:
        logs = log_softmax(base + (flat @ x).reshape(base.shape), axis=1)
        errors = np.exp(logs) * scale - wanted
        return _RIDGE * x @ x / 2 - (wanted * logs).sum(), errors.ravel() @ flat + _RIDGE * x

    fitted = minimize(loss, np.zeros(flat.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6)
    found: Records = fitted.x
    return found


def _for_each_mark(features: Records, marks: Records = _MARKS) -> Records:
    terms: Records = np.einsum("nf,lm->nlfm", features, marks).reshape(len(features), 4, -1)
    return terms


def _logs(words: Records) -> Records:
    logs: Records = np.log(words["marks"].clip(1e-12))
    return logs


def _rows(x: Records) -> list[list[float]]:
    rows: list[list[float]] = (x.reshape(-1, 2) @ _KINDS.T).round(2).tolist()
    return rows


def fit_experts(mix: Mix, samples: Sequence[Sample]) -> Mix:
    """Find the likeliest weights, and then the biases and the threshold with the best F1."""
    labels = np.concatenate([sample.marks for sample in samples])
    weights = np.concatenate([np.full(len(s.marks), s.share / len(s.marks)) for s in samples])
    words = np.concatenate([sample.decide(mix) for sample in samples])
    answers = np.concatenate([sample.encoder for sample in samples])
    terms = np.dstack([words["logits"], answers, _for_each_mark(np.ones((len(words), 1)))])
    start = np.array([mix.online, mix.encoder, *mix.bias[1:]])
    fitted = start + regress(_logs(words), terms, labels, weights * len(words))
    online, encoder, comma, period, question = fitted.round(2).tolist()

    def merit(mix: Mix) -> float:
        return sum(s.share * float(np.dot(s.scores(mix), (2, 1))) for s in samples)

    # What to add for a comma, and for an end; and the threshold.
    steps = product((-0.15, 0, 0.15), (0, 0.15, 0.3), (0.32, 0.36))
    candidates = (
        Mix(
            online,
            encoder,
            (0.0, round(comma + c, 2), round(period + e, 2), round(question + e, 2)),
            t,
        )
        for c, e, t in steps
    )
    return max(candidates, key=merit)


def fit_near_end(samples: Sequence[Sample]) -> list[list[float]]:
    """Cut speech into one or two sentences at a time, and see what the punctuator alone misses."""
    parts, labels = [], []
    for sample in samples:
        ends = np.flatnonzero(sample.marks >= PERIOD)[: int(sample.share * _SENTENCES)] + 1
        for start, stop in pairwise(np.delete(ends, np.s_[::3])):
            script = Script(" ".join(word.word for word in sample.words[start:stop]))
            script.restrict(ends=True)
            sample.restorer.punctuator._decide(script, _mix.ONLINE_ALONE)
            parts.append((_logs(script.own), script.words_left))
            labels.append(sample.marks[start:stop])
    base, left = map(np.concatenate, zip(*parts, strict=True))
    near = left[:, None] == np.arange(len(_mix.NEAR_END_LOGITS))
    near[:, -1] = False
    x = regress(base, _for_each_mark(near, _KINDS), np.concatenate(labels))
    return _rows(x + _mix.NEAR_END_LOGITS[:, 1:3].ravel())


def fit_pauses(mix: Mix, samples: Sequence[Sample]) -> list[list[float]]:
    """Return the logits of each length of pause, and last those of a new speaker."""
    bases, features = [], []
    for sample in samples:
        # A corpus's own taste in marks is taken out first, so that it is not put down to pauses.
        base = _logs(sample.decide(mix))
        taste = regress(base, _for_each_mark(np.ones((len(base), 1))), sample.marks)
        bases.append(base + _MARKS @ taste)
        seconds, turns = silences(sample.words)
        knots = np.eye(len(_mix.PAUSE_SECONDS))
        shares = [np.interp(seconds, _mix.PAUSE_SECONDS, knot) * ~turns for knot in knots]
        features.append(np.nan_to_num(np.column_stack([*shares, turns])))
    labels = np.concatenate([sample.marks for sample in samples])
    weights = np.concatenate([np.full(len(s.marks), s.share) for s in samples])
    terms = _for_each_mark(np.concatenate(features), _KINDS)
    x = regress(np.concatenate(bases), terms, labels, weights / weights.mean())
    # A longer silence never speaks less for an end: in the meetings it is often another's speech.
    x[1::2] = np.maximum.accumulate(x[1::2])
    return _rows(x)


def fit_case(mix: Mix, samples: Sequence[Sample]) -> tuple[float, ...]:
    own, odds, labels = [], [], []
    for sample in samples:
        script, marks = sample.script, sample.decide(mix)["mark"]
        marked = script.write(script.text, marks.tolist())[0]
        words = sample.restorer.capitalizer.caption(marked)._records
        words, starts = words[is_open(words)], script.starts + np.cumsum(marks > 0) - (marks > 0)
        _, ours, theirs = np.intersect1d(words["start"], starts, return_indices=True)
        own.append(np.array([own_vote(word) for word in words[ours]]))
        odds.append(capital_odds(sample.case_logits[theirs]))
        labels.append(np.minimum(sample.cases[theirs], LOWER + 1))
    base, theirs = (np.outer(np.concatenate(votes), (0, 1)) for votes in (own, odds))
    terms = np.dstack([theirs, np.broadcast_to((0, 1), theirs.shape)])
    return tuple(regress(base, terms, np.concatenate(labels)).round(2).tolist())


def english(corpora: Path, kept: Path) -> dict[str, Sample]:
    return {
        "talks": Sample(speech_development.talks(corpora, 60_000), 0.6),
        "held out": Sample(speech_development.held_out(corpora, kept, 30_000), 0.2),
    } | {
        name: Sample(speech_development.timed(corpora, corpus, 30_000), share)
        for corpus in CORPORA
        for name, share in _TIMED.items()
        if name in corpus.path
    }


def multilingual(corpora: Path, kept: Path) -> dict[str, Sample]:
    """Half of the say goes to other sources, since held-out text flatters the punctuators."""
    held_out = list(speech_development.other_languages(corpora, kept, 6000))
    return {
        f"{lang}, held out {n}": Sample(passages, 0.5 / len(held_out), lang)
        for n, (lang, passages) in enumerate(held_out)
    } | {
        f"pt, other source {n}": Sample(passages, 0.25, "pt")
        for n, passages in enumerate(speech_development.other_sources(corpora, 15_000))
    }


def main() -> None:
    gatherers = {"en": english, "multilingual": multilingual}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("encoder", choices=gatherers)
    parser.add_argument("corpora", type=Path, help="holds cased/, languages/ and speech/")
    parser.add_argument("--cache", type=Path, help="where the encoder's training kept its corpora")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        samples = gatherers[given.encoder](given.corpora, given.cache or Path(scratch))
    everything = list(samples.values())
    mix = fit_experts(_mix.WITH_ENCODER[given.encoder], everything)
    print(f"WITH_ENCODER: {mix}\nCASE_WEIGHTS: {fit_case(mix, everything)}")
    if given.encoder == "en":  # no other language has timed speech
        print(f"NEAR_END_LOGITS: {fit_near_end(everything)}")
        *pauses, new_speaker = fit_pauses(mix, [samples[name] for name in _TIMED])
        print(f"PAUSE_LOGITS: {pauses}\nNEW_SPEAKER_LOGITS: {new_speaker}")
    for name, sample in samples.items():
        alone, both = (sample.scores(each) for each in (_mix.ONLINE_ALONE, mix))
        print(f"# {name}, marks and ends: {np.round(alone, 3)} alone, {np.round(both, 3)} mixed")


if __name__ == "__main__":
    main()
