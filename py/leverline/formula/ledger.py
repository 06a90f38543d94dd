"""The account of every row that a model leaves out. Each row is counted once, under its first reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Integers, Mask, read_only
from leverline.errors import DataError
from leverline.formula.labels import aligned, has_index, is_index, positions_of
from leverline.formula.rule import rule_mask
from leverline.formula.rule_constants import check_constants
from leverline.tables.column import Column
from leverline.tables.table import Table

Selection = str | Iterable[int] | Iterable[bool]
"""Rows given as a rule, as row numbers from 1, as a frame's labels, or as a mask over the table."""

_CAUSES = {
    "missing": "{} is missing",
    "unreadable": "{} cannot be read",
    "undefined": "{} is undefined",
    "zero_weight": "the weight is 0",
    "singleton": "alone in its level of {}",
    "excluded": "excluded",
}


@dataclass(frozen=True, eq=False)
class LeftOut:
    """`reason` is missing, unreadable, undefined, zero_weight, singleton, excluded, or a key of `exclude`.

    `column` names the column, or for undefined the transform, such as "log(price)".
    """

    reason: str
    column: str | None
    rows: Integers

    @property
    def text(self) -> str:
        cause = _CAUSES[self.reason].format(self.column) if self.reason in _CAUSES else self.reason
        shown = [*self.rows[:6].tolist(), *([f"{len(self.rows) - 6:,} more"] if len(self.rows) > 6 else [])]
        which = f"{'row' if len(self.rows) == 1 else 'rows'} {words.listing(shown, 7)}"
        return f"{words.count(len(self.rows), 'row')} left out ({cause}): {which}."


class Ledger:
    def __init__(self, n_rows: int) -> None:
        self.kept: Mask = np.ones(n_rows, bool)
        self.left_out: list[LeftOut] = []

    def leave_out(self, rows: Mask, reason: str, column: str | None = None) -> None:
        if rows.any() and len(positions := np.flatnonzero(rows & self.kept)):
            self.kept[positions] = False
            self.left_out.append(LeftOut(reason, column, read_only(positions + 1)))

    def leave_out_gaps(self, gaps: Mask, inputs: Sequence[Column]) -> None:
        """Leave out those of a variable's gaps that come from a gap in a column that it reads."""
        if not gaps.any():
            return
        for column in inputs:
            unreadable = np.zeros(len(gaps), bool)
            unreadable[list(column.unreadable)] = True
            self.leave_out(gaps & unreadable, "unreadable", column.name)
            self.leave_out(gaps & column.missing, "missing", column.name)

    def leave_out_chosen(self, exclude: Selection | Mapping[str, Selection] | None, table: Table) -> None:
        if exclude is not None:
            for reason, chosen in (
                exclude if isinstance(exclude, Mapping) else {"excluded": exclude}
            ).items():
                self.leave_out(select_rows(chosen, table), reason)


def select_rows(selection: Any, table: Table) -> Mask:
    """A `Selection` as a mask over the table."""
    if isinstance(selection, str):
        check_constants(selection, table, {})
        return rule_mask(selection, table)
    if hasattr(selection, "columns") and has_index(selection):
        selection = selection.index  # Some rows of the frame.
    elif str(getattr(selection, "dtype", "")) in ("Boolean", "boolean", "bool[pyarrow]"):
        # As in a rule, a comparison with a missing value picks no row.
        is_polars = hasattr(selection, "fill_null")
        selection = selection.fill_null(False) if is_polars else selection.fillna(False).astype(bool)
    if isinstance(selection, Iterable) and not hasattr(selection, "__array__"):
        selection = list(selection)
    chosen, n = np.atleast_1d(np.asarray(selection)), table.n_rows
    mask = np.zeros(n, bool)
    if chosen.dtype.kind == "b":
        chosen = np.asarray(aligned(selection, table.index, "the mask"))
        if chosen.shape != (n,):
            raise DataError(f"The mask has {chosen.size:,} values, and the table {n:,} rows. Give one each.")
        return chosen
    is_numeric = chosen.dtype.kind in "iuf"
    # The column "row" of a result holds row numbers, in whatever form it comes back.
    is_our_column = getattr(selection, "name", None) == "row" != getattr(table.index, "name", None)
    if not is_our_column and (is_index(selection) or (table.index is not None and not is_numeric)):
        mask[positions_of(selection, table)] = True
        return mask
    if not is_our_column and has_index(selection) and table.index is not None:
        raise DataError(
            "These numbers could be labels or row numbers. For labels, give pd.Index(numbers); "
            "for row numbers from 1, list(numbers)."
        )
    if not is_numeric:
        raise DataError("Choose rows by their numbers, by a mask of true and false, or by a rule as text.")
    wrong = chosen[~((chosen >= 1) & (chosen <= n) & (chosen == np.floor(chosen)))]
    if len(wrong):
        hint = "" if table.index is None else " To choose by label, give a pandas Index."
        raise DataError(f"There is no row {wrong[0]}: the rows run from 1 to {n:,}.{hint}")
    mask[chosen.astype(np.intp) - 1] = True
    return mask
