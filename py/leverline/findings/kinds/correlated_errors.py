"""A panel whose errors are not clustered, though that would widen them."""

from collections.abc import Iterator

from leverline import words
from leverline.findings.finding import Finding, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import advice, attempt, comparison


def find(question: Question) -> Iterator[Finding]:
    fit, unit = question.fit, question.diagnosis.needs_clusters_by
    if unit is None:
        return
    changes = {"cluster": unit} | ({} if fit.inference.sandwich is None else {"errors": "classical"})
    if tried := attempt(question, f"Cluster the errors by {unit}", "clustered errors", **changes):
        ratio = tried.remedy.std_error / float(fit.estimates.std_errors[question.index])
        yield Finding(
            "correlated_errors",
            f"Clustering by {unit} makes the standard error {words.number(ratio, 2)} times as large.",
            sentences(f"Rows of the same {unit} tend to miss together, even with fixed effects.", tried.text),
            advice(question, tried.remedy.label),
            needs_attention=True,
            numbers={"by": unit, "ratio": ratio},
            table=comparison(question, [tried]),
            remedies=(tried.remedy,),
        )
