"""Guesses of the reader's that could change a result."""

from collections.abc import Iterator

import numpy as np

from leverline.findings.finding import Finding
from leverline.findings.question import Question
from leverline.formula.design import Design
from leverline.tables.notes import Note


def find(question: Question) -> Iterator[Finding]:
    design = question.fit.design
    for note in design.table.notes_on(design.formula.columns):
        if note.needs_attention and not _is_moot(design, note):
            first, stop, rest = note.text.partition(". ")
            yield Finding(
                "reading",
                first + stop.strip(),
                rest,
                needs_attention=True,
                rows=np.array(note.rows, dtype=np.intp),
                numbers={
                    "column": note.column,
                    "option": note.option,
                    "value": note.value,
                    "choices": note.choices,
                },
            )


def _is_moot(design: Design, note: Note) -> bool:
    """An id such as 136A is no number, which does no harm where the model takes the ids as levels."""
    if note.topic not in ("unreadable", "mixed_units") or note.column is None:
        return False
    is_lost = any(out.reason == "unreadable" and out.column == note.column for out in design.left_out)
    return design.table[note.column].has_ids and not is_lost
