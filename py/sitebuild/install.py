"""Installs the locked dependencies. This runs before they exist, so it uses the standard library alone."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from sitebuild.project import NODE_MODULES, ROOT, VENV, VENV_PYTHON, BuildError, digest, run

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# For tests and benchmarks: the browser talks to loopback only.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def install_dependencies() -> None:
    _unless_stamped(VENV, digest(ROOT / "requirements.lock"), _install_python_packages)
    _unless_stamped(NODE_MODULES, digest(ROOT / "package-lock.json"), _install_node_packages)


def browser_on_path() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def install_browser() -> None:
    """Leave a Chromium for the tests: the one on PATH, else Debian's, else Playwright's."""
    if browser_on_path():
        return
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "chromium")
    else:
        run(VENV_PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def _unless_stamped(folder: Path, stamp: str, install: Callable[[], None]) -> None:
    path = folder / ".installed"
    if not path.exists() or path.read_text() != stamp:
        install()
        path.write_text(stamp)


def _install_python_packages() -> None:
    print("Installing Python packages into .venv")
    if not VENV_PYTHON.exists():
        run(sys.executable, "-m", "venv", VENV)
    pip = (VENV_PYTHON, "-m", "pip", "install", "--quiet", "--no-deps")
    run(*pip, "--no-compile", "--requirement", "requirements.lock")
    run(*pip, "--editable", ".")


def _install_node_packages() -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("npm was not found. Install Node.js 20 or later.")
    print("Installing Node packages into node_modules")
    run(npm, "ci", "--no-audit", "--no-fund")
