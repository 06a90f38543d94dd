import csv
import io
import random

import numpy as np
import pytest

import leverline as ll
from leverline.analysis.csv_lines import source_lines, spreadsheet_safe
from leverline.analysis.csv_numbers import number_lines

CELLS = [
    *(
        "",
        "7",
        "-7.5",
        "-",
        "-2+3",
        "-1e5",
        "-" + "1" * 30,
        "+5",
        "=A1",
        " =A1",
        "\t=A1",
        "@x",
        "＝1",
        "\xa0=1",
    ),
    *(
        "plain",
        "Zürich",
        "Éire",
        "a, b",
        "a; b",
        '15" screen',
        '"',
        '""=1',
        "two\nlines",
        "$5",
        "(3)",
        "-1,5",
        "2,5",
    ),
]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_copied_and_rewritten_lines_hold_the_same_safe_cells(separator, quoting):
    chooser, file = random.Random(1), io.StringIO()
    rows = [[str(row), *chooser.choices(CELLS, k=2), "end"] for row in range(1, 900)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([["id", "a", "b", "c"], *rows])
    table = ll.read_table(file.getvalue().encode(), separator=separator)
    lines = [line.decode() for batch in source_lines(table) for line in batch]
    assert list(csv.reader(lines, strict=True)) == [list(map(spreadsheet_safe, row)) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp850"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_lines_typed_by_hand_hold_the_cells_of_their_records(separator, encoding):
    chooser = random.Random(2)
    cells = [
        "",
        "é",
        "\xa0=1",
        "-1",
        '"-1"',
        '"-"x',
        '15"',
        ' "a"',
        '"a" ',
        '""',
        '""""',
        '""a""',
        '"a""b"',
        "1,5",
    ]
    rows = [separator.join([str(row), *chooser.choices(cells, k=2)]) for row in range(500)]
    text = "\r\n".join([separator.join("abc"), *rows])
    table = ll.read_table(text.encode(encoding), separator=separator, encoding=encoding, header_line=1)
    lines = [line.decode() for batch in source_lines(table) for line in batch]
    records = [list(map(spreadsheet_safe, record)) for batch in table.iter_records() for record in batch]
    assert list(csv.reader(lines, strict=True)) == records


def test_numbers_are_written_as_python_writes_them_to_14_digits():
    rng = np.random.default_rng(0)
    digits, powers = (
        rng.integers(-(10**14), 10**14, 4000) // 10 ** rng.integers(0, 14, 4000),
        rng.integers(-30, 9, 4000),
    )
    values = [float(f"{one}e{power}") for one, power in zip(digits, powers, strict=True)]
    values += [
        0,
        1,
        1e4,
        1e-4,
        1e-5,
        1e13,
        1e14,
        0.999999999999999,
        99999.99999999999,
        1e-200,
        -1e200,
        1e8 + 0.5,
    ]
    assert number_lines([np.array(values)]) == [b",%.14g" % value for value in values]
    odd = np.array([np.nan, np.inf, -np.inf])
    assert number_lines([odd, np.arange(3)]) == [b",,0", b",Inf,1", b",-Inf,2"]
