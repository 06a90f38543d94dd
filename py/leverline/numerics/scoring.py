"""Maximum likelihood for a generalised linear model by Newton's method.

Under separation the likelihood rises for ever along some direction. The steps then walk along it until the
rows that it predicts perfectly have no weight left, and the other coefficients have reached their limits.
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Floats, Integers, Mask, all_but
from leverline.errors import ModelError
from leverline.numerics.factorise import NEARLY_SINGULAR, blocks, centred_columns, inverse_triangle
from leverline.numerics.families import Family
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.matrix import take_rows
from leverline.numerics.rank import dependent_columns

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix

_MOST_STEPS = 200
# Newton's method squares its error, so a step this small in the predictor leaves under 1e-6.
_LAST_STEP = 1e-3
_NEAR = 3
_RIDGE = 4e-15
_SAMPLE_ROWS = 16_000
_LITTLE_WEIGHT, _NO_WEIGHT = 1e-12, 1e-120
_ONLY_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Separation:
    """The rows at `indices` are predicted perfectly as the coefficients run off along `direction`."""

    indices: Integers
    direction: Floats
    undetermined: Mask
    """The coefficients that the other rows leave without a finite estimate."""
    free_directions: Floats
    """As rows, all the directions in which the other rows say nothing."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    family: Family
    matrix: "Matrix"
    response: Floats
    weights: Floats | None
    offset: Floats | None
    has_intercept: bool

    def take(self, rows: Integers) -> "Likelihood":
        weights, offset = (None if own is None else own[rows] for own in (self.weights, self.offset))
        return Likelihood(
            self.family,
            take_rows(self.matrix, rows),
            self.response[rows],
            weights,
            offset,
            self.has_intercept,
        )

    def centred(self) -> tuple["Likelihood", Floats]:
        if isinstance(self.matrix, np.ndarray):
            columns, shift = centred_columns(self.matrix, has_intercept=self.has_intercept)
            return replace(self, matrix=columns.T), shift
        matrix, shift = self.matrix.centred(has_intercept=self.has_intercept)
        return replace(self, matrix=matrix), shift

    def predictor(self, coefficients: Floats) -> Floats:
        linear = self.matrix @ coefficients
        return linear if self.offset is None else linear + self.offset

    def working(self, predictor: Floats, rows: slice, *, is_observed: bool = False) -> tuple[Floats, Floats]:
        derivatives = self.family.observed if is_observed else self.family.working
        score, information = derivatives(self.response[rows], predictor[rows])
        return (
            (score, information)
            if self.weights is None
            else (score * self.weights[rows], information * self.weights[rows])
        )

    def deviance(self, predictor: Floats) -> float:
        deviances = self.family.deviances(self.response, predictor)
        return float(deviances.sum() if self.weights is None else deviances @ self.weights)

    def linearised(self, predictor: Floats) -> Solution:
        """The working problem, whose coefficients are those after one more step."""
        working, information = np.empty((2, len(predictor)))
        for block in blocks(len(predictor), 2):
            score, own = self.working(predictor, block)
            # A row far on the wrong side keeps its score, without a residual whose square would overflow.
            information[block] = np.maximum(own, 1e-40 * np.abs(score))
            working[block] = predictor[block] + score / information[block]
        if self.offset is not None:
            working -= self.offset
        return solve(self.matrix, working, information, has_intercept=self.has_intercept)


def maximise(likelihood: Likelihood, start: Floats | None = None) -> tuple[Solution, Separation | None]:
    """The working problem at the maximum, and the separation if there is no finite one."""
    centred, shift = likelihood.centred()
    start = _from_sample(centred) if start is None else np.append(start[0] + shift @ start, start[1:])
    # A start from other rows serves only if it is near: one wild row more or less can put it anywhere.
    found = None if start is None else _climb(centred, start, longest_first_step=_NEAR)
    if found is None:
        found = _climb(centred, _first_guess(centred), longest_first_step=math.inf)
    if found is None:
        raise ModelError("The fit does not settle. Look for wild values, or use fewer terms.")
    predictor, coefficients, perfect = found
    if perfect is None:
        return likelihood.linearised(predictor), None
    free, lost = _free_directions(likelihood, all_but(perfect, len(predictor)))
    return likelihood.linearised(predictor), Separation(
        perfect, coefficients[lost] @ free, (free != 0).any(axis=0), free
    )


def _first_guess(likelihood: Likelihood) -> Floats:
    """A fit to predictors near the responses, flattened if it overshoots at a wild row.

    From far above, each step would bring a count's predictor down by only 1.
    """
    near = likelihood.family.first_guess(likelihood.response)
    guess = likelihood.linearised(near).coefficients
    if likelihood.predictor(guess).max() < near.max() + _NEAR:
        return guess
    slopes = np.append(np.zeros(int(likelihood.has_intercept)), guess[int(likelihood.has_intercept) :])
    flat = guess - slopes
    return flat + slopes * _safe_share(likelihood, likelihood.predictor(flat), likelihood.matrix @ slopes)


def _climb(
    likelihood: Likelihood, coefficients: Floats, longest_first_step: float
) -> tuple[Floats, Floats, Integers | None] | None:
    """The predictor and coefficients at the top, and any rows that are predicted perfectly."""
    predictor, is_ill_conditioned = likelihood.predictor(coefficients), False
    for taken in range(_MOST_STEPS):
        step, inflation = _step(likelihood, predictor)
        # Later on it is the weights of separated rows that make the columns look alike, and that is harmless.
        is_ill_conditioned = inflation > NEARLY_SINGULAR if taken == 0 else is_ill_conditioned
        if is_ill_conditioned and longest_first_step < math.inf:
            return None
        if is_ill_conditioned:
            step = likelihood.linearised(predictor).coefficients - coefficients
        moves = likelihood.matrix @ step
        size = float(max(moves.max(), -moves.min()))
        if taken == 0 and size > longest_first_step:
            return None
        if size > 1:
            share = _safe_share(likelihood, predictor, moves)
            step, moves = share * step, share * moves
        if size < _LAST_STEP:
            return predictor + moves, coefficients + step, None
        if taken >= 4:
            # Rows that are predicted all but perfectly may move on, or far, when the others have settled.
            bounds, is_moving = likelihood.family.bounds(likelihood.response), np.abs(moves) >= _LAST_STEP
            information = likelihood.family.working(likelihood.response, predictor)[1]
            is_perfect = predictor * bounds > 0
            if not is_perfect.all():
                is_perfect &= information < _LITTLE_WEIGHT * max(len(moves), 100) * min(information.max(), 1)
            if is_perfect[is_moving].all():
                separated = _separated(likelihood, is_perfect)
                # A wild row is not separated, and pulls on until it has no weight at all.
                if separated is not None or information[is_moving].max(initial=0) < _NO_WEIGHT:
                    return predictor + moves, coefficients + step, separated
        coefficients, predictor = coefficients + step, predictor + moves
    return None


def _from_sample(likelihood: Likelihood) -> Floats | None:
    """On large data, the fit to a sample of the rows saves most of the steps."""
    n, p = likelihood.matrix.shape
    if (stride := n // max(_SAMPLE_ROWS, 100 * p)) < 3:
        return None
    sample = likelihood.take(np.arange(0, n, stride))
    if dependent_columns(sample.matrix, has_intercept=sample.has_intercept):
        return None
    solution, separation = maximise(sample)
    return None if separation else solution.coefficients


def _step(likelihood: Likelihood, predictor: Floats) -> tuple[Floats, float]:
    """From cross-products, since the next step corrects what they lose; and their variance inflation."""
    matrix, (n, p) = likelihood.matrix, likelihood.matrix.shape
    if isinstance(matrix, np.ndarray):
        gram, gradient = np.zeros((p, p)), np.zeros(p)
        for block in blocks(n, p // 2):
            score, information = likelihood.working(predictor, block, is_observed=True)
            gradient += score @ matrix[block]
            columns = matrix[block].T * np.sqrt(information)
            gram += columns @ columns.T
    else:
        score, information = likelihood.working(predictor, slice(None), is_observed=True)
        gram, gradient = matrix.gram(information), score @ matrix
    scale = np.sqrt(gram.diagonal())
    # The ridge stills the directions in which no row has any weight left.
    root = inverse_triangle(np.linalg.cholesky(gram / scale / scale[:, None] + _RIDGE * p * np.eye(p)).T)
    return root @ ((gradient / scale) @ root) / scale, float((root * root).sum(axis=1).max())


def _safe_share(likelihood: Likelihood, predictor: Floats, moves: Floats) -> float:
    """Halve a long step until it lowers the deviance."""
    limit, share = likelihood.deviance(predictor) * (1 + 1e-12), 1.0
    while share > 1e-30 and not likelihood.deviance(predictor + share * moves) <= limit:
        share /= 2
    return share


def _free_directions(likelihood: Likelihood, rows: Mask) -> tuple[Floats, list[int]]:
    """As rows, the directions in which these rows do not move; and the dependent column of each."""
    matrix = take_rows(likelihood.matrix, np.flatnonzero(rows))
    lost, p = dependent_columns(matrix, has_intercept=likelihood.has_intercept), matrix.shape[1]
    return np.eye(p)[list(lost)] - np.array(list(lost.values())).reshape(-1, p), list(lost)


def _separated(likelihood: Likelihood, is_perfect: Mask) -> Integers | None:
    """The perfectly predicted rows that alone speak for some direction of the coefficients."""
    matrix, free = likelihood.matrix[is_perfect], _free_directions(likelihood, ~is_perfect)[0].T
    is_moved = np.abs(matrix @ free) > _ONLY_ROUNDING * (np.abs(matrix) @ np.abs(free))
    return np.flatnonzero(is_perfect)[is_moved.any(axis=1)] if free.size else None
