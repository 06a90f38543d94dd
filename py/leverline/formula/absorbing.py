"""The same slopes and predictions from far fewer columns, by absorbing a model's large categories."""

from dataclasses import replace

from leverline.formula.design import Design
from leverline.formula.syntax import Node
from leverline.formula.terms import Formula

_WORTH_ABSORBING = 12


def absorbing(design: Design, fewest: int, *, kept: str | None = None) -> tuple[str, Formula] | None:
    """The largest category, if it has `fewest` levels, and a formula that absorbs it and other large ones.

    The term `kept` stays a term.
    """
    formula, levels = design.formula, design.coding.levels
    large: dict[str, Node] = {}
    for label in sorted(levels, key=lambda own: -len(levels[own])):
        node = formula.variables[label]
        column = node.children[0] if node.is_category and not node.options else node
        is_alone = [term for term in formula.terms if label in term] == [(label,)]
        is_large = len(levels[label]) >= (_WORTH_ABSORBING if large else fewest)
        if is_large and is_alone and column.kind == "column" and label != kept:
            large[label] = column
    terms = tuple(term for term in formula.terms if term[0] not in large)
    lost = {column.term for column in design.aliased}
    # A predictor that the dummies stand in for could be the last one.
    if not large or lost & large.keys() or not any(":".join(term) in design.terms for term in terms):
        return None
    return next(iter(large)), replace(
        formula, terms=terms, absorbed=tuple((node,) for node in large.values())
    )
