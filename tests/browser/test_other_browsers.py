"""A real drag in Firefox and WebKit, on the site and on the offline file."""

import shutil

import numpy as np
import pytest
from charts import by_refitting
from other_browsers import firefox, wait_until, webkit

CHART = """document.querySelector('[data-chart="main"]')"""
HANDLE = f"{CHART}.querySelector('[data-handle]')"
POINTS = f"""[...{CHART}.querySelector(".plot").querySelectorAll("[data-point]")]
  .map(({{ dataset }}) => [+dataset.point, +dataset.x, +dataset.y])"""


@pytest.fixture(scope="module", params=[firefox, webkit])
def other(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.mark.parametrize("source", ["site", "file"])
def test_a_drag_gives_the_refitted_numbers(other, source, site, dist, tmp_path):
    copy = shutil.copy(dist / "leverline-offline.html", tmp_path / "copy.html")
    other.open(site if source == "site" else copy.as_uri())
    wait_until(lambda: other.evaluate("document.documentElement.dataset.engine") != "loading")
    assert other.evaluate("document.documentElement.dataset.engine") == "ready"

    before = other.evaluate(POINTS)
    other.evaluate(f"{HANDLE}.scrollIntoView({{ block: 'center', behavior: 'instant' }}) ?? 0")
    box = other.evaluate(f"{HANDLE}.getBoundingClientRect().toJSON()")
    left, top = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
    moves = [{"type": "pointerMove", "x": left - 30 * i, "y": top - 15 * i, "duration": 20} for i in range(4)]
    other.point(
        [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:], {"type": "pointerUp", "button": 0}]
    )
    wait_until(lambda: other.evaluate(POINTS) != before)
    wait_until(lambda: other.evaluate(f"{CHART}.querySelector('[data-settled]').dataset.settled") == "true")

    _, x, y = np.array(sorted(other.evaluate(POINTS))).T
    expected = by_refitting(x, y, other.evaluate(f"+{HANDLE}.dataset.point"))
    for name in ("slope", "leverage", "cooks-distance"):
        shown = other.evaluate(f"""+{CHART}.querySelector('[data-readout="{name}"]').dataset.value""")
        assert shown == pytest.approx(expected[name])
