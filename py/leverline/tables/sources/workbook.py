"""A sheet of a workbook as CSV, so that titles, footnotes and numbers typed as text are read one way."""

import datetime
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import IO, Any, Literal

import python_calamine as calamine

from leverline import words
from leverline.errors import DataError, LeverlineError
from leverline.tables import limits
from leverline.tables.column import number_text
from leverline.tables.notes import Note
from leverline.tables.sources.unpacked import Unpacked, sheet_notes
from leverline.tables.sources.workbook_xml import Corner, Markup, check_extent, read_markup
from leverline.tables.stored import Stored, in_memory
from leverline.tables.tokens import quote

_NUMBER_AS_TEXT = re.compile(r"\D{0,4}\d[\d ]*[.,][\d.,]+\D{0,4}")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def sheet_as_text(stored: Stored, wanted: str | None, form: Literal["xlsx", "xls", "ods"]) -> Unpacked:
    limits.WORKBOOK_SIZE.check(stored.size)
    with stored.open(-1) as file:
        if form != "xls":
            check_extent(file)
            file.seek(0)
        try:
            book = calamine.CalamineWorkbook.from_filelike(file)
            if wanted:
                sheet_notes(wanted, book.sheet_names, "sheet", is_guess=False)
            sheet = _choose_sheet(book, wanted, has_merges=form != "ods")
            rows: list[list[Any]] = sheet.to_python()
        except (LeverlineError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in calamine is no Exception.
            if isinstance(error, calamine.PasswordError) or _is_encrypted(file, form):
                raise DataError("The workbook is locked. Save a copy without its password.") from error
            raise DataError(
                "The file is not a workbook, or is cut short, damaged or locked. "
                "Save it again as xlsx or CSV."
            ) from error
        markup = Markup() if form == "xls" else read_markup(file, book.sheet_names.index(sheet.name))
    corner = sheet.start or (0, 0)
    merged = _fill_merged(rows, markup.merged if form == "ods" else sheet.merged_cell_ranges, corner)
    rows = [*[[]] * corner[0], *rows]  # The empty rows on top keep a line's number equal to the sheet's own.
    notes = (
        *sheet_notes(sheet.name, book.sheet_names, "sheet", is_guess=not wanted),
        *_cell_notes(markup, merged),
    )
    # A stray cell far below the table brings a million empty rows.
    rows = [row if row.count("") < len(row) else [] for row in rows]
    texts = [cell for row in rows for cell in row if type(cell) is str]
    limits.WORKBOOK_SIZE.check(sum(map(len, texts)))
    is_mixed = any(map(_NUMBER_AS_TEXT.fullmatch, set(texts)))
    lines = [_line(row, is_mixed) for row in rows]
    starts = list(accumulate(map(len, lines), initial=0)) if markup.hidden else []
    hidden = tuple(start for span in markup.hidden for start in starts[span.start : span.stop])
    return Unpacked(in_memory(b"".join(lines)), form, notes, None if is_mixed else ".", tuple(merged), hidden)


def _is_encrypted(file: IO[bytes], form: str) -> bool:
    """Excel wraps a locked xlsx in the container of the old format."""
    file.seek(0)
    if form == "ods":
        with suppress(KeyError), zipfile.ZipFile(file) as archive:
            return b"encryption-data" in archive.read("META-INF/manifest.xml")
    return "EncryptedPackage".encode("utf-16-le") in file.read()


def _cell_notes(markup: Markup, merged: list[tuple[int, int, int]]) -> Iterator[Note]:
    if cells := markup.uncalculated:
        text = (
            f"The sheet has {words.count(len(cells), 'formula')} with no saved value, read as missing: cell "
            f"{words.listing(cells, 3)}. Open the workbook in a spreadsheet program and save it again."
        )
        yield Note("formulas", text, True)
    if cells := markup.errors:
        text = f"Errors such as #DIV/0! were read as missing: cell {words.listing(cells, 3)} of the sheet."
        yield Note("missing", text)
    if merged:
        yield Note("merged", "A cell that is merged over several rows was given to each of them.")


def _choose_sheet(
    book: calamine.CalamineWorkbook, wanted: str | None, *, has_merges: bool
) -> calamine.CalamineSheet:
    """The sheet asked for, or else the first visible one that holds a table."""
    visible = [one.name for one in book.sheets_metadata if one.visible == calamine.SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted else visible or book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        if best is None or sheet.height * sheet.width > best.height * best.width:
            best = sheet
        if sheet.height > 2 and sheet.width > 1:
            best = sheet
            break
    if best is None or best.start is None:
        raise DataError(f"The {f'sheet {wanted!r}' if wanted else 'workbook'} is empty. Choose another.")
    limits.SHEET_CELLS.check(best.height * best.width, f"The sheet '{best.name}'")
    return best


def _fill_merged(
    rows: list[list[Any]], ranges: Iterable[tuple[Corner, Corner]], corner: Corner
) -> list[tuple[int, int, int]]:
    """A cell merged down over several rows belongs to each of them, but is stored in the first alone."""
    merged = []
    for (top, left), (bottom, right) in ranges:
        first, column = top - corner[0], left - corner[1]
        is_within = left == right and 0 <= first < len(rows) and 0 <= column < len(rows[0])
        if is_within and top < bottom:
            for row in rows[first : bottom - corner[0] + 1]:
                row[column] = rows[first][column]
            merged.append((top + 1, min(bottom + 1, corner[0] + len(rows)), column))
    return merged


def _line(row: list[Any], is_mixed: bool) -> bytes:
    # Most cells are plain numbers, and a call for each would double the time.
    cells = [
        repr(cell).removesuffix(".0") if type(cell) is float and not is_mixed else _cell_text(cell, is_mixed)
        for cell in row
    ]
    return (",".join(cells) + "\n").encode(errors="replace")


def _cell_text(cell: object, is_mixed: bool) -> str:
    if isinstance(cell, float):
        text = number_text(cell)
        # Beside numbers typed as text, a fourth decimal keeps 1.234 from being taken for 1,234.
        return text + "0" if is_mixed and _THREE_DECIMALS.fullmatch(text) else text
    if isinstance(cell, str):
        return quote(cell)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
