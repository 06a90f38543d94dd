"""What `leverline check` found, as text and as JSON."""

from __future__ import annotations

import argparse
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING

from leverline import words
from leverline.api.fit import Fit
from leverline.cli.reading import option_hint
from leverline.cli.remedies import command_for
from leverline.cli.terminal import Progress
from leverline.diagnostics.focus import focus_of
from leverline.diagnostics.groups import GroupInfluence
from leverline.diagnostics.ranked import RankedRows
from leverline.diagnostics.stability import Stability
from leverline.diagnostics.thresholds import Flags
from leverline.display import View
from leverline.findings.finding import Finding
from leverline.findings.summary import Findings
from leverline.jsonable import jsonable
from leverline.models.view import short_view

if TYPE_CHECKING:
    from leverline.diagnostics.comparison import BothWays
    from leverline.diagnostics.holdout import Holdout


JSON_VERSION = 1


@dataclass(frozen=True)
class Results:
    fit: Fit
    findings: Findings
    rows: RankedRows
    thresholds: Mapping[str, Flags]
    groups: GroupInfluence | None
    both_ways: BothWays | None
    holdout: Holdout | None
    stability: Stability | None

    def text(self, options: argparse.Namespace) -> str:
        width = min(max(shutil.get_terminal_size((100, 0)).columns, 40), 100)
        findings = replace(self.findings, items=tuple(map(_with_hint, self.findings)))
        views = [
            self.rows.view(len(self.rows.columns["row"])),
            *([self.groups.view(self._coefficient, len(self.rows.columns["row"]))] if self.groups else []),
            # The findings have already given the fit's notes.
            short_view(self.fit.result, with_notes=False),
            self._threshold_view(),
            *([self.both_ways.view()] if self.both_ways else []),
            *([self.stability.view()] if self.stability else []),
        ]
        parts = [
            findings.text(width, partial(command_for, options)),
            *(view.text() for view in views if view.rows),
        ]
        return "\n\n".join(parts + ([fill(self.holdout.text, width)] if self.holdout else []))

    def json(self) -> str:
        fit = self.fit
        document = {
            "version": JSON_VERSION,
            "formula": fit.formula,
            "family": fit.family,
            "link": fit.result.model.link,
            "method": fit.method,
            "errors": fit.result.model.covariance.name,
            "n_clusters": fit.n_clusters,
            "n": fit.n,
            "coefficient": self.findings.coefficient,
            "findings": records(self.findings.to_dict()),
            "rows": [
                {**row, "reason": self.rows.reasons.get(str(row["row"]))}
                for row in records(self.rows.to_dict())
            ],
            "coefficients": records(fit.to_dict()),
            "summary": {
                name: getattr(fit, name)
                for name in ("sigma", "df_residual", "r_squared", "aic", "bic", "deviance")
            },
            "thresholds": [
                {key: value for key, value in vars(flags).items() if key != "rows"}
                for flags in self.thresholds.values()
            ],
            "collinearity": list(fit.collinearity().values()),
            "reading": fit.table.notes_on(fit.result.design.formula.columns),
            "groups": self.groups and {"by": self.groups.by, "groups": records(self.groups.to_dict())},
            "first_stages": [{"name": stage.name, **vars(stage.test)} for stage in fit.result.first_stages],
            "both_ways": self.both_ways and records(self.both_ways.to_dict()),
            "holdout": self.holdout and self.holdout.to_dict(),
            "stability": self.stability and self.stability.to_json(),
        }
        return json.dumps(jsonable(document), allow_nan=False)

    @property
    def _coefficient(self) -> int:
        return focus_of(self.fit.result.design, self.rows.coefficient).indices[0]

    def _threshold_view(self) -> View:
        rows = [
            (flags.label, words.number(flags.cutoff), f"{flags.count:,}", flags.expected_text)
            for flags in self.thresholds.values()
            if not self.fit.result.linear.is_exact
        ]
        return View("Thresholds", ["", "cutoff", "rows", "in clean data"], rows)


def gather(
    fit: Fit, options: argparse.Namespace, thresholds: dict[str, float], progress: Progress
) -> Results:
    progress.show("Ranking the rows")
    shared = {"id_column": options.id, "alpha": options.alpha}
    rows = fit.ranked_rows(options.coefficient, most=options.rows, **shared)
    both_ways = None if options.without is None else fit.both_ways(options.without, alpha=options.alpha)
    progress.show("Checking the model and its rows")
    findings = fit.findings(options.coefficient, thresholds=thresholds, **shared)
    holdout = None
    if options.holdout is not None:
        cleaning = {options.holdout: thresholds.get(options.holdout)} if options.holdout else options.without
        holdout = fit.holdout(cleaning, seed=options.seed or 0, progress=progress.of("Holding out rows"))
    stability = None
    if options.stability is not None:
        proving = {"alpha": options.alpha, "effort": options.effort, "progress": progress.of("Proving")}
        stability = fit.stability(options.coefficient, options.stability, by=options.by, **proving)
    by = options.by or next((groups.name for groups in fit.result.design.clusters), None)
    groups = None if by is None else fit.influence(by)
    return Results(fit, findings, rows, fit.thresholds(**thresholds), groups, both_ways, holdout, stability)


def records(columns: Mapping[str, object]) -> list[dict[str, object]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*jsonable(columns).values(), strict=True)]


def _with_hint(finding: Finding) -> Finding:
    """A guess of the reader's, with the arguments that would change it."""
    note = finding.numbers
    if finding.kind != "reading" or not note["option"] or not note["choices"]:
        return finding
    others = [choice for choice in note["choices"] if choice.value != note["value"]]
    hints = [f"{option_hint(note['option'], note['column'], each.value)} ({each.label})" for each in others]
    return replace(finding, next_step=f"To change that: {words.listing(hints, 4)}.") if hints else finding
