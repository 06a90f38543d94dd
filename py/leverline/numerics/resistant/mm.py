"""Yohai's MM-estimate, with the constants and standard errors of `robustbase::lmrob`.

An S-estimate finds the fit with the least robust scale, which up to half the rows cannot carry
away. From there an M-estimate at that scale regains 95% of least squares' efficiency.
"""

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.resistant.bisquare import closeness, descend, solve_cutoff
from leverline.numerics.resistant.candidates import DEFAULT_SEED, candidate_fits, search_rows
from leverline.numerics.resistant.problem import Columns, Estimate, Problem, residuals, unit_rows
from leverline.numerics.resistant.sparse_steps import rough_median_fit
from leverline.numerics.resistant.steps import (
    exact_estimate,
    majority_residual,
    ranked,
    sandwich,
    weighted_gram,
)
from leverline.order import median

_S_TUNING = 1.54764
_M_TUNING = 4.685061
_CUTOFF_PER_MEDIAN = _S_TUNING / 0.6745
_MOST_STEPS = 500
_FINALISTS = 5
_CONTENDING = 1.1
"""A fit stays in the running while its scale is within this factor of the best."""


def fit_mm(problem: Problem, with_errors: bool, seed: int = DEFAULT_SEED) -> Estimate:
    """A fit that resists outliers in the predictors as well as in the response."""
    start, s_cutoff, s_converged = _s_estimate(problem, seed)
    noise = problem.noise(start)
    if s_cutoff <= 10 * noise:
        return exact_estimate(problem, start)
    scale = s_cutoff / _S_TUNING
    cutoff = np.array([[_M_TUNING * scale]])
    fits, _, converged = descend(
        problem.stored, problem.response, start[None], cutoff, _MOST_STEPS, noise, rescale=False
    )
    residual = problem.residual(fits[0])
    covariance = (
        _covariance(problem.stored, residual, problem.residual(start), scale) if with_errors else None
    )
    row_weights = closeness(residual, _M_TUNING * scale) ** 2
    return Estimate(fits[0], scale, row_weights, covariance, converged and s_converged)


def _s_estimate(problem: Problem, seed: int) -> tuple[Floats, float, bool]:
    """The fit with the least scale and its cutoff: many candidates take two steps, a few go on."""
    p, n = problem.stored.shape
    columns, response, fits = _starts(problem, seed)
    noise = 10 * problem.response_noise
    keep = max(_FINALISTS, min(10 * p, 100, 2 * 10**7 // (p * p * len(response))))
    fits, cutoff = _most_promising(columns, response, fits, keep, noise)
    converged = True
    for steps in (2, _MOST_STEPS):
        if cutoff[0, 0] > noise:
            fits, cutoff, converged = descend(columns, response, fits, cutoff, steps, noise, rescale=True)
            best = ranked(cutoff[:, 0])[:_FINALISTS]
            best = [k for k in best if cutoff[k, 0] <= _CONTENDING * cutoff[best[0], 0]]
            fits, cutoff = fits[best], cutoff[best]
    if len(response) < n:
        # A sample cannot choose between two different fits of about the same scale.
        gaps = np.abs((fits - fits[0]) @ columns)
        rivals = [k for k in range(1, len(fits)) if median(gaps[k]) > cutoff[0, 0] / 2]
        columns, response = problem.stored, problem.response
        fits, cutoff = _most_promising(columns, response, fits[[0, *rivals[:1]]], 2, noise)
        if cutoff[0, 0] > noise:
            fits, cutoff, converged = descend(
                columns, response, fits, cutoff, _MOST_STEPS, noise, rescale=True
            )
    winner = ranked(cutoff[:, 0])[0]
    return fits[winner], float(cutoff[winner, 0]), converged


def _starts(problem: Problem, seed: int) -> tuple[Columns, Floats, Floats]:
    """The columns and response on which to compare some first fits, and those fits."""
    if isinstance(problem.stored, np.ndarray):
        columns, response = search_rows(problem, seed)
        return columns, response, candidate_fits(columns, response, seed)
    # Among hundreds of levels no subset is free of outliers. Rows of one length have no leverage to abuse.
    factor = unit_rows(problem.stored)
    start = rough_median_fit(problem.stored.T.scaled(factor), problem.response * factor)
    return problem.stored, problem.response, start[None]


def _most_promising(
    columns: Columns, response: Floats, fits: Floats, keep: int, noise: float
) -> tuple[Floats, Floats]:
    """The fits with the least median residual, and their cutoffs; just one if it is exact."""
    p = len(columns)
    residual = residuals(columns, response, fits)
    widths = np.maximum(majority_residual(residual, p), noise)
    best = ranked(widths)[:keep]
    if widths[best[0]] <= noise:
        return fits[best[:1]], np.zeros((1, 1))
    return fits[best], solve_cutoff(residual[best], _CUTOFF_PER_MEDIAN * widths[best, None], p, 0.05)


def _covariance(columns: Columns, residual: Floats, s_residual: Floats, scale: float) -> Floats:
    """The sandwich of Croux, Dhaene and Hoorelbeke, which allows for the scale being estimated."""
    n = len(residual)
    t, s_t = closeness(residual, _M_TUNING * scale), closeness(s_residual, _S_TUNING * scale)
    pull, slope = residual * t * t, t * (5 * t - 4)
    s_loss = 1 - s_t * s_t * s_t
    curvature, meat = weighted_gram(columns, np.array([slope, pull * pull]))
    through_scale = columns @ (slope * residual) / (6 * (s_t * s_t) @ (1 - s_t))
    shared = np.outer(through_scale, columns @ (pull * s_loss))
    meat += (s_loss @ s_loss - n / 4) * np.outer(through_scale, through_scale) - shared - shared.T
    return sandwich(curvature, meat)
