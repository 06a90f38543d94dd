"""The user's corrections to the reader's guesses. Every value is plain JSON."""

from collections.abc import Mapping
from typing import Any, TypedDict

from leverline import words
from leverline.errors import DataError
from leverline.tables.column import KINDS, Column


class ReadOptions(TypedDict, total=False):
    sheet: str | None
    encoding: str | None
    separator: str | None
    quotes: bool | None
    header_line: int | None
    pad_short_rows: bool | None
    row_names: bool | None
    keep_footer: bool | None
    types: Mapping[str, str] | None
    decimal: Mapping[str, str] | str | None
    date_order: Mapping[str, str] | str | None
    keep_na: Mapping[str, bool] | bool | None
    keep_case: Mapping[str, bool] | bool | None


FOR_FILE: dict[str, type] = {
    "sheet": str,
    "encoding": str,
    "separator": str,
    "quotes": bool,
    "header_line": int,
    "pad_short_rows": bool,
    "row_names": bool,
    "keep_footer": bool,
}
_FOR_COLUMNS: dict[str, tuple[object, ...]] = {
    "types": KINDS,
    "decimal": (".", ","),
    "date_order": ("dmy", "mdy", "ymd"),
    "keep_na": (True, False),
    "keep_case": (True, False),
}
_IN_WORDS = {str: "text", bool: "true or false", int: "a whole number"}


def check_options(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        if name not in FOR_FILE and name not in _FOR_COLUMNS:
            known = words.listing([*FOR_FILE, *_FOR_COLUMNS], 20)
            raise DataError(f"'{name}' is not a reading option. The options are {known}.")
        if value is None:
            continue
        if name in _FOR_COLUMNS:
            for item in value.values() if isinstance(value, Mapping) else [value]:
                if item not in _FOR_COLUMNS[name]:
                    allowed = " or ".join(map(repr, _FOR_COLUMNS[name]))
                    raise DataError(f"The option {name} cannot be {item!r}. Use {allowed}.")
        elif type(value) is not FOR_FILE[name]:
            raise DataError(f"The option {name} must be {_IN_WORDS[FOR_FILE[name]]}, not {value!r}.")
    mark = options.get("separator")
    if mark is not None and (len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0'):
        raise DataError(f"{mark!r} cannot be the separator. Use one character, such as ',' or ';'.")


def columns_named(options: Mapping[str, Any]) -> list[str]:
    return [column for value in options.values() if isinstance(value, Mapping) for column in value]


def for_column(options: Mapping[str, Any], option: str, column: str) -> Any:
    """The option's value for this column, or None to guess."""
    value = options.get(option)
    return value.get(column) if isinstance(value, Mapping) else value


def setting(column: Column, option: str, reading: Mapping[str, Any]) -> Any:
    """The value that a reading option had for this column, whether given or guessed; None if it had none."""
    noted = (note.value for note in column.notes if note.option == option)
    return next(noted, for_column(reading, option, column.name))
