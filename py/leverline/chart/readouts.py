"""The chart's statistics, formatted, each with its usual threshold."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from leverline import words
from leverline.chart.fit import SceneFit, intercept_and_slope
from leverline.diagnostics.thresholds import DEFAULTS, above
from leverline.jsonable import Statistic

ReadoutName = (
    Literal["slope", "slope_without", "slope_change", "slope_change_units", "slope_change_se"]
    | Literal["intercept", "intercept_without", "leverage", "studentized_residual", "cooks_distance"]
)
_LARGEST_SHARE = 1e6
# Differences below this share of their scale are rounding, and read better as 0.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Readout:
    """`note` states the threshold, and `share` is the value's size as a multiple of it."""

    value: Statistic
    text: str
    note: str = ""
    share: Annotated[float, float | None] = math.nan

    @property
    def is_past(self) -> bool:
        return self.share > 1


def plain(value: float) -> Readout:
    return Readout(value, words.number(value))


def readouts(fit: SceneFit) -> dict[ReadoutName, Readout]:
    intercept, slope = intercept_and_slope(fit.with_point)
    intercept_without, slope_without = intercept_and_slope(fit.without_point)
    change, in_errors = slope - slope_without, fit.measure("dfbetas")
    is_rounding = abs(change) <= _ROUNDING * abs(slope_without) or abs(in_errors) < _ROUNDING
    percent = 100 * change / abs(slope_without) if slope_without else math.nan
    leverage, outlier, cook = (_threshold(fit, name) for name in ("leverage", "bonferroni", "cook"))
    return {
        "slope": plain(slope),
        "intercept": plain(intercept),
        "slope_without": plain(slope_without),
        "intercept_without": plain(intercept_without),
        "slope_change": Readout(percent, _percent(percent)),
        "slope_change_units": Readout(change, "0" if is_rounding else words.signed(change, 2)),
        "slope_change_se": Readout(in_errors, _decimals(in_errors, 2, "+")),
        "leverage": _against_threshold(fit.measure("leverage"), 3, leverage, "high past {}"),
        "studentized_residual": _against_threshold(
            fit.measure("studentized_residual"), 2, outlier, "outlier past ±{}"
        ),
        "cooks_distance": _against_threshold(fit.measure("cooks_distance"), 3, cook, "large past {}"),
    }


def _threshold(fit: SceneFit, threshold: str) -> float:
    return math.nan if fit.influence is None else above(fit.influence, threshold, DEFAULTS[threshold])[0]


def _against_threshold(value: float, decimals: int, limit: float, note: str) -> Readout:
    if not math.isfinite(limit):
        return Readout(value, _decimals(value, decimals))
    share = min(abs(value) / limit, _LARGEST_SHARE)
    # Among many points, the threshold of leverage is itself small.
    decimals = max(decimals, 1 - math.floor(math.log10(limit)))
    return Readout(value, _decimals(value, decimals), note.format(f"{limit:.3g}"), share)


def _decimals(value: float, most: int, plus: str = "") -> str:
    """Three significant digits, but no more than `most` decimals: these measures have no units."""
    if not abs(value) < 1:
        return words.signed(value) if plus else words.number(value)
    return f"{value:{plus if round(value, most) else ''}z.{most}f}".replace("-", words.MINUS)


def _percent(value: float) -> str:
    return words.number(value) if math.isnan(value) else f"{_decimals(value, 1, '+')}%"
