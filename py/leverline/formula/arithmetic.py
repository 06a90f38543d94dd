"""The value of a parsed expression in every row of a table.

Whatever is missing or undefined is NaN, in conditions too: as in R and SQL, `a or b` is true if either is
true, and otherwise unknown if either is unknown. Statistics such as `mean(x)` are those of the table as
recorded, so that no correction, and no new data, changes what a coefficient measures.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.formula.hints import nearest
from leverline.formula.parser import read_date
from leverline.formula.syntax import BASES, COMPARISONS, TRANSFORMS, Node
from leverline.formula.tokens import FormulaError, quote_text
from leverline.order import quantile
from leverline.tables.categories import identities
from leverline.tables.column import LONG_INTEGER, TEXT, Column, Kind, category
from leverline.tables.table import Table

_PLACES = {
    "offset": "added as a term of its own",
    "cbind": "as the response",
    **dict.fromkeys(("factor", "within", *BASES), "as a term, or as part of an interaction"),
}
_OPERATORS: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal,
}  # fmt: skip


def evaluate(
    node: Node, source: str, table: Table, *, check_levels: bool = True, recorded: Table | None = None
) -> Column:
    """With `check_levels`, comparing a category with text that it never holds is a mistake.

    Statistics come from `recorded`, which by default is this table before any correction.
    """
    if node.kind == "column":
        return table[node.text]
    with np.errstate(all="ignore"):
        column = _Evaluator(source, table, check_levels, recorded).value(node)
    if len(column) == table.n_rows:
        return column
    values, codes = np.repeat(column.values, table.n_rows), np.repeat(column.codes, table.n_rows)
    return Column("", column.kind, values, codes, column.levels)


def _column(kind: Kind, values: Any) -> Column:
    """Constants are columns of one row, which NumPy spreads over the others."""
    return Column("", kind, np.atleast_1d(np.asarray(values, dtype=np.float64)))


def _finite(values: Floats) -> Floats:
    values[np.isinf(values)] = np.nan
    return values


def _both(left: Floats, right: Floats) -> Floats:
    return np.where((left == 0) | (right == 0), 0.0, left * right)


def _exact(text: str) -> int | float:
    return int(text) if text.removeprefix("-").isdecimal() else float(text)


def _exact_difference(left: Column, right: Column) -> Floats:
    """Integers that share a float are told apart by their digits."""
    difference = left.values - right.values
    for at in np.flatnonzero((difference == 0) & (np.abs(left.values) >= LONG_INTEGER)).tolist():
        difference[at] = _exact(left.text(at % len(left))) - _exact(right.text(at % len(right)))
    return difference


@dataclass(frozen=True)
class _Evaluator:
    source: str
    table: Table
    check_levels: bool
    recorded: Table | None

    def value(self, node: Node) -> Column:
        match node.kind:
            case "column":
                return self.table[node.text]
            case "number" if node.text:
                return replace(_column("number", node.value), spellings=np.array([node.text], TEXT))
            case "number" | "boolean" | "date":
                return _column(node.kind, node.value)
            case "text":
                return category("", np.zeros(1, np.int32), [node.text])
            case "group":
                return self.value(node.children[0])
            case "unary" if node.text == "not":
                return _column("boolean", 1 - self._truth(node.children[0]))
            case "unary" if node.text == "-" and node.children[0].kind == "number" and node.children[0].text:
                (number,) = node.children
                return self.value(replace(number, text="-" + number.text, value=-number.value))
            case "unary":
                return _column("number", self._numbers(node.children[0]).values * float(node.text + "1"))
            case "call":
                return self._call(node)
            case "in":
                return self._among(node.children[0], node.children[1:])
            case "chain" if node.operators[0] in ("and", "or"):
                return self._logic(node)
            case "chain" if node.operators[0] in COMPARISONS:
                return self._comparisons(node)
            case "chain" if node.operators[0] in _OPERATORS:
                return self._arithmetic(node)
            case "list":
                raise self._error("One value belongs here, not a list. Write numbers as 250000 or 2.5.", node)
            case "contrast":
                raise self._error(f"{node.text}() stands only inside C(), after the category.", node)
        symbol = node.operators[0] if node.operators else "."
        raise self._error(f"'{symbol}' only joins or names the terms of a formula, and has no value.", node)

    def _call(self, node: Node) -> Column:
        first = node.children[0]
        if node.text == "I" or (node.is_category and not node.options):
            column = self.value(first)
            return identities(column) if node.is_category and column.has_ids else column
        if node.text in _PLACES:
            raise self._error(f"{node.label.partition('(')[0]}() stands only {_PLACES[node.text]}.", node)
        if node.is_statistic:
            recorded = self.recorded or self.table.recorded
            return _Evaluator(self.source, recorded, False, recorded)._statistic(node)
        if node.text == "is.na":
            return _column("boolean", self.value(first).missing)
        if node.text == "ifelse":
            test, (yes, no) = self._truth(first), map(self._numbers, node.children[1:])
            return _column("number", np.where(test == 1, yes.values, np.where(test == 0, no.values, np.nan)))
        arguments = (self._numbers(child).values for child in node.children)
        return _column("number", _finite(TRANSFORMS[node.text](*arguments)))

    def _statistic(self, node: Node) -> Column:
        column = self._numbers(node.children[0])
        values = column.values[~column.missing]
        if len(values) <= node.options.get("ddof", 0):
            raise self._error("Too few rows have a value to work this out.", node)
        if node.text == "rms":
            return _column(
                "number", _finite(np.sqrt([values @ values / (len(values) - node.options["ddof"])]))
            )
        if node.text == "sum":
            return _column("number", _finite(values.sum(keepdims=True)))
        centre = values.mean() if node.text == "mean" else quantile(values, node.options["share"])
        return _column("date" if column.kind == "date" else "number", _finite(np.array([centre])))

    def _arithmetic(self, node: Node) -> Column:
        total = self._numbers(node.children[0])
        for operator, child in zip(node.operators, node.children[1:], strict=True):
            operand = self._numbers(child)
            right = operand.values if len(operand) != 1 else operand.values[0]
            values = _finite(_OPERATORS[operator](total.values, right))
            if operator == "^":  # NumPy says that NaN^0 and 1^NaN are 1.
                values[total.missing | operand.missing] = np.nan
            is_date = operator in "+-" and (total.kind == "date") != (operand.kind == "date")
            offset = (total if total.kind == "date" else operand).utc_offset if is_date else None
            total = replace(_column("date" if is_date else "number", values), utc_offset=offset)
        return total

    def _logic(self, node: Node) -> Column:
        flip = node.operators[0] == "or"
        total: Floats = np.ones(1)
        for child in node.children:
            truth = self._truth(child)
            total = _both(total, 1 - truth if flip else truth)
        return _column("boolean", 1 - total if flip else total)

    def _comparisons(self, node: Node) -> Column:
        total: Floats = np.ones(1)
        left = node.children[0], self.value(node.children[0])
        for operator, child in zip(node.operators, node.children[1:], strict=True):
            right = child, self.value(child)
            first, second = self._comparable(left, right, is_ordered=operator not in ("==", "!="))
            if left[1].has_long_integers and right[1].has_long_integers:
                first, second = _exact_difference(left[1], right[1]), np.zeros(1)
            truth = np.where(np.isnan(first) | np.isnan(second), np.nan, _OPERATORS[operator](first, second))
            total, left = _both(total, truth), right
        return _column("boolean", total)

    def _among(self, subject: Node, options: tuple[Node, ...]) -> Column:
        column = self.value(subject)
        values = column.local_time if column.kind == "date" else column.values
        wanted, texts = [], []
        for option in options:
            if option.varies:
                raise self._error("A list holds numbers, dates or text in quotes, not columns.", option)
            constant = self.value(option)
            wanted.append(self._comparable((subject, column), (option, constant))[1][0])
            texts.append(constant.text(0))
        listed = np.sort(wanted)
        found = listed[np.searchsorted(listed, values).clip(max=len(listed) - 1)] == values
        if column.has_long_integers:
            exact = {_exact(text) for text in texts}
            for at in np.flatnonzero(found & (np.abs(values) >= LONG_INTEGER)).tolist():
                found[at] = _exact(column.text(at)) in exact
        return _column("boolean", np.where(column.missing, np.nan, found))

    def _comparable(
        self, left: tuple[Node, Column], right: tuple[Node, Column], *, is_ordered: bool = False
    ) -> tuple[Floats, Floats]:
        """Both sides as numbers on one scale."""
        if right[0].varies and not left[0].varies:
            return self._comparable(right, left, is_ordered=is_ordered)[::-1]
        (subject, first), (node, second) = left, right
        constant = None if node.varies else second.text(0)
        if first.kind == "category":
            if is_ordered:
                raise self._error(f"{subject.label} is text, which has no order. Use ==, != or in.", subject)
            if constant is not None:
                return first.values, np.array([self._code(constant, first, subject, node)], np.float64)
            if second.kind == "category":
                code = {level: index for index, level in enumerate(first.levels)}
                recoded = np.array([*(code.get(level, -1) for level in second.levels), np.nan])
                return first.values, recoded[second.codes]
        elif first.kind == second.kind == "date" and constant is not None:
            return first.local_time, second.local_time
        elif first.kind == "date" and second.kind != "date":
            if constant is None or (days := read_date(constant)) is None:
                raise self._error(
                    f"{subject.label} is a date. Compare it with one, such as 2024-01-31.", node
                )
            return first.local_time, np.array([days])
        elif second.kind != "category" and (first.kind == "date") == (second.kind == "date"):
            return first.values, second.values
        kinds = {"number": "a number", "boolean": "TRUE or FALSE", "date": "a date", "category": "text"}
        problem = f"{subject.label} is {kinds[first.kind]}, and this is {kinds[second.kind]}."
        raise self._error(f"{problem} Compare like with like.", node)

    def _code(self, text: str, column: Column, subject: Node, node: Node) -> int:
        if text in column.levels:
            return column.levels.index(text)
        folded = [level.strip().casefold() for level in column.levels]
        if folded.count(text.strip().casefold()) == 1:
            return folded.index(text.strip().casefold())
        if not self.check_levels:
            return -1
        close = nearest(text, column.levels[:5000])
        remedy = f"Did you mean {quote_text(close)}?" if close else f"It has {words.listing(column.levels)}."
        if text.strip() in ("", "NA"):
            remedy = f"For empty cells, write: {subject.label} is missing."
        raise self._error(f"{subject.label} is never {quote_text(text)}. {remedy}", node)

    def _numbers(self, node: Node) -> Column:
        column = self.value(node)
        while node.kind == "group":
            node = node.children[0]
        if node.is_category:
            raise self._error("This is a category, so it has no arithmetic.", node)
        if column.kind == "category":
            sample = words.listing([quote_text(level) for level in column.levels[:2]])
            raise self._error(f"This is text ({sample}), so it has no arithmetic. Use a number.", node)
        return column

    def _truth(self, node: Node) -> Floats:
        column = self.value(node)
        if column.kind != "boolean":
            raise self._error(not_a_condition(node), node)
        return column.values

    def _error(self, problem: str, node: Node) -> FormulaError:
        return FormulaError(problem, self.source, node.start, node.end)


def not_a_condition(node: Node) -> str:
    example = node.label if node.varies else "price"
    return f"This is not true or false. Compare it with something, as in {example} > 0."
