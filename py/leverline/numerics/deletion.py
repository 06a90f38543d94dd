"""What is left when each row is deleted: by closed forms, and by a refit for the rows where they cancel.

1 - h cancels when a row holds nearly all the leverage, and RSS - e²/(1 - h) when it holds nearly all the
error. Leverages sum to p and squared residuals to RSS, so only a few rows can ever need a refit.
"""

import math
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.errors import ModelError
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.matrix import take_rows
from leverline.numerics.rank import indispensable

# A closed form is trusted while its subtraction leaves this share.
TRUSTED = 1e-4


@dataclass(frozen=True)
class Refit:
    """The fit without one row."""

    rss: float
    dfbeta: Floats


@dataclass(frozen=True, eq=False)
class Deletion:
    one_minus_leverage: Floats
    """1 - leverage, with all its digits. NaN where leverage is exactly 1."""
    residual: Floats
    weighted_residual: Floats
    rss_drop: Floats
    """How far the residual sum of squares falls without each row."""
    alone: Integers
    """The rows of leverage exactly 1."""
    refits: dict[int, Refit]


def delete_each(solution: Solution) -> Deletion:
    one_minus_leverage = 1 - solution.leverage
    residual, weighted = solution.residual, solution.weighted_residual
    extreme = np.flatnonzero(one_minus_leverage < TRUSTED)
    one_minus_leverage[extreme] = np.nan
    rss_drop = weighted * weighted
    rss_drop /= one_minus_leverage
    alone: list[int] = []
    doubtful: list[int] = []
    if len(extreme):
        is_alone = _is_alone(solution, extreme)
        alone, doubtful = extreme[is_alone].tolist(), extreme[~is_alone].tolist()
    if solution.df_residual > 1 and not solution.is_exact:
        doubtful += np.flatnonzero(rss_drop > (1 - TRUSTED) * solution.rss).tolist()
    if alone or doubtful:
        residual, weighted = residual.copy(), weighted.copy()
    refits = {}
    for index in doubtful:
        try:
            rest = _without(solution, index)
        except ModelError:
            alone.append(index)
            continue
        weight = 1.0 if solution.weights is None else solution.weights[index]
        coordinates = rest.coordinates(solution.matrix[index])
        miss = 0.0 if solution.is_exact else solution.response[index] - rest.predict(solution.matrix[index])
        one_minus_leverage[index] = 1 / (1 + weight * (coordinates @ coordinates))
        residual[index] = miss * one_minus_leverage[index]
        weighted[index] = residual[index] * weight**0.5
        rss_drop[index] = weight * miss * residual[index]
        refits[index] = Refit(rest.rss, rest.inverse_root @ coordinates * (weight * residual[index]))
    if alone:
        residual[alone] = weighted[alone] = 0
        one_minus_leverage[alone] = rss_drop[alone] = np.nan
    return Deletion(one_minus_leverage, residual, weighted, rss_drop, np.array(alone, dtype=np.intp), refits)


def delete_together(solution: Solution, indices: Integers) -> tuple[Floats, Floats, float] | None:
    """The coefficients, their classical standard errors and sigma without these rows, by a downdate.

    None if the rows hold nearly all of the error, or nearly all that is known in some direction.
    """
    df = solution.df_residual - len(indices)
    basis, residual = solution.basis[indices], solution.weighted_residual[indices]
    # Fewer rows than columns span few directions, and the others do not change.
    spans = np.linalg.qr(basis.T)[0] if len(indices) < solution.p // 4 else np.eye(solution.p)
    left, axes = np.linalg.eigh(np.eye(spans.shape[1]) - (own := basis @ spans).T @ own)
    if df < 1 or (least := left.min(initial=1)) < 1e-3:
        return None
    pull = residual @ own @ axes / left
    rss = solution.rss - float(residual @ residual + pull * left @ pull)
    if not rss * least > 1e-6 * solution.rss:
        return None
    turned, sigma = solution.inverse_root @ (spans @ axes), math.sqrt(rss / df)
    variance = solution.unit_errors**2 + (turned * turned) @ (1 / left - 1)
    return solution.coefficients - turned @ pull, sigma * np.sqrt(variance), sigma


def _is_alone(solution: Solution, suspects: Integers) -> Mask:
    matrix = solution.matrix
    if solution.weights is not None and not solution.weights.all():
        counted = solution.weights > 0
        matrix, suspects = take_rows(matrix, np.flatnonzero(counted)), np.cumsum(counted)[suspects] - 1
    return indispensable(matrix, suspects, has_intercept=solution.has_intercept)


def _without(solution: Solution, index: int) -> Solution:
    kept = np.delete(np.arange(len(solution.response)), index)
    weights = None if solution.weights is None else solution.weights[kept]
    matrix, response = take_rows(solution.matrix, kept), solution.response[kept]
    return solve(matrix, response, weights, has_intercept=solution.has_intercept)
