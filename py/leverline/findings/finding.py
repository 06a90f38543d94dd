"""One finding, its parts, and its place among the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from leverline.arrays import Integers
from leverline.diagnostics.stability import Stability
from leverline.display import View

# What needs attention, in order. The data come before the model, and the model before the rows.
_URGENCY = [
    "reading",
    "incidental_parameters",
    "separation",
    "placeholders",
    "family",
    "weak_instrument",
    "curvature",
    "overdispersion",
    "correlated_errors",
    "skew",
    "unequal_variance",
    "leading_row",
    "short_list",
    "masking",
    "leverage",
    "groups",
    "sole_rows",
    "outliers",
    "duplicates",
    "overturn",
    "dropped",
    "ledger",
]
_INTEREST = [
    "method",
    "overturn",
    "groups",
    "short_list",
    "leverage",
    "other_coefficients",
    "placeholders",
    "duplicates",
    "outliers",
    "family",
    "weak_instrument",
    "curvature",
    "skew",
    "unequal_variance",
    "checks",
    "masking",
    "sole_rows",
    "collinearity",
    "absorbing",
    "flags",
    "ledger",
]
_OPENING = ("verdict", "model")
_STEP = 10
AFTER_THE_ROWS = _STEP * (len(_OPENING) + _URGENCY.index("groups")) + 1
"""The rank of values that may well be real, and do not decide the result."""
BEFORE_THE_MODEL = _STEP * (len(_OPENING) + _URGENCY.index("family")) - 1
"""The rank of rows that explain more than any fault of the model does."""


def no_rows() -> Integers:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Remedy:
    """Another model, which has been fitted. `changes` are the keywords of `fit` that differ.

    `coefficient` is the asked one's name in that model, and `rows` are those that still stand out there.
    """

    label: str
    changes: Mapping[str, str]
    coefficient: str | None
    estimate: float
    std_error: float
    p_value: float
    rows: Integers = field(default_factory=no_rows)
    keeps_conclusion: bool = False
    """Whether the estimate, its precision and its significance stay much as they were."""


@dataclass(frozen=True, eq=False)
class Picture:
    """The figure that shows a finding, as the arguments of `figure`."""

    kind: str
    coefficient: str | None = None
    column: str | None = None
    rows: Integers = field(default_factory=no_rows)


@dataclass(frozen=True, eq=False)
class Finding:
    """`rows` are the rows concerned, and `numbers` what the text rounds. A lower `rank` comes first."""

    kind: str
    headline: str
    body: str = ""
    next_step: str = ""
    needs_attention: bool = False
    rows: Integers = field(default_factory=no_rows)
    numbers: Mapping[str, Any] = field(default_factory=dict)
    table: View | None = None
    remedies: tuple[Remedy, ...] = ()
    figure: Picture | None = None
    labels: Any = None
    """The rows' labels, if they came from a pandas frame."""
    is_aside: bool = False
    """It may need attention, but is no bar to the result, and so never leads the verdict."""
    rank: int = -1
    proof: Stability | None = None
    """Behind an overturn finding, so that it can be drawn without a second search."""

    def __post_init__(self) -> None:
        if self.rank < 0:
            order = [*_OPENING, *_URGENCY] if self.needs_attention else [*_OPENING, *[""] * 100, *_INTEREST]
            object.__setattr__(
                self, "rank", _STEP * (order.index(self.kind) if self.kind in order else len(order))
            )

    @property
    def text(self) -> str:
        return sentences(self.headline, self.body, self.next_step)

    def __getstate__(self) -> dict[str, Any]:
        """A pickled finding is plain values. Its proof would bring the whole fit along."""
        return {**vars(self), "proof": None}

    def __repr__(self) -> str:
        return f"<Finding {self.kind}: {self.text}>"


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
