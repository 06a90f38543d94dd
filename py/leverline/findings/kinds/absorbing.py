"""A category of many levels that is only a control, and so can be absorbed."""

from collections.abc import Iterator

from leverline import words
from leverline.findings.finding import Finding
from leverline.findings.question import Question
from leverline.findings.remedies import attempt
from leverline.formula.absorbing import absorbing

_MANY_LEVELS = 40


def find(question: Question) -> Iterator[Finding]:
    design = question.fit.design
    levels, asked = design.coding.levels, design.coding.columns[design.names[question.index]]
    if not question.asked.is_least_squares or asked not in design.terms:
        return
    if not (found := absorbing(design, _MANY_LEVELS, kept=asked)):
        return
    label, changed, factors = found[0], found[1].expanded, words.listing(found[1].factor_names)
    tried = attempt(question, f"Absorb {factors}", f"{factors} absorbed", formula=changed)
    yield Finding(
        "absorbing",
        f"{label} has {len(levels[label]):,} levels, which can be absorbed.",
        f"{changed} gives the same slopes, faster and without a coefficient for each level.",
        numbers={"term": label, "levels": len(levels[label])},
        remedies=(tried.remedy,) if tried else (),
    )
