"""Places that tests read from."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
DATASETS = ROOT / "py" / "leverline" / "datasets"


def outside(relative):
    """A third-party file that may not be copied into the project. Skips the test where it is absent."""
    path = ROOT.parent / "shared" / "data" / "outside" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/data/outside/{relative}")
    return path
