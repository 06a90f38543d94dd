"""`leverline report FILE ANALYSIS.json`: replay a saved analysis, and write what the workbench exports."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leverline.cli.outputs import check_outputs, check_suffix, replacing
from leverline.cli.reading import source_of
from leverline.cli.terminal import Progress
from leverline.display import printable

if TYPE_CHECKING:
    from leverline.api.outcome import Outcome

JSON_VERSION = 1
_OUTPUTS = {
    "output": ("OUT.html", "write the report here, and print a summary"),
    "r": ("OUT.R", "write R code for the final model"),
    "python": ("OUT.py", "write Python code for the final model"),
    "annotated": ("OUT.csv", "write every row with its diagnostics, decision and reason"),
    "analysis": ("OUT.json", "write the analysis again, as after --carry-over"),
    "methods": ("OUT.txt", "write a methods paragraph"),
    "word": ("OUT.docx", "write the table of estimates, both ways, for Word"),
    "latex": ("OUT.tex", "write that table for LaTeX"),
    "markdown": ("OUT.md", "write that table in Markdown"),
    "citation": ("CITATION.cff", "write how to cite Leverline"),
}


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "report",
        help="replay a saved analysis",
        description="Replay an analysis on its file. With no output option, the HTML report goes to a pipe "
        "or a redirection, and a terminal gets a summary.",
        epilog="Example: leverline report hills.csv hills.analysis.json -o report.html",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("file", metavar="FILE", help="the data, as it was analysed; - is standard input")
    add("saved", metavar="ANALYSIS.json", help="as the workbench or the library saved it")
    for name, (shown, explanation) in _OUTPUTS.items():
        flags = ["-o", "--output"] if name == "output" else [f"--{name}"]
        add(*flags, metavar=shown, type=Path, help=explanation)
    add("--json", action="store_true", help="print the numbers as JSON")
    add(
        "--carry-over", action="store_true", help="accept a changed file, with the decisions that still match"
    )


def run(options: argparse.Namespace) -> None:
    paths = {name: path for name in _OUTPUTS if (path := getattr(options, name))}
    check_outputs(paths.values(), options.file, options.saved)
    for name, path in paths.items():
        check_suffix(path, Path(_OUTPUTS[name][0]).suffix)
    is_piped = not (paths or options.json or sys.stdout.isatty())
    with Progress() as progress:
        outcome = _replay(options, progress)
        for name, path in paths.items():
            with replacing(path) as partial:
                _write(name, outcome, partial, progress)
        if is_piped:
            sys.stdout.write(outcome.report(progress.of("Writing the report")))
    for text in (*outcome.reading_changes, *(match.text for match in outcome.carried_over)):
        print(printable(text), file=sys.stderr)
    if not is_piped:
        print(_numbers(outcome) if options.json else repr(outcome))
    if not (is_piped or paths or options.json):
        print("\nFor the full report, add -o report.html.")


def _replay(options: argparse.Namespace, progress: Progress) -> "Outcome":
    from leverline.analysis.identity import ChangedFileError
    from leverline.api.analyse import replay

    source, saved = source_of(options.file), Path(options.saved)
    try:
        return replay(source, saved, carry_over=options.carry_over, progress=progress.of("Reading"))
    except ChangedFileError as error:
        raise ChangedFileError(f"{error} --carry-over does that, and lists what it kept.") from None


def _write(name: str, outcome: "Outcome", path: Path, progress: Progress) -> None:
    from leverline.export.catalogue import exported

    if name == "annotated":
        outcome.write_annotated(path)
    else:
        kind = "report" if name == "output" else name
        path.write_bytes(exported(outcome.result, kind, progress.of("Writing the report")))


def _numbers(outcome: "Outcome") -> str:
    from leverline.cli.results import records
    from leverline.jsonable import jsonable

    document = {
        "version": JSON_VERSION,
        "n": outcome.after.n,
        "coefficients": records(outcome.after.to_dict()),
        "both_ways": outcome.both_ways and records(outcome.both_ways.to_dict()),
        "ledger": outcome.ledger,
        "cautions": outcome.cautions,
        "unplaced": [decision.to_dict() for decision in outcome.analysis.unplaced],
    }
    return json.dumps(jsonable(document), allow_nan=False)
