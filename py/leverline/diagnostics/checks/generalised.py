"""The checks that suit a generalised linear model, whose variance and shape come with its family."""

import math
from dataclasses import replace

import numpy as np

from leverline.arrays import Floats, Integers, Mask, all_but, union
from leverline.diagnostics.checks.apart import bonferroni_limit
from leverline.diagnostics.checks.curvature import Curve, find_curve
from leverline.diagnostics.checks.explanation import Cause, Explanation
from leverline.diagnostics.checks.form import Form, Variables
from leverline.diagnostics.checks.gaps import cut_off
from leverline.diagnostics.checks.judgement import Apart, are_slips
from leverline.diagnostics.checks.remote import find_remote
from leverline.diagnostics.checks.shape import Shape
from leverline.diagnostics.checks.trial import NEAR, trial
from leverline.errors import ModelError
from leverline.models.glm import GeneralisedFit
from leverline.models.protocol import Fitted
from leverline.numerics.scoring import maximise
from leverline.order import MAD_TO_SD, median

LEAST_DISPERSION = 1.4
_SURE_Z = 3.0
_CUT_OFF = 0.02
_SAMPLE_ROWS = 10_000
# Most of the scatter of a yes or a no is chance, so a curve that matters explains little of it.
_LEAST_SHARE = 0.015
_SHARE_OF_OVERDISPERSION = 0.15
_MOST_STRAYS = 3


def explain_generalised(fit: GeneralisedFit, variables: Variables | None, set_aside: Integers) -> Explanation:
    """`variables` hold the working problem, in which a curve shows as it does in least squares.

    Without them, no curve is looked for.
    """
    variables = variables or Variables(np.empty((0, fit.n)), fit.linear.response)
    is_binary = fit.model.family == "binomial" and bool(
        (np.floor(fit.design.response) == fit.design.response).all()
    )
    step = max(fit.n // _SAMPLE_ROWS, 1)
    ordered = np.sort(variables.columns[:, ::step], axis=1)
    remote = find_remote(variables.columns, variables.may_bend, ordered)
    slips = [group.indices for group in remote if are_slips(group, fit.design.response)]
    scores = np.nan_to_num(fit.influence.standardized_residual) * all_but(set_aside, fit.n)
    gross = union(set_aside[:0], *slips, set_aside[:0] if is_binary else _cut_off(scores))
    gross = gross[all_but(set_aside, fit.n)[gross]]

    gone = union(set_aside, gross)
    rest = (fit.try_without(gone) if len(gone) else fit) or fit
    dispersion, is_overdispersed = _dispersion(rest)
    is_overdispersed &= not is_binary
    strays = np.flatnonzero(np.abs(scores) > bonferroni_limit(fit.n, 1000))
    if is_overdispersed and not len(gone) and 0 < len(strays) <= _MOST_STRAYS:
        # A few rows explain more for less, if the dispersion goes when they do.
        without = fit.try_without(strays)
        if without and (calmer := _dispersion(without))[0] < LEAST_DISPERSION:
            dispersion, is_overdispersed = calmer
    has_long_tails = dispersion > LEAST_DISPERSION and not is_binary
    indices = gross if has_long_tails or len(gross) else strays

    kept = all_but(union(gone, indices, *(group.indices for group in remote)), fit.n)
    # A curve causes overdispersion, and its test, being by the counts' own scatter, holds there too.
    centre = np.append(ordered[:, ordered.shape[1] // 2], 0.0)
    curve = _curve(
        variables, kept, centre, step, _SHARE_OF_OVERDISPERSION if is_overdispersed else _LEAST_SHARE
    )
    cause: Cause | None = "curvature" if curve else "overdispersion" if is_overdispersed else None
    form, is_gross = Form(), indices is gross
    if curve:
        form, is_gross = form.bent(curve.column, curve.bend), True
        far = union(
            gross[:0], *slips, _far_when_mended(fit, variables, form, centre) if len(gross) else gross
        )
        indices = gross[~all_but(far, fit.n)[gross]]
    apart = Apart(indices, scores[indices], np.full(len(indices), is_gross), has_long_tails)
    curves = (curve,) if curve else ()
    return Explanation(
        cause, form, curves, None, Shape(), apart, variables.may_bend, 0.0, dispersion, is_overdispersed
    )


def _far_when_mended(fit: GeneralisedFit, variables: Variables, form: Form, centre: Floats) -> Integers:
    """By a true refit: the working problem of a model that is far from right says little of another."""
    columns = form.apply(replace(variables, weights=None), centre)[0]
    try:
        mended = maximise(replace(fit.likelihood, matrix=columns.T), None)[0]
    except ModelError:
        return np.arange(fit.n)
    return _cut_off(mended.weighted_residual / np.sqrt(np.maximum(1 - mended.leverage, 1e-6)))


def _cut_off(scores: Floats) -> Integers:
    sizes = np.abs(scores)
    return (
        cut_off(sizes / (MAD_TO_SD * median(sizes) or 1.0), NEAR, _CUT_OFF)
        if sizes.max() > NEAR
        else np.empty(0, np.intp)
    )


def _dispersion(fit: Fitted) -> tuple[float, bool]:
    """Pearson's estimate, and whether it is surely and usefully above what the family fixes."""
    linear = fit.linear
    dispersion = linear.rss / max(linear.df_residual, 1)
    if linear.dispersion is None or linear.weights is None:
        return dispersion, False
    # A squared Pearson residual has a variance of about 2, and more where few events are expected.
    variance = float((2 + np.minimum(1 / np.maximum(linear.weights, 1e-12), 100)).mean())
    z = (dispersion - 1) * math.sqrt(linear.df_residual / variance)
    return dispersion, dispersion >= LEAST_DISPERSION and z > _SURE_Z


def _curve(variables: Variables, kept: Mask, centre: Floats, step: int, least_share: float) -> Curve | None:
    if not variables.may_bend:
        return None
    if step > 1:
        variables, kept = variables.take(np.arange(0, len(kept), step)), kept[::step]
    columns, response = Form().apply(variables, centre)
    return find_curve(trial(columns, response, kept), variables, list(variables.may_bend), least_share)
