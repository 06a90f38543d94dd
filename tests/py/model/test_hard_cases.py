"""The least-squares side of tests/cases, whose answers come from rational arithmetic."""

import json

import numpy as np
import pytest

import leverline as ll
from support import CASES

INDEX = {case["name"]: case for case in json.loads((CASES / "index.json").read_text())}
MEASURES = {
    "hat": "leverage",
    "one_minus_hat": "one_minus_leverage",
    "resid": "residual",
    "rstandard": "standardized_residual",
    "rstudent": "studentized_residual",
    "cooks": "cooks_distance",
    "dffits": "dffits",
    "covratio": "covratio",
    "dfbetas": "dfbetas",
}


def fitted(name, **options):
    case = INDEX.get(name, {"formula": "y ~ x"})
    return ll.fit(
        case["formula"], ll.read_table(CASES / f"{name}.csv"), weights=case.get("weights"), **options
    )


@pytest.mark.parametrize("name", INDEX)
def test_every_measure_of_every_row(name):
    exact = json.loads((CASES / f"{name}.json").read_text())["exact"]
    fit = fitted(name)
    assert (fit.n, list(fit.aliased)) == (exact["n"], exact["aliased"])
    assert fit.coefficients == pytest.approx(exact["coef"], rel=1e-10, abs=1e-14)
    assert fit.sigma == pytest.approx(exact["sigma"], rel=1e-10, abs=0)
    influence = fit.influence()
    assert influence.row.tolist() == [row["row"] for row in exact["rows"]]
    for index, row in enumerate(exact["rows"]):
        expected = {measure: np.array(row[key], dtype=float) for key, measure in MEASURES.items()}
        for measure, value in expected.items():
            floor = 0 if measure == "one_minus_leverage" else 1e-13
            np.testing.assert_allclose(
                getattr(influence, measure)[index], value, 1e-9, floor, err_msg=measure
            )
        assert (influence.reason(index) is None) == all(np.isfinite(v).all() for v in expected.values())


@pytest.mark.parametrize(
    ("name", "slope", "intercept", "leverage", "cook"),
    [
        ("wild_middle", 2.08202, 5.44167, 0.016393, 0.46687),
        ("wild_edge", 2.44050, 3.53117, 0.061057, 1.78956),
    ],
)
def test_one_wild_row(name, slope, intercept, leverage, cook):
    fit = fitted(name)
    influence = fit.influence()
    assert fit.coefficients == pytest.approx({"(Intercept)": intercept, "x": slope}, abs=5e-6)
    assert (influence.leverage[60], influence.cooks_distance[60]) == pytest.approx((leverage, cook), abs=5e-6)
    assert slope - influence.dfbeta[60, 1] == pytest.approx(2.08202, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "row"), [("near_leverage_one", 7), ("perfect_but_one", 9), ("missing_rows", 12)]
)
def test_the_worst_row_ranks_first(name, row):
    influence = fitted(name).influence()
    assert influence.row[influence.ranking()[0]] == row


def test_a_one_row_level_is_named_and_moves_only_its_own_coefficient():
    influence = fitted("singleton_level").influence()
    assert "only row in level c of g" in influence.reason(10)
    np.testing.assert_array_equal(influence.dfbeta[10], [0, 0, 0, np.nan])
    assert "only row in level c" in fitted("singleton_level", reference={"g": "c"}).influence().reason(10)


def test_hc3_is_undefined_only_for_the_coefficient_of_a_one_row_level():
    fit = fitted("singleton_level", errors="hc3")
    without = fitted("singleton_level", errors="hc3", exclude=[11])
    assert fit.std_errors == pytest.approx({**without.std_errors, "gc": np.nan}, nan_ok=True)
    assert "leverage 1" in fit.notes[0]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("dummy_trap", "night is determined by day"),
        ("nested_factor_vif", "region is determined by site"),
        ("constant_x", "x does not vary"),
        ("perfect_fit", "The fit is exact"),
        ("weights_with_zero", "(the weight is 0): row 4"),
        ("no_intercept", "Uncentred R² (no intercept) 0.9900"),
    ],
)
def test_the_summary_says_what_happened_once(name, words):
    assert repr(fitted(name)).count(words) == 1
