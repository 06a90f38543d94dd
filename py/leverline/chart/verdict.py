"""One sentence on what the selected point is, and what it does to the line."""

import math
from dataclasses import dataclass

import numpy as np

from leverline import words
from leverline.chart.fit import SceneFit, slope_p_value, with_intercept
from leverline.chart.readouts import Readout, ReadoutName
from leverline.numerics.least_squares import Solution

_ALPHA = 0.05


@dataclass(frozen=True)
class Verdict:
    """`kind` names the case, such as ordinary, influential or undefined."""

    kind: str
    title: str
    sentence: str


def verdict(fit: SceneFit, readouts: dict[ReadoutName, Readout]) -> Verdict:
    """A point is influential if Cook's distance is past 1, or it moves the slope by a standard error."""
    full, rest = fit.with_point, fit.without_point
    if full is None or rest is None or full.is_exact:
        return _undefined(fit)
    is_high_leverage, is_outlier = readouts["leverage"].is_past, readouts["studentized_residual"].is_past
    place = _position(is_high_leverage, is_outlier, abs(readouts["studentized_residual"].value) > 2)
    slopes = f"from {readouts['slope_without'].text} to {readouts['slope'].text}"
    moves_slope = abs(readouts["slope_change_se"].value) > 1
    if moves_slope or readouts["cooks_distance"].is_past:
        kind, title = "influential", "Influential."
        reverses = readouts["slope"].value * readouts["slope_without"].value < 0
        sentence = f"{place}, it {'reverses' if reverses else 'takes'} the slope {slopes}."
    elif is_outlier:
        kind, title = "outlier", "Outlier."
        shift = float(full.response.mean() - rest.predict(np.mean(full.matrix, axis=0)))
        moves = f"{'lifts' if shift > 0 else 'lowers'} the line by {words.number(abs(shift), 2)}"
        sentence = f"{place}, it {moves} but {slope_effect(readouts, slopes)}."
    else:
        kind, title = ("high-leverage", "High leverage.") if is_high_leverage else ("ordinary", "Ordinary.")
        sentence = f"{place}, it {slope_effect(readouts, slopes)}."
    return Verdict(kind, title, " ".join([sentence, *_remarks(fit, full, rest, readouts)]))


def _position(is_high_leverage: bool, is_outlier: bool, is_off_trend: bool) -> str:
    trend = (
        "far off the trend" if is_outlier else "somewhat off the trend" if is_off_trend else "near the trend"
    )
    return (
        f"Far out in x {'and' if is_off_trend else 'but'} {trend}" if is_high_leverage else trend.capitalize()
    )


def slope_effect(readouts: dict[ReadoutName, Readout], slopes: str) -> str:
    if readouts["slope"].text == readouts["slope_without"].text:
        return f"leaves the slope at {readouts['slope'].text}"
    return f"moves the slope by less than a standard error, {slopes}"


def _remarks(
    fit: SceneFit, full: Solution, rest: Solution, readouts: dict[ReadoutName, Readout]
) -> list[str]:
    remarks = []
    with_it, without_it = slope_p_value(full), slope_p_value(rest)
    if math.isfinite(without_it) and (with_it < _ALPHA) != (without_it < _ALPHA):
        remarks.append(
            f"It decides significance: {_p_value_text(with_it)} with it, {_p_value_text(without_it)} without."
        )
    if rest.df_residual == 0:
        remarks.append(
            "Two other points leave no scatter to measure it by: the studentized residual is undefined."
        )
    elif rest.is_exact:
        remarks.append("The others lie exactly on a line, so against their scatter it is infinitely far out.")
    if readouts["slope_without"].value == 0:
        remarks.append("A change from a slope of 0 has no percentage.")
    return remarks + about_copies(fit)


def about_copies(fit: SceneFit) -> list[str]:
    copies = int(np.count_nonzero((fit.x == fit.x[fit.selected]) & (fit.y == fit.y[fit.selected]))) - 1
    stay = "Its copy stays" if copies == 1 else f"Its {copies:,} copies stay"
    return [f"{stay} when it is left out, and can hide what they do together."] if copies else []


def _p_value_text(p_value: float) -> str:
    return words.p_value(p_value).replace(" ", "\N{NO-BREAK SPACE}")


def _undefined(fit: SceneFit) -> Verdict:
    if len(fit.x) == 1:
        title, cause = "No line.", "One point gives no direction, so every number is undefined. Add another."
    elif fit.with_point is None:
        title = "No line."
        cause = "All the points have the same x, so the slope and all that rests on it are undefined."
    elif len(fit.x) == 2:
        title = "Two points."
        cause = (
            "The line passes through both, so each has leverage 1. With no scatter, and no line without "
            "either, the other measures are undefined."
        )
    elif fit.without_point is None:
        title = "Leverage 1."
        cause = (
            "The other points share one x, so this one alone sets the slope. Without it there is no line: "
            "its studentized residual and Cook’s distance are undefined."
        )
    else:
        title = "Perfect fit."
        cause = (
            "Every point is on the line. With no scatter to measure by, the studentized residual, "
            "Cook’s distance and standard errors are undefined."
        )
    return Verdict("undefined", title, cause)


def judge_guess(fit: SceneFit, intercept: float, slope: float) -> str | None:
    """How a line drawn by eye compares with least squares."""
    best = fit.with_point
    if best is None:
        return None
    residuals = fit.y - with_intercept(fit.x) @ np.array([intercept, slope])
    rss = float(residuals @ residuals)
    ratio = "" if best.is_exact else f", which is {words.number(rss / best.rss)} times the least possible"
    return (
        f"Your slope is {words.number(slope)}; least squares chose {words.number(best.coefficients[1])}. "
        f"Your squared misses add up to {words.number(rss)}{ratio}."
    )
