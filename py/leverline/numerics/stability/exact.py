"""The exact answer on small problems, by branch and bound over a stack of fits at a time.

A node has removed some units, promised to keep others, and must still remove a number of the free ones.
Each node is fitted afresh from the data, so that rounding does not build up down the tree.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.numerics.factorise import middle, triangle
from leverline.numerics.stability.claims import ROUNDING, Claim, Claimant
from leverline.numerics.stability.goal import TIE, Goal
from leverline.numerics.stability.regression import Regression
from leverline.numerics.stability.work import Work, cost

# A column with less than this share left after the earlier ones depends on them. From there up to the
# second share, a node is in doubt: it is never pruned, and only a true refit decides it.
_DEPENDENT, _INDEPENDENT = 1e-14, 1e-5
_KNOTS = np.linspace(0, 1, 13)[:, None]
_STACK_CELLS = 2**15
_FEWEST_NODES = 300


def is_affordable(regression: Regression, steps: float) -> bool:
    """Whether so many steps pay for enough nodes to be worth starting."""
    width: int = regression.matrix.shape[1] + sum(int(codes.max()) + 1 for codes in regression.absorbed)
    rows = min(len(regression.u), regression.units * (width + 2))
    return len(regression.u) * width**2 + _FEWEST_NODES * cost(0, 0, 16 * rows * (width**2 + 40)) < steps


@dataclass(frozen=True, eq=False)
class _Fits:
    basis: Floats
    """Nodes x columns x rows. A dependent column is 0."""
    residuals: list[Floats]
    """u, v, and s if there is an instrument."""
    df: Integers
    least_left: Floats


class Tree:
    """All the sets of one size. `confirm` says by a true refit whether removing some units meets the goal."""

    def __init__(self, regression: Regression, goal: Goal, confirm: Callable[[Integers], bool]) -> None:
        self.goal, self.confirm = goal, confirm
        self.df_doubt = regression.df_doubt if goal.kind == "lose" else 0
        is_instrumented = regression.instrumented is not None
        own = [regression.matrix[:, regression.index], regression.response, regression.instrumented]
        table = np.column_stack([*regression.others(), *(column for column in own if column is not None)])
        self.outcomes = 2 + is_instrumented
        if regression.has_constant:
            table = np.column_stack([np.ones(len(table)), table - middle(table)])
        is_used = table.any(axis=0) | (np.arange(table.shape[1], 0, -1) <= self.outcomes)
        table = table[:, is_used] * np.sqrt(regression.weights)[:, None]

        self.sizes = np.ones(len(table), np.intp)
        self.unit = np.arange(len(table))
        if regression.groups is not None:
            # A group's triangular factor stands for its rows in every fit.
            self.sizes = np.bincount(regression.groups)
            blocks = np.split(table[np.argsort(regression.groups)], np.cumsum(self.sizes)[:-1])
            blocks = [triangle(own.T) if len(own) > own.shape[1] else own for own in blocks]
            table, self.unit = np.vstack(blocks), np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
        self.columns, self.starts = table.T, np.searchsorted(self.unit, np.arange(len(self.sizes)))
        self.is_sound = self._fit(np.ones((1, len(self.sizes)), bool)).df[0] == regression.df
        """False if columns are so nearly dependent that this method counts them differently from the fit."""

    def find(self, size: int, work: Work) -> Integers | None:
        """A set of exactly `size` units that meets the goal, or None if there is none."""
        everything = np.ones((1, len(self.sizes)), bool)
        stack, most = [(everything, everything)], max(_STACK_CELLS // len(self.unit), 1)
        while stack:
            present, free = stack.pop()
            if len(present) > most:
                stack.append((present[most:], free[most:]))
                present, free = present[:most], free[:most]
            width, cells = len(self.columns), len(present) * len(self.unit)
            work.spend(20 * width + (700 if self.goal.kind == "gain" else 220), cells, 16 * cells * width**2)
            fits, to_go = self._fit(present), size - (~present).sum(axis=1)
            for leaf in present[(to_go == 0) & self._may_meet_goal(fits)]:
                if self.confirm(np.flatnonzero(~leaf)):
                    return np.flatnonzero(~leaf)
            is_safe, branch = self._bound(fits, free, to_go)
            is_open = (to_go > 0) & ~is_safe
            if is_open.any():
                stack.append(_children(present[is_open], free[is_open], to_go[is_open], branch[is_open]))
        return None

    def _by_unit(self, values: Floats) -> Floats:
        return values if len(self.unit) == len(self.starts) else np.add.reduceat(values, self.starts, axis=-1)

    def _fit(self, present: Mask) -> _Fits:
        """Gram-Schmidt, twice over, on the rows of the units that are present."""
        table = self.columns * present[:, None, self.unit]
        p, least_left = len(self.columns) - self.outcomes, np.ones(len(present))
        for index in range(len(self.columns)):
            column, earlier = table[:, index], table[:, : min(index, p)]
            before = _length(column)
            for _ in range(2 if index else 0):
                column -= np.einsum("nc,ncr->nr", np.einsum("ncr,nr->nc", earlier, column), earlier)
            length = _length(column)
            is_left = length > _DEPENDENT * before
            least_left = np.minimum(
                least_left, np.divide(length, before, np.ones_like(length), where=is_left)
            )
            column *= np.divide(1, length if index < p else 1, np.zeros_like(length), where=is_left)[:, None]
        df = present @ self.sizes - table[:, :p].any(axis=2).sum(axis=1) - 1
        return _Fits(table[:, :p], list(table[:, p:].swapaxes(0, 1)), df, least_left)

    def _may_meet_goal(self, fits: _Fits) -> Mask:
        u, v, s = fits.residuals[0], fits.residuals[1], fits.residuals[2 if self.outcomes == 3 else 0]
        product, lengths = (u * v).sum(axis=1), _length(u) * _length(v)
        error = _DEPENDENT / fits.least_left
        if self.goal.kind == "sign":
            precision = (u * s).sum(axis=1)
            excess = product * np.sign(precision * self.goal.start) + TIE * np.abs(
                self.goal.start * precision
            )
            is_near = (excess < error * lengths) | (np.abs(precision) < error * _length(u) * _length(s))
        else:
            excess = np.abs(product) - self._critical(fits.df) * lengths
            is_near = (excess if self.goal.kind == "lose" else -excess) < (error + ROUNDING) * lengths
            is_near &= fits.df > 0
        return np.asarray(is_near | (fits.least_left < _INDEPENDENT))

    def _critical(self, df: Integers) -> Floats:
        values, places = np.unique(np.maximum(df - self.df_doubt, 1), return_inverse=True)
        return np.array([self.goal.critical_correlation(each) for each in values.tolist()])[places]

    def _bound(self, fits: _Fits, free: Mask, to_go: Integers) -> tuple[Mask, Integers]:
        """Whether no leaf under each node can meet the goal, and the free unit that most threatens to."""
        # While the leverages removed sum to less than 1 no rank is lost, so each row takes one df.
        fewest = self.goal.kind == "lose"
        df = fits.df - (_top_sum(self.sizes.astype(float), free, to_go).astype(np.intp) if fewest else to_go)
        critical = self._critical(df)[:, None] if self.goal.kind != "sign" else np.zeros(1)
        u, v, *instrumented = fits.residuals
        claimant = Claimant(to_go, self._by_unit, focus=0.25, most_chords=3)
        claims = claimant.against(self.goal, u, v, instrumented[0] if instrumented else None, critical)
        leverage = self._by_unit(np.einsum("ncr,ncr->nr", fits.basis, fits.basis))
        room = 1 - ROUNDING - _top_sum(leverage, free, to_go)
        is_safe = (room > 1e-3) & (fits.least_left >= _INDEPENDENT)
        threat = leverage + self._by_unit(np.abs(u * v)) / (_length(u) * _length(v) + 1e-300)[:, None]
        for claim in claims:
            nodes = np.flatnonzero(is_safe)
            own = Claim(claim.w[nodes], claim.d[nodes])
            is_safe[nodes], threat[nodes] = self._holds(
                own, fits.basis[nodes], leverage[nodes], room[nodes], free[nodes], to_go[nodes]
            )
        return is_safe, np.where(free, threat, -np.inf).argmax(axis=1)

    def _holds(
        self, claim: Claim, basis: Floats, leverage: Floats, room: Floats, free: Mask, to_go: Integers
    ) -> tuple[Mask, Floats]:
        """The spheres again, with each unit at its worst. With one other column, a sphere is two points."""
        w, d = claim.w, claim.d
        pulls = self._by_unit(basis * w[:, None])
        is_signed = basis.shape[1] == 1
        pull = pulls[:, 0] if is_signed else np.sqrt(np.einsum("ncr,ncr->nr", pulls, pulls))
        high = np.maximum(_top_sum(pull, free, to_go), 0) / room
        low = -np.maximum(_top_sum(-pull, free, to_go), 0) / room if is_signed else np.zeros_like(high)
        radii = (low + _KNOTS * (high - low))[:, :, None]
        scores = self._by_unit(w * w - d * d) + radii * (2 * pull + radii * leverage)
        gap = (1 - ROUNDING) * (_length(w) ** 2 + radii[:, :, 0] ** 2) - (1 + ROUNDING) * _length(d) ** 2
        margins = gap - _top_sum(scores, free, to_go)
        covers = np.sqrt(np.maximum(margins, 0))
        is_covered = covers[1:] + covers[:-1] > np.diff(radii[:, :, 0], axis=0)
        holds = np.asarray((margins > 0).all(axis=0) & is_covered.all(axis=0))
        return holds, scores[margins.argmin(axis=0), np.arange(len(w))]


def _children(present: Mask, free: Mask, to_go: Integers, branch: Integers) -> tuple[Mask, Mask]:
    """Each node without its branching unit; and, where enough others are free, with it for good."""
    is_other = np.arange(free.shape[1]) != branch[:, None]
    free = free & is_other
    can_keep = free.sum(axis=1) >= to_go
    return np.vstack([present & is_other, present[can_keep]]), np.vstack([free, free[can_keep]])


def _top_sum(values: Floats, free: Mask, count: Integers) -> Floats:
    """For each node, the sum of the `count` largest values among its free units."""
    ordered = np.sort(np.where(free, values, -np.inf))
    is_top = np.arange(free.shape[1], 0, -1) <= count[:, None]
    return np.asarray(np.where(is_top, ordered, 0).sum(axis=-1))


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("nr,nr->n", vectors, vectors)))
