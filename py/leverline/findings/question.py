"""The question that findings answer, and the phrases that they share."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from leverline import words
from leverline.arrays import Integers
from leverline.diagnostics.diagnosis import Diagnosis
from leverline.diagnostics.effects import NEGLIGIBLE, Effects
from leverline.diagnostics.focus import Focus
from leverline.diagnostics.ranked import id_texts
from leverline.diagnostics.removal import Removal, is_rescaled
from leverline.display import View
from leverline.findings.finding import Picture, sentences
from leverline.formula.labels import labels_of
from leverline.models.protocol import Fitted
from leverline.words import capitalised

_ROWS_NAMED = 5
_ID_LETTERS = 40


@dataclass(frozen=True)
class Consequence:
    """What leaving some rows out does. `text` completes "Without them, "; see `Removal` for the rest."""

    text: str
    is_material: bool
    is_decisive: bool
    numbers: Mapping[str, Any]
    table: View | None = None


@dataclass(frozen=True, eq=False)
class Question:
    """Which rows control the coefficient at `index` of this fit, or the whole of a term that starts there?"""

    asked: Fitted
    index: int
    alpha: float
    thresholds: Mapping[str, float]
    id_column: str | None
    about: Focus | None = None
    attempts: dict[object, Any] = field(default_factory=dict, repr=False)
    """The remedies that have been fitted, since several findings offer the same."""

    @property
    def fit(self) -> Fitted:
        """The fit that the findings describe."""
        return self.asked.diagnosed

    @cached_property
    def focus(self) -> Focus:
        return self.about or Focus(self.fit.design.names[self.index], (self.index,), is_chosen=False)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.fit, self.focus, self.alpha)

    @property
    def subject(self) -> str:
        return f"the term {self.focus.name}" if self.focus.is_term else self.subject_at(self.index)

    def subject_at(self, index: int) -> str:
        design = self.fit.design
        if design.has_intercept and index == 0:
            is_mean = len(design.names) == 1 and self.fit.model.family == "gaussian" and design.offset is None
            return "the mean" if is_mean else "the intercept"
        return f"the coefficient of {design.names[index]}"

    def naming(self, rows: Integers) -> str:
        """'row 7 (Bens of Jura)', or 'rows 3, 9 and 40 more'."""
        table = self.fit.design.table
        spare = 5 if self.id_column is None and table.index is None else 1
        shown = rows if len(rows) <= _ROWS_NAMED + spare else rows[:_ROWS_NAMED]
        ids = [""] * len(shown)
        if self.id_column is not None:
            ids = id_texts(table, self.id_column, shown.tolist())
        elif table.index is not None:
            ids = [f"index {label}" for label in labels_of(table, shown)]
        names = [
            f"{row} ({words.cut_to(text, _ID_LETTERS)})" if text else str(row)
            for row, text in zip(shown, ids, strict=True)
        ]
        if len(rows) > len(shown):
            names.append(f"{len(rows) - len(shown):,} more")
        return f"{'row' if len(rows) == 1 else 'rows'} {words.listing(names, len(names))}"

    def p_value(self, value: float) -> str:
        """With more digits where two would round it to the significance level itself."""
        for digits in (2, 3, 4):
            if (text := words.number(value, digits)) != words.number(self.alpha, digits):
                break
        return words.p_value(value) if digits == 2 else f"p = {text}"

    def p_cell(self, value: float) -> str:
        return "–" if math.isnan(value) else self.p_value(value).removeprefix("p ").removeprefix("= ")

    def estimate_cells(self, estimate: float, error: float, p_value: float) -> list[str]:
        values = (denoised(estimate, error), error)
        return [
            *("–" if math.isnan(value) else words.number(value) for value in values),
            self.p_cell(p_value),
        ]

    def picture(self, rows: Integers, index: int | None = None) -> Picture:
        """These rows, in the figure whose slope is the coefficient."""
        design, index = self.fit.design, self.index if index is None else index
        if design.has_intercept and index == 0:
            return Picture("histogram", rows=rows)
        if self.focus.is_term and index == self.index:
            return Picture("leverage", rows=rows)
        is_simple = (
            len(design.names) - design.has_intercept == 1
            and not (design.absorbed or design.instruments)
            and design.offset is None
        )
        return Picture("scatter" if is_simple else "added_variable", design.names[index], rows=rows)

    def without(self, indices: Integers, *, alone: bool = False) -> Consequence:
        """A clause on the focus, then (unless `alone`) a sentence on a coefficient that moves much more."""
        if len(indices) >= self.fit.df_residual:
            return Consequence("too few rows are left to fit the model.", True, True, {})
        removal = self.diagnosis.without(indices)
        effects, other = removal.effects, None if alone else removal.elsewhere
        numbers = {key: values[self.index].item() for key, values in effects.to_dict().items()}
        gone = f"without {words.count(len(indices), 'row')}"
        if self.focus.is_term:
            text, table = self._term_change(removal, gone)
            numbers |= {"p_value": removal.tests[0].p_value, "p_value_without": removal.tests[1].p_value}
        else:
            text = self.change(effects, self.index)
            table = self._both_ways(effects, [self.index] if other is None else [self.index, other], gone)
        if removal.separates:
            text = f"the data are separated, and {self.subject} has no finite estimate."
        elif removal.nearly_separates:
            moved = words.movement(effects.estimate[self.index], effects.estimate_without[self.index])
            text = f"the data are almost separated: {self.subject} {moved}, and its p-value says little."
        elif other is not None:
            text = sentences(text, capitalised(self.change(effects, other)))
        return Consequence(text, removal.is_material, removal.is_decisive, numbers, table)

    def change(self, effects: Effects, index: int) -> str:
        """A clause on how one estimate moves, and a sentence if its significance does."""
        subject, error = self.subject_at(index), float(effects.std_error[index])
        before, after = float(effects.estimate[index]), float(effects.estimate_without[index])
        if math.isnan(after):
            return f"{subject} cannot be estimated."
        unit = max(abs(before), abs(after), error)
        text = f"{subject} {words.movement(denoised(before, unit), denoised(after, unit))}"
        if ratio := self.ratio_at(index, before, after):
            moved = words.movement(math.exp(before), math.exp(after))
            text = f"the {ratio} for {self.fit.design.names[index]} {moved}"
        text += ", and so changes direction." if effects.changes_sign[index] else "."
        if effects.changes_significance[index]:
            return sentences(text, self._turn(effects.p_value[index], effects.p_value_without[index]))
        error_without = float(effects.std_error_without[index])
        if is_rescaled(error, error_without) and not ratio and abs(after - before) < 2 * error_without:
            return sentences(text, f"Its standard error {words.movement(error, error_without)}.")
        return text

    def ratio_at(self, index: int, *estimates: float) -> str | None:
        """What exp(coefficient) is called, where that is a ratio that a reader can use."""
        is_slope = index > 0 or not self.fit.design.has_intercept
        is_plain = (
            is_slope
            and not re.match(r"(np\.)?log\w*\(", self.fit.design.names[index])
            and 0.05 < max(map(abs, estimates)) < 7
        )
        return self.fit.model.ratio if is_plain else None

    def _turn(self, before: float, after: float) -> str:
        turn = "becomes significant" if after < self.alpha else "is no longer significant"
        return f"It {turn} ({self.p_value(after)}, from {self.p_value(before)})."

    def _both_ways(self, effects: Effects, indices: list[int], gone: str) -> View:
        sides = {
            "all rows": (effects.estimate, effects.std_error, effects.p_value),
            gone: (effects.estimate_without, effects.std_error_without, effects.p_value_without),
        }
        names = self.fit.design.names
        rows = [
            [f"{names[index]}, {side}", *self.estimate_cells(*(float(own[index]) for own in values))]
            for index in indices
            for side, values in sides.items()
        ]
        return View("", ["", "estimate", "std. error", "p"], rows)

    def _term_change(self, removal: Removal, gone: str) -> tuple[str, View]:
        before, after = removal.tests
        rows = [
            [f"{self.focus.name}, {side}", words.number(test.statistic), self.p_cell(test.p_value)]
            for side, test in (("all rows", before), (gone, after))
            if not math.isnan(test.statistic)
        ]
        if math.isnan(after.p_value):
            text = f"{self.subject} cannot be tested."
        elif removal.own.changes_conclusion:
            text = self._turn(before.p_value, after.p_value).replace("It", self.subject, 1)
        else:
            text = (
                f"{self.subject} has {self.p_value(after.p_value)}, against {self.p_value(before.p_value)}."
            )
        return text, View("", ["", "F", "p"], rows)


def denoised(value: float, unit: float) -> float:
    """0 for what is only rounding beside `unit`."""
    return 0.0 if abs(value) < NEGLIGIBLE * unit else value
