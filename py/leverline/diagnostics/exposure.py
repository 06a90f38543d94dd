"""A column that a count grows in proportion to, as claims do to policies, and that the model leaves out."""

import numpy as np

from leverline.models.protocol import Fitted

_MOST_CELLS = 2_000_000
# Its logarithm must explain this share of the excess scatter, with a slope this near 1.
_LEAST_SHARE, _NEAR_ONE = 0.5, 0.25


def find_exposure(fit: Fitted) -> str | None:
    """By one Newton step for the logarithm of each positive column. It only proposes."""
    design, linear, table = fit.design, fit.linear, fit.design.table
    if design.offset is not None or linear.weights is None or table.n_rows * len(table.names) > _MOST_CELLS:
        return None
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
        left = linear.rss - slope * slope * float(added @ added)
        is_gain = left - linear.df_residual < (1 - _LEAST_SHARE) * (linear.rss - linear.df_residual)
        if abs(slope - 1) < _NEAR_ONE and is_gain:
            found[column.name] = left
    return min(found, key=found.__getitem__, default=None)
