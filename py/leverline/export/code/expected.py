"""The results that a script must reach, and how hard they are to compute."""

import math
from typing import NamedTuple

import numpy as np

from leverline.models.protocol import Fitted
from leverline.numerics.factorise import inverse_triangle

MATCHES = "The coefficients and standard errors match Leverline's."
MATCHES_WITHOUT_ERRORS = "The coefficients match Leverline's."
DIFFERS = "The results differ from Leverline's. Is this the file that was analysed?"
# Above this leverage, 1 - leverage has too few digits to divide by.
HIGH_LEVERAGE = 0.999999


class Expected(NamedTuple):
    """One coefficient. What is undefined, or only rounding, is None."""

    estimate: float | None
    estimate_tolerance: float | None
    std_error: float | None
    std_error_tolerance: float | None


def expected_results(fit: Fitted) -> dict[str, Expected]:
    solution = fit.linear
    weights = 1.0 if solution.weights is None else solution.weights
    # How far each coefficient could move if the response changed by its own size.
    scales = math.sqrt(float(np.sum(weights * solution.response**2))) * solution.unit_errors
    results = {}
    columns = (fit.estimates.coefficients.tolist(), fit.estimates.std_errors.tolist(), scales.tolist())
    for name, value, error, scale in zip(fit.design.names, *columns, strict=True):
        estimate = _rounded(value, 3e-7 * abs(value) + 3e-10 * scale)
        results[name] = Expected(
            *estimate, *_rounded(error if error > 0 else math.nan, 3e-6 * error + 1e-15 * scale)
        )
    return results


def success_message(results: dict[str, Expected]) -> str:
    return MATCHES if any(result.std_error for result in results.values()) else MATCHES_WITHOUT_ERRORS


def condition_number(fit: Fitted, *, scaled: bool) -> float:
    """An estimate for the design. If `scaled`, the columns' units do not count."""
    solution = fit.linear
    lengths = np.linalg.norm(inverse_triangle(solution.inverse_root), axis=0)
    return float(((lengths if scaled else lengths.max()) * solution.unit_errors).max())


def has_high_leverage(fit: Fitted) -> bool:
    return bool(fit.linear.leverage.max() > HIGH_LEVERAGE)


def _rounded(value: float, tolerance: float) -> tuple[float | None, float | None]:
    """Without the last digits, which vary between machines."""
    if math.isnan(value):
        return None, None
    power = math.ceil(math.log10(max(tolerance, 1e-290)))
    return round(value, 2 - power) + 0.0, float(f"1e{power}")
