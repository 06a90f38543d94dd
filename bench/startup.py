"""A first visit: until the chart follows a drag, and until Python is ready, beside stock Pyodide.

Also a return visit, once the site has saved itself.
"""

import gzip
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from browsing import cold_page, note_when, noted, serving
from results import Row, against, megabytes, within
from sitebuild.library import wheels
from sitebuild.project import PYODIDE

STOCK_PAGE = """<!doctype html><html data-engine="loading"><script>
new Worker("worker.js", { type: "module" }).onmessage = () => {
  document.documentElement.dataset.engine = "ready";
};
</script>"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
pyodide.runPython("import numpy");
postMessage("ready");"""
IS_READY = 'document.documentElement?.dataset.engine === "ready"'
# The build places marks by percentages, and the live chart by pixels.
IS_LIVE = 'document.querySelector("[data-handle]")?.getAttribute("cx").includes("%") === false'
FIRST_PAINT = 'performance.getEntriesByName("first-contentful-paint")[0].startTime / 1000'
SLOW_LINE = {"offline": False, "latency": 100, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
_RUNS = 3
_RETURNS = 5


def _write_stock(folder: Path) -> None:
    numpy = next(wheel for wheel in wheels() if wheel.name.startswith("numpy-"))
    shutil.copytree(PYODIDE, folder, dirs_exist_ok=True)
    shutil.copy(numpy, folder)
    (folder / "index.html").write_text(STOCK_PAGE)
    (folder / "worker.js").write_text(STOCK_WORKER % numpy.name)


def _visit(folder: Path, *, is_slow: bool = False) -> tuple[float, float, float]:
    """The seconds until a drawn chart is live and until Python is ready, and the bytes sent by then."""
    with serving(folder) as (address, sent), cold_page() as page:
        if is_slow:
            session = page.context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", SLOW_LINE)
        note_when(page, "liveAt", IS_LIVE)
        note_when(page, "readyAt", IS_READY)
        page.goto(address, wait_until="commit")
        ready, size = noted(page, "readyAt"), sum(sent)
        live = page.evaluate(f"window.liveAt ? Math.max(liveAt / 1000, {FIRST_PAINT}) : NaN")
        return live, ready, size


def _return_visit(dist: Path) -> float:
    """Each visit is in a new tab, and so in a process that has compiled nothing."""
    with serving(dist) as (address, _sent), cold_page() as first:
        page = first
        page.goto(address)
        page.wait_for_selector("[data-offline=ready]", state="attached")
        seconds = []
        for _ in range(_RETURNS):
            page.close()
            page = page.context.new_page()
            page.wait_for_timeout(300)
            note_when(page, "readyAt", IS_READY)
            page.goto(address, wait_until="commit")
            seconds.append(noted(page, "readyAt"))
    return float(np.median(seconds))


def _first_load(dist: Path) -> int:
    html = (dist / "index.html").read_bytes()
    scripts = re.findall(r'(?:src|href)="(assets/[^"]+\.js)"', html.decode())
    return sum(len(gzip.compress(file)) for file in (html, *((dist / name).read_bytes() for name in scripts)))


def rows(dist: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _write_stock(Path(folder))
        # The two take turns. The first round fills the server's cache of compressed files.
        rounds = [(_visit(dist), _visit(Path(folder))) for _ in range(_RUNS + 1)][1:]
        slow, stock_slow = _visit(dist, is_slow=True), _visit(Path(folder), is_slow=True)
    (live, ready, size), (_, stock_ready, stock_size) = np.median(rounds, axis=0)
    peer = "stock Pyodide"
    yield within("First chart drawn and following a drag", live, 0.25)
    yield within("The same at 10 Mbit/s with 100 ms latency", slow[0], 1)
    yield within("Its download, gzipped", _first_load(dist), 75e3, megabytes)
    yield against("Python ready, cold", ready, {peer: stock_ready}, 3.5)
    yield against("The same at 10 Mbit/s with 100 ms latency", slow[1], {peer: stock_slow[1]}, None)
    sizes = against("Downloaded by then", size, {peer: stock_size}, None, megabytes)
    yield sizes.held_to(size, 5.8e6, megabytes)
    yield within("Python ready, on a return visit", _return_visit(dist), 0.7)
