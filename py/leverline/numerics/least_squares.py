"""Least squares on plain arrays. Everything else about a fit is derived from its `Solution`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np

from leverline.arrays import Floats
from leverline.errors import ModelError
from leverline.numerics.factorise import (
    WELL_CONDITIONED,
    SplitMatrix,
    centred_columns,
    middle,
    orthonormalise,
)
from leverline.numerics.matrix import take_rows
from leverline.numerics.rank import dependent_columns

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix, SparseMatrix

# The rounding left in a number that was saved with 15 digits, as spreadsheets do.
_ROUNDING = 2e-15


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A least-squares fit. With weights, `residual` stays in the response's units; `rss` is weighted."""

    matrix: "Matrix"
    response: Floats
    weights: Floats | None
    has_intercept: bool
    coefficients: Floats
    residual: Floats
    leverage: Floats
    basis: "Matrix"
    """Orthonormal, n x p, stored by column: sqrt(weights) * matrix @ inverse_root."""
    inverse_root: Floats
    """Upper triangular, with inverse_root @ inverse_root.T the inverse of X'WX."""
    rss: float
    df_residual: int
    is_exact: bool
    """The residuals were only rounding, and are reported as 0."""
    # The same fit about a central row, so that predictions far from zero keep their digits.
    _shift: Floats
    _centred_root: Floats
    _at_shift: float
    absorbed: int = 0
    """The parameters that were swept out of the columns beforehand. `df_residual` has paid for them."""
    dispersion: float | None = None
    """The residual variance, where the model fixes it."""

    def __post_init__(self) -> None:
        for array in (self.coefficients, self.residual, self.leverage, self.basis, self.inverse_root):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False

    @property
    def p(self) -> int:
        return len(self.coefficients)

    @property
    def rank(self) -> int:
        return self.p + self.absorbed

    @property
    def n(self) -> int:
        """Rows of weight 0 do not count."""
        return self.df_residual + self.rank

    @property
    def sigma(self) -> float:
        if self.dispersion is not None:
            return math.sqrt(self.dispersion)
        return math.sqrt(self.rss / self.df_residual) if self.df_residual else math.nan

    @property
    def fitted(self) -> Floats:
        return self.response - self.residual

    @cached_property
    def weighted_residual(self) -> Floats:
        return self.residual if self.weights is None else self.residual * np.sqrt(self.weights)

    @cached_property
    def unit_errors(self) -> Floats:
        """The coefficients' standard errors if sigma were 1."""
        errors: Floats = np.sqrt((self.inverse_root * self.inverse_root).sum(axis=1))
        return errors

    def predict(self, rows: "Matrix") -> Floats:
        """Fitted values at rows laid out like `matrix`."""
        first = self._at_shift if self.has_intercept else self.coefficients[0]
        return self._centred(rows) @ np.append(first, self.coefficients[1:])

    def cooks_distance_of(self, change: Floats) -> float:
        """How far this change in the coefficients moves the fit, on the scale of Cook's distance."""
        if not self.rss > 0 or np.isnan(change).any():
            return math.nan
        shift = np.linalg.solve(self.inverse_root, change)
        return float(shift @ shift) / (self.p * self.sigma**2)

    @overload
    def coordinates(self, rows: Floats) -> Floats: ...
    @overload
    def coordinates(self, rows: "SparseMatrix") -> "Matrix": ...
    def coordinates(self, rows: "Matrix") -> "Matrix":
        """rows @ inverse_root, without its cancellation. A squared length is x'(X'WX)⁻¹x."""
        centred, root = self._centred(rows), self._centred_root
        return centred @ root if isinstance(centred, np.ndarray) else centred.turned(root)

    def _centred(self, rows: "Matrix") -> "Matrix":
        # A fit that needed the full array has shifted the dummies too.
        if isinstance(rows, np.ndarray) or isinstance(self.basis, np.ndarray):
            return np.asarray(rows) - self._shift
        return rows.shifted(self._shift)


def solve(
    matrix: "Matrix", response: Floats, weights: Floats | None = None, *, has_intercept: bool
) -> Solution:
    """Fit finite values. With `has_intercept`, the first column must be all ones.

    Raises ModelError if the columns are dependent; `rank.independent_columns` says which to keep.
    """
    p = matrix.shape[1]
    n = len(matrix) if weights is None else int(np.count_nonzero(weights))
    if n < p:
        raise ModelError(f"{p} coefficients need at least {p} rows, and there are {n}. Use fewer terms.")

    root_weights = None if weights is None else np.sqrt(weights)
    basis, shift, centred_root, leverage, inflation = _factorise(matrix, root_weights, has_intercept)
    level = float(middle(response)) if has_intercept else 0.0
    residual = response - level
    if root_weights is not None:
        residual *= root_weights
    effects = np.zeros(p)
    # A sparse basis is only nearly orthonormal, and a second pass takes up what the first one left.
    for _ in range(1 if isinstance(basis, np.ndarray) else 2):
        effects += (step := residual @ basis)
        residual -= basis @ step
    rss = float(residual @ residual)

    coefficients = centred_root @ effects
    at_shift = coefficients[0] = float(coefficients[0]) + level
    coefficients[0] -= shift @ coefficients
    inverse_root = centred_root.copy()
    inverse_root[0] -= shift @ centred_root
    if root_weights is not None:
        weightless = np.flatnonzero(root_weights == 0)
        root_weights[weightless] = 1
        residual /= root_weights
        residual[weightless] = response[weightless] - matrix[weightless] @ coefficients
    solution = Solution(
        matrix, response, weights, has_intercept, coefficients, residual, leverage, basis,
        inverse_root, rss, n - p, False, shift, centred_root, at_shift,
    )  # fmt: skip

    # Digits go missing when columns are nearly dependent, or residuals are tiny beside the data.
    offset = (abs(level) + float(np.abs(shift) @ np.abs(coefficients))) / abs(float(centred_root[0, 0]))
    is_tight = rss <= 1e-7 * inflation * float(effects @ effects) + (1e-12 * offset) ** 2
    if not is_tight and inflation <= WELL_CONDITIONED:
        return solution
    if not isinstance(matrix, np.ndarray):
        return solve(np.asarray(matrix), response, weights, has_intercept=has_intercept)
    return _settle_exactness(_refined(solution, matrix), matrix)


def _factorise(
    matrix: "Matrix", root_weights: Floats | None, has_intercept: bool
) -> tuple["Matrix", Floats, Floats, Floats, float]:
    """Of the centred, weighted columns: Q, the shifts, R⁻¹, the leverages, and the growth of rounding."""

    def check_rank() -> None:
        counted = matrix if root_weights is None else take_rows(matrix, np.flatnonzero(root_weights))
        if dependent_columns(counted, has_intercept=has_intercept):
            raise ModelError("On these rows a predictor is constant or determined by the others. Remove it.")

    if not isinstance(matrix, np.ndarray):
        centred, shift = matrix.centred(has_intercept=has_intercept)
        if found := (centred if root_weights is None else centred.scaled(root_weights)).orthonormalised():
            basis, root, inflation = found
            return basis, shift, root, basis.squared_lengths(), inflation**0.5
        check_rank()
    columns, shift = centred_columns(np.asarray(matrix), has_intercept=has_intercept)
    if root_weights is not None:
        columns *= root_weights
    return (columns.T, shift, *orthonormalise(columns, check_rank))


def _refined(solution: Solution, matrix: Floats) -> Solution:
    """Björck's iterative refinement, against the columns as they were given."""
    split, root = SplitMatrix(matrix), solution.inverse_root
    weights = 1.0 if solution.weights is None else solution.weights
    spans = np.asarray(solution.basis)
    if solution.weights is not None:
        weightless = solution.weights == 0
        spans = spans / np.sqrt(solution.weights + weightless)[:, None]
        spans[weightless] = solution.coordinates(matrix[weightless])
    coefficients = solution.coefficients
    for _ in range(2):
        start = coefficients
        residual = split.subtracted_from(solution.response, start)
        step = (weights * residual) @ spans
        residual -= spans @ step
        correction = split.transposed_times(weights * residual) @ root
        residual -= spans @ correction
        step += correction
        coefficients = start + root @ step
    centre = np.concatenate([[1.0], solution._shift[1:]])
    at_start = -SplitMatrix(centre[None]).subtracted_from(np.zeros(1), start)[0]
    return replace(
        solution,
        coefficients=coefficients,
        residual=residual,
        rss=float((weights * residual) @ residual),
        _at_shift=float(at_start + solution._centred_root[0] @ step),
    )


def _settle_exactness(solution: Solution, matrix: Floats) -> Solution:
    """Call a fit exact if rounding each row's own numbers explains its residuals."""
    weights = np.ones(len(solution.response)) if solution.weights is None else solution.weights
    magnitudes = np.abs(matrix)
    size = np.abs(solution.response) + magnitudes @ np.abs(solution.coefficients)
    noise = _ROUNDING**2 * float((weights * size * size) @ np.maximum(1 - solution.leverage, 1e-15))
    if solution.df_residual:
        if solution.rss > noise:
            return solution
        # A few huge rows must not pass off the real scatter of the others as their rounding.
        telling = (solution.response != 0) & (weights > 0)
        if telling.any() and middle(np.abs(solution.residual[telling]) / size[telling]) > 1e-9:
            return solution
    contribution = weights @ np.square(magnitudes * solution.coefficients)
    coefficients = np.where(contribution <= noise, 0.0, solution.coefficients)
    residual = np.where(weights > 0, 0.0, solution.residual)
    return replace(solution, coefficients=coefficients, residual=residual, rss=0.0, is_exact=True)
