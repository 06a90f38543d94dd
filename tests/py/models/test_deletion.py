"""For every kind of model, what is said about leaving rows or groups out is what refits give."""

import gc
import weakref

import numpy as np
import pytest
import statsmodels.api as sm

import leverline as ll
from leverline.numerics import absorption

MODELS = {
    "linear": ("y ~ x + w + C(firm)", {}),
    "offset": ("y ~ x + offset(w)", {}),
    "logit": ("event ~ x + w", {"family": "binomial"}),
    "probit": ("event ~ x + w", {"family": "binomial", "link": "probit"}),
    "poisson": ("count ~ x + offset(w)", {"family": "poisson"}),
    "quasipoisson": ("count ~ x + w", {"family": "quasipoisson"}),
    "one factor": ("y ~ x + w | firm", {}),
    "three factors": ("y ~ x + w | firm + year + shift", {}),
    "instrumented": ("y ~ w | x ~ z", {}),
    "overidentified": ("y ~ 1 | x + w ~ z + v + C(shift)", {}),
    "instrumented and absorbed": ("y ~ w | firm + year | x ~ z + v", {}),
}


def simulated(seed, n=70):
    generator = np.random.default_rng(seed)
    z, v, u, noise = generator.standard_t(4, (4, n))
    firm, year, shift = generator.integers(0, [[14], [5], [3]], (3, n))
    x, w = z + v / 2 + u / 2, (v - noise / 3) / 3
    return {
        "x": x, "w": w, "z": z, "v": v, "firm": firm, "year": year, "shift": shift, "state": firm // 2,
        "y": x + w + firm / 4 + u + noise, "event": x / 2 + generator.logistic(size=n) > 0,
        "count": generator.poisson(np.exp(np.tanh(x) + 1)), "size": generator.uniform(0.3, 3, n),
    }  # fmt: skip


def fitter(kind, seed, **more):
    formula, options = MODELS[kind]
    data, weights = simulated(seed), "size" if seed % 2 else None
    return data, lambda exclude=None: ll.fit(
        formula, data, weights=weights, exclude=exclude, **options, **more
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", MODELS)
def test_each_row_left_out(kind, seed):
    _, fit = fitter(kind, seed)
    whole = fit()
    index, influence = list(whole.coefficients).index("x"), whole.influence()
    refits, is_linked = {row: fit([row]) for row in whole.row.tolist()}, influence.one_minus_leverage > 0
    ranked = whole.ranked_rows("x", rows=whole.row[is_linked]).to_dict()
    for name, of in (("estimate", "coefficients"), ("std_error", "std_errors"), ("p_value", "p_values")):
        expected = [getattr(refits[row], of)["x"] for row in ranked["row"]]
        assert ranked[f"{name}_without"] == pytest.approx(expected, rel=1e-5, abs=1e-9)
    changes = np.array([whole.coefficients["x"] - rest.coefficients["x"] for rest in refits.values()])
    if not influence.is_exact:
        assert np.corrcoef(influence.dfbeta[:, index], changes)[0, 1] > 0.95
        return
    assert influence.dfbeta[:, index] == pytest.approx(changes, abs=1e-9)
    errors = np.array([rest.std_errors["x"] for rest in refits.values()])
    assert influence.without_each(index)[1][is_linked] == pytest.approx(errors[is_linked], rel=1e-8)


@pytest.mark.parametrize("by", ["state", "year"])
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", MODELS)
def test_each_group_left_out(kind, seed, by):
    data, fit = fitter(kind, seed)
    whole = fit()
    groups, index = whole.influence(by=by), list(whole.coefficients).index("x")
    changes = [
        whole.coefficients["x"] - fit(data[by] == int(group)).coefficients["x"] for group in groups.group
    ]
    assert groups.dfbeta[:, index] == pytest.approx(changes, abs=1e-7)
    assert groups.is_exact.all() and np.isfinite(groups.cooks_distance).all()
    assert groups.leverage.sum() == pytest.approx(whole.n - whole.df_residual)


@pytest.mark.parametrize("kind", MODELS)
def test_groups_of_one_are_rows(kind):
    data, fit = fitter(kind, 0)
    whole = fit()
    groups, rows = whole.influence(by=np.arange(len(data["y"]))), whole.ranked_rows("x", most=None)
    without = rows.effects.estimate_without[np.argsort(rows.columns["row"])]
    assert groups.estimate_without[:, list(whole.coefficients).index("x")] == pytest.approx(without, abs=1e-7)


@pytest.mark.parametrize("kind", MODELS)
def test_the_held_out_check_rewards_removing_a_wild_row(kind):
    formula, options = MODELS[kind]
    data = simulated(5, 150)
    data["x"][0], data["z"][0], data["y"][0], data["event"][0], data["count"][0] = 15, 12, -90, False, 0
    score = ll.fit(formula, data, **options).holdout([1], repeats=10).scores[-1]
    assert (score.rows, score.measure) == ("kept", "deviance" if "family" in options else "mae")
    assert score.after < score.before


@pytest.mark.parametrize("size", [1e4, 1e7])
@pytest.mark.parametrize("column", ["x", "y"])
def test_a_wild_row_among_absorbed_effects(column, size):
    data = simulated(1)
    data[column][3] = size
    whole, rest = (ll.fit("y ~ x + w | firm + year", data, exclude=rows) for rows in (None, [4]))
    estimate, error = whole.influence().without_each(0, np.flatnonzero(whole.row == 4))
    assert estimate[0] == pytest.approx(rest.coefficients["x"], rel=1e-6)
    assert error[0] == pytest.approx(rest.std_errors["x"], rel=1e-4)
    assert whole.row[whole.influence().ranking(1)].tolist() == [4]


@pytest.mark.parametrize("size", [1e4, 1e9])
@pytest.mark.parametrize("column", ["x", "y", "z", "w"])
def test_a_wild_row_with_an_instrument(column, size):
    data = simulated(1)
    data[column][3] = size
    whole, rest = (ll.fit("y ~ w | x ~ z", data, exclude=rows) for rows in (None, [4]))
    index = list(whole.coefficients).index("x")
    without = whole.coefficients["x"] - whole.influence().dfbeta[3, index]
    assert without == pytest.approx(rest.coefficients["x"], rel=1e-5)


@pytest.mark.parametrize("limit", ["MOST_DIRECT_LEVELS", "_TABLE_CELLS"])
@pytest.mark.parametrize("seed", range(2))
def test_factors_too_large_for_one_table_give_the_same_fit(monkeypatch, limit, seed):
    _, fit = fitter("three factors", seed)
    exact = fit()
    leverage = exact.influence().leverage
    monkeypatch.setattr(absorption, limit, 4 if limit == "MOST_DIRECT_LEVELS" else 30)
    large = fit()
    assert large.coefficients == pytest.approx(exact.coefficients, rel=1e-9)
    assert large.influence().is_exact == (limit == "_TABLE_CELLS")
    assert large.influence().leverage == pytest.approx(
        leverage, abs=1e-9 if limit == "_TABLE_CELLS" else 0.25
    )
    top = large.ranked_rows("x", most=1)
    assert top.effects.estimate_without[0] == pytest.approx(fit(top.columns["row"]).coefficients["x"])


def test_large_data_start_from_a_sample_and_reach_the_same_estimate():
    data = simulated(0, 60_000)
    matrix = np.column_stack([np.ones(60_000), data["x"], data["w"]])
    expected = sm.Logit(data["event"], matrix).fit(disp=0, tol=1e-12)
    fit = ll.fit("event ~ x + w", data, family="binomial")
    assert list(fit.coefficients.values()) == pytest.approx(expected.params, rel=1e-8)
    assert list(fit.std_errors.values()) == pytest.approx(expected.bse, rel=1e-6)


@pytest.mark.parametrize("kind", ["one factor", "instrumented", "instrumented and absorbed"])
def test_clean_data_have_about_the_expected_number_of_flags(kind):
    z, v, u, w, noise = np.random.default_rng(0).normal(size=(5, 4000))
    data = simulated(0, 4000) | {"z": z, "v": v, "w": w, "x": z / 2 + u, "y": z / 2 + 2 * u + w + noise}
    flags = ll.fit(MODELS[kind][0], data).thresholds()["cook_per_n"]
    assert flags.count == pytest.approx(flags.expected, rel=0.2)


@pytest.mark.parametrize("kind", MODELS)
def test_a_refit_is_freed_as_soon_as_it_is_dropped(kind):
    gc.disable()
    try:
        rest = fitter(kind, 0)[1]().result.without(np.array([0]))
        assert rest.influence.cooks_distance.size
        response = weakref.ref(rest.design.response)
        del rest
        assert response() is None
    finally:
        gc.enable()
