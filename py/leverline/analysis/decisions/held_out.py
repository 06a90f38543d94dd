"""Puts the decisions to the held-out check, which needs both versions of the data in one layout."""

from dataclasses import replace

import numpy as np

from leverline.analysis.fit import Fit
from leverline.arrays import Floats, Integers
from leverline.diagnostics.holdout import Cleaned, Holdout, holdout
from leverline.model.arithmetic import evaluate
from leverline.model.coding import Coding
from leverline.tables.table import Progress, Table

CAVEAT = (
    "The decisions were taken with every row in view, held-out ones included, so this check flatters them. "
    "It says whether they help to predict, not whether they are right."
)


def held_out(before: Fit, after: Fit, progress: Progress | None) -> Holdout:
    """Splits the rows that were usable as recorded. One that only a correction made usable takes no part."""
    old, new = before.design, after.design
    keep = np.zeros(before.table.n_rows, bool)
    keep[new.position] = True
    keep = keep[old.position]
    shared = old.position[keep]
    levels = {
        label: tuple(dict.fromkeys([*known, *new.coding.levels[label]]))
        for label, known in old.coding.levels.items()
    }
    coding, solution = Coding(old.formula, levels), before.solution
    if tuple(coding.columns) != old.names:
        # The splits refit from the data alone, and drop for themselves the columns that they cannot use.
        solution = replace(solution, matrix=_matrix(coding, before.table, old.position))
    matrix = solution.matrix
    if after.table is not before.table:
        matrix = matrix.copy(order="F")
        matrix[keep] = _matrix(coding, after.table, shared)

    def updated(recorded: Floats, decided: Floats) -> Floats:
        values = recorded.copy()
        values[keep] = decided[np.searchsorted(new.position, shared)]
        return values

    weights = None if old.weights is None or new.weights is None else updated(old.weights, new.weights)
    cleaned = Cleaned(matrix, updated(old.response, new.response), weights, keep)
    return holdout(solution, cleaned, clusters=old.clusters, progress=progress)


def _matrix(coding: Coding, table: Table, positions: Integers) -> Floats:
    formula = coding.formula
    values = {
        label: coding.recode(label, evaluate(node, formula.source, table, check_levels=False), positions)
        for label, node in formula.variables.items()
    }
    return coding.matrix(values, len(positions))
