"""What ties a decision to its record rather than to a row number.

A fingerprint hashes the column names and the record's cells exactly, and guards against a changed row.
A `RecordKey` finds the record again in a file that was saved anew: it disregards how values are written, the
order of the columns, and columns that only count the rows.

Where a file holds the same record several times, a digest adds which of them is meant, as in ":2/3".
Otherwise the exclusion of a duplicate would fall on the original once the duplicate had been deleted.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from leverline.analysis.corrections import meaning
from leverline.analysis.document import (
    VERSION,
    Analysis,
    AnalysisError,
    Decision,
    Identity,
    RecordKey,
    SourceFile,
)
from leverline.errors import DataError
from leverline.formula.terms import parse_formula
from leverline.tables.spellings import MISSING_LABELS
from leverline.tables.table import Record, Source, Table

Digest = Callable[[Record], str]

_RECORDS_AT_A_TIME = 5_000
_COUNTER_SAMPLE = 50
_LONGEST_ID = 200
_COUNTER_NAME = re.compile(r"unnamed.*|index|level_0|row|rownames|column.?1|v1|x|\.\.\.1|#", re.IGNORECASE)
# Zeros in front belong to a code, such as 007, so that is not a number here.
_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*|(?=[.,][0-9]))([.,][0-9]*)?([eE][+-]?[0-9]{1,3})?")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(?:Z|\+00:?00|([-+]\d\d:\d\d))?")
_TRUTHS = {"true": "1", "false": "0"}
_DIGITS = 12  # Of a fraction. Programs save 15 to 17, and differ in the last.
_known: WeakKeyDictionary[Source, dict[int, str]] = WeakKeyDictionary()


class ChangedFileError(AnalysisError):
    """The data are not those on which the decisions were taken. `carry_over` tells what still applies."""


def identified(decision: Decision, analysis: Analysis, table: Table) -> Decision:
    """The decision with the fingerprints and the identity of the rows that it lists in this table."""
    if decision.value is not None and decision.column is not None and decision.column in table:
        decision = replace(decision, means=meaning(table[decision.column], decision.value, analysis.reading))
    rows, names = decision.rows, table.source.names
    if not rows:
        return decision
    in_model = parse_formula(analysis.formula, table.names).columns
    columns = (decision.column,) if decision.column else tuple(in_model)
    ignored = tuple(name for name in counters(table) if name not in in_model)
    id_column = analysis.id_column if analysis.id_column in names else None
    alike = possible_copies(table, rows, in_model)
    whole = loose_digest(names, [name for name in names if name not in ignored])
    digests = _by_row(zip(alike, map(whole, records_of(table, alike)), strict=True))
    values, id_of = loose_digest(names, columns), id_reader(names, id_column)
    keys = tuple(
        RecordKey(id=id_of(record), record=digests[row], values=values(record))
        for row, record in zip(rows, records_of(table, rows), strict=True)
    )
    identity = Identity(encoding_of(table), id_column, columns, ignored, keys)
    return replace(decision, fingerprints=_fingerprints(table, rows, alike), identity=identity)


def for_saving(analysis: Analysis, table: Table) -> Analysis:
    """In the present format, with the file's hash, and with ids from the present id column."""
    decisions = tuple(
        one
        if one.identity and one.identity.id_column == analysis.id_column
        else identified(one, analysis, table)
        for one in analysis.decisions
    )
    return replace(with_hash(analysis, table), decisions=decisions, version=VERSION)


def check_rows(analysis: Analysis, table: Table, loaded: Iterable[str], *, start: int = 0) -> None:
    """Refuses unless each listed row holds the record that was decided on. It reads few other rows.

    The first `start` decisions have been checked already.
    """
    decisions = analysis.decisions[start:]
    listed = (zip(one.rows, one.fingerprints, strict=True) for one in decisions)
    saved = [(row, fingerprint) for pairs in listed for row, fingerprint in pairs if row <= table.n_rows]
    rows = [row for row, _ in saved]
    found = dict(zip(rows, _exact_digests(table, rows), strict=True))
    if copies := [row for row, fingerprint in saved if ":" in fingerprint]:
        found.update(
            zip(copies, _fingerprints(table, copies, possible_copies(table, copies, loaded)), strict=True)
        )
    for number, decision in enumerate(decisions, start + 1):
        pairs = zip(decision.rows, decision.fingerprints, strict=True)
        if wrong := [row for row, fingerprint in pairs if found.get(row) != fingerprint]:
            raise ChangedFileError(
                f"Row {wrong[0]} is not the record on which decision {number} was taken: the file has "
                "changed, or is read differently. Use the original file and reading options, or carry over "
                "the decisions that still match."
            )


def with_hash(analysis: Analysis, table: Table) -> Analysis:
    """Fills in the file's hash, or refuses a file whose hash is not the saved one. It reads all the file."""
    saved, found = analysis.file.sha256, hash_of(table)
    if saved not in (None, found):
        what = "data frame" if analysis.file.is_frame else "file"
        name = "" if analysis.file.is_frame else f" ({analysis.file.name})"
        raise ChangedFileError(
            f"This is not the {what} that was analysed{name}: its SHA-256 begins {found[:12]}, not "
            f"{str(saved)[:12]}. Use the original, or carry over the decisions that still match."
        )
    return replace(analysis, file=SourceFile(analysis.file.name, found))


def hash_of(table: Table) -> str:
    """Of the file as it is stored, or of a frame's names and values, whichever library holds them."""
    if known := table.sha256():
        return known
    from hashlib import sha256

    digest = sha256()
    for name in table.names:
        # A column that no model could use, such as one of lists, counts by its name alone.
        digest.update(repr(name).encode())
        with suppress(DataError):
            column = table[name]
            digits = column.spellings.tolist() if column.spellings is not None else None
            digest.update(repr((column.kind, column.levels, digits)).encode())
            digest.update(np.nan_to_num(column.values, nan=np.inf).astype("<f8").tobytes())
    return digest.hexdigest()


def exact_digest(names: Sequence[str]) -> Digest:
    heading = "\0".join(names)
    return lambda record: _hashed([heading, *map(str.strip, record)])


def loose_digest(names: Sequence[str], columns: Iterable[str]) -> Digest:
    """Of these columns' cells, in the order of their names."""
    places = [names.index(name) for name in sorted(columns) if name in names]
    return lambda record: _hashed([plain(record[at]) for at in places])


def id_reader(names: Sequence[str], id_column: str | None) -> Digest:
    if id_column not in names:
        return lambda _: ""
    place = names.index(id_column)
    return lambda record: record[place].strip()[:_LONGEST_ID]


@lru_cache(maxsize=1 << 16)
def plain(cell: str) -> str:
    """One spelling for what programs save differently: 150 and 1.5e2, NA and nothing, True and 1, times."""
    cell = cell.strip()
    if cell.isdigit():
        return cell
    if not _NUMBER.fullmatch(cell):
        if time := _TIME.fullmatch(cell):
            return f"{time[1]} {time[2]}{time[3] or ''}".removesuffix(" 00:00:00")
        return "" if cell in MISSING_LABELS else _TRUTHS.get(cell.lower(), cell)
    text = cell.replace(",", ".")
    if "e" in text or "E" in text or not text.removeprefix("-")[0].isdigit():
        text = f"{Decimal(text):f}"
    whole, _, fraction = text.partition(".")
    if fraction and len(text) > _DIGITS > len(whole):
        whole, _, fraction = f"{Decimal(f'{float(text):.{_DIGITS}g}'):f}".partition(".")
    return f"{whole}.{fraction}".rstrip("0").rstrip(".")


def counters(table: Table) -> list[str]:
    """The columns that only number the rows, as pandas and R write one, judged by the first records."""
    columns = zip(*table.records(range(min(table.n_rows, _COUNTER_SAMPLE))), strict=True)
    found = []
    for place, (name, cells) in enumerate(zip(table.source.names, columns, strict=False)):
        numbers = [int(cell) for cell in cells if re.fullmatch(r" *[0-9]{1,9} *", cell)]
        is_counting = any(numbers == list(range(first, first + len(cells))) for first in (0, 1))
        is_index = place == 0 and _COUNTER_NAME.fullmatch(name) and len(set(numbers)) == len(cells)
        if is_counting or is_index:
            found.append(name)
    return found


def encoding_of(table: Table) -> str:
    return next((str(note.value) for note in table.source.notes() if note.option == "encoding"), "utf-8")


def numbered_copies(digests: Iterable[tuple[int, str]]) -> dict[str, int]:
    """The row of each digest, with ":2/3" added to the second of three that are the same."""
    copies: dict[str, list[int]] = {}
    for row, digest in digests:
        copies.setdefault(digest, []).append(row)
    return {
        digest if len(rows) == 1 else f"{digest}:{place}/{len(rows)}": row
        for digest, rows in copies.items()
        for place, row in enumerate(rows, 1)
    }


def _by_row(digests: Iterable[tuple[int, str]]) -> dict[int, str]:
    return {row: digest for digest, row in numbered_copies(digests).items()}


def possible_copies(table: Table, rows: Sequence[int], loaded: Iterable[str]) -> list[int]:
    """The rows that may be copies of these. Columns that are `loaded` narrow them, so that few are read."""
    alike = np.arange(table.n_rows)
    for column in table.load(loaded):
        values = np.nan_to_num(column.values, nan=np.inf)
        wanted = np.sort(values[np.array(rows) - 1])
        values = values[alike]
        alike = alike[wanted.take(np.searchsorted(wanted, values), mode="clip") == values]
    return [position + 1 for position in alike.tolist()]


def _fingerprints(table: Table, rows: Sequence[int], alike: list[int]) -> tuple[str, ...]:
    by_row = _by_row(zip(alike, _exact_digests(table, alike), strict=True))
    return tuple(by_row[row] for row in rows)


def _exact_digests(table: Table, rows: Sequence[int]) -> list[str]:
    known = _known.setdefault(table.source, {})
    new = [row for row in rows if row not in known]
    known.update(zip(new, map(exact_digest(table.source.names), records_of(table, new)), strict=True))
    return [known[row] for row in rows]


def records_of(table: Table, rows: Sequence[int]) -> Iterator[Record]:
    for start in range(0, len(rows), _RECORDS_AT_A_TIME):
        yield from table.records(row - 1 for row in rows[start : start + _RECORDS_AT_A_TIME])


def _hashed(cells: list[str]) -> str:
    from hashlib import sha256

    return sha256("\0".join(cells).replace("\r\n", "\n").encode(errors="replace")).hexdigest()[:16]
