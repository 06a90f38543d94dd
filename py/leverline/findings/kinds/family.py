"""Least squares on a yes/no response or a count, beside the family that is made for it."""

from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.diagnostics.model_checks import response_kind
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import attempt, try_hc3, try_quasipoisson


def find(question: Question) -> Iterator[Finding]:
    fit, name = question.fit, question.fit.design.response_name
    if (
        fit.model.family != "gaussian"
        or not fit.design.terms
        or (kind := response_kind(fit.design.response)) == "other"
    ):
        return
    if kind == "count" and (found := question.diagnosis.explanation) and found.cause == "skew":
        return  # That finding offers the same remedy.
    if kind == "yes_no":
        tried = attempt(question, "Use logistic regression", "logistic regression", family="binomial")
        headline, beyond = (
            f"{name} is a yes or a no, which least squares does not allow for.",
            "outside 0 to 1",
        )
        impossible = int(np.count_nonzero((fit.fitted < -1e-9) | (fit.fitted > 1 + 1e-9)))
    else:
        tried = try_quasipoisson(question)
        headline, beyond = f"{name} looks like a count, for which there is a better model.", "below 0"
        impossible = int(np.count_nonzero(fit.fitted < -1e-9))
    # With robust errors, a linear model of a probability is a choice that many fields make on purpose.
    robust = try_hc3(question) if kind == "yes_no" else None
    if not (remedies := [one for one in (tried, robust) if one]):
        return
    told = f"The fit is {beyond} for {words.count(impossible, 'row')}." if impossible else ""
    alternative = (
        " For a difference in probability, keep this model and use HC3 errors." if tried and robust else ""
    )
    yield Finding(
        "family",
        headline,
        sentences(told, remedies[0].text),
        f"{remedies[0].remedy.label}.{alternative}" if robust else "",
        needs_attention=robust is not None,
        numbers={"response": kind, "impossible": impossible},
        remedies=tuple(one.remedy for one in remedies),
        figure=Picture("residuals"),
    )
