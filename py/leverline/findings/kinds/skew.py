"""A response with one long tail, whose far rows belong to it."""

from collections.abc import Iterator

import numpy as np

from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import (
    advice,
    comparison,
    try_hc3,
    try_mending,
    try_quasipoisson,
    what_remains,
)


def find(question: Question) -> Iterator[Finding]:
    fit, found, name = question.fit, question.diagnosis.explanation, question.fit.design.response_name
    if found is None or found.cause != "skew":
        return
    logged = try_mending(question) if found.form.logs_response else None
    tried = [one for one in (logged, None if logged else try_hc3(question)) if one]
    values = fit.design.response
    is_open = bool(tried)
    suits_ratios = (
        not logged
        and values.min() == 0
        and found.shape.skewness > 0
        and not (fit.design.absorbed or fit.design.instruments)
    )
    ratios = try_quasipoisson(question) if suits_ratios else None
    tried += [ratios] if ratios else []
    side = "low" if found.shape.skewness < 0 and not logged else "high"
    way = "below" if side == "low" else "above"
    told = [f"The rows furthest {way} the fit are that tail, and no reason to remove any."]
    if (zeros := int(np.count_nonzero(values == 0))) > len(values) / 10:
        told.append(f"{name} is 0 in {zeros:,} rows, so it has no logarithm.")
    if logged:
        told += [logged.text, what_remains(question, logged)]
        next_step = advice(question, logged.remedy.label)
    else:
        told += [
            "The estimate still describes the mean, which that tail sways.",
            *(one.text for one in tried),
        ]
        next_step = f"Keep the rows{', and use HC3 standard errors' if is_open else ''}."
        if suits_ratios and not ratios:
            next_step += " For effects in per cent, try the quasi-Poisson family."
    yield Finding(
        "skew",
        f"{name} is skewed, with a long tail of {side} values.",
        sentences(*told),
        next_step,
        needs_attention=is_open,
        numbers={"skewness": found.shape.skewness, "z": found.shape.skew_z},
        table=comparison(question, tried),
        remedies=tuple(one.remedy for one in tried),
        figure=Picture("qq"),
    )
