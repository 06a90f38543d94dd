"""The workbench's entry points. `path` is the visitor's file, and `analysis` the page's analysis document."""

import codecs
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from leverline import datasets
from leverline.analysis import carrying, format_1, identity
from leverline.analysis.document import VERSION, Analysis, AnalysisError, Decision
from leverline.analysis.outcome import HOLDOUT_CAVEAT, columns_used
from leverline.analysis.parsing import SIZE, parse_analysis
from leverline.api.fit import fit as fit_formula
from leverline.browser.dispatch import Upload, report_progress
from leverline.display import View
from leverline.export.catalogue import exported
from leverline.export.report.tables import (
    both_ways_view,
    coefficient_view,
    holdout_view,
    without_empty_changes,
)
from leverline.formula.rule_constants import check_constants
from leverline.jsonable import jsonable
from leverline.tables.limits import Limit
from leverline.tables.options import ReadOptions
from leverline.workbench import files, listing, recasting, selection, tables
from leverline.workbench.examples.catalogue import example_csv
from leverline.workbench.groups import RankedGroups, ranked_groups
from leverline.workbench.inspection import Inspection, conflicts_of, inspection
from leverline.workbench.pictures import ShownFigure, shown_figure
from leverline.workbench.proof import Proof, proof
from leverline.workbench.requests import DecisionRequest, Document, FigureView, Selection
from leverline.workbench.results import Results, ShownVerdict, results, verdict
from leverline.workbench.session import Session
from leverline.workbench.what_if import HeldRow, Moved

# The whole CSV is held in memory on its way to the download.
_ANNOTATED_SIZE = Limit(
    "files annotated in the browser",
    500_000_000,
    "Export the analysis, and run: leverline report FILE ANALYSIS.json --annotated OUT.csv",
    is_bytes=True,
)
ExportKind = Literal[
    "report", "analysis", "csv", "r", "python", "methods", "word", "latex", "markdown", "citation"
]
_session = Session(report_progress)


@dataclass(frozen=True)
class Consequence:
    text: str
    table: View
    ends_in_words: bool = False


@dataclass(frozen=True)
class Carried:
    """An analysis for the open file, and what its user must know about the move."""

    analysis: Analysis
    notes: list[str]


def example(name: str) -> Iterator[bytes]:
    yield example_csv(name)


def warm_up() -> None:
    """Import, while the visitor looks for a file, what reading and fitting it will need."""
    table = datasets.load("hills")
    files.overview(table, is_whole=False)
    fit_formula(datasets.CATALOGUE["hills"].formula, table).findings(stage="quick")


def mount(path: Upload) -> files.Mounted:
    return files.mounted(path)


def look(path: str, reading: ReadOptions, is_whole: bool = False) -> files.Overview:
    return files.overview(_session.table(path, reading), is_whole=is_whole)


def roles(path: str, reading: ReadOptions, formula: str) -> recasting.Roles:
    return recasting.roles(formula, _session.table(path, reading).names)


def recast(
    path: str, reading: ReadOptions, formula: str, change: recasting.Change, column: str, other: str = ""
) -> str:
    return recasting.recast(formula, _session.table(path, reading).names, change, column, other)


def check_rule(path: str, reading: ReadOptions, rule: str) -> None:
    check_constants(rule, _session.table(path, reading), reading)


def analyse(path: str, analysis: Document, with_verdict: bool = True) -> Results:
    return results(_session.evaluation(path, analysis), with_verdict=with_verdict)


def full_verdict(path: str, analysis: Document) -> ShownVerdict:
    """With the search for rows that overturn the result. Its findings join those of `analyse`."""
    return verdict(_session.evaluation(path, analysis), "slow")


def figure(path: str, analysis: Document, view: FigureView, rows: list[int] | None = None) -> ShownFigure:
    return shown_figure(_session.evaluation(path, analysis), view, rows)


def groups(path: str, analysis: Document, by: str) -> RankedGroups:
    now = _session.evaluation(path, analysis)
    return ranked_groups(now.outcome, by, now.question.index)


def places(path: str, analysis: Document, view: FigureView, pick: Selection) -> selection.Places:
    now = _session.evaluation(path, analysis)
    return selection.places(now.plane(view), now.selected(pick))


def nearest(
    path: str, analysis: Document, view: FigureView, x: float, y: float, reach: tuple[float, float]
) -> int | None:
    return selection.nearest_row(_session.evaluation(path, analysis).plane(view), x, y, reach)


def inspect(path: str, analysis: Document, pick: Selection) -> Inspection:
    return inspection(_session.evaluation(path, analysis), pick)


def fit_without(path: str, analysis: Document, view: FigureView, pick: Selection) -> selection.Drawn:
    now = _session.evaluation(path, analysis)
    return now.effect(pick).drawn_in(now.plane(view))


def what_if(path: str, analysis: Document, view: FigureView, row: int, x: float, y: float) -> Moved:
    now = _session.evaluation(path, analysis)
    fit, weights = now.outcome.after, now.outcome.analysis.weights
    return now.cached("held", (view, row), lambda: HeldRow(fit, now.plane(view), row, weights)).at(x, y)


def prove(path: str, analysis: Document, goal: str, by: str | None, effort: float) -> Proof:
    return proof(_session.evaluation(path, analysis), goal, by, effort, _session.progress("Proving"))


def page(
    path: str,
    analysis: Document,
    search: str,
    key: str,
    is_descending: bool,
    number: int,
    pick: Selection,
    only_picked: bool,
) -> listing.Page:
    now = _session.evaluation(path, analysis)
    outcome, selected, order = now.outcome, now.selected(pick), (search, key, is_descending)
    found = now.cached(
        "search", search, lambda: listing.matching(outcome, search, _session.progress("Searching"))
    )
    rows = now.cached(
        "order", order, lambda: listing.in_order(outcome, found, key, is_descending=is_descending)
    )
    return listing.page(outcome, rows[selected[rows - 1]] if only_picked else rows, number, selected)


def coefficients(path: str, analysis: Document) -> View:
    return coefficient_view(_session.evaluation(path, analysis).outcome.after)


def thresholds(path: str, analysis: Document) -> list[tables.Threshold]:
    return tables.thresholds(_session.evaluation(path, analysis).outcome)


def resistant(path: str, analysis: Document, method: str) -> tables.ResistantColumn:
    return tables.resistant(_session.evaluation(path, analysis).outcome.after, method)


def conflicts(path: str, analysis: Document, choices: list[DecisionRequest]) -> list[str]:
    """The earlier decisions that these would undo if they overrode."""
    return conflicts_of(choices, _session.evaluation(path, analysis).outcome)[0]


def decide(path: str, analysis: Document, choices: list[DecisionRequest]) -> list[Decision]:
    """The decisions with their rows' identity, for the page to add. None overrides unless it says so."""
    outcome = _session.evaluation(path, analysis).outcome
    if analysis["decisions"] and not any(choice.get("overrides") for choice in choices):
        undone, is_idle = conflicts_of(choices, outcome)
        if undone and is_idle:
            raise AnalysisError("An earlier decision is in force here. To replace it, tick “Also undo”.")
    for choice in choices:
        if not any(char.isprintable() and not char.isspace() for char in choice["reason"]):
            raise AnalysisError("The reason is blank. Say why, in a few words.")
        choice.setdefault("overrides", False)
        outcome = outcome.decide(**choice)
    added = list(outcome.analysis.decisions[-len(choices) :])
    _session.remember(path, {**analysis, "decisions": [*analysis["decisions"], *jsonable(added)]}, outcome)
    return added


def both_ways(path: str, analysis: Document) -> Consequence:
    outcome = _session.evaluation(path, analysis).outcome
    table = both_ways_view(outcome)
    shown = without_empty_changes(table)
    return Consequence(outcome.movement, shown, ends_in_words=shown.header == table.header)


def holdout(path: str, analysis: Document) -> Consequence:
    checked = _session.evaluation(path, analysis).outcome.holdout(
        _session.progress("Checking on held-out rows")
    )
    return Consequence(checked.text, replace(holdout_view(checked), notes=[HOLDOUT_CAVEAT]))


def saved_analysis(path: str) -> Analysis:
    """Here `path` is the JSON file."""
    SIZE.check(os.path.getsize(path), "The analysis")
    with open(path, "rb") as file:
        return parse_analysis(file.read())


def reopen(path: str, analysis: Document, is_its_file: bool) -> Carried:
    """Refuses another file than the one analysed. `is_its_file` vouches for it where there is no hash."""
    saved = parse_analysis(analysis)
    hashed = identity.with_hash(saved, table := _session.table(path, saved.reading))
    carried = carrying.CarriedOver(hashed)
    if is_its_file or saved.file.sha256:
        carried, _ = format_1.reopen(hashed, table, lambda reading: _session.table(path, reading))
    else:
        identity.check_rows(saved, table, columns_used(saved, table.names))
    return _carried(carried)


def confirm(path: str, analysis: Document) -> Analysis:
    """With the file's hash and each decision's identity, unless the analysis was made on another file."""
    parsed = parse_analysis(analysis)
    return identity.for_saving(parsed, _session.table(path, parsed.reading))


def carry_over(path: str, analysis: Document, name: str) -> Carried:
    parsed = parse_analysis(analysis)
    return _carried(carrying.carry_over(parsed, _session.table(path, parsed.reading), name))


def reread(path: str, analysis: Document, reading: ReadOptions) -> Carried:
    parsed = parse_analysis(analysis)
    return _carried(
        carrying.reread(parsed, _session.table(path, parsed.reading), reading, _session.table(path, reading))
    )


def _carried(carried: carrying.CarriedOver) -> Carried:
    notes = [*carried.reading_changes, *(match.text for match in carried.matches)]
    return Carried(replace(carried.analysis, version=VERSION), notes)


def export(path: str, analysis: Document, kind: ExportKind, sha256: str | None) -> Iterator[bytes]:
    """`sha256` is the hash that the analysis was saved with, if it has one yet."""
    now = _session.evaluation(path, analysis).outcome
    expected = replace(now.analysis, file=replace(now.analysis.file, sha256=sha256))
    outcome = replace(now, analysis=expected)
    if kind == "csv":
        from leverline.analysis.annotated import ENCODING
        from leverline.export.annotated import decided_text

        _ANNOTATED_SIZE.check(os.path.getsize(path))
        return codecs.iterencode(decided_text(outcome), ENCODING)
    return iter([exported(outcome, kind, _session.progress("Exporting"))])
