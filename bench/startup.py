"""Cold start in Chromium: Leverline beside stock Pyodide with the NumPy wheel.

    .venv/bin/python bench/startup.py [--dist DIST] [--runs 5]

Each run has a new browser and an empty cache, and both sides come from the same loopback server, which
compresses as GitHub Pages does. The clock runs from navigation until NumPy is imported in a worker; for
Leverline it also covers drawing the lesson and importing the chart's modules.
"""

import argparse
import shutil
import statistics
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from sitebuild.install import CHROMIUM_FLAGS, browser_on_path
from sitebuild.library import wheels
from sitebuild.project import PYODIDE, ROOT
from sitebuild.server import SiteHandler, SiteServer

STOCK_PAGE = """<!doctype html><html data-engine="loading"><script>
new Worker("worker.js", { type: "module" }).onmessage = () => {
  document.documentElement.dataset.engine = "ready";
};
</script>"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
pyodide.runPython("import numpy");
postMessage("ready");"""
STOPWATCH = """new MutationObserver(() => {
  if (document.documentElement.dataset.engine === "ready") window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-engine"] })"""


@dataclass(frozen=True)
class Start:
    seconds: float
    # What the server had sent by then, the page included.
    megabytes: float


def compare(dist: Path, runs: int = 5) -> dict[str, Start]:
    """The median start of "leverline" and of "stock", which take turns."""
    with tempfile.TemporaryDirectory() as stock, sync_playwright() as playwright:
        _write_stock(Path(stock))
        folders = {"leverline": dist, "stock": Path(stock)}
        # The first round fills the server's cache of compressed files, and is not counted.
        rounds = [{name: _start(playwright, at) for name, at in folders.items()} for _ in range(runs + 1)][1:]
    return {
        name: Start(
            statistics.median(starts[name].seconds for starts in rounds),
            statistics.median(starts[name].megabytes for starts in rounds),
        )
        for name in folders
    }


def _write_stock(folder: Path) -> None:
    numpy = next(wheel for wheel in wheels() if wheel.name.startswith("numpy-"))
    shutil.copytree(PYODIDE, folder, dirs_exist_ok=True)
    shutil.copy(numpy, folder)
    (folder / "index.html").write_text(STOCK_PAGE)
    (folder / "worker.js").write_text(STOCK_WORKER % numpy.name)


@contextmanager
def _serving(folder: Path, sent: list[int]) -> Iterator[str]:
    class Counting(SiteHandler):
        def send_body(self, body: bytes) -> None:
            sent.append(len(body))
            super().send_body(body)

    with SiteServer(folder) as server:
        server.RequestHandlerClass = Counting
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.address
        server.shutdown()


def _start(playwright: Playwright, folder: Path) -> Start:
    sent: list[int] = []
    browser = playwright.chromium.launch(executable_path=browser_on_path(), args=CHROMIUM_FLAGS)
    with _serving(folder, sent) as address, browser:
        page = browser.new_page()
        page.add_init_script(STOPWATCH)
        page.goto(address, wait_until="commit")
        milliseconds = page.wait_for_function("() => window.readyAt", polling=100, timeout=120_000)
        return Start(milliseconds.json_value() / 1000, sum(sent) / 1e6)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time Python's cold start beside stock Pyodide's.")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist")
    parser.add_argument("--runs", type=int, default=5)
    starts = compare(**vars(parser.parse_args()))
    for name, start in starts.items():
        print(f"{name:<10} {start.seconds:6.2f} s {start.megabytes:6.2f} MB")
    print(f"Leverline is ready {starts['stock'].seconds / starts['leverline'].seconds:.1f} times sooner.")
