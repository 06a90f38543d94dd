"""Writes site/engine/generated.ts: each call that the page can make, typed from its Python signature.

A dataclass or a TypedDict becomes an interface, and `Annotated[X, Y]` an X that crosses as a Y. A plain
`float` must be finite: one that may not be is a `jsonable.Statistic`.
"""

import ast
import dataclasses
import inspect
import json
import pkgutil
import typing
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, BinaryIO, Literal, NotRequired, Union

import numpy as np

from leverline import browser
from leverline.analysis.document import ACTIONS
from leverline.errors import LeverlineError
from leverline.jsonable import jsonable
from leverline.models.catalogue import MODELS
from leverline.models.covariances import BY_ROW
from leverline.models.glm import GENERALISED
from leverline.models.linear import LEAST_SQUARES
from leverline.numerics.resistant.methods import METHODS
from leverline.workbench.examples.catalogue import EXAMPLES, card
from sitebuild.project import SITE, BuildError, write_atomically

GENERATED = SITE / "engine" / "generated.ts"
# What the pages know before Python starts. Each page's bundle holds only those that it uses.
CONSTANTS = {
    "ACTIONS": ACTIONS,
    "EXAMPLES": {name: card(name) for name in EXAMPLES},
    "FAMILIES": [
        {"family": model.family, "link": model.link, "label": model.label}
        for model in (LEAST_SQUARES, *GENERALISED)
    ],
    "METHODS": list(dict.fromkeys(model.method for model in MODELS)),
    "RESISTANT_METHODS": {name: method.label for name, method in METHODS.items()},
    "STANDARD_ERRORS": {name: kind.adjective for name, kind in BY_ROW.items()},
}
_SCALARS = {bool: "boolean", int: "number", float: "number", str: "string", NoneType: "null"}


def entry_points() -> Iterator[tuple[str, Callable[..., Any]]]:
    """The public functions that the modules of leverline.browser define or assign, but do not import."""
    for name in sorted({found.name for found in pkgutil.iter_modules(browser.__path__)} - {"dispatch"}):
        module = import_module(f"{browser.__name__}.{name}")
        for node in ast.parse(inspect.getsource(module)).body:
            match node:
                case ast.FunctionDef(name=own) | ast.Assign(targets=[ast.Name(id=own)]):
                    if not own.startswith("_") and inspect.isfunction(
                        function := inspect.unwrap(getattr(module, own))
                    ):
                        yield f"{name}.{own}", function


def _subclasses(error: type[Exception]) -> list[type[Exception]]:
    return [error, *(found for child in error.__subclasses__() for found in _subclasses(child))]


class _Interfaces:
    """Spells Python types in TypeScript, and collects the interfaces that they name."""

    def __init__(self, records: Iterable[type] = ()) -> None:
        self.uses = Counter(record.__name__ for record in records)
        self.bodies: dict[tuple[type, bool], str] = {}

    def name(self, record: type, is_input: bool) -> str:
        """Where two classes share a name, each is prefixed by its module's."""
        is_shared = self.uses[record.__name__] > 1
        prefix = record.__module__.rpartition(".")[2].title().replace("_", "") if is_shared else ""
        return f"{prefix}{record.__name__}{'Input' if is_input else ''}"

    def spell(self, hint: Any, is_input: bool) -> str:
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin in (Annotated, NotRequired):
            return self.spell(parts[-1], is_input)
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin is np.ndarray:
            return "boolean[]" if typing.get_args(parts[1]) == (np.bool_,) else "number[]"
        if hint is BinaryIO:
            return "Blob"
        if hint in _SCALARS:
            return _SCALARS[hint]
        if typing.is_typeddict(hint) or dataclasses.is_dataclass(hint):
            return self.record(hint, is_input)
        spelled = [self.spell(part, is_input) for part in parts if part is not ...]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(spelled))
        if origin in (dict, Mapping):
            return f"Record<{', '.join(spelled)}>"
        if origin in (list, Sequence) or ... in parts:
            return f"{'ReadonlyArray' if is_input else 'Array'}<{spelled[0]}>"
        if origin is tuple:
            return f"readonly [{', '.join(spelled)}]"
        raise BuildError(
            f"{hint} cannot pass between Python and the page. Use a dataclass or a plainer type."
        )

    def spell_in(self, owner: Any, hint: Any, is_input: bool) -> str:
        try:
            return self.spell(hint, is_input)
        except BuildError as error:
            raise BuildError(f"{owner.__name__}: {error}") from None

    def record(self, record: Any, is_input: bool) -> str:
        """A dataclass comes out whole, but may go in without the fields that have defaults."""
        is_dataclass = dataclasses.is_dataclass(record)
        key = record, is_input and is_dataclass
        if key not in self.bodies:
            self.bodies[key] = ""
            if is_dataclass:
                names = [field.name for field in dataclasses.fields(record)]
                self.bodies[key] = self.members(
                    record, names, _defaulted(record) if is_input else (), is_input
                )
            else:
                self.bodies[key] = self.members(
                    record, record.__annotations__, record.__optional_keys__, False
                )
        return self.name(*key)

    def members(self, owner: Any, names: Iterable[str], optional: Container[str], is_input: bool) -> str:
        hints = typing.get_type_hints(owner, include_extras=True)
        public = {name: self.spell_in(owner, hints.get(name), is_input) for name in names if name[0] != "_"}
        members = (f"{name}{'?' if name in optional else ''}: {type_};" for name, type_ in public.items())
        return f"{{ {' '.join(members)} }}"

    def call(self, function: Callable[..., Any]) -> str:
        args = self.members(function, inspect.signature(function).parameters, _defaulted(function), True)
        result = typing.get_type_hints(function, include_extras=True)["return"]
        spelled = "Blob" if result == Iterator[bytes] else self.spell_in(function, result, False)
        return f"{{ args: {args}; result: {spelled} }}"

    def error(self, error: Any) -> str:
        """Its details are the arguments of its own `__init__`, which it keeps as attributes."""
        names = list(inspect.signature(error).parameters) if "__init__" in vars(error) else []
        return self.members(error.__init__, names, (), False)


def _defaulted(function: Callable[..., Any]) -> set[str]:
    parameters = inspect.signature(function).parameters
    return {name for name, parameter in parameters.items() if parameter.default is not parameter.empty}


def typescript(calls: Mapping[str, Callable[..., Any]]) -> str:
    # A first pass finds every class, and so which names are shared.
    first = _Interfaces()
    for function in calls.values():
        first.call(function)
    types = _Interfaces({record for record, _ in first.bodies})
    errors = sorted(_subclasses(LeverlineError), key=lambda error: error.__name__)
    lines = [
        "// Written by py/sitebuild/boundary.py. Change the Python, not this file.",
        "export interface Calls {",
        *(f'  "{name}": {types.call(function)};' for name, function in calls.items()),
        "}\nexport interface Errors {",
        *(f"  {error.__name__}: {types.error(error)};" for error in errors),
        "}",
    ]
    for (record, is_input), body in types.bodies.items():
        lines.append(f"/** {record.__module__} */\nexport interface {types.name(record, is_input)} {body}")
    lines += [
        f"export const {name} = {json.dumps(jsonable(value))} as const;" for name, value in CONSTANTS.items()
    ]
    return "\n".join([*lines, ""])


@cache
def write_boundary() -> None:
    write_atomically(GENERATED, typescript(dict(entry_points())).encode())


if __name__ == "__main__":
    write_boundary()
