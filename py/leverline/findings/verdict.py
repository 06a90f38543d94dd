"""The opening summary: the result holds, it rests on these rows, or the model is the trouble."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from leverline import words
from leverline.findings.finding import Finding, no_rows, sentences
from leverline.findings.question import Question

_OF_THE_DATA = {
    "reading": "the file could be read in another way",
    "placeholders": "some values may not be real measurements",
    "duplicates": "many rows are copies of others",
}
# The fields are the finding's numbers.
_OF_THE_MODEL = {
    "separation": "a predictor foretells the response perfectly",
    "incidental_parameters": "{term} has too many levels for so few rows",
    "family": "least squares does not suit this response",
    "weak_instrument": "the instrument is weak",
    "overdispersion": "the counts vary more than it allows",
    "curvature": "it draws a straight line through a curve in {predictor}",
    "skew": "it does not allow for a skewed response",
    "unequal_variance": "it takes the scatter to be the same everywhere",
    "correlated_errors": "it takes the rows of one {by} to be independent",
    "dropped": "none of its predictors could be used",
}
_ROWS_NAMED = 4
# A result that fewer than this share of the rows would overturn is fragile, unless any sound data would be.
_FRAGILE_SHARE = 0.01
# In multiples of the significance level.
_NEAR_THE_LINE, _FAR_FROM_THE_LINE = (0.1, 4.0), 0.02
_DO_NOT_LEAN = "Report the interval, and do not lean on the p-value."


class _Verdict(NamedTuple):
    outcome: str
    headline: str
    body: str = ""
    next_step: str = ""


def verdict(question: Question, found: Sequence[Finding]) -> Finding:
    """`found` are the other findings, in order."""
    model = found[0]
    urgent = [one for one in found if one.needs_attention]
    lead = next((one for one in urgent if not one.is_aside), None)
    said = _unmoved(question, found) if lead is None else _moved(question, lead)
    shown = lead or next(
        (one for one in found if one.kind == "overturn" and said.outcome == "fragile"), model
    )
    if lead is None and (first := _in_context(question, model, said.outcome)):
        said, shown = first, model
    others = len(urgent) - (lead is not None)
    too = (
        "Another finding needs attention."
        if others == 1
        else f"There are {others} more findings to attend to."
    )
    return Finding(
        "verdict",
        said.headline,
        sentences(said.body, too if others else ""),
        said.next_step,
        needs_attention=lead is not None,
        numbers={**model.numbers, "outcome": said.outcome, "cause": None if lead is None else lead.kind},
        remedies=shown.remedies if said.outcome == "model" else (),
        figure=shown.figure or model.figure or question.picture(no_rows()),
    )


def _in_context(question: Question, model: Finding, outcome: str) -> _Verdict | None:
    """Where the coefficient is not what a reader would take it for, that comes before its stability."""
    numbers, alpha = model.numbers, question.alpha
    if "beyond" in numbers:
        where = words.listing([f"{name} is 0" for name in numbers["beyond"]])
        headline = f"This coefficient says little alone: it is the effect where {where}, beyond the data."
        return _Verdict(outcome, headline, next_step=model.next_step)
    if not question.focus.is_chosen and numbers.get("p_of_term", 1) < alpha <= numbers["p_value"]:
        term = numbers["term"]
        headline = (
            f"{term} matters as a whole, though its first contrast, {question.focus.name}, shows no effect."
        )
        return _Verdict(outcome, headline, next_step=f"Ask about {term}, or another of its coefficients.")
    return None


def _moved(question: Question, lead: Finding) -> _Verdict:
    if lead.kind in _OF_THE_DATA:
        headline = f"Check the data first: {_OF_THE_DATA[lead.kind]}."
        return _Verdict("data", headline, next_step="Settle that, then read the findings again.")
    if lead.kind == "weak_instrument" and "size" in lead.numbers:
        few = words.count(lead.numbers["size"], "row")
        headline = f"The result rests on {few}, without which the instrument is weak."
        return _Verdict("rows", headline, next_step=lead.next_step)
    if exposure := lead.numbers.get("exposure"):
        headline = f"The model is the trouble: the counts grow with {exposure}, which it leaves out."
        return _Verdict("model", headline, next_step=lead.next_step)
    if lead.kind in _OF_THE_MODEL:
        remedy, fault = next(iter(lead.remedies), None), _OF_THE_MODEL[lead.kind].format_map(lead.numbers)
        is_slight = remedy is not None and remedy.keeps_conclusion
        opening = "The conclusion stands, but the model is amiss" if is_slight else "The model is the trouble"
        next_step = f"{remedy.label}. Then read the findings again." if remedy else lead.next_step
        return _Verdict("model", f"{opening}: {fault}.", next_step=next_step)
    if lead.kind == "groups":
        headline = f"The result rests on {lead.numbers['named']}."
        return _Verdict("groups", headline, next_step="Report the fit with and without it.")
    count = len(lead.rows)
    who = question.naming(np.sort(lead.rows))
    if count > _ROWS_NAMED:
        who = f"{count:,} of the {question.fit.n:,} rows"
    moves = lead.numbers.get("moves")
    is_elsewhere = moves is not None and moves != question.fit.design.names[question.index]
    subject = f"The coefficient of {moves}" if is_elsewhere else "The result"
    verb = "rests on" if lead.numbers.get("is_decisive", True) else "is swayed by"
    next_step = f"Check {'that record' if count == 1 else 'those records'} first."
    return _Verdict("rows", f"{subject} {verb} {who}.", next_step=next_step)


def _unmoved(question: Question, found: Sequence[Finding]) -> _Verdict:
    p_value, alpha = found[0].numbers["p_value"], question.alpha
    if math.isnan(p_value):
        return _Verdict("untestable", "This result cannot be tested.")
    is_significant, n = p_value < alpha, question.fit.n
    searches = [one.numbers for one in found if one.kind == "overturn"]
    search = next((own for own in searches if own["goal"] == "significance"), {})
    size, body = search.get("size"), _proof(searches, is_significant)
    if size is not None and size <= max(_FRAGILE_SHARE * n, min(2, n // 10)):
        turn = "undo its significance" if is_significant else "make it significant"
        removing = f"removing {size:,} of the {n:,} rows would {turn}"
        # In a long table, a share that small overturns any t of 4 or 5.
        is_usual = size > 2 and size >= (search.get("usual_size") or math.inf) / 2
        if not (is_usual and p_value < _FAR_FROM_THE_LINE * alpha):
            is_near = _NEAR_THE_LINE[0] < p_value / alpha < _NEAR_THE_LINE[1]
            headline = f"The result is {'near the line' if is_near else 'fragile'}: {removing}."
            return _Verdict(
                "fragile",
                headline,
                f"Nothing marks {'that row' if size == 1 else 'those rows'} as faulty.",
                _DO_NOT_LEAN,
            )
        body = f"{words.capitalised(removing)}, much as in any sound data with this t statistic."
    for one in found:
        if one.kind == "groups" and one.numbers.get("changes_significance"):
            headline = f"The result is near the line: it turns on one cluster, {one.numbers['named']}."
            return _Verdict("fragile", headline, next_step=_DO_NOT_LEAN)
        if one.kind == "checks" and one.numbers.get("has_too_few_rows"):
            body = sentences(body, "There are too few rows to check the model.")
    cause = "no few rows" if size is None else "no odd rows"
    if is_significant:
        return _Verdict(
            "holds", f"The result holds: {cause} control it.", body, "Report it with its interval."
        )
    term = question.fit.design.coding.columns[question.fit.design.names[question.index]]
    if any(one.kind == "collinearity" and term in one.numbers for one in found):
        body = sentences(body, "But other terms carry much the same information, and that may hide one.")
    return _Verdict("holds", f"No effect is shown, and {cause} hide one.", body, "Report the interval.")


def _proof(searches: list[Mapping[str, Any]], is_significant: bool) -> str:
    """The strongest claim that was proved, which for robust errors is on the sign."""
    for search in searches:
        if (safe := search.get("at_least", 1) - 1) > 0:
            stays = "It stays significant" if is_significant else "It stays short of significance"
            stays = "It keeps its sign" if search["goal"] == "sign" else stays
            whichever = "row is" if safe == 1 else f"{safe:,} rows are"
            found = f", though a set of {search['size']:,} changes that" if "size" in search else ""
            return f"{stays} whichever {whichever} removed{found}."
    return ""
