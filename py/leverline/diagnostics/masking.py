"""Rows that hide each other: leaving one out changes little while the others still hold the fit.

A resistant fit (MM) finds rows far from the rest however they back each other up, and robust distances say
which of them are also remote in the predictors (Rousseeuw and van Zomeren 1990).
"""

from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask, all_but, read_only
from leverline.diagnostics.effects import ALPHA, joint_influence
from leverline.diagnostics.shortlist import short_list
from leverline.diagnostics.thresholds import above
from leverline.errors import ModelError
from leverline.models.protocol import Fitted
from leverline.numerics.distributions import f_quantile, t_critical
from leverline.numerics.least_squares import Solution
from leverline.numerics.matrix import take_rows
from leverline.numerics.rank import dependent_columns
from leverline.numerics.resistant.distances import robust_distances
from leverline.numerics.resistant.methods import fit_resistant
from leverline.seeded import Stream

MOST_COEFFICIENTS = 100
_SAMPLE_ROWS = 2_000
_ROWS_OF_A_LEVEL = 20
_CANDIDATE_SCALES = 2.5
# The standard deviation of a normal variable cut off at 2.5.
_TRIMMED_SD = 0.9546


@dataclass(frozen=True, eq=False)
class Masking:
    """`rows` lie far from the resistant fit, furthest first; `indices` are the same rows within the fit.

    `hidden` marks those that neither the short list nor the Bonferroni test names, `remote` those far out in
    the predictors, and `above` those above the fit. `is_masked` says that the hidden rows, as a group, have a
    Cook's distance beyond the median of F once the named ones are gone.
    """

    rows: Integers
    indices: Integers
    hidden: Mask
    remote: Mask
    above: Mask
    is_masked: bool
    coefficients: Floats
    """Of the MM fit, which on large data is made on a seeded sample of `fitted_rows` rows."""
    fitted_rows: int


def check_masking(fit: Fitted) -> Masking:
    """Raises ModelError, with the reason, where a resistant fit cannot judge the rows."""
    if not fit.is_least_squares:
        raise ModelError(f"The masking check is for least squares, not {fit.model.label}.")
    solution, influence = fit.linear, fit.influence
    if solution.p > MOST_COEFFICIENTS:
        raise ModelError(f"The masking check takes models of up to {MOST_COEFFICIENTS} coefficients.")
    if solution.n < 2 * solution.p + 4:
        raise ModelError(f"The masking check needs at least {2 * solution.p + 4} rows for this model.")
    sample = _sample(solution)
    part = solution if sample.all() else fit.without(np.flatnonzero(~sample)).linear
    ordered = np.sort(part.response)
    run = max(int(0.4 * len(ordered)), 2)
    if (ordered[run:] == ordered[:-run]).any():
        raise ModelError("So many responses tie that a resistant fit would call all the others outliers.")
    if part.p < solution.p:
        raise ModelError("A sample of the rows is too thin to fit this model for the masking check.")
    data = (part.matrix, part.response, part.weights)
    resistant = fit_resistant("mm", *data, has_intercept=solution.has_intercept, with_errors=False)
    indices, scores = _far_rows(fit, sample, resistant.coefficients, resistant.scale)

    is_named = ~all_but(above(influence, "bonferroni", ALPHA)[1], len(sample))
    is_named[short_list(influence).indices] = True
    hidden = ~is_named[indices]
    return Masking(
        read_only(influence.row[indices]),
        read_only(indices),
        read_only(hidden),
        read_only(_remote(solution, sample, indices)),
        read_only(scores > 0),
        _hidden_rows_matter(fit, indices, hidden),
        resistant.coefficients,
        part.n,
    )


def _sample(solution: Solution) -> Mask:
    """All rows of small data. Of large data an even sample, topped up with rows of each rare level."""
    n, size = len(solution.response), max(_SAMPLE_ROWS, 60 * solution.p)
    if n <= 2 * size:
        return np.ones(n, dtype=bool)
    draws = Stream(0).uniform(n)
    sample = draws < size / n
    seen = np.count_nonzero(solution.matrix[sample], axis=0)
    for column in np.flatnonzero(seen < _ROWS_OF_A_LEVEL):
        members = np.flatnonzero(solution.matrix[:, column])
        sample[members[draws[members] < _ROWS_OF_A_LEVEL / len(members)]] = True
    # A rare reference level has no column, and shows only in its leverage. That is a last resort, since
    # favouring leverage also favours the very rows that the resistant fit must outvote.
    if dependent_columns(solution.matrix[sample], has_intercept=solution.has_intercept):
        sample |= draws < solution.leverage * _ROWS_OF_A_LEVEL
    return sample


def _far_rows(fit: Fitted, sample: Mask, coefficients: Floats, scale: float) -> tuple[Integers, Floats]:
    """Rows that fail a Bonferroni test as new rows for least squares on the resistant fit's bulk."""
    solution = fit.linear
    root_weights = np.ones(1) if solution.weights is None else np.sqrt(solution.weights)
    miss = np.abs(solution.response - solution.matrix @ coefficients) * root_weights
    # A scale of 0 means that most rows lie on the fit, up to rounding.
    scale = scale or 1e-9 * float(miss.max())
    is_candidate = miss > _CANDIDATE_SCALES * scale
    candidates = np.flatnonzero(is_candidate)
    if solution.is_exact or not len(candidates):
        return candidates[:0], miss[:0]
    bulk = fit.without(np.flatnonzero(~sample | is_candidate)).linear
    if bulk.p < solution.p:
        raise ModelError("The rows near a resistant fit are too few to fit this model for the masking check.")
    rows = solution.matrix[candidates]
    own_variance = 1.0 if solution.weights is None else 1 / solution.weights[candidates]
    spread = np.sqrt(own_variance + np.square(bulk.coordinates(rows)).sum(axis=1))
    sigma = max(scale, bulk.sigma / _TRIMMED_SD)
    scores = (solution.response[candidates] - bulk.predict(rows)) / (sigma * spread)
    far = np.flatnonzero(np.abs(scores) > t_critical(ALPHA / solution.n, bulk.df_residual))
    far = far[np.argsort(-np.abs(scores[far]), kind="stable")]
    return candidates[far], scores[far]


def _remote(solution: Solution, sample: Mask, indices: Integers) -> Mask:
    if not len(indices):
        return np.zeros(0, dtype=bool)
    # The far rows can join the sample only while they are too few to become its bulk.
    is_judged = sample | (len(indices) > np.count_nonzero(sample) // 4)
    is_judged[indices] = True
    found = robust_distances(np.asarray(take_rows(solution.matrix, np.flatnonzero(is_judged))))
    return found.distance.take((np.cumsum(is_judged) - 1)[indices]) > found.cutoff


def _hidden_rows_matter(fit: Fitted, indices: Integers, hidden: Mask) -> bool:
    if len(indices) < 2 or not hidden.any():
        return False
    solution = fit.linear
    named, both = (joint_influence(fit, rows) for rows in (indices[~hidden], indices))
    change = np.nan_to_num(both.effects.estimate_without - named.effects.estimate_without)
    moved = np.square(solution.matrix @ change) * (1.0 if solution.weights is None else solution.weights)
    moved[indices[~hidden]] = 0
    typical = f_quantile(0.5, solution.p, solution.df_residual - int((~hidden).sum()))
    return float(moved.sum()) > typical * solution.p * named.sigma_without**2
