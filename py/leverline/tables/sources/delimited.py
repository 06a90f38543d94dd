"""A delimited file as the source of a table."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

from leverline.tables.cells import CellCollector
from leverline.tables.column import Column
from leverline.tables.decoding import Text
from leverline.tables.interpret import interpret
from leverline.tables.layout import Layout
from leverline.tables.notes import Note, kept_rows_note
from leverline.tables.options import ReadOptions
from leverline.tables.quoting import QuoteError, plain_quotes_note
from leverline.tables.scan import Rows, chunks, scan
from leverline.tables.separators import separator_note
from leverline.tables.sources.unpacked import Unpacked
from leverline.tables.stored import Stored, in_memory
from leverline.tables.table import Progress, Record
from leverline.tables.threads import ahead
from leverline.tables.tokens import tokenise

_RECORD_BUFFER = 1 << 16
_MANY_ROWS = 50_000
_RECORDS_AT_A_TIME = 5_000


class Delimited:
    """`head` is the start of the text, or None when opening the file saw all of it."""

    def __init__(
        self,
        original: Stored,
        unpacked: Unpacked,
        text: Text,
        layout: Layout,
        options: ReadOptions,
        head: bytes | None,
        progress: Progress | None,
    ) -> None:
        self.names = tuple(layout.columns)
        self._original = original
        self.text = text
        self.layout = layout
        self._options = options
        self._head = head
        self.unpacked = unpacked
        self._progress = progress
        self._rows: Rows | None = None
        self._hash: str | None = None

    def _scan(self, collectors: dict[int, CellCollector], progress: Progress | None = None) -> Rows:
        if collectors or self._rows is None:
            keep_footer, layout = bool(self._options.get("keep_footer")), self.layout
            try:
                self._rows = scan(self.text, layout, collectors, progress or self._progress, keep_footer)
            except QuoteError as error:
                if not error.is_ditto:
                    raise
                plain = replace(layout.dialect, quotes=False)
                self.layout = replace(layout, dialect=plain, notes=(*layout.notes, plain_quotes_note()))
                collectors.update({at: CellCollector(one.name) for at, one in collectors.items()})
                return self._scan(collectors, progress)
        return self._rows

    def count_rows(self) -> int:
        return self._scan({}).count

    def notes(self) -> tuple[Note, ...]:
        rows, unpacked = self._scan({}), self.unpacked
        on_text = (
            () if unpacked.is_sheet else (self.text.note(), separator_note(self.layout.dialect.separator))
        )
        starts = set(unpacked.hidden)
        offsets = rows.offsets[: rows.count].tolist() if starts else []
        hidden = [row for row, start in enumerate(offsets, 1) if start in starts]
        on_hidden = (
            [kept_rows_note("hidden", hidden, ": hidden or filtered out in the sheet")] if hidden else []
        )
        return (*unpacked.notes, *on_text, *self.layout.notes, *rows.notes, *on_hidden)

    def read(self, names: Sequence[str], progress: Progress | None) -> list[Column]:
        collectors = {self.layout.columns[name]: CellCollector(name) for name in names}
        rows, layout = self._scan(collectors, progress), self.layout

        def typed(collector: CellCollector) -> Column:
            cells = collector.finish(rows.count, self.text.decode, quotes=layout.dialect.quotes)
            column = interpret(collector.name, cells, self._options, layout.conventions)
            unreadable = dict(sorted({**column.unreadable, **rows.broken}.items()))
            return replace(column, unreadable=unreadable, notes=(*column.notes, *self.text.doubts(column)))

        return [result() for _, result in ahead(typed, collectors.values(), is_large=rows.count > _MANY_ROWS)]

    def records(self, positions: Sequence[int]) -> list[Record]:
        offsets = self._scan({}).offsets
        wanted = sorted(set(positions))
        lines = []
        with self.text.stored.open(_RECORD_BUFFER) as file:
            for position in wanted:
                file.seek(int(offsets[position]))
                lines += [file.read(int(offsets[position + 1] - offsets[position])), b"\n"]
        records = tokenise(self.layout.dialect, *lines).records(range(len(wanted)), self.text.decode)
        by_position = dict(zip(wanted, records, strict=True))
        return [self.named_cells(by_position[position]) for position in positions]

    def iter_records(self) -> Iterator[list[Record]]:
        left = self.count_rows()
        for _, chunk in chunks(self.text, self.layout, self._progress):
            rows = range(min(len(chunk), left))
            left -= len(rows)
            for start in rows[::_RECORDS_AT_A_TIME]:
                records = chunk.records(rows[start : start + _RECORDS_AT_A_TIME], self.text.decode)
                yield [self.named_cells(record) for record in records]

    def named_cells(self, record: Record) -> Record:
        """One text for each name. A long row's extra cells stay with its last, so that none is lost."""
        layout = self.layout
        if len(record) == layout.width == len(self.names):
            return record
        cells = [record[at] if at < len(record) else "" for at in layout.columns.values()]
        if any(cell.strip() for cell in record[layout.width :]):
            cells[-1] = layout.dialect.separator.join([cells[-1], *record[layout.width :]])
        return cells

    def sha256(self) -> str:
        self._hash = self._hash or self._original.sha256()
        return self._hash

    def sample(self) -> "Delimited":
        if self._head is None:
            return self
        sample = copy.copy(self)
        sample.text = copy.copy(self.text)
        complete = tokenise(self.layout.dialect, self._head).used
        sample.text.stored, sample.text.start = in_memory(self._head[:complete]), 0
        sample._head = sample._rows = sample._progress = None
        return sample
