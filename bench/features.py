"""Each model and export from a file to its answer, through the library and the command, small and large."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import leverline as ll
from command import LEVERLINE, run_process
from results import duration, line, megabytes, timed
from simulated import panel

SIZES = (500, 400_000)
HEADINGS = (
    "What",
    *(f"{interface}, {n:,} rows" for n in SIZES for interface in ("Library", "Command")),
    "The command's memory",
)
_ABSORBED = "y ~ x + w | firm + year"


@dataclass(frozen=True)
class Feature:
    """Findings for a model, and `more`: the library's call for what `options` add to the command."""

    formula: str
    settings: dict[str, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    more: Callable[[ll.Fit], Any] = lambda fit: None


FEATURES = {
    "Least squares": Feature("y ~ x + w + sector"),
    "A spline and an interaction, HC3": Feature("y ~ x * sector + bs(w, df = 5)", {"errors": "hc3"}),
    "Logistic": Feature("sold ~ x + w + sector", {"family": "binomial"}),
    "Poisson with an offset": Feature("claims ~ x + w + offset(log(staff))", {"family": "poisson"}),
    "Absorbed effects, clustered": Feature(_ABSORBED, {"cluster": "state"}),
    "The same by the jackknife": Feature(_ABSORBED, {"cluster": "state", "errors": "jackknife"}),
    "An instrument, with absorbed effects": Feature("y ~ w | firm + year | x ~ z", {"cluster": "state"}),
    "MM": Feature("y ~ x + w + sector", {"method": "mm"}),
    "With a proof": Feature("y ~ weak + x", {}, ("--stability",), lambda fit: fit.stability()),
    "With a held-out check": Feature(
        "y ~ x + w + sector", {}, ("--holdout", "cook_per_n"), lambda fit: fit.holdout({"cook_per_n": 4})
    ),
}


def _check(feature: Feature, path: Path) -> tuple[float, float, float]:
    def call() -> None:
        fit = ll.fit(feature.formula, ll.read_table(path), **feature.settings)
        fit.findings(), feature.more(fit)

    settings = [part for name, value in feature.settings.items() for part in (f"--{name}", value)]
    command = run_process(LEVERLINE, "check", path, feature.formula, *settings, *feature.options, runs=1)
    return timed(call)[0], *command[:2]


def _report(path: Path) -> tuple[float, float, float]:
    saved = path.with_suffix(".json")
    decided = ll.analyse(path, _ABSORBED, cluster="state").decide(
        "exclude", rule="x > 6", reason="Out of range"
    )
    saved.write_text(decided.to_json(), encoding="utf-8")
    command = run_process(LEVERLINE, "report", path, saved, "-o", path.with_suffix(".html"), runs=1)
    return timed(lambda: ll.replay(path, saved).report())[0], *command[:2]


def rows(rng: np.random.Generator, folder: Path) -> Iterator[str]:
    paths = [folder / f"panel_{n}.csv" for n in SIZES]
    for n, path in zip(SIZES, paths, strict=True):
        panel(rng, n).to_csv(path, index=False)
    timers = {what: lambda path, own=feature: _check(own, path) for what, feature in FEATURES.items()}
    for what, timer in (timers | {"A saved analysis to its report": _report}).items():
        small, large = map(timer, paths)
        yield line([what, *map(duration, (*small[:2], *large[:2])), megabytes(large[2])])
