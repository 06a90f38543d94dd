"""Rules and the variables of a formula, spelled in another language with the same meaning.

Only the parsed tree is written out, never the user's text, so nothing typed can become code.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from leverline.export.code.conversions import Value, value_at
from leverline.export.code.recipe import Recipe
from leverline.export.code.views import ViewKind
from leverline.formula.bases import Basis
from leverline.formula.design import Design
from leverline.formula.levels import as_levels
from leverline.formula.parser import read_date
from leverline.formula.response import counts_of
from leverline.formula.syntax import COMPARISONS, Node
from leverline.formula.variables import variable
from leverline.tables.column import Column, date_text

_CAN_FAIL = ("log", "log10", "log2", "log1p", "exp", "expm1", "sqrt", "asin")


class Speller(ABC):
    """`helpers` collects the names of the script's functions that the spelled expressions call."""

    power = "^"
    negation = "!"

    def __init__(self, recipe: Recipe) -> None:
        self.table = recipe.table
        self._views = {(view.source, view.kind): view.name for view in recipe.views}
        self.helpers: set[str] = set()

    @abstractmethod
    def column(self, name: str) -> str: ...
    @abstractmethod
    def literal(self, value: Value) -> str: ...
    @abstractmethod
    def listed(self, items: list[str]) -> str: ...
    @abstractmethod
    def function(self, name: str, *arguments: str) -> str: ...
    @abstractmethod
    def basis(self, basis: Basis, argument: str) -> str: ...
    @abstractmethod
    def matrix_column(self, matrix: str, index: int) -> str: ...
    @abstractmethod
    def as_number(self, condition: str) -> str: ...

    def call(self, helper: str, *arguments: str) -> str:
        self.helpers.add(helper)
        return f"{helper}({', '.join(arguments)})"

    def value(self, value: Value, kind: str) -> str:
        """Dates are days since 1970, but are written as dates where that loses nothing."""
        if kind == "date" and isinstance(value, float) and read_date(date_text(value)) == value:
            return self.call("day", self.literal(date_text(value)))
        return self.literal(value)

    def numbers(self, values: Sequence[float]) -> str:
        return self.listed([self.literal(value) for value in values])

    def identity(self, name: str) -> str:
        """The name of the column that tells this one's ids apart."""
        return self._views.get((name, "exact"), name)

    def computed(self, node: Node) -> Column:
        """A category comes as its column holds it, whatever levels and labels its call declares."""
        plain = replace(node, options={}) if node.is_category else node
        return variable(plain, "", self.table, self.table.recorded, check_levels=False)

    def level_values(self, node: Node) -> dict[str, str]:
        """The value in the script of each level of a categorical variable."""
        column, coded = (
            self.computed(node),
            variable(node, "", self.table, self.table.recorded, check_levels=False),
        )
        rows = np.flatnonzero(~coded.missing)
        levels, codes = as_levels(coded, rows)
        examples = rows[np.unique(codes, return_index=True)[1]].tolist()
        values = (self.value(value_at(column, row), column.kind) for row in examples)
        return dict(zip(levels, values, strict=True))

    def spell(self, node: Node, *, masks_infinity: bool = True) -> str:
        """Without `masks_infinity`, the outermost operation may give an infinity, not a missing value."""
        if not node.varies:
            constant = self.computed(node)
            return self.value(value_at(constant, 0), constant.kind)
        if node.kind == "column":
            return self.column(node.text)
        first = node.children[0]
        if node.is_basis:
            return self.number(first)
        if node.is_category and self.computed(first).has_ids:
            return self._digits(first)
        if _is_wrapper(node):
            return self.spell(first, masks_infinity=masks_infinity)
        if node.kind == "in":
            options = node.children[1:]
            if self.computed(first).has_long_integers:
                return self.call("among", self._digits(first), self.listed(list(map(self._digits, options))))
            listed = self.listed([self._side(option, first) for option in options])
            return self.call("among", self._side(first, options[0]), listed)
        if node.kind == "unary":
            return (
                self.negation + self.operand(first) if node.text == "not" else node.text + self.number(first)
            )
        if node.kind == "call":
            is_test = node.text in ("is.na", "ifelse")
            arguments = (
                self.operand(first) if is_test else self.number(first),
                *map(self.number, node.children[1:]),
            )
            text, can_fail = self.function(node.text, *arguments), node.text in _CAN_FAIL
        elif node.operators[0] in ("and", "or"):
            return (" & " if node.operators[0] == "and" else " | ").join(map(self.operand, node.children))
        elif node.operators[0] in COMPARISONS:
            pairs = zip(node.operators, pairwise(node.children), strict=True)
            tests = [self._comparison(a, sign, b) for sign, (a, b) in pairs]
            return tests[0] if len(tests) == 1 else " & ".join(f"({test})" for test in tests)
        else:
            signs = ["", *(f" {self.power if sign == '^' else sign} " for sign in node.operators)]
            text = "".join(
                sign + self.number(child) for sign, child in zip(signs, node.children, strict=True)
            )
            if "^" in node.operators and all(child.varies for child in node.children):
                # In both languages 1^NA and NA^0 are 1, and here they are missing.
                text += "".join(f" + 0 * {self.number(child)}" for child in node.children)
            can_fail = bool({"/", "^"} & set(node.operators))
        return self.call("defined", text) if can_fail and masks_infinity else text

    def operand(self, node: Node) -> str:
        text = self.spell(node)
        while _is_wrapper(node):
            node = node.children[0]
        is_compound = node.kind in ("chain", "unary") and node.varies
        return f"({text})" if is_compound or text.startswith("-") else text

    def number(self, node: Node) -> str:
        is_condition = node.varies and self.computed(node).kind == "boolean"
        return self.as_number(self.operand(node)) if is_condition else self.operand(node)

    def _comparison(self, left: Node, sign: str, right: Node) -> str:
        first, second = self._side(left, right), self._side(right, left)
        if not (self._is_long(left) and self._is_long(right)):
            return f"{first} {sign} {second}"
        by_digits = f"{self._digits(left)} {sign} {self._digits(right)}"
        if sign in ("==", "!="):
            return by_digits
        return f"({first} {sign[0]} {second}) | (({first} == {second}) & ({by_digits}))"

    def _digits(self, node: Node) -> str:
        """An integer as text, since long ones share a float."""
        if node.varies:
            return self.spell(self._viewed(node, "exact"))
        return self.literal(_long_constant(node) or self.computed(node).text(0))

    def _is_long(self, node: Node) -> bool:
        return self.computed(node).has_long_integers if node.varies else bool(_long_constant(node))

    def _viewed(self, node: Node, kind: ViewKind) -> Node:
        if not node.varies:
            return node
        if node.kind == "column":
            return replace(node, text=self._views.get((node.text, kind), node.text))
        return replace(node, children=tuple(self._viewed(child, kind) for child in node.children))

    def _side(self, node: Node, other: Node) -> str:
        """One side of a comparison. A constant takes the kind, and the spelling, of the other side."""
        if node.varies and not other.varies and self.computed(node).kind == "date":
            return self.operand(self._viewed(node, "local"))
        if node.varies or not other.varies:
            return self.operand(node)
        column, constant = self.computed(other), self.computed(node)
        text = constant.text(0)
        if column.kind == "category":
            alike = (level for level in column.levels if level.casefold() == text.strip().casefold())
            return self.literal(text if text in column.levels else next(alike, text))
        if column.kind == "date" and constant.kind != "date":
            return self.value(read_date(text), "date")
        return self.spell(node)


def spell_required(recipe: Recipe, speller: Speller) -> list[str]:
    """The expressions that must have a value for a row to be fitted."""
    analysis, formula = recipe.outcome.analysis, recipe.outcome.after.design.formula
    nodes = (
        *(counts_of(formula, True) or [formula.response]),
        *formula.all_variables.values(),
        *(offset for offset in formula.offsets if offset.varies),
    )
    groups = (*analysis.cluster_columns, *(node.text for factor in formula.absorbed for node in factor))
    required = [*map(speller.spell, nodes), *(speller.column(speller.identity(name)) for name in groups)]
    for node in nodes:
        if node.options.keys() & {"levels", "labels"}:
            listed = speller.listed(list(speller.level_values(node).values()))
            required.append(speller.call("only", speller.spell(node), listed))
    required += [speller.column(analysis.weights)] if analysis.weights else []
    return list(dict.fromkeys(required))


def spell_columns(design: Design, speller: Speller) -> dict[str, str]:
    """An expression for each column of the coding, in its order."""
    coding, formula = design.coding, design.formula
    operands = {label: speller.operand(node) for label, node in formula.variables.items()}
    values = {label: speller.level_values(formula.variables[label]) for label in coding.levels}
    tolerances = {label: _tolerance(formula.variables[label], speller) for label in coding.levels}

    def is_level(label: str, index: int) -> str:
        value = values[label][coding.levels[label][index]]
        if tolerances[label]:
            return f"(abs({operands[label]} - {value}) < {tolerances[label]})"
        return f"({operands[label]} == {value})"

    def factor(label: str, index: int | None, used: range | None) -> str:
        if index is None:
            return operands[label]
        if label in coding.bases:
            return speller.matrix_column(speller.basis(coding.bases[label], operands[label]), index)
        if coding.is_sum_coded(label, used):
            return f"({speller.as_number(is_level(label, index))} - {speller.as_number(is_level(label, -1))})"
        return is_level(label, index)

    dummies = dict(zip(formula.terms, coding.dummies, strict=True))
    expressions = {coding.intercept: "1.0"} if formula.has_intercept else {}
    for name, parts in coding.parts.items():
        coded = zip(parts.items(), dummies[tuple(parts)], strict=True)
        expressions[name] = " * ".join(factor(*part, used) for part, used in coded)
    return expressions


def _tolerance(node: Node, speller: Speller) -> float:
    """For levels that are computed fractions, whose last digit depends on the language. Otherwise 0."""
    column = speller.computed(node)
    if column.kind != "number" or node.children[0].kind == "column":
        return 0
    levels = np.unique(column.values[~column.missing])
    return float(f"{np.diff(levels).min(initial=1) / 4:.1g}") if (levels % 1).any() else 0


def _long_constant(node: Node) -> str:
    """The digits of an integer that is too long for a float, and otherwise nothing."""
    if _is_wrapper(node):
        return _long_constant(node.children[0])
    if node.kind == "unary" and node.text == "-" and node.children[0].kind == "number":
        return node.children[0].text and "-" + node.children[0].text
    return node.text if node.kind == "number" else ""


def _is_wrapper(node: Node) -> bool:
    return node.kind == "group" or (node.kind == "call" and node.text in ("I", "factor"))
