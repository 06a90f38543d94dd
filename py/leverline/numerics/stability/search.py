"""The search for a small set that meets a goal: several greedy starts, each shrunk by swaps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask, union
from leverline.numerics.stability.downdates import Linearised, Outcome, Pool, without_each
from leverline.numerics.stability.goal import TIE, Goal, rough_critical
from leverline.numerics.stability.work import Work
from leverline.order import smallest
from leverline.seeded import Stream

_SMALLEST_POOL = 1_200
# A step removes this part of the units that still seem needed; in a small pool, one unit.
_HURRIED, _CAREFUL, _ONE_BY_ONE = 3, 12, 100
# Restarts matter where a few rows hide each other, so a large set gets fewer.
_RESTARTS, _RESTARTED_UNITS = 60, 1_500
_SCANNED = 40
_ORDERED_SINGLY = 25

_Guide = Callable[[Outcome], Floats]


@dataclass(frozen=True)
class Course:
    """A goal, and the side towards which the estimate is pushed. Each guide is lower nearer to it."""

    goal: Goal
    side: float

    def distance(self, outcome: Outcome) -> Floats:
        """Below 0 once the goal is met; infinite where there is no fit."""
        if self.goal.kind == "sign":
            return _or_infinite(outcome.estimate / self.goal.start + 2 * TIE)
        t, critical = outcome.estimate / outcome.std_error, rough_critical(self.goal.alpha, outcome.df)
        return _or_infinite(np.abs(t) - critical if self.goal.kind == "lose" else critical - self.side * t)

    def estimate(self, outcome: Outcome) -> Floats:
        return _or_infinite(-self.side * outcome.estimate)

    def numerator(self, outcome: Outcome) -> Floats:
        """The product u'v. It falls without regard to the precision lost, which a later row may exploit."""
        return _or_infinite(-self.side * outcome.estimate / outcome.variance)


@dataclass(frozen=True, eq=False)
class _State:
    removed: Mask
    now: Outcome
    toggled: Outcome
    distance: float

    @property
    def size(self) -> int:
        return int(self.removed.sum())


class Search:
    """`found` is the smallest set yet, so a search that runs out of work keeps it."""

    def __init__(self, fit: Linearised, goal: Goal, most: int, work: Work) -> None:
        self.most = most
        self._best: Integers | None = None
        toward = float(np.sign(fit.estimate) or 1)
        sides = [toward, -toward] if goal.kind == "gain" else [-np.sign(goal.start)]
        courses = [Course(goal, side) for side in sides]
        self.pool, self.sortings = _shortlist(fit, courses, most, work)
        self.courses = list(dict.fromkeys(course for course, _ in self.sortings))

    @property
    def found(self) -> Integers | None:
        return None if self._best is None else self.pool.units[self._best]

    def start(self) -> None:
        """The least that any search does: one greedy pass each way, and plain sorting by influence."""
        for course in self.courses:
            self._keep(course, self._grow(course, self._state(course), course.distance, _HURRIED))
        for course, order in self.sortings:
            order = order[: self._limit]
            if not len(order):
                return
            if self.pool.sandwich is None or course.goal.kind == "sign":
                sizes = np.flatnonzero(course.distance(self.pool.path(order)) < 0)[:1] + 1
            else:
                sizes = np.append(np.arange(1, min(len(order), _SCANNED)), len(order))
            for size in sizes:
                if (state := self._state(course, order[:size])).distance < 0:
                    self._keep(course, state)
                    break

    def improve(self, floor: int) -> None:
        """Go on until the starts are used up, or the set is as small as a proof allows."""
        for course, state in self._starts():
            if self._limit < floor:
                return
            self._shrink(course, state)

    @property
    def _limit(self) -> int:
        return self.most if self._best is None else len(self._best) - 1

    def _starts(self) -> Iterator[tuple[Course, _State]]:
        for course in self.courses:
            if self._best is not None:
                yield course, self._state(course, self._best)
        for course in self.courses:
            for guide in (course.distance, course.numerator, course.estimate):
                yield course, self._grow(course, self._state(course), guide, _CAREFUL)
        stream = Stream(0)
        restarts = _RESTARTS if self._best is None else min(_RESTARTS, _RESTARTED_UNITS // len(self._best))
        for turn in range(restarts if self.courses else 0):
            course = self.courses[turn // 2 % len(self.courses)]
            empty = self._state(course)
            if turn % 2 and self._best is not None:
                # Part of the best set, finished without one of its units.
                shuffled = self._best[stream.permutation(len(self._best))]
                seed, banned = shuffled[: len(shuffled) * 2 // 3], shuffled[-1 - len(shuffled) // 8 :]
            else:
                # Units that hide each other help little one at a time, so some go on leverage alone.
                count = 1 + int(stream.uniform(1)[0] ** 2 * self._limit / 2)
                noise = np.exp(stream.normal(len(empty.removed)) / 2)
                seed, banned = _lowest((empty.now.variance - empty.toggled.variance) * noise, count), None
            guide = course.numerator if turn % 3 else course.distance
            yield course, self._grow(course, self._state(course, seed), guide, _CAREFUL // 2, banned)

    def _state(self, course: Course, units: Integers | None = None, since: _State | None = None) -> _State:
        """With these units toggled."""
        removed = np.zeros(len(self.pool.units), bool) if since is None else since.removed.copy()
        if units is not None:
            removed[units] ^= True
        now, toggled = self.pool.outcomes(removed)
        return _State(removed, now, toggled, float(course.distance(now)))

    def _toggle(self, course: Course, state: _State, guide: _Guide, allowed: Mask, count: int) -> _State:
        """Toggle the `count` allowed units that the guide likes best. The same state if there are none."""
        values = np.where(allowed, guide(state.toggled), np.inf)
        # Forecasts for groups and sandwiches are rough, so a single step tries the leading few.
        is_rough = self.pool.unit is not None or (self.pool.sandwich and course.goal.kind != "sign")
        leading = _lowest(values, 3 if count == 1 and is_rough else count)
        choices = [leading] if count > 1 else list(leading[:, None])
        tried = [self._state(course, units, state) for units in choices if len(units)]
        best = min(tried, key=lambda each: float(guide(each.now)), default=state)
        if best.distance < np.inf:
            return best
        return self._toggle(course, state, guide, allowed, count // 2) if count > 1 else state

    def _grow(
        self, course: Course, state: _State, guide: _Guide, pace: int, banned: Integers | None = None
    ) -> _State:
        """Remove units until the goal is met, or there are as many as would still be an improvement."""
        while 0 <= state.distance < np.inf and (room := self._limit - state.size) > 0:
            allowed = ~state.removed
            if banned is not None:
                allowed[banned] = False
            distances = np.where(allowed, course.distance(state.toggled), np.inf)
            gains = np.maximum(state.distance - distances[_lowest(distances, room)], 0)
            needed = np.searchsorted(np.cumsum(gains), state.distance) + 1
            count = max(int(needed) // pace, 1) if len(allowed) > _ONE_BY_ONE else 1
            after = self._toggle(course, state, guide if needed > 1 else course.distance, allowed, count)
            if after is state:
                break
            state = after
        return state

    def _shrink(self, course: Course, state: _State) -> None:
        """Put units back while the goal stays met, and swap to meet it again when it does not."""
        while state.size and state.distance < np.inf:
            if state.distance >= 0 and (state := self._swap(course, state)).distance >= 0:
                return
            self._keep(course, state)
            losses = np.sort(course.distance(state.toggled)[state.removed]) - state.distance
            spare = int(np.searchsorted(np.cumsum(np.maximum(losses, 0)), -state.distance))
            smaller = self._toggle(course, state, course.distance, state.removed, max(spare, 1))
            if smaller is state:
                return
            state = smaller

    def _swap(self, course: Course, state: _State) -> _State:
        count = max(state.size // 8, 1)
        while count and state.distance >= 0:
            more = self._toggle(course, state, course.distance, ~state.removed, count)
            back = self._toggle(course, more, course.distance, more.removed, max(more.size - state.size, 1))
            if back.size <= state.size and back.distance < state.distance - 1e-9:
                state = back
            else:
                count //= 2
        return state

    def _keep(self, course: Course, state: _State) -> None:
        if state.distance < 0 < state.size <= self._limit:
            self._best = np.flatnonzero(state.removed)


def in_order(fit: Linearised, goal: Goal, units: Integers, work: Work) -> Integers:
    """A set with its most telling units first, so that its path falls fastest at the start."""
    pool, order = Pool(fit, units, work), list[int]()
    removed = np.zeros(len(units), bool)
    course = Course(goal, float(np.sign(pool.outcomes(~removed)[0].estimate)))
    while len(left := np.flatnonzero(~removed)) > 1:
        distances = course.distance(pool.outcomes(removed)[1])[left]
        step = 1 if len(order) < _ORDERED_SINGLY else 2 * len(order)
        order += left[np.argsort(distances, kind="stable")[:step]].tolist()
        removed[order] = True
    return units[order + left.tolist()]


def _shortlist(
    fit: Linearised, courses: list[Course], most: int, work: Work
) -> tuple[Pool, list[tuple[Course, Integers]]]:
    """The units worth a search; and for each course that is not hopeless, its orders of influence."""
    count, longest = fit.units, max(2 * most, _SMALLEST_POOL // 2)
    now, each = without_each(fit, work)
    work.spend(120, count)
    information = 1 - now.variance / each.variance
    informative = _lowest(-information, longest)
    is_concentrated = count <= _SMALLEST_POOL or information[informative[:most]].sum() > 0.5
    sortings, wanted = [], _SMALLEST_POOL // 2
    for course in courses:
        distances, distance = course.distance(each), float(course.distance(now))
        order = _lowest(distances, longest)
        gains = np.cumsum(np.maximum(distance - distances[order[:most]], 0))
        # Gains shrink from step to step, unless the rows that go hold much of the information.
        if len(gains) and (2 * gains[-1] > distance or is_concentrated):
            wanted = max(wanted, 3 * int(np.searchsorted(gains, distance)))
            first_order = fit.basis @ (course.side * fit.direction) * fit.residual
            first_order = (
                first_order if fit.groups is None else np.bincount(fit.groups, first_order).astype(float)
            )
            keys = [first_order] if course.goal.kind == "sign" else [first_order, course.estimate(each)]
            sortings += [(course, own) for own in (order, *(_lowest(key, longest) for key in keys))]
    if count <= _SMALLEST_POOL or not sortings:
        return Pool(fit, np.arange(min(count, _SMALLEST_POOL)), work), sortings
    units = union(informative[: wanted // 2], *(own[:wanted] for _, own in sortings))
    return Pool(fit, units, work), [
        (course, np.searchsorted(units, own[:wanted])) for course, own in sortings
    ]


def _lowest(values: Floats, count: int) -> Integers:
    """The places of the lowest finite values, lowest first. Ties go to the earlier place."""
    places = smallest(_or_infinite(values), count)
    return places[values[places] < np.inf]


def _or_infinite(values: Floats) -> Floats:
    return np.fmin(values, np.inf)
