"""The true case must win by a margin before the capitalizer stops learning from a word."""

from math import sqrt

import numpy as np

from wordtide._kernels.maxent import normalise
from wordtide._kernels.native import Records, kernel

MARGIN = np.array([0.03, 0.021, 0.021, 0.021])  # by case: a missed capital costs a little more


@kernel
def handicap(probabilities: Records, allowed: int) -> None:
    """Make the allowed cases less likely, in place, so that they learn to win by a margin."""
    for case in range(4):
        probabilities[case] *= MARGIN[case] if allowed >> case & 1 else 1.0
    normalise(probabilities)


@kernel
def calibrate(probability: float) -> float:
    """Undo the overconfidence that the margin brings, by taking the square root of the odds."""
    root = sqrt(probability)
    return root / (root + sqrt(max(1 - probability, 0)))
