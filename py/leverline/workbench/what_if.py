"""One row dragged in a scatter or added-variable plot.

For least squares, starting a drag costs a refit and each move O(p²). Other models refit at each move.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.diagnostics.oddities import brief
from leverline.errors import LeverlineError, ModelError
from leverline.figures.planes import FittedCurve, FittedLine, Plane, line_through
from leverline.figures.scatter import fitted_curve
from leverline.formula.design import Design
from leverline.formula.inverse import Function, invertible
from leverline.formula.syntax import Node
from leverline.models.protocol import Fitted
from leverline.numerics.added_row import added_row
from leverline.numerics.least_squares import Solution
from leverline.words import movement
from leverline.workbench.record import index_in

_STEPS_ACROSS = 200


@dataclass(frozen=True)
class Correction:
    column: str
    value: float | str


@dataclass(frozen=True)
class Moved:
    """The fit if the `corrections` were made. The row would then lie at `x`, `y`.

    It is a `line` or a `curve`, or neither if the model cannot be fitted.
    """

    x: float
    y: float
    line: FittedLine | None
    curve: FittedCurve | None
    estimate: float
    cooks_distance: float
    corrections: tuple[Correction, ...]
    text: str


@dataclass(frozen=True)
class _MovableCell:
    """A cell that an axis can move: the variable is `forward` of it."""

    column: str
    cell: float
    forward: Function
    back: Function
    step: float

    def moved(self, shift: float) -> float:
        """The cell after this shift of its variable, rounded to what a pointer can mean."""
        if not shift:
            return self.cell
        target = self.forward(self.cell) + shift
        try:
            cell = self.back(target)
            grain = abs(self.back(target + self.step) - cell)
            rounded = round(cell, -math.floor(math.log10(grain))) if grain else cell
            self.forward(rounded)
        except (ValueError, OverflowError):
            return self.cell
        return rounded + 0.0


@dataclass(frozen=True)
class _MovableOutcome:
    """A response that takes only whole values: a count, or no and yes, which may have `texts`."""

    column: str
    cell: float
    most: float
    texts: tuple[str, ...]
    forward = float

    def moved(self, shift: float) -> float:
        return float(min(max(round(self.cell + shift), 0), self.most)) if shift else self.cell


class HeldRow:
    def __init__(self, fit: Fitted, plane: Plane, row: int, weights_column: str | None = None) -> None:
        design = fit.design
        if fit.model.link != "identity" and not plane.is_curved:
            raise ModelError(
                "These axes are weighted, and stand for no cell. Drag the row in the scatter plot."
            )
        index = index_in(fit, row)
        if index is None:
            raise ModelError(f"Row {row} is not in the fit, so moving it would change nothing.")
        if fit.influence.one_minus_leverage[index] == 0:
            raise ModelError(f"Row {row} cannot be moved here. {fit.influence.reason(index)}")
        self._fit, self._plane, self._row, self._index = fit, plane, row, index
        formula = design.formula
        term = design.coding.columns[design.names[plane.coefficient]]
        uses = [formula.response, *(formula.variables[label] for each in formula.terms for label in each)]
        uses += [*formula.offsets, *(node for factor in formula.absorbed for node in factor)]
        uses += [formula.all_variables[label] for each in formula.instruments for label in each]
        read = [weights_column, *(name for node in uses for name in node.columns)]

        def movable(node: Node | None, span: float) -> _MovableCell | None:
            """Only a cell that nothing else in the model reads can move along one axis alone."""
            if node is None or node.label in design.coding.levels:
                return None
            found = invertible(node, design.coding.recorded)
            if found is None or read.count(found.column) > 1:
                return None
            cell = float(design.table[found.column].values[row - 1])
            return _MovableCell(found.column, cell, found.forward, found.back, span / _STEPS_ACROSS)

        across = formula.variables[term].children[0] if plane.basis else formula.variables.get(term)
        self._across = movable(across, float(np.ptp(plane.x)))
        is_observed = plane.basis or np.array_equal(plane.x, design.matrix[:, plane.coefficient])
        if plane.coefficient in design.instrumented and not is_observed:
            self._across = None
        self._up = (
            _outcome(fit, index, read)
            if fit.model.link != "identity"
            else movable(formula.response, float(np.ptp(plane.y)))
        )
        if not self._across and not self._up:
            raise ModelError(
                "Neither axis stands for a single cell, so correct the row in its record instead."
            )

    def at(self, x: float, y: float) -> Moved:
        fit, index, which = self._fit, self._index, self._plane.coefficient
        start = float(self._plane.x[index]), float(self._plane.y[index])
        shifts, corrections, changes = [0.0, 0.0], [], []
        for axis, (source, wanted) in enumerate([(self._across, x), (self._up, y)]):
            if source and (cell := source.moved(wanted - start[axis])) != source.cell:
                shifts[axis] = source.forward(cell) - source.forward(source.cell)
                texts = source.texts if isinstance(source, _MovableOutcome) else ()
                new, old = (texts[int(value)] if texts else brief(value) for value in (cell, source.cell))
                corrections.append(Correction(source.column, new if texts else cell))
                changes.append(f"{source.column} {new} instead of {old}")

        is_updated = fit.is_least_squares and not self._plane.is_curved
        estimate, distance, drawn = (self._updated if is_updated else self._refitted)(*shifts)
        subject = (
            f"With {words.listing(changes)} in row {self._row}, the coefficient of {fit.design.names[which]}"
        )
        if not changes:
            text = f"Row {self._row} is where it was."
        elif math.isnan(estimate):
            text = f"{subject} has no finite estimate."
        else:
            moved = movement(float(fit.coefficients[which]), estimate)
            text = f"{subject} {moved}, and the row's Cook's distance is {words.number(distance)}."
        return Moved(
            x=start[0] + shifts[0],
            y=start[1] + shifts[1],
            line=drawn if isinstance(drawn, FittedLine) else None,
            curve=drawn if isinstance(drawn, FittedCurve) else None,
            estimate=estimate,
            cooks_distance=distance,
            corrections=tuple(corrections),
            text=text,
        )

    @cached_property
    def _others(self) -> tuple[Solution, Floats, float, float]:
        """The fit without the row, the mean row, and where that lies in the plane: its level and middle."""
        design, plane = self._fit.design, self._plane
        centre = design.mean_row
        level = line_through(plane, 0.0).intercept - float(self._fit.linear.predict(centre))
        middle = float(np.average(plane.x, weights=design.weights))
        return self._fit.without(np.array([self._index])).linear, centre, level, middle

    def _updated(self, across: float, up: float) -> tuple[float, float, FittedLine]:
        design, index, which = self._fit.design, self._index, self._plane.coefficient
        others, centre, level, middle = self._others
        weight = 1.0 if design.weights is None else float(design.weights[index])
        moved = design.matrix[index : index + 1].copy()
        moved[0, which] += across
        candidate = added_row(others, moved, weight)
        miss = self._fit.linear.response[index] + up - candidate.predicted
        estimate = float(candidate.coefficients(miss)[0, which])
        at_centre = float(others.predict(centre) + candidate.pull[0] @ centre * miss[0])
        intercept = 0.0 if self._plane.is_through_origin else level + at_centre - estimate * middle
        squared, leverage = weight * float(miss[0]) ** 2, float(candidate.leverage[0])
        variance = (others.rss + squared * (1 - leverage)) / (others.df_residual + 1)
        distance = squared * leverage / (others.p * variance) if variance else math.nan
        return estimate, distance, FittedLine(intercept, estimate)

    def _refitted(self, across: float, up: float) -> tuple[float, float, FittedLine | FittedCurve | None]:
        fit, plane, index = self._fit, self._plane, self._index
        shifts = {fit.design.names[plane.coefficient]: across}
        if plane.basis:
            before, after = fit.design.curve_columns(plane.basis, plane.x[index] + np.array([0, across]))
            names = (fit.design.names[column] for column in fit.design.terms[plane.basis])
            shifts = dict(zip(names, (after - before).tolist(), strict=True))
        try:
            moved = fit.model.fit(_moved(fit.design, index, shifts, up), fit)
        except LeverlineError:
            return math.nan, math.nan, None
        estimate = float(moved.coefficients_like(fit)[plane.coefficient])
        distance = float(moved.influence.cooks_distance[index])
        if plane.is_curved:
            return estimate, distance, fitted_curve(plane, moved)
        return estimate, distance, line_through(plane, estimate)


def _moved(design: Design, index: int, shifts: Mapping[str, float], up: float) -> Design:
    matrix, response = np.array(design.matrix, order="F"), design.response.copy()
    matrix[index] += [shifts.get(name, 0.0) for name in design.names]
    response[index] += up
    instruments = design.instruments and _moved(design.instruments, index, shifts, up)
    return replace(design, matrix=matrix, response=response, instruments=instruments)


def _outcome(fit: Fitted, index: int, read: list[str | None]) -> _MovableOutcome | None:
    design, node = fit.design, fit.design.formula.response
    if node.kind != "column" or read.count(node.text) > 1 or (design.response % 1).any():
        return None
    column = design.table[node.text]
    most = 1 if fit.model.takes_events else math.inf
    examples = design.position[[design.response.argmin(), design.response.argmax()]]
    texts = () if column.kind == "number" else tuple(map(column.text, examples))
    return _MovableOutcome(node.text, float(design.response[index]), most, texts)
