"""What calamine does not report: a sheet's size, hidden rows, cells without a value, and merges in ods."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from leverline.tables import limits
from leverline.tables.sources.unpacked import damage_reported
from leverline.tables.stored import CHUNK_BYTES

# Of cells that hold something. Two searches for one part each are much faster than one for both.
_XLSX_COLUMN = re.compile(rb"""r=(?<=\sr=)["']([A-Za-z]{1,7}+)\d{1,12}+["'][^<>/]*+>""")
_XLSX_ROW = re.compile(rb"""r=(?<=\sr=)["'][A-Za-z]{1,7}+(\d{1,12}+)["'][^<>/]*+>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["']\+?(\d{1,18})""")
_ODS_SPACES = re.compile(rb"""text:c=["']\+?(\d{1,18})""")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^>]*\shidden=["'](?:1|true))[^>]*?\sr=["'](\d+)""")
_CELL = rb"""<c r="(\w+)"%b"""
_ERROR = re.compile(_CELL % rb'[^>]*? t="e"')
# A formula that gives empty text is saved with the type "str".
_UNCALCULATED = re.compile(
    _CELL % rb"""(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"""
)
_ODS_HIDDEN = re.compile(rb"""visibility=["'](?:collapse|filter)""")
_ODS_SPAN = re.compile(rb"""(rows|columns)-spanned=["'](\d{1,9})""")
Corner = tuple[int, int]


@dataclass
class Markup:
    """Rows and columns count from 0. Cells are named as in the sheet, such as B7."""

    hidden: list[range] = field(default_factory=list)
    merged: list[tuple[Corner, Corner]] = field(default_factory=list)
    uncalculated: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def check_extent(file: IO[bytes]) -> None:
    """Calamine allocates the rectangle up to the farthest cell, and ends the process if it cannot."""
    with damage_reported("workbook"):
        archive = zipfile.ZipFile(file)
        for name in archive.namelist():
            if name == "content.xml" or "worksheets/" in name:
                with archive.open(name) as part:
                    areas = _ods_areas if name == "content.xml" else _xlsx_areas
                    for area in areas(_whole_tags(part)):
                        limits.SHEET_CELLS.check(area, "The workbook")


def _whole_tags(part: IO[bytes]) -> Iterator[bytes]:
    carried = b""
    while block := part.read(CHUNK_BYTES):
        whole, end, carried = (carried + block).rpartition(b">")
        limits.ROW_SIZE.check(len(carried), "The workbook")
        yield whole + end


def _xlsx_areas(blocks: Iterator[bytes]) -> Iterator[int]:
    height = width = 0
    for block in blocks:
        if columns := set(_XLSX_COLUMN.findall(block)):
            height = max(height, *map(int, set(_XLSX_ROW.findall(block))))
            width = max(width, *map(_column_number, columns))
            yield height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _ods_areas(blocks: Iterator[bytes]) -> Iterator[int]:
    """All the sheets of an ods are loaded together, so their areas add up."""
    earlier = height = width = row = column = spaces = 0
    for block in blocks:
        spaces += sum(map(int, _ODS_SPACES.findall(block)))  # A run of spaces is stored as its length.
        limits.WORKBOOK_SIZE.check(spaces)
        for kind, attributes in _ODS_TAG.findall(block):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if kind == b"-cell":
                column += repeat
                if b"value" in attributes or b"formula" in attributes:
                    height, width = row, max(width, column)
            elif kind == b"-row":
                row, column = row + repeat, 0
            else:
                earlier, height, width, row = earlier + height * width, 0, 0, 0
        yield earlier + height * width


def read_markup(file: IO[bytes], sheet: int) -> Markup:
    """`sheet` counts the workbook's sheets from 0."""
    with damage_reported("workbook"):
        archive = zipfile.ZipFile(file)
        is_ods = "content.xml" in archive.namelist()
        name = "content.xml" if is_ods else _xlsx_part(archive, sheet)
        if name is None:
            return Markup()
        with archive.open(name) as part:
            return _ods_markup(part, sheet) if is_ods else _xlsx_markup(part)


def _xlsx_part(archive: zipfile.ZipFile, sheet: int) -> str | None:
    """None for a workbook whose parts are laid out in an unusual way."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return None
    keys = re.findall(rb"""<(?:\w+:)?sheet\s[^>]*?:id=(["'][^"']*.)""", archive.read("xl/workbook.xml"))
    for link in re.findall(rb"<[^<>]*>", archive.read("xl/_rels/workbook.xml.rels")):
        if any(b"Id=" + key in link for key in keys[sheet : sheet + 1]):
            target = re.findall(r"""Target=["']/?(?:xl/)?([^"']*)""", link.decode())
            return next((f"xl/{one}" for one in target if f"xl/{one}" in archive.namelist()), None)
    return None


def _xlsx_markup(part: IO[bytes]) -> Markup:
    markup, carried = Markup(), b""
    for block in _whole_tags(part):
        whole, end, carried = (carried + block).rpartition(b"</c>")
        whole, carried = (whole + end, carried) if end else (carried, b"")
        # Searching for a word first spares most blocks the patterns.
        if b"hidden=" in block:
            markup.hidden += [range(int(row) - 1, int(row)) for row in _HIDDEN_ROW.findall(block)]
        if b"<f" in whole:
            markup.uncalculated += [cell.decode() for cell in _UNCALCULATED.findall(whole)]
        if b't="e"' in whole:
            markup.errors += [cell.decode() for cell in _ERROR.findall(whole)]
    return markup


def _ods_markup(part: IO[bytes], sheet: int) -> Markup:
    markup, table, top, row, column = Markup(), -1, 0, 0, 0
    for kind, attributes in (tag for block in _whole_tags(part) for tag in _ODS_TAG.findall(block)):
        if not kind:
            table, row = table + 1, 0
        elif table == sheet:
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if kind == b"-row":
                top, row, column = row, row + repeat, 0
                markup.hidden += [range(top, row)] if _ODS_HIDDEN.search(attributes) else []
                continue
            if b"-spanned" in attributes:
                spans = dict(_ODS_SPAN.findall(attributes))
                height, width = (int(spans.get(way, 1)) for way in (b"rows", b"columns"))
                markup.merged.append(((top, column), (top + height - 1, column + width - 1)))
            if b"formula=" in attributes and b"value-type" not in attributes:
                markup.uncalculated.append(f"{column + 1} of line {top + 1}")
            column += repeat
    return markup
