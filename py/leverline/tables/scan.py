"""One pass over a delimited file: it gathers the chosen columns, and accounts for every row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from leverline import words
from leverline.arrays import Integers, Mask
from leverline.tables import limits
from leverline.tables.cells import CellCollector
from leverline.tables.decoding import Text
from leverline.tables.footer import (
    Tail,
    find_footer,
    kept_footer_note,
    rows_labelled_total,
    second_table,
)
from leverline.tables.layout import Layout, excerpt, line_number
from leverline.tables.notes import MOST_ROWS_NAMED, Choice, Note, kept_rows_note, left_out_note
from leverline.tables.quoting import QuoteError, first_ditto
from leverline.tables.stored import LARGE_BYTES
from leverline.tables.table import Progress
from leverline.tables.threads import ahead
from leverline.tables.tokens import Chunk, Dialect, tokenise

_FEW_ROWS = 40
_SHORT_CHOICES = (Choice(False, "Leave short rows out"), Choice(True, "Their last cells are missing"))


@dataclass(frozen=True)
class Rows:
    """Row `r` begins at byte `offsets[r]`. `broken` holds the rows whose cells do not line up."""

    count: int
    offsets: Integers
    broken: dict[int, str]
    notes: tuple[Note, ...]


class _Block(NamedTuple):
    """`before` is the unfinished line with which the block before it ends."""

    before: bytes
    data: bytes
    is_last: bool


def _blocks(stored: Iterator[bytes]) -> Iterator[_Block]:
    before, data = b"", next(stored, b"")
    while data:
        following = next(stored, b"")
        if following and data.endswith(b"\r"):  # A CRLF split in two would count as an empty row.
            data, following = data[:-1], b"\r" + following
        yield _Block(before, data, not following)
        before, data = data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :], following


def _tokenised(dialect: Dialect, block: _Block) -> Chunk:
    is_unfinished = block.is_last and block.data[-1] not in b"\r\n"
    return tokenise(dialect, block.before, block.data, b"\n" if is_unfinished else b"")


def chunks(text: Text, layout: Layout, progress: Progress | None = None) -> Iterator[tuple[int, Chunk]]:
    """The data rows in order, each chunk with the byte at which it begins."""
    offset, carried, has_quotes = text.start + layout.start, b"", False
    blocks = _blocks(text.stored.blocks(offset))
    for block, tokenised in ahead(
        partial(_tokenised, layout.dialect), blocks, is_large=text.stored.size > LARGE_BYTES
    ):
        # The block's guess at its first row is wrong only where a quoted cell spans lines.
        chunk = (
            tokenised()
            if carried == block.before
            else _tokenised(layout.dialect, block._replace(before=carried))
        )
        text.update_encoding(chunk.data, chunk.used)
        size = len(carried) + len(block.data)
        if layout.guesses_quotes and (ditto := first_ditto(chunk, layout.body, text.decode)) is not None:
            is_first = not has_quotes and b'"' not in chunk.data[:ditto]
            raise QuoteError(_line_at(text, offset + ditto), is_ditto=is_first)
        has_quotes = has_quotes or b'"' in chunk.data
        if chunk.runaway_quote is not None or (block.is_last and chunk.used < size):
            place = chunk.used if chunk.runaway_quote is None else chunk.runaway_quote
            raise QuoteError(_line_at(text, offset + place))
        if size - chunk.used > limits.ROW_SIZE.most:
            limits.ROW_SIZE.check(size - chunk.used, f"Line {_line_at(text, offset + chunk.used):,}")
        yield offset, chunk
        offset, carried = offset + chunk.used, chunk.data[chunk.used : size]
        if progress:
            progress(min(offset / text.stored.size, 1.0))


def scan(
    text: Text,
    layout: Layout,
    collectors: Mapping[int, CellCollector],
    progress: Progress | None,
    keep_footer: bool,
) -> Rows:
    offsets: list[Integers] = []
    broken: dict[int, str] = {}
    padded: list[Integers] = []
    totals: list[int] = []
    tail: list[Chunk] = []
    count = empty = end = 0
    cut: list[Note] = []
    for offset, whole in chunks(text, layout, progress):
        chunk = whole
        if not keep_footer and (row := second_table(whole, layout, text.decode)) is not None:
            start = int(whole.starts[row])
            chunk = tokenise(layout.dialect, whole.data[:start])
            place = (
                f"line {_line_at(text, offset + start):,}, {excerpt(whole.records([row], text.decode)[0])}"
            )
            cut = [
                left_out_note("second_table", f"A second table begins on {place}. Only the first was read.")
            ]
        limits.ROWS.check(count + len(chunk))
        limits.CELLS.check((count + len(chunk)) * len(collectors), "The choice of columns")
        is_broken = _misaligned(chunk, layout)
        for row in np.flatnonzero(is_broken).tolist():
            broken[count + row] = text.decode(chunk.line(row)[:80])
        if layout.pads_short_rows:
            padded.append(np.flatnonzero(chunk.widths < layout.width) + count)
        for column, collector in collectors.items():
            starts, lengths = chunk.spans(column)
            lengths[is_broken] = 0
            collector.add(chunk.data, starts, lengths)
        if len(totals) < MOST_ROWS_NAMED:
            totals += [
                count + row for row in rows_labelled_total(chunk, layout, text.decode, MOST_ROWS_NAMED)
            ]
        offsets.append(chunk.starts.astype(np.int64) + offset)
        if len(chunk):
            tail = [*tail[-1:], chunk] if len(chunk) < _FEW_ROWS else [chunk]
        count, empty, end = count + len(chunk), empty + len(chunk.empty_starts), offset + chunk.used
        if cut:
            break
    footer, notes = 0, [kept_footer_note()]
    if not keep_footer:
        footer, notes = find_footer(Tail(tail, layout, text.decode, count), layout, count)
    count -= footer
    notes += cut
    broken = {position: line for position, line in broken.items() if position < count}
    short = np.concatenate([np.empty(0, np.intp), *padded])
    notes += _row_notes(
        layout, count, broken, short[short < count], [at for at in totals if at < count], empty
    )
    return Rows(count, np.concatenate([*offsets, [end]]), broken, tuple(notes))


def _misaligned(chunk: Chunk, layout: Layout) -> Mask:
    """Rows with too many or too few cells: any of their cells might belong to another column."""
    is_broken: Mask = chunk.widths < (0 if layout.pads_short_rows else layout.width)
    long = np.flatnonzero(chunk.widths > layout.width)
    first = chunk.first[long]
    starts, ends = chunk.marks[first + layout.width], chunk.marks[first + chunk.widths[long]]
    has_bytes = ends - starts > chunk.widths[long] - layout.width
    filler = b' \t"' + layout.dialect.separator.encode()
    for row, start, end in zip(*(part[has_bytes].tolist() for part in (long, starts, ends)), strict=True):
        is_broken[row] = bool(chunk.data[start:end].strip(filler))
    if layout.dialect.separator == " ":  # Spaces at the end of a short row are no cell.
        starts, lengths = chunk.spans(layout.width - 1)
        last_bytes = np.frombuffer(chunk.data, np.uint8)[starts + lengths - 1]
        is_broken |= (last_bytes <= ord(" ")) & (not layout.pads_short_rows)
    return is_broken


def _row_notes(
    layout: Layout, count: int, broken: dict[int, str], short: Integers, totals: list[int], empty: int
) -> list[Note]:
    notes = []
    if broken:
        rows = [position + 1 for position in broken]
        text = f"Row {rows[0]:,}, '{broken[rows[0] - 1]}', does not have the header's {layout.width} cells"
        if len(rows) > 1:
            text += f", nor {'does row' if len(rows) == 2 else 'do rows'} {words.listing(rows[1:], 5)}"
        text += ". Such a row counts as unreadable, since its cells may be in the wrong columns. "
        text += (
            "The file may be cut short." if rows[-1] == count else "Look for a lost or an extra separator."
        )
        named = tuple(rows[:MOST_ROWS_NAMED])
        notes.append(
            Note("ragged", text, True, None, named, "pad_short_rows", layout.pads_short_rows, _SHORT_CHOICES)
        )
    if len(short):
        named = tuple((short[:MOST_ROWS_NAMED] + 1).tolist())
        text = (
            f"In {words.count(len(short), 'row')} with fewer than {layout.width} cells, "
            f"from row {named[0]:,} on, the last cells were taken to be missing."
        )
        notes.append(Note("ragged", text, True, None, named, "pad_short_rows", True, _SHORT_CHOICES))
    if totals:
        notes.append(kept_rows_note("total", [position + 1 for position in totals], ": the label says Total"))
    if empty:
        notes.append(
            Note("skipped", f"Skipped {words.count(empty, 'empty row')}; row numbers do not count them.")
        )
    return notes


def _line_at(text: Text, offset: int) -> int:
    line, previous = 1, b""
    for block in text.stored.blocks():
        line += line_number(previous + block[:offset]) - line_number(previous)
        offset, previous = offset - len(block), block[-1:]
        if offset <= 0:
            break
    return line
