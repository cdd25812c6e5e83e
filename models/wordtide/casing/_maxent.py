"""Maximum entropy over hashed events: a softmax of summed weights, learned by AdaGrad.

Weights are fixed-point numbers, so four events fill a cache line and their sums are exact.
"""

import numpy as np

from wordtide.casing._native import Records, kernel, sqrt
from wordtide.casing._table import claim, probe

WEIGHTS = np.dtype(
    [
        ("key", "i4"),
        ("values", "i2", 4),  # a weight for each case, in UNITs
        ("extra", "i2"),  # the squared gradients so far, in _SQUARE_UNITs
        ("history", "i1"),
        ("used", "i1"),
    ]
)
UNIT = 1 / 4096
FAINTEST_WEIGHT = 0.005 / UNIT
RATE = 0.12
DAMPING = 0.1  # keeps an event's first step in proportion to the error

_SQUARE_UNIT = 1 / 32
_LARGEST = 32767
_NEW_EVENT_ERROR = 0.1  # a smaller error is not worth a record


@kernel
def add_up(weights: Records, keys: Records, n: int, touch: int) -> tuple[int, int, int, int]:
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
def softmax(sums: tuple[int, int, int, int], odds: Records) -> None:
    """Turn prior odds, in place, into probabilities."""
    top = max(sums[0], sums[1], sums[2], sums[3])
    total = 0.0
    for case in range(4):
        odds[case] *= _exp((sums[case] - top) * UNIT)
        total += odds[case]
    for case in range(4):
        odds[case] /= total


@kernel
def _exp(x: float) -> float:
    """exp(x) for x <= 0. The C library's differs between machines, and replicas must not."""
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
    square = error * error
    for k in range(n):
        if error < _NEW_EVENT_ERROR and probe(weights, keys[k]).key != keys[k]:
            continue
        record = claim(weights, tally, keys[k])
        squares = record.extra * _SQUARE_UNIT + square
        record.extra = min(int(squares / _SQUARE_UNIT + 0.5), _LARGEST)
        step = RATE / UNIT / sqrt(squares + DAMPING)
        for case in range(4):
            value = record.values[case] - np.rint(step * gradient[case])
            record.values[case] = max(-_LARGEST, min(value, _LARGEST))
