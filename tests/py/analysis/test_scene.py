"""What the chart is told about its points."""

import json
import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path

from leverline.browser import points, scene
from leverline.browser.dispatch import dispatch
from leverline.chart.data import built_in, trend
from leverline.chart.layers import FITS
from leverline.errors import LeverlineError

X, Y = (values.tolist() for values in trend())
VIEW = {"x": [-20, 40], "y": [-80, 120]}


def analyse(x, y, layers=()):
    return scene.analyse(x, y, len(x) - 1, list(layers), VIEW["x"], None)


@pytest.mark.parametrize(
    ("x", "y", "kind", "words"),
    [
        (5, 15, "ordinary", "Near the trend"),
        (5.5, 60, "outlier", "leaves the slope at"),
        (16, 37, "high-leverage", "Far out in x but near the trend"),
        (16, 10, "influential", "takes the slope from"),
        (40, -60, "influential", "reverses the slope"),
        (25, 0, "influential", "It decides significance"),
    ],
)
def test_the_sentence_says_what_the_point_is(x, y, kind, words):
    verdict = analyse([*X, x], [*Y, y]).verdict
    assert verdict.kind == kind
    assert words in verdict.sentence


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([1], [1], "One point"),
        ([1, 2], [1, 5], "passes through both"),
        ([0.1] * 7, [1, 2, 3, 4, 5, 6, 7], "same x"),
        ([3, 3, 3, 8], [1, 2, 4, 9], "alone sets the slope"),
        ([0.1, 0.2, 0.3, 0.4], [0.73, 0.76, 0.79, 0.82], "Every point is on the line"),
        ([1, 2, 3], [1, 2, 7], "Two other points"),
        ([1, 2, 3, 4, 5], [2, 4, 6, 8, 3], "infinitely far out"),
        ([1, 2, 3, 4, 5], [2, 2, 2, 2, 3], "has no percentage"),
        ([*X, 20, 20], [*Y, 0, 0], "Its copy stays"),
    ],
)
def test_a_special_state_is_explained(x, y, words):
    assert words in analyse(x, y).verdict.sentence


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=6),
    st.sampled_from([1, 0.1, 1e-9, 1e12]),
)
def test_any_reachable_state_has_an_answer_that_explains_what_is_undefined(spots, unit):
    x, y = ([unit * value for value in axis] for axis in zip(*spots, strict=True))
    view = {"x": [-unit, 5 * unit], "y": [-unit, 5 * unit]}
    asked = {"x": x, "y": y, "selected": 0, "x_range": view["x"], "guess": None}
    text, _ = dispatch("scene.analyse", json.dumps(asked | {"layers": [*FITS, "band", "sizes"]}))
    answer = json.loads(text)["value"]
    assert "nan" not in text.lower()
    if any(readout["value"] is None for readout in answer["readouts"].values()):
        assert any(word in answer["verdict"]["sentence"] for word in ("undefined", "no percentage"))
    outlines, _ = dispatch("scene.map_influence", json.dumps({"x": x[1:], "y": y[1:], "view": view}))
    assert "null" not in json.dumps(
        [region["outline"] for region in json.loads(outlines)["value"]["regions"]]
    )


def test_the_map_agrees_with_refits_at_random_spots():
    drawn = scene.map_influence(X, Y, VIEW)

    def is_inside(label, spot):
        outlines = [region.outline.reshape(-1, 2) for region in drawn.regions if region.label == label]
        return any(Path(outline / drawn.resolution).contains_point(spot) for outline in outlines)

    seen = set()
    for spot in np.random.default_rng(1).uniform(size=(200, 2)):
        x, y = (np.interp(part, [0, 1], VIEW[axis]) for part, axis in zip(spot, "xy", strict=True))
        refit = sm.OLS([*Y, y], sm.add_constant([*X, x])).fit()
        expected = (
            refit.get_influence().cooks_distance[0][-1] > 1,
            refit.params[1] < 0,
            refit.pvalues[1] < 0.05,
        )
        assert tuple(is_inside(label, spot) for label in ("Cook 1", "slope flips", "p = 0.05")) == expected
        seen.add(expected)
    assert len(seen) >= 5


def test_a_guess_is_scored_against_least_squares():
    # Least squares leaves 1.5 here, and the level line at 1 leaves 6.
    answer = scene.analyse([0, 1, 2], [0, 0, 3], 0, [], [0, 2], {"intercept": 1, "slope": 0})
    assert "add up to 6.00, which is 4.00 times" in answer.guess


def test_published_sets_open_on_their_most_influential_point():
    florida = built_in("florida_2000")
    assert florida.names[florida.selected] == "Palm Beach"
    assert "Adams and Fastnow" in florida.credit
    assert built_in("anscombe_4").selected == 7


@pytest.mark.parametrize(
    "text",
    [
        "1\t2.5\n2\t4\n3\t1200\n",
        "a\tb\r\n1\t2,5\r\n2\t4\r\n3\t1200\r\n\r\n",
        "who\ta\tb\nÅsa\t1\t$2.50\nBo\t2\t$4.00\nCy\t3\t$1,200.00",
    ],
)
def test_pasted_columns_are_read_as_a_file_would_be(text):
    data = points.pasted(text)
    assert (data.x.tolist(), data.y.tolist()) == ([1, 2, 3], [2.5, 4, 1200])


def test_pasted_rows_that_are_left_out_are_named():
    data = points.pasted("a\tb\n1\t2\n2\t\n3\t5\n4\t9\n")
    assert data.names == ["Row 1", "Row 3", "Row 4"]
    assert "row 2" in data.credit


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1\n2\n3\n", "1 column of numbers"),
        ("1\t2\t3\n4\t5\t7\n", "3 columns of numbers"),
        ("1\t2\n" * 5001, "workbench"),
        ("1\t2\n2\t1e200\n", "Change the units"),
    ],
)
def test_a_paste_that_makes_no_chart_says_why(text, words):
    with pytest.raises(LeverlineError, match=words):
        points.pasted(text)


@pytest.mark.parametrize(
    "text", ["day\ty\n01/02/2024\t1\n03/04/2024\t5\n05/06/2024\t4\n", "x\ty\n1\t1,200\n2\t3,400\n3\t2,100\n"]
)
def test_a_note_says_where_to_find_a_control_that_the_chart_lacks(text):
    assert re.search(r"If that is wrong, choose [^.]* in the workbench\.", points.pasted(text).credit)
