"""Standard errors, tests, intervals and summaries of a least-squares `Solution`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Floats, read_only
from leverline.models.estimates import Estimates, FTest, Prediction, critical_value
from leverline.numerics.distributions import f_tail
from leverline.numerics.factorise import blocks
from leverline.numerics.least_squares import Solution

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix

# A sandwich's standard error this far below the classical one is only rounding.
_NO_SPREAD = 1e-11


@dataclass(frozen=True, eq=False)
class Sandwich:
    """A covariance that is measured from the scores."""

    root: Floats
    """L, where L @ L.T is the covariance of the basis's coefficients. Forming that would halve the digits."""
    df: float
    without_spread: str
    """What a coefficient rests on if its standard error comes out as 0."""
    unmeasured: Floats | None = None
    """Directions in the basis that one row or cluster decides, leaving nothing to measure the variance by."""
    without_measure: str = "one row of leverage 1, so its HC3 standard error"


@dataclass(frozen=True, eq=False, repr=False)
class Inference:
    """Classical inference, unless there is a `sandwich`. Undefined values are NaN; see `reason`."""

    solution: Solution
    sandwich: Sandwich | None = None

    @property
    def df(self) -> float:
        """Degrees of freedom of the t and F tests."""
        if self.solution.dispersion is not None:
            return math.inf
        return self.sandwich.df if self.sandwich else self.solution.df_residual

    @property
    def reason(self) -> str | None:
        """Why the tests are undefined, if they are."""
        if self.solution.dispersion is not None and not self.sandwich:
            return None
        if self.solution.df_residual == 0:
            return "There are only as many rows as coefficients, so nothing is left to measure the scatter."
        if self.solution.is_exact:
            return "The fit is exact, so there is no scatter to test against."
        if not self.sandwich or not np.isnan(self.std_errors).any():
            return None
        if self.sandwich.unmeasured is not None and len(self.sandwich.unmeasured):
            return f"A coefficient rests on {self.sandwich.without_measure} is undefined."
        return f"A coefficient rests on {self.sandwich.without_spread}, so its standard error is undefined."

    @property
    def covariance(self) -> Floats:
        root = self.solution.inverse_root
        root = root @ self.sandwich.root if self.sandwich else root * self.solution.sigma
        return root @ root.T

    @cached_property
    def estimates(self) -> Estimates:
        solution = self.solution
        return Estimates(solution.coefficients, read_only(self._spread(solution.inverse_root)), self.df)

    @property
    def std_errors(self) -> Floats:
        return self.estimates.std_errors

    @property
    def p_values(self) -> Floats:
        return self.estimates.p_values

    def predict(
        self, rows: "Matrix", level: float = 0.95, weights: Floats | None = None, offset: Floats | None = None
    ) -> Prediction:
        """Bands at rows laid out like the matrix. A new row has weight 1 unless `weights` says otherwise."""
        fitted = self.solution.predict(rows) + (0 if offset is None else offset)
        coordinates, std_error = self.solution.coordinates(rows), np.empty(len(rows))
        for block in blocks(*rows.shape):
            std_error[block] = self._spread(coordinates[block])
        critical = critical_value(level, self.df)
        scatter = self.solution.sigma**2 / (1.0 if weights is None else weights)
        narrow, wide = critical * std_error, critical * np.sqrt(std_error * std_error + scatter)
        return Prediction(fitted, std_error, fitted - narrow, fitted + narrow, fitted - wide, fitted + wide)

    @cached_property
    def r_squared(self) -> float:
        """Uncentred when there is no intercept. NaN if the response does not vary."""
        explained = float(self._effects @ self._effects)
        total = explained + self.solution.rss
        return explained / total if total > 0 else math.nan

    @property
    def adjusted_r_squared(self) -> float:
        solution = self.solution
        if solution.df_residual == 0:
            return math.nan
        return 1 - (1 - self.r_squared) * (solution.n - solution.has_intercept) / solution.df_residual

    @cached_property
    def f_test(self) -> FTest:
        """That every coefficient but the intercept is 0."""
        return self._wald(self._effects, np.eye(self.solution.p)[int(self.solution.has_intercept) :])

    def test(self, columns: Sequence[int]) -> FTest:
        """That these coefficients are all 0."""
        axes, upper = np.linalg.qr(self.solution.inverse_root[list(columns)].T)
        return self._wald(np.linalg.solve(upper.T, self.solution.coefficients[list(columns)]), axes.T)

    def _wald(self, effects: Floats, axes: Floats) -> FTest:
        """Wald's test, by the standard errors' covariance, of the effects along orthonormal axes."""
        tested, statistic = len(effects), math.nan
        if tested and not np.isnan(self._spread(axes)).any() and not self.solution.is_exact:
            if self.sandwich is None:
                statistic = float(effects @ effects) / tested / self.solution.sigma**2
            else:
                turn, spreads, _ = np.linalg.svd(axes @ self.sandwich.root, full_matrices=False)
                # With fewer clusters than coefficients the covariance is singular, and there is no test.
                if spreads[-1] > _NO_SPREAD * spreads[0]:
                    statistic = float(np.square(effects @ turn / spreads).sum()) / tested
        return FTest(statistic, tested, self.df, f_tail(statistic, tested, self.df))

    @cached_property
    def log_likelihood(self) -> float:
        solution, weights = self.solution, self.solution.weights
        if solution.rss == 0:
            return math.inf
        log_weights = 0.0 if weights is None else float(np.log(weights[weights > 0]).sum())
        return (log_weights - solution.n * (math.log(2 * math.pi * solution.rss / solution.n) + 1)) / 2

    @property
    def aic(self) -> float:
        """As in R, sigma counts as a parameter."""
        return 2 * (self.solution.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.solution.n) * (self.solution.rank + 1) - 2 * self.log_likelihood

    @cached_property
    def _effects(self) -> Floats:
        """The fitted values along each basis vector but the intercept's."""
        first = int(self.solution.has_intercept)
        root = self.solution.inverse_root[first:, first:]
        return np.asarray(np.linalg.solve(root, self.solution.coefficients[first:]), dtype=np.float64)

    def _spread(self, coordinates: Floats) -> Floats:
        """The standard error of each combination of the basis's coefficients."""
        length: Floats = np.sqrt((coordinates * coordinates).sum(axis=-1))
        if self.sandwich is None:
            return self.solution.sigma * length
        with np.errstate(over="ignore"):  # As when a row far on the wrong side holds a logistic fit.
            spread: Floats = np.linalg.norm(coordinates @ self.sandwich.root, axis=-1)
        spread[spread < _NO_SPREAD * self.solution.sigma * length] = np.nan
        if self.sandwich.unmeasured is not None:
            spread[np.abs(coordinates @ self.sandwich.unmeasured.T).sum(axis=-1) > 1e-8 * length] = np.nan
        return spread
