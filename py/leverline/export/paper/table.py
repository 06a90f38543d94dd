"""The estimates as recorded and after the decisions, laid out as a journal would print them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leverline import words
from leverline.analysis.outcome import AnalysisOutcome
from leverline.display import printable
from leverline.export.paper.phrases import decisions_in_brief, errors_in_words, model_in_words, ratios
from leverline.formula.design import Design
from leverline.models.protocol import Fitted

# A category with more coefficients than this is a control, and gets one line.
_MOST_LEVELS = 12
_NONE = "–"


@dataclass(frozen=True)
class PaperTable:
    """Each of `models` heads two columns. `facts` come below the `estimates`, with a cell for each model."""

    caption: str
    models: Sequence[str]
    header: Sequence[str]
    estimates: Sequence[Sequence[str]]
    facts: Sequence[Sequence[str]]
    note: str


def paper_table(outcome: AnalysisOutcome) -> PaperTable:
    after = outcome.after
    before = outcome.before if outcome.changes_data else None
    fits = [before, after] if before else [after]
    final = "After decisions" if outcome.changes_data else "As recorded"
    asked = outcome.coefficient_in(after)
    terms = {name: (fit.design, fit.design.coding.columns[name]) for fit in fits for name in fit.design.names}
    controls = {term for design, term in terms.values() if _is_control(design, term)}
    shown = [name for name, (_, term) in terms.items() if term not in controls or name == asked]
    measure = f"{words.capitalised(after.model.ratio)} (95% CI)" if after.model.ratio else "Estimate (SE)"
    comparison = ", on the data as recorded and after the decisions" if before else ""
    estimates = (
        [_label(name, terms[name][0]), *(cell for fit in fits for cell in _cells(fit, name))]
        for name in shown
    )
    facts = zip(*(_facts(fit, sorted(controls)) for fit in fits), strict=False)
    return PaperTable(
        caption=printable(f"Estimates for {after.design.response_name} by {after.model.label}{comparison}."),
        models=["As recorded", final] if before else [final],
        header=["Term", *[measure, "p"] * len(fits)],
        estimates=[list(map(printable, row)) for row in estimates],
        facts=[[printable(pairs[-1][0]), *(value for _, value in pairs)] for pairs in facts],
        note=printable(" ".join(filter(None, _notes(outcome, controls)))),
    )


def _is_control(design: Design, term: str) -> bool:
    return len(design.terms.get(term, ())) > _MOST_LEVELS


def _label(name: str, design: Design) -> str:
    """'age × region: west' for age:regionwest. Other contrasts, and a curve's parts, keep their names."""
    coding, parts = design.coding, []
    for label, index in coding.parts.get(name, {}).items():
        if index is not None and (label not in coding.levels or coding.is_sum(label)):
            return name
        parts.append(_variable(label, design) + ("" if index is None else f": {coding.levels[label][index]}"))
    return " × ".join(parts) or "Intercept"


def _variable(label: str, design: Design) -> str:
    """A column's own name, without backquotes or C()."""
    node = design.formula.variables.get(label)
    node = node.children[0] if node and node.is_category else node
    return node.text if node and node.kind == "column" else label


def _cells(fit: Fitted, name: str) -> tuple[str, str]:
    if name not in fit.design.names:
        return _NONE, ""
    index, estimates = fit.design.names.index(name), fit.estimates
    value, error = float(estimates.coefficients[index]), float(estimates.std_errors[index])
    if math.isnan(value):
        return _NONE, ""
    if math.isnan(p_value := estimates.p_value(index)):
        return (words.ratio(value) if fit.model.ratio else words.number(value)), _NONE
    if fit.model.ratio:
        low, high = (float(ends[index]) for ends in estimates.intervals())
        estimate = "{} ({} to {})".format(*ratios(value, low, high))
    else:
        estimate = f"{_to_the_digits_of(value, error)} ({words.number(error)})"
    return estimate, _p_cell(p_value)


def _to_the_digits_of(value: float, error: float) -> str:
    """An estimate ends at the same decimal place as its standard error."""
    place = math.floor(math.log10(float(f"{error:.2e}"))) - 2
    if not -7 < place < 7:
        return words.number(value, 4)
    return f"{round(value, max(-place, 0)) + 0:,.{max(-place, 0)}f}".replace("-", words.MINUS)


def _p_cell(value: float) -> str:
    if value < 0.001:
        return "< 0.001"
    return f"{value:.4f}" if f"{value:.3f}" == "0.050" else f"{value:.3f}"


def _facts(fit: Fitted, controls: list[str]) -> Iterator[tuple[str, str]]:
    design = fit.design
    for term in controls:
        yield f"{_variable(term, design)} (coefficients)", f"{len(design.terms.get(term, ())):,}"
    for factor in design.absorbed:
        yield f"Fixed effects of {factor.name} (levels)", f"{factor.count:,}"
    yield "Observations", f"{fit.n:,}"
    for groups in design.clusters:
        yield f"Clusters by {groups.name}", f"{groups.count:,}"
    for stage in fit.first_stages:
        yield f"First-stage F for {stage.name}", words.number(stage.test.statistic)


def _notes(outcome: AnalysisOutcome, controls: set[str]) -> Iterator[str]:
    fit, analysis = outcome.after, outcome.analysis
    yield f"The model is {fit.design.formula.expanded}, fitted {model_in_words(outcome)}."
    yield errors_in_words(fit)
    references = [
        f"{level} for {_variable(label, fit.design)}"
        for label, level in fit.design.coding.references.items()
        if label not in controls
    ]
    yield f"The reference level is {words.listing(references, len(references))}." if references else ""
    yield f"Only rows where {analysis.filter} are used." if analysis.filter else ""
    if outcome.changes_data:
        yield f"Decisions: {decisions_in_brief(outcome)}."
        yield from (
            outcome.both_ways.notes if outcome.both_ways else ["The data cannot be fitted as recorded."]
        )
    # The model's words have named the event.
    yield from fit.notes[bool(fit.design.event) :]
