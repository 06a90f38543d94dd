"""pandas objects know their rows by label, so they are matched to a table's rows by label or refused."""

from typing import Any

import numpy as np

from leverline.arrays import Integers
from leverline.errors import DataError
from leverline.tables.table import Table


def is_index(given: object) -> bool:
    return hasattr(given, "get_indexer")


def has_index(given: object) -> bool:
    return is_index(getattr(given, "index", None))


def aligned(given: Any, index: Any, role: str) -> Any:
    """A Series or frame in the order of this index. Anything else is taken to be in that order."""
    if index is None or not has_index(given) or given.index.equals(index):
        return given
    if not given.index.is_unique:
        raise DataError(
            f"The index of {role} differs from the data's and repeats labels, so rows cannot be matched. "
            "Give both the same index or, if they are in the same order, pass .to_numpy()."
        )
    places = given.index.get_indexer(index)
    if (places < 0).any():
        raise DataError(
            f"The index of {role} lacks the data's label {index[places < 0].tolist()[0]!r}. "
            "Give both the same index or, if they are in the same order, pass .to_numpy()."
        )
    return given.iloc[places]


def positions_of(labels: Any, table: Table) -> Integers:
    """The rows of a frame that have these labels."""
    index = table.index
    if index is None:
        raise DataError(
            "These are pandas labels, and the data are no pandas frame. Give a mask, or row numbers from 1."
        )
    places, absent = index.get_indexer_non_unique(labels)
    if len(absent):
        raise DataError(f"No row has the label {list(labels)[absent[0]]!r}. Choose from the data's index.")
    if len(places) > len(labels):
        raise DataError("Several rows share one of these labels. Give a mask, or reset the index.")
    return np.asarray(places)


def labels_of(table: Table, rows: Integers) -> Any:
    """The frame's labels of these rows, as a pandas Index; None for other data."""
    return None if table.index is None else table.index.take(rows - 1)
