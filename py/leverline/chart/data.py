"""Points for a chart: the opening scene, a published data set, or the columns of a table."""

import json
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Literal

import numpy as np

from leverline import datasets, words
from leverline.arrays import Floats, Integers
from leverline.chart.influence_map import View
from leverline.chart.logistic import LogisticScene
from leverline.errors import DataError, LimitError, ModelError
from leverline.formula.building import build_design
from leverline.formula.coding import INTERCEPT
from leverline.formula.design import Design
from leverline.formula.tokens import quote_name
from leverline.models.influence import Influence
from leverline.seeded import Stream
from leverline.tables.column import Column
from leverline.tables.notes import Note
from leverline.tables.table import Table

# The limits and templates that the page's TypeScript reads too.
SHARING = json.loads(files("leverline.chart").joinpath("sharing.json").read_bytes())
MOST_POINTS: int = SHARING["most_points"]
OPENING, YES_NO = "opening", "yes_no"

Family = Literal["gaussian", "binomial"]

PUBLISHED: dict[str, tuple[str, str | None]] = {
    **{name: (name, None) for name in ("florida_2000", "stars", "animals", "phones", "forbes")},
    "hills": ("hills", "time ~ dist"),
    **{f"anscombe_{k}": ("anscombe", f"y{k} ~ x{k}") for k in range(1, 5)},
    "challenger": ("challenger", None),
}
"""By name: the data set, and the formula if it is not that set's usual one."""
BUILT_IN = (OPENING, *PUBLISHED, YES_NO)


class ColumnChoiceError(DataError):
    """Without a formula, a chart needs exactly two columns of numbers."""

    def __init__(self, numeric_columns: list[str]) -> None:
        listed = f" ({words.listing(numeric_columns)})" if numeric_columns else ""
        super().__init__(
            f"Found {words.count(len(numeric_columns), 'column')} of numbers{listed}, and a chart needs two. "
            "Copy just x and y, side by side, with one point to a line."
        )
        self.numeric_columns = numeric_columns


@dataclass(frozen=True)
class SceneData:
    """`names` has one name a point, or is empty. Without a `view`, the chart fits one to the points."""

    title: str
    x: Floats
    y: Floats
    names: list[str]
    x_label: str
    y_label: str
    credit: str
    selected: int
    view: View | None = None
    date_axes: tuple[Literal["x", "y"], ...] = ()
    family: Family = "gaussian"


def trend(seed: int = 12, slope: float = 2.0, scatter: float = 1.5) -> tuple[Floats, Floats]:
    """24 simulated points about a line, with x from 1 to 10."""
    x = np.linspace(1, 10, 24).round(2)
    return x, (5 + slope * x + scatter * Stream(seed).normal(24)).round(2)


def built_in(name: str) -> SceneData:
    if name == OPENING:
        x, y = trend()
        points = np.append(x, 13.0), np.append(y, 10.0)
        view: View = {"x": (-1, 19), "y": (-22, 52)}
        return SceneData("One point against 24", *points, [], "x", "y", "The data are simulated.", 24, view)
    if name == YES_NO:
        return _students()
    if name not in PUBLISHED:
        raise DataError(f"There is no data set '{name}'. Choose from {', '.join(BUILT_IN)}.")
    source, formula = PUBLISHED[name]
    dataset = datasets.CATALOGUE[source]
    title = dataset.title + name.removeprefix(source).replace("_", ", set ")
    scene = scene_of(datasets.load(source), formula or dataset.formula, title, family=None)
    x_label, y_label = (dataset.labels.get(label, label) for label in (scene.x_label, scene.y_label))
    return replace(scene, x_label=x_label, y_label=y_label, credit=f"Data: {dataset.credit}.")


def _students() -> SceneData:
    """Few of them are out of order, so separation is a few drags away."""
    hours = np.append(np.arange(1, 11, 0.5), 13.0)
    passed = (np.isin(hours, (4.5, 5.5)) | ((hours > 6) & (hours < 13))).astype(np.float64)
    view: View = {"x": (-1, 17), "y": (-0.18, 1.18)}
    labels = "Hours of study", "Passed", "The students are simulated."
    return SceneData("Pass or fail", hours, passed, [], *labels, 20, view, family="binomial")


def scene_of(
    table: Table, formula: str | None = None, title: str = "Your data", family: Family | None = "gaussian"
) -> SceneData:
    """A chart of `y ~ x` or, without a formula, of the table's two numeric columns, x first.

    The most influential point starts selected, and `credit` accounts for guesses and left-out rows.
    Without a `family`, an outcome of yes and no, or of 0 and 1, makes it binomial.
    """
    columns = table.load(table.names)
    formula = formula or _formula_of(columns, takes_events=family != "gaussian")
    design = chart_design(table, formula, family)
    labels = (each for each in columns if each.kind == "category" and each.name not in design.formula.columns)
    is_binomial = family != "gaussian" and not len(_neither_yes_nor_no(design))
    scene = plotted(design, title, next(labels, None), "binomial" if is_binomial else "gaussian")
    notes = [_for_chart(note) for note in table.notes_on(design.formula.columns) if note.needs_attention]
    return with_dates(replace(scene, credit=" ".join([*notes, scene.credit]).strip()), table)


def credited(scene: SceneData, credit: str) -> SceneData:
    """The author's credit, and after it the account of guesses and left-out rows."""
    credit = credit.strip()
    stop = "." if credit and scene.credit and credit[-1] not in ".!?" else ""
    return replace(scene, credit=f"{credit}{stop} {scene.credit}".strip())


def _for_chart(note: Note) -> str:
    """A remedy takes a control that only the workbench has."""
    return f"{note.text.removesuffix('.')} in the workbench." if note.remedy else note.text


def with_dates(scene: SceneData, table: Table) -> SceneData:
    """Marks the axes that show a column of dates, and says what the numbers then mean."""
    labels: dict[Literal["x", "y"], str] = {"x": scene.x_label, "y": scene.y_label.strip("`")}
    axes = tuple(axis for axis, name in labels.items() if name in table and table[name].kind == "date")
    units = {
        "x": "The slope is per day, and the intercept is at 1 January 1970.",
        "y": f"{labels['y']} counts days since 1 January 1970.",
    }
    return replace(
        scene, date_axes=axes, credit=" ".join([scene.credit, *map(units.__getitem__, axes)]).strip()
    )


def chart_design(table: Table, formula: str, family: Family | None = "gaussian") -> Design:
    """Refuses what a chart cannot show."""
    if table.n_rows > MOST_POINTS:
        raise LimitError(
            f"These are {table.n_rows:,} rows, and a chart holds {MOST_POINTS:,}. Open them in the workbench."
        )
    design = build_design(formula, table, takes_events=family != "gaussian")
    predictors = [name for name in design.coding.columns if name != INTERCEPT]
    if len(predictors) > 1 and len(design.terms.keys() - {INTERCEPT}) == 1:
        raise ModelError(f"In {formula}, x is a category or a curve. A chart needs a plain number.")
    if len(predictors) != 1 or not design.has_intercept:
        raise ModelError(f"A chart shows one predictor and an intercept, as in y ~ x, not {formula}.")
    if design.absorbed or design.instruments or design.offset is not None or design.weights is not None:
        raise ModelError(f"A chart shows one plain outcome and one predictor, as in y ~ x, not {formula}.")
    if family == "binomial" and len(wrong := _neither_yes_nor_no(design)):
        name, value = design.response_name, design.response[wrong[0]]
        raise DataError(
            f"Row {design.row[wrong[0]]}, {name}: {value:g} is neither 0 nor 1. For a yes/no chart, "
            f"give 0 and 1, two words, or a condition such as I({name} >= {design.response.max():g})."
        )
    if design.aliased:
        raise ModelError(f"{predictors[0]} does not vary, so there is no line to draw. Choose another x.")
    return design


def _neither_yes_nor_no(design: Design) -> Integers:
    return np.flatnonzero((design.response != 0) & (design.response != 1))


def plotted(design: Design, title: str, names: Column | None, family: Family = "gaussian") -> SceneData:
    """The scene gets published, so it takes only the design's two columns and `names` from the table."""
    return SceneData(
        title,
        design.matrix[:, 1],
        design.response,
        _names(names, design),
        design.names[1].strip("`"),
        design.response_name,
        " ".join(group.text for group in design.left_out),
        _most_influential(design, family),
        family=family,
    )


def _most_influential(design: Design, family: Family) -> int:
    """A point of leverage 1 has no Cook's distance, yet controls the line entirely.

    Separated outcomes have none at all. Their straight line picks a point beside the gap or at an end.
    """
    curve = LogisticScene(design.matrix[:, 1], design.response, 0) if family == "binomial" else None
    influence = (curve and curve.influence) or Influence(design.solve())
    return int(np.nan_to_num(influence.cooks_distance, nan=np.inf).argmax())


def _formula_of(columns: list[Column], takes_events: bool) -> str:
    """Of two columns of numbers, x is the first. Beside only one, the outcome is the column of two values."""
    names = [column.name for column in columns if column.kind in ("number", "date")]
    outcomes = [column.name for column in columns if column.kind == "boolean" or len(column.levels) == 2]
    if takes_events and len(names) == len(outcomes) == 1:
        names += outcomes
    if len(names) != 2:
        raise ColumnChoiceError(names)
    return f"{quote_name(names[1])} ~ {quote_name(names[0])}"


def _names(column: Column | None, design: Design) -> list[str]:
    """Without a column, points are named by row if any were left out, as their order would mislead."""
    if column is not None:
        return [column.text(position) for position in design.position]
    return [f"Row {row}" for row in design.row] if design.left_out else []
