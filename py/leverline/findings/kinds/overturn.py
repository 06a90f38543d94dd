"""The fewest rows found whose removal changes the conclusion, and how many are proved to be too few."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from leverline import words
from leverline.arrays import Integers, union
from leverline.diagnostics.deciding import rows_to_lose_significance
from leverline.diagnostics.overturn import Overturn
from leverline.diagnostics.stability import QUICK, Stability, sets_of, stability
from leverline.diagnostics.usual_size import usual_size
from leverline.findings.finding import Finding, no_rows, sentences
from leverline.findings.question import Question

_FRAGILE_FACTOR = 3
_MOST_FOR_A_TERM = 25


@dataclass(frozen=True, eq=False)
class Told:
    """The `rows` that other findings have blamed, and whether those account for a fragile result."""

    rows: Integers
    is_explained: bool

    def names_any(self, rows: Integers) -> bool:
        return len(union(self.rows, rows)) < len(self.rows) + len(rows)


def find(question: Question, told: Told) -> Iterator[Finding]:
    fit = question.fit
    p_value = question.focus.test(fit).p_value
    most = min(max(fit.n // 20, 5), 1_000, fit.n // 4, fit.df_residual - 1)
    if math.isnan(p_value) or most < 1:
        return
    if question.focus.is_term:
        yield from _of_term(question, min(most, _MOST_FOR_A_TERM), told)
        return
    significance = stability(
        fit, question.index, "significance", alpha=question.alpha, most=most, effort=QUICK
    )
    yield _finding(question, significance, told)
    # The sign of an estimate that cannot be told from 0 is no conclusion. Otherwise it is asked about where
    # few rows undo the significance, or where only the sign has a proof.
    if significance.is_significant and (significance.found or (significance.reason and fit.is_least_squares)):
        sign = stability(fit, question.index, "sign", alpha=question.alpha, most=most, effort=QUICK)
        if sign.found or sign.at_least > significance.at_least:
            if significance.found:
                told = Told(union(told.rows, significance.found.rows), is_explained=True)
            yield _finding(question, sign, told)


def _finding(question: Question, result: Stability, told: Told) -> Finding:
    aim = f"reverse the sign of {question.subject}"
    if result.goal == "significance":
        aim = f"make {question.subject} {'no longer ' if result.is_significant else ''}significant"
    safe, numbers = (
        result.at_least - 1,
        {"goal": result.goal, "at_least": result.at_least, "is_exact": result.is_exact},
    )
    if result.found:
        return replace(_overturned(question, result.found, aim, told, numbers), proof=result)
    searched = f"No {sets_of(result.searched, 'row', up_to=True)} was found that would"
    if not safe:
        headline, body = f"{searched} {aim}.", "That is a search, and no proof."
    else:
        if result.goal == "significance" and result.is_significant:
            aim = f"undo the significance of {question.subject}"
        headline = f"It is proved that no {sets_of(safe, 'row')} can {aim}."
        body = f"{searched}." if result.searched > safe else ""
    return Finding("overturn", headline, body, numbers={**numbers, "most": result.searched}, proof=result)


def _overturned(
    question: Question, found: Overturn, aim: str, told: Told, numbers: dict[str, Any]
) -> Finding:
    fit, size = question.fit, found.size
    enough = _FRAGILE_FACTOR * size + 1
    t_value = float(fit.estimates.t_values[question.index])
    usual = usual_size(fit.df_residual + 2, t_value, found.goal, alpha=question.alpha)
    is_told, is_explained = told.names_any(found.rows), told.is_explained
    is_few = enough < min(usual, fit.df_residual // 4) and fit.inference.sandwich is None and not is_explained
    said = [] if is_told else [f"{'It is' if size == 1 else 'They are'} {question.naming(found.rows)}."]
    said.append(f"The estimate {words.movement(found.estimates[0], found.estimates[-1])}.")
    if size > 1:
        safe = numbers["at_least"] - 1
        said.append(
            f"It is proved that no {sets_of(safe, 'row')} can." if safe else "A smaller set may exist."
        )
    if is_few:
        said.append(f"Sound data with the same t statistic would need over {enough:,}.")
    elif not is_explained:
        said.append("That measures how near the line the result is, and says nothing against those rows.")
    return Finding(
        "overturn",
        f"Removing {size:,} of the {fit.n:,} rows would {aim}.",
        sentences(*said),
        "Check their records, and report the fit both ways." if is_few else "",
        needs_attention=is_few,
        rows=no_rows() if is_told else found.rows,
        numbers={
            **numbers,
            "size": size,
            "usual_size": usual if math.isfinite(usual) else None,
            "path": found.to_dict(),
        },
        figure=question.picture(found.rows),
    )


def _of_term(question: Question, most: int, told: Told) -> Iterator[Finding]:
    fit, focus, alpha = question.fit, question.focus, question.alpha
    if (found := rows_to_lose_significance(fit, focus, most, alpha)) is None:
        return
    size = len(found[0])
    # A p-value that has only just crossed the line has changed little, so go on to twice the level.
    if found[1].p_value < 2 * alpha:
        found = rows_to_lose_significance(fit, focus, min(2 * size + 1, most), min(2 * alpha, 0.5)) or found
    rows, consequence = fit.design.row[found[0]], question.without(found[0])
    is_told = told.names_any(rows)
    named = question.naming(rows)
    if len(rows) != size:
        named = f"{len(rows):,} ({named})"
    yield Finding(
        "overturn",
        f"Removing {size:,} of the {fit.n:,} rows would make {question.subject} no longer significant.",
        "" if is_told else f"Without {named}, it has {question.p_value(found[1].p_value)}.",
        rows=no_rows() if is_told else rows,
        numbers={"goal": "significance", "size": size, **consequence.numbers},
        table=consequence.table,
        figure=question.picture(rows),
    )
