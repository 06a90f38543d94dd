"""What leaving some rows out does to the focus, and whether that is enough to matter."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from leverline.arrays import Integers
from leverline.diagnostics.effects import Effects, estimates_without, has_closed_forms
from leverline.diagnostics.focus import Focus, Result
from leverline.models.estimates import Estimates, FTest
from leverline.models.protocol import Fitted
from leverline.numerics.deletion import delete_together

_RESCALED = 1.5
_NOTICED = 0.02


def is_rescaled(error: float, other: float) -> bool:
    return error > _RESCALED * other or other > _RESCALED * error


@dataclass(frozen=True)
class Change:
    """Of one coefficient or term. `size` is in standard errors, and NaN if it can no longer be estimated."""

    size: float
    changes_conclusion: bool
    is_rescaled: bool = False

    @property
    def is_decisive(self) -> bool:
        """A p-value that slips from 0.049 to 0.051 has changed no conclusion worth having."""
        return not self.size < 2 or (self.changes_conclusion and (self.size >= 0.5 or self.is_rescaled))

    @property
    def is_material(self) -> bool:
        return self.is_decisive or self.size >= 1 or self.is_rescaled


@dataclass(eq=False)
class LatestRefit:
    """One refit, shared by several removals, so that memory does not grow with their number."""

    indices: Integers | None = None
    fit: Fitted | None = None


@dataclass(frozen=True, eq=False)
class _Refitted:
    """What is kept of a refit."""

    estimates: Estimates
    sigma: float
    is_separated: bool = False
    test: FTest | None = None
    term_shift: float = math.nan


@dataclass(frozen=True, eq=False)
class Removal:
    """`watched` are further coefficients that count if they move much more than the focus does."""

    fit: Fitted
    indices: Integers
    focus: Focus
    watched: tuple[int, ...]
    alpha: float
    latest: LatestRefit = field(default_factory=LatestRefit)

    @property
    def rest(self) -> Fitted | None:
        """The true refit; None if the other rows cannot be fitted."""
        latest = self.latest
        if latest.indices is not self.indices:
            latest.indices, latest.fit = self.indices, None
            if len(self.indices) < self.fit.df_residual:
                latest.fit = self.fit.try_without(self.indices)
        return latest.fit

    @cached_property
    def _after(self) -> _Refitted:
        fit, focus = self.fit, self.focus
        if (
            has_closed_forms(fit)
            and not focus.is_term
            and (downdate := delete_together(fit.linear, self.indices))
        ):
            return _Refitted(Estimates(*downdate[:2], fit.df_residual - len(self.indices)), downdate[2])
        estimates = estimates_without(fit, rest := self.rest)
        if rest is None:
            return _Refitted(estimates, math.nan)
        found = _Refitted(estimates, rest.linear.sigma, is_separated=rest.separation is not None)
        if not focus.is_term:
            return found
        moves = (estimates.coefficients - fit.estimates.coefficients)[list(focus.indices)]
        return replace(found, test=focus.test(rest, fit), term_shift=focus.distance(rest, moves, fit))

    @property
    def sigma(self) -> float:
        """Of the other rows; NaN if they cannot be fitted."""
        return self._after.sigma

    @property
    def separates(self) -> bool:
        """Whether the other rows can be predicted so well that the focus has no finite estimate."""
        is_lost = bool(np.isnan(self.effects.estimate_without[list(self.focus.indices)]).any())
        return is_lost and self._after.is_separated

    @property
    def nearly_separates(self) -> bool:
        """Near separation an estimate grows, and its standard error far faster (Hauck and Donner 1977)."""
        effects, index = self.effects, self.focus.indices[0]
        if self.fit.model.family != "binomial" or self.focus.is_term:
            return False
        grows = abs(effects.estimate_without[index]) > 3 * abs(effects.estimate[index])
        return bool(grows and effects.std_error_without[index] > 5 * effects.std_error[index])

    @cached_property
    def effects(self) -> Effects:
        return Effects.between(self.fit.estimates, self._after.estimates, self.alpha)

    @cached_property
    def tests(self) -> tuple[FTest, FTest]:
        """Of a term, with the rows and without them."""
        before = self.focus.test(self.fit)
        return before, self._after.test or FTest(math.nan, before.df1, before.df2, math.nan)

    @property
    def result(self) -> Result:
        """Without the rows."""
        if self.focus.is_term:
            return Result(math.nan, math.nan, self.tests[1].p_value)
        return self.focus.result(self._after.estimates)

    @cached_property
    def own(self) -> Change:
        if not self.focus.is_term:
            return self.change_at(self.focus.indices[0])
        before, after = (test.p_value for test in self.tests)
        moves = self.effects.change[list(self.focus.indices)]
        size = self._after.term_shift
        if math.isnan(size) and not np.isnan(moves).any():
            size = 0.0
        return Change(size, before < self.alpha <= after or after < self.alpha <= before)

    @cached_property
    def elsewhere(self) -> int | None:
        """The watched coefficient that moves most, if it fares worse than the focus or moves twice as far."""
        own = self.own
        changes = {index: self.change_at(index) for index in self.watched if index not in self.focus.indices}
        movers = [
            index
            for index, one in changes.items()
            if one.size >= max(1, 2 * own.size)
            or (one.size >= 0.5 and (one.is_decisive, one.is_material) > (own.is_decisive, own.is_material))
        ]
        return max(movers, key=lambda index: changes[index].size, default=None)

    @property
    def is_material(self) -> bool:
        return self.own.is_material or self.elsewhere is not None

    @property
    def is_decisive(self) -> bool:
        return self.own.is_decisive or (
            self.elsewhere is not None and self.change_at(self.elsewhere).is_decisive
        )

    def change_at(self, index: int) -> Change:
        """Measured in the errors without the rows, which those cannot have distorted.

        A binomial model's errors grow with its estimates, so there the smaller of the two counts.
        """
        effects = self.effects
        error, error_without = float(effects.std_error[index]), float(effects.std_error_without[index])
        unit = error_without if error_without > 0 else error
        if self.fit.model.family == "binomial" and error > 0:
            unit = min(unit, error)
        # On a long table a standard error can be far less than any move that a reader would notice.
        unit = max(unit, _NOTICED * abs(float(effects.estimate[index])))
        move = abs(float(effects.change[index]))
        size = move / unit if unit > 0 else move * 0
        return Change(size, bool(self._flips[index]), is_rescaled(error, error_without))

    @cached_property
    def _flips(self) -> list[bool]:
        flips: list[bool] = self.effects.changes_significance.tolist()
        return flips
