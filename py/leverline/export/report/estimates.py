"""The parts of the report that give estimates. A category's levels are listed once, in the final model."""

from dataclasses import replace

import numpy as np

from leverline import words
from leverline.analysis.outcome import HOLDOUT_CAVEAT, AnalysisOutcome
from leverline.diagnostics.comparison import BothWays
from leverline.display import View
from leverline.errors import ModelError
from leverline.export.report.markup import Child, table, tag
from leverline.export.report.tables import (
    both_ways_view,
    estimates_view,
    holdout_view,
    inflation_view,
    without_empty_changes,
)
from leverline.export.review import Review
from leverline.formula.design import Design
from leverline.models.protocol import Fitted
from leverline.order import largest
from leverline.tables.table import Progress

_SHORT_TABLE = 12
_MOST_MOVED = 5


def is_brief(outcome: AnalysisOutcome) -> bool:
    """Whether the final model's table is short, and the only one, so that it need not be folded."""
    return not _before(outcome) and len(outcome.after.design.names) <= _SHORT_TABLE


def both_ways(outcome: AnalysisOutcome) -> Child:
    if not (before := _before(outcome)) or outcome.both_ways is None:
        return None
    view = both_ways_view(outcome)
    chosen = _worth_showing(before.design, outcome.both_ways, outcome.coefficient_in(before))
    rows, notes = [view.rows[index] for index in chosen], list(view.notes)
    if rest := len(view.rows) - len(rows):
        notes.append(
            f"The final model, under Details, has {words.count(rest, 'more coefficient')}, both ways."
        )
    return table(without_empty_changes(replace(view, rows=rows, notes=notes)), words=[4])


def _worth_showing(design: Design, both: BothWays, asked: str) -> list[int]:
    """The asked term, those of one column or without levels, and a few other coefficients that moved far."""
    term = design.coding.columns[asked]
    own = design.terms.get(term, ())
    plain = [
        at
        for at, name in enumerate(design.names)
        if set(design.coding.parts.get(name, {}).values()) <= {None}
        or len(design.terms[design.coding.columns[name]]) == 1
    ]
    shifts = np.nan_to_num(np.abs(both.effects.change_in_errors))
    moved = [at for at in largest(shifts, _MOST_MOVED).tolist() if shifts[at] >= 1]
    return sorted(
        {design.index_of(asked), *(own if len(own) <= _SHORT_TABLE else ()), *plain[:_SHORT_TABLE], *moved}
    )


def final_model(outcome: AnalysisOutcome) -> Child:
    after, view = outcome.after, estimates_view(outcome.after)
    if before := _before(outcome):
        recorded = [words.number(value, 5) for value in before.coefficients.tolist()]
        known = dict(zip(before.design.names, recorded, strict=True))
        lost = after.design.lost_since(before.design)
        rows = [[name, "–" if name in lost else known.get(name, "–"), *cells] for name, *cells in view.rows]
        view = replace(view, header=[view.header[0], "As recorded", *view.header[1:]], rows=rows)
    return [tag("p", view.title), table(view)]


def first_stages(fit: Fitted) -> Child:
    parts: list[Child] = []
    for stage in fit.first_stages:
        view, test = estimates_view(stage.fit), stage.test
        rows = [view.rows[index][:5] for index in stage.instruments]
        strength = f"the instruments have F = {words.number(test.statistic)} ({words.p_value(test.p_value)})."
        parts += [
            tag("p", f"In the regression of {stage.name} on the instruments and the other terms, {strength}"),
            table(View(f"First stage of {stage.name}", ["Instrument", *view.header[1:5]], rows)),
        ]
    return parts


def collinearity(fit: Fitted) -> Child:
    return table(inflation_view(fit)) if len(fit.design.terms) > 1 else None


def held_out(review: Review, progress: Progress | None) -> Child:
    if not _before(review.outcome):
        return None
    if review.is_large:
        return tag(
            "p",
            "This check refits the model twenty times, so the report leaves it out for one this large. ",
            ("Run it in the workbench, or with ", tag("code", "outcome.holdout()"), "."),
        )
    try:
        found = review.outcome.holdout(progress)
    except ModelError as error:
        return tag("p", str(error))
    return [tag("p", found.text), table(replace(holdout_view(found), notes=[HOLDOUT_CAVEAT]))]


def _before(outcome: AnalysisOutcome) -> Fitted | None:
    return outcome.before if outcome.changes_data else None
