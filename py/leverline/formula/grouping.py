"""Rows that belong together: the clusters of a covariance, or the units of a deletion."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from leverline.arrays import Integers
from leverline.tables.column import Column


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` gives each row's index into `levels`, some of which may have no row."""

    name: str
    codes: Integers
    levels: tuple[str, ...]

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.levels))

    @property
    def count(self) -> int:
        """The number of groups that have rows."""
        return int(np.count_nonzero(self.sizes))

    @property
    def from_zero(self) -> Integers:
        """Codes that skip no number."""
        return (np.cumsum(self.sizes > 0) - 1)[self.codes]

    def take(self, indices: Integers) -> "Grouping":
        return replace(self, codes=self.codes[indices])

    def applied_to(self, identities: Column, position: Integers) -> "Grouping":
        """Other rows in these levels; -1 where the level is missing or new."""
        known = {level: code for code, level in enumerate(self.levels)}
        codes = np.array([*(known.get(level, -1) for level in identities.levels), -1], np.intp)
        return replace(self, codes=codes[identities.codes[position]])

    def lies_within(self, other: "Grouping") -> bool:
        """Whether each of these groups is part of just one of the other's."""
        home = np.zeros(len(self.levels), np.intp)
        # The first rows usually show it if they are not.
        for own, others in ((self.codes[:1000], other.codes[:1000]), (self.codes, other.codes)):
            home[own] = others
            if (home.take(own) != others).any():
                return False
        return True


def grouping(identities: Column, position: Integers) -> Grouping:
    """The rows at these positions, none of which may be missing."""
    codes = identities.codes if len(position) == len(identities) else identities.codes[position]
    return Grouping(identities.name, codes.astype(np.intp), identities.levels)
