"""Whether the largest values are cut off from the rest, or are only the end of a long tail.

In an exponential tail, k times the space below the kth largest value has the same distribution for every k
(Rényi 1953). So each space is compared with those that follow it, and the data set their own standard. Cube
roots make that fair to tails as long as the lognormal's.
"""

import numpy as np

from leverline.arrays import Floats, Integers
from leverline.order import largest

MOST_SHARE = 1 / 3
"""More rows than this are no exception to the rest."""
_FOLLOWING, _FEW = 20, 4
# Between a large group and the bulk lie a few strays: one for this many members is passed over.
_MEMBERS_PER_STRAY = 20
_LEAST_RATIO, _WIDER = 1.2, 1.3
_TRIES = 20


def cut_off(sizes: Floats, floor: float, level: float, n: int | None = None) -> Integers:
    """The indices above the last gap that a tail would leave with a chance under `level`, largest first.

    Only sizes above `floor` can be cut off. `sizes` may be just the largest of `n`.
    """
    n = n or len(sizes)
    most = min(int(np.count_nonzero(sizes > floor)), int(MOST_SHARE * n), len(sizes) - 4)
    if most < 1:
        return np.empty(0, dtype=np.intp)
    depth = min(3 * most + _FOLLOWING + 1, len(sizes))
    order = largest(sizes, depth)
    roots = np.cbrt(sizes[order])
    totals = np.concatenate([[0.0], np.cumsum(np.arange(1, depth) * -np.diff(roots))])

    k = np.arange(1, most + 1)
    below = np.minimum(k + k // _MEMBERS_PER_STRAY, depth - 3)
    following = np.minimum(min(_FOLLOWING, max(n // 3, 4)), depth - 1 - below)
    gap = k * (roots[k - 1] - roots[below]) / np.maximum(below - k + 1, 1)
    # Beside the spaces that follow, or those within the group: a tail thins out, where a group is tight.
    usual, within = totals[below + following] - totals[below], totals[k - 1]
    tiny = 1e-9 * roots[k - 1]
    # The tails of F distributions on 2 degrees of freedom and many.
    alone = -following * np.log1p(gap / (usual + tiny))
    few = np.minimum(following, _FEW)
    as_group = -(k - 1 + few) * np.log1p(gap / (within + usual * few / following + tiny))
    # The shares of `level` add up to about 1.
    is_rare = np.minimum(alone, np.where(k > 2, as_group, 0)) < np.log(level / (k * (k + 1.0)))
    for last in np.flatnonzero(is_rare & (roots[k - 1] ** 3 > _LEAST_RATIO * roots[below] ** 3))[::-1][
        :_TRIES
    ]:
        spaces = -np.diff(sizes[order[last:]])
        strays = below[last] - last
        # Rounded values leave spaces of their own, each as wide as the next.
        if spaces[:strays].sum() > _WIDER * spaces[strays:].max():
            return order[: last + 1 + int(spaces[:strays].argmax())]
    return order[:0]
