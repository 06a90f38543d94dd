"""Which columns are determined by earlier ones, and which rows a model cannot do without.

A column is dependent when what is left of it, after the earlier columns, is no more than the rounding
in the numbers that went into it. That keeps a tenth-degree polynomial, and drops x3 = x1 + x2.
"""

from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Floats, Integers, Mask, all_but
from leverline.numerics.factorise import centred_columns, cholesky_root, middle, triangle
from leverline.numerics.matrix import take_rows

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix, SparseMatrix

# Leftovers count as rounding below these shares of the terms' spread, and of their distance from zero.
_OF_SPREAD = 1e-11
_OF_OFFSET = 4e-15
_SAMPLE_ROWS = 2048


def dependent_columns(matrix: "Matrix", *, has_intercept: bool) -> dict[int, Floats]:
    """Each column that earlier columns determine, with the p multipliers that rebuild it from them."""
    n, p = matrix.shape
    if n == 0:
        return {index: np.zeros(p) for index in range(p)}
    if isinstance(matrix, np.ndarray):
        dependent, shift = _by_reflections(matrix, has_intercept)
    else:
        centred, shift = matrix.centred(has_intercept=has_intercept)
        found = _by_cross_products(centred, shift)
        dependent, shift = (
            _by_reflections(np.asarray(matrix), has_intercept) if found is None else (found, shift)
        )
    if has_intercept:
        for index, multipliers in dependent.items():
            constant = multipliers[0] + shift[index] - shift @ multipliers
            size = abs(multipliers[0]) + abs(shift[index]) + np.abs(shift) @ np.abs(multipliers)
            multipliers[0] = constant if abs(constant) > _OF_SPREAD * size else 0
    return dependent


def independent_columns(matrix: "Matrix", *, has_intercept: bool) -> list[int]:
    """The columns to keep, so that the matrix has full rank."""
    dependent = dependent_columns(matrix, has_intercept=has_intercept)
    return [index for index in range(matrix.shape[1]) if index not in dependent]


def indispensable(matrix: "Matrix", suspects: Integers, *, has_intercept: bool) -> Mask:
    """Which suspect rows have leverage exactly 1: without any one of them the matrix loses rank.

    One factorisation serves them all, so hundreds of one-row categories cost no more than one.
    """
    lost = dependent_columns(
        take_rows(matrix, np.flatnonzero(all_but(suspects, len(matrix)))), has_intercept=has_intercept
    )
    if len(lost) == 0 or len(lost) >= len(suspects):
        return np.full(len(suspects), bool(lost))
    # Only the suspects see these directions. A row is indispensable if it has one to itself.
    directions = (np.eye(matrix.shape[1])[list(lost)] - np.array(list(lost.values()))).T
    seen = matrix[suspects] @ directions
    seen[np.abs(seen) <= _OF_SPREAD * (np.abs(matrix[suspects]) @ np.abs(directions))] = 0
    for axis in (0, 1):
        largest = np.abs(seen).max(axis=axis, keepdims=True)
        seen /= np.where(largest > 0, largest, 1)
    basis = np.linalg.qr(seen)[0]
    alone: Mask = (basis * basis).sum(axis=1) > 1 - 1e-12
    return alone


def _by_reflections(matrix: Floats, has_intercept: bool) -> tuple[dict[int, Floats], Floats]:
    """The dependences among the centred columns, and their shifts."""
    n, p = matrix.shape
    # Columns that are independent on some of the rows are independent on all.
    stride = n // max(_SAMPLE_ROWS, 8 * p)
    for rows in [matrix[::stride], matrix] if stride > 3 else [matrix]:
        columns, shift = centred_columns(rows, has_intercept=has_intercept)
        if _clear_root(columns @ columns.T, shift, len(rows)) is not None:
            return {}, shift
    columns /= _row_scale(columns)
    upper = triangle(columns)
    rounding = _OF_SPREAD * np.linalg.norm(upper, axis=0) + _OF_OFFSET * np.abs(shift * upper[0, 0])
    return _sweep(upper, rounding), shift


def _by_cross_products(centred: "SparseMatrix", shift: Floats) -> dict[int, Floats] | None:
    """Small pivots propose the dependent columns, and their own leftovers must confirm it. Otherwise None."""
    n, p = centred.shape
    if _clear_root(centred.gram(), shift, n) is not None:
        return {}
    centred = centred.scaled(1 / _row_scale(centred.full))
    gram = centred.gram()
    lengths = np.sqrt(gram.diagonal())
    unit = np.where(lengths > 0, lengths, 1)
    try:
        is_kept = np.linalg.cholesky(gram / unit / unit[:, None] + 1e-12 * np.eye(p)).diagonal() > 1e-3
    except np.linalg.LinAlgError:
        return None
    if not is_kept.any() or (root := _clear_root(gram[is_kept][:, is_kept], shift[is_kept], n)) is None:
        return None
    inverse = np.zeros((p, p))
    inverse[np.ix_(is_kept, is_kept)] = root @ root.T
    rounding, dependent = _OF_SPREAD * lengths + _OF_OFFSET * np.abs(shift) * lengths[0], {}
    for index in np.flatnonzero(~is_kept).tolist():
        if not lengths[index]:
            dependent[index] = np.zeros(p)
            continue
        column, multipliers = centred[:, index], inverse @ gram[index]
        multipliers += inverse @ ((column - centred @ multipliers) @ centred)
        noise = rounding[index] + np.abs(multipliers) @ rounding
        if np.linalg.norm(column - centred @ multipliers) > noise:
            return None
        dependent[index] = np.where(np.abs(multipliers) * lengths <= noise, 0, multipliers)
    return None if any(own[index:].any() for index, own in dependent.items()) else dependent


def _clear_root(gram: Floats, shift: Floats, n: int) -> Floats | None:
    """R⁻¹, if the columns are clearly independent."""
    found = cholesky_root(gram)
    return (
        found[0] if found and (np.abs(shift) @ np.abs(found[0])).max() * n**0.5 * _OF_OFFSET < 0.01 else None
    )


def _row_scale(columns: Floats) -> Floats:
    """Dividing rows changes no rank, and stops one row of huge filler codes making columns look alike."""
    scale = np.ones(columns.shape[1])
    for column in columns:
        size = np.abs(column)
        nonzero = size[size > 0]
        if len(nonzero):
            np.maximum(scale, size / (1e3 * middle(nonzero)), out=scale)
    return scale


def _sweep(upper: Floats, rounding: Floats) -> dict[int, Floats]:
    """Gram-Schmidt, twice over, through the columns of R in order, passing over the dependent ones."""
    p = len(upper)
    basis, recipes = np.zeros((p, p)), np.zeros((p, p))
    lengths = np.linalg.norm(upper, axis=0)
    dependent: dict[int, Floats] = {}
    for index in range(p):
        earlier = basis[:index]
        shares = earlier @ upper[:, index]
        left = upper[:, index] - shares @ earlier
        left -= (earlier @ left) @ earlier
        multipliers = shares @ recipes[:index]
        noise = rounding[index] + np.abs(multipliers) @ rounding
        length = np.linalg.norm(left)
        if length <= noise:
            multipliers[np.abs(multipliers) * lengths <= noise] = 0
            dependent[index] = multipliers
        else:
            multipliers[index] = -1
            basis[index], recipes[index] = left / length, -multipliers / length
    return dependent
