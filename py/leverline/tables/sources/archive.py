"""The table inside a gzip file or a zip archive."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from leverline.errors import DataError
from leverline.tables import limits
from leverline.tables.sources.unpacked import Unpacked, damage_reported, sheet_notes
from leverline.tables.stored import Stored

_NO_TABLE = re.compile(r"^__MACOSX|/$|(?:^|/)read_?me\.txt$", re.IGNORECASE)


def member_sizes(stored: Stored) -> dict[str, int]:
    with stored.open(-1) as file, damage_reported("zip archive or workbook"):
        sizes = {member.filename: member.file_size for member in zipfile.ZipFile(file).infolist()}
    limits.unpacked_size(stored.size).check(sum(sizes.values()))
    return sizes


def gunzipped(stored: Stored) -> Stored:
    @contextmanager
    def opened(buffer_size: int) -> Iterator[IO[bytes]]:
        with stored.open(buffer_size) as file, damage_reported("gzip file"), gzip.open(file) as text:
            yield text  # type: ignore[misc]

    with stored.open(-1) as file:
        file.seek(max(stored.size - 4, 0))
        declared = int.from_bytes(file.read(4), "little")
    return Stored(opened, max(declared, stored.size), limits.unpacked_size(stored.size))


def zip_member(stored: Stored, sizes: dict[str, int], wanted: str | None) -> Unpacked:
    endings = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data")
    files = [name for name in sizes if not _NO_TABLE.search(name)]
    # pandas gives the file in data.zip the name data.
    names = [
        name for name in files if name.lower().endswith(endings) or (len(files) == 1 and "." not in name)
    ]
    if not names:
        raise DataError("The zip archive holds no CSV or text table. Unpack it and open the table itself.")
    chosen = wanted or max(names, key=sizes.__getitem__)
    notes = sheet_notes(chosen, names, "file", is_guess=not wanted)

    @contextmanager
    def opened(buffer_size: int) -> Iterator[IO[bytes]]:
        with (
            stored.open(buffer_size) as file,
            damage_reported("zip archive"),
            zipfile.ZipFile(file).open(chosen) as text,
        ):
            yield text

    return Unpacked(Stored(opened, sizes[chosen]), "zip", notes)
