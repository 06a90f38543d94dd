"""With clustered errors: the cluster that moves the result most when it is left out whole."""

from collections.abc import Iterator

from leverline import words
from leverline.diagnostics.culprits import Cluster
from leverline.findings.finding import Finding, Picture, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import attempt

_FEW_CLUSTERS = 20
_NAME_LETTERS = 40


def find(question: Question) -> Iterator[Finding]:
    for cluster in question.diagnosis.clusters:
        yield _furthest(question, cluster)


def _furthest(question: Question, cluster: Cluster) -> Finding:
    fit, groups, code, removal = question.fit, cluster.groups, cluster.code, cluster.removal
    consequence = question.without(removal.indices, alone=True)
    named = words.cut_to(groups.levels[code], _NAME_LETTERS)
    named = named if named.casefold().startswith(groups.name.casefold()) else f"{groups.name} {named}"
    # A cluster that only holds the rows already named, and moves the result as they do, is no second story.
    is_told = _holds_the_named_rows(question, cluster)
    decides = cluster.decides and not is_told
    is_few = groups.count < _FEW_CLUSTERS and fit.model.covariance.name != "jackknife"
    tried = None
    if (decides or is_few) and fit.model.covariance.name != "jackknife":
        tried = attempt(question, "Use the cluster jackknife", "the cluster jackknife", errors="jackknife")
    rows = fit.design.row[removal.indices]
    return Finding(
        "groups",
        f"One of the {groups.count:,} clusters, {named}, decides this result."
        if decides
        else f"Of the {groups.count:,} clusters, {named} moves this result most.",
        sentences(
            "It holds rows that are named above." if is_told else f"Without it, {consequence.text}",
            "With so few clusters, clustered errors tend to be too small." if is_few else "",
            tried.text if tried else "",
        ),
        "Find out what is special about it, and report the fit both ways." if decides else "",
        needs_attention=decides,
        rows=rows,
        numbers={"by": groups.name, "group": groups.levels[code], "named": named, **consequence.numbers},
        table=consequence.table,
        remedies=(tried.remedy,) if tried else (),
        figure=Picture(
            "groups",
            fit.design.names[question.index],
            groups.name if groups.name in fit.design.table else None,
            rows,
        ),
    )


def _holds_the_named_rows(question: Question, cluster: Cluster) -> bool:
    diagnosis, index = question.diagnosis, question.index
    inside = diagnosis.named[cluster.groups.codes[diagnosis.named] == cluster.code]
    if not 0 < len(inside) <= len(cluster.removal.indices) / 2:
        return False
    by_rows, by_cluster = (one.effects.change[index] for one in (diagnosis.without(inside), cluster.removal))
    return bool(abs(by_cluster - by_rows) < abs(by_cluster) / 4)
