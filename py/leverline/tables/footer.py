"""Footnotes and totals below the data, and totals among them."""

import re

import numpy as np

from leverline import words
from leverline.tables.header import filled, value_form
from leverline.tables.layout import Layout, excerpt
from leverline.tables.notes import Choice, Note
from leverline.tables.number_shapes import number_shape, shape_of
from leverline.tables.table import Record
from leverline.tables.tokens import Decode, Piece

_SUM = (
    r"(?:grand |sub-? ?)?total[esi]?|totaal|sum(?:me|a|ma)?|gesamt|insgesamt|somme|итого|всего|合計|合计|总计"
)
_TOTAL = re.compile(rf"(?:(?P<sum>{_SUM})|average|mean|median)(?: ?\(.*\))?:?", re.IGNORECASE)
_SUBTOTAL = re.compile(rf"(?:{_SUM})\b", re.IGNORECASE)
_TOTAL_STEMS = np.frombuffer(b"totasubtsub-gran", np.uint32)
_FOOTNOTE = re.compile(
    r"(?:(?:data )?sources?|notes?|quelle|fuente|fonte) ?:|[*†‡©]+ ?\w|# |```|\(\d+ rows?( affected)?\)",
    re.IGNORECASE,
)
_CHOICES = (Choice(False, "Leave them out"), Choice(True, "Read them as data"))


def find_footer(
    last: list[Record], after_gap: set[int], layout: Layout, n_rows: int
) -> tuple[int, list[Note]]:
    """How many of the table's `last` rows are not data."""
    notes: list[Note] = []
    footnotes: list[str] = []
    size = 0
    for at in reversed(range(len(last))[-(n_rows - 1) :] if n_rows > 1 else ()):
        record, row = last[at], n_rows - size
        is_set_off = any(gap in after_gap for gap in range(max(at - 3, 0), at + 1))
        if _is_total(record, layout, row):
            text = f"Row {row:,}, {excerpt(record)}, sums up the others and was left out."
            notes.append(Note("total", text, True, None, (row,), "keep_footer", False, _CHOICES))
        elif _is_footnote(record, layout, is_set_off):
            footnotes.insert(0, excerpt(record))
        else:
            break
        size += 1
    if footnotes:
        text = (
            f"Skipped {words.count(len(footnotes), 'line')} below the table: {words.listing(footnotes, 3)}."
        )
        notes.append(Note("skipped", text, option="keep_footer", value=False, choices=_CHOICES))
    return size, notes


def kept_footer_note() -> Note:
    text = "Any totals and footnotes below the table were read as data."
    return Note("skipped", text, option="keep_footer", value=True, choices=_CHOICES)


def rows_labelled_total(piece: Piece, layout: Layout, decode: Decode, most: int) -> list[int]:
    """Rows whose first cell, or first label, begins with "Total" or the like."""
    label = next((at for at in layout.columns.values() if at not in layout.body.forms), 0)
    four_bytes = np.ndarray(len(piece.data) - 3, np.uint32, piece.data, strides=(1,))
    found: set[int] = set()
    for column in {0, label}:
        starts, lengths = piece.spans(column)
        starts += four_bytes[starts].astype(np.uint8) == ord('"')
        stems = four_bytes[starts] | np.uint32(0x20202020)
        for row in np.flatnonzero((stems == _TOTAL_STEMS[:, None]).any(axis=0) & (lengths > 4))[:most]:
            if _SUBTOTAL.match(decode(piece.data[starts[row] : starts[row] + min(lengths[row], 20)])):
                found.add(int(row))
    return sorted(found)[:most]


def _is_total(record: Record, layout: Layout, row: int) -> bool:
    at, label = next(((at, cell.strip()) for at, cell in enumerate(record) if cell.strip()), (0, ""))
    found = _TOTAL.fullmatch(label)
    above = layout.sample[: row - 1]
    if found is None or any(other[at : at + 1] == [record[at]] for other in above):
        return False
    if at in layout.body.forms or not found["sum"] or filled(record) == 1:
        return bool(layout.body.forms)
    # Total is also an oil company: a sum is at least as large as its parts.
    for column in layout.body.forms:
        sizes = [_size(other[column], layout) for other in (*above, record) if column < len(other)]
        if (
            column < len(record)
            and sizes[-1] > max(sizes[:-1], default=0) > 0
            and sizes[-1] > 0.99 * sum(sizes[:-1])
        ):
            return True
    return False


def _size(cell: str, layout: Layout) -> float:
    shape = number_shape(shape_of(cell))
    if shape is None:
        return 0.0
    usual = layout.habits.decimal or "."
    digits = np.frombuffer(re.sub("[^0-9]", "", cell).encode(), np.uint8)[:, None]
    return float(shape.values(digits, usual if usual in shape.decimals else next(iter(shape.decimals)))[0])


def _is_footnote(record: Record, layout: Layout, is_set_off: bool) -> bool:
    body = layout.body
    at, first = next(((at, cell.strip()) for at, cell in enumerate(record) if cell.strip()), (0, ""))
    is_misshapen = len(record) != layout.width
    if _FOOTNOTE.match(first) and (
        is_set_off or is_misshapen or body.words_in(record) or filled(record) == 1
    ):
        return True
    if value_form(first) is not None or (body.values_in(record) and not (is_misshapen and is_set_off)):
        return False
    is_sentence = len(first.split()) > 2 or len(first) > 24 or ":" in first
    if is_misshapen:
        return is_set_off or is_sentence or (at in body.forms and bool(body.words_in(record)))
    return filled(record) == 1 < body.used and (is_set_off or (is_sentence and at in body.forms))
