"""From a stored variable, with its labels and declared missing values, to a column."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, NDArray
from leverline.tables.categories import identities, sort_levels
from leverline.tables.cells import Cells, coded
from leverline.tables.column import TEXT, Code, Column, Kind, category, number_text
from leverline.tables.interpret import interpret, type_note, without_infinities
from leverline.tables.notes import MOST_ROWS_NAMED, Note
from leverline.tables.number_columns import Conventions
from leverline.tables.options import ReadOptions, for_column
from leverline.tables.spellings import is_missing, is_no_answer

Storage = Literal["number", "single", "boolean", "date", "text", "factor"]


@dataclass(frozen=True)
class Variable:
    """A "single" has 32 bits, and a "factor" is text whose levels are in order.

    A date is stored as `ticks_a_day` times the days since 1970, plus `epoch`. `missing` holds the ranges
    of codes that are declared missing; one code is a range of its own.
    """

    name: str
    storage: Storage
    label: str = ""
    value_labels: Mapping[Code, str] = field(default_factory=dict)
    missing: Sequence[tuple[Any, Any]] = ()
    ticks_a_day: int = 1
    epoch: int = 0
    unit: str = ""

    @property
    def is_text(self) -> bool:
        return self.storage in ("text", "factor")


@dataclass(frozen=True)
class Values:
    """A variable as stored. Where `codes` is not -1, the cell is that one of `texts`, and its number is NaN.

    Among numbers, the texts are Stata's .a to .z. `spellings` and `utc_offset` are those of `Column`.
    """

    numbers: Floats
    codes: Integers
    texts: Sequence[str] = ()
    spellings: NDArray[Any] | None = None
    utc_offset: Floats | None = None

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Values":
        return cls(numbers, np.broadcast_to(np.int32(-1), len(numbers)))

    @classmethod
    def of_texts(cls, cells: Sequence[str | None]) -> "Values":
        texts, codes = coded([None, *cells])
        return cls.of_codes(codes[1:] - 1, [text or "" for text in texts[1:]])

    @classmethod
    def of_codes(cls, codes: Integers, texts: Sequence[str]) -> "Values":
        return cls(np.broadcast_to(np.nan, len(codes)), codes, texts)

    @classmethod
    def joined(cls, parts: Sequence["Values"]) -> "Values":
        if len(parts) == 1:
            return parts[0]
        code_of: dict[str, int] = {}
        codes = [
            np.array([*(code_of.setdefault(text, len(code_of)) for text in part.texts), -1], np.int32).take(
                part.codes
            )
            for part in parts
        ]
        spellings = offsets = None
        if any(part.spellings is not None for part in parts):
            spellings = np.concatenate(
                [
                    np.zeros(len(part.codes), TEXT) if part.spellings is None else part.spellings
                    for part in parts
                ]
            )
        if known := [part.utc_offset for part in parts if part.utc_offset is not None]:
            offsets = np.concatenate(known)
        numbers = np.concatenate([part.numbers for part in parts])
        return cls(numbers, np.concatenate(codes), list(code_of), spellings, offsets)

    def take(self, positions: Integers) -> "Values":
        spellings, offset = (
            None if one is None else one[positions] for one in (self.spellings, self.utc_offset)
        )
        return Values(self.numbers[positions], self.codes[positions], self.texts, spellings, offset)


def typed_column(name: str, variable: Variable, values: Values, options: ReadOptions) -> Column:
    declared = _declared_missing(variable, values)
    kept = _without(values, declared)
    kind = for_column(options, "types", name) or _usual_kind(variable, kept)
    if kind == "category" and (variable.storage != "text" or variable.value_labels):
        column = _levels(name, variable, kept)
    elif not variable.is_text and kind in ("number", variable.storage):
        column = _plain(name, variable, kept, kind)
    else:
        column = interpret(name, stored_cells(name, variable, kept), options, Conventions())
    codes = dict(zip(declared.tolist(), _codes(values.take(declared)), strict=True))
    column = replace(column, label=variable.label, value_labels=variable.value_labels, declared_missing=codes)
    return replace(column, notes=(*_label_notes(column), *column.notes))


def stored_cells(name: str, variable: Variable, values: Values) -> Cells:
    """The cells as text, as an exported script spells them too."""
    if not variable.is_text:
        days = _days(variable, values).tolist()
        spelled = [""] * len(days) if values.spellings is None else values.spellings.tolist()
        texts = [
            digits or ("" if math.isnan(one) else f"{one:.17g}")
            for one, digits in zip(days, spelled, strict=True)
        ]
        values = Values.of_texts(texts)
    return Cells.from_texts([*values.texts, ""], values.codes, name)


def shows_labels(variable: Variable, values: Values) -> bool:
    if not variable.value_labels:
        return False
    return _usual_kind(variable, _without(values, _declared_missing(variable, values))) == "category"


def cell_texts(variable: Variable, values: Values, *, with_labels: bool) -> list[str]:
    """The cells for a record. A declared missing value is empty, so that no program takes it for a number."""
    values = _without(values, _declared_missing(variable, values))
    if variable.is_text:
        texts = np.array([*values.texts, ""], object).take(values.codes).tolist()
    elif variable.storage == "single":
        shortest = values.numbers.astype(np.float32).astype(str).tolist()
        texts = ["" if text == "nan" else text.removesuffix(".0") for text in shortest]
    else:
        column = _plain("", variable, values, _stored_kind(variable))
        texts = column.texts(np.arange(len(column)))
    return list(map(_labels_by_text(variable).get, texts, texts)) if with_labels else texts


def _stored_kind(variable: Variable) -> Kind:
    return variable.storage if variable.storage in ("boolean", "date") else "number"


def _usual_kind(variable: Variable, values: Values) -> Kind | None:
    """A category if every value has a label, and not merely its own digits. None for text to be guessed."""
    if variable.is_text:
        return "category" if variable.value_labels or variable.storage == "factor" else None
    if variable.value_labels and _stored_kind(variable) == "number":
        codes = np.unique(values.numbers[~np.isnan(values.numbers)])[
            : len(variable.value_labels) + 1
        ].tolist()
        labels = [variable.value_labels.get(code, "").strip() for code in codes]
        are_digits = [label == number_text(code) for code, label in zip(codes, labels, strict=True)]
        if all(labels) and 2 * sum(are_digits) < len(codes):
            return "category"
    return _stored_kind(variable)


def _declared_missing(variable: Variable, values: Values) -> Integers:
    if variable.is_text:
        codes = [low for low, _ in variable.missing]
        is_declared: Mask = np.array([*(text in codes for text in values.texts), False]).take(values.codes)
    else:
        is_declared = values.codes >= 0
        for low, high in variable.missing:
            is_declared |= (values.numbers >= low) & (values.numbers <= high)
    return np.flatnonzero(is_declared)


def _without(values: Values, positions: Integers) -> Values:
    if not len(positions):
        return values
    numbers, codes = values.numbers.copy(), values.codes.copy()
    numbers[positions], codes[positions] = np.nan, -1
    return replace(values, numbers=numbers, codes=codes)


def _codes(values: Values) -> list[Code]:
    cells = zip(values.numbers.tolist(), values.codes.tolist(), strict=True)
    return [number if code < 0 else values.texts[code] for number, code in cells]


def _code_text(code: Code) -> str:
    return code if isinstance(code, str) else number_text(float(code))


def _days(variable: Variable, values: Values) -> Floats:
    """The numbers, with dates as days since 1970."""
    if variable.ticks_a_day == 1 and not variable.epoch:
        return values.numbers
    return (values.numbers - variable.epoch) / variable.ticks_a_day


def _plain(name: str, variable: Variable, values: Values, kind: Kind) -> Column:
    numbers, unreadable, on_infinities = without_infinities(name, _days(variable, values))
    notes = [type_note(name, kind), *on_infinities]
    if variable.unit:
        notes.append(Note("unit", f"{name} is in {variable.unit}.", column=name))
    return Column(
        name,
        kind,
        numbers,
        unreadable=unreadable,
        notes=tuple(notes),
        spellings=values.spellings,
        utc_offset=values.utc_offset if kind == "date" else None,
    )


def _labels_by_text(variable: Variable) -> dict[str, str]:
    """Codes that share a label stay apart, as "Other (7)" and "Other (8)"."""
    labels = {_code_text(code): " ".join(label.split()) for code, label in variable.value_labels.items()}
    uses = Counter(labels.values())
    return {
        code: label if uses[label] == 1 else f"{label} ({code})" for code, label in labels.items() if label
    }


def _levels(name: str, variable: Variable, values: Values) -> Column:
    """Levels in the order of their codes, so that the lowest is the reference, as in Stata."""
    if variable.is_text:
        counts = np.bincount(values.codes + 1, minlength=len(values.texts) + 1)[1:].tolist()
        texts = [text for text, count in zip(values.texts, counts, strict=True) if count and text.strip()]
        texts = texts if variable.storage == "factor" else sort_levels(texts)
        code_of = {text: code for code, text in enumerate(texts)}
        codes = np.array([*(code_of.get(text, -1) for text in values.texts), -1], np.int32).take(values.codes)
    else:
        exact = identities(_plain(name, variable, values, _stored_kind(variable)))
        codes, texts = exact.codes, list(exact.levels)
    labels, plain = _labels_by_text(variable), set(texts)
    levels = [labels.get(text, text) for text in texts]
    if len(set(levels)) < len(levels):  # A label is spelled like a code that has none.
        levels = [
            f"{labels[text]} ({text})" if labels.get(text) in plain else level
            for text, level in zip(texts, levels, strict=True)
        ]
    return category(name, codes, levels, (type_note(name, "category"),))


def _label_notes(column: Column) -> Iterator[Note]:
    name, labels = column.name, column.value_labels

    def described(code: Code) -> str:
        return f"{_code_text(code)} ({labels[code]})" if code in labels else _code_text(code)

    if column.label:
        yield Note("label", f"{name} is labelled '{column.label}'.", column=name)
    if column.declared_missing:
        counts = Counter(column.declared_missing.values())
        shown = [f"{described(code)} in {words.count(count, 'row')}" for code, count in counts.most_common()]
        rows = tuple(position + 1 for position in islice(column.declared_missing, MOST_ROWS_NAMED))
        text = f"In {name}, the file declares these missing: {words.listing(shown)}."
        yield Note("missing", text, column=name, rows=rows)
    if labels and column.kind == "category":
        text = f"The levels of {name} are its value labels. To fit its codes instead, set its type to number."
        yield Note("value_labels", text, column=name)
    elif labels and column.kind == "number":
        codes = [code for code in labels if not isinstance(code, str)]
        is_used = np.isin(codes, column.values).tolist()
        used = [code for code, is_one in zip(codes, is_used, strict=True) if is_one]
        doubtful = [code for code in used if _is_no_value(labels[code], code)]
        if doubtful:
            rows = tuple((np.flatnonzero(np.isin(column.values, doubtful))[:MOST_ROWS_NAMED] + 1).tolist())
            shown = [described(code) for code in doubtful]
            text = f"In {name}, {words.listing(shown)} is not declared missing, so it is a number."
            yield Note("value_labels", text, column=name, rows=rows).advising(
                "If it is no value, treat it as missing."
            )
        elif used:
            shown = [described(code) for code in used]
            yield Note(
                "value_labels",
                f"{name} was read by its codes, such as {words.listing(shown, 3)}.",
                column=name,
            )


def _is_no_value(label: str, code: float) -> bool:
    """Labels such as "No trust at all" and "Not important" end a scale, at 0 or 1, and are values."""
    return bool(label) and code not in (0, 1) and (is_missing(label) or is_no_answer(label))
