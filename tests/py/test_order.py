import math

import numpy as np
import pytest
from scipy.stats import median_abs_deviation

from leverline.order import mad, median, quantile


@pytest.mark.parametrize("n", [1, 2, 3, 10, 101, 1000])
def test_order_statistics_match_numpy_and_leave_the_input_alone(n):
    values = np.random.default_rng(n).normal(size=n).round(1)
    before = values.copy()
    for fraction in (0, 0.1, 0.25, 0.5, 0.99, 1):
        assert quantile(values, fraction) == pytest.approx(np.quantile(values, fraction), abs=1e-14)
    assert median(values) == np.median(values)
    assert mad(values) == pytest.approx(1.4826 * median_abs_deviation(values))
    assert mad(values, 0.0) == pytest.approx(1.4826 * np.median(np.abs(values)))
    assert (values == before).all()


def test_no_values_have_no_median():
    assert math.isnan(median(np.empty(0)))
