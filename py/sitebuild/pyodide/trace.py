"""Runs in Pyodide: uses the names of each stage in /job/stages.json, and records the files loaded."""

import sys

LIBRARY = "/lib/python/"


def loaded_files() -> list[str]:
    files = (vars(module).get("__file__") for module in sys.modules.values() if type(module) is type(sys))
    return sorted({file.removeprefix(LIBRARY) for file in files if file and file.startswith(LIBRARY)})


at_boot = loaded_files()
__import__("sitecustomize").import_numpy()

import json  # noqa: E402
from importlib import import_module  # noqa: E402
from opcode import opname  # noqa: E402
from types import CodeType, FunctionType  # noqa: E402

followed: set[object] = set()


def use(name: str) -> None:
    """Import a dotted name, which may end in attributes."""
    first, *rest = name.split(".")
    value = import_module(first)
    for part in rest:
        if not hasattr(value, part) and hasattr(value, "__path__"):
            import_module(f"{value.__name__}.{part}")
        value = getattr(value, part)
    follow(value)


def follow(value: object) -> None:
    """Import what a NumPy function would import only when it is called, as np.unique does numpy.ma."""
    function = getattr(value, "_implementation", value)
    is_numpy = isinstance(function, FunctionType) and function.__globals__["__name__"].startswith("numpy")
    if isinstance(function, FunctionType) and is_numpy and function not in followed:
        followed.add(function)
        follow_code(function.__code__, function.__globals__)


def follow_code(code: CodeType, namespace: dict[str, object]) -> None:
    value, extension = None, 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        name, argument = opname[operation], extension | low
        extension = argument << 8 if name == "EXTENDED_ARG" else 0
        if name in ("CACHE", "EXTENDED_ARG"):
            continue
        if name == "IMPORT_NAME" and code.co_names[argument].partition(".")[0] in ABSOLUTE:
            import_module(code.co_names[argument])
        if name == "LOAD_GLOBAL":
            value = namespace.get(code.co_names[argument >> 1])
        elif name == "LOAD_ATTR" and type(value) is type(sys):
            value = getattr(value, code.co_names[argument >> 1], None)
        else:
            value = None
        follow(value)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            follow_code(constant, namespace)


ABSOLUTE = {"numpy", *sys.stdlib_module_names}
loaded = {"python": at_boot}
with open("/job/stages.json") as stages:
    for stage, names in json.load(stages).items():
        for dotted in names:
            use(dotted)
        loaded[stage] = loaded_files()
with open("/job/loaded.json", "w") as result:
    json.dump(loaded, result)
