"""Finds the records of listed rows in another version of a file, or in the same file read differently.

The searches run from the strictest to the most lenient, and each looks only for what is still missing. Each
compares digests, so a lenient one never takes a record for another that is merely like it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from leverline.analysis.document import Decision, Identity
from leverline.analysis.identity import (
    Digest,
    counters,
    encoding_of,
    exact_digest,
    id_reader,
    loose_digest,
    numbered_copies,
    plain,
    possible_copies,
    records_of,
)
from leverline.tables.sources.delimited import Delimited
from leverline.tables.table import Record, Table

Recode = Callable[[Sequence[str]], list[str]]
Listed = tuple[int, int]
"""A decision's index, and a row's place in its list."""

# Format 1 does not say how the text was decoded. These are the encodings that its release could guess.
_FORMAT_1_ENCODINGS = (
    *("utf-8", "cp874", "cp932", "cp949", "big5hkscs", "gb18030", "euc_jis_2004", "koi8-r", "koi8-u"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
# Trying a former row number costs a pass over the file for each listed row.
_MOST_TRIALS = 500_000
_MOST_MERGED = 8


@dataclass
class Locations:
    """The new row of each record that was `found`, and of each whose id is there with `changed` values."""

    found: dict[Listed, int] = field(default_factory=dict)
    changed: dict[Listed, int] = field(default_factory=dict)


def locate(
    decisions: Sequence[Decision], table: Table, encoding: str | None, *, is_same_file: bool
) -> Locations:
    """`encoding` is the one that the user chose for the earlier file, if any."""
    search = _Search(decisions, table)
    search.in_place()
    search.in_text(list)
    if search.missing():
        search.with_iso_dates()
    earlier = {one.identity.encoding for one in decisions if one.identity}
    if any(one.rows and not one.identity for one in decisions):
        search.resaved()
        if is_same_file:
            search.unfilled()
        earlier |= {encoding or "utf-8", *_FORMAT_1_ENCODINGS}
    # The earlier file's bytes were most likely these, or else Excel's before someone converted them.
    for actual in dict.fromkeys([encoding_of(table), "cp1252"]):
        for read_as in sorted(earlier - {actual}):
            if search.missing() and search.has_accents:
                search.in_text(_recoder(actual, read_as))
    return search.locations


class _Search:
    def __init__(self, decisions: Sequence[Decision], table: Table) -> None:
        self._decisions, self._table = decisions, table
        self.locations = Locations()
        self._among: list[int] | None = None
        self._dates: dict[int, list[str]] = {}
        self.has_accents = not "".join(table.source.names).isascii()

    def missing(self) -> list[Listed]:
        every = ((index, at) for index, one in enumerate(self._decisions) for at in range(len(one.rows)))
        return [listed for listed in every if listed not in self.locations.found]

    def in_place(self) -> None:
        """Among the rows with the old numbers and their possible copies, to spare a pass over the file."""
        table = self._table
        rows = [row for one in self._decisions for row in one.rows if row <= table.n_rows]
        named = (name for one in self._decisions if one.identity for name in one.identity.columns)
        if rows and (columns := [name for name in dict.fromkeys(named) if name in table.source.names]):
            self._among = possible_copies(table, rows, columns)
            self._by_record(list)
            self._among = None

    def in_text(self, recode: Recode) -> None:
        """By fingerprint, by record and by id, with the text as `recode` has it."""
        names = recode(self._table.source.names)
        self._by_record(recode)
        for id_column, keys in self._grouped(lambda identity: (identity.id_column or "",)).items():
            if id_column[0] in names:
                self._follow_ids(id_reader(names, id_column[0]), names, recode, keys)

    def _by_record(self, recode: Recode) -> None:
        names = recode(self._table.source.names)
        self._match(exact_digest(names), recode, self._fingerprints())
        for also_ignored in dict.fromkeys([(), tuple(recode(counters(self._table)))]):
            for ignored, keys in self._grouped(lambda identity: identity.ignored).items():
                whole = loose_digest(names, set(names) - {*ignored, *also_ignored})
                self._match(
                    whole, recode, {listed: known.keys[listed[1]].record for listed, known in keys.items()}
                )

    def with_iso_dates(self) -> None:
        """A spreadsheet saves 2024-01-31 again as 1/31/2024 or 31.01.2024."""
        table, names = self._table, self._table.source.names
        notes = Table(table.source.sample()).notes_on(names) if isinstance(table.source, Delimited) else ()
        for column in table.load(str(note.column) for note in notes if note.option == "date_order"):
            self._dates[names.index(column.name)] = column.texts(range(table.n_rows))
        if self._dates:
            self.in_text(list)
            self._dates = {}

    def resaved(self) -> None:
        """A fingerprint of format 1 is exact, so each record is tried as it may once have been written."""
        table = self._table
        names, exact = table.source.names, exact_digest(table.source.names)
        decimals = [0] * len(names)
        for _, record in self._records(list):
            decimals = [max(most, _decimals(cell)) for most, cell in zip(decimals, record, strict=True)]

        def padded(record: Sequence[str]) -> list[str]:
            return list(map(_padded, record, decimals))

        self._match(exact, padded, self._fingerprints())
        for name in counters(table)[:1]:
            at = names.index(name)
            for listed, fingerprint in list(self._fingerprints().items())[
                : _MOST_TRIALS // max(table.n_rows, 1)
            ]:
                row = self._decisions[listed[0]].rows[listed[1]]
                for number in (row - 1, row):
                    self._match(exact, _with_cell(at, str(number)), {listed: fingerprint})

    def unfilled(self) -> None:
        """The release of format 1 left a workbook's merged numbers empty, where they now repeat downwards."""
        exact = exact_digest(self._table.source.names)
        for listed, fingerprint in self._fingerprints().items():
            row = self._decisions[listed[0]].rows[listed[1]]
            if 1 < row <= self._table.n_rows and ":" not in fingerprint:
                above, record = self._table.records([row - 2, row - 1])
                repeats = [at for at, cell in enumerate(record) if cell and cell == above[at]][:_MOST_MERGED]
                ways = product(*((cell, "") if at in repeats else (cell,) for at, cell in enumerate(record)))
                if repeats and any(exact(list(way)) == fingerprint for way in islice(ways, 1, None)):
                    self._accept([(listed, row)])

    def _fingerprints(self) -> dict[Listed, str]:
        return {(index, at): self._decisions[index].fingerprints[at] for index, at in self.missing()}

    def _grouped(
        self, by: Callable[[Identity], tuple[str, ...]]
    ) -> dict[tuple[str, ...], dict[Listed, Identity]]:
        groups: dict[tuple[str, ...], dict[Listed, Identity]] = {}
        for listed in self.missing():
            if identity := self._decisions[listed[0]].identity:
                groups.setdefault(by(identity), {})[listed] = identity
        return groups

    def _match(self, digest: Digest, recode: Recode, saved: dict[Listed, str]) -> None:
        if wanted := {text.partition(":")[0] for text in saved.values()}:
            digests = ((row, digest(record)) for row, record in self._records(recode))
            rows = numbered_copies(pair for pair in digests if pair[1] in wanted)
            self._accept((listed, rows[text]) for listed, text in saved.items() if text in rows)

    def _follow_ids(
        self, id_of: Digest, names: list[str], recode: Recode, saved: dict[Listed, Identity]
    ) -> None:
        """An id settles it only while the values that the decision was about are the same."""
        holders: dict[str, list[tuple[int, Record]]] = {
            plain(identity.keys[at].id): [] for (_, at), identity in saved.items()
        }
        for row, record in self._records(recode):
            if (own := plain(id_of(record))) and own in holders and len(holders[own]) < 2:
                holders[own].append((row, record))
        for listed, identity in saved.items():
            key = identity.keys[listed[1]]
            if len(holders[plain(key.id)]) == 1 and ":" not in key.record:
                ((row, record),) = holders[plain(key.id)]
                if loose_digest(names, identity.columns)(record) == key.values:
                    self._accept([(listed, row)])
                else:
                    self.locations.changed[listed] = row

    def _accept(self, pairs: Iterable[tuple[Listed, int]]) -> None:
        for listed, row in pairs:
            self.locations.found.setdefault(listed, row)

    def _records(self, recode: Recode) -> Iterator[tuple[int, Record]]:
        table, among = self._table, self._among
        every = enumerate((record for batch in table.iter_records() for record in batch), 1)
        for row, record in every if among is None else zip(among, records_of(table, among), strict=True):
            self.has_accents = self.has_accents or not "".join(record).isascii()
            for at, dates in self._dates.items():
                record[at] = dates[row - 1] or record[at]
            yield row, recode(record)


def _recoder(actual: str, read_as: str) -> Recode:
    def recoded(cell: str) -> str:
        try:
            return cell.encode(actual).decode(read_as, "replace")
        except (LookupError, ValueError):
            return cell

    return lambda cells: [cell if cell.isascii() else recoded(cell) for cell in cells]


def _with_cell(at: int, text: str) -> Recode:
    return lambda cells: [*cells[:at], text, *cells[at + 1 :]]


def _decimals(cell: str) -> int:
    whole, _, fraction = cell.strip().partition(".")
    return len(fraction) if whole.lstrip("-").isdigit() and fraction.isdigit() else 0


def _padded(cell: str, decimals: int) -> str:
    whole, _, fraction = cell.strip().partition(".")
    return f"{whole}.{fraction:0<{decimals}}" if decimals and whole.lstrip("-").isdigit() else cell
