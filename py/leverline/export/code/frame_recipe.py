"""Scripts for data that came from memory. They read a CSV file of the columns used, which is written here."""

from functools import cached_property
from typing import TextIO

import numpy as np

from leverline.analysis.csv_lines import spreadsheet_safe
from leverline.analysis.outcome import AnalysisOutcome, columns_used
from leverline.arrays import Integers
from leverline.display import printable
from leverline.export.code.conversions import Conversion
from leverline.export.code.recipe import Recipe, comment
from leverline.tables.cells import Cells
from leverline.tables.column import Column
from leverline.tables.origin import Origin
from leverline.tables.tokens import quote

DATA_FILE = "leverline-data.csv"


def recipe_for(outcome: AnalysisOutcome) -> Recipe:
    return FrameRecipe(outcome) if outcome.analysis.file.is_frame else Recipe(outcome)


def write_data(outcome: AnalysisOutcome, file: TextIO) -> None:
    """The first column numbers the rows, so that none is empty."""
    columns = _columns(outcome)
    cells = [map(str, outcome.table.row.tolist())]
    for column in columns:
        texts, codes = _texts(column)
        cells.append(map(list(map(quote, texts)).__getitem__, codes.tolist()))
    headings = ["row", *(quote(spreadsheet_safe(printable(column.name))) for column in columns)]
    file.write(",".join(headings) + "\n")
    file.writelines(",".join(record) + "\n" for record in zip(*cells, strict=True))


class FrameRecipe(Recipe):
    @cached_property
    def origin(self) -> Origin:
        columns = _columns(self.outcome)
        return Origin(
            container="text",
            encoding="utf-8",
            skip=1,
            width=len(columns) + 1,
            n_rows=self.outcome.table.n_rows,
            places={column.name: place for place, column in enumerate(columns, 1)},
            cells={
                one.name: Cells.from_texts(*_texts(one), one.name) for one in columns if not _is_plain(one)
            },
        )

    @cached_property
    def conversions(self) -> list[Conversion]:
        plain = (name for name in self.origin.places if name not in self.origin.cells)
        return [*(Conversion(name, name, "number", {}) for name in plain), *super().conversions]

    @property
    def path(self) -> str:
        return f"./{DATA_FILE}"

    def heading(self, needs: str) -> str:
        source = f"The data came from a data frame. Write {DATA_FILE} first, with outcome.write_data()."
        return f"{super().heading(needs)}\n{comment(source)}"


def _columns(outcome: AnalysisOutcome) -> list[Column]:
    return outcome.table.load(columns_used(outcome.analysis, outcome.table.names))


def _is_plain(column: Column) -> bool:
    """Such numbers read back exactly as they are written, so their text need not be looked at."""
    return column.kind == "number" and column.spellings is None and not column.unreadable


def _texts(column: Column) -> tuple[list[str], Integers]:
    """Texts, and each cell's index into them."""
    if column.spellings is None and column.utc_offset is None and not column.unreadable:
        _, examples, codes = np.unique(column.values, return_index=True, return_inverse=True)
    else:
        examples = codes = np.arange(len(column))
    return [spreadsheet_safe(_spelling(column, at)) for at in examples.tolist()], codes


def _spelling(column: Column, position: int) -> str:
    """An id's own zeros and letter case, where the column kept them."""
    return (column.spellings is not None and column.spellings[position]) or column.text(position)
