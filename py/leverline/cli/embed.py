"""`leverline embed FILE FORMULA`: a draggable chart of a file, as a snippet for a web page."""

import argparse
import sys
from typing import Any

from leverline.cli.reading import add_reading_options, open_table
from leverline.cli.terminal import Progress
from leverline.display import printable

_NO_SITE = (
    "No --site was given, so this works only in the folder of a copy of Leverline that you host. "
    "Give that copy's address with --site to use it anywhere."
)


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "embed",
        help="print a draggable chart for a web page",
        description="Print a chart as HTML. Of the file, it contains only the two columns plotted.",
        epilog='Example: leverline embed hills.csv "time ~ dist" --id race --site /leverline/',
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("file", metavar="FILE", help="the data, in any format that `check` reads; - is standard input")
    add("formula", metavar="FORMULA", help='with one predictor: "price ~ log(miles)"')
    add(
        "--family",
        choices=("gaussian", "binomial"),
        default="gaussian",
        help="binomial draws a logistic curve through a yes/no outcome",
    )
    add("--site", metavar="ADDRESS", help="where Leverline is hosted (default: beside your page)")
    add("--as", dest="kind", choices=("iframe", "script", "link"), default="iframe", help="what to print")
    add("--id", metavar="COLUMN", help="name the points by this column, which is then published too")
    add("--title", metavar="TEXT", help="what a screen reader calls the chart (default: the formula)")
    add("--credit", metavar="TEXT", default="", help="the data's source, shown under the chart")
    add("--theme", choices=("auto", "light", "dark"), default="auto", help="auto follows the reader's device")
    add_reading_options(parser)


def run(options: argparse.Namespace) -> None:
    from leverline.chart.data import chart_design, credited, plotted, with_dates
    from leverline.chart.sharing import site_folder, snippet

    site = site_folder(options.site) if options.site else ""
    with Progress() as progress:
        table = open_table(options, progress)
        with table.naming_other_sheets():
            design = chart_design(table, options.formula, options.family)
        names = table[options.id] if options.id else None
        scene = plotted(design, options.title or options.formula, names, options.family)
    scene = with_dates(scene, table)
    print(snippet(options.kind, credited(scene, options.credit), site=site, theme=options.theme), flush=True)

    guesses = [note.text for note in table.notes_on(design.formula.columns) if note.needs_attention]
    contents = f"This contains the data of {len(scene.x):,} points: whoever sees it can read them."
    for note in filter(None, [*guesses, scene.credit, contents, None if site else _NO_SITE]):
        print(printable(note), file=sys.stderr)
