"""One account of the data: a form of the model, how its scatter varies, and the rows that it sets aside."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leverline.arrays import Floats, Mask
from leverline.diagnostics.checks.apart import cut_off_by_pull, find_strays, pulls
from leverline.diagnostics.checks.curvature import Curve, curve_through_the_ends, find_curve
from leverline.diagnostics.checks.form import Form, Variables
from leverline.diagnostics.checks.gaps import cut_off
from leverline.diagnostics.checks.remote import Remote
from leverline.diagnostics.checks.shape import Shape, find_shape
from leverline.diagnostics.checks.spread import Spread, find_spread, is_unequal
from leverline.diagnostics.checks.trial import NEAR, Trial, bulk, trial

SUSPECT = 0.2
"""Setting a good row aside for the checks costs little, so a gap need only be this unlikely."""
_MOST_BENDS = 3
_END_OF_A_TAIL, _END_OF_A_FAN = 15, 8
_HINT_OF_A_FAN = 0.25
_SPREAD_ALLOWED_FOR = 0.03


@dataclass(frozen=True, eq=False)
class Account:
    """`core` fits the rows near the model, and `fit` all but those set aside."""

    variables: Variables
    centre: Floats
    remote: list[Remote]
    form: Form
    core: Trial
    fit: Trial
    sizes: Floats
    """Each row's standard deviation, relative to a typical row's."""
    curves: tuple[Curve, ...] = ()
    spread: Spread | None = None

    @cached_property
    def _shape_of_kept(self) -> Shape:
        return find_shape(self.fit.score[self.fit.kept])

    @cached_property
    def ordinary(self) -> Mask:
        """The rows kept. Setting a tail aside hides it, so where they lean its way, it counts with them."""
        fit, shape = self.fit, self._shape_of_kept
        if shape.is_skewed or not shape.leans_right:
            return fit.kept
        return fit.kept | (self._not_remote & (fit.score > 0) & (fit.score < _END_OF_A_TAIL * fit.sigma))

    @property
    def _not_remote(self) -> Mask:
        return _all_but_remote(self.remote, len(self.sizes))

    @cached_property
    def shape(self) -> Shape:
        return (
            self._shape_of_kept
            if self.ordinary is self.fit.kept
            else find_shape(self.fit.score[self.ordinary])
        )

    @cached_property
    def losses(self) -> Floats:
        """Minus the log density of each response, in the units that it was recorded in."""
        variables, fit = self.variables, self.fit
        widths = fit.sigma * self.sizes / variables.root_weights * math.sqrt(2 * math.pi)
        if self.form.logs_response:
            widths *= variables.recorded
        losses: Floats = np.log(widths) + np.square(fit.residual / fit.sigma) / 2
        return losses

    @cached_property
    def cost(self) -> float:
        """The length of this account, in nats: a price for each parameter, and for each row the cheaper of
        its loss and the price of calling it an exception, which is to pick it out and spell its value.
        """
        n, distances = len(self.sizes), np.abs(self.variables.response - self.centre[-1])
        width = float(np.sort(distances)[3 * n // 4]) or float(distances.max())
        as_exception = np.log(n * math.pi * width * (1 + np.square(distances / width)))
        parameters = self.form.added_columns + (self.spread is not None)
        return float(np.minimum(self.losses, as_exception).sum()) + parameters * math.log(n) / 2

    def sizes_at(self, variables: Variables, columns: Floats) -> Floats:
        if self.spread is None:
            return np.ones(len(variables.response))
        if self.spread.column is not None:
            return self.spread.at(variables.columns[self.spread.column])
        return self.spread.at(self._fitted(variables, columns))

    def with_bends(self) -> "Account":
        account = self
        for _ in range(_MOST_BENDS):
            among = [column for column in self.variables.may_bend if column not in dict(account.form.bends)]
            fit = account.fit
            if (curve := find_curve(fit, self.variables, among)) is None and not fit.kept.all():
                fit, curve = curve_through_the_ends(fit, self.variables, among)
            if curve is None:
                break
            form = account.form.bent(curve.column, curve.bend)
            bent = account_of(self.variables, self.centre, self.remote, form, fit.kept)
            account = replace(bent, curves=(*account.curves, curve))
        return account

    def with_spread(self) -> "Account":
        variables, fit, first = self.variables, self.fit, int(self.variables.has_intercept)
        fitted = self._fitted(variables, fit.columns)

        def among(rows: Mask) -> Spread | None:
            return find_spread(fit.score[rows], fitted[rows], variables.columns[first:, rows])

        spread = among(rows := fit.kept & (fit.leverage < 0.99))
        if spread is not None and not is_unequal(spread) and spread.p_value < _HINT_OF_A_FAN:
            # The widest rows of a fan that the others begin may have been set aside.
            near = self._not_remote & ~fit.kept & (np.abs(fit.score) < _END_OF_A_FAN * fit.sigma)
            if near.any() and is_unequal(wider := among(rows | near)) and wider.column == spread.column:
                # They add evidence, but do not set the scatter by which they are then judged.
                spread = replace(spread, ratio=wider.ratio, p_value=wider.p_value)
        if spread is None or spread.p_value > _SPREAD_ALLOWED_FOR or fit.sigma <= fit.noise:
            return self
        spread = spread if spread.column is None else replace(spread, column=spread.column + first)
        sizes = replace(self, spread=spread).sizes_at(variables, fit.columns)
        weighted = account_of(variables, self.centre, self.remote, self.form, fit.kept, sizes)
        return replace(weighted, curves=self.curves, spread=spread)

    def shows(self, curve: Curve) -> bool:
        """Whether the curve is there when each row counts by its own scatter."""
        weighted = replace(self.variables, weights=np.square(self.variables.root_weights / self.sizes))
        return find_curve(self.fit, weighted, [curve.column]) is not None

    def in_form(self, form: Form) -> "Account":
        return account_of(self.variables, self.centre, self.remote, form, self.fit.kept)

    def _fitted(self, variables: Variables, columns: Floats) -> Floats:
        if variables.fitted is not None:
            return variables.fitted
        return self.fit.coefficients @ columns / variables.root_weights


def _all_but_remote(remote: list[Remote], n: int) -> Mask:
    is_near = np.ones(n, dtype=bool)
    for group in remote:
        is_near[group.indices] = False
    return is_near


def account_of(
    variables: Variables,
    centre: Floats,
    remote: list[Remote],
    form: Form,
    start: Mask,
    sizes: Floats | None = None,
) -> Account:
    columns, response = form.apply(variables, centre)
    sizes = np.ones(len(response)) if sizes is None else sizes
    # Remote rows never join these fits, or a bend would reach out to them.
    kept = _all_but_remote(remote, len(response))
    kept |= np.count_nonzero(kept) < max(len(kept) / 2, len(columns) + 4)
    core = bulk(columns / sizes, response / sizes, start & kept, kept)
    if not (core.kept == kept).all():
        strays, misses = find_strays(core, kept), np.abs(core.score) / core.scale
        kept[cut_off(misses, NEAR, SUSPECT)] = False
        kept[cut_off_by_pull(pulls(core), misses > NEAR, SUSPECT)] = False
        kept[strays] = False
    fit = core if (kept == core.kept).all() else trial(core.columns, core.response, kept)
    return Account(variables, centre, remote, form, core, fit, sizes)
