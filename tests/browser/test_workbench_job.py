"""From a file as it was saved to a report that the command replays."""

import csv
import gzip
import json
import os
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect
from workbenches import HILLS, numbered, read_number, refitted

from support import ROOT, outside

MARKUP = '<img src=x onerror="window.ran=1">'


def python(*arguments, folder=None):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "py")}
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=environment, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_replays(bench, file, folder, name, expected):
    analysis, report = bench.export("analysis", folder), bench.export("report", folder)
    printed = python("-m", "leverline", "report", file, analysis, "--json", "-o", folder / "again.html")
    coefficients = {line["name"]: line["coefficient"] for line in json.loads(printed)["coefficients"]}
    assert coefficients[name] == pytest.approx(expected, rel=1e-9)
    assert (folder / "again.html").read_text(encoding="utf-8") == report.read_text(encoding="utf-8")


def test_the_toyota_typo_is_found_corrected_kept_and_replayed(bench, tmp_path):
    file = outside("files/ToyotaCorolla.csv")
    cars = numbered(file)
    cars.loc[81, "CC"] = 1600
    expected = refitted(cars, "Price", "Age_08_04", "KM", "CC")[2]
    bench.open(file, "Price ~ Age_08_04 + KM + CC")
    bench.expect_picked(81)
    expect(bench.inspector).to_contain_text("16000the largest; the next is 2000")
    expect(bench.inspector).to_contain_text(cars.loc[81, "Model"])

    bench.decide("Correct the value", "The model is a 1.6", value="1600")
    expect(bench.decisions).to_contain_text(["Correct CC to 1600 in row 81"])
    bench.tab("Both ways")
    expect(bench.page.locator('[data-consequence="both_ways"]')).to_contain_text("0.5910")
    expect(bench.page.locator('[data-consequence="holdout"]')).to_contain_text("random splits, cleaning")

    bench.page.reload()
    bench.expect_coefficient("CC", expected)
    expect(bench.decisions).to_contain_text(["The model is a 1.6"])
    assert_replays(bench, file, tmp_path, "CC", expected)


def test_the_whole_job_on_an_example(bench, tmp_path):
    races = numbered(HILLS)
    races.loc[18, "time"] = 18.65
    expected = refitted(races.drop(7), "time", "dist", "climb")[0]
    bench.open_example("hills")
    bench.expect_picked(7)
    expect(bench.inspector).to_contain_text("Bens of Jura")
    bench.decide("Set aside as another population", "A mountain race")
    bench.pick(18)
    bench.decide("Correct the value", "An hour too many", column="time", value="18.65")
    bench.expect_ledger("used", 34)
    bench.expect_ledger("corrected", 1)
    bench.expect_coefficient("dist", expected)

    data = bench.save(bench.tab("Export").get_by_role("button", name="hills.csv"), tmp_path)
    assert data.read_bytes() == HILLS.read_bytes()
    assert_replays(bench, data, tmp_path, "dist", expected)
    annotated = pd.read_csv(bench.export("csv", tmp_path))
    assert annotated.loc[17, ["time", "reason"]].tolist() == [78.65, "An hour too many"]
    assert "dist" in python(bench.export("python", tmp_path), folder=tmp_path)
    assert "18.65" in bench.export("r", tmp_path).read_text(encoding="utf-8")
    assert "another population" in bench.export("methods", tmp_path).read_text(encoding="utf-8")
    assert (
        f"{expected:.3f}"
        in zipfile.ZipFile(bench.export("word", tmp_path)).read("word/document.xml").decode()
    )
    assert bench.export("citation", tmp_path).name == "CITATION.cff"
    figure = bench.figure("leverage")
    assert "Standardized residual" in bench.save(bench.button("Save SVG", figure), tmp_path).read_text(
        "utf-8"
    )
    assert bench.save(bench.button("Save PNG", figure), tmp_path).read_bytes().startswith(b"\x89PNG")


MARGIN = "`2017-2018 Dem Margin Improvement Over Partisan Lean`"
INCOME = "`Median Household Income`"
LAPTOPS = "Price_euros ~ Ram + Weight + Inches + TypeName"


@pytest.mark.parametrize(
    ("name", "formula", "n", "term", "slope", "row", "distance"),
    [
        ("Auto.csv", "mpg ~ horsepower", 392, "horsepower", -0.1578447, 117, 0.10045),
        ("ToyotaCorolla.csv", "Price ~ Age_08_04 + KM + CC", 1436, "Age_08_04", -151.4315, 81, 101.7),
        ("GLB.Ts+dSST.csv", "`J-D` ~ Year", 143, "Year", 0.007751157, 137, 0.078674),
        ("special-elections.csv", f"{MARGIN} ~ {INCOME}", 198, INCOME, -0.0001487382, 63, 0.078222),
        ("laptop_price.csv", LAPTOPS, 1303, "Ram", 86.2623, 1067, 0.41272),
        ("vehicles_sample.csv", "price ~ odometer", 8000, "odometer", 0.05283361, 5506, 0.88297),
    ],
)
def test_real_files_give_rs_results(bench, name, formula, n, term, slope, row, distance):
    bench.open(outside(f"files/{name}"), formula)
    bench.expect_ledger("used", n)
    bench.expect_coefficient(term, slope)
    if name == "laptop_price.csv":
        cells = bench.page.locator("[data-coefficients] tr", has_text="TypeNameGaming").get_by_role("cell")
        assert cells.all_inner_texts()[-3:] == ["3.78", "5", "1.14"]
    by_cook = bench.tab("All rows").locator("[data-listed]").first
    expect(by_cook).to_have_attribute("data-listed", str(row))
    assert read_number(by_cook.get_by_role("cell").first.inner_text()) == pytest.approx(distance, rel=5e-3)


def test_a_filter_on_the_response_is_applied_and_called_out(bench):
    bench.open(outside("files/vehicles_sample.csv"), "price ~ odometer")
    expect(bench.page.locator('[data-finding="placeholders"]')).to_contain_text("123456789")
    bench.disclose("Edit model")
    bench.enter("Use only rows where", "0 < odometer < 250000 and 0 < price < 40000")
    bench.expect_ledger("used", 7156)
    bench.expect_ledger("filtered", 844)
    bench.expect_coefficient("odometer", -0.06909281)
    expect(bench.page.locator('[data-finding="caution"]')).to_contain_text("filters on the response")


def test_an_ambiguous_number_format_is_told_and_can_be_changed(bench):
    file = outside("files/Consumo_cerveja.csv")
    beer = pd.read_csv(file, dtype=str).dropna()
    plain = {"x": beer.iloc[:, 3].str.replace(",", ".").astype(float), "y": beer.iloc[:, -1].astype(float)}
    slope, term = refitted(plain, "y", "x")[0], "`Temperatura Maxima (C)`"
    bench.open(file, f"`Consumo de cerveja (litros)` ~ {term}")
    choice = bench.page.locator('[data-finding="reading"]').get_by_role("combobox")
    for label, scale in (("Decimal comma: 1.234,5", 1000), ("Decimal point: 1,234.5", 1)):
        choice.select_option(label=label)
        bench.expect_coefficient(term, scale * slope)
        choice = bench.page.get_by_label("Decimal of Consumo").first
        if not choice.count():
            bench.disclose("How it was read")


def test_a_model_is_built_by_clicking(bench):
    bench.choose(HILLS)
    expect(bench.formula).to_have_value("time ~ dist + climb")
    bench.settle()
    bench.disclose("Columns")
    for name in ("Predictor: climb", "Log: dist", "Log: time"):
        bench.button(name).click()
    expect(bench.formula).to_have_value("log(time) ~ log(dist)")
    expect(bench.button("Log: time")).to_have_attribute("aria-pressed", "true")
    bench.button("Outcome: climb").click()
    bench.button("Log: dist").click()
    expect(bench.formula).to_have_value("climb ~ dist")
    bench.disclose("Edit model")
    bench.page.get_by_label("Weights").select_option("time")
    races = numbered(HILLS)
    bench.expect_coefficient(
        "dist", refitted(races.loc[races.index.repeat(round(races.time * 1000))], "climb", "dist")[0]
    )


def test_the_preview_counts_missing_cells_beyond_the_start_of_the_file(bench):
    lines = [f"{row},{'NA' if row > 19_990 else row % 7},some text to take up room" for row in range(20_000)]
    bench.open(("long.csv", "\n".join(["x,y,note", *lines])), "y ~ x")
    bench.disclose("Columns")
    line = bench.page.locator(".columns tbody tr").nth(1)
    expect(line.locator(".numeric")).to_have_text(["9", "7"])


def test_each_sheet_keeps_its_own_decisions(bench, tmp_path):
    book = openpyxl.Workbook()
    for sheet, wild in ((book.active, 3), (book.create_sheet("Second"), 9)):
        for line in [["x", "y"], *([x, 90 if x == wild else x + x % 3] for x in range(1, 13))]:
            sheet.append(line)
    book.save(tmp_path / "book.xlsx")
    bench.open(tmp_path / "book.xlsx", "y ~ x")
    bench.exclude(3)
    for sheet, used, decisions in (("Second", 12, 0), ("Sheet", 11, 1)):
        bench.disclose("How it was read")
        bench.page.locator(".guesses").get_by_label("Sheet").select_option(label=sheet)
        bench.expect_ledger("used", used)
        expect(bench.decisions).to_have_count(decisions)


def test_cells_can_be_pasted_and_files_dropped(bench):
    bench.button("Paste cells").click()
    bench.page.get_by_role("dialog").get_by_role("textbox").fill(
        "dose\tgain\n1\t2,5\n2\t4\n3\t6,5\n4\t8\n5\t1\n"
    )
    bench.button("Use these cells").click()
    bench.expect_top(5)
    expect(bench.formula).to_have_value("gain ~ dose")
    bench.page.evaluate(
        """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "dropped.csv"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        HILLS.read_text(),
    )
    bench.expect_picked(7)


def test_markup_stays_text(bench, tmp_path):
    name = MARKUP.replace('"', "") + ".csv"
    with (tmp_path / name).open("w", newline="") as file:
        rows = [[f"=1+{x}{MARKUP}", x, 50 if x == 12 else x % 3] for x in range(1, 13)]
        csv.writer(file).writerows([["<b>id</b>", MARKUP, "y"], *rows])
    bench.open(tmp_path / name, f"y ~ `{MARKUP}`")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text(name)
    expect(bench.inspector).to_contain_text(f"=1+12{MARKUP}")
    bench.exclude(12, MARKUP)
    expect(bench.decisions).to_contain_text([MARKUP])
    bench.figure("scatter")
    bench.disclose("Columns")
    assert bench.page.locator("img, b").count() == 0
    assert pd.read_csv(bench.export("csv", tmp_path))["<b>id</b>"].str.startswith("'=").all()

    report = bench.page.context.new_page()
    report.goto(bench.export("report", tmp_path).as_uri())
    expect(report.locator("body")).to_contain_text(MARKUP)
    assert report.locator("img").count() == 0
    report.close()


LONG = b"x,y\n" + b"".join(b"%d,%d\n" % (row, row * row % 1009) for row in range(60_000))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", b"", "The file is empty"),
        ("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20, "not a table"),
        ("cut.csv.gz", gzip.compress(LONG)[:9_000], "cut short"),
        ("cut.csv", LONG + b'1,"never closed\n2,3\n', "quote"),
        ("cut.json", b'{"format": "leverline-analysis", "ver', "cut short"),
        ("huge.csv", None, "limit on file size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_import_is_explained_and_leaves_the_work_as_it_was(bench, tmp_path, name, content, message):
    bench.open(HILLS, "time ~ climb")
    bench.exclude(7)
    with (tmp_path / name).open("wb") as file:
        file.truncate(9 * 10**9) if content is None else file.write(content)
    bench.choose(tmp_path / name)
    expect(bench.alert).to_contain_text(f"Could not open {name}")
    (tmp_path / name).unlink()
    expect(bench.alert).to_contain_text(message)
    bench.settle()
    expect(bench.formula).to_have_value("time ~ climb")
    bench.exclude(18)
    bench.expect_ledger("used", 33)


def test_a_mistaken_formula_is_underlined_and_can_be_mended(bench):
    bench.open(HILLS, "time ~ dist")
    bench.fit("time ~ climbb")
    expect(bench.alert).to_contain_text("Did you mean")
    expect(bench.alert.locator("mark")).to_have_text("climbb")
    expect(bench.formula).to_have_value("time ~ climbb")
    expect(bench.alert).to_contain_text("still those of time ~ dist")
    bench.expect_top(11)
    bench.fit("time ~ climb")
    bench.expect_coefficient("climb", refitted(numbered(HILLS), "time", "climb")[0])
    expect(bench.alert).to_have_count(0)


def test_one_decision_deals_with_all_the_placeholders_of_a_column(bench):
    x = [{3: 9999, 8: -999, 20: 9999}.get(row, row) for row in range(1, 41)]
    table = pd.DataFrame({"x": x, "y": [row + row % 5 for row in range(1, 41)]})
    bench.open(("codes.csv", table.to_csv(index=False)), "y ~ x")
    bench.button("Decide on those in x").click()
    title = bench.inspector.get_by_role("heading", level=2)
    expect(title).to_contain_text("3 rows where x in (-999, 9999)")
    bench.decide("Treat as missing", "Codes for unknown")
    bench.expect_coefficient("x", refitted(table[table.x.between(1, 40)], "y", "x")[0])
    expect(title).to_contain_text("No rows left")


def test_a_finding_stops_asking_for_attention_once_its_rows_are_kept(bench):
    bench.open(HILLS, "time ~ dist + climb")
    finding = bench.page.get_by_role("region", name="Next step")
    expect(finding).to_contain_text("Needs attention")
    bench.next_step.click()
    expect(bench.button("Keep")).to_be_focused()
    bench.decide("Keep", "Checked against the race records")
    expect(finding).to_contain_text("Examined and kept")
    expect(finding).not_to_contain_text("Needs attention")
    expect(bench.next_step).to_have_text("Report and export")


def test_a_threshold_is_changed_reported_and_restored(bench, tmp_path):
    """In R, 3 of the hills have a Cook's distance above 4/35, and 2 above 8/35."""
    bench.open(HILLS, "time ~ dist + climb")
    line, flags = (bench.page.locator(f"[data-{it}]") for it in ("threshold=cook_per_n", "finding=flags"))

    def set_to(text):
        if not line.count():
            bench.tab("Coefficients").get_by_text("Thresholds, beside").click()
        line.get_by_role("spinbutton").fill(text)
        line.get_by_role("spinbutton").press("Enter")

    set_to("8")
    expect(line.get_by_role("cell").nth(1)).to_have_text("2")
    bench.tab("Findings")
    expect(flags).to_contain_text("above 8/n” flags 2 rows")
    set_to("-1")
    assert json.loads(bench.export("analysis", tmp_path).read_bytes())["thresholds"] == {"cook_per_n": 8}
    assert "threshold: Cook" in bench.export("report", tmp_path).read_text(encoding="utf-8")
    set_to("")
    expect(line.get_by_role("spinbutton")).to_have_value("4")
    bench.tab("Findings")
    expect(flags).to_contain_text("above 4/n” flags 3 rows")


def test_numbers_stay_whole_and_tables_fit_their_column(bench):
    bench.open(outside("files/vehicles_sample.csv"), "price ~ odometer + year + fuel")
    bench.tab("All rows")
    bench.enter("Search", "row 7638")
    bench.page.locator('[data-listed="7638"]').click()
    measures = bench.inspector.locator(".row-measures dd")
    expect(measures.first).to_have_text("1.13×10⁻⁵")
    assert len({measure.bounding_box()["height"] for measure in measures.all()}) == 1
    resistant = bench.tab("Coefficients").locator("[data-resistant]")
    resistant.scroll_into_view_if_needed()
    expect(resistant.get_by_role("columnheader", name="RANSAC")).to_be_visible(timeout=60_000)
    assert resistant.locator(".table-scroll").evaluate("(box) => box.scrollWidth <= box.clientWidth")
