"""What is wrong with a fit, if anything: its codes first, then its model, and last its rows."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from leverline.arrays import Integers, all_but, union
from leverline.diagnostics.checks.explanation import Cause, Explanation
from leverline.diagnostics.culprits import Cluster, Culprits, furthest_cluster, rows_apart, rows_that_decide
from leverline.diagnostics.focus import Focus
from leverline.diagnostics.model_checks import check_model
from leverline.diagnostics.removal import LatestRefit, Removal
from leverline.diagnostics.suspects import Suspect, suspects
from leverline.models.catalogue import respecified
from leverline.models.protocol import Fitted

WEAK_F = 10
"""Staiger and Stock's (1997) rule for the first stage."""
_MOST_WATCHED = 20
_FAR, _SWAMPED = 2, 10
# With fewer clusters, their errors are too noisy to hold against the others.
_FEWEST_CLUSTERS = 15
_WIDER, _WIDER_IF_IT_TURNS = 1.5, 1.25
# Among more rows than this, a few that were set aside cannot have passed for a fault of the model.
_MOST_RECHECKED = 1_000
# A slight curve in a control is a footnote to a coefficient that the user chose.
_SLIGHT_CURVE = 0.1


@dataclass(frozen=True, eq=False)
class Diagnosis:
    fit: Fitted
    focus: Focus
    alpha: float
    _removals: dict[bytes, Removal] = field(default_factory=dict, repr=False)
    _latest: LatestRefit = field(default_factory=LatestRefit, repr=False)

    @cached_property
    def watched(self) -> tuple[int, ...]:
        """Unless a coefficient was chosen, every term of one column. A level's dummy is easily moved."""
        if self.focus.is_chosen:
            return ()
        single = [columns[0] for columns in self.fit.design.terms.values() if len(columns) == 1]
        return tuple(index for index in single[:_MOST_WATCHED] if math.isfinite(self.fit.coefficients[index]))

    @cached_property
    def is_separated(self) -> bool:
        return self.focus.is_separated(self.fit)

    def without(self, indices: Integers) -> Removal:
        key = np.sort(indices).tobytes()
        if key not in self._removals:
            self._removals[key] = Removal(
                self.fit, indices, self.focus, self.watched, self.alpha, self._latest
            )
        return self._removals[key]

    @cached_property
    def suspects(self) -> tuple[Suspect, ...]:
        return suspects(self.fit.design)

    @cached_property
    def coded(self) -> Integers:
        """The rows that hold a suspected placeholder."""
        design = self.fit.design
        if not self.suspects:
            return design.position[:0]
        return np.searchsorted(design.row, union(*(one.rows for one in self.suspects)))

    @cached_property
    def set_aside(self) -> Integers:
        """The coded rows, if they matter. If they do not, they are judged like any others."""
        return self.coded if len(self.coded) and self.without(self.coded).is_material else self.coded[:0]

    @property
    def explanation(self) -> Explanation | None:
        return self._weighed[0]

    @cached_property
    def _weighed(self) -> tuple[Explanation | None, Culprits | None]:
        """A fault of the model gives way to a few rows or a cluster, if it goes when they do."""
        found = None if self.is_separated else check_model(self.fit, self.set_aside)
        if found is None:
            return None, None
        culprits = rows_apart(found, self.without)
        if culprits is None and found.is_doubtful and self.fit.model.family == "gaussian":
            deciding = self._deciding(has_plain_errors=True)
            again = None if deciding is None else self._sound_without(deciding.indices)
            if again and again.has_plain_errors:
                return again, deciding
        rivals = [culprits.indices] if culprits and self.fit.n <= _MOST_RECHECKED else []
        rivals += [cluster.removal.indices for cluster in self.clusters if cluster.decides]
        for indices in rivals if found.cause else ():
            if again := self._sound_without(indices):
                return again, culprits
        return found, culprits

    def _sound_without(self, indices: Integers) -> Explanation | None:
        again = check_model(self.fit, union(self.set_aside, indices))
        return again if again and again.cause is None else None

    def _deciding(self, *, has_plain_errors: bool) -> Culprits | None:
        if self.is_separated or self.has_weak_instrument or len(self.set_aside):
            return None
        return rows_that_decide(self.without(self.coded[:0]), self.without, has_plain_errors=has_plain_errors)

    @cached_property
    def is_untestable_term(self) -> bool:
        """What rows do to a term is measured by its test."""
        return self.focus.is_term and math.isnan(self.focus.test(self.fit).p_value)

    @cached_property
    def clusters(self) -> list[Cluster]:
        """For each way of clustering, the cluster that moves the focus most."""
        if self.is_separated or self.fit.linear.is_exact or self.is_untestable_term:
            return []
        return [
            furthest_cluster(self.fit, self.focus, groups, self.without)
            for groups in self.fit.design.clusters
        ]

    @cached_property
    def trouble(self) -> Cause | None:
        """The fault of the model that bears on the focus."""
        found = self.explanation
        if found is None:
            return None
        if found.cause in ("unequal_variance", "overdispersion"):
            return found.cause if self.fit.inference.sandwich is None else None
        if found.cause != "curvature" or found.form.logs_response:
            return found.cause
        design = self.fit.design
        asked = design.coding.columns[design.names[self.focus.indices[0]]].split(":")
        is_slight = all(
            curve.share < _SLIGHT_CURVE and design.names[curve.column] not in asked for curve in found.curves
        )
        return None if is_slight and self.focus.is_chosen else "curvature"

    @cached_property
    def needs_clusters_by(self) -> str | None:
        """The absorbed factor by which the errors are not clustered, though that would widen them."""
        fit, design, index = self.fit, self.fit.design, self.focus.indices[0]
        factors = [
            one for one in design.absorbed if one.name in design.table and one.count >= _FEWEST_CLUSTERS
        ]
        if design.clusters or not factors or self.focus.is_term or fit.linear.is_exact:
            return None
        unit = max(factors, key=lambda one: one.count).name
        # A wrong row widens any robust error, so that says nothing of the other rows.
        if len(wrong := self._with_set_aside(self._candidates)):
            rest = self.without(wrong).rest
            fit = rest if rest and rest.design.names == design.names else fit
        given, clustered = fit.estimates, respecified(fit, errors="classical", cluster=unit).estimates
        turns = given.p_value(index) < self.alpha <= clustered.p_value(index)
        least = (_WIDER_IF_IT_TURNS if turns else _WIDER) * given.std_errors[index]
        return unit if clustered.std_errors[index] > least else None

    @cached_property
    def has_plain_errors(self) -> bool:
        """Whether the errors look normal and alike, as far as that could be checked."""
        return self.explanation is None or self.explanation.has_plain_errors

    @cached_property
    def _candidates(self) -> Culprits | None:
        found = self._weighed[1]
        return found if found or self.trouble else self._deciding(has_plain_errors=self.has_plain_errors)

    @cached_property
    def culprits(self) -> Culprits | None:
        """Beside standard errors that are too small, rows that matter must move the result far."""
        found = self._candidates
        if found and found.matter and self.needs_clusters_by and self.without(found.indices).own.size < _FAR:
            return None
        return found

    @cached_property
    def swamping(self) -> Removal | None:
        """The named rows, if they hold so much of the scatter that nothing else shows beside them."""
        if not len(self.named):
            return None
        removal, squares = self.without(self.named), np.square(self.fit.linear.weighted_residual[self.named])
        index, effects = self.focus.indices[0], removal.effects
        holds_the_scatter = squares.sum() > 0.5 * self.fit.linear.rss and len(squares) < 0.25 * self.fit.n
        return (
            removal
            if holds_the_scatter or abs(effects.change[index]) > _SWAMPED * effects.std_error_without[index]
            else None
        )

    @property
    def has_weak_instrument(self) -> bool:
        return any(stage.test.statistic < WEAK_F for stage in self.fit.first_stages)

    def unnamed(self, indices: Integers) -> Integers:
        """Those of these rows whose story has not been told."""
        return indices[all_but(self.named, self.fit.n)[indices]]

    @cached_property
    def named(self) -> Integers:
        """The rows whose story is told as a code's or a culprit's."""
        return self._with_set_aside(self.culprits)

    def _with_set_aside(self, culprits: Culprits | None) -> Integers:
        return self.set_aside if culprits is None else union(self.set_aside, culprits.indices)
