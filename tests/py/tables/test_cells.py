"""One format for each column, and no cell misread in silence."""

import datetime
import random

import numpy as np
import pytest

from leverline.tables.read import read_table

NAN = np.nan


def read(cells, separator=",", beside="1", **options):
    lines = [f"id{separator}v", *(f'{beside}{separator}"{cell}"' for cell in cells)]
    return read_table("\n".join(lines).encode(), header_line=1, separator=separator, **options)["v"]


def doubts(column):
    return [note.topic for note in column.notes if note.needs_attention]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["-.18", "+2.", "1e3", "1.5E-2", "−4"], [-0.18, 2, 1000, 0.015, -4], ""),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567], ""),
        (["1.234,5", "1.234", "7"], [1234.5, 1234, 7], ""),
        (["1\u00a0234,5", "12 000", "1\u202f000"], [1234.5, 12000, 1000], ""),
        (["1'234.5", "1’000"], [1234.5, 1000], ""),
        (["0,125", "1,250"], [0.125, 1.25], ""),
        (["$65,548 ", "($1,200)", "-$5", "$ (7)", "12"], [65548, -1200, -5, -7, 12], "$"),
        (["1,5 €", "2,25 €", "3- €"], [1.5, 2.25, -3], "€"),
        (["24%", "-3 %", "0"], [24, -3, 0], "%"),
        (["8GB", "2GB", "16 GB", "4gb"], [8, 2, 16, 4], "GB"),
        (["1.37kg", "2kg", "3 Kg"], [1.37, 2, 3], None),
        (["1", "", "NA", "n/a", "?", "***", "NULL", ".", "-", "#N/A", "None"], [1, *[NAN] * 10], ""),
        (["01", "02", "12"], [1, 2, 12], ""),
        ([" $-   ", " $5.00 ", "$ -"], [0, 5, 0], "$"),
        (["1200 sq ft", "900 sq ft"], [1200, 900], "sq ft"),
        (["１２", "－６．７５", "3.5"], [12, -6.75, 3.5], ""),
        (["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 20))], list(range(1, 20)), None),
        ([" " * 60 + "5", "6"], [5, 6], ""),
    ],
)
def test_numbers(cells, values, unit):
    column = read(cells)
    np.testing.assert_array_equal(column.values, values)
    assert (column.kind, doubts(column)) == ("number", [])
    assert unit in (None, column.unit)


def test_every_number_is_the_double_that_python_reads():
    rng = random.Random(3)
    numbers = [rng.gauss(0, 1) * 10 ** rng.randint(-12, 20) for _ in range(4000)]
    cells = [format(number, rng.choice(["", ".2f", ".9f", ".6e", ".17g", ".0f"])) for number in numbers]
    assert read(cells).values.tolist() == [float(cell) for cell in cells]


@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        (["1", "2", "about 3", "4"], 2),
        (["8GB", "512MB", "16GB", "8GB"], 1),
        (["8GB", "512", "16GB", "4GB"], 1),
        (["24%", "0.31", "5%", "7%"], 1),
        (["1200", "900", "5k", "700"], 2),
        (["$5", "€6", "$7", "$8"], 1),
        (["1.5", "2,5", "3.25", "4.5"], 1),
        (["1", "inf", "2"], 1),
        (["1", "1e999", "2"], 1),
        (["1", "#DIV/0!", "2"], 1),
        (["1.5", "1,3,7", "2"], 1),
        (["1.5", "<0.1", "2"], 1),
        (["1.5", "3-4", "2"], 1),
        (["1", "2½", "3", "4"], 1),
        (["2", "none", "1", "3"], 1),
        (["1.234", "2.345", "3.456", "4.567", "5.678", "1,5"], 5),
    ],
)
def test_a_cell_unlike_the_others_is_reported_with_its_row(cells, stray):
    column = read(cells)
    assert (column.kind, column.unreadable) == ("number", {stray: cells[stray]})
    assert np.flatnonzero(column.missing).tolist() == [stray]
    (note,) = [note for note in column.notes if note.topic == "unreadable"]
    assert note.needs_attention
    assert note.text.startswith(f"Row {stray + 1}, v: '{cells[stray]}'")


@pytest.mark.parametrize(
    ("cells", "separator", "beside", "first", "is_doubtful"),
    [
        (["1.234", "2.345"], ",", "1", 1.234, False),
        (["1.234", "2.345"], ";", "1", 1.234, True),
        (["1.234", "2.345"], ";", "1.5", 1.234, False),
        (["1.234", "2.345"], ";", "1,5", 1234, True),
        (["1,234", "2,345"], ",", "1", 1234, True),
        (["1,234", "2,345"], ",", "1.5", 1234, False),
        (["1,234", "2,345"], ";", "1", 1.234, True),
        (["1,234", "2,345"], ";", "1,5", 1.234, False),
        (["2.500", "650"], ",", "1", 2500, True),
        (["1,234", "1.5", "2.25"], ",", "1", 1234, True),
    ],
)
def test_three_digits_after_a_mark(cells, separator, beside, first, is_doubtful):
    column = read(cells, separator, beside)
    assert (column.values[0], doubts(column)) == (first, ["decimal"] * is_doubtful)


def test_the_user_settles_the_decimal_mark():
    assert read(["1,234", "2,345"], decimal={"v": ","}).values.tolist() == [1.234, 2.345]
    settled = read(["1.234", "2.345"], ";", decimal=",")
    assert (settled.values.tolist(), doubts(settled)) == ([1234, 2345], [])


def test_thousands_whose_final_zeros_a_spreadsheet_dropped():
    column = read(["25.461", "28.9", "30", "19.14", "650"], decimal=",")
    np.testing.assert_array_equal(column.values, [25461, 28900, 30000, 19140, NAN])
    assert read(["25.461", "28.9", "1e308"], decimal=",").values[2] == 1e308


@pytest.mark.parametrize(
    ("cells", "first", "is_doubtful"),
    [
        (["2024-02-29", "1969-12-31"], "2024-02-29", False),
        (["2024-02-01T10:30:00+02:00", "2024-02-01 10:30:00.25Z"], "2024-02-01 08:30", False),
        (["01/02/2024", "13/02/2024"], "2024-02-01", False),
        (["1/2/24 1:05 PM", "2/13/24 12:00 AM"], "2024-01-02 13:05", False),
        (["01.02.2024", "03.02.2024"], "2024-02-01", False),
        (["01/02/2024", "03/02/2024"], "2024-01-02", True),
        (["1/5/55", "3/17/62", "4/4/71", "5/5/48"], "1955-01-05", False),
        (["5-Mar-41", "7-Jun-63"], "1941-03-05", False),
        (["1/15/05", *(f"1/15/{year}" for year in range(25, 100, 5))], "2005-01-15", False),
        (["1/15/55", "1/15/24", "1/15/34"], "2055-01-15", False),
        (["1/15/70", "1/15/24"], "1970-01-15", False),
        (["0001-01-01", "2024-01-01"], "0001-01-01", False),
        (["2010-11", "2010-12", "2011-01"], "2010-11-01", False),
        (["24-01-05", "24-02-17", "23-12-30"], "2005-01-24", True),
        (["２０２４／２／１", "2024/2/3"], "2024-02-01", False),
        (["5-Mar-24", "March 7, 2024", "1st Sept 2024"], "2024-03-05", False),
    ],
)
def test_dates(cells, first, is_doubtful):
    column = read(cells)
    days = (datetime.datetime.fromisoformat(first) - datetime.datetime(1970, 1, 1)) / datetime.timedelta(1)
    assert (column.kind, doubts(column)) == ("date", ["date_order"] * is_doubtful)
    assert column.values[0] == pytest.approx(days, abs=1e-9)
    assert not column.missing.any()


def test_the_user_settles_the_date_order_and_impossible_dates_are_reported():
    column = read(["01/02/2024", "30/02/2024", "03/02/2024"], date_order={"v": "dmy"})
    assert (column.text(0), column.unreadable) == ("2024-02-01", {1: "30/02/2024"})


def test_booleans():
    np.testing.assert_array_equal(read(["TRUE", "false", "", "True"]).values, [1, 0, NAN, 1])
    assert read(["T", "F"]).kind == "boolean"
    assert read(["yes", "no"], types={"v": "boolean"}).values.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("cells", "levels", "topics"),
    [
        (["Petrol", " petrol ", "diesel", "Petrol", "NA", "Petrol."], ("diesel", "Petrol"), []),
        (["caf\u00e9", "cafe\u0301", "cag"], ("café", "cag"), []),
        (["None", "Mild", ""], ("Mild", "None"), []),
        (["+", "-"], ("+", "-"), []),
        (["F", "F"], ("F",), []),
        (["yes", "no"], ("no", "yes"), []),
        (["4wd", "4wd", "4wd", "fwd"], ("4wd", "fwd"), []),
        (["1st", "2nd", "3rd"], ("1st", "2nd", "3rd"), []),
        (["2nd", "4th", "5th", "6th", "7th"], ("2nd", "4th", "5th", "6th", "7th"), []),
        (["2010-11", "2011-12", "2012-13"], ("2010-11", "2011-12", "2012-13"), []),
        (["1½", "2½"], ("1½", "2½"), []),
        (["4 cyl", "6 cyl"] * 20 + ["other"] * 3, ("4 cyl", "6 cyl", "other"), ["type"]),
        (["1", "2"] * 20 + ["3 or more"] * 3, ("1", "2", "3 or more"), ["type"]),
        (["DE", "NA", "FR"], ("DE", "FR", "NA"), ["missing"]),
        (["AA", "Aa", "aa"], ("aa", "Aa", "AA"), ["case"]),
        (["M", "m", "M", "F"], ("F", "M"), ["case"]),
        (["1", "2", "3", "4"] * 20 + ["1OT"] * 3, ("1", "1OT", "2", "3", "4"), ["type"]),
        (["02134", "90210"], ("02134", "90210"), ["type"]),
        (["1", "2", "3+", "3+", "1"], ("1", "2", "3+"), ["type"]),
    ],
)
def test_categories(cells, levels, topics):
    column = read(cells)
    assert (column.levels, doubts(column)) == (levels, topics)


def test_the_user_settles_categories():
    assert read(["DE", "NA"], keep_na={"v": False}).levels == ("DE",)
    assert read(["AA", "Aa", "aa"], keep_case={"v": True}).levels == ("aa", "Aa", "AA")
    assert read(["10", "9", "10"], types={"v": "category"}).codes.tolist() == [1, 0, 1]
    assert read(["02134", "90210"], types={"v": "number"}).values.tolist() == [2134, 90210]


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3"] * 9 + ["refused"] * 3,
        ["1", "2", "3"] * 9 + ["#DIV/0!"] * 3,
        ["4GB", "8GB"] * 9 + ["512MB"] * 3,
        [f"{n}.5" for n in range(10)] + ["<0.1"] * 3,
    ],
)
def test_a_repeated_stray_that_is_no_level_leaves_numbers_as_numbers(cells):
    column = read(cells)
    assert (column.kind, list(column.unreadable.values())) == ("number", cells[-3:])


def test_many_stray_words_never_make_hundreds_of_categories():
    column = read([*map(str, range(400)), *["refused"] * 500])
    assert (column.kind, len(column.unreadable)) == ("number", 500)


def test_every_one_of_many_labels_keeps_its_own_level():
    labels = [f"listing {number * 7919 % 10007:x}" + "!" * (number % 60) for number in range(10_000)] * 2
    column = read(labels)
    assert [column.levels[code] for code in column.codes] == labels


@pytest.mark.parametrize(("na", "levels"), [(b"NA", ("DE", "FR")), (b'"NA"', ("DE", "FR", "NA"))])
def test_r_writes_a_missing_label_without_quotes(na, levels):
    assert read_table(b'"g","x"\n"DE",1\n%b,2\n"FR",3\n' % na)["g"].levels == levels


def test_an_end_of_file_mark_is_no_part_of_the_last_number():
    assert read_table(b"x,y\n1,2\n3,6.2\x1a")["y"].values.tolist() == [2, 6.2]
