"""Suspected placeholders among the values that a fit uses."""

from dataclasses import dataclass

from leverline.arrays import Integers, read_only
from leverline.diagnostics.placeholders import find_placeholders
from leverline.diagnostics.terms import recorded_numbers
from leverline.formula.design import Design


@dataclass(frozen=True, eq=False)
class Suspect:
    """A value that may stand for "unknown". `reason` completes "the value ..."."""

    column: str
    value: float
    count: int
    reason: str
    rows: Integers


def suspects(design: Design) -> tuple[Suspect, ...]:
    """Each column is judged as it was recorded, before any transform. Categories are passed over."""
    found = []
    for column in recorded_numbers(design):
        values = column.values[design.position]
        for odd in find_placeholders(values):
            rows = read_only(design.row[values == odd.value])
            found.append(Suspect(column.name, odd.value, odd.count, odd.reason, rows))
    return tuple(found)
