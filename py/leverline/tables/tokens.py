"""Where the rows and cells of delimited text lie, found with array operations on its bytes.

This is the only tokeniser: guessing the layout, loading columns and showing records all use it.
It follows RFC 4180, and as spreadsheets do it takes a quote inside an unquoted cell (15" screen) as text.
"""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from leverline.arrays import Integers, Mask, NDArray

Bytes = NDArray[np.uint8]
Decode = Callable[[bytes], str]
_QUOTE, _SPACE, _TAB, _LF, _CR = b'" \t\n\r'
_ESCAPED_QUOTE = re.compile(rb'\\(?<!\\\\)((?:\\\\)*+)"')  # After an odd run of backslashes.
_STEPS = 64  # Loops that narrow a set of rows one byte at a time stop here.
PADDING = bytes(64)  # Follows the data, so that cells can be read a word at a time.


@dataclass(frozen=True)
class Dialect:
    """A space as `separator` stands for any run of spaces and tabs.

    With `has_escapes`, a backslash before a quote makes it text, as R's write.table, Spark and MySQL have it.
    """

    separator: str = ","
    quotes: bool = True
    has_escapes: bool = False


@dataclass(frozen=True)
class Chunk:
    """The complete rows of some bytes, without the empty ones.

    Cell `c` of row `r` lies between the bytes at `marks[first[r] + c]` and `marks[first[r] + c + 1]`.
    """

    data: bytes
    dialect: Dialect
    marks: Integers
    first: Integers
    widths: Integers
    empty_starts: Integers
    used: int
    runaway_quote: int | None
    quoted: tuple[Integers, Integers]

    def __len__(self) -> int:
        return len(self.first)

    @property
    def starts(self) -> Integers:
        return self.marks[self.first] + 1

    @property
    def ends(self) -> Integers:
        return self.marks.take(self.first + self.widths)

    def spans(self, column: int, rows: slice = slice(None)) -> tuple[Integers, Integers]:
        """The start and length of a column's cells. A row too short to have one gets length 0."""
        before = self.first[rows] + column
        starts = self.marks.take(before, mode="clip") + 1
        lengths = self.marks.take(before + 1, mode="clip") - starts
        lengths[self.widths[rows] <= column] = 0
        return starts, lengths

    def multiline_quotes(self) -> Integers:
        """Where the quotes open that hold a line break."""
        opens, closes = self.quoted
        if not len(opens):
            return opens
        is_break = np.frombuffer(self.data, np.uint8) == (_LF if _LF in self.data else _CR)
        if np.count_nonzero(is_break) <= len(self) + len(self.empty_starts):
            return opens[:0]
        breaks = np.flatnonzero(is_break)
        found: Integers = opens[breaks.searchsorted(opens) < breaks.searchsorted(closes)]
        return found

    def line(self, row: int) -> bytes:
        first = self.first[row]
        return self.data[self.marks[first] + 1 : self.marks[first + self.widths[row]]]

    def records(self, rows: Iterable[int], decode: Decode) -> list[list[str]]:
        data, quotes, separator = self.data, self.dialect.quotes, self.dialect.separator
        rows = list(rows)
        first, widths = self.first[rows], self.widths[rows]
        bounds = (first, widths, self.marks[first] + 1, self.marks[first + widths])
        records = []
        for at, width, start, end in zip(*(values.tolist() for values in bounds), strict=True):
            raw, marks = data[start:end], (self.marks[at : at + width + 1] - start).tolist()
            line = decode(raw)
            if len(line) == len(raw):  # A character for each byte, so the marks hold for the text too.
                cells = [line[left + 1 : right] for left, right in pairwise(marks)]
            else:
                cells = [decode(raw[left + 1 : right]) for left, right in pairwise(marks)]
            if separator == " ":
                cells = [cell.strip() for cell in cells if cell.strip(" \t")]
            if quotes and '"' in line:
                cells = [unquote(cell) if '"' in cell else cell for cell in cells]
            records.append(cells)
        return records


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text


def needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def unquote(cell: str) -> str:
    bare = cell.strip(" \t")
    is_quoted = len(bare) > 1 and bare[0] == bare[-1] == '"'
    return bare[1:-1].replace('""', '"') if is_quoted else cell


def tokenise(dialect: Dialect, *parts: bytes) -> Chunk:
    """Splits the joined `parts`, which begin at the start of a row, up to their last line end."""
    data, text, flags = _flag_marks(dialect, parts)
    is_mark, marks = flags[1:], np.flatnonzero(flags)
    marks -= 1
    runaway, opens, closes = None, marks[:0], marks[:0]
    if dialect.quotes and _QUOTE in data:
        opens, closes = _quoted_spans(text, is_mark)
        runaway = _runaway_quote(data, text, is_mark, opens, closes)
        marks = _outside(marks, opens, closes)
    kinds = text[marks]
    kinds[0] = _LF
    is_line_end = (kinds == _LF) | (kinds == _CR)
    if dialect.separator == " ":
        keep = is_line_end | np.append(True, np.diff(marks) > 1)
        marks, is_line_end = marks[keep], is_line_end[keep]
    bounds = np.flatnonzero(is_line_end)
    edges = marks[bounds]
    starts, ends = edges[:-1] + 1, edges[1:]
    # CR and LF each end a row, so CRLF leaves a row of no bytes between the two.
    is_real = (starts < ends) | (text[ends] == _CR) | (text[starts - 1] != _CR)
    first, widths, starts, ends = (part[is_real] for part in (bounds[:-1], np.diff(bounds), starts, ends))
    is_empty = _is_empty(data, text, starts, ends, b' \t"\0\x1a' + dialect.separator.encode())
    used = int(edges[-1]) + 1
    if runaway is not None and runaway >= used:
        runaway = None
    return Chunk(
        data,
        dialect,
        marks,
        first[~is_empty],
        widths[~is_empty],
        starts[is_empty],
        used,
        runaway,
        (opens, closes),
    )


def misplaced_quotes(dialect: Dialect, data: bytes) -> int:
    """How many quotes are never closed, or close in the middle of a cell."""
    _, text, flags = _flag_marks(dialect, [data])
    closes = _quoted_spans(text, flags[1:])[1]
    return int(np.count_nonzero(~_touches_mark(text, flags[1:], closes, 1)))


def _flag_marks(dialect: Dialect, parts: Iterable[bytes]) -> tuple[bytes, Bytes, Mask]:
    """The padded bytes, also as an array, and a flag for each separator and line end, quoted or not."""
    data = b"".join([*parts, PADDING])
    if dialect.has_escapes:  # A doubled quote is as long as an escaped one, so no byte moves.
        data = _ESCAPED_QUOTE.sub(rb'\1""', data)
    text = np.frombuffer(data, np.uint8)
    separators = (_SPACE, _TAB) if dialect.separator == " " else (ord(dialect.separator),)
    # One place is kept in front for a mark at -1, which spares copying the marks to prepend it.
    if sys.platform == "emscripten":  # There NumPy compares a byte at a time, and a look-up is much faster.
        table = bytearray(256)
        for byte in (*separators, _LF, _CR):
            table[byte] = True
        return data, text, np.frombuffer((b"\n" + data).translate(table), np.bool_)
    flags = np.empty(len(text) + 1, np.bool_)
    flags[0] = True
    is_mark = np.equal(text, _LF, out=flags[1:])
    for byte in (*separators, _CR):
        if byte in data:
            is_mark |= text == byte
    return data, text, flags


def _quoted_spans(text: Bytes, is_mark: Mask) -> tuple[Integers, Integers]:
    """Where quoted text opens and closes. If it is still open at the end, it closes there.

    An even run of quotes changes nothing. An odd run at the start of a cell switches between
    inside and outside; any other odd run leaves us outside, by closing or by being plain text.
    """
    firsts = lasts = np.flatnonzero(text == _QUOTE)
    apart = np.diff(firsts) > 1
    if not apart.all():
        firsts, lasts = firsts[np.append(True, apart)], lasts[np.append(apart, True)]
        is_odd = (lasts - firsts) & 1 == 0
        firsts, lasts = firsts[is_odd], lasts[is_odd]
    switches = _touches_mark(text, is_mark, firsts, -1)
    lasts = np.append(lasts, len(text) - len(PADDING))
    if switches[::2].all():  # As in any file that a program wrote.
        return firsts[::2], lasts[1::2]
    order = np.arange(1, len(firsts) + 1)
    since_outside = order - np.maximum.accumulate(order * ~switches)
    opening = np.flatnonzero(since_outside & 1 == 1)
    return firsts[opening], lasts[opening + 1]


def _touches_mark(text: Bytes, is_mark: Mask, places: Integers, step: int) -> Mask:
    """Whether a separator or line end lies next to each place, padding aside."""
    beside = places + step
    padded = np.flatnonzero((text[beside] == _SPACE) & ~is_mark[beside])
    for _ in range(_STEPS):
        if not len(padded):
            break
        beside[padded] += step
        padded = padded[(text[beside[padded]] == _SPACE) & ~is_mark[beside[padded]]]
    touches: Mask = is_mark[beside] | (beside < 0)
    return touches


def _runaway_quote(data: bytes, text: Bytes, is_mark: Mask, opens: Integers, closes: Integers) -> int | None:
    """A quote that swallows lines until another happens to close it, in the middle of a cell."""
    for index in np.flatnonzero(~_touches_mark(text, is_mark, closes, 1)):
        inside = data[opens[index] : closes[index]]
        if _LF in inside or _CR in inside:
            return int(opens[index])
    return None


def _outside(marks: Integers, opens: Integers, closes: Integers) -> Integers:
    first_inside = marks.searchsorted(opens)
    has_marks = marks.take(first_inside, mode="clip") < closes
    if not has_marks.any():
        return marks
    cuts = np.empty(2 * np.count_nonzero(has_marks) + 2, np.intp)
    cuts[0], cuts[-1] = 0, len(marks)
    cuts[1:-1:2], cuts[2:-1:2] = first_inside[has_marks], marks.searchsorted(closes[has_marks])
    runs = np.diff(cuts)
    kept: Integers = marks[np.repeat(np.arange(len(runs)) & 1 == 0, runs)]
    return kept


def _is_empty(data: bytes, text: Bytes, starts: Integers, ends: Integers, filler: bytes) -> Mask:
    is_filler = np.zeros(256, np.bool_)
    is_filler[list(filler)] = True
    is_empty: Mask = starts == ends
    rows = np.flatnonzero(is_filler[text[starts]])
    for step in range(1, _STEPS):
        if not len(rows):
            break
        places = starts[rows] + step
        is_empty[rows[places == ends[rows]]] = True
        rows = rows[is_filler[text[places]]]
    for row in rows:
        is_empty[row] = not data[starts[row] : ends[row]].strip(filler)
    return is_empty
