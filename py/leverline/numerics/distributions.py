"""Tail areas and quantiles of the normal, t, F and chi-squared distributions.

SciPy publishes no WebAssembly wheel. Scalar functions use `math` alone, so a live chart can afford them.
A `_tail` is the area above a value; a `_quantile` is the value with a given area below it. Infinite
degrees of freedom turn t into the normal, and F's tail into chi-squared's.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from leverline.arrays import Floats

_CONVERGED = 1e-15
_MOST_TERMS = 100_000

# The logs of the area below a point, the area above it, and the density there.
_Logs = tuple[float, float, float]


def normal_tail(z: Floats) -> Floats:
    return 0.5 * np.fromiter(map(math.erfc, (z / math.sqrt(2)).tolist()), np.float64, len(z))


@lru_cache(maxsize=256)
def normal_quantile(probability: float) -> float:
    if not 0 < probability < 1:
        return _at_end(probability, -math.inf, math.inf)
    return float(normal_quantiles(np.array([probability]))[0])


def normal_quantiles(probabilities: Floats) -> Floats:
    """For a vector strictly between 0 and 1: Abramowitz and Stegun's 26.2.23, then two Halley steps."""
    tail = np.minimum(probabilities, 1 - probabilities)
    t = np.sqrt(-2 * np.log(tail))
    z = t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
    for _ in range(2):
        step = (normal_tail(z) - tail) / (np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi))
        z += step / (1 - 0.5 * z * step)
    signed: Floats = z * np.sign(probabilities - 0.5)
    return signed


def t_two_sided(t: float, df: float) -> float:
    """The area beyond ±t, which is the p-value of a t statistic."""
    return f_tail(float(t) * float(t), 1, df)


def t_two_sided_each(t: Floats, df: float) -> Floats:
    """`t_two_sided` for an array of any shape. NaN stays NaN."""
    if df <= 0:
        return np.full(t.shape, np.nan)
    if df == math.inf:
        return 2 * normal_tail(np.abs(t).ravel()).reshape(t.shape)
    area = np.where(np.isnan(t), np.nan, np.abs(t) < 1)
    inside = (np.abs(t) > 1e-100) & (np.abs(t) < 1e150)
    odds = np.square(t[inside]) / df
    a, b = 0.5, df / 2
    density = np.exp(a * np.log(odds) - (a + b) * np.log1p(odds) - _log_beta(a, b))
    near = odds < (a + 1) / (b + 1)
    far = ~near
    density[near] = 1 - density[near] * _beta_fraction(odds[near] / (1 + odds[near]), a, b, np.all)
    density[far] *= _beta_fraction(1 / (1 + odds[far]), b, a, np.all)
    area[inside] = density
    return area


def t_critical(alpha: float, df: float) -> float:
    """The |t| whose two-sided p-value is `alpha`; right for a tiny `alpha` too."""
    if df == math.inf:
        return -normal_quantile(alpha / 2)
    return math.sqrt(df / _odds_quantile(alpha, df / 2, 0.5)) if alpha != 0 else math.inf


def f_tail(f: float, df1: float, df2: float) -> float:
    if df1 <= 0 or df2 <= 0:
        return math.nan
    if df2 == math.inf:
        return chi_squared_tail(float(f) * df1, df1)
    return _odds_tail(float(f) * df1 / df2, df1 / 2, df2 / 2)


def f_quantile(probability: float, df1: float, df2: float) -> float:
    return _odds_quantile(probability, df1 / 2, df2 / 2) * df2 / df1 if df1 > 0 else math.nan


def chi_squared_tail(x: float, df: float) -> float:
    if math.isnan(x) or df <= 0:
        return math.nan
    if not 0 < x < math.inf:
        return float(x <= 0)
    return math.exp(_gamma_logs(math.log(x / 2), df / 2)[1])


@lru_cache(maxsize=256)
def chi_squared_quantile(probability: float, df: float) -> float:
    if not 0 < probability < 1:
        return _at_end(probability, 0.0, math.inf)
    return 2 * math.exp(_invert(lambda u: _gamma_logs(u, df / 2), probability, math.log(df / 2)))


def _at_end(probability: float, lowest: float, highest: float) -> float:
    return lowest if probability == 0 else highest if probability == 1 else math.nan


def _odds_tail(odds: float, a: float, b: float) -> float:
    """The upper tail of a beta variable, given as x / (1 - x) so that neither end loses digits."""
    if math.isnan(odds) or a <= 0 or b <= 0:
        return math.nan
    if not 0 < odds < math.inf:
        return float(odds <= 0)
    return math.exp(_beta_logs(math.log(odds), a, b)[1])


@lru_cache(maxsize=256)
def _odds_quantile(probability: float, a: float, b: float) -> float:
    if a <= 0 or b <= 0:
        return math.nan
    if not 0 < probability < 1:
        return _at_end(probability, 0.0, math.inf)
    log_odds = _invert(lambda u: _beta_logs(u, a, b), probability, math.log(a / b))
    return math.exp(min(max(log_odds, -700), 700))


def _invert(logs: Callable[[float], _Logs], probability: float, start: float) -> float:
    """Newton's method on the log of the smaller tail, which is concave, so that it always converges."""
    side = int(probability > 0.5)
    target = math.log(1 - probability if side else probability)
    u = start
    for _ in range(200):
        values = logs(u)
        step = (values[side] - target) * math.exp(min(values[side] - values[2], 700))
        reach = 1 + abs(u - start)
        u += min(max(step if side else -step, -reach), reach)
        if abs(step) < 1e-9:
            break
    return u


def _beta_logs(log_odds: float, a: float, b: float) -> _Logs:
    spill = math.log1p(math.exp(-abs(log_odds)))
    log_x, log_rest = min(log_odds, 0) - spill, min(-log_odds, 0) - spill
    density = a * log_x + b * log_rest - _log_beta(a, b)
    if log_odds < math.log((a + 1) / (b + 1)):
        below = density + math.log(_beta_fraction(math.exp(log_x), a, b, bool))
        return below, math.log1p(-math.exp(below)), density
    above = density + math.log(_beta_fraction(math.exp(log_rest), b, a, bool))
    return math.log1p(-math.exp(above)), above, density


def _beta_fraction(x: Any, a: float, b: float, every: Callable[[Any], Any]) -> Any:
    """The continued fraction DLMF 8.17.22 by Lentz's method, for a float or an array."""
    upper = 1.0
    lower = value = 1 / (1 - (a + b) / (a + 1) * x)
    for m in range(1, _MOST_TERMS):
        k = a + 2 * m
        for factor in (m * (b - m) / ((k - 1) * k), -(a + m) * (a + b + m) / (k * (k + 1))):
            term = factor * x
            lower = 1 / (1 + term * lower)
            upper = 1 + term / upper
            change = upper * lower
            value = value * change
        # Rounding in the denominators grows with a, and no further term can remove it.
        if every(abs(change - 1) < _CONVERGED * (4 + a / 50)):
            break
    return value / a


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 200:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series, differenced by hand: two huge log-gammas would cancel.
    total = a + b
    series = (1 / large - 1 / total) / 12 - (large**-3.0 - total**-3.0) / 360
    ratio = small - (large - 0.5) * math.log1p(small / large) - small * math.log(total)
    return float(math.lgamma(small) + ratio + series)


def _gamma_logs(log_x: float, a: float) -> _Logs:
    """By the series DLMF 8.7.1 below the mean, and Legendre's continued fraction above it."""
    x = math.exp(log_x)
    density = a * log_x - x - math.lgamma(a)
    if x < a + 1:
        term = total = 1 / a
        for m in range(1, _MOST_TERMS):
            term *= x / (a + m)
            total += term
            if term < total * _CONVERGED:
                break
        below = density + math.log(total)
        return below, math.log1p(-math.exp(below)), density
    upper = math.inf
    lower = value = 1 / (x + 1 - a)
    for m in range(1, _MOST_TERMS):
        lower = 1 / (x + 2 * m + 1 - a + m * (a - m) * lower)
        upper = x + 2 * m + 1 - a + m * (a - m) / upper
        value *= upper * lower
        if abs(upper * lower - 1) < _CONVERGED:
            break
    above = density + math.log(value)
    return math.log1p(-math.exp(above)), above, density
