"""One coefficient as a slope: against its own column, or given the other columns."""

from dataclasses import replace

import numpy as np

from leverline.arrays import Integers, Mask, all_but
from leverline.diagnostics.added_variable import added_variable
from leverline.errors import ModelError
from leverline.figures.marks import Axis, Line, Mark, Role, straight
from leverline.figures.planes import (
    Backdrop,
    FigureKind,
    FittedCurve,
    Plane,
    Subject,
    axes_of,
    line_through,
    placed,
)
from leverline.formula.design import Design
from leverline.formula.variables import variable
from leverline.models.protocol import Fitted

_CURVE_POINTS = 81


def has_one_predictor(design: Design) -> bool:
    """Whether the response against one column shows the whole model."""
    return _is_plain(design) and len(design.names) - design.has_intercept <= 1


def is_one_curve(design: Design) -> bool:
    """Whether the model is a polynomial or a spline of one variable, and no more."""
    return _is_plain(design) and len(design.terms) == 1 and bool(design.curve_of(-1))


def _is_plain(design: Design) -> bool:
    return not design.absorbed and not design.instruments and design.offset is None


def fitted_curve(points: Plane, fit: Fitted) -> FittedCurve:
    """The mean response by `fit`, which may be a refit, with the other columns at their means."""
    design, (across, up) = points.fit.design, axes_of(points)
    x = np.linspace(across.low, across.high, _CURVE_POINTS)
    rows = design.take(np.zeros(len(x), np.intp))
    matrix = np.tile(design.mean_row, (len(x), 1))
    columns = list(design.terms[points.basis]) if points.basis else [points.coefficient]
    matrix[:, columns] = design.curve_columns(points.basis, x) if points.basis else x[:, None]
    offset = None if design.offset is None else np.full(len(x), design.offset.mean())
    if design.absorbed:  # No one level stands for all, so the curve goes through the mean of the rows.
        kept = np.isin(design.position, fit.design.position)
        centre = np.average(design.matrix[:, columns][kept], axis=0, weights=fit.design.weights)
        level = np.average(fit.design.response, weights=fit.design.weights)
        y = level + (matrix[:, columns] - centre) @ fit.coefficients_like(points.fit)[columns]
    else:
        y = fit.predict(replace(rows, matrix=matrix, offset=offset))
    is_shown = (y >= up.low) & (y <= up.high)
    return FittedCurve(x[is_shown], y[is_shown])


def _name(subject: Subject) -> str:
    design = subject.fit.design
    if design.has_intercept and subject.coefficient == 0:
        raise ModelError("The intercept has no scatter. Choose a predictor, or draw a histogram.")
    return design.names[subject.coefficient].replace("`", "")


def _place_scatter(subject: Subject) -> Plane:
    design = subject.fit.design
    if label := design.curve_of(subject.coefficient):
        node = design.formula.variables[label]
        values = variable(
            node, design.formula.source, design.table, design.coding.recorded, check_levels=False
        )
        name = node.children[0].label.replace("`", "")
        points = placed(subject, values.values[design.position], design.response, name, design.response_name)
        return replace(points, basis=label)
    is_proportional = (
        has_one_predictor(design) and not design.has_intercept and subject.fit.model.link == "identity"
    )
    x = design.matrix[:, subject.coefficient]
    return placed(
        subject, x, design.response, _name(subject), design.response_name, is_through_origin=is_proportional
    )


def _place_added_variable(subject: Subject) -> Plane:
    design, linear, name = subject.fit.design, subject.fit.linear, _name(subject)
    if subject.coefficient in design.instrumented:
        name = f"Predicted {name}"
    across, up = (f"{own}, given the others" for own in (name, design.response_name))
    x, y = added_variable(linear, subject.coefficient)
    if subject.fit.model.link == "identity":
        return placed(subject, x, y, across, up, is_through_origin=not design.has_intercept)
    # On the scale of the link, a row without weight could lie anywhere. Weighted, it lies at the origin.
    x = x * np.sqrt(1.0 if linear.weights is None else linear.weights)
    y = linear.weighted_residual + linear.coefficients[subject.coefficient] * x
    return placed(subject, x, y, f"{across} (weighted)", f"{up} (weighted)", is_through_origin=True)


def _both_lines(points: Plane, marked: Integers, x: Axis, y: Axis) -> list[Mark]:
    """A straight line has its fit's coefficient as slope, and passes through the mean of that fit's rows."""
    fit, size = points.fit, len(marked)

    def drawn(role: Role, one: Fitted, kept: Mask | slice, label: str) -> list[Mark]:
        if not points.is_curved:
            line = line_through(points, float(one.coefficients_like(fit)[points.coefficient]), kept)
            return straight(role, line.intercept, line.slope, x, y, label)
        curve = fitted_curve(points, one)
        return [Line(role, curve.x, curve.y, label)] if len(curve.x) else []

    marks = drawn("with", fit, slice(None), "with all rows" if size else "")
    if 0 < size <= fit.df_residual and (rest := fit.try_without(marked)):
        label = f"without row {fit.design.row[marked[0]]}" if size == 1 else f"without {size:,} rows"
        marks += drawn("without", rest, all_but(marked, fit.n), label)
    return marks


def _compared(lines: list[Mark]) -> str:
    is_compared = any(line.role == "without" for line in lines)
    return " with all rows and, dashed, without the marked ones" if is_compared else ""


def _scatter(points: Plane, marked: Integers) -> Backdrop:
    fit, asked = points.fit, points.subject.asked
    x, y = axes_of(points)
    marks = _both_lines(points, marked, x, y)
    caption = f"The fitted {'curve' if points.is_curved else 'line'}{_compared(marks)}."
    if not has_one_predictor(fit.design) and not is_one_curve(fit.design):
        caption += " The lines hold the other columns at their means; the dots do not."
    elif asked is not fit and points.is_curved:
        curve = fitted_curve(points, asked)
        marks += [Line("guide", curve.x, curve.y, asked.model.label)] if len(curve.x) else []
    elif asked is not fit:
        intercept, slope = [0.0, *asked.estimates.coefficients.tolist()][-2:]
        marks += straight("guide", intercept, slope, x, y, asked.model.label)
    return Backdrop(f"{points.y_label} against {points.x_label}", caption, x, y, marks)


def _added_variable(points: Plane, marked: Integers) -> Backdrop:
    x, y = axes_of(points)
    name = points.fit.design.names[points.coefficient]
    marks = _both_lines(points, marked, x, y)
    caption = (
        f"What the other terms leave unexplained. The slope is the coefficient of {name}{_compared(marks)}."
    )
    return Backdrop(f"Added-variable plot of {name}", caption, x, y, marks)


SCATTER = FigureKind("scatter", _place_scatter, _scatter)
ADDED_VARIABLE = FigureKind("added_variable", _place_added_variable, _added_variable)
