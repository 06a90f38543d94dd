"""The formats whose readers are optional: how to know one, and what to say when its reader is absent."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from leverline.errors import DataError, LeverlineError

NAMES = {"dta": "Stata", "sav": "SPSS", "parquet": "Parquet"}
_SIGNATURES = re.compile(
    rb"(?P<dta><stata_dta>|[f-s][\x01\x02]\x01)|(?P<sav>\$FL[23])|(?P<parquet>PAR1[\0\x15-\x1f])"
    rb"|(?P<unpacked_sav>\0LLS)"
)
_TO_CSV = {
    "dta": "In Stata, save it as CSV with: export delimited data.csv",
    "sav": "It takes whole .sav files, not .zsav, of up to 50,000,000 cells. In SPSS, save it so, or as CSV",
    "parquet": "Open it in the workbench on Leverline's website, or save it as CSV",
}


def format_of(head: bytes) -> str | None:
    found = _SIGNATURES.match(head)
    return found.lastgroup if found else None


@contextmanager
def reading(container: str) -> Iterator[None]:
    """Names the format in whatever goes wrong inside its library, and the way in if that is absent."""
    name = NAMES[container]
    try:
        yield
    except (LeverlineError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except ImportError as error:
        if sys.platform == "emscripten":
            raise DataError(
                f"This page cannot read this {name} file. {_TO_CSV[container]}. "
                "Or use Leverline's command, which reads it as it is."
            ) from error
        install = 'In a clone of Leverline, run pip install ".[formats]".'
        raise DataError(f"Reading {name} files takes an extra. {install}") from error
    except BaseException as error:  # A panic in Rust is no Exception.
        is_text = isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error)
        remedy = (
            "Set the option encoding, such as cp1252."
            if is_text
            else "It may be cut short or damaged: save it again."
        )
        raise DataError(f"The {name} file cannot be read ({str(error)[:200]}). {remedy}") from error
