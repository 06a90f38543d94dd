"""Tukey's bisquare loss: its scale estimate, and descent on it for a stack of fits at once.

With u = residual / cutoff and closeness t = max(1 - u², 0), the loss is 1 - t³, a row's weight is
t², its pull is u t² and the slope of that pull is t (5 t - 4).
"""

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.resistant.problem import Columns, residuals
from leverline.numerics.resistant.sparse_steps import conjugate_step
from leverline.numerics.resistant.steps import solve_step, weighted_gram

_TRUST_RADIUS = 0.1
_TOLERANCE = 1e-11


def closeness(residual: Floats, cutoff: Floats | float) -> Floats:
    """1 on the fit, falling to 0 at `cutoff` and beyond."""
    t: Floats = residual / cutoff
    t *= t
    np.subtract(1.0, t, out=t)
    return np.maximum(t, 0.0, out=t)


def solve_cutoff(residual: Floats, cutoff: Floats, p: int, tolerance: float) -> Floats:
    """For each row of residuals, the cutoff at which the loss sums to (n - p) / 2."""
    for _ in range(200):
        factor = _cutoff_factor(closeness(residual, cutoff), p)
        cutoff = cutoff * factor
        if np.abs(factor - 1).max() < tolerance:
            break
    return cutoff


def _cutoff_factor(t: Floats, p: int) -> Floats:
    """Newton's step in 1 / cutoff², in which the loss is concave, so that it cannot oscillate."""
    weight = t * t
    cubes = np.vecdot(weight, t)[:, None]
    slope = 3 * (np.vecdot(t, t)[:, None] - cubes) + 1e-12
    growth = 1 + (cubes - (t.shape[1] + p) / 2) / slope
    factor: Floats = np.minimum(np.maximum(growth, 0.25), 100.0) ** -0.5
    return factor


def descend(
    columns: Columns,
    response: Floats,
    fits: Floats,
    cutoff: Floats,
    steps: int,
    noise: float,
    *,
    rescale: bool,
) -> tuple[Floats, Floats, bool]:
    """Lower the loss of each fit (k x p) at its cutoff (k x 1); with `rescale`, lower the cutoff too.

    Each step is the better of reweighting, which always descends, and Newton's step, which
    converges in a few. Newton's is kept short so that it stays in the valley where it began.
    """
    p, n = columns.shape
    residual = residuals(columns, response, fits)
    t = closeness(residual, cutoff)
    slopes = np.empty((2, *t.shape))
    for _ in range(steps):
        weight = np.multiply(t, t, out=slopes[0])
        np.multiply(t, 5 * t - 4, out=slopes[1])
        gradient = (weight * residual) @ columns.T
        moves, length = _moves(columns, slopes, gradient)
        descent = np.vecdot(moves, gradient)
        room = n * cutoff[:, 0] ** 2
        shorten = _TRUST_RADIUS / np.sqrt(np.maximum(length / room, _TRUST_RADIUS**2))
        moves[1] *= np.copysign(shorten, descent[1])[:, None]
        trials = fits + moves
        trial_residual = residuals(columns, response, trials)
        trial_t = closeness(trial_residual, cutoff)
        merit = np.vecdot(trial_t * trial_t, trial_t)
        better = (merit[1] >= merit[0] - 1e-11 * n).astype(np.intp), np.arange(len(fits))
        fits, residual, t = trials[better], trial_residual[better], trial_t[better]
        settled = (descent[0] <= _TOLERANCE * room + 1e-4 * n * noise**2).all()
        if rescale:
            factor = _cutoff_factor(t, p)
            cutoff = np.maximum(cutoff * factor, noise)
            if cutoff.min() <= noise:
                return fits, cutoff, True
            settled = settled and np.abs(factor - 1).max() < 1e-5 + noise / cutoff.min()
            t = closeness(residual, cutoff)
        if settled:
            return fits, cutoff, True
    return fits, cutoff, False


def _moves(columns: Columns, slopes: Floats, gradient: Floats) -> tuple[Floats, Floats]:
    """Both steps for each fit, and the weighted sum of squares by which Newton's moves the fitted values."""
    if isinstance(columns, np.ndarray):
        grams = weighted_gram(columns, slopes)
        moves = solve_step(grams, gradient)
        return moves, np.abs(np.vecdot(moves[1], np.vecdot(grams[0], moves[1][:, None])))
    moves = np.array(
        [[conjugate_step(columns.T, *own) for own in zip(kind, gradient, strict=True)] for kind in slopes]
    )
    return moves, np.vecdot(slopes[0], np.square(moves[1] @ columns))
