"""Parts of a model matrix, whether it is an array or sparse. The first chart loads this, and not `sparse`."""

from typing import TYPE_CHECKING

import numpy as np

from leverline.arrays import Integers

if TYPE_CHECKING:
    from leverline.numerics.sparse import Matrix


def take_rows(matrix: "Matrix", rows: Integers) -> "Matrix":
    """An array stays stored by column."""
    return matrix.T.take(rows, axis=1).T if isinstance(matrix, np.ndarray) else matrix.take(rows)


def take_columns(matrix: "Matrix", columns: list[int]) -> "Matrix":
    return (
        matrix.T[columns].T if isinstance(matrix, np.ndarray) else matrix.select(np.array(columns, np.intp))
    )
