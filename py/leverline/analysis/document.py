"""Everything that it takes to repeat an analysis, apart from the data."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from leverline import words
from leverline.errors import LeverlineError
from leverline.jsonable import jsonable
from leverline.tables.options import ReadOptions

FORMAT = "leverline-analysis"
VERSION = 2
Action = Literal["keep", "correct", "missing", "exclude", "set_aside"]
ACTIONS: Mapping[Action, str] = {
    "keep": "Keep",
    "correct": "Correct the value",
    "missing": "Treat as missing",
    "exclude": "Exclude as an error",
    "set_aside": "Set aside as another population",
}
EDITS = ("correct", "missing")
REMOVALS = ("exclude", "set_aside")
DECISION_LISTS = ("decisions", "unplaced")
FRAME_NAME = "<data frame>"
"""What stands for a file's name where the data came from memory."""


class AnalysisError(LeverlineError):
    """A saved analysis is damaged, or one of its decisions cannot be carried out."""


@dataclass(frozen=True)
class RecordKey:
    """One listed row: its id, and digests of its whole `record` and of the `values` that were decided on."""

    id: str
    record: str
    values: str


@dataclass(frozen=True)
class Identity:
    """What it takes to find a decision's rows in another version of the file.

    Each key's `record` covers all but the `ignored` columns, and its `values` cover `columns`.
    """

    encoding: str
    id_column: str | None
    columns: tuple[str, ...]
    ignored: tuple[str, ...]
    keys: tuple[RecordKey, ...]


@dataclass(frozen=True)
class Decision:
    """One of `ACTIONS`, on listed `rows` or on those where `rule` holds.

    `fingerprints` has one entry for each listed row. `column` and `value` belong to `EDITS`. Unless it
    `overrides`, it leaves every earlier decision in force. Format 1 has no `identity`, and always overrides.
    """

    action: Action
    rows: tuple[int, ...] = ()
    rule: str | None = None
    column: str | None = None
    value: str | None = None
    reason: str = ""
    fingerprints: tuple[str, ...] = ()
    overrides: bool = True
    identity: Identity | None = None
    means: str | None = None
    """What a `value` such as 1,234 or 01/02/2024 was read as, for a later file with other conventions."""

    def only(self, places: list[int]) -> "Decision":
        """The same decision on some of its listed rows, given by their places in the list."""
        identity = self.identity
        return replace(
            self,
            rows=tuple(self.rows[at] for at in places),
            fingerprints=tuple(self.fingerprints[at] for at in places),
            identity=identity and replace(identity, keys=tuple(identity.keys[at] for at in places)),
        )

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(key.id for key in self.identity.keys if key.id) if self.identity else ()

    @property
    def target(self) -> str:
        """'row 81', or 'rows where price == 0'."""
        if self.rule is not None:
            return f"rows where {self.rule}"
        return f"{'row' if len(self.rows) == 1 else 'rows'} {words.listing(self.rows, 12)}"

    @property
    def text(self) -> str:
        return self._text_about(self.target)

    @property
    def unplaced_text(self) -> str:
        """Like `text`, for row numbers that belong to an earlier version of the file."""
        if self.rule is not None:
            return self.text
        former = f"former {self.target}"
        return self._text_about(f"{words.listing(self.ids, 12)} ({former})" if self.ids else f"the {former}")

    def _text_about(self, target: str) -> str:
        return {
            "keep": f"Keep {target}{' as recorded' if self.overrides else ''}",
            "correct": f"Correct {self.column} to {self.value} in {target}",
            "missing": f"Treat {self.column} as missing in {target}",
            "exclude": f"Exclude {target} as {'an error' if len(self.rows) == 1 else 'errors'}",
            "set_aside": f"Set aside {target} as another population",
        }[self.action]

    def to_dict(self) -> dict[str, Any]:
        """Without what may be left out: empty values, and `overrides` where it is true."""
        return {name: value for name, value in jsonable(self).items() if value not in (None, [], True)}


@dataclass(frozen=True)
class SourceFile:
    """`sha256` is None until the file has been hashed."""

    name: str = ""
    sha256: str | None = None

    @property
    def is_frame(self) -> bool:
        return self.name == FRAME_NAME


@dataclass(frozen=True)
class Analysis:
    """A model and the decisions taken on its rows, in order. Each field is a key of the saved JSON.

    `unplaced` decisions were taken on another version of the file. They wait, and have no effect.
    """

    formula: str
    file: SourceFile = SourceFile()
    reading: Annotated[Mapping[str, Any], ReadOptions] = field(default_factory=dict)
    weights: str | None = None
    id_column: str | None = None
    reference: Mapping[str, str] = field(default_factory=dict)
    family: str = "gaussian"
    link: str | None = None
    errors: str = "classical"
    cluster: str | tuple[str, ...] | None = None
    """A column, or two for two-way clusters."""
    coefficient: str | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    filter: str | None = None
    decisions: tuple[Decision, ...] = ()
    unplaced: tuple[Decision, ...] = ()
    format: str = FORMAT
    version: int = VERSION

    @property
    def cluster_columns(self) -> tuple[str, ...]:
        return (self.cluster,) if isinstance(self.cluster, str) else self.cluster or ()

    def to_dict(self) -> dict[str, Any]:
        document = {"format": FORMAT, "version": self.version}
        document |= jsonable(replace(self, decisions=(), unplaced=()))
        document |= {name: [one.to_dict() for one in getattr(self, name)] for name in DECISION_LISTS}
        if not self.unplaced:
            del document["unplaced"]
        if self.family == "gaussian" and self.link is None:
            del document["family"], document["link"]
        return document

    def to_json(self) -> str:
        """A line for each setting and for each decision, so that two versions compare well."""
        lines = []
        for name, value in self.to_dict().items():
            if name in DECISION_LISTS and value:
                items = ",\n    ".join(map(_line, value))
                lines.append(f'  "{name}": [\n    {items}\n  ]')
            else:
                lines.append(f'  "{name}": {_line(value)}')
        return "{\n" + ",\n".join(lines) + "\n}\n"


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
