"""Weighted least-squares steps for a model of many dummies, at a cost that is linear in its rows."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Floats
from leverline.order import median

if TYPE_CHECKING:
    from leverline.numerics.sparse import SparseMatrix

_RIDGE = 1e-10
# The next step corrects what this one leaves.
_ENOUGH = 1e-3
_REWEIGHTINGS = 25


def conjugate_step(matrix: "SparseMatrix", weights: Floats, gradient: Floats) -> Floats:
    """(X'WX)⁻¹ gradient by conjugate gradients, which stop where negative weights bend the loss downwards."""
    diagonal = np.abs(weights) @ replace(matrix, full=matrix.full**2, values=matrix.values**2)
    ridge = _RIDGE * (diagonal + 1)
    step, left = np.zeros(len(gradient)), gradient.copy()
    direction = left / (diagonal + ridge)
    size = first_size = float(left @ direction)
    for _ in range(len(gradient)):
        image = (weights * (matrix @ direction)) @ matrix + ridge * direction
        curvature = float(direction @ image)
        if curvature <= 0 or size <= _ENOUGH**2 * first_size:
            break
        step += size / curvature * direction
        left -= size / curvature * image
        scaled = left / (diagonal + ridge)
        size, earlier = float(left @ scaled), size
        direction = scaled + size / earlier * direction
    return step


def rough_median_fit(matrix: "SparseMatrix", response: Floats) -> Floats:
    """Near the median regression, by reweighting from a fit of 0."""
    coefficients, residual = np.zeros(matrix.width), response
    for _ in range(_REWEIGHTINGS):
        size = np.abs(residual)
        floor = 0.05 * (median(size) or float(size.mean())) + 1e-30
        weights = floor / np.maximum(size, floor)
        coefficients = coefficients + conjugate_step(matrix, weights, (weights * residual) @ matrix)
        residual = response - matrix @ coefficients
    return coefficients
