"""Large files, streams, workbooks, limits, and input that is no table."""

import datetime
import gzip
import hashlib
import io
import json
import random
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from leverline.errors import DataError, LeverlineError, LimitError
from leverline.jsonable import jsonable
from leverline.tables import limits
from leverline.tables.preview import preview
from leverline.tables.read import read_table
from support import DATASETS, ROOT

HILLS = (DATASETS / "hills.csv").read_bytes()
LONG = b"name,x\n" + b"".join(b"row number %d,%d\n" % (n, n % 900) for n in range(80_000))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file.getvalue()


class Pipe:
    def __init__(self, data):
        self._file = io.BytesIO(data)

    def read(self, size):
        return self._file.read(min(size, 100))


@pytest.mark.parametrize(
    "opened",
    [Pipe, io.BytesIO, lambda data: io.StringIO(data.decode()), lambda data: Pipe(gzip.compress(data))],
)
def test_file_objects(opened):
    assert read_table(opened(HILLS))["time"].values[1] == 48.35


def test_a_file_may_be_closed_once_it_is_opened_as_a_table():
    with (DATASETS / "hills.csv").open("rb") as file:
        table = read_table(file)
    assert (table.n_rows, table.sha256()) == (35, hashlib.sha256(HILLS).hexdigest())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_that_first_appear_late(encoding):
    table = read_table(LONG + "Café crème à Besançon,5\n".encode(encoding))
    assert table["name"].text(80_000) == "Café crème à Besançon"


def test_a_late_byte_in_another_encoding_is_reported():
    table = read_table(LONG.replace(b"row", "été".encode(), 20) + b"caf\xe9,5\n")
    assert table["x"].values[-1] == 5
    assert [note.rows for note in table["name"].notes if note.needs_attention] == [(80_001,)]


def test_a_format_that_shows_itself_late_decides_the_whole_column():
    data = b"id;x\n" + b"1;1.234\n" * 50_000 + b"1;1.234.567\n"
    assert read_table(data)["x"].values[[0, -1]].tolist() == [1234, 1234567]


def test_a_preview_reads_only_the_start():
    seen = []
    table = read_table(LONG + b'"never closed', progress=seen.append)
    look = preview(table, rows=2)
    assert (look.is_complete, seen) == (False, [])
    assert look.records == [["row number 0", "0"], ["row number 1", "1"]]
    assert [(column.kind, column.maximum) for column in look.columns] == [("category", None), ("number", 899)]
    with pytest.raises(DataError, match="Line 80,002"):
        table["x"]


def test_a_preview_of_a_small_file_is_complete_and_is_json():
    look = json.loads(json.dumps(jsonable(preview(read_table(b"x,y\n1,\n2,oops\n3,4\n4,5\n5,4\n")))))
    counts = {key: look["columns"][1][key] for key in ("missing", "unreadable", "distinct")}
    assert (look["is_complete"], counts) == (True, {"missing": 1, "unreadable": 1, "distinct": 2})


def test_every_choice_of_every_note_is_an_option():
    data = b"when;size;code\n01/02/2024;1.234;DE\n03/02/2024;2.345;NA\n04/02/2024;3.456;DE\nSource: us\n"
    table = read_table(data)
    notes = [note for note in table.notes_on(table.names) if note.option]
    assert len({note.option for note in notes}) == 8
    for note in notes:
        value = {note.column: note.value} if note.column else note.value
        again = read_table(data, **json.loads(json.dumps({note.option: value})))
        for name in table.names:
            np.testing.assert_array_equal(again[name].values, table[name].values)


def test_memory_follows_the_chosen_columns_and_not_the_file(tmp_path):
    path, text = tmp_path / "export.csv", b'"' + b'A long, ""quoted"" line of text.\n' * 150 + b'"'
    with path.open("wb") as file:
        file.write(b"price,description,km\n")
        file.writelines(b"%d,%s,%d\n" % (n, text, 2 * n) for n in range(12_000))
    seen = []
    table = read_table(path)
    tracemalloc.start()
    km = table.load(["price", "km"], seen.append)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    np.testing.assert_array_equal(km.values, 2 * np.arange(12_000))
    assert (seen == sorted(seen), len(seen) > 10, seen[-1]) == (True, True, 1)
    assert table.records([11_999])[0][::2] == ["11999", "23998"]
    with path.open("ab") as file:
        file.write(b"1,more,2\n")
    with pytest.raises(DataError, match="has changed"):
        table.records([0])


def test_a_workbook_with_a_cover_a_title_and_typed_cells():
    rows = [[], ["Trial"], [], [None, "day", "dose", "ok", "remark"]]
    rows += [[None, datetime.date(2024, 2, n), n + 0.125, n > 1, 'a, "b"\nc'] for n in (1, 2, 3)]
    data = workbook(Cover=[["Read me"]], Data=rows, More=[["z"], [7]])
    table = read_table(data)
    assert table.names == ("day", "dose", "ok", "remark")
    assert table.records([0]) == [["2024-02-01", "1.125", "FALSE", 'a, "b"\nc']]
    assert [column.kind for column in table.load(table.names)] == ["date", "number", "boolean", "category"]
    notes = {note.topic: note for note in table.notes}
    assert [choice.value for choice in notes["sheet"].choices] == ["Cover", "Data", "More"]
    assert notes["header"].value == 4
    assert read_table(data, sheet="More")["z"].values.tolist() == [7]
    with pytest.raises(DataError, match="no sheet 'Less'"):
        read_table(data, sheet="Less")


def test_a_true_number_in_a_sheet_is_never_taken_for_thousands():
    column = read_table(workbook(S=[["id", "x"], [1, "1,5"], [2, "2,5"], [3, 1.234], [4, "3,5"]]))["x"]
    np.testing.assert_array_equal(column.values, [1.5, 2.5, np.nan, 3.5])


def test_a_label_merged_over_rows_belongs_to_each():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[], [None, "g", "y"], [None, "a", 1], [None, None, 2], [None, "b", 3], [None, None, 4]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(file)
    assert read_table(file.getvalue())["g"].codes.tolist() == [0, 0, 1, -1]


def test_the_old_excel_format():
    """Written by xlwt: a title, a merged label, dates, and a word among the numbers."""
    table = read_table(ROOT / "tests/py/tables/trial.xls")
    assert {name: [table[name].text(at) for at in range(table.n_rows)] for name in table} == {
        "région": ["Rhône", "Rhône", "Nord"],
        "day": ["2024-02-01", "2024-02-29", "1999-12-31"],
        "dose": ["1.125", "-2", ""],
        "ok": ["TRUE", "FALSE", "TRUE"],
    }


def ods(rows):
    """Each row is a count of repeats and its cells' attributes."""
    content = '<office:document-content><table:table table:name="S">'
    for repeats, *cells in rows:
        content += f'<table:table-row table:number-rows-repeated="{repeats}">'
        content += "".join(f"<table:table-cell {cell}/>" for cell in cells) + "</table:table-row>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": content + "</table:table></office:document-content>",
            "META-INF/manifest.xml": "<manifest:manifest/>",
        }
    )


def test_ods_whose_empty_cells_may_repeat_without_limit_but_not_its_full_ones():
    text = 'office:value-type="string" office:string-value="{}"'.format
    number = 'office:value-type="float" office:value="{}"'.format
    wide = 'table:number-columns-repeated="1000" '
    rows = [(1, text("x"), text("y")), (1, number(1), number(2.5), wide), (2, number(3), number(4))]
    assert read_table(ods([*rows, (1_000_000, wide)]))["y"].values.tolist() == [2.5, 4, 4]
    with pytest.raises(LimitError, match="cells in a sheet"):
        read_table(ods([*rows, (90_000, wide + number(1))]))
    with pytest.raises(LimitError, match="cells in a sheet"):
        read_table(ods([*rows, ("+9000000", number(1), number(1), number(1))]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        (b"x,y\n", "no data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "binary"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n", "binary"),
        (b"<!DOCTYPE html>\n<p>Sign in</p>\n", "web page"),
        (b'[{"x": 1},\n{"x": 2}]', "JSON"),
        (b'x,y\n1,"cut sho', "Line 2.*cut short"),
        (gzip.compress(HILLS)[:-40], "cut short"),
        (workbook(S=[["x"], [1]])[:-200], "cut short"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (archive({"photo.jpg": "x"}), "no CSV"),
        (archive({"data.xlsx": "x", "README.txt": "About\nthese data\n"}), "no CSV"),
        ("no/such/file.csv", "No such file"),
        (42, "path, bytes or an open file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_named(data, message):
    with pytest.raises(DataError, match=message):
        len(read_table(data).row)


@pytest.mark.parametrize(
    "options",
    [
        {"seperator": ";"},
        {"separator": ";;"},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"encoding": "unicode_escape"},
        {"header_line": 99},
        {"header_line": "1"},
        {"types": {"dist": "text"}},
        {"decimal": {"distance": ","}},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(DataError):
        read_table(HILLS, **options)


@pytest.mark.parametrize("limit", ["FILE_SIZE", "ROW_SIZE", "ROWS", "COLUMNS", "CELLS", "LEVELS"])
def test_limits_are_refused_by_name(monkeypatch, limit):
    lowered = replace(getattr(limits, limit), most=3)
    monkeypatch.setattr(limits, limit, lowered)
    with pytest.raises(LimitError, match=lowered.name):
        read_table(HILLS)["race"]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: archive({"a.csv": data})])
def test_bombs_are_refused(pack):
    with pytest.raises(LimitError, match="unpacked size"):
        read_table(pack(b"x,y\n" + (b"1," + b"a" * 1000 + b"\n") * 60_000))["x"]


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    with pytest.raises(LimitError, match="cells in a sheet"):
        read_table(file.getvalue())


def test_any_bytes_end_in_a_table_or_a_message():
    rng = random.Random(4)
    scraps = [
        *b'" "" , ; | 0 1.5 1,234 - ( e9 % NA Total 1/2/03 TRUE sep= # \xff \xc3\xa9 \0'.split(),
        b" ",
        b"\t",
    ]
    scraps += [b"\n", b"\n", b"\r", b",", b"9" * 60]
    seeds = [HILLS[:200], b"", b"", b"x;y\n1,5;2\n", gzip.compress(HILLS), workbook(S=[["x", "y"], [1, 2]])]
    tables = 0
    for _ in range(600):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.choice([1, 3, 30])):
            at = rng.randint(0, len(data))
            data[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(scraps)
        try:
            table = read_table(data)
            columns = table.load(table.names)
            records = [record for chunk in table.iter_records() for record in chunk]
        except LeverlineError:
            continue
        assert {len(column) for column in columns} == {table.n_rows}, data
        assert table.records(range(table.n_rows)) == records, data
        assert {len(record) for record in records} == {len(table.names)}, data
        tables += 1
    assert tables > 100


def test_cells_of_several_lines_that_cross_the_pieces_of_a_large_file():
    lines = (f'{at},"{"a, b" + chr(10) * (at % 3)}{"c" * 300}",{at % 7}\n' for at in range(30_000))
    table = read_table("".join(["id,note,x\n", *lines]).encode())
    assert table["x"].values.tolist() == [at % 7 for at in range(30_000)]


@pytest.mark.parametrize("kept", [1, 2])
def test_a_first_accent_that_the_end_of_the_sample_cuts_in_two(kept):
    start = b"a,b\n" + b"1,x\n" * 65_000
    label = "y" * ((1 << 18) - len(start) - 2 - kept) + "€"
    assert read_table(start + f"2,{label}\n".encode())["b"].levels == ("x", label)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_only_accent_in_a_last_line_without_its_end(encoding):
    assert read_table("a,b\n1,x\n2,Café".encode(encoding))["b"].levels == ("Café", "x")
