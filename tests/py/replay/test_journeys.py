"""Every sample of the reader goes through every later stage, and released analyses of them still open."""

import json

import pytest
from tests.py.tables import test_layouts

import leverline as ll
from leverline.browser.dispatch import dispatch
from support import CASES, DATASETS, ROOT

FAULTS, REREAD = ROOT / "tests/faults", ROOT / "tests/stored/reread"
TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".gz", ".zip"}
SAMPLES = {
    **{
        f"{path.parent.name}/{path.name}": path for path in sorted(FAULTS.rglob("*")) if path.suffix in TABLES
    },
    **{path.name: path for path in sorted(CASES.rglob("*")) if path.suffix in TABLES - {".csv"}},
    **test_layouts.QUIET,
    "average row": (DATASETS / "hills.csv").read_text() + "Average,7.53,1815.31,57.88\n",
}


def call(entry_point, path, **arguments):
    text, parts = dispatch(f"workbench.{entry_point}", json.dumps({"path": str(path), **arguments}))
    reply = json.loads(text)
    if "error" in reply:
        assert reply["error"]["kind"] == "user", reply["error"]["details"]["traceback"]
        raise ll.LeverlineError(reply["error"]["message"])
    return reply["value"] if parts is None else b"".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_goes_through_every_stage(name, tmp_path):
    content = SAMPLES[name]
    content = content.read_bytes() if hasattr(content, "read_bytes") else content
    path = tmp_path / "sample"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        seen = call("look", path, reading={})
        analysis = {
            "format": "leverline-analysis",
            "version": 2,
            "decisions": [],
            "id_column": seen["id_column"],
        }
        analysis["formula"] = seen["formula"]
        analysis["family"] = seen["families"].get(seen["formula"].partition(" ~")[0], "gaussian")
        first = call("analyse", path, analysis=analysis)
    except ll.LeverlineError as refusal:
        assert name.startswith(("faults/", "reading/")) and "." in str(refusal)
        return
    row = first["ranked"][0]["row"]
    picks = [pick["selection"] for finding in first["verdict"]["others"] for pick in finding["picks"]]
    for pick in [{"rows": [row]}, *picks]:
        count = call("inspect", path, analysis=analysis, pick=pick)["count"]
        assert count == len(set(pick["rows"])) if "rows" in pick else count > 0
    assert call("figure", path, analysis=analysis, **first["verdict"]["opening"]["picture"])["figure"][
        "marks"
    ]
    choice = {"action": "exclude", "rows": [row], "reason": "Checked"}
    analysis["decisions"] = call("decide", path, analysis=analysis, choices=[choice])
    assert call("analyse", path, analysis=analysis)["ledger"]["used"] == first["ledger"]["used"] - 1
    listing = {"search": "", "key": "row", "is_descending": True, "number": 0, "only_picked": False}
    last = call("page", path, analysis=analysis, pick={"rows": []}, **listing)["lines"][0]
    assert last["row"] == first["ledger"]["read"]
    exports = {
        kind: call("export", path, analysis=analysis, kind=kind, sha256=None)
        for kind in ("report", "csv", "analysis")
    }
    assert all(b"Checked" in exported for exported in exports.values())
    assert call("carry_over", path, analysis=analysis, name="again")["analysis"]["decisions"][0]["rows"] == [
        row
    ]
    assert ll.replay(path, exports["analysis"]).after.n == first["ledger"]["used"] - 1


@pytest.mark.parametrize(
    ("name", "cells", "is_changed"),
    [
        ("two_headers.csv", ["C"], True),
        ("two_headers.xlsx", ["R4"], True),
        ("world_total.csv", ["c4"], True),
        ("starred_row.csv", ["C"], True),
        ("shops_old.csv", ["S5"], True),
        ("merged_years.xlsx", ["n5"], True),
        ("stacked_tables.csv", ["202006", "2021"], True),
        ("eurostat_years.tsv", ["IDX,BL"], True),
        ("unnamed_last_column.tsv", ["S6"], False),
        ("letter_codes.csv", ["9A"], True),
    ],
)
def test_a_released_analysis_keeps_its_records_where_the_file_is_now_read_otherwise(name, cells, is_changed):
    """The analyses were saved by 0.1.0, and `cells` are from the records that it excluded."""
    path = REREAD / name if (REREAD / name).exists() else FAULTS / name
    outcome = ll.replay(path, REREAD / f"{name}.json")
    records = outcome.table.records(outcome.result.decided.rows_with("exclude").nonzero()[0])
    assert all(cell in map(str.strip, record) for cell, record in zip(cells, records, strict=True))
    assert "read the file differently" in outcome.report() or not is_changed
    assert ll.replay(path, outcome.to_json()).after.coefficients == outcome.after.coefficients


def test_search_finds_a_corrected_value_and_a_blank_reason_is_refused():
    path = DATASETS / "hills.csv"
    analysis = (
        ll.analyse(path, "time ~ dist")
        .decide("correct", rows=[18], column="time", value="18.659")
        .analysis.to_dict()
    )
    listing = {"key": "row", "is_descending": False, "number": 0, "only_picked": False, "pick": {"rows": []}}
    for search in ("18.659", "78.65"):
        assert [
            line["row"] for line in call("page", path, analysis=analysis, search=search, **listing)["lines"]
        ] == [18]
    with pytest.raises(ll.LeverlineError, match="reason is blank"):
        call(
            "decide",
            path,
            analysis=analysis,
            choices=[{"action": "keep", "rows": [1], "reason": " \u200b\t"}],
        )


@pytest.mark.parametrize(
    ("name", "told"), [("null_marker_level.csv", "#NULL!"), ("censored_majority.csv", "'<2'")]
)
def test_a_released_analysis_tells_of_cells_that_are_now_read_otherwise(name, told):
    (change,) = ll.replay(FAULTS / name, REREAD / f"{name}.json").reading_changes
    assert told in change
