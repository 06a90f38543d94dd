"""Every goal as claims of one shape: without the rows, w still has more residual sum of squares than d.

Arrays hold rows along their last axis, so that the same code serves one fit and a stack of fits.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from leverline.arrays import Floats, Integers, Mask
from leverline.numerics.stability.goal import Goal

# A proof must clear this share of the sums that it subtracts, which is far more than their rounding.
ROUNDING = 1e-8
_TINY = 1e-300
# A chord this long gives away half a per cent of the critical value.
_CHORD = 0.1

ByUnit = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Claim:
    """RSS(w) - RSS(d) is four times the product of the residuals of f and g, for w and d = tf ± g/t."""

    w: Floats
    d: Floats


@dataclass(frozen=True)
class Claimant:
    """Writes claims for the removal of k units. Any t is valid; k only tunes it to the likeliest rows."""

    k: int | Integers
    by_unit: ByUnit
    focus: float = 1.0
    """At 0, t balances f and g over all rows; at 1, over the k likeliest."""
    most_chords: int = 8

    def against(
        self, goal: Goal, u: Floats, v: Floats, s: Floats | None, critical: Floats
    ) -> Iterable[Claim]:
        """Claims that together rule the goal out. `critical` is the correlation that is just significant."""
        if goal.kind == "gain":
            return self._insignificant(u, v, critical)
        if goal.kind == "lose":
            return [self._significant(u, v * np.sign(_dot(u, v)), critical)]
        if s is None:
            return [self.positive(u, v * np.sign(goal.start))]
        first_stage = np.sign(_dot(u, s))
        return [self.positive(u, v * first_stage * np.sign(goal.start)), self.positive(u, s * first_stage)]

    def positive(self, f: Floats, g: Floats) -> Claim:
        """The product of f and g stays positive. The bounds give away least where d is small."""
        likely = self._largest(self.by_unit(f * g))

        def size(values: Floats) -> Floats:
            squares = self.by_unit(values * values)
            overall = squares.sum(axis=-1, keepdims=True)
            focused = _dot(squares, likely) + 0.002 * overall
            return np.asarray((overall + _TINY) ** (1 - self.focus) * (focused + _TINY) ** self.focus)

        t = size(g) ** 0.25 / size(f) ** 0.25
        f, g = t * f, g / t
        return Claim(f + g, np.subtract(f, g, out=f))

    def _significant(self, u: Floats, v: Floats, critical: Floats) -> Claim:
        """u'v exceeds the critical share of |u||v|, which is at most the mean of |u|² and |v|²."""
        likely = self._largest(self.by_unit(u * v))
        staying = (1.001 * _dot(each, each) - _dot(self.by_unit(each * each), likely) for each in (u, v))
        u, v = (each / np.sqrt(size + _TINY) for each, size in zip((u, v), list(staying), strict=True))
        tilt = _tilt(critical)
        u, v = u - tilt * v, v - tilt * u
        return self.positive(u, v)

    def _insignificant(self, u: Floats, v: Floats, critical: Floats) -> Iterator[Claim]:
        """|v|/|u| stays between 1/spread and spread, and |u'v| under chords that lie under |u||v| there."""
        u, v = (each / np.sqrt(_dot(each, each) + _TINY) for each in (u, v))
        squares = [self.by_unit(each * each) for each in (u, v)]
        u_left, v_left = (
            np.maximum(0.98 - _dot(each, self._largest(each)), 0.02) ** 0.35 for each in squares
        )
        u, v, spread = u / u_left, v / v_left, 1 / (u_left * v_left)
        chords = min(math.ceil(np.log(spread.max()) / _CHORD), self.most_chords)
        step = spread ** (1 / chords)
        tilt = _tilt(critical * 2 / (step + 1 / step))
        for chord in range(chords):
            scaled = u * step ** (2 * chord + 1 - chords)
            for side in (v, -v):
                yield self.positive(tilt * side - scaled, side - tilt * scaled)
        yield Claim(spread * u, v)
        yield Claim(spread * v, u)

    def _largest(self, values: Floats) -> Mask:
        """Which are the k largest values."""
        if values.ndim == 1:
            cut = np.partition(values, -self.k)[-self.k]
        else:
            cut = np.take_along_axis(np.sort(values), -np.maximum(self.k, 1).reshape(-1, 1), axis=1)
        return np.asarray(values >= cut)


def _tilt(correlation: Floats) -> Floats:
    """The κ for which (u - κv)'(v - κu) is proportional to 2u'v - correlation (u'u + v'v)."""
    return np.asarray(correlation / (1 + np.sqrt(1 - correlation * correlation)))


def _dot(first: Floats, second: Floats | Mask) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", first, second)[..., None])


@dataclass(frozen=True)
class Proof:
    """Without any j ≤ k units, RSS(w) - RSS(d) is above `price` times k - j."""

    k: int = 0
    price: float = 0.0
