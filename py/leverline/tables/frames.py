"""Tables from data in memory: dicts of arrays, pandas and polars frames, structured arrays."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from leverline.arrays import Floats
from leverline.errors import DataError
from leverline.tables.column import Column, category, number_text
from leverline.tables.notes import Note, unreadable_note
from leverline.tables.table import Progress, Record, Table

_RECORDS_AT_A_TIME = 5_000


def as_table(data: Any) -> Table:
    """Columns are converted, and copied, when first used. Text is read as it would be in a file."""
    if isinstance(data, Table):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names:
        keys = list(data.dtype.names)
    elif isinstance(data, Mapping):
        keys = list(data)
    elif hasattr(data, "columns") and hasattr(data, "__len__"):
        keys = list(data.columns)
    else:
        raise DataError(
            f"The data must be a table, a dict of columns or a data frame, not {type(data).__name__}. "
            "Open a file with read_table."
        )
    if not keys:
        raise DataError("The data have no columns.")
    ((name, uses),) = Counter(map(str, keys)).most_common(1)
    if uses > 1:
        raise DataError(f"{uses} columns are named '{name}'. Give each its own name.")
    return Table(_Frame({str(key): data[key] for key in keys}))


class _Frame:
    def __init__(self, series: dict[str, Any]) -> None:
        self.names = tuple(series)
        self._series = series
        self._columns: dict[str, Column] = {}
        for name, values in series.items():
            is_sequence = hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping | set)
            if not is_sequence or getattr(values, "ndim", 1) != 1:
                raise DataError(f"The column '{name}' must be a list or a one-dimensional array.")
            if len(values) != self.count_rows():
                raise DataError(
                    f"The column '{name}' has {len(values):,} values, but '{self.names[0]}' has "
                    f"{self.count_rows():,}. Give every column the same length."
                )

    def count_rows(self) -> int:
        return len(self._series[self.names[0]])

    def notes(self) -> tuple[Note, ...]:
        return ()

    def read(self, names: Sequence[str], progress: Progress | None) -> list[Column]:
        for name in names:
            if name not in self._columns:
                self._columns[name] = _column(name, self._series[name])
        return [self._columns[name] for name in names]

    def records(self, positions: Sequence[int]) -> list[Record]:
        columns = self.read(self.names, None)
        return [[column.text(position) for column in columns] for position in positions]

    def iter_records(self) -> Iterator[list[Record]]:
        positions = range(self.count_rows())
        for start in positions[::_RECORDS_AT_A_TIME]:
            yield self.records(positions[start : start + _RECORDS_AT_A_TIME])

    def sha256(self) -> None:
        return None

    def sample(self) -> "_Frame":
        return self


def _column(name: str, series: Any) -> Column:
    if isinstance(series, Column):
        return replace(series, name=name)
    if str(getattr(series, "dtype", "")).startswith(("category", "Categorical", "Enum")):
        return _categorical(name, series)
    if hasattr(series, "mask") and isinstance(series, np.ndarray):
        series = series.tolist()  # A masked array: what is masked becomes None.
    try:
        array = np.asarray(series)
    except ValueError as error:
        raise DataError(f"The column '{name}' holds lists. Give it one value for each row.") from error
    if array.ndim != 1 or array.dtype.kind == "c":
        raise DataError(f"The column '{name}' must hold one real number, date or label for each row.")
    if array.dtype.kind == "b":
        return Column(name, "boolean", array.astype(np.float64))
    if array.dtype.kind in "iuf":
        return _numbers(name, array.astype(np.float64))
    if array.dtype.kind == "M":
        return Column(
            name, "date", (array.astype("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        )
    if array.dtype.kind == "m":
        return Column(name, "number", array.astype("m8[us]") / np.timedelta64(1, "D"), unit="days")
    items = array.tolist()
    if set(map(type, items)) <= {int, float, np.float64, type(None)}:
        with suppress(OverflowError):  # An integer past 1e308 is read as text, and found unreadable.
            return _numbers(name, np.array(items, np.float64))
    return _from_objects(name, items)


def _numbers(name: str, values: Floats) -> Column:
    is_infinite = np.isinf(values)
    if not is_infinite.any():
        return Column(name, "number", values)
    unreadable = {at: str(values[at]) for at in np.flatnonzero(is_infinite).tolist()}
    values[is_infinite] = np.nan
    return Column(
        name, "number", values, unreadable=unreadable, notes=(unreadable_note(name, unreadable, "a number"),)
    )


def _label(item: object) -> str:
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    return "" if item is None else number_text(float(item)) if isinstance(item, float) else str(item)


def _from_objects(name: str, items: list[Any]) -> Column:
    from leverline.tables.cells import Cells
    from leverline.tables.interpret import interpret
    from leverline.tables.number_columns import Habits

    code_of: dict[str, int] = {}
    codes = [code_of.setdefault(item if type(item) is str else _label(item), len(code_of)) for item in items]
    return interpret(name, Cells.from_texts(list(code_of), np.array(codes, np.intp), name), {}, Habits())


def _categorical(name: str, series: Any) -> Column:
    """Keeps the order of the levels, and drops those that no row has."""
    if hasattr(series.dtype, "ordered"):
        levels = [_label(level) for level in series.dtype.categories]
        codes = np.asarray(getattr(series, "cat", series).codes)
    else:
        levels = series.drop_nulls().unique().sort().to_list()
        code_of = {level: code for code, level in enumerate(levels)}
        codes = np.array([code_of.get(label, -1) for label in series.to_list()], np.intp)
    used = np.flatnonzero(np.bincount(codes[codes >= 0], minlength=len(levels)))
    recode = np.full(len(levels) + 1, -1, np.int32)
    recode[used] = np.arange(len(used))
    return category(name, recode[codes], [levels[code] for code in used])
