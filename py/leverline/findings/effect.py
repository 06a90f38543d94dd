"""A coefficient in words: a comparison between rows where it is one, with logarithms read as per cent."""

import math

import numpy as np

from leverline import words
from leverline.arrays import Floats
from leverline.diagnostics.terms import roles_in
from leverline.findings.baseline import baseline_of, powers_of
from leverline.findings.question import denoised
from leverline.formula.design import Design
from leverline.formula.syntax import Node
from leverline.models.protocol import Fitted

_LEAST_READABLE = 0.01
_LOG_BASES = {"log": math.e, "log10": 10.0, "log2": 2.0}


def reading(fit: Fitted, index: int, subject: str, *, is_brief: bool = False) -> str:
    """A sentence without its full stop. A brief one takes it as said that the other terms are held fixed."""
    design, estimates = fit.design, fit.estimates
    estimate = denoised(float(estimates.coefficients[index]), float(estimates.std_errors[index]))
    name = design.names[index]
    label = design.coding.columns[name]
    plain = f"{words.capitalised(subject)} is {words.number(estimate)}"
    if label not in design.terms:
        is_mean = not design.terms and fit.is_least_squares
        return f"The mean of {design.response_name} is {words.number(estimate)}" if is_mean else plain
    baseline, parts = baseline_of(design, index), design.coding.parts[name]
    if baseline and powers_of(design, index):
        return f"{plain}, the slope {baseline.where}"
    if label in design.coding.bases:
        return f"{plain}, which is one part of the curve {label}"
    if any(name in column.determined_by for column in design.aliased):
        return f"{plain}, which also stands for columns that were dropped"
    is_tied = bool(roles_in(design).tied & parts.keys())
    is_plain = not is_tied and all(_has_plain_steps(design, part) for part in parts)
    if len(parts) == 2 and is_plain and baseline is None:
        return f"{plain}, {_interaction(fit, name)}"
    if len(parts) > 1 or is_tied:
        return f"{plain}, which is one part of an effect that several terms share"
    if not estimate or not is_plain:
        return plain
    is_ratio = fit.model.ratio is not None
    step, where = _comparison(design, name, label, estimate, is_ratio=is_ratio)
    if is_ratio and abs(estimate * step) > 20:
        return plain
    if baseline:
        opening = f"{words.capitalised(baseline.where)}, the"
    elif (len(design.terms) > 1 or design.absorbed) and not is_brief:
        opening = "With the other terms held fixed, the"
    else:
        opening = "The"
    return f"{opening} fit {_effect(fit, estimate * step)} {where}"


def _has_plain_steps(design: Design, label: str) -> bool:
    """Whether it has a main effect that is one slope, or each level against a reference."""
    coding, width = design.coding, len(design.terms.get(label, ()))
    if levels := coding.levels.get(label):
        return label in coding.references and width == len(levels) - 1
    return width == 1 and label not in coding.bases


def _interaction(fit: Fitted, name: str) -> str:
    design = fit.design
    is_group = {
        part: part in design.coding.levels or _is_binary(design.matrix[:, design.terms[part][0]])
        for part in design.coding.parts[name]
    }
    is_alone = sum(len(term) > 1 for term in design.formula.terms) == 1
    are_yes_no = all(is_group[part] and len(design.terms[part]) == 1 for part in is_group)
    if are_yes_no and is_alone and fit.model.family == "gaussian":
        return "the difference in differences"
    # A slope that differs between groups is easier to picture than a gap that grows with a number.
    first, second = sorted(is_group, key=is_group.__getitem__)
    if levels := design.coding.levels.get(first):
        first = f"{_shown(design, first)} being {levels[design.coding.parts[name][first] or 0]}"
    if is_group[second]:
        where = _comparison(design, name, second, math.nan, is_ratio=True)[1]
    else:
        where = f"for each unit more of {second}"
    return f"by which the effect of {first} changes {where}"


def _is_binary(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _shown(design: Design, label: str) -> str:
    node = design.formula.variables[label]
    return node.text if node.kind == "column" else node.children[0].label if node.is_category else label


def _comparison(
    design: Design, name: str, label: str, estimate: float, *, is_ratio: bool
) -> tuple[float, str]:
    """A step in one variable of the coefficient `name`, and the same in words."""
    node, shown = design.formula.variables[label], _shown(design, label)
    than = "rather than" if is_ratio else "than where it is"
    if levels := design.coding.levels.get(label):
        level = levels[design.coding.parts[name][label] or 0]
        return 1.0, f"where {shown} is {level} {than} {design.coding.references[label]}"
    values = design.matrix[:, design.terms[label][0]]
    if base := _base(node):
        percent = 1 if _base(design.formula.response) else 10
        return math.log(1 + percent / 100, base), f"for each {percent}% more of {_inside(node)}"
    if _is_binary(values):
        return 1.0, f"where {shown} is 1 {than} 0"
    span = float(np.ptp(values))
    # No two rows differ by a whole unit of a share.
    if 0 < span <= 1:
        share = 10.0 ** math.floor(math.log10(span / 2))
        return share, f"for each {share:g} more of {shown}"
    unit = "day" if node.kind == "column" and design.table[shown].kind == "date" else "unit"
    step = 1
    # An effect of 0.00003 for each dollar reads better for each thousand.
    while abs(estimate) * step < _LEAST_READABLE and 20 * step <= span:
        step *= 10
    return step, f"for each {unit if step == 1 else words.count(step, unit)} more of {shown}"


def _effect(fit: Fitted, change: float) -> str:
    response = fit.design.formula.response
    base = _base(response)
    if base is None or abs(exponent := change * math.log(base)) > 20:
        return fit.model.describe_effect(fit.design, change)
    if exponent > math.log(3):
        return f"puts {_inside(response)} {words.number(math.exp(exponent))} times as high"
    direction = "lower" if change < 0 else "higher"
    return f"puts {_inside(response)} {words.number(abs(100 * math.expm1(exponent)))}% {direction}"


def _base(node: Node) -> float | None:
    return _LOG_BASES.get(node.text) if node.kind == "call" else None


def _inside(node: Node) -> str:
    (inner,) = node.children
    return inner.text if inner.kind == "column" else inner.label
