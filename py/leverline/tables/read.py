"""Open a file as a table."""

import os
from dataclasses import replace
from typing import IO, Any, Unpack

from leverline.errors import DataError
from leverline.tables import limits
from leverline.tables.decoding import Text
from leverline.tables.layout import find_layout
from leverline.tables.options import ReadOptions, check_options, columns_named
from leverline.tables.sources.delimited import Delimited
from leverline.tables.sources.formats import NAMES, format_of, reading
from leverline.tables.sources.unpacked import Unpacked
from leverline.tables.stored import Stored, store
from leverline.tables.table import Progress, Source, Table, require_names

_HEAD_BYTES = 1 << 18
_SIGNATURE_BYTES = 16
_HEAD_LINES = 50
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(
    source: str | os.PathLike[str] | bytes | IO[Any],
    *,
    progress: Progress | None = None,
    **options: Unpack[ReadOptions],
) -> Table:
    """Opens CSV, TSV or space-separated text, plain or in gzip or zip, or an xlsx, xls or ods workbook.

    With the extra `formats` it also opens Stata, SPSS and Parquet files.

    Only the start of a large file is read here. Columns are read when first used, and
    `progress` then gets the fraction done. `table.notes` tells what was guessed, and
    these options overrule the guesses:

    - `sheet`: the name of a sheet, or of a file in a zip archive.
    - `encoding`, `separator` (" " is any run of blanks), `quotes` (False: quotes are plain text).
    - `header_line`: the line with the names, from 1; 0 for none.
    - `pad_short_rows`: whether a row with too few cells lacks only its last ones.
    - `row_names`: whether a header with one name too few lacks its first, not its last.
    - `keep_footer`: read totals, footnotes, a second header and a second table as data.
    - `types`: {column: "number" | "boolean" | "date" | "category"}.
    - `decimal` ("." or ","), `date_order` ("dmy", "mdy" or "ymd"), `keep_na` (NA is a label) and
      `keep_case` (a and A differ): one value for all columns, or {column: value}.

    >>> read_table(b"dose;gain\\n1,5;20%\\n2,5;35%\\n")["dose"].values
    array([1.5, 2.5])
    """
    check_options(options)
    original = store(source)
    if container := format_of(original.head(_SIGNATURE_BYTES)):
        table = Table(_typed_file(original, container, options, progress))
        require_names(columns_named(options), table.names)
        return table
    unpacked = _unpack(original, options.get("sheet"))
    if unpacked.is_sheet:
        options.update({"encoding": "utf-8", "separator": ",", "quotes": True})
    first_bytes = unpacked.text.head(_HEAD_BYTES)
    if (container := format_of(first_bytes)) in NAMES:
        raise DataError(f"The archive holds a file in {NAMES[container]} format. Unpack it and open that.")
    if not first_bytes:
        raise DataError("The file is empty. Export or copy the data again.")
    text = Text(unpacked.text, first_bytes, options.get("encoding"))
    head, is_whole = _head(text)
    layout = find_layout(head, text.decode, options, is_whole=is_whole)
    if unpacked.decimal:
        layout = replace(layout, conventions=replace(layout.conventions, decimal=unpacked.decimal))
    require_names(columns_named(options), list(layout.columns))
    return Table(Delimited(original, unpacked, text, layout, options, None if is_whole else head, progress))


def _typed_file(stored: Stored, container: str, options: ReadOptions, progress: Progress | None) -> Source:
    """Each format's library is imported only for a file of that format."""
    from leverline.tables.sources.typed import TypedFile

    if container == "unpacked_sav":
        from leverline.tables.sources.unpacked_sav import UnpackedSav

        unpacked = UnpackedSav(stored)
        return TypedFile(lambda: stored.sha256(unpacked.file_start), unpacked, options, progress)
    with reading(container):
        if container == "parquet":
            from leverline.tables.sources.parquet import Parquet

            return TypedFile(stored.sha256, Parquet(stored), options, progress)
        from leverline.tables.sources.readstat import ReadStat

        return TypedFile(
            stored.sha256, ReadStat(stored, container, options.get("encoding")), options, progress
        )


def _unpack(stored: Stored, sheet: str | None) -> Unpacked:
    """Chooses the format by the first bytes. Its module is imported late, so plain text loads none."""
    magic = stored.head(4)
    if not magic.startswith((_GZIP, _ZIP, _OLD_EXCEL)):
        return Unpacked(stored, "text")
    from leverline.tables.sources import archive

    if magic.startswith(_GZIP):
        return Unpacked(archive.gunzipped(stored), "gzip")
    sizes = archive.member_sizes(stored) if magic == _ZIP else {}
    if magic == _ZIP and not sizes.keys() & {"[Content_Types].xml", "content.xml"}:
        return archive.zip_member(stored, sizes, sheet)
    limits.WORKBOOK_SIZE.check(sum(sizes.values()))
    from leverline.tables.sources.workbook import sheet_as_text

    return sheet_as_text(stored, sheet, "ods" if "content.xml" in sizes else "xlsx" if sizes else "xls")


def _head(text: Text) -> tuple[bytes, bool]:
    """Enough of the text to judge its layout, and whether that is all of it."""
    size = _HEAD_BYTES
    while True:
        head = text.stored.head(size)
        lines = max(head.count(b"\n"), head.count(b"\r"))
        if len(head) < size or lines >= _HEAD_LINES or size > limits.ROW_SIZE.most:
            break
        size *= 4
    limits.ROW_SIZE.check(len(head) // (lines + 1), "The first line")
    text.update_encoding(head + b"\n", len(head) + (len(head) < size))
    return head[text.start :], len(head) < size
