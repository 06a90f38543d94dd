"""A column that a count grows in proportion to, as claims do to policies, and that the model leaves out."""

import numpy as np

from leverline.models.protocol import Fitted

_MOST_CELLS = 2_000_000
# One step from a model that is far from right only roughly finds the slope of 1, or the scatter explained.
_SLOPES, _LEAST_SHARE = (0.4, 2.5), 0.1
_MOST_PROPOSED = 2


def likely_exposures(fit: Fitted) -> list[str]:
    """By one Newton step for the logarithm of each positive column. The likeliest is first."""
    design, linear, table = fit.design, fit.linear, fit.design.table
    if design.offset is not None or linear.weights is None or table.n_rows * len(table.names) > _MOST_CELLS:
        return []
    root, found = np.sqrt(linear.weights), {}
    for column in table.load(name for name in table.names if name not in design.formula.columns):
        if column.kind != "number":
            continue
        values = column.values[design.position]
        if not values.min() > 0 or values.min() == values.max():
            continue
        added = np.log(values) * root
        added = added - linear.basis @ (added @ linear.basis)
        slope = float(added @ linear.weighted_residual) / max(float(added @ added), 1e-12)
        share = slope * slope * float(added @ added) / linear.rss
        if _SLOPES[0] < slope < _SLOPES[1] and share > _LEAST_SHARE:
            found[column.name] = share
    return sorted(found, key=found.__getitem__, reverse=True)[:_MOST_PROPOSED]
