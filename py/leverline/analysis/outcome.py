"""An analysis carried out on a table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leverline import words
from leverline.analysis.accounting import RowLedger, row_ledger
from leverline.analysis.applying import Decided, apply_decisions
from leverline.analysis.carrying import Match
from leverline.analysis.corrections import as_cell
from leverline.analysis.document import VERSION, Analysis, AnalysisError
from leverline.analysis.identity import check_rows, for_saving, identified
from leverline.analysis.parsing import DECISIONS, LISTED_ROWS, parse_decision
from leverline.arrays import Mask
from leverline.diagnostics.comparison import BothWays, both_ways, response_filter_note
from leverline.diagnostics.effects import ALPHA
from leverline.diagnostics.focus import focus_of, one_coefficient
from leverline.diagnostics.holdout import Holdout, holdout
from leverline.errors import LeverlineError, ModelError
from leverline.findings.question import Question
from leverline.formula.ledger import select_rows
from leverline.formula.rule import parse_rule, rule_mask
from leverline.formula.rule_constants import check_constants
from leverline.formula.terms import parse_formula
from leverline.models.catalogue import fit_table
from leverline.models.estimates import FTest
from leverline.models.protocol import Fitted
from leverline.tables.table import Progress, Table, require_names

HOLDOUT_CAVEAT = (
    "The decisions were taken with every row in view, the held-out ones included, which can flatter them. "
    "The check says whether they help to predict, not whether they are right."
)


@dataclass(frozen=True, eq=False, repr=False)
class AnalysisOutcome:
    """`table` is the data as recorded, and `after` the fit that follows the decisions. The rest is lazy."""

    analysis: Analysis
    table: Table
    decided: Decided
    after: Fitted
    carried_over: tuple[Match, ...] = ()
    """What became of each decision of an analysis that was made on another file."""
    reading_changes: tuple[str, ...] = ()
    """How the file is read now, where the release that saved the analysis may have read it otherwise."""

    @cached_property
    def before(self) -> Fitted | None:
        """The fit with the filter but no decision; None if the data cannot be fitted as recorded."""
        if not self.changes_data:
            return self.after
        try:
            return _fit(self.analysis, self.table, {})
        except LeverlineError:
            return None

    @property
    def changes_data(self) -> bool:
        return bool(self.decided.edits) or bool(self.decided.rows_with("exclude", "set_aside").any())

    @cached_property
    def ledger(self) -> RowLedger:
        return row_ledger(self.after.design, self.decided)

    @cached_property
    def both_ways(self) -> BothWays | None:
        """None if there is no fit before."""
        return both_ways(self.before, self.after) if self.before else None

    @cached_property
    def cautions(self) -> tuple[str, ...]:
        """A warning for each rule that picks rows by the response, or none, and for unplaced decisions."""
        decisions = list(enumerate(self.analysis.decisions, 1))
        rules = {f"Decision {n}": one.rule for n, one in decisions if one.action != "keep"}
        cautions = [
            f"{subject}: {rule}. {note}"
            for subject, rule in {"The filter": self.analysis.filter, **rules}.items()
            if rule and (note := response_filter_note(self.after.design, rule))
        ]
        cautions += [
            f"Decision {n} has no effect: no row has {one.rule}."
            for n, one in decisions
            if one.rule and not self.decided.matched[n - 1]
        ]
        if waiting := len(self.analysis.unplaced):
            cautions.append(
                f"{words.count(waiting, 'decision')} could not be placed in this file, and "
                f"{'has' if waiting == 1 else 'have'} no effect on these results."
            )
        return tuple(cautions)

    def question_in(self, fit: Fitted) -> str | None:
        """The coefficient or whole term of interest; None, which picks the first, if this fit lacks it."""
        try:
            return self.analysis.coefficient and focus_of(fit.design, self.analysis.coefficient).name
        except ModelError:
            return None

    def coefficient_in(self, fit: Fitted) -> str:
        """The same as one coefficient: of a term, its first."""
        return one_coefficient(fit.design, self.question_in(fit))

    @cached_property
    def term_tests(self) -> tuple[FTest, FTest] | None:
        """Before and after the decisions, if the question is of a whole term that both fits can test."""
        tests = []
        for fit in filter(None, (self.before, self.after)):
            focus = focus_of(fit.design, self.question_in(fit))
            if focus.is_term and not np.isnan((test := focus.test(fit)).p_value):
                tests.append(test)
        return (tests[0], tests[1]) if len(tests) == 2 else None

    @property
    def movement(self) -> str:
        """What the decisions do to the coefficient of interest, in a sentence."""
        if self.before is None or self.both_ways is None:
            return "The data cannot be fitted as recorded, so there is no model without the decisions."
        if not self.changes_data:
            return "No decision changes the data."
        if tests := self.term_tests:
            before, after = (words.p_value(test.p_value) for test in tests)
            return (
                f"With the decisions, the term {self.question_in(self.after)} has {after}, against {before}."
            )
        index = self.before.design.index_of(self.coefficient_in(self.before))
        question = Question(self.before, index, ALPHA, {}, None)
        return f"With the decisions, {question.change(self.both_ways.effects, index)}"

    def holdout(self, progress: Progress | None = None) -> Holdout:
        """Whether the decisions help to predict held-out rows. It refits many times."""
        if not self.changes_data:
            raise ModelError("No decision changes the data, so there is nothing to check on held-out rows.")
        if self.before is None:
            raise ModelError("The data cannot be fitted as recorded, so there is nothing to compare with.")
        return holdout(self.before, self.after.design, progress=progress)

    def decide(
        self,
        action: str,
        *,
        rows: Iterable[int] | None = None,
        rule: str | None = None,
        column: str | None = None,
        value: object = None,
        reason: str = "",
        overrides: bool = True,
    ) -> "AnalysisOutcome":
        """The outcome of one more decision. `leverline.Outcome.decide` explains the arguments."""
        if column is not None and value is not None and not isinstance(value, str):
            value = as_cell(self.table[column], value, self.analysis.reading)
        listed = None if rows is None else (np.flatnonzero(select_rows(rows, self.table)) + 1).tolist()
        if listed == [] and rule is None:
            raise AnalysisError(
                "No row is chosen, so there is nothing to decide on. Check the rows or the mask."
            )
        given = {"action": action, "rows": listed, "rule": rule, "column": column, "value": value}
        decision = parse_decision({**given, "reason": reason, "overrides": overrides}, "the decision")
        if decision.rule is not None:
            check_constants(decision.rule, self.table, self.analysis.reading)
        earlier = self.analysis.decisions
        DECISIONS.check(len(earlier) + 1, "The analysis")
        LISTED_ROWS.check(sum(len(one.rows) for one in (*earlier, decision)), "The analysis")
        decision = identified(replace(decision, reason=decision.reason.strip()), self.analysis, self.table)
        analysis = replace(self.analysis, decisions=(*earlier, decision), version=VERSION)
        return evaluate(analysis, self.table, previous=self)

    def to_json(self) -> str:
        """The analysis with the file's hash, for `replay` or the workbench to open."""
        return for_saving(self.analysis, self.table).to_json()


def evaluate(
    analysis: Analysis,
    table: Table,
    *,
    previous: AnalysisOutcome | None = None,
    progress: Progress | None = None,
) -> AnalysisOutcome:
    """`table` is the data, read with the analysis's options. What a `previous` outcome did is not redone."""
    require_names([analysis.id_column] if analysis.id_column else [], table.names)
    earlier = previous.decided if previous and _continues(analysis, table, previous) else None
    done = len(earlier.decisions) if earlier else 0
    used = columns_used(replace(analysis, decisions=analysis.decisions[done:]), table.names)
    table.load(used, progress)
    check_rows(analysis, table, used, start=done)
    decided = apply_decisions(analysis, table, earlier)
    removed = {"excluded": decided.rows_with("exclude"), "set aside": decided.rows_with("set_aside")}
    outcome = AnalysisOutcome(analysis, table, decided, _fit(analysis, decided.table, removed))
    is_same = previous and previous.table is table and _model(previous.analysis) == _model(analysis)
    if previous and is_same and ("before" in vars(previous) or not previous.changes_data):
        vars(outcome)["before"] = previous.before
    return outcome


def columns_used(analysis: Analysis, names: tuple[str, ...]) -> list[str]:
    """The columns on which the final model depends, the response's first."""
    used = [*parse_formula(analysis.formula, names).columns, analysis.weights, *analysis.cluster_columns]
    for rule in (analysis.filter, *(decision.rule for decision in analysis.decisions)):
        used += parse_rule(rule, names).columns if rule is not None else ()
    used += [decision.column for decision in analysis.decisions]
    return [name for name in dict.fromkeys(used) if name is not None]


def _continues(analysis: Analysis, table: Table, previous: AnalysisOutcome) -> bool:
    earlier = previous.analysis
    is_same_data = previous.table is table and earlier.reading == analysis.reading
    return is_same_data and analysis.decisions[: len(earlier.decisions)] == earlier.decisions


def _model(analysis: Analysis) -> Analysis:
    return replace(
        analysis, decisions=(), unplaced=(), version=VERSION, coefficient=None, id_column=None, thresholds={}
    )


def _fit(analysis: Analysis, table: Table, removed: dict[str, Mask]) -> Fitted:
    outside = {} if analysis.filter is None else {"filtered": ~rule_mask(analysis.filter, table)}
    return fit_table(
        analysis.formula,
        table,
        weights=analysis.weights,
        family=analysis.family,
        link=analysis.link,
        errors=analysis.errors,
        cluster=analysis.cluster,
        reference=analysis.reference,
        exclude={**outside, **removed},
    )
