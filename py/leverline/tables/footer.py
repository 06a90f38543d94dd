"""Footnotes and totals below the data, and totals among them."""

import math
import re
from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.tables.header import filled, is_new_header, is_rule, value_form
from leverline.tables.layout import Layout, excerpt, rows_after_gaps
from leverline.tables.notes import KEEP_CHOICES, Note, kept_rows_note, left_out_note
from leverline.tables.summaries import MOST_STATISTICS, UNLIKELY, is_beyond_doubt, numbers_in, statistics
from leverline.tables.table import Record
from leverline.tables.tokens import Chunk, Decode

_SUM = (
    r"(?:grand |sub-? ?)?total[esi]?|totaal|sum(?:me|a|ma)?|gesamt|insgesamt|somme|итого|всего|合計|合计|总计"
)
_CENTRE = r"average|avg|mean|median[ae]?|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均"
# These need other evidence, since SD, SE and Max are also ordinary labels.
_OTHER = (
    r"s\.?[de]|sem|std|std?\.? ?(?:dev|err)(?:iation|or)?|standard (?:deviation|error)|var(?:iance)?"
    r"|m(?:in|ax)(?:imum)?|range|mode|n|count"
)
_SUMMARY = re.compile(
    rf"(?:(?P<sum>{_SUM})|(?P<centre>{_CENTRE})|(?P<other>{_OTHER}))\.?(?: ?\(.*\))?:?", re.IGNORECASE
)
_SUBTOTAL = re.compile(rf"^(?:{_SUM})\b| total$", re.IGNORECASE)
_MAY_BE_A_NAME = re.compile(r"total +\w", re.IGNORECASE)  # Total Raisin Bran, or Total East.
_TOTAL_STEMS = np.frombuffer(b"totasubtsub-gran", np.uint32)
_TOTAL_ENDING, _LOWER_CASE = np.frombuffer(b"otal    ", np.uint32)
_FOOTNOTE = re.compile(
    r"(?:(?:data )?sources?|notes?|quelle|fuente|fonte) ?:|[*†‡©]+ ?\w|# |```|\(\d+ rows?( affected)?\)",
    re.IGNORECASE,
)
_MOST_GAPS = 200
_MOST_FOOTER_ROWS = 40
_MOST_ROWS_SUMMED = 5_000


class Tail:
    """A table's last `records`, from its last chunks. Of a small table it also has every row's numbers."""

    def __init__(self, chunks: list[Chunk], layout: Layout, decode: Decode, n_rows: int) -> None:
        self.records: list[Record] = []
        self.after_gap: set[int] = set()
        numbers = []
        for chunk in chunks:
            top = max(len(chunk) - _MOST_FOOTER_ROWS, 0)
            self.after_gap |= rows_after_gaps(chunk, top - len(self.records))
            self.records += chunk.records(range(top, len(chunk)), decode)
            rows = slice(0 if n_rows <= _MOST_ROWS_SUMMED else top, None)
            numbers.append(numbers_in(chunk, rows, layout.body, decode, layout.conventions.decimal))
        self._numbers = np.concatenate(numbers or [np.empty((0, 0, 2))], axis=1)

    def numbers(self, top: int | None, end: int) -> Floats:
        """Those of `records[top:end]`. With None, they start as far up the table as is known."""
        earlier = self._numbers.shape[1] - len(self.records)
        return self._numbers[:, None if top is None else earlier + top : earlier + end]

    def follows_gap(self, at: int) -> bool:
        """An empty row sets off nothing in a file that has one after every row."""
        return at in self.after_gap and at - 1 not in self.after_gap


def find_footer(last: Tail, layout: Layout, n_rows: int) -> tuple[int, list[Note]]:
    """How many of the table's `last` rows are not data."""
    notes: list[Note] = []
    footnotes: list[Record] = []
    size, top = 0, None
    for at in reversed(range(len(last.records))[-(n_rows - 1) :] if n_rows > 1 else ()):
        record, row = last.records[at], n_rows - size
        is_summary = _is_labelled_summary(last, at, layout, row)
        is_set_off = not last.after_gap.isdisjoint(range(at - 3, at + 1))
        if not is_summary and _is_footnote(record, layout, is_set_off):
            footnotes.insert(0, record)
            size += 1
            continue
        if not is_summary and top is None:
            top, doubts = _first_statistic(last, at + 1, layout, row)
            notes += doubts
        if not is_summary and at < (top or 0):
            break
        text = f"Row {row:,}, {excerpt(record)}, sums up the others and was left out."
        notes.append(left_out_note("total", text, rows=(row,)))
        size += 1
    if footnotes:
        shown = words.listing([excerpt(record) for record in footnotes], 3)
        text = f"Skipped {words.count(len(footnotes), 'line')} below the table: {shown}."
        may_be_data = any(layout.body.values_in(one) == len(layout.body.forms) > 0 for one in footnotes)
        notes.append(left_out_note("skipped", text, needs_attention=may_be_data))
    return size, notes + _odd_rows(last, len(last.records) - size, layout, n_rows - size)


def _first_statistic(last: Tail, end: int, layout: Layout, n_rows: int) -> tuple[int, list[Note]]:
    """Where the rows before `end` begin that are statistics of those above, or else any doubt about them."""
    doubts = []
    for top in range(max(end - MOST_STATISTICS, 1), end):
        found = statistics(last.numbers(top, end), last.numbers(None, top))
        chance = math.prod(one.chance for one in found)
        is_unlabelled = [not _first_label(one, layout) for one in last.records[top - 1 : end]]
        is_set_off = last.follows_gap(top) or is_unlabelled == [False, *[True] * (end - top)]
        if is_beyond_doubt(found) or (is_set_off and chance < 0.05):
            return top, []
        if chance < UNLIKELY and (len(found) > 1 or found[0].columns > 1):
            names = words.listing([one.name for one in found])
            rows = range(n_rows - len(found) + 1, n_rows + 1)
            doubts.append(kept_rows_note("total", rows, f": the numbers are the {names} of the rows above"))
    return end, doubts[:1]


def second_table(chunk: Chunk, layout: Layout, decode: Decode) -> int | None:
    """The row at which another table begins: after an empty row, with a title or names of its own."""
    gaps = rows_after_gaps(chunk, 0)
    for row in sorted(row for row in gaps if row - 1 not in gaps and row > 1)[:_MOST_GAPS]:
        records = chunk.records(range(row, min(row + 5, len(chunk))), decode)
        top = next((at for at, one in enumerate(records) if filled(one) > 1 or layout.body.values_in(one)), 5)
        if top + 1 < len(records) and is_new_header(records[top], layout.body):
            names = [cell.strip() for cell in records[top]]
            is_same = names == [cell.strip() for cell in layout.header]  # A new page of the same table.
            is_plain = top or len(names) != layout.width or len(layout.body.words_in(names)) > 1
            if (
                is_plain
                and (top or not is_same)
                and any(value_form(one) is not None for one in records[top + 1])
            ):
                return row
    return None


def _odd_rows(last: Tail, end: int, layout: Layout, n_rows: int) -> list[Note]:
    """Points out the first row, or one before `end`, if it was kept although it is unlike the records."""
    body, usual = layout.body, layout.sample[1 : n_rows // 2 + 2]
    is_labelled = min(layout.columns.values(), default=0) not in body.forms
    if n_rows < 5 or not is_labelled or not all(_first_label(one, layout) for one in usual):
        return []
    rows = {1: layout.sample[0]} | dict(enumerate(last.records[:end], n_rows - end + 1))
    labels = {row: _first_label(record, layout) for row, record in rows.items()}
    blank = [row for row in rows if not labels[row]]
    is_last = 0 < len(blank) <= MOST_STATISTICS and blank == list(range(blank[0], n_rows + 1))
    odd = dict.fromkeys(blank if blank == [1] or is_last else [], "has no label, unlike the records")
    if re.fullmatch(_CENTRE, labels[1].lower()) and len(set(labels.values())) == len(rows):
        odd[1] = "is labelled as an average"
    for at, record in enumerate(last.records[: end - 1] if body.forms and body.used > 2 else ()):
        if last.follows_gap(at) and filled(record) == 1 and not body.values_in(record):
            odd[n_rows - end + at + 1] = "looks like the heading of another table"
    return [
        kept_rows_note("odd_row", [row], f", {excerpt(rows[row])}, {odd[row]}") for row in sorted(odd)[:3]
    ]


def _first_label(record: Record, layout: Layout) -> str:
    place = min(layout.columns.values(), default=0)
    return "".join(record[place : place + 1]).strip()


def kept_footer_note() -> Note:
    text = "Any totals, footnotes and other lines around the records were read as data."
    return Note("skipped", text, option="keep_footer", value=True, choices=KEEP_CHOICES)


def rows_labelled_total(chunk: Chunk, layout: Layout, decode: Decode, most: int) -> list[int]:
    """Rows whose first cell, or first label, is like "Total", "Subtotal A" or "East Total"."""
    label = next((at for at in layout.columns.values() if at not in layout.body.forms), 0)
    four_bytes = np.ndarray(len(chunk.data) - 3, np.uint32, chunk.data, strides=(1,))
    data = np.frombuffer(chunk.data, np.uint8)
    found: set[int] = set()
    names: list[int] = []
    for column in {0, label}:
        starts, lengths = chunk.spans(column)
        is_quoted = data.take(starts) == ord('"')
        starts, ends = starts + is_quoted, starts + lengths - is_quoted
        # Comparing the first and last byte rules out most rows cheaply.
        first, last = data.take(starts) | 32, data.take(ends - 1) | 32
        has_letter = (first == ord("t")) | (first == ord("s")) | (first == ord("g")) | (last == ord("l"))
        rows = np.flatnonzero(has_letter & (lengths > 4))
        starts, ends = starts[rows], ends[rows]
        is_likely = ((four_bytes[starts] | _LOWER_CASE) == _TOTAL_STEMS[:, None]).any(axis=0)
        is_likely |= (four_bytes[ends - 4] | _LOWER_CASE) == _TOTAL_ENDING
        for at in np.flatnonzero(is_likely)[:most]:
            text = decode(chunk.data[starts[at] : ends[at]])
            if _MAY_BE_A_NAME.match(text):
                names.append(int(rows[at]))
            elif _SUBTOTAL.search(text):
                found.add(int(rows[at]))
    return sorted(found.union(_larger_than_neighbours(chunk, names, layout, decode)))[:most]


def _larger_than_neighbours(chunk: Chunk, rows: list[int], layout: Layout, decode: Decode) -> Iterator[int]:
    """A sum is at least that of the two rows above it, or below it, in half the columns that vary."""
    if not rows:
        return
    top = max(min(rows) - 2, 0)
    numbers = numbers_in(chunk, slice(top, max(rows) + 3), layout.body, decode, layout.conventions.decimal)
    sizes = np.abs(numbers[:, :, 0])
    for at in np.array(rows) - top:
        for others in (sizes[:, max(at - 2, 0) : at], sizes[:, at + 1 : at + 3]):
            own, parts = sizes[:, at], np.nansum(others, axis=1)
            is_varied = (np.abs(others - own[:, None]) > 0).any(axis=1)
            if 2 * np.count_nonzero(is_varied & (own >= 0.99 * parts)) >= max(is_varied.sum(), 1):
                yield int(at) + top


def _label(record: Record, layout: Layout, row: int) -> tuple[int, str | None]:
    """The place of a label such as Total, and its group in `_SUMMARY`; None if the row has no such label."""
    texts = [at for at, cell in enumerate(record) if cell.strip() and value_form(cell) is None]
    if not texts or not (found := _SUMMARY.fullmatch(record[texts[0]].strip())):
        return 0, None
    at = texts[0]
    above = {other[at].strip() for other in layout.sample[: row - 1] if at < len(other)} - {""}
    # After the row's numbers, a label counts only in a column that the data leave empty.
    is_data = filled(record[:at]) and not all(map(_SUMMARY.fullmatch, above))
    return at, None if is_data or record[at].strip() in above else found.lastgroup


def _is_labelled_summary(last: Tail, at: int, layout: Layout, row: int) -> bool:
    """Whether the record at `at`, which is this row of the table, is the summary that its label says."""
    place, group = _label(last.records[at], layout, row)
    if group is None or not layout.body.forms:
        return False
    if place in layout.body.forms or (group != "other" and filled(last.records[at]) == 1):
        return True
    groups = [_label(record, layout, row - at + one)[1] for one, record in enumerate(last.records)]
    top = max((one + 1 for one in range(at) if not groups[one]), default=0)
    if group == "other":
        is_set_off = top - 1 not in last.after_gap and not last.after_gap.isdisjoint(range(top, at + 1))
        is_among_many = len(set(groups[top:])) > 1 and groups[top:].count("other") > 1
        return is_set_off or is_among_many or bool(set(groups[top:at]) - {"other"})
    # Total and Average can be ordinary labels, so the numbers must not contradict them.
    own, parts = last.numbers(at, at + 1)[:, 0, 0], np.nan_to_num(last.numbers(None, top)[:, :, 0])
    most = parts.max(axis=1, initial=0)
    if group == "sum":
        return bool(((own > most) & (most > 0) & (own > 0.99 * parts.sum(axis=1))).any())
    return bool((own <= most).any()) or parts.shape[1] < row - 1 - at + top


def _is_footnote(record: Record, layout: Layout, is_set_off: bool) -> bool:
    body = layout.body
    at, first = next(((at, cell.strip()) for at, cell in enumerate(record) if cell.strip()), (0, ""))
    is_misshapen = len(record) != layout.width
    if is_misshapen and is_rule(record):
        return True
    has_values = (
        not is_misshapen and 2 * body.values_in(record) > len(body.forms) and not body.words_in(record)
    )
    if has_values and first.startswith(tuple("*†‡#")):
        return False  # A starred record.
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
