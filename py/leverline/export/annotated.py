"""The annotated CSV of an analysis: the cells as recorded, and beside them each row's decision and reason."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from leverline.analysis.annotated import annotated_text, diagnostic_columns
from leverline.analysis.document import ACTIONS
from leverline.analysis.outcome import AnalysisOutcome
from leverline.arrays import NDArray


def decided_text(outcome: AnalysisOutcome) -> Iterator[str]:
    """The CSV in parts. Each edited column gets a second, with its final values."""
    extra = _decisions(outcome) | {
        f"{name}_final": _final_texts(outcome, name) for name in outcome.decided.edits
    }
    coefficient, thresholds = outcome.coefficient_in(outcome.after), outcome.analysis.thresholds
    return annotated_text(outcome.after, coefficient, thresholds, extra)


def decided_columns(outcome: AnalysisOutcome) -> dict[str, NDArray[Any]]:
    """The same columns for a data frame, where final numbers stay numbers."""
    fit, table = outcome.after, outcome.decided.table
    columns = diagnostic_columns(fit, outcome.coefficient_in(fit), outcome.analysis.thresholds)
    columns |= _decisions(outcome)
    for name in outcome.decided.edits:
        is_number = table[name].kind == "number"
        columns[f"{name}_final"] = table[name].values.copy() if is_number else _final_texts(outcome, name)
    return columns


def _final_texts(outcome: AnalysisOutcome, name: str) -> NDArray[Any]:
    column = outcome.decided.table[name]
    texts = np.array(column.texts(np.arange(len(column))), object)
    texts[column.missing] = ""
    return texts


def _decisions(outcome: AnalysisOutcome) -> dict[str, NDArray[Any]]:
    decided, decisions = outcome.decided, outcome.analysis.decisions
    touched = np.flatnonzero(decided.standing >= 0)
    layers = np.array([*decided.edits.values(), decided.standing])[:, touched]
    different, which = np.unique(layers, axis=1, return_inverse=True)
    actions, reasons = [], []
    for indices in different.T.tolist():
        own = [decisions[index] for index in sorted(set(indices) - {-1})]
        actions.append(
            "; ".join(ACTIONS[one.action] + (f" ({one.column})" if one.column else "") for one in own)
        )
        reasons.append("; ".join(dict.fromkeys(one.reason for one in own if one.reason)))
    codes = np.full(len(decided.standing), -1)
    codes[touched] = which.ravel()
    return {
        heading: np.array([*texts, ""], object).take(codes)
        for heading, texts in (("decision", actions), ("reason", reasons))
    }
