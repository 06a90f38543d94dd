"""Why a row is odd, in its own values: how far one lies beyond the others, and what slip would explain it."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, all_but
from leverline.diagnostics.terms import recorded_numbers
from leverline.formula.arithmetic import evaluate
from leverline.models.protocol import Fitted
from leverline.order import quantile
from leverline.tables.column import Column, number_text
from leverline.tables.frames import as_table
from leverline.tables.table import Table

_FAR_SHARE = 0.01
_UNLIKELY = 0.2
_MOST_ROWS_READ_AGAIN = 20_000
_POWERS = (10.0, 100.0, 1e3, 1e4, 1e6)
_UNITS = {
    2.20462: "pounds and kilograms",
    2.54: "inches and centimetres",
    3.28084: "feet and metres",
    1.609344: "miles and kilometres",
    12.0: "months and years",
    60.0: "minutes and hours",
}
# A correction must bring the row within the first of these, in residual standard deviations, from the second.
_FITS, _MISFITS = 2.5, 4.0


@dataclass(frozen=True)
class Oddity:
    """`text` says what is odd about the row's cell in `column`, and `slip` what may have happened to it."""

    column: str
    text: str
    slip: str = ""
    value: float = math.nan
    beside: str = ""
    """Such as "the next largest is 11", where the `value` lies beyond all the others."""
    correction: float | None = None
    """The value that would mend the slip."""


def brief(value: float) -> str:
    """A cell's value in a sentence: exact, unless that is long."""
    exact = number_text(value).replace("-", words.MINUS)
    return exact if len(exact) <= 10 else words.number(value, 5)


def standing(value: float, others: Floats) -> str:
    """'the largest; the next is 11', or empty for a value that is not extreme."""
    for beyond, nearest, end in (
        (others >= value, others.max(), "largest"),
        (others <= value, others.min(), "smallest"),
    ):
        count = int(np.count_nonzero(beyond))
        if not count:
            return f"the {end}; the next is {brief(float(nearest))}"
        if count <= _FAR_SHARE * len(others):
            return f"among the {count + 1:,} {end}"
    return ""


def oddities(
    fit: Fitted, indices: Integers, rest: Fitted | None = None, most: int = 5
) -> list[Oddity | None]:
    """For the first of these rows, against all the others. Slips are tested by `rest`, the fit to those."""
    design = fit.design
    kept = design.position[all_but(indices, fit.n)]
    if len(kept) < 3:
        return [None] * len(indices[:most])
    ranges = [_Range.of(column, kept) for column in recorded_numbers(design)]
    return [_oddity(fit, int(index), ranges, rest, kept) for index in indices[:most]]


@dataclass(frozen=True, eq=False)
class _Range:
    """Where the other rows' values of a column lie."""

    column: Column
    low: float
    high: float

    @classmethod
    def of(cls, column: Column, positions: Integers) -> "_Range":
        values = column.values[positions]
        return cls(column, float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))

    def beyond(self, value: float) -> float:
        """How far outside the range, in its widths."""
        return max(value - self.high, self.low - value) / ((self.high - self.low) or math.inf)


def _oddity(
    fit: Fitted, index: int, ranges: list[_Range], rest: Fitted | None, kept: Integers
) -> Oddity | None:
    position = int(fit.design.position[index])
    outside = max(ranges, key=lambda own: own.beyond(own.column.values[position]), default=None)
    if outside is not None and outside.beyond(value := float(outside.column.values[position])) > 0.05:
        name, is_high = outside.column.name, value > outside.high
        nearest = brief(outside.high if is_high else outside.low)
        beside = f"the next {'largest' if is_high else 'smallest'} is {nearest}"
        slip, correction = ("", None) if rest is None else _slip(rest, position, outside, kept)
        return Oddity(name, f"{name} is {brief(value)}; {beside}", slip, value, beside, correction)
    design = fit.design
    if rest is None or design.absorbed or not math.isfinite(expected := _expected(rest, position, [{}])[0]):
        return None
    observed, response = float(design.response[index]), design.formula.response
    if fit.model.family == "binomial":
        if observed not in (0, 1):
            return Oddity(
                response.columns[0], f"share is {observed:.0%} where the other rows predict {expected:.0%}"
            )
        chance = 1 - abs(observed - expected)
        shown = "under 1%" if chance < 0.01 else f"{chance:.0%}"
        told = f"outcome has a chance of {shown}, judging by the other rows"
        return Oddity(response.columns[0], told) if chance < _UNLIKELY else None
    if fit.model.family == "gaussian" and abs(observed - expected) < 2 * rest.sigma:
        return None
    name = design.response_name
    if response.kind == "call" and response.text == "log" and response.children[0].kind == "column":
        name, observed, expected = response.columns[0], math.exp(observed), math.exp(min(expected, 700))
    shown = (
        min(brief(observed), words.number(observed, 4), key=len) if observed < 1e4 else words.number(observed)
    )
    return Oddity(
        response.columns[0], f"{name} is {shown} where the other rows predict {words.number(expected)}"
    )


def _slip(rest: Fitted, position: int, own: _Range, kept: Integers) -> tuple[str, float | None]:
    """The likeliest slip whose correction would put the value in range and the row on the fit."""
    if rest.model.family != "gaussian" or rest.design.instruments:
        return "", None
    name, value = own.column.name, float(own.column.values[position])
    guesses = [
        (f"It may be swapped with {other}", cells) for other, cells in _swaps(rest, position, own, kept)
    ]
    is_whole = not (own.column.values[kept[:200]] % 1).any()
    for factor in _POWERS if own.beyond(value) > 0.5 or value < own.low / 2 else ():
        for corrected in (value / factor, value * factor):
            if not (is_whole and corrected % 1):
                guesses.append(("The decimal point may have slipped", {name: corrected}))
    guesses.append(("The sign may be wrong", {name: -value}))
    plain = len(guesses)
    for factor, units in _UNITS.items():
        guesses += [(f"It may mix {units}", {name: each}) for each in (value / factor, value * factor)]
    places = [place for place, (_, cells) in enumerate(guesses) if own.beyond(cells[name]) < 0.05]
    if not places:
        return "", None
    recorded, *misses = np.abs(_misses(rest, position, [{}, *(guesses[place][1] for place in places)]))
    fitting = [place for place, miss in zip(places, misses, strict=True) if miss < _FITS]
    # Some unit would fit almost any value that may lie anywhere in a wide range.
    is_telling = len(fitting) == 1 and recorded > 4 * _MISFITS
    if not fitting or recorded < _MISFITS or (fitting[0] >= plain and not is_telling):
        return "", None
    text, cells = guesses[fitting[0]]
    corrected = float(f"{cells[name]:.{3 if fitting[0] >= plain else 12}g}")
    return f"{text}: {brief(corrected)} would fit", corrected


def _swaps(rest: Fitted, position: int, own: _Range, kept: Integers) -> list[tuple[str, dict[str, float]]]:
    """Other cells of the record that lie outside their own column's range, and in this one's."""
    table, value, typed, found = rest.design.table, float(own.column.values[position]), {}, []
    for name, text in zip(table.source.names, table.records([position])[0], strict=True):
        with suppress(ValueError):
            typed[name] = float(text.replace(",", "."))
    names = [name for name in typed if name != own.column.name and own.beyond(typed[name]) <= 0]
    if names and table.n_rows > _MOST_ROWS_READ_AGAIN:
        # Each further column takes a pass over the file, so a sample first rules out the ordinary cells.
        sample = Table(table.source.sample()).load(names)
        names = [column.name for column in sample if not _is_ordinary(typed[column.name], column)]
    for column in table.load(names):
        if column.kind == "number":
            other, cell = _Range.of(column, kept), float(column.values[position])
            if other.beyond(cell) > 0.05 and other.beyond(value) <= 0:
                found.append((column.name, {own.column.name: cell, column.name: value}))
    return found


def _is_ordinary(value: float, column: Column) -> bool:
    values = column.values[np.isfinite(column.values)]
    return column.kind != "number" or quantile(values, _FAR_SHARE) <= value <= quantile(
        values, 1 - _FAR_SHARE
    )


def _variants(rest: Fitted, position: int, changes: list[dict[str, float]]) -> Table:
    """A small table: the row at `position`, with each of these changes to its cells."""
    copies = np.full(len(changes), position)
    table = as_table({"": copies})
    for column in rest.design.table.load(rest.design.formula.columns):
        values = np.array([cells.get(column.name, column.values[position]) for cells in changes])
        codes = column.codes[copies] if len(column.codes) else column.codes
        table = table.replacing(Column(column.name, column.kind, values, codes, column.levels))
    return table


def _expected(rest: Fitted, position: int, changes: list[dict[str, float]]) -> Floats:
    return rest.predict(rest.design.applied_to(_variants(rest, position, changes), np.arange(len(changes))))


def _misses(rest: Fitted, position: int, changes: list[dict[str, float]]) -> Floats:
    formula = rest.design.formula
    observed = evaluate(formula.response, formula.source, _variants(rest, position, changes)).values
    weights = rest.design.weights
    scatter = rest.sigma / (1.0 if weights is None else math.sqrt(weights.mean()))
    return (observed - _expected(rest, position, changes)) / (
        scatter or 1e-9 * abs(float(observed[0])) or 1.0
    )
