"""Runs first in Pyodide, and keeps it and NumPy from importing what the worker has no use for.

Pyodide brings in asyncio, ssl, logging, subprocess, zipfile and more for an event loop and a package
installer. Leaving them out halves the standard library that is downloaded and run before the first fit.
"""

import gc
import sys

# Nearly all that the start makes is kept, so collecting is wasted until the worker turns it on again.
gc.disable()

Module = type(sys)
_stand_ins: list[str] = []


def _stand_in(name: str, **attributes: object) -> None:
    module = sys.modules[name] = Module(name)
    vars(module).update(attributes)
    _stand_ins.append(name)


def _real(name: str) -> object:
    if name in _stand_ins:
        _stand_ins.remove(name)
        del sys.modules[name]
    return __import__(name)


def _defer(name: str, **attributes: object) -> None:
    """Put off a module's import until something is taken from it."""

    def take(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(_real(name), attribute)

    _stand_in(name, __getattr__=take, **attributes)


def import_numpy() -> None:
    """The last step of starting. From here on, every import gets the real module."""
    __import__("numpy")
    while _stand_ins:
        del sys.modules[_stand_ins.pop()]


class _Folder:
    """Where Pyodide would install packages. It only ever asks for this as text."""

    def __str__(self) -> str:
        return "/usr/lib"


def _nothing() -> None:
    pass


_stand_in("pyodide.webloop", _initialize_event_loop=_nothing)
_stand_in(
    "pyodide._package_loader", SITE_PACKAGES=_Folder(), DSO_DIR=_Folder(), init_loaded_packages=_nothing
)
# These two only attach docstrings.
_stand_in("numpy._core._add_newdocs")
_stand_in("numpy._core._add_newdocs_scalars")
# numpy.linalg takes one name from it, for annotations.
_stand_in("numpy._typing", NDArray=list)
_defer("asyncio", get_event_loop=_nothing)
for _name in ("_colorize", "ctypes", "pickle", "platform", "sysconfig"):
    _defer(_name)
