"""Stata, SPSS and Parquet files in the page."""

import subprocess
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from playwright.sync_api import expect
from workbenches import refitted

import leverline as ll
from typed_files import FORMULA, save, save_every_arrow_type


def assert_same_as_the_library(bench, file, formula, folder):
    bench.open(file, formula)
    bench.exclude(bench.ranked.first.get_attribute("data-row"))
    outcome = ll.replay(file, bench.export("analysis", folder))
    assert bench.export("report", folder).read_text(encoding="utf-8") == outcome.report()
    ours, theirs = folder / "library.csv", bench.export("csv", folder)
    assert theirs.name == f"{Path(file).stem}-annotated.csv"
    with ours.open("w", encoding="utf-8", newline="") as text:
        outcome.write_annotated(text)
    pd.testing.assert_frame_equal(pd.read_csv(theirs), pd.read_csv(ours))


@pytest.mark.parametrize("ending", ["sav", "parquet"])
def test_the_page_gives_the_analysis_of_the_library(ending, bench, tmp_path):
    assert_same_as_the_library(bench, save(tmp_path, ending), FORMULA, tmp_path)


def test_every_arrow_type(bench, tmp_path):
    assert_same_as_the_library(bench, save_every_arrow_type(tmp_path), "y ~ zoned + money", tmp_path)


def test_a_file_from_spss_itself(bench, tmp_path):
    """R ships one, with long text, text codes that are declared missing, and a date."""
    code = 'cat(system.file("files", "testdata.sav", package = "foreign"))'
    file = subprocess.run(["Rscript", "-e", code], capture_output=True, text=True).stdout
    if not file:
        pytest.skip("needs R's package foreign")
    assert_same_as_the_library(bench, file, "numeric ~ 1", tmp_path)


def test_an_uncompressed_spss_file_with_accented_names(bench, tmp_path):
    frame = pd.DataFrame(
        {"größe": [1, 2, 4, 3, 7, 5, 9], "y": [2, 1, 5, None, 6, 7, 8], "s": list("ababaxb")}
    )
    ranges = {"größe": [{"lo": 9, "hi": float("inf")}], "s": ["x"]}
    pyreadstat.write_sav(frame, tmp_path / "plain.sav", missing_ranges=ranges)
    assert_same_as_the_library(bench, tmp_path / "plain.sav", "y ~ größe", tmp_path)


@pytest.mark.parametrize(("columns", "is_counted"), [(3, True), (8, True), (13, True), (3, False)])
def test_a_compressed_spss_file_whose_rows_are_padded(columns, is_counted, bench, tmp_path):
    """As haven saves it. A program that writes as it goes leaves the count of rows unknown."""
    cells = {f"x{k}": [(row * row + k) % 11 + k % 2 / 2 for row in range(20)] for k in range(columns - 1)}
    path = tmp_path / "padded.sav"
    pyreadstat.write_sav(pd.DataFrame(cells | {"s": list("ab") * 10}), path, row_compress=True)
    if not is_counted:
        content = path.read_bytes()
        path.write_bytes(content[:80] + (-1).to_bytes(4, "little", signed=True) + content[84:])
    bench.open(path, "x1 ~ x0")
    bench.expect_ledger("read", 20)
    bench.expect_coefficient("x0", refitted(cells, "x1", "x0")[0])


@pytest.mark.parametrize(("ending", "name"), [("dta", "Stata"), ("zsav", "SPSS")])
def test_a_format_with_no_reader_here_is_named_with_the_way_in(ending, name, bench, tmp_path):
    bench.choose(save(tmp_path, ending))
    expect(bench.page.get_by_role("alert").filter(has_text=f"this {name} file")).to_contain_text(
        "Leverline's command", timeout=60_000
    )


def test_only_the_workbench_knows_of_the_parquet_reader(dist):
    (pack,) = (dist / "assets").glob("parquet-*.gzip")
    for name in ("service-worker.js", "leverline-offline.html"):
        assert pack.stem not in (dist / name).read_text(encoding="utf-8")
