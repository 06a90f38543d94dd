"""A coefficient and its standard error without any set of rows, from the fit with all of them.

For least squares, and for as many instruments as instrumented columns, these are exact. For other models
they are the linearisation's forecasts, which guide a search and are never quoted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.numerics.stability.levels import Levels
from leverline.numerics.stability.work import Work

# Lets a column vanish with the group that it belongs to.
_RIDGE = 1e-13
# A row with less than this left of 1 - leverage holds a coefficient alone.
_ALONE = 1e-9
_BLOCK_ROWS, _BLOCK_CELLS, _RUN_ROWS = 48, 2**18, 2**14


@dataclass(frozen=True, eq=False)
class Linearised:
    """A fit whose estimate is direction'basis'y, for an orthonormal basis and weighted rows."""

    basis: Floats
    direction: Floats
    residual: Floats
    leverage: Floats
    """All of it, with what the absorbed factors give."""
    estimate: float
    std_error: float
    df: float
    """Of the test."""
    df_residual: int
    errors: Literal["classical", "known", "sandwich", "hc3"] = "classical"
    """From the residual variance, from a known one, from the scores, or from the scores over 1 - leverage."""
    clusters: Sequence[Integers] = ()
    levels: Levels | None = None
    """An absorbed factor, of which the basis is already swept."""
    groups: Integers | None = None
    predictors: Floats | None = None
    """With instruments, the predictors themselves, in the coordinates that make basis'predictors = I."""

    @property
    def units(self) -> int:
        return len(self.residual) if self.groups is None else int(self.groups.max()) + 1

    def beside(self, effects: Floats, levels: Levels) -> "Linearised":
        """With the factors that the basis was swept of: one by its levels, and others by their own basis."""
        if not effects.size:
            return replace(self, levels=levels)
        return replace(
            self,
            basis=np.hstack([self.basis, effects]),
            direction=np.append(self.direction, np.zeros(effects.shape[1])),
            predictors=None if self.predictors is None else np.hstack([self.predictors, effects]),
            levels=levels,
        )


class Outcome(NamedTuple):
    """Numbers for one removal, or arrays for many. `variance` is the estimate's, if errors had variance 1."""

    estimate: Floats
    std_error: Floats
    variance: Floats
    df: Floats


class Pool:
    """The units that a search may remove, numbered from 0 in the order of `units`."""

    def __init__(self, fit: Linearised, units: Integers, work: Work) -> None:
        p = fit.basis.shape[1]
        self.fit, self.work = fit, work
        self.units, rows, self.unit = units, units, None
        if fit.groups is not None:
            number = np.full(fit.units, -1)
            number[units] = np.arange(len(units))
            rows = np.flatnonzero(number[fit.groups] >= 0)
            self.unit = number[fit.groups[rows]]
        self.sizes = self.by_unit(np.ones(len(fit.residual[rows])))

        parts = [fit.basis, *([] if fit.predictors is None else [fit.predictors]), fit.residual[:, None]]
        self.table = np.hstack([part[rows] for part in parts])
        self.left, self.right = slice(p), slice(-p - 1, -1)
        if fit.predictors is None:
            self.cross = np.diag(np.append(np.ones(p), fit.residual @ fit.residual))
        else:
            self.cross = np.block([[first.T @ second for second in parts] for first in parts])
        own = np.einsum("ij,ij->i", self.table[:, self.left], self.table[:, self.right])
        self.other_leverage = fit.leverage[rows] - own
        if fit.levels is not None:
            self.level = np.unique(fit.levels.codes[rows], return_inverse=True)[1]
            self.root = np.sqrt(fit.levels.share[rows])
            self.other_leverage -= self.root**2
        self.sandwich = _Sandwich(fit, rows, self.unit) if fit.errors in ("sandwich", "hc3") else None
        self._variance = float(fit.direction @ fit.direction)

    def outcomes(self, removed: Mask) -> tuple[Outcome, Outcome]:
        """The fit without these units; and with each unit in turn removed too, or put back."""
        (rows, width), fit = self.table.shape, self.fit
        self.work.spend(
            70 + 40 * bool(self.sandwich) + 60 * bool(fit.levels),
            rows * (0.6 + width / 20),
            rows * width**2 + 8 * width**3,
        )
        gone = removed if self.unit is None else removed[self.unit]
        table, leverage = self.table, self.other_leverage
        if fit.levels is not None:
            at, count = self.level[gone], int(self.level.max()) + 1
            sums = np.zeros((count, width))
            np.add.at(sums, at, self.root[gone, None] * table[gone])
            left = 1 - np.bincount(at, self.root[gone] ** 2, count)
            lift = self.root * np.divide(1, left, np.zeros(count), where=left > _ALONE)[self.level]
            table, leverage = table + lift[:, None] * sums[self.level], leverage + lift * self.root
        inverse, fitted, pulled, estimate, variance, rss = self._solve(
            self.cross - self.table[gone].T @ table[gone]
        )
        residual, pull = table @ fitted, table[:, self.left] @ pulled
        leverage = leverage + np.einsum("ij,ij->i", table[:, self.right] @ inverse, table[:, self.left])

        sign, unit_sign = np.where(gone, -1.0, 1.0), np.where(removed, -1.0, 1.0)
        # A group is forecast from its leverage on this one coefficient.
        pulls = self.by_unit(pull * pull)
        room = 1 - unit_sign * (leverage if self.unit is None else pulls / variance)
        room[room < _ALONE] = np.nan
        estimates = estimate - unit_sign * self.by_unit(pull * residual) / room
        variances = np.abs(variance + unit_sign * pulls / room)
        rows_gone, units_gone = self.sizes @ removed, removed.sum()
        counts = (rows_gone + unit_sign * self.sizes, units_gone + unit_sign)
        if self.sandwich:
            now, each = self.sandwich.variances(pull * residual, leverage, sign)
            each *= (variances / variance) ** 2
        else:
            squares = self.by_unit(residual * residual) / (room if self.unit is None else 1)
            now, each = rss, rss - unit_sign * squares
        return self._outcome(estimate, variance, now, rows_gone, units_gone), self._outcome(
            estimates, variances, each, *counts
        )

    def path(self, order: Integers) -> Outcome:
        """The fits without the first 1, 2, ... of these units. A sandwich follows the classical error."""
        rows = order
        if self.unit is not None:
            place = np.full(len(self.units), len(order))
            place[order] = np.arange(len(order))
            rows = np.argsort(place[self.unit], kind="stable")[: int(self.sizes[order].sum())]
        table, ends = self.table[rows], np.cumsum(self.sizes[order]).astype(np.intp)
        width = table.shape[1]
        self.work.spend(40 + len(rows), 4 * width, 16 * len(rows) * width**2)
        if self.fit.levels is not None:
            root, level = self.root[rows, None], self.level[rows]
            left = 1 - _sums_before(root * root, level)
            table = table + root * _sums_before(root * table, level) / np.maximum(left, _ALONE)
            after = left - root * root
            table *= np.sqrt(np.divide(left, after, np.zeros_like(left), where=after > _ALONE))
        cross, found = self.cross, []
        steps = self._steps if self.fit.predictors is None else self._instrumented_steps
        size = max(_BLOCK_ROWS, width // 2) if self.fit.predictors is None else _BLOCK_CELLS // width**2 + 1
        for start in range(0, len(table), size):
            block = table[start : start + size]
            found.append(steps(cross, block))
            cross = cross - block.T @ block
        estimate, variance, rss = np.concatenate(found, axis=1)[:, ends - 1]
        return self._outcome(estimate, variance, rss, ends, np.arange(1, len(ends) + 1), is_classical=True)

    def _steps(self, cross: Floats, block: Floats) -> Floats:
        """Estimate, variance and RSS after each row: one Cholesky factor of I - H serves every first few."""
        inverse, fitted, pulled, estimate, variance, rss = self._solve(cross)
        basis = block[:, self.left]
        try:
            root = np.linalg.cholesky((1 + _ALONE / 100) * np.eye(len(block)) - basis @ inverse @ basis.T)
        except np.linalg.LinAlgError:
            return np.full((3, len(block)), np.nan)
        pull, residual = np.linalg.solve(root, np.column_stack([basis @ pulled, block @ fitted])).T
        changes = np.cumsum([-pull * residual, pull * pull, -residual * residual], axis=1)
        found = np.array([[estimate], [variance], [rss]]) + changes
        return np.where(found[1] < self._variance / _ALONE, found, np.nan)

    def _instrumented_steps(self, cross: Floats, block: Floats) -> Floats:
        return np.array(self._solve(cross - np.cumsum(block[:, :, None] * block[:, None, :], axis=0))[3:])

    def by_unit(self, values: Floats) -> Floats:
        return values if self.unit is None else np.asarray(np.bincount(self.unit, values), np.float64)

    def _solve(self, cross: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats, Floats]:
        """From the cross-products of the rows that stay, or a stack of them."""
        left, direction = self.left, self.fit.direction
        gram = cross[..., left, self.right] + _RIDGE * np.eye(len(direction))
        inverse = np.asarray(np.linalg.inv(gram), np.float64)
        fitted: Floats = np.zeros(cross.shape[:-1])
        fitted[..., self.right], fitted[..., -1] = -(inverse @ cross[..., left, -1:])[..., 0], 1
        pulled = direction @ inverse
        estimate = self.fit.estimate - fitted[..., self.right] @ direction
        variance, rss = _form(cross[..., left, left], pulled), _form(cross, fitted)
        # The coefficient itself has gone if only the ridge holds it.
        is_held = (np.abs(pulled @ direction) < self._variance / _ALONE) & (variance > 0)
        return (
            inverse,
            fitted,
            pulled,
            np.where(is_held, estimate, np.nan),
            np.where(is_held, variance, np.nan),
            rss,
        )

    def _outcome(
        self,
        estimate: Floats,
        variance: Floats,
        squares: Floats,
        rows: Floats | Integers,
        units: Floats | Integers,
        *,
        is_classical: bool = False,
    ) -> Outcome:
        """`squares` is the residual sum of squares, or the sandwich as a share of what it was."""
        fit, rss = self.fit, self.cross[-1, -1] or np.nan
        df_residual = np.where(rows < fit.df_residual, fit.df_residual - rows, np.nan)
        if fit.errors == "known":
            growth = variance / self._variance
        elif is_classical or not self.sandwich:
            growth = variance / self._variance * squares / rss * fit.df_residual / df_residual
        elif fit.errors == "sandwich" and not fit.clusters:
            growth = squares * fit.df_residual / df_residual * (1 - rows / len(fit.residual))
        else:
            growth = squares
        df = fit.df - (units * bool(self.sandwich and self.sandwich.loses_clusters) if fit.clusters else rows)
        return Outcome(
            estimate,
            fit.std_error * np.sqrt(np.where(growth > 0, growth, np.nan)),
            variance,
            np.asarray(df, float),
        )


def without_each(fit: Linearised, work: Work) -> tuple[Outcome, Outcome]:
    """The fit as it is, and without each unit alone. Plain rows go in runs, which stay in the cache."""
    is_plain = fit.groups is None and fit.predictors is None and fit.errors in ("classical", "known")
    size = _RUN_ROWS if is_plain else fit.units
    each = np.empty((len(Outcome._fields), fit.units))
    for start in range(0, fit.units, size):
        pool = Pool(fit, np.arange(start, min(start + size, fit.units)), work)
        now, each[:, start : start + size] = pool.outcomes(np.zeros(len(pool.units), bool))
    return now, Outcome(*each)


class _Sandwich:
    """The sum of the clusters' squared scores. Rows outside the pool keep the scores that they began with."""

    def __init__(self, fit: Linearised, rows: Integers, unit: Integers | None) -> None:
        self.is_hc3 = fit.errors == "hc3"
        scores = self._adjusted(fit.basis @ fit.direction * fit.residual, fit.leverage)
        self.ways, self.whole, self.outside = [], 0.0, 0.0
        self.loses_clusters = any(np.all(codes == fit.groups) for codes in fit.clusters if unit is not None)
        for codes in fit.clusters or [np.arange(len(scores))]:
            sums = np.bincount(codes, scores)
            seen, cluster = np.unique(codes[rows], return_inverse=True)
            # A cell is the part of one unit that lies in one cluster.
            own = np.arange(len(cluster)) if unit is None else unit
            cells, cell = np.unique(own.astype(np.int64) * len(seen) + cluster, return_inverse=True)
            rest = sums[seen] - np.bincount(cluster, scores[rows])
            self.ways.append((cluster, rest, cell, *np.array(np.divmod(cells, len(seen)), np.intp)))
            self.whole += float(sums @ sums)
            self.outside += float(sums @ sums - sums[seen] @ sums[seen])

    def _adjusted(self, scores: Floats, leverage: Floats) -> Floats:
        return scores / np.maximum(1 - leverage, _ALONE) if self.is_hc3 else scores

    def variances(self, scores: Floats, leverage: Floats, sign: Floats) -> tuple[Floats, Floats]:
        """As shares of the first: now, and with each unit's own scores taken out or put back."""
        scores = self._adjusted(scores, sign * leverage * (sign > 0))
        now, change = self.outside, np.zeros(1)
        for cluster, rest, cell, cell_unit, cell_cluster in self.ways:
            sums, moves = rest + np.bincount(cluster, scores * (sign > 0)), np.bincount(cell, sign * scores)
            now += float(sums @ sums)
            change = change + np.bincount(cell_unit, moves * (moves - 2 * sums[cell_cluster]))
        # Scores that cancel within every cluster give nothing to forecast by.
        whole = self.whole or np.nan
        return np.asarray(now) / whole, (now + change) / whole


def _form(matrix: Floats, vector: Floats) -> Floats:
    return np.asarray(((matrix @ vector[..., None])[..., 0] * vector).sum(axis=-1))


def _sums_before(values: Floats, codes: Integers) -> Floats:
    """For each row, the sum of the earlier rows that have its code."""
    order = np.argsort(codes, kind="stable")
    running = np.cumsum(values[order], axis=0) - values[order]
    sums = np.empty_like(running)
    sums[order] = running - running[np.searchsorted(codes[order], codes[order])]
    return sums
