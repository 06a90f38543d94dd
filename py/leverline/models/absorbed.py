"""Least squares with factors absorbed: `y ~ x | firm + year`. Small-sample factors follow fixest."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from leverline import words
from leverline.arrays import Floats, read_only
from leverline.errors import DataError
from leverline.formula.design import Design
from leverline.formula.grouping import Grouping
from leverline.formula.ledger import LeftOut
from leverline.models.estimates import Summary
from leverline.models.influence import Influence
from leverline.models.protocol import Fitted, Model
from leverline.numerics.absorption import Absorption, singletons
from leverline.numerics.deletion import TRUSTED, Deletion, Refit
from leverline.numerics.factorise import blocks
from leverline.numerics.group_deletion import GroupDeletion, delete_each_group
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.sparse import SparseMatrix

# What is left of a column that the factors determine is rounding, or the error of their iterations.
_ONLY_ROUNDING = 1e-9
_MOST_DUMMY_CELLS = 50_000_000
_MOST_DUMMIES = 300


@dataclass(frozen=True, eq=False)
class Within:
    """A design without its singletons, and its columns with the factors swept out."""

    design: Design
    absorption: Absorption
    matrix: Floats
    target: Floats

    @property
    def n_effects(self) -> int:
        """Each factor after the first repeats the intercept."""
        return 1 + sum(factor.count - 1 for factor in self.design.absorbed)

    def solve(self, matrix: Floats) -> Solution:
        """Least squares of the swept response on swept columns."""
        solution = solve(matrix, self.target, self.design.weights, has_intercept=False)
        df = max(solution.df_residual - self.n_effects, 0)
        solution = replace(solution, df_residual=df, absorbed=solution.df_residual - df)
        size = self.design.target - self.design.target[0]
        if df and solution.rss > 1e-26 * float(size @ size) * (
            1 if solution.weights is None else solution.weights.mean()
        ):
            return solution
        return replace(solution, residual=np.zeros(len(size)), rss=0.0, is_exact=True)

    def predict(self, rows: Design, coefficients: Floats) -> Floats:
        """NaN in a level that the fit never saw."""
        design, effects = self.design, partial(self._effects_in, rows)
        total = rows.plus_offset(design.columns_of(rows, effects) @ coefficients)
        return total + effects(design.target - design.matrix @ coefficients)

    def _effects_in(self, rows: Design, values: Floats) -> Floats:
        """What the factors explain of these values of the fitted rows, for each of `rows`."""
        effects, total = self.absorption.effects(values), np.zeros(len(rows.matrix))
        for own, seen, factor in zip(effects, self.design.absorbed, rows.absorbed, strict=True):
            total += np.append(np.where(seen.sizes > 0, own, np.nan), np.nan)[factor.codes]
        return total

    def swept(self, design: Design) -> tuple[Design, Floats]:
        """Another design on the same rows: without the columns that it loses, and those that it keeps."""
        return _swept(design, self.absorption)


def within(design: Design) -> Within:
    design = _without_singletons(design)
    absorption = _absorption(design.absorbed, design)
    design, matrix = _swept(design, absorption)
    return Within(design, absorption, matrix, absorption.sweep(design.target))


def _absorption(factors: tuple[Grouping, ...], design: Design) -> Absorption:
    return Absorption([own.codes for own in factors], [len(own.levels) for own in factors], design.weights)


def _without_singletons(design: Design) -> Design:
    """A row alone in its level is fitted exactly and tells nothing, yet would count as a row."""
    if not any((factor.sizes == 1).any() for factor in design.absorbed):
        return design
    found = singletons([factor.codes for factor in design.absorbed])
    kept = np.flatnonzero(~np.any(found, axis=0))
    if not len(kept):
        raise DataError(
            f"Every row is alone in its level of {words.listing(design.formula.factor_names)}, so nothing "
            "varies within them. Absorb a column that groups the rows."
        )
    gone = (
        LeftOut("singleton", own.name, read_only(design.row[rows]))
        for own, rows in zip(design.absorbed, found, strict=True)
        if rows.any()
    )
    return replace(design.take(kept), left_out=(*design.left_out, *gone))


def _swept(design: Design, absorption: Absorption) -> tuple[Design, Floats]:
    columns = np.empty(design.matrix.shape[::-1])
    for column, values in zip(columns, design.matrix.T, strict=True):
        column[:] = absorption.sweep(values)
        if np.abs(column[::97]).max() <= _ONLY_ROUNDING * np.ptp(values[::97]) and np.abs(
            column
        ).max() <= _ONLY_ROUNDING * np.ptp(values):
            column[:] = 0
    reduced = design.of_full_rank(columns.T)
    return reduced, (
        columns if reduced is design else columns[[design.names.index(name) for name in reduced.names]]
    ).T


class Absorbed(Model):
    def fit(self, design: Design, start: Fitted | None = None) -> "AbsorbedFit":
        swept = within(design)
        return AbsorbedFit(self, swept.design, swept, swept.solve(swept.matrix))


ABSORBED = Absorbed("least squares", absorbs=(True,))


@dataclass(frozen=True, eq=False, repr=False)
class AbsorbedFit(Fitted):
    within: Within
    solution: Solution

    @property
    def linear(self) -> Solution:
        """Of the swept columns. Its leverage lacks the factors'; that of `influence` has it."""
        return self.solution

    @cached_property
    def influence(self) -> Influence:
        leverage = np.minimum(self.solution.leverage + self.within.absorption.leverage, 1)
        return _WithinInfluence(replace(self.solution, leverage=leverage), self.design, fit=self._twin())

    @cached_property
    def summary(self) -> Summary:
        target, weights, inference = self.design.target, self.design.weights, self.inference
        spread = float(np.average(np.square(target - np.average(target, weights=weights)), weights=weights))
        total = spread * (self.n if weights is None else float(weights.sum()))
        r_squared = 1 - self.solution.rss / total if total else math.nan
        adjusted = 1 - (1 - r_squared) * (self.n - 1) / (self.df_residual or math.nan)
        line = f"{self.scatter} R² {r_squared:.4f}, within {inference.r_squared:.4f}."
        lines = () if self.solution.is_exact else (line,)
        return Summary(lines, r_squared, adjusted, inference.f_test, inference.aic, inference.bic)

    def predict(self, rows: Design) -> Floats:
        return self.within.predict(rows, self.coefficients)

    def screen_groups(self, groups: Grouping) -> GroupDeletion:
        """A factor that lies within the groups leaves with them. The others must be estimated again."""
        nested = tuple(factor for factor in self.design.absorbed if factor.lies_within(groups))
        crossing = [factor for factor in self.design.absorbed if factor not in nested]
        count = sum(factor.count for factor in crossing)
        if count > _MOST_DUMMIES or count * self.n > _MOST_DUMMY_CELLS:
            return super().screen_groups(groups)
        solution, columns = self.solution, self._beside_dummies(crossing, nested)
        gram = np.zeros((solution.p + count,) * 2)
        for block in blocks(*columns.shape):
            gram += (rows := columns[block]).T @ rows
        sizes, axes = np.linalg.eigh(gram)
        least = 1 if solution.weights is None else solution.weights.min() / solution.weights.mean()
        is_spanned = sizes > _ONLY_ROUNDING * least + 1e-12 * sizes.sum()
        turn = axes[:, is_spanned] / np.sqrt(sizes[is_spanned])
        data = (columns.turned(turn), solution.weighted_residual, solution.inverse_root @ turn[: solution.p])
        return delete_each_group(*data, groups.codes, len(groups.levels), is_exact=True)

    def _beside_dummies(self, factors: list[Grouping], others: tuple[Grouping, ...]) -> SparseMatrix:
        """The basis, and the weighted dummies of some factors less what the others explain of them."""
        p, weights, every = self.solution.p, self.design.weights, [*factors, *others]
        starts = np.cumsum([p, *(len(factor.levels) for factor in every)])
        levels = [(at, level) for at, factor in enumerate(factors) for level in np.flatnonzero(factor.sizes)]
        effects, absorption = (
            np.zeros((starts[-1], p + len(levels))),
            others and _absorption(others, self.design),
        )
        effects[:p, :p] = np.eye(p)
        for own, (at, level) in zip(effects.T[p:], levels, strict=True):
            own[starts[at] + level] = 1
            if absorption:
                dummy = 1.0 * (factors[at].codes == level)
                own[starts[len(factors)] :] = -np.concatenate(absorption.effects(dummy))
        places = np.array([factor.codes + start for factor, start in zip(every, starts, strict=False)])
        values = np.full(places.shape, 1.0 if weights is None else np.sqrt(weights / weights.mean()))
        return SparseMatrix(
            len(effects), np.arange(p), np.asarray(self.solution.basis).T, places, values, effects
        )


@dataclass(frozen=True, eq=False, repr=False)
class _WithinInfluence(Influence):
    """Least squares' closed forms hold once the leverage includes the factors'. Only the refits differ."""

    fit: AbsorbedFit = field(kw_only=True)

    @property
    def is_exact(self) -> bool:
        return self.fit.within.absorption.is_direct

    @cached_property
    def deletion(self) -> Deletion:
        solution, fit = self.solution, self.fit
        beside_factors = 1 - fit.within.absorption.leverage
        left = np.where(solution.leverage > 1 - TRUSTED, np.nan, 1 - solution.leverage)
        residual, weighted = solution.residual.copy(), solution.weighted_residual.copy()
        rss_drop, refits = weighted * weighted / left, {}
        is_doubtful = np.isnan(left) | (rss_drop > (1 - TRUSTED) * solution.rss)
        # A row that alone links two sets of levels has leverage 1 from the factors, and needs no refit.
        for index in np.flatnonzero(
            is_doubtful & (beside_factors > 1e-9) & (solution.df_residual > 1)
        ).tolist():
            rest = fit.try_without(np.array([index]))
            if rest and rest.design.names == fit.design.names:
                volumes = (np.log(np.abs(one.linear.inverse_root.diagonal())).sum() for one in (fit, rest))
                left[index] = beside_factors[index] * math.exp(2 * (next(volumes) - next(volumes)))
                rss_drop[index] = max(solution.rss - rest.linear.rss, 0)
                refits[index] = Refit(rest.linear.rss, fit.coefficients - rest.coefficients)
        alone = np.flatnonzero(np.isnan(left))
        residual[alone] = weighted[alone] = 0
        return Deletion(left, residual, weighted, rss_drop, alone, refits)
