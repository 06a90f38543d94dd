"""Beside an interaction or its own square, a term is the effect at one place: the others' baseline."""

import math
from dataclasses import dataclass

import numpy as np

from leverline import words
from leverline.diagnostics.terms import roles_in
from leverline.formula.design import Design
from leverline.models.protocol import Fitted
from leverline.numerics.distributions import t_two_sided
from leverline.order import median

# In ranges of the column.
_NEAR_ZERO = 0.1


@dataclass(frozen=True)
class Baseline:
    """`levels` gives the value of each variable that the effect depends on, through the `wider` terms."""

    wider: list[str]
    levels: dict[str, str]

    @property
    def where(self) -> str:
        return "where " + words.listing([f"{label} is {level}" for label, level in self.levels.items()])


@dataclass(frozen=True)
class Typical:
    """The effect at the `medians` of the numbers that it depends on, where their 0 is `beyond` the data."""

    beyond: list[str]
    medians: dict[str, float]
    estimate: float
    p_value: float


def baseline_of(design: Design, index: int) -> Baseline | None:
    """For the term that holds this column; None if its effect is the same everywhere."""
    coding, label = design.coding, design.coding.columns[design.names[index]]
    terms = {":".join(term): term for term in design.formula.terms}
    own = set(terms.get(label, ()))
    wider = [name for name in design.terms if own and own < set(terms[name])]
    levels = {
        other: coding.references.get(other, "averaged over its levels" if other in coding.levels else "0")
        for name in wider
        for other in terms[name]
        if other not in own
    }
    if raised := powers_of(design, index):
        wider, levels = [*wider, *(design.names[at] for at in sorted(raised))], {**levels, label: "0"}
    return Baseline(wider, levels) if wider else None


def powers_of(design: Design, index: int) -> dict[int, tuple[int, float]]:
    """The columns that are a multiple of this one's square or cube, with the power and the multiple."""
    found = roles_in(design).powers
    return {at: (power, multiple) for at, (base, power, multiple) in found.items() if base == index}


def slope_weights(design: Design, index: int, value: float) -> dict[int, float]:
    """How much each coefficient counts in the slope along this column, where it has this value."""
    raised = powers_of(design, index).items()
    return {index: 1.0} | {at: multiple * power * value ** (power - 1) for at, (power, multiple) in raised}


def typical_effect(fit: Fitted, index: int, baseline: Baseline) -> Typical | None:
    """None unless the baseline lies beyond the data. Categories stay at their reference levels."""
    design = fit.design
    numbers = {
        label: design.matrix[:, at]
        for at, label in roles_in(design).numbers.items()
        if label in baseline.levels
    }
    beyond = [
        label for label, own in numbers.items() if max(own.min(), -own.max()) > _NEAR_ZERO * np.ptp(own)
    ]
    if not beyond:
        return None
    medians = {label: median(numbers[label]) for label in beyond}
    parts = design.coding.parts[design.names[index]]
    weights = slope_weights(design, index, medians.get(design.names[index], 0.0))
    for at, name in enumerate(design.names):
        theirs = design.coding.parts.get(name, {})
        if parts.items() < theirs.items():
            weights[at] = math.prod(medians.get(label, 0.0) for label in theirs.keys() - parts.keys())
    columns = [at for at, weight in weights.items() if weight]
    contrast = np.array([weights[at] for at in columns])
    estimate = float(contrast @ fit.estimates.coefficients[columns])
    variance = float(contrast @ fit.inference.covariance[np.ix_(columns, columns)] @ contrast)
    if math.isnan(estimate) or not variance > 0:
        return None
    return Typical(beyond, medians, estimate, t_two_sided(estimate / math.sqrt(variance), fit.estimates.df))
