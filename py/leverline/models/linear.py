"""Least squares, which is its own linearisation."""

import math
from dataclasses import dataclass
from functools import cached_property

from leverline import words
from leverline.arrays import Floats
from leverline.formula.design import Design
from leverline.models.estimates import Prediction, Summary
from leverline.models.protocol import Fitted, Model
from leverline.numerics.least_squares import Solution


class LeastSquares(Model):
    def fit(self, design: Design, start: Fitted | None = None) -> "LeastSquaresFit":
        return LeastSquaresFit(self, design, design.solve())


LEAST_SQUARES = LeastSquares("least squares")


@dataclass(frozen=True, eq=False, repr=False)
class LeastSquaresFit(Fitted):
    solution: Solution
    is_least_squares = True

    @property
    def linear(self) -> Solution:
        return self.solution

    def predict(self, rows: Design) -> Floats:
        return rows.plus_offset(self.solution.predict(self.design.columns_of(rows)))

    def bands(self, rows: Design, level: float, weights: Floats | None) -> Prediction:
        return self.linear_bands(rows, level, weights)

    @cached_property
    def summary(self) -> Summary:
        inference, test = self.inference, self.inference.f_test
        r_squared, adjusted = inference.r_squared, inference.adjusted_r_squared
        lines = [self.scatter]
        if test.df1:
            label = "R²" if self.design.has_intercept else "Uncentred R² (no intercept)"
            lines[0] += f" {label} {r_squared:.4f}, adjusted {adjusted:.4f}.".replace("-", words.MINUS)
        if math.isfinite(test.statistic):
            lines.append(
                f"F({test.df1}, {test.df2}) = {words.number(test.statistic)}, {words.p_value(test.p_value)}."
            )
        lines[-1] += f" AIC {words.number(inference.aic, 5)}, BIC {words.number(inference.bic, 5)}."
        shown = () if self.solution.is_exact else tuple(lines)
        return Summary(shown, r_squared, adjusted, test, inference.aic, inference.bic)
