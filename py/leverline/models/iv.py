"""Two-stage least squares: `y ~ w | x ~ z`, with or without absorbed factors."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, read_only
from leverline.errors import ModelError
from leverline.formula.design import Design
from leverline.models.absorbed import ABSORBED, Within, within
from leverline.models.estimates import Prediction, Summary
from leverline.models.influence import ALL, Influence
from leverline.models.linear import LEAST_SQUARES
from leverline.models.protocol import FirstStage, Fitted, Model
from leverline.numerics.deletion import TRUSTED, Deletion, Refit
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.rank import dependent_columns
from leverline.numerics.sparse import Matrix

# Where the determinant of a row's downdate is this small, the model cannot do without the row.
_SINGULAR = 1e-11
_MOST_REFITS = 10


class TwoStage(Model):
    def fit(self, design: Design, start: Fitted | None = None) -> "TwoStageFit":
        swept = within(design) if design.absorbed else None
        design, matrix, target = (
            (swept.design, swept.matrix, swept.target) if swept else (design, design.matrix, design.target)
        )
        assert design.instruments
        columns: Matrix
        if swept:
            instruments, columns = swept.swept(design.instruments)
        else:
            instruments = design.instruments.of_full_rank()
            columns = instruments.matrix
        design = replace(design, instruments=instruments)
        projected = np.array(matrix, order="F")
        reduced_form = solve(columns, target, design.weights, has_intercept=design.has_intercept)
        for index in design.instrumented:
            projected[:, index] -= _unexplained(reduced_form, matrix[:, index])
        if len(instruments.names) < len(design.names) or dependent_columns(
            projected, has_intercept=design.has_intercept
        ):
            names = words.listing([design.names[index] for index in design.instrumented])
            raise ModelError(
                f"The instruments cannot tell {names} apart from the other terms. Give at least one "
                "instrument that varies on its own for each instrumented column."
            )
        second = (
            swept.solve(projected)
            if swept
            else solve(projected, target, design.weights, has_intercept=design.has_intercept)
        )
        residual = second.residual - (matrix - projected) @ second.coefficients
        rss = float(residual @ (residual if design.weights is None else residual * design.weights))
        is_exact = not rss > 1e-26 * float(target @ target)
        structural = replace(
            second, residual=residual * (not is_exact), rss=0.0 if is_exact else rss, is_exact=is_exact
        )
        return TwoStageFit(self, design, structural, reduced_form, matrix, swept)


TWO_STAGE = TwoStage("two-stage least squares", absorbs=(False, True), is_instrumented=True)


def _unexplained(instruments: Solution, values: Floats) -> Floats:
    root = 1.0 if instruments.weights is None else np.sqrt(instruments.weights)
    weighted = (values - values.mean() if instruments.has_intercept else values) * root
    return (weighted - instruments.basis @ (weighted @ instruments.basis)) / root


@dataclass(frozen=True, eq=False, repr=False)
class TwoStageFit(Fitted):
    solution: Solution
    """The second stage, with the residuals of the model itself."""
    reduced_form: Solution
    matrix: Matrix
    """The columns as observed, with any factors swept out."""
    within: Within | None

    @property
    def linear(self) -> Solution:
        return self.solution

    @cached_property
    def influence(self) -> Influence:
        return _TwoStageInfluence(self.solution, self.design, fit=self._twin())

    @cached_property
    def first_stages(self) -> tuple[FirstStage, ...]:
        instruments = self.design.instruments
        assert instruments
        model = replace(ABSORBED if self.within else LEAST_SQUARES, covariance=self.model.covariance)
        excluded = [index for index, name in enumerate(instruments.names) if name not in self.design.names]
        fits = {
            self.design.names[index]: model.fit(replace(instruments, response=self.design.matrix[:, index]))
            for index in self.design.instrumented
        }
        return tuple(
            FirstStage(name, fit, excluded, fit.inference.test(excluded)) for name, fit in fits.items()
        )

    @cached_property
    def summary(self) -> Summary:
        strengths = (
            f"First-stage F for {stage.name} {words.number(stage.test.statistic)}."
            for stage in self.first_stages
        )
        return Summary((" ".join([self.scatter, *strengths]),), f_test=self.inference.f_test)

    def predict(self, rows: Design) -> Floats:
        if self.within:
            return self.within.predict(rows, self.coefficients)
        return rows.plus_offset(self.solution.predict(self.design.columns_of(rows)))

    def bands(self, rows: Design, level: float, weights: Floats | None) -> Prediction:
        return (
            Prediction.without_bands(self.predict(rows))
            if self.within
            else self.linear_bands(rows, level, weights)
        )


@dataclass(frozen=True, eq=False)
class _Downdate:
    """In the coordinates of the second stage's basis, each an array of rows x coefficients or of rows."""

    observed: Floats
    first_stage_residual: Floats
    change: Floats
    """The coefficients without the row, less with it. NaN where the model cannot do without it."""
    variance_terms: tuple[Floats, Floats, Floats]
    """The inverse of the downdate's 2 x 2 matrix: its first diagonal, off-diagonal and second diagonal."""
    refits: dict[int, Fitted]
    """The fit without each row that holds so much of the information or the error that digits are lost."""


@dataclass(frozen=True, eq=False, repr=False)
class _TwoStageInfluence(Influence):
    """Exact through both stages: leaving out a row is a downdate of rank two (Phillips 1977).

    X'PX loses x x' / (1 - f) and gains r r' / (1 - g), for the row's columns x, its first-stage residuals r,
    its leverage f on the factors and its leverage g in the first stage.
    """

    fit: TwoStageFit = field(kw_only=True)

    @property
    def is_exact(self) -> bool:
        return self.fit.within is None or self.fit.within.absorption.is_direct

    @cached_property
    def leverage(self) -> Floats:
        """How far a row's fitted value follows its own response. It can be below 0."""
        own = np.einsum("ij,ij->i", self._downdate.observed, self.solution.basis)
        return read_only(own + (1 - self._beside_factors))

    @cached_property
    def deletion(self) -> Deletion:
        solution, downdate = self.solution, self._downdate
        residual, observed, change = solution.weighted_residual, downdate.observed, downdate.change
        gain = np.einsum("ij,ij->i", change @ (observed.T @ observed) - 2 * (residual @ observed), change)
        rss_drop = np.square(self._miss) * self._beside_factors - gain
        refits = {}
        for index, rest in downdate.refits.items():
            rss_drop[index] = solution.rss - rest.linear.rss
            refits[index] = Refit(rest.linear.rss, solution.coefficients - rest.coefficients)
        left = np.where(np.isnan(change[:, 0]), np.nan, self._beside_factors - solution.leverage)
        left[left < _SINGULAR] = np.nan
        left[list(refits)] = np.fmax(left[list(refits)], _SINGULAR)
        return Deletion(
            left,
            solution.residual,
            residual,
            np.minimum(rss_drop, solution.rss * (1 - 1e-15)),
            np.flatnonzero(np.isnan(left)),
            refits,
        )

    @cached_property
    def weighted_deleted_residual(self) -> Floats:
        """As `sandwich` inflates it for HC3."""
        left = 1 - self.leverage
        return self.solution.weighted_residual / np.where(np.abs(left) > _SINGULAR, left, np.nan)

    @cached_property
    def deleted_residual(self) -> Floats:
        return read_only(
            self._miss / (1.0 if self.solution.weights is None else np.sqrt(self.solution.weights))
        )

    @cached_property
    def dfbeta(self) -> Floats:
        change = -self._downdate.change @ self.solution.inverse_root.T
        change[self._beside_factors <= _SINGULAR] = 0
        return read_only(change)

    @cached_property
    def cooks_distance(self) -> Floats:
        change = self._downdate.change
        return read_only(np.einsum("ij,ij->i", change, change) / (self.solution.p * self._sigma**2))

    @property
    def cook_factor(self) -> Floats:
        """To first order."""
        return self.solution.leverage / self.solution.p

    @cached_property
    def dffits(self) -> Floats:
        observed = self._downdate.observed
        length = np.maximum(np.linalg.norm(observed, axis=1), 1e-300)
        return read_only(
            self._over_deleted_sigma(-np.einsum("ij,ij->i", observed, self._downdate.change) / length)
        )

    @cached_property
    def covratio(self) -> Floats:
        first, off, second = self._downdate.variance_terms
        volume = (off * off - first * second) * self._beside_factors * self._beside_instruments
        return read_only((self.deleted_sigma / self._sigma) ** (2 * self.solution.p) * volume)

    def without_each(self, coefficient: int, indices: Integers | slice = ALL) -> tuple[Floats, Floats]:
        direction, downdate = self.solution.inverse_root[coefficient], self._downdate
        x, r = downdate.observed[indices] @ direction, downdate.first_stage_residual[indices] @ direction
        first, off, second = (term[indices] for term in downdate.variance_terms)
        variance = np.maximum(direction @ direction - (first * x * x + 2 * off * x * r + second * r * r), 0)
        estimate = self.solution.coefficients[coefficient] - self.dfbeta[indices, coefficient]
        return estimate, np.sqrt(variance) * self.deleted_sigma[indices]

    def scores_without_each(self, coefficient: int, indices: Integers) -> tuple[Floats, Floats]:
        """The row leaves the first stage too, which moves every projected column. The leverages stay."""
        solution, downdate, first_stage = self.solution, self._downdate, self.fit.reduced_form.basis
        direction = solution.inverse_root[coefficient]
        x, r = downdate.observed[indices], downdate.first_stage_residual[indices]
        first, off, second = (term[indices, None] for term in downdate.variance_terms)
        along_x, along_r = (x @ direction)[:, None], (r @ direction)[:, None]
        directions = (
            direction - x * (first * along_x + off * along_r) - r * (off * along_x + second * along_r)
        )
        lost = np.einsum("ij,ij->i", r, directions) / self._beside_instruments[indices]
        pulls = directions @ solution.basis.T - (first_stage[indices] * lost[:, None]) @ first_stage.T
        scores = pulls * (solution.weighted_residual - downdate.change[indices] @ downdate.observed.T)
        return scores, np.broadcast_to(self.one_minus_leverage, scores.shape)

    @cached_property
    def _beside_factors(self) -> Floats:
        return 1 - self.fit.within.absorption.leverage if self.fit.within else np.ones(self.fit.n)

    @cached_property
    def _beside_instruments(self) -> Floats:
        """A row that the first stage fits exactly has no residuals there, and any value serves."""
        left = self._beside_factors - self.fit.reduced_form.leverage
        return np.where(left > _SINGULAR, left, 1.0)

    @cached_property
    def _miss(self) -> Floats:
        """The weighted residual of each row from the fit without it."""
        moved = np.einsum("ij,ij->i", self._downdate.observed, self._downdate.change)
        miss: Floats = self.solution.weighted_residual - moved
        return miss / np.maximum(self._beside_factors, _SINGULAR)

    @cached_property
    def _downdate(self) -> _Downdate:
        solution, first_stage = self.solution, self.fit.reduced_form.basis
        root = 1.0 if solution.weights is None else np.sqrt(solution.weights)[:, None]
        r = np.subtract(self.fit.matrix, solution.matrix) @ solution.inverse_root * root
        x, residual = solution.basis + r, solution.weighted_residual
        unexplained = residual - first_stage @ (residual @ first_stage)
        a = np.einsum("ij,ij->i", x, x) - self._beside_factors
        b, c = np.einsum("ij,ij->i", x, r), np.einsum("ij,ij->i", r, r) + self._beside_instruments
        determinant = a * c - b * b
        is_doubtful = np.abs(determinant) <= TRUSTED**2 * (c + b * b)
        is_doubtful |= self._beside_factors - self.fit.reduced_form.leverage < TRUSTED
        is_doubtful |= residual * residual > 0.5 * solution.rss
        determinant[np.abs(determinant) <= _SINGULAR * (c + b * b)] = np.nan
        first, off, second = c / determinant, -b / determinant, a / determinant
        change = (
            x * (first * residual + off * unexplained)[:, None]
            + r * (off * residual + second * unexplained)[:, None]
        )
        refits = {}
        # Rows alone in a level are doubtful too, and may be many. They have no first-stage residual.
        doubtful = np.flatnonzero(is_doubtful & (self._beside_factors > _SINGULAR))
        for index in doubtful[np.argsort(-np.abs(b[doubtful]))[:_MOST_REFITS]].tolist():
            rest = self.fit.try_without(np.array([index]))
            if rest and rest.design.names == self.fit.design.names:
                refits[index] = rest
                change[index] = np.linalg.solve(
                    solution.inverse_root, rest.coefficients - solution.coefficients
                )
        return _Downdate(x, r, change, (first, off, second), refits)
