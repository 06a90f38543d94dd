"""Scatter that grows or shrinks along the fit, or along one predictor."""

from collections.abc import Iterator

from leverline import words
from leverline.diagnostics.checks.spread import is_unequal
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import comparison, try_hc3, try_mending, what_remains


def find(question: Question) -> Iterator[Finding]:
    found, design = question.diagnosis.explanation, question.fit.design
    if found is None or not is_unequal(spread := found.spread):
        return
    is_logged = found.form.logs_response
    if question.diagnosis.needs_clusters_by and not is_logged:
        return  # Clustered errors allow for it too.
    if found.cause == "skew" or (is_logged and found.cause != "unequal_variance"):
        return
    driver = design.names[spread.column] if spread.column is not None else None
    along = f"{'with' if spread.fold is None else 'toward both ends of'} {driver or 'the fit'}"
    verb = "grows" if spread.ratio > 1 else "shrinks"
    logged, robust = try_mending(question) if is_logged else None, try_hc3(question)
    tried = [one for one in (logged, robust) if one]
    ratio = words.number(max(spread.ratio, 1 / spread.ratio), 2)
    told = [f"It is about {ratio} times as wide in one part of the data as in another."]
    if robust:
        told += ["Classical standard errors do not allow for that.", robust.text]
    else:
        told.append(f"The {question.fit.model.covariance.adjective} standard errors allow for that.")
    if logged:
        told += [logged.text, what_remains(question, logged)]
    node = design.formula.variables.get(driver or "")
    yield Finding(
        "unequal_variance",
        f"The scatter of {design.response_name} {verb} {along}.",
        sentences(*told),
        f"{tried[0].remedy.label}. Rows in the wide part are no outliers." if robust else "",
        needs_attention=robust is not None,
        numbers={"predictor": driver, "ratio": spread.ratio, "p_value": spread.p_value},
        table=comparison(question, tried),
        remedies=tuple(one.remedy for one in tried),
        figure=Picture("residuals", column=node.text if node and node.kind == "column" else None),
    )
