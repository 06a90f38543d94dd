"""Models of hundreds of levels, and analyses of hundreds of decisions."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
import pandas as pd

import leverline as ll
from results import Row, duration, megabytes, timed, within


def _categories(rng: np.random.Generator, n: int, *levels: int) -> pd.DataFrame:
    x, codes = rng.normal(size=n), [rng.integers(count, size=n) for count in levels]
    effects = sum(rng.normal(size=count)[own] for count, own in zip(levels, codes, strict=True))
    named = {f"g{at}": [f"level {code}" for code in own] for at, own in enumerate(codes)}
    return pd.DataFrame({"x": x, **named, "y": x + effects + rng.standard_t(4, n)})


def _deciding(data: pd.DataFrame, count: int) -> float:
    def decide() -> None:
        outcome = ll.analyse(data, "y ~ x")
        for row in range(1, count + 1):
            outcome = outcome.decide("exclude", rows=[row], reason="A trial")
        assert outcome.after.n == len(data) - count

    return timed(decide)[0]


def rows(rng: np.random.Generator) -> Iterator[Row]:
    data = _categories(rng, 10_000, 450, 450)
    for what, work in {
        "Report": lambda: ll.analyse(data, "y ~ .").report(),
        "Held-out check": lambda: ll.fit("y ~ .", data).holdout({"cook_per_n": 4}),
        "MM": lambda: ll.fit("y ~ .", data, method="mm"),
    }.items():
        yield within(f"{what}, 10,000 rows, two categories of 450 levels", timed(work)[0], 2)
    few, many = _deciding(data, 20), _deciding(data, 200)
    yield Row("200 calls of `decide`, beside 20", duration(many), ratio=f"{many / few:.1f} times as long")

    data = _categories(rng, 100_000, 999)
    yield Row(
        "Report, 100,000 rows, 999 levels", duration(timed(lambda: ll.analyse(data, "y ~ .").report())[0])
    )
    tracemalloc.start()
    ll.analyse(data, "y ~ .").report()
    yield within("The memory that it allocates", tracemalloc.get_traced_memory()[1], 1e9, megabytes)
    tracemalloc.stop()
