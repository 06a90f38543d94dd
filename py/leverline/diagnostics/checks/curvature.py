"""The predictor along which the residuals bend most, if they bend beyond doubt and by enough to matter."""

import math
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats
from leverline.diagnostics.checks.form import LOG, Bend, Variables
from leverline.diagnostics.checks.trial import Trial, trial
from leverline.numerics.distributions import t_two_sided

LEVEL = 0.015
LEAST_SHARE = 0.04
_LEVEL_WITHOUT_BACKERS = 0.1
_MOST_BACKERS = 3
_MOST_SQUARE = 16
JOINED = 0.25
"""Rows follow the others with no gap if none is wider than this share of the others' range."""
_FEWEST_AT_AN_END, _NEARLY_ALL, _GROWING = 5, 0.75, 0.85
# A logarithm adds no coefficient and is easier to read, so it need not fit quite as well as a square.
_ENOUGH_FOR_LOG = 0.7


@dataclass(frozen=True)
class Curve:
    """`share` is the part of the residual variance that the bend explains."""

    column: int
    bend: Bend
    share: float
    p_value: float


def find_curve(
    fit: Trial, variables: Variables, among: list[int], least_share: float = LEAST_SHARE
) -> Curve | None:
    """Tries a square, a cube and a logarithm of each column in `among`, on the rows that `fit` keeps."""
    if not among or fit.df < 5 or fit.sigma <= fit.noise:
        return None
    centres = variables.columns[among][:, fit.kept].mean(axis=1).tolist()
    loggable = [place for place, column in enumerate(among) if column in variables.may_log]
    powers = [
        variables.bent(column, power, centre)
        for power in (2, 3)
        for column, centre in zip(among, centres, strict=True)
    ]
    added = (
        np.array([*powers, *(variables.bent(among[place], LOG) for place in loggable)])
        * variables.root_weights
    )
    shares, t_values, backing = _tests(fit, added)
    places = [*range(len(among)), *range(len(among)), *loggable]
    best = int(np.where(shares >= least_share, t_values, 0).argmax())
    p_value = min(t_two_sided(float(t_values[best]), fit.df - 1) * 2 * len(among), 1.0)
    if shares[best] < least_share or p_value > LEVEL:
        return None

    # A curve is a property of the model only if it outlasts the few rows that back it most.
    rest = fit.kept.copy()
    rest[
        np.flatnonzero(rest)[np.argsort(-backing[best])[: min(_MOST_BACKERS, fit.df // 20 + (fit.df >= 12))]]
    ] = False
    without = trial(np.vstack([fit.columns, added[best]]), fit.response, rest)
    t_value = without.coefficients[-1] / (without.sigma * without.inverse_root[-1, -1])
    if t_two_sided(float(t_value), without.df) > _LEVEL_WITHOUT_BACKERS:
        return None

    place = places[best]
    options: dict[Bend, Floats] = {
        "square": np.vstack([fit.columns, added[place]]),
        "cube": np.vstack([fit.columns, added[place], added[len(among) + place]]),
    }
    if place in loggable:
        options["log"] = fit.columns.copy()
        options["log"][among[place]] = added[2 * len(among) + loggable.index(place)]
    fits = {bend: trial(columns, fit.response, fit.kept) for bend, columns in options.items()}
    bend = _simplest({bend: _loss(fit) - _loss(bent) for bend, bent in fits.items()}, fit.count)
    share = max(1 - (fits[bend].sigma / fit.sigma) ** 2, float(shares[best]))
    return Curve(among[place], bend, share, p_value)


def curve_through_the_ends(fit: Trial, variables: Variables, among: list[int]) -> tuple[Trial, Curve | None]:
    """A sharp bend leaves its last rows so far off that they are set aside, and hide it.

    They are put back if they follow the others with no gap, and miss by more the further out they lie.
    """
    aside, n = np.flatnonzero(~fit.kept), len(fit.kept)
    for column in among if len(aside) >= _FEWEST_AT_AN_END else ():
        order = np.argsort(variables.columns[column])
        for inward in (order, order[::-1]):
            # The longest run from this end in which nearly every row was set aside.
            is_aside = ~fit.kept[inward[: n // 3]]
            runs = np.flatnonzero(is_aside & (np.cumsum(is_aside) >= _NEARLY_ALL * np.arange(1, n // 3 + 1)))
            if not len(runs) or (count := int(runs[-1]) + 1) < _FEWEST_AT_AN_END:
                continue
            values, misses = variables.columns[column, inward], fit.score[inward[:count][is_aside[:count]]]
            outer, inner = np.array_split(misses * np.sign(misses[0]), 2)
            is_joined = np.abs(np.diff(values[: count + 1])).max() < JOINED * abs(values[count] - values[-1])
            if is_joined and min(outer.min(), inner.min()) > 0 and inner.mean() < _GROWING * outer.mean():
                kept = fit.kept.copy()
                kept[inward[:count]] = True
                whole = trial(fit.columns, fit.response, kept)
                if curve := find_curve(whole, variables, [column]):
                    return whole, curve
    return fit, None


def _loss(fit: Trial) -> float:
    """Rows that are set aside count too, up to a cap, so a bend that runs wild beyond the others loses."""
    misses = np.minimum(np.square(fit.residual / fit.sigma), _MOST_SQUARE)
    return len(misses) * math.log(fit.sigma) + float(misses.sum()) / 2


def _tests(fit: Trial, added: Floats) -> tuple[Floats, Floats, Floats]:
    """For each added column: its share of the variance, its t, and how much each kept row backs it.

    The t is the smaller of the classical and the HC2 one, so a fan cannot raise it.
    """
    basis, residual = fit.basis[:, fit.kept], fit.residual[fit.kept]
    added = added[:, fit.kept]
    new = added - (added @ basis.T) @ basis
    lengths = np.linalg.norm(new, axis=1)
    new /= np.where(lengths > 1e-6 * np.linalg.norm(added, axis=1), lengths, np.inf)[:, None]
    effects = new @ residual
    left = residual - effects[:, None] * new
    pulls = new * left / np.sqrt(np.maximum(1 - fit.leverage[fit.kept] - new * new, 1e-3))
    variance = np.maximum((pulls * pulls).sum(axis=1), (left * left).sum(axis=1) / (fit.df - 1))
    t_values = np.abs(effects) / (np.sqrt(variance) + fit.noise)
    return effects * effects / (residual @ residual), t_values, np.sign(effects)[:, None] * new * residual


def _simplest(gain: dict[Bend, float], n: int) -> Bend:
    """`gain` is what each bend adds to the log-likelihood."""
    is_cubic = gain["cube"] - gain["square"] > max(math.log(n), LEAST_SHARE * n / 2, gain["square"] / 2)
    power: Bend = "cube" if is_cubic else "square"
    enough = min(_ENOUGH_FOR_LOG * gain[power], gain[power] - math.log(n))
    return "log" if gain.get("log", 0) > max(enough, 0) else power
