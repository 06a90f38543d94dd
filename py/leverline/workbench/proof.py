"""How few rows overturn a coefficient: what is proved, and the rows found, removed one by one."""

from dataclasses import dataclass, replace

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.diagnostics.overturn import Overturn
from leverline.diagnostics.stability import stability
from leverline.errors import ModelError
from leverline.figures.marks import Figure
from leverline.figures.planes import Plane
from leverline.figures.stability import stability_figure
from leverline.findings.question import Question
from leverline.numerics.distributions import t_critical
from leverline.numerics.stability.work import Progress
from leverline.workbench.groups import one_row_of_each
from leverline.workbench.pictures import slope_kinds
from leverline.workbench.requests import Selection
from leverline.workbench.selection import Places
from leverline.workbench.session import Evaluation


@dataclass(frozen=True, eq=False)
class Removal:
    """Entry k of each path is the fit without the first k of `places`. `low` to `high` is the interval."""

    places: Places
    intercept: Floats
    estimate: Floats
    low: Floats
    high: Floats
    texts: list[str]


@dataclass(frozen=True, eq=False)
class Proof:
    """`reason` says why nothing is proved. `found` picks the set that was found; `removal` replays it.

    `groups` names the set, if it is one of groups.
    """

    sentence: str
    reason: str | None
    is_exact: bool
    can_tighten: bool
    figure: Figure
    found: Selection | None
    removal: Removal | None
    groups: str


def proof(now: Evaluation, goal: str, by: str | None, effort: float, progress: Progress) -> Proof:
    question, fit = now.question, now.outcome.after
    if question.focus.is_term:
        raise ModelError("A proof is about one coefficient, not a whole term. Choose one above the verdict.")
    groups = fit.design.grouping(by) if by else None
    result = stability(fit, question.index, goal, by=groups, effort=effort, progress=progress)
    found: Selection | None = None
    removal, names = None, ""
    if result.found and by:
        members = one_row_of_each(fit.design.table, by, result.found.rows)
        found = {"by": by, "members": members}
        names = f"Found: {by} {words.listing([fit.design.table[by].text(row - 1) for row in members])}."
    elif result.found:
        found, kinds = {"rows": result.found.rows.tolist()}, slope_kinds(fit, question.index)
        removal = _removal(question, now.plane({"kind": kinds[-1] if kinds else "histogram"}), result.found)
    figure = stability_figure(result)
    return Proof(
        sentence=result.sentence,
        reason=result.reason,
        is_exact=result.is_exact,
        can_tighten=result.can_tighten,
        figure=replace(figure, caption=figure.caption.removeprefix(result.sentence).strip()),
        found=found,
        removal=removal,
        groups=names,
    )


def _removal(question: Question, plane: Plane, found: Overturn) -> Removal:
    fit, rows, estimate = question.fit, found.rows, found.estimates
    indices = np.searchsorted(fit.design.row, rows)
    weights = fit.design.row_weights

    def left(values: Floats) -> Floats:
        return float(values.sum()) - np.cumsum([0.0, *values[indices]], dtype=np.float64)

    intercept = (left(weights * plane.y) - estimate * left(weights * plane.x)) / left(weights)
    intercept *= not plane.is_through_origin
    falls = not fit.design.clusters
    dfs = (fit.inference.df - step * falls for step in range(len(estimate)))
    # Past 1,000 degrees of freedom the critical value barely moves, and rounding lets it be cached.
    reach = np.array([t_critical(question.alpha, df if df < 1000 else round(df, -2)) for df in dfs])
    reach = np.nan_to_num(reach * found.std_errors)
    openings = ["With all rows", f"Without row {rows[0]}"]
    openings += [f"Without {step} rows, the last being row {row}" for step, row in enumerate(rows[1:], 2)]
    steps = zip(openings, found.is_exact.tolist(), estimate.tolist(), found.p_values.tolist(), strict=True)
    texts = [
        f"{opening}, {question.subject} is {'' if is_exact else 'about '}{words.number(value)} "
        f"({words.p_value(p_value)})."
        for opening, is_exact, value, p_value in steps
    ]
    where = Places(plane.x[indices], plane.y[indices], rows)
    return Removal(where, intercept, estimate, estimate - reach, estimate + reach, texts)
