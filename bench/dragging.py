"""From a pointer move to the redrawn line, in the lesson and in the workbench."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator

from browsing import cold_page, serving
from results import Row, within

# The clock stops once Python's answer is in the document and laid out. It is painted with the next frame.
STOPWATCH = """(root, [attribute, redrawn]) => {
  let start = null;
  const lap = () => { window.lap = new Promise((resolve) => { root.stop = resolve; }); };
  addEventListener("pointermove", () => { lap(); start = performance.now(); }, true);
  new MutationObserver((changes) => {
    if (start === null || !changes.some(({ target }) => target.matches(redrawn))) return;
    root.getBoundingClientRect();
    root.stop(performance.now() - start);
    start = null;
  }).observe(root, { subtree: true, attributeFilter: [attribute] });
}"""
# A move that changes nothing, such as one that rounds to the same value, has no time.
LAP = "() => Promise.race([lap, new Promise((end) => setTimeout(end, 1000))])"
SETTLED = ("data-settled", '[data-settled="true"]')
FRAME = 0.016
# Each figure's limit. The figure of resistant fits is timed with MM, its heaviest.
FIGURES = dict.fromkeys(
    ("squares", "leverage", "influence", "one-column", "masking", "one-group", "yes-or-no"), FRAME
) | {"resistant": 0.1}
SLIDERS = {"stars": FRAME, "curve": FRAME, "gvif": FRAME, "large-table": FRAME, "r-squared": 0.1}
_MOVES = 80


def _95th_percentile(laps: list[float | None]) -> float:
    timed = [lap for lap in laps if lap is not None]
    if len(timed) < 0.8 * len(laps):
        raise SystemExit(f"Only {len(timed)} of {len(laps)} moves redrew the figure.")
    return float(np.percentile(timed, 95)) / 1000


def drag_seconds(root: Locator, handle: Locator, redrawn: tuple[str, str] = SETTLED) -> float:
    """The 95th percentile, over a drag that circles for a few seconds."""
    page = root.page
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 30, y)
    page.wait_for_timeout(300)
    root.evaluate(STOPWATCH, redrawn)
    laps = []
    for angle in 0.3 * np.arange(1, _MOVES + 1):
        page.mouse.move(x - 60 + 30 * np.cos(angle), y + 30 * np.sin(angle))
        laps.append(page.evaluate(LAP))
    page.mouse.up()
    return _95th_percentile(laps)


def _slide_seconds(root: Locator) -> float:
    """The 95th percentile, over three sweeps of the figure's first slider."""
    slider = root.get_by_role("slider").first
    root.evaluate(STOPWATCH.replace("pointermove", "input"), ("data-value", "[data-readout]"))
    stops = range(int(slider.get_attribute("max") or 0) + 1)
    laps = []
    for stop in [*stops[1:], *stops, *stops]:
        slider.fill(str(stop))
        laps.append(root.page.evaluate(LAP))
    return _95th_percentile(laps)


def rows(dist: Path) -> Iterator[Row]:
    with serving(dist) as (address, _), cold_page() as page:
        # The site would otherwise be saving itself during the first drags.
        page.add_init_script("delete Navigator.prototype.serviceWorker")
        page.goto(address)
        page.wait_for_selector("html[data-engine=ready]")
        main = page.locator("[data-chart=main]")
        yield within("Drag, 25 points", drag_seconds(main, main.locator("[data-handle]")), FRAME)
        main.get_by_role("button", name="Show").click()
        main.get_by_role("checkbox").first.wait_for()
        for legend, what in (
            ("Layers", "all six layers"),
            ("Fits that resist", "those and all six resistant fits"),
        ):
            for switch in main.get_by_role("group", name=legend).get_by_role("checkbox").all():
                switch.check()
            yield within(f"The same with {what}", drag_seconds(main, main.locator("[data-handle]")), FRAME)
        main.get_by_role("button", name="Data", exact=True).click()
        main.get_by_role("combobox").select_option(label="Pass or fail")
        main.locator("path[data-line=with]").wait_for()
        yield within("Drag, logistic curve", drag_seconds(main, main.locator("[data-handle]")), FRAME)

        for name, limit in (FIGURES | SLIDERS).items():
            figure = page.locator(f'[data-figure="{name}"]')
            figure.scroll_into_view_if_needed()
            page.wait_for_selector(f'[data-figure="{name}"][data-active]')
            page.wait_for_timeout(500)
            if name == "resistant":
                figure.get_by_role("button", name="MM", exact=True).click()
            handle = figure.locator("[data-handle]").first
            seconds = drag_seconds(figure, handle) if name in FIGURES else _slide_seconds(figure)
            yield within(f"Lesson figure `{name}`", seconds, limit)
