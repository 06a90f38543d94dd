"""Other fits of the same points, and the confidence band, as curves to draw."""

import numpy as np

from leverline.arrays import Floats
from leverline.chart.fit import with_intercept
from leverline.chart.readouts import plain
from leverline.chart.results import Band, LayerFit
from leverline.diagnostics.columns import winsorise
from leverline.errors import LeverlineError, ModelError
from leverline.models.inference import Inference
from leverline.numerics.least_squares import Solution, solve
from leverline.numerics.resistant.methods import METHODS, fit_resistant
from leverline.numerics.resistant.tree import fit_tree

FITS = (*METHODS, "tree", "winsorised", "log")
_CURVE_POINTS = 41


def layer_fit(name: str, line: Solution | None, x_range: list[float]) -> LayerFit:
    """One of FITS, on the points of `line`."""
    if line is None:
        return LayerFit(reason="no fit, as x does not vary")
    try:
        return _fit(name, np.asarray(line.matrix), line.response, np.array(x_range, dtype=np.float64))
    except LeverlineError as error:
        return LayerFit(reason=str(error))


def _fit(name: str, matrix: Floats, y: Floats, ends: Floats) -> LayerFit:
    if name == "tree":
        tree = fit_tree(matrix[:, 1], y)
        return LayerFit(
            np.concatenate([ends[:1], np.repeat(tree.splits, 2), ends[1:]]), np.repeat(tree.values, 2)
        )
    if name == "log":
        if y.min() <= 0:
            raise ModelError("no fit, as a logarithm needs every y above 0")
        x = np.linspace(ends[0], ends[1], _CURVE_POINTS)
        logs = solve(matrix, np.log(y), has_intercept=True).predict(with_intercept(x))
        return LayerFit(x, np.exp(np.minimum(logs, 700)))
    if name == "winsorised":
        intercept, slope = solve(matrix, winsorise(y), has_intercept=True).coefficients
    else:
        intercept, slope = fit_resistant(name, matrix, y, has_intercept=True, with_errors=False).coefficients
    return LayerFit(ends, intercept + slope * ends, plain(float(slope)))


def confidence_band(line: Solution | None, x_range: list[float]) -> Band | None:
    """The 95% band for the mean; None where there is no scatter to base it on."""
    if line is None or line.df_residual == 0:
        return None
    x = np.linspace(x_range[0], x_range[1], _CURVE_POINTS)
    band = Inference(line).predict(with_intercept(x))
    return Band(x, band.confidence_low, band.confidence_high)
