"""The `leverline` command. Each subcommand is a module whose `register` adds its parser and sets `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from leverline import __version__
from leverline.cli import check, embed, report
from leverline.cli.terminal import complain, use_utf8
from leverline.display import printable
from leverline.errors import LeverlineError

_SUBCOMMANDS = (check, report, embed)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}\nSee '{self.prog} --help'.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 when the work was done, whatever it found, and 2 for a user's mistake."""
    use_utf8()
    parser = _Parser(prog="leverline", description="Find the rows that control a regression.")
    parser.add_argument("--version", action="version", version=f"leverline {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in _SUBCOMMANDS:
        subcommand.register(subparsers)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would flush to the pipe again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (LeverlineError, OSError, MemoryError) as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
