"""Huber's M-estimate with the scale taken from its own residuals: the fixed point of `MASS::rlm`.

Reweighting needs dozens of passes to reach that point. Huber's equations are piecewise linear in
the coefficients and the scale, so Newton's method on both needs about five.
"""

import math

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.least_squares import solve
from leverline.numerics.resistant.problem import NOT_UNIQUE, Estimate, Problem
from leverline.numerics.resistant.steps import exact_estimate, weighted_gram
from leverline.order import median

_NORMAL_QUARTILE = 0.6745
_TOLERANCE = 1e-9
_LEAST_SCALE = 1e-11
_LEAST_DAMPING = 1e-6
_NEWTON_STEPS = 60
_MOST_STEPS = 5000


def fit_huber(problem: Problem, with_errors: bool, tuning: float = 1.345) -> Estimate:
    """Rows more than `tuning` scales from the fit pull with a constant force."""
    start = solve(problem.columns.T, problem.response, has_intercept=False)
    basis, to_coefficients = np.asarray(start.basis).T, start.inverse_root
    coefficients = start.coefficients
    p, n = basis.shape
    identity = np.eye(p)
    rounding = 1e-15 * np.sqrt(np.vecdot(problem.columns, problem.columns))
    residual = problem.residual(coefficients)
    scale = _scale(residual)
    damping, converged = 0.01, False
    for steps in range(_MOST_STEPS):
        if scale <= problem.noise(coefficients) + _LEAST_SCALE:
            return exact_estimate(problem, coefficients)
        if steps >= _NEWTON_STEPS:
            damping = 1.0
        limit = tuning * scale
        pull = residual.clip(-limit, limit)
        outside = (pull != residual).nonzero()[0]
        far, far_pull = basis.take(outside, axis=1), pull[outside]
        # Damping 1 is a reweighting step, which always descends; damping 0 is Newton's.
        curvature = identity - weighted_gram(far, 1 - damping * far_pull / residual[outside])
        forces = np.array([basis @ pull, far @ far_pull / scale])
        moves = np.linalg.solve(curvature + 1e-14 * identity, forces.T).T
        change, change_per_scale = moves @ basis
        trial = residual - change
        descent = float(forces[0] @ moves[0])
        negligible = (_TOLERANCE * scale) ** 2 * n + float(rounding @ np.abs(coefficients)) ** 2 + 1e-30 * n
        if descent > negligible and damping < 1 and trial.clip(-limit, limit) @ change < -0.5 * descent:
            damping = min(1.0, max(30 * damping, 0.03))
            continue
        rescale = _scale(trial) - scale
        converged = max(descent, rescale**2 * n) <= negligible
        move = moves[0]
        if not converged and rescale and steps < _NEWTON_STEPS:
            feedback = (_scale(trial - rescale * change_per_scale) - scale) / rescale - 1
            rescale = _extrapolate(scale, rescale, feedback)
            move = move + rescale * moves[1]
        scale += rescale
        coefficients = coefficients + to_coefficients @ move
        residual = problem.residual(coefficients)
        if converged:
            break
        damping = max(damping / 100, _LEAST_DAMPING)
    limit = tuning * scale
    row_weights = limit / np.maximum(np.abs(residual), limit)
    covariance = (
        to_coefficients @ to_coefficients.T * _error_scale(residual, limit, p) ** 2 if with_errors else None
    )
    # Rows outside pull with a fixed force, so a coefficient that only they touch can slide freely.
    is_unique = np.linalg.eigvalsh(far @ far.T)[-1] < 1 - 1e-12
    return Estimate(
        coefficients, scale, row_weights, covariance, converged, () if is_unique else (NOT_UNIQUE,)
    )


def _scale(residual: Floats) -> float:
    return median(np.abs(residual)) / _NORMAL_QUARTILE


def _extrapolate(scale: float, rescale: float, feedback: float) -> float:
    """The whole change of scale, when each change brings on `feedback` times as much again."""
    whole = rescale / (1 - feedback if feedback < 1 - 1e-6 else 0.05)
    # A long jump could pass the solution that reweighting stops at, unless it points straight at 0.
    lowest = -0.99 * scale if abs(whole + scale) < 1e-3 * scale else min(rescale, -0.5 * scale)
    return min(max(whole, lowest), max(rescale, scale))


def _error_scale(residual: Floats, limit: float, p: int) -> float:
    """What stands for sigma in the standard errors, with Huber's small-sample factor."""
    n = len(residual)
    pull = residual.clip(-limit, limit)
    inside = np.count_nonzero(pull == residual) / n
    if not inside:
        return math.nan
    factor = 1 + p * (1 - inside) / ((n - 1) * inside)
    return float(math.sqrt(pull @ pull / (n - p)) * factor / inside)
