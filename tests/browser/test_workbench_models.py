"""The verdict and what follows from it, on every kind of model, from lists and buttons alone."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from workbenches import Workbench, centre, refitted

import leverline as ll
from leverline.workbench.examples.catalogue import example_csv


def table(name):
    return pd.read_csv(io.BytesIO(example_csv(name)))


def choose(bench, name, first_formula):
    bench.choose((f"{name}.csv", example_csv(name)))
    expect(bench.formula).to_have_value(first_formula)
    bench.settle()


def expect_formula(bench, formula):
    expect(bench.formula).to_have_value(formula)
    bench.settle()


def finish_job(bench, name, folder, term, left_out, **model):
    """After a decision: undo, redo, reload and export, against the library on fewer rows."""
    frame, formula = table(name), bench.formula.input_value()
    whole, rest = (
        ll.fit(formula, rows, **model).coefficients[term] for rows in (frame, frame.drop(left_out))
    )
    bench.expect_coefficient(term, rest)
    expect(bench.page.locator("[data-movement]")).to_contain_text("With the decisions")
    bench.button("Undo").click()
    bench.expect_coefficient(term, whole)
    bench.button("Redo").click()
    bench.expect_coefficient(term, rest)
    bench.page.reload()
    bench.expect_coefficient(term, rest)
    expect(bench.tab("Both ways").locator("[data-consequence]").last).not_to_contain_text("Refitting")
    saved = bench.export("analysis", folder)
    assert ll.replay(example_csv(name), saved).after.coefficients[term] == pytest.approx(rest)
    assert "Checked" in bench.export("report", folder).read_text(encoding="utf-8")
    return json.loads(saved.read_bytes())


def test_a_remedy_is_one_click_and_one_undo(bench):
    bench.open_example("gems")
    bench.expect_verdict("model")
    expect(bench.main_figure).to_have_attribute("data-figure", "residuals")
    for part in (bench.main_figure.locator(".plot"), bench.next_step, bench.ranked.first, bench.inspector):
        expect(part).to_be_in_viewport()
    bench.next_step.click()
    expect_formula(bench, "log(price) ~ log(carat)")
    bench.expect_verdict("holds")
    bench.expect_coefficient("log(carat)", refitted(np.log(table("gems")), "price", "carat")[0])
    bench.button("Undo").click()
    expect_formula(bench, "price ~ carat")
    bench.expect_verdict("model")


def test_a_yes_or_no_outcome(bench, tmp_path):
    choose(bench, "vaso", "Y ~ Volume + Rate")
    expect(bench.page.locator("#ranked")).to_contain_text("Odds ratio")
    bench.select("Outcome is", "A number: least squares")
    bench.button("Use logistic regression").click()
    expect(bench.page.locator(".eyebrow")).to_contain_text("logistic regression")

    figure = bench.figure("scatter")
    x, y = centre(figure.locator('[data-dot="4"]'))
    bench.drag((x, y), (x, y + 170))
    expect(figure.locator("[data-what-if]")).to_contain_text("Y 0 instead of 1")
    expect(figure.locator('path[data-line="what-if"]')).to_be_visible()
    bench.page.keyboard.press("Escape")
    expect(bench.tab("Coefficients").locator("[data-resistant]")).to_contain_text("do not apply")
    expect(bench.tab("Proof").locator("[data-proof]")).to_contain_text("not proved")

    bench.select("Outcome is", "Yes or no: probit")
    expect(bench.page.locator(".eyebrow")).to_contain_text("probit")
    bench.exclude(18, "Checked")
    saved = finish_job(bench, "vaso", tmp_path, "Volume", [17], family="binomial", link="probit")
    assert (saved["family"], saved["link"]) == ("binomial", "probit")


def test_a_count_with_its_exposure(bench, tmp_path):
    choose(bench, "wards", "infections ~ hand_washing + patient_days")
    bench.disclose("Edit model")
    bench.select("Add an offset", "patient_days")
    expect_formula(bench, "infections ~ hand_washing + offset(log(patient_days))")
    expect(bench.page.locator("#ranked")).to_contain_text("Rate ratio")
    bench.button("Decide on row 41").click()
    bench.decide("Set aside as another population", "Checked: an outbreak")
    finish_job(bench, "wards", tmp_path, "hand_washing", [40], family="poisson")


def test_fixed_effects_and_two_way_clusters(bench, tmp_path):
    choose(bench, "shops", "sales ~ year + adverts")
    bench.disclose("Edit model")
    for factor in ("shop", "year"):
        bench.select("Absorb a factor", factor)
    expect_formula(bench, "sales ~ adverts | shop + year")
    bench.select("Cluster by", "shop")
    bench.select("Kind of errors", "Cluster jackknife")
    expect(bench.page.locator(".eyebrow")).to_contain_text("jackknife")
    bench.select("And also by", "year")
    expect(bench.page.locator(".eyebrow")).not_to_contain_text("jackknife")
    bench.settle()
    bench.exclude(58, "Checked")
    assert finish_job(bench, "shops", tmp_path, "adverts", [57])["cluster"] == ["shop", "year"]


def test_an_instrument(bench, tmp_path):
    choose(bench, "wages", "wage ~ distance + schooling + experience")
    bench.disclose("Edit model")
    bench.button("log(wage)").click()
    bench.select("Predictor to instrument", "schooling")
    bench.select("Its instrument", "distance")
    expect_formula(bench, "log(wage) ~ experience | schooling ~ distance")
    expect(bench.page.locator('[data-finding="weak_instrument"]')).to_contain_text("first-stage F")
    bench.disclose("Edit model")
    bench.button("Edit the model").click()
    bench.select("Kind of errors", "HC1 (robust)")
    expect(bench.page.locator(".eyebrow")).to_contain_text("HC1")
    row = int(bench.ranked.first.get_attribute("data-row"))
    bench.exclude(row, "Checked")
    assert finish_job(bench, "wages", tmp_path, "schooling", [row - 1])["errors"] == "hc1"


def test_a_group_is_picked_in_its_figure_and_decided_on(bench, tmp_path):
    bench.open_example("schools")
    bench.expect_verdict("groups")
    title = bench.inspector.get_by_role("heading", level=2)
    bench.tab("Groups").locator('[data-group="H"]').click()
    expect(title).to_contain_text('15 rows where school == "H"')
    bench.main_figure.scroll_into_view_if_needed()
    bench.page.mouse.click(*centre(bench.main_figure.locator('[data-dot="226"]')))
    expect(title).to_contain_text('15 rows where school == "P"')
    bench.decide("Set aside as another population", "Checked: it selects its pupils")
    saved = finish_job(bench, "schools", tmp_path, "tutoring", range(225, 240))
    assert saved["decisions"][0]["rule"] == 'school == "P"'


def test_the_outcome_predictors_and_a_whole_term_are_chosen_from_lists(bench):
    choose(bench, "duncan", "prestige ~ income + education")
    bench.select("Explain", "income")
    bench.select("Add a predictor", "type")
    bench.button("Remove education").click()
    expect_formula(bench, "income ~ type")
    bench.select("Verdict on", "type, the whole term")
    expect(bench.page.locator('[data-finding="model"]')).to_contain_text("the term type")
    expect(bench.page.locator("#ranked")).to_contain_text("p-value")
    expect(bench.tab("Proof")).to_contain_text("not a whole term")


def test_a_proof_is_tightened_and_cancelling_keeps_the_answer_and_the_decisions(bench):
    random = np.random.default_rng(2)
    simulated = pd.DataFrame(random.standard_t(4, size=(300, 6)).round(3), columns=list("xyabcd"))
    simulated["y"] += (0.6 * simulated.x).round(3)
    bench.open(("hard.csv", simulated.to_csv(index=False)), "y ~ x + a + b + c + d")
    bench.decide("Keep", "Checked")
    sentence = bench.tab("Proof").locator("[data-proof]")
    expect(sentence).to_contain_text(re.compile(r"No \d+ rows can take away"), timeout=60_000)
    first = sentence.inner_text()
    expect(bench.page.locator('[data-figure="stability"] svg').first).to_be_visible()

    bench.hold_back("prove")
    bench.button("Tighten the proof").click()
    expect(bench.page.locator(".activity")).to_contain_text("Proving")
    bench.hold_back(None)
    bench.button("Cancel").click()
    expect(bench.page.get_by_text("This answer still stands")).to_be_visible()
    expect(sentence).to_have_text(first)
    expect(bench.decisions).to_have_count(1)

    bench.button("Tighten the proof").click()
    expect(bench.button("Tightening…")).to_be_visible()
    expect(bench.button("Tightening…")).to_be_hidden(timeout=120_000)
    bounds = [int(re.search(r"\d+", text)[0]) for text in (first, sentence.inner_text())]
    assert bounds[1] >= bounds[0]


def test_dates_are_read_on_an_axis_as_dates(bench):
    days = pd.DataFrame({"day": pd.date_range("2021-01-01", periods=40, freq="MS"), "y": np.arange(40) % 7.5})
    bench.open(("days.csv", days.to_csv(index=False)), "y ~ day")
    expect(bench.figure("scatter").locator(".axes")).to_contain_text("2023")
    bench.tab("Figures")
    bench.select("One column at a time", "day")
    expect(bench.figure("histogram").locator(".axes")).to_contain_text("2023")


def test_on_a_phone_a_slip_is_mended_in_three_taps_and_a_reason(new_page, site, axe):
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True)
    bench = Workbench(page, site + "workbench.html")
    plants = table("seedlings")
    slipped = plants.assign(light=plants.light.mask(plants.index == 57, plants.light * 10).round(1))
    bench.open(("slipped.csv", slipped.to_csv(index=False)), "height ~ light")
    for part in (page.locator('[data-finding="verdict"]'), bench.next_step):
        expect(part).to_be_in_viewport(ratio=1)
    assert axe(page) == []
    bench.next_step.tap()
    bench.button("Correct the value").tap()
    expect(page.get_by_label("New value")).to_have_value(f"{plants.light[57]:g}")
    page.keyboard.type("A slipped decimal point")
    bench.button("Apply").tap()
    bench.expect_verdict("holds")
    expect(page.locator('[data-finding="verdict"]')).to_be_in_viewport()
    page.get_by_role("contentinfo").scroll_into_view_if_needed()
    expect(page.locator("[data-unexported]")).to_be_in_viewport()
    with page.expect_download():
        bench.button("Export the analysis").tap()
    expect(page.locator("[data-unexported]")).to_be_hidden()


def test_a_mistake_is_marked_in_a_formula_that_is_seen_whole(bench):
    bench.open(("y.csv", "y,😀,x\n1,2,3\n2,1,5\n4,4,4\n3,7,9\n8,2,2\n"), "y ~ x")
    bench.fit(f"y ~ `😀` + {'x + ' * 40}wieght + x")
    expect(bench.alert.locator("mark")).to_have_text("wieght")
    expect(bench.alert).to_contain_text("still those of y ~ x")
    expect(bench.formula).to_have_attribute("autocorrect", "off")
    assert bench.formula.evaluate("(field) => field.scrollHeight <= field.clientHeight")


def test_a_large_files_rows_do_not_wait_for_its_verdict(bench, tmp_path):
    x = np.arange(3000) % 50
    y = np.where(np.arange(3000) == 99, 9000, 2 * x + np.arange(3000) % 7)
    pd.DataFrame({"x": x, "y": y, "notes": "n" * 3500}).to_csv(tmp_path / "wide.csv", index=False)
    bench.choose(tmp_path / "wide.csv")
    expect(bench.page.locator(".offer")).to_be_visible()
    bench.page.evaluate("""() => new MutationObserver((_, watcher) => {
      if (!document.querySelector("[data-row]")) return;
      window.hadVerdict = !!document.querySelector("[data-finding=verdict]");
      watcher.disconnect();
    }).observe(document, { subtree: true, childList: true })""")
    bench.fit("y ~ x")
    bench.expect_top(100)
    expect(bench.page.locator('[data-finding="verdict"]')).to_be_visible()
    expect(bench.main_figure.locator("svg").first).to_be_visible()
    assert bench.page.evaluate("hadVerdict") is False


def test_a_proof_by_groups_names_them(bench):
    frame = pd.DataFrame({"x": np.arange(40) % 8, "school": np.repeat(list("abcde"), 8)})
    frame["y"] = np.where(frame["school"] == "d", 9, -1) * frame["x"] + np.arange(40) % 3
    bench.open(("schools.csv", frame.to_csv(index=False)), "y ~ x")
    panel = bench.tab("Proof")
    bench.select("Overturn x:", "its sign")
    bench.select("by removing", "groups of school")
    expect(panel).to_contain_text("Found: school d.")


def test_a_correction_offers_the_levels_of_its_column(bench):
    bench.open(("arms.csv", "y,arm\n1,drug\n2,placebo\n4,drug\n3,placebo\n9,drug\n"), "y ~ arm")
    bench.button("Correct the value", bench.inspector).click()
    bench.inspector.get_by_label("Column").select_option("arm")
    offered = bench.inspector.get_by_label("New value").evaluate(
        "(field) => [...field.list.options].map((option) => option.value)"
    )
    assert offered == ["drug", "placebo"]
