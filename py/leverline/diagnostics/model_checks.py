"""The checks in `checks/`, applied to a fit as far as its kind of model allows."""

from dataclasses import replace
from typing import Literal

import numpy as np

from leverline.arrays import Floats, Integers, all_but, union
from leverline.diagnostics.checks.explanation import Explanation, explain
from leverline.diagnostics.checks.form import LOG, RESPONSE, Variables
from leverline.diagnostics.checks.generalised import explain_generalised
from leverline.diagnostics.checks.judgement import are_slips
from leverline.diagnostics.checks.remote import find_remote
from leverline.diagnostics.terms import as_recorded, glance, numeric_columns, tied_variables
from leverline.formula.design import Design
from leverline.formula.syntax import Node
from leverline.models.absorbed import AbsorbedFit
from leverline.models.glm import GeneralisedFit
from leverline.models.iv import TwoStageFit
from leverline.models.protocol import Fitted
from leverline.numerics.least_squares import solve
from leverline.numerics.sparse import take_columns

_MOST_COLUMNS = 40
_FEWEST_DF = 6
_GLANCE = 2_000
_AMONG_THE_WILDEST = 0.6
_MOST_SWEPT_CELLS = 1_000_000

ResponseKind = Literal["yes_no", "count", "other"]


def response_kind(values: Floats) -> ResponseKind:
    """A count is whole, starts near 0 and has a tail, which a scale of 0 to 10 lacks."""
    if (values[:_GLANCE] % 1).any() or (values % 1).any() or values.min() not in (0, 1):
        return "other"
    if values.max() == 1:
        return "yes_no"
    has_tail = (
        values.max() > 3 * values.mean() and np.count_nonzero(values == values.max()) < 0.03 * len(values) + 1
    )
    return "count" if has_tail and values.min() == 0 and values.mean() < 50 else "other"


def _free_numbers(design: Design) -> dict[int, str]:
    """The columns that are the main effect of a number which can vary alone, with their labels."""
    tied = tied_variables(design)
    return {column: label for column, label in numeric_columns(design).items() if label not in tied}


def check_model(fit: Fitted, set_aside: Integers, peels: int = 2) -> Explanation | None:
    """None where no check applies. Indices and columns in the result are the design's."""
    linear, design, is_linear = fit.linear, fit.design, fit.model.family == "gaussian"
    if linear.is_exact or fit.df_residual - len(set_aside) < _FEWEST_DF:
        return None
    if is_linear and response_kind(design.response) == "yes_no":
        return None
    variables = _variables(fit)
    if isinstance(fit, GeneralisedFit):
        is_wide = linear.p > _MOST_COLUMNS
        return explain_generalised(fit, replace(variables, may_bend=()) if is_wide else variables, set_aside)
    if design.absorbed or linear.p > _MOST_COLUMNS:
        return _check_refit(fit, set_aside, peels) if len(set_aside) else _check_within(fit, variables, peels)
    if not len(set_aside):
        return explain(variables)
    rows = np.flatnonzero(all_but(set_aside, fit.n))
    return explain(variables.take(rows)).renumbered(list(range(linear.p)), rows)


def _check_within(fit: Fitted, whole: Variables, peels: int) -> Explanation | None:
    """A wild value drags its level's other rows along, so up to `peels` times the wildest go first."""
    found, wildest = None, _slips(fit.design, whole.may_bend)
    if not len(wildest) or not peels:
        variables, columns = _within(fit, whole)
        found = explain(variables).renumbered(columns)
        apart, sizes = found.apart, np.abs(found.apart.misses)
        wildest = apart.indices[apart.is_gross & (sizes > _AMONG_THE_WILDEST * sizes.max(initial=0))]
        if not (peels and 0 < len(wildest) < len(sizes)):
            return found
    rest = _check_refit(fit, wildest, peels - 1)
    return replace(rest, apart=rest.apart.with_gross(wildest)) if rest else found


def _slips(design: Design, among: tuple[int, ...]) -> Integers:
    """Rows with a wild predictor as it was recorded, which sweeping would smear over their levels."""
    columns = design.matrix.T[list(among)]
    remote = find_remote(columns, tuple(range(len(among))), np.sort(glance(columns), axis=1))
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


def _variables(fit: Fitted) -> Variables:
    linear, design = fit.linear, fit.design
    numeric, formula = _free_numbers(design), design.formula
    crossed = {label for term in formula.terms if len(term) > 1 for label in term}
    may_log, prepared = [], {}
    for column, label in numeric.items():
        if label in crossed or column in design.instrumented:
            continue
        node = formula.variables[label]
        if (values := _positive(design, node, design.matrix[:, column])) is not None:
            may_log.append(column)
            if node.kind != "column":
                prepared[column, LOG] = np.log(values)
    may_log_response = (
        fit.model.family == "gaussian"
        and design.offset is None
        and (design.has_intercept or bool(design.absorbed))
        and formula.response.kind == "column"
        and _positive(design, formula.response, design.response) is not None
    )
    response = linear.response
    if design.instruments:
        # The second stage, with the model's own residuals.
        response = linear.matrix @ linear.coefficients + linear.residual
        prepared[RESPONSE, 1] = design.response
        if may_log_response:
            prepared[RESPONSE, LOG] = _as_response(fit, np.log(design.response))
    data = (linear.matrix.T, response, linear.weights, linear.has_intercept)
    return Variables(*data, tuple(numeric), tuple(may_log), may_log_response, prepared=prepared)


def _swept(fit: Fitted, values: Floats) -> Floats:
    within = fit.within if isinstance(fit, AbsorbedFit | TwoStageFit) else None
    return within.absorption.sweep(values) if within else values


def _as_response(fit: Fitted, values: Floats) -> Floats:
    """Values whose residuals on the linearisation are those that the model would leave of these."""
    values, linear = _swept(fit, values), fit.linear
    if not isinstance(fit, TwoStageFit):
        return values
    second_stage = solve(linear.matrix, values, linear.weights, has_intercept=linear.has_intercept)
    return values - (fit.matrix - linear.matrix) @ second_stage.coefficients


def _within(fit: Fitted, whole: Variables) -> tuple[Variables, list[int]]:
    """The terms of one column, with absorbed factors or the many dummies of a wide model swept out."""
    design, linear = fit.design, fit.linear
    columns = [own[0] for own in design.terms.values() if len(own) == 1][:_MOST_COLUMNS] or [linear.p - 1]
    others = [column for column in range(linear.p) if column not in columns]
    root = whole.root_weights
    basis = (
        solve(take_columns(linear.matrix, others), linear.response, linear.weights, has_intercept=False).basis
        if others
        else None
    )

    def partial(values: Floats) -> Floats:
        return values if basis is None else values - basis @ ((values * root) @ basis) / root

    def sweep(values: Floats) -> Floats:
        return partial(_swept(fit, values))

    bendable = [column for column in whole.may_bend if column in columns][
        : max(_MOST_SWEPT_CELLS // fit.n, 1)
    ]
    prepared = {(RESPONSE, 1): design.response}
    if whole.may_log_response:
        prepared[RESPONSE, LOG] = partial(_as_response(fit, np.log(design.response)))
    for column in bendable:
        # What is observed of an instrumented column goes with the errors, so its prediction is bent.
        values = (linear if column in design.instrumented else design).matrix[:, column]
        centred, place = values - values.mean(), columns.index(column)
        prepared[place, 2], prepared[place, 3] = sweep(centred * centred), sweep(centred * centred * centred)
        if column in whole.may_log:
            prepared[place, LOG] = sweep(
                whole.prepared[column, LOG] if (column, LOG) in whole.prepared else np.log(values)
            )
    variables = Variables(
        np.array([partial(whole.columns[column]) for column in columns]),
        partial(whole.response),
        linear.weights,
        has_intercept=False,
        may_bend=tuple(columns.index(column) for column in bendable),
        may_log=tuple(columns.index(column) for column in bendable if column in whole.may_log),
        may_log_response=whole.may_log_response,
        fitted=None if design.instruments else fit.fitted,
        prepared=prepared,
    )
    return variables, columns


def _positive(design: Design, node: Node, values: Floats) -> Floats | None:
    """The variable as it was recorded, if that has a logarithm."""
    recorded = as_recorded(design, node, values)
    return recorded if recorded is not None and recorded.min() > 0 else None
