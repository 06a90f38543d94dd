"""Which checks of the model were passed, and which do not apply to it."""

from collections.abc import Iterator

from leverline import words
from leverline.diagnostics.model_checks import response_kind
from leverline.diagnostics.terms import roles_in
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question


def find(question: Question) -> Iterator[Finding]:
    fit, found = question.fit, question.diagnosis.explanation
    if fit.linear.is_exact or question.diagnosis.is_separated or (found and found.cause):
        return
    design, is_linear = fit.design, fit.model.family == "gaussian"
    is_yes_no = response_kind(design.response) == "yes_no"
    if found is None:
        applies = not (is_linear and is_yes_no)
        yield Finding(
            "checks",
            "The model was not checked for a curve, skew or unequal variance.",
            "There are too few rows." if applies else "They do not apply to a yes/no response.",
            numbers={"has_too_few_rows": applies},
        )
        return
    passed = ["curve"] if found.checked_for_curves else []
    if is_linear:
        passed += ["skew", "unequal variance"]
    elif fit.linear.dispersion is not None and not is_yes_no:
        passed.append("overdispersion")
    unchecked = [
        label for at, label in roles_in(design).numbers.items() if at not in found.checked_for_curves
    ]
    told = [
        f"{words.listing(unchecked, 4)} {'were' if unchecked[1:] else 'was'} not checked for a curve."
        if unchecked
        else "",
        "" if is_linear else "Skew and unequal variance do not apply: the family sets both.",
        "The errors have longer tails than normal ones do."
        if is_linear and found.apart.has_long_tails
        else "",
        "No check can show that an instrument is valid." if design.instruments else "",
    ]
    faults = " or ".join(filter(None, [", ".join(passed[:-1]), *passed[-1:]]))
    yield Finding(
        "checks",
        f"No {faults} is large enough to matter." if passed else "No check of the model's form applies.",
        sentences(*told),
        numbers={"passed": passed, "unchecked": unchecked},
        figure=Picture("residuals") if is_linear else None,
    )
