"""A site on loopback, and a new Chromium with an empty cache."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from sitebuild.install import CHROMIUM_FLAGS, browser_on_path
from sitebuild.server import SiteHandler, SiteServer


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """The address, and the size of each body that has been sent. The server compresses as Pages does."""
    sent: list[int] = []

    class Counting(SiteHandler):
        def send_body(self, body: bytes) -> None:
            sent.append(len(body))
            super().send_body(body)

    with SiteServer(folder) as server:
        server.RequestHandlerClass = Counting
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.address, sent
        server.shutdown()


@contextmanager
def cold_page() -> Iterator[Page]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=browser_on_path(), args=CHROMIUM_FLAGS) as browser,
    ):
        page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        page.context.set_default_timeout(120_000)
        # A browser is busy for a moment after its own start, and a visitor's has long been open.
        page.wait_for_timeout(1000)
        yield page


def note_when(page: Page, name: str, condition: str) -> None:
    """Sets `window[name]` to the page's clock when a change of the document first makes this true."""
    page.add_init_script(f"""{{
      const watcher = new MutationObserver(() => {{
        if (!({condition})) return;
        window.{name} = performance.now();
        watcher.disconnect();
      }});
      watcher.observe(document, {{ subtree: true, attributes: true, childList: true }});
    }}""")


def noted(page: Page, name: str) -> float:
    """In seconds from navigation."""
    return float(page.wait_for_function(f"() => window.{name}", polling=100).json_value()) / 1000
