"""The checks in `checks/`, applied to a fit as far as its kind of model allows."""

from dataclasses import replace
from typing import Literal

import numpy as np

from leverline.arrays import Floats, Integers, all_but, union
from leverline.diagnostics.checks.explanation import Explanation, explain
from leverline.diagnostics.checks.generalised import explain_generalised
from leverline.diagnostics.checks.judgement import are_slips
from leverline.diagnostics.checks.remote import find_remote
from leverline.diagnostics.checks.variables import MOST_COLUMNS, all_variables, variables_within
from leverline.diagnostics.terms import glance, roles_in
from leverline.formula.design import Design
from leverline.models.glm import GeneralisedFit
from leverline.models.protocol import Fitted

_FEWEST_DF = 6
_AMONG_THE_WILDEST = 0.6

ResponseKind = Literal["yes_no", "count", "other"]


def response_kind(values: Floats) -> ResponseKind:
    """A count is whole, starts near 0 and has a tail, which a scale of 0 to 10 lacks."""
    if values.min() != 0 or (np.floor(values) != values).any():
        return "other"
    if values.max() == 1:
        return "yes_no"
    has_tail = (
        values.max() > 3 * values.mean() and np.count_nonzero(values == values.max()) < 0.03 * len(values) + 1
    )
    return "count" if has_tail and values.mean() < 50 else "other"


def check_model(fit: Fitted, set_aside: Integers, peels: int = 2) -> Explanation | None:
    """None where no check applies. Indices and columns in the result are the design's."""
    linear, design, is_linear = fit.linear, fit.design, fit.model.family == "gaussian"
    if linear.is_exact or fit.df_residual - len(set_aside) < _FEWEST_DF:
        return None
    if is_linear and response_kind(design.response) == "yes_no":
        return None
    is_wide = linear.p > MOST_COLUMNS
    if isinstance(fit, GeneralisedFit):
        return explain_generalised(fit, None if is_wide else all_variables(fit), set_aside)
    if design.absorbed or is_wide:
        return _check_refit(fit, set_aside, peels) if len(set_aside) else _check_within(fit, peels)
    variables = all_variables(fit)
    if not len(set_aside):
        return explain(variables)
    rows = np.flatnonzero(all_but(set_aside, fit.n))
    return explain(variables.take(rows)).renumbered(list(range(linear.p)), rows)


def _check_within(fit: Fitted, peels: int) -> Explanation | None:
    """A wild value drags its level's other rows along, so up to `peels` times the wildest go first."""
    found, wildest = None, _slips(fit.design)
    if not len(wildest) or not peels:
        variables, columns = variables_within(fit)
        found = explain(variables).renumbered(columns)
        apart, sizes = found.apart, np.abs(found.apart.misses)
        wildest = apart.indices[apart.is_gross & (sizes > _AMONG_THE_WILDEST * sizes.max(initial=0))]
        if not (peels and 0 < len(wildest) < len(sizes)):
            return found
    rest = _check_refit(fit, wildest, peels - 1)
    return replace(rest, apart=rest.apart.with_gross(wildest)) if rest else found


def _slips(design: Design) -> Integers:
    """Rows with a wild predictor as it was recorded, which sweeping would smear over their levels."""
    columns = design.matrix[:, roles_in(design).free[:MOST_COLUMNS]].T
    remote = find_remote(columns, tuple(range(len(columns))), np.sort(glance(columns), axis=1))
    return union(
        design.position[:0], *(group.indices for group in remote if are_slips(group, design.response))
    )


def _check_refit(fit: Fitted, set_aside: Integers, peels: int) -> Explanation | None:
    """A row that is swept with the others leaves its mark on its whole level, so it must go first."""
    rest = fit.try_without(set_aside)
    if rest is None or (found := check_model(rest, set_aside[:0], peels)) is None:
        return None
    columns = [fit.design.names.index(name) for name in rest.design.names]
    return found.renumbered(columns, np.searchsorted(fit.design.position, rest.design.position))
