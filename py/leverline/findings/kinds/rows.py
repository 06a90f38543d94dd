"""The rows that a result rests on, or that are plainly wrong: one story, under the kind that fits it."""

import math
from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.arrays import Integers
from leverline.diagnostics.culprits import Culprits
from leverline.diagnostics.oddities import Oddity, brief, oddities
from leverline.findings.finding import BEFORE_THE_MODEL, Finding, sentences
from leverline.findings.question import Question
from leverline.findings.remedies import mended_fit
from leverline.models.protocol import Fitted
from leverline.order import largest

_NAMED_IN_HEADLINE = 4
_ODDITIES_WEIGHED = 4
# Rows mask each other if their joint shift is this many times the sum of their own.
_MASKING = 1.5
_LEADING_SHARE = 0.9
_WORTH_NAMING = 0.75


def find(question: Question) -> Iterator[Finding]:
    culprits = question.diagnosis.culprits
    kind = None if culprits is None else _kind(question, culprits)
    if culprits is not None and kind is not None:
        yield _blame(question, culprits, kind)
    else:
        yield from _largest_shift(question)
    if kind != "masking" and question.diagnosis.explanation is not None and question.fit.is_least_squares:
        others = "" if culprits is None else "other "
        yield Finding(
            "masking",
            f"A resistant fit finds no {others}rows that hide each other.",
            numbers={"is_masked": False},
        )


def _kind(question: Question, culprits: Culprits) -> str:
    if not culprits.matter:
        return "outliers"
    if len(culprits.indices) == 1:
        return "short_list"
    removal = question.diagnosis.without(culprits.indices)
    index = question.index if removal.elsewhere is None else removal.elsewhere
    alone = question.fit.influence.without_each(index, culprits.indices)[0] - removal.effects.estimate[index]
    shares = alone / (removal.effects.change[index] or math.inf)
    if len(shares) > 2 and shares.max() >= _LEADING_SHARE and np.abs(shares).sum() < 2 * shares.max():
        return "leading_row"
    return "masking" if 0 < _MASKING * np.abs(shares).sum() < 1 or shares.sum() < 0 else "short_list"


def _blame(question: Question, culprits: Culprits, kind: str) -> Finding:
    fit, diagnosis, indices = question.fit, question.diagnosis, culprits.indices
    removal, consequence = diagnosis.without(indices), question.without(indices)
    # The headline names another coefficient if the rows do more to that one than to the asked one.
    is_own = removal.own.is_decisive or (removal.own.is_material and not removal.is_decisive)
    moved = question.index if is_own or removal.elsewhere is None else removal.elsewhere
    indices = _in_order(question, indices, moved) if culprits.matter else indices
    rows, is_one = fit.design.row[indices], len(indices) == 1
    is_few = len(rows) <= _NAMED_IN_HEADLINE
    who = words.capitalised(question.naming(np.sort(rows))) if is_few else f"A group of {len(rows):,} rows"
    s = "s" if is_one or not is_few else ""
    what = "this result" if moved == question.index else question.subject_at(moved)
    beside_codes = _beside_the_codes(question, is_one=is_one)
    if beside_codes:
        headline = f"{who} lie{s} far from the rest."
    elif not culprits.matter:
        headline = f"{who} lie{s} far from the rest, but hardly move{s} this result."
    elif removal.elsewhere is None and removal.own.size < 1 and not removal.is_decisive:
        headline = f"{who} change{s} the standard error of this result, and hardly the estimate."
    else:
        headline = f"{who} {'together ' if kind == 'masking' and is_few else ''}move{s} {what}."
    told = [] if is_few else [f"They are {question.naming(np.sort(rows) if len(rows) <= 10 else rows)}."]
    why, has_slip = _why_odd(question, indices)
    told += why
    if kind == "masking":
        told.append("They hide each other: leaving out any one changes far less.")
    elif kind == "leading_row":
        told.append(f"Row {rows[0]} does most of it.")
    told.append(beside_codes or f"Without {'it' if is_one else 'them'}, {consequence.text}")
    if is_few:
        next_step = "Check its record. If that is" if is_one else "Check their records. If those are"
        both_ways = " and report the fit both ways" if culprits.matter else ""
        next_step += f" right, keep {'it' if is_one else 'them'}{both_ways}."
    else:
        next_step = "Look for what they share. Correct them if they are wrong; if not, add that to the model."
    return Finding(
        kind,
        headline,
        sentences(*told),
        next_step,
        needs_attention=True,
        is_aside=not culprits.matter,
        rows=rows,
        numbers={
            "listed": len(rows),
            "is_masked": kind == "masking",
            "is_decisive": consequence.is_decisive,
            "moves": fit.design.names[moved] if culprits.matter else None,
            "cooks_distance": fit.influence.cooks_distance[indices].tolist(),
            **consequence.numbers,
        },
        table=None if beside_codes else consequence.table,
        figure=question.picture(rows, moved),
        rank=BEFORE_THE_MODEL if culprits.matter and (has_slip or _explain_more(question, indices)) else -1,
    )


def _beside_the_codes(question: Question, *, is_one: bool) -> str:
    """Codes that swamp a fit hide what any other row does to it, so that is told with the codes gone."""
    diagnosis = question.diagnosis
    if not len(diagnosis.set_aside) or diagnosis.swamping is None or question.focus.is_term:
        return ""
    before, after = (diagnosis.without(own).result.estimate for own in (diagnosis.set_aside, diagnosis.named))
    if math.isnan(before + after):
        return ""
    moved, them = words.movement(before, after), "it" if is_one else "them"
    return f"Once the suspected codes are gone, {question.subject} {moved} without {them}."


def _in_order(question: Question, indices: Integers, moved: int) -> Integers:
    """By what each alone does to the coefficient."""
    shifts = (
        question.fit.influence.without_each(moved, indices)[0] - question.fit.estimates.coefficients[moved]
    )
    return indices[largest(np.abs(shifts), len(indices))]


def _why_odd(question: Question, indices: Integers) -> tuple[list[str], bool]:
    """Sentences on the first few rows, and whether one of them names a likely slip."""
    fit = mended_fit(question)
    rest = question.diagnosis.without(indices).rest if fit is question.fit else fit.try_without(indices)
    found = oddities(fit, indices, rest, _ODDITIES_WEIGHED)
    first = found[0]
    if first and found[1:] and _lie_beyond_together(fit, indices, found):
        values = fit.design.table[first.column].values[fit.design.position[indices]]
        ends = " to ".join(dict.fromkeys(brief(float(end)) for end in (values.min(), values.max())))
        kinds = {odd.slip.partition(":")[0] for odd in found if odd}
        slip = kinds.pop() if len(kinds) == 1 else ""
        return [
            f"Their {first.column} is {ends}.",
            f"{words.capitalised(first.beside)}.",
            slip and f"{slip}.",
        ], bool(slip)
    told, is_few = [], len(indices) <= _NAMED_IN_HEADLINE
    # Where other rows lie as far out in that column, one row's lucky factor of ten is no slip.
    columns = [odd.column for odd in found if odd and odd.beside]
    slips = [odd.slip if odd and is_few and columns.count(odd.column) == 1 else "" for odd in found]
    for row, odd, slip in zip(
        fit.design.row[indices[: len(found) if is_few else 2]], found, slips, strict=False
    ):
        if odd is not None:
            whose = "Its" if len(indices) == 1 else f"Row {row}'s"
            told += [f"{whose} {odd.text}.", slip and f"{slip}."]
    return told, any(slips)


def _lie_beyond_together(fit: Fitted, indices: Integers, found: list[Oddity | None]) -> bool:
    """Whether all these rows, and not only the first few, are the largest or the smallest in one column."""
    first = found[0]
    if not (first and first.beside and all(odd and odd.column == first.column for odd in found)):
        return False
    values = fit.design.table[first.column].values[fit.design.position]
    own, others = values[indices], np.delete(values, indices)
    return bool(own.min() > others.max() or own.max() < others.min())


def _explain_more(question: Question, indices: Integers) -> bool:
    """Whether setting the rows aside gains more likelihood than mending the model does."""
    diagnosis, fit = question.diagnosis, question.fit
    if diagnosis.explanation is None or diagnosis.trouble is None:
        return False
    sigma = diagnosis.without(indices).sigma
    if not sigma > 0 or fit.model.family != "gaussian":
        return True
    return fit.n * math.log(fit.linear.sigma / sigma) > diagnosis.explanation.model_gain


def _largest_shift(question: Question) -> Iterator[Finding]:
    fit, diagnosis = question.fit, question.diagnosis
    if fit.df_residual < 2 or fit.linear.is_exact or diagnosis.trouble is not None or diagnosis.is_separated:
        return
    if diagnosis.is_untestable_term:
        return
    shifts = question.focus.shifts(fit)
    shifts[diagnosis.named] = 0
    index = largest(shifts, 1)
    removal, consequence = diagnosis.without(index), question.without(index)
    size = removal.own.size
    # A reader holds the bound against the standard error that is printed, which is the one with the row.
    if not question.focus.is_term and (error := removal.effects.std_error[question.index]) > 0:
        size = max(size, float(abs(removal.effects.change[question.index]) / error))
    numbers = {
        "listed": 0,
        "cooks_distance": fit.influence.cooks_distance[index].tolist(),
        **consequence.numbers,
    }
    if size < _WORTH_NAMING:
        other = "other " if len(diagnosis.named) else ""
        most = f"{words.number(math.ceil(size * 10) / 10, 1)} standard errors"
        yield Finding(
            "short_list", f"No {other}single row moves {question.subject} by over {most}.", numbers=numbers
        )
    elif not math.isnan(size):
        rows = fit.design.row[index]
        yield Finding(
            "short_list",
            f"{words.capitalised(question.naming(rows))} moves {question.subject} more than any other.",
            sentences(*_why_odd(question, index)[0], f"Without it, {consequence.text}"),
            rows=rows,
            numbers=numbers,
            table=consequence.table,
            figure=question.picture(rows),
        )
