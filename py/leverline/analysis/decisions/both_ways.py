"""Each coefficient before and after the decisions. R² and AIC are absent: the rows differ."""

import math
from dataclasses import dataclass

import numpy as np

from leverline import words
from leverline.analysis.fit import Fit
from leverline.arrays import Floats
from leverline.diagnostics.effects import Effects
from leverline.model.coding import INTERCEPT
from leverline.model.design import Design


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are the 95% confidence limits."""

    value: float
    std_error: float
    p_value: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A side is None if that fit has no such coefficient. `note` says what a reader should notice."""

    name: str
    before: Estimate | None
    after: Estimate | None
    change: float
    change_in_errors: float
    changes_sign: bool
    changes_significance: bool
    note: str

    @property
    def text(self) -> str:
        if self.before is None or self.after is None or math.isnan(self.change):
            return f"The coefficient of {self.name} cannot be compared. {self.note}."
        before, after = (_in_words(side) for side in (self.before, self.after))
        if before == after:
            return f"The decisions leave the coefficient of {self.name} at {after}."
        moved = f"The decisions take the coefficient of {self.name} from {before} to {after}."
        return f"{moved} {self.note}." if self.note else moved


def both_ways(before: Fit, after: Fit) -> tuple[Change, ...]:
    sides = _estimates(before), _estimates(after)
    names = list({**sides[0], **sides[1]})
    redefined = _redefined(before.design, after.design) | _redefined(after.design, before.design)

    def across(side: int, field: str) -> Floats:
        comparable = (None if name in redefined else sides[side].get(name) for name in names)
        return np.array([getattr(estimate, field, np.nan) for estimate in comparable])

    effects = Effects(
        across(0, "value"),
        across(0, "std_error"),
        across(0, "p_value"),
        across(1, "value"),
        across(1, "std_error"),
        after.inference.df,
    )
    columns = (effects.change, effects.change_in_errors, effects.changes_sign, effects.changes_significance)
    changes = []
    for name, change, in_errors, sign, significance in zip(
        names, *(c.tolist() for c in columns), strict=True
    ):
        old, new = sides[0].get(name), sides[1].get(name)
        if old is None or new is None:
            note = f"It can be estimated only {'before' if new is None else 'after'} the decisions"
        elif name in redefined:
            note = "Its meaning changes, since a reference level or a collinear term comes or goes"
        else:
            crossing = f"{'becomes' if new.p_value < old.p_value else 'is no longer'} significant at 5%"
            happenings = ["changes sign"] * sign + [crossing] * significance
            note = f"It {words.listing(happenings)}" if happenings else ""
        changes.append(Change(name, old, new, change, in_errors, sign, significance, note))
    return tuple(changes)


def _estimates(fit: Fit) -> dict[str, Estimate]:
    names, values, errors, _, *rest = fit.to_dict().values()
    return {name: Estimate(*row) for name, *row in zip(names, values, errors, *rest, strict=True)}


def _redefined(design: Design, other: Design) -> set[str]:
    """The coefficients of `design` whose names stand for something else in `other`."""
    terms = set()
    for label, levels in design.coding.levels.items():
        if levels[0] != other.coding.levels[label][0]:
            for term, dummies in zip(design.formula.terms, design.coding.dummies, strict=True):
                if label in term and (coded := dummies[term.index(label)]) is not None and coded.start:
                    terms |= {":".join(term), ":".join(one for one in term if one != label) or INTERCEPT}
    if INTERCEPT in terms and not design.has_intercept:
        terms |= set(design.terms)
    absorbing = (column.determined_by for column in design.aliased if column.name in other.names)
    return {name for name in design.names if design.coding.columns[name] in terms}.union(*absorbing)


def _in_words(estimate: Estimate) -> str:
    test = "" if math.isnan(estimate.p_value) else f" ({words.p_value(estimate.p_value)})"
    return words.number(estimate.value) + test
