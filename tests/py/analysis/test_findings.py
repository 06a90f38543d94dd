import gc
import json
import re
import weakref

import numpy as np
import pytest

import leverline as ll
from leverline.diagnostics import diagnosis
from support import CASES, DATASETS

INDEX = json.loads((CASES / "index.json").read_text())


def case(name):
    entry = next(entry for entry in INDEX if entry["name"] == name)
    return ll.fit(entry["formula"], ll.read_table(CASES / f"{name}.csv"), weights=entry.get("weights"))


def urgent(findings):
    return [finding for finding in findings.items[1:] if finding.needs_attention]


@pytest.mark.parametrize("name", [entry["name"] for entry in INDEX])
def test_every_hard_case_reads_as_sentences_for_every_coefficient(name):
    fit = case(name)
    for coefficient in fit.coefficients:
        findings = fit.findings(coefficient)
        assert [finding.kind for finding in findings][:2] == ["verdict", "model"]
        assert findings.of_kind("ledger").numbers["used"] == fit.n
        assert not re.search(r"\bnan\b|undefined|minimum|\binf\b", repr(findings), re.IGNORECASE)
        json.dumps(findings.to_dict(), allow_nan=False)
        picture = findings.verdict.figure
        assert fit.figure(picture.kind, coefficient=picture.coefficient, column=picture.column).marks


@pytest.mark.parametrize(
    ("name", "kind", "rows", "phrase"),
    [
        ("masked_cluster", "masking", [15, 16, 17, 18], "from −0.0463 to 0.500"),
        ("masked_cluster", "masking", [15, 16, 17, 18], "Their x is 40 to 43. The next largest is 14."),
        ("near_leverage_one", "placeholders", [7], "In x, 9999999999 may be a code"),
        ("missing_rows", "short_list", [12], "Its y is 15; the next largest is 10.4."),
        ("perfect_but_one", "short_list", [9], "to 0.300"),
        ("mad_zero", "short_list", [10], "from 0.731 to"),
        ("no_intercept", "short_list", [1], "changes the standard error"),
        ("dummy_trap", "dropped", [], "night is determined by day"),
        ("constant_x", "dropped", [], "x does not vary"),
    ],
)
def test_the_most_important_finding_follows_the_model(name, kind, rows, phrase):
    finding = case(name).findings()[2]
    assert (finding.kind, sorted(finding.rows), finding.needs_attention) == (kind, rows, True)
    assert phrase in finding.text


def test_a_levels_only_row_needs_attention_only_for_its_own_coefficient():
    on_slope, on_level = (case("singleton_level").findings(name).of_kind("sole_rows") for name in ("x", "gc"))
    assert "only row in level c" in on_slope.text
    assert not on_slope.needs_attention and on_level.needs_attention


def test_the_ledger_accounts_for_every_row():
    ledger = case("missing_rows").findings().of_kind("ledger")
    numbers = ledger.numbers
    assert ledger.rows.tolist() == [2, 5, 6]
    assert numbers["used"] + sum(group["count"] for group in numbers["left_out"]) == numbers["read"] == 15


@pytest.mark.parametrize(
    ("formula", "phrase"),
    [
        ("y ~ x", "The fit puts y 0.651 higher for each unit more of x"),
        ("y ~ g + x", "held fixed, the fit puts y 1.23 higher where g is b than where it is a"),
        ("y ~ x * g", "Where g is a, the fit puts y"),
        ("y ~ x + I(x^2)", "the slope where x is 0"),
        ("y ~ 0 + g", "The coefficient of ga is"),
        ("y ~ 1", "The mean of y is"),
    ],
)
def test_a_coefficient_is_read_as_a_comparison_only_where_it_is_one(formula, phrase):
    table = ll.read_table(CASES / "gvif_rare_reference.csv")
    slope = np.polyfit(table["x"].values, table["y"].values, 1)[0]
    assert phrase.replace("0.651", f"{slope:.3f}") in ll.fit(formula, table).findings(stage="quick")[1].text


def test_two_amounts_for_each_head_are_two_effects():
    rng = np.random.default_rng(0)
    data = dict(zip(("y", "cars", "pay", "people"), rng.uniform(1, 2, (4, 40)), strict=True))
    model = ll.fit("y ~ I(cars/people) + I(pay/people)", data).findings(stage="quick").of_kind("model")
    assert "for each unit more of I(cars/people)" in model.text


@pytest.mark.parametrize(
    ("formula", "truth", "phrase"),
    [
        ("log(y) ~ x", lambda x: 1.25**x, "y 25.0% higher for each unit more of x"),
        ("log10(y) ~ x", lambda x: 0.5**x, "y 50.0% lower for each unit more of x"),
        ("log(y) ~ log(x)", lambda x: x**2, "y 2.01% higher for each 1% more of x"),
        ("y ~ log2(x)", lambda x: 10 * np.log(x), "y 0.953 higher for each 10% more of x"),
        ("log(y) ~ I(1000 * x)", lambda x: 1.25**x, "y 2.26% higher for each 100 units more"),
        ("y ~ x", lambda x: (x - 4.5) ** 2 / 3, "The coefficient of x is 0."),
    ],
)
def test_logs_are_read_as_per_cent_and_rounding_as_nothing(formula, truth, phrase):
    x = np.arange(1.0, 9)
    assert phrase in ll.fit(formula, {"x": x, "y": truth(x)}).findings()[1].text


def test_a_far_row_on_the_trend_is_reported_though_its_cooks_distance_is_zero():
    generator = np.random.default_rng(2)
    x = np.linspace(1, 10, 24)
    y = 0.05 * x + generator.normal(size=24)
    y += (0.08 - np.polyfit(x, y, 1)[0]) * x
    fit = ll.fit("y ~ x", {"x": [*x, 90], "y": [*y, np.polyval(np.polyfit(x, y, 1), 90)]})
    finding = fit.findings()[2]
    assert fit.influence().cooks_distance[-1] < 1e-12
    assert (finding.kind, finding.rows.tolist()) == ("leverage", [25])
    assert "no longer significant" in finding.text


def test_a_result_near_the_line_is_no_all_clear_and_blames_no_row():
    generator = np.random.default_rng(0)
    x, noise = generator.normal(size=(2, 2000))
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    marginal = ll.fit("y ~ x", {"x": x, "y": noise + 0.055 * x}).findings()
    assert marginal.verdict.numbers["outcome"] == "fragile" and not urgent(marginal)
    assert marginal.of_kind("overturn").text.startswith("Removing")
    assert ll.fit("y ~ x", {"x": x, "y": noise + x}).findings().verdict.numbers["outcome"] == "holds"

    x[:12], noise[:12] = generator.normal(6, 0.1, (2, 12))
    fragile = ll.fit("y ~ x", {"x": x, "y": noise}).findings()
    (blame,) = urgent(fragile)
    assert fragile.verdict.numbers["outcome"] == "rows" and sorted(blame.rows) == list(range(1, 13))
    assert not len(fragile.of_kind("overturn").rows), "A row is named once"


def test_clean_data_seldom_need_attention_and_are_never_passed_on_cooks_distance_alone():
    generator, alarms = np.random.default_rng(0), []
    for n in [25, 100, 1000] * 25:
        x = generator.normal(size=(n, 2))
        y = x.sum(axis=1) * generator.choice([0, 2, 4, 10]) / n**0.5 + generator.normal(size=n)
        findings = ll.fit(x, y).findings()
        alarms.append(bool(urgent(findings)))
        assert alarms[-1] or "resistant fit" in findings.of_kind("masking").text
    assert np.mean(alarms) <= 0.05


def test_stages_merge_into_the_whole_and_name_rows_by_id():
    fit = ll.fit("time ~ dist + climb", ll.read_table(DATASETS / "hills.csv"))
    slow, quick, whole = (
        fit.findings("climb", stage=stage, id_column="race") for stage in ("slow", "quick", "all")
    )
    assert repr(slow + quick) == repr(quick + slow) == repr(whole)
    assert "7 (Bens of Jura)" in whole[2].text and not quick.of_kind("overturn")


def test_collinear_terms_are_named_and_markup_in_names_stays_text():
    generator = np.random.default_rng(0)
    x, noise, y = generator.normal(size=(3, 50))
    findings = ll.fit("y ~ .", {"y": y, "<b>": x, "twin": x + noise / 20}).findings()
    assert set(findings.of_kind("collinearity").numbers) == {"`<b>`", "twin"}
    assert "<b>" not in findings._repr_html_()


def test_a_heavy_tail_that_moves_nothing_is_no_alarm_but_a_slip_is():
    generator = np.random.default_rng(0)
    x = generator.normal(size=5000)
    tails = [x + generator.standard_t(5, size=5000) for _ in range(8)]
    found = [ll.fit("y ~ x", {"x": x, "y": y}).findings(stage="quick").of_kind("outliers") for y in tails]
    assert all(len(finding.rows) and not finding.needs_attention for finding in found)

    # Placed so that they cancel.
    y = x + generator.normal(size=5000)
    x[:12], y[:12] = 0, [10, -10] * 6
    slips = ll.fit("y ~ x", {"x": x, "y": y}).findings(stage="quick").of_kind("outliers")
    assert slips.needs_attention and abs(slips.numbers["change_in_errors"]) < 0.1
    assert slips.numbers["estimate_without"] == pytest.approx(np.polyfit(x[12:], y[12:], 1)[0])


def test_a_p_value_is_not_rounded_onto_the_level_that_it_has_crossed():
    """R gives p = 0.05045 for calls ~ year without rows 1, 18, 19 and 20."""
    phones = ll.fit("calls ~ year", ll.read_table(DATASETS / "phones.csv"), exclude=[1, 18, 19, 20])
    assert "(p = 0.0504)" in phones.findings()[1].text


def test_the_slow_stage_repeats_the_checks_only_for_another_question(monkeypatch):
    fit, calls = ll.fit("time ~ dist + climb", ll.read_table(DATASETS / "hills.csv")), []
    whole = {name: fit.findings(name).text() for name in ("dist", "climb")}
    check_model = diagnosis.check_model
    monkeypatch.setattr(diagnosis, "check_model", lambda *given: calls.append(1) or check_model(*given))
    quick = fit.findings("dist", stage="quick")
    calls.clear()
    assert (quick + fit.findings("dist", stage="slow")).text() == whole["dist"] and not calls
    quick = fit.findings("climb", stage="quick")
    fit.findings("dist", stage="quick")
    assert (quick + fit.findings("climb", stage="slow")).text() == whole["climb"]


def test_a_waiting_stage_does_not_keep_its_fit_alive():
    fit = ll.fit("time ~ dist + climb", ll.read_table(DATASETS / "hills.csv"))
    fit.findings(stage="quick")
    design = weakref.ref(fit.result.design)
    del fit
    gc.collect()
    assert design() is None
