"""How much each state, school or patient controls a fit, when it is left out whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, Mask, read_only
from leverline.display import View, Viewable
from leverline.errors import ModelError
from leverline.formula.grouping import Grouping
from leverline.models.protocol import Fitted


@dataclass(frozen=True, eq=False, repr=False)
class GroupInfluence(Viewable):
    """An entry for each group that has rows. `leverage` is the sum of its rows'.

    `dfbeta` is groups x coefficients: with the group, less without it, and NaN for a coefficient that needs
    the group. `cooks_distance` is measured over the coefficients that need none.
    """

    by: str
    names: tuple[str, ...]
    group: tuple[str, ...]
    size: Integers
    leverage: Floats
    cooks_distance: Floats
    dfbeta: Floats
    estimate_without: Floats
    is_exact: Mask
    """False where there were too many groups to refit them all, and the entry is a first approximation."""
    member: Integers
    """For each row used, its group's place in `group`."""
    row: Integers

    def ranking(self, coefficient: int | None = None) -> Integers:
        """Places in `group`, by Cook's distance or by how far each moves one coefficient."""
        size = self.cooks_distance if coefficient is None else np.abs(self.dfbeta[:, coefficient])
        return np.argsort(-np.nan_to_num(size, nan=np.inf), kind="stable")

    def indices_of(self, places: Integers) -> Integers:
        """The rows of these groups, as indices within the fit."""
        is_chosen = np.zeros(len(self.group), bool)
        is_chosen[places] = True
        return np.flatnonzero(is_chosen[self.member])

    def to_dict(self) -> dict[str, Any]:
        """Columns of equal length, ready for a data frame."""
        columns = {name: getattr(self, name) for name in ("size", "leverage", "cooks_distance", "is_exact")}
        changes = {f"dfbeta_{name}": own for name, own in zip(self.names, self.dfbeta.T, strict=True)}
        return {"group": list(self.group), **columns, **changes}

    def view(self, coefficient: int | None = None, most: int = 10) -> View:
        top = self.ranking(coefficient)[:most].tolist()
        shown = {"leverage": self.leverage, "Cook": self.cooks_distance}
        if coefficient is not None:
            shown[f"{self.names[coefficient]} without it"] = self.estimate_without[:, coefficient]
        rows = [
            [self.group[at], f"{self.size[at]:,}", *(words.number(own[at]) for own in shown.values())]
            for at in top
        ]
        title = f"Leaving out each {self.by}: the top {len(top)} of {len(self.group):,}"
        notes = [] if self.is_exact[top].all() else ["Some of these are first approximations, not refits."]
        return View(title, [self.by, "rows", *shown], rows, notes)


def influence_by(fit: Fitted, groups: Grouping) -> GroupInfluence:
    if groups.count < 2:
        raise ModelError(
            f"Every row has the same {groups.name}, so none can be left out. Choose another column."
        )
    present, deletion, solution = np.flatnonzero(groups.sizes), fit.without_each_group(groups), fit.linear
    dfbeta = deletion.dfbeta[present]
    is_lost = np.isnan(dfbeta)
    # A group's own dummy needs it, and so does the intercept if the group is the reference. Where a single
    # treated group is needed for every coefficient, the other groups still have a distance.
    is_shared = ~is_lost.any(axis=0) if not is_lost.any(axis=0).all() else ~is_lost.all(axis=0)
    distance = np.full(len(present), np.nan)
    if is_shared.any() and solution.rss > 0:
        upper = np.linalg.qr(solution.inverse_root[is_shared].T, mode="r")
        shifts = dfbeta[:, is_shared] @ np.linalg.inv(upper)
        distance = (shifts * shifts).sum(axis=1) / (is_shared.sum() * solution.sigma**2)
    return GroupInfluence(
        by=groups.name,
        names=fit.design.names,
        group=tuple(groups.levels[code] for code in present.tolist()),
        size=read_only(groups.sizes[present]),
        leverage=read_only(np.bincount(groups.codes, fit.influence.leverage).astype(np.float64)[present]),
        cooks_distance=read_only(distance),
        dfbeta=read_only(dfbeta),
        estimate_without=read_only(fit.coefficients - dfbeta),
        is_exact=read_only(deletion.is_exact[present]),
        member=read_only(groups.from_zero),
        row=fit.design.row,
    )
