"""Remedies for a model, each really fitted, and what the estimate becomes under them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from leverline import words
from leverline.arrays import Integers
from leverline.diagnostics.checks.form import POWERS, Form
from leverline.diagnostics.focus import Focus, Result, focus_of
from leverline.diagnostics.removal import Change, is_rescaled
from leverline.display import View
from leverline.errors import LeverlineError
from leverline.findings.baseline import powers_of, slope_weights
from leverline.findings.effect import reading
from leverline.findings.finding import Remedy, sentences
from leverline.findings.question import Question
from leverline.formula.syntax import Node
from leverline.formula.terms import Formula
from leverline.formula.tokens import quote_name
from leverline.models.catalogue import respecified
from leverline.models.protocol import Fitted
from leverline.order import largest, quantile

_MOST_STANDING = 5
_MOST_ROWS_KEPT = 20_000
_MOST_CELLS_FOR_AN_ALTERNATIVE = 200_000


@dataclass(frozen=True, eq=False)
class Tried:
    """`text` says in sentences what the result becomes. The `fit` is kept only if it is small."""

    remedy: Remedy
    text: str
    bends_focus: bool
    """Whether the coefficient's effect is now a curve, so that no one number stands for it."""
    coefficients: Mapping[str, float]
    dispersion: float
    fit: Fitted | None


def _try_form(question: Question, form: Form) -> Tried | None:
    """Logarithms take the place of their variables; powers are added after the other terms."""
    design = question.fit.design
    formula, names = design.formula, design.names
    logs = {
        names[at]: f"log({quote_name(formula.variables[names[at]].columns[0])})"
        for at, bend in form.bends
        if bend == "log"
    }
    powers = {f"I({names[at]}^{power})": (at, power) for at, bend in form.bends for power in POWERS[bend]}
    changed, used = _with_terms(formula, logs, list(powers)), list(logs.values())
    if formula.first_stage:
        # The power of an instrumented column is instrumented by the same power of the instruments.
        added = [
            own
            for name, (at, power) in powers.items()
            for own in (
                [f"I({term[0]}^{power})" for term in formula.instruments]
                if at in design.instrumented
                else [name]
            )
        ]
        changed = replace(changed, first_stage=_with_terms(formula.first_stage, logs, added))
    if form.logs_response:
        changed = replace(changed, response=Node("call", 0, 0, "log", children=(formula.response,)))
        used.insert(0, changed.response.label)
    steps = [f"{verb} {words.listing(own, 5)}" for verb, own in (("use", used), ("add", list(powers))) if own]
    label = words.capitalised((" and " if len(used) < 2 and len(powers) < 2 else ", and ").join(steps))
    how, name = words.listing([*used, *powers], 5), logs.get(question.focus.name)
    return attempt(question, label, how, name, formula=changed.expanded)


def _with_terms(formula: Formula, renamed: Mapping[str, str], added: list[str]) -> Formula:
    terms = [tuple(renamed.get(label, label) for label in term) for term in formula.terms]
    return replace(formula, terms=(*terms, *((label,) for label in added)))


def try_mending(question: Question) -> Tried | None:
    """The change of form that the checks ask for, if any."""
    found = question.diagnosis.explanation
    return None if found is None or found.form == Form() else _try_form(question, found.form)


def mended_fit(question: Question) -> Fitted:
    """The fit by which a row should be judged: the given one, unless a change of form mends it."""
    tried = try_mending(question) if question.diagnosis.trouble else None
    return tried.fit if tried and tried.fit else question.fit


def try_hc3(question: Question) -> Tried | None:
    if question.fit.inference.sandwich is not None:
        return None
    return attempt(question, "Use HC3 standard errors", "HC3 errors", errors="hc3")


def try_quasipoisson(question: Question) -> Tried | None:
    """An alternative to least squares that nothing urges, so it is fitted only where that is quick."""
    if question.fit.design.matrix.size > _MOST_CELLS_FOR_AN_ALTERNATIVE:
        return None
    label = "quasi-Poisson regression"
    return attempt(question, f"Use {label}", label, family="quasipoisson")


def attempt(
    question: Question, label: str, how: str, name: str | None = None, **changes: str
) -> Tried | None:
    """None if that model cannot be fitted to the same rows. `name` is the focus's new name, if any."""
    key = (label, *changes.items())
    if key not in question.attempts:
        question.attempts[key] = _attempt(question, label, how, name or question.focus.name, changes)
    tried: Tried | None = question.attempts[key]
    return tried


def _attempt(question: Question, label: str, how: str, name: str, changes: dict[str, str]) -> Tried | None:
    try:
        whole = respecified(question.fit, **changes)
        focus = focus_of(whole.design, name)
        result = _result(whole, focus)
    except LeverlineError:
        return None
    if whole.n != question.fit.n or focus.is_separated(whole):
        return None
    coefficients = dict(zip(whole.design.names, whole.coefficients.tolist(), strict=True))
    dispersion = whole.linear.rss / max(whole.df_residual, 1)
    kept = whole if whole.n <= _MOST_ROWS_KEPT else None
    fit, before, opening = _among_sound_rows(question, whole)
    del whole
    after = _result(fit, focus)
    if math.isnan(after.p_value) and not ("formula" in changes and fit.linear.is_exact):
        return None
    given = question.fit
    bends_focus = bool(powers_of(fit.design, focus.indices[0])) and not powers_of(
        given.design, question.index
    )
    is_comparable = _scale(fit) == _scale(given) and focus.name == question.focus.name and not bends_focus
    stands = is_comparable and _keeps_conclusion(before, after, question.alpha)
    remedy = Remedy(label, changes, focus.name, *result, keeps_conclusion=stands)
    if math.isclose(after.estimate, before.estimate, rel_tol=1e-6):
        told = f"the standard error {words.movement(before.std_error, after.std_error)}"
    else:
        remedy = replace(remedy, rows=_standing_out(question, fit, focus))
        if focus.is_term:
            told = f"{question.subject} has {question.p_value(after.p_value)}"
        else:
            told = _slopes(fit, focus) if bends_focus else _reads(fit, focus)
    turn = "" if bends_focus else _turn(question, before, after, is_comparable=is_comparable)
    text = sentences(f"{opening} {how}, {told}.", "The conclusion stays the same." if stands else turn)
    return Tried(remedy, text, bends_focus, coefficients, dispersion, kept)


def _among_sound_rows(question: Question, whole: Fitted) -> tuple[Fitted, Result, str]:
    """While a gross error swamps the fit, a remedy shows its effect only among the other rows.

    Gives the remedy's fit to the rows that count, the given model's result on them, and a sentence's opening.
    """
    swamping = question.diagnosis.swamping
    if swamping is not None and not math.isnan(swamping.sigma):
        rest, count = whole.try_without(swamping.indices), len(swamping.indices)
        if rest and rest.design.names == whole.design.names:
            rows = "row" if count == 1 else f"{count:,} rows"
            return rest, swamping.result, f"Without the {rows} in doubt, and with"
    return whole, _result(question.fit, question.focus), "With"


def _keeps_conclusion(before: Result, after: Result, alpha: float) -> bool:
    size = abs(after.estimate - before.estimate) / after.std_error if after.std_error > 0 else 0
    turns = (before.p_value < alpha) != (after.p_value < alpha)
    return not (turns or is_rescaled(before.std_error, after.std_error) or Change(size, turns).is_decisive)


def _turn(question: Question, before: Result, after: Result, *, is_comparable: bool) -> str:
    alpha, shown = question.alpha, question.p_value
    if after.p_value < alpha <= before.p_value:
        return f"It is then significant ({shown(after.p_value)})."
    if before.p_value < alpha <= after.p_value:
        return f"It is then no longer significant ({shown(after.p_value)})."
    if not (is_comparable and after.p_value < alpha):
        return ""
    is_reversed = before.estimate * after.estimate < 0
    return "It is then significant the other way." if is_reversed else "It is still significant."


def _scale(fit: Fitted) -> tuple[str, str]:
    return fit.design.formula.response.label, fit.model.link


def _result(fit: Fitted, focus: Focus) -> Result:
    return (
        Result(math.nan, math.nan, focus.test(fit).p_value) if focus.is_term else focus.result(fit.estimates)
    )


def _reads(fit: Fitted, focus: Focus) -> str:
    text = reading(fit, focus.indices[0], f"the coefficient of {focus.name}", is_brief=True)
    return text[0].lower() + text[1:]


def _slopes(fit: Fitted, focus: Focus) -> str:
    design, coefficients, (index,) = fit.design, fit.estimates.coefficients, focus.indices
    places = (slope_weights(design, index, quantile(design.matrix[:, index], own)) for own in (0.1, 0.5, 0.9))
    low, middle, high = (sum(coefficients[at] * weight for at, weight in own.items()) for own in places)
    # A curve that turns twice is steepest, or flattest, between its ends.
    between = "" if min(low, high) <= middle <= max(low, high) else f", {words.number(middle)} in the middle"
    return (
        f"the slope of {focus.name} is {words.number(low)} at its low values{between} "
        f"and {words.number(high)} at its high ones"
    )


def _standing_out(question: Question, fit: Fitted, focus: Focus) -> Integers:
    """The culprits, which were judged under the mended model, and any row that alone moves it by an error."""
    culprits = question.diagnosis.culprits
    if culprits is not None:
        return question.fit.design.row[culprits.indices]
    shifts = focus.shifts(fit) / math.sqrt(len(focus.indices))
    leading = largest(shifts, _MOST_STANDING)
    # Overdispersed counts move a fit further than the family's own errors allow for.
    scatter = max(fit.linear.sigma, math.sqrt(fit.linear.rss / max(fit.df_residual, 1)))
    return fit.design.row[leading[shifts[leading] > scatter]]


def what_remains(question: Question, tried: Tried) -> str:
    """Culprits have a finding of their own, and are not named twice."""
    rows = tried.remedy.rows
    if not len(rows):
        return "No row then moves it by a standard error."
    if question.diagnosis.culprits is not None:
        return f"{words.count(len(rows), 'row still stands', 'rows still stand')} out."
    verb = "moves" if len(rows) == 1 else "move"
    return f"Then only {question.naming(np.sort(rows))} {verb} it by a standard error."


def comparison(question: Question, tried: Sequence[Tried]) -> View | None:
    """The result as it is, and under each remedy that leaves it one coefficient."""
    focus, remedies = question.focus, [one.remedy for one in tried if not one.bends_focus]
    if not remedies or focus.is_term or question.diagnosis.swamping is not None:
        return None
    rows = [[f"{focus.name}, as fitted", *question.estimate_cells(*_result(question.fit, focus))]]
    for one in remedies:
        how = "new model" if "formula" in one.changes else one.changes.get("family", "new errors")
        rows.append(
            [f"{one.coefficient}, {how}", *question.estimate_cells(one.estimate, one.std_error, one.p_value)]
        )
    return View("", ["", "estimate", "std. error", "p"], rows)


def advice(question: Question, label: str) -> str:
    """A remedy as a next step. Rows that are named stand out even then, so they need not wait for it."""
    return f"{label}." if len(question.diagnosis.named) else f"{label}, before judging any row."
