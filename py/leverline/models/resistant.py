"""Fits that give wild rows little say. Which rows those are is asked of least squares on the same data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.errors import ModelError
from leverline.formula.design import Design
from leverline.models.estimates import Estimates, Summary
from leverline.models.linear import LEAST_SQUARES
from leverline.models.protocol import CLASSICAL, Fitted, Model
from leverline.numerics.least_squares import Solution
from leverline.numerics.resistant.methods import METHODS, ResistantSolution, fit_resistant


class Resistant(Model):
    def check(self, design: Design) -> None:
        if self.covariance != CLASSICAL:
            raise ModelError(
                f"{words.capitalised(self.covariance.adjective)} errors are for least squares. "
                "Remove them, or use method='ols'."
            )

    def fit(self, design: Design, start: Fitted | None = None) -> "ResistantFit":
        data = (design.matrix, design.target, design.weights)
        solution = fit_resistant(self.method, *data, has_intercept=design.has_intercept, **self.options)
        return ResistantFit(self, design, solution)


RESISTANT = tuple(Resistant(method.label, name) for name, method in METHODS.items())


@dataclass(frozen=True, eq=False, repr=False)
class ResistantFit(Fitted):
    solution: ResistantSolution

    @cached_property
    def diagnosed(self) -> Fitted:
        return LEAST_SQUARES.fit(self.design)

    @property
    def linear(self) -> Solution:
        return self.diagnosed.linear

    @property
    def coefficients(self) -> Floats:
        return self.solution.coefficients

    @cached_property
    def estimates(self) -> Estimates:
        coefficients, errors = self.solution.coefficients, self.solution.std_errors
        return Estimates(coefficients, coefficients * np.nan if errors is None else errors, self.df_residual)

    @property
    def df_residual(self) -> int:
        return self.n - len(self.design.names)

    @property
    def residual(self) -> Floats:
        return self.solution.residual

    @property
    def sigma(self) -> float:
        return self.solution.scale

    @property
    def summary(self) -> Summary:
        return Summary((f"Resistant residual SD {words.number(self.sigma)}.",))

    @property
    def settings(self) -> list[str]:
        options = {**self.model.options, "seed": self.solution.seed}
        return [f"{name} {value}" for name, value in options.items() if value is not None]

    @property
    def notes(self) -> tuple[str, ...]:
        if self.solution.std_errors is None and not self.solution.notes:
            return ("This method gives no standard errors.",)
        return self.solution.notes

    def predict(self, rows: Design) -> Floats:
        return rows.plus_offset(self.design.columns_of(rows) @ self.solution.coefficients)
