"""Maximum entropy over hashed features: a softmax of summed weights, learned by AdaGrad.

Weights are fixed-point numbers, so four features fill a cache line and their sums are exact.
Those that name no word, the patterns, are few and much used. They share a small array that stays in
the processor's cache, with no keys, and never fade.
"""

from math import sqrt
from typing import TypeAlias

import numpy as np

from wordtide._kernels.native import Record, Records, kernel
from wordtide._kernels.table import ODD, claim, probe, to_key

WEIGHTS = np.dtype(
    [
        ("key", "i4"),
        ("values", "i2", 4),  # a weight for each of four labels, in UNITs
        ("squares", "i2"),  # the squared gradients so far, in _SQUARE_UNITs
        ("history", "i1"),
        ("used", "i1"),
    ]
)
PATTERN = np.dtype([("values", "i2", 4), ("squares", "i2")])
PATTERN_SLOTS = 1 << 17
UNIT = 1 / 4096
FAINTEST_WEIGHT = 0.005 / UNIT
DAMPING = 0.1  # keeps a feature's first step in proportion to the error

_SQUARE_UNIT = 1 / 32
_LARGEST = 32767
_NEW_FEATURE_ERROR = 0.2  # a new feature is stored only after an error of at least this
_Sums: TypeAlias = tuple[int, int, int, int]


@kernel
def feature(template: int, a: int, b: int, c: int) -> int:
    """Return the key of a feature: its template's number, hashed with up to three values."""
    return to_key((((a + (template << 40)) * ODD + b) * ODD + c) * ODD)


@kernel
def pack(a: int, b: int, c: int, d: int) -> int:
    """Pack four values of one byte each into one integer."""
    return a | b << 8 | c << 16 | d << 24


@kernel
def add_up(weights: Records, keys: Records, n: int, touch: bool) -> _Sums:
    """Sum the weights of the first `n` features for each label. `touch` marks them as used."""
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
    for label in range(4):
        probabilities[label] = prior[label] * exp((sums[label] - top) * UNIT)
    normalise(probabilities)


@kernel
def normalise(odds: Records) -> None:
    total = (odds[0] + odds[1]) + (odds[2] + odds[3])
    for label in range(4):
        odds[label] /= total


@kernel
def exp(x: float) -> float:
    """exp(x) for x <= 4. The C library's differs between machines, and replicas must not."""
    y = max(x, -40.0) * (1 / 64)
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24))))
    for _ in range(6):
        y *= y
    return y


@kernel
def log(x: float) -> float:
    """Nearly the natural logarithm, and like `exp` the same on any machine."""
    root = sqrt(sqrt(sqrt(sqrt(sqrt(x)))))
    return 16 * (root - 1 / root)


@kernel
def to_gradient(probabilities: Records, allowed: int) -> float:
    """Turn probabilities, in place, into the gradient of -log P(allowed). Return 1 - P(allowed)."""
    total = 0.0
    for label in range(4):
        total += probabilities[label] * (allowed >> label & 1)
    for label in range(4):
        if allowed >> label & 1:
            probabilities[label] -= probabilities[label] / total
    return 1 - total


@kernel
def descend(
    weights: Records,
    tally: Records,
    keys: Records,
    n: int,
    rate: float,
    gradient: Records,
    error: float,
) -> None:
    """Take one AdaGrad step for each of the first `n` features."""
    for k in range(n):
        if error >= _NEW_FEATURE_ERROR or probe(weights, keys[k]).key == keys[k]:
            _step(claim(weights, tally, keys[k]), rate, gradient, error)


@kernel
def descend_patterns(
    patterns: Records, slots: Records, rate: float, gradient: Records, error: float
) -> None:
    for k in range(len(slots)):
        _step(patterns[slots[k]], rate, gradient, error)


@kernel
def _step(record: Record, rate: float, gradient: Records, error: float) -> None:
    squares = record.squares * _SQUARE_UNIT + error * error
    record.squares = min(int(squares / _SQUARE_UNIT + 0.5), _LARGEST)
    step = rate / UNIT / sqrt(squares + DAMPING)
    for label in range(4):
        value = record.values[label] - np.rint(step * gradient[label])
        record.values[label] = max(-_LARGEST, min(value, _LARGEST))
