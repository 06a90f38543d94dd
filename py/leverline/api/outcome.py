"""What `analyse` and `replay` return: an analysis carried out on data, and the ways to export it."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, TextIO

from leverline.analysis.accounting import RowLedger
from leverline.analysis.annotated import ENCODING
from leverline.analysis.carrying import Match
from leverline.analysis.document import Analysis, AnalysisError
from leverline.analysis.outcome import AnalysisOutcome
from leverline.api.fit import Fit
from leverline.api.frames import with_columns
from leverline.api.notebook import fit_html
from leverline.diagnostics.comparison import BothWays
from leverline.diagnostics.holdout import Holdout
from leverline.export.annotated import decided_columns, decided_text
from leverline.export.code.frame_recipe import DATA_FILE, recipe_for, write_data
from leverline.export.code.python import python_script
from leverline.export.code.r import r_script
from leverline.export.paper.latex import latex
from leverline.export.paper.markdown import markdown
from leverline.export.paper.methods import methods_paragraph
from leverline.export.paper.table import paper_table
from leverline.export.paper.word import word
from leverline.export.report.page import report_html
from leverline.export.report.tables import summary_view
from leverline.export.review import Review
from leverline.tables.stored import store
from leverline.tables.table import Progress, Table


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    result: AnalysisOutcome
    frame: Any = None
    """The data, if they were a pandas or polars frame."""

    @property
    def analysis(self) -> Analysis:
        return self.result.analysis

    @property
    def table(self) -> Table:
        """The data as recorded."""
        return self.result.table

    @property
    def after(self) -> Fit:
        """The fit that follows the decisions."""
        return Fit(self.result.after, self.frame)

    @property
    def before(self) -> Fit | None:
        """The fit with the filter but no decision; None if the data cannot be fitted as recorded."""
        return Fit(self.result.before, self.frame) if self.result.before else None

    @property
    def both_ways(self) -> BothWays | None:
        return self.result.both_ways

    @property
    def movement(self) -> str:
        return self.result.movement

    @property
    def ledger(self) -> RowLedger:
        return self.result.ledger

    @property
    def cautions(self) -> tuple[str, ...]:
        return self.result.cautions

    @property
    def carried_over(self) -> tuple[Match, ...]:
        return self.result.carried_over

    @property
    def reading_changes(self) -> tuple[str, ...]:
        return self.result.reading_changes

    def holdout(self, progress: Progress | None = None) -> Holdout:
        """Whether the decisions help to predict held-out rows. It refits many times."""
        return self.result.holdout(progress)

    def decide(
        self,
        action: str,
        *,
        rows: Iterable[Any] | None = None,
        rule: str | None = None,
        column: str | None = None,
        value: object = None,
        reason: str = "",
        overrides: bool = True,
    ) -> "Outcome":
        """The outcome of one more decision, on `rows` or on those where `rule` holds.

        rows: numbers from 1, a mask, or a pandas frame's labels (as an Index, if they are numbers).
        action: "keep", "correct" (`column` to `value`), "missing" (`column`), "exclude" or "set_aside".
        value: a number or a date, or text that is read as the column's own cells are.
        overrides: False leaves every earlier decision in force, as the workbench does by default.
        """
        return Outcome(
            self.result.decide(
                action, rows=rows, rule=rule, column=column, value=value, reason=reason, overrides=overrides
            ),
            self.frame,
        )

    def to_json(self) -> str:
        """The analysis with the file's hash, for `replay` or the workbench to open."""
        return self.result.to_json()

    def report(self, progress: Progress | None = None) -> str:
        """One self-contained HTML page."""
        return report_html(self.result, progress)

    def r_code(self) -> str:
        """A script that reaches the final coefficients from the original file, and checks them.

        A data frame has no file, so its scripts read the one that `write_data` writes.
        """
        return r_script(recipe_for(self.result))

    def python_code(self) -> str:
        """The same as `r_code`, on pandas and statsmodels."""
        return python_script(recipe_for(self.result))

    def write_data(self, path: str | os.PathLike[str] = DATA_FILE) -> None:
        """The columns in use, as recorded, in the CSV file that a data frame's scripts read."""
        with self._writing(path, "utf-8") as file:
            write_data(self.result, file)

    def methods(self) -> str:
        """A paragraph for a paper: what was fitted, checked, decided and changed."""
        return methods_paragraph(Review(self.result))

    def word_table(self) -> bytes:
        """The estimates as recorded and after the decisions, as a .docx file."""
        return word(paper_table(self.result))

    def latex_table(self) -> str:
        """The same table, for the booktabs package."""
        return latex(paper_table(self.result))

    def markdown_table(self) -> str:
        return markdown(paper_table(self.result))

    def annotate(self) -> Any:
        """Your frame, copied, with each row's diagnostics, decision and reason. For a file, those alone."""
        return with_columns(self.frame, self.table, decided_columns(self.result))

    def write_annotated(self, file: str | os.PathLike[str] | TextIO) -> None:
        """Every row with its diagnostics, decision and reason, as CSV. Open a file with newline=""."""
        with (
            self._writing(file, ENCODING) if isinstance(file, str | os.PathLike) else nullcontext(file) as out
        ):
            out.writelines(decided_text(self.result))

    def _writing(self, path: str | os.PathLike[str], encoding: str) -> TextIO:
        if os.path.isfile(path) and (own := self.table.sha256()) and own == store(path).sha256():
            raise AnalysisError(f"{path} is the input, which is never overwritten. Choose another name.")
        return open(path, "w", encoding=encoding, newline="")

    def __repr__(self) -> str:
        return summary_view(self.result).text()

    def _repr_html_(self) -> str:
        outcome, fit = self.result, self.result.after
        view = summary_view(outcome)
        return fit_html(fit, outcome.question_in(fit), id_column=outcome.analysis.id_column, view=view)
