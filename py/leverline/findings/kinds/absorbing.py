"""A category of many levels that is only a control, and so can be absorbed."""

from collections.abc import Iterator
from dataclasses import replace

from leverline.findings.finding import Finding
from leverline.findings.question import Question
from leverline.findings.remedies import attempt

_MANY_LEVELS = 40


def find(question: Question) -> Iterator[Finding]:
    design = question.fit.design
    formula, levels = design.formula, design.coding.levels
    crossed = {label for term in formula.terms if len(term) > 1 for label in term}
    asked = design.coding.columns[design.names[question.index]]
    many = [
        label for label in levels if len(levels[label]) >= _MANY_LEVELS and label not in (*crossed, asked)
    ]
    if not many or not question.asked.is_least_squares or asked not in design.terms:
        return
    label = max(many, key=lambda own: len(levels[own]))
    node = formula.variables[label]
    factor = node.children[0] if node.is_category else node
    terms = tuple(term for term in formula.terms if term != (label,))
    changed = replace(formula, terms=terms, absorbed=((factor,),)).expanded
    tried = attempt(question, f"Absorb {factor.label}", f"{factor.label} absorbed", formula=changed)
    yield Finding(
        "absorbing",
        f"{label} has {len(levels[label]):,} levels, which can be absorbed.",
        f"{changed} gives the same slopes, faster and without a coefficient for each level.",
        numbers={"term": label, "levels": len(levels[label])},
        remedies=(tried.remedy,) if tried else (),
    )
