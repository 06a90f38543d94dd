"""Further readings of a column, which a script keeps in columns of their own.

An id keeps the digits and letter case that its value loses. A time with a zone is fitted in UTC, but a rule
compares it with a date by its own clock.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from leverline.analysis.outcome import AnalysisOutcome
from leverline.tables.categories import identities
from leverline.tables.column import Column

ViewKind = Literal["exact", "local"]


@dataclass(frozen=True)
class View:
    name: str
    source: str
    kind: ViewKind

    def of(self, column: Column) -> Column:
        if self.kind == "exact":
            return replace(identities(column), name=self.name)
        return replace(column, name=self.name, values=column.local_time, utc_offset=None)


def views(outcome: AnalysisOutcome, names: Sequence[str]) -> Iterator[View]:
    formula = outcome.after.design.formula
    factors = {name for node in formula.all_variables.values() if node.is_category for name in node.columns}
    groups = {
        *outcome.analysis.cluster_columns,
        *(node.text for factor in formula.absorbed for node in factor),
    }
    for name in names:
        both = outcome.table[name], outcome.decided.table[name]
        is_group = name in groups
        needed: dict[ViewKind, bool] = {
            "exact": any(
                column.has_long_integers
                or (name in factors and column.has_ids)
                or (is_group and (column.spellings is not None or column.unreadable))
                for column in both
            ),
            "local": any(column.utc_offset is not None for column in both),
        }
        for kind in filter(needed.__getitem__, needed):
            view_name = f"{name}_{kind}"
            while view_name in outcome.table:
                view_name = "_" + view_name
            yield View(view_name, name, kind)
