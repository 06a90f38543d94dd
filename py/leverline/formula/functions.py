"""The functions that a formula may call, under R's names and patsy's, and the tree that each call becomes.

Most are rewritten in a few primitives: `scale(x)` becomes arithmetic on `mean` and `rms`. So whatever
evaluates or exports a tree knows only those, while the node's label keeps the user's spelling.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from leverline.formula.arguments import Call
from leverline.formula.syntax import TRANSFORMS, Node

MOST_DEGREE = 25
_MOST_DF = 1000
_CONTRASTS = {
    "Treatment": "treatment", "treatment": "treatment", "contr.treatment": "treatment",
    "Sum": "sum", "sum": "sum", "contr.sum": "sum",
}  # fmt: skip


class Function(NamedTuple):
    parameters: str
    """In order, with | between the names of one. Those after * go by name only."""
    build: Callable[[Call], Node]


def _primitive(name: str, parameters: str = "x") -> Function:
    keys = [names.partition("|")[0] for names in parameters.split()]
    return Function(parameters, lambda call: call.node(name, *map(call.value, keys)))


def _log(call: Call) -> Node:
    if "base" not in call:
        return call.node("log", call.value("x"))
    base = call.value("base")
    if base.kind == "number" and base.value in (2, 10):
        return call.node(f"log{base.value:.0f}", call.value("x"))
    return call.chain(call.node("log", call.value("x")), "/", call.node("log", base))


def _clip(call: Call) -> Node:
    clipped = call.value("a")
    for key, bound in (("a_min", "pmax"), ("a_max", "pmin")):
        clipped = call.node(bound, clipped, call.value(key)) if key in call else clipped
    return call.node("I", clipped)


def _as_is(call: Call) -> Node:
    inner = call.value("x")
    return inner if inner.is_category else call.node("I", inner)


def _as_number(call: Call) -> Node:
    return call.node("I", replace(call.node("+", call.value("x")), kind="unary"))


def _quoted_column(call: Call) -> Node:
    if (name := call.value("name")).kind != "text":
        raise call.error('Q() takes the name of a column in quotes, as in Q("body mass").', name)
    return replace(call.node(name.text), kind="column")


def _quantile(call: Call, share: float | None = None) -> Node:
    shares = call.numbers("probs") if share is None else [share]
    if not all(0 <= one <= 1 for one in shares):
        raise call.error("A quantile's probability lies from 0 to 1.", call.value("probs"))
    each = [call.node("quantile", call.value("x"), share=one) for one in shares]
    return replace(call.node("", *each), kind="list") if each[1:] else each[0]


def _deviation(call: Call, ddof: int) -> Node:
    centred = call.chain(call.value("x"), "-", call.node("mean", call.value("x")))
    return call.node("rms", centred, ddof=call.whole("ddof", ddof, 0, 1))


def _centre(call: Call) -> Node:
    return call.chain(call.value("x"), "-", call.node("mean", call.value("x")))


def _standardize(call: Call) -> Node:
    centred = _centre(call) if call.flag("center", True) else call.value("x")
    return call.chain(centred, "/", _deviation(call, 0)) if call.flag("rescale", True) else centred


def _scale(call: Call) -> Node:
    """patsy's divides by n. R's divides by n - 1, about whichever centre was taken off."""
    if "rescale" in call or "ddof" in call or (call.is_patsy and "scale" not in call):
        return call.node("I", _standardize(call))
    if call.is_flag("center"):
        centred = _centre(call) if call.flag("center", True) else call.node("I", call.value("x"))
    else:
        centred = call.chain(call.value("x"), "-", call.constant("center"))
    if not call.is_flag("scale"):
        return call.chain(centred, "/", call.constant("scale"))
    return (
        call.chain(centred, "/", call.node("rms", centred, ddof=1)) if call.flag("scale", True) else centred
    )


def _poly(call: Call) -> Node:
    if "degree" in call and call.value("degree").varies:
        raise call.error(
            "poly() takes one variable, then its degree, as in poly(x, 2).", call.value("degree")
        )
    degree = call.whole("degree", 1, 1, MOST_DEGREE)
    return call.node("poly", call.value("x"), degree=degree, is_raw=call.flag("raw", False))


def _spline(call: Call, name: str) -> Node:
    has_intercept = call.flag("intercept", False)
    degree = call.whole("degree", 3, 1, MOST_DEGREE)
    fewest = (degree if name == "bs" else 1) + has_intercept
    knots = call.constants("knots")
    count = call.whole("df", fewest + len(knots), fewest, _MOST_DF) - fewest
    if knots and count != len(knots):
        problem = f"These knots make {fewest + len(knots)} columns, which is not df. Give one of the two."
        raise call.error(problem, call.value("knots"))
    bounds = [call.constant(key) if key in call else None for key in ("lower_bound", "upper_bound")]
    if "Boundary.knots" in call and len(bounds := list(call.constants("Boundary.knots"))) != 2:
        raise call.error("Give two boundary knots, as in c(0, 100).", call.value("Boundary.knots"))
    options = {"degree": degree, "has_intercept": has_intercept, "count": count}
    return call.node(name, call.value("x"), knots=knots, bounds=tuple(bounds), **options)


def _category(call: Call, **options: object) -> Node:
    """Calls within calls, as in relevel(factor(g), "b"), become one node."""
    inner = call.value("x")
    for key in ("levels", "labels"):
        if key in call:
            options[key] = call.levels(key)
    if not inner.is_category:
        return call.node("factor", inner, **options)
    if inner.options and (inner.options.keys() - {"levels", "labels", "first"} or options.keys() - _OUTER):
        raise call.error("This category is coded twice. Give its levels and its contrasts once.", inner)
    return call.node("factor", inner.children[0], **{**inner.options, **options})


_OUTER = {"first", "is_sum", "omitted", "counts_from"}


def _relevel(call: Call) -> Node:
    return _category(call, first=call.level("ref"), counts_from=1)


def _contrasted(call: Call) -> Node:
    if "contrast" not in call:
        return _category(call)
    contrast = call.value("contrast")
    if contrast.kind == "contrast":
        return _category(call, **contrast.options)
    if contrast.kind not in ("column", "text") or contrast.text not in _CONTRASTS:
        problem = f"The contrasts {contrast.label} are not built: there are treatment and sum contrasts."
        raise call.error(problem, contrast)
    return _category(call, is_sum=True) if _CONTRASTS[contrast.text] == "sum" else _category(call)


def _contrast(call: Call, parameter: str, option: str, **options: object) -> Node:
    if parameter in call:
        options |= {option: call.level(parameter), "counts_from": 0}
    return replace(call.node(call.name, **options), kind="contrast")


def _sum_contrast(call: Call) -> Node:
    """R's contr.sum(3) only repeats the number of levels."""
    call.whole("n", 2, 2, _MOST_DF)
    return _contrast(call, "omit", "omitted", is_sum=True)


def _indicators(call: Call) -> Node:
    """fixest's i(g), and i(g, x), which is x within each level."""
    factor = _category(call, is_fixest=True, **({"first": call.level("ref")} if "ref" in call else {}))
    if "var" not in call:
        return factor
    reference = f", ref = {call.value('ref').label}" if "ref" in call else ""
    slope = call.value("var")
    if slope.kind not in ("column", "call") or not slope.varies:
        raise call.error('The second value of i() is a variable. Name a reference as ref = "a".', slope)
    return call.node("within", replace(factor, typed=f"i({call.value('x').label}{reference})"), slope)


def _is_present(call: Call) -> Node:
    return call.node("I", replace(call.node("not", call.node("is.na", call.value("x"))), kind="unary"))


def _is_among(call: Call) -> Node:
    listed = call.constants("values") or (call.value("values"),)
    return call.node("I", replace(call.node("", call.value("x"), *listed), kind="in"))


def _is_between(call: Call) -> Node:
    value = call.value("x")
    return call.chain(
        call.chain(value, ">=", call.value("left")), "and", call.chain(value, "<=", call.value("right"))
    )


_STATISTIC = "x * na.rm"
_IN_BOTH = {
    "mean": Function(_STATISTIC, lambda call: call.node("mean", call.value("x"))),
    "sum": Function(_STATISTIC, lambda call: call.node("sum", call.value("x"))),
    "min": Function(_STATISTIC, partial(_quantile, share=0.0)),
    "median": Function(_STATISTIC, partial(_quantile, share=0.5)),
    "max": Function(_STATISTIC, partial(_quantile, share=1.0)),
    "quantile": Function("x probs|q * na.rm", _quantile),
}
METHODS = {
    **_IN_BOTH,
    **dict.fromkeys(["isna", "isnull", "is_null"], _primitive("is.na")),
    **dict.fromkeys(["notna", "notnull", "is_not_null"], Function("x", _is_present)),
    **dict.fromkeys(["isin", "is_in"], Function("x values", _is_among)),
    "between": Function("x left right", _is_between),
    "abs": _primitive("abs"),
    "std": Function("x * ddof", partial(_deviation, ddof=1)),
}
"""Those of a pandas or polars column, as in x.mean()."""
_NUMPY = {
    **{ufunc.__name__: _primitive(name) for name, ufunc in TRANSFORMS.items() if ufunc.nin == 1},
    **_IN_BOTH,
    "abs": _primitive("abs"),
    "minimum": _primitive("pmin", "x1 x2"),
    "maximum": _primitive("pmax", "x1 x2"),
    "where": _primitive("ifelse", "condition x y"),
    "clip": Function("a a_min|min a_max|max", _clip),
    "power": Function("x1 x2", lambda call: call.chain(call.value("x1"), "^", call.value("x2"))),
    "square": Function("x", lambda call: call.chain(call.value("x"), "^", Node("number", 0, 0, value=2.0))),
    "std": Function("x * ddof", partial(_deviation, ddof=0)),
}
FUNCTIONS = {
    **{name: _primitive(name, "x" if ufunc.nin == 1 else "x y") for name, ufunc in TRANSFORMS.items()},
    **_IN_BOTH,
    "log": Function("x base", _log),
    "I": Function("x", _as_is),
    "Q": Function("name", _quoted_column),
    "as.numeric": Function("x", _as_number),
    "as.double": Function("x", _as_number),
    "is.na": _primitive("is.na"),
    "ifelse": _primitive("ifelse", "test yes no"),
    "offset": _primitive("offset"),
    "cbind": _primitive("cbind", "yes no"),
    "sd": Function(_STATISTIC, partial(_deviation, ddof=1)),
    "center": Function("x", _centre),
    "standardize": Function("x center rescale ddof", lambda call: call.node("I", _standardize(call))),
    "scale": Function("x center scale * rescale ddof", _scale),
    "poly": Function("x degree * raw", _poly),
    "ns": Function("x df knots intercept Boundary.knots", partial(_spline, name="ns")),
    "bs": Function(
        "x df knots degree intercept|include_intercept * Boundary.knots lower_bound upper_bound",
        partial(_spline, name="bs"),
    ),
    "factor": Function("x levels labels", _category),
    "as.factor": Function("x", _category),
    "relevel": Function("x ref", _relevel),
    "C": Function("x|object|data contrast|contr * levels", _contrasted),
    "Treatment": Function("reference", lambda call: _contrast(call, "reference", "first")),
    "Sum": Function("omit", _sum_contrast),
    "contr.sum": Function("n", _sum_contrast),
    "i": Function("x|factor_var var ref", _indicators),
}


def function_named(name: str) -> Function | None:
    package, _, bare = name.rpartition("::")
    if package in ("", "base", "stats", "splines", "fixest") and bare in FUNCTIONS:
        return FUNCTIONS[bare]
    module, _, bare = name.partition(".")
    return _NUMPY.get(bare) if module in ("np", "numpy") else None
