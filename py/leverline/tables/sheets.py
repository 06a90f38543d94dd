"""A sheet of a workbook as CSV, so that titles, footnotes and numbers typed as text are read one way."""

import datetime
import re
from typing import IO, Any, Literal

import python_calamine as calamine

from leverline.errors import DataError, LeverlineError
from leverline.tables import limits
from leverline.tables.column import number_text
from leverline.tables.packed import Unpacked, sheet_notes
from leverline.tables.sheet_extent import check_extent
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
            names, chosen, rows, merged = _read_sheet(file, wanted, has_merges=form != "ods")
        except calamine.PasswordError as error:
            raise DataError("The workbook is locked. Save a copy without its password.") from error
        except (LeverlineError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in calamine is no Exception.
            raise DataError(
                "The file is not a workbook, or is cut short or damaged. Save it again as xlsx or CSV."
            ) from error
    notes = sheet_notes(chosen, names, "sheet", is_guess=not wanted)
    # A stray cell far below the table brings a million empty rows.
    rows = [row if row.count("") < len(row) else [] for row in rows]
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    limits.WORKBOOK_SIZE.check(sum(len(cell) for row in rows for cell in row if isinstance(cell, str)))
    is_mixed = any(map(_NUMBER_AS_TEXT.fullmatch, texts))
    lines = [",".join([_cell_text(cell, is_mixed) for cell in row]) + "\n" for row in rows]
    text = in_memory("".join(lines).encode(errors="replace"))
    return Unpacked(text, form, notes, None if is_mixed else ".", tuple(merged))


def _read_sheet(
    file: IO[bytes], wanted: str | None, *, has_merges: bool
) -> tuple[list[str], str, list[list[Any]], list[tuple[int, int, int]]]:
    """The sheet asked for, or else the first visible one that holds a table."""
    book = calamine.CalamineWorkbook.from_filelike(file)
    names = book.sheet_names
    if wanted and wanted not in names:
        return names, wanted, [], []
    visible = [one.name for one in book.sheets_metadata if one.visible == calamine.SheetVisibleEnum.Visible]
    best = None
    for name in [wanted] if wanted else visible or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        if best is None or sheet.height * sheet.width > best.height * best.width:
            best = sheet
        if sheet.height > 2 and sheet.width > 1:
            best = sheet
            break
    if best is None or best.start is None:
        raise DataError(f"The {f'sheet {wanted!r}' if wanted else 'workbook'} is empty. Choose another.")
    limits.SHEET_CELLS.check(best.height * best.width, f"The sheet '{best.name}'")
    rows: list[list[Any]] = best.to_python()
    merged = _fill_merged_labels(rows, best, best.start) if has_merges else []
    # The empty rows on top keep a line's number equal to the sheet's own.
    return names, best.name, [*[[]] * best.start[0], *rows], merged


def _fill_merged_labels(
    rows: list[list[Any]], sheet: calamine.CalamineSheet, corner: tuple[int, int]
) -> list[tuple[int, int, int]]:
    """A label merged down over several rows belongs to each of them, but is stored in the first alone."""
    merged = []
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        first, column = top - corner[0], left - corner[1]
        is_within = left == right and 0 <= first < len(rows) and 0 <= column < len(rows[0])
        if is_within and isinstance(rows[first][column], str):
            for row in rows[first : bottom - corner[0] + 1]:
                row[column] = rows[first][column]
            merged.append((top + 1, min(bottom + 1, corner[0] + len(rows)), column))
    return merged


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
