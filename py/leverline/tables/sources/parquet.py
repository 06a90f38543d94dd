"""Parquet files, through arro3, which also runs in the browser."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from arro3.core import (
    Array,
    DataType,
    RecordBatch,
    Table,
    dictionary_dictionary,
    dictionary_indices,
)
from arro3.io import read_parquet

from leverline.arrays import Floats, Integers
from leverline.tables import limits
from leverline.tables.column import LONG_INTEGER, SECONDS_A_DAY, TEXT
from leverline.tables.sources.formats import reading
from leverline.tables.stored import Stored
from leverline.tables.variables import Values, Variable

_BATCH_ROWS = 1 << 14
_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class Parquet:
    """The library cannot skip columns, so all of them are unpacked once, and kept in its compact form."""

    container = "parquet"

    def __init__(self, stored: Stored) -> None:
        limits.PARQUET_SIZE.check(stored.size)
        content = stored.head(stored.size)
        with reading(self.container):
            reader = read_parquet(content, batch_size=_BATCH_ROWS)
            schema, batches, size, self.n_rows = reader.schema, [], 0, 0
            for batch in reader:
                batches.append(batch)
                size, self.n_rows = size + batch.nbytes, self.n_rows + batch.num_rows
                limits.ROWS.check(self.n_rows)
                limits.PARQUET_SIZE.check(size)
            self._table = Table.from_batches(batches, schema=schema)
            self.variables = [
                _variable(name, kind) for name, kind in zip(schema.names, schema.types, strict=True)
            ]
            # A batch that spans two row groups forgets the order of a factor's levels. One row cannot.
            has_factors = self.n_rows and any(variable.storage == "factor" for variable in self.variables)
            self._first_row: RecordBatch | None = (
                next(iter(read_parquet(content, batch_size=1))) if has_factors else None
            )

    def read(self, places: Sequence[int], positions: Integers | None) -> list[Values]:
        with reading(self.container):
            return [
                Values.joined(
                    [
                        *self._levels(place),
                        *(self._values(place, one) for one in self._arrays(place, positions)),
                    ]
                )
                for place in places
            ]

    def _levels(self, place: int) -> Iterator[Values]:
        """Of a factor, its levels in order, with no rows."""
        if self.variables[place].storage == "factor" and self._first_row is not None:
            levels = _texts(Array.from_arrow(dictionary_dictionary(self._first_row.column(place))))
            yield Values.of_codes(np.empty(0, np.int32), [level for level in levels if level is not None])

    def _arrays(self, place: int, positions: Integers | None) -> list[Array]:
        chunks = self._table.column(place).chunks
        if positions is None:
            return chunks
        starts = np.cumsum([0, *map(len, chunks)])
        parts = np.split(positions, positions.searchsorted(starts[1:-1]))
        wanted = zip(chunks, parts, starts, strict=False)
        return [chunk.take((part - start).astype(np.int64)) for chunk, part, start in wanted if len(part)]

    def _values(self, place: int, array: Array) -> Values:
        variable = self.variables[place]
        if variable.is_text:
            return _labels(array)
        values = Values.of_numbers(_numbers(array))
        is_exact = DataType.is_integer(array.type) or DataType.is_decimal(array.type)
        if is_exact and (np.abs(values.numbers) >= LONG_INTEGER).any():
            return replace(values, spellings=np.array([text or "" for text in _texts(array)], TEXT))
        if DataType.is_timestamp(array.type) and array.type.tz not in (None, "UTC", "+00:00"):
            return replace(values, utc_offset=_utc_offsets(array))
        return values


def _variable(name: str, kind: DataType) -> Variable:
    if DataType.is_dictionary(kind):
        is_text = not DataType.is_numeric(kind.value_type or kind)
        return Variable(name, "factor") if is_text else _variable(name, kind.value_type or kind)
    if DataType.is_boolean(kind):
        return Variable(name, "boolean")
    if DataType.is_numeric(kind) or DataType.is_null(kind):
        return Variable(name, "single" if DataType.is_float32(kind) else "number")
    if DataType.is_date(kind):
        return Variable(name, "date", ticks_a_day=1 if DataType.is_date32(kind) else 1000 * SECONDS_A_DAY)
    ticks = SECONDS_A_DAY * _TICKS_A_SECOND[kind.time_unit or "s"]
    if DataType.is_timestamp(kind):
        return Variable(name, "date", ticks_a_day=ticks)
    if DataType.is_duration(kind):
        return Variable(name, "number", ticks_a_day=ticks, unit="days")
    return Variable(name, "text")


def _numbers(array: Array) -> Floats:
    if DataType.is_decimal(array.type):  # By way of its digits, it is rounded only once.
        return np.array([text or "nan" for text in _texts(array)], np.float64)
    if DataType.is_temporal(array.type):
        array = array.cast(DataType.int64())
    array = array.cast(DataType.float64())
    return np.fromiter(array.to_pylist(), np.float64) if array.null_count else np.asarray(array.to_numpy())


def _labels(array: Array) -> Values:
    """Only the different texts become Python objects."""
    if DataType.is_string(array.type) or DataType.is_large_string(array.type):
        array = array.cast(DataType.dictionary(DataType.int32(), array.type))
    if not DataType.is_dictionary(array.type):
        return Values.of_texts(_texts(array))
    places = np.nan_to_num(_numbers(Array.from_arrow(dictionary_indices(array))), nan=-1).astype(np.intp) + 1
    is_used = np.bincount(places, minlength=1) > 0
    used = Array.from_arrow(dictionary_dictionary(array)).take(np.flatnonzero(is_used[1:]).astype(np.int64))
    labels = Values.of_texts([None, *_texts(used)])
    is_used[0] = True
    return Values.of_codes(labels.codes.take(np.cumsum(is_used) - 1).take(places), labels.texts)


def _texts(array: Array) -> list[str | None]:
    kind = array.type
    is_binary = (
        kind.equals(DataType.binary()) or DataType.is_large_binary(kind) or DataType.is_binary_view(kind)
    )
    if is_binary or DataType.is_fixed_size_binary(kind):
        return [(cell and cell.decode(errors="backslashreplace")) or None for cell in array.to_pylist()]
    if DataType.is_nested(kind):
        return [None if cell is None else str(cell) for cell in array.to_pylist()]
    texts: list[str | None] = array.cast(DataType.large_string()).to_pylist()
    return texts


def _utc_offsets(array: Array) -> Floats:
    """The library knows the zones, and tells each time's offset at the end of its text."""
    zones = Values.of_texts([text[-6:] if text and text[-1] != "Z" else "+00:00" for text in _texts(array)])
    minutes = [int(zone[0] + "1") * (60 * int(zone[1:3]) + int(zone[4:])) for zone in zones.texts]
    return np.array(minutes, np.float64).take(zones.codes) / (24 * 60)
