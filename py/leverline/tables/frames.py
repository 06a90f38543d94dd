"""Tables from data in memory: dicts of arrays, pandas and polars frames, structured arrays."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Number
from typing import Any

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.errors import DataError
from leverline.tables.cells import Cells, coded
from leverline.tables.column import EPOCH, LONG_INTEGER, TEXT, Column, category, number_text
from leverline.tables.interpret import interpret, without_infinities
from leverline.tables.notes import Note, unreadable_note
from leverline.tables.number_columns import Conventions
from leverline.tables.table import Progress, Record, Table

_RECORDS_AT_A_TIME = 5_000
_DAY = datetime.timedelta(1)
_NO_VALUE = ("NoneType", "NAType", "NaTType")


def as_table(data: Any) -> Table:
    """Columns are converted, and copied, when first used. Text is read as it would be in a file."""
    if isinstance(data, Table):
        return data
    if (frame := snapshot(data)) is not None:
        is_pandas = hasattr(type(frame), "index")
        keys = frame.columns.tolist() if is_pandas else frame.columns
        return Table(_Frame(frame, _by_name(keys), len(frame)), frame.index if is_pandas else None)
    series, index = _aligned({name: data[key] for name, key in _by_name(_keys(data)).items()})
    return Table(_Frame(series, _by_name(list(series)), _common_length(series)), index)


def snapshot(data: Any) -> Any:
    """A pandas or polars frame that later sorting in place cannot disturb; None for other data."""
    if hasattr(type(data), "itertuples"):
        return data.copy(deep=False)
    return data.clone() if hasattr(type(data), "iter_columns") else None


def _keys(data: Any) -> list[Any]:
    if isinstance(data, np.ndarray) and data.dtype.names:
        return list(data.dtype.names)
    if isinstance(data, Mapping):
        return list(data)
    if hasattr(data, "__len__") and hasattr(data, "columns"):
        return list(getattr(data, "column_names", data.columns))
    remedy = "Call its collect() first." if hasattr(data, "collect") else "Open a file with read_table."
    raise DataError(
        f"The data must be a table, a dict of columns or a data frame, not {type(data).__name__}. {remedy}"
    )


def _by_name(keys: list[Any]) -> dict[str, Any]:
    if not keys:
        raise DataError("The data have no columns.")
    by_name = {str(key): key for key in keys}
    if len(by_name) < len(keys):
        ((name, uses),) = Counter(map(str, keys)).most_common(1)
        raise DataError(f"{uses} columns are named '{name}'. Give each its own name.")
    return by_name


def _common_length(series: dict[str, Any]) -> int:
    first = next(iter(series))
    for name, values in series.items():
        is_sequence = hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping | set)
        if not is_sequence or getattr(values, "ndim", 1) != 1:
            raise DataError(f"The column '{name}' must be a list or a one-dimensional array.")
        if len(values) != len(series[first]):
            raise DataError(
                f"The column '{name}' has {len(values):,} values, but '{first}' has "
                f"{len(series[first]):,}. Give every column the same length."
            )
    return len(series[first])


def _aligned(series: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """The columns with pandas Series matched by label, in the order of the first, and its index."""
    labelled = [name for name, one in series.items() if hasattr(getattr(one, "index", None), "get_indexer")]
    if not labelled:
        return series, None
    index, aligned = series[labelled[0]].index, dict(series)
    for name in labelled[1:]:
        other = series[name].index
        if other.equals(index):
            continue
        if not (index.is_unique and other.is_unique):
            problem = "a label is repeated"
        elif len(unshared := index.symmetric_difference(other, sort=False)):
            problem = f"only one of them has the label {unshared.tolist()[0]!r}"
        elif len(labelled) < len(series):
            problem = f"'{next(one for one in series if one not in labelled)}' has no index to match by"
        else:
            aligned[name] = series[name].reindex(index)
            continue
        raise DataError(
            f"The indexes of '{labelled[0]}' and '{name}' differ, and {problem}. Put the columns in one data "
            "frame, or match them by position with .to_numpy()."
        )
    return aligned, index


class _Frame:
    def __init__(self, data: Any, keys: dict[str, Any], n_rows: int) -> None:
        self.names = tuple(keys)
        self._data, self._keys, self._n_rows = data, keys, n_rows
        self._columns: dict[str, Column] = {}
        self._typed: dict[str, Column] = {}

    def count_rows(self) -> int:
        return self._n_rows

    def notes(self) -> tuple[Note, ...]:
        return ()

    def read(self, names: Sequence[str], progress: Progress | None) -> list[Column]:
        for name in names:
            if name not in self._columns:
                self._columns[name] = _column(name, self._data[self._keys[name]])
        return [self._columns[name] for name in names]

    def records(self, positions: Sequence[int]) -> list[Record]:
        columns = (self._as_typed(name).texts(positions) for name in self.names)
        return list(map(list, zip(*columns, strict=True)))

    def _as_typed(self, name: str) -> Column:
        """For records, text stays as it was typed. So do lists and the like, which cannot be fitted."""
        if name not in self._typed:
            series = self._data[self._keys[name]]
            try:
                (column,) = self.read([name], None)
                is_read = any(note.topic == "type" for note in column.notes)
                is_text = is_read and column.kind != "boolean" and not isinstance(series, Column)
            except DataError:
                is_text = True
            if is_text:
                texts, codes = _distinct_labels(list(getattr(series, "to_pylist", lambda: series)()))
                column = category(name, codes, ["" if text == "nan" else text for text in texts])
            self._typed[name] = column
        return self._typed[name]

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
    dtype = getattr(series, "dtype", None)
    if type(dtype).__name__.startswith(("Categorical", "Enum")):
        return _categorical(name, series)
    if type(dtype).__name__ in ("StringDtype", "String") and len(series):
        return _from_text(name, *_coded_strings(series))
    if getattr(dtype, "tz", None) or getattr(dtype, "time_zone", None):
        return _zoned(name, series)
    if isinstance(series, np.ndarray):
        series = series.tolist() if hasattr(series, "mask") else series  # What is masked becomes None.
    elif isinstance(dtype, np.dtype):
        series = getattr(series, "values", series)
    try:
        # NumPy would turn the numbers in a list into text, if any text is beside them.
        array = np.asarray(series)
        if array.dtype.kind in "US" and isinstance(series, list | tuple):
            array = np.array(series, object)
    except ValueError as error:
        raise DataError(f"The column '{name}' holds lists. Give it one value for each row.") from error
    if array.ndim != 1 or array.dtype.kind == "c":
        raise DataError(f"The column '{name}' must hold one real number, date or label for each row.")
    if array.dtype.kind == "b":
        return Column(name, "boolean", array.astype(np.float64))
    if array.dtype.kind in "iuf":
        return _numbers(name, array.astype(np.float64), series)
    if array.dtype.kind == "M":
        return Column(name, "date", _days(array))
    if array.dtype.kind == "m":
        return Column(name, "number", array.astype("m8[us]") / np.timedelta64(1, "D"), unit="days")
    return _from_objects(name, array.tolist())


def _days(times: Any) -> Floats:
    days: Floats = (np.asarray(times).astype("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    return days


def _zoned(name: str, series: Any) -> Column:
    if hasattr(series.dtype, "tz"):
        times = getattr(series, "dt", series)
        utc, local = times.tz_convert(None), times.tz_localize(None)
    else:
        utc, local = series, series.dt.replace_time_zone(None)
    ahead = np.nan_to_num((np.asarray(local) - np.asarray(utc)) / np.timedelta64(1, "D"))
    return Column(name, "date", _days(utc), utc_offset=ahead if ahead.any() else None)


def _numbers(name: str, values: Floats, items: Any) -> Column:
    if np.fmax.reduce(np.abs(values), initial=0) < LONG_INTEGER:
        return Column(name, "number", values)
    values, unreadable, notes = without_infinities(name, values)
    spellings = None
    if (np.abs(values) >= LONG_INTEGER).any():
        spellings = np.array(["" if isinstance(item, float) else _label(item) for item in items], TEXT)
    return Column(name, "number", values, unreadable=unreadable, notes=notes, spellings=spellings)


def _label(item: Any) -> str:
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    if isinstance(item, Number) and not isinstance(item, Integral | complex):
        is_long = not isinstance(item, float) and LONG_INTEGER <= abs(_float(item)) < 1e48
        return str(int(item)) if is_long else number_text(_float(item))  # type: ignore[call-overload]
    return "" if type(item).__name__ in _NO_VALUE else str(item)


def _float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf
    except (TypeError, ValueError):
        return np.nan


def _from_objects(name: str, items: list[Any]) -> Column:
    """Only text is open to guessing: an object that is a number or a date keeps its value."""
    types = {one for one in set(map(type, items)) if one.__name__ not in _NO_VALUE}
    numeric = {one for one in types - {bool, complex, np.timedelta64} if issubclass(one, Number)}
    if types == numeric:
        return _numbers(name, np.array([_float(item) for item in items]), items)
    if all(issubclass(one, datetime.timedelta) for one in types):
        days = [item / _DAY if type(item) in types else np.nan for item in items]
        return Column(name, "number", np.array(days), unit="days")
    if all(issubclass(one, datetime.date) for one in types):
        moments = np.array([_moment(item) if type(item) in types else (np.nan, 0) for item in items])
        return Column(name, "date", moments[:, 0], utc_offset=moments[:, 1] if moments[:, 1].any() else None)
    column = _from_text(name, *_distinct_labels(items))
    if column.kind != "number" or not numeric:
        return column
    own = np.array([_float(item) if type(item) in numeric else np.nan for item in items])
    is_own = np.isfinite(own)
    unreadable = {at: text for at, text in column.unreadable.items() if not is_own[at]}
    notes = [note for note in column.notes if note.topic != "unreadable"]
    notes += [unreadable_note(name, unreadable, "a number")] if unreadable else []
    return replace(
        column, values=np.where(is_own, own, column.values), unreadable=unreadable, notes=tuple(notes)
    )


def _distinct_labels(items: list[Any]) -> tuple[list[str], Integers]:
    return coded([item if type(item) is str else _label(item) for item in items])


def _coded_strings(series: Any) -> tuple[list[str], Integers]:
    """pandas finds the different ones with no Python object for each cell, and gives a gap the code -1."""
    if hasattr(series, "factorize"):
        codes, texts = getattr(series, "array", series).factorize()
        return [*texts.tolist(), ""], codes
    texts, codes = coded(series.to_list())
    return [text or "" for text in texts], codes


def _from_text(name: str, texts: list[str], codes: Integers) -> Column:
    return interpret(name, Cells.from_texts(texts, codes, name), {}, Conventions())


def _moment(item: datetime.date) -> tuple[float, float]:
    """Days since 1970 in UTC, and the days by which the item's zone is ahead."""
    if not isinstance(item, datetime.datetime):
        return (item - EPOCH.date()).days, 0
    ahead = item.utcoffset() or datetime.timedelta()
    return (item.replace(tzinfo=None) - EPOCH - ahead) / _DAY, ahead / _DAY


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
