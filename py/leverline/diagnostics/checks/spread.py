"""How the size of the residuals changes along the fitted values, or along one column."""

from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.distributions import chi_squared_tail
from leverline.order import quantile

LEVEL = 0.015
LEAST_RATIO = 1.8
# From 0 to 1, closer together at the ends, where a skewed driver changes fastest.
_KNOT_SHARES = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
_STEPS = 4
# Below this many rows, chance gives large values more often than chi-squared says.
_SMALL_SAMPLE = 45
_FOLDED = 0.8
_MOST_SIZE = 4.0
_MOST_EXTRAPOLATED = 2.0
# The squared coefficient of variation of a normal variable's size.
_NORMAL_DISPERSION = np.pi / 2 - 1


@dataclass(frozen=True, eq=False)
class Spread:
    """The residuals' relative `sizes` at `knots` of a driver: a column, or the fitted values if that is None.

    `ratio` compares the size at the driver's ninth decile with that at its first. With a `fold`, the driver
    is the distance from that value, so the scatter changes alike toward both ends.
    """

    column: int | None
    fold: float | None
    knots: Floats
    sizes: Floats
    ratio: float
    p_value: float

    def at(self, driver: Floats) -> Floats:
        driver = driver if self.fold is None else np.abs(driver - self.fold)
        return np.asarray(np.interp(driver, self.knots, self.sizes), dtype=np.float64)


def is_unequal(spread: Spread | None) -> TypeGuard[Spread]:
    return (
        spread is not None and spread.p_value < LEVEL and max(spread.ratio, 1 / spread.ratio) >= LEAST_RATIO
    )


def find_spread(scores: Floats, fitted: Floats, columns: Floats) -> Spread | None:
    """A gamma regression of the scores' capped sizes on the ranks of the likeliest driver."""
    n, sizes = len(scores), np.abs(scores)
    if n < 15 or not sizes.any():
        return None
    drivers = np.vstack([fitted, columns])
    middles = np.partition(drivers, n // 2, axis=1)[:, n // 2]
    drivers = np.vstack([drivers, np.abs(drivers - middles[:, None])])
    ordered = np.sort(drivers, axis=1)
    low, high = ordered[:, n // 20, None], ordered[:, -1 - n // 20, None]
    clipped = np.clip(drivers, low, high)
    clipped -= clipped.mean(axis=1, keepdims=True)
    lengths = np.where(high > low, np.linalg.norm(clipped, axis=1, keepdims=True), np.inf)[:, 0]
    evidence = np.abs(clipped @ np.sqrt(np.minimum(sizes, quantile(sizes, 0.95)))) / lengths
    if not evidence.any():
        return None
    # The fitted values are the usual suspect, and with one predictor they tie with it.
    evidence[[0, len(middles)]] *= 1.05
    evidence[len(middles) :] *= _FOLDED
    is_folded, best = divmod(chosen := int(evidence.argmax()), len(middles))
    driver, ordered = drivers[chosen], ordered[chosen]

    knots = ordered[(_KNOT_SHARES * (n - 1)).round().astype(np.intp)]
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-9 * (ordered[-1 - n // 20] - ordered[n // 20])]
    shares = (np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, side="right")) / (2 * n)
    shapes = np.array([np.ones(len(knots)), shares, np.log(shares / (1 - shares))])
    shapes = shapes[: 3 if n >= 100 and len(knots) > 5 else 2]
    if n < 100:
        shapes[1] = np.log(shares / (1 - shares)) + 4 * shares
    basis = np.array([np.interp(driver, knots, shape) for shape in shapes])
    projection = np.linalg.solve(basis @ basis.T, basis)
    slopes = np.zeros(len(basis))
    slopes[0] = np.log(np.minimum(sizes, quantile(sizes, 0.95) or np.inf).mean())
    for _ in range(_STEPS):
        slopes += projection @ (np.minimum(sizes / np.exp(slopes @ basis), _MOST_SIZE) - 1)
    expected = np.exp(slopes @ basis)
    relative = np.minimum(sizes / expected, _MOST_SIZE)
    gain = n * (np.log((relative * expected).mean()) - np.log(expected).mean() - relative.mean() + 1)
    statistic = 2 * (1 - 5 / n) * max(float(gain), 0.0) / max(float(relative.var()), _NORMAL_DISPERSION)
    tried = max(len(columns) if best else min(len(columns), 2), 1) * (4 if is_folded else 1)
    p_value = min(chi_squared_tail(statistic, len(basis) - 1) * tried * max(_SMALL_SAMPLE / n, 1) ** 2, 1.0)

    at_knots = np.exp(slopes @ shapes - np.log(expected).mean())
    at_knots = np.maximum(at_knots, at_knots.max() / 100)
    first, ninth = np.interp(ordered[[n // 10, -1 - n // 10]], knots, at_knots)
    fold = float(middles[best]) if is_folded else None
    return Spread(
        best - 1 if best else None, fold, *_extended(knots, at_knots), float(ninth / first), p_value
    )


def _extended(knots: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The wide end goes on widening for one more span, so that a row just beyond it is judged fairly."""
    span = knots[-1] - knots[0]
    ends = [_MOST_EXTRAPOLATED * size if size > 1.2 else size for size in (sizes[0], sizes[-1])]
    return np.array([knots[0] - span, *knots, knots[-1] + span]), np.array([ends[0], *sizes, ends[1]])
