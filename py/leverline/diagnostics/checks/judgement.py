"""Every row, judged under the mended model."""

from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.diagnostics.checks.account import Account
from leverline.diagnostics.checks.apart import bonferroni_limit, cut_off_by_pull, is_tail
from leverline.diagnostics.checks.curvature import JOINED
from leverline.diagnostics.checks.form import Form, Variables
from leverline.diagnostics.checks.gaps import cut_off
from leverline.diagnostics.checks.remote import Remote
from leverline.diagnostics.checks.trial import NEAR

_CUT_OFF = 0.02
_CUT_OFF_BY_PULL = 0.05
# Of large data, only rows this far out are looked at closely.
_WORTH_A_LOOK = 2.0
# Where the other errors look normal, a row this far beyond the Bonferroni limit needs no gap.
_GROSS = 1.5
_UNSURE_OF_THE_SPREAD = 1.15
# How many times as far from the median as any other value a slip lies.
_SLIP, _SLIP_UNDER_A_LOG = 2.5, 10.0


@dataclass(frozen=True, eq=False)
class Apart:
    """The rows that stay apart from the mended model, furthest first.

    `misses` are in the other rows' standard deviations. A row `is_gross` if no tail reaches it, under the
    mended model and the given one alike. `has_long_tails` says that the errors of the others are not normal.
    """

    indices: Integers
    misses: Floats
    is_gross: Mask
    has_long_tails: bool

    def with_gross(self, indices: Integers) -> "Apart":
        """With further rows in front, which were found wrong before any fit."""
        misses = np.append(np.full(len(indices), np.nan), self.misses)
        is_gross = np.append(np.ones(len(indices), dtype=bool), self.is_gross)
        return Apart(np.append(indices, self.indices), misses, is_gross, self.has_long_tails)


def judge_rows(plain: Account, best: Account, variables: Variables, remote: list[Remote]) -> Apart:
    """`plain` is the model as given and `best` the mended one, both on all of `variables` or on a sample."""
    n, fit = len(variables.response), best.fit
    pool, scores = np.arange(n), fit.score / fit.sigma
    if variables is not best.variables:
        pool, scores = _far(best, variables, remote)
    scores = scores * min(fit.sigma / _rounding(best), 1)
    misses = np.abs(scores)
    limit = bonferroni_limit(n, fit.df) * (1 if best.spread is None else _UNSURE_OF_THE_SPREAD)
    is_apart, is_gross = np.zeros((2, len(pool)), dtype=bool)
    has_long_tails = best.shape.has_long_tails

    if misses.max(initial=0) > limit:
        is_apart[cut_off(misses, NEAR, _CUT_OFF, n)] = True
        is_stray = (misses > limit) & ~is_apart
        if is_stray.any() and not has_long_tails:
            others, next_size = fit.score[fit.kept] / fit.sigma, misses[misses <= limit].max(initial=0)
            has_long_tails = is_tail(scores[is_stray], others[np.abs(others) <= limit], next_size)
        is_stray &= not has_long_tails
        given, pull = _as_given(plain, variables, pool)
        is_far = (misses > _GROSS * limit) | (given > 3 * _GROSS * limit)
        # A row that the given model hides is gross too, if it would double the mended one's scatter.
        is_gross = (is_apart | (is_stray & is_far)) & ((given > limit) | (misses * misses > n))
        is_apart |= is_stray
        # A row can be no great outlier, and yet pull the model as it was given far harder than any other.
        pulling = cut_off_by_pull(pull, misses > NEAR, _CUT_OFF if has_long_tails else _CUT_OFF_BY_PULL)
        is_apart[pulling] |= misses[pulling].max(initial=0) > limit

    if best.form.bends and variables is best.variables and is_apart.any():
        is_apart &= ~_ends_of_the_curve(plain, best, is_apart)

    for group in remote:
        if (group.column, "log") in best.form.bends and group.ratio < _SLIP_UNDER_A_LOG:
            continue
        places = np.searchsorted(pool, group.indices)
        is_apart[places] |= group.off_the_fit(scores[places])
        if are_slips(group, variables.response):
            is_apart[places] = is_gross[places] = True

    chosen = np.flatnonzero(is_apart)
    chosen = chosen[np.argsort(-misses[chosen], kind="stable")]
    return Apart(pool[chosen], scores[chosen], is_gross[chosen], has_long_tails)


def _ends_of_the_curve(plain: Account, best: Account, is_apart: Mask) -> Mask:
    """The last rows along a bent column, which only carry the bend further than the mended model does."""
    variables = best.variables
    misses = best.fit.residual * best.sizes / variables.root_weights
    if best.form.logs_response:
        misses = -variables.recorded * np.expm1(np.minimum(-misses, 700))
    bend = plain.fit.residual / variables.root_weights - misses
    carries_on, ends = is_apart & (np.sign(bend) * misses > 0), np.zeros(len(misses), dtype=bool)
    for column, _ in best.form.bends:
        order = np.argsort(variables.columns[column])
        for inward in (order, order[::-1]):
            count, values = int(carries_on[inward].argmin()), variables.columns[column, inward]
            # Beyond a gap in the column, nothing shows that the curve goes there.
            if count and abs(values[count - 1] - values[count]) < JOINED * abs(values[count] - values[-1]):
                ends[inward[:count]] = True
    return ends


def _rounding(account: Account) -> float:
    """Half the step of a coarse response. However well most rows fit, one step away is not far."""
    steps = np.diff(np.sort(account.variables.response))
    distinct = steps[steps > 0]
    if account.form.logs_response or not 1 < len(distinct) < len(steps) / 2:
        return account.fit.noise
    return float(distinct.min()) / 2 * float(account.variables.root_weights.mean())


def _as_given(plain: Account, variables: Variables, pool: Integers) -> tuple[Floats, Floats]:
    """These rows' misses under the model as it was given, and their pulls on it."""
    rows = variables if len(pool) == len(variables.response) else variables.take(pool)
    columns, response = Form().apply(rows, plain.centre)
    leverage = np.square(plain.fit.inverse_root.T @ columns).sum(axis=0)
    is_fitted = plain.fit.kept if variables is plain.variables else False
    spread = np.sqrt(np.where(is_fitted, np.maximum(1 - leverage, 1e-6), 1 + leverage))
    misses = np.abs(response - plain.fit.coefficients @ columns) / spread / plain.fit.sigma
    return misses, misses * np.sqrt(leverage) / np.where(is_fitted, spread, 1)


def are_slips(group: Remote, response: Floats) -> bool:
    """A few values far beyond all the others, in rows whose response gives no sign of that."""
    if group.ratio < _SLIP or len(group.indices) > max(2, len(response) // 200):
        return False
    own, others = response[group.indices], np.delete(response, group.indices)
    return bool(others.min() <= own.min() and own.max() <= others.max())


def _far(account: Account, variables: Variables, remote: list[Remote]) -> tuple[Integers, Floats]:
    """The rows that a fit to a sample predicts worst and the remote ones, with their scores."""
    fit = account.fit
    columns, response = account.form.apply(variables, account.centre)
    sizes = account.sizes_at(variables, columns)
    scores = (response - fit.coefficients @ columns) / (sizes * fit.sigma)
    misses = np.abs(scores)
    for group in remote:
        misses[group.indices] = np.inf
    pool = np.flatnonzero(misses > _WORTH_A_LOOK)
    if np.count_nonzero(misses > NEAR) > len(pool) / 3:
        pool = np.flatnonzero(misses > _WORTH_A_LOOK / 4)
    basis = fit.inverse_root.T @ (columns.take(pool, axis=1) / sizes[pool])
    return pool, scores[pool] / np.sqrt(1 + np.einsum("ij,ij->j", basis, basis))
