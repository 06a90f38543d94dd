"""Every row that was read, and what became of it."""

from collections.abc import Iterator

import numpy as np

from leverline import words
from leverline.findings.finding import Finding, sentences
from leverline.findings.question import Question

_LARGE_LOSS = 0.1


def find(question: Question) -> Iterator[Finding]:
    design, used = question.fit.design, question.fit.n
    read, left_out = design.table.n_rows, design.left_out
    lost = sum(len(out.rows) for out in left_out if out.reason in ("missing", "unreadable", "undefined"))
    is_large = lost > _LARGE_LOSS * read
    groups = [{"reason": out.reason, "column": out.column, "count": len(out.rows)} for out in left_out]
    yield Finding(
        "ledger",
        f"{words.count(read, 'row')} read, {'all' if used == read else f'{used:,}'} used.",
        sentences(*(out.text for out in left_out)),
        f"Check whether the {lost / read:.0%} that could not be used differ from the rest."
        if is_large
        else "",
        needs_attention=is_large,
        is_aside=True,
        rows=np.sort(np.concatenate([design.row[:0], *(out.rows for out in left_out)])),
        numbers={"read": read, "used": used, "left_out": groups},
    )
