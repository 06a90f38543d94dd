"""One number format for a whole column: its decimal mark and its unit."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.tables.cells import Cells
from leverline.tables.column import number_text
from leverline.tables.notes import MOST_ROWS_NAMED, Choice, Note
from leverline.tables.number_shapes import NumberShape, number_shape

ORDINALS = ("st", "nd", "rd", "th")
_MARK_NAMES = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_CHOICES = (Choice(".", "Decimal point: 1,234.5"), Choice(",", "Decimal comma: 1.234,5"))


@dataclass(frozen=True)
class Conventions:
    """What the rest of the file says: its separator, and the decimal mark that its other numbers show."""

    separator: str = ","
    decimal: str | None = None


@dataclass(frozen=True)
class Parsed:
    """A column's cells under one format: NaN where they do not follow it."""

    values: Floats
    unit: str = ""
    notes: tuple[Note, ...] = ()
    utc_offset: Floats | None = None


def number_shapes(cells: Cells) -> dict[int, NumberShape]:
    return {index: found for index, shape in enumerate(cells.shapes) if (found := number_shape(shape))}


def read_numbers(
    name: str, cells: Cells, shapes: dict[int, NumberShape], decimal: str | None, conventions: Conventions
) -> Parsed:
    shapes, notes = _without_flags(name, cells, shapes)
    unit, accepted = _choose_unit(cells, shapes)
    is_doubtful = False
    if decimal is None:
        decimal, is_doubtful = _choose_decimal(
            cells, {index: shapes[index] for index in accepted}, conventions
        )
    elif _lost_final_zeros(cells, shapes, decimal):
        return _read_as_thousands(name, cells, shapes, decimal, conventions)
    values = np.full(len(cells), np.nan)
    ambiguous = []
    for index, shape in shapes.items():
        if decimal not in shape.decimals or (index not in accepted and shape.unit):
            continue
        digits = cells.digits(index)
        found = shape.values(digits, decimal)
        found[np.isinf(found)] = np.nan
        if index not in accepted:
            found[found != 0] = np.nan  # Zero is the same in any unit.
        elif shape.is_ambiguous:
            has_zero_first = digits[0] == ord("0")
            if not shape.decimals[decimal]:
                found[has_zero_first] = np.nan  # 0,123 is no way to write 123.
            ambiguous += cells.positions(index)[~has_zero_first][:1].tolist()
        values[cells.positions(index)] = found
    if any(not shape.is_whole for shape in shapes.values()):
        text = f"{name} was read with a decimal {_MARK_NAMES[decimal]}."
        note = Note("decimal", text, False, name, (), "decimal", decimal, _CHOICES)
        if is_doubtful and ambiguous:
            at = min(ambiguous)
            note = replace(
                note,
                text=_doubt(name, cells.texts([at])[0], at + 1, float(values[at]), decimal),
                rows=(at + 1,),
            )
            note = note.advising(f"If that is wrong, choose the decimal {_MARK_NAMES[_OTHER[decimal]]}.")
        notes.append(note)
    if unit:
        kept = ", kept as typed: 24% is 24" if unit == "%" else ""
        notes.append(Note("unit", f"{name} is in {unit}{kept}.", column=name))
    units = sorted({shape.unit for shape in shapes.values()} - {""})
    if len({_unit_key(one) for one in units}) > 1:
        text = f"{name} mixes the units {words.listing(units)}. Put its cells in one unit."
        notes.append(Note("mixed_units", text, True, name))
    return Parsed(values, unit, tuple(notes))


def _without_flags(
    name: str, cells: Cells, shapes: dict[int, NumberShape]
) -> tuple[dict[int, NumberShape], list[Note]]:
    """Letters that only some of the numbers have are status flags, not a unit."""
    flagged = [index for index, shape in shapes.items() if shape.may_be_flagged]
    units = {shape.unit for shape in shapes.values()}
    flags = {shapes[index].unit for index in flagged}
    if not flagged or len(units) == 1 or units - flags - {""} or units == {"s", "d"}:
        return shapes, []
    rows = np.sort(np.concatenate([cells.positions(index) for index in flagged]))[:MOST_ROWS_NAMED] + 1
    text = (
        f"Row {rows[0]}, {name}: the letter in '{cells.texts(rows[:1] - 1)[0]}' was read as a status flag, "
        "and such numbers were kept as they stand. If it is a unit, put the cells in one unit."
    )
    plain = {index: replace(shape, unit="", may_be_flagged=False) for index, shape in shapes.items()}
    return plain, [Note("flags", text, True, name, tuple(rows.tolist()))]


def _lost_final_zeros(cells: Cells, shapes: dict[int, NumberShape], decimal: str) -> bool:
    """A spreadsheet that took the thousands 25.461 and 28.900 for decimals saves them as 25.461 and 28.9."""
    other = _OTHER[decimal]
    grouped = [index for index, shape in shapes.items() if shape.is_ambiguous and other in shape.body]
    return (
        bool(grouped)
        and all(shape.decimals.get(other, 4) <= 3 and decimal not in shape.body for shape in shapes.values())
        and any(decimal not in shape.decimals for shape in shapes.values())
        and not any(shape.power for shape in shapes.values())
        and not any((cells.digits(index)[-1] == ord("0")).any() for index in grouped)
    )


def _read_as_thousands(
    name: str, cells: Cells, shapes: dict[int, NumberShape], decimal: str, conventions: Conventions
) -> Parsed:
    parsed = read_numbers(name, cells, shapes, _OTHER[decimal], conventions)
    values = np.round(parsed.values * 1000)
    is_whole = values % 1000 == 0
    others = values[~is_whole]
    # 30 may be 30.000 or thirty: it is trusted only among values of that size.
    values[
        is_whole
        & (values != 0)
        & ((values < np.fmin.reduce(others) / 2) | (values > np.fmax.reduce(others) * 2))
    ] = np.nan
    text = (
        f"In {name}, the {_MARK_NAMES[_OTHER[decimal]]} was read as marking thousands, and final zeros "
        f"were restored: 28{_OTHER[decimal]}9 is 28900."
    )
    note = Note("decimal", text, False, name, (), "decimal", decimal, _CHOICES)
    return Parsed(values, parsed.unit, (note, *(one for one in parsed.notes if one.topic != "decimal")))


def _doubt(name: str, cell: str, row: int, value: float, decimal: str) -> str:
    other = value / 1000 if _OTHER[decimal] in cell else round(value * 1000, 0)
    return (
        f"Row {row}, {name}: '{cell}' could be {number_text(value)} or {number_text(other)}. "
        f"It was read as {number_text(value)}, with a decimal {_MARK_NAMES[decimal]} for the whole column."
    )


def _unit_key(unit: str) -> str:
    """Kg is kg, but MW is not mW, nor Gb GB."""
    unit = "th" if unit in ORDINALS else unit.rstrip(".")
    return unit if unit[:1] in "mM" or unit[1:] == "b" else unit.lower().removesuffix("s") or unit


def _choose_unit(cells: Cells, shapes: dict[int, NumberShape]) -> tuple[str, set[int]]:
    """The commonest unit, and the shapes that have it. Only a currency sign may be left off."""
    counts: Counter[str] = Counter()
    for index, shape in shapes.items():
        counts[_unit_key(shape.unit)] += cells.counts[index]
    chosen = max(sorted(counts), key=counts.__getitem__, default="")
    money = {_unit_key(shape.unit) for shape in shapes.values() if shape.is_money}
    keys = {chosen}
    if chosen in money:
        keys.add("")
    elif not chosen and len(money) == 1:
        keys |= money
    accepted = {index for index, shape in shapes.items() if _unit_key(shape.unit) in keys}
    units = [(cells.counts[index], shapes[index].unit) for index in accepted if shapes[index].unit]
    return max(units, default=(0, ""))[1], accepted


def _choose_decimal(
    cells: Cells, shapes: dict[int, NumberShape], conventions: Conventions
) -> tuple[str, bool]:
    """The decimal mark, and whether the user should confirm it."""
    proof: Counter[str] = Counter()  # Cells that are numbers under one mark only.
    open_cells: Counter[str] = Counter()  # Cells such as 1.234, by the mark that they hold.
    grouping_seen = set()
    has_whole = has_final_zero = False
    for index, shape in shapes.items():
        if shape.is_ambiguous:
            mark = "." if "." in shape.body else ","
            digits = cells.digits(index)
            zero_first = int(np.count_nonzero(digits[0] == ord("0")))
            proof[mark] += zero_first
            open_cells[mark] += cells.counts[index] - zero_first
            has_final_zero |= bool((digits[-1] == ord("0")).any())
        elif len(shape.decimals) == 1:
            (mark,) = shape.decimals
            proof[mark] += cells.counts[index]
            if _OTHER[mark] in shape.body:
                grouping_seen.add(_OTHER[mark])
        elif len(shape.body) > 1:
            has_whole = True
    mark = "," if open_cells[","] > open_cells["."] else "."
    if proof.total():
        decimal = max(".,", key=lambda one: (proof[one], one == (conventions.decimal or ".")))
        grouping = _OTHER[decimal]
        if not open_cells[grouping] or grouping in grouping_seen:
            # A column mostly like 25.461 is doubtful if the file's other columns use the other mark.
            is_odd_one_out = conventions.decimal == grouping and not grouping_seen
            return decimal, is_odd_one_out and open_cells[decimal] > proof[decimal]
        # One mistyped 1,5 must not turn a thousand cells like 1.234 into thousands.
        if has_whole or open_cells[grouping] <= 4 * proof[decimal]:
            return decimal, True
    if not open_cells.total():
        return conventions.decimal or ".", False
    # 2.500 beside 650 is likely 2500: a fixed three decimals would have given 650.000.
    looks_grouped = has_whole and has_final_zero
    is_dollars = any(shape.unit in ("$", "£") for shape in shapes.values())
    usual = conventions.decimal or (
        "," if mark == "," and conventions.separator == ";" and not is_dollars else "."
    )
    if looks_grouped and not conventions.decimal:
        usual = _OTHER[mark]
    if usual == mark:
        is_settled = not looks_grouped and (
            conventions.decimal == mark or (mark, conventions.separator) == (".", ",")
        )
    else:
        is_settled = mark == "," and (conventions.decimal == "." or is_dollars)
    return usual, bool(proof.total()) or len(+open_cells) > 1 or not is_settled
