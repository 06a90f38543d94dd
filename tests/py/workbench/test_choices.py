"""A model made from lists, without its formula being typed."""

import numpy as np
import pytest

import leverline as ll
from leverline.formula.terms import parse_formula
from leverline.workbench.files import overview
from leverline.workbench.first_model import family_for
from leverline.workbench.recasting import recast, roles

NAMES = ["y", "a", "b", "c d", "z"]
WHOLE = "y ~ a + offset(log(z)) | `c d` | b ~ z"


@pytest.mark.parametrize(
    ("formula", "choice", "expected"),
    [
        ("", ("response", "y"), "y ~ 1"),
        ("y ~ 1", ("predictor", "c d"), "y ~ `c d`"),
        ("y ~ a * b", ("predictor", "a"), "y ~ b"),
        ("y ~ a * b", ("log", "a"), "y ~ log(a) + b + log(a):b"),
        ("log10(y) ~ 0 + a", ("log", "y"), "y ~ 0 + a"),
        ("y ~ . - z", ("response", "a"), "a ~ b + `c d`"),
        ("y ~ log(a)", ("interaction", "a", "b"), "y ~ log(a) + b + log(a):b"),
        ("y ~ a * b", ("drop", "a:b"), "y ~ a + b"),
        ("y ~ a + z", ("exposure", "z"), "y ~ a + offset(log(z))"),
        ("y ~ a + offset(z)", ("drop", "offset(z)"), "y ~ a"),
        ("y ~ a + z", ("failures", "z"), "cbind(y, z) ~ a"),
        ("cbind(y, z) ~ a", ("failures", "b"), "cbind(y, b) ~ a"),
        ("cbind(y, z) ~ a", ("failures", ""), "y ~ a"),
        ("y ~ a + C(b)", ("absorbed", "b"), "y ~ a | b"),
        ("y ~ a * b", ("absorbed", "b"), "y ~ a + a:b | b"),
        ("y ~ a + I(a * z)", ("absorbed", "z"), "y ~ a + I(a * z) | z"),
        ("y ~ a | b", ("drop", "b"), "y ~ a"),
        ("y ~ a | b", ("predictor", "b"), "y ~ a + b"),
        ("y ~ log(a) + z", ("instrument", "a", "z"), "y ~ 1 | log(a) ~ z"),
        ("y ~ 1 | a ~ z", ("instrument", "a", "b"), "y ~ 1 | a ~ z + b"),
        ("y ~ b | a ~ z", ("drop", "z"), "y ~ a + b"),
        ("y ~ b | a ~ z", ("drop", "a"), "y ~ b"),
        (WHOLE, ("log", "b"), "y ~ a + offset(log(z)) | `c d` | log(b) ~ z"),
        (WHOLE, ("response", "a"), "a ~ offset(log(z)) | `c d` | b ~ z"),
    ],
)
def test_a_choice_changes_one_part_and_keeps_the_others(formula, choice, expected):
    assert recast(formula, NAMES, *choice) == expected
    assert roles(expected, NAMES).parts.formula == expected
    assert parse_formula(expected, NAMES)


@pytest.mark.parametrize("change", ["predictor", "absorbed", "offset"])
def test_the_outcome_cannot_also_explain_itself(change):
    with pytest.raises(ll.LeverlineError, match="y is the outcome"):
        recast("y ~ a", NAMES, change, "y")


RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("name", "cells", "family"),
    [
        ("y", [0, 1, 1, "", 0], "binomial"),
        ("y", ["no", "yes", "no"], "binomial"),
        ("y", ["TRUE", "FALSE", "TRUE"], "binomial"),
        ("y", [1, 1, 1], "gaussian"),
        ("y", [1, 2, 2, 1], "gaussian"),
        ("y", RANDOM.poisson(0.8, 300), "poisson"),
        ("y", RANDOM.negative_binomial(1, 0.2, 300), "poisson"),
        ("deaths", RANDOM.poisson(40, 12), "poisson"),
        ("deaths", RANDOM.exponential(size=50), "gaussian"),
        ("rating", RANDOM.integers(0, 11, 300), "gaussian"),
        ("rating", [*RANDOM.integers(0, 11, 300), 99], "gaussian"),
        ("price", RANDOM.lognormal(9, 1, 300).round(), "gaussian"),
    ],
)
def test_the_family_suits_the_column(name, cells, family):
    text = "\n".join([f"x,{name}", *(f"1,{cell}" for cell in cells)])
    assert family_for(ll.read_table(text.encode(), header_line=1)[name]) == family


def overview_of(text):
    return overview(ll.read_table(text.encode()), is_whole=True)


def test_the_codes_of_a_panels_units_are_no_predictor():
    lines = (f"{7 * (k // 5)},{2000 + k % 5},{k * k % 17}.5,{k * k % 23}.25" for k in range(40))
    assert overview_of("\n".join(["county,year,police,crime", *lines])).formula == "crime ~ year + police"


def test_a_trials_arm_is_its_first_predictor():
    lines = (f"{40 + k % 31},{'abc'[k % 3]},{k % 7},{'yes' if k % 4 else 'no'}" for k in range(40))
    assert overview_of("\n".join(["age,arm,nodes,died", *lines])).formula == "died ~ arm + age + nodes"


def test_measurements_that_tie_are_not_offered_as_groups():
    lines = (f"{k // 2},{k % 30}.37,{k % 3}.5,{'ab'[k % 2]},{k}" for k in range(40))
    found = overview_of("\n".join(["firm,rate,dose,region,serial", *lines]))
    assert found.groupings == ["region", "firm", "dose"]


def test_rows_are_not_named_by_an_address():
    text = "link,car,x,y\nhttps://a.example/1,Fiat,1,2\nhttps://a.example/2,Ford,2,5\nhttps://a.example/3,Kia,4,4"
    assert overview_of(text).id_column == "car"
