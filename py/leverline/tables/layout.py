"""Where the table lies in a delimited file, judged from the file's first rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from leverline import words
from leverline.errors import DataError
from leverline.tables import limits
from leverline.tables.header import (
    TypicalRow,
    filled,
    find_header,
    is_new_header,
    is_second_header,
    is_under_header,
    unique_names,
)
from leverline.tables.notes import Choice, Note, left_out_note
from leverline.tables.number_columns import Conventions
from leverline.tables.number_shapes import number_shape, shape_of
from leverline.tables.options import ReadOptions
from leverline.tables.quoting import QuoteError, guess_dialect, plain_quotes_note
from leverline.tables.separators import declared_separator, guess_separator
from leverline.tables.summaries import is_beyond_doubt, numbers_in, statistics
from leverline.tables.table import Record
from leverline.tables.tokens import Chunk, Decode, Dialect, tokenise

_SAMPLE_ROWS = 200
_COMMENTS = re.compile(rb"(?:[ \r\n]*+#(?![\d,;|\t])[^\r\n]*+(?:\r\n?|\n))++")
_ROW_NAME_CHOICES = (
    Choice(True, "The first column has no name"),
    Choice(False, "The last column has no name"),
)
_NOT_A_TABLE = {
    "a web page or XML": re.compile(rb"\s*+<(?:!doctype|html|\?xml|table)", re.IGNORECASE),
    "JSON": re.compile(rb'\s*+(?:\[?\s*\{\s*"|\[\s*\[)'),
    "a binary document": re.compile(rb"%PDF-|\{\\rtf"),
}


@dataclass(frozen=True)
class Layout:
    """`columns` maps each name to its place in a row of `width` cells; the data begin at byte `start`."""

    dialect: Dialect
    guesses_quotes: bool
    columns: dict[str, int]
    width: int
    start: int
    pads_short_rows: bool
    conventions: Conventions
    body: TypicalRow
    header: Record
    sample: list[Record]
    notes: tuple[Note, ...]


def line_number(before: bytes) -> int:
    return before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n") + 1


def find_layout(head: bytes, decode: Decode, options: ReadOptions, *, is_whole: bool) -> Layout:
    for kind, opening in _NOT_A_TABLE.items():
        if opening.match(head):
            raise DataError(f"The file is {kind}, not a table. Save the data as CSV, xlsx or ods.")
    head += b"\n" if is_whole else b""
    head, notes = _blank_comments(head, decode, options)
    quotes = options.get("quotes")
    declared = declared_separator(head)
    separator = options.get("separator") or declared or guess_separator(head, decode, quotes=quotes)
    dialect = guess_dialect(head, decode, separator, quotes)
    chunk = tokenise(dialect, head)
    if is_whole and chunk.used < len(head):
        raise QuoteError(line_number(head[: chunk.used]))
    limits.COLUMNS.check(int(chunk.widths.max(initial=0)))
    starts = [*chunk.starts.tolist(), chunk.used]
    asked = options.get("header_line")
    top = _row_on_line(chunk, starts, asked) if asked else int(declared is not None)
    records = chunk.records(range(top, min(len(chunk), top + _SAMPLE_ROWS)), decode)
    starts = starts[top:]
    if not records:
        raise DataError("The file is empty. Export or copy the data again.")
    body = TypicalRow(records)
    if asked is None:
        header, first = find_header(records, rows_after_gaps(chunk, top), body)
    else:
        header, first = (0, 1) if asked else (None, 0)
    notes += _header_notes(head, starts, header, first, records)
    if quotes is None and not dialect.quotes:
        notes.append(plain_quotes_note())
    conventions = Conventions(separator, _usual_decimal(records[first:], body))

    def is_total(at: int) -> bool:
        rows = slice(top + at, None if is_whole else top + at + 1)
        numbers = numbers_in(chunk, rows, body, decode, conventions.decimal)
        return is_beyond_doubt(statistics(numbers[:, :1], numbers[:, 1:]))

    keep = bool(options.get("keep_footer"))
    for what, can_keep in () if header is None else _above_records(records, header, body, keep, is_total):
        text = f"Line {line_number(head[: starts[first]])} was skipped as {what}: {excerpt(records[first])}."
        notes.append(left_out_note("skipped", text) if can_keep else Note("skipped", text, True))
        first += 1
    sample = records[first:]
    if not sample:
        raise DataError(f"The file has no data below its first line, {excerpt(records[0])}. Export it again.")
    typed = [""] * body.width if header is None else _aligned_header(records[header], sample, separator)
    typed, on_names = _with_missing_name(
        typed, sample, chunk.line(top + first), separator, options.get("row_names")
    )
    notes += on_names
    _refuse_long_rows(typed, sample, body, line_number(head[: starts[first]]))
    if len(typed) == 1 and asked is None:
        _refuse_unsplit_rows(typed[0], sample)
    names, changes = unique_names(typed)
    empty = {
        at
        for at, name in enumerate(typed)
        if is_whole and not name.strip() and _is_empty(chunk, at, top + first)
    }
    if empty:
        notes.append(Note("skipped", f"Skipped {words.count(len(empty), 'empty column')}."))
    renamed = [change for at, change in changes.items() if at not in empty]
    if renamed and header is not None:
        notes.append(Note("names", f"Columns were given names: {words.listing(renamed)}."))
    columns = {name: at for at, name in enumerate(names) if at not in empty}
    pads = options.get("pad_short_rows")
    if pads is None:
        short = sum(1 for record in sample[:-1] if len(record) < len(typed) and body.values_in(record))
        pads = separator != " " and short > max(1, len(sample) / 10)
    return Layout(
        dialect=dialect,
        guesses_quotes=quotes is None and not is_whole,
        columns=columns,
        width=len(typed),
        start=starts[first],
        pads_short_rows=pads,
        conventions=conventions,
        body=body,
        header=typed,
        sample=sample,
        notes=tuple(notes),
    )


def excerpt(record: Record) -> str:
    text = " ".join(", ".join(cell for cell in record if cell.strip()).split())
    return f"'{text[:60]}…'" if len(text) > 60 else f"'{text}'"


def rows_after_gaps(chunk: Chunk, top: int) -> set[int]:
    """The rows, counted from `top`, that follow an empty one."""
    return set((chunk.starts.searchsorted(chunk.empty_starts) - top).tolist())


def _row_on_line(chunk: Chunk, starts: list[int], wanted: int) -> int:
    line, previous = 1, 0
    for row, start in enumerate(starts[:-1]):
        line += line_number(chunk.data[previous:start]) - 1
        previous = start
        if line == wanted:
            return row
    raise DataError(f"Line {wanted} cannot be the header: it is empty, or not among the file's first lines.")


def _header_notes(
    head: bytes, starts: list[int], header: int | None, first: int, records: list[Record]
) -> list[Note]:
    if header is None:
        text = (
            f"The first row, {excerpt(records[first])}, was read as data, and the columns are named "
            "column_1, column_2 and so on."
        )
        notes = [
            Note("header", text, option="header_line", value=0).advising(
                "If it holds the names, set the header line."
            )
        ]
    else:
        line = line_number(head[: starts[header]])
        notes = [Note("header", f"The column names are on line {line}.", option="header_line", value=line)]
    above = records[: first if header is None else header]
    if above:
        text = f"Skipped {words.count(len(above), 'line')} above the table: "
        is_suspect = any(filled(record) >= max(filled(records[len(above)]), 2) for record in above)
        notes.append(
            Note("skipped", text + words.listing([excerpt(one) for one in above], 3) + ".", is_suspect)
        )
    return notes


def _aligned_header(header: Record, sample: list[Record], separator: str) -> Record:
    """The header, lined up with the rows where people or NumPy write it otherwise."""
    if separator == " " and header[0] == "#":
        header = header[1:]
    if separator == " " and len(header) > len(sample[0]):
        with_units = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", " ".join(header))  # Height (cm)
        header = with_units if len(with_units) == len(sample[0]) else header
    while len(header) > 1 and not header[-1].strip() and all(len(record) < len(header) for record in sample):
        header = header[:-1]
    return header


def _with_missing_name(
    header: Record, sample: list[Record], line: bytes, separator: str, row_names: bool | None
) -> tuple[Record, list[Note]]:
    """A header one name short: R leaves its row names unnamed, and people forget to name a last column."""
    rows = [record for record in sample if len(record) == len(header) + 1]
    if len(rows) < 0.9 * len(sample) or not any(record[-1].strip() for record in rows):
        return header, []
    labels = [record[0].strip() for record in rows]
    are_numbers, is_quoted = all(map(str.isdigit, labels)), line.startswith(b'"')
    # Whole numbers between commas may as well be numbers with a decimal comma.
    is_counted = are_numbers and (separator != "," or any("." in cell for record in rows for cell in record))
    if row_names is None and not (
        len(set(labels)) == len(labels) and (is_quoted or is_counted or separator in "\t ")
    ):
        return header, []
    is_first = row_names is not False
    text = (
        f"The header has one name fewer than the rows have cells. The {'first' if is_first else 'last'} "
        f"column was taken to be the unnamed one, "
        f"so {header[0].strip()} begins with '{rows[0][is_first][:60]}'."
    )
    note = Note("row_names", text, option="row_names", value=is_first, choices=_ROW_NAME_CHOICES)
    if row_names is None and not (is_quoted and are_numbers):
        note = note.advising("If that is wrong, the columns are shifted: say that there are no row names.")
    return ["", *header] if is_first else [*header, ""], [note]


def _blank_comments(head: bytes, decode: Decode, options: ReadOptions) -> tuple[bytes, list[Note]]:
    """Turns the # lines on top into spaces, so that no byte moves. The last of them may hold the names."""
    found = _COMMENTS.match(head)
    if not found or not (rest := head[found.end() :]).strip():
        return head, []
    lines, asked = found[0].splitlines(keepends=True), options.get("header_line")
    dialect = Dialect(options.get("separator") or guess_separator(rest, decode, quotes=options.get("quotes")))
    chunk = tokenise(dialect, rest)
    records = chunk.records(range(min(len(chunk), _SAMPLE_ROWS)), decode)
    body = TypicalRow(records)
    size = min(asked - 1, len(lines)) if asked else len(lines)
    if asked is None and records and not (dialect.separator == " " and body.words_in(records[0])):
        for at in reversed(range(len(lines))):
            if (line := lines[at].lstrip(b"# \t")).strip(b"-=# \t\r\n"):
                cells = tokenise(dialect, re.sub(rb" [(\[][^)\]]*[)\]]", b"", line))
                if not len(cells) or len(cells.records([0], decode)[0]) != body.width:
                    break
                size = at
    comments = b"".join(lines[:size])
    if not comments.strip():
        return head, []
    note = Note("skipped", f"Skipped {words.count(size, 'line')} of comments above the table.")
    return re.sub(rb"[^\r\n]", b" ", comments) + head[len(comments) :], [note]


def _above_records(
    records: list[Record], header: int, body: TypicalRow, keep: bool, is_total: Callable[[int], bool]
) -> Iterator[tuple[str, bool]]:
    """What each line between the names and the first record is, and whether `keep_footer` would keep it."""
    for at in range(header + 1, min(len(records) - 1, header + 4)):
        if is_under_header(records[at], body):
            yield "units or a ruled line", False
        elif not keep and is_second_header(records[at], records[header], records[at + 1 :][:25], body):
            yield "a second header", True
        elif not keep and is_total(at):
            yield "the sum of the rows below it", True
        else:
            return


def _refuse_long_rows(header: Record, sample: list[Record], body: TypicalRow, line: int) -> None:
    long = [record for record in sample if filled(record[len(header) :])]
    if long and long[0] is not sample[0] and is_new_header(long[0], body):
        return  # A second table, which the scan leaves out.
    if len(long) > max(len(sample) / 3, 1) or len(long) == len(sample):
        raise DataError(
            f"From line {line} on, rows such as {excerpt(long[0])} have {len(long[0])} cells, but the header "
            f"has {len(header)}. Put quotes around cells that hold the separator, such as numbers with a "
            "decimal comma, or set the separator, the header line or whether the rows have names."
        )


def _refuse_unsplit_rows(header: str, sample: list[Record]) -> None:
    """A spreadsheet that opens a CSV with the wrong separator saves each line as one cell."""
    for mark in ",;\t":
        count = header.count(mark) - header.count(mark + " ")  # "Weight, kg" is one name.
        if count and all(record[0].count(mark) >= count for record in sample):
            raise DataError(
                f"Each row, such as {excerpt(sample[0])}, is all in one cell. Open the original CSV file "
                "instead, or split the column with your spreadsheet's Text to Columns."
            )


def _is_empty(chunk: Chunk, column: int, first: int) -> bool:
    starts, lengths = (part[first:] for part in chunk.spans(column))
    spans = zip(starts[lengths > 0].tolist(), lengths[lengths > 0].tolist(), strict=True)
    return not any(chunk.data[start : start + length].strip(b' \t"') for start, length in spans)


def _usual_decimal(sample: list[Record], body: TypicalRow) -> str | None:
    """The decimal mark that most columns with unambiguous numbers show."""
    votes: Counter[str] = Counter()
    for at in list(body.forms)[:100]:
        column = shape_of("\0".join(record[at].strip() for record in sample if at < len(record)))
        marks: Counter[str] = Counter()
        for shape, count in Counter(column.split("\0")).items():
            if number := number_shape(shape):
                marks["".join(number.decimals)] += count * (not number.is_whole)
        votes.update(
            mark for mark in ".," if marks[mark] > max(marks.total() / 5, marks[".,".replace(mark, "")])
        )
    return next((mark for mark in votes if votes[mark] > 0.7 * votes.total()), None)
