"""Separation, wild rows, and requests that cannot be met."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import linprog

import leverline as ll

GENERATOR = np.random.default_rng(0)
X, W = GENERATOR.normal(size=(2, 60))
DATA = {
    "x": X, "w": W, "y": X + W + GENERATOR.normal(size=60),
    "event": (X + GENERATOR.logistic(size=60) > 0) * 1,
    "count": GENERATOR.poisson(np.exp(X / 2)), "g": list("abc") * 20, "firm": np.arange(60) // 4,
    "id": np.arange(60), "half": np.arange(60) // 32,
}  # fmt: skip


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_complete_separation_gives_no_coefficients(link):
    fit = ll.fit("I(x > 0.2) ~ x + w", DATA, family="binomial", link=link)
    assert all(map(math.isnan, [*fit.coefficients.values(), *fit.std_errors.values()]))
    assert "60 rows can be predicted perfectly" in repr(fit)


@pytest.mark.parametrize("level", ["a", "c"])
@pytest.mark.parametrize(("response", "family"), [("event", "binomial"), ("count", "poisson")])
def test_a_level_without_events_leaves_the_other_coefficients_at_their_limits(response, family, level):
    is_level = np.array(DATA["g"]) == level
    data = DATA | {response: np.where(is_level, 0, DATA[response])}
    fit, rest = (
        ll.fit(f"{response} ~ x + g", data, family=family, exclude=rows) for rows in (None, is_level)
    )
    assert fit.result.separation.indices.tolist() == np.flatnonzero(is_level).tolist()
    assert math.isnan(fit.coefficients["gc"]) and math.isnan(fit.coefficients["gb"]) == (level == "a")
    assert (fit.coefficients["x"], fit.std_errors["x"]) == pytest.approx(
        (rest.coefficients["x"], rest.std_errors["x"])
    )


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_separation_is_found_just_where_a_linear_programme_finds_it(link):
    separated = 0
    for seed in range(150):
        generator = np.random.default_rng(seed)
        n = generator.integers(6, 20)
        x, w = generator.standard_t(2, n).round(seed % 3), generator.integers(0, 2, n)
        y = 1.5 * x + w + generator.logistic(size=n) > 0
        matrix = np.column_stack([np.ones(n), x, w])
        if y.all() or not y.any() or np.linalg.matrix_rank(matrix) < 3:
            continue
        signed = matrix * (2 * y - 1)[:, None]
        expected = -linprog(-signed.sum(axis=0), -signed, np.zeros(n), bounds=(-1, 1)).fun > 1e-7
        fit = ll.fit("y ~ x + w", {"x": x, "w": w, "y": y}, family="binomial", link=link)
        assert (fit.result.separation is not None) == expected, seed
        separated += expected
    assert 30 < separated < 120


@pytest.mark.parametrize("size", [1e3, 1e6, 1e9, 1e14])
def test_a_wild_row_on_its_own_side_is_no_separation_and_has_no_say(size):
    data = DATA | {"x": np.r_[size, X[1:]], "event": np.r_[1, DATA["event"][1:]]}
    fit, rest = (ll.fit("event ~ x", data, family="binomial", exclude=rows) for rows in (None, [1]))
    assert fit.coefficients == pytest.approx(rest.coefficients, rel=1e-6)
    assert fit.std_errors == pytest.approx(rest.std_errors, rel=1e-6)


@pytest.mark.parametrize("size", [1e2, 1e5, 1e8])
def test_a_wild_row_on_the_wrong_side_is_ranked_first(size):
    data = DATA | {"x": np.r_[size, X[1:]], "event": np.r_[0, DATA["event"][1:]]}
    fit = ll.fit("event ~ x", data, family="binomial")
    assert fit.residual @ np.column_stack([np.ones(60), data["x"]]) == pytest.approx([0, 0], abs=1e-6)
    assert fit.ranked_rows(most=1).columns["row"].tolist() == [1]


@pytest.mark.parametrize(("link", "chance"), [("logit", stats.logistic), ("probit", stats.norm)])
def test_a_row_far_on_the_wrong_side_of_a_large_table_pulls_with_its_true_force(link, chance):
    x = np.random.default_rng(1).normal(size=50_000)
    y = x + chance.rvs(size=50_000, random_state=2) > 0
    x[1], y[1] = 80 if link == "probit" else 900, False
    start, slope = ll.fit("y ~ x", {"x": x, "y": y}, family="binomial", link=link).coefficients.values()
    signed = (start + slope * x) * (2 * y - 1)
    scores = np.exp(chance.logpdf(signed) - chance.logcdf(signed)) * (2 * y - 1)
    assert signed[1] < -30 and [scores.sum(), scores @ x] == pytest.approx([0, 0], abs=1e-3)


@pytest.mark.parametrize(("formula", "family"), [("event ~ x", "binomial"), ("count ~ x", "poisson")])
def test_a_large_offset_in_a_predictor_costs_no_digits(formula, family):
    whole = (X * 1000).round()
    near, far = (ll.fit(formula, DATA | {"x": whole + shift}, family=family) for shift in (0, 1.7e15))
    assert (far.coefficients["x"], far.std_errors["x"]) == pytest.approx(
        (near.coefficients["x"], near.std_errors["x"])
    )
    assert far.fitted == pytest.approx(near.fitted)


def test_a_tiny_reference_level_without_events_is_found_in_a_large_table():
    x = np.random.default_rng(2).normal(size=100_000)
    y, g = x + np.random.default_rng(3).logistic(size=100_000) > 0, np.arange(100_000) % 2 + 1
    y[:3], g[:3] = False, 0
    fit = ll.fit("y ~ x + C(g)", {"x": x, "y": y, "g": g}, family="binomial")
    assert fit.result.separation.indices.tolist() == [0, 1, 2]
    assert fit.coefficients["x"] == pytest.approx(
        sm.Logit(y[3:], np.c_[x, g == 1, g == 2][3:]).fit(disp=0).params[0]
    )


def test_powers_of_a_year_give_the_fit_of_centred_powers():
    data = DATA | {"year": 1990 + np.arange(60) % 30, "t": np.arange(60) % 30 - 15}
    raw, centred = (
        ll.fit(f"event ~ x + {t} + I({t}^2) + I({t}^3)", data, family="binomial") for t in ("year", "t")
    )
    assert raw.fitted == pytest.approx(centred.fitted, rel=1e-5)


def test_two_levels_of_text_model_the_second_unless_the_reference_says_otherwise():
    data = DATA | {"outcome": np.where(DATA["event"], "case", "control")}
    slope = sm.Logit(DATA["event"], sm.add_constant(X)).fit(disp=0).params[1]
    assert ll.fit("outcome ~ x", data, family="binomial").coefficients["x"] == pytest.approx(-slope)
    fit = ll.fit("outcome ~ x", data, family="Binomial", reference={"outcome": "control"})
    assert fit.to_dict()["odds_ratio"][1] == pytest.approx(math.exp(slope))
    assert "outcome = case" in repr(fit)


def test_singletons_are_counted_and_a_column_that_the_factors_determine_is_named():
    data = DATA | {"firm": np.r_[98, 99, DATA["firm"][2:]], "size": np.sqrt(np.r_[98, 99, DATA["firm"][2:]])}
    fit = ll.fit("y ~ size + x | firm", data)
    assert [(out.reason, out.rows.tolist()) for out in fit.left_out] == [("singleton", [1, 2])]
    assert fit.aliased == ("size",) and "size is determined by firm" in repr(fit)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("event ~ x | firm", {"family": "binomial"}, "family 'binomial' and absorbed effects is not built"),
        ("y ~ 1 | x ~ w", {"method": "huber"}, "method 'huber' and instruments is not built"),
        ("count ~ x", {"family": "poisson", "link": "probit"}, "'poisson' and the link 'probit'"),
        ("y ~ x", {"link": "logit"}, "family 'gaussian' and the link 'logit'"),
        ("y ~ x", {"family": "gamma"}, "no family 'gamma'"),
        ("I(event + 1) ~ x", {"family": "binomial"}, r"Row \d+.*2.00 is not from 0 to 1"),
        ("y ~ x", {"family": "poisson"}, r"Row \d+, y: .* is no count"),
        ("g ~ x", {"family": "binomial"}, "two levels"),
        ("cbind(event, count) ~ x", {}, "family binomial"),
        ("y ~ x + w | count + w", {}, "both a predictor and absorbed"),
        ("y ~ x | id", {}, "Every row is alone"),
        ("y ~ half | firm", {}, "No predictor varies within firm"),
        ("y ~ x | log(firm)", {}, "Only columns can be absorbed"),
        ("y ~ 1 | x + w ~ half", {}, "at least one instrument"),
        ("y ~ w | x ~ w", {}, "an instrument that is no other term"),
        ("y ~ x ~ w", {}, "exactly one ~"),
        ("y ~ log(offset(x))", {}, "term of its own"),
        ("y ~ x", {"errors": "jackknife"}, "need clusters"),
        ("y ~ x", {"errors": "jackknife", "cluster": ["firm", "g"]}, "two-way clusters is not built"),
        ("y ~ x", {"cluster": ["firm", "g", "half"]}, "one way or two"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(formula, options, message):
    with pytest.raises(ll.LeverlineError, match=message):
        ll.fit(formula, DATA, **options)


def test_a_category_of_many_levels_points_to_absorbing_it():
    data = {"y": np.arange(4000.0) % 7, "x": np.arange(4000.0) % 5, "firm": np.arange(4000) // 2}
    with pytest.raises(ll.LimitError, match=r"y ~ x \| firm"):
        ll.fit("y ~ x + C(firm)", data)


def test_a_count_model_settles_though_its_first_guess_overshoots_at_a_wild_row():
    random = np.random.default_rng(3)
    x = random.uniform(0, 300, 40_000)
    y = random.poisson(np.exp(2 + x / 100)).astype(float)
    x[0], x[1], y[1] = 9_999, 300, 99_999_999
    fit = ll.fit("y ~ x", {"x": x, "y": y}, family="poisson")
    # At the maximum the fitted counts have the observed total, and the observed moment.
    assert [fit.fitted.sum(), fit.fitted @ x] == pytest.approx([y.sum(), y @ x], rel=1e-6)
    assert fit.fitted == pytest.approx(
        np.exp(fit.coefficients["(Intercept)"] + fit.coefficients["x"] * x), rel=1e-5
    )
