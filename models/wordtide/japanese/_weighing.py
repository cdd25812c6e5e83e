"""What the counts and the fitted rule say of single words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.japanese._counts import EVERY_TOPIC, SPOKEN, WRITTEN, Counts
from wordtide.japanese._decision import Method, Rule, features, fit
from wordtide.japanese._evidence import Estimates, Tallies, Usage, estimate, usage
from wordtide.japanese._labels import Label, Labels, default_labels
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._prior import is_everyday, prior_of
from wordtide.japanese._results import Evidence
from wordtide.japanese._table import Vocabulary
from wordtide.japanese._tokens import CONTENT, Token

CERTAIN = 50.0  # log-odds
_EXCUSE = 3.0  # log-odds
_LISTED = 1.0  # log-odds: for a word whose verdict comes from the comparison with its wording
_REMEMBERED = 50_000  # words whose figures are kept at hand


class Opinion(NamedTuple):
    """What the model or a label says of a word."""

    log_odds: float
    thin: bool = False
    evidence: Evidence | None = None
    labelled: bool = False

    @property
    def appropriate(self) -> bool:
        return self.log_odds <= 0

    @property
    def p_inappropriate(self) -> float:
        return round(1 / (1 + math.exp(-max(self.log_odds, -CERTAIN))), 4)

    def overruled(self, label: Label | None) -> "Opinion":
        if label is None:
            return self
        return Opinion(-CERTAIN if label.appropriate else CERTAIN, False, self.evidence, True)

    def excused(self) -> "Opinion":
        """Allow for a word that is rare for some other reason than stiffness."""
        if self.appropriate or self.labelled:
            return self
        return self._replace(log_odds=max(self.log_odds - _EXCUSE, 0.0))

    def settled(self, proposal: Proposal | None) -> "Opinion":
        """Take the verdict of a proposal for the word, without figures that speak against it."""
        if proposal is None:
            return self
        if proposal.match.is_own or proposal.reason == "accepted":
            return Opinion(CERTAIN, False, self.evidence, True)
        if proposal.stiff != self.appropriate:
            return self._replace(thin=False) if proposal.stiff else self
        agrees = self.evidence and (self.evidence.ratio < 1) == proposal.stiff
        log_odds = _LISTED if proposal.stiff else -_LISTED
        return Opinion(log_odds, False, self.evidence if agrees else None)


@dataclass
class Weigher:
    """Serves until the next page or label, and fits its rule only when a word needs it."""

    _vocabulary: Vocabulary
    _counts: Counts
    _topics: Mapping[str, int]
    _labels: Labels
    _method: Method
    _usages: dict[tuple[int, str], Usage] = field(default_factory=dict)
    _opinions: dict[tuple[int, Token], Opinion] = field(default_factory=dict)

    @property
    def _has_priors(self) -> bool:
        """The paper's methods judge by the stream's counts alone."""
        return self._method == "logistic"

    def usages(self, topic: str | None, tokens: Sequence[Token]) -> list[Usage]:
        """Return how much some words are used, overall and in a topic's speech."""
        number = self._number(topic)
        if len(self._usages) > _REMEMBERED:
            self._usages.clear()
        for token in tokens:
            if (number, token.lemma) not in self._usages:
                row = int(self._vocabulary.find([token.lemma])[0])
                in_topic = None if number == EVERY_TOPIC else self._counts.of(row, number)
                overall = self._counts.of(row, EVERY_TOPIC)
                self._usages[number, token.lemma] = usage(token, overall, in_topic)
        return [self._usages[number, token.lemma] for token in tokens]

    def weigh(self, topic: str | None, tokens: list[Token]) -> list[Opinion]:
        """Return the rule's opinion of some words."""
        number = self._number(topic)
        if len(self._opinions) > _REMEMBERED:
            self._opinions.clear()
        if new := [token for token in tokens if (number, token) not in self._opinions]:
            keys = [(number, token) for token in new]
            self._opinions.update(zip(keys, self._weigh(topic, new), strict=True))
        return [self._opinions[number, token] for token in tokens]

    def _number(self, topic: str | None) -> int:
        return self._topics.get(topic or "", EVERY_TOPIC)

    def tally(self, lemmas: Sequence[str], topics: Sequence[str | None]) -> Tallies:
        rows = self._vocabulary.find(lemmas)
        numbers = np.fromiter(map(self._number, topics), np.intp)
        overall = self._counts.read(rows, np.full_like(numbers, EVERY_TOPIC))
        return Tallies(*overall, *self._counts.read(rows, numbers), prior_of(lemmas))

    def _estimate(self, tallies: Tallies) -> Estimates:
        return estimate(tallies, "topical", with_prior=self._has_priors)

    @cached_property
    def _rule(self) -> Rule:
        labels = [
            label for label in (default_labels().held | self._labels.held).values() if label.lemma
        ]
        tallies = self.tally([str(label.lemma) for label in labels], [x.topic for x in labels])
        inappropriate = np.array([not label.appropriate for label in labels])
        return fit(self._method, features(self._method, self._estimate(tallies)), inappropriate)

    def _weigh(self, topic: str | None, tokens: list[Token]) -> list[Opinion]:
        tallies = self.tally([token.lemma for token in tokens], [topic] * len(tokens))
        # Pages are not searched for words such as その, so their silence is no evidence.
        uncounted = [token.kind not in CONTENT for token in tokens]
        tallies.totals[uncounted] = tallies.topic_totals[uncounted] = 0
        found = self._estimate(tallies)
        log_odds = self._rule(features(self._method, found))
        opinions = [_opinion(token, log_odds[at], found, at) for at, token in enumerate(tokens)]
        return [
            opinion.excused() if self._has_priors and is_everyday(token) else opinion
            for token, opinion in zip(tokens, opinions, strict=True)
        ]


def _opinion(token: Token, log_odds: float, found: Estimates, at: int) -> Opinion:
    evidence = Evidence(
        word=token.form,
        p_written=_rounded(found.written[at]),
        p_spoken=_rounded(found.spoken[at]),
        ratio=_rounded(found.spoken[at] / found.written[at]),
        topical=bool(found.adapted[at]),
        counts="topic" if found.adapted[at] else "global",
        written=_rounded(found.counts[at, WRITTEN]),
        spoken=_rounded(found.counts[at, SPOKEN]),
        affinity=_rounded(found.affinity[at]),
    )
    if log_odds > 0 and not token.known:  # rare and not in the dictionary: it may well be a name
        return Opinion(0.0, True, evidence)
    return Opinion(float(log_odds), bool(found.thin[at]), evidence)


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
