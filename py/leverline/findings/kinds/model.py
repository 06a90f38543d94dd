"""What the model says of the coefficient or the term, and what a resistant method says beside it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from leverline import words
from leverline.diagnostics.focus import Focus
from leverline.display import View
from leverline.findings.baseline import Typical, baseline_of, typical_effect
from leverline.findings.effect import reading
from leverline.findings.finding import Finding, no_rows, sentences
from leverline.findings.question import Question, denoised

_MOST_LEVELS = 100
_NUMBERS = ("estimate", "std_error", "low", "high", "p_value")


def find(question: Question) -> Iterator[Finding]:
    yield _term(question) if question.focus.is_term else _coefficient(question)
    asked, fit = question.asked, question.fit
    if asked is not fit:
        estimate, ordinary = (float(one.estimates.coefficients[question.index]) for one in (asked, fit))
        headline = (
            f"{asked.model.label} puts {question.subject_at(question.index)} at {words.number(estimate)}, "
            f"against {words.number(ordinary)} by {fit.model.label}."
        )
        body = " ".join([f"The other findings describe {fit.model.label}.", *asked.notes])
        yield Finding("method", headline, body, numbers={"estimate": estimate})


def _coefficient(question: Question) -> Finding:
    fit, index, level = question.fit, question.index, 1 - question.alpha
    estimates = fit.estimates
    estimate, error = float(estimates.coefficients[index]), float(estimates.std_errors[index])
    low, high = (float(ends[index]) for ends in estimates.intervals(level))
    p_value, table = estimates.p_value(index), None
    if math.isnan(estimate):
        headline = f"{words.capitalised(question.subject)} has no finite estimate."
        return Finding("model", headline, numbers=dict.fromkeys(_NUMBERS, math.nan))
    if math.isnan(p_value):
        body = fit.inference.reason or "Its standard error is 0."
    else:
        verb = "is significant" if p_value < question.alpha else "cannot be told apart from no effect"
        body = f"That {verb} ({question.p_value(p_value)})."
        kind = f"{fit.model.covariance.adjective} std. error".lstrip()
        cells = [words.number(denoised(value, error)) for value in (estimate, error, low, high)]
        row = [question.focus.name, *cells[:2], f"{cells[2]} to {cells[3]}"]
        rows = [row]
        if ratio := question.ratio_at(index, estimate):
            rows.append([ratio, words.ratio(estimate), "", f"{words.ratio(low)} to {words.ratio(high)}"])
        table = View("", ["", "estimate", kind, f"{100 * level:g}% interval"], rows)
    numbers: dict[str, Any] = dict(zip(_NUMBERS, (estimate, error, low, high, p_value), strict=True))
    elsewhere, next_step = "", ""
    if baseline := baseline_of(fit.design, index):
        elsewhere = f"The model also has {words.listing(baseline.wider)}, so the effect differs elsewhere."
        if typical := typical_effect(fit, index, baseline):
            beyond, is_one = words.listing(typical.beyond), len(typical.beyond) == 1
            elsewhere = f"But no row has {beyond} near 0. {_at_medians(question, typical)}"
            next_step = (
                f"Subtract {'its median' if is_one else 'their medians'} from {beyond}, and fit again."
            )
            numbers |= {
                "beyond": typical.beyond,
                "at_median": typical.estimate,
                "p_at_median": typical.p_value,
            }
    elif whole := _whole_category(question):
        p_whole = numbers["p_of_term"] = whole.test(fit).p_value
        numbers["term"] = whole.name
        elsewhere = "" if math.isnan(p_whole) else _as_a_whole(question, whole.name, p_whole)
    return Finding(
        "model",
        f"{reading(fit, index, question.subject)}.",
        sentences(body, elsewhere),
        next_step,
        numbers=numbers,
        table=table,
        figure=question.picture(no_rows()),
    )


def _whole_category(question: Question) -> Focus | None:
    """The category of three levels or more that the coefficient is one contrast of."""
    design = question.fit.design
    label = design.coding.columns[question.focus.name]
    columns = design.terms.get(label, ())
    return (
        Focus(label, columns)
        if label in design.coding.references and 1 < len(columns) <= _MOST_LEVELS
        else None
    )


def _as_a_whole(question: Question, subject: str, p_value: float) -> str:
    verb = "matters" if p_value < question.alpha else "cannot be told apart from no effect"
    return f"Taken as a whole, {subject} {verb} ({question.p_value(p_value)})."


def _at_medians(question: Question, typical: Typical) -> str:
    medians = words.listing([words.number(value) for value in typical.medians.values()])
    ratio = question.ratio_at(question.index, typical.estimate)
    value = words.ratio(typical.estimate) if ratio else words.number(typical.estimate)
    return (
        f"At {'its median' if len(typical.medians) == 1 else 'their medians'}, {medians}, "
        f"the {ratio or 'coefficient'} is {value} ({question.p_value(typical.p_value)})."
    )


def _term(question: Question) -> Finding:
    test, subject = question.focus.test(question.fit), words.capitalised(question.subject)
    numbers = {"statistic": test.statistic, "df1": test.df1, "df2": test.df2, "p_value": test.p_value}
    if math.isnan(test.p_value):
        return Finding(
            "model", f"{subject} cannot be tested as a whole.", _why_not(question), numbers=numbers
        )
    df = f"{test.df1} and {test.df2:,}" if math.isfinite(test.df2) else str(test.df1)
    row = [question.focus.name, words.number(test.statistic), df, question.p_cell(test.p_value)]
    return Finding(
        "model",
        _as_a_whole(question, question.subject, test.p_value),
        _where_tested(question),
        numbers=numbers,
        table=View("", ["", "F", "degrees of freedom", "p"], [row]),
        figure=question.picture(no_rows()),
    )


def _why_not(question: Question) -> str:
    fit = question.fit
    if np.isnan(fit.coefficients[list(question.focus.indices)]).any():
        return "Not all of its coefficients have a finite estimate."
    scarce = "clusters" if fit.design.clusters else "rows with any scatter"
    return fit.inference.reason or f"There are too few {scarce} to test so many coefficients."


def _where_tested(question: Question) -> str:
    if (baseline := baseline_of(question.fit.design, question.index)) is None:
        return ""
    return f"The model also has {words.listing(baseline.wider)}, so this is its effect {baseline.where}."
