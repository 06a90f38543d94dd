"""One entry point for every resistant fit: checks the request, and returns the caller's units."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from leverline.arrays import Floats, Mask
from leverline.errors import ModelError
from leverline.numerics.least_squares import solve
from leverline.numerics.resistant.candidates import DEFAULT_SEED
from leverline.numerics.resistant.huber import fit_huber
from leverline.numerics.resistant.mm import fit_mm
from leverline.numerics.resistant.problem import Estimate, Problem, standardize
from leverline.numerics.resistant.quantile import fit_quantile
from leverline.numerics.resistant.ransac import fit_ransac
from leverline.numerics.resistant.steps import exact_estimate
from leverline.numerics.resistant.theil_sen import fit_theil_sen, require_one_predictor
from leverline.words import count, listing

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix


@dataclass(frozen=True)
class Method:
    """A resistant method's name in prose, and the options that it takes."""

    label: str
    options: tuple[str, ...]


METHODS: Mapping[str, Method] = {
    "huber": Method("Huber", ("tuning",)),
    "quantile": Method("Quantile regression", ("tau",)),
    "ransac": Method("RANSAC", ("threshold", "seed")),
    "theil_sen": Method("Theil-Sen", ()),
    "mm": Method("MM", ("seed",)),
}

_POSITIVE = ("a number above 0", lambda value: 0 < value < math.inf)
_OPTIONS: Mapping[str, tuple[str, Callable[[Any], bool]]] = {
    "tuning": _POSITIVE,
    "threshold": _POSITIVE,
    "tau": ("a number between 0 and 1, such as 0.5 for the median", lambda value: 0 < value < 1),
    "seed": ("a whole number", lambda value: isinstance(value, Integral)),
}


@dataclass(frozen=True)
class ResistantSolution:
    """A resistant fit. Arrays are read-only, with one entry per column or per row of the matrix."""

    method: str
    coefficients: Floats
    std_errors: Floats | None
    """None for RANSAC and Theil-Sen, and where a note says that they are undefined."""
    residual: Floats
    """Response minus fit, not weighted."""
    scale: float
    """A robust SD of the weighted residuals; 0 when most rows lie exactly on the fit."""
    row_weights: Floats
    """From 0 to 1: the say that the method left each row. Quantile and Theil-Sen leave all at 1."""
    converged: bool
    notes: tuple[str, ...]
    seed: int | None
    """The seed of the random subsets, for the methods that draw any."""

    def __post_init__(self) -> None:
        for values in (self.coefficients, self.std_errors, self.residual, self.row_weights):
            if values is not None:
                values.setflags(write=False)


def fit_resistant(
    method: str,
    matrix: "Matrix",
    response: Floats,
    weights: Floats | None = None,
    *,
    has_intercept: bool,
    with_errors: bool = True,
    **options: Any,
) -> ResistantSolution:
    """Fit `response` (n) to the finite, full-rank `matrix` (n x p, any intercept first).

    `METHODS` lists the methods and their options; an option of None takes its default. Rows of
    weight 0 take no part. Without `with_errors` the standard errors are not computed.
    """
    options = _checked_options(method, options)
    n, p = matrix.shape
    if method == "theil_sen":
        require_one_predictor(p - has_intercept)
    used = None if weights is None or weights.all() else weights > 0
    rows = slice(None) if used is None else used
    used_weights = None if weights is None else weights[rows]
    _require_enough_rows(n if used_weights is None else len(used_weights), p)

    factor = _row_factor(method, used_weights)
    # Only MM can work without the zeros.
    matrix = matrix if method == "mm" and used is None else np.asarray(matrix)
    problem = standardize(matrix if used is None else matrix[used], response[rows], factor, has_intercept)
    estimate = _estimate(method, problem, used_weights, with_errors, options)

    coefficients = problem.transform @ estimate.coefficients + problem.shift
    # Residuals come from the centred data, where a large offset has not cost any digits.
    residual = problem.unsorted(problem.residual(estimate.coefficients))
    residual *= problem.unit if factor is None else problem.unit / factor
    row_weights = problem.unsorted(estimate.row_weights)
    if used is not None:
        residual = _scattered(residual, used, response - matrix @ coefficients)
        row_weights = _scattered(row_weights, used, np.zeros(n))
    std_errors, notes = None, estimate.notes
    if estimate.covariance is not None and (std_errors := problem.std_errors(estimate.covariance)) is None:
        notes += (
            "Too few rows are near the fit to judge every coefficient, so standard errors are undefined.",
        )
    if not estimate.converged:
        notes += (f"{METHODS[method].label} did not converge; these are the last coefficients it reached.",)
    return ResistantSolution(
        method=method,
        coefficients=coefficients,
        std_errors=std_errors,
        residual=residual,
        scale=estimate.scale * problem.unit,
        row_weights=row_weights,
        converged=estimate.converged,
        notes=notes,
        seed=options.get("seed", DEFAULT_SEED) if "seed" in METHODS[method].options else None,
    )


def _checked_options(method: str, options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(method, str) or method not in METHODS:
        known = listing([repr(name) for name in METHODS])
        raise ModelError(f"There is no method {method!r}. Besides 'ols', the methods are {known}.")
    allowed = METHODS[method].options
    checked = {}
    for name, value in options.items():
        if value is None and name in _OPTIONS:
            continue
        if name not in allowed:
            takes = listing([repr(option) for option in allowed]) or "none"
            raise ModelError(f"Method {method!r} has no option {name!r}. It takes {takes}.")
        wanted, accepts = _OPTIONS[name]
        if isinstance(value, bool) or not isinstance(value, Real) or not accepts(value):
            raise ModelError(f"Method {method!r}: {name} is {value!r}. Give {wanted}.")
        checked[name] = math.floor(value) if name == "seed" else float(value)
    return checked


def _require_enough_rows(n: int, p: int) -> None:
    if not p:
        raise ModelError("The model has no coefficients to fit. Add a predictor or an intercept.")
    if n < p:
        raise ModelError(
            f"{count(n, 'row')} cannot fix {count(p, 'coefficient')}. Add rows or remove predictors."
        )


def _row_factor(method: str, weights: Floats | None) -> Floats | None:
    """What each row is multiplied by, so that weights mean what they do in the method's R function."""
    if weights is None or method == "theil_sen":
        return None
    return weights if method == "quantile" else np.sqrt(weights)


def _estimate(
    method: str, problem: Problem, weights: Floats | None, with_errors: bool, options: dict[str, Any]
) -> Estimate:
    p, n = problem.stored.shape
    if n == p:
        return exact_estimate(
            problem, solve(problem.columns.T, problem.response, has_intercept=False).coefficients
        )
    if method == "theil_sen":
        return fit_theil_sen(problem, weights)
    if method == "ransac":
        return fit_ransac(problem, **options)
    if method == "quantile":
        return fit_quantile(problem, with_errors, **options)
    return (fit_huber if method == "huber" else fit_mm)(problem, with_errors, **options)


def _scattered(values: Floats, used: Mask, others: Floats) -> Floats:
    others[used] = values
    return others
