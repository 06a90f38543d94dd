"""What a user asks about: one coefficient, or all the coefficients of a term."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from leverline.arrays import Floats
from leverline.formula.design import Design
from leverline.models.estimates import Estimates, FTest
from leverline.models.protocol import Fitted
from leverline.numerics.distributions import f_tail

# A covariance that is this near singular, as with fewer clusters than coefficients, allows no test.
_SINGULAR = 1e-12
_SAFE_LEVERAGE = 0.9


class Result(NamedTuple):
    """Of a focus. A whole term has only the p-value, and NaN for the others."""

    estimate: float
    std_error: float
    p_value: float


@dataclass(frozen=True)
class Focus:
    """`indices` are columns of the design. `is_chosen` is false where the user named nothing."""

    name: str
    indices: tuple[int, ...]
    is_chosen: bool = True

    @property
    def is_term(self) -> bool:
        return len(self.indices) > 1

    def is_separated(self, fit: Fitted) -> bool:
        """Whether perfect prediction leaves it with no finite estimate. Elsewhere, that does it no harm."""
        return fit.separation is not None and bool(fit.separation.undetermined[list(self.indices)].any())

    def result(self, estimates: Estimates) -> Result:
        """Of one coefficient."""
        (at,) = self.indices
        return Result(
            float(estimates.coefficients[at]), float(estimates.std_errors[at]), estimates.p_value(at)
        )

    def pulls(self, fit: Fitted) -> Floats:
        """q x n: each row's part in the coefficients, along axes in which they have unit variance."""
        linear = fit.linear
        axes = np.linalg.qr(linear.inverse_root[list(self.indices)].T)[0]
        pulls: Floats = axes.T @ linear.basis.T
        return pulls

    def shifts(self, fit: Fitted) -> Floats:
        """How far each row moves the focus, in standard errors times sigma; NaN if it needs the row."""
        if not self.is_term:
            (index,), linear = self.indices, fit.linear
            if fit.is_least_squares and linear.leverage.max() < _SAFE_LEVERAGE:
                # The same, without the arrays that standard errors would need.
                pull: Floats = linear.basis @ (linear.inverse_root[index] / linear.unit_errors[index])
                return np.abs(pull * linear.weighted_residual / (1 - linear.leverage), out=pull)
            without = fit.influence.without_each(index)[0]
            return np.abs(without - float(linear.coefficients[index])) / float(linear.unit_errors[index])
        influence, pulls = fit.influence, self.pulls(fit)
        reach = np.sqrt(np.einsum("ij,ij->j", pulls, pulls))
        left = np.where(influence.one_minus_leverage > 0, influence.one_minus_leverage, np.nan)
        shifts: Floats = reach * np.abs(influence.deletion.weighted_residual) / left
        shifts[np.isnan(left) & (reach < 1e-9)] = 0
        return shifts

    def explained(self, fit: Fitted) -> Floats:
        """The part of each weighted fitted value that the focus adds to the other terms'."""
        linear, columns = fit.linear, list(self.indices)
        upper = np.linalg.qr(linear.inverse_root[columns].T)[1]
        explained: Floats = np.linalg.solve(upper.T, linear.coefficients[columns]) @ self.pulls(fit)
        return explained

    def losses(self, fit: Fitted) -> Floats:
        """How far the sum of squares that the focus explains falls without each row."""
        residual, pulls = fit.linear.weighted_residual, self.pulls(fit)
        left = np.maximum(1 - fit.linear.leverage, 1e-6)
        restricted = np.square(residual + self.explained(fit)) / (left + np.einsum("ij,ij->j", pulls, pulls))
        losses: Floats = restricted - residual * residual / left
        return losses

    def test(self, fit: Fitted, whole: Fitted | None = None) -> FTest:
        """Wald's test with the fit's own errors. With `whole`, the fit is that model on fewer rows."""
        estimates = fit.estimates_like(whole or fit).coefficients[list(self.indices)]
        statistic = self.distance(fit, estimates, whole) ** 2
        df1, df2 = len(self.indices), fit.estimates.df
        return FTest(statistic, df1, df2, f_tail(statistic, df1, df2))

    def distance(self, fit: Fitted, values: Floats, whole: Fitted | None = None) -> float:
        """The root mean square of these values in the fit's standard errors, allowing for correlation."""
        if np.isnan(values).any():
            return math.nan
        names = (whole or fit).design.names
        own = [fit.design.names.index(names[index]) for index in self.indices]
        errors = fit.estimates.std_errors[own]
        if not (errors > 0).all():
            return math.nan
        correlation = fit.inference.covariance[np.ix_(own, own)] / errors / errors[:, None]
        spreads, axes = np.linalg.eigh(correlation)
        if spreads[0] < _SINGULAR:
            return math.nan
        return math.sqrt(float((np.square((values / errors) @ axes) / spreads).mean()))


def focus_of(design: Design, name: str | None) -> Focus:
    """A coefficient's name, or a term's with its variables in any order; by default the first slope."""
    if name is not None and name not in design.names:
        wanted = set(str(name).replace("`", "").split(":"))
        for term, columns in design.terms.items():
            if set(term.replace("`", "").split(":")) == wanted:
                return Focus(term if len(columns) > 1 else design.names[columns[0]], columns)
    index = design.index_of(name)
    return Focus(design.names[index], (index,), is_chosen=name is not None)


def one_coefficient(design: Design, name: str | None) -> str:
    """For a figure or a column, which shows only one: of a whole term, the first."""
    return design.names[focus_of(design, name).indices[0]]
