"""The user's own data frame, handed back with more columns."""

from collections.abc import Mapping
from typing import Any

from leverline.display import label_column
from leverline.formula.labels import has_index
from leverline.tables.table import Table


def with_columns(frame: Any, table: Table, columns: Mapping[str, Any]) -> Any:
    """A new frame of the same kind. Without one, the columns alone, ready to make one."""
    from leverline.analysis.annotated import beside

    if frame is None:
        return {**columns, **label_column(table.index)}
    added = dict(zip(beside(list(map(str, frame.columns)), columns), columns.values(), strict=True))
    if has_index(frame):
        return frame.assign(**added)
    series = type(frame.to_series())
    # polars has nulls for what is missing, and takes text from lists.
    return frame.with_columns(
        series(name, own.tolist(), strict=False)
        if own.dtype.kind == "O"
        else series(name, own, nan_to_null=True)
        for name, own in added.items()
    )
