"""Values that may be codes for unknown, and the fit without their rows."""

from collections.abc import Iterator

from leverline import words
from leverline.diagnostics.oddities import brief
from leverline.diagnostics.suspects import Suspect
from leverline.findings.finding import AFTER_THE_ROWS, Finding, Picture, sentences
from leverline.findings.question import Question

_VALUES_TOLD = 4


def find(question: Question) -> Iterator[Finding]:
    diagnosis = question.diagnosis
    if not (found := diagnosis.suspects):
        return
    consequence, rows = question.without(diagnosis.coded), question.fit.design.row[diagnosis.coded]
    columns = list(dict.fromkeys(one.column for one in found))
    is_limit = all("common than" in one.reason and one.value not in (-1, 0, 1) for one in found)
    if len(columns) > 1:
        guess = "limits of measurement" if is_limit else "codes for unknown"
        headline = f"Some values of {words.listing(columns, 3)} look like {guess}."
    else:
        values = words.listing([brief(value) for value in sorted(one.value for one in found)], _VALUES_TOLD)
        guess = "codes for unknown" if found[1:] else "a code for unknown"
        if is_limit:
            guess = "limits of measurement" if found[1:] else "a limit of measurement"
        elif len(found) == 1 and found[0].value == 0:
            guess += ", or may mean none"
        headline = f"In {columns[0]}, {values} may be {guess}."
    # A zero may mean none, and a pile at one end may be a true limit.
    may_be_real = is_limit or all(one.value == 0 for one in found)
    is_urgent = not may_be_real or (not is_limit and not diagnosis.without(diagnosis.coded).own.size < 2)
    told = [_held(question, one) for one in found[:_VALUES_TOLD]]
    if len(found) == 1:
        told = [told[0].replace(f"{columns[0]} is {values}", "It stands", 1)]
    reasons = {one.reason for one in found}
    if len(reasons) == 1:
        told.append(f"{'Each' if found[1:] else 'That value'} {found[0].reason}.")
    them = "that row" if len(rows) == 1 else "those rows"
    if is_limit:
        next_step = (
            "If values beyond a limit were recorded as that limit, say so, and report the fit both ways."
        )
    else:
        next_step = "Look it up in the codebook. Treat a code as missing; if the value is real, keep it."
    yield Finding(
        "placeholders",
        headline,
        sentences(*told, f"Without {them}, {consequence.text}"),
        next_step,
        needs_attention=consequence.is_material,
        rows=rows if consequence.is_material else question.fit.design.row[diagnosis.unnamed(diagnosis.coded)],
        numbers={
            "values": [{"column": one.column, "value": one.value, "count": one.count} for one in found],
            **consequence.numbers,
        },
        table=consequence.table,
        is_aside=is_limit,
        rank=AFTER_THE_ROWS if consequence.is_material and not is_urgent else -1,
        figure=Picture("histogram", column=found[0].column, rows=found[0].rows),
    )


def _held(question: Question, suspect: Suspect) -> str:
    where = question.naming(suspect.rows) if suspect.count == 1 else words.count(suspect.count, "row")
    return f"{suspect.column} is {brief(suspect.value)} in {where}."
