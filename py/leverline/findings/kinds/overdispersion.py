"""Counts that vary more than their family allows, which makes every row look more extreme than it is."""

from collections.abc import Iterator
from dataclasses import replace

from leverline import words
from leverline.diagnostics.checks.generalised import LEAST_DISPERSION
from leverline.diagnostics.exposure import likely_exposures
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import Tried, advice, attempt, comparison, try_hc3, try_mending
from leverline.formula.syntax import Node

# A column that leaves less scatter than this restates the count.
_RESTATED = 0.5


def find(question: Question) -> Iterator[Finding]:
    fit, found = question.fit, question.diagnosis.explanation
    if found is None or not found.is_overdispersed:
        return
    name, told = fit.design.response_name, []
    if mended := try_mending(question):
        if mended.dispersion < LEAST_DISPERSION:
            return
        told.append(f"With the curve mended, that is still {words.number(mended.dispersion, 2)} times.")
    is_open, is_count = fit.inference.sandwich is None, fit.model.family == "poisson"
    exposure, offset = _exposure(question, found.dispersion) if is_count and not mended else (None, None)
    if is_open and is_count:
        allowed = attempt(question, "Use the quasi-Poisson family", "that allowed for", family="quasipoisson")
    else:
        allowed = try_hc3(question)
    next_step = advice(question, allowed.remedy.label) if allowed else ""
    if offset:
        told += [f"It grows in proportion to {exposure}, which the model leaves out.", offset.text]
        next_step = f"If {exposure} is the exposure, such as people or time at risk, add that offset."
    elif is_open:
        told += ["So the standard errors are too small, and ordinary rows look extreme."]
        told += [allowed.text] if allowed else []
    else:
        told.append(f"The {fit.model.covariance.adjective} standard errors allow for that.")
    tried = [one for one in (offset, allowed) if one]
    yield Finding(
        "overdispersion",
        f"{name} varies {words.number(found.dispersion, 2)} times as much as {fit.model.label} allows.",
        sentences(*told),
        next_step,
        needs_attention=is_open or offset is not None,
        numbers={"dispersion": found.dispersion, "exposure": exposure},
        table=comparison(question, tried),
        remedies=tuple(one.remedy for one in tried),
        figure=Picture("residuals"),
    )


def _exposure(question: Question, dispersion: float) -> tuple[str | None, Tried | None]:
    """The column whose offset, in a true refit, takes away most of the excess, and at least half."""
    found = []
    for column in likely_exposures(question.fit):
        node = Node("call", 0, 0, "log", children=(Node("column", 0, 0, column),))
        how, formula = f"offset({node.label})", replace(question.fit.design.formula, offsets=(node,))
        tried = attempt(question, f"Add {how}", how, formula=formula.expanded)
        if tried and _RESTATED < tried.dispersion < (dispersion + 1) / 2:
            found.append((column, tried))
    return min(found, key=lambda one: one[1].dispersion) if found else (None, None)
