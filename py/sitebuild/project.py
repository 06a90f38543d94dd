"""Where things are, and how the build runs tools and keeps their results."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "site"
STEPS = ROOT / "py" / "sitebuild"
CACHE = ROOT / ".cache"
NODE_MODULES = ROOT / "node_modules"
PYODIDE = NODE_MODULES / "pyodide"
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# A site's files by their path in it.
Files = dict[str, bytes]


class BuildError(Exception):
    """A step failed, and has printed the particulars."""


def run(*command: str | Path, stdin: bytes | None = None, capture: bool = False) -> bytes:
    """Run a tool in the project's folder. With `capture`, return its output instead of showing it."""
    sys.stdout.flush()
    done = subprocess.run(command, cwd=ROOT, input=stdin, stdout=subprocess.PIPE if capture else None)
    if done.returncode:
        raise BuildError(f"`{' '.join(map(str, command))[:200]}` failed.")
    return done.stdout or b""


def digest(*parts: str | bytes | Path) -> str:
    """A short name for these contents."""
    state = hashlib.sha256()
    for part in parts:
        content = part.read_bytes() if isinstance(part, Path) else part
        state.update(hashlib.sha256(content.encode() if isinstance(content, str) else content).digest())
    return state.hexdigest()[:12]


def write_atomically(path: Path, content: bytes) -> None:
    """Another build, or a server, sees the whole file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)


def cached(name: str, make: Callable[[], bytes]) -> Path:
    """The cache's file of this name, made if it is missing. The name must cover all that `make` reads."""
    path = CACHE / name
    if not path.exists():
        write_atomically(path, make())
    return path


def scratch() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder from which Node finds the project's packages."""
    CACHE.mkdir(exist_ok=True)
    return tempfile.TemporaryDirectory(dir=CACHE, prefix="scratch-")
