"""Variance inflation, for each term as a whole (Fox and Monette 1992) and for each coefficient."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.factorise import inverse_triangle
from leverline.numerics.least_squares import Solution


@dataclass(frozen=True)
class Inflation:
    """`adjusted` is GVIF^(1/(2 df)). Its square is the number to compare with the usual 5 or 10.

    `vif` holds the plain VIF of each of the term's coefficients, which depends on the reference level.
    """

    term: str
    df: int
    gvif: float
    adjusted: float
    adjusted_squared: float
    vif: tuple[float, ...]


def variance_inflation(solution: Solution, terms: Mapping[str, Sequence[int]]) -> tuple[Inflation, ...]:
    """One entry for each term that has columns, the intercept aside. Without an intercept it is uncentred."""
    first = int(solution.has_intercept)
    if solution.p == first:
        return ()
    # Square roots of the coefficients' correlation matrix and of its inverse, both triangular.
    root = (solution.inverse_root / solution.unit_errors[:, None])[first:, first:]
    inverse = inverse_triangle(root)
    plain = (inverse * inverse).sum(axis=0)
    table = []
    for term, columns in terms.items():
        own = [column - first for column in columns if column >= first]
        if own:
            log_gvif = _log_volume(root[own].T) + _log_volume(inverse[:, own])
            gvif = math.exp(log_gvif) if log_gvif < 700 else math.inf
            squared = math.exp(log_gvif / len(own))
            table.append(Inflation(term, len(own), gvif, squared**0.5, squared, tuple(plain[own].tolist())))
    return tuple(table)


def _log_volume(columns: Floats) -> float:
    """The log determinant of the columns' cross-products."""
    return 2 * float(np.log(np.abs(np.diagonal(np.linalg.qr(columns, mode="r")))).sum())
