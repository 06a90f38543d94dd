"""Columns that others determine, wholly or nearly."""

from collections.abc import Iterator

from leverline import words
from leverline.diagnostics.collinearity import variance_inflation
from leverline.display import View
from leverline.findings.finding import Finding
from leverline.findings.question import Question

_HIGH_INFLATION = 10


def find(question: Question) -> Iterator[Finding]:
    design = question.fit.design
    if notes := design.aliased_notes:
        yield Finding(
            "dropped",
            notes[0],
            " ".join(notes[1:]),
            "Check that the terms that are left mean what you intend.",
            needs_attention=True,
            is_aside=bool(design.terms),
            numbers={"columns": [lost.name for lost in design.aliased]},
        )
    if not design.has_intercept or len(design.terms) < 2:
        return
    table = variance_inflation(question.fit.linear, design.terms)
    high = sorted(
        (own for own in table if own.adjusted_squared > _HIGH_INFLATION),
        key=lambda own: -own.adjusted_squared,
    )
    if high:
        measure = "VIF" if all(own.df == 1 for own in high) else "GVIF^(1/df)"
        yield Finding(
            "collinearity",
            f"Other terms carry much the same information as {words.listing([own.term for own in high], 4)}.",
            "That widens the standard errors, but does not bias the coefficients.",
            numbers={own.term: own.adjusted_squared for own in high},
            table=View(
                "", ["", measure], [[own.term, words.number(own.adjusted_squared)] for own in high[:6]]
            ),
        )
