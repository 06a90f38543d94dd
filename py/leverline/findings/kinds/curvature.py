"""A predictor whose effect is no straight line."""

from collections.abc import Iterator

from leverline import words
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import Tried, advice, comparison, try_mending, what_remains

_NEAR_ONE = 0.15


def find(question: Question) -> Iterator[Finding]:
    found, design = question.diagnosis.explanation, question.fit.design
    if found is None or found.cause != "curvature":
        return
    names = [design.names[curve.column] for curve in found.curves]
    curve, tried = found.curves[0], try_mending(question)
    is_trouble = question.diagnosis.trouble == "curvature"
    is_linear = question.fit.model.family == "gaussian"
    share = (
        f"A curve would explain {min(curve.share, 0.99):.0%} of the scatter that the straight line leaves."
    )
    told = [share] if is_linear else []
    scale = design.response_name if is_linear else f"The {question.fit.model.link} of {design.response_name}"
    if names[1:]:
        told.append(f"It also bends with {words.listing(names[1:])}.")
    if tried:
        told += [tried.text, what_remains(question, tried) if is_trouble else ""]
        if question.fit.model.link == "log" and design.offset is None:
            told += _exposures(question, tried)
    node = design.formula.variables[names[0]]
    remedy = tried.remedy.label if tried else f"Let the effect of {names[0]} bend"
    yield Finding(
        "curvature",
        f"{scale} follows a curve in {names[0]}, not a straight line.",
        sentences(*told),
        advice(question, remedy) if is_trouble else "",
        needs_attention=is_trouble,
        numbers={"predictor": names[0], "predictors": names, "share": curve.share, "p_value": curve.p_value},
        table=comparison(question, [tried]) if tried else None,
        remedies=(tried.remedy,) if tried else (),
        figure=Picture(
            "residuals",
            column=node.columns[0] if len(node.columns) == 1 and not found.form.logs_response else None,
        ),
    )


def _exposures(question: Question, tried: Tried) -> list[str]:
    """A count whose log rises one for one with a new logarithm is in proportion to that column."""
    return [
        f"{name} has a slope of {words.number(slope)}, so it may be the exposure: offset({name}) gives rates."
        for name, slope in tried.coefficients.items()
        if name.startswith("log(") and name not in question.fit.design.names and abs(slope - 1) < _NEAR_ONE
    ]
