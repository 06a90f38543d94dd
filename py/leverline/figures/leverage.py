"""Residuals against leverage, with contours of Cook's distance."""

import numpy as np

from leverline.arrays import Integers
from leverline.figures.marks import Line, straight
from leverline.figures.planes import Backdrop, FigureKind, Plane, Subject, axes_of, placed

_CONTOURS = (0.5, 1.0)


def _place(subject: Subject) -> Plane:
    influence, linear = subject.fit.influence, subject.fit.linear
    # Cook's distance is built from Pearson's residual, where a model has several kinds.
    spread = np.sqrt(influence.deletion.one_minus_leverage) * (np.nan if linear.is_exact else linear.sigma)
    residual = influence.deletion.weighted_residual / spread
    return placed(subject, influence.leverage, residual, "Leverage", "Standardized residual")


def _leverage(points: Plane, marked: Integers) -> Backdrop:
    x, y = axes_of(points, x=(0.0,), y=(-2.0, 2.0))
    p = points.fit.linear.rank
    curves = []
    # With instruments, these two numbers do not fix Cook's distance.
    levels = () if points.fit.design.instruments else _CONTOURS
    for level in levels:
        for sign, edge in ((1, y.high), (-1, -y.low)):
            # Cook's distance is r² h / (p (1 - h)), so the contour enters where r meets the edge.
            start, end = level * p / (level * p + edge * edge), min(x.high, 1.0)
            if start < end:
                leverage = np.geomspace(start, end, 48)
                residual = sign * np.minimum(np.sqrt(level * p * (1 - leverage) / leverage), edge)
                curves.append(Line("guide", leverage, residual, f"Cook {level:g}" if sign > 0 else ""))
    caption = "Influence grows to the right and away from 0."
    caption += " Each curve is one Cook's distance." if curves else ""
    return Backdrop("Residuals against leverage", caption, x, y, [*straight("guide", 0, 0, x, y), *curves])


LEVERAGE = FigureKind("leverage", _place, _leverage)
