"""Random numbers that are the same in every NumPy version, in the browser and in CPython.

`numpy.random` promises no stable streams, and would add a megabyte to the page's start-up.
"""

import numpy as np

from leverline.arrays import Floats, Integers


class Stream:
    """The SplitMix64 sequence (Steele, Lea and Flood 2014), a whole array at a time."""

    def __init__(self, seed: int) -> None:
        self._seed = np.uint64(seed % 2**64)
        self._drawn = 0

    def uniform(self, size: int) -> Floats:
        """Values strictly between 0 and 1."""
        bits = np.arange(self._drawn + 1, self._drawn + size + 1, dtype=np.uint64)
        self._drawn += size
        bits *= np.uint64(0x9E3779B97F4A7C15)
        bits += self._seed
        bits ^= bits >> np.uint64(30)
        bits *= np.uint64(0xBF58476D1CE4E5B9)
        bits ^= bits >> np.uint64(27)
        bits *= np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
        return ((bits >> np.uint64(12)).astype(np.float64) + 0.5) / 2.0**52

    def normal(self, size: int) -> Floats:
        """Standard normal values, by Box and Muller's transform."""
        radius = np.sqrt(-2.0 * np.log(self.uniform(size)))
        values: Floats = radius * np.cos(2.0 * np.pi * self.uniform(size))
        return values

    def integers(self, below: int, size: int) -> Integers:
        """Values from 0 to `below` - 1, with replacement."""
        return (self.uniform(size) * below).astype(np.intp)

    def permutation(self, size: int) -> Integers:
        """The values from 0 to `size` - 1, shuffled."""
        return np.argsort(self.uniform(size), kind="stable")
