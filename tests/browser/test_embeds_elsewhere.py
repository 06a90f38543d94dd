"""Embeds in Firefox and WebKit, whose rules for sandboxes, workers and streams differ from Chromium's."""

import pytest
from other_browsers import Firefox, firefox, wait_until, webkit

from links import link_of

LINK = link_of({"x": [1, 2, 3, 4], "y": [1, 3, 2, 6]})
SLOPE = """querySelector('[data-readout="slope"]')?.dataset.value || null"""
RUNS_INLINE_SCRIPT = """(document.body.append(
  Object.assign(document.createElement("script"), { text: "window.ran = true" })), "ran" in window)"""


def enter_frame(browser):
    if isinstance(browser, Firefox):
        browser.context = browser.send("browsingContext.getTree")["contexts"][0]["children"][0]["context"]
    else:
        browser.driver.switch_to.frame(0)


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_an_element_and_a_sandboxed_iframe_fit_their_points(launch, site, serve, tmp_path_factory):
    blog = tmp_path_factory.mktemp("blog")
    (blog / "points.csv").write_text("x,y\n1,1\n2,3\n3,2\n4,6\n")
    (blog / "index.html").write_text(
        f"""<!doctype html><script src="{site}embed.js"></script>
        <iframe sandbox="allow-scripts" src="{site}embed.html#chart={LINK}#?secret=a" height="300"></iframe>
        <leverline-chart src="points.csv"></leverline-chart>"""
    )
    with launch(tmp_path_factory.mktemp("profile")) as browser:
        browser.open(serve(blog).address)
        in_element = f"document.querySelector('leverline-chart').shadowRoot.{SLOPE}"
        assert float(wait_until(lambda: browser.evaluate(in_element))) == pytest.approx(7 / 5)
        enter_frame(browser)
        assert float(wait_until(lambda: browser.evaluate(f"document.{SLOPE}"))) == pytest.approx(7 / 5)
        assert not browser.evaluate(RUNS_INLINE_SCRIPT)
