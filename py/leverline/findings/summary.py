"""Gather the findings on one coefficient, most important first."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape
from textwrap import fill, indent
from typing import Any, Literal
from weakref import WeakKeyDictionary

from leverline import words
from leverline.arrays import union
from leverline.diagnostics.effects import ALPHA, check_alpha
from leverline.diagnostics.focus import focus_of
from leverline.diagnostics.thresholds import settings_with
from leverline.display import printable
from leverline.errors import ModelError
from leverline.findings.finding import Finding, Remedy, no_rows, sentences
from leverline.findings.kinds import (
    absorbing,
    checks,
    collinearity,
    correlated_errors,
    curvature,
    duplicates,
    family,
    flags,
    groups,
    incidental_parameters,
    ledger,
    leverage,
    model,
    other_coefficients,
    outliers,
    overdispersion,
    overturn,
    placeholders,
    reading,
    rows,
    separation,
    skew,
    unequal_variance,
    weak_instrument,
)
from leverline.findings.question import Question
from leverline.findings.verdict import verdict
from leverline.formula.labels import labels_of
from leverline.jsonable import jsonable
from leverline.models.protocol import Fitted

Stage = Literal["quick", "slow", "all"]

_QUICK = (
    model,
    reading,
    placeholders,
    duplicates,
    separation,
    incidental_parameters,
    family,
    weak_instrument,
    overdispersion,
    curvature,
    skew,
    unequal_variance,
    correlated_errors,
    checks,
    groups,
    rows,
    leverage,
    outliers,
    other_coefficients,
    collinearity,
    absorbing,
    flags,
    ledger,
)
_STAGES = ("quick", "slow", "all")
_KEYS = (
    "kind",
    "needs_attention",
    "text",
    "rows",
    "numbers",
    "headline",
    "next_step",
    "table",
    "remedies",
    "figure",
)

_Checked = tuple[list[Finding], overturn.Told]
# The quick stage leaves its findings here, with what was asked, so that the slow one need not repeat it.
_AWAITING_THE_SLOW_STAGE: WeakKeyDictionary[Fitted, tuple[object, _Checked]] = WeakKeyDictionary()


def _as_keywords(remedy: Remedy) -> str:
    return "Fit with " + ", ".join(f"{name}={value!r}" for name, value in remedy.changes.items())


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """The verdict, the model, what needs attention, and then the rest. Adding two stages merges them."""

    coefficient: str
    items: tuple[Finding, ...]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Finding:
        return self.items[index]

    def __add__(self, other: "Findings") -> "Findings":
        # The slow stage's verdict knows more, whichever side it is on.
        first, second = sorted((self, other), key=lambda stage: stage.of_kind("model") is not None)
        return Findings(self.coefficient, _in_order([*first, *second.items[1:]]))

    @property
    def verdict(self) -> Finding:
        return self.items[0]

    def of_kind(self, kind: str) -> Finding | None:
        """The first finding of this kind."""
        return next((finding for finding in self if finding.kind == kind), None)

    def to_dict(self) -> dict[str, list[Any]]:
        """One entry for each finding, ready for a data frame."""
        columns = {key: [jsonable(getattr(finding, key)) for finding in self] for key in _KEYS}
        if any(finding.labels is not None for finding in self):
            columns["labels"] = [finding.labels.tolist() for finding in self]
        return columns

    def text(self, width: int = 100, spell: Callable[[Remedy], str] = _as_keywords) -> str:
        """A paragraph for each finding; "!" marks those that need attention, which also show their tables.

        `spell` writes a remedy as a line to copy.
        """
        lines = []
        for finding in self:
            marker = "! " if finding.needs_attention else "- "
            lines.append(
                fill(
                    printable(finding.text),
                    width,
                    initial_indent=marker,
                    subsequent_indent="  ",
                    break_on_hyphens=False,
                )
            )
            if finding.table and (finding.needs_attention or finding.kind in ("model", "other_coefficients")):
                lines.append(indent(finding.table.text().strip("\n"), "    "))
            if finding.needs_attention and finding is not self.verdict:
                lines += [f"    {printable(spell(remedy))}" for remedy in finding.remedies]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li>{'Needs attention. ' if each.needs_attention else ''}"
            f"<strong>{escape(each.headline)}</strong> "
            f"{escape(sentences(each.body, each.next_step))}{each.table.html() if each.table else ''}</li>"
            for each in self
        )
        return f'<ul class="tex2jax_ignore mathjax_ignore">{items}</ul>'


def findings(
    fit: Fitted,
    coefficient: str | None = None,
    *,
    stage: Stage = "all",
    id_column: str | None = None,
    thresholds: Mapping[str, float] | None = None,
    alpha: float = ALPHA,
) -> Findings:
    """The quick stage leaves out the search for rows that overturn, and the proof that none fewer can.

    The slow stage has only that, and the verdict in its light.
    """
    if stage not in _STAGES:
        raise ModelError(f"There is no stage '{stage}'. The stages are {words.listing(_STAGES)}.")
    check_alpha(alpha)
    focus = focus_of(fit.design, coefficient)
    question = Question(fit, focus.indices[0], alpha, settings_with(thresholds), id_column, focus)
    asked = (focus, id_column, alpha, *question.thresholds.items())
    waiting = _AWAITING_THE_SLOW_STAGE.pop(fit, None) if stage == "slow" else None
    checked = waiting[1] if waiting and waiting[0] == asked else _quick_stage(question)
    if stage == "quick":
        _AWAITING_THE_SLOW_STAGE[fit] = asked, checked
    quick, told = checked
    # A new question holds none of the refits that the quick stage made.
    question = replace(question, attempts={})
    slow = [] if stage == "quick" else list(overturn.find(question, told))
    opening = verdict(question, _in_order([*quick, *slow]))
    found = [opening, *([] if stage == "slow" else quick), *slow]
    labelled = (replace(finding, labels=labels_of(fit.design.table, finding.rows)) for finding in found)
    return Findings(focus.name, _in_order(labelled))


def _quick_stage(question: Question) -> _Checked:
    found = [finding for kind in _QUICK for finding in kind.find(question)]
    blamed = union(no_rows(), *(one.rows for one in found if one.needs_attention and one.kind != "ledger"))
    diagnosis = question.diagnosis
    is_explained = bool(
        len(blamed) or diagnosis.trouble or not diagnosis.has_plain_errors or diagnosis.has_weak_instrument
    )
    return found, overturn.Told(blamed, is_explained)


def _in_order(found: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(found, key=lambda finding: finding.rank))
