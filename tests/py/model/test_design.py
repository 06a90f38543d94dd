import numpy as np
import pytest

import leverline as ll
from leverline.formula import coding
from leverline.formula.building import build_design
from leverline.numerics.least_squares import solve
from leverline.tables.column import Column
from leverline.tables.frames import as_table


def random_columns(n, names="xzy"):
    rng = np.random.default_rng(n)
    return {name: np.round(rng.normal(20, 9, n), 1) for name in names}


def test_every_row_is_accounted_for_once():
    nan = np.nan
    table = as_table(
        {
            "y": [1, nan, 3, 4, 5, 6, 7, 9, 8, 12, 3, 4],
            "z": [1, nan, 2, 0, 3, 4, -1, 5, 6, 7, 9, 2],
            "w": [1, 1, 1, 1, 0, nan, -5, 1, 1, 1, 1, 1],
            "unused": [nan] * 12,
        }
    ).replacing(
        Column("x", "number", np.array([1, 2, nan, 4, 5, 6, 7, 8, 9, 11, 2, 5]), unreadable={2: "ten"})
    )
    design = build_design(
        "y ~ x + log(z)", table, weights="w", exclude={"filtered": "z < 0", "excluded": [2, 9]}
    )
    assert [(group.reason, group.column, group.rows.tolist()) for group in design.left_out] == [
        ("missing", "y", [2]),
        ("unreadable", "x", [3]),
        ("missing", "w", [6]),
        ("filtered", None, [7]),
        ("excluded", None, [9]),
        ("undefined", "log(z)", [4]),
        ("zero_weight", "w", [5]),
    ]
    assert design.row.tolist() == [1, 8, 10, 11, 12]
    assert design.response.tolist() == [1, 9, 12, 3, 4]


@pytest.mark.parametrize("term", ["log(x)", "I(1/x)", "I(1/log(x))", "I(log(x)^0 * x)", "sqrt(x - 1)"])
def test_an_undefined_step_anywhere_leaves_the_row_out(term):
    design = build_design(f"y ~ {term}", as_table({"x": [2, 0, 3, 5], "y": [1, 2, 4, 3]}))
    assert design.row.tolist() == [1, 3, 4]


@pytest.mark.parametrize("n", [12, 30_000])
@pytest.mark.parametrize(
    ("derive", "causes"),
    [
        (lambda x, z: np.round(x + z, 1), {"x": 1, "z": 1}),
        (lambda x, z: np.round(x * 1.8 + 32, 2), {"(Intercept)": 32, "x": 1.8}),
        (
            lambda x, z: np.array([float(f"{v:.15g}") for v in (z - 32) / 1.8]),
            {"(Intercept)": -32 / 1.8, "z": 1 / 1.8},
        ),
        (lambda x, z: x / 7 + 1.75e9, {"(Intercept)": 1.75e9, "x": 1 / 7}),
        (lambda x, z: z * 1e-30, {"z": 1e-30}),
        (lambda x, z: (x + 0.3) - x + 100, {"(Intercept)": 100.3}),
        (lambda x, z: 0 * x, {}),
    ],
)
def test_columns_dependent_up_to_rounding_are_dropped_and_explained(n, derive, causes):
    data = random_columns(n, "xzvy")
    design = build_design("y ~ x + z + d + v", as_table(data | {"d": derive(data["x"], data["z"])}))
    assert design.names == ("(Intercept)", "x", "z", "v")
    assert [column.name for column in design.aliased] == ["d"]
    assert design.aliased[0].determined_by == pytest.approx(causes, rel=1e-6, abs=0)


def test_a_column_that_differs_in_one_row_of_many_is_kept():
    data = random_columns(30_000)
    data["d"] = data["x"] + data["z"]
    data["d"][12_345] += 0.01
    assert build_design("y ~ x + z + d", as_table(data)).aliased == ()


def test_solve_refuses_dependent_columns():
    with pytest.raises(ll.ModelError, match="constant or determined"):
        solve(np.column_stack([np.ones(7), np.full(7, 0.1)]), np.arange(7.0), has_intercept=True)


def test_levels_without_rows_are_dropped_and_a_lone_level_is_named():
    table = as_table(random_columns(9) | {"g": list("abcabcabc")})
    assert build_design("y ~ g", table, exclude='g == "a"').names == ("(Intercept)", "gc")
    design = build_design("y ~ x + g", table, exclude='g != "a"')
    assert design.aliased_notes == ["g does not vary in the rows used, so it was dropped."]


def test_a_subset_says_which_coefficients_change_their_meaning():
    design = build_design("y ~ x + g", as_table(random_columns(9) | {"g": list("abcabcabc")}))
    assert design.subset(design.row % 3 != 0).lost_since(design) == {"gc"}
    without_reference = design.subset(design.row % 3 != 1)
    assert without_reference.lost_since(design) == {"(Intercept)", "gb", "gc"}
    assert without_reference.row.tolist() == [2, 3, 5, 6, 8, 9]
    assert without_reference.terms == {"x": (1,), "g": (2,)}


def test_a_level_and_a_column_never_share_a_name():
    data = random_columns(8, ["gb", "y"]) | {"g": list("abababab")}
    assert list(ll.fit("y ~ g + gb", data).coefficients) == ["(Intercept)", "gb", "gb′"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 1, -2, 1, 1, 1]}, "Row 3, weights: the weight -2 is negative"),
        ({"weights": [1, 2]}, "one value for each of 6 rows"),
        ({"weights": "g"}, "cannot be weights"),
        ({"exclude": [0]}, "There is no row 0"),
        ({"exclude": [True]}, "The mask has 1 values"),
        ({"exclude": range(1, 7)}, "No row is left"),
        ({"exclude": range(1, 5)}, "3 coefficients, and only 2 rows"),
        ({"reference": {"g": "Bee"}}, "Did you mean 'bee'"),
        ({"reference": {"x": 1}}, "not a category"),
        ({"errors": "hc9"}, "Choose 'classical', 'hc1' or 'hc3'"),
        ({"cluster": [1] * 6}, "at least two clusters"),
        ({"cluster": "g", "method": "huber"}, "for least squares"),
        ({"tau": 0.5}, "no option 'tau'"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(ll.LeverlineError, match=message):
        ll.fit("y ~ x + g", random_columns(6) | {"g": ["ant", "bee"] * 3}, **options)


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("y ~ " + "x + " * 6000 + "x", "formula length"),
        ("y ~ " + "(" * 500 + "x" + ")" * 500, "nesting"),
        ("y ~ I(" + "-" * 500 + "x)", "nesting"),
        ("y ~ I(x" + " is missing" * 500 + ")", "nesting"),
        ("y ~ C(serial)", "levels"),
        ("y ~ C(x) * C(z)", "model columns"),
        ("y ~ " + " * ".join(f"I(x + {k})" for k in range(60)), "model columns"),
        ("y ~ (" + " + ".join(f"I(x + {k})" for k in range(300)) + ")^300", "model columns"),
        ("y ~ I(x * 1e200)", "magnitude"),
        ("I(y * 1e-200) ~ x", "magnitude"),
    ],
    ids=lambda value: value[:20],
)
def test_limits_are_refused_by_name(formula, limit):
    with pytest.raises(ll.LimitError, match=f"limit on {limit}"):
        ll.fit(formula, random_columns(1200) | {"serial": np.arange(1200)})


def test_too_many_cells_are_refused_before_they_are_made():
    n = coding.MOST_CELLS // 900 + 1
    with pytest.raises(ll.LimitError, match="limit on matrix cells"):
        ll.fit("y ~ C(k, Sum)", {"y": np.arange(n), "k": np.arange(n) % 900})
