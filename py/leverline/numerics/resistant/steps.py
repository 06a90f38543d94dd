"""Weighted least-squares steps, for one fit or a stack of them, and the ending for an exact fit."""

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.resistant.problem import Columns, Estimate, Problem
from leverline.words import count

_BLOCK_CELLS = 2**16
_RIDGE = 1e-10


def weighted_gram(columns: Columns, weights: Floats) -> Floats:
    """X'WX for each row of `weights`, summed over blocks of data rows that fit in the cache."""
    if not isinstance(columns, np.ndarray):
        return np.array([columns.T.gram(own) for own in weights])
    p, n = columns.shape
    block = max(256, _BLOCK_CELLS * n // (p * weights.size or 1))
    if n <= block:
        return (columns * weights[..., None, :]) @ columns.T
    gram = np.zeros((*weights.shape[:-1], p, p))
    for start in range(0, n, block):
        gram += weighted_gram(columns[:, start : start + block], weights[..., start : start + block])
    return gram


def solve_step(gram: Floats, gradient: Floats) -> Floats:
    """The step `gram^-1 gradient`. A faint ridge holds still what the weighted rows leave open.

    The ridge shortens steps but does not move the point where they vanish, so it adds no bias.
    """
    p = gram.shape[-1]
    ridged = gram.copy()
    diagonal = ridged.reshape(-1, p * p)[:, :: p + 1]
    diagonal += _RIDGE * (np.abs(diagonal) + 1)
    return np.asarray(np.linalg.solve(ridged, gradient[..., None])[..., 0], dtype=np.float64)


def sandwich(bread: Floats, meat: Floats) -> Floats:
    """The covariance bread^-1 meat bread^-1; NaN where the rows in `bread` leave a coefficient open."""
    size = np.sqrt(np.abs(bread.diagonal())) + 1e-150
    values, vectors = np.linalg.eigh(bread / size / size[:, None])
    if np.abs(values).min() < 1e-13:
        return np.full(bread.shape, np.nan)
    inverse: Floats = (vectors / values) @ vectors.T / size / size[:, None]
    return inverse @ meat @ inverse


def majority(n: int, p: int) -> int:
    """The fewest rows that outvote the rest, given that any p rows can be fitted exactly."""
    return (n + p + 1) // 2


def majority_residual(residual: Floats, p: int) -> Floats:
    """The half-width of the narrowest band about each fit that holds a majority of the rows."""
    rank = majority(residual.shape[-1], p) - 1
    size = np.abs(residual)
    size.partition(rank, axis=-1)
    return size[..., rank]


def ranked(scores: Floats) -> list[int]:
    """Positions from lowest score to highest, the earlier first where two agree to about 7 digits.

    Mirror-image fits tie exactly, and rounding must not be what chooses between them.
    """
    positions: list[int] = (scores * (1 + 1e-7 * np.arange(len(scores)))).argsort(kind="stable").tolist()
    return positions


def exact_estimate(problem: Problem, coefficients: Floats) -> Estimate:
    """The result when most rows lie on one fit, which leaves a residual scale of 0."""
    columns = problem.columns
    reach = np.abs(columns)
    tolerance = 100 * problem.noise(coefficients) * np.maximum(reach.max(axis=0), 1)
    on_fit = (np.abs(problem.residual(coefficients)) <= tolerance).astype(np.float64)
    # Far rows are within tolerance of more fits, so they get no more say than the others.
    say = on_fit * (tolerance.min() / tolerance) ** 2
    gram = weighted_gram(columns, say)
    for _ in range(2):
        coefficients = coefficients + solve_step(gram, columns @ (say * problem.residual(coefficients)))
    coefficients[np.abs(coefficients) * reach.max(axis=1) < 1e-15] = 0
    n, fitted = len(on_fit), int(on_fit.sum())
    rows = "Every row lies" if fitted == n else f"{fitted:,} of the {count(n, 'row')} lie"
    note = f"{rows} exactly on the fit, so the residual scale is 0 and standard errors are undefined."
    return Estimate(coefficients, 0.0, on_fit, notes=(note,))
