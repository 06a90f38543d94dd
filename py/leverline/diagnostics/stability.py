"""How few rows or groups can overturn a coefficient: a proved lower bound, and the smallest set found."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from leverline import words
from leverline.arrays import Floats, read_only
from leverline.diagnostics.effects import ALPHA
from leverline.diagnostics.overturn import MOST_SEARCHED, QUICK, Finder, Overturn, goal_of
from leverline.diagnostics.removable import Removable
from leverline.display import View, Viewable
from leverline.errors import ModelError
from leverline.formula.grouping import Grouping
from leverline.jsonable import jsonable
from leverline.models.protocol import Fitted
from leverline.numerics.stability.bounds import band, safe_count
from leverline.numerics.stability.exact import Tree, is_affordable
from leverline.numerics.stability.work import Progress, Work

__all__ = ["QUICK", "Band", "Stability", "stability"]

# At an effort of 1 or more, this many rows get the exact answer whatever it costs.
_ALWAYS_EXACT = 16
_LARGE_BOUND = 100
_BAND_EFFORT = 0.25
_SHORTEST_BAND = 5
_MOST_NAMED = 20


class Band(NamedTuple):
    """Without any k rows or groups the estimate is from `low[k]` to `high[k]`; infinite where unproved."""

    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Viewable):
    """Every set that overturns the coefficient has `at_least` this many of the `total` rows, or groups.

    `at_least` is 1 where nothing is proved, and `total` where no removal at all can do it.
    """

    coefficient: str
    goal: str
    by: str | None
    total: int
    is_significant: bool
    alpha: float
    at_least: int
    found: Overturn | None
    searched: int
    """The largest set that the search would have taken."""
    reason: str | None
    """Why no proof is offered, if none is."""
    can_tighten: bool
    """Whether the work ran out, so that more effort might change the answer."""
    _removable: Removable = field(kw_only=True)
    _effort: float = field(kw_only=True)
    _model_label: str = field(kw_only=True)

    @property
    def is_exact(self) -> bool:
        """Whether the proof and the search meet."""
        return self.at_least == (self.found.size if self.found else self.total)

    @property
    def estimate(self) -> float:
        return self._removable.estimate.value

    @property
    def noun(self) -> str:
        return "row" if self.by is None else "group"

    @property
    def sentence(self) -> str:
        own, asked = self._removable.fit.model.label, self._model_label
        return self._claim if own == asked else f"{self._claim} This is about {own}, not the {asked} fit."

    @property
    def _claim(self) -> str:
        noun, safe, found = self.noun, self.at_least - 1, self.found
        change = "make the estimate significant" if not self.is_significant else "take away the significance"
        change = "reverse the sign" if self.goal == "sign" else change
        if not (self.searched or safe or found):
            return self.reason or f"There are too few {noun}s to remove any."
        if self.is_exact:
            if not found:
                return f"No removal of {noun}s can {change}."
            if not safe:
                return f"One {noun} is enough to {change}."
        if not safe:
            why = self.reason or "The bounds are too weak on these data."
            if found:
                return f"These {found.size:,} {noun}s {change}; it is not proved that fewer cannot. {why}"
            sets = sets_of(self.searched, noun, up_to=True)
            return f"No {sets} was found to {change}, but it is not proved that none can. {why}"
        proved = f"No {sets_of(safe, noun)} can {change}"
        if found:
            return f"{proved}; these {found.size:,} do."
        if self.searched > safe:
            return f"{proved}, and no set of up to {self.searched:,} was found that does."
        return f"{proved}."

    @cached_property
    def band(self) -> Band | None:
        """Up to the size of the set found, or as far as the proof goes. None where signs have no proofs."""
        if self._removable.why_unprovable("sign") or math.isnan(self.estimate):
            return None
        most = min(max(self.found.size if self.found else self.at_least - 1, _SHORTEST_BAND), self.total - 1)
        work = Work(_BAND_EFFORT * self._effort, self._removable.shape)
        low, high = band(self._removable.regression, max(most, 1), work)
        if self.goal == "sign" and self.estimate > 0:
            low[: self.at_least] = np.maximum(low[: self.at_least], 0)
        elif self.goal == "sign":
            high[: self.at_least] = np.minimum(high[: self.at_least], 0)
        low[0] = high[0] = self.estimate
        return Band(read_only(low), read_only(high))

    def __str__(self) -> str:
        return self.sentence

    def view(self) -> View:
        rows, notes = [_fit_row(f"All {self.noun}s", *self._removable.estimate[:3])], [self.sentence]
        if found := self.found:
            ends = (found.estimates[-1], found.std_errors[-1], found.p_values[-1])
            rows.append(_fit_row(f"Without {words.count(found.size, self.noun)}", *ends))
            names = words.listing(found.rows.tolist() if found.groups is None else found.groups, _MOST_NAMED)
            notes.append(f"{words.capitalised(self.by or 'rows')}: {names}.")
        header = ["", "estimate", "std. error", ""]
        return View(f"Stability of the {self.goal} of {self.coefficient}", header, rows, notes)

    def to_dict(self) -> dict[str, Any]:
        """The found path and the band, for each number removed. Ready for a data frame."""
        columns = self.found.to_dict() if self.found else {}
        steps = self.found.size + 1 if self.found else len(self.band.low) if self.band else 1
        if self.band:
            columns |= {"low": self.band.low[:steps], "high": self.band.high[:steps]}
        return {"removed": np.arange(steps), **columns}

    def to_json(self) -> dict[str, Any]:
        found = self.found and {
            "size": self.found.size,
            "rows": self.found.rows,
            "groups": self.found.groups,
            "estimate": self.found.estimates[-1],
            "std_error": self.found.std_errors[-1],
            "p_value": self.found.p_values[-1],
        }
        plain = {name: value for name, value in vars(self).items() if name[0] != "_" and name != "band"}
        return dict(jsonable(plain | {"found": found, "is_exact": self.is_exact, "sentence": self.sentence}))


def sets_of(count: int, noun: str, *, up_to: bool = False) -> str:
    """Completes "no": "single row", "5 rows" or "set of up to 5 rows"."""
    return f"single {noun}" if count == 1 else f"{'set of up to ' if up_to else ''}{count:,} {noun}s"


def _fit_row(label: str, estimate: float, std_error: float, p_value: float) -> list[str]:
    return [label, words.number(estimate), words.number(std_error), words.p_value(p_value)]


def stability(
    fit: Fitted,
    coefficient: int,
    goal: str = "sign",
    *,
    by: Grouping | None = None,
    alpha: float = ALPHA,
    most: int | None = None,
    effort: float = 1.0,
    progress: Progress | None = None,
) -> Stability:
    """`effort` scales a counted budget of work. `progress` gets the share done; raising cancels."""
    if not 0 < effort < math.inf:
        raise ModelError(f"An effort of {effort} is not a positive number. The usual is 1; 4 works harder.")
    if most is not None and most < 1:
        raise ModelError(f"With most={most} nothing could be removed. Give 1 or more.")
    removable = Removable(fit.diagnosed, coefficient, by)
    work = Work(effort, removable.shape, progress)
    limit = removable.count - 1 if most is None else min(most, removable.count - 1)
    aim, at_least, found, searched = goal_of(removable, goal, alpha), 1, None, 0
    reason = aim if isinstance(aim, str) else removable.why_unprovable(goal)
    if not isinstance(aim, str):
        finder = Finder(removable, aim, limit if most else min(limit, MOST_SEARCHED), work)
        if reason:
            finder.improve(floor=1, share=1.0)
        else:
            at_least = _prove(finder, limit, is_patient=effort >= 1 and fit.n <= _ALWAYS_EXACT)
        found, searched = finder.result(limit), max(finder.most, 0)
    if progress:
        progress(1.0)
    is_settled = at_least >= (found.size if found else limit + 1)
    return Stability(
        coefficient=removable.name,
        goal=goal,
        by=by.name if by else None,
        total=removable.count,
        is_significant=bool(removable.estimate.p_value < alpha),
        alpha=alpha,
        at_least=at_least,
        found=found,
        searched=searched,
        reason=reason,
        can_tighten=work.ran_out and not is_settled,
        _removable=removable,
        _effort=effort,
        _model_label=fit.model.label,
    )


def _prove(finder: Finder, limit: int, *, is_patient: bool) -> int:
    """The bounds, a longer search if they leave a gap, and then every set of each size in turn."""
    regression, goal, work = finder.removable.regression, finder.goal, finder.work

    def open_sizes(at_least: int) -> range:
        return range(at_least, limit + 1 if finder.best is None else len(finder.best))

    # The fewer the units, the more of the work is best left for trying every set.
    at_least, share = 1, min(regression.units**2 / 1e5, 0.3) if is_affordable(regression, work.left) else 0.9
    if most := min(len(open_sizes(1)), regression.units // 2):
        at_least += safe_count(regression, goal, most, work, share)
        if at_least <= most / 2:
            at_least = max(at_least, 1 + _safe_count_by_cases(finder, most, share))
    finder.improve(floor=at_least, share=min(share, 0.5))
    # With no set to aim at, adding to a large bound one unit at a time is not worth the work.
    if not open_sizes(at_least) or (finder.best is None and at_least > _LARGE_BOUND):
        return at_least
    if not (is_patient or is_affordable(regression, work.left)):
        work.ran_out |= is_affordable(regression, 16 * work.total)
    elif (tree := Tree(regression, goal, finder.offer)).is_sound:
        with work.stage(math.inf if is_patient else 1.0):
            for size in open_sizes(at_least):
                if tree.find(size, work) is not None:
                    break
                at_least = size + 1
    return at_least


def _safe_count_by_cases(finder: Finder, most: int, share: float) -> int:
    """A row that all but decides another coefficient defeats the bounds, so take it as kept and as gone."""
    removable, goal, work = finder.removable, finder.goal, finder.work
    leverage = removable.regression.leverage * (removable.fit.influence.one_minus_leverage > 0)
    wild = np.array([leverage.argmax()])
    if removable.by or leverage[wild] < 0.5:
        return 0
    if not (rest := removable.rest(wild, work)) or finder.offer(wild):
        return 0
    if (others := min(most - 1, rest[0].count - 1)) > 0 and not rest[0].why_unprovable("sign"):
        return safe_count(
            replace(removable.regression, kept=wild.tolist()),
            goal,
            1 + safe_count(rest[0].regression, goal, others, work, share / 2),
            work,
            share,
        )
    return 0
