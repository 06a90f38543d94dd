"""A small set of rows or groups whose removal flips a coefficient's sign or significance.

The search runs on the fit's linearisation, and only a true refit can accept what it proposes. A set that is
found is real, but a smaller one may exist, and finding none proves nothing: see `stability` for proofs.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, read_only, union
from leverline.diagnostics.effects import ALPHA, NEGLIGIBLE, check_alpha
from leverline.diagnostics.removable import Removable
from leverline.diagnostics.removal_path import removal_path
from leverline.diagnostics.sandwich_deletion import errors_without_each
from leverline.errors import ModelError
from leverline.formula.grouping import Grouping
from leverline.formula.labels import labels_of
from leverline.models.protocol import Fitted
from leverline.numerics.distributions import t_critical
from leverline.numerics.stability.downdates import Outcome
from leverline.numerics.stability.goal import Goal
from leverline.numerics.stability.search import Course, Search, in_order
from leverline.numerics.stability.work import Work

GOALS = ("sign", "significance")
QUICK = 0.002
"""The effort for a first answer, which costs about as much as a few fits."""
MOST_SEARCHED = 10_000
_SCREENED_CELLS = 2_000_000
_SINGLES = 5
_MOST_STAGES = 12
# In t, for the small-sample factors that screening ignores.
_NEAR_ENOUGH = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Overturn:
    """The rows in order of removal. Entry k of the path is the fit without the first k rows, or groups.

    The last entry is always a true refit. Where `is_exact` is false, an entry is interpolated between refits.
    """

    coefficient: str
    goal: str
    rows: Integers
    estimates: Floats
    std_errors: Floats
    p_values: Floats
    dfs: Floats
    labels: Any
    """The rows' labels, if they came from a pandas frame."""
    is_exact: Mask
    groups: tuple[str, ...] | None = None

    @property
    def size(self) -> int:
        """How many rows are removed, or how many groups."""
        return len(self.estimates) - 1

    def __repr__(self) -> str:
        start, end = (
            f"{words.number(self.estimates[step])} ({words.p_value(self.p_values[step])})" for step in (0, -1)
        )
        noun, names = ("row", self.rows.tolist()) if self.groups is None else ("group", self.groups)
        found = f"{words.count(self.size, noun)}: {words.listing(names)}"
        return f"<Overturn of the {self.goal} of {self.coefficient}, from {start} to {end}; found {found}>"

    def to_dict(self) -> dict[str, Any]:
        """The path, ready for a data frame. Its first entry removes nothing."""
        path = {"estimate": self.estimates, "std_error": self.std_errors, "p_value": self.p_values}
        if self.groups is not None:
            return {"group": [None, *self.groups], **path}
        labels = {} if self.labels is None else {"label": [None, *self.labels]}
        return {"row": [None, *self.rows.tolist()], **labels, **path}


def overturn(
    fit: Fitted,
    coefficient: int,
    goal: str = "sign",
    *,
    by: Grouping | None = None,
    most: int | None = None,
    alpha: float = ALPHA,
    effort: float = 0.15,
) -> Overturn | None:
    """Remove at most `most`: by default a tenth of the rows or groups, at least 10 and at most 10,000."""
    removable = Removable(fit, coefficient, by)
    if isinstance(aim := goal_of(removable, goal, alpha), str):
        return None
    most = min(max(removable.count // 10, 10), MOST_SEARCHED) if most is None else most
    finder = Finder(removable, aim, most, Work(effort, removable.shape))
    if effort > QUICK:
        finder.improve(floor=1, share=1.0)
    return finder.result()


def goal_of(removable: Removable, goal: str, alpha: float) -> Goal | str:
    """The goal, or why there is nothing to overturn."""
    if goal not in GOALS:
        raise ModelError(f"The goal '{goal}' is unknown. Choose 'sign' or 'significance'.")
    check_alpha(alpha)
    linear, estimate = removable.fit.linear, removable.estimate
    if math.isnan(estimate.value):
        return f"{removable.name} has no finite estimate."
    if goal == "significance":
        if not estimate.std_error > 0:
            return f"{removable.name} has no test."
        return Goal("lose" if estimate.p_value < alpha else "gain", estimate.value, alpha)
    noise = 0.0 if linear.is_exact else linear.sigma * linear.unit_errors[removable.coefficient]
    if abs(estimate.value) > NEGLIGIBLE * noise:
        return Goal("sign", estimate.value, alpha)
    return f"The estimate of {removable.name} is 0, so it has no sign."


class Finder:
    """`best` is the smallest set that a refit has confirmed. Making a finder runs a first, quick search."""

    def __init__(self, removable: Removable, goal: Goal, most: int, work: Work) -> None:
        self.removable, self.goal, self.work = removable, goal, work
        self.best: Integers | None = None
        fit = removable.fit
        self.most = min(most, removable.count // 2, fit.df_residual - 1)
        is_test_exact = removable.has_classical_test and removable.by is None
        self._is_exact = removable.has_exact_downdates and (goal.kind == "sign" or is_test_exact)
        self._search = None
        if fit.linear.is_exact or self.most < 1:
            return
        # A forecast may understate what rows do, so it is followed further than the limit.
        self._search = self._searched(
            removable, self.most if removable.has_exact_downdates else 2 * self.most
        )
        if not self._is_exact:
            for unit in self._singles(self._search):
                if self.offer(unit):
                    return
        self._follow(self._search.found)
        # Downdates cancel for a row that holds nearly all the leverage or all the error.
        if len(extreme := removable.units_of(np.array(sorted(fit.influence.deletion.refits), np.intp))):
            for start in [*extreme[:_SINGLES, None], *([extreme] if len(extreme) > 1 else [])]:
                self._follow(start)
        if goal.kind == "lose" and fit.design.instruments and removable.by is None:
            self._weaken_instruments()
        if goal.kind == "sign":
            # The estimate is a ratio, whose sign turns with that of either part.
            for part in removable.parts_of_ratio:
                aim = Goal("sign", part.estimate.value, goal.alpha)
                if part.estimate.value and (units := Finder(part, aim, self._limit, work).best) is not None:
                    self.offer(units)

    def improve(self, floor: int, share: float) -> None:
        """Spend this share of the work on a smaller set, unless it already has only `floor` units."""
        if not (search := self._search) or self._limit < floor:
            return
        before = search.found
        with self.work.stage(share if self._is_exact else share / 2):
            search.improve(floor)
        if search.found is not None and (before is None or len(search.found) < len(before)):
            self._follow(search.found)
        with self.work.stage(share / 2):
            if not self._is_exact:
                self._improve_by_refits(search)

    def offer(self, units: Integers) -> bool:
        """Whether a true refit without these units meets the goal. The smallest such set is kept."""
        found = self.removable.without(units, self.work)
        is_met = self.goal.is_met(found.value, found.p_value)
        if is_met and (self.best is None or len(units) < len(self.best)):
            self.best = units
        return is_met

    def result(self, most: int | None = None) -> Overturn | None:
        if self.best is None or len(self.best) > (self.most if most is None else most):
            return None
        removable, design = self.removable, self.removable.fit.design
        units = in_order(removable.linearised, self.goal, np.sort(self.best), self.work)
        path, is_exact = removal_path(removable, units, self.work)
        estimates, std_errors, p_values, dfs = (read_only(column.copy()) for column in path.T)
        rows, by = read_only(design.row[removable.indices_of(units)]), removable.by
        return Overturn(
            coefficient=removable.name,
            goal="sign" if self.goal.kind == "sign" else "significance",
            rows=rows,
            estimates=estimates,
            std_errors=std_errors,
            p_values=p_values,
            dfs=dfs,
            labels=labels_of(design.table, rows),
            is_exact=read_only(is_exact),
            groups=tuple(by.levels[code] for code in np.flatnonzero(by.sizes)[units]) if by else None,
        )

    @property
    def _limit(self) -> int:
        return self.most if self.best is None else min(len(self.best) - 1, self.most)

    def _searched(self, removable: Removable, most: int) -> Search:
        search = Search(removable.linearised, self.goal, most, self.work)
        search.start()
        return search

    def _follow(self, units: Integers | None, *, pace: float = 1.0) -> None:
        """Refit without the units and, while that falls short, search on from the refit."""
        if units is None:
            return
        if not self._is_exact:
            units = in_order(self.removable.linearised, self.goal, units, self.work)
        taken, step = units[:0], units
        for _ in range(_MOST_STAGES):
            step = step[: math.ceil(pace * len(step))][: self._limit - len(taken)]
            if not len(step):
                return
            units = np.concatenate([taken, step])
            rest = self.removable.rest(units, self.work)
            if self.offer(units):
                if len(taken) or not self._is_exact:
                    self._trim(units)
                return
            if rest is None or not rest[0].estimate.std_error > 0:
                step = step[: len(step) // 2]
                continue
            taken, (current, numbers) = units, rest
            room = self._limit - len(taken)
            if room < 1 or (more := self._searched(current, 2 * room).found) is None:
                return
            step = numbers[in_order(current.linearised, self.goal, more, self.work)]

    def _weaken_instruments(self) -> None:
        """Stage by stage, take half of the rows that would be enough if their effects on t added up.

        A weaker first stage raises the estimate, so the search passes such rows by. Its error grows faster.
        """
        current, numbers = self.removable, np.arange(self.removable.count)
        taken = numbers[:0]
        for _ in range(_MOST_STAGES):
            needed, room = _enough_to_lose(current, self.goal.alpha), self._limit - len(taken)
            if room < 1 or not 0 < len(needed) <= 3 * room:
                return
            taken = np.concatenate([taken, numbers[needed[: min(math.ceil(len(needed) / 2), room)]]])
            rest = self.removable.rest(taken, self.work)
            if self.offer(taken):
                self._trim(taken)
                return
            if rest is None:
                return
            current, numbers = rest

    def _trim(self, order: Integers) -> None:
        """The shortest start of this order that still meets the goal, by steps that double and then halve."""
        size, step, is_doubling = len(order), 1, True
        while step:
            if size > step and self.offer(order[: size - step]):
                size, step = size - step, step * 2 if is_doubling else step // 2
            else:
                step, is_doubling = step // 2, False

    def _singles(self, search: Search) -> Integers:
        """The units likeliest to be enough alone, as a column. Forecasts of a sandwich can miss them."""
        removable = self.removable
        if removable.by or removable.has_classical_test or self.goal.kind == "sign":
            is_near = search.found is not None and len(search.found) <= _SINGLES
            leading = [search.pool.units[order[:2]] for _, order in search.sortings if is_near]
            return union(np.zeros(0, np.intp), *leading)[:, None]
        fit, coefficient = removable.fit, removable.coefficient
        indices, errors = errors_without_each(fit, coefficient, _SCREENED_CELLS)
        estimates = fit.influence.without_each(coefficient, indices)[0]
        outcome = Outcome(
            np.abs(estimates), np.where(errors > 0, errors, np.nan), errors, np.array(fit.estimates.df)
        )
        distances = Course(self.goal, 1).distance(outcome)
        # Of several that would do, the most influential.
        order = np.lexsort((-fit.influence.cooks_distance[indices], np.maximum(distances, 0)))[:_SINGLES]
        return indices[order[distances[order] < _NEAR_ENOUGH], None]

    def _improve_by_refits(self, search: Search) -> None:
        """Where forecasts are rough: plain sorting, shorter stages, and putting each unit back."""
        for _, order in search.sortings:
            if len(start := search.pool.units[order[: self._limit]]) and self.offer(start):
                self._trim(start)
        self._follow(search.found, pace=0.5)
        for unit in [] if self.best is None else self.best.tolist():
            if self.best is not None and len(self.best) > 1:
                self.offer(self.best[self.best != unit])


def _enough_to_lose(removable: Removable, alpha: float) -> Integers:
    """The rows that each lower t most, until together they would undo its significance, if they can."""
    fit, coefficient, own = removable.fit, removable.coefficient, removable.estimate
    if not own.std_error > 0:
        return np.zeros(0, np.intp)
    estimates, errors = fit.influence.without_each(coefficient)
    classical = fit.linear.sigma * fit.linear.unit_errors[coefficient]
    kept = estimates / own.value * classical / np.where(errors > 0, errors, np.nan)
    falls = np.fmax(1 - kept, 0)
    order = np.argsort(-falls)
    spare = 1 - t_critical(alpha, own.df) * own.std_error / abs(own.value)
    count = int(np.searchsorted(np.cumsum(falls[order]), spare)) + 1
    return order[: count if count < fit.n else 0]
