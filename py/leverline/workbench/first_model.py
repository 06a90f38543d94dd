"""A first model for a table: its formula, the family that suits each column as a response, and its groups."""

import re

import numpy as np

from leverline.diagnostics.model_checks import response_kind
from leverline.formula.tokens import quote_name
from leverline.tables.column import Column
from leverline.tables.preview import ColumnPreview, Preview

_OUTCOMES = {"y", "outcome", "response", "target", "price", "cost", "sales", "revenue", "salary", "score"}
_EVENTS = {"died", "death", "survived", "churn", "churned", "default", "admit", "admitted", "success"}
_COUNTS = {"count", "counts", "visits", "cases", "deaths", "events", "claims", "accidents", "infections"}
_LABELS = {"id", "index", "unnamed", "row", "rownames", "zip", "postcode"}
# Under these names alone, numbers are codes for the units of a panel or a trial.
_UNITS = {"country", "state", "county", "district", "firm", "school", "hospital", "site", "centre", "center"}
_UNITS |= {"patient", "subject", "participant", "household", "cluster", "fips"}
_TREATMENTS = {"treatment", "treat", "treated", "trt", "rx", "arm", "intervention"}
_MOST_PREDICTORS = 3
_MOST_LEVELS = 12
_LONGEST_ID = 60
_FEWEST_COUNTS = 30


def family_for(column: Column) -> str:
    """Binomial for yes or no, and Poisson for what is plainly a count. Prices and ratings are whole too."""
    values = np.sort(column.values[~column.missing])
    if column.kind == "date" or not len(values):
        return "gaussian"
    if response_kind(values) == "yes_no" and values[0] == 0:
        return "binomial"
    if column.kind != "number" or values[0] < 0 or (values % 1).any():
        return "gaussian"
    # A few wild values must not pass for a count's tail.
    usual = values[: -len(values) // 100]
    has_shape = (
        len(values) >= _FEWEST_COUNTS and response_kind(values) == "count" and usual[-1] > 2.5 * usual.mean()
    )
    return "poisson" if has_shape or _COUNTS & _words_of(column.name) else "gaussian"


def first_formula(seen: Preview) -> str:
    """Chosen by names and types alone: choosing by correlation would flatter the p-values."""
    varied = [column for column in seen.columns if column.distinct > 1 and not _is_label(column, seen.n_rows)]
    filled = [column for column in varied if column.missing + column.unreadable <= seen.n_rows / 5] or varied
    response = _first_response(filled, seen)
    if response is None:
        return ""
    others = [column for column in filled if column.kind != "category" and column is not response]
    others.sort(key=lambda column: column.kind != "number")
    most_levels = min(_MOST_LEVELS, seen.n_rows - 1)
    groups = [column for column in filled if column.distinct <= most_levels and column is not response]
    counters = [column for column in seen.columns if column.kind == "number" and column is not response]
    room = min(_MOST_PREDICTORS, max(seen.n_rows // 8, 1))
    treatment = [column for column in groups if _TREATMENTS & _words_of(column.name)][:1]
    others = treatment + [column for column in others if column not in treatment]
    predictors = others[:room] or groups[:1] or counters[:1]
    return f"{quote_name(response.name)} ~ {' + '.join(quote_name(each.name) for each in predictors) or 1}"


def _first_response(filled: list[ColumnPreview], seen: Preview) -> ColumnPreview | None:
    numbers = [column for column in filled if column.kind == "number"]
    numbers = numbers or [column for column in seen.columns if column.kind == "number"]
    two_valued = [column for column in filled if column.distinct == 2 and column.kind != "date"]
    named = [column for column in numbers if _OUTCOMES & _words_of(column.name)]
    named += [column for column in two_valued if (_OUTCOMES | _EVENTS) & _words_of(column.name)]
    named += [column for column in numbers if _COUNTS & _words_of(column.name)]
    # A yes or no in the last column is as a rule the outcome, unless it is the only thing that could explain.
    last = [column for column in two_valued if column is filled[-1] and _is_yes_or_no(column)]
    measures = [column for column in numbers[::-1] if column.distinct > 2]
    return next(iter(named or (last if measures[1:] else []) or measures or numbers), None)


def _is_yes_or_no(column: ColumnPreview) -> bool:
    """Of two values. Other pairs of words, such as the sexes, are groups."""
    return column.kind != "category" or {level.lower() for level in column.levels} == {"yes", "no"}


def first_id_column(seen: Preview) -> str | None:
    """The first column of short text that tells all rows apart. An address is no name."""
    for place, column in enumerate(seen.columns):
        cells = [record[place] for record in seen.records]
        is_name = all(len(cell) <= _LONGEST_ID and "://" not in cell for cell in cells)
        if column.kind == "category" and column.distinct == seen.n_rows and is_name:
            return column.name
    return None


def groupings(seen: Preview, columns: list[Column]) -> list[str]:
    """Columns whose values recur, text first. Measurements that happen to tie make no groups."""
    found = [
        summary
        for summary, column in zip(seen.columns, columns, strict=True)
        if 1 < summary.distinct < seen.n_rows
        and (summary.distinct <= _MOST_LEVELS or column.kind != "number" or not (column.values % 1 > 0).any())
    ]
    return [summary.name for summary in sorted(found, key=lambda summary: summary.kind != "category")]


def _words_of(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", name.lower()))


def _is_label(column: ColumnPreview, n_rows: int) -> bool:
    """An ID by its name, or a count of the rows."""
    counts_rows = column.distinct == n_rows and (column.minimum, column.maximum) in (
        (0, n_rows - 1),
        (1, n_rows),
    )
    is_code = column.kind == "number" and column.name.lower() in _UNITS
    return bool(_LABELS & _words_of(column.name)) or is_code or (counts_rows and n_rows > 30)
