import csv
import datetime
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leverline as ll
from support import DATASETS, outside

X = list(range(1, 13))
Y = [2.5, 4, 7, 8, 9.5, 13, 14, 17, 17.5, 20, 23, 24]
LINE = ("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))).encode()


def with_column(cells, separator=";"):
    rows = (f"{x}{separator}{cells[x % len(cells)]}\n" for x in X)
    return ll.analyse(f"x{separator}c\n{''.join(rows)}".encode(), "x ~ 1")


def test_a_correction_gives_the_fit_of_a_corrected_file_and_leaves_the_source_alone():
    path = DATASETS / "hills.csv"
    start = ll.analyse(path, "time ~ dist + climb")
    outcome = start.decide("correct", rows=[18], column="time", value="18.65")
    mended = ll.fit("time ~ dist + climb", ll.read_table(path.read_bytes().replace(b"78.65", b"18.65")))
    assert outcome.after.coefficients == mended.coefficients
    assert outcome.before.coefficients == start.after.coefficients
    assert outcome.table["time"].values[17] == 78.65
    assert "dist goes from 6.22 to 6.35" in outcome.movement


def test_the_vehicles_filtered_as_in_r():
    rule = "0 < odometer < 250000 and 0 < price < 40000"
    outcome = ll.analyse(outside("files/vehicles_sample.csv"), "price ~ odometer", filter=rule)
    assert outcome.after.n == 7156
    assert outcome.after.coefficients["odometer"] == pytest.approx(-0.06909281, rel=1e-7)
    assert "The filter" in outcome.cautions[0]


decisions = st.tuples(
    st.sampled_from(["keep", "correct", "missing", "exclude", "set_aside"]),
    st.lists(st.integers(7, 12), min_size=1, max_size=3) | st.integers(6, 14),
    st.sampled_from("xy"),
    st.integers(7, 15),
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(decisions, max_size=6))
def test_precedence_is_that_of_going_through_the_rows_by_hand(steps):
    recorded = [{"x": x, "y": y, "out": None} for x, y in zip(X, Y, strict=True)]
    rows = [dict(row) for row in recorded]
    outcome = ll.analyse(LINE, "y ~ x")
    for action, which, column, value in steps:
        is_rule = isinstance(which, int)
        edit = {"correct": {"column": column, "value": value}, "missing": {"column": column}}.get(action, {})
        outcome = outcome.decide(action, **{"rule": f"x > {which}"} if is_rule else {"rows": which}, **edit)
        for number, row in enumerate(rows, 1):
            if (row["x"] is not None and row["x"] > which) if is_rule else number in which:
                if action == "keep":
                    row.update(recorded[number - 1])
                elif edit:
                    row.update({column: edit.get("value"), "out": row["out"] if is_rule else None})
                else:
                    row["out"] = action
    used = [row for row in rows if row["x"] is not None and row["y"] is not None and not row["out"]]
    slope, _ = np.polyfit([row["x"] for row in used], [row["y"] for row in used], 1)
    assert outcome.after.coefficients["x"] == pytest.approx(slope)
    ledger = outcome.ledger
    assert (ledger.used, sum(entry.count for entry in ledger.left_out)) == (len(used), 12 - len(used))


@pytest.mark.parametrize(
    ("cells", "value", "expected"),
    [
        (["1,5", "2,25"], "1.600", "1600"),
        (["1,5", "2,25"], "1,6", "1.6"),
        (["1,5", "2,25"], 1.234, "1.234"),
        (["1", "2"], 1.234, "1.234"),
        (["1", "2"], "0,125", "0.125"),
        (["8GB", "16GB"], "32 GB", "32"),
        (["8GB", "16GB"], "32", "32"),
        (["$1,200.50", "$3"], "($4)", "-4"),
        (["31/01/2024", "01/02/2024"], "03/04/2024", "2024-04-03"),
        (["31/01/2024", "01/02/2024"], "2024-03-04", "2024-03-04"),
        (["TRUE", "FALSE"], "no", "FALSE"),
        (["Gas", "Diesel"], " gas ", "Gas"),
        (["Gas", "Diesel"], "Electric", "Electric"),
    ],
)
def test_a_corrected_value_is_read_as_its_column_is(cells, value, expected):
    outcome = with_column(cells).decide("correct", rows=[1], column="c", value=value)
    assert outcome.after.table["c"].text(0) == expected


@pytest.mark.parametrize(
    ("cells", "value", "remedy"),
    [
        (["1,5", "2,25"], "1.5", "12,5"),
        (["1", "2"], "1,600", "thousands"),
        (["1", "2"], "", "a number"),
        (["1", "2"], "1e999", "a number"),
        (["1", "2"], float("nan"), "a number"),
        (["8GB", "16GB"], "1TB", "in GB"),
        (["2024-01-31", "2024-02-01"], "03/04/2024", "a date"),
        (["Gas", "Diesel"], "NA", "as missing"),
    ],
)
def test_a_value_that_could_be_misread_is_refused(cells, value, remedy):
    with pytest.raises(ll.AnalysisError, match=remedy):
        with_column(cells).decide("correct", rows=[1], column="c", value=value)


def test_correcting_an_unreadable_cell_brings_its_row_in_and_ends_the_warning():
    start = ll.analyse(LINE.replace(b"3,7", b"3,seven"), "y ~ x")
    outcome = start.decide("correct", rows=[3], column="y", value=7)
    assert (outcome.before.n, outcome.after.n, outcome.ledger.corrected) == (11, 12, 1)
    assert not outcome.after.notes
    undone = outcome.decide("keep", rows=[3])
    assert [(entry.kind, entry.rows) for entry in undone.ledger.left_out] == [("unreadable", (3,))]
    assert undone.result.decided.in_force() == [0, 1]


def test_only_rules_on_the_response_are_called_out():
    outcome = ll.analyse(LINE, "log(y) ~ x").decide("exclude", rule="x > 11").decide("keep", rule="y > 23")
    assert not outcome.cautions
    (caution,) = outcome.decide("set_aside", rule="x > 1 and y > 20").cautions
    assert caution.startswith("Decision 3")


def test_the_held_out_check_is_scored_on_untouched_rows_as_well_as_on_cleaned_ones():
    outcome = ll.analyse(LINE.replace(b"6,13", b"6,130"), "y ~ x").decide("exclude", rows=[6])
    rmse = {score.rows: score for score in outcome.holdout().scores if score.measure == "rmse"}
    assert rmse["kept"].after < 1 < 5 < rmse["all"].after
    with pytest.raises(ll.ModelError, match="nothing to check"):
        ll.analyse(LINE, "y ~ x").decide("keep", rows=[6]).holdout()


@pytest.mark.parametrize(("typed", "value"), [("b", "c"), ("A-typo", "b")])
def test_the_held_out_check_follows_a_correction_that_makes_or_empties_a_level(typed, value):
    cells = [(("b", 1), ("d", 5), (typed, 1 if value == "b" else 9))[i % 3] for i in range(30)]
    text = "g,x,y\n" + "".join(f"{g},{i},{y + 2 * i}\n" for i, (g, y) in enumerate(cells))
    outcome = ll.analyse(text.encode(), "y ~ g + x").decide(
        "correct", rows=range(3, 31, 3), column="g", value=value
    )
    assert max(score.after for score in outcome.holdout().scores if score.rows == "kept") < 1e-9


def test_decisions_can_mend_data_that_cannot_be_fitted_as_recorded():
    saved = ll.analyse(LINE, "y ~ 1").decide("exclude", rule="x > 1e200").analysis.to_dict()
    outcome = ll.replay(LINE + b"1e300,1\n", {**saved, "formula": "y ~ x"})
    assert (outcome.before, outcome.both_ways, outcome.after.n) == (None, None, 12)
    assert "cannot be fitted as recorded" in outcome.report()


def test_the_annotated_csv_has_the_recorded_cells_and_each_decision():
    outcome = ll.analyse(LINE, "y ~ x").decide("correct", rows=[2], column="y", value=5, reason="=1+1")
    outcome = outcome.decide("set_aside", rule="x in (2, 12)", reason="Other")
    outcome.write_annotated(file := io.StringIO(newline=""))
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    shown = [[row[key] for key in ("y", "y_final", "status", "decision", "reason")] for row in rows]
    assert shown[0] == ["2.5", "2.5", "used", "", ""]
    assert shown[1] == [
        "4",
        "5",
        "set aside",
        "Correct the value (y); Set aside as another population",
        "'=1+1; Other",
    ]


def test_a_corrected_year_cannot_land_in_another_century_than_its_column():
    outcome = ll.analyse(b"born,y\n1/15/48,1\n3/17/62,2\n4/14/71,4\n5/25/55,3\n", "y ~ born")
    with pytest.raises(ll.AnalysisError, match="2024-01-31"):
        outcome.decide("correct", rows=[1], column="born", value="1/15/46")
    later = outcome.decide("correct", rows=[1], column="born", value="1/15/72")
    assert later.after.table["born"].text(0) == "1972-01-15"


def test_a_decision_that_does_not_override_undoes_nothing():
    outcome = ll.analyse(LINE, "y ~ x").decide("correct", rows=[2], column="y", value=5)
    for action, target in [
        ("exclude", {"rows": [4]}),
        ("keep", {"rows": [2, 3, 4]}),
        ("correct", {"rows": [4], "column": "y", "value": 1}),
        ("missing", {"rule": "x < 4", "column": "y"}),
        ("set_aside", {"rule": "1 < x < 6"}),
    ]:
        outcome = outcome.decide(action, **target, overrides=False)
    outcome = ll.replay(LINE, outcome.to_json())
    left_out = {entry.kind: entry.rows for entry in outcome.ledger.left_out}
    assert left_out == {"treated_as_missing": (1,), "excluded": (4,), "set aside": (5,)}
    assert outcome.after.coefficients["x"] == pytest.approx(np.polyfit([2, 3, *X[5:]], [5, 7, *Y[5:]], 1)[0])


@pytest.mark.parametrize("rule", ["c > 125.000", "x > 1 and c in (2, 125.000)", "-125.000 < c / 2"])
def test_a_rule_refuses_a_number_that_its_column_would_read_otherwise(rule):
    with pytest.raises(ll.LeverlineError, match="Write 125000, or 125"):
        with_column(["125.000,5", "2,25"]).decide("keep", rule=rule)
    assert with_column(["125000.5", "2.25"]).decide("keep", rule=rule).after.n == 12


def test_a_saved_rule_keeps_the_meaning_that_it_had():
    saved = with_column(["200,5", "2,25"]).analysis.to_dict()
    saved["decisions"] = [{"action": "exclude", "rule": "c > 125.000"}]
    data = "x;c\n" + "".join(f"{x};{['200,5', '2,25'][x % 2]}\n" for x in X)
    assert ll.replay(data.encode(), saved).after.n == 6


@pytest.mark.parametrize(
    ("cells", "rule", "remedy"),
    [(["125000", "900"], "c > 125.000", "Write 125000"), (["1,5", "5"], "c in (1,5)", "a decimal point")],
)
def test_other_numbers_that_a_rule_could_misread_are_refused(cells, rule, remedy):
    with pytest.raises(ll.LeverlineError, match=remedy):
        with_column(cells).decide("keep", rule=rule)


def test_a_corrected_time_has_its_own_zone_until_it_is_restored():
    start = with_column(["2024-01-31T00:30:00+02:00", "2024-02-01T10:00:00+02:00"])
    outcome = start.decide("correct", rows=[1], column="c", value="2024-03-01T23:30:00-05:00")
    assert outcome.after.table["c"].text(0) == "2024-03-01 23:30:00-05:00"
    assert outcome.decide("keep", rows=[1]).after.table["c"].text(0) == "2024-02-01 10:00:00+02:00"


def test_a_long_id_can_be_corrected_to_its_neighbour():
    start = with_column(["9007199254740993001", "9007199254740993002"])
    outcome = start.decide("correct", rows=[1], column="c", value="9007199254740993003")
    assert outcome.after.table["c"].text(0) == "9007199254740993003"
    assert outcome.decide("keep", rows=[1]).after.table["c"].text(0) == "9007199254740993002"


def test_a_rule_that_picks_no_row_is_pointed_out():
    outcome = ll.analyse(DATASETS / "hills.csv", "time ~ dist").decide("exclude", rule="dist > 280")
    assert "Decision 1 has no effect: no row has dist > 280." in repr(outcome)
    assert repr(outcome.decide("exclude", rows=[7]).ledger).split()[-7:] == [
        *("35", "Excluded", "as", "erroneous", "1", "Used", "34")
    ]


def test_corrections_take_dates_and_long_integers_but_no_list():
    data = {"day": np.arange(5).astype("M8[D]"), "id": [2**60 + at for at in range(5)], "y": [1, 3, 2, 5, 4]}
    outcome = ll.analyse(data, "y ~ day")
    for day in (datetime.date(1970, 2, 1), datetime.datetime(1970, 2, 1), np.datetime64("1970-02-01")):
        assert outcome.decide("correct", rows=[2], column="day", value=day).after.table["day"].values[1] == 31
    mended = outcome.decide("correct", rows=[2], column="id", value=2**60 + 9)
    assert mended.after.table["id"].text(1) == str(2**60 + 9)
    with pytest.raises(ll.AnalysisError, match="one value"):
        outcome.decide("correct", rows=[1, 2], column="y", value=[1, 2])


def test_annotated_rows_go_to_a_path_but_never_over_the_input(tmp_path):
    (path := tmp_path / "hills.csv").write_bytes(recorded := (DATASETS / "hills.csv").read_bytes())
    outcome = ll.analyse(path, "time ~ dist")
    outcome.write_annotated(tmp_path / "rows.csv")
    assert ll.read_table(tmp_path / "rows.csv")["leverage"].values.sum() == pytest.approx(2)
    for write in (outcome.write_annotated, outcome.write_data):
        with pytest.raises(ll.AnalysisError, match="never overwritten"):
            write(path)
    assert path.read_bytes() == recorded
