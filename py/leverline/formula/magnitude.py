"""Numbers that doubles cannot fit accurately are refused, by row and column."""

from collections.abc import Iterable

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers
from leverline.errors import LimitError
from leverline.numerics.factorise import middle

# Past these, squares overflow or vanish.
_LARGEST, _LARGEST_WEIGHT = 1e100, 1e50
# One huge cell in a row is harmless. Two must cancel each other, to more digits than refinement keeps.
_MOST_TIMES_USUAL = 1e17


def check_magnitudes(
    columns: Iterable[tuple[str, Floats]], weights: Floats | None, position: Integers
) -> None:
    if weights is not None:
        _size_bound("weights", weights, position, _LARGEST_WEIGHT)
    huge = []
    for name, values in columns:
        bound = _size_bound(name, values, position, _LARGEST)
        usual = np.abs(values[:: len(values) // 64 + 1])
        if usual.any() and bound > (cutoff := _MOST_TIMES_USUAL * middle(usual[usual > 0])):
            huge.append((name, np.abs(values) > cutoff))
    if len(huge) > 1 and len(rows := np.flatnonzero(np.sum([mask for _, mask in huge], axis=0) > 1)):
        names = words.listing([name for name, mask in huge if mask[rows[0]]])
        raise LimitError(
            f"Row {position[rows[0]] + 1}: {names} are each over {_MOST_TIMES_USUAL:g} times their usual "
            "size, which is past the limit on magnitude. Exclude the row, or blank its filler codes."
        )


def _size_bound(name: str, values: Floats, position: Integers, limit: float) -> float:
    """A bound on the values' size, in one fast pass where they are within the limit."""
    with np.errstate(all="ignore"):
        length = float(np.sqrt(values @ values))
    if 1 / limit < length < limit or not values.any():
        return length
    index = np.abs(values).argmax()
    if not 1 / limit <= abs(values[index]) <= limit:
        raise LimitError(
            f"Row {position[index] + 1}, {name}: {words.number(float(values[index]))} is past the limit on "
            f"magnitude, {1 / limit:g} to {limit:g}. Change the units or, if it is a filler code, exclude it."
        )
    return limit
