"""What ten times the rows cost, in time and in peak memory."""

import io
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import leverline as ll
from library import all_measures, resistant
from results import duration, line, timed
from simulated import Regression, regression

HEADINGS = ("What", "350,000 rows", "3,500,000 rows", "Time", "Memory")


def _fit(data: Regression) -> Any:
    return ll.fit(data.predictors, data.response)


FEATURES: dict[str, Callable[[Regression], Any]] = {
    "All influence measures": all_measures,
    "Huber": resistant("huber"),
    "Median regression": resistant("quantile"),
    "MM": resistant("mm"),
    "RANSAC": resistant("ransac"),
    "Findings, with masking and `overturn`": lambda data: _fit(data).findings(),
    "Held-out check of 4/n": lambda data: _fit(data).holdout({"cook_per_n": 4}, repeats=5),
}
NARROW_FEATURES: dict[str, Callable[[Regression], Any]] = {
    "Theil-Sen": resistant("theil_sen"),
    "Figure data": lambda data: [_fit(data).figure(kind) for kind in ("leverage", "cook", "qq")],
}


def _peak(work: Callable[[], Any]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _growth(what: str, work: Callable[[Any], Any], small: Any, large: Any) -> str:
    # Memory comes first, so that neither size is timed while the system hands out fresh pages.
    before, memory = timed(lambda: work(small))[0], _peak(lambda: work(large)) / _peak(lambda: work(small))
    after = timed(lambda: work(large))[0]
    return line([what, duration(before), duration(after), f"{after / before:.1f}×", f"{memory:.1f}×"])


def rows(rng: np.random.Generator) -> Iterator[str]:
    for p, features in ((2, FEATURES | NARROW_FEATURES), (20, FEATURES)):
        small, large = regression(rng, 350_000, p), regression(rng, 3_500_000, p)
        for what, work in features.items():
            yield _growth(f"{what}, {p} columns", work, small, large)
    frame = pd.DataFrame({"x": small.predictors[:, 0], "y": small.response})
    header, body = frame.to_csv(index=False).encode().split(b"\n", 1)
    yield _growth(
        "For scale: NumPy making ten copies of y",
        lambda y: [y.copy() for _ in range(10)],
        small.response,
        large.response,
    )
    files = (header + b"\n" + body * times for times in (1, 10))
    yield _growth("Reading a CSV, 2 columns", lambda text: ll.read_table(io.BytesIO(text)).load("xy"), *files)
