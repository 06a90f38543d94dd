"""A fit as a table and in words, for its `repr`, a notebook, the command and the report."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from leverline import words
from leverline.display import View
from leverline.models.protocol import Fitted

_MOST_SHOWN, _SHOWN_OF_MANY = 30, 3


def fit_notes(fit: Fitted) -> tuple[str, ...]:
    """What a reader of the coefficients should know, in sentences."""
    design = fit.design
    reading = (note.text for note in design.table.notes_on(design.formula.columns) if note.needs_attention)
    return (
        *reading,
        *(group.text for group in design.left_out),
        *design.aliased_notes,
        *design.learning_notes,
        *fit.notes,
    )


def coefficient_table(fit: Fitted, level: float = 0.95) -> dict[str, list[Any]]:
    estimates = fit.estimates
    low, high = estimates.intervals(level)
    columns = {
        "coefficient": estimates.coefficients,
        "std_error": estimates.std_errors,
        "t_value": estimates.t_values,
        "p_value": estimates.p_values,
        "confidence_low": low,
        "confidence_high": high,
    }
    if fit.model.ratio:
        name = fit.model.ratio.replace(" ", "_")
        with np.errstate(over="ignore"):
            columns |= {
                name: np.exp(estimates.coefficients),
                f"{name}_low": np.exp(low),
                f"{name}_high": np.exp(high),
            }
    return {"name": list(fit.design.names)} | {key: values.tolist() for key, values in columns.items()}


def fit_view(fit: Fitted, *, with_notes: bool = True) -> View:
    """Beside findings, which give them too, leave the notes out."""
    table = coefficient_table(fit)
    columns = {"coefficient": [words.number(value, 5) for value in table["coefficient"]]}
    if not all(map(math.isnan, table["t_value"])):
        columns |= {
            "std. error": [words.number(value) for value in table["std_error"]],
            "z" if math.isinf(fit.estimates.df) else "t": [words.number(value) for value in table["t_value"]],
            "p": ["< 0.0001" if value < 1e-4 else words.number(value, 2) for value in table["p_value"]],
        }
        ends = {"95% low": table["confidence_low"], "95% high": table["confidence_high"]}
        if fit.model.ratio:
            widths = np.subtract(ends["95% high"], ends["95% low"]).tolist()
            logs = {fit.model.ratio: table["coefficient"], **ends}
            columns |= {heading: list(map(words.ratio, own, widths)) for heading, own in logs.items()}
        else:
            columns |= {heading: [words.number(end, 4) for end in own] for heading, own in ends.items()}
    rows = list(zip(table["name"], *columns.values(), strict=True))
    title = f"{fit.design.formula.expanded}: {fit.description}, {words.count(fit.n, 'row')}"
    return View(title, ["", *columns], rows, [*fit.summary.lines, *(fit_notes(fit) if with_notes else ())])


def short_view(fit: Fitted, *, with_notes: bool = True) -> View:
    """For a terminal, where hundreds of levels would push everything else off the screen."""
    view = fit_view(fit, with_notes=with_notes)
    long = {term: own[_SHOWN_OF_MANY:] for term, own in fit.design.terms.items() if len(own) > _MOST_SHOWN}
    hidden = {index for own in long.values() for index in own}
    notes = [
        f"{term} has {len(own):,} more coefficients, in to_dict() or --json." for term, own in long.items()
    ]
    rows = [row for index, row in enumerate(view.rows) if index not in hidden]
    return replace(view, rows=rows, notes=[*notes, *view.notes])
