"""What a coefficient is said to mean, and which fault is said to come first. The data are simulated."""

import math

import numpy as np
import pytest

import leverline as ll
from support import DATASETS


def urgent(findings):
    return [finding.kind for finding in findings.items[1:] if finding.needs_attention]


@pytest.fixture(scope="module")
def trial():
    generator = np.random.default_rng(0)
    arm, sex = generator.choice(["a", "b", "c"], 900), generator.choice(["f", "m"], 900)
    age, dose, noise = generator.uniform(40, 80, 900), generator.normal(size=900), generator.normal(size=900)
    y = (arm == "c") + dose * (age - 30) / 30 + noise
    columns = {"arm": arm, "sex": sex, "age": age, "agesq": np.float32(age * age / 100), "dose": dose}
    return columns | {"y": y, "cured": y > 0.5, "share": generator.uniform(size=900)}


@pytest.mark.parametrize(
    ("formula", "name", "phrase"),
    [
        ("y ~ dose * sex", "dose", "Where sex is f, the fit puts y"),
        ("y ~ dose * sex", "sexm", "Where dose is 0, the fit puts y"),
        ("y ~ dose * sex * arm", "dose", "Where sex is f and arm is a, the fit"),
        ("y ~ dose * C(sex, Sum)", "dose", "averaged over its levels"),
        ("y ~ sex * dose", "sexm:dose", "the effect of dose changes where sex is m rather than f"),
        ("y ~ dose * age", "dose:age", "the effect of dose changes for each unit more of age"),
        ("y ~ arm * sex", "armc:sexm", "the effect of arm being c changes where sex is m rather than f"),
        ("y ~ dose:sex", "dose:sexm", "one part of an effect that several terms share"),
        ("y ~ age + agesq", "age", "the slope where age is 0"),
        ("y ~ age + agesq", "agesq", "one part of an effect that several terms share"),
        ("y ~ age + log(age)", "age", "one part of an effect that several terms share"),
        ("y ~ share", "share", "for each 0.1 more of share"),
    ],
)
def test_a_coefficient_is_read_where_it_holds(trial, formula, name, phrase):
    assert phrase in ll.fit(formula, trial).findings(name).of_kind("model").headline


def test_a_ratio_compares_one_level_with_another_in_english(trial):
    headline = ll.fit("cured ~ sex", trial, family="binomial").findings().of_kind("model").headline
    assert headline.endswith("where sex is m rather than f.")


@pytest.mark.parametrize(
    ("formula", "centred", "options"),
    [
        ("y ~ dose * age", "y ~ dose * older", {}),
        ("y ~ dose * age * sex", "y ~ dose * older * sex", {"errors": "hc3"}),
        ("cured ~ dose * age", "cured ~ dose * older", {"family": "binomial"}),
        ("y ~ age + agesq + dose", "y ~ older + I(older^2) + dose", {}),
    ],
)
def test_an_effect_beyond_the_data_is_given_at_the_median_too(trial, formula, centred, options):
    findings = ll.fit(formula, trial, **options).findings()
    refit = ll.fit(centred, trial | {"older": trial["age"] - np.median(trial["age"])}, **options)
    numbers, name = findings.of_kind("model").numbers, list(refit.coefficients)[1]
    assert numbers["at_median"] == pytest.approx(refit.coefficients[name], rel=1e-3)
    assert numbers["p_at_median"] == pytest.approx(refit.p_values[name], rel=1e-2, abs=1e-12)
    assert "where age is 0, beyond the data" in findings.verdict.headline


def test_a_trial_is_not_called_null_for_its_first_arm(trial):
    fit = ll.fit("y ~ arm", trial)
    assert fit.p_values["armb"] > 0.05 and "arm matters as a whole" in fit.findings().verdict.headline
    assert fit.findings().of_kind("model").numbers["p_of_term"] == pytest.approx(fit.f_test.p_value)
    assert "as a whole" not in fit.findings("armb").verdict.headline


@pytest.mark.parametrize(
    ("formula", "passed", "unchecked"),
    [
        ("y ~ arm", [], []),
        ("y ~ arm + age + I(age^2)", [], ["age", "I(age^2)"]),
        ("y ~ share + age + agesq", ["curve"], ["age", "agesq"]),
        ("y ~ I(dose/age) + I(share/age)", ["curve"], []),
    ],
)
def test_no_curve_is_said_only_of_what_was_checked(trial, formula, passed, unchecked):
    y = np.random.default_rng(1).normal(size=900)
    numbers = ll.fit(formula, trial | {"y": y}).findings().of_kind("checks").numbers
    assert numbers == {"passed": [*passed, "skew", "unequal variance"], "unchecked": unchecked}


def test_separation_in_a_control_leaves_the_result_to_be_judged(trial):
    site = np.where(trial["cured"] & (np.arange(900) < 8), "tiny", np.where(trial["share"] < 0.5, "p", "q"))
    fit = ll.fit("cured ~ dose + site", trial | {"site": site}, family="binomial")
    findings = fit.findings()
    assert urgent(findings) == ["separation"] and findings.verdict.numbers["outcome"] == "holds"
    assert findings.of_kind("checks") and findings.of_kind("short_list")
    assert fit.findings("sitetiny").verdict.numbers["cause"] == "separation"


def test_the_only_events_in_a_level_of_a_control_are_not_blamed(trial):
    rare = np.arange(900) < 60
    cured = np.where(rare, np.arange(900) < 2, trial["cured"])
    columns = trial | {"rare": rare * 1.0, "cured": cured}
    assert not urgent(ll.fit("cured ~ dose + rare", columns, family="binomial").findings())


@pytest.fixture(scope="module")
def counties():
    generator = np.random.default_rng(0)
    people, x = np.exp(generator.normal(9, 1, 300)).round(), generator.normal(size=300)
    return {"people": people, "x": x, "cases": generator.poisson(people * np.exp(x / 5 - 6))}


@pytest.mark.parametrize("term", ["people", "scale(people)", "I(people/1000)"])
def test_an_exposure_on_the_wrong_scale_is_a_curve_and_no_fault_of_the_largest_row(counties, term):
    findings = ll.fit(f"cases ~ x + {term}", counties, family="poisson").findings()
    assert urgent(findings) == ["curvature"] and "offset(log(people))" in findings.of_kind("curvature").text
    assert findings.verdict.remedies[0].changes == {"formula": "cases ~ x + log(people)"}


def test_an_exposure_that_was_left_out_is_found_in_the_table(counties):
    remedy = ll.fit("cases ~ x", counties, family="poisson").findings().verdict.remedies[0]
    mended = ll.fit("cases ~ x + offset(log(people))", counties, family="poisson")
    assert remedy.changes == {"formula": mended.formula} and not urgent(mended.findings())
    assert remedy.estimate == pytest.approx(mended.coefficients["x"])
    # A column that restates the count is no exposure.
    restated = {"x": counties["x"], "cases": counties["cases"], "cost": 20.0 * counties["cases"] + 1}
    assert ll.fit("cases ~ x", restated, family="poisson").findings().verdict.remedies[0].changes == {
        "family": "quasipoisson"
    }


@pytest.mark.parametrize("absorbed", ["", "| firm "])
@pytest.mark.parametrize(
    ("truth", "mended"),
    [
        (lambda w, x, u: w + x + u, None),
        (lambda w, x, u: w * w + x + u, "y ~ w + I(w^2) {}| x ~ z"),
        (lambda w, x, u: w + x * x + u, "y ~ w {}| x + I(x^2) ~ z + I(z^2)"),
        (lambda w, x, u: np.exp((w + x + u) / 3), "log(y) ~ w {}| x ~ z"),
    ],
)
def test_an_instrumented_model_is_checked_and_mended_in_both_stages(truth, mended, absorbed):
    w, z, u, v = np.random.default_rng(0).normal(size=(4, 1500))
    x = z + (u + v) / 3
    columns = {"w": w, "z": z, "x": x, "y": truth(w, x, u), "firm": np.arange(1500) % 10}
    findings = ll.fit(f"y ~ w {absorbed}| x ~ z", columns).findings()
    formulas = [remedy.changes.get("formula") for remedy in findings.verdict.remedies[:1]]
    assert formulas == ([mended.format(absorbed)] if mended else [])


@pytest.mark.parametrize("errors", ["classical", "hc3"])
def test_a_panel_whose_errors_persist_is_told_to_cluster(errors):
    generator, formula = np.random.default_rng(0), "y ~ x | firm + year"
    firm, year = np.divmod(np.arange(800), 20)
    x, drift = generator.normal(size=(2, 40, 20)).cumsum(axis=2).reshape(2, 800)
    columns = {"firm": firm, "year": year, "x": x, "y": x + drift}
    findings = ll.fit(formula, columns, errors=errors).findings()
    (remedy,) = findings.verdict.remedies
    assert urgent(findings) == ["correlated_errors"] and remedy.changes["cluster"] == "firm"
    assert remedy.std_error == pytest.approx(ll.fit(formula, columns, **remedy.changes).std_errors["x"])
    fresh = columns | {"y": x + generator.normal(size=800)}
    assert not urgent(ll.fit(formula, fresh, errors=errors).findings())


def test_a_curve_in_a_control_that_changes_nothing_leaves_the_conclusion_standing():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 500))
    fit = ll.fit("y ~ x + z", {"x": x, "z": z, "y": x + 0.4 * z * z + noise})
    assert fit.findings().verdict.headline.startswith("The conclusion stands")
    assert fit.findings("z").verdict.headline.startswith("The model is the trouble")


@pytest.mark.parametrize(("t", "phrase"), [(2.2, "near the line"), (3.0, "is fragile"), (5.0, "holds")])
def test_only_a_p_value_near_the_line_is_said_to_be(t, phrase):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    findings = ll.fit("y ~ x", {"x": x, "y": x * t / math.sqrt(20_000) + noise}).findings()
    assert findings.of_kind("overturn").numbers["size"] < 200 and phrase in findings.verdict.headline


def test_a_ceiling_in_the_response_does_not_lead():
    x, noise = np.random.default_rng(0).normal(size=(2, 4000))
    findings = ll.fit("y ~ x", {"x": x, "y": np.minimum(2.7 + 0.4 * x + 0.5 * noise, 4).round(2)}).findings()
    assert "limit" in findings.of_kind("placeholders").text and findings.verdict.numbers["outcome"] == "holds"


def test_two_gross_rows_are_named_without_the_next_and_with_the_coefficient_that_they_decide():
    verdict = ll.fit("time ~ dist + climb", ll.read_table(DATASETS / "hills.csv")).findings().verdict
    assert verdict.headline == "The coefficient of climb rests on rows 7 and 18."


@pytest.mark.parametrize(("is_gradual", "cause"), [(True, "curvature"), (False, "rows")])
def test_rows_that_bend_away_at_one_end_are_a_curve_but_a_step_there_is_not(is_gradual, cause):
    x = np.concatenate([np.linspace(0, 3, 12), np.linspace(3.3, 10, 140)])
    away = np.maximum(3.3 - x, 0) * 0.8 + 0.6 * (x < 3.3) if is_gradual else 2.0 * (x < 3.3)
    y = x + away + np.random.default_rng(0).normal(0, 0.1, 152) - 5
    numbers = ll.fit("y ~ x", {"x": x, "y": y}).findings().verdict.numbers
    assert cause in (numbers["cause"], numbers["outcome"])


def test_no_effect_among_near_copies_is_not_taken_for_none():
    x, apart, noise = np.random.default_rng(1).normal(size=(3, 60))
    verdict = ll.fit("y ~ x + z", {"x": x, "z": x + apart / 50, "y": x + noise}).findings().verdict
    assert verdict.headline.startswith("No effect is shown") and "the same information" in verdict.body


def test_a_tail_is_not_hidden_by_setting_it_aside():
    named = blamed = 0
    for seed in range(60):
        x, noise = np.random.default_rng(seed).normal(size=(2, 50))
        findings = ll.fit("y ~ x", {"x": x, "y": x + np.exp(0.8 * noise)}).findings(stage="quick")
        named += "skew" in urgent(findings)
        blamed += findings.verdict.numbers["outcome"] == "rows"
    assert named >= 54 and blamed <= 6


def test_an_id_that_is_no_number_matters_only_where_it_is_taken_for_one(tmp_path):
    noise, path = np.random.default_rng(0).normal(size=(2, 200)), tmp_path / "families.csv"
    ids = [f"{at // 4 + 1}{'A' if at < 4 else ''}" for at in range(200)]
    path.write_text("\n".join(["family,x,y", *map("{},{},{}".format, ids, *noise)]))
    table = ll.read_table(path)
    assert ll.fit("y ~ x + family", table).findings().of_kind("reading")
    assert not ll.fit("y ~ x | family", table).findings().of_kind("reading")


def test_an_optional_family_is_named_but_not_fitted_on_a_long_table():
    x, noise = np.random.default_rng(0).normal(size=(2, 120_000))
    y = np.exp(x / 3 + noise) * (np.arange(120_000) % 4 > 0)
    for n, remedies in ((2_000, 2), (120_000, 1)):
        found = ll.fit("y ~ x", {"x": x[:n], "y": y[:n]}).findings(stage="quick").of_kind("skew")
        assert len(found.remedies) == remedies and "quasi-Poisson" in found.text


def test_a_wrong_row_is_not_called_harmless_because_a_code_swamps_it():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    y = (50 + 2 * x + noise).round(2)
    y[:3], x[3] = 9_999_999, 60
    found = ll.fit("y ~ x", {"x": x, "y": y}).findings()
    (told,) = (one.text for one in found if one.needs_attention and one.rows.tolist() == [4])
    before, after = (np.polyfit(x[start:], y[start:], 1)[0] for start in (3, 4))
    assert f"from {before:.3f} to {after:.2f} without it" in told and "hardly" not in told


def test_a_logit_with_a_level_for_every_few_rows_is_told_of_its_bias():
    generator = np.random.default_rng(0)
    person, x = np.arange(600) // 4, generator.normal(size=600)
    y = generator.logistic(size=600) < x + generator.normal(0, 2, 150)[person]
    findings = ll.fit("y ~ x + C(person)", {"x": x, "y": y, "person": person}, family="binomial").findings()
    constant = np.count_nonzero(y.reshape(150, 4).sum(axis=1) % 4 == 0)
    assert findings.verdict.numbers["cause"] == "incidental_parameters"
    assert f"In {constant} of its 150 levels" in findings.of_kind("separation").text


def test_a_floor_and_a_ceiling_are_limits_and_no_codes():
    x, noise = np.random.default_rng(0).normal(size=(2, 4000))
    y = np.clip(12 + x + 5 * noise, -2.832, 24.993).round(3)
    assert (
        "limits of measurement" in ll.fit("y ~ x", {"x": x, "y": y}).findings().of_kind("placeholders").text
    )


def test_a_move_of_standard_errors_that_no_reader_would_notice_decides_nothing():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    y = 100 * x + noise
    y[x.argsort()[-50:]] += 8
    fit = ll.fit("y ~ x", {"x": x, "y": y})
    assert fit.coefficients["x"] - 100 > 3 * fit.std_errors["x"]
    assert fit.findings(stage="quick").verdict.numbers["outcome"] == "holds"


def test_swapped_cells_are_found_in_a_long_file(tmp_path):
    x, noise, height, other = (
        np.random.default_rng(0).normal([[50], [0], [170], [50]], 5, (4, 30_000)).round(1)
    )
    y, path = 2 * x + noise, tmp_path / "long.csv"
    x[25_000], height[25_000] = height[25_000], x[25_000]
    np.savetxt(path, np.c_[y, x, other, height], "%.1f", ",", header="y,x,other,height", comments="")
    assert "swapped with height" in ll.fit("y ~ x", ll.read_table(path)).findings(stage="quick")[2].text


def test_a_small_count_is_not_logged_along_with_the_response():
    generator = np.random.default_rng(0)
    area, rooms = np.exp(generator.normal(4, 0.6, 500)), generator.integers(1, 6, 500)
    price = area * np.exp(0.15 * rooms + generator.normal(0, 0.3, 500))
    verdict = (
        ll.fit("price ~ area + rooms", {"price": price, "area": area, "rooms": rooms}).findings().verdict
    )
    assert verdict.remedies[0].changes == {"formula": "log(price) ~ log(area) + rooms"}
