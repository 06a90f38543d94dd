"""The source's rows as CSV, each with its diagnostics or the reason that it was left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Protocol, TextIO

import numpy as np

from leverline.analysis.csv_lines import source_lines, text_cells
from leverline.analysis.csv_numbers import number_lines
from leverline.arrays import NDArray
from leverline.diagnostics.shortlist import short_list
from leverline.diagnostics.suspects import suspects
from leverline.diagnostics.thresholds import above, settings_with
from leverline.models.protocol import Fitted

ENCODING = "utf-8-sig"
"""Without the byte order mark, Excel misreads every letter outside ASCII."""


class LibraryFit(Protocol):
    @property
    def result(self) -> Fitted: ...


def write_annotated(
    fit: Fitted | LibraryFit,
    file: TextIO,
    *,
    coefficient: str | None = None,
    thresholds: Mapping[str, float] | None = None,
    extra: Mapping[str, NDArray[Any]] | None = None,
) -> None:
    """Write to a file opened with newline="". `extra` adds columns of text, by their headings."""
    fit = fit if isinstance(fit, Fitted) else fit.result
    file.writelines(annotated_text(fit, coefficient, thresholds, extra))


def annotated_text(
    fit: Fitted,
    coefficient: str | None,
    thresholds: Mapping[str, float] | None,
    extra: Mapping[str, NDArray[Any]] | None,
) -> Iterator[str]:
    """Some thousands of lines at a time."""
    table, columns = fit.design.table, {**diagnostic_columns(fit, coefficient, thresholds), **(extra or {})}
    headings = [*table.source.names, *beside(table.source.names, columns)]
    yield ",".join(text_cells(headings)) + "\r\n"
    runs = [list(run) for _, run in groupby(columns.values(), key=lambda values: values.dtype.kind == "O")]
    start = 0
    for lines in source_lines(table):
        rows = slice(start, start + len(lines))
        parts = [lines, *(part for run in runs for part in _cells([values[rows] for values in run]))]
        pieces = [b"\r\n"] * (len(lines) * (len(parts) + 1))
        for place, part in enumerate(parts):
            pieces[place :: len(parts) + 1] = part
        yield b"".join(pieces).decode(errors="replace")
        start = rows.stop


def diagnostic_columns(
    fit: Fitted, coefficient: str | None, thresholds: Mapping[str, float] | None
) -> dict[str, NDArray[Any]]:
    """A value for every row of the table. Numbers are NaN in the rows that were left out."""
    fit = fit.diagnosed
    influence, design, table = fit.influence, fit.design, fit.design.table
    index = design.index_of(coefficient)
    without = "without" if influence.is_exact else "approximately_without"
    measures = {
        "fitted": fit.fitted,
        **{name: getattr(influence, name) for name in ("residual", "leverage", "studentized_residual")},
        "cooks_distance": influence.cooks_distance,
        f"{without}_row_{design.names[index]}": influence.without_each(index)[0],
    }
    numbers = np.full((len(measures), table.n_rows), np.nan)
    numbers[:, design.position] = list(measures.values())
    reasons = np.zeros(table.n_rows, np.intp)
    for number, group in enumerate(design.left_out, 1):
        reasons[group.rows - 1] = number
    texts = (f"{one.reason}: {one.column}" if one.column else one.reason for one in design.left_out)
    status, flags = np.array(["used", *texts], object).take(reasons), _flags(fit, thresholds)
    return {"row": table.row, "status": status, **dict(zip(measures, numbers, strict=True)), "flags": flags}


def beside(taken: Sequence[str], headings: Iterable[str]) -> list[str]:
    """The headings, with underscores added to any that the data already have."""
    names = list(taken)
    for heading in headings:
        while heading in names:
            heading += "_"
        names.append(heading)
    return names[len(taken) :]


def _flags(fit: Fitted, thresholds: Mapping[str, float] | None) -> NDArray[Any]:
    influence = fit.influence
    marked = {
        "short_list": [short_list(influence).rows],
        "placeholder": [odd.rows for odd in suspects(fit.design)],
    }
    for name, setting in settings_with(thresholds).items():
        marked[name] = [fit.design.row[above(influence, name, setting)[1]]]
    bits = np.zeros(fit.design.table.n_rows, np.intp)
    for bit, groups in enumerate(marked.values()):
        for rows in groups:
            bits[rows - 1] |= 1 << bit
    texts = np.empty(1 << len(marked), object)
    for own in np.flatnonzero(np.bincount(bits)).tolist():
        texts[own] = " ".join(name for bit, name in enumerate(marked) if own >> bit & 1)
    return texts.take(bits)


def _cells(alike: list[NDArray[Any]]) -> list[list[bytes]]:
    """Each row's cells in these columns, all of text or all of numbers, with their commas in front."""
    if alike[0].dtype.kind != "O":
        return [number_lines(alike)]
    columns = []
    for texts in map(np.ndarray.tolist, alike):
        different = list(set(texts))
        cells = (f",{cell}".encode(errors="replace") for cell in text_cells(different))
        columns.append(list(map(dict(zip(different, cells, strict=True)).__getitem__, texts)))
    return columns
