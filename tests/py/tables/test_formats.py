"""Stata, SPSS and Parquet files."""

import gzip
import hashlib
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf

import leverline as ll
from leverline.errors import DataError
from leverline.tables.preview import preview
from leverline.tables.sources import parquet, readstat, typed
from typed_files import FORMATS, FORMULA, REFUSED, REGIONS, N, save, save_every_arrow_type, survey


@pytest.fixture(params=FORMATS)
def path(request, tmp_path):
    return save(tmp_path, request.param)


def notes_of(column):
    return {note.topic: note for note in column.notes}


def test_the_fit_is_that_of_the_plain_values(path):
    frame = survey()
    frame["days"] = (pd.to_datetime(frame.seen) - pd.Timestamp(0)).dt.days
    theirs = smf.ols("income ~ age + C(region) + trust + days + town", frame).fit().params
    ours = ll.fit(FORMULA, ll.read_table(path))
    assert ours.n == N - 3
    assert sorted(ours.coefficients.values()) == pytest.approx(sorted(theirs), rel=1e-9)
    assert ours.table["region"].levels == tuple(REGIONS.values())


def test_bytes_and_open_files_are_known_by_their_content(path):
    for source in (path.read_bytes(), io.BytesIO(path.read_bytes())):
        table = ll.read_table(source)
        assert table["town"].text(0) == survey().town[0]
        assert table.sha256() == hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.mark.parametrize(("ending", "code"), [("dta", ".a"), ("sav", 999)])
def test_labels_and_declared_missing_values_are_kept(ending, code, tmp_path):
    table = ll.read_table(save(tmp_path, ending))
    assert table["income"].label == preview(table).columns[-1].label == "Income, in 1,000 €"
    assert table["age"].declared_missing == dict.fromkeys(REFUSED, code)
    assert f"{code} (Refused) in 2 rows" in notes_of(table["age"])["missing"].text
    assert (table["trust"].kind, table["trust"].value_labels) == ("number", {0: "No trust", 10: "Full trust"})
    assert not [note for note in table.notes_on(table.names) if note.needs_attention]
    row = survey().loc[4]
    assert table.records([4]) == [
        ["5", "", REGIONS[row.region], str(row.trust), str(row.seen), row.town, str(row.income)]
    ]


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_a_type_chooses_between_codes_and_labels(ending, tmp_path):
    table = ll.read_table(save(tmp_path, ending), types={"region": "number", "trust": "category"})
    assert table["region"].values.tolist() == survey().region.tolist()
    assert table["trust"].levels == ("No trust", *"123456789", "Full trust")


def labelled(tmp_path, values, labels):
    path = tmp_path / "one.sav"
    pyreadstat.write_sav(pd.DataFrame({"v": values}), path, variable_value_labels={"v": labels})
    return ll.read_table(path)["v"]


def test_a_labelled_non_answer_that_is_not_declared_missing_is_pointed_out(tmp_path):
    note = notes_of(labelled(tmp_path, [31, 45, 98, 52], {98: "Don't know"}))["value_labels"]
    assert (note.needs_attention, note.rows) == (True, (3,))


def test_a_scale_labelled_with_its_own_digits_stays_a_number(tmp_path):
    assert labelled(tmp_path, [0, 1, 2, 3], {0: "Left", 1: "1", 2: "2", 3: "Right"}).kind == "number"


def test_codes_that_share_a_label_stay_apart(tmp_path):
    column = labelled(tmp_path, [1, 7, 8], {1: "Yes", 7: "Other", 8: "Other"})
    assert column.levels == ("Yes", "Other (7)", "Other (8)")


def test_text_codes_take_their_labels(tmp_path):
    column = labelled(tmp_path, ["m", "f", "", "x"], {"m": "Male", "f": "Female"})
    assert [column.text(at) for at in range(4)] == ["Male", "Female", "", "x"]


@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_files_as_pandas_writes_them(version, tmp_path):
    times = pd.to_datetime(["1959-12-31 00:00", "2024-02-29 10:30"])
    frame = pd.DataFrame(
        {"td": times, "tc": times, "tm": times, "single": np.float32([0.1, 2]), "s": ["é", "b"]}
    )
    dates = {name: name for name in ("td", "tc", "tm")}
    frame.to_stata(tmp_path / "a.dta", version=version, convert_dates=dates, write_index=False)
    table = ll.read_table(tmp_path / "a.dta")
    assert table.records([0, 1]) == [
        ["1959-12-31", "1959-12-31", "-1", "0.1", "é"],
        ["2024-02-29", "2024-02-29 10:30:00", "769", "2", "b"],
    ]
    assert table["single"].values[0] == float(np.float32(0.1))
    assert "months since" in notes_of(table["tm"])["unit"].text


def test_every_arrow_type(tmp_path):
    table = ll.read_table(save_every_arrow_type(tmp_path))
    assert dict(zip(table.names[1:], table.records([1])[0][1:], strict=True)) == {
        "long": str(2**60 + 1),
        "single": "0.1",
        "flag": "FALSE",
        "money": "1.2",
        "zoned": "2024-01-31 02:00:00+09:00",
        "offset": "2024-01-30 13:30:00-03:30",
        "naive": "2001-09-10 05:33:20",
        "wait": "0.25",
        "clock": "09:30:00",
        "typed": "1,5",
        "wild": "",
        "tags": "[1]",
        "raw": "\\xff\x01",
        "nothing": "",
    }
    assert len(table.identities("long").levels) == 6
    assert (table["typed"].values[1], table["wild"].unreadable) == (1.5, {0: "inf"})
    assert len(preview(table).columns) == len(table.names)


@pytest.mark.parametrize("ending", FORMATS)
def test_a_file_read_in_pieces_is_the_same(ending, tmp_path, monkeypatch):
    path = save(tmp_path, ending, 700)
    whole = ll.read_table(path)
    records = [record for piece in whole.iter_records() for record in piece]
    monkeypatch.setattr(typed, "_CELLS_AT_A_TIME", 1)
    monkeypatch.setattr(readstat, "_CELLS_WORTH_A_CALL", 70)
    monkeypatch.setattr(readstat, "_MOST_CELLS_IN_A_CALL", 1000)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 150)
    table = ll.read_table(path)
    assert (preview(table).n_rows, preview(table).is_complete) == (200, False)
    assert table.records([699, 4, 350, 351, 4]) == [records[at] for at in (699, 4, 350, 351, 4)]
    assert [record for piece in table.iter_records() for record in piece] == records
    for ours, theirs in zip(table.load(table.names), whole.load(table.names), strict=True):
        np.testing.assert_array_equal(ours.values, theirs.values)
        assert (ours.levels, ours.declared_missing) == (theirs.levels, theirs.declared_missing)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_file_cut_short_is_refused_by_name(path, share):
    data = path.read_bytes()
    with pytest.raises(DataError, match=r"The (Stata|SPSS|Parquet) file cannot be read"):
        ll.fit(FORMULA, ll.read_table(data[: int(len(data) * share)]))


def test_a_packed_file_is_named(path):
    with pytest.raises(DataError, match=r"(Stata|SPSS|Parquet) format\. Unpack it"):
        ll.read_table(gzip.compress(path.read_bytes()))


def test_text_that_begins_like_a_signature_is_text():
    assert ll.read_table(b"PAR1,PAR2\n1,2\n3,4\n").names == ("PAR1", "PAR2")


@pytest.mark.parametrize(("ending", "name"), [("dta", "Stata"), ("sav", "SPSS"), ("parquet", "Parquet")])
def test_without_the_extra_the_error_names_the_format_and_the_extra(ending, name, tmp_path):
    code = (
        "import sys; sys.modules.update(pyreadstat=None, arro3=None); from leverline.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "check", save(tmp_path, ending), "income ~ age"]
    error = subprocess.run(command, capture_output=True, text=True).stderr
    assert name in error and 'pip install ".[formats]"' in error and "Traceback" not in error
