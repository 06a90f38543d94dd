"""Least squares without each group of rows in turn, by one downdate for each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.numerics.deletion import TRUSTED
from leverline.numerics.matrix import take_rows

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix

_BLOCK_CELLS = 2**17
_NOTHING_LEFT = 1e-11


@dataclass(frozen=True, eq=False)
class GroupDeletion:
    """`dfbeta` is groups x coefficients: with the group less without it; NaN where it needs the group."""

    dfbeta: Floats
    is_exact: Mask


def delete_each_group(
    basis: "Matrix",
    residual: Floats,
    root: Floats,
    codes: Integers,
    count: int,
    *,
    is_exact: bool,
    levels: Integers | None = None,
) -> GroupDeletion:
    """`root` turns coefficients of the orthonormal `basis` into the model's.

    Where a group holds nearly all that is known in some direction the downdate has lost its digits, and the
    result is not exact. Where it holds all, the coefficients that rest on that direction are NaN. That is
    no loss of digits for as many directions as the group has `levels` to itself.
    """
    width = basis.shape[1]
    sizes = np.bincount(codes, minlength=count)
    # NumPy sorts short integers by radix.
    order, ends = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable"), np.cumsum(sizes)
    dfbeta, is_trusted = np.zeros((count, len(root))), np.full(count, is_exact)
    for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
        alike, batch = np.flatnonzero(sizes == size), _BLOCK_CELLS // (width * size) + 1
        for groups in np.split(alike, range(batch, len(alike), batch)):
            rows = order[ends[groups, None] - size + np.arange(size)]
            own = np.asarray(take_rows(basis, rows.ravel())).T.reshape(width, *rows.shape).transpose(1, 0, 2)
            spare = np.zeros(len(groups), np.intp) if levels is None else levels[groups]
            dfbeta[groups], least = _downdates(own, residual[rows][..., None], root, spare)
            is_trusted[groups] &= least > TRUSTED
    return GroupDeletion(dfbeta, is_trusted)


def _downdates(own: Floats, residual: Floats, root: Floats, spare: Integers) -> tuple[Floats, Floats]:
    """For a stack of groups, as columns x rows: each one's change, and the least that it leaves known."""
    spans = None
    if own.shape[2] < own.shape[1]:
        # Fewer rows than columns span few directions, and the others do not change.
        spans, own = map(np.asarray, np.linalg.qr(own))
    gram, score = own @ own.transpose(0, 2, 1), own @ residual
    left, least = np.eye(gram.shape[1]) - gram, np.ones(len(own))
    is_small = np.trace(gram, axis1=1, axis2=2) < 1 - TRUSTED
    moves, lost = np.empty(score.shape), {}
    moves[is_small] = np.linalg.solve(left[is_small], score[is_small])
    for place in np.flatnonzero(~is_small):
        shares, axes = np.linalg.eigh(left[place])
        is_level = (np.arange(len(shares)) < spare[place]) & (shares < TRUSTED**2)
        is_known = (shares > _NOTHING_LEFT) & ~is_level
        moves[place] = axes[:, is_known] / shares[is_known] @ (axes[:, is_known].T @ score[place])
        lost[place], least[place] = axes[:, ~is_known], shares[~is_level].min(initial=1)
    changes = (moves if spans is None else spans @ moves)[..., 0] @ root.T
    lengths = np.linalg.norm(root, axis=1)
    for place, axes in lost.items():
        reach = np.linalg.norm(root @ (axes if spans is None else spans[place] @ axes), axis=1)
        changes[place, reach > 1e-6 * lengths] = np.nan
    return changes, least
