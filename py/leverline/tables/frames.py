"""Tables from data in memory: dicts of arrays, pandas and polars frames, structured arrays."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from leverline.errors import DataError
from leverline.tables.column import Column, category
from leverline.tables.notes import Note
from leverline.tables.table import Progress, Record, Table


def as_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, Mapping):
        keys = list(data)
    elif isinstance(data, np.ndarray) and data.dtype.names:
        keys = list(data.dtype.names)
    elif hasattr(data, "columns"):
        keys = list(data.columns)
    else:
        raise DataError(
            f"The data must be a table, a dict of columns or a data frame, not {type(data).__name__}."
        )
    return Table(_Frame({str(key): data[key] for key in keys}))


class _Frame:
    def __init__(self, series: dict[str, Any]) -> None:
        self._series = series
        self.names = tuple(series)

    def count_rows(self) -> int:
        return len(self._series[self.names[0]])

    def notes(self) -> tuple[Note, ...]:
        return ()

    def read(self, names: Sequence[str], progress: Progress | None) -> list[Column]:
        return [_column(name, self._series[name]) for name in names]

    def records(self, positions: Sequence[int]) -> list[Record]:
        columns = self.read(self.names, None)
        return [[column.text(position) for column in columns] for position in positions]

    def iter_records(self) -> Iterator[list[Record]]:
        yield self.records(range(self.count_rows()))

    def sha256(self) -> None:
        return None


def _column(name: str, series: Any) -> Column:
    if isinstance(series, Column):
        return series
    array = np.asarray(series)
    if array.dtype.kind == "b":
        return Column(name, "boolean", array.astype(np.float64))
    try:
        return Column(name, "number", array.astype(np.float64))
    except (ValueError, TypeError):
        texts = ["" if item is None or item != item else str(item) for item in array.tolist()]
    levels = sorted(set(texts) - {"", "NA"}, key=lambda level: (level.casefold(), level.swapcase()))
    code = {level: index for index, level in enumerate(levels)}
    return category(name, np.array([code.get(text, -1) for text in texts]), levels)
