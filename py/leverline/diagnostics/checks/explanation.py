"""The model, or these rows? Whichever explains more for less.

Rows that lie apart from a resistant fit are set aside, and the model is checked on the others, so a few bad
rows cannot pass for a curve, a fan or skew. Whatever is found is then mended, and the rows are judged again
under the mended model, so the ends of a curve and the tail of a skewed response cannot pass for bad rows.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.diagnostics.checks.account import Account, account_of
from leverline.diagnostics.checks.apart import resistant_start
from leverline.diagnostics.checks.curvature import Curve, find_curve
from leverline.diagnostics.checks.form import Form, Variables
from leverline.diagnostics.checks.judgement import Apart, judge_rows
from leverline.diagnostics.checks.remote import beyond_the_sample, find_remote
from leverline.diagnostics.checks.shape import Shape
from leverline.diagnostics.checks.spread import Spread, is_unequal
from leverline.diagnostics.checks.trial import trial
from leverline.numerics.resistant.sampling import sample_rows
from leverline.seeded import Stream

Cause = Literal["overdispersion", "curvature", "skew", "unequal_variance"]

_SAMPLE_ROWS = 2_500
# A new scale for the response must shorten the account by this much a row, and by this much in all.
_LOG_GAIN_A_ROW, _LOG_GAIN = 0.06, 5.0
# A predictor's logarithm is tried beside the response's if its ninth decile is this many times its first,
# unless it has as few values as a count of bedrooms.
_WIDE_RATIO, _MANY_VALUES = 1.5, 8
_SLIGHTLY_SKEWED, _PLAINLY_SKEWED = 0.12, 0.25
_TIGHT = 0.1
_SURE_P, _SURE_Z = 0.002, 2.6
_SURE_OF_A_CURVE, _SURE_OF_A_FAN = 1e-4, 1e-3


@dataclass(frozen=True, eq=False)
class Explanation:
    """`form` mends the `cause`. `curves`, `spread` and `shape` describe the response on its given scale."""

    cause: Cause | None
    form: Form
    curves: tuple[Curve, ...]
    spread: Spread | None
    shape: Shape
    apart: Apart
    checked_for_curves: tuple[int, ...]
    model_gain: float
    """What mending the model adds to the log-likelihood of the rows that are not set aside."""
    dispersion: float = math.nan
    """Of a generalised model: Pearson's, without the rows that lie apart."""
    is_overdispersed: bool = False

    @property
    def has_plain_errors(self) -> bool:
        return not (self.apart.has_long_tails or is_unequal(self.spread))

    @property
    def is_doubtful(self) -> bool:
        """Whether the errors seem wrong, on evidence so slight that a few rows might be all of it."""
        if self.has_plain_errors or self.curves or self.form.logs_response:
            return False
        is_sure = self.spread is not None and self.spread.p_value < _SURE_P
        return not is_sure and abs(self.shape.skew_z) < _SURE_Z and self.shape.kurtosis_z < 1.5 * _SURE_Z

    def renumbered(self, columns: list[int], rows: Integers | None = None) -> "Explanation":
        """In terms of a larger problem, of which these columns and rows were explained."""
        spread = self.spread
        if spread is not None and spread.column is not None:
            spread = replace(spread, column=columns[spread.column])
        return replace(
            self,
            form=replace(self.form, bends=tuple((columns[at], bend) for at, bend in self.form.bends)),
            curves=tuple(replace(curve, column=columns[curve.column]) for curve in self.curves),
            spread=spread,
            checked_for_curves=tuple(columns[at] for at in self.checked_for_curves),
            apart=self.apart if rows is None else replace(self.apart, indices=rows[self.apart.indices]),
        )


def explain(variables: Variables) -> Explanation:
    """The form is chosen on a seeded sample of large data. Every row is judged."""
    p, n = variables.columns.shape
    size = max(_SAMPLE_ROWS, 30 * p)
    sample = variables if n <= 1.2 * size else variables.take(_sample(variables, size))
    ordered = np.sort(np.vstack([sample.columns, sample.response]), axis=1)
    centre = ordered[:, len(sample.response) // 2]
    start = resistant_start(*Form().apply(sample, centre), np.abs(sample.columns - centre[:-1, None]))
    remote = find_remote(sample.columns, sample.may_bend, ordered)
    plain = account_of(sample, centre, remote, Form(), start)
    given = plain.with_bends().with_spread()
    if len(given.curves) == 1 and given.curves[0].p_value > _SURE_OF_A_CURVE and is_unequal(given.spread):
        # The wide end of a fan can pass for a curve.
        fanned = plain.with_spread()
        given = fanned if is_unequal(fanned.spread) and not fanned.shows(given.curves[0]) else given
    best = _on_log_scale(plain, given, ordered) or given
    if best is not given and not given.curves and (plain.fit.kept & ~best.fit.kept).any():
        # A row that only the log shows to be wrong may have hidden the curve.
        rest = trial(plain.fit.columns, plain.fit.response, plain.fit.kept & best.fit.kept)
        if curve := find_curve(rest, sample, list(sample.may_bend)):
            given = replace(given, curves=(curve,))
    cause = _cause(plain, given, best)
    best = best if best is given else best.with_spread()
    rows = plain.fit.kept & best.fit.kept
    gain = float((plain.losses - best.losses)[rows].sum()) * n / len(rows)
    shape = plain.shape if best.form.logs_response else given.shape
    if sample is not variables:
        among = {group.column for group in remote} | beyond_the_sample(
            variables.columns, variables.may_bend, ordered
        )
        remote = find_remote(variables.columns, tuple(sorted(among)), ordered)
    apart = judge_rows(plain, best, variables, remote)
    return Explanation(cause, best.form, given.curves, given.spread, shape, apart, variables.may_bend, gain)


def _sample(variables: Variables, size: int) -> Integers:
    """An even sample, which `sample_rows` tops up where a level is rare."""
    if len(variables.may_bend) + variables.has_intercept == len(variables.columns):
        return sample_rows(np.ones((1, len(variables.response))), size, Stream(0))
    columns = np.delete(variables.columns, variables.may_bend, axis=0)
    sizes = np.abs(columns).max(axis=1, keepdims=True)
    return sample_rows(columns / np.where(sizes > 0, sizes, 1), size, Stream(0))


def _on_log_scale(plain: Account, given: Account, ordered: Floats) -> Account | None:
    """The best account of the response's logarithm, if that is clearly better than any of the response."""
    variables, n = plain.variables, len(plain.sizes)
    is_healthy = not given.curves and given.spread is None and plain.shape.skew_z < 1.3
    if not variables.may_log_response or (is_healthy and plain.fit.kept.all()):
        return None
    low, high = ordered[:, n // 10], ordered[:, -1 - n // 10]
    is_fine = np.count_nonzero(np.diff(ordered), axis=1) >= _MANY_VALUES
    wide = [at for at in variables.may_log if high[at] > _WIDE_RATIO * low[at] and is_fine[at]]
    logged = plain.in_form(Form(logs_response=True))
    if wide:
        both = plain.in_form(Form(True, tuple((column, "log") for column in wide)))
        logged = both if both.cost < logged.cost - 1 else logged
    logged = logged.with_bends()
    is_mended = not is_unequal(given.spread) and not given.shape.is_skewed and given.curves
    if is_mended and logged.form.added_columns >= max(given.form.added_columns, 1):
        return None
    # Explaining a few rows away is no reason for a new scale: the other rows must ask for it too.
    rows = plain.ordinary & logged.fit.kept
    gain = float((plain.losses - logged.losses)[rows].sum()) - logged.form.added_columns * math.log(n)
    is_better = logged.cost < given.cost and gain > max(_LOG_GAIN_A_ROW * n, _LOG_GAIN)
    return logged if is_better else None


def _cause(plain: Account, given: Account, best: Account) -> Cause | None:
    if best is given:
        if given.curves:
            return "curvature"
        # Skewed errors often pass for a fan.
        is_fanned = is_unequal(given.spread) and given.spread.p_value < _SURE_OF_A_FAN
        if given.shape.is_skewed and (not is_fanned or abs(given.shape.skewness) > _PLAINLY_SKEWED):
            return "skew"
        return "unequal_variance" if is_unequal(given.spread) else None
    of_curves = -len(plain.sizes) / 2 * sum(math.log(max(1 - curve.share, 1e-12)) for curve in given.curves)
    # Errors of a few per cent are not skewed on any scale, so the log has only straightened a curve.
    is_tight = best.variables.weights is None and best.fit.sigma < _TIGHT
    if given.curves and (best.form.bends or of_curves > (plain.cost - best.cost) / 2 or is_tight):
        return "curvature"
    is_skewed = plain.shape.skewness > _SLIGHTLY_SKEWED or given.shape.skewness > _SLIGHTLY_SKEWED / 2
    return "unequal_variance" if is_unequal(given.spread) and not is_skewed else "skew"
