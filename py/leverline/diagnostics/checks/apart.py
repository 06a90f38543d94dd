"""Which rows lie apart from a fit of the bulk."""

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.diagnostics.checks.gaps import MOST_SHARE, cut_off
from leverline.diagnostics.checks.shape import find_shape
from leverline.diagnostics.checks.trial import NEAR, Trial, trial
from leverline.errors import ModelError
from leverline.numerics.distributions import t_critical
from leverline.numerics.resistant.methods import fit_resistant

_MM_ROWS, _MM_COLUMNS = 150, 12
_REMOTE = 4.0
_BONFERRONI = 0.02
_HINT = 1.6
_NO_GAP, _WIDE_GAP = 1.3, 2.2


def resistant_start(columns: Floats, response: Floats, distances: Floats) -> Mask:
    """Rows near a resistant fit and not remote in any column: even MM can pass through a far cluster.

    `distances` are each column's from its median.
    """
    p, n = columns.shape
    middle = np.partition(distances, n // 2, axis=1)[:, n // 2, None]
    is_continuous = (middle > 0) & (np.count_nonzero(distances, axis=1) > 0.6 * n)[:, None]
    remoteness = (distances / np.where(is_continuous, middle, np.inf)).max(axis=0)
    start: Mask = remoteness <= max(_REMOTE, np.sort(remoteness)[3 * n // 4])
    if p <= _MM_COLUMNS and n <= _MM_ROWS:
        try:
            resistant = fit_resistant("mm", columns.T, response, has_intercept=False, with_errors=False)
        except (ModelError, np.linalg.LinAlgError):  # Rows that were set aside may have held a whole level.
            return start
        near = start & (np.abs(resistant.residual) <= NEAR * resistant.scale + 1e-9 * np.abs(response))
    else:
        near = start
        # Concentration steps (Rousseeuw and Van Driessen 2006).
        for _ in range(2):
            misses = np.abs(trial(columns, response, near).score)
            near = misses <= np.sort(misses)[2 * n // 3]
    return near if np.count_nonzero(near) > max(n // 2, p + 2) else start


def pulls(fit: Trial) -> Floats:
    """How far each row moves the fit, or would if it were put back: the root of a Cook's distance."""
    reach = np.where(fit.kept, fit.leverage / np.maximum(1 - fit.leverage, 1e-6), fit.leverage)
    return np.abs(fit.score) * np.sqrt(reach)


def bonferroni_limit(n: int, df: int) -> float:
    return t_critical(_BONFERRONI / n, min(max(df, 1), 1000))


def cut_off_by_pull(pull: Floats, is_large: Mask, level: float) -> Integers:
    """Rows with a large residual whose pull is cut off. The smallest pulls thin out too, and do not count."""
    if not is_large.any():
        return np.empty(0, dtype=np.intp)
    found = cut_off(pull, 0.999 * float(pull[is_large].min()), level)
    return found[is_large[found]]


def find_strays(core: Trial, among: Mask) -> Integers:
    """Rows that normal errors would not explain, unless the others lead up to them.

    Rosner's (1983) test: of the rows outside the core, put the nearest back until those left all fail.
    """
    n, outside = len(core.kept), np.flatnonzero(among & ~core.kept)
    outside = outside[np.argsort(np.abs(core.score[outside]))]
    squares = np.square(core.score[outside])
    df = core.df + np.arange(len(outside))
    sigma = np.sqrt((core.df * core.sigma**2 + np.cumsum(squares) - squares) / np.maximum(df, 1))
    limit = bonferroni_limit(n, core.df + len(outside) // 2)
    fails = np.flatnonzero(
        (np.sqrt(squares) > limit * sigma) & (len(outside) - np.arange(len(outside)) <= MOST_SHARE * n)
    )
    if not len(fails):
        return outside[:0]
    strays = outside[fails[0] :]
    others = np.append(core.score[core.kept], core.score[outside[: fails[0]]])
    return strays[:0] if is_tail(core.score[strays], others, np.abs(others).max()) else strays


def is_tail(strays: Floats, others: Floats, next_size: float) -> bool:
    """Whether the others have a long tail on the strays' side, or several strays follow with no gap."""
    shape, side = find_shape(others), float(np.sign(strays).mean())
    gap = np.abs(strays).min() / next_size if next_size else np.inf
    hint = _HINT if gap < _WIDE_GAP else 2 * _HINT
    is_toward = shape.skew_z * side > hint and shape.skewness * side > 0.05
    is_heavy = shape.kurtosis_z > hint and shape.kurtosis > 0.14
    return bool(is_toward or is_heavy or (len(strays) > 2 and gap < _NO_GAP))
