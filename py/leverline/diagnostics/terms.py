"""Which of a model's terms can vary alone, and which are tied to others."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from leverline.arrays import Floats, NDArray
from leverline.formula.design import Design
from leverline.formula.syntax import Node
from leverline.tables.column import Column

T = TypeVar("T", bound=np.generic)

_GLANCE = 2_000
_GLANCE_FOR_POWERS = 50
_FEWEST_VALUES = 3


@dataclass(frozen=True)
class Roles:
    numbers: dict[int, str]
    """The columns that are the main effect of a number with three values or more, with their labels."""
    powers: dict[int, tuple[int, int, float]]
    """Those that are a multiple of another's square or cube: that other, the power and the multiple."""
    tied: set[str]
    """The variables that cannot change while the others are held fixed."""

    @property
    def free(self) -> list[int]:
        """The numbers that can vary alone, which are the ones checked for a curve."""
        return [column for column, label in self.numbers.items() if label not in self.tied]


_ROLES: WeakKeyDictionary[Design, Roles] = WeakKeyDictionary()


def roles_in(design: Design) -> Roles:
    if design not in _ROLES:
        numbers = _numbers(design)
        powers = _powers(design, list(numbers))
        raised = {numbers[own] for column, (base, _, _) in powers.items() for own in (column, base)}
        _ROLES[design] = Roles(numbers, powers, _sharing_columns(design) | raised)
    return _ROLES[design]


def _numbers(design: Design) -> dict[int, str]:
    coding, found = design.coding, {}
    for label in design.formula.variables:
        columns = design.terms.get(label, ())
        if len(columns) == 1 and label not in coding.levels and label not in coding.bases:
            ordered = np.sort(glance(design.matrix[:, columns[0]]))
            if np.count_nonzero(ordered[1:] != ordered[:-1]) + 1 >= _FEWEST_VALUES:
                found[columns[0]] = label
    return found


def recorded_numbers(design: Design) -> list[Column]:
    """The table's columns of numbers that the response and the predictors read, other than as categories."""
    numeric = [node for label, node in design.formula.variables.items() if label not in design.coding.levels]
    names = dict.fromkeys(name for node in (design.formula.response, *numeric) for name in node.columns)
    return [column for column in design.table.load(names) if column.kind == "number"]


def as_recorded(design: Design, node: Node, values: Floats) -> Floats | None:
    """The column of numbers that gave these values of a variable, if it was at most shifted and scaled."""
    if node.kind == "column":
        return values if design.table[node.text].kind == "number" else None
    if len(set(node.columns)) != 1 or (column := design.table[node.columns[0]]).kind != "number":
        return None
    own, theirs = glance(values), column.values[glance(design.position)]
    own, theirs = own - own.mean(), theirs - theirs.mean()
    is_straight = (own @ theirs) ** 2 > (1 - 1e-12) * (own @ own) * (theirs @ theirs)
    return column.values[design.position] if is_straight else None


def glance(values: NDArray[T]) -> NDArray[T]:
    """At most some thousands of the values, evenly spaced along the last axis."""
    return values[..., :: max(values.shape[-1] // _GLANCE, 1)]


def _powers(design: Design, among: list[int]) -> dict[int, tuple[int, int, float]]:
    """The values tell, since a square is as often a column of the file, such as agesq, as it is I(age^2)."""
    if len(among) < 2:
        return {}
    values = design.matrix[:: max(len(design.response) // _GLANCE_FOR_POWERS, 1), among].T
    sizes = np.abs(values).max(axis=1)
    units, found = values / np.where(sizes > 0, sizes, 1)[:, None], {}
    lengths = np.square(units).sum(axis=1)
    for power in (3, 2):
        raised = units**power
        products = raised @ units.T
        are_parallel = products * products > (1 - 1e-9) * np.square(raised).sum(axis=1)[:, None] * lengths
        for base, place in np.argwhere(are_parallel).tolist():
            if base != place:
                own, other = (glance(design.matrix[:, among[at]]) / sizes[at] for at in (base, place))
                multiple = float(products[base, place] / (raised[base] @ raised[base]))
                # Files often hold a square in single precision.
                if np.allclose(other, multiple * own**power, rtol=1e-4, atol=1e-6):
                    found[among[place]] = (among[base], power, multiple * sizes[place] / sizes[base] ** power)
    return found


def _sharing_columns(design: Design) -> set[str]:
    """One column of its own frees a variable, as two amounts are that are divided by the same population."""
    formula = design.formula
    used = {label for term in formula.terms if ":".join(term) in design.terms for label in term}
    readers = Counter(column for label in used for column in set(formula.variables[label].columns))
    return {
        label for label in used if all(readers[column] > 1 for column in formula.variables[label].columns)
    }
