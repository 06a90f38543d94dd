"""Every kind of model, and the way from a user's request to a fit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from leverline import words
from leverline.arrays import all_but
from leverline.errors import ModelError
from leverline.formula.building import build_design
from leverline.formula.ledger import Selection
from leverline.formula.terms import parse_formula
from leverline.models.absorbed import ABSORBED
from leverline.models.covariances import choose_covariance
from leverline.models.glm import GENERALISED
from leverline.models.iv import TWO_STAGE
from leverline.models.linear import LEAST_SQUARES
from leverline.models.protocol import Fitted, Model
from leverline.models.resistant import RESISTANT
from leverline.tables.table import Table

MODELS: tuple[Model, ...] = (
    LEAST_SQUARES,
    *RESISTANT,
    *GENERALISED,
    ABSORBED,
    TWO_STAGE,
)


def choose_model(
    method: str = "ols",
    family: str = "gaussian",
    link: str | None = None,
    *,
    absorbs: bool = False,
    is_instrumented: bool = False,
) -> Model:
    """The first model that fits the request, whose names may be in any letter case."""
    wanted = {
        "method": _folded(method),
        "family": _folded(family).replace("_", ""),
        "link": link and _folded(link),
    }
    for option, name in wanted.items():
        known = list(dict.fromkeys(getattr(model, option) for model in MODELS))
        if name is not None and name not in known:
            choices = words.listing([repr(own) for own in known], len(known))
            raise ModelError(f"There is no {option} {name!r}. Choose from {choices}.")
    for model in MODELS:
        is_named = all(name in (None, getattr(model, option)) for option, name in wanted.items())
        if is_named and absorbs in model.absorbs and is_instrumented == model.is_instrumented:
            return model
    asked = [
        f"the {option} '{name}'" for option, name in wanted.items() if name not in (None, "ols", "gaussian")
    ]
    asked += [
        what
        for what, is_asked in (("absorbed effects", absorbs), ("instruments", is_instrumented))
        if is_asked
    ]
    asked = asked if asked[1:] else ["the family 'gaussian'", *asked]
    remedy = (
        "Write the factors as terms, as in y ~ x + C(firm), or"
        if absorbs and not is_instrumented
        else "Change or"
    )
    raise ModelError(f"A model with {words.listing(asked)} is not built. {remedy} remove one of them.")


def _folded(name: str) -> str:
    return str(name).lower().replace("-", "_")


def fit_table(
    formula: str,
    table: Table,
    *,
    weights: Any = None,
    method: str = "ols",
    family: str = "gaussian",
    link: str | None = None,
    errors: str = "classical",
    cluster: Any = None,
    reference: Mapping[str, object] | None = None,
    exclude: Selection | Mapping[str, Selection] | None = None,
    options: Mapping[str, float] | None = None,
    is_patsy: bool = False,
) -> Fitted:
    """The arguments are those of `leverline.fit`. `is_patsy` gives the coefficients patsy's names."""
    with table.naming_other_sheets():
        parsed = parse_formula(formula, table.names)
        if is_patsy:
            first_stage = parsed.first_stage and replace(parsed.first_stage, is_patsy=True)
            parsed = replace(parsed, is_patsy=True, first_stage=first_stage)
        model = choose_model(
            method, family, link, absorbs=bool(parsed.absorbed), is_instrumented=bool(parsed.first_stage)
        )
        design = build_design(
            parsed,
            table,
            weights=weights,
            reference=reference,
            exclude=exclude,
            cluster=cluster,
            takes_events=model.takes_events,
        )
    model = replace(
        model, covariance=choose_covariance(errors, ways=len(design.clusters)), options=options or {}
    )
    model.check(design)
    return model.fit(design)


def respecified(
    fit: Fitted,
    *,
    formula: str | None = None,
    family: str | None = None,
    errors: str | None = None,
    cluster: str | None = None,
) -> Fitted:
    """The same rows and weights under another formula, family or kind of errors.

    What does not change is shared: the design without a new formula, and the solution if only the errors
    are new. `cluster` names one of the absorbed factors.
    """
    design, model = fit.design, fit.model
    if formula:
        return fit_table(
            formula,
            design.table,
            family=family or model.family,
            link=None if family else model.link,
            errors=errors or model.covariance.name,
            exclude=all_but(design.position, design.table.n_rows),
            is_patsy=design.formula.is_patsy,
            **design.settings,
        )
    if cluster:
        clusters = tuple(factor for factor in design.absorbed if factor.name == cluster)
        instruments = design.instruments and replace(design.instruments, clusters=clusters)
        settings = {**design.settings, "cluster": cluster}
        design = replace(design, clusters=clusters, instruments=instruments, settings=settings)
    covariance = choose_covariance(errors or model.covariance.name, ways=len(design.clusters))
    if not family:
        return replace(fit, model=replace(model, covariance=covariance), design=design)
    chosen = choose_model(
        family=family, absorbs=bool(design.absorbed), is_instrumented=bool(design.instruments)
    )
    model = replace(chosen, covariance=covariance)
    model.check(design)
    return model.fit(design, fit if model.link == fit.model.link else None)
