"""The tables of an analysis, as the report, the page and the command all show them."""

import math
from dataclasses import replace

from leverline import words
from leverline.analysis.accounting import RowLedger
from leverline.analysis.outcome import AnalysisOutcome
from leverline.diagnostics.collinearity import variance_inflation
from leverline.diagnostics.holdout import Holdout
from leverline.display import View
from leverline.export.paper.phrases import ratios
from leverline.models.estimates import Estimates
from leverline.models.protocol import Fitted
from leverline.models.view import fit_view
from leverline.words import capitalised

_JUDGES = {"all": "All, as recorded", "kept": "Cleaned too"}


def both_ways_view(outcome: AnalysisOutcome) -> View:
    """Without a fit before the decisions it has no rows."""
    both, before = outcome.both_ways, outcome.before
    if both is None or before is None:
        return View("Both ways", ["Term"], [], [outcome.movement])
    effects, ratio = both.effects, before.model.ratio
    sides = (before.estimates, outcome.after.estimates_like(before))
    columns = (
        both.names,
        *(estimate_cells(side, is_ratio=bool(ratio)) for side in sides),
        ("" if math.isnan(size) else words.signed(round(size, 2), 2) for size in effects.change_in_errors),
        effects.flips,
    )
    sizes = [words.count(n, "row") for n in (both.n, both.n_without)]
    header = [
        "Term",
        f"As recorded ({sizes[0]})",
        f"After decisions ({sizes[1]})",
        "Change in SEs",
        "Changes",
    ]
    key = f"Each is the {ratio}, with its 95% interval." if ratio else "Standard errors are in parentheses."
    notes = [f"{key} Measures of fit are not compared, since the data differ.", *both.notes]
    return View("Both ways", header, list(zip(*columns, strict=True)), notes)


def headed(view: View) -> View:
    """The library's headings, which are in lower case, to stand beside the others. t and p are symbols."""
    return replace(view, header=[capitalised(name) if len(name) > 1 else name for name in view.header])


def without_empty_changes(view: View) -> View:
    """Of a table both ways. Its last column says what changes sign or significance, which may be nothing."""
    if not view.rows or any(row[-1] for row in view.rows):
        return view
    return replace(view, header=view.header[:-1], rows=[row[:-1] for row in view.rows])


def estimates_view(fit: Fitted) -> View:
    view = headed(fit_view(fit, with_notes=False))
    references = [f"“{level}” for {label}" for label, level in fit.design.coding.references.items()]
    notes = [f"The reference level is {words.listing(references, len(references))}."] if references else []
    return replace(view, header=["Term", *view.header[1:]], notes=[*notes, *view.notes])


def inflation_view(fit: Fitted) -> View:
    rows = [
        [found.term, words.number(found.gvif), str(found.df), words.number(found.adjusted)]
        for found in variance_inflation(fit.linear, fit.design.terms)
    ]
    note = (
        "A GVIF is of the whole term. Adjusted, as GVIF^(1/(2 df)), it is the factor by which "
        "collinearity widens the term's standard errors."
    )
    return View("Collinearity", ["Term", "GVIF", "df", "Adj. GVIF"], rows, [note] if rows else [])


def coefficient_view(fit: Fitted) -> View:
    """The estimates, with each term's GVIF beside its first coefficient."""
    view, inflation = estimates_view(fit), inflation_view(fit)
    beside = {fit.design.terms[term][0]: cells for term, *cells in inflation.rows}
    rows = [[*row, *beside.get(index, ["", "", ""])] for index, row in enumerate(view.rows)]
    return View(view.title, [*view.header, *inflation.header[1:]], rows, [*view.notes, *inflation.notes])


def estimate_cells(estimates: Estimates, *, is_ratio: bool) -> list[str]:
    if is_ratio:
        return list(map(_with_interval, estimates.coefficients, *estimates.intervals()))
    return list(map(with_error, estimates.coefficients, estimates.std_errors))


def _with_interval(logarithm: float, low: float, high: float) -> str:
    if math.isnan(logarithm):
        return "not comparable"
    return (
        words.ratio(logarithm) if math.isnan(low) else "{} ({} to {})".format(*ratios(logarithm, low, high))
    )


def with_error(value: float, error: float) -> str:
    if math.isnan(value):
        return "not comparable"
    return words.number(value, 4) + ("" if math.isnan(error) else f" ({words.number(error)})")


def ledger_view(ledger: RowLedger) -> View:
    rows = [["Read", f"{ledger.read:,}", ""]]
    for entry in ledger.left_out:
        shown = [*entry.rows[:6], *[f"{entry.count - 6:,} more"] * (entry.count > 6)]
        which = f"{'Row' if entry.count == 1 else 'Rows'} {words.listing(shown, 7)}"
        where = f", in {words.listing(entry.columns)}" if entry.columns else ""
        rows.append([entry.label, f"{words.MINUS}{entry.count:,}", which + where])
    corrected = f"{ledger.corrected:,} of them corrected" if ledger.corrected else ""
    return View("Every row", ["Status", "Rows", "Which"], [*rows, ["Used", f"{ledger.used:,}", corrected]])


def holdout_view(holdout: Holdout) -> View:
    rows = [
        [
            _JUDGES[score.rows],
            words.capitalised(score.label),
            words.number(score.before, 4),
            words.number(score.after, 4),
            f"{score.share_better:.0%}",
            f"{score.share_worse:.0%}",
        ]
        for score in holdout.scores
    ]
    header = [
        "Held-out rows",
        "Error",
        "Trained as recorded",
        "Trained after decisions",
        "Better in",
        "Worse in",
    ]
    return View("Held-out check", header, rows)


def summary_view(outcome: AnalysisOutcome) -> View:
    """The final model, with the decisions that led to it."""
    view = fit_view(outcome.after)
    decisions = [
        f"{number}. {one.text}" + (f": {one.reason}" if one.reason else ".")
        for number, one in enumerate(outcome.analysis.decisions, 1)
    ]
    decisions += [
        f"Not placed: {one.unplaced_text}: {one.reason or 'no reason'}" for one in outcome.analysis.unplaced
    ]
    return replace(
        view, notes=[*view.notes, *decisions, outcome.movement, *outcome.reading_changes, *outcome.cautions]
    )
