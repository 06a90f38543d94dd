"""Writing files without ever harming an input, or leaving half a result behind."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from leverline.errors import LeverlineError


def check_output(path: Path, *inputs: str) -> None:
    """Refuse a path that is an input under any name ("-" is standard input), or has no folder."""
    for source in inputs:
        with suppress(OSError, ValueError):
            if os.path.samestat(
                path.stat(), os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            ):
                raise LeverlineError(f"{path} is the input, which is never overwritten. Choose another name.")
    if path.is_dir():
        raise LeverlineError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise LeverlineError(f"There is no folder {path.parent} to write {path.name} in. Create it first.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        # Made first, so that the data are never open to more readers than the file that they replace.
        partial.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666, exist_ok=False)
    except OSError as error:
        raise LeverlineError(f"{path} cannot be written: {error.strerror}. Choose another place.") from None
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
