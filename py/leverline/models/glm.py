"""Generalised linear models: yes/no outcomes, shares and counts."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from leverline import words
from leverline.arrays import Floats, read_only
from leverline.errors import DataError
from leverline.formula.design import Design
from leverline.models.estimates import Estimates, Prediction, Summary
from leverline.models.influence import Influence
from leverline.models.protocol import Fitted, Model
from leverline.numerics.deletion import Deletion, delete_each
from leverline.numerics.families import Family, Logit, Poisson, Probit
from leverline.numerics.least_squares import Solution
from leverline.numerics.scoring import Likelihood, Separation, maximise


@dataclass(frozen=True, kw_only=True)
class Generalised(Model):
    likelihood: Family = field(compare=False)
    dispersion: float | None = 1.0
    """None where it is estimated from the Pearson residuals."""

    @property
    def takes_events(self) -> bool:
        return self.family == "binomial"

    def check(self, design: Design) -> None:
        super().check(design)
        name, response = design.response_name, design.response
        wrong = np.flatnonzero((response < 0) | (response > (1 if self.takes_events else math.inf)))
        if len(wrong):
            value, label = words.number(response[wrong[0]]), design.formula.response.label
            remedy = "is below 0, so it is no count. Correct it, or choose another family."
            if self.takes_events:
                remedy = (
                    f"is not from 0 to 1. Name the event, as in I({label} == {response.max():g}), "
                    "or give two counts, as in cbind(yes, no)."
                )
            raise DataError(f"Row {design.row[wrong[0]]}, {name}: {value} {remedy}")
        if response.min() == response.max() and self.likelihood.bounds(response[:1])[0]:
            raise DataError(f"{name} is {response[0]:g} in every row used, so there is nothing to explain.")

    def fit(self, design: Design, start: Fitted | None = None) -> "GeneralisedFit":
        is_near = start is not None and start.design.names == design.names and start.separation is None
        data = (design.matrix, design.response, design.weights, design.offset, design.has_intercept)
        likelihood = Likelihood(self.likelihood, *data)
        working, separation = maximise(likelihood, start.linear.coefficients if start and is_near else None)
        return GeneralisedFit(
            self, design, likelihood, replace(working, dispersion=self.dispersion), separation
        )

    def describe_effect(self, design: Design, estimate: float) -> str:
        name = design.response_name
        if self.ratio is None:
            direction = "lower" if estimate < 0 else "higher"
            return f"puts the probit of {name} {words.number(abs(estimate))} {direction}"
        what = f"the odds of {name}" if self.takes_events else f"the rate of {name}"
        return f"multiplies {what} by {words.ratio(estimate)}"


GENERALISED = (
    Generalised(
        "logistic regression", family="binomial", link="logit", ratio="odds ratio", likelihood=Logit()
    ),
    Generalised("probit regression", family="binomial", link="probit", likelihood=Probit()),
    Generalised("Poisson regression", family="poisson", link="log", ratio="rate ratio", likelihood=Poisson()),
    Generalised(
        "quasi-Poisson regression",
        family="quasipoisson",
        link="log",
        ratio="rate ratio",
        likelihood=Poisson(),
        dispersion=None,
    ),
)


@dataclass(frozen=True, eq=False, repr=False)
class GeneralisedFit(Fitted):
    likelihood: Likelihood
    working: Solution
    found_separation: Separation | None
    held_out_measures = ("deviance",)

    @property
    def linear(self) -> Solution:
        return self.working

    @property
    def separation(self) -> Separation | None:
        return self.found_separation

    @property
    def coefficients(self) -> Floats:
        return self.where_determined(self.working.coefficients)

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(
            self.coefficients, self.where_determined(self.inference.std_errors), self.inference.df
        )

    @cached_property
    def influence(self) -> Influence:
        return _OneStepInfluence(self.working, self.design, fit=self._twin())

    @cached_property
    def predictor(self) -> Floats:
        return self._predictor_at(self.design)

    @cached_property
    def fitted(self) -> Floats:
        return read_only(self.likelihood.family.mean(self.predictor))

    @property
    def residual(self) -> Floats:
        return read_only(self.design.response - self.fitted)

    @cached_property
    def deviance_residual(self) -> Floats:
        deviances = self.likelihood.family.deviances(self.design.response, self.predictor)
        weights = 1.0 if self.design.weights is None else self.design.weights
        return np.copysign(np.sqrt(weights * deviances), self.working.weighted_residual)

    @cached_property
    def summary(self) -> Summary:
        design, deviance = self.design, self.likelihood.deviance(self.predictor)
        line = (
            f"Deviance {words.number(deviance, 5)} on {words.count(self.df_residual, 'degree')} of freedom."
        )
        if self.working.dispersion is None:
            return Summary((f"{line} Dispersion {words.number(self.sigma**2)}.",), deviance=deviance)
        weights = design.row_weights
        misfit = deviance - 2 * self.likelihood.family.saturated_log_likelihood(design.response, weights)
        aic, bic = (misfit + penalty * self.working.p for penalty in (2, math.log(self.n)))
        line += f" AIC {words.number(aic, 5)}, BIC {words.number(bic, 5)}."
        return Summary((line,), aic=aic, bic=bic, deviance=deviance)

    @property
    def notes(self) -> tuple[str, ...]:
        event = (f"The event is {self.design.response_name}.",) if self.design.event else ()
        if self.separation is None:
            return (*event, *super().notes)
        lost = [
            name
            for name, is_lost in zip(self.design.names, self.separation.undetermined, strict=True)
            if is_lost
        ]
        rows = words.count(len(self.separation.indices), "row")
        has = "has" if len(lost) == 1 else "have"
        return (
            *event,
            f"The data are separated: {rows} can be predicted perfectly, "
            f"so {words.listing(lost)} {has} no finite estimate.",
        )

    def predict(self, rows: Design) -> Floats:
        return self.likelihood.family.mean(self._predictor_at(rows))

    def bands(self, rows: Design, level: float, weights: Floats | None) -> Prediction:
        """For the mean alone, worked out on the scale of the link."""
        predictor, mean = self._predictor_at(rows), self.likelihood.family.mean
        linear = self.inference.predict(self.design.columns_of(rows), level)
        reach, unknown = linear.confidence_high - linear.fitted, np.full(len(predictor), np.nan)
        slope = (mean(predictor + 1e-5) - mean(predictor - 1e-5)) / 2e-5
        low, high = mean(predictor - reach), mean(predictor + reach)
        return Prediction(mean(predictor), slope * linear.std_error, low, high, unknown, unknown)

    def loss(self, rows: Design) -> Floats:
        predictor = self._predictor_at(rows)
        return self.likelihood.family.deviances(rows.response, np.nan_to_num(predictor)) + 0 * predictor

    def where_determined(self, values: Floats) -> Floats:
        """The last axis runs over the coefficients."""
        return (
            values
            if self.separation is None
            else read_only(np.where(self.separation.undetermined, np.nan, values))
        )

    def _predictor_at(self, rows: Design) -> Floats:
        matrix = self.design.columns_of(rows)
        predictor = rows.plus_offset(self.working.predict(matrix))
        if self.separation is not None and rows is not self.design:
            free = self.separation.free_directions.T
            predictor[(np.abs(matrix @ free) > 1e-9 * (np.abs(matrix) @ np.abs(free))).any(axis=1)] = np.nan
        return predictor


@dataclass(frozen=True, eq=False, repr=False)
class _OneStepInfluence(Influence):
    """Pregibon's (1981) measures: least squares' on the working problem, with deviance residuals as in R."""

    fit: GeneralisedFit = field(kw_only=True)

    @property
    def is_exact(self) -> bool:
        return False

    @cached_property
    def deletion(self) -> Deletion:
        # Without a row of leverage 1, the others may have too little weight for the working problem.
        with np.errstate(over="ignore", invalid="ignore"):
            return delete_each(self.solution)

    @property
    def residual(self) -> Floats:
        return self.fit.residual

    @cached_property
    def deleted_residual(self) -> Floats:
        working = self.solution.residual
        predictor = self.fit.predictor + working - working / self.deletion.one_minus_leverage
        return read_only(self.fit.design.response - self.fit.likelihood.family.mean(predictor))

    @cached_property
    def standardized_residual(self) -> Floats:
        return read_only(self.fit.deviance_residual / np.sqrt(self.deletion.one_minus_leverage) / self._sigma)

    @cached_property
    def studentized_residual(self) -> Floats:
        """Williams's (1987): the root of the fall in deviance without the row."""
        deviance = self.fit.deviance_residual
        fall = np.sqrt(deviance * deviance + self.leverage * self.deletion.rss_drop)
        return read_only(self._over_deleted_sigma(np.copysign(fall, deviance)))

    def _dfbeta(self, coefficients: slice) -> Floats:
        return (
            super()._dfbeta(coefficients) + self.fit.where_determined(np.zeros(self.solution.p))[coefficients]
        )
