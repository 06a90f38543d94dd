"""A corrected value, read as the other cells of its column were."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from leverline.analysis.document import AnalysisError
from leverline.arrays import Integers
from leverline.tables.categories import read_category
from leverline.tables.cells import Cells
from leverline.tables.column import Column, date_text, number_text
from leverline.tables.date_columns import date_shapes, read_dates
from leverline.tables.notes import unreadable_note
from leverline.tables.number_columns import Conventions, number_shapes, read_numbers
from leverline.tables.options import setting
from leverline.tables.spellings import MISSING_LABELS, truth

_CONVENTIONAL = re.compile(r"[.,/]|^\s*\d\d?-")


def as_cell(column: Column, value: Any, reading: Mapping[str, Any]) -> str:
    """A value as this column would have it written, so that 1.234 is never read back as 1234."""
    if hasattr(value, "__len__"):
        raise AnalysisError("A correction gives all its rows one value. Decide on each row by itself.")
    if str(value) in ("nan", "NaT", "<NA>"):
        raise AnalysisError(
            "A correction needs a number, a date or text. For a gap, use the action 'missing'."
        )
    if isinstance(value, Integral) or not isinstance(value, Real | Decimal) or not math.isfinite(value):
        return str(value)
    decimal, text = setting(column, "decimal", reading), number_text(float(value))
    if column.kind == "number" and decimal is None and text[-4:-3] == ".":
        return text + "0"
    return text.replace(".", decimal or ".") if column.kind == "number" else text


def meaning(column: Column, text: str, reading: Mapping[str, Any]) -> str | None:
    """The value in one spelling for all files, if its text depends on a decimal mark or an order of dates."""
    if column.kind not in ("number", "date") or not _CONVENTIONAL.search(text):
        return None
    try:
        value = read_value(column, text, reading)
    except AnalysisError:
        return None
    return number_text(value) if column.kind == "number" else date_text(value)


def respelled(column: Column, text: str, means: str, reading: Mapping[str, Any]) -> str:
    """A correction from another file, written so that this one's column gives it the same meaning."""
    if meaning(column, text, reading) == means:
        return text
    try:
        return as_cell(column, float(means), reading)
    except ValueError:
        return means


def corrected(column: Column, positions: Integers, text: str, reading: Mapping[str, Any]) -> Column:
    """The column with `text` in these cells."""
    if column.kind != "category":
        value = read_value(column, text, reading)
        changed = with_values(column, positions, value)
        if column.utc_offset is not None:
            changed = _with_offsets(changed, positions, _offset_in(text, column, reading))
        is_long = column.spellings is not None or abs(value) >= 2**53
        return changed.respelled(positions, text.strip()) if is_long else changed
    level = read_level(column, text, reading)
    if level not in column.levels:
        # A new level goes last, so that it changes neither the reference nor the other codes.
        column = replace(column, levels=(*column.levels, level))
    changed = with_values(column, positions, column.levels.index(level))
    return changed if column.spellings is None else changed.respelled(positions, text.strip())


def restored(column: Column, positions: Integers, recorded: Column) -> Column:
    """The column with these cells as they were recorded."""
    column = with_values(column, positions, recorded.values[positions])
    if recorded.utc_offset is not None:
        column = _with_offsets(column, positions, recorded.utc_offset[positions])
    if column.spellings is not None:
        column = column.respelled(
            positions, "" if recorded.spellings is None else recorded.spellings[positions]
        )
    again = {at: recorded.unreadable[at] for at in positions.tolist() if at in recorded.unreadable}
    return _with_unreadable(column, dict(sorted({**column.unreadable, **again}.items())))


def with_values(column: Column, positions: Integers, new: Any) -> Column:
    values = column.values.copy()
    values[positions] = new
    changed = set(positions.tolist()) if column.unreadable else set()
    unreadable = {at: text for at, text in column.unreadable.items() if at not in changed}
    codes = np.nan_to_num(values, nan=-1).astype(np.int32) if column.kind == "category" else column.codes
    return _with_unreadable(replace(column, values=values, codes=codes), unreadable)


def _offset_in(text: str, column: Column, reading: Mapping[str, Any]) -> float:
    """Of a corrected time. One without a zone is UTC, so it too keeps the date that was typed."""
    cells = Cells.from_texts([text], np.zeros(1, np.intp), column.name)
    found = read_dates(
        column.name, cells, date_shapes(cells), setting(column, "date_order", reading), Conventions()
    )
    return 0.0 if found.utc_offset is None else float(found.utc_offset[0])


def _with_offsets(column: Column, positions: Integers, new: Any) -> Column:
    offsets = np.array(column.utc_offset)
    offsets[positions] = new
    return replace(column, utc_offset=offsets)


def _with_unreadable(column: Column, unreadable: dict[int, str]) -> Column:
    """The reader's note must not go on naming a cell that has been dealt with."""
    if len(unreadable) == len(column.unreadable):
        return column
    notes = [note for note in column.notes if note.topic != "unreadable"]
    if unreadable:
        notes.append(unreadable_note(column.name, unreadable, f"a {column.kind}"))
    return replace(column, unreadable=unreadable, notes=tuple(notes))


def read_value(column: Column, text: str, reading: Mapping[str, Any]) -> float:
    cells = Cells.from_texts([text], np.zeros(1, np.intp), column.name)
    value, wanted = np.nan, "true or false"
    if column.kind == "number":
        value, wanted = _number(column, cells, setting(column, "decimal", reading))
    elif column.kind == "date":
        order = setting(column, "date_order", reading)
        shapes = date_shapes(cells)
        found = read_dates(column.name, cells, shapes, order, Conventions())
        is_doubtful = any(note.needs_attention for note in found.notes)
        if any(shape.short_year(order or "dmy") for shape in shapes.values()):
            # Alone, a two-digit year may get another century than it would in its column.
            is_doubtful |= not (np.abs(column.values - found.values[0]) < 25 * 365).any()
        value, wanted = np.nan if is_doubtful else found.values[0], "a date, such as 2024-01-31"
    elif (is_true := truth(text.strip(), is_asked=True)) is not None:
        value = float(is_true)
    if np.isnan(value):
        raise AnalysisError(f"'{text[:60]}' cannot be read as a value of {column.name}. Write {wanted}.")
    return float(value)


def _number(column: Column, cells: Cells, decimal: str | None) -> tuple[float, str]:
    """The number, or NaN and what to write instead."""
    shapes = number_shapes(cells)
    found = read_numbers(column.name, cells, shapes, decimal, Conventions())
    if found.unit and found.unit != column.unit:
        return np.nan, f"a number in {column.unit}" if column.unit else "a number without a unit"
    if decimal is None and any(shape.is_ambiguous for shape in shapes.values()) and abs(found.values[0]) >= 1:
        return np.nan, "it without the thousands mark, or with a fourth decimal: 1234 or 1.2340"
    return found.values[0], f"a number, such as 12{decimal or '.'}5"


def read_level(column: Column, text: str, reading: Mapping[str, Any]) -> str:
    """The level that `text` is a spelling of, or else a new one."""
    if text in column.levels:
        return text
    if text.strip() in MISSING_LABELS:
        raise AnalysisError(f"'{text}' is no level of {column.name}. Treat the cell as missing instead.")
    # Each level counts twice, so that its own spelling outvotes the new one.
    count = len(column.levels)
    cells = Cells.from_texts([*column.levels, text], np.r_[:count, : count + 1], column.name)
    keep_case = bool(setting(column, "keep_case", reading))
    return read_category(column.name, cells, keep_na=True, keep_case=keep_case).text(2 * count)
