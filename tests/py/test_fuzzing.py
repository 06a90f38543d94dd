"""Generated and damaged inputs end in a result or a LeverlineError, and never in a warning.

Formulas are fuzzed in model/test_language.py, analyses in replay/test_saved.py, and raw bytes in
tables/test_sources.py.
"""

import csv
import io
import random
import re
import zipfile

import openpyxl
import pytest

import leverline as ll
from support import ROOT

pytestmark = pytest.mark.filterwarnings("error")


def is_read(data):
    try:
        table = ll.read_table(data)
        columns = table.load(table.names)
        records = [record for piece in table.iter_records() for record in piece]
    except ll.LeverlineError:
        return False
    assert {len(column) for column in columns} == {len(records)}
    assert table.records(range(table.n_rows)) == records
    return True


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression)
    return file.getvalue()


@pytest.mark.parametrize("escaping", [{}, {"doublequote": False, "escapechar": "\\"}])
def test_whatever_the_csv_module_writes_is_read_back(escaping):
    rng = random.Random(1)
    for _ in range(150):
        labels = ["a" + "".join(rng.choices('b",; \né', k=rng.randrange(6))) for _ in range(6)]
        rows = [[rng.randrange(99), label, rng.random()] for label in labels]
        file = io.StringIO()
        writer = csv.writer(file, delimiter=rng.choice(",;\t"), quoting=csv.QUOTE_NONNUMERIC, **escaping)
        writer.writerows([["x", "label", "y"], *rows])
        table = ll.read_table(file.getvalue().encode(), encoding="utf-8")
        assert table.records(range(table.n_rows)) == [list(map(str, row)) for row in rows], file.getvalue()


@pytest.mark.parametrize("form", ["xls", zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_containers_with_a_wrong_byte(form):
    rng = random.Random(2)
    if form == "xls":
        sound = (ROOT / "tests/py/tables/trial.xls").read_bytes()
    else:
        sound = zipped({"flats.csv": (ROOT / "tests/stored/flats.csv").read_bytes()}, form)
    outcomes = set()
    for _ in range(80):
        data = bytearray(sound)
        data[rng.randrange(len(data))] = rng.randrange(256)
        outcomes.add(is_read(data))
    assert outcomes == {True, False}


def test_a_sheet_with_a_wrong_number_in_its_xml():
    rng, book = random.Random(3), openpyxl.Workbook()
    for row in [["g", "y"], ["a", 1.5], [None, 2], ["b", True]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = members["xl/worksheets/sheet1.xml"]
    numbers = list(re.compile(rb"\d+").finditer(sheet, sheet.index(b"<dimension")))
    outcomes = set()
    for _ in range(80):
        at, wrong = (
            rng.choice(numbers),
            rng.choice([b"", b"0", b"-1", b"900", b"4294967295", b"1e999", b"NaN"]),
        )
        changed = sheet[: at.start()] + wrong + sheet[at.end() :]
        outcomes.add(is_read(zipped({**members, "xl/worksheets/sheet1.xml": changed})))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "data",
    [
        b" " * 200_000 + b"x,y\n1,2\n",
        b"x,y" + b"," * 16_000 + b"\n1,2" + b"," * 16_000,
        ("x,y\na" + "\u0301\u0316" * 100_000 + ",2\n").encode(),
    ],
    ids=["spaces", "empty columns", "accents"],
)
def test_long_repeats(data):
    table = ll.read_table(data)
    assert (table.names, table.load(table.names)[1].values.tolist()) == (("x", "y"), [2])
