"""What it takes to overturn a coefficient."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from leverline.arrays import Floats
from leverline.numerics.distributions import t_critical

# An estimate that ends this close to 0, as a share of where it began, is 0 and has not changed its sign.
TIE = 1e-9
_MANY_DF = 200


@dataclass(frozen=True)
class Goal:
    """Reverse the sign of the estimate `start`, or make it lose or gain significance at `alpha`."""

    kind: Literal["sign", "lose", "gain"]
    start: float
    alpha: float = 0.05

    def is_met(self, estimate: float, p_value: float) -> bool:
        """An estimate or a test that no longer exists is NaN, and overturns nothing."""
        if self.kind == "sign":
            return bool(estimate / self.start < -TIE)
        return bool(p_value >= self.alpha if self.kind == "lose" else p_value < self.alpha)

    def critical_correlation(self, df: float) -> float:
        """The partial correlation at which a classical t test is just significant."""
        critical = t_critical(self.alpha, df)
        return critical / math.sqrt(critical * critical + df)


def rough_critical(alpha: float, df: Floats) -> Floats:
    """The critical t, quickly: with many degrees of freedom it is linear in 1/df to five digits."""
    df = np.maximum(df, 1)
    near, far = t_critical(alpha, _MANY_DF), t_critical(alpha, 10 * _MANY_DF)
    critical = np.asarray(far + (near - far) * (10 * _MANY_DF / df - 1) / 9)
    if df.min() < _MANY_DF:
        for few in set(df[df < _MANY_DF].tolist()):
            critical[df == few] = t_critical(alpha, few)
    return critical
