"""Stata and SPSS files, through pyreadstat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from leverline.arrays import Integers
from leverline.tables.sources.display_formats import with_format
from leverline.tables.sources.formats import reading
from leverline.tables.stored import CHUNK_BYTES, Stored
from leverline.tables.variables import Storage, Values, Variable

_STORAGE: dict[str, Storage] = {"string": "text", "float": "single"}
# Each call reads the dictionary again, and each cell costs a Python object until its call ends.
_CELLS_WORTH_A_CALL = 50_000
_MOST_CELLS_IN_A_CALL = 10_000_000


class ReadStat:
    def __init__(self, stored: Stored, container: str, encoding: str | None) -> None:
        self.container, self._stored, self._encoding = container, stored, encoding
        about = self._call(metadataonly=True)[1]
        self.variables = [self._variable(name, about) for name in about.column_names]
        self.n_rows: int = about.number_rows
        if self.n_rows is None:  # Some programs write no count into an SPSS file.
            self.n_rows = self._call(usecols=about.column_names[:1])[1].number_rows

    def _call(self, **options: Any) -> tuple[dict[str, list[Any]], Any]:
        read: Any = pyreadstat.read_dta if self.container == "dta" else pyreadstat.read_sav
        path = self._stored.path
        # Opening it also makes sure that it has not changed. The library reads a path much faster.
        with self._stored.open(CHUNK_BYTES) as file, reading(self.container):
            columns, about = read(
                path or file,
                output_format="dict",
                user_missing=True,
                disable_datetime_conversion=True,
                encoding=self._encoding,
                **options,
            )
        return columns, about

    def _variable(self, name: str, about: Any) -> Variable:
        storage = _STORAGE.get(about.readstat_variable_types[name], "number")
        labels = {
            f".{code}" if isinstance(code, str) and storage != "text" else code: label
            for code, label in about.variable_value_labels.get(name, {}).items()
        }
        missing = [(one["lo"], one["hi"]) for one in about.missing_ranges.get(name, [])]
        variable = Variable(name, storage, about.column_names_to_labels.get(name) or "", labels, missing)
        return with_format(variable, about.original_variable_types.get(name) or "")

    def read(self, places: Sequence[int], positions: Integers | None) -> list[Values]:
        variables = [self.variables[place] for place in places]
        names = [variable.name for variable in variables]
        parts: list[list[Values]] = [[] for _ in names]
        for run in _runs(np.arange(self.n_rows) if positions is None else positions, len(names)):
            first, size = int(run[0]), int(run[-1] - run[0]) + 1
            columns = self._call(usecols=names, row_offset=first, row_limit=size)[0]
            for variable, part in zip(variables, parts, strict=True):
                with reading(self.container):
                    part.append(_values(variable, columns.pop(variable.name)).take(run - first))
        return [Values.joined(part) for part in parts]


def _runs(positions: Integers, width: int) -> Iterator[Integers]:
    """The positions in groups that are each worth one call."""
    is_apart = np.diff(positions) > _CELLS_WORTH_A_CALL // width + 1
    is_apart |= np.diff((positions - positions[0]) // (_MOST_CELLS_IN_A_CALL // width)) > 0
    yield from np.split(positions, np.flatnonzero(is_apart) + 1)


def _values(variable: Variable, cells: list[Any]) -> Values:
    if variable.is_text:
        return Values.of_texts(cells)
    try:
        return Values.of_numbers(np.fromiter(cells, np.float64, len(cells)))
    except ValueError:  # Stata's .a to .z come as letters.
        tags = Values.of_texts([f".{cell}" if isinstance(cell, str) else None for cell in cells])
        numbers = np.array([None if isinstance(cell, str) else cell for cell in cells], np.float64)
        return replace(tags, numbers=numbers)
