"""The `leverline` command. Each subcommand is a module whose `register` adds its parser and sets `run`.

A subcommand imports NumPy and its own code only when it runs, so that --help and the others start quickly.
"""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from leverline.cli import check, embed, report
from leverline.cli.terminal import exit_on_termination, print_error, use_utf8
from leverline.display import printable
from leverline.errors import LeverlineError
from leverline.version import __version__

_SUBCOMMANDS = (check, report, embed)
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}\nSee '{self.prog} --help'.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 when the work was done, whatever it found, and 2 for a user's mistake."""
    use_utf8()
    # Narrow matrices gain nothing from more threads, which on a busy machine wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = _Parser(prog="leverline", description="Find the rows that control a regression.")
    parser.add_argument("--version", action="version", version=f"leverline {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in _SUBCOMMANDS:
        subcommand.register(subparsers)
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser.parse_args(arguments, argparse.Namespace(arguments=arguments))
    try:
        with exit_on_termination():
            options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        _discard_output()
        return 141
    except OSError as error:
        if error.errno in _NO_SPACE and not error.filename:  # Failed writes to files name them.
            _discard_output()
            print_error(f"Standard output cannot be written: {error.strerror}.")
        else:
            print_error(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return 2
    except LeverlineError as error:
        print_error(error)
        return 2
    except ImportError as error:
        if error.path is None or error.path.endswith(".py"):
            raise
        print_error(f"A compiled library could not be loaded, as happens when memory runs out: {error}")
        return 2
    except MemoryError as error:
        error.__traceback__ = None  # Frees the work's arrays, so that there is room to say so.
        print_error("There is not enough memory. Use fewer rows, terms or levels.")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _discard_output() -> None:
    """Python would otherwise try the failed write again on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
