"""The library's ways into an analysis: start one on a file or a frame, or replay one that was saved."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from leverline import words
from leverline.analysis import carrying, identity
from leverline.analysis.document import FORMAT, FRAME_NAME, VERSION, Analysis, AnalysisError, SourceFile
from leverline.analysis.format_1 import reopen
from leverline.analysis.outcome import evaluate
from leverline.analysis.parsing import SIZE, parse_analysis
from leverline.api.fit import Fit
from leverline.api.outcome import Outcome
from leverline.diagnostics.focus import focus_of
from leverline.formula.rule_constants import check_constants
from leverline.tables.frames import as_table, snapshot
from leverline.tables.options import ReadOptions
from leverline.tables.read import read_table
from leverline.tables.table import Progress, Table

_SETTINGS = (
    *("reading", "weights", "reference", "family", "link", "errors", "cluster"),
    *("filter", "coefficient", "id_column", "thresholds"),
)


def analyse(file: Any, formula: str | None = None, **settings: Any) -> Outcome:
    """Start an analysis, to which `Outcome.decide` adds decisions.

    file: a file as `read_table` takes it, data as `fit` takes them, or a `Fit`, which brings its own model.
    settings: `reading` (a dict of `read_table`'s options), `weights`, `reference`, `family`, `link`,
    `errors`, `cluster`, `filter` (a rule for the rows to keep), `coefficient`, `id_column` and `thresholds`.

    >>> outcome = analyse(b"x,y\\n1,2\\n2,4\\n3,60\\n4,8\\n", "y ~ x")
    >>> round(outcome.decide("correct", rows=[3], column="y", value="6").after.coefficients["x"], 6)
    2.0
    """
    if isinstance(file, Fit):
        return _analyse_fit(file, formula, settings)
    if isinstance(file, str) and "~" in file and not isinstance(formula, str | None):
        raise AnalysisError("The data come first: write analyse(data, formula).")
    for name in sorted(settings.keys() - set(_SETTINGS)):
        is_reading = name in ReadOptions.__annotations__
        remedy = (
            f"Write reading={{'{name}': ...}}." if is_reading else f"It takes {words.listing(_SETTINGS, 12)}."
        )
        raise AnalysisError(f"An analysis has no setting '{name}'. {remedy}")
    header = {"format": FORMAT, "version": VERSION, "file": {"name": _name_of(file)}}
    analysis = parse_analysis({**settings, **header, "formula": formula})
    if analysis.reading and analysis.file.is_frame:
        raise AnalysisError("Reading options are for files, and these data are in memory. Remove reading.")
    table = _read(file, analysis.reading)
    if analysis.filter is not None:
        check_constants(analysis.filter, table, analysis.reading)
    outcome = evaluate(analysis, table)
    if analysis.coefficient is not None:
        focus_of(outcome.after.design, analysis.coefficient)
    return Outcome(outcome, snapshot(file))


def _analyse_fit(fit: Fit, formula: str | None, settings: Mapping[str, Any]) -> Outcome:
    model, own = fit.result.model, fit.result.design.settings
    named = [
        own["weights"],
        *(own["cluster"] if isinstance(own["cluster"], list | tuple) else [own["cluster"]]),
    ]
    if not all(isinstance(name, str | None) for name in named):
        raise AnalysisError("An analysis names its weights and clusters. Make them columns, and fit again.")
    kind = {"family": model.family, "link": model.link} if model.family != "gaussian" else {}
    reference = {name: str(level) for name, level in (own["reference"] or {}).items()}
    given = {**own, **kind, "reference": reference, "errors": model.covariance.name, **settings}
    outcome = analyse(fit.table, formula or fit.formula, **given)
    after = outcome.result.after
    if after.model.method != model.method or (
        "errors" not in settings and after.model.covariance != model.covariance
    ):
        raise AnalysisError(
            f"An analysis cannot repeat this fit ({fit.result.description}). Use least squares or a family, "
            "and choose errors='classical', 'hc1' or 'hc3'."
        )
    if not (formula or "filter" in settings) and not np.array_equal(after.design.row, fit.row):
        raise AnalysisError("This fit excludes rows. Fit them all, and exclude them with decide or a filter.")
    return replace(outcome, frame=fit.frame)


def replay(
    file: Any,
    analysis: str | os.PathLike[str] | bytes | Mapping[str, Any],
    *,
    carry_over: bool = False,
    progress: Progress | None = None,
) -> Outcome:
    """Repeat a saved analysis, given as a path or as its JSON, on its file, its data frame or a fit's data.

    Any other data raise `ChangedFileError`. With `carry_over` it is accepted, along with every rule and the
    decisions on records that it still holds; `Outcome.carried_over` gives the account, and the
    rest stay in `Outcome.analysis.unplaced`.
    """
    if isinstance(file, Fit):
        return replace(replay(file.table, analysis, carry_over=carry_over), frame=file.frame)
    saved = _load(analysis)
    if saved.file.sha256 is None and (saved.file.is_frame or _is_in_memory(file)):
        saved = replace(saved, file=SourceFile(_name_of(file)))

    def read(reading: Mapping[str, Any]) -> Table:
        return _read(file, reading, progress)

    table = read(saved.reading)
    try:
        hashed = identity.with_hash(saved, table)
        carried, table = (
            reopen(hashed, table, read) if saved.file.sha256 else (carrying.CarriedOver(hashed), table)
        )
        outcome = evaluate(carried.analysis, table)
    except identity.ChangedFileError:
        if not carry_over:
            raise
        carried = carrying.carry_over(saved, table, _name_of(file))
        outcome = evaluate(carried.analysis, table)
    outcome = replace(outcome, carried_over=carried.matches, reading_changes=carried.reading_changes)
    return Outcome(outcome, snapshot(file))


def _is_in_memory(data: Any) -> bool:
    return isinstance(data, Table | Mapping | np.ndarray) or hasattr(type(data), "columns")


def _read(data: Any, reading: Mapping[str, Any], progress: Progress | None = None) -> Table:
    if isinstance(data, Table) and (data.sha256() or data.names != data.source.names):
        # Its file's hash would vouch neither for how it was read nor for the columns added to it.
        return Table(as_table(dict(zip(data.names, data.load(data.names), strict=True))).source, data.index)
    return as_table(data) if _is_in_memory(data) else read_table(data, progress=progress, **reading)


def _load(source: str | os.PathLike[str] | bytes | Mapping[str, Any]) -> Analysis:
    if isinstance(source, bytes | Mapping) or (isinstance(source, str) and re.match(r"\ufeff?\s*{", source)):
        return parse_analysis(source)
    try:
        with Path(source).open("rb") as file:
            saved = file.read(SIZE.most + 1)
    except OSError as error:
        raise AnalysisError(f"Cannot read '{source}': {error.strerror}. Check the path.") from error
    except (TypeError, ValueError) as error:
        raise AnalysisError(
            f"This {type(source).__name__} is no analysis. After the data, give its path or its JSON."
        ) from error
    return parse_analysis(saved)


def _name_of(file: Any) -> str:
    if _is_in_memory(file):
        return FRAME_NAME
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    is_path = isinstance(name, str | os.PathLike) and name != "<stdin>"
    return Path(name).name.encode(errors="replace").decode() if is_path else ""
