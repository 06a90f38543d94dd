"""What a kind of model provides. Diagnostics, findings, figures, decisions and exports know nothing else.

A model agrees at its estimate with a weighted least-squares problem, its linearisation. Rows are screened
with that problem, and whatever is quoted about leaving them out comes from `Fitted.without`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, all_but, read_only
from leverline.errors import LeverlineError, ModelError
from leverline.formula.design import Design
from leverline.formula.grouping import Grouping
from leverline.models.estimates import Estimates, FTest, Prediction, Summary
from leverline.models.inference import Inference
from leverline.models.influence import Influence
from leverline.numerics.group_deletion import GroupDeletion, delete_each_group
from leverline.numerics.least_squares import Solution
from leverline.numerics.scoring import Separation

_MOST_REFITTED_CELLS = 20_000_000
_SMALLEST_REFIT_CELLS = 10_000
_FEWEST_REFITS = 5


@dataclass(frozen=True)
class Covariance:
    """A kind of standard error: here the classical one.

    `name` is the word for it in options and JSON, and `adjective` the one before "standard error".
    """

    name: str
    adjective: str

    def infer(self, fit: "Fitted") -> Inference:
        return Inference(fit.linear)

    def spread(self, scores: Floats, one_minus_leverage: Floats, clusters: Sequence[Grouping]) -> Floats:
        """A coefficient's standard error in each of several fits, up to a factor that they share.

        The arrays are fits x rows. Only a covariance with a sandwich is asked.
        """
        total: Floats = np.einsum("ij,ij->i", scores, scores)
        return np.sqrt(total)

    def describe(self, clusters: Sequence[Grouping]) -> str:
        """For a fit's title; empty where nothing needs saying."""
        return self.adjective and f"{self.adjective} errors"


CLASSICAL = Covariance("classical", "")


@dataclass(frozen=True)
class Model(ABC):
    """A way to fit a design. `label` is its name in prose, and the next fields are what chooses it."""

    label: str
    method: str = "ols"
    family: str = "gaussian"
    link: str = "identity"
    absorbs: tuple[bool, ...] = (False,)
    """Whether it takes formulas without absorbed factors, with them, or both."""
    is_instrumented: bool = False
    ratio: str | None = None
    """What exp(coefficient) is called, if that is how effects are read."""
    covariance: Covariance = CLASSICAL
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def takes_events(self) -> bool:
        """Whether the response may be two levels of text, or two counts."""
        return False

    @abstractmethod
    def fit(self, design: Design, start: "Fitted | None" = None) -> "Fitted":
        """`start` is a fit to nearly the same rows, from which an iterative method may set out."""

    def check(self, design: Design) -> None:
        """Refuse, before the first fit, whatever this model cannot take."""
        if self.options:
            raise ModelError(
                f"{words.capitalised(self.label)} has no option '{next(iter(self.options))}'. "
                "Remove it, or choose a method."
            )

    def describe_effect(self, design: Design, estimate: float) -> str:
        """Completes "The fit ... for each unit more of x"."""
        direction = "lower" if estimate < 0 else "higher"
        return f"puts {design.response_name} {words.number(abs(estimate))} {direction}"


@dataclass(frozen=True, eq=False, repr=False)
class Fitted(ABC):
    """A model fitted to a design. Arrays have an entry for each row or column of the design."""

    model: Model
    design: Design

    is_least_squares: ClassVar[bool] = False
    """Whether leaving rows out of `linear` is the same as refitting, so that closed forms may be quoted."""
    held_out_measures: ClassVar[tuple[str, ...]] = ("rmse", "mae")

    @property
    @abstractmethod
    def linear(self) -> Solution:
        """The linearisation: its basis times its residuals are the scores, and its root the bread's."""

    @property
    @abstractmethod
    def summary(self) -> Summary: ...

    @abstractmethod
    def predict(self, rows: Design) -> Floats:
        """The expected response at rows that are coded like this design's; NaN where it cannot say."""

    def bands(self, rows: Design, level: float, weights: Floats | None) -> Prediction:
        return Prediction.without_bands(self.predict(rows))

    def linear_bands(self, rows: Design, level: float, weights: Floats | None) -> Prediction:
        """The bands of a model whose mean is linear in its columns."""
        return self.inference.predict(self.design.columns_of(rows), level, weights, rows.offset)

    def loss(self, rows: Design) -> Floats:
        """How badly each of these rows is predicted, for the held-out check."""
        return np.square(rows.response - self.predict(rows))

    def without(self, indices: Integers) -> "Fitted":
        """A true refit. It may have lost columns, so compare it through `estimates_like`."""
        return self.model.fit(self.design.subset(all_but(indices, self.n)), self)

    def try_without(self, indices: Integers) -> "Fitted | None":
        """None if the model cannot be fitted to the other rows."""
        try:
            return self.without(indices)
        except LeverlineError:
            return None

    def estimates_like(self, whole: "Fitted") -> Estimates:
        """Laid out as those of the same model on other rows; NaN where the meaning has changed."""
        own = self.estimates
        return Estimates(self._like(whole, own.coefficients), self._like(whole, own.std_errors), own.df)

    def coefficients_like(self, whole: "Fitted") -> Floats:
        return self._like(whole, self.coefficients)

    def screen_groups(self, groups: Grouping) -> GroupDeletion:
        """Without each group, by the linearisation alone."""
        linear = self.linear
        data = (linear.basis, linear.weighted_residual, linear.inverse_root, groups.codes, len(groups.levels))
        levels = self.design.levels_within(groups) if self.is_least_squares else None
        return delete_each_group(*data, is_exact=self.is_least_squares, levels=levels)

    def without_each_group(self, groups: Grouping, effort: int = 1) -> GroupDeletion:
        """What screening leaves inexact is refitted, the furthest first, within a fixed amount of work."""
        screened = self.screen_groups(groups)
        dfbeta, is_exact = screened.dfbeta + 0 * self.coefficients, screened.is_exact | (groups.sizes == 0)
        reach = np.nan_to_num(np.abs(dfbeta / self.linear.unit_errors)).max(axis=1)
        doubtful = np.flatnonzero(~is_exact)
        width = len(self.design.names)
        most = max(
            _MOST_REFITTED_CELLS // max(self.n * width * (1 + width // 20), _SMALLEST_REFIT_CELLS),
            _FEWEST_REFITS,
        )
        for code in doubtful[np.argsort(-reach[doubtful], kind="stable")[: most * effort]].tolist():
            rest = self.try_without(np.flatnonzero(groups.codes == code))
            dfbeta[code], is_exact[code] = (
                self.coefficients - rest.coefficients_like(self) if rest else np.nan,
                True,
            )
        return GroupDeletion(dfbeta, is_exact)

    def _twin(self) -> Self:
        """For a cached result to refer to. A cycle would keep each refit's arrays until a rare collection."""
        return copy(self)

    def _like(self, whole: "Fitted", values: Floats) -> Floats:
        names, lost = self.design.names, self.design.lost_since(whole.design)
        if names == whole.design.names and not lost:
            return values
        place = {name: index for index, name in enumerate(names) if name not in lost}
        return read_only(np.append(values, np.nan)[[place.get(name, -1) for name in whole.design.names]])

    @property
    def separation(self) -> Separation | None:
        """Rows that the model predicts perfectly, so that some coefficient has no finite estimate."""
        return None

    @property
    def first_stages(self) -> tuple["FirstStage", ...]:
        return ()

    @property
    def diagnosed(self) -> "Fitted":
        """The fit whose rows are diagnosed: this one, unless its method ignores the rows that matter."""
        return self

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.linear, self.design)

    @cached_property
    def inference(self) -> Inference:
        return self.model.covariance.infer(self)

    @property
    def coefficients(self) -> Floats:
        return self.linear.coefficients

    @property
    def estimates(self) -> Estimates:
        return self.inference.estimates

    @property
    def n(self) -> int:
        return len(self.design.response)

    @property
    def df_residual(self) -> int:
        return self.linear.df_residual

    @property
    def residual(self) -> Floats:
        """Observed less fitted, in the response's units."""
        return self.linear.residual

    @property
    def fitted(self) -> Floats:
        return read_only(self.design.response - self.residual)

    @property
    def sigma(self) -> float:
        return self.linear.sigma

    @property
    def scatter(self) -> str:
        return (
            f"Residual SD {words.number(self.sigma)} on {words.count(self.df_residual, 'degree')} of freedom."
        )

    @property
    def description(self) -> str:
        """Such as "least squares, HC3 errors, weighted"."""
        parts = [
            self.model.label,
            *self.settings,
            "" if self.design.settings.get("weights") is None else "weighted",
        ]
        return ", ".join(filter(None, parts))

    @property
    def settings(self) -> list[str]:
        factors = [f"{own.name} ({words.count(own.count, 'level')})" for own in self.design.absorbed]
        return [
            f"absorbing {words.listing(factors)}" if factors else "",
            self.model.covariance.describe(self.design.clusters),
        ]

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the coefficients should know about this kind of fit."""
        return (self.inference.reason,) if self.inference.reason else ()


@dataclass(frozen=True, eq=False)
class FirstStage:
    """The fit of an instrumented column. `test` is of its `instruments`, by the model's kind of errors."""

    name: str
    fit: Fitted
    instruments: list[int]
    test: FTest
