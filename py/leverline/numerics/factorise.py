"""The QR factorisation behind every fit, and products that keep more digits than a double holds.

Columns are stored as the rows of a p x n array, so that every pass over the data is contiguous.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from leverline.arrays import Floats, NDArray
from leverline.errors import ModelError

# A Cholesky pass loses about as many digits as the largest variance inflation factor has.
WELL_CONDITIONED = 1e3
# Past this, the rounding in sums over millions of rows could hide an exact dependence.
NEARLY_SINGULAR = 1e8
_BLOCK_CELLS = 2**15
_MOST_PASSES = 8


def blocks(n: int, width: int) -> Iterator[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    size = max(_BLOCK_CELLS // max(width, 1), 512)
    return (slice(start, start + size) for start in range(0, n, size))


def middle(values: Floats) -> Floats:
    """A central value of each column: the median of a few dozen evenly spaced rows.

    Unlike the mean, one wild row cannot drag it away and round off the digits of all the others.
    """
    sample = np.sort(values[:: len(values) // 48 + 1], axis=0)
    return np.array(sample[len(sample) // 2])


def centred_columns(matrix: Floats, *, has_intercept: bool) -> tuple[Floats, Floats]:
    """A p x n copy with each column moved to its middle, and the shifts. No intercept, no shift."""
    n, p = matrix.shape
    shift = middle(matrix) if has_intercept else np.zeros(p)
    shift[:1] = 0
    columns = np.empty((p, n))
    for block in [slice(None)] if matrix.flags.f_contiguous else blocks(n, p):
        np.subtract(matrix[block].T, shift[:, None], out=columns[:, block])
    return columns, shift


def cholesky_root(gram: Floats) -> tuple[Floats, float] | None:
    """R⁻¹ from the cross-products of the columns at unit length, and the largest variance inflation.

    None if the columns are too close to dependent for cross-products to tell them apart.
    """
    length = np.sqrt(gram.diagonal())
    if not length.all():
        return None
    try:
        root = inverse_triangle(np.linalg.cholesky(gram / length / length[:, None]).T)
    except np.linalg.LinAlgError:
        return None
    inflation = float((root * root).sum(axis=1).max())
    return (root / length[:, None], inflation) if inflation < NEARLY_SINGULAR else None


def inverse_triangle(upper: NDArray[Any]) -> Floats:
    """By halves, since NumPy's inverse cannot skip the zeros."""
    if (half := len(upper) // 2) < 32:
        return np.asarray(np.linalg.inv(upper), np.float64)
    first, last = inverse_triangle(upper[:half, :half]), inverse_triangle(upper[half:, half:])
    return np.block([[first, -first @ upper[:half, half:] @ last], [np.zeros((len(last), half)), last]])


def triangle(columns: Floats) -> Floats:
    """Householder's R, a block of rows at a time."""
    p, n = columns.shape
    upper = np.zeros((p, p))
    size = max(_BLOCK_CELLS // p, 8 * p)
    for start in range(0, n, size):
        upper[:] = np.linalg.qr(np.vstack([columns[:, start : start + size].T, upper]), mode="r")
    return upper


def orthonormalise(columns: Floats, check_rank: Callable[[], None]) -> tuple[Floats, Floats, float]:
    """Turn the columns into Q in place. Returns R⁻¹, the leverages, and the worst variance inflation met.

    Each pass multiplies by an inverse triangular factor, until it starts from well-conditioned columns
    (repeated Cholesky QR). Ordinary data need one pass. Nearly singular columns must pass `check_rank`,
    and take their factor from Householder reflections.
    """
    p, n = columns.shape
    total, leverage, worst = np.eye(p), np.empty(n), 1.0
    for attempt in range(_MOST_PASSES):
        found = cholesky_root(columns @ columns.T)
        if found is None and attempt == 0:
            check_rank()
        root, inflation = found or _householder_root(columns)
        for block in blocks(n, p):
            part = columns[:, block] = root.T @ columns[:, block]
            np.einsum("ji,ji->i", part, part, out=leverage[block])
        total, worst = total @ root, max(worst, inflation)
        if inflation < WELL_CONDITIONED:
            return total, leverage, worst
    raise ModelError("The predictors are too close to dependent to be told apart. Remove one of them.")


def _householder_root(columns: Floats) -> tuple[Floats, float]:
    upper = triangle(columns)
    length = np.sqrt((upper * upper).sum(axis=0))
    upper /= length
    # A pivot lost to rounding gets a stand-in; the next pass finds its true size.
    np.fill_diagonal(upper, np.where(np.abs(upper.diagonal()) < 1e-16, 1e-16, upper.diagonal()))
    root = np.linalg.inv(upper)
    return root / length[:, None], max(float((root * root).sum(axis=1).max()), NEARLY_SINGULAR)


class SplitMatrix:
    """A matrix whose products with vectors keep five to seven digits more than a double.

    The leading bits of both factors multiply and add without any rounding (Ozaki, Ogita, Oishi and
    Rump 2012), so that only the small remainder is rounded.
    """

    def __init__(self, matrix: Floats) -> None:
        self._bits = (52 - max(matrix.shape).bit_length()) // 2
        self._scale = _power_of_two(np.maximum(matrix.max(axis=0), -matrix.min(axis=0)))
        self._low = matrix / self._scale
        self._high = self._leading(self._low, 1.0)
        self._low -= self._high

    def subtracted_from(self, target: Floats, vector: Floats) -> Floats:
        """target - matrix @ vector"""
        exact, rest = self._product(self._high, self._low, vector * self._scale)
        return target - exact - rest

    def transposed_times(self, vector: Floats) -> Floats:
        exact, rest = self._product(self._high.T, self._low.T, vector)
        return (exact + rest) * self._scale

    def _product(self, high: Floats, low: Floats, vector: Floats) -> tuple[Floats, Floats]:
        leading = self._leading(vector, float(_power_of_two(np.abs(vector).max())))
        return high @ leading, high @ (vector - leading) + low @ vector

    def _leading(self, values: Floats, bound: float) -> Floats:
        rounder = bound * 2.0 ** (53 - self._bits)
        leading: Floats = values + rounder
        leading -= rounder
        return leading


def _power_of_two(at_least: Floats) -> Floats:
    power: Floats = np.ldexp(1.0, np.frexp(at_least)[1])
    return power
