"""One typed column."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.tables.notes import Note

Kind = Literal["number", "boolean", "date", "category"]
KINDS: tuple[Kind, ...] = ("number", "boolean", "date", "category")
EPOCH = datetime.datetime(1970, 1, 1)
SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN where a cell is missing or unreadable, and never infinite.

    Booleans are 0 and 1, and dates are days since 1970. A category has `codes` (-1 where
    missing) into `levels`, and its `values` are those codes as floats.
    """

    name: str
    kind: Kind
    values: Floats
    codes: Integers = field(default_factory=lambda: np.empty(0, np.int32))
    levels: tuple[str, ...] = ()
    unreadable: Mapping[int, str] = field(default_factory=dict)
    unit: str = ""
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        for name in ("values", "codes"):
            frozen = getattr(self, name).view()
            frozen.flags.writeable = False
            object.__setattr__(self, name, frozen)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def missing(self) -> Mask:
        """True where there is no value, the unreadable cells included."""
        return np.isnan(self.values)

    def text(self, position: int) -> str:
        """The cell for display: empty when missing, and as typed when unreadable."""
        value = float(self.values[position])
        if value != value:
            return self.unreadable.get(int(position), "")
        if self.kind == "category":
            return self.levels[int(value)]
        if self.kind == "boolean":
            return "TRUE" if value else "FALSE"
        return date_text(value) if self.kind == "date" else number_text(value)


def category(name: str, codes: Integers, levels: Sequence[str], notes: tuple[Note, ...] = ()) -> Column:
    """A category column from codes into `levels`, with -1 for missing."""
    values = codes.astype(np.float64)
    values[codes < 0] = np.nan
    return Column(name, "category", values, codes.astype(np.int32, copy=False), tuple(levels), notes=notes)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(value).removesuffix(".0")


def date_text(days: float) -> str:
    try:
        moment = EPOCH + datetime.timedelta(seconds=round(days * SECONDS_A_DAY))
    except OverflowError:
        return number_text(days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")
