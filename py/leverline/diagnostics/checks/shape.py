"""Skew and long tails by L-moments (Hosking 1990), on which no single row has more than a linear say."""

import math
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats

LEAST_SKEWNESS = 0.14
"""About that of a lognormal variable whose logarithm has a standard deviation of 0.3."""
# A long right tail is far more common than a long left one, so it takes less to believe in.
_RIGHT_Z, _LEFT_Z, _HEAVY_Z = 2.2, 3.0, 2.3
_LEANING, _LEANING_Z = 0.09, 1.45
# With fewer rows than this, skew must be plainer still.
_SMALL_SAMPLE = 45
_NORMAL_KURTOSIS, _LEAST_KURTOSIS = 0.1226, 0.15


@dataclass(frozen=True)
class Shape:
    """L-skewness is 0 for a symmetric distribution and 1/3 for the exponential.

    Each z is a distance from the normal distribution's value, in its standard errors for normal samples.
    """

    skewness: float = 0.0
    skew_z: float = 0.0
    kurtosis: float = _NORMAL_KURTOSIS
    kurtosis_z: float = 0.0

    @property
    def is_skewed(self) -> bool:
        return abs(self.skewness) >= LEAST_SKEWNESS and not -_LEFT_Z < self.skew_z < _RIGHT_Z

    @property
    def leans_right(self) -> bool:
        """Short of skewed, but enough that rows far out on the right may be the same tail."""
        return self.skewness > _LEANING and self.skew_z > _LEANING_Z

    @property
    def has_long_tails(self) -> bool:
        return self.is_skewed or (self.kurtosis >= _LEAST_KURTOSIS and self.kurtosis_z > _HEAVY_Z)


def find_shape(scores: Floats) -> Shape:
    n, ordered = len(scores), np.sort(scores)
    if n < 10 or ordered[0] == ordered[-1]:
        return Shape()
    ranks = np.arange(n)
    first = ranks / (n - 1)
    second = first * (ranks - 1) / (n - 2)
    third = second * (ranks - 2) / (n - 3)
    b0, b1, b2, b3 = ordered.sum(), first @ ordered, second @ ordered, third @ ordered
    skewness = float((6 * b2 - 6 * b1 + b0) / (2 * b1 - b0))
    kurtosis = float((20 * b3 - 30 * b2 + 12 * b1 - b0) / (2 * b1 - b0))
    return Shape(
        skewness,
        skewness / math.sqrt(0.1866 / n + 0.8 / n**2) * min(n / _SMALL_SAMPLE, 1) ** 0.25,
        kurtosis,
        (kurtosis - _NORMAL_KURTOSIS) / math.sqrt(0.0883 / n + 0.68 / n**2),
    )
