"""A model matrix that is mostly dummies, stored without its zeros.

A category takes one place and one value for each row, however many levels it has, so a fit costs n + p³
where the full array would cost n p². Any part that is asked for by index comes back as a plain array.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from leverline.arrays import Floats, Integers, Mask, NDArray
from leverline.errors import LimitError
from leverline.numerics.factorise import blocks, cholesky_root, middle

Matrix: TypeAlias = "Floats | SparseMatrix"
_Rows: TypeAlias = "slice | Integers | Mask"
MOST_CELLS = 100_000_000
# Cross-products alone give the leverages ten digits up to this variance inflation.
_MOST_INFLATION = 1e6


class _ArrayLike(ABC):
    """Products keep it sparse. Any other arithmetic in NumPy works on the full array."""

    @abstractmethod
    def __rmatmul__(self, left: Floats) -> Floats: ...

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.matmul and inputs[1] is self:
            return self.__rmatmul__(inputs[0])
        return getattr(ufunc, method)(*map(np.asarray, inputs), **options)


@dataclass(frozen=True, eq=False, repr=False)
class SparseMatrix(_ArrayLike):
    """n x `width`; or, with `times`, that multiplied by it. Arrays have a last axis of length n."""

    width: int
    full_places: Integers
    full: Floats
    """The columns that are stored whole."""
    places: Integers
    values: Floats
    """For each category, the column of each row's entry, and the entry. It is 0 at a reference level."""
    times: Floats | None = None

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width if self.times is None else self.times.shape[1]

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def T(self) -> "SparseColumns":
        return SparseColumns(self)

    def __matmul__(self, right: Floats) -> Floats:
        _check_cells(len(self), right[0].size)
        right = right if self.times is None else self.times @ right
        product: Floats = self.full.T @ right[self.full_places]
        for places, values in zip(self.places, self.values, strict=True):
            entries = right.take(places, axis=0)
            product += np.multiply(entries.T, values, out=entries.T).T
        return product

    def __rmatmul__(self, left: Floats) -> Floats:
        if left.ndim > 1:
            return np.array([own @ self for own in left]).reshape(*left.shape[:-1], self.shape[1])
        product = np.zeros(self.width)
        product[self.full_places] = self.full @ left
        for places, values in zip(self.places, self.values, strict=True):
            product += np.bincount(places, values * left, self.width)
        return product if self.times is None else product @ self.times

    def __getitem__(self, key: "int | _Rows | tuple[_Rows, Any]") -> Floats:
        if isinstance(key, int | np.integer):
            return np.asarray(self[np.array([key])][0])
        if not isinstance(key, tuple):
            return np.asarray(self.take(key))
        rows, columns = key
        chosen = np.arange(self.shape[1])[columns]
        part = np.asarray(self.take(rows).select(np.atleast_1d(chosen)))
        return part if chosen.ndim else part[:, 0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        if self.times is not None:
            return replace(self, times=None) @ self.times
        _check_cells(*self.shape)
        columns, rows = np.zeros((self.width, len(self))), np.arange(len(self))
        columns[self.full_places] = self.full
        for places, values in zip(self.places, self.values, strict=True):
            columns[places[values != 0], rows[values != 0]] = values[values != 0]
        return columns.T

    def take(self, rows: _Rows) -> "SparseMatrix":
        def part(array: NDArray[Any]) -> NDArray[Any]:
            if isinstance(rows, slice):
                return array[:, rows]
            return array.compress(rows, axis=1) if rows.dtype == bool else array.take(rows, axis=1)

        return replace(self, full=part(self.full), places=part(self.places), values=part(self.values))

    def select(self, columns: Integers) -> "SparseMatrix":
        """These distinct columns, in this order."""
        if self.times is not None:
            return replace(self, times=self.times[:, columns])
        moved = np.full(self.width, -1)
        moved[columns] = np.arange(len(columns))
        full_places, places = moved[self.full_places], moved[self.places]
        is_full, is_used = full_places >= 0, (places >= 0).any(axis=1)
        values = np.where(places >= 0, self.values, 0)[is_used]
        return SparseMatrix(
            len(columns), full_places[is_full], self.full[is_full], np.maximum(places[is_used], 0), values
        )

    def turned(self, right: Floats) -> "SparseMatrix":
        """The product with `right`, not yet worked out."""
        return replace(self, times=right if self.times is None else self.times @ right)

    def scaled(self, by_row: Floats) -> "SparseMatrix":
        return replace(self, full=self.full * by_row, values=self.values * by_row)

    def shifted(self, shift: Floats) -> "SparseMatrix":
        """Less a number from each column, which must be 0 for the dummies."""
        return replace(self, full=self.full - shift[self.full_places, None])

    def centred(self, *, has_intercept: bool) -> tuple["SparseMatrix", Floats]:
        """With each full column moved to its middle, and the shifts. No intercept, no shift."""
        shift = np.zeros(self.width)
        if has_intercept:
            shift[self.full_places[1:]] = middle(self.full[1:].T)
        return self.shifted(shift), shift

    def orthonormalised(self) -> tuple["SparseMatrix", Floats, float] | None:
        """Q, R⁻¹ and the largest variance inflation. None if cross-products would lose too many digits."""
        found = cholesky_root(self.gram())
        return (self.turned(found[0]), *found) if found and found[1] < _MOST_INFLATION else None

    def gram(self, weights: Floats | float = 1.0) -> Floats:
        """X'WX"""
        width, half = self.width, np.zeros((self.width, self.width))
        half[np.ix_(self.full_places, self.full_places)] = (self.full * weights) @ self.full.T / 2
        for slot, (places, values) in enumerate(zip(self.places, self.values, strict=True)):
            weighted = values * weights
            half.flat[:: width + 1] += np.bincount(places, weighted * values, width) / 2
            for place, column in zip(self.full_places, self.full, strict=True):
                half[place] += np.bincount(places, weighted * column, width)
            for other_places, others in zip(self.places[:slot], self.values[:slot], strict=True):
                np.add.at(half.reshape(-1), places * width + other_places, weighted * others)
        return half + half.T if self.times is None else self.times.T @ (half + half.T) @ self.times

    def squared_lengths(self) -> Floats:
        """Of the rows. For an orthonormal basis they are the leverages."""
        if self.times is None:
            return np.asarray(np.square(self.full).sum(axis=0) + np.square(self.values).sum(axis=0))
        form = self.times @ self.times.T
        among_full = form[np.ix_(self.full_places, self.full_places)] @ self.full
        lengths: Floats = np.einsum("ji,ji->i", among_full, self.full)
        for places, values in zip(self.places, self.values, strict=True):
            beside_full = np.einsum("ji,ji->i", form[self.full_places].take(places, axis=1), self.full)
            lengths += values * (2 * beside_full + (form[places, self.places] * self.values).sum(axis=0))
        return lengths


@dataclass(frozen=True, eq=False, repr=False)
class SparseColumns(_ArrayLike):
    """The transpose: p x n, with a row for each column."""

    T: SparseMatrix

    def __len__(self) -> int:
        return self.T.shape[1]

    @property
    def shape(self) -> tuple[int, int]:
        return self.T.shape[::-1]

    def __getitem__(self, columns: int | list[int]) -> Floats:
        return self.T[:, columns].T

    def __iter__(self) -> Iterator[Floats]:
        return (self[column] for column in range(len(self)))

    def __matmul__(self, right: Floats) -> Floats:
        return (right.T @ self.T).T

    def __rmatmul__(self, left: Floats) -> Floats:
        return (self.T @ left.reshape(-1, len(self)).T).T.reshape(*left.shape[:-1], len(self.T))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.T).T


def _check_cells(n: int, p: int) -> None:
    if n * p > MOST_CELLS:
        raise LimitError(
            f"This needs all {n:,} rows by {p:,} model columns at once, which is past the limit on matrix "
            f"cells, {MOST_CELLS:,}. Absorb the large categories, as in y ~ x | firm, or use fewer rows."
        )


def group_sums(matrix: Matrix, weights: Floats, codes: Integers) -> Floats:
    """Columns x groups: the weighted sum of each group's rows."""
    if isinstance(matrix, np.ndarray):
        return np.array([np.bincount(codes, column * weights) for column in matrix.T], float)
    _check_cells(count := int(codes.max()) + 1, matrix.width)
    sums = np.zeros((matrix.width, count))
    for place, column in zip(matrix.full_places, matrix.full, strict=True):
        sums[place] = np.bincount(codes, column * weights)
    for places, values in zip(matrix.places, matrix.values, strict=True):
        np.add.at(sums.reshape(-1), places * count + codes, values * weights)
    return sums if matrix.times is None else matrix.times.T @ sums


def product_blocks(matrix: Matrix, right: Floats) -> Iterator[tuple[slice, Floats]]:
    """matrix @ right, a run of rows at a time."""
    if isinstance(matrix, np.ndarray):
        return ((block, (right.T @ matrix[block].T).T) for block in blocks(*matrix.shape))
    product = matrix.turned(right)
    return ((block, np.asarray(product.take(block))) for block in blocks(*product.shape))


def working_shape(matrix: Matrix) -> tuple[int, int]:
    """The shape of a full array that would cost about as much to fit."""
    n, p = matrix.shape
    if isinstance(matrix, np.ndarray):
        return n, p
    return n, min(len(matrix.full) + 4 * len(matrix.values) + math.isqrt(p**3 // (2 * n)), p)


def undefined_at(matrix: Matrix, rows: Mask) -> Matrix:
    """With NaN in these rows. An array is changed in place."""
    if isinstance(matrix, SparseMatrix):
        return matrix.scaled(np.where(rows, np.nan, 1))
    matrix[rows] = np.nan
    return matrix
