"""Cells and whole rows as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from leverline.arrays import Integers, Mask
from leverline.tables.scan import chunks
from leverline.tables.sources.delimited import Delimited
from leverline.tables.table import Record, Table
from leverline.tables.tokens import Chunk, Decode, needs_quotes, quote

# A spreadsheet runs a cell that opens with one of these, even after blanks or in their full-width forms.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
# Among cells between NULs, one that begins like neither a word nor a plain negative number.
_ODD_START = re.compile(r"\0(?![\w\0]|-[0-9.]+\0|\Z)")
_SIGNED_NUMBER = re.compile(r" *[+-][$€£]?[0-9.,' \xa0]*([eE][+-]?[0-9]+ ?)?[%€£]? ?")
# In UTF-8, blanks and full-width signs begin with these.
_ODD_LEAD_BYTES = b"\xc2\xe1\xe2\xe3\xef"
_IN_NUMBER = np.array([chr(byte) in "0123456789.," for byte in range(256)])
_VALID_CELL = rb'(?:"[^"]*+(?:""[^"]*+)*+"|[^",\r\n]*+)'
_VALID_LINE = re.compile(_VALID_CELL + b"(?:," + _VALID_CELL + b")*+")
_QUOTE, _MINUS, _COMMA = b'"-,'
_LONGEST_NEGATIVE = 24


def spreadsheet_safe(cell: str) -> str:
    """Text that would run as a formula gets a leading apostrophe. Signed numbers stay numbers."""
    if cell[:1].isalnum() or not _FORMULA.match(cell) or _SIGNED_NUMBER.fullmatch(cell):
        return cell
    return "'" + cell


def text_cells(cells: Sequence[str]) -> Sequence[str]:
    """Ready for CSV. Most columns need no change, which one look at the whole column shows."""
    whole = "\0".join(["", *cells, ""])
    if _ODD_START.search(whole) or whole.count("\0") > len(cells) + 1:
        cells = list(map(spreadsheet_safe, cells))
    return list(map(quote, cells)) if needs_quotes(whole) else cells


def source_lines(table: Table) -> Iterator[list[bytes]]:
    """Every row as a line of CSV in UTF-8, some thousands at a time. Most need only be copied."""
    source, left = table.source, table.n_rows
    if not isinstance(source, Delimited) or not _is_csv_like(source):
        yield from map(_lines, table.iter_records())
        return
    text = source.text
    for _, chunk in chunks(text, source.layout):
        if not (count := min(len(chunk), left)):
            continue
        left -= count
        is_standard = chunk.dialect.quotes and chunk.dialect.separator == ","
        is_odd = (chunk.widths != source.layout.width) | _may_run(chunk, text.decode)
        lines, has_other_quotes = _with_commas(chunk)
        for row in np.flatnonzero(has_other_quotes & ~is_odd).tolist():
            is_odd[row] = not (is_standard and _VALID_LINE.fullmatch(lines[row]))
        if not (text.is_utf8 or chunk.data.isascii()):
            lines = [text.decode(line).encode() for line in lines]
        odd = np.flatnonzero(is_odd).tolist()
        records = list(map(source.named_cells, chunk.records(odd, text.decode)))
        for row, line in zip(odd, _lines(records), strict=True):
            lines[row] = line
        yield lines[:count]


def _is_csv_like(source: Delimited) -> bool:
    layout = source.layout
    return layout.dialect.separator in ",;\t|" and list(layout.columns.values()) == list(range(layout.width))


def _lines(records: list[Record]) -> list[bytes]:
    columns = map(text_cells, zip(*records, strict=True))
    return [",".join(cells).encode(errors="replace") for cells in zip(*columns, strict=True)]


def _may_run(chunk: Chunk, decode: Decode) -> Mask:
    """The rows with a cell that a spreadsheet may take for a formula."""
    text = np.frombuffer(chunk.data, np.uint8)
    is_odd_start = _odd_starts(decode(bytes(range(256))))
    is_odd_or_quote = is_odd_start.copy()
    is_odd_or_quote[[_QUOTE, *b"\r\n", ord(chunk.dialect.separator)]] = True, False, False, False
    cells = np.flatnonzero(is_odd_or_quote.take(text.take(chunk.marks[:-1] + 1)))
    starts, ends = chunk.marks[cells] + 1, chunk.marks[cells + 1]
    is_quoted = text[starts] == _QUOTE
    starts, ends = starts + is_quoted, ends - is_quoted
    is_odd = is_odd_start.take(text[starts])
    signed = np.flatnonzero((text[starts] == _MINUS) & (ends - starts <= _LONGEST_NEGATIVE))
    places, ends = starts[signed], ends[signed]
    is_number = np.ones(len(signed), np.bool_)
    for step in range(1, (ends - places).max(initial=1)):
        is_number &= _IN_NUMBER.take(text.take(places + step)) | (places + step >= ends)
    is_odd[signed] = ~is_number
    return _in_each_row(chunk, starts[is_odd]) > 0


@cache
def _odd_starts(characters: str) -> Mask:
    """For each byte, whether a formula can begin with it. `characters` are all 256, decoded."""
    return np.array(
        [byte in _ODD_LEAD_BYTES or bool(_FORMULA.match(f"{one}=")) for byte, one in enumerate(characters)]
    )


def _with_commas(chunk: Chunk) -> tuple[list[bytes], Mask]:
    """The rows with commas between cells, and which of them have quotes other than a pair around a cell."""
    data, text = chunk.data, np.frombuffer(chunk.data, np.uint8)
    starts, ends = chunk.starts, chunk.ends
    opens, closes = chunk.quoted
    has_other_quotes = np.zeros(len(chunk), np.bool_)
    if _QUOTE in data:
        is_boundary = np.zeros(256, np.bool_)
        is_boundary[[*b"\r\n", ord(chunk.dialect.separator)]] = True
        is_whole = (is_boundary.take(text[opens - 1]) | (opens == 0)) & is_boundary.take(text[closes + 1])
        is_quote = text == _QUOTE
        if np.count_nonzero(is_quote) != 2 * np.count_nonzero(is_whole):
            in_pairs = 2 * _in_each_row(chunk, opens[is_whole])
            has_other_quotes = _in_each_row(chunk, np.flatnonzero(is_quote)) != in_pairs
    if (separator := ord(chunk.dialect.separator)) != _COMMA:
        # A cell that holds a comma gets quotes, if it has none.
        marks = chunk.marks
        follows_comma = np.zeros(len(marks) + 1, np.bool_)
        follows_comma[marks.searchsorted(np.flatnonzero(text == _COMMA))] = True
        cells = np.flatnonzero(follows_comma[1:-1] & (text[marks[:-1] + 1] != _QUOTE))
        quotes = np.column_stack([marks[cells] + 1, marks[cells + 1]]).ravel()
        changed = text.copy()
        changed[marks[text[marks] == separator]] = _COMMA
        data = np.insert(changed, quotes, _QUOTE).tobytes()
        starts, ends = starts + quotes.searchsorted(starts), ends + quotes.searchsorted(ends, "right")
    lines = [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return lines, has_other_quotes


def _in_each_row(chunk: Chunk, places: Integers) -> Integers:
    """How many of these ascending bytes each row holds."""
    return np.subtract(places.searchsorted(chunk.ends), places.searchsorted(chunk.starts))
