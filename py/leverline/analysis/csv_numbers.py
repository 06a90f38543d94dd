"""Numbers as the cells of CSV, as "%.14g" writes them, with no Python object for each.

A cell is put together from words of four characters, padded with NULs that are taken out at the end.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from leverline.arrays import Floats, Integers, NDArray

Words = NDArray[np.uint32]
_DIGITS = 14
_LEAST_PLAIN_POWER = -4
_MOST_POWER = 290
_GROUP = 10_000
_POWERS = np.array([float(f"1e{power}") for power in range(-_MOST_POWER, _MOST_POWER + _DIGITS)])
_WHOLE_POWERS = np.array([10**power for power in range(20)], np.uint64)
_EXPONENTS = np.array([f"e{power:+03}" for power in range(-_MOST_POWER, _MOST_POWER + 2)] + [""], "S8")
_COMMA, _COMMA_MINUS, _INFINITY, _ZERO, _LINE_END = np.array([",", ",-", "Inf", "0", "\n"], "S4").view(
    np.uint32
)


def _tables() -> tuple[Words, Words, Words]:
    """0000 to 9999, then the same without leading zeros; without final ones; and after a point."""
    digits = np.indices((10,) * 4, np.uint8).reshape(4, -1).T
    text = np.ascontiguousarray(digits + ord("0"))
    leading = text * np.logical_or.accumulate(digits, axis=1)
    final = text * np.logical_or.accumulate(digits[:, ::-1], axis=1)[:, ::-1]
    pointed = np.concatenate([text, final])
    pointed[:, 0] = ord(".")
    pointed[_GROUP, 0] = 0
    tables = (np.concatenate([text, leading]), np.concatenate([text, final]), pointed)
    return tuple(np.ascontiguousarray(table).view(np.uint32).ravel() for table in tables)  # type: ignore[return-value]


_WHOLE, _FRACTION, _FIRST_OF_FRACTION = _tables()


def number_lines(columns: Sequence[NDArray[Any]]) -> list[bytes]:
    """The columns' cells in each row, each after a comma. NaN is an empty cell."""
    words = [word for values in columns for word in _words(values.astype(np.float64))]
    rows = np.array([*words, np.full(len(columns[0]), _LINE_END)]).T
    return rows.tobytes().translate(None, b"\0").split(b"\n")[:-1]


def _words(values: Floats) -> list[Words]:
    sizes = np.abs(values)
    has_digits = (sizes >= _POWERS[0]) & (sizes < 10.0**_MOST_POWER)
    sizes = np.where(has_digits, sizes, 1)
    power = np.floor(np.log10(sizes)).astype(np.intp)
    digits = np.rint(sizes * _POWERS.take(_DIGITS - 1 - power + _MOST_POWER, mode="clip")) * has_digits
    is_carried = digits >= 10.0**_DIGITS
    digits[is_carried], power = 10.0 ** (_DIGITS - 1), power + is_carried
    is_plain = (power >= _LEAST_PLAIN_POWER) & (power < _DIGITS)
    decimals = _DIGITS - 1 - power * is_plain
    unit = _POWERS.take(decimals + _MOST_POWER)
    whole = np.floor(digits / unit)
    words = [np.where(values < 0, _COMMA_MINUS, _COMMA), *_whole_words(whole.astype(np.int64))]
    words[-1][whole == 0] = _ZERO
    words[-1][np.abs(values) >= 10.0**_MOST_POWER] = _INFINITY
    words[-1][np.isnan(values)] = 0
    if (fraction := digits - whole * unit).any():
        words += _fraction_words(fraction, decimals)
    if not is_plain.all():
        words += list(
            _EXPONENTS.take(np.where(is_plain, -1, power + _MOST_POWER)).view(np.uint32).reshape(-1, 2).T
        )
    return words


def _whole_words(whole: Integers) -> list[Words]:
    words: list[Words] = []
    while not words or whole.any():
        higher = whole // _GROUP
        words.insert(0, _WHOLE.take((whole - higher * _GROUP).astype(np.intp) + (higher == 0) * _GROUP))
        whole = higher
    return words


def _fraction_words(fraction: Floats, decimals: Integers) -> list[Words]:
    """The point and three digits, then four at a time."""
    n_words = int(decimals.max()) // 4 + 1
    rest = fraction.astype(np.uint64) * _WHOLE_POWERS.take(4 * n_words - 1 - decimals)
    words: list[Words] = []
    is_last = np.ones(len(rest), np.bool_)
    for table in [*[_FRACTION] * (n_words - 1), _FIRST_OF_FRACTION]:
        higher = rest // _GROUP
        group = (rest - higher * _GROUP).astype(np.intp)
        words.insert(0, table.take(group + is_last * _GROUP))
        rest, is_last = higher, is_last & (group == 0)
    return words
