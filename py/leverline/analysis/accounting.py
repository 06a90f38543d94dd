"""The ledger of an analysis: every row read is either used or left out for exactly one reason."""

from dataclasses import dataclass

import numpy as np

from leverline.analysis.applying import Decided
from leverline.arrays import Integers
from leverline.display import View, Viewable
from leverline.formula.design import Design

LABELS = {
    "missing": "Missing a value",
    "unreadable": "With an unreadable value",
    "treated_as_missing": "Treated as missing",
    "filtered": "Outside the filter",
    "excluded": "Excluded as erroneous",
    "set aside": "Set aside as another population",
    "undefined": "With an undefined transform",
    "zero_weight": "With weight 0",
    "singleton": "Alone in an absorbed level",
}
_ROWS_NAMED = 20


@dataclass(frozen=True)
class Entry:
    """`kind` is a key of `LABELS`. `rows` are the first few of the `count`."""

    kind: str
    label: str
    count: int
    columns: tuple[str, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class RowLedger(Viewable):
    """`read` is `used` plus the counts `left_out`. The `corrected` rows are among the used."""

    read: int
    left_out: tuple[Entry, ...]
    used: int
    corrected: int

    def view(self) -> View:
        counts = [
            ("Read", self.read),
            *((one.label, one.count) for one in self.left_out),
            ("Used", self.used),
        ]
        counts += [("Corrected, among the used", self.corrected)] if self.corrected else []
        return View(
            "What became of the rows", ["", "rows"], [[label, f"{count:,}"] for label, count in counts]
        )


def row_ledger(design: Design, decided: Decided) -> RowLedger:
    groups: dict[str, list[tuple[str | None, Integers]]] = {kind: [] for kind in LABELS}
    for group in design.left_out:
        rows = group.rows
        if group.reason == "missing" and group.column in decided.edits:
            is_decided = decided.cells_with("missing", str(group.column))[rows - 1]
            groups["treated_as_missing"].append((group.column, rows[is_decided]))
            rows = rows[~is_decided]
        groups[group.reason].append((group.column, rows))
    entries = []
    for kind, parts in groups.items():
        if count := sum(len(rows) for _, rows in parts):
            first = sorted(row for _, rows in parts for row in rows[:_ROWS_NAMED].tolist())[:_ROWS_NAMED]
            columns = tuple(column for column, rows in parts if column and len(rows))
            entries.append(Entry(kind, LABELS[kind], count, columns, tuple(first)))
    is_corrected = decided.rows_edited("correct")
    corrected = int(np.count_nonzero(is_corrected[design.position]))
    return RowLedger(len(is_corrected), tuple(entries), len(design.position), corrected)
