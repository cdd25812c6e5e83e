"""Maximum entropy over hashed events: a softmax of summed weights, learned by AdaGrad.

Weights are fixed-point numbers, so four events fill a cache line and their sums are exact. Events
that name no word, the patterns, are few and much used. They share a small array that stays in the
processor's cache, with no keys, and never fade.
"""

from typing import TypeAlias

import numpy as np

from wordtide.casing._native import Record, Records, kernel, sqrt
from wordtide.casing._table import claim, probe

WEIGHTS = np.dtype(
    [
        ("key", "i4"),
        ("values", "i2", 4),  # a weight for each case, in UNITs
        ("squares", "i2"),  # the squared gradients so far, in _SQUARE_UNITs
        ("history", "i1"),
        ("used", "i1"),
    ]
)
PATTERN = np.dtype([("values", "i2", 4), ("squares", "i2")])
PATTERN_SLOTS = 1 << 17
UNIT = 1 / 4096
FAINTEST_WEIGHT = 0.005 / UNIT
RATE = 0.33
DAMPING = 0.1  # keeps an event's first step in proportion to the error
MARGIN = np.array([0.03, 0.021, 0.021, 0.021])  # by case: a missed capital costs a little more

_PATTERN_RATE = 0.16
_SQUARE_UNIT = 1 / 32
_LARGEST = 32767
_NEW_EVENT_ERROR = 0.2  # a smaller error is not worth a record
_Sums: TypeAlias = tuple[int, int, int, int]


@kernel
def add_up(weights: Records, keys: Records, n: int, touch: bool) -> _Sums:
    """Sum the weights of the first `n` events for each case. `touch` marks them as used."""
    a = b = c = d = 0
    for k in range(n):
        record = probe(weights, keys[k])
        held = record.key == keys[k]
        values = record.values
        a, b = a + values[0] * held, b + values[1] * held
        c, d = c + values[2] * held, d + values[3] * held
        if touch:
            record.used |= held
    return a, b, c, d


@kernel
def add_patterns(patterns: Records, slots: Records, sums: _Sums) -> _Sums:
    a, b, c, d = sums
    for k in range(len(slots)):
        values = patterns[slots[k]].values
        a, b, c, d = a + values[0], b + values[1], c + values[2], d + values[3]
    return a, b, c, d


@kernel
def softmax(sums: _Sums, prior: Records, probabilities: Records) -> None:
    """Fill in the probabilities that follow from prior odds and summed weights."""
    top = max(sums[0], sums[1], sums[2], sums[3])
    for case in range(4):
        probabilities[case] = prior[case] * exp((sums[case] - top) * UNIT)
    _normalise(probabilities)


@kernel
def _normalise(odds: Records) -> None:
    total = (odds[0] + odds[1]) + (odds[2] + odds[3])
    for case in range(4):
        odds[case] /= total


@kernel
def handicap(probabilities: Records, allowed: int) -> None:
    """Make the allowed cases less likely, in place, so that they learn to win by a margin."""
    for case in range(4):
        probabilities[case] *= MARGIN[case] if allowed >> case & 1 else 1.0
    _normalise(probabilities)


@kernel
def calibrate(probability: float) -> float:
    """Undo the overconfidence that the margin brings, by taking the square root of the odds."""
    root = sqrt(probability)
    return root / (root + sqrt(max(1 - probability, 0)))


@kernel
def exp(x: float) -> float:
    """exp(x) for x <= 4. The C library's differs between machines, and replicas must not."""
    y = max(x, -40.0) * (1 / 64)
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24))))
    for _ in range(6):
        y *= y
    return y


@kernel
def to_gradient(probabilities: Records, allowed: int) -> float:
    """Turn probabilities, in place, into the gradient of -log P(allowed). Return 1 - P(allowed)."""
    total = 0.0
    for case in range(4):
        total += probabilities[case] * (allowed >> case & 1)
    for case in range(4):
        if allowed >> case & 1:
            probabilities[case] -= probabilities[case] / total
    return 1 - total


@kernel
def descend(
    weights: Records, tally: Records, keys: Records, n: int, gradient: Records, error: float
) -> None:
    """Take one AdaGrad step for each of the first `n` events."""
    for k in range(n):
        if error >= _NEW_EVENT_ERROR or probe(weights, keys[k]).key == keys[k]:
            _step(claim(weights, tally, keys[k]), RATE, gradient, error)


@kernel
def descend_patterns(patterns: Records, slots: Records, gradient: Records, error: float) -> None:
    for k in range(len(slots)):
        _step(patterns[slots[k]], _PATTERN_RATE, gradient, error)


@kernel
def _step(record: Record, rate: float, gradient: Records, error: float) -> None:
    squares = record.squares * _SQUARE_UNIT + error * error
    record.squares = min(int(squares / _SQUARE_UNIT + 0.5), _LARGEST)
    step = rate / UNIT / sqrt(squares + DAMPING)
    for case in range(4):
        value = record.values[case] - np.rint(step * gradient[case])
        record.values[case] = max(-_LARGEST, min(value, _LARGEST))
