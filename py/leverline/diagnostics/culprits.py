"""The rows, if any, that a result rests on or that are plainly wrong. None is named that adds nothing."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.diagnostics.checks.explanation import Explanation
from leverline.diagnostics.deciding import deciding_rows, usual_shift
from leverline.diagnostics.focus import Focus
from leverline.diagnostics.removal import Removal
from leverline.formula.grouping import Grouping
from leverline.models.protocol import Fitted
from leverline.numerics.deletion import delete_together
from leverline.numerics.distributions import t_critical
from leverline.order import largest

_MOST_WEIGHED = 12
_ADDS_A_SHIFT, _ADDS_A_SHARE, _ADDS_SCATTER = 0.4, 0.1, 1.15
# Rows whose residuals are ordinary must move an estimate this far, unless they change a conclusion.
_FAR_ENOUGH_IF_ODD, _FAR_ENOUGH = 1.4, 3.0
_ODD = 0.01
_MOVES_A_CONCLUSION, _DISAGREES = 0.75, 2.0
# Long tails and unequal variance give larger shifts than normal errors do.
_ALLOWANCE = 2.0
_CLUSTERS_REFITTED = 3


@dataclass(frozen=True, eq=False)
class Culprits:
    """`matter` says whether the rows move the result, or are only plainly wrong."""

    indices: Integers
    matter: bool


def rows_apart(explanation: Explanation, without: Callable[[Integers], Removal]) -> Culprits | None:
    """Of the rows that stay far from the mended model, those that move the result or are grossly wrong."""
    apart = explanation.apart
    if not len(apart.indices):
        return None
    is_needed = apart.is_gross.copy()
    doubtful = np.flatnonzero(~is_needed)
    if len(doubtful) > _MOST_WEIGHED or len(apart.indices) == 1:
        is_needed[:] = True
    else:
        is_needed[doubtful] = _add(
            without(apart.indices), apart.indices[doubtful], bool(apart.is_gross.any())
        )
    needed = apart.indices[is_needed]
    if len(needed) and without(needed).is_material:
        return Culprits(needed, matter=True)
    return Culprits(apart.indices[apart.is_gross], matter=False) if apart.is_gross.any() else None


def _add(removal: Removal, indices: Integers, is_beside_gross: bool) -> list[bool]:
    """For each row, whether putting it back would move a coefficient, or widen the scatter."""
    linear, columns = removal.fit.linear, [*removal.focus.indices, *removal.watched]
    if (without := delete_together(linear, removal.indices)) is None:
        return [True] * len(indices)
    coefficients, errors, sigma = without

    def shifts(others: Floats) -> Floats:
        return (np.abs(others - coefficients) / errors)[columns]

    joint = shifts(linear.coefficients)
    least_shifts, least_sigma = (
        np.full(len(joint), max(_ADDS_A_SHIFT, _ADDS_A_SHARE * joint.max())),
        _ADDS_SCATTER * sigma,
    )
    if is_beside_gross:
        # A row that may be only the end of a tail is named beside a gross one if it does half of the harm.
        least_shifts, least_sigma = (
            np.maximum(least_shifts, joint / 2),
            max(least_sigma, math.sqrt(sigma * linear.sigma)),
        )
    backs = (delete_together(linear, removal.indices[removal.indices != index]) for index in indices)
    return [
        back is None or bool((shifts(back[0]) >= least_shifts).any()) or back[2] >= least_sigma
        for back in backs
    ]


def rows_that_decide(
    unmoved: Removal, without: Callable[[Integers], Removal], *, has_plain_errors: bool
) -> Culprits | None:
    """A few rows that move a coefficient beyond chance. `unmoved` supplies the fit and what is watched."""
    fit, names = unmoved.fit, unmoved.fit.design.names
    others = [
        Focus(names[index], (index,)) for index in unmoved.watched if index not in unmoved.focus.indices
    ]
    found = deciding_rows(fit, [unmoved.focus, *others])
    if found is None or found.excess < (1 if has_plain_errors else _ALLOWANCE):
        return None
    removal = without(found.indices)
    change = removal.own if found.focus is unmoved.focus else removal.change_at(found.focus.indices[0])
    # The only events in some level hold up that level's coefficient, and are not odd for that.
    if found.focus is not unmoved.focus and math.isnan(change.size):
        return None
    residuals = np.abs(fit.influence.studentized_residual[found.indices])
    is_odd = has_plain_errors and residuals.max() > t_critical(_ODD, max(fit.df_residual - 1, 1))
    is_far = not change.size < (_FAR_ENOUGH_IF_ODD if is_odd else _FAR_ENOUGH)
    # A row that agrees with the others, and only adds precision, is not to blame for a p-value.
    enough = _MOVES_A_CONCLUSION * len(found.indices)
    turns = change.changes_conclusion and change.size >= enough and residuals.max() > _DISAGREES
    if is_far or turns:
        return Culprits(found.indices, matter=True)
    return None


@dataclass(frozen=True, eq=False)
class Cluster:
    groups: Grouping
    code: int
    removal: Removal

    @property
    def decides(self) -> bool:
        """Whether the focus needs it, or moves without it by more than any of so many would by chance."""
        change = self.removal.own
        is_far = not change.size < max(usual_shift(max(self.groups.count, 5), 1, 1), 1)
        return is_far or (change.changes_conclusion and change.size >= 0.5)


def furthest_cluster(
    fit: Fitted, focus: Focus, groups: Grouping, without: Callable[[Integers], Removal]
) -> Cluster:
    """Screening ranks the clusters. Where it is not exact, refits choose among the first few."""
    screened, columns = fit.screen_groups(groups), list(focus.indices)
    shifts = np.linalg.norm(screened.dfbeta[:, columns] / fit.linear.unit_errors[columns], axis=1)
    # Every level of a term may need its own cluster. Only a cluster that one coefficient needs is news.
    shifts = np.where(np.isnan(shifts), 0 if focus.is_term else np.inf, shifts) - (groups.sizes == 0)
    count = 1 if screened.is_exact[groups.sizes > 0].all() else min(_CLUSTERS_REFITTED, groups.count)
    found = [
        Cluster(groups, code, without(np.flatnonzero(groups.codes == code)))
        for code in largest(shifts, count).tolist()
    ]
    return max(
        found, key=lambda one: np.nan_to_num(np.linalg.norm(one.removal.effects.change[columns]), nan=np.inf)
    )
