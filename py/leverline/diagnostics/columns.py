"""Rules that look at one column at a time. They know nothing of the model, and recode nothing.

Missing values (NaN) are passed over: they have no score and are never flagged.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from leverline.arrays import Floats, Mask, read_only
from leverline.errors import DataError
from leverline.order import mad, median, quantile

_MEAN_DEVIATION_TO_SD = math.sqrt(math.pi / 2)
_SD_TO_IQR = 1.349


@dataclass(frozen=True)
class ColumnRule:
    """Values strictly outside `low` and `high` are flagged.

    `score` is a value's signed distance in units of `spread`: from `center` for the z-score and MAD rules,
    and from the nearer quartile for the IQR rule. `note` says when the rule could not work as usual.
    """

    name: str
    cutoff: float
    center: float
    spread: float
    low: float
    high: float
    score: Floats
    flagged: Mask
    note: str | None


@dataclass(frozen=True)
class Box:
    """A box plot. Whiskers end at the last values inside the fences; `beyond` marks the rest."""

    low_whisker: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high_whisker: float
    beyond: Mask


def z_score_rule(values: ArrayLike, cutoff: float = 3.0) -> ColumnRule:
    """Distance from the mean in sample standard deviations."""
    values, present = _numbers(values)
    n = len(present)
    if present.min() == present.max():
        return _rule("z_score", values, cutoff, float(present[0]), 0.0)
    note = None
    if (bound := (n - 1) / math.sqrt(n)) <= cutoff:
        note = f"With {n} values no z-score can exceed {bound:.2f}, so this rule cannot flag anything."
    return _rule("z_score", values, cutoff, float(present.mean()), float(present.std(ddof=1)), note)


def mad_rule(values: ArrayLike, cutoff: float = 3.5) -> ColumnRule:
    """Distance from the median in scaled median absolute deviations (Iglewicz and Hoaglin 1993)."""
    values, present = _numbers(values)
    center = median(present)
    spread, note = mad(present, center), None
    if spread == 0:
        spread, note = _spread_despite_ties(present, center, "MAD")
    return _rule("mad", values, cutoff, center, spread, note)


def iqr_rule(values: ArrayLike, cutoff: float = 1.5) -> ColumnRule:
    """Tukey's fences, `cutoff` interquartile ranges beyond the quartiles (type 7, R's default)."""
    values, present = _numbers(values)
    lower, center, upper = (quantile(present, fraction) for fraction in (0.25, 0.5, 0.75))
    spread, note = upper - lower, None
    if spread == 0:
        deviation, note = _spread_despite_ties(present, center, "IQR")
        spread = _SD_TO_IQR * deviation
    return _rule("iqr", values, cutoff, center, spread, note, (lower, upper))


def box(values: ArrayLike, cutoff: float = 1.5) -> Box:
    """The five numbers of a box plot, with the fences of `iqr_rule`."""
    rule = iqr_rule(values, cutoff)
    values, present = _numbers(values)
    inside = present[(present >= rule.low) & (present <= rule.high)]
    lower, upper = quantile(present, 0.25), quantile(present, 0.75)
    low, high = float(inside.min(initial=lower)), float(inside.max(initial=upper))
    return Box(low, lower, rule.center, upper, high, rule.flagged)


def winsorise(values: ArrayLike, share: float = 0.05) -> Floats:
    """A copy with the lowest and the highest `share` pulled in to those quantiles (type 7)."""
    if not 0 <= share <= 0.5:
        raise DataError(f"The share to winsorise at each end is {share}. Give a number from 0 to 0.5.")
    values, present = _numbers(values)
    return np.clip(values, quantile(present, share), quantile(present, 1 - share))


def _numbers(given: ArrayLike) -> tuple[Floats, Floats]:
    """All the values, and those that are present."""
    try:
        values = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError("The column holds something other than numbers. Choose a numeric column.") from None
    if values.ndim != 1:
        raise DataError(f"The values have {values.ndim} dimensions. Give one column at a time.")
    present = values[np.isfinite(values)]
    if not len(present):
        raise DataError("The column holds no numbers. Choose a numeric column.")
    return values, present


def _spread_despite_ties(present: Floats, center: float, measure: str) -> tuple[float, str]:
    note = (
        f"So many values tie that the {measure} is 0. "
        "The scaled mean absolute deviation from the median stands in for it."
    )
    return _MEAN_DEVIATION_TO_SD * float(np.abs(present - center).mean()), note


def _rule(
    name: str,
    values: Floats,
    cutoff: float,
    center: float,
    spread: float,
    note: str | None = None,
    core: tuple[float, float] | None = None,
) -> ColumnRule:
    if not cutoff > 0:
        raise DataError(f"The cutoff of the {name} rule is {cutoff}. Give a number above 0.")
    start, end = core or (center, center)
    if spread == 0:
        note = "Every value is the same."
    score = (values - np.clip(values, start, end)) / (spread or 1.0)
    low, high = start - cutoff * spread, end + cutoff * spread
    flagged = read_only((values < low) | (values > high))
    return ColumnRule(name, cutoff, center, spread, low, high, read_only(score), flagged, note)
