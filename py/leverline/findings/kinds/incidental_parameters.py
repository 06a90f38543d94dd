"""A yes/no model with a coefficient for every few rows, which biases the others (Neyman and Scott 1948)."""

from collections.abc import Iterator

from leverline.findings.finding import Finding
from leverline.findings.question import Question

# With T rows a level, a logit's slopes come out too large by about 1/(T - 1).
_FEWEST_LEVELS, _FEW_TRIALS = 15, 10


def find(question: Question) -> Iterator[Finding]:
    fit, design = question.fit, question.fit.design
    levels = {label: len(own) for label, own in design.coding.levels.items() if label in design.terms}
    if fit.model.family != "binomial" or not levels:
        return
    label = max(levels, key=levels.__getitem__)
    each = max(fit.n, 0.0 if design.weights is None else float(design.weights.sum())) / levels[label]
    if levels[label] >= _FEWEST_LEVELS and each <= _FEW_TRIALS:
        column = design.formula.variables[label].columns[0]
        yield Finding(
            "incidental_parameters",
            f"Each of the {levels[label]:,} levels of {label} has only about {each:.0f} observations.",
            "In a model of a yes or a no, that pushes the other estimates away from 0.",
            f"Use a conditional logit, or least squares with | {column} and clustered errors.",
            needs_attention=True,
            numbers={"term": label, "levels": levels[label], "per_level": each},
        )
