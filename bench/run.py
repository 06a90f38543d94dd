"""Time every feature through page, library and command, beside its fastest peer, and print Markdown tables.

Needs Chromium, and R with MASS, quantreg, robustbase, fixest, AER and jsonlite. Run it on an idle
machine.
"""

import argparse
import secrets
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

import command
import dragging
import features
import growth
import library
import limits
import models
import startup
import workbench
from results import HEADINGS, line
from simulated import write_listings
from sitebuild.site import build_site

PARTS = ("startup", "dragging", "workbench", "command", "library", "models", "features", "limits", "growth")
_OWN_HEADINGS = {"features": features.HEADINGS, "growth": growth.HEADINGS}


def _print_table(title: str, headings: Sequence[str], rows: Iterable[object]) -> None:
    print(f"\n### {title}\n\n{line(headings)}\n{'|---' * len(headings)}|")
    for row in rows:
        print(row, flush=True)


def run(parts: Sequence[str], seed: int, folder: Path, sample: Path | None) -> None:
    def rng() -> np.random.Generator:
        return np.random.default_rng(seed)

    @cache
    def dist() -> Path:
        build_site(folder / "dist")
        return folder / "dist"

    @cache
    def listings() -> Path:
        write_listings(rng(), folder / "listings.csv")
        return folder / "listings.csv"

    tables: dict[str, Callable[[], Iterable[object]]] = {
        "startup": lambda: startup.rows(dist()),
        "dragging": lambda: dragging.rows(dist()),
        "workbench": lambda: workbench.rows(dist(), listings(), rng(), sample),
        "command": lambda: command.rows(listings()),
        "library": lambda: library.rows(rng()),
        "models": lambda: models.rows(rng()),
        "features": lambda: features.rows(rng(), folder),
        "limits": lambda: limits.rows(rng()),
        "growth": lambda: growth.rows(rng()),
    }
    print(f"Seed {seed}")
    for part in parts:
        _print_table(part.capitalize(), _OWN_HEADINGS.get(part, HEADINGS), tables[part]())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="by default, a fresh one")
    parser.add_argument("--sample", type=Path, help="real listings to time the page on: price, odometer, ...")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(arguments.only, arguments.seed, Path(scratch), arguments.sample)
