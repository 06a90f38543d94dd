"""From raw cells to a typed column. The type is decided from every cell, never from a sample."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, NDArray
from leverline.tables.categories import read_category
from leverline.tables.cells import Cells
from leverline.tables.column import KINDS, TEXT, Column, Kind
from leverline.tables.date_columns import date_shapes, read_dates
from leverline.tables.notes import Choice, Note, unreadable_note
from leverline.tables.number_columns import ORDINALS, Conventions, Parsed, number_shapes, read_numbers
from leverline.tables.number_shapes import NumberShape, number_shape, shape_of
from leverline.tables.options import ReadOptions, for_column
from leverline.tables.spellings import is_censored, is_failed_number, is_missing, is_no_answer, truth
from leverline.tables.summaries import summary_notes

_CHOICES = tuple(Choice(kind, kind.capitalize()) for kind in KINDS)
_PLURALS = {"number": "numbers", "date": "dates", "boolean": "true or false", "category": "categories"}
_SINGULARS = {"number": "a number", "date": "a date", "boolean": "true or false"}
_FEW_LEVELS = 12
_LETTER_CODE = re.compile("0+[A-Zabc]")


def interpret(name: str, cells: Cells, options: ReadOptions, conventions: Conventions) -> Column:
    asked: Kind | None = for_column(options, "types", name)
    as_typed, cells = cells, cells.with_plain_digits(name)
    blanks = [index for index, shape in enumerate(cells.shapes) if is_missing(shape)]
    filled = len(cells) - sum(cells.counts[index] for index in blanks) - _count(cells, is_failed_number)
    doubt = ""
    for kind in (asked,) if asked else KINDS:
        if kind == "category":
            break
        least = (filled - _count(cells, is_censored)) / (10 if kind == "number" else 4)
        parsed = _read_as(
            kind, name, cells, options, conventions, least=0 if asked else max(least, filled > 0)
        )
        if parsed is None:
            continue
        is_stray = np.isnan(parsed.values)
        for index in blanks:
            is_stray[cells.positions(index)] = False
        strays = np.flatnonzero(is_stray)
        against = None if asked else _reason_against(kind, cells, parsed, filled, strays)
        if against is None:
            return _typed(name, kind, cells, parsed, strays, blanks)
        doubt = doubt or against
    keep_na, keep_case = (for_column(options, option, name) for option in ("keep_na", "keep_case"))
    column = read_category(name, as_typed, keep_na=keep_na, keep_case=keep_case)
    return replace(column, notes=(type_note(name, "category", doubt), *column.notes))


def _read_as(
    kind: Kind, name: str, cells: Cells, options: ReadOptions, conventions: Conventions, least: float
) -> Parsed | None:
    """None when fewer than `least` cells even have the shape of this kind."""
    if kind == "number":
        numbers = number_shapes(cells)
        if sum(cells.counts[index] for index in numbers) >= least:
            return read_numbers(name, cells, numbers, for_column(options, "decimal", name), conventions)
    elif kind == "date":
        dates = date_shapes(cells)
        if sum(cells.counts[index] for index in dates) >= least:
            return read_dates(name, cells, dates, for_column(options, "date_order", name), conventions)
    else:
        is_asked = not least or {shape for shape in cells.shapes if not is_missing(shape)} == {"T", "F"}
        shaped = zip(cells.shapes, cells.counts, strict=True)
        if sum(count for shape, count in shaped if truth(shape, is_asked=is_asked) is not None) >= least:
            codes, examples = cells.distinct
            truths = [truth(text, is_asked=is_asked) for text in cells.texts(examples)]
            return Parsed(np.array(truths, np.float64).take(codes))
    return None


def _reason_against(kind: Kind, cells: Cells, parsed: Parsed, filled: int, strays: Integers) -> str | None:
    """None if the column is of this kind. Otherwise what to tell the user, or "" if it plainly is not."""
    if kind == "number" and _are_padded_codes(cells, number_shapes(cells)):
        return ", since its numbers have leading zeros, as codes do"
    if parsed.unit in ORDINALS and _count_different(parsed.values) <= _FEW_LEVELS:
        return ""
    has_letters = parsed.unit and _count(cells, _LETTER_CODE.fullmatch) > filled / 2
    if has_letters and _count_different(parsed.values) <= _FEW_LEVELS:
        return f", since the {parsed.unit} after its numbers looks like part of a label, not a unit"
    if not len(strays):
        return None
    n_words, different = len(strays) - _count(cells, is_failed_number), _count_different(parsed.values)
    n_values, n_censored = filled - n_words, _count(cells, is_censored)
    if n_censored == n_words and different > min(max(n_values / 2, 2), _FEW_LEVELS):
        return None  # However many lie past a limit, the rest are measurements.
    has_level = kind == "number" and _has_level_in_words(cells, parsed, strays, n_values)
    if n_values >= filled / 4 and _keeps_type(parsed, filled, n_words) and not has_level:
        return None
    if (n_words > filled / 2 and different < 3) or (parsed.unit and different < 2):
        return ""
    example = f"'{cells.texts(strays[:1])[0][:60]}' in row {strays[0] + 1}"
    return f", since many cells, such as {example}, are not {_PLURALS[kind]} like the rest"


def _count(cells: Cells, matches: Callable[[str], object]) -> int:
    return sum(count for shape, count in zip(cells.shapes, cells.counts, strict=True) if matches(shape))


def _keeps_type(parsed: Parsed, filled: int, strays: int) -> bool:
    """Whether a column keeps its type: its unreadable cells are few, or its values are varied."""
    if not strays:
        return True
    if parsed.unit and _is_constant(parsed.values):
        return False  # 4wd beside fwd is a label.
    if strays <= filled / 5 or (strays == 1 and filled > 2):
        return True
    different = _count_different(parsed.values)
    if strays < filled / 2 and different > max(0.9 * (filled - strays), 3):
        return True
    return different > _FEW_LEVELS and strays <= filled * (0.5 if parsed.unit else 0.75)


def _has_level_in_words(cells: Cells, parsed: Parsed, strays: Integers, n_values: int) -> bool:
    """Whether a stray is one more answer on a short list: 5+ after 1 to 4, or Control beside three doses.

    As unreadable, it would cost a whole group of rows. "Refused" on a scale of 1 to 5 is no such answer.
    """
    different = _count_different(parsed.values)
    if not 0 < different <= min(_FEW_LEVELS, n_values / 2):
        return False
    usual = n_values / different
    return any(
        count >= min(usual, 3)
        and (parsed.unit or any(map(str.isdigit, text)) or count >= usual / 2)
        and not (_is_other_number(shape_of(text), parsed) or is_no_answer(text))
        for text, count in Counter(cells.texts(strays[:10_000])).items()
    )


def _is_other_number(shape: str, parsed: Parsed) -> bool:
    """512MB among 8GB is a number in another form. 1OT after 1 to 4 is not."""
    number = number_shape(shape)
    return is_failed_number(shape) or bool(number and (parsed.unit or not number.unit.isalpha()))


def _count_different(values: Floats) -> int:
    return len(set(values[~np.isnan(values)][:10_000].tolist()))


def _is_constant(values: Floats) -> bool:
    return not np.fmin.reduce(values) < np.fmax.reduce(values)


def _are_padded_codes(cells: Cells, shapes: dict[int, NumberShape]) -> bool:
    """Postcodes and the like: three digits or more, always as many, and some begin with 0."""
    forms = {cells.shapes[index] for index in shapes}
    if len(forms) != 1 or (form := forms.pop()).strip("0") or len(form) < 3:
        return False
    return any((cells.digits(index)[0] == ord("0")).any() for index in shapes)


def _typed(
    name: str, kind: Kind, cells: Cells, parsed: Parsed, strays: Integers, blanks: list[int]
) -> Column:
    unreadable = dict(zip(strays.tolist(), cells.texts(strays), strict=True))
    notes = [type_note(name, kind), *parsed.notes]
    if unreadable:
        what = _SINGULARS[kind] + (f" in {parsed.unit}" if parsed.unit else "")
        notes.append(unreadable_note(name, unreadable, what))
    if kind == "number":
        notes += summary_notes(name, parsed.values)
    spelled = sorted({f"'{cells.shapes[index]}'" for index in blanks if cells.shapes[index]})
    if spelled:
        notes.append(
            Note("missing", f"In {name}, {words.listing(spelled)} was read as missing.", column=name)
        )
    column = Column(
        name,
        kind,
        parsed.values,
        unreadable=unreadable,
        unit=parsed.unit,
        spellings=_integer_spellings(cells, parsed.values) if kind == "number" else None,
        utc_offset=parsed.utc_offset,
    )
    if unreadable and column.has_ids:
        addition = " But as a factor or as clusters, such a code is a level like any other."
        notes = [
            replace(one, text=one.text + addition) if one.topic == "unreadable" and not one.remedy else one
            for one in notes
        ]
    return replace(column, notes=tuple(notes))


def _integer_spellings(cells: Cells, values: Floats) -> NDArray[Any] | None:
    """The digits of the integers that are too long for a float, or may have leading zeros."""
    spellings = None
    for index, shape in enumerate(cells.shapes):
        size = shape.count("0")
        if size < 2 or shape.removeprefix("'").removeprefix("-").strip("0") or size > 48:
            continue
        positions = cells.positions(index)
        if size > 15 or np.abs(values.take(positions)).min() < 10.0 ** (size - 1):
            spellings = np.zeros(len(cells), TEXT) if spellings is None else spellings
            digits = np.ascontiguousarray(cells.digits(index).T).view(f"S{size}").ravel().astype(TEXT)
            spellings[positions] = np.add("-", digits) if "-" in shape else digits
    return spellings


def without_infinities(name: str, values: Floats) -> tuple[Floats, dict[int, str], tuple[Note, ...]]:
    """Stored numbers as a column's `values`, `unreadable` and `notes`."""
    is_infinite = np.isinf(values)
    unreadable = {at: str(values[at]) for at in np.flatnonzero(is_infinite).tolist()}
    if not unreadable:
        return values, {}, ()
    return np.where(is_infinite, np.nan, values), unreadable, (unreadable_note(name, unreadable, "a number"),)


def type_note(name: str, kind: Kind, doubt: str = "") -> Note:
    text = f"{name} was read as {_PLURALS[kind]}{doubt}."
    note = Note("type", text, column=name, option="types", value=kind, choices=_CHOICES)
    return note.advising("If that is wrong, set its type.") if doubt else note
