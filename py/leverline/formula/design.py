"""The arrays that every method fits, with the rows and terms that they stand for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, read_only
from leverline.errors import DataError, ModelError
from leverline.formula.aliasing import Aliased, describe, name_dependent
from leverline.formula.coding import INTERCEPT, Coding
from leverline.formula.grouping import Grouping, grouping
from leverline.formula.hints import nearest
from leverline.formula.labels import labels_of
from leverline.formula.ledger import LeftOut, Selection, select_rows
from leverline.formula.model_frame import column_beside, factor_column, offset_of
from leverline.formula.terms import Formula
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.matrix import take_columns, take_rows
from leverline.numerics.rank import dependent_columns
from leverline.numerics.sparse import Matrix, undefined_at
from leverline.tables.categories import identities
from leverline.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """`matrix` is n x p, of full rank and sparse or stored by column. `position` indexes the table from 0."""

    table: Table
    coding: Coding
    matrix: Matrix
    response: Floats
    weights: Floats | None
    clusters: tuple[Grouping, ...]
    position: Integers
    names: tuple[str, ...]
    aliased: tuple[Aliased, ...]
    left_out: tuple[LeftOut, ...]
    offset: Floats | None = None
    absorbed: tuple[Grouping, ...] = ()
    instruments: "Design | None" = None
    """The first stage's columns, on the same rows."""
    event: str = ""
    """The level that counts as 1, if the response is text."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """`weights`, `cluster` and `reference` as they were given, for fitting another model alike."""

    def __post_init__(self) -> None:
        for array in (self.matrix, self.response, self.weights, self.position):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False

    @property
    def formula(self) -> Formula:
        return self.coding.formula

    @property
    def has_intercept(self) -> bool:
        return self.formula.has_intercept

    @property
    def response_name(self) -> str:
        response = self.formula.response
        if response.text == "cbind" and response.kind == "call":
            response = response.children[0]
        name = response.text if response.kind == "column" else response.label
        return f"{name} = {self.event}" if self.event else name

    @property
    def target(self) -> Floats:
        """What the columns have to explain in a linear model: the response less any offset."""
        return self.response if self.offset is None else self.response - self.offset

    @property
    def row_weights(self) -> Floats:
        """1 for each row if there are no weights."""
        return np.ones(len(self.response)) if self.weights is None else self.weights

    @property
    def mean_row(self) -> Floats:
        return np.asarray(self.row_weights @ self.matrix / self.row_weights.sum())

    def plus_offset(self, values: Floats) -> Floats:
        return values if self.offset is None else values + self.offset

    @cached_property
    def row(self) -> Integers:
        return read_only(self.position + 1)

    @property
    def label(self) -> Any:
        return labels_of(self.table, self.row)

    @cached_property
    def terms(self) -> Mapping[str, tuple[int, ...]]:
        """The columns of each term that has any. The intercept is not a term."""
        terms: dict[str, tuple[int, ...]] = {}
        for index, name in enumerate(self.names):
            if (term := self.coding.columns[name]) != INTERCEPT:
                terms[term] = (*terms.get(term, ()), index)
        return terms

    @property
    def instrumented(self) -> list[int]:
        return [index for term in self.formula.instrumented for index in self.terms.get(":".join(term), ())]

    @property
    def aliased_notes(self) -> list[str]:
        """A sentence for each term that lost columns, naming what determines it."""
        return describe(self.aliased, self.coding, list(self.terms))

    @property
    def learning_notes(self) -> list[str]:
        """A sentence if transforms learnt from rows or values that are no longer fitted."""
        is_cleaned = any(group.column is None for group in self.left_out)
        if not (is_cleaned or self.coding.recorded is not self.table) or not self.formula.learning:
            return []
        return [
            f"In {words.listing(self.formula.learning)}, centres, scales and knots are those of all "
            f"{self.coding.recorded.n_rows:,} rows as recorded, so that the coefficients keep their meaning."
        ]

    def index_of(self, name: str | None) -> int:
        """A coefficient's column, by its name in R or patsy; by default the first slope's."""
        if name is None:
            return next(iter(self.instrumented), int(self.has_intercept and len(self.names) > 1))
        if name in self.names:
            return self.names.index(name)
        if (plain := [_plainly(own) for own in self.names]).count(_plainly(str(name))) == 1:
            return plain.index(_plainly(str(name)))
        if lost := [column for column in self.aliased if name in (column.name, column.term)]:
            raise ModelError(f"{describe(lost, self.coding, list(self.terms))[0]} Choose another.")
        if name in self.terms:
            choices = words.listing([self.names[index] for index in self.terms[name]], 12)
            raise ModelError(f"'{name}' is a term, and this takes one coefficient. Choose from {choices}.")
        close = nearest(str(name), self.names)
        remedy = f"Did you mean '{close}'?" if close else f"Choose from {words.listing(self.names, 12)}."
        raise ModelError(f"There is no coefficient '{name}'. {remedy}")

    def curve_of(self, index: int) -> str | None:
        """The polynomial or spline that this column belongs to, unless that is also in an interaction."""
        label = self.coding.columns[self.names[index]]
        is_alone = label in self.coding.bases and sum(label in term for term in self.formula.terms) == 1
        return label if is_alone else None

    def curve_columns(self, label: str, x: Floats) -> Floats:
        """The columns `terms[label]` at these values of the curve's variable."""
        functions = [self.coding.parts[self.names[index]][label] or 0 for index in self.terms[label]]
        return self.coding.bases[label].columns(x)[functions].T

    def indices_of(self, rows: Selection) -> Integers:
        """In the order of the rows. Those that the design already leaves out are passed over."""
        return np.flatnonzero(select_rows(rows, self.table)[self.position])

    def grouping(self, by: Any) -> Grouping:
        """The rows in groups, by a column's name or by one label for each row of the table."""
        column = identities(column_beside(by, "by", self.table))
        if len(gaps := self.row[column.missing[self.position]]):
            raise DataError(
                f"Row {gaps[0]}, {column.name}: the group is missing. Fill it in, or exclude the row."
            )
        return grouping(column, self.position)

    def solve(self) -> Solution:
        return solve(self.matrix, self.target, self.weights, has_intercept=self.has_intercept)

    def take(self, indices: Integers) -> "Design":
        """These rows in the same columns, whatever their rank."""
        return replace(
            self,
            matrix=take_rows(self.matrix, indices),
            response=self.response[indices],
            weights=None if self.weights is None else self.weights[indices],
            clusters=tuple(groups.take(indices) for groups in self.clusters),
            position=self.position[indices],
            offset=None if self.offset is None else self.offset[indices],
            absorbed=tuple(factor.take(indices) for factor in self.absorbed),
            instruments=self.instruments and self.instruments.take(indices),
        )

    def subset(self, mask: Mask) -> "Design":
        """The rows where `mask` is true. Columns that become dependent are dropped; see `lost_since`."""
        if not mask.any():
            raise ModelError("No rows would be left to fit. Leave out fewer rows.")
        return self.take(np.flatnonzero(mask)).of_full_rank()

    def lost_since(self, whole: "Design") -> set[str]:
        """The coefficients of the same model on other rows that are gone here, or measure something else."""
        lost = set(whole.names) - set(self.names)
        for column in self.aliased:
            if column.name in whole.names:
                lost.update(column.determined_by)
        for label, levels in whole.coding.levels.items():
            # A sum contrast is measured from the mean of all levels, so each of them is its reference.
            depth = None if whole.coding.is_sum(label) else 1
            if self.coding.levels.get(label, ())[:depth] != levels[:depth]:
                lost.add(whole.coding.intercept)
                tied = [set(term) for term in whole.formula.terms if label in term]
                for term in whole.formula.terms:
                    if any(set(term) <= wider for wider in tied):
                        lost.update(whole.names[index] for index in whole.terms.get(":".join(term), ()))
        return lost & set(whole.names)

    def explain_alone(self, index: int) -> str | None:
        """What a row of leverage 1 has to itself, where a category shows it."""
        for term in self.formula.terms:
            if ":".join(term) in self.terms and all(label in self.coding.levels for label in term):
                codes = [self._values[label] for label in term]
                if np.count_nonzero(np.logical_and.reduce([own == own[index] for own in codes])) == 1:
                    if len(term) > 1:
                        return f"This is the only row with its combination of {words.listing(term)}"
                    level = self.coding.levels[term[0]][codes[0][index]]
                    return f"This is the only row in level {level} of {term[0]}"
        return None

    def levels_within(self, groups: Grouping) -> Integers:
        """How many levels go with each group, of the finest category that lies within the groups."""
        counts = np.zeros(len(groups.levels), np.intp)
        for label in self.terms.keys() & self.coding.levels.keys():
            category = Grouping(label, self._values[label].astype(np.intp), self.coding.levels[label])
            if category.lies_within(groups):
                firsts = np.unique(category.codes, return_index=True)[1]
                counts = np.maximum(counts, np.bincount(groups.codes[firsts], minlength=len(counts)))
        return counts

    @cached_property
    def _values(self) -> dict[str, Floats | Integers]:
        return self.coding.values_in(self.table, self.position, is_strict=False)

    def applied_to(self, table: Table, position: Integers | None = None) -> "Design":
        """Other rows in this design's coding, to predict at. A row that it cannot code is NaN.

        Without `position` they are all of new data, where a level that the model never saw is a mistake.
        """
        formula, is_new = self.formula, position is None
        table.load(formula.predictors)
        position = np.arange(table.n_rows) if position is None else position
        values = self.coding.values_in(table, position, is_strict=is_new)
        is_unknown = np.zeros(len(position), bool)
        for label, own in values.items():
            is_unknown |= own < 0 if label in self.coding.levels else np.isnan(own)
        matrix = self.coding.matrix(values, len(position))
        matrix = undefined_at(matrix, is_unknown)
        offset = offset_of(formula, table, self.coding.recorded)
        return Design(
            table=table,
            coding=self.coding,
            matrix=matrix,
            response=np.full(len(position), np.nan),
            weights=None,
            clusters=(),
            position=position,
            names=tuple(self.coding.columns),
            aliased=(),
            left_out=(),
            offset=None if offset is None else offset[position],
            absorbed=tuple(
                own.applied_to(factor_column(nodes, table), position)
                for own, nodes in zip(self.absorbed, formula.absorbed, strict=True)
            ),
        )

    def columns_of(self, rows: "Design", effects: Callable[[Floats], Floats] | None = None) -> Matrix:
        """This design's columns of rows that have them all.

        A row is NaN if it breaks a dependence that held in the fitted rows, since those say nothing about it.
        Absorbed factors share in a dependence: `effects` carries their part of a column over to `rows`.
        """
        if rows.names == self.names:
            return rows.matrix
        place = {name: index for index, name in enumerate(rows.names)}
        matrix = take_columns(rows.matrix, [place[name] for name in self.names])
        complete = self.applied_to(self.table, self.position) if effects else self
        for lost in self.aliased:
            if lost.name in place:
                parts = rows._dependence(lost)
                gap, size = parts.sum(axis=1), np.abs(parts).sum(axis=1)
                if effects:
                    fitted = complete._dependence(lost).sum(axis=1)
                    gap, size = gap - effects(fitted), size + np.abs(fitted).max()
                matrix = undefined_at(matrix, np.abs(gap) > 1e-8 * size)
        return matrix

    def _dependence(self, lost: Aliased) -> Floats:
        """Columns that sum to 0 in each row where the dependence holds."""
        parts = self.matrix[:, [self.names.index(name) for name in (lost.name, *lost.determined_by)]]
        return parts * [-1, *lost.determined_by.values()]

    def of_full_rank(self, columns: Floats | None = None) -> "Design":
        """Without the columns that earlier ones determine. A model may judge by its own `columns`."""
        n, p = self.matrix.shape
        judged = self.matrix if columns is None else columns
        dependent = dependent_columns(judged, has_intercept=self.has_intercept) if p else {}
        if n < p and n == p - len(dependent):
            raise ModelError(
                f"The model has {p:,} coefficients, and only {words.count(n, 'row')} to estimate them from. "
                + " ".join([*(group.text for group in self.left_out), "Use fewer terms or more rows."])
            )
        if len(dependent) == p:
            if self.absorbed:
                factors = words.listing(self.formula.factor_names)
                raise ModelError(f"No predictor varies within {factors}. Add one that does, or absorb less.")
            raise ModelError("Every predictor is 0 in every row used. Add an intercept, or other predictors.")
        if not dependent:
            return self
        kept = [index for index in range(p) if index not in dependent]
        return replace(
            self,
            matrix=take_columns(self.matrix, kept),
            names=tuple(self.names[index] for index in kept),
            aliased=(*self.aliased, *name_dependent(dependent, self.names, self.coding.columns)),
        )


def _plainly(name: str) -> str:
    """A coefficient's name without what differs between tools and typists: g[T.b] is gb."""
    if name in ("Intercept", "const"):
        return INTERCEPT
    name = re.sub(r"\[(?:T\.)?(True|False)\]", lambda found: found[1].upper(), name)
    # A bare [1] may be a spline's column, which patsy counts from 0 and R from 1.
    return re.sub(r"""\[T\.(.*?)\]|\[(?!\d+\])(.*?)\]|Q\(["'](.*?)["']\)|[` ]""", r"\1\2\3", name)
