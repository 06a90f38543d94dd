"""One coefficient of a fit, and the rows or groups that may be removed from it.

This turns any kind of model into the arrays that the search and the proofs take, and makes the true refits.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leverline.arrays import Floats, Integers, union
from leverline.formula.design import Design
from leverline.formula.grouping import Grouping
from leverline.models.absorbed import AbsorbedFit
from leverline.models.iv import TwoStageFit
from leverline.models.protocol import Fitted
from leverline.numerics.factorise import orthonormalise
from leverline.numerics.least_squares import Solution
from leverline.numerics.rank import independent_columns
from leverline.numerics.sparse import SparseMatrix, working_shape
from leverline.numerics.stability.downdates import Linearised
from leverline.numerics.stability.levels import Levels
from leverline.numerics.stability.regression import Regression, dummy_codes
from leverline.numerics.stability.work import Work

# A category with this many levels is quicker to search by its codes than by its columns.
_MANY_LEVELS = 24
_MOST_DUMMY_PRODUCTS, _MOST_SPARSE_PRODUCTS = 1e8, 5e8


class Estimate(NamedTuple):
    """NaN where the coefficient, or its test, no longer exists."""

    value: float
    std_error: float
    p_value: float
    df: float


@dataclass(frozen=True, eq=False)
class Removable:
    """Units are rows or, with `by`, the groups that have rows. Either way they are numbered from 0."""

    fit: Fitted
    coefficient: int
    by: Grouping | None = None
    _estimates: dict[bytes, Estimate] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.fit.design.names[self.coefficient]

    @cached_property
    def groups(self) -> Integers | None:
        return None if self.by is None else self.by.from_zero

    @property
    def count(self) -> int:
        return self.fit.n if self.by is None else self.by.count

    @property
    def shape(self) -> tuple[int, int]:
        """What a refit costs, as rows and columns."""
        return working_shape(self.fit.linear.matrix)

    @cached_property
    def estimate(self) -> Estimate:
        return self._estimate_in(self.fit)

    def indices_of(self, units: Integers) -> Integers:
        """The rows of these units, in their order, as indices within the fit."""
        if self.groups is None:
            return units
        place = np.full(self.count, len(units))
        place[units] = np.arange(len(units))
        rows = np.flatnonzero(place[self.groups] < len(units))
        return rows[np.argsort(place[self.groups[rows]], kind="stable")]

    def units_of(self, indices: Integers) -> Integers:
        return indices if self.groups is None else union(self.groups[indices])

    def without(self, units: Integers, work: Work) -> Estimate:
        """By a true refit, which is made once."""
        if (key := np.sort(units).tobytes()) not in self._estimates:
            self.rest(units, work)
        return self._estimates[key]

    def rest(self, units: Integers, work: Work) -> "tuple[Removable, Integers] | None":
        """The same question of a true refit, and the number that each of its units has here."""
        if not len(units):
            return self, np.arange(self.count)
        n, p = self.shape
        passes = 1 if self.fit.is_least_squares else 4
        work.spend(passes * 600, n * p / 30, passes * 4 * n * p * p)
        refit = self.fit.try_without(self.indices_of(units))
        found = self._estimates[np.sort(units).tobytes()] = self._estimate_in(refit)
        if refit is None or math.isnan(found.value):
            return None
        kept = np.searchsorted(self.fit.design.position, refit.design.position)
        rest = Removable(refit, refit.design.names.index(self.name), self.by and self.by.take(kept))
        return rest, self.units_of(kept)

    def _estimate_in(self, fit: Fitted | None) -> Estimate:
        if fit is None:
            return Estimate(math.nan, math.nan, math.nan, math.nan)
        found, index = fit.estimates_like(self.fit), self.coefficient
        return Estimate(
            float(found.coefficients[index]), float(found.std_errors[index]), found.p_value(index), found.df
        )

    @cached_property
    def linearised(self) -> Linearised:
        fit, linear, design = self.fit, self.fit.linear, self.fit.design
        basis, direction = linear.basis, linear.inverse_root[self.coefficient]
        if len(columns := self._searched_columns) < linear.p:
            # What these columns add to the others is spanned by their rows of R⁻¹.
            axes = np.linalg.qr(linear.inverse_root[columns].T)[0]
            basis, direction = basis @ axes, direction @ axes
        found = Linearised(
            basis=np.asarray(basis),
            direction=direction,
            residual=linear.weighted_residual,
            leverage=fit.influence.leverage,
            estimate=self.estimate.value,
            std_error=self.estimate.std_error,
            df=self.estimate.df,
            df_residual=fit.df_residual,
            errors="classical" if linear.dispersion is None else "known",
            clusters=[groups.from_zero for groups in design.clusters],
            groups=self.groups,
        )
        if fit.inference.sandwich:
            found = replace(found, errors="hc3" if fit.model.covariance.name == "hc3" else "sandwich")
        if isinstance(fit, TwoStageFit):
            unexplained = np.subtract(fit.matrix, linear.matrix) @ linear.inverse_root
            found = replace(
                found, predictors=linear.basis + unexplained * np.sqrt(design.row_weights)[:, None]
            )
        if design.absorbed:
            levels = Levels(self._factors[0].from_zero + 1, design.row_weights)
            return found.beside(self._other_effects(levels), levels)
        return (
            replace(found, levels=Levels(self._category[1], design.row_weights)) if self._category else found
        )

    @cached_property
    def _category(self) -> tuple[list[int], Integers] | None:
        """The largest category of many levels beside the coefficient: its columns, and its codes."""
        design = self.fit.design
        has_constant = design.has_intercept and self.coefficient > 0
        for own in sorted(design.terms.values(), key=len, reverse=True) if self.fit.is_least_squares else ():
            if len(own) >= _MANY_LEVELS and self.coefficient not in own:
                codes = dummy_codes(design.matrix, own, has_constant=has_constant)
                if codes is not None:
                    return [0, *own] if has_constant else list(own), codes
        return None

    @cached_property
    def _other_columns(self) -> list[int]:
        return sorted(set(range(self.fit.linear.p)).difference(self._category[0] if self._category else ()))

    @cached_property
    def _searched_columns(self) -> list[int]:
        """Where the other columns are hundreds of dummies, the search takes their effects as fixed."""
        matrix, others = self.fit.linear.matrix, self._other_columns
        if isinstance(matrix, SparseMatrix) and len(matrix) * len(others) ** 2 > _MOST_SPARSE_PRODUCTS:
            return sorted({self.coefficient, *matrix.full_places.tolist()}.intersection(others))
        return others

    @property
    def has_exact_downdates(self) -> bool:
        """Whether `linearised` gives the estimate without any set exactly."""
        fit = self.fit
        is_linear = fit.is_least_squares or isinstance(fit, AbsorbedFit) or self._is_just_identified
        return is_linear and self._has_few_other_levels and self._searched_columns == self._other_columns

    @property
    def has_classical_test(self) -> bool:
        return self.fit.inference.sandwich is None

    @property
    def _is_just_identified(self) -> bool:
        design = self.fit.design
        return design.instruments is not None and len(design.instruments.names) == len(design.names)

    @property
    def _is_ratio(self) -> bool:
        """Whether it is the one instrumented column, and has one instrument."""
        return self._is_just_identified and list(self.fit.design.instrumented) == [self.coefficient]

    @property
    def parts_of_ratio(self) -> "list[Removable]":
        """For one column with one instrument, the reduced form and the first stage. Otherwise nothing."""
        design = self.fit.design
        if not self._is_ratio:
            return []
        (stage,) = self.fit.first_stages
        reduced_form = stage.fit.model.fit(replace(stage.fit.design, response=design.target, offset=None))
        return [Removable(fit, stage.instruments[0], self.by) for fit in (reduced_form, stage.fit)]

    @cached_property
    def _factors(self) -> list[Grouping]:
        return sorted(self.fit.design.absorbed, key=lambda factor: -factor.count)

    @property
    def _has_few_other_levels(self) -> bool:
        return self.fit.n * sum(factor.count for factor in self._factors[1:]) ** 2 <= _MOST_DUMMY_PRODUCTS

    def _other_effects(self, levels: Levels) -> Floats:
        """An orthonormal basis for the absorbed factors after the largest, if they are small."""
        root, others = np.sqrt(levels.weights), self._factors[1:] if self._has_few_other_levels else []
        dummies = (
            root * (factor.codes == code) for factor in others for code in np.flatnonzero(factor.sizes)
        )
        swept = np.array([levels.sweep(dummy) for dummy in dummies]).reshape(-1, self.fit.n)
        swept[np.abs(swept) < 1e-12 * root] = 0
        if swept.any():
            swept = swept[independent_columns(swept.T, has_intercept=False)]
            orthonormalise(swept, lambda: None)
        return swept.T[:, swept.any(axis=1)]

    def why_unprovable(self, goal: str) -> str | None:
        fit = self.fit
        if isinstance(fit, TwoStageFit):
            if not self._is_ratio:
                return "With instruments, proofs cover only one instrumented column with one instrument."
            if goal != "sign":
                return "With an instrument, proofs cover only the sign."
        elif not (fit.is_least_squares or isinstance(fit, AbsorbedFit)):
            return f"Proofs cover least squares, not {fit.model.label}."
        if goal != "sign" and not self.has_classical_test:
            return (
                f"Proofs of significance cover classical errors, not {fit.model.covariance.adjective} ones."
            )
        if not fit.influence.is_exact:
            return "Proofs need exact leverages, and the absorbed factors are too large for those."
        return None

    @cached_property
    def regression(self) -> Regression:
        """Only for a fit whose sign is not `why_unprovable`. With an instrument, it is the reduced form."""
        fit, design = self.fit, self.fit.design
        if not isinstance(fit, TwoStageFit):
            return self._regression(design, fit.linear, self.coefficient, fit.influence.leverage)
        assert design.instruments
        (index,) = (at for at, name in enumerate(design.instruments.names) if name not in design.names)
        form = fit.reduced_form
        leverage = form.leverage + (fit.within.absorption.leverage if fit.within else 0)
        found = self._regression(design.instruments, form, index, leverage)
        x = fit.matrix[:, self.coefficient]
        x = (x - x.mean() * design.has_intercept) * np.sqrt(found.weights)
        s = x - form.basis @ (x @ form.basis) + found.u * (found.u @ x / (found.u @ found.u))
        return replace(found, instrumented=design.matrix[:, self.coefficient], s=s)

    def _regression(self, columns: Design, solution: Solution, index: int, leverage: Floats) -> Regression:
        design, direction = self.fit.design, solution.inverse_root[index]
        variance = float(direction @ direction)
        u = solution.basis @ (direction / variance)
        return Regression(
            matrix=columns.matrix,
            index=index,
            response=design.target,
            weights=design.row_weights,
            has_intercept=design.has_intercept,
            u=u,
            v=solution.weighted_residual + solution.coefficients[index] * u,
            leverage=leverage - u * u * variance,
            df=self.fit.df_residual,
            terms=list(columns.terms.values()),
            absorbed=[factor.from_zero for factor in design.absorbed],
            groups=self.groups,
        )
