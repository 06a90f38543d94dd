"""`leverline check FILE FORMULA`: its options, and the work that they ask for."""

import argparse
import gc
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leverline.cli.outputs import check_output, check_outputs, check_suffix, replacing
from leverline.cli.reading import add_reading_options, open_table, pairs
from leverline.cli.terminal import Progress
from leverline.errors import LeverlineError

if TYPE_CHECKING:
    from leverline.api.fit import Fit
    from leverline.diagnostics.stability import Stability

_IMAGE_TYPES = (".png", ".svg", ".pdf")


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "check",
        help="say which rows control a model",
        description="Print the findings in plain words, then the rows that matter.",
        epilog='Example: leverline check hills.csv "time ~ dist + climb" --id race',
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "file", metavar="FILE", help="CSV, TSV, gzip, zip, xlsx, xls or ods; - is standard input"
    )
    parser.add_argument(
        "formula",
        metavar="FORMULA",
        help='as in R and fixest: "y ~ log(x) + g", "y ~ x | firm", "y ~ w | x ~ z"',
    )

    add = parser.add_argument_group("model").add_argument
    add("--family", default="gaussian", help="gaussian, binomial, poisson or quasipoisson")
    add("--link", help="logit or probit, for --family binomial")
    add("--weights", metavar="COLUMN", help="a weight for each row")
    add("--method", default="ols", help="ols, or also fit huber, quantile, ransac, theil_sen or mm")
    add("--tau", type=float, help="the quantile, for --method quantile")
    add("--errors", default="classical", help="classical, hc1, hc3, or with clusters jackknife")
    add("--cluster", metavar="COLUMN", action="append", help="clustered errors; give it twice for two ways")
    add("--reference", metavar="COLUMN=LEVEL", action="append", help="a category's reference level")
    add(
        "--exclude",
        metavar="ROWS",
        type=_selection,
        help='leave out rows: 7,18 or a rule such as "price == 0"',
    )

    add = parser.add_argument_group("diagnostics").add_argument
    add(
        "--coefficient",
        metavar="NAME",
        help="or a whole term (default: the first predictor's)",
    )
    add("--by", metavar="COLUMN", help="leave out each of these groups (default: the clusters)")
    add("--threshold", metavar="NAME=NUMBER", action="append", help="change a cutoff, such as cook_per_n=8")
    add("--alpha", type=float, default=0.05, help="the significance level (default: 0.05)")
    add("--without", metavar="ROWS", type=_selection, help="show the model both ways, with and without these")
    add(
        "--holdout",
        metavar="THRESHOLD",
        nargs="?",
        const="",
        help="test --without, or a threshold, on held-out rows",
    )
    add(
        "--stability",
        metavar="GOAL",
        nargs="?",
        const="sign",
        help="prove how many rows, or groups with --by, it takes to overturn the sign or the significance",
    )
    add("--effort", type=float, default=1.0, help="more work for --stability, such as 4 (default: 1)")
    add("--seed", type=int, help="for --holdout, ransac and mm")

    add = parser.add_argument_group("output").add_argument
    add("--id", metavar="COLUMN", help="name rows by this column as well as by number")
    add("--rows", metavar="N", type=int, default=10, help="how many rows to list (default: 10)")
    add("--strict", action="store_true", help="exit with 1 if a finding needs attention")
    add("--json", action="store_true", help="print JSON instead of text")
    add("--annotated", metavar="OUT.csv", type=Path, help="write every row with its diagnostics")
    add(
        "--figures",
        metavar="OUT",
        type=Path,
        help="one .png, .svg or .pdf sheet, or a folder for a PNG of each",
    )
    add_reading_options(parser)


def run(options: argparse.Namespace) -> None:
    # Imports make many objects that are never garbage. Searching them would be a sixth of a small job.
    gc.disable()
    from leverline.cli.results import gather

    gc.freeze()
    gc.enable()

    thresholds = _thresholds(options.threshold)
    if options.holdout == "" and options.without is None:
        raise LeverlineError(
            "--holdout needs a cleaning to test. Add --without, or name a threshold: cook_per_n."
        )
    is_sheet = options.figures is not None and options.figures.suffix.lower() in _IMAGE_TYPES
    _check_outputs(options, is_sheet=is_sheet)
    with Progress() as progress:
        fit = _fit(options, progress)
        results = gather(fit, options, thresholds, progress)
        if options.annotated:
            _annotate(fit, options, thresholds)
        if options.figures:
            progress.show("Drawing")
            _draw(fit, results.stability, options, is_sheet=is_sheet)
    print(results.json() if options.json else results.text(options), flush=True)
    if options.strict and any(finding.needs_attention for finding in results.findings):
        raise SystemExit(1)


def _check_outputs(options: argparse.Namespace, *, is_sheet: bool) -> None:
    annotated, figures = options.annotated, options.figures
    check_outputs(filter(None, [annotated, figures if is_sheet else None]), options.file)
    if figures and not is_sheet and not figures.is_dir():
        if annotated and annotated.resolve() == figures.resolve():
            raise LeverlineError(f"Two outputs have the same name, {figures}. Give each its own.")
        if figures.suffix or figures.exists():
            raise LeverlineError(f"{figures} is neither a .png, .svg or .pdf file nor a folder. Rename it.")
    if annotated:
        check_suffix(annotated, ".csv")


def _selection(text: str) -> list[int] | str:
    is_numbers = re.fullmatch(r"[0-9, ]+", text)
    return [int(row) for row in re.findall("[0-9]+", text)] if is_numbers else text


def _thresholds(given: list[str] | None) -> dict[str, float]:
    from leverline.diagnostics.thresholds import settings_with

    changes = {}
    for name, value in pairs(given, "--threshold NAME=NUMBER").items():
        try:
            changes[name] = float(value)
        except ValueError:
            raise LeverlineError(f"The threshold {name} is set to '{value}'. Give a number.") from None
    return settings_with(changes)


def _fit(options: argparse.Namespace, progress: Progress) -> "Fit":
    from leverline.api.fit import fit
    from leverline.tables.table import require_names

    table = open_table(options, progress)
    with table.naming_other_sheets():
        require_names([] if options.id is None else [options.id], table.names)
    own = {"tau": options.tau, "seed": options.seed if options.method in ("ransac", "mm") else None}
    return fit(
        options.formula,
        table,
        weights=options.weights,
        family=options.family,
        link=options.link,
        method=options.method,
        errors=options.errors,
        cluster=options.cluster and _columns(options.cluster, table.names),
        reference=pairs(options.reference, "--reference COLUMN=LEVEL", at_first_sign=True),
        exclude=options.exclude,
        **{name: value for name, value in own.items() if value is not None},
    )


def _columns(given: list[str], names: tuple[str, ...]) -> tuple[str, ...]:
    """Two columns may also be given at once, as firm,year."""
    return tuple(part for one in given for part in ([one] if one in names else one.split(",")))


def _one_coefficient(fit: "Fit", options: argparse.Namespace) -> str | None:
    from leverline.diagnostics.focus import one_coefficient

    return options.coefficient and one_coefficient(fit.result.design, options.coefficient)


def _annotate(fit: "Fit", options: argparse.Namespace, thresholds: dict[str, float]) -> None:
    from leverline.analysis.annotated import ENCODING, write_annotated

    with replacing(options.annotated) as path, path.open("w", encoding=ENCODING, newline="") as file:
        write_annotated(fit, file, coefficient=_one_coefficient(fit, options), thresholds=thresholds)


def _draw(fit: "Fit", stability: "Stability | None", options: argparse.Namespace, *, is_sheet: bool) -> None:
    from leverline.figures.catalogue import usual_kinds
    from leverline.figures.stability import stability_figure
    from leverline.plots import plot

    coefficient = _one_coefficient(fit, options)
    chosen = {"coefficient": coefficient, "rows": options.without, "id_column": options.id}
    kinds = usual_kinds(fit.result, coefficient)
    figures = [fit.figure(kind, **chosen) for kind in kinds if not (options.by and kind == "groups")]
    if options.by:
        figures.append(fit.figure("groups", column=options.by, **chosen))
    if stability:
        figures.append(stability_figure(stability))
    if is_sheet:
        sheets = {options.figures: figures}
    else:
        options.figures.mkdir(parents=True, exist_ok=True)
        sheets = {options.figures / f"{figure.kind}.png": [figure] for figure in figures}
    for path, panels in sheets.items():
        check_output(path, options.file)
        with replacing(path) as partial:
            plot(panels, managed=False).savefig(partial, dpi=160, format=path.suffix[1:].lower())
