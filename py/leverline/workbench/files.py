"""A file on its way into the page."""

import os
import zlib
from dataclasses import dataclass, replace

from leverline.errors import DataError
from leverline.formula.tokens import quote_name
from leverline.tables.limits import FILE_SIZE
from leverline.tables.preview import Preview, preview
from leverline.tables.table import Table
from leverline.workbench.first_model import family_for, first_formula, first_id_column, groupings
from leverline.workbench.record import shortened

_KEY_BYTES = 2 << 20
_SAMPLE_ROWS = 5


@dataclass(frozen=True)
class Mounted:
    """`key` is a quick checksum that finds the file's autosave. Hash and fingerprints then confirm it."""

    path: str
    key: str


@dataclass(frozen=True)
class Overview:
    """`families` has those columns, as a formula spells them, that call for another than least squares.

    `groupings` are the columns that could sort the rows into groups.
    """

    preview: Preview
    formula: str
    families: dict[str, str]
    id_column: str | None
    groupings: list[str]


def mounted(path: str) -> Mounted:
    size = os.path.getsize(path)
    FILE_SIZE.check(size)
    try:
        with open(path, "rb") as file:
            start = zlib.crc32(file.read(_KEY_BYTES))
            file.seek(max(size - _KEY_BYTES, 0))
            return Mounted(path, f"{size}-{start:x}-{zlib.crc32(file.read()):x}")
    except OSError:
        raise DataError(
            "The file cannot be read: it may have been moved or changed. Choose it again."
        ) from None


def overview(table: Table, *, is_whole: bool) -> Overview:
    """The columns and a first model, from the start of the file alone unless `is_whole`."""
    start = table.source if is_whole else table.source.sample()
    sample = table if start is table.source else Table(start)
    seen = replace(preview(sample, _SAMPLE_ROWS, is_whole=True), is_complete=sample is table)
    cells = [[shortened(cell, 40) for cell in cells] for cells in seen.records]
    columns = sample.load(sample.source.names)
    families = {quote_name(column.name): family_for(column) for column in columns}
    others = {name: family for name, family in families.items() if family != "gaussian"}
    return Overview(
        replace(seen, records=cells),
        first_formula(seen),
        others,
        first_id_column(seen),
        groupings(seen, columns),
    )
