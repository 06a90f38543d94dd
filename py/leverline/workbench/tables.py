"""A fit's tables, with their numbers in words: coefficients, ranked rows, thresholds and resistant fits."""

import math
from dataclasses import dataclass

import numpy as np

from leverline import words
from leverline.analysis.outcome import AnalysisOutcome
from leverline.arrays import Floats
from leverline.diagnostics.focus import focus_of
from leverline.diagnostics.ranked import ranked_rows
from leverline.diagnostics.thresholds import DEFAULTS, flag_all
from leverline.errors import ModelError
from leverline.export.report.tables import with_error
from leverline.models.catalogue import choose_model
from leverline.models.protocol import Fitted
from leverline.workbench.record import shortened, status

_RATIO_RESOLUTION = 0.05


@dataclass(frozen=True)
class Measure:
    """What the ranked rows and groups show without each, and its `value` with them all."""

    name: str
    value: str


@dataclass(frozen=True)
class RankedRow:
    """`share` is its effect as a share of the largest, and `flips` what its removal would change."""

    row: int
    id: str
    cooks_distance: str
    leverage: str
    studentized_residual: str
    estimate_without: str
    change_in_errors: str
    share: float
    flips: str
    status: str
    reason: str


@dataclass(frozen=True)
class ResistantColumn:
    """A cell for each coefficient; none if the method cannot fit this model, and `note` then says why."""

    label: str
    cells: list[str]
    note: str


@dataclass(frozen=True)
class Threshold:
    """`count` rows lie above the `cutoff` that `setting` gives, and `expected` would in clean data."""

    name: str
    label: str
    setting: float
    default: float
    cutoff: str
    count: str
    expected: str


def measure(outcome: AnalysisOutcome) -> Measure:
    fit = outcome.after
    focus = focus_of(fit.design, outcome.analysis.coefficient)
    if focus.is_term:
        return Measure("p-value", words.number(focus.test(fit).p_value, 2))
    return measure_of_coefficient(fit, focus.indices[0])


def measure_of_coefficient(fit: Fitted, index: int) -> Measure:
    name = words.capitalised(_ratio(fit, index) or "coefficient")
    return Measure(name, in_its_measure(fit, index, fit.coefficients[index]))


def in_its_measure(fit: Fitted, index: int, estimate: float) -> str:
    if math.isnan(estimate):
        return "none"
    if not _ratio(fit, index):
        return words.number(estimate, 4)
    # The whole column takes its digits from the one ratio that it is compared with.
    return words.ratio(estimate, min(abs(fit.coefficients[index]), _RATIO_RESOLUTION))


def _ratio(fit: Fitted, index: int) -> str | None:
    return None if fit.design.has_intercept and index == 0 else fit.model.ratio


def shares_of_largest(changes: Floats) -> list[float]:
    """What the coefficient cannot do without counts as the largest."""
    sizes = np.abs(changes)
    shares: list[float] = np.nan_to_num(sizes / (np.fmax.reduce(sizes, initial=0) or 1), nan=1).tolist()
    return shares


def ranked(outcome: AnalysisOutcome, rows: list[int] | None = None) -> list[RankedRow]:
    analysis, fit = outcome.analysis, outcome.after
    found = ranked_rows(fit, analysis.coefficient, rows=rows, id_column=analysis.id_column)
    table, focus = found.to_dict(), focus_of(fit.design, analysis.coefficient)
    if focus.is_term:
        withouts = [words.number(value, 2) for value in table["p_value_without"]]
        shares = shares_of_largest(focus.shifts(fit)[np.searchsorted(fit.design.row, table["row"])])
    else:
        withouts = [in_its_measure(fit, focus.indices[0], value) for value in table["estimate_without"]]
        shares = shares_of_largest(found.effects.change)
    changes = [round(value, 6) for value in table["change_in_errors"].tolist()]
    return [
        RankedRow(
            row=row,
            id=shortened(table["id"][place], 40) if "id" in table else "",
            cooks_distance=words.number(table["cooks_distance"][place]),
            leverage=words.number(table["leverage"][place]),
            studentized_residual=words.number(table["studentized_residual"][place]),
            estimate_without=withouts[place],
            change_in_errors="" if math.isnan(changes[place]) else words.signed(changes[place], 2),
            share=shares[place],
            flips=flips,
            status=status(outcome, row),
            reason=found.reasons.get(str(row), ""),
        )
        for place, (row, flips) in enumerate(zip(table["row"].tolist(), found.effects.flips, strict=True))
    ]


def thresholds(outcome: AnalysisOutcome) -> list[Threshold]:
    return [
        Threshold(
            one.name,
            one.label,
            one.setting,
            DEFAULTS[one.name],
            words.number(one.cutoff),
            f"{one.count:,}",
            one.expected_text,
        )
        for one in flag_all(outcome.after.influence, outcome.analysis.thresholds).values()
    ]


def resistant(fit: Fitted, method: str) -> ResistantColumn:
    """`method` may also be "ols", for the column that the others are compared with."""
    model = choose_model(method)
    label = words.capitalised(model.label)
    try:
        other = fit if model.method == fit.model.method else model.fit(fit.design)
    except ModelError as error:
        return ResistantColumn(label, [], str(error))
    cells = list(map(with_error, other.estimates.coefficients, other.estimates.std_errors))
    return ResistantColumn(label, cells, "" if other is fit else " ".join(other.notes))
