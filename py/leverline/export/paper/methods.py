"""A methods paragraph: what was fitted, checked and decided, and what the decisions changed."""

import math
from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.analysis.document import Decision
from leverline.analysis.outcome import AnalysisOutcome
from leverline.diagnostics.comparison import BothWays, response_filter_note
from leverline.diagnostics.effects import ALPHA
from leverline.display import printable
from leverline.export.paper.phrases import decisions_in_brief, errors_in_words, model_in_words, ratios
from leverline.export.review import Review
from leverline.findings.baseline import baseline_of
from leverline.findings.finding import Finding
from leverline.models.protocol import Fitted
from leverline.version import __version__

_MOST_DECISIONS = 6
_FAULTS = {"curve": "curvature"}
_LEFT_OUT = {
    "missing": "a missing value",
    "unreadable": "an unreadable value",
    "undefined": "an undefined transform",
    "zero_weight": "a weight of 0",
    "singleton": "no other observation in the same level of a fixed effect",
}
# {rows} is the number of rows concerned, and the other fields are the finding's numbers.
_CONCERNS = {
    "reading": "cells that could be read in another way",
    "placeholders": "values that may be codes for missing data",
    "duplicates": "exact duplicates",
    "separation": "separation",
    "incidental_parameters": "too few observations for each level of {term}",
    "family": "a response that least squares does not suit",
    "weak_instrument": "a weak or fragile instrument for {instrumented}",
    "overdispersion": "overdispersion",
    "curvature": "curvature in {predictor}",
    "skew": "skewed residuals",
    "unequal_variance": "unequal residual variance",
    "correlated_errors": "errors that are correlated within {by}",
    "leading_row": "{rows} with a large influence",
    "short_list": "{rows} with a large influence",
    "masking": "{rows} with a large joint influence",
    "leverage": "{rows} with high leverage",
    "outliers": "{rows} far from the fit",
    "sole_rows": "{rows} on which a coefficient rests entirely",
    "groups": "an influential cluster ({named})",
    "dropped": "collinear columns, which were dropped",
}


def methods_paragraph(review: Review) -> str:
    outcome = review.outcome
    final = _flagged("In the final model, the" if outcome.changes_data else "The", review.concerns)
    story = [*_decisions(outcome), *_effect(outcome)]
    if outcome.changes_data:
        story = [_flagged("In the data as recorded, the", review.earlier_concerns), *story, final]
    else:
        story = [final, *story]
    sentences = [
        *_model(outcome),
        _checks(outcome.after, review.of_kind("checks")),
        *story,
        *_what_remains(review),
    ]
    return printable(" ".join(filter(None, sentences)))


def _model(outcome: AnalysisOutcome) -> Iterator[str]:
    fit, ledger = outcome.after, outcome.ledger
    share = f"all {ledger.read:,}" if ledger.used == ledger.read else f"{ledger.used:,} of {ledger.read:,}"
    yield f"We fitted {fit.design.formula.expanded} {model_in_words(outcome)}, using {share} observations."
    yield errors_in_words(fit)
    for stage in fit.first_stages:
        yield f"The first-stage F for {stage.name} was {words.number(stage.test.statistic)}."
    counts = {entry.kind: entry.count for entry in ledger.left_out}
    if rule := outcome.analysis.filter:
        yield f"We used only those where {rule}, which left out {counts.get('filtered', 0):,}."
    if causes := [f"{counts[kind]:,} had {cause}" for kind, cause in _LEFT_OUT.items() if kind in counts]:
        yield f"Among the observations that could not be used, {words.listing(causes)}."


def _checks(fit: Fitted, passed: list[Finding]) -> str:
    groups = " and each cluster" if fit.design.clusters else ""
    faults = [_FAULTS.get(fault, fault) for one in passed for fault in one.numbers.get("passed", ())]
    return (
        f"With Leverline {__version__} we screened each observation{groups} for its effect on the estimates, "
        "using leverage, Cook's distance and refits without the most influential, and examined the residuals"
        f"{f' for {words.listing(faults)}' if faults else ''}."
    )


def _flagged(opening: str, concerns: list[Finding] | None) -> str:
    if concerns is None:
        return ""
    named = list(dict.fromkeys(_concern(one) for one in concerns if one.kind in _CONCERNS))
    return f"{opening} checks flagged {words.listing(named, len(named)) or 'nothing'}."


def _concern(finding: Finding) -> str:
    rows = words.count(len(finding.rows), "observation")
    return _CONCERNS[finding.kind].format_map({**finding.numbers, "rows": rows})


def _decisions(outcome: AnalysisOutcome) -> Iterator[str]:
    """Only what is in force is told: a decision that was wholly overridden left no trace in the results."""
    decided = outcome.decided
    alike: dict[tuple[object, ...], list[int]] = {}
    for index, (one, count) in enumerate(zip(decided.decisions, decided.in_force(), strict=True)):
        if count:
            alike.setdefault((one.action, one.rule, one.column, one.value, one.reason), []).append(index)
    if len(alike) > _MOST_DECISIONS:
        kept = int(np.count_nonzero(decided.rows_with("keep")))
        totals = [
            decisions_in_brief(outcome),
            f"{words.count(kept, 'row')} examined and kept" if kept else "",
        ]
        yield f"Our decisions left {'; '.join(filter(None, totals))}. The report lists each with its reason."
    else:
        for indices in alike.values():
            layers = np.array([decided.standing, *decided.edits.values()])
            positions = np.flatnonzero(np.isin(layers, indices).any(axis=0))
            yield _decision(outcome, decided.decisions[indices[0]], positions.tolist())
    if not outcome.changes_data:
        yield "No observation was changed or excluded as a result."
    rules = [outcome.analysis.filter, *(one.rule for one in decided.decisions if one.action != "keep")]
    if any(rule and response_filter_note(outcome.after.design, rule) for rule in rules):
        yield "Some observations were chosen by their response, which can bias the estimates."
    if waiting := len(outcome.analysis.unplaced):
        yield f"{words.count(waiting, 'decision')} on an earlier version of the data could not be applied."


def _decision(outcome: AnalysisOutcome, decision: Decision, positions: list[int]) -> str:
    is_one = len(positions) == 1
    who = words.count(len(positions), "observation") + (f" where {decision.rule}" if decision.rule else "")
    was = outcome.table[decision.column].text(positions[0]) if decision.column and is_one else ""
    text = {
        "keep": f"We examined and kept {who}",
        "correct": f"We corrected {decision.column}{was and f' from {was}'} to {decision.value} in {who}",
        "missing": f"We treated {decision.column} as missing in {who}",
        "exclude": f"We excluded {who} as {'an error' if is_one else 'errors'}",
        "set_aside": f"We set aside {who} as belonging to another population",
    }[decision.action]
    return f"{text} ({decision.reason.rstrip('.')})." if decision.reason else f"{text}."


def _effect(outcome: AnalysisOutcome) -> Iterator[str]:
    after, before, both = outcome.after, outcome.before, outcome.both_ways
    name = outcome.coefficient_in(after)
    subject = _subject(after, name)
    if tests := outcome.term_tests:
        recorded, final = (
            f"F = {words.number(own.statistic)}, {words.p_value(own.p_value)}" for own in tests
        )
        term = f"the joint test of {outcome.question_in(after)} gave {final}"
        if outcome.changes_data:
            yield f"With these decisions, {term}; on the data as recorded it gave {recorded}."
        else:
            yield f"{words.capitalised(term)}."
    elif not outcome.changes_data:
        yield f"{words.capitalised(subject)} was {_estimate(after, name)}."
    elif (
        before is None
        or both is None
        or name not in both.names
        or name in after.design.lost_since(before.design)
    ):
        yield f"With these decisions, {subject} was {_estimate(after, name)}."
        yield "The data as recorded give no estimate to compare it with."
    else:
        yield (
            f"With these decisions, {subject} was {_estimate(after, name)}; "
            f"on the data as recorded it was {_estimate(before, name)}."
        )
        yield _conclusions(both, name, before.design.coding.intercept)


def _subject(fit: Fitted, name: str) -> str:
    ratio = fit.model.ratio
    if fit.design.has_intercept and name == fit.design.names[0]:
        return f"the baseline {ratio.removesuffix(' ratio')}" if ratio else "the intercept"
    subject = f"the {ratio} for {name}" if ratio else f"the coefficient of {name}"
    baseline = baseline_of(fit.design, fit.design.names.index(name))
    return f"{subject}, {baseline.where}," if baseline else subject


def _conclusions(both: BothWays, asked: str, intercept: str) -> str:
    """The sign of another coefficient that is significant neither way is only noise."""
    effects, names = both.effects, np.array(both.names)
    is_told = (names != intercept) | (names == asked)
    has_sign = (names == asked) | (np.fmin(effects.p_value, effects.p_value_without) < ALPHA)
    level = f"significance at the {ALPHA:.0%} level"
    changes = {"sign": effects.changes_sign & has_sign, level: effects.changes_significance}
    told = [
        f"the {what} of {words.listing(changed, 4)}"
        for what, is_changed in changes.items()
        if (changed := names[is_changed & is_told].tolist())
    ]
    if told:
        return f"The decisions changed {', and '.join(told)}."
    if np.isnan(effects.p_value + effects.p_value_without)[names == asked].any():
        return ""
    return f"Its sign stayed the same, and no predictor gained or lost {level}."


def _estimate(fit: Fitted, name: str) -> str:
    index, estimates = fit.design.names.index(name), fit.estimates
    spell = words.ratio if fit.model.ratio else words.number
    value, p_value = float(estimates.coefficients[index]), estimates.p_value(index)
    if math.isnan(p_value):
        return "not estimable" if math.isnan(value) else f"{spell(value)}, with no standard error"
    numbers = [value, *(float(ends[index]) for ends in estimates.intervals())]
    estimate, low, high = ratios(*numbers) if fit.model.ratio else map(words.number, numbers)
    return f"{estimate} (95% CI {low} to {high}, {words.p_value(p_value)})"


def _what_remains(review: Review) -> Iterator[str]:
    opening = "In the worst case found"
    for finding in review.of_kind("overturn"):
        text, safe = finding.headline, finding.numbers.get("at_least", 1) - 1
        if "size" in finding.numbers:
            proof = f"; it is proved that no {safe:,} can" if safe > 1 else ""
            text = f"{opening}, {text[0].lower()}{text[1:].removesuffix('.')}{proof}."
            opening = "Likewise"
        yield text
