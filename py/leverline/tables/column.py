"""One typed column."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, NDArray, read_only
from leverline.tables.notes import Note

Kind = Literal["number", "boolean", "date", "category"]
Code = float | str
KINDS: tuple[Kind, ...] = ("number", "boolean", "date", "category")
EPOCH = datetime.datetime(1970, 1, 1)
SECONDS_A_DAY = 86_400
LONG_INTEGER = 2.0**53  # From here on, neighbouring integers share a float.
CODE = re.compile(r"(?=.*\d)[\w-]{2,40}")
TEXT = np.dtypes.StringDType()
_NO_CODES = read_only(np.empty(0, np.int32))


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """`values` is NaN where a cell is missing or unreadable, and never infinite.

    Booleans are 0 and 1, and dates are days since 1970. A category has `codes` (-1 where
    missing) into `levels`, and its `values` are those codes as floats.

    `spellings` keeps the text of cells that `values` may not tell apart, and is empty for the others: long
    integers, leading zeros, and labels merged whatever their case. `utc_offset` is in days, for times that
    name their zone; their `values` are in UTC.

    A Stata or SPSS file adds the variable's `label`, its `value_labels` by code, and in `declared_missing`
    the code, such as 99 or ".a", of each cell that it declares missing.
    """

    name: str
    kind: Kind
    values: Floats
    codes: Integers = field(default_factory=lambda: _NO_CODES)
    levels: tuple[str, ...] = ()
    unreadable: Mapping[int, str] = field(default_factory=dict)
    unit: str = ""
    notes: tuple[Note, ...] = ()
    spellings: NDArray[Any] | None = None
    utc_offset: Floats | None = None
    label: str = ""
    value_labels: Mapping[Code, str] = field(default_factory=dict)
    declared_missing: Mapping[int, Code] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("values", "codes"):
            if (array := getattr(self, name)).flags.writeable:
                object.__setattr__(self, name, read_only(array))

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        first = words.listing([repr(self.text(position)) for position in range(min(len(self), 3))])
        return f"<Column {self.name!r}, {self.kind}, of {words.count(len(self), 'row')}, from {first}>"

    @property
    def missing(self) -> Mask:
        """True where there is no value, the unreadable cells included."""
        return np.isnan(self.values)

    @cached_property
    def has_long_integers(self) -> bool:
        return self.spellings is not None and bool((np.abs(self.values) >= LONG_INTEGER).any())

    @cached_property
    def has_ids(self) -> bool:
        """Whether, as a category, these numbers need their text: some are too long, or are like 136A."""
        is_lettered = self.kind == "number" and any(map(CODE.fullmatch, self.unreadable.values()))
        return self.has_long_integers or (is_lettered and not (self.values % 1 > 0).any())

    @cached_property
    def local_time(self) -> Floats:
        """Dates by the clock of each cell's own zone, to the millisecond."""
        days = self.values if self.utc_offset is None else self.values + self.utc_offset
        return np.round(days * SECONDS_A_DAY, 3) / SECONDS_A_DAY

    def respelled(self, positions: Integers, texts: Any) -> "Column":
        """The column with these cells' `spellings` changed, as a correction must."""
        spellings = np.zeros(len(self), TEXT) if self.spellings is None else self.spellings.copy()
        spellings[positions] = texts
        return replace(self, spellings=spellings)

    def text(self, position: int) -> str:
        """The cell for display: empty when missing, and as typed when unreadable."""
        value = float(self.values[position])
        if value != value:
            return self.unreadable.get(int(position), "")
        if self.kind == "category":
            return self.levels[int(value)]
        if self.kind == "boolean":
            return "TRUE" if value else "FALSE"
        if self.kind == "date":
            return date_text(value, 0 if self.utc_offset is None else self.utc_offset[position])
        digits = "" if self.spellings is None or abs(value) < LONG_INTEGER else self.spellings[position]
        return digits if spells(digits, value) else number_text(value)

    def texts(self, positions: Sequence[int] | Integers) -> list[str]:
        """The `text` of many cells, worked out once for each different value."""
        places = np.asarray(positions, np.intp)
        if self.spellings is not None or self.utc_offset is not None or self.unreadable:
            return list(map(self.text, places.tolist()))
        _, examples, codes = np.unique(
            self.values[places].view(np.int64), return_index=True, return_inverse=True
        )
        chosen = places[examples]
        if self.kind == "number":
            different = [number_text(one) if one == one else "" for one in self.values[chosen].tolist()]
        else:
            different = list(map(self.text, chosen.tolist()))
        texts: list[str] = np.array(different, object)[codes].tolist()
        return texts


def spells(digits: str, value: float) -> bool:
    """Whether a cell's spelling is of this integer; after a correction it may not be."""
    return digits.removeprefix("-").isdecimal() and float(digits) == value


def category(name: str, codes: Integers, levels: Sequence[str], notes: tuple[Note, ...] = ()) -> Column:
    """A category column from codes into `levels`, with -1 for missing."""
    values = codes.astype(np.float64)
    values[codes < 0] = np.nan
    return Column(name, "category", values, codes.astype(np.int32, copy=False), tuple(levels), notes=notes)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(value).removesuffix(".0")


def date_text(days: float, utc_offset: float = 0) -> str:
    try:
        moment = EPOCH + datetime.timedelta(seconds=round((days + utc_offset) * SECONDS_A_DAY))
        if utc_offset:
            moment = moment.replace(tzinfo=datetime.timezone(datetime.timedelta(utc_offset)))
    except (OverflowError, ValueError):
        return number_text(days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")
