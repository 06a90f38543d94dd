"""The library's front door: `fit`, and the `Fit` that it returns.

Imports inside methods keep a first fit from waiting for code that it may never use.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from leverline.adapters.plain_arrays import formula_and_table, predictor_table
from leverline.api.frames import with_columns
from leverline.arrays import Floats, Integers
from leverline.diagnostics.collinearity import Inflation, variance_inflation
from leverline.diagnostics.effects import ALPHA
from leverline.diagnostics.shortlist import short_list
from leverline.diagnostics.thresholds import Flags, flag_all
from leverline.errors import ModelError
from leverline.formula.design import Design
from leverline.formula.labels import aligned
from leverline.formula.ledger import LeftOut, Selection
from leverline.models.catalogue import fit_table
from leverline.models.estimates import FTest, Prediction
from leverline.models.influence import Influence
from leverline.models.protocol import Fitted
from leverline.models.resistant import ResistantFit
from leverline.models.view import coefficient_table, fit_notes, short_view
from leverline.named import Named
from leverline.numerics.resistant.methods import ResistantSolution
from leverline.tables.frames import as_table, snapshot
from leverline.tables.table import Table

if TYPE_CHECKING:
    from leverline.diagnostics.comparison import BothWays
    from leverline.diagnostics.groups import GroupInfluence
    from leverline.diagnostics.holdout import Holdout
    from leverline.diagnostics.masking import Masking
    from leverline.diagnostics.overturn import Overturn
    from leverline.diagnostics.ranked import RankedRows
    from leverline.diagnostics.stability import Stability
    from leverline.diagnostics.suspects import Suspect
    from leverline.figures.marks import Figure
    from leverline.findings.summary import Findings, Stage


def fit(
    formula: Any,
    data: Any,
    *,
    weights: Any = None,
    family: str = "gaussian",
    link: str | None = None,
    method: str = "ols",
    errors: str = "classical",
    cluster: Any = None,
    reference: Mapping[str, object] | None = None,
    exclude: Selection | Mapping[str, Selection] | None = None,
    tau: float | None = None,
    tuning: float | None = None,
    threshold: float | None = None,
    seed: int | None = None,
) -> Fit:
    """Fit a model, as `fit("y ~ x + g", data)` or, with an intercept added, as `fit(X, y)`.

    "y ~ x | firm + year" absorbs factors, and "y ~ w | x ~ z" instruments x by z.

    data: a Table, a dict of columns, or a pandas or polars frame. pandas objects are matched by label.
    weights: a column's name or one value for each row. Rows of weight 0 are left out.
    family: "gaussian", "binomial" (with the link "logit" or "probit"), "poisson" or "quasipoisson".
    method: "ols", "huber", "quantile", "ransac", "theil_sen" or "mm".
    errors: "classical"; "hc1" or "hc3", which allow unequal variances; or "jackknife", with clusters.
    cluster: a column's name or one label for each row, or a list of two such for two-way clusters.
    reference: the reference level of each category, such as {"region": "west"}.
    exclude: rows to leave out, as row numbers from 1, a pandas Index, a mask, or a rule such as
        "price == 0"; or a dict from your reasons to any of these.
    tau (quantile), tuning (huber), threshold (ransac), seed (ransac, mm): the method's own options.

    >>> round(fit("y ~ x", {"x": [1, 2, 3, 4], "y": [2, 4, 7, 8]}).coefficients["x"], 6)
    2.1
    """
    frame = snapshot(data if isinstance(formula, str) else formula)
    formula, table = (
        (formula, as_table(data)) if isinstance(formula, str) else formula_and_table(formula, data)
    )
    given = {"tau": tau, "tuning": tuning, "threshold": threshold, "seed": seed}
    options = {name: value for name, value in given.items() if value is not None}
    return Fit(
        fit_table(
            formula,
            table,
            weights=weights,
            family=family,
            link=link,
            method=method,
            errors=errors,
            cluster=cluster,
            reference=reference,
            exclude=exclude,
            options=options,
        ),
        frame,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. Whatever is undefined is NaN, and `notes` says why.

    With a resistant method, the diagnostics of rows describe least squares on the same rows.
    """

    result: Fitted
    frame: Any = None
    """The data, if they were a pandas or polars frame."""

    @property
    def table(self) -> Table:
        return self._design.table

    @property
    def formula(self) -> str:
        return self._design.formula.source

    @property
    def method(self) -> str:
        return self.result.model.method

    @property
    def family(self) -> str:
        return self.result.model.family

    @property
    def resistant(self) -> ResistantSolution | None:
        """A resistant method's own results."""
        return self.result.solution if isinstance(self.result, ResistantFit) else None

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self.result.n

    @property
    def n_clusters(self) -> int | None:
        return min((groups.count for groups in self._design.clusters), default=None)

    @property
    def df_residual(self) -> int:
        return self.result.df_residual

    @property
    def row(self) -> Integers:
        """The rows used, numbered from 1 as in the source."""
        return self._design.row

    @property
    def label(self) -> Any:
        """The same rows as a pandas Index; None unless the data were a pandas frame."""
        return self._design.label

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self._design.left_out

    @property
    def aliased(self) -> tuple[str, ...]:
        """The columns that were dropped because others determine them."""
        return tuple(column.name for column in self._design.aliased)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the coefficients should know, in sentences."""
        return fit_notes(self.result)

    @property
    def coefficients(self) -> Mapping[str, float]:
        return self._named(self.result.coefficients)

    @property
    def std_errors(self) -> Mapping[str, float]:
        return self._named(self.result.estimates.std_errors)

    @property
    def t_values(self) -> Mapping[str, float]:
        return self._named(self.result.estimates.t_values)

    @property
    def p_values(self) -> Mapping[str, float]:
        return self._named(self.result.estimates.p_values)

    def confidence_intervals(self, level: float = 0.95) -> Mapping[str, tuple[float, float]]:
        low, high = self.result.estimates.intervals(level)
        return Named(zip(self._design.names, zip(low.tolist(), high.tolist(), strict=True), strict=True))

    @property
    def residual(self) -> Floats:
        """Observed less fitted, for each row used."""
        return self.result.residual

    @property
    def fitted(self) -> Floats:
        return self.result.fitted

    @property
    def sigma(self) -> float:
        """The residual standard deviation, or a resistant method's estimate of it."""
        return self.result.sigma

    @property
    def r_squared(self) -> float:
        """Uncentred if the model has no intercept."""
        return self.result.summary.r_squared

    @property
    def adjusted_r_squared(self) -> float:
        return self.result.summary.adjusted_r_squared

    @property
    def f_test(self) -> FTest | None:
        return self.result.summary.f_test

    @property
    def aic(self) -> float:
        return self.result.summary.aic

    @property
    def bic(self) -> float:
        return self.result.summary.bic

    @property
    def deviance(self) -> float:
        """Of a binomial or Poisson model."""
        return self.result.summary.deviance

    @overload
    def influence(self, by: None = None) -> Influence: ...
    @overload
    def influence(self, by: str | Collection[Any]) -> GroupInfluence: ...
    def influence(self, by: Any = None) -> Influence | GroupInfluence:
        """How much each row controls the fit on its own, or each group `by` a column or by labels."""
        from leverline.diagnostics.groups import influence_by

        fit = self.result.diagnosed
        return fit.influence if by is None else influence_by(fit, fit.design.grouping(by))

    def findings(
        self,
        coefficient: str | None = None,
        *,
        id_column: str | None = None,
        thresholds: Mapping[str, float] | None = None,
        alpha: float = ALPHA,
        stage: Stage = "all",
    ) -> Findings:
        """What controls this coefficient (by default the first predictor's), most important first."""
        from leverline.api.notebook import FitFindings
        from leverline.findings.summary import findings

        found = findings(
            self.result, coefficient, id_column=id_column, thresholds=thresholds, alpha=alpha, stage=stage
        )
        return FitFindings(found.coefficient, found.items, self.result, id_column, alpha)

    def ranked_rows(
        self,
        coefficient: str | None = None,
        *,
        most: int | None = 10,
        rows: Selection | None = None,
        id_column: str | None = None,
        alpha: float = ALPHA,
    ) -> RankedRows:
        """The `most` influential rows (None for all) or these `rows`, and the estimate without each."""
        from leverline.diagnostics.ranked import ranked_rows

        return ranked_rows(
            self.result.diagnosed, coefficient, most=most, rows=rows, id_column=id_column, alpha=alpha
        )

    def short_list(self) -> Integers:
        """The rows above a gap in the sorted Cook's distances: usually none in clean data."""
        return short_list(self.influence()).rows

    def thresholds(self, **settings: float) -> Mapping[str, Flags]:
        """The rows above each cutoff, beside what clean data would give. Change one as `cook_per_n=8`."""
        return Named(flag_all(self.influence(), settings))

    def overturn(
        self,
        coefficient: str | None = None,
        goal: str = "sign",
        *,
        by: str | Collection[Any] | None = None,
        most: int | None = None,
        alpha: float = ALPHA,
    ) -> Overturn | None:
        """A small set of rows, or of groups, whose removal flips the "sign" or the "significance".

        `by` names the groups' column. None if no set is found.
        """
        from leverline.diagnostics.overturn import overturn

        fit = self.result.diagnosed
        groups = None if by is None else fit.design.grouping(by)
        return overturn(fit, fit.design.index_of(coefficient), goal, by=groups, most=most, alpha=alpha)

    def stability(
        self,
        coefficient: str | None = None,
        goal: str = "sign",
        *,
        by: str | Collection[Any] | None = None,
        most: int | None = None,
        alpha: float = ALPHA,
        effort: float = 1.0,
        progress: Callable[[float], None] | None = None,
    ) -> Stability:
        """How many rows it is proved to take to overturn a coefficient, and the smallest set found.

        More `effort` may bring the two closer. `progress` is called with the share done, from 0 to 1.
        """
        from leverline.diagnostics.stability import stability

        fit = self.result
        index, groups = fit.design.index_of(coefficient), None if by is None else fit.design.grouping(by)
        return stability(
            fit, index, goal, by=groups, most=most, alpha=alpha, effort=effort, progress=progress
        )

    def masking(self) -> Masking:
        """Rows far from a resistant fit, and whether they hide each other."""
        from leverline.diagnostics.masking import check_masking

        return check_masking(self.result.diagnosed)

    def placeholders(self) -> tuple[Suspect, ...]:
        """Values in the model's columns that may stand for "unknown"."""
        from leverline.diagnostics.suspects import suspects

        return suspects(self._design)

    def collinearity(self) -> Mapping[str, Inflation]:
        """The GVIF of each term."""
        return Named(
            (entry.term, entry) for entry in variance_inflation(self.result.linear, self._design.terms)
        )

    def both_ways(self, cleaning: Selection | Fit, *, alpha: float = ALPHA) -> BothWays:
        """Coefficients with and without some rows (numbers, a mask or a rule), or beside a cleaned fit."""
        from leverline.diagnostics.comparison import both_ways

        if isinstance(cleaning, Fit):
            return both_ways(self.result, cleaning.result, alpha)
        rest = self.result.without(self._design.indices_of(cleaning))
        return both_ways(self.result, rest, alpha, cleaning if isinstance(cleaning, str) else None)

    def holdout(
        self,
        cleaning: Selection | Fit | Mapping[str, float],
        *,
        repeats: int | None = None,
        seed: int = 0,
        progress: Callable[[float], object] | None = None,
    ) -> Holdout:
        """Whether a cleaning predicts held-out rows better: rows, a cleaned fit, or `{"cook_per_n": 4}`."""
        from leverline.diagnostics.comparison import comparable
        from leverline.diagnostics.holdout import cleaning_of, holdout

        chosen = (
            comparable(cleaning.result, self.result).design
            if isinstance(cleaning, Fit)
            else cleaning_of(self._design, cleaning)
        )
        return holdout(self.result.diagnosed, chosen, repeats=repeats, seed=seed, progress=progress)

    def figure(
        self,
        kind: str,
        *,
        coefficient: str | None = None,
        column: str | None = None,
        rows: Selection | None = None,
        id_column: str | None = None,
    ) -> Figure:
        """A figure as plain data. `rows` are marked: by default, the short list."""
        from leverline.figures.catalogue import figure

        return figure(
            self.result, kind, coefficient=coefficient, column=column, rows=rows, id_column=id_column
        )

    def plot(
        self,
        *kinds: str,
        ax: Any = None,
        coefficient: str | None = None,
        column: str | None = None,
        rows: Selection | None = None,
        id_column: str | None = None,
    ) -> Any:
        """Draw with Matplotlib, and return its Figure. With no kinds, six usual ones.

        kinds: scatter, added_variable, leverage, cook, residuals, qq, histogram, box, stability.
        """
        from leverline.figures.catalogue import usual_kinds
        from leverline.plots import plot  # The page has no Matplotlib, and does not download this.

        figures = [
            self.figure(kind, coefficient=coefficient, column=column, rows=rows, id_column=id_column)
            for kind in kinds or usual_kinds(self.result, coefficient)
        ]
        return plot(figures, ax=ax)

    def predict(self, data: Any = None, *, level: float = 0.95, weights: Any = None) -> Prediction:
        """Fitted values and bands for each row of `data`, or by default for the rows used.

        A row is NaN if a predictor is missing or undefined. Resistant methods have no bands. `weights` are
        the new rows', for the prediction band: 1 by default, or the fitted rows' own.
        """
        rows = self._design
        if data is not None:
            # Unnamed columns are taken in the order in which the formula names them.
            rows = rows.applied_to(predictor_table(data, rows.formula.predictors))
        if weights is None:
            weights = rows.weights
        else:
            weights = np.asarray(aligned(weights, rows.label, "weights"))
            if (
                weights.dtype.kind not in "iuf"
                or weights.shape not in ((), rows.row.shape)
                or not np.all(weights > 0)
            ):
                raise ModelError(
                    f"Give weights above 0: one for all, or one for each of {len(rows.row):,} rows."
                )
        return replace(self.result.bands(rows, level, weights), label=rows.label)

    def annotate(
        self, coefficient: str | None = None, *, thresholds: Mapping[str, float] | None = None
    ) -> Any:
        """Your pandas or polars frame, copied, with each row's diagnostics. For other data, those alone."""
        from leverline.analysis.annotated import diagnostic_columns
        from leverline.diagnostics.focus import one_coefficient

        first = one_coefficient(self._design, coefficient)
        return with_columns(self.frame, self.table, diagnostic_columns(self.result, first, thresholds))

    def to_dict(self, level: float = 0.95) -> dict[str, list[Any]]:
        """The coefficient table as columns, with any odds or rate ratios, ready for a data frame."""
        return coefficient_table(self.result, level)

    def __repr__(self) -> str:
        return short_view(self.result).text()

    def _repr_html_(self) -> str:
        from leverline.api.notebook import fit_html

        return fit_html(self.result)

    @property
    def _design(self) -> Design:
        return self.result.design

    def _named(self, values: Floats) -> Mapping[str, float]:
        return Named(zip(self._design.names, values.tolist(), strict=True))
