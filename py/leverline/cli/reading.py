"""The FILE argument, and the options that overrule the reader's guesses."""

import argparse
import sys
from shlex import quote
from typing import TYPE_CHECKING, Any

from leverline.cli.terminal import Progress
from leverline.errors import LeverlineError

if TYPE_CHECKING:
    from leverline.tables.table import Table

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (each is guessed unless given)").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a file in a zip archive")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--separator", metavar="MARK", type=lambda mark: _SEPARATORS.get(mark, mark), help="or tab, or space")
    add("--header-line", metavar="N", type=int, help="the line with the names; 0 for none")
    add("--quotes", action=argparse.BooleanOptionalAction, help="whether quotes enclose cells")
    add("--pad-short-rows", action=argparse.BooleanOptionalAction, help="short rows lack their last cells")
    add("--row-names", action=argparse.BooleanOptionalAction, help="a short header lacks its first name")
    add("--keep-footer", action=argparse.BooleanOptionalAction, help="read totals and the like as data")
    add("--type", metavar="COLUMN=KIND", action="append", help="number, boolean, date or category")
    add("--decimal", metavar="[COLUMN=]MARK", action="append", help="the decimal mark, . or ,")
    add("--date-order", metavar="[COLUMN=]ORDER", action="append", help="dmy, mdy or ymd")
    add("--keep-na", metavar="COLUMN", action="append", help="NA is a label in this column")
    add("--keep-case", metavar="COLUMN", action="append", help="a and A differ in this column")


def open_table(options: argparse.Namespace, progress: Progress) -> "Table":
    from leverline.tables.options import FOR_FILE
    from leverline.tables.read import read_table

    given: dict[str, Any] = {name: getattr(options, name) for name in FOR_FILE}
    given["types"] = pairs(options.type, "--type COLUMN=KIND")
    for name in ("decimal", "date_order"):
        values = getattr(options, name) or []
        is_for_all = len(values) == 1 and "=" not in values[0]
        given[name] = values[0] if is_for_all else pairs(values, f"--{name.replace('_', '-')} COLUMN=VALUE")
    for name in ("keep_na", "keep_case"):
        given[name] = dict.fromkeys(getattr(options, name) or [], True)
    given = {name: value for name, value in given.items() if value not in (None, {})}
    return read_table(source_of(options.file), progress=progress.of("Reading"), **given)


def source_of(file: str) -> Any:
    """What `read_table` takes for a FILE argument."""
    if file != "-":
        return file
    if sys.stdin.isatty():
        raise LeverlineError("FILE is -, but nothing is piped in. Give a file's name, or pipe a table in.")
    return sys.stdin.buffer


def pairs(given: list[str] | None, form: str, *, at_first_sign: bool = False) -> dict[str, str]:
    """NAME=VALUE arguments. They split at the last =, unless it is the value that may hold one."""
    found = {}
    for text in given or []:
        name, sign, value = text.partition("=") if at_first_sign else text.rpartition("=")
        if not sign or not name:
            raise LeverlineError(f"'{text}' is not in the form {form}.")
        found[name] = value
    return found


def option_hint(option: str, column: str | None, value: object) -> str:
    """The argument that makes the reader take one of a note's choices."""
    flag = "--type" if option == "types" else f"--{option.replace('_', '-')}"
    if isinstance(value, bool):
        if column is not None:
            return f"{flag} {quote(column)}" if value else f"no {flag}"
        return flag if value else flag.replace("--", "--no-", 1)
    shown = {"\t": "tab", " ": "space"}.get(str(value), str(value))
    return f"{flag} {quote(shown if column is None else f'{column}={shown}')}"
