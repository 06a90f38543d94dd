"""The hill races, saved in the many ways that people save a table."""

import csv
import gzip
import io
import zipfile

import numpy as np
import pytest

from leverline.errors import DataError
from leverline.tables.read import read_table
from support import CASES, DATASETS

CLEAN = (DATASETS / "hills.csv").read_text()
HEADER, *ROWS = csv.reader(io.StringIO(CLEAN))
TOP, BODY = CLEAN.split("\n", 1)


def written(rows, **format):
    file = io.StringIO()
    csv.writer(file, **format).writerows(rows)
    return file.getvalue()


def zipped(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hills.csv", data)
    return file.getvalue()


def attention(table):
    table.load(table.names)
    return {note.topic: note for note in table.notes if note.needs_attention}


SEMICOLONS = written([HEADER, *ROWS], delimiter=";")
SPACED = [f'"{race}"   {dist:>6} {climb:>6}\t{time} ' for race, dist, climb, time in [HEADER, *ROWS]]
QUIET = {
    "tabs": written([HEADER, *ROWS], delimiter="\t"),
    "bars": written([HEADER, *ROWS], delimiter="|"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": written([[cell.replace(".", ",") for cell in row] for row in [HEADER, *ROWS]]),
    "aligned with spaces": "\n".join("  " + line for line in SPACED),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "padded": CLEAN.replace(",", " , "),
    "padded and quoted": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace(",", ", "),
    "sep line": "sep=;\n" + SEMICOLONS,
    "title": "Hill races\n\n" + CLEAN,
    "title with commas": "Hill races, Scotland,,\n,,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nRows,35\n\n" + CLEAN,
    "comments": "# made by hand\n# second line\n" + CLEAN,
    "group names": "Where,Course,,Record\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n", 3).replace("\nCow", '\n  \n,,,\n"","","",""\nCow') + ",,,\n\n",
    "empty columns": written([["", *row[:2], "", *row[2:], ""] for row in [HEADER, *ROWS]]),
    "separator after each row": TOP + "\n" + BODY.replace("\n", ",\n"),
    "footnotes": CLEAN + "\nSource: Atkinson, 1986,,\n* minutes,,,\nAll times are records\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-le"),
}
ANNOUNCED = {
    "units": (f"{TOP}\n,miles,ft,min\n{BODY}", "skipped"),
    "no units": (f"{TOP}\n,-,-,-\n{BODY}", "skipped"),
    "total": (CLEAN + "Total,263.5,63536,2025.65\n", "total"),
    "total and footnote": (CLEAN + "\nGrand total:,263.5,63536,2025.65\nSource: Atkinson\n", "total"),
    "statistics": (CLEAN + "Mean,7.5,1815,57.9\nSD,5.5,1619,50\n", "total"),
    "statistics, the mean last": (
        CLEAN + "Min,2,300,15.95\nMax,28,7500,204.6\nAvg.,7.5,1815,57.9\n",
        "total",
    ),
    "a statistic set off": (CLEAN + "\nStd. Dev.,5.5,1619,50\n", "total"),
    "database shell": (f"{TOP}\n-----+-----\n{BODY}+-----+-----+\n".replace(",", " | "), "skipped"),
    "markdown": ("".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 4, *ROWS]), "skipped"),
}


def assert_hills(data):
    table = read_table(data if isinstance(data, bytes) else data.encode())
    assert table.names == tuple(HEADER)
    assert [table["race"].text(at) for at in range(table.n_rows)] == [row[0] for row in ROWS]
    for at in (1, 2, 3):
        np.testing.assert_array_equal(table[HEADER[at]].values, [float(row[at]) for row in ROWS])
    assert table.records([34])[0][0].strip() == ROWS[34][0]
    return table


@pytest.mark.parametrize("name", QUIET)
def test_reads_as_the_clean_file(name):
    assert not attention(assert_hills(QUIET[name]))


@pytest.mark.parametrize("name", ANNOUNCED)
def test_reads_as_the_clean_file_and_says_what_it_left_out(name):
    data, topic = ANNOUNCED[name]
    assert list(attention(assert_hills(data))) == [topic]


@pytest.mark.parametrize(
    "path", [*sorted(DATASETS.glob("*.csv")), *sorted(CASES.glob("*.csv"))], ids=lambda p: p.stem
)
def test_clean_files_read_exactly_and_raise_no_doubt(path):
    header, *rows = csv.reader(io.StringIO(path.read_text()))
    table = read_table(path)
    assert (table.names, table.n_rows) == (tuple(header), len(rows))
    assert set(attention(table)) <= {"unreadable"}
    for column, cells in zip(table.load(header), zip(*rows, strict=True), strict=True):
        if column.kind == "number":
            assert column.values[~column.missing].tolist() == [
                float(cell) for cell, is_missing in zip(cells, column.missing, strict=True) if not is_missing
            ]


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["München", "Köln", "Düsseldorf"]),
        ("cp1251", ["Москва и область", "Нижний Новгород", "Великие Луки"]),
        ("cp932", ["東京都の人口", "大阪府のデータ", "ポケット表"]),
    ],
)
def test_encodings(encoding, labels):
    text = "place|x\n" + "".join(f"{label}|{at}\n" for at, label in enumerate(labels * 3))
    table = read_table(text.encode(encoding))
    assert set(table["place"].levels) == set(labels)
    assert table["x"].values.tolist() == list(range(9))


def test_an_encoding_guessed_from_little_evidence_is_put_to_the_user():
    data = "id,price\n1,£5\n2,£6\n3,£7\n".encode("cp1252")
    table = read_table(data)
    assert table["price"].unit == "£" or attention(table)["encoding"].option == "encoding"
    assert read_table(data, encoding="cp1252")["price"].values.tolist() == [5, 6, 7]


def test_no_header():
    table = read_table(BODY.encode())
    assert (table.names[1], table.n_rows, table["column_2"].values[0]) == ("column_2", 35, 2.5)
    assert attention(table)["header"].option == "header_line"
    assert read_table(BODY.encode(), header_line=2).names == tuple(dict.fromkeys(ROWS[1]))
    assert read_table(CLEAN.encode(), header_line=0).n_rows == 36


@pytest.mark.parametrize(
    ("text", "names", "last_column"),
    [
        (" a ,a,,a_2\n1,2,3,4\n5,6,7,8\n", ("a", "a_3", "column_3", "a_2"), [4, 8]),
        ("land,2019,2020\nA,1.5,2.5\nB,3.5,4\n", ("land", "2019", "2020"), [2.5, 4]),
        (",x\n0,5\n1,6\n", ("column_1", "x"), [5, 6]),
        ('"x" "y"\n"1" 2 3\n"2" 4 5\n', ("column_1", "x", "y"), [3, 5]),
        ("# x y\n1e0 2.5e0\n3e0 4e1\n", ("x", "y"), [2.5, 40]),
        ("Height (cm) Weight (kg)\n170 60\n180 80\n", ("Height (cm)", "Weight (kg)"), [60, 80]),
        ("g,x,y\nA,tbd,tbd\nB,1,2\nC,3,4\nD,5,6\n", ("g", "x", "y"), [np.nan, 2, 4, 6]),
        ("x\n1,5\n2,25\n3\n", ("x",), [1.5, 2.25, 3]),
        ("1,5;2,5\n3,5;4,5\n", ("column_1", "column_2"), [2.5, 4.5]),
        ("Name,John\nDate,2024-01-31\n\nx,y\n1,2\n3,4\n5,6\n", ("x", "y"), [2, 4, 6]),
        ("Results, 2024\nx,y\n1,2\n3,4\n5,6\n", ("x", "y"), [2, 4, 6]),
        ("x,y\nabc,2\n3,4\n5,6\n7,8\n", ("x", "y"), [2, 4, 6, 8]),
        ("x,y\n1,2\n3,4\n5,\n", ("x", "y"), [2, 4, np.nan]),
        ("x,y\nNA,NA\n3,\n5,6\n7,8\n", ("x", "y"), [np.nan, np.nan, 6, 8]),
        ("g,y\na,1\nb,2\nc,\n", ("g", "y"), [1, 2, np.nan]),
        ('size,y\n15" screen,1\n17" screen,2\n', ("size", "y"), [1, 2]),
        ("g,x,y\nA,<5,<2\nB,1,2\nC,3,4\nD,5,6\n", ("g", "x", "y"), [np.nan, 2, 4, 6]),
        ("g,y\nLee, A,1\nKim,2\nRoy,3\nFox,4\n", ("g", "y"), [np.nan, 2, 3, 4]),
        ("g,y\nAl,1\nBo,2\nMax,2\n", ("g", "y"), [1, 2, 2]),
        ("g,y\n\nAl,1\n\nBo,2\n\nMax,2\n", ("g", "y"), [1, 2, 2]),
        ("g,y\nRU,1\nSA,2\nSD,3\nSE,4\n", ("g", "y"), [1, 2, 3, 4]),
        ("g,y\nGood,1\nPoor,2\nAverage,9\n", ("g", "y"), [1, 2, 9]),
        ("y,g,x\n1,Good,4\n3,Poor,6\n2,Average,5\n", ("y", "g", "x"), [4, 6, 5]),
        ("x,,y\n1,,4\n3,,6\n8,,2\n4,Average,4\n", ("x", "column_2", "y"), [4, 6, 2]),
        ('g,y\na,1\n",2\n",3\nb,4\n', ("g", "y"), [1, 2, 3, 4]),
        ('g\ty\n"Al\t1\nBo\t2\nCy"\t3\nDi\t4\n', ("g", "y"), [1, 2, 3, 4]),
        ('x,a,y\n1,"Elm St, 4\nEly, UK",2\n3,"Oak St, 5\nRye, UK",4\n', ("x", "a", "y"), [2, 4]),
        ("tags,y\na;b,1\nc;d,2\ne;f,3\n", ("tags", "y"), [1, 2, 3]),
        ("name, first;y\nLee, A;1\nKim, B;2\n", ("name, first", "y"), [1, 2]),
        ("my x\tmy y\n1 000\t2\n3 000\t4\n", ("my x", "my y"), [2, 4]),
    ],
)
def test_awkward_small_tables(text, names, last_column):
    table = read_table(text.encode())
    assert table.names == names
    np.testing.assert_array_equal(table[names[-1]].values, last_column)


@pytest.mark.parametrize("row", ["Carnethy,6,48.35", "Carnethy,6,2,500,48.35"])
def test_a_ragged_row_keeps_its_number_and_gives_no_value(row):
    table = read_table(CLEAN.replace("Carnethy,6,2500,48.35", row).encode())
    assert attention(table)["ragged"].rows == (2,)
    assert table.n_rows == 35
    assert table["climb"].unreadable == {1: row}
    assert np.flatnonzero(table["climb"].missing).tolist() == [1]
    assert ",".join(table.records([1])[0]).rstrip(",") == row


def test_a_file_that_leaves_off_its_empty_last_cells():
    data = b"x,y,remark\n1,2\n3,4,odd\n5,6\n7,8\n"
    table = read_table(data)
    assert table["y"].values.tolist() == [2, 4, 6, 8]
    assert attention(table)["ragged"].rows == (1, 3, 4)
    assert read_table(data, pad_short_rows=False)["y"].missing.sum() == 3


def test_a_file_cut_short_says_so():
    assert "cut short" in attention(read_table(CLEAN[:-14].encode()))["ragged"].text


def test_unquoted_decimal_commas_are_refused():
    with pytest.raises(DataError, match="decimal comma"):
        read_table(b"x,y\n1,2,5\n2,3,5\n3,4,25\n")


def test_a_quote_that_swallows_rows_is_refused_with_its_line():
    data = b'name,y\na,1\n"b,2\nc,3\n"d" e,4\nf,5,\n'
    with pytest.raises(DataError, match="Line 3: a quote"):
        read_table(data)["y"]
    assert read_table(data, quotes=False)["y"].values.tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('"g" "y"\n"1" "15\\" wide" 1\n"2" "a \\"b c\\"" 2\n', ['15" wide', 'a "b c"']),
        ('g,y\n"{\\"a\\":1,\\"b\\":2}",1\n"C:\\\\",2\n', ['{"a":1,"b":2}', "C:\\\\"]),
        ('g,y\n"15\\"",1\n"b",2\n', ['15"', "b"]),
        ('g,y\n"C:\\",1\n"say \\""hi\\"", ok",2\n', ["C:\\", 'say \\"hi\\", ok']),
    ],
    ids=["R's write.table", "Spark", "at the end of a cell", "backslashes that escape nothing"],
)
def test_backslashes_before_quotes(text, labels):
    table = read_table(text.encode())
    assert [table["g"].text(0), table["g"].text(1)] == labels
    assert [record[-2] for record in table.records([0, 1])] == labels
    assert table["y"].values.tolist() == [1, 2]


def test_lines_that_a_spreadsheet_saved_as_single_cells_are_refused():
    with pytest.raises(DataError, match="'1,2', is all in one cell"):
        read_table(b'"x,y"\n"1,2"\n"2,3"\n"3,5"\n')
    assert read_table(b'"Weight, kg"\n"1,5"\n"2,5"\n')["Weight, kg"].values.tolist() == [1.5, 2.5]


def test_a_total_can_be_kept():
    assert read_table(ANNOUNCED["total"][0].encode(), keep_footer=True).n_rows == 36


def test_a_company_called_total_is_pointed_out_but_kept():
    table = read_table(b"firm,sales\nBP,180\nShell,260\nTotal,190\n")
    assert (table.n_rows, attention(table)["total"].rows) == (3, (3,))


def test_subtotals_are_pointed_out():
    table = read_table(b'g,y\na,1\nb,2\n"Subtotal A",3\nc,4\ntotally,5\nTOTAL B,9\nd,1\n')
    assert attention(table)["total"].rows == (3, 6)
    table = read_table(b'g,y\nEast,1\nEast,2\nEast Total,3\nPivotal,4\n"West Total",4\nd,1\n')
    assert attention(table)["total"].rows == (3, 5)


def test_an_unlabelled_total_is_pointed_out():
    assert attention(read_table(b"x,y\n1,12\n2,7\n3,31\n4,5\n,55\n"))["total"].rows == (5,)


@pytest.mark.parametrize(("sales", "rows"), [("21,6", []), ("63,19", [(4,)])])
def test_a_name_that_begins_with_total_is_doubted_only_if_its_numbers_could_be_sums(sales, rows):
    text = f"firm,sales,staff\nEsso,20,5\nShell,25,8\nAgip,18,6\nTotal Europe,{sales}\n"
    text += "BP,30,9\nAral,35,7\nQ8,12,4\n"
    notes = read_table(text.encode()).notes
    assert [note.rows for note in notes if note.topic == "total"] == rows
