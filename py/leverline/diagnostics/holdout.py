"""Does cleaning help? Only rows set aside before the cleaning can say, and one split is noisy."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, all_but
from leverline.diagnostics.comparison import require_same_model
from leverline.diagnostics.thresholds import above, setting_of
from leverline.errors import ModelError
from leverline.formula.absorbing import absorbing
from leverline.formula.building import build_design
from leverline.formula.design import Design
from leverline.formula.grouping import Grouping
from leverline.formula.ledger import Selection
from leverline.jsonable import jsonable
from leverline.models.absorbed import ABSORBED
from leverline.models.protocol import Fitted
from leverline.order import quantile
from leverline.seeded import Stream

HELD_OUT_SHARE = 0.2
MOST_REPEATS = 10_000
_CELLS_IN_ALL_SPLITS = 4_000_000
_TRIAL_SPLITS = 3
_LARGE_CATEGORY = 100
_MEASURES: dict[str, Callable[[Floats, Floats | None], float]] = {
    "rmse": lambda loss, weights: float(np.average(loss, weights=weights)) ** 0.5,
    "mae": lambda loss, weights: float(np.average(np.sqrt(loss), weights=weights)),
    "deviance": lambda loss, weights: float(np.average(loss, weights=weights)),
}

Rule = Callable[[Fitted], Integers]
"""Given the fit to one training split, the indices within it of the rows to delete."""


@dataclass(frozen=True)
class Score:
    """Held-out error of the models trained `before` and `after` cleaning, averaged over the splits.

    `low` and `high` enclose the middle 90% of the splits' differences, after less before.
    """

    measure: str
    rows: str
    before: float
    after: float
    low: float
    high: float
    share_better: float
    share_worse: float

    @property
    def label(self) -> str:
        return self.measure if self.measure == "deviance" else self.measure.upper()


@dataclass(frozen=True, repr=False)
class Holdout:
    """`scores` has "rmse" and "mae", or "deviance", on "all" held-out rows and any "kept" by a cleaning.

    The training R² is here to show the trap. It is measured on different rows, and is no evidence.
    """

    repeats: int
    seed: int
    mean_removed: float
    scores: tuple[Score, ...]
    training_r_squared: tuple[float, float]
    whole_clusters: bool
    """Whether clusters were held out whole. They are not where the model has a term for each."""
    share_unscored: float
    """Of the held-out rows, those that a training fit could not predict, as in a level that it never saw."""

    @property
    def text(self) -> str:
        sentences = []
        for score in self.scores:
            if score.measure == self.scores[0].measure:
                opening = (
                    f"Over {words.count(self.repeats, 'random split')}"
                    f"{' of whole clusters' if self.whole_clusters else ''}, cleaning the training rows "
                    f"took the average {score.label} on all held-out rows"
                    if score.rows == "all"
                    else "On held-out rows cleaned too (presuming that the cleaning is right) it went"
                )
                # A split that holds out all the cleaned rows trains the same model twice.
                better, worse = f"{score.share_better:.0%}", f"{score.share_worse:.0%}"
                shares = f"better in {better} of splits and worse in {worse}"
                if score.share_better + score.share_worse < 0.99:
                    shares = f"better in {better} of splits, worse in {worse} and the same in the rest"
                sentences.append(
                    f"{opening} from {words.number(score.before, 4)} to {words.number(score.after, 4)}: "
                    f"{shares} "
                    f"(90% of changes lay between {words.signed(score.low)} and {words.signed(score.high)})."
                )
        if self.share_unscored >= 0.005:
            sentences.append(
                f"{self.share_unscored:.0%} of the held-out rows are not counted: they lay in a level that "
                "the training rows lacked."
            )
        return " ".join(sentences)

    def __repr__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {**jsonable(self), "text": self.text}


def threshold_rule(name: str, setting: float | None = None) -> Rule:
    """Delete what a threshold flags, such as "cook_per_n", worked out afresh in each training split."""
    chosen = setting_of(name, setting)
    return lambda training: above(training.influence, name, chosen)[1]


def cleaning_of(design: Design, chosen: Selection | Mapping[str, float]) -> Design | Rule:
    """The cleaning that deletes some rows, or whatever one threshold flags."""
    if not isinstance(chosen, Mapping):
        return design.subset(all_but(design.indices_of(chosen), len(design.position)))
    if len(chosen) != 1:
        raise ModelError("Give one threshold to check, such as {'cook_per_n': 4}.")
    return threshold_rule(*next(iter(chosen.items())))


def holdout(
    fit: Fitted,
    cleaning: Design | Rule,
    *,
    repeats: int | None = None,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Holdout:
    """Repeated 80/20 splits: by default 200, falling to 10 on large data.

    A fixed cleaning is the design of the cleaned data. Rows that only it can use take no part.
    """
    recorded = fit.design
    if repeats is None:
        repeats = min(max(_CELLS_IN_ALL_SPLITS // recorded.matrix.size, 10), 200)
    if not 1 <= repeats <= MOST_REPEATS:
        raise ModelError(f"{repeats} splits were asked for. Give a number from 1 to {MOST_REPEATS:,}.")
    if fit.n * (1 - HELD_OUT_SHARE) < len(recorded.names) + 2 or fit.n < 5:
        raise ModelError(f"{words.count(fit.n, 'row')} are too few to hold some out. Use fewer terms.")
    if fit.is_least_squares and (found := absorbing(recorded, _LARGE_CATEGORY)):
        formula = found[1].expanded
        if isinstance(cleaning, Design):
            require_same_model(recorded, cleaning)
            cleaning = _rebuilt(cleaning, formula)
        fit = ABSORBED.fit(_rebuilt(recorded, formula))
        recorded = fit.design
    cleaned, judges = recorded, {"all": recorded}
    if isinstance(cleaning, Design):
        require_same_model(recorded, cleaning)
        kinds = [(design.coding.levels.keys(), design.weights is None) for design in (recorded, cleaning)]
        if kinds[0] != kinds[1]:
            raise ModelError(
                "The two fits differ in their weights or categories. Fit the same model to both."
            )
        is_shared = np.zeros(max(recorded.table.n_rows, cleaning.table.n_rows), bool)
        is_shared[recorded.position] = True
        cleaned = judges["kept"] = cleaning.take(np.flatnonzero(is_shared[cleaning.position]))
    coded = {name: [_coded_like(side, rows) for side in (recorded, cleaned)] for name, rows in judges.items()}
    clusters, stream = _clusters_to_hold_out(fit), Stream(seed)
    errors: dict[str, list[list[list[float]]]] = {name: [] for name in judges}
    training, unscored = [], []
    for done in range(repeats):
        is_held = _split(stream, recorded, clusters)
        before = fit.model.fit(recorded.subset(~is_held[recorded.position]), fit)
        if isinstance(cleaning, Design):
            after = fit.model.fit(cleaned.subset(~is_held[cleaned.position]), before)
        else:
            after = before.without(cleaning(before))
        for name, rows in judges.items():
            held = np.flatnonzero(is_held[rows.position])
            losses = np.array(
                [one.loss(own.take(held)) for one, own in zip((before, after), coded[name], strict=True)]
            )
            is_scored = ~np.isnan(losses).any(axis=0)
            if name == "all":
                unscored.append(1 - is_scored.mean())
            if is_scored.any():
                weights = None if rows.weights is None else rows.weights[held[is_scored]]
                measures = (_MEASURES[measure] for measure in fit.held_out_measures)
                errors[name].append([[of(loss[is_scored], weights) for loss in losses] for of in measures])
        training.append(
            [
                before.n - after.n,
                *map(_r_squared, (before, after)),
            ]
        )
        if progress:
            progress((done + 1) / repeats)
    if not errors["all"]:
        remedy = (
            "The data are separated, so mend the model first" if fit.separation else "Merge the rare levels"
        )
        raise ModelError(f"No held-out row could be predicted from the others. {remedy}.")
    removed, r_squared_before, r_squared_after = np.mean(training, axis=0).tolist()
    return Holdout(
        repeats=repeats,
        seed=seed,
        mean_removed=removed,
        scores=tuple(_scores(errors, fit.held_out_measures)),
        training_r_squared=(r_squared_before, r_squared_after),
        whole_clusters=clusters is not None,
        share_unscored=float(np.mean(unscored)),
    )


def _rebuilt(design: Design, formula: str) -> Design:
    others = all_but(design.position, design.table.n_rows)
    weights, cluster = (design.settings[name] for name in ("weights", "cluster"))
    return build_design(formula, design.table, weights=weights, cluster=cluster, exclude=others)


def _coded_like(design: Design, rows: Design) -> Design:
    """A correction can add a level or empty one, so each model needs the other's rows in its own coding."""
    if rows.coding is design.coding and set(design.names) <= set(rows.names):
        return rows
    return replace(design.applied_to(rows.table, rows.position), response=rows.response, weights=rows.weights)


def _clusters_to_hold_out(fit: Fitted) -> Grouping | None:
    """None unless the model can predict clusters that it has not seen."""
    design, stream = fit.design, Stream(0)
    if not design.clusters:
        return None
    predicted = []
    for _ in range(_TRIAL_SPLITS):
        held = np.flatnonzero(_split(stream, design, design.clusters[0])[design.position])
        predicted.append(np.isfinite(fit.without(held).predict(design.take(held))).mean())
    return design.clusters[0] if np.mean(predicted) > 0.5 else None


def _r_squared(fit: Fitted) -> float:
    """Without the standard errors, which a summary would work out."""
    weights, response = fit.design.weights, fit.design.target
    if fit.model.link != "identity":
        return math.nan
    centre = np.average(response, weights=weights) if fit.design.has_intercept or fit.design.absorbed else 0
    total = np.square(response - centre) @ fit.design.row_weights
    return 1 - fit.linear.rss / float(total) if total else math.nan


def _split(stream: Stream, design: Design, clusters: Grouping | None) -> Mask:
    """The held-out rows, as a mask over the table."""
    draws = stream.uniform(clusters.count if clusters else len(design.position))
    last = max(round(len(draws) * HELD_OUT_SHARE), 1) - 1
    is_drawn = draws <= np.partition(draws, last)[last]
    is_held = np.zeros(design.table.n_rows, bool)
    is_held[design.position] = is_drawn[clusters.from_zero] if clusters else is_drawn
    return is_held


def _scores(errors: dict[str, list[list[list[float]]]], measures: tuple[str, ...]) -> Iterator[Score]:
    for rows, splits in errors.items():
        if rows == "kept" and splits == errors["all"]:
            continue  # The cleaning took only rows that no split could score.
        for place, measure in enumerate(measures if splits else ()):
            before, after = np.array(splits)[:, place].T
            change = np.where(np.abs(after - before) > 1e-10 * before, after - before, 0)
            spread = (quantile(change, 0.05), quantile(change, 0.95))
            shares = (float(np.mean(change < 0)), float(np.mean(change > 0)))
            yield Score(measure, rows, float(before.mean()), float(after.mean()), *spread, *shares)
