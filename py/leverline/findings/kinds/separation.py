"""Rows that a generalised model predicts perfectly, and the term that does it."""

from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.arrays import Integers, Mask, all_but
from leverline.diagnostics.oddities import brief
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.formula.arithmetic import evaluate
from leverline.formula.design import Design
from leverline.formula.levels import as_levels

_MOST_LEVELS = 3


def find(question: Question) -> Iterator[Finding]:
    design, separation = question.fit.design, question.fit.separation
    if separation is None:
        return
    lost = [name for name, is_lost in zip(design.names, separation.undetermined, strict=True) if is_lost]
    slopes = [name for name in lost if design.coding.columns[name] in design.terms] or lost
    terms = list(dict.fromkeys(design.coding.columns[name] for name in slopes))
    label, cause = next(
        ((term, text) for term in terms if (text := _cause(design, term, separation.indices))), (None, "")
    )
    rows = design.row[separation.indices]
    others = "" if question.diagnosis.is_separated else "The other estimates come from the remaining rows."
    who = label or f"A combination of {words.listing(terms, 4)}"
    where = "" if len(rows) == question.fit.n else " in some rows"
    is_category = label in design.coding.levels
    picture = Picture("scatter", label, rows=rows) if label in design.names else None
    lose = f"So {words.listing(slopes, 4)} {'has' if len(slopes) == 1 else 'have'} no finite estimate."
    next_step = "Check that no term restates the outcome. If none does, report counts or use a penalised fit."
    if label and is_category:
        next_step = "Merge that level with a similar one, or report its counts on their own."
        if (count := len(_pure_levels(design, label, separation.indices))) > _MOST_LEVELS:
            cause = (
                f"In {count:,} of its {len(design.coding.levels[label]):,} levels the outcome never changes."
            )
            lose = "Those levels have no finite estimate, and say nothing about the other terms."
            next_step = f"Report that the other estimates rest on {question.fit.n - len(rows):,} rows."
    yield Finding(
        "separation",
        f"{who} predicts {design.response_name} perfectly{where}.",
        sentences(cause, lose, others),
        next_step,
        needs_attention=True,
        is_aside=not question.diagnosis.is_separated,
        rows=rows,
        numbers={"term": label, "terms": terms, "coefficients": lost},
        figure=picture,
    )


def _cause(design: Design, term: str, indices: Integers) -> str:
    """A sentence on how one term alone accounts for these rows; empty if it does not."""
    if term in design.coding.levels:
        pure = list(_pure_levels(design, term, indices).items())[:_MOST_LEVELS]
        return " ".join(f"Where {term} is {level}, {_always(design, first)}." for level, first in pure)
    columns, is_separated = design.terms.get(term, ()), ~all_but(indices, len(design.response))
    if len(columns) != 1:
        return ""
    values, events = design.matrix[:, columns[0]], design.response > 0
    for sign, side in ((1, "above"), (-1, "below")):
        for is_event in (True, False):
            limit = (sign * values)[events != is_event].max(initial=-np.inf)
            beyond = sign * values > limit
            mirrored = sign * values < (sign * values)[events == is_event].min(initial=np.inf)
            if _is_pure(design, beyond, is_separated) and (beyond | mirrored)[is_separated].all():
                own = values[beyond]
                where = (
                    brief(float(own[0])) if own.min() == own.max() else f"{side} {brief(float(sign * limit))}"
                )
                return f"Where {term} is {where}, {_always(design, int(beyond.argmax()))}."
    return ""


def _pure_levels(design: Design, term: str, indices: Integers) -> dict[str, int]:
    """The levels whose rows are all among these and have one outcome, each with its first row."""
    variable = evaluate(design.formula.variables[term], design.formula.source, design.table)
    levels, codes = as_levels(variable, design.position)
    present, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    is_mixed = all_but(indices, len(codes)) | (design.response != design.response[firsts][places])
    is_pure = np.bincount(places, is_mixed) == 0
    return {
        levels[code]: first
        for code, first in zip(present[is_pure].tolist(), firsts[is_pure].tolist(), strict=True)
    }


def _is_pure(design: Design, rows: Mask, is_separated: Mask) -> bool:
    return bool(rows.any() and is_separated[rows].all() and np.ptp(design.response[rows]) == 0)


def _always(design: Design, first: int) -> str:
    response = design.formula.response
    if design.event:
        column = design.table[response.columns[0]]
        return f"{column.name} is always {column.text(int(design.position[first]))}"
    return f"{design.response_name} is always {design.response[first]:g}"
