"""The chooser's decision in parts, for fitting it on chosen labels and chosen counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.japanese._chooser import LexicalChooser
from wordtide.japanese._counts import SPOKEN, WRITTEN
from wordtide.japanese._decision import Method, features, fit, paper_features
from wordtide.japanese._evidence import Adaptation, Estimates, estimate
from wordtide.japanese._labels import Label, default_labels
from wordtide.japanese._table import Floats
from wordtide.japanese._tokens import CONTENT, Kind, locate

__all__ = [
    "Adaptation",
    "Label",
    "Method",
    "Sample",
    "ShortUnit",
    "fit",
    "paper_features",
    "shipped_labels",
    "short_units",
]


def shipped_labels() -> list[Label]:
    """Return the 545 model-labelled words that every chooser starts from."""
    return list(default_labels().held.values())


class Sample:
    """What a chooser has counted for some labelled words. Each array has a row per label.

    >>> sample = Sample(LexicalChooser(), shipped_labels())
    >>> rule = fit("logistic", sample.features("logistic"), sample.inappropriate)
    >>> unseen = Sample(LexicalChooser(), [Label.of("事由", False), Label.of("猫", True)])
    >>> (rule(unseen.features("logistic")) > 0).tolist()
    [True, False]
    """

    def __init__(self, chooser: LexicalChooser, labels: Sequence[Label]) -> None:
        lemmas = [str(label.lemma) for label in labels]
        self._tallies = chooser._weigher.tally(lemmas, [label.topic for label in labels])
        self.inappropriate = np.array([not label.appropriate for label in labels], bool)
        self.topical = self._tallies.topical()
        """Whether the word is significantly commoner in its label's topic."""
        self.topic_sizes = self._tallies.topic_totals[:, [WRITTEN, SPOKEN]]
        """How many words that topic has counted, in writing and in speech."""

    def probabilities(
        self, method: Method, adaptation: Adaptation = "topical"
    ) -> tuple[Floats, Floats]:
        """Return the words' probabilities in writing, and in speech, as a method estimates them."""
        found = self._estimates(method, adaptation)
        return found.written, found.spoken

    def features(self, method: Method, adaptation: Adaptation = "topical") -> Floats:
        """Return what a method decides by: the input of `fit`, and of the rule that it returns."""
        return features(method, self._estimates(method, adaptation))

    def _estimates(self, method: Method, adaptation: Adaptation) -> Estimates:
        return estimate(self._tallies, adaptation, with_prior=method == "logistic")


class ShortUnit(NamedTuple):
    """One of UniDic's words, as the chooser counts it.

    >>> short_units("帰った")[0]
    ShortUnit(lemma='返る', counted=True, common=True)
    """

    lemma: str
    counted: bool
    """It is a noun, a verb or an adjective."""
    common: bool
    """The dictionary knows it, and not as a name or a symbol."""


def short_units(text: str) -> list[ShortUnit]:
    """Split a text as the chooser does, to key a frequency list on the same lemmas."""
    return [
        ShortUnit(
            token.lemma,
            token.kind in CONTENT,
            token.known and token.kind not in (Kind.NAME, Kind.SYMBOL),
        )
        for token, _, _ in locate(text)
    ]
