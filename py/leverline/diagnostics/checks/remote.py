"""Rows that a gap cuts off from the others in one predictor, whatever their response."""

import math
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.diagnostics.checks.gaps import cut_off
from leverline.diagnostics.checks.trial import NEAR

_LEVEL = 0.02
# In median distances from the median.
_FLOOR = 2.6
_FEWEST_VALUES = 10
_FEW_ROWS, _GULF = 150, 0.5
_SKEWED = 1.6
_FEWEST_FOR_A_GROUP, _OFF_THE_FIT = 3, 2.0


@dataclass(frozen=True, eq=False)
class Remote:
    """`ratio` is the nearest one's distance from the median over that of the furthest of the others."""

    column: int
    indices: Integers
    ratio: float

    def off_the_fit(self, scores: Floats) -> Mask:
        """Which of these rows, with these scores, miss a fit on one side as a group."""
        middle = float(np.sort(scores)[len(scores) // 2])
        is_group = len(scores) >= _FEWEST_FOR_A_GROUP and abs(middle) > _OFF_THE_FIT
        return (scores * math.copysign(1, middle) > min(NEAR, abs(middle) - NEAR)) & is_group


def find_remote(columns: Floats, among: tuple[int, ...], ordered: Floats) -> list[Remote]:
    """`ordered` has each column's values, or a sample of them, in order.

    A positive column with a long right tail, such as income or population, is judged by its logarithm.
    """
    found, size = [], ordered.shape[1]
    for column in among:
        values, sample = columns[column], ordered[column]
        least, lower, middle, upper = (
            float(values.min()),
            sample[size // 4],
            sample[size // 2],
            sample[3 * size // 4],
        )
        most = float(values.max())
        if max(most - middle, middle - least) < _FLOOR * (upper - lower) / 2 or upper == lower:
            continue
        if np.count_nonzero(np.diff(sample)) < _FEWEST_VALUES:
            continue
        if least >= 0 and sample[-1 - size // 5] - middle > _SKEWED * (middle - sample[size // 5]):
            values, sample = (np.log(np.maximum(own, middle or upper)) for own in (values, sample))
            middle, width = sample[size // 2], sample[3 * size // 4] - sample[size // 2]
        else:
            width = (upper - lower) / 2
        distances = np.abs(values - middle)
        if width <= 0:
            continue
        indices = cut_off(distances, _FLOOR * width, _LEVEL)
        if len(indices := indices if len(indices) or len(values) > _FEW_ROWS else _beyond_a_gulf(values)):
            nearest, distances[indices] = distances[indices].min(), 0
            found.append(Remote(column, indices, float(nearest / distances.max())))
    return found


def _beyond_a_gulf(values: Floats) -> Integers:
    """A group at one end, cut off by half of the others' range. In few rows the test of gaps is weak."""
    order = np.argsort(values)
    for inward in (order[::-1], order):
        own = values[inward]
        sizes = np.arange(_FEWEST_FOR_A_GROUP, len(own) // 8 + 1)
        if len(wide := sizes[np.abs(own[sizes - 1] - own[sizes]) > _GULF * np.abs(own[sizes] - own[-1])]):
            return inward[: wide[-1]]
    return order[:0]


def beyond_the_sample(columns: Floats, among: tuple[int, ...], ordered: Floats) -> set[int]:
    """The columns that reach much further than their sample, and so may have remote rows that it lacks."""
    low, high = ordered[:, 0], ordered[:, -1]
    margin = (high - low) / 2
    return {
        at
        for at in among
        if columns[at].max() > high[at] + margin[at] or columns[at].min() < low[at] - margin[at]
    }
