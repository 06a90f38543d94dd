"""The workbench on large files, and each kind of model through it."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

import leverline as ll
from browsing import cold_page, serving
from command import in_r
from dragging import FRAME, drag_seconds
from results import Row, against, duration, megabytes, require_agreement, require_ranked, within
from simulated import LISTINGS_FORMULA, fragile

WATCH_LONG_TASKS = """() => {
  window.longest = 0;
  new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}"""
# Playwright's own waits look only every half second once a wait grows long.
APPEARS = """(selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector) && resolve();
  new MutationObserver(look).observe(document, { subtree: true, attributes: true, childList: true });
  look();
})"""
VERDICT = '.results[aria-busy="false"] [data-finding="verdict"]'
SEARCHED = '.results[aria-busy="false"] .next-step:not(:has([data-searching]))'
_RUNS = 3
_PADDED_BYTES = 100e6
_PADDED_ROWS = 400_000


def _seconds_until(page: Page, selector: str, action: Callable[[], object] = lambda: None) -> float:
    start = time.perf_counter()
    action()
    page.evaluate(APPEARS, selector)
    return time.perf_counter() - start


def _enter(page: Page, formula: str) -> None:
    page.fill("[data-formula]", formula)
    page.press("[data-formula]", "Enter")


def _open(page: Page, path: Path, formula: str) -> float:
    """The seconds from the drop to ranked rows."""

    def drop() -> None:
        page.set_input_files("input[data-open]", path)
        _enter(page, formula)

    return _seconds_until(page, "[data-row]", drop)


@contextmanager
def _waiting_workbench(dist: Path) -> Iterator[Page]:
    """In a new browser. Python loads while a file is chosen."""
    with serving(dist) as (address, _), cold_page() as page:
        page.add_init_script("delete Navigator.prototype.serviceWorker")
        page.goto(address + "workbench.html")
        page.wait_for_selector("html[data-engine=ready]")
        page.wait_for_timeout(1500)
        page.evaluate(WATCH_LONG_TASKS)
        yield page


def _large_file(dist: Path, path: Path, what: str) -> Iterator[Row]:
    r_seconds, r_rows = in_r(path, LISTINGS_FORMULA)
    runs, later = [], []
    for run in range(_RUNS):
        with _waiting_workbench(dist) as page:
            runs.append(_open(page, path, LISTINGS_FORMULA))
            ranked = page.locator("[data-row]").evaluate_all("rows => rows.map((row) => +row.dataset.row)")
            require_ranked("The page's ranked rows", ranked, r_rows)
            if run == 0:
                later = list(_after_the_rows(page, runs[0]))
    size = megabytes(path.stat().st_size)
    yield against(f"{size} of {what} to ranked rows", float(np.median(runs)), {"native R": r_seconds}, 4)
    yield from later


def _after_the_rows(page: Page, seconds: float) -> Iterator[Row]:
    yield Row("The same to the verdict", duration(seconds + _seconds_until(page, VERDICT)))
    _seconds_until(page, SEARCHED)
    yield within(
        "Its longest pause in handling input (0 if under 50 ms)", page.evaluate("longest") / 1000, 0.1
    )
    page.get_by_role("tab", name="Export").click()
    # This one waits until the file has been hashed, which the page does unasked.
    _export_seconds(page, "analysis")
    yield within("Its annotated CSV", _export_seconds(page, "csv"), 3)
    yield Row("Its report", duration(_export_seconds(page, "report")))


def _export_seconds(page: Page, kind: str) -> float:
    start = time.perf_counter()
    with page.expect_download():
        page.locator(f'[data-export="{kind}"]').dispatch_event("click")
    return time.perf_counter() - start


def _write_padded(sample: Path, path: Path) -> None:
    """The sample's rows over and over, with columns of text that bring the file to its size."""
    rows = pd.read_csv(sample, dtype=str, keep_default_na=False)
    repeats = _PADDED_ROWS // len(rows)
    room = int(_PADDED_BYTES / repeats - sample.stat().st_size) // len(rows)
    padding = {f"padding{index}": "x" * (room // 8 - 1) for index in range(8)}
    pd.concat([rows] * repeats).assign(**padding).to_csv(path, index=False)


def _panel(rng: np.random.Generator, n: int) -> pd.DataFrame:
    firm, year = rng.integers(0, n // 20, n), rng.integers(2000, 2020, n)
    x, w, noise = rng.standard_t(6, (3, n)).round(3)
    y = (0.1 * x - w + rng.normal(size=n)[firm] + noise).round(3)
    event = (0.3 * x - w + rng.logistic(size=n) > 0).astype(int)
    product = [f"p{code}" for code in rng.integers(0, min(n // 20, 450), n)]
    columns = {"firm": firm, "year": year, "state": firm % 50, "product": product}
    return pd.DataFrame(columns | {"x": x, "w": w, "event": event, "y": y})


def _models(page: Page, frame: pd.DataFrame, path: Path) -> Iterator[Row]:
    def row(what: str, seconds: float, expected: float | None = None) -> Row:
        if expected is not None:
            shown = page.locator("#ranked > .note > strong").inner_text()
            require_agreement(what, float(shown.replace("−", "-")), expected, 1e-3)
        return Row(f"{len(frame):,} rows: {what}", duration(seconds))

    def after(action: Callable[[], object], selector: str = VERDICT) -> float:
        _seconds_until(page, SEARCHED)
        return _seconds_until(page, selector, action)

    def slope(formula: str, family: str = "gaussian") -> float:
        return float(ll.fit(formula, frame, family=family).coefficients["x"])

    frame.to_parquet(path)
    seconds = _open(page, path, "event ~ x + w") + _seconds_until(page, VERDICT)
    yield row("Parquet to a logistic verdict", seconds, np.exp(slope("event ~ x + w", "binomial")))
    for what, formula in (
        (f"a category of {frame['product'].nunique()} levels", "y ~ x + w + product"),
        ("absorbed effects", "y ~ x + w | firm + year"),
    ):
        yield row(what, after(partial(_enter, page, formula)), slope(formula))
    yield row("its proof", after(page.get_by_role("tab", name="Proof").click, "[data-proof]"))
    page.get_by_role("tab", name="Findings").click()
    page.locator(".disclosure").first.click()
    yield row("the same, clustered", after(partial(page.get_by_label("Cluster by").select_option, "state")))
    yield row(
        "each of 50 groups left out",
        after(page.get_by_role("tab", name="Groups").click, "#panel [data-group]"),
    )


def _fragile_slope(page: Page, rng: np.random.Generator, path: Path) -> Iterator[Row]:
    data = fragile(rng, 350_000, 1_000)
    pd.DataFrame({"x": data.predictors[:, 0], "y": data.response}).to_csv(path, index=False)
    _open(page, path, "y ~ x")
    seconds = _seconds_until(page, "[data-finding=overturn]")
    yield within("350,000 rows: the verdict, masking and `overturn` of 1,000", seconds, 3)
    page.wait_for_timeout(1000)
    figure = page.locator("figure.main")
    page.locator("[data-row]").first.get_by_role("button").click()
    seconds = drag_seconds(figure, figure.locator("[data-handle]"), ("data-slope", "[data-line]"))
    yield within("350,000 rows: drag a row", seconds, FRAME)


def rows(dist: Path, listings: Path, rng: np.random.Generator, sample: Path | None = None) -> Iterator[Row]:
    """`sample` is a CSV of real listings, with the columns price and odometer."""
    yield from _large_file(dist, listings, "simulated listings")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if sample:
            _write_padded(sample, folder / "padded.csv")
            yield from _large_file(dist, folder / "padded.csv", f"{sample.name}, repeated and padded,")
        with _waiting_workbench(dist) as page:
            yield from _fragile_slope(page, rng, folder / "fragile.csv")
            for n in (2_000, 100_000):
                yield from _models(page, _panel(rng, n), folder / f"panel-{n}.parquet")
