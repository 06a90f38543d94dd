"""From a formula and a table to a design."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from leverline.arrays import all_but
from leverline.errors import ModelError
from leverline.formula.aliasing import Aliased
from leverline.formula.coding import code_variables
from leverline.formula.design import Design
from leverline.formula.grouping import grouping
from leverline.formula.ledger import Selection
from leverline.formula.levels import Rows
from leverline.formula.magnitude import check_magnitudes
from leverline.formula.model_frame import ModelFrame, model_frame
from leverline.formula.response import coded_response
from leverline.formula.terms import Formula, parse_formula
from leverline.tables.table import Table


def build_design(
    formula: Formula | str,
    table: Table,
    *,
    weights: Any = None,
    reference: Mapping[str, object] | None = None,
    exclude: Selection | Mapping[str, Selection] | None = None,
    cluster: Any = None,
    recorded: Table | None = None,
    takes_events: bool = False,
) -> Design:
    """The arguments are those of `leverline.fit`. A model that `takes_events` may have a yes/no response.

    Transforms such as scale(x) learn from all rows of `recorded`: by default, the table before corrections.
    """
    if not isinstance(reference, Mapping | None):
        raise ModelError("Give reference as a level for each category, such as {'region': 'west'}.")
    settings = {"weights": weights, "cluster": cluster, "reference": reference}
    reference, recorded = dict(reference or {}), recorded or table.recorded
    parsed = parse_formula(formula, table.names) if isinstance(formula, str) else formula
    frame = model_frame(parsed, table, weights, cluster, exclude, takes_events, recorded)
    position = frame.position
    response, event = coded_response(parsed, frame.response, position, reference, takes_events)
    shared = {
        "table": table,
        "response": response,
        "weights": None if frame.weights is None else frame.weights[position],
        "clusters": tuple(grouping(column, position) for column in frame.clusters),
        "absorbed": tuple(grouping(column, position) for column in frame.absorbed),
    }
    first_stage = parsed.first_stage and _coded(parsed.first_stage, frame, reference, recorded, shared)
    offset = None if frame.offset is None else frame.offset[position]
    own = {"offset": offset, "instruments": first_stage, "event": event, "settings": settings}
    design = _coded(parsed, frame, reference, recorded, shared | own)
    if any(groups.count < 2 for groups in design.clusters):
        raise ModelError("Every row is in the same cluster. Clustered errors need at least two clusters.")
    return design.of_full_rank()


def _coded(
    formula: Formula,
    frame: ModelFrame,
    reference: Mapping[str, object],
    recorded: Table,
    shared: Mapping[str, Any],
) -> Design:
    position = frame.position
    rows: Rows = position if frame.left_out else slice(None)
    elsewhere = frame.variables.keys() - formula.variables.keys()
    own = {name: level for name, level in reference.items() if name not in elsewhere}
    coding, values = code_variables(formula, frame.variables, rows, own, recorded)
    # A category with one level has no contrasts.
    terms_with_columns = set(coding.columns.values())
    lost = (term for term in map(":".join, formula.terms) if term not in terms_with_columns)
    design = Design(
        coding=coding,
        matrix=coding.matrix(values, len(position)),
        position=position,
        names=tuple(coding.columns),
        aliased=tuple(Aliased(term, term, {}) for term in lost),
        left_out=frame.left_out,
        **shared,
    )
    numbers = (
        (name, design.matrix[:, index])
        for index, name in enumerate(design.names)
        if coding.parts.get(name, {}).keys() - coding.levels.keys()
    )
    check_magnitudes(chain([(design.response_name, design.response)], numbers), design.weights, position)
    return design


def relearnt(design: Design, recorded: Table, *, takes_events: bool) -> Design:
    """The same rows and model, with the centres, scales and knots of another table."""
    left_out = all_but(design.position, design.table.n_rows)
    settings = {"recorded": recorded, "exclude": left_out, "takes_events": takes_events, **design.settings}
    return build_design(design.formula, design.table, **settings)
