"""Correct digits on NIST's linear regression reference data, beside R's lm and statsmodels' OLS.

Usage: python bench/nist.py FOLDER, where FOLDER holds Filip.dat, Longley.dat and the rest.
"""

import math
import re
import subprocess
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import leverline as ll
from leverline.arrays import Floats

_HEADER_LINES = 60


@dataclass(frozen=True)
class Reference:
    formula: str
    data: dict[str, Floats]
    coefficients: list[float]
    std_errors: list[float]


def read_reference(path: Path) -> Reference:
    text = path.read_text()
    certified = re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)", text, re.MULTILINE)
    response, *predictors = np.loadtxt(text.splitlines()[_HEADER_LINES:]).T
    data = {"y": response} | {f"x{index + 1}": column for index, column in enumerate(predictors)}
    indices = [int(index) for index, _, _ in certified]
    terms = [f"x{index}" if len(predictors) > 1 else f"I(x1^{index})" for index in indices if index]
    formula = "y ~ " + " + ".join([str(int(indices[0] == 0)), *terms])
    return Reference(
        formula, data, [float(row[1]) for row in certified], [float(row[2]) for row in certified]
    )


def digits(estimates: Sequence[float], certified: Sequence[float]) -> float:
    """The log relative error of the worst estimate, from 0 to 15."""
    worst = max(abs(estimate / value - 1) for estimate, value in zip(estimates, certified, strict=True))
    return max(-math.log10(max(worst, 1e-15)), 0.0)


def by_leverline(reference: Reference) -> list[float]:
    return list(ll.fit(reference.formula, reference.data).coefficients.values())


def by_r(reference: Reference) -> list[float]:
    """A term that lm drops is left out."""
    rows = np.column_stack(list(reference.data.values())).tolist()
    table = "\n".join(",".join(map(str, row)) for row in [list(reference.data), *rows])
    script = f'cat(sprintf("%.17g", na.omit(coef(lm({reference.formula}, read.csv("stdin"))))))'
    done = subprocess.run(["Rscript", "-e", script], input=table, capture_output=True, text=True, check=True)
    return [float(value) for value in done.stdout.split()]


def by_statsmodels(reference: Reference) -> list[float]:
    from statsmodels.formula.api import ols

    with warnings.catch_warnings(action="ignore"):
        return list(ols(reference.formula.replace("^", "**"), reference.data).fit().params)


def main(folder: Path) -> None:
    print("| Data set | Leverline | R `lm` | statsmodels `OLS` |\n|---|---:|---:|---:|")
    for path in sorted(folder.glob("*.dat")):
        reference = read_reference(path)
        certified = reference.coefficients
        results = [solver(reference) for solver in (by_leverline, by_r, by_statsmodels)]
        cells = [
            f"{digits(r, certified):.1f}" if len(r) == len(certified) else "drops a term" for r in results
        ]
        print(f"| {path.stem} | {' | '.join(cells)} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
