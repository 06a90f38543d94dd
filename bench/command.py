"""From a CSV file to ranked rows, as whole processes."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pandas as pd

from leverline import datasets
from results import Row, against, megabytes, require_agreement, require_ranked, within
from simulated import LISTINGS_FORMULA

PANDAS = """
import sys, pandas, statsmodels.api as sm
path, response, predictor = sys.argv[1:]
data = pandas.read_csv(path, usecols=[response, predictor]).dropna()
cook = sm.OLS(data[response], sm.add_constant(data[predictor])).fit().get_influence().cooks_distance[0]
print((data.index[(-cook).argsort()[:3]] + 1).tolist())
"""
PANDAS_ANNOTATING = """
import sys, pandas, statsmodels.api as sm
path, out, response, predictor = sys.argv[1:]
data = pandas.read_csv(path)
fit = sm.OLS(data[response], sm.add_constant(data[predictor]), missing="drop").fit()
influence = fit.get_influence()
leverage, scaled = influence.hat_matrix_diag, influence.resid_studentized_internal
added = {
    "fitted": fit.fittedvalues, "residual": fit.resid, "leverage": leverage, "standardized": scaled,
    "cooks_distance": scaled**2 / 2 * leverage / (1 - leverage), "deleted": influence.resid_press,
}
data.join(pandas.DataFrame(added)).to_csv(out)
"""
POLARS = """
import sys, numpy, polars
path, response, predictor = sys.argv[1:]
data = polars.read_csv(path, columns=[predictor, response]).drop_nulls()
x, y = data[predictor].to_numpy(), data[response].to_numpy()
q = numpy.linalg.qr(numpy.column_stack([numpy.ones(len(x)), x]))[0]
leverage = (q * q).sum(axis=1)
print(((y - q @ (y @ q)) ** 2 * leverage / (1 - leverage) ** 2).argmax())
"""
R = """
arguments <- commandArgs(TRUE)
cook <- influence.measures(lm(as.formula(arguments[2]), read.csv(arguments[1])))$infmat[, "cook.d"]
cat("[", paste(names(sort(-cook))[1:3], collapse = ","), "]")
"""
# A child's peak memory starts at its parent's, so a small parent launches it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
LEVERLINE = Path(sys.executable).with_name("leverline")
# Both sides get their bytecode cached by a first run, as they have it once installed.
_ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


def run_process(*command: str | Path, runs: int = 3) -> tuple[float, float, str]:
    """The median seconds, the peak bytes and the output."""
    found = []
    for _ in range(runs + 1):
        launched = subprocess.run(
            [sys.executable, "-S", "-c", LAUNCHER, *command],
            check=True,
            stdout=subprocess.PIPE,
            env=_ENVIRONMENT,
        )
        output, _, costs = launched.stdout.decode().rstrip().rpartition("\n")
        seconds, peak = map(float, costs.split())
        found.append((seconds, peak * (1 if sys.platform == "darwin" else 1024), output))
    return sorted(found[1:])[runs // 2]


@cache
def in_r(path: Path, formula: str) -> tuple[float, list[int]]:
    """R's seconds for read.csv, lm and influence.measures, and its three most influential rows."""
    seconds, _, output = run_process("Rscript", "-e", R + "cat('\\n')", path, formula)
    return seconds, json.loads(output)


def _compare(what: str, path: Path, formula: str, factor: float | None) -> Iterator[Row]:
    seconds, peak, output = run_process(LEVERLINE, "check", path, formula, "--json")
    ours = [entry["row"] for entry in json.loads(output)["rows"]]
    peer_seconds, peer_peak, theirs = run_process(sys.executable, "-c", PANDAS, path, *formula.split(" ~ "))
    r_seconds, r_rows = in_r(path, formula)
    require_ranked(what, ours, json.loads(theirs), r_rows)
    peer = "pandas + statsmodels"
    yield against(f"`leverline check`, {what}", seconds, {peer: peer_seconds, "R": r_seconds}, factor)
    bare = run_process(sys.executable, "-c", POLARS, path, *formula.split(" ~ "))[0]
    yield against("The same, beside a bare calculation", seconds, {"polars and a QR": bare}, 1)
    yield against(f"Its peak memory, {what}", peak, {peer: peer_peak}, factor, megabytes)


def _annotating(path: Path) -> Row:
    ours, theirs = path.with_name("ours.csv"), path.with_name("theirs.csv")
    seconds = run_process(LEVERLINE, "check", path, LISTINGS_FORMULA, "--annotated", ours)[0]
    peer = run_process(sys.executable, "-c", PANDAS_ANNOTATING, path, theirs, *LISTINGS_FORMULA.split(" ~ "))[
        0
    ]
    distances = (pd.read_csv(out, usecols=["cooks_distance"]).fillna(0) for out in (ours, theirs))
    require_agreement("The annotated CSV", *(frame.to_numpy() for frame in distances), 1e-8)
    return against("The same with `--annotated`", seconds, {"pandas + statsmodels": peer}, 3)


def rows(listings: Path) -> Iterator[Row]:
    path = Path(datasets.__file__).with_name("hills.csv")
    yield from _compare("35 rows", path, "time ~ dist", 1)
    hills = run_process(LEVERLINE, "check", path, "time ~ dist")[0]
    numpy = run_process(sys.executable, "-c", "import numpy; print()")[0]
    yield within("Its time on 35 rows, beyond importing NumPy", hills - numpy, 0.06)
    yield from _compare(f"{megabytes(listings.stat().st_size)} CSV", listings, LISTINGS_FORMULA, 2)
    yield _annotating(listings)
