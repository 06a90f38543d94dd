"""One description of a result, shown as text by `repr` and as HTML in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class View:
    """A title, a table whose first column labels its rows, and sentences below it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def text(self) -> str:
        table = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = ["  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in table]
        notes = ["", *map(printable, self.notes)] if self.notes else []
        return "\n".join([printable(self.title), "", *lines, *notes])

    def html(self) -> str:
        from html import escape  # Deferred, to keep it out of the page's start.

        head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in self.header)
        body = "".join(
            f'<tr><th scope="row" style="text-align:left">{escape(label)}</th>'
            + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for label, *cells in self.rows
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        # The classes stop a notebook's MathJax from typesetting whatever lies between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{escape(self.title)}</strong></p>'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{notes}</div>"
        )


class Viewable(ABC):
    """A result that shows itself as its view, in a terminal and in a notebook."""

    @abstractmethod
    def view(self) -> View: ...

    def __repr__(self) -> str:
        return self.view().text()

    def _repr_html_(self) -> str:
        return self.view().html()


def printable(text: str) -> str:
    """Line breaks and terminal controls in a user's text become spaces."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def label_column(labels: Any) -> dict[str, Any]:
    """For `to_dict`. One Series among arrays gives a pandas frame its index."""
    if labels is None:
        return {}
    series = labels.to_series(name="label")
    # polars takes pandas text only as objects.
    return {"label": series.astype(object) if series.dtype.kind == "O" else series}
