"""Simulated data with what makes fitting hard: heavy tails, ties and categories."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from leverline.arrays import Floats

LISTINGS_FORMULA = "price ~ odometer"


@dataclass(frozen=True)
class Regression:
    """`predictors` has no intercept, so the model has one coefficient more than it has columns."""

    predictors: Floats
    response: Floats

    @property
    def size(self) -> str:
        return f"{len(self.response):,} × {self.predictors.shape[1] + 1}"

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.predictors).add_prefix("x").assign(y=self.response)

    @property
    def matrix(self) -> Floats:
        return np.column_stack([np.ones(len(self.response)), self.predictors])


def regression(rng: np.random.Generator, n: int, p: int) -> Regression:
    """Rounded values and errors from t with 3 df. Wide data hold a category of 8 levels as indicators."""
    levels = 7 if p > 10 else 0
    numbers = rng.standard_t(5, (n, p - 1 - levels)).round(2)
    indicators = rng.integers(0, levels + 1, n)[:, None] == np.arange(levels)
    predictors = np.asfortranarray(np.column_stack([numbers, indicators]))
    response = (3 + predictors @ rng.uniform(1, 2, p - 1) + rng.standard_t(3, n)).round(2)
    return Regression(predictors, response)


def fragile(rng: np.random.Generator, n: int, removals: int) -> Regression:
    """A slope so weak that about `removals` rows decide its sign."""
    x, errors = rng.normal(size=n), rng.standard_t(3, n)
    x -= x.mean()
    errors -= x * (x @ errors) / (x @ x)
    pull = np.sort(x * errors)[-removals:].sum() / (x @ x)
    return Regression(x[:, None], pull * x + errors)


def panel(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """Firms over 20 years in 25 states, with a number, a yes or no and a count to explain."""
    firm, year = np.divmod(np.arange(n), 20)
    z, w, weak, shock, noise = rng.standard_t(6, (5, n))
    effect, sector = rng.normal(size=firm.max() + 1)[firm], rng.integers(8, size=firm.max() + 1)[firm]
    x, staff = z + (shock + effect) / 2, rng.lognormal(3, 1, n).round() + 1
    return pd.DataFrame(
        {
            "firm": firm,
            "year": 2000 + year,
            "state": [f"state {code}" for code in firm % 25],
            "sector": [f"sector {code}" for code in sector],
            "x": x,
            "w": w,
            "z": z,
            "weak": weak,
            "staff": staff,
            "y": x - w + weak / 40 + effect + year / 10 + shock + noise,
            "sold": np.where(x - w + rng.logistic(size=n) > 1, "yes", "no"),
            "claims": rng.poisson(staff * np.exp(np.clip(x - w, -8, 8) / 5 - 3)),
        }
    ).round(3)


def write_listings(rng: np.random.Generator, path: Path, n: int = 420_000) -> None:
    """About 100 MB of used-car listings in 22 columns, with quoted text, blanks and a few wild prices."""

    def choice(*options: str) -> pd.Categorical:
        return pd.Categorical.from_codes(rng.integers(-1, len(options), n), options)

    odometer = rng.gamma(3, 33_000, n).round()
    price = (32_000 * np.exp(-odometer / 130_000 + 0.4 * rng.normal(size=n))).astype(np.int64)
    price[rng.integers(0, n, 3)] = 123_456_789
    odometer[rng.random(n) < 0.01] = np.nan
    identity = 7_300_000_000 + rng.permutation(n)
    pd.DataFrame(
        {
            "id": identity,
            "page": [f"listings/vehicles/by-owner/{number}.html" for number in identity],
            "region": choice(*(f"region {number}" for number in range(400))),
            "price": price,
            "year": rng.integers(1990, 2022, n),
            "maker": choice(*(f"maker {number}" for number in range(40))),
            "model": choice(*(f"model {number} crew cab, 4 door" for number in range(3000))),
            "condition": choice("good", "excellent", "fair", "like new"),
            "cylinders": choice("4 cylinders", "6 cylinders", "8 cylinders"),
            "fuel": choice("gas", "diesel", "hybrid", "electric"),
            "odometer": odometer,
            "title": choice("clean", "rebuilt", "salvage"),
            "transmission": choice("automatic", "manual"),
            "serial": [f"{number:017X}" for number in rng.integers(0, 2**62, n)],
            "drive": choice("4wd", "fwd", "rwd"),
            "size": choice("compact", "mid-size", "full-size"),
            "type": choice("sedan", "truck", "van", "coupe"),
            "colour": choice("white", "black", "silver", "blue"),
            "state": choice(*(f"s{number}" for number in range(50))),
            "latitude": rng.uniform(25, 49, n).round(5),
            "longitude": rng.uniform(-124, -67, n).round(5),
            "posted": choice(*(f"2021-04-{day:02}T12:30:00" for day in range(1, 31))),
        }
    ).to_csv(path, index=False)
