"""A model's columns, and the changes of form that are tried on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from leverline.arrays import Floats, Integers

Bend = Literal["log", "square", "cube"]


POWERS: Mapping[Bend, tuple[int, ...]] = {"log": (), "square": (2,), "cube": (2, 3)}
LOG, RESPONSE = 0, -1


@dataclass(frozen=True, eq=False)
class Variables:
    """`columns` is p x n. `may_bend` lists those that are a number's main effect, and `may_log` those of them
    that can be replaced by their logarithm.

    `prepared` holds the bends that cannot be made from these columns, since those have been swept, scaled or
    instrumented. Its keys are a column or RESPONSE, and a power or LOG. Where factors have been swept out,
    `fitted` holds the whole model's fitted values.
    """

    columns: Floats
    response: Floats
    weights: Floats | None = None
    has_intercept: bool = True
    may_bend: tuple[int, ...] = ()
    may_log: tuple[int, ...] = ()
    may_log_response: bool = False
    fitted: Floats | None = None
    prepared: Mapping[tuple[int, int], Floats] = field(default_factory=dict)

    def take(self, rows: Integers) -> "Variables":
        return replace(
            self,
            columns=self.columns.take(rows, axis=1),
            response=self.response[rows],
            weights=None if self.weights is None else self.weights[rows],
            fitted=None if self.fitted is None else self.fitted[rows],
            prepared={key: values[rows] for key, values in self.prepared.items()},
        )

    def bent(self, column: int, power: int, centre: float = 0.0) -> Floats:
        if (column, power) in self.prepared:
            return self.prepared[column, power]
        values = self.response if column == RESPONSE else self.columns[column]
        if power == LOG:
            return np.log(values)
        values = values - centre * self.has_intercept
        return values * values if power == 2 else values * values * values

    @property
    def recorded(self) -> Floats:
        """The response before any sweeping."""
        return self.prepared.get((RESPONSE, 1), self.response)

    @cached_property
    def root_weights(self) -> Floats:
        return np.ones(len(self.response)) if self.weights is None else np.sqrt(self.weights)


@dataclass(frozen=True)
class Form:
    """The model as given, by default. `bends` pairs a column with what is done to it, the clearest first."""

    logs_response: bool = False
    bends: tuple[tuple[int, Bend], ...] = ()

    @property
    def added_columns(self) -> int:
        return sum(len(POWERS[bend]) for _, bend in self.bends)

    def bent(self, column: int, bend: Bend) -> "Form":
        return Form(self.logs_response, (*self.bends, (column, bend)))

    def apply(self, variables: Variables, centre: Floats) -> tuple[Floats, Floats]:
        """The weighted columns and response. `centre` holds a central value of each, the response's last."""
        shift = centre * variables.has_intercept
        shift[0] = 0
        columns, added = variables.columns - shift[:-1, None], []
        for column, bend in self.bends:
            if bend == "log":
                columns[column] = variables.bent(column, LOG)
            else:
                added += [variables.bent(column, power, centre[column]) for power in POWERS[bend]]
        columns = np.vstack([columns, *added]) if added else columns
        response = variables.bent(RESPONSE, LOG) if self.logs_response else variables.response - shift[-1]
        if variables.weights is None:
            return columns, response
        return columns * variables.root_weights, response * variables.root_weights
