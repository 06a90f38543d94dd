"""Standard errors that are measured from the scores. Their small-sample factors follow fixest."""

import math
from collections.abc import Sequence

import numpy as np

from leverline import words
from leverline.arrays import Floats, Integers
from leverline.errors import LimitError, ModelError
from leverline.formula.grouping import Grouping
from leverline.models.inference import Inference, Sandwich
from leverline.models.protocol import CLASSICAL, Covariance, Fitted
from leverline.numerics.factorise import triangle
from leverline.numerics.sparse import SparseMatrix, group_sums

_NO_SCATTER, _EXACT_CLUSTERS = "rows with no scatter", "clusters that it fits exactly"


def clustered_df(fit: Fitted) -> int:
    """The divisor in the small-sample factor. Effects that lie within the clusters cost nothing there."""
    design = fit.design
    free = (factor.count - 1 for factor in design.absorbed if any(map(factor.lies_within, design.clusters)))
    return fit.df_residual + sum(free)


def _root_of_meat(fit: Fitted, residual: Floats) -> Floats:
    """L, where L @ L.T is the sum of the rows' squared scores."""
    if isinstance(basis := fit.linear.basis, SparseMatrix):
        values, axes = np.linalg.eigh(basis.gram(residual * residual))
        # Each row of leverage 1 leaves a direction with no scatter. Other small ones have lost their digits.
        is_small = values < 1e-6 * values[-1]
        if not is_small.any() or is_small.sum() <= len(fit.influence.deletion.alone):
            return np.asarray(axes * np.sqrt(np.where(is_small, 0, values)))
    return triangle(basis.T * residual).T


class HC1(Covariance):
    """Allows each row its own variance (White 1980). Stata calls it robust."""

    def infer(self, fit: Fitted) -> Inference:
        solution = fit.linear
        root = _root_of_meat(fit, solution.weighted_residual) * math.sqrt(
            fit.n / (fit.df_residual or math.nan)
        )
        return Inference(solution, Sandwich(root, fit.df_residual, _NO_SCATTER))


class HC3(Covariance):
    """The same from deleted residuals, which is safer in small samples (MacKinnon and White 1985)."""

    def infer(self, fit: Fitted) -> Inference:
        if fit.design.absorbed and not fit.influence.is_exact:
            raise ModelError("HC3 needs the exact leverage, and these factors have too many levels. Use HC1.")
        solution, scores = fit.linear, fit.influence.weighted_deleted_residual
        is_alone = np.isnan(scores)
        root = _root_of_meat(fit, np.where(is_alone, 0, scores))
        return Inference(solution, Sandwich(root, fit.df_residual, _NO_SCATTER, solution.basis[is_alone]))

    def spread(self, scores: Floats, one_minus_leverage: Floats, clusters: Sequence[Grouping]) -> Floats:
        return super().spread(scores / np.maximum(one_minus_leverage, 1e-12), one_minus_leverage, clusters)


class Clustered(Covariance):
    """Allows any correlation within a cluster (CR1), one way or two (Cameron, Gelbach and Miller 2011)."""

    def infer(self, fit: Fitted) -> Inference:
        solution, clusters = fit.linear, fit.design.clusters
        count = min(groups.count for groups in clusters)
        correction = count / (count - 1 or math.nan) * (fit.n - 1) / (clustered_df(fit) or math.nan)
        roots = [self._root(fit, groups.codes) for groups in clusters]
        root = roots[0] if len(roots) == 1 else self._two_way(fit, roots)
        return Inference(solution, Sandwich(math.sqrt(correction) * root, count - 1, _EXACT_CLUSTERS))

    def spread(self, scores: Floats, one_minus_leverage: Floats, clusters: Sequence[Grouping]) -> Floats:
        sums = np.array([np.bincount(clusters[0].codes, own) for own in scores], float)
        return super().spread(sums, one_minus_leverage, clusters)

    def describe(self, clusters: Sequence[Grouping]) -> str:
        counts = words.listing(
            [f"{words.count(groups.count, 'cluster')} by {groups.name}" for groups in clusters]
        )
        return f"{'jackknife ' if self == JACKKNIFE else ''}errors from {counts}".replace(" by cluster", "")

    def _root(self, fit: Fitted, codes: Integers) -> Floats:
        return triangle(group_sums(fit.linear.basis, fit.linear.weighted_residual, codes)).T

    def _two_way(self, fit: Fitted, roots: list[Floats]) -> Floats:
        """Both ways, less their intersection. That can leave a negative variance, which counts as 0."""
        first, second = fit.design.clusters
        both = self._root(
            fit,
            np.unique(first.codes.astype(np.int64) * len(second.levels) + second.codes, return_inverse=True)[
                1
            ],
        )
        meat = roots[0] @ roots[0].T + roots[1] @ roots[1].T - both @ both.T
        values, axes = np.linalg.eigh(meat)
        if values[0] >= -1e-12 * values[-1]:
            return np.asarray(axes * np.sqrt(np.maximum(values, 0)))
        # As in fixest, it is the coefficients' covariance that is mended.
        bread = fit.linear.inverse_root
        values, axes = np.linalg.eigh(bread @ meat @ bread.T)
        return np.asarray(np.linalg.solve(bread, axes * np.sqrt(np.maximum(values, 0))), float)


class Jackknife(Clustered):
    """From the estimates without each cluster (CR3), which is safer with few or unequal clusters."""

    def infer(self, fit: Fitted) -> Inference:
        solution, (groups,) = fit.linear, fit.design.clusters
        deletion = fit.without_each_group(groups, effort=10)
        if not deletion.is_exact.all():
            raise LimitError(
                f"The jackknife would refit this model {groups.count:,} times, which is past the limit on "
                "its work. Use the usual clustered errors."
            )
        dfbeta = deletion.dfbeta
        root = np.linalg.solve(solution.inverse_root, triangle(np.nan_to_num(dfbeta).T).T)
        unmeasured = np.linalg.inv(solution.inverse_root).astype(np.float64).T[np.isnan(dfbeta).any(axis=0)]
        unmeasured /= np.linalg.norm(unmeasured, axis=1, keepdims=True)
        sandwich = Sandwich(
            root * math.sqrt(1 - 1 / groups.count),
            groups.count - 1,
            _EXACT_CLUSTERS,
            unmeasured,
            "one cluster, so its jackknife standard error",
        )
        return Inference(solution, sandwich)


CLUSTERED, JACKKNIFE = Clustered("clustered", "clustered"), Jackknife("jackknife", "cluster jackknife")
BY_ROW = {kind.name: kind for kind in (CLASSICAL, HC1("hc1", "HC1"), HC3("hc3", "HC3"))}
# With clusters, the default and Stata's robust both mean the usual clustered errors.
BY_CLUSTER = {"classical": CLUSTERED, "hc1": CLUSTERED, "clustered": CLUSTERED, "jackknife": JACKKNIFE}
_SYNONYMS = {
    "robust": "hc1",
    "iid": "classical",
    "cluster": "clustered",
    "cr1": "clustered",
    "crv1": "clustered",
}
_SYNONYMS |= {"cr3": "jackknife", "crv3": "jackknife"}


def choose_covariance(errors: str, *, ways: int) -> Covariance:
    """`ways` is the number of columns to cluster by."""
    name = str(errors).lower()
    name = _SYNONYMS.get(name, name)
    if name == JACKKNIFE.name and ways > 1:
        raise ModelError("The jackknife with two-way clusters is not built. Cluster one way, or remove it.")
    if found := (BY_CLUSTER if ways else BY_ROW).get(name):
        return found
    if name in BY_ROW:
        raise ModelError("HC3 and clustered errors are alternatives. With clusters, its like is 'jackknife'.")
    if name in BY_CLUSTER:
        raise ModelError(f"'{errors}' errors need clusters. Name the column to cluster by.")
    raise ModelError(
        f"There are no '{errors}' errors. Choose 'classical', 'hc1' or 'hc3'; or give a cluster, "
        "with or without 'jackknife'."
    )
