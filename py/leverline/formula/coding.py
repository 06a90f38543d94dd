"""Terms as columns of numbers, coded as R's `model.matrix` does, and named as R or patsy would."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers
from leverline.errors import DataError, LimitError, ModelError
from leverline.formula.bases import Basis
from leverline.formula.levels import Rows, as_levels, level_index, level_text
from leverline.formula.syntax import Node
from leverline.formula.terms import MOST_COLUMNS, Formula, too_many_columns
from leverline.formula.tokens import quote_name
from leverline.formula.variables import learn_basis, variable
from leverline.numerics.sparse import MOST_CELLS, Matrix, SparseMatrix
from leverline.tables.column import Column
from leverline.tables.table import Table

INTERCEPT = "(Intercept)"
MOST_LEVELS = 1000

_MANY_LEVELS = 50
# From this many cells, and about this many dummies, the zeros are worth leaving out.
_SPARSE_CELLS, _SPARSE_WIDTH = 200_000, 60
_BOOLEAN = ("FALSE", "TRUE")


class _Entries(NamedTuple):
    """A whole column, or an entry for each of some rows with the column that it falls in."""

    place: int | Integers
    values: float | Floats | Integers
    rows: slice | Integers = slice(None)


@dataclass(frozen=True, eq=False)
class Coding:
    """`levels` holds each categorical variable's levels in use, the reference first.

    Under sum contrasts the last is the level without a column. `bases` holds each polynomial and spline,
    and `recorded` is the table that they, and statistics such as `mean(x)`, were learnt from.
    """

    formula: Formula
    levels: Mapping[str, tuple[str, ...]]
    bases: Mapping[str, Basis]
    recorded: Table

    def is_sum(self, label: str) -> bool:
        return "is_sum" in self.formula.variables[label].options

    def is_sum_coded(self, label: str, used: range | None) -> bool:
        """Whether this entry of `dummies` stands for sum contrasts."""
        return used is not None and label in self.levels and used.stop < len(self.levels[label])

    @property
    def references(self) -> dict[str, str]:
        """The reference level of each category that has one in some term."""
        return {
            label: self.levels[label][0]
            for term, dummies in zip(self.formula.terms, self.dummies, strict=True)
            for label, used in zip(term, dummies, strict=True)
            if used and used.start
        }

    @cached_property
    def dummies(self) -> list[list[range | None]]:
        """For each variable of each term, the levels or basis functions with a column; None for a number.

        A category drops its reference level if an earlier term covers the rest of this term. With no
        intercept, the first category keeps it.
        """
        dummies: list[list[range | None]] = []
        earlier: list[frozenset[str]] = [frozenset()]
        owes_intercept = not (self.formula.has_intercept or self.formula.absorbed)
        for term in self.formula.terms:
            dummies.append([None] * len(term))
            is_within = len(term) > 1 and "is_fixest" in self.formula.variables[term[0]].options
            for place, label in enumerate(term):
                if label in self.bases:
                    dummies[-1][place] = range(self.bases[label].width)
                elif label in self.levels and is_within:
                    # fixest's i(g, x) drops only a named reference, and takes a condition as a number.
                    is_contrast = "first" in self.formula.variables[label].options
                    is_contrast |= place > 0 and self.levels[label] == _BOOLEAN
                    dummies[-1][place] = range(int(is_contrast), len(self.levels[label]))
                elif label in self.levels:
                    rest = frozenset(term) - {label}
                    is_contrast = not owes_intercept and any(rest <= other for other in earlier)
                    is_contrast |= {"is_fixest", "first"} <= self.formula.variables[label].options.keys()
                    every = range(len(self.levels[label]))
                    contrasts = every[:-1] if self.is_sum(label) else every[1:]
                    dummies[-1][place] = contrasts if is_contrast else every
                    owes_intercept = False
            earlier.append(frozenset(term))
        return dummies

    @property
    def width(self) -> int:
        sizes = (math.prod(len(levels) for levels in term if levels is not None) for term in self.dummies)
        return self.formula.has_intercept + sum(sizes)

    @cached_property
    def parts(self) -> dict[str, dict[str, int | None]]:
        """By name, each column but the intercept: its variables, with the level or basis function of each."""
        parts: dict[str, dict[str, int | None]] = {}
        for term, dummies in zip(self.formula.terms, self.dummies, strict=True):
            choices = [self._named(label, used) for label, used in zip(term, dummies, strict=True)]
            for backwards in itertools.product(*reversed(choices)):
                name = ":".join(own for own, _ in reversed(backwards))
                # Level b of g, and a column called gb, are both "gb" to R.
                while name in parts or name == self.intercept:
                    name += "′"
                parts[name] = dict(zip(term, (index for _, index in reversed(backwards)), strict=True))
        return parts

    @property
    def intercept(self) -> str:
        """The name of the coefficient. That of its term is always INTERCEPT."""
        return "Intercept" if self.formula.is_patsy else INTERCEPT

    @cached_property
    def columns(self) -> dict[str, str]:
        """Each column's name, in order, with the label of its term."""
        columns = {self.intercept: INTERCEPT} if self.formula.has_intercept else {}
        return columns | {name: ":".join(parts) for name, parts in self.parts.items()}

    def _named(self, label: str, used: range | None) -> list[tuple[str, int | None]]:
        if used is None:
            return [(label, None)]
        node, levels = self.formula.variables[label], self.levels.get(label)
        if levels and "is_fixest" in node.options:
            return [(f"{node.children[0].label}::{levels[at]}", at) for at in used]
        if self.formula.is_patsy:
            if not levels:
                return [(f"{label}[{at}]", at) for at in used]
            mark = "T." if used.start else "S." if self.is_sum_coded(label, used) else ""
            spelled = [level.title() for level in levels] if set(levels) <= set(_BOOLEAN) else levels
            return [(f"{label}[{mark}{spelled[at]}]", at) for at in used]
        if not levels:
            return [(f"{label}{at + 1 if len(used) > 1 else ''}", at) for at in used]
        return [(f"{label}{at + 1 if self.is_sum_coded(label, used) else levels[at]}", at) for at in used]

    def matrix(self, values: Mapping[str, Floats | Integers], n: int) -> Matrix:
        """Sparse, or stored by column. `values` holds each variable's numbers, or indices into `levels`."""
        if self.width > MOST_COLUMNS:
            raise too_many_columns(
                f"{self.width:,}" if self.width < 10**12 else "too many", self._absorbing()
            )
        is_sparse = (
            n * self.width >= _SPARSE_CELLS and self.width >= _SPARSE_WIDTH + 4 * self._entries_in_a_row
        )
        # Sweeping out factors, or a first stage, fills in the zeros.
        stays_sparse = is_sparse and not (self.formula.absorbed or self.formula.first_stage)
        if n * (4 * self._entries_in_a_row if stays_sparse else self.width) > MOST_CELLS:
            raise LimitError(
                f"{n:,} rows by {self.width:,} model columns is past the limit on matrix cells, "
                f"{MOST_CELLS:,}. Use fewer terms, levels or rows.{self._absorbing()}"
            )
        with np.errstate(over="ignore", invalid="ignore"):
            entries = self._entries(values)
            if is_sparse:
                return _sparse(list(entries), n, self.width)
            columns = np.zeros((self.width, n))
            for place, entry, rows in entries:
                columns[place, rows] = entry
        return columns.T

    def _absorbing(self) -> str:
        """The way to the same slopes with fewer columns, if a plain category makes most of them."""
        alone = [label for label, *others in self.formula.terms if label in self.levels and not others]
        large = [label for label in alone if len(self.levels[label]) > _MANY_LEVELS]
        if 2 * sum(len(self.levels[label]) for label in large) < self.width:
            return ""
        names = " + ".join(quote_name(self.formula.variables[label].columns[0]) for label in large)
        return f" Or absorb the large categories, as in {self.formula.response.label} ~ x | {names}."

    @property
    def _entries_in_a_row(self) -> int:
        return sum(
            math.prod(
                len(used)
                for label, used in zip(term, dummies, strict=True)
                if used and not self._is_dummy(label, used)
            )
            for term, dummies in zip(self.formula.terms, self.dummies, strict=True)
        )

    def _is_dummy(self, label: str, used: range) -> bool:
        return label in self.levels and not self.is_sum_coded(label, used)

    def _entries(self, values: Mapping[str, Floats | Integers]) -> Iterator[_Entries]:
        """Within a term, the first variable varies fastest.

        Dummies put a row's entry into one column, and only the other variables need multiplying out.
        """
        if start := int(self.formula.has_intercept):
            yield _Entries(0, 1.0)
        for term, uses in zip(self.formula.terms, self.dummies, strict=True):
            factors: list[list[tuple[int, Floats | Integers]]] = []
            dummies, stride = [], 1
            for label, used in zip(term, uses, strict=True):
                own = values[label]
                if used is None:
                    factors.append([(0, own)])
                    continue
                if label in self.bases:
                    factors.append(
                        [(at * stride, one) for at, one in enumerate(self.bases[label].columns(own))]
                    )
                elif self._is_dummy(label, used):
                    dummies.append((own.astype(np.intp) - used.start, stride))
                else:
                    factors.append([(at * stride, (own == at) * 1.0 - (own == used.stop)) for at in used])
                stride *= len(used)
            if dummies:
                rows = np.flatnonzero(np.logical_and.reduce([codes >= 0 for codes, _ in dummies]))
                cells = np.add.reduce([codes[rows] * step for codes, step in dummies])
            for chosen in itertools.product(*factors) if stride else ():
                place, numbers = start + sum(at for at, _ in chosen), [own for _, own in chosen]
                product = math.prod(numbers[1:], start=numbers[0]) if numbers else None
                if dummies:
                    yield _Entries(place + cells, 1.0 if product is None else product[rows], rows)
                elif product is not None:
                    yield _Entries(place, product)
            start += stride

    def values_in(self, table: Table, rows: Integers, *, is_strict: bool) -> dict[str, Floats | Integers]:
        """The variables of other data, in the form that `matrix` takes. A missing or unseen level is -1."""
        formula = self.formula
        return {
            label: self._recoded(
                label,
                variable(node, formula.source, table, self.recorded, check_levels=False),
                rows,
                is_strict,
            )
            for label, node in formula.variables.items()
        }

    def _recoded(self, label: str, column: Column, rows: Integers, is_strict: bool) -> Floats | Integers:
        if label not in self.levels:
            if column.kind == "category" and column.levels:
                raise DataError(f"{label} is a number in the model, but text here: '{column.levels[0]}'.")
            return column.values[rows]
        is_present = ~column.missing[rows]
        levels, codes = as_levels(column, rows[is_present])
        known = {level: index for index, level in enumerate(self.levels[label])}
        for level in levels:
            if is_strict and level not in known:
                raise ModelError(
                    f"The model never saw level '{level}' of {label}, so it cannot predict there. "
                    f"Its levels are {words.listing(self.levels[label])}."
                )
        recoded = np.full(len(rows), -1)
        recoded[is_present] = np.array([known.get(level, -1) for level in levels], np.intp)[codes]
        return recoded


def _sparse(entries: list[_Entries], n: int, width: int) -> SparseMatrix:
    places, values = np.zeros((len(entries), n), np.intp), np.zeros((len(entries), n))
    for slot, (place, entry, rows) in enumerate(entries):
        places[slot, rows], values[slot, rows] = place, entry
    is_full = np.array([isinstance(own.rows, slice) for own in entries])
    return SparseMatrix(width, places[is_full, 0], values[is_full], places[~is_full], values[~is_full])


def code_variables(
    formula: Formula,
    columns: Mapping[str, Column],
    rows: Rows,
    reference: Mapping[str, object],
    recorded: Table,
) -> tuple[Coding, dict[str, Floats | Integers]]:
    """The coding that these rows call for, and the variables' values for `Coding.matrix`."""
    values: dict[str, Floats | Integers] = {}
    found: dict[str, tuple[str, ...]] = {}
    for label, node in formula.variables.items():
        if columns[label].kind in ("category", "boolean") or node.is_category:
            found[label], values[label] = as_levels(columns[label], rows)
            _check_levels(formula, node, len(found[label]), len(values[label]))
        else:
            values[label] = columns[label].values[rows]
    options = {label: formula.variables[label].options for label in found}
    firsts = {
        label: columns[label].levels[0]
        for label, own in options.items()
        if "first" in own and "is_sum" not in own
    }
    for name, wanted in reference.items():
        labels = [label for label in found if name == label or (name,) == formula.variables[label].columns]
        if not labels:
            remedy = f"Its categories are {words.listing(list(found))}." if found else f"Write C({name})."
            raise ModelError(f"'{name}' is not a category in this model, so it has no reference. {remedy}")
        for label in labels:
            if "is_sum" in options[label]:
                raise ModelError(
                    f"{label} has sum contrasts, and so no reference level. Keep one of the two."
                )
            if firsts.setdefault(label, level_text(wanted)) != level_text(wanted):
                raise ModelError(
                    f"{label} is given two reference levels. Keep one: in the formula, or beside it."
                )
    for label, wanted in firsts.items():
        levels, codes = found[label], values[label]
        first = level_index(wanted, levels, label)
        found[label] = (levels[first], *levels[:first], *levels[first + 1 :])
        values[label] = np.where(codes == first, 0, codes + (codes < first))
    bases = {
        label: learn_basis(node, formula.source, recorded)
        for label, node in formula.variables.items()
        if node.is_basis
    }
    return Coding(formula, found, bases, recorded), values


def _check_levels(formula: Formula, node: Node, levels: int, n: int) -> None:
    if node.kind == "column" and levels > max(0.8 * n, 5):
        is_dot = formula.source[node.start : node.end] == "."
        raise formula.error(
            f"{node.label} has {levels:,} different texts in {n:,} rows, so it names rows rather than "
            "groups them, and would fit each one exactly. "
            + (f"Leave it out by writing . - {quote_name(node.text)}" if is_dot else "Leave it out."),
            node,
        )
    if levels > MOST_LEVELS:
        raise LimitError(
            f"{node.label} has {levels:,} levels, and the limit on levels is {MOST_LEVELS:,}. "
            f"Absorb it, as in {formula.response.label} ~ x | {(node.children or (node,))[0].label}."
        )
