"""Dates, with one order of day, month and year for a whole column."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.tables.cells import Cells, whole_numbers
from leverline.tables.column import SECONDS_A_DAY, date_text
from leverline.tables.notes import Choice, Note
from leverline.tables.number_columns import Conventions, Parsed
from leverline.tables.tokens import Bytes

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBER = {"sept": 9} | {
    spelling: number for number, month in enumerate(_MONTHS.split(), 1) for spelling in (month, month[:3])
}
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:[.,](?P<fraction>0{1,9}))?)? ?"
    r"(?P<half>[ap]m)? ?(?:z|utc|gmt|(?P<zone>[-+])(?P<zone_hour>00)(?::?(?P<zone_minute>00))?)?)?"
)
_NAMED = r"(?P<name>[a-z]{3,9})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|\.)?"
_FORMS = (
    r"(?P<year>0000)(?P<mark>[-/.])(?P<month>00?)(?P=mark)(?P<day>00?)",
    r"(?P<a>00?)(?P<mark>[-/])(?P<b>00?)(?P=mark)(?P<c>0000|00)",
    r"(?P<a>00?)(?P<mark>\.) ?(?P<b>00?)\. ?(?P<c>0000)",
    r"(?P<a>00)(?P<mark>\.)(?P<b>00)\.(?P<c>00)",
    rf"(?:[a-z]{{3,9}}, )?{_DAY}[- /]?{_NAMED},?[- /]?(?P<year>0000|00)",
    rf"(?:[a-z]{{3,9}}, )?{_NAMED}[- ]{_DAY},?[- ](?P<year>0000)",
    rf"{_NAMED}[- ](?P<year>0000)",
    rf"{_NAMED}(?:-| ?['’])(?P<year>00)",
    rf"(?P<year>0000)[- ]{_NAMED}",
    r"(?P<year>0000)[-m](?P<month>00)",
    r"(?P<month>00)/(?P<year>0000)",
    r"(?P<year>0000)年(?P<month>00?)月(?P<day>00?)日",
)
_ORDERS = {
    "dmy": {"day": "a", "month": "b", "year": "c"},
    "mdy": {"month": "a", "day": "b", "year": "c"},
    "ymd": {"year": "a", "month": "b", "day": "c"},
}
_LABELS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
_CHOICES = tuple(Choice(order, label.capitalize()) for order, label in _LABELS.items())
_FIRST_SHORT_YEAR = 1969  # As in POSIX: 69 is 1969 and 68 is 2068.


@dataclass(frozen=True)
class DateShape:
    """`places` says which of the shape's digits spell each field."""

    places: dict[str, slice]
    marks: dict[str, str | None]

    @property
    def needs_order(self) -> bool:
        return "a" in self.places

    def place(self, name: str, order: str) -> slice | None:
        return self.places.get(_ORDERS[order].get(name, name) if self.needs_order else name)

    def short_year(self, order: str) -> slice | None:
        """The year's digits, if they leave out the century."""
        place = self.place("year", order)
        return place if place and place.stop - place.start <= 2 else None

    def minutes_ahead(self, digits: Bytes) -> Integers:
        """How far each cell's zone is ahead of UTC."""
        hours, minutes = (digits[self.places.get(name, slice(0))] for name in ("zone_hour", "zone_minute"))
        return (whole_numbers(hours) * 60 + whole_numbers(minutes)) * (-1 if self.marks["zone"] == "-" else 1)

    def values(self, digits: Bytes, order: str, first_short_year: int) -> Floats:
        def field(name: str, default: int = 0) -> Integers:
            place = self.place(name, order)
            return whole_numbers(digits[place]) if place else np.full(digits.shape[1], default)

        year, day = field("year"), field("day", 1)
        month = field("month", _MONTH_NUMBER.get(self.marks.get("name") or "", 0))
        if self.short_year(order):
            year = first_short_year + (year - first_short_year) % 100
        months = (year - 1970) * 12 + month - 1
        first, following = (m.astype("M8[M]").astype("M8[D]").astype(np.int64) for m in (months, months + 1))
        hour, minute, second = field("hour"), field("minute"), field("second")
        is_valid = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
        is_valid &= (hour <= 24) & (minute < 60) & (second <= 60)
        if self.marks["half"]:
            hour = hour % 12 + (12 if self.marks["half"] == "pm" else 0)
        fraction = field("fraction") / 10 ** len(self.marks["fraction"] or "")
        seconds = (hour * 60 + minute - self.minutes_ahead(digits)) * 60 + second + fraction
        return np.where(is_valid, first + day - 1 + seconds / SECONDS_A_DAY, np.nan)


@lru_cache(maxsize=1024)
def date_shape(shape: str) -> DateShape | None:
    if shape.count("0") < 2 or len(shape) > 48:
        return None
    shape = shape.lower().replace("\u202f", " ")
    for form in _FORMS:
        found = re.fullmatch(form + _TIME, shape)
        if found and found.groupdict().get("name", "may") in _MONTH_NUMBER:
            places = {
                name: slice(shape.count("0", 0, found.start(name)), shape.count("0", 0, found.end(name)))
                for name, text in found.groupdict().items()
                if text and text[0] == "0"
            }
            return DateShape(places, found.groupdict())
    return None


def date_shapes(cells: Cells) -> dict[int, DateShape]:
    shapes = {index: found for index, shape in enumerate(cells.shapes) if (found := date_shape(shape))}
    return {index: found for index, found in shapes.items() if not _are_seasons(cells, index)}


def _are_seasons(cells: Cells, index: int) -> bool:
    """2010-11 beside 2011-12 is a pair of years, not a month."""
    if cells.shapes[index] != "0000-00":
        return False
    digits = cells.digits(index)
    first, second = whole_numbers(digits[:4]), whole_numbers(digits[4:])
    return bool(((first + 1) % 100 == second).all() and first.min() < first.max())


def _first_short_year(cells: Cells, shapes: dict[int, DateShape], order: str) -> int:
    """Where the century of two-digit years begins, so that births from 48 to 71 do not reach 2048."""
    seen = np.zeros(100, np.bool_)
    for index, shape in shapes.items():
        if place := shape.short_year(order):
            seen[(whole_numbers(cells.digits(index)[place]) - _FIRST_SHORT_YEAR) % 100] = True
    years = np.flatnonzero(seen) + _FIRST_SHORT_YEAR
    if not len(years):
        return _FIRST_SHORT_YEAR
    gaps = np.diff(years, prepend=years[-1] - 100)
    if gaps.max() > 2 * gaps[0]:
        return int(years[gaps.argmax()]) - 100
    is_far_ahead = years[0] >= 2030 and years[-1] >= 2050
    return int(years[0]) - 100 if is_far_ahead else _FIRST_SHORT_YEAR


def _span(values: Floats) -> float:
    return float(np.fmax.reduce(values) - np.fmin.reduce(values))


def _days_or_years(name: str, cells: Cells, shapes: dict[int, DateShape], values: Floats) -> tuple[Note, ...]:
    """Jan-20 is how a spreadsheet writes a month, but people also write a day that way."""
    months = [index for index, one in shapes.items() if one.short_year("ymd") and "day" not in one.places]
    if not months:
        return ()
    at = int(cells.positions(months[0])[0])
    text = f"Row {at + 1}, {name}: '{cells.texts([at])[0]}' was read as a month, {date_text(values[at])[:7]}."
    if _span(values) < 15 * 365 or max(whole_numbers(cells.digits(index)).max() for index in months) > 31:
        return (Note("months", text, column=name),)
    return (Note("months", text + " If the number is a day, add the year to these dates.", True, name),)


def read_dates(
    name: str, cells: Cells, shapes: dict[int, DateShape], order: str | None, conventions: Conventions
) -> Parsed:
    def under(order: str) -> Floats:
        values, first_year = np.full(len(cells), np.nan), _first_short_year(cells, shapes, order)
        for index, shape in shapes.items():
            values[cells.positions(index)] = shape.values(cells.digits(index), order, first_year)
        return values

    utc_offset = None
    for index, shape in shapes.items():
        if shape.marks["zone"]:
            utc_offset = np.zeros(len(cells)) if utc_offset is None else utc_offset
            utc_offset[cells.positions(index)] = shape.minutes_ahead(cells.digits(index)) * 60 / SECONDS_A_DAY
    unordered = [shape for shape in shapes.values() if shape.needs_order]
    if not unordered:
        values = under("ymd")
        return Parsed(values, notes=_days_or_years(name, cells, shapes, values), utc_offset=utc_offset)
    doubt, rows = "", ()
    if order is None:
        has_points = all(shape.marks["mark"] == "." for shape in unordered)
        is_european = has_points or conventions.decimal == "," or conventions.separator == ";"
        readings = {one: under(one) for one in (("dmy", "mdy") if is_european else ("mdy", "dmy"))}
        order, other = sorted(readings, key=lambda one: np.count_nonzero(np.isnan(readings[one])))
        values, rival = readings[order], readings[other]
        differing = np.flatnonzero(np.abs(values - rival) > 0)
        is_proven = (np.isnan(rival) & ~np.isnan(values)).any()
        is_contradicted = (np.isnan(values) & ~np.isnan(rival)).any()
        is_doubtful = bool(len(differing) and (is_contradicted or not (is_proven or has_points)))
        if not is_doubtful and all(len(shape.marks["c"] or "") == 2 for shape in unordered):
            # 24-01-17 beside 24-02-05 may put the year first. The likelier order gives the shorter span.
            rival = under("ymd")
            differing = np.flatnonzero(np.abs(values - rival) > 0)
            is_readable = len(differing) and not (np.isnan(rival) & ~np.isnan(values)).any()
            is_doubtful = bool(is_readable and 2 * _span(rival) < _span(values))
        if is_doubtful:
            at = int(differing[0])
            doubt = f"Row {at + 1}, {name}: '{cells.texts([at])[0]}' could be "
            doubt += f"{date_text(values[at])} or {date_text(rival[at])}. "
            rows = (at + 1,)  # type: ignore[assignment]
    else:
        values = under(order)
    text = f"{doubt}{name} was read as {_LABELS[order]}."
    if any(shape.short_year(order) for shape in unordered):
        first_year = _first_short_year(cells, shapes, order)
        text += f" Two-digit years run from {first_year} to {first_year + 99}."
    note = Note("date_order", text, False, name, rows, "date_order", order, _CHOICES)
    note = note.advising("If that is wrong, choose another date order.") if doubt else note
    return Parsed(values, notes=(note,), utc_offset=utc_offset)
