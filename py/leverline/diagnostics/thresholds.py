"""The usual cutoffs, each beside the number of rows that it would flag in clean data.

With normal errors a row's studentized residual has Student's distribution whatever its leverage. Given the
leverage, each cutoff is therefore a cutoff on that residual, and the expected count is a sum of tail areas.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, read_only
from leverline.errors import ModelError
from leverline.models.influence import Influence
from leverline.numerics.distributions import f_quantile, t_critical, t_two_sided_each
from leverline.numerics.sparse import product_blocks

DEFAULTS: Mapping[str, float] = MappingProxyType(
    {
        "cook_per_n": 4.0,
        "cook": 1.0,
        "cook_f": 0.5,
        "leverage": 2.0,
        "high_leverage": 3.0,
        "dffits": 2.0,
        "dfbetas": 2.0,
        "bonferroni": 0.05,
    }
)
_LABELS = {
    "cook_per_n": "Cook's distance above {:g}/n",
    "cook": "Cook's distance above {:g}",
    "cook_f": "Cook's distance above the {:g} quantile of F",
    "leverage": "Leverage above {:g}p/n",
    "high_leverage": "Leverage above {:g}p/n",
    "dffits": "|DFFITS| above {:g}√(p/n)",
    "dfbetas": "Any |DFBETAS| above {:g}/√n",
    "bonferroni": "Bonferroni outlier test at {:g}",
}
_CELLS = 2048


@dataclass(frozen=True, eq=False)
class Flags:
    """The rows strictly above one cutoff, and how many clean data of this design would have on average.

    Leverage depends on the design alone, so for its rules `expected` is the count itself.
    """

    name: str
    label: str
    setting: float
    cutoff: float
    count: int
    expected: float
    rows: Integers

    @property
    def expected_text(self) -> str:
        if "leverage" in self.name:
            return "the same"
        return "under 0.01" if self.expected < 0.01 else words.number(self.expected, 2)


def flag_all(influence: Influence, settings: Mapping[str, float] | None = None) -> dict[str, Flags]:
    """Every threshold, with `settings` in place of the defaults that it names."""
    return {name: flag(influence, name, value) for name, value in settings_with(settings).items()}


def settings_with(changes: Mapping[str, float] | None) -> dict[str, float]:
    """The defaults with these changes, checked."""
    for name, value in (changes or {}).items():
        if name not in DEFAULTS:
            raise ModelError(f"There is no threshold '{name}'. They are {words.listing(list(DEFAULTS), 9)}.")
        is_probability = name in ("cook_f", "bonferroni")
        if not isinstance(value, int | float) or not 0 < value < (1 if is_probability else math.inf):
            allowed = "between 0 and 1" if is_probability else "above 0"
            raise ModelError(f"The threshold {name} is set to {value}. Give a number {allowed}.")
    return {**DEFAULTS, **(changes or {})}


def flag(influence: Influence, name: str, setting: float | None = None) -> Flags:
    """One threshold of `DEFAULTS`."""
    setting = setting_of(name, setting)
    cutoff, found = above(influence, name, setting)
    expected = len(found) if "leverage" in name else _expected(influence, name, setting, cutoff)
    rows = read_only(influence.row[found])
    return Flags(name, label(name, setting), setting, cutoff, len(found), float(expected), rows)


def label(name: str, setting: float) -> str:
    return _LABELS[name].format(setting)


def setting_of(name: str, setting: float | None) -> float:
    return settings_with({name: DEFAULTS.get(name, 0) if setting is None else setting})[name]


def above(influence: Influence, name: str, setting: float) -> tuple[float, Integers]:
    """The cutoff, and the indices of the rows above it."""
    solution = influence.solution
    n, p, df = solution.n, solution.rank, solution.df_residual
    if name == "cook_per_n":
        cutoff, values = setting / n, influence.cooks_distance
    elif name == "cook":
        cutoff, values = setting, influence.cooks_distance
    elif name == "cook_f":
        cutoff, values = f_quantile(setting, p, df), influence.cooks_distance
    elif name == "dffits":
        cutoff, values = setting * math.sqrt(p / n), np.abs(influence.dffits)
    elif name == "dfbetas":
        cutoff, values = setting / math.sqrt(n), _largest_pull(influence)
        values *= np.abs(influence.studentized_residual, where=values > 0, out=np.zeros(len(values)))
    elif name == "bonferroni":
        tested = max(int(np.count_nonzero(influence.one_minus_leverage)), 1)
        cutoff, values = t_critical(setting / tested, df - 1), np.abs(influence.studentized_residual)
    else:
        # In a balanced design a leverage can equal the cutoff, and rounding must not decide.
        cutoff, values = setting * p / n, influence.leverage * (1 - 1e-12)
    return cutoff, np.flatnonzero(values > cutoff)


def expected_above_cook(influence: Influence, cutoff: float) -> float:
    """How many rows of clean data with these leverages would have a Cook's distance above `cutoff`."""
    solution = influence.solution
    if solution.df_residual < 2:
        return math.nan
    # The share of the residual sum of squares that a row must hold, which is t² / (t² + df - 1).
    share = influence.one_minus_leverage * (cutoff / solution.df_residual)
    share /= np.maximum(influence.cook_factor, 1e-100)
    share = share[(share > 0) & (share < 1)]
    return _sum_of_tails(
        np.sqrt((1 - share) / (share * (solution.df_residual - 1))), solution.df_residual - 1
    )


def _expected(influence: Influence, name: str, setting: float, cutoff: float) -> float:
    df = influence.solution.df_residual - 1
    if df < 1:
        return math.nan
    if name == "bonferroni":
        return setting
    if name == "dffits":
        return _sum_of_tails(
            np.sqrt(_over_one_minus_leverage(influence.solution.leverage, influence)) / cutoff, df
        )
    if name == "dfbetas":
        return _sum_of_tails(_largest_pull(influence) / cutoff, df)
    return expected_above_cook(influence, cutoff)


def _largest_pull(influence: Influence) -> Floats:
    """Each row's largest |DFBETAS| per unit of studentized residual, without an n x p array."""
    solution = influence.solution
    directions = solution.inverse_root / solution.unit_errors[:, None]
    pull = np.empty(len(solution.basis))
    for block, pulls in product_blocks(solution.basis, directions.T):
        pull[block] = np.square(pulls).max(axis=1)
    return np.sqrt(_over_one_minus_leverage(pull, influence))


def _over_one_minus_leverage(values: Floats, influence: Influence) -> Floats:
    """values / (1 - leverage), and 0 for rows of leverage 1, which no residual can flag."""
    one_minus_leverage = influence.one_minus_leverage
    ratio: Floats = np.divide(
        values, one_minus_leverage, where=one_minus_leverage > 0, out=np.zeros(len(one_minus_leverage))
    )
    return ratio


def _sum_of_tails(inverse_limit: Floats, df: int) -> float:
    """The sum over rows of P(|t| > 1 / inverse_limit), by interpolating in a table of tail areas."""
    place = _CELLS / (1 + inverse_limit)
    cell = place.astype(np.intp)
    tails = _tail_table(df)
    rows, onward = np.bincount(cell, minlength=_CELLS + 1), np.bincount(cell, place - cell, _CELLS + 1)
    return float(rows @ tails + onward[:-1] @ np.diff(tails))


@lru_cache(maxsize=16)
def _tail_table(df: int) -> Floats:
    """Two-sided tail areas at evenly spaced values of t / (1 + t)."""
    steps = np.arange(_CELLS, dtype=np.float64)
    return np.append(t_two_sided_each(steps / (_CELLS - steps), df), 0.0)
