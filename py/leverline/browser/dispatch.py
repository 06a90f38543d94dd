"""Runs an entry point by name, for the worker in the page and for the build's prerendering alike."""

import json
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Annotated, Any, BinaryIO

from leverline.errors import LeverlineError
from leverline.jsonable import jsonable

ProgressListener = Callable[[float | None, str], None]
Upload = Annotated[str, BinaryIO]
"""The page passes a file, and Python gets its path. It is read-only, and lasts until a restart."""

_listener: ProgressListener | None = None


def report_progress(fraction: float | None, message: str = "") -> None:
    """Tell the page how far the running call is: from 0 to 1, or None when that is unknown."""
    if _listener is not None:
        _listener(None if fraction is None else float(fraction), message)


def dispatch(
    name: str,
    arguments: str,
    paths: str = "{}",
    listener: ProgressListener | None = None,
    keep: Callable[[bytes], Any] = bytes,
) -> tuple[str, list[Any] | None]:
    """Call `leverline.browser.<name>` with the keyword arguments in two JSON objects.

    Returns JSON, either {"value": ...} or {"error": ...}, and beside it the parts of a result that is a
    file. The page will `keep` each as it is made, so that a large one never lies whole in Python's memory.
    """
    global _listener
    _listener = listener
    try:
        module, _, function = name.partition(".")
        entry_point = getattr(import_module(f"leverline.browser.{module}"), function)
        value = entry_point(**json.loads(arguments) | json.loads(paths))
        if isinstance(value, Iterator):
            return "{}", list(map(keep, value))
        return _encode({"value": value}), None
    except Exception as error:
        return _encode({"error": _describe(error)}), None
    finally:
        _listener = None


def _encode(reply: dict[str, Any]) -> str:
    return json.dumps(jsonable(reply), separators=(",", ":"), allow_nan=False, check_circular=False)


def _describe(error: Exception) -> dict[str, Any]:
    details = {"type": type(error).__name__}
    if isinstance(error, LeverlineError):
        return {"kind": "user", "message": str(error), "details": details | vars(error)}
    if isinstance(error, MemoryError):
        return {"kind": "crashed", "message": "Out of memory.", "details": details}

    from traceback import format_exception

    return {
        "kind": "bug",
        "message": f"Leverline has a fault here ({details['type']}: {error}). Please report it.",
        "details": details | {"traceback": "".join(format_exception(error))},
    }
