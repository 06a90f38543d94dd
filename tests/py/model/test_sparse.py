"""Categories of many levels are stored without their zeros. Expected values come from the full matrix."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import leverline as ll
from leverline.numerics.sparse import SparseMatrix


def panel(n=3000, levels=90, seed=0):
    random = np.random.default_rng(seed)
    firm, town = random.integers(levels, size=n), random.integers(levels // 3, size=n)
    x, w = random.normal(size=n), random.uniform(0.5, 2, n)
    signal = 0.5 * x + random.normal(size=levels)[firm] + random.normal(size=levels)[town]
    frame = pd.DataFrame({"x": x, "w": w, "year": 2000.0 + random.integers(20, size=n)})
    frame["firm"], frame["town"] = [f"f{at:03}" for at in firm], [f"t{at:03}" for at in town]
    frame["sector"], frame["founded"] = [f"s{at % 7}" for at in firm], 1900.0 + 3 * firm
    frame["y"] = signal + random.standard_t(5, n)
    frame["count"] = random.poisson(np.exp(1 + signal / 3))
    return frame


DATA = panel()


@pytest.mark.parametrize(
    "formula", ["y ~ firm + x + year", "y ~ firm + town + x", "y ~ 0 + firm + x", "y ~ firm + firm:x"]
)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_every_measure_equals_that_of_the_full_matrix(formula, is_weighted):
    fit = ll.fit(formula, DATA, weights="w" if is_weighted else None, errors="hc3")
    assert isinstance(fit.result.linear.basis, SparseMatrix)
    root = np.sqrt(DATA.w.to_numpy()) if is_weighted else np.ones(len(DATA))
    peer = smf.wls(formula, DATA, weights=root**2).fit(cov_type="HC3")
    assert list(fit.coefficients.values()) == pytest.approx(peer.params.to_list(), rel=1e-8, abs=1e-9)
    assert list(fit.std_errors.values()) == pytest.approx(peer.bse.to_list(), rel=1e-8)
    basis = np.linalg.qr(peer.model.exog * root[:, None])[0]
    assert fit.influence().leverage == pytest.approx((basis**2).sum(axis=1), rel=1e-10)
    rest = smf.wls(formula, DATA.drop(7), weights=np.delete(root, 7) ** 2).fit()
    assert fit.influence().dfbeta[7] == pytest.approx((peer.params - rest.params).to_numpy(), abs=1e-8)
    new = DATA.iloc[::2]
    assert fit.predict(new).std_error == pytest.approx(peer.get_prediction(new).se_mean, rel=1e-7)


def test_clustered_errors_and_a_count_model_equal_statsmodels():
    fit = ll.fit("count ~ firm + x", DATA, family="poisson")
    peer = smf.poisson("count ~ firm + x", DATA).fit(disp=0)
    assert isinstance(fit.result.linear.basis, SparseMatrix)
    assert list(fit.coefficients.values()) == pytest.approx(peer.params.to_list(), abs=1e-6)
    assert list(fit.std_errors.values()) == pytest.approx(peer.bse.to_list(), rel=1e-6)
    groups = {"groups": pd.factorize(DATA.town)[0]}
    peer = smf.ols("y ~ firm + x", DATA).fit(cov_type="cluster", cov_kwds=groups)
    clustered = ll.fit("y ~ firm + x", DATA, cluster="town")
    assert list(clustered.std_errors.values()) == pytest.approx(peer.bse.to_list(), rel=1e-8)


def test_columns_that_the_dummies_determine_are_dropped_and_named():
    fit = ll.fit("y ~ x + firm + sector + founded", DATA)
    assert fit.aliased == (*(f"sectors{at}" for at in range(1, 7)), "founded")
    assert "founded is determined by firm, so it was dropped." in fit.notes
    assert fit.coefficients["x"] == pytest.approx(smf.ols("y ~ x + firm", DATA).fit().params["x"], rel=1e-10)


def test_a_column_that_is_only_nearly_determined_stays():
    nearly = DATA.assign(founded=DATA.founded + 1e-4 * DATA.w)
    fit = ll.fit("y ~ x + firm + founded", nearly)
    expected = 1e4 * smf.ols("y ~ x + firm + w", DATA).fit().params["w"]
    assert fit.coefficients["founded"] == pytest.approx(expected, rel=1e-6)


def test_an_exact_fit_predicts_exactly_where_one_level_holds_most_rows():
    data = DATA.assign(firm=DATA.firm.where(DATA.index % 3 == 0, "most"))
    data["y"] = 2 * data.x + 9 * (data.firm == "most")
    assert ll.fit("y ~ x + firm", data).predict(data).fitted == pytest.approx(data.y.to_numpy(), abs=1e-9)


def test_a_level_of_one_row_has_leverage_one_and_an_unseen_level_no_prediction():
    data = DATA.copy()
    data.loc[4, "firm"] = "new"
    fit = ll.fit("y ~ x + firm", data)
    assert fit.influence().leverage[4] == 1
    assert fit.influence().reason(4).startswith("This is the only row in level new of firm")
    data.loc[9, "x"] = np.nan
    assert np.flatnonzero(np.isnan(fit.predict(data).fitted)).tolist() == [9]


def test_a_filler_code_in_one_level_leaves_the_robust_errors_of_the_others_alone():
    wild = DATA.assign(y=DATA.y.where(DATA.index != DATA.index[DATA.firm == "f050"][0], 1e12))
    clean, spoilt = (ll.fit("y ~ firm", data, errors="hc1").std_errors for data in (DATA, wild))
    assert spoilt["firmf007"] == pytest.approx(clean["firmf007"], rel=1e-4)


def test_a_filler_code_in_the_predictor_keeps_its_robust_error():
    wild = DATA.assign(x=DATA.x.where(DATA.index != 5, 9_999_999))
    peer = smf.ols("y ~ x + firm", wild).fit(method="qr", cov_type="HC1")
    assert ll.fit("y ~ x + firm", wild, errors="hc1").std_errors["x"] == pytest.approx(
        peer.bse["x"], rel=1e-4, abs=0
    )


def test_the_jackknife_over_hundreds_of_dummied_firms_equals_refits():
    data = panel(n=2400, levels=300)
    fit = ll.fit("y ~ x + firm", data, cluster="firm", errors="jackknife")
    within = data[["x", "y"]] - data.groupby("firm")[["x", "y"]].transform("mean")
    sums = pd.DataFrame({"xy": within.x * within.y, "xx": within.x**2}).groupby(data.firm).sum()
    changes = (sums.xy.sum() - sums.xy) / (sums.xx.sum() - sums.xx) - sums.xy.sum() / sums.xx.sum()
    assert fit.std_errors["x"] == pytest.approx(np.sqrt((changes**2).sum() * (1 - 1 / len(sums))), rel=1e-8)
    assert fit.influence(by="firm").is_exact.all()


def test_a_firm_left_out_changes_the_slope_as_a_refit_does():
    by_firm = ll.fit("y ~ x + firm + town", DATA).influence(by="firm")
    slopes = [
        smf.ols("y ~ x + firm + town", rows).fit().params["x"] for rows in (DATA, DATA[DATA.firm != "f011"])
    ]
    assert by_firm.dfbeta[list(by_firm.group).index("f011"), 1] == pytest.approx(
        slopes[0] - slopes[1], rel=1e-7
    )


@pytest.mark.parametrize("formula", ["y ~ year + x + firm", "y ~ year + x + firm + town"])
def test_the_rows_that_overturn_a_slope_do_so_in_a_refit(formula):
    data = panel(n=6000, levels=600, seed=1) if "town" in formula else DATA
    fit = ll.fit(formula, data)
    found = fit.overturn("year")
    assert 0 < found.size < 60
    peer = smf.ols(formula, data.drop(found.rows - 1)).fit(method="pinv")
    assert found.estimates[-1] == pytest.approx(peer.params["year"], abs=1e-9)
    assert peer.params["year"] * fit.coefficients["year"] < 0


def test_mm_among_many_levels_resists_rows_that_are_wild_in_the_predictor():
    data = DATA.copy()
    data.loc[:449, ["x", "y"]] = np.column_stack([DATA.x[:450] + 30, DATA.y[:450] - 40])
    fit = ll.fit("y ~ x + firm + town", data, method="mm", weights="w")
    clean = smf.wls("y ~ x + firm + town", DATA[450:], weights=DATA.w[450:]).fit()
    assert ll.fit("y ~ x + firm + town", data).coefficients["x"] < -1
    assert fit.coefficients["x"] == pytest.approx(clean.params["x"], abs=0.03)
    assert fit.std_errors["x"] == pytest.approx(clean.bse["x"], rel=0.2)
    assert fit.resistant.converged
    assert fit.resistant.row_weights[:450].max() == 0
    assert fit.predict().fitted + fit.residual == pytest.approx(data.y.to_numpy())


def test_past_the_limit_on_cells_only_what_needs_them_all_is_refused(monkeypatch):
    monkeypatch.setattr("leverline.numerics.sparse.MOST_CELLS", 100_000)
    monkeypatch.setattr("leverline.formula.coding.MOST_CELLS", 100_000)
    fit = ll.fit("y ~ x + firm + town", DATA)
    (remedy,) = fit.findings().of_kind("absorbing").remedies
    assert remedy.changes["formula"] == "y ~ x | firm + town"
    assert ll.analyse(fit).decide("exclude", rows=[1], reason="A trial").report()
    for refused in (lambda: fit.influence().dfbeta, lambda: ll.fit(fit.formula, DATA, method="huber")):
        with pytest.raises(ll.LimitError, match="all 3,000 rows by 120 model columns"):
            refused()


def test_a_printed_fit_lists_only_the_first_of_many_levels():
    fit = ll.fit("y ~ firm + x + town", DATA)
    names = [line.split()[0] for line in repr(fit).split("\n\n")[1].splitlines()[1:]]
    assert names[:6] == ["(Intercept)", "firmf001", "firmf002", "firmf003", "x", "townt001"]
    assert len(names) == 5 + 29
    assert "firm has 86 more coefficients" in repr(fit)
    assert len(fit.to_dict()["name"]) == 120


def test_a_report_never_holds_the_full_matrix():
    data = panel(n=60_000, levels=400)[["y", "x", "firm"]]
    ll.analyse(DATA, "y ~ x + firm").report()
    tracemalloc.start()
    ll.analyse(data, "y ~ x + firm").report()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60_000 * 400 * 8 / 2
