"""Open a file as a table."""

import csv
import io
from pathlib import Path
from typing import Any

from leverline.tables.frames import as_table
from leverline.tables.table import Table


def read_table(source: Any) -> Table:
    if not isinstance(source, bytes):
        source = source.read() if hasattr(source, "read") else Path(source).read_bytes()
    names, *rows = csv.reader(io.StringIO(source.decode("utf-8-sig")))
    cells = [[None if cell in ("", "NA") else cell for cell in column] for column in zip(*rows, strict=True)]
    return as_table(dict(zip(names, cells, strict=True)))
