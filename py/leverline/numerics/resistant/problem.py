"""A regression in standard units, so that no method needs a tolerance in the data's own units.

Centres and spreads are medians. Means would let one filler code of 9999999999 squeeze every
other row into the last few digits, and those are the rows that a resistant fit is about.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from leverline.arrays import Floats, Integers

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix, SparseColumns, SparseMatrix

Columns: TypeAlias = "Floats | SparseColumns"

NOT_UNIQUE = "The solution is not unique: other coefficients fit exactly as well."

SORTED_ROWS = 2000
"""Up to this many rows are put in a canonical order, so that shuffling them changes nothing."""

_FIRST_KEYS = 4
_ROWS_FOR_UNITS = 512
_ROWS_FOR_CONDITION = 8192
_ARITHMETIC_NOISE = 1e-13
_STORAGE_NOISE = 2 * float(np.finfo(np.float64).eps)
_MOST_NOISE = 1e-5
_LEAST_EIGENVALUE = 1e-4


@dataclass(frozen=True)
class Problem:
    """Weighted, centred and scaled data, and the way back to the caller's units."""

    stored: Columns
    """p x n: one row per coefficient."""
    response: Floats
    transform: Floats
    shift: Floats
    """The caller's coefficients are `transform @ coefficients + shift`."""
    unit: float
    """One standard unit of weighted residual, in the caller's units."""
    order: Integers | None
    """The caller's position of each row, where rows were sorted."""
    response_noise: float
    column_noise: Floats

    @cached_property
    def columns(self) -> Floats:
        return np.asarray(self.stored)

    def residual(self, coefficients: Floats) -> Floats:
        return residuals(self.stored, self.response, coefficients)

    def noise(self, coefficients: Floats) -> float:
        """The size of residual that rounding alone gives a typical row."""
        return self.response_noise + float(np.abs(self.column_noise @ coefficients).sum())

    def std_errors(self, covariance: Floats) -> Floats | None:
        """In the caller's units; None unless every variance is positive."""
        size = np.abs(self.transform).max(axis=1)
        rows = self.transform / size[:, None]
        variance = np.vecdot(rows @ covariance, rows)
        return size * np.sqrt(variance) if (variance > 0).all() else None

    def unsorted(self, values: Floats) -> Floats:
        """Values per row, back in the caller's order."""
        if self.order is None:
            return values
        restored = np.empty(len(values))
        restored[self.order] = values
        return restored


@dataclass(frozen=True)
class Estimate:
    """What a method found, in the units and row order of its `Problem`."""

    coefficients: Floats
    scale: float
    row_weights: Floats
    covariance: Floats | None = None
    converged: bool = True
    notes: tuple[str, ...] = ()


def residuals(columns: Columns, response: Floats, coefficients: Floats) -> Floats:
    """Residuals of one fit, or one row of residuals for each row of `coefficients`."""
    fitted = coefficients @ columns
    return np.subtract(response, fitted, out=fitted)


def unit_rows(columns: Columns) -> Floats:
    """For each data row, the factor that gives it length 1, so that no row outweighs the others."""
    squares = (
        np.einsum("ij,ij->j", columns, columns)
        if isinstance(columns, np.ndarray)
        else columns.T.squared_lengths()
    )
    factor: Floats = np.where(squares > 0, squares, 1.0) ** -0.5
    return factor


def standardize(
    matrix: "Matrix", response: Floats, row_factor: Floats | None, has_intercept: bool
) -> Problem:
    """Put a full-rank regression in standard units, each row multiplied by its positive factor."""
    if not isinstance(matrix, np.ndarray):
        return _with_dummies(
            standardize(matrix.full.T, response, row_factor, has_intercept), matrix, row_factor
        )
    n, p = matrix.shape
    data = np.empty((p + 1, n))
    data[:p], data[p] = matrix.T, response
    order = None
    if n <= SORTED_ROWS:
        order = _sorted_order(data if row_factor is None else np.vstack([data, row_factor]))
        data = data.take(order, axis=1)
    center, spread, typical = _units(data, has_intercept)
    data -= center[:, None]
    data /= spread[:, None]
    unit = float(spread[p])
    transform = np.diag(unit / spread[:p])
    shift = np.zeros(p)
    if has_intercept:
        transform[0] -= center[:p] * (unit / spread[:p])
        shift[0] = center[p]
    if row_factor is not None:
        usual_factor = _usual(row_factor)
        data *= (row_factor if order is None else row_factor[order]) / usual_factor
        unit *= usual_factor
    noise = np.minimum(_ARITHMETIC_NOISE * typical + _STORAGE_NOISE * np.abs(center) / spread, _MOST_NOISE)
    columns, column_noise = data[:p], np.diag(noise[:p])
    if p > 1 + has_intercept and (rotation := _decorrelation(columns)) is not None:
        columns, transform, column_noise = rotation.T @ columns, transform @ rotation, column_noise @ rotation
    response_noise = _ARITHMETIC_NOISE + float(noise[p])
    return Problem(columns, data[p], transform, shift, unit, order, response_noise, column_noise)


def _sorted_order(keys: Floats) -> Integers:
    """By the first key, then the next. The later ones are needed only if the first few leave ties."""
    if len(keys) > 2 * _FIRST_KEYS:
        order = np.lexsort(keys[:_FIRST_KEYS][::-1])
        if np.diff(keys[:_FIRST_KEYS].take(order, axis=1)).any(axis=0).all():
            return order
    return np.lexsort(keys[::-1])


def _usual(row_factor: Floats) -> float:
    return float(np.partition(row_factor, len(row_factor) // 2)[len(row_factor) // 2])


def _with_dummies(numbers: Problem, matrix: "SparseMatrix", row_factor: Floats | None) -> Problem:
    """The problem of the full columns, with the others beside them: scaled, but not centred."""
    usual_factor, largest = 1.0 if row_factor is None else _usual(row_factor), np.zeros(matrix.width)
    np.maximum.at(largest, matrix.places.ravel(), np.abs(matrix.values).ravel())
    largest[largest == 0] = 1
    dummies = replace(matrix, values=matrix.values / largest[matrix.places])
    dummies = dummies if row_factor is None else dummies.scaled(row_factor / usual_factor)
    dummies = dummies if numbers.order is None else dummies.take(numbers.order)
    transform, noise = np.diag(numbers.unit / usual_factor / largest), np.zeros((matrix.width, matrix.width))
    full, shift = np.ix_(matrix.full_places, matrix.full_places), np.zeros(matrix.width)
    transform[full], noise[full], shift[matrix.full_places] = (
        numbers.transform,
        numbers.column_noise,
        numbers.shift,
    )
    stored = replace(dummies, full=numbers.columns).T
    return replace(numbers, stored=stored, transform=transform, shift=shift, column_noise=noise)


def _units(data: Floats, has_intercept: bool) -> tuple[Floats, Floats, Floats]:
    """Each variable's centre, its median nonzero deviation, and its median size in those units."""
    sample = data[:, :: data.shape[1] // _ROWS_FOR_UNITS | 1]
    count, size = sample.shape
    center = np.zeros(count)
    if has_intercept:
        center[1:] = np.partition(sample[1:], size // 2, axis=1)[:, size // 2]
    deviation = np.abs(sample - center[:, None])
    deviation.sort(axis=1)
    tied = (deviation == 0).sum(axis=1)
    spread = deviation[np.arange(count), (tied + size - 1) // 2]
    for unseen in (spread == 0).nonzero()[0]:
        spread[unseen] = np.abs(data[unseen] - center[unseen]).max() or 1.0
    return center, spread, deviation[:, size // 2] / spread


def _decorrelation(columns: Floats) -> Floats | None:
    """A change of basis that makes nearly dependent columns safe for normal equations, if needed."""
    # Once no row outweighs another, a sample that is far from dependent speaks for all.
    sample = columns[:, :: columns.shape[1] // _ROWS_FOR_CONDITION | 1]
    if _least_eigenvalue(sample * unit_rows(sample)) > 100 * _LEAST_EIGENVALUE:
        return None
    balanced = columns * unit_rows(columns)
    if _least_eigenvalue(balanced) > _LEAST_EIGENVALUE:
        return None
    triangle = np.asarray(np.linalg.qr(balanced.T, mode="r"))
    # Fixing the signs makes the basis the same under every LAPACK.
    rotation: Floats = np.linalg.inv(triangle) * np.sign(triangle.diagonal()) * columns.shape[1] ** 0.5
    return rotation


def _least_eigenvalue(columns: Floats) -> float:
    """Of the cross-products of the columns at unit length."""
    gram = columns @ columns.T
    length = np.sqrt(gram.diagonal())
    return float(np.linalg.eigvalsh(gram / length / length[:, None])[0]) if length.all() else 0.0
