"""`fit(X, y)`: predictors and a response as a table with names."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from leverline import words
from leverline.errors import DataError, LimitError
from leverline.formula.labels import aligned
from leverline.formula.tokens import quote_name
from leverline.numerics.sparse import MOST_CELLS
from leverline.tables.frames import as_table
from leverline.tables.table import Table


def predictor_table(predictors: Any, names: Sequence[str] = ()) -> Table:
    """Frames and dicts keep their names. Other columns take `names`, or else x, or x1, x2, ..."""
    is_structured = isinstance(predictors, np.ndarray) and predictors.dtype.names
    if isinstance(predictors, Table | Mapping) or hasattr(predictors, "columns") or is_structured:
        return as_table(predictors)
    predictors = dense(predictors)
    shape = _shape(predictors)
    if len(shape) not in (1, 2) or shape[1:] == (0,):
        raise DataError("X must have one row for each observation and one column for each predictor.")
    # Lists that mix numbers with text must not all become text.
    kind = None if hasattr(predictors, "__array__") else object
    columns = [predictors] if len(shape) == 1 else list(np.asarray(predictors, dtype=kind).T)
    if not names:
        names = default_names(len(columns)) if len(columns) > 1 else [series_name(predictors, "x")]
    if len(names) != len(columns):
        raise DataError(
            f"X has {words.count(len(columns), 'column')}. Give {words.listing(names)}, in order."
        )
    return as_table(dict(zip(names, columns, strict=True)))


def formula_and_table(predictors: Any, response: Any) -> tuple[str, Table]:
    """The model with an intercept and every predictor."""
    table = predictor_table(predictors)
    response = aligned(dense(response), table.index, "y")
    shape = _shape(response)
    if shape not in ((table.n_rows,), (table.n_rows, 1)):
        raise DataError(
            f"y must hold one value for each of X's {table.n_rows:,} rows. "
            "Call fit(X, y), or fit('y ~ x', data) with the formula first."
        )
    name = series_name(response, "y")
    while name in table:
        name += "_"
    column = as_table({name: response if len(shape) == 1 else np.asarray(response)[:, 0]})[name]
    return f"{quote_name(name)} ~ .", table.replacing(column)


def default_names(count: int) -> list[str]:
    return [f"x{k + 1}" for k in range(count)] if count > 1 else ["x"]


def is_sparse(matrix: Any) -> bool:
    return hasattr(type(matrix), "toarray")


def dense(matrix: Any) -> Any:
    """A SciPy sparse matrix with its zeros written out; anything else as it is."""
    if not is_sparse(matrix):
        return matrix
    if math.prod(matrix.shape) > MOST_CELLS:
        raise LimitError(
            f"This sparse matrix is {matrix.shape[0]:,} by {matrix.shape[-1]:,}, past the limit on matrix "
            f"cells, {MOST_CELLS:,}. If its columns are dummies, absorb their category, as in y ~ x | firm."
        )
    return matrix.toarray()


def _shape(values: Any) -> tuple[int, ...]:
    try:
        return tuple(np.shape(values))
    except ValueError:
        raise DataError(
            "The rows have different lengths. Give every row the same number of values."
        ) from None


def series_name(series: Any, default: str) -> str:
    name = getattr(series, "name", None)
    return name if isinstance(name, str) and name else default
