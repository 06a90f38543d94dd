"""Timing, and the rows of the benchmark's tables."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

_PATIENCE_SECONDS = 0.6
_MOST_RUNS = 200


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The median of as many runs as fit in the patience, after one to warm up, and the result.

    Work that takes longer than that is run once. bench/peers.R follows the same rule.
    """
    seconds: list[float] = []
    while sum(seconds) < _PATIENCE_SECONDS and len(seconds) <= _MOST_RUNS:
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:] or seconds), result


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{1000 * seconds:.0f} ms" if seconds >= 0.01 else f"{1000 * seconds:.2g} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None

    def held_to(self, ours: float, limit: float, unit: Callable[[float], str]) -> "Row":
        return replace(self, target=unit(limit), is_met=ours <= limit)

    def __str__(self) -> str:
        verdict = {None: "", True: ": met", False: ": **missed**"}[self.is_met]
        return line([self.what, self.ours, self.peer, self.ratio, self.target + verdict])


HEADINGS = ("What", "Leverline", "Best peer", "Ratio", "Target")


def line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def against(
    what: str,
    ours: float,
    peers: dict[str, float],
    factor: float | None,
    unit: Callable[[float], str] = duration,
) -> Row:
    """Ours beside the best of the peers, which it should beat `factor` times over."""
    name = min(peers, key=peers.__getitem__)
    ratio = peers[name] / ours
    shown = f"{ratio:.1f}×" if ratio < 20 else f"{ratio:,.0f}×"
    goal = ("", None) if factor is None else (f"{factor:g}×", ratio >= factor)
    return Row(what, unit(ours), f"{name}, {unit(peers[name])}", shown, *goal)


def within(what: str, ours: float, limit: float, unit: Callable[[float], str] = duration) -> Row:
    return Row(what, unit(ours)).held_to(ours, limit, unit)


def require_agreement(what: str, ours: Any, theirs: Any, tolerance: float) -> None:
    """A fast wrong answer must not reach the table."""
    error = np.max(np.abs(np.subtract(ours, theirs))) / np.max(np.abs(theirs))
    if not error <= tolerance:
        raise SystemExit(f"{what}: the answers differ by {error:.2g}, and at most {tolerance:g} is allowed.")


def require_ranked(what: str, ours: Sequence[int], *theirs: Sequence[int]) -> None:
    """The peers rank by Cook's distance and Leverline by effect, so their first row must be among ours."""
    if any(rows[0] not in ours for rows in theirs):
        raise SystemExit(f"{what}: the rows {ours} lack the first of {theirs}.")
