"""The first screen of results, and the findings that follow it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from leverline.analysis.accounting import RowLedger
from leverline.analysis.outcome import AnalysisOutcome
from leverline.analysis.settled import is_open, rows_in_table, still_standing
from leverline.display import View
from leverline.findings.finding import Finding, Picture
from leverline.findings.summary import Stage
from leverline.formula.rule_constants import as_constant
from leverline.tables.notes import Note
from leverline.workbench.groups import one_row_of_each, rule_for
from leverline.workbench.pictures import slope_kinds
from leverline.workbench.requests import FigureView, Selection
from leverline.workbench.session import Evaluation
from leverline.workbench.tables import Measure, RankedRow, measure, ranked

MOST_LISTED = 1_000


@dataclass(frozen=True)
class ShownRemedy:
    """`changes` are keys of the analysis, and `coefficient` what the asked one is called after them."""

    label: str
    changes: Mapping[str, str]
    coefficient: str | None


@dataclass(frozen=True)
class ShownPicture:
    view: FigureView
    rows: list[int]


@dataclass(frozen=True)
class Pick:
    label: str
    selection: Selection


@dataclass(frozen=True)
class ShownFinding:
    """`goal` is that of rows that overturn the coefficient. `picks` select what there is to decide on.

    `note` is the reader's guess that a finding of the kind "reading" is about.
    """

    kind: str
    headline: str
    body: str
    next_step: str
    needs_attention: bool
    is_open: bool
    rank: float
    table: View | None
    remedies: list[ShownRemedy]
    picture: ShownPicture | None
    picks: list[Pick]
    goal: str | None
    note: Note | None


@dataclass(frozen=True)
class ShownVerdict:
    """`outcome` is the verdict in a word, and `cause` the kind of finding that it rests on."""

    opening: ShownFinding
    outcome: str
    cause: str | None
    others: list[ShownFinding]


@dataclass(frozen=True)
class ShownDecision:
    text: str
    matched: int
    in_force: int


@dataclass(frozen=True)
class Results:
    """`question` is one of `coefficients`, or of `terms`, which have several each."""

    question: str
    coefficients: Sequence[str]
    terms: Sequence[str]
    description: str
    is_least_squares: bool
    measure: Measure
    columns: Sequence[str]
    levels: Mapping[str, Sequence[str]]
    groupings: Sequence[str]
    slope_kinds: Sequence[str]
    verdict: ShownVerdict | None
    ranked: list[RankedRow]
    ledger: RowLedger
    notes: Sequence[Note]
    decisions: list[ShownDecision]
    unplaced: list[str]
    cautions: Sequence[str]
    changes_data: bool


def results(now: Evaluation, *, with_verdict: bool) -> Results:
    """The verdict tries remedies, which on a large table takes longer than all the rest."""
    outcome, fit, decided = now.outcome, now.outcome.after, now.outcome.decided
    design = fit.design
    named = [groups.name for groups in (*design.clusters, *design.absorbed)]
    texts = (one.text for one in decided.decisions)
    return Results(
        question=now.question.focus.name,
        coefficients=design.names,
        terms=[term for term, columns in design.terms.items() if len(columns) > 1],
        description=fit.description,
        is_least_squares=fit.is_least_squares,
        measure=measure(outcome),
        columns=design.formula.columns,
        levels={
            label: own
            for label, own in design.coding.levels.items()
            if label in design.formula.open_references
        },
        groupings=list(dict.fromkeys(name for name in named if name in outcome.table.names)),
        slope_kinds=slope_kinds(fit, now.question.index),
        verdict=verdict(now, "quick") if with_verdict else None,
        ranked=ranked(outcome),
        ledger=outcome.ledger,
        notes=outcome.table.notes_on(fit.design.formula.columns),
        decisions=list(map(ShownDecision, texts, decided.matched, decided.in_force())),
        unplaced=[one.unplaced_text for one in outcome.analysis.unplaced],
        cautions=outcome.cautions,
        changes_data=outcome.changes_data,
    )


def verdict(now: Evaluation, stage: Stage) -> ShownVerdict:
    opening, *others = still_standing(now.findings(stage), now.outcome)
    return ShownVerdict(
        opening=_shown(opening, now),
        outcome=opening.numbers["outcome"],
        cause=opening.numbers["cause"],
        others=[_shown(found, now) for found in others],
    )


def _shown(found: Finding, now: Evaluation) -> ShownFinding:
    is_chosen = now.question.focus.is_chosen
    return ShownFinding(
        kind=found.kind,
        headline=found.headline,
        body=found.body,
        next_step=found.next_step,
        needs_attention=found.needs_attention,
        is_open=is_open(found, now.outcome),
        rank=found.rank,
        table=found.table,
        remedies=[
            ShownRemedy(remedy.label, remedy.changes, remedy.coefficient if is_chosen else None)
            for remedy in found.remedies
            if all(hasattr(now.outcome.analysis, key) for key in remedy.changes)
        ],
        picture=_picture(found.figure) if found.figure else None,
        picks=_picks(found, now),
        note=_note(found, now.outcome) if found.kind == "reading" else None,
        goal=found.numbers.get("goal") if "path" in found.numbers else None,
    )


def _note(found: Finding, outcome: AnalysisOutcome) -> Note | None:
    guess = found.numbers["option"], found.numbers["column"]
    notes = outcome.table.notes_on(outcome.after.design.formula.columns)
    return next((note for note in notes if (note.option, note.column) == guess), None)


def _picture(picture: Picture) -> ShownPicture:
    view: FigureView = {"kind": picture.kind, "column": picture.column, "coefficient": picture.coefficient}
    return ShownPicture(view, picture.rows.tolist())


def _picks(found: Finding, now: Evaluation) -> list[Pick]:
    if found.kind == "placeholders":
        return [Pick(f"those in {name}", {"rule": rule}) for name, rule in _rules(found.numbers["values"])]
    rows = rows_in_table(found, now.outcome)
    if found.kind == "groups" and len(rows):
        by = found.numbers["by"]
        members = one_row_of_each(now.outcome.after.design.table, by, rows)
        label = f"this {by}" if len(members) == 1 else f"these {len(members)} groups"
        return [Pick(label, {"by": by, "members": members})]
    if not 0 < len(rows) <= MOST_LISTED:
        return []
    return [
        Pick(f"row {rows[0]}" if len(rows) == 1 else f"these {len(rows):,} rows", {"rows": rows.tolist()})
    ]


def _rules(suspects: list[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Each column, and a rule for all its placeholders: one decision can then deal with them."""
    values: dict[str, list[str]] = {}
    for suspect in sorted(suspects, key=lambda suspect: suspect["value"]):
        values.setdefault(suspect["column"], []).append(as_constant(suspect["value"]))
    return [(name, rule_for(name, own)) for name, own in values.items()]
