"""Runs the lesson's editable examples. The page gives them a worker of their own."""

import io
import linecache
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

from leverline.errors import LeverlineError

MOST_CHARACTERS = 20_000
_FILE = "<example>"


class _Output(io.StringIO):
    """Stops collecting when full, so that a loop that prints cannot use up the memory."""

    def write(self, text: str) -> int:
        room = MOST_CHARACTERS - self.tell()
        if room >= 0:
            cut = f"\n… The output stops here, at {MOST_CHARACTERS:,} characters." if len(text) > room else ""
            super().write(text[:room] + cut)
        return len(text)


def run(code: str) -> dict[str, str]:
    """What the code printed, and its error if it had one. Each run starts with no variables."""
    output, error = _Output(), ""
    linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            exec(compile(code, _FILE, "exec"), {"__name__": "__main__"})
    except BaseException as raised:
        if not isinstance(raised, SystemExit) or raised.code:
            error = _explained(raised)
    finally:
        sys.stdin = keyboard
    return {"output": output.getvalue(), "error": error}


def _explained(error: BaseException) -> str:
    """The reader's own line and the message, without the frames of the libraries in between."""
    summary = traceback.TracebackException.from_exception(error)
    message = str(error) if isinstance(error, LeverlineError) else "".join(summary.format_exception_only())
    own = [f"Line {frame.lineno}: {frame.line}\n" for frame in summary.stack if frame.filename == _FILE]
    return "".join([*own[-1:], message.replace(f'  File "{_FILE}", line', "Line")]).rstrip()[:MOST_CHARACTERS]
