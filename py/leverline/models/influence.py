"""How much each row, on its own, controls a least-squares fit (Belsley, Kuh and Welsch 1980)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers, read_only
from leverline.display import View, Viewable, label_column
from leverline.numerics.deletion import Deletion, delete_each
from leverline.numerics.least_squares import Solution
from leverline.order import smallest

MEASURES = (
    "leverage",
    "residual",
    "deleted_residual",
    "standardized_residual",
    "studentized_residual",
    "cooks_distance",
    "dffits",
    "covratio",
)
# A row's pull on a coefficient counts as none below this share of the most that it could be.
_NO_PULL = 1e-9
_SAFE_SHARE = 1e-3
ALL = slice(None)


class Naming(Protocol):
    """What the rows and coefficients are called. A `Design` has all this."""

    @property
    def names(self) -> Sequence[str]: ...
    @property
    def row(self) -> Integers: ...
    @property
    def label(self) -> Any: ...
    def explain_alone(self, index: int) -> str | None: ...


@dataclass(frozen=True, eq=False, repr=False)
class Influence(Viewable):
    """Read-only arrays with one entry per row, each computed when first asked for.

    An undefined value is NaN, and `reason` says why. Without `naming`, rows are numbered 1 to n.
    """

    solution: Solution
    naming: Naming | None = None

    @property
    def is_exact(self) -> bool:
        """Whether `dfbeta` is what refits would give. Otherwise it serves only to screen rows."""
        return True

    @cached_property
    def row(self) -> Integers:
        return self.naming.row if self.naming else read_only(np.arange(1, len(self.solution.residual) + 1))

    @property
    def label(self) -> Any:
        """The rows' labels, if they came from a pandas frame."""
        return self.naming and self.naming.label

    @property
    def names(self) -> Sequence[str]:
        return self.naming.names if self.naming else [str(index) for index in range(self.solution.p)]

    @cached_property
    def leverage(self) -> Floats:
        deletion = self.deletion
        if not deletion.refits and not len(deletion.alone):
            return self.solution.leverage
        leverage = self.solution.leverage.copy()
        leverage[list(deletion.refits)] = 1 - deletion.one_minus_leverage[list(deletion.refits)]
        leverage[deletion.alone] = 1
        return read_only(leverage)

    @cached_property
    def one_minus_leverage(self) -> Floats:
        """With all its digits where leverage rounds to 1; 0 only where leverage is exactly 1."""
        one_minus_leverage = self.deletion.one_minus_leverage
        return read_only(np.fmax(one_minus_leverage, 0) if len(self.deletion.alone) else one_minus_leverage)

    @cached_property
    def residual(self) -> Floats:
        """Observed less fitted, in the response's units."""
        return read_only(self.deletion.residual)

    @cached_property
    def deleted_residual(self) -> Floats:
        """Observed less what the fit without the row predicts."""
        return read_only(self.residual / self.deletion.one_minus_leverage)

    @cached_property
    def deleted_sigma(self) -> Floats:
        """The residual standard deviation of the fit without the row."""
        if self.solution.dispersion is not None:
            return read_only(np.full(len(self.leverage), self.solution.sigma))
        rss = self.solution.rss - self.deletion.rss_drop
        for index, refit in self.deletion.refits.items():
            rss[index] = refit.rss
        rss *= 1 / (self.solution.df_residual - 1) if self.solution.df_residual > 1 else np.nan
        return read_only(np.sqrt(rss, out=rss))

    @cached_property
    def standardized_residual(self) -> Floats:
        return read_only(self._adjusted_residual / self._sigma)

    @cached_property
    def studentized_residual(self) -> Floats:
        """Scaled by the scatter of the other rows; infinite if they have none."""
        return read_only(self._over_deleted_sigma(self._adjusted_residual))

    @cached_property
    def cooks_distance(self) -> Floats:
        distance = self.deletion.rss_drop / (self.solution.rank * self._sigma**2)
        distance *= self.leverage
        distance /= self.deletion.one_minus_leverage
        return read_only(distance)

    @property
    def cook_factor(self) -> Floats:
        """Cook's distance is this, times the squared standardized residual, over 1 - leverage."""
        return self.leverage / self.solution.rank

    @cached_property
    def dffits(self) -> Floats:
        shift = np.sqrt(self.leverage)
        shift *= self.weighted_deleted_residual
        return read_only(self._over_deleted_sigma(shift))

    @cached_property
    def covratio(self) -> Floats:
        ratio = self.deleted_sigma / self._sigma
        ratio *= ratio
        ratio **= self.solution.rank
        ratio /= self.deletion.one_minus_leverage
        return read_only(ratio)

    @cached_property
    def dfbeta(self) -> Floats:
        """n x p: each coefficient with the row, less the same coefficient without it.

        At leverage 1 it is NaN for coefficients that cannot be estimated without the row, and 0 for the rest.
        """
        return read_only(self._dfbeta(ALL))

    def _dfbeta(self, coefficients: slice) -> Floats:
        solution, deletion = self.solution, self.deletion
        change = solution.inverse_root[coefficients] @ solution.basis.T
        needs_row = np.abs(change[:, deletion.alone].T) > _NO_PULL * solution.unit_errors[coefficients]
        change *= self.weighted_deleted_residual
        change = change.T
        change[deletion.alone] = np.where(needs_row, np.nan, 0)
        for index, refit in deletion.refits.items():
            change[index] = refit.dfbeta[coefficients]
        return change

    @cached_property
    def dfbetas(self) -> Floats:
        """n x p: `dfbeta` in standard errors, with sigma taken from the other rows."""
        change = self.dfbeta / self.solution.unit_errors
        for index in self._sole_outliers:
            change[index, np.abs(change[index]) < _NO_PULL * np.abs(change[index]).max()] = 0
        return read_only(self._over_deleted_sigma(change.T).T)

    def without_each(self, coefficient: int, indices: Integers | slice = ALL) -> tuple[Floats, Floats]:
        """One coefficient and its classical standard error without each of these rows in turn."""
        solution, left = self.solution, self.one_minus_leverage[indices]
        pull = (solution.basis if indices is ALL else solution.basis[indices]) @ solution.inverse_root[
            coefficient
        ]
        if left.min(initial=1) < _SAFE_SHARE:
            left, dfbeta = (
                np.where(left > 0, left, np.nan),
                self._dfbeta(slice(coefficient, coefficient + 1))[indices, 0],
            )
        else:
            # The one column of `dfbeta`, without the cost of the other p - 1.
            dfbeta = pull * solution.weighted_residual[indices] / left
        variance = np.square(pull, out=pull) / left + solution.unit_errors[coefficient] ** 2
        std_error = np.multiply(np.sqrt(variance, out=variance), self.deleted_sigma[indices], out=variance)
        return solution.coefficients[coefficient] - dfbeta, std_error

    def scores_without_each(self, coefficient: int, indices: Integers) -> tuple[Floats, Floats]:
        """Without each of these rows in turn: every row's score for one coefficient, and 1 less its leverage.

        Leaving out a row adds a multiple of its column of the hat matrix to the residuals, to the
        coefficient's weights on the rows, and to the leverages.
        """
        basis, residual, left = self.solution.basis, self.solution.weighted_residual, self.one_minus_leverage
        pull, hat = basis @ self.solution.inverse_root[coefficient], basis[indices] @ basis.T
        moved = hat / left[indices, None]
        scores = (pull + moved * pull[indices, None]) * (residual + moved * residual[indices, None])
        return scores, left - hat * moved

    def reason(self, index: int) -> str | None:
        """Why some measures of the row at this index are undefined or infinite; None if all are finite."""
        solution = self.solution
        if solution.df_residual == 0:
            return "There are only as many rows as coefficients, so the fit passes through every row."
        if np.isnan(self.deletion.one_minus_leverage[index]):
            cause = self.naming and self.naming.explain_alone(index)
            return (
                f"{cause or 'This row alone decides a coefficient'}, so its leverage is 1: "
                "the fit passes through it wherever it lies, and cannot be made without it."
            )
        if solution.is_exact:
            return "The fit is exact, so there is no scatter to measure a row against."
        if solution.df_residual == 1:
            return "Without this row there are only as many rows as coefficients, so no scatter is left."
        if self.deleted_sigma[index] == 0:
            return "The other rows fit exactly, so against their scatter this row is infinitely far out."
        return None

    def ranking(self, most: int | None = None) -> Integers:
        """Indices, most influential first, or the first `most` of them.

        Rows with an infinite measure lead, then the rest by Cook's distance, and last the rows where that is
        undefined. Ties keep their order.
        """
        key = -np.fmax(self.cooks_distance, -1)
        key[self._sole_outliers] = -np.inf
        if most is None or not 0 < most < len(key):
            return np.argsort(key, kind="stable")[:most]
        return smallest(key, most)

    def to_dict(self) -> dict[str, Any]:
        """Columns of equal length, ready for a data frame."""
        columns = {name: getattr(self, name) for name in ("row", *MEASURES)}
        for measure in ("dfbeta", "dfbetas"):
            for name, values in zip(self.names, getattr(self, measure).T, strict=True):
                columns[f"{measure}_{name}"] = values
        return columns | label_column(self.label)

    def view(self) -> View:
        top = self.ranking(10).tolist()
        shown = ("leverage", "residual", "studentized_residual", "cooks_distance", "dffits")
        rows = [[str(self.row[i]), *(words.number(getattr(self, name)[i]) for name in shown)] for i in top]
        explained: dict[str, list[int]] = {}
        for index in dict.fromkeys([*top, *self.deletion.alone[:5].tolist()]):
            if reason := self.reason(index):
                explained.setdefault(reason, []).append(self.row[index])
        notes = [
            f"{'Rows' if own[1:] else 'Row'} {words.listing(own)}: {why}" for why, own in explained.items()
        ]
        title = f"Influence on the fit: the top {len(top)} of {words.count(len(self.row), 'row')}"
        return View(title, ("row", *shown), rows, notes)

    @cached_property
    def deletion(self) -> Deletion:
        return delete_each(self.solution)

    @property
    def _sigma(self) -> float:
        return np.nan if self.solution.is_exact else self.solution.sigma

    @property
    def _adjusted_residual(self) -> Floats:
        root = np.sqrt(self.deletion.one_minus_leverage)
        return np.divide(self.deletion.weighted_residual, root, out=root)

    @cached_property
    def weighted_deleted_residual(self) -> Floats:
        return self.deletion.weighted_residual / self.deletion.one_minus_leverage

    @cached_property
    def _sole_outliers(self) -> list[int]:
        """Rows without which the fit would be exact."""
        if self.solution.is_exact or self.solution.df_residual < 2:
            return []
        return [index for index, refit in self.deletion.refits.items() if refit.rss == 0]

    def _over_deleted_sigma(self, values: Floats) -> Floats:
        if self.solution.is_exact:
            return np.full(values.shape, np.nan)
        if not self._sole_outliers:
            return values / self.deleted_sigma
        ratio = values / np.where(self.deleted_sigma == 0, 1, self.deleted_sigma)
        of_outliers = ratio[..., self._sole_outliers]
        ratio[..., self._sole_outliers] = np.where(of_outliers == 0, 0, np.copysign(np.inf, of_outliers))
        return ratio
