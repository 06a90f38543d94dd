"""A fit as the checks see it: plain columns and a response, whatever was absorbed or instrumented."""

import numpy as np

from leverline.arrays import Floats
from leverline.diagnostics.checks.form import LOG, RESPONSE, Variables
from leverline.diagnostics.terms import as_recorded, roles_in
from leverline.formula.design import Design
from leverline.models.absorbed import AbsorbedFit
from leverline.models.iv import TwoStageFit
from leverline.models.protocol import Fitted
from leverline.numerics.least_squares import solve
from leverline.numerics.matrix import take_columns

MOST_COLUMNS = 40
_MOST_SWEPT_CELLS = 1_000_000
# Over a narrower range a logarithm is all but straight. Such a response is often a logarithm already.
_WORTH_A_LOG = 1.35


def all_variables(fit: Fitted) -> Variables:
    """Every column, of a model with no absorbed factors and at most `MOST_COLUMNS`."""
    linear, design = fit.linear, fit.design
    numbers, may_log, prepared = roles_in(design).free, [], {}
    for column in numbers:
        if (values := _loggable(design, column)) is not None:
            may_log.append(column)
            if design.formula.variables[roles_in(design).numbers[column]].kind != "column":
                prepared[column, LOG] = np.log(values)
    may_log_response = _may_log_response(fit)
    if design.instruments:
        prepared[RESPONSE, 1] = design.response
        if may_log_response:
            prepared[RESPONSE, LOG] = _as_response(fit, np.log(design.response))
    return Variables(
        np.asarray(linear.matrix).T,
        _response(fit),
        linear.weights,
        linear.has_intercept,
        may_bend=tuple(numbers),
        may_log=tuple(may_log),
        may_log_response=may_log_response,
        prepared=prepared,
    )


def variables_within(fit: Fitted) -> tuple[Variables, list[int]]:
    """The terms of one column and their places, with absorbed factors or a wide model's dummies swept out."""
    design, linear = fit.design, fit.linear
    columns = [own[0] for own in design.terms.values() if len(own) == 1][:MOST_COLUMNS] or [linear.p - 1]
    root, basis = 1.0 if linear.weights is None else np.sqrt(linear.weights), None
    if others := [column for column in range(linear.p) if column not in columns]:
        basis = solve(
            take_columns(linear.matrix, others), linear.response, linear.weights, has_intercept=False
        ).basis

    def partial(values: Floats) -> Floats:
        return values if basis is None else values - basis @ ((values * root) @ basis) / root

    bendable = [column for column in roles_in(design).free if column in columns]
    bendable = bendable[: max(_MOST_SWEPT_CELLS // fit.n, 1)]
    prepared, may_log = {(RESPONSE, 1): design.response}, []
    if _may_log_response(fit):
        prepared[RESPONSE, LOG] = partial(_as_response(fit, np.log(design.response)))
    for column in bendable:
        # What is observed of an instrumented column goes with the errors, so its prediction is bent.
        values = (linear if column in design.instrumented else design).matrix[:, column]
        centred, place = values - values.mean(), columns.index(column)
        bends = {2: centred * centred, 3: centred * centred * centred}
        if (recorded := _loggable(design, column)) is not None:
            bends[LOG] = np.log(recorded)
            may_log.append(place)
        prepared |= {(place, power): partial(_swept(fit, bend)) for power, bend in bends.items()}
    variables = Variables(
        np.array([partial(linear.matrix[:, column]) for column in columns]),
        partial(_response(fit)),
        linear.weights,
        has_intercept=False,
        may_bend=tuple(map(columns.index, bendable)),
        may_log=tuple(may_log),
        may_log_response=(RESPONSE, LOG) in prepared,
        fitted=None if design.instruments else fit.fitted,
        prepared=prepared,
    )
    return variables, columns


def _response(fit: Fitted) -> Floats:
    """With instruments, that of a second stage which leaves the model's own residuals."""
    linear = fit.linear
    return (
        linear.matrix @ linear.coefficients + linear.residual if fit.design.instruments else linear.response
    )


def _as_response(fit: Fitted, values: Floats) -> Floats:
    """The same for another response."""
    values, linear = _swept(fit, values), fit.linear
    if not isinstance(fit, TwoStageFit):
        return values
    slopes = solve(linear.matrix, values, linear.weights, has_intercept=linear.has_intercept).coefficients
    return values - fit.matrix @ slopes + linear.matrix @ slopes


def _swept(fit: Fitted, values: Floats) -> Floats:
    within = fit.within if isinstance(fit, AbsorbedFit | TwoStageFit) else None
    return within.absorption.sweep(values) if within else values


def _loggable(design: Design, column: int) -> Floats | None:
    """The variable as it was recorded, if its logarithm could take its place."""
    label = design.coding.columns[design.names[column]]
    if column in design.instrumented or sum(label in term for term in design.formula.terms) > 1:
        return None
    recorded = as_recorded(design, design.formula.variables[label], design.matrix[:, column])
    return recorded if recorded is not None and recorded.min() > 0 else None


def _may_log_response(fit: Fitted) -> bool:
    design, response = fit.design, fit.design.formula.response
    return (
        fit.model.family == "gaussian"
        and design.offset is None
        and (design.has_intercept or bool(design.absorbed))
        and response.kind == "column"
        and design.table[response.text].kind == "number"
        and bool(0 < _WORTH_A_LOG * design.response.min() < design.response.max())
    )
