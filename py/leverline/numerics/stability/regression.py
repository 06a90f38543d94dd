"""One coefficient of a least-squares fit, as the proofs see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.errors import ModelError
from leverline.numerics.factorise import middle, orthonormalise
from leverline.numerics.matrix import take_columns
from leverline.numerics.rank import independent_columns
from leverline.numerics.sparse import Matrix
from leverline.numerics.stability.levels import Levels, crossed, only
from leverline.numerics.stability.work import Work, cost

# A level is rare if it has no more than this many rows for each row that may be removed.
RARE = 2
# An outlying row has this many times the mean leverage.
_OUTLYING = 10
_SAMPLE_ROWS = 30_000
_MOST_DUMMY_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Regression:
    """The coefficient of column `index` is u'v / u's, where s is u unless that column is an instrument.

    u, v and s are the weighted residuals of the column, the response and the instrumented predictor on the
    other columns and the absorbed factors. `leverage` is from those others alone. Weights are positive.
    """

    matrix: Matrix
    index: int
    response: Floats
    weights: Floats
    has_intercept: bool
    u: Floats
    v: Floats
    leverage: Floats
    df: int
    terms: Sequence[Sequence[int]] = ()
    """The columns of each term, among which categories are looked for."""
    absorbed: Sequence[Integers] = ()
    """The codes of each absorbed factor, from 0."""
    groups: Integers | None = None
    """Codes from 0, if whole groups are removed instead of rows."""
    instrumented: Floats | None = None
    s: Floats | None = None
    kept: Sequence[int] = ()
    """Rows that the bounds may assume are never removed."""

    @cached_property
    def units(self) -> int:
        """How many rows or groups there are to remove."""
        return len(self.u) if self.groups is None else int(self.groups.max()) + 1

    def by_unit(self, values: Floats) -> Floats:
        return values if self.groups is None else np.asarray(np.bincount(self.groups, values), np.float64)

    def most_rows(self, k: int) -> int:
        """The most rows that k units hold."""
        return k if self.groups is None else int(np.sort(np.bincount(self.groups))[::-1][:k].sum())

    @property
    def has_constant(self) -> bool:
        """Whether the other columns can fit a constant."""
        return bool(self.absorbed) or (self.has_intercept and self.index > 0)

    @cached_property
    def factors(self) -> list[Integers]:
        """Level codes of each factor that the other columns fit, the one with most levels first."""
        others = [[column for column in term if column != self.index] for term in self.terms]
        coded = (dummy_codes(self.matrix, own, has_constant=self.has_constant) for own in others)
        found = [codes for codes in coded if codes is not None]
        return sorted([*(codes + 1 for codes in self.absorbed), *found], key=lambda codes: -int(codes.max()))

    def others(self, apart: Integers | None = None) -> Iterator[Floats]:
        """The other columns, unweighted, with dummies for the absorbed factors except the one set `apart`."""
        yield from (self.matrix[:, index] for index in range(self.matrix.shape[1]) if index != self.index)
        for codes in self.absorbed:
            if codes is not apart:
                yield from (1.0 * (codes == level) for level in range(codes.max() + 1))

    @property
    def width(self) -> int:
        """The columns that a fit needs, with the largest absorbed factor set apart."""
        return int(self.matrix.shape[1]) + self.df_doubt

    @property
    def df_doubt(self) -> int:
        """Several absorbed factors may fall into unconnected parts, which a fit's df does not count."""
        return sum(sorted(int(codes.max()) + 1 for codes in self.absorbed)[:-1])

    def splits(self, k: int, work: Work) -> "Iterator[Split]":
        """Ways to set apart what k units might take away whole: rare levels, with and without outlying rows.

        There are none if the remaining columns are too many.
        """
        work.spend(60 * len(self.factors), len(self.u))
        cells = np.zeros(len(self.u), np.intp) if self._largest is None else self._largest + 1
        rows = self.most_rows(k)
        for codes in self.factors:
            finer = crossed(cells, only(codes, np.bincount(codes) <= RARE * rows))
            # Each cell that the model lacks takes about a fifth of a row off the bound.
            if finer.max() <= cells.max() + codes.max() + k:
                cells = finer
        outlying = self._outlying(Levels(cells, self.weights), k)
        for own in [crossed(cells, outlying), cells] if outlying.any() else [cells]:
            if split := self._split(own, work):
                yield split

    @cached_property
    def _largest(self) -> Integers | None:
        return max(self.absorbed, key=np.max, default=None)

    def _split(self, cells: Integers, work: Work) -> "Split | None":
        n, levels = len(cells), Levels(cells, self.weights)
        work.spend(12 * self.width, n)
        if n * self.df_doubt > _MOST_DUMMY_CELLS:
            return None
        # Measured from one of its own rows, a column that is constant within a cell is exactly 0 there.
        firsts, cell, outside = (
            np.unique(cells, return_index=True)[1],
            cells - cells.min(),
            np.flatnonzero(cells == 0),
        )
        kept = []
        for column in self.others(apart=self._largest):
            origins = column[firsts]
            if len(outside):
                origins[0] = middle(column[outside]) if self.has_constant else 0
            if (within := column - origins[cell]).any():
                kept.append(within)
                work.require(cost(0, 0, 8 * n * len(kept) ** 2))
        kept += [1.0 * (cells == 0)] if self.has_constant else []
        work.spend(12 * len(kept), n, 8 * n * len(kept) ** 2)
        root = np.sqrt(self.weights)
        swept = np.array([levels.sweep(root * column) for column in kept]).reshape(-1, n)
        if len(swept):
            swept = swept[independent_columns(swept.T, has_intercept=False)]
        try:
            if len(swept):
                orthonormalise(swept, lambda: None)
        except ModelError:
            return None
        return Split(levels, np.ascontiguousarray(swept.T), list(self.kept))

    def _outlying(self, levels: Levels, k: int) -> Integers:
        """A code of its own for each of a few rows that could hold a direction of the model between them."""
        leverage, codes = self.leverage - levels.share, np.zeros(len(self.u), np.intp)
        leverage[list(self.kept)] = 0
        rows = np.flatnonzero(leverage > max(_OUTLYING * leverage.mean(), min(2 / k, 0.5)))
        rows = rows[np.argsort(-leverage[rows], kind="stable")[: 1 + k // 2]]
        codes[rows] = np.arange(1, len(rows) + 1)
        return codes


@dataclass(frozen=True, eq=False)
class Split:
    """A model that holds the other columns: an intercept for each level, and a basis within them.

    The basis is orthogonal, and no column is longer than 1.
    """

    levels: Levels
    basis: Floats
    kept: list[int]

    @cached_property
    def leverage(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.basis, self.basis))

    @cached_property
    def squared_lengths(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", self.basis, self.basis))

    @cached_property
    def level_leverage(self) -> Floats:
        """Each row's charge for the move of its level's intercept, when the basis moves by a unit length."""
        return self.levels.share * self.levels.largest_leverage(self.basis)

    def stretched(self) -> "Split":
        """The same model with the directions that many rows share shrunk, which shortens each row's swing.

        This is one step of Forster's transform, which would spread the rows' directions evenly.
        """
        if not self.basis.shape[1]:
            return self
        some = slice(None, None, len(self.basis) // _SAMPLE_ROWS + 1)
        crowding, directions = np.linalg.eigh(
            (self.basis[some].T / (self.leverage[some] + 1e-100)) @ self.basis[some]
        )
        scale = np.sqrt(np.clip(crowding[0] / np.maximum(crowding, 1e-100), 0.25, 1))
        return Split(self.levels, self.basis @ (directions * scale), self.kept)

    def residual(self, values: Floats) -> Floats:
        swept = self.levels.sweep(values)
        return swept - self.basis @ (swept @ self.basis / self.squared_lengths)


def dummy_codes(matrix: Matrix, columns: Sequence[int], *, has_constant: bool) -> Integers | None:
    """Level codes, if these columns are one category's dummies. A reference is a level beside a constant."""
    if not columns or not _are_dummies(matrix[:64, list(columns)].T):
        return None
    own = take_columns(matrix, list(columns))
    if not _are_dummies(own.T if isinstance(own, np.ndarray) else np.vstack([own.full, own.values])):
        return None
    return (own @ np.arange(1.0, len(columns) + 1)).astype(np.intp) + has_constant


def _are_dummies(entries: Floats) -> bool:
    return bool(((entries == 0) | (entries == 1)).all() and entries.sum(axis=0).max() <= 1)
