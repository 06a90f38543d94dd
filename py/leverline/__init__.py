"""Find the rows that control a regression, and decide what to do about them."""

from importlib import import_module
from typing import TYPE_CHECKING

from leverline.errors import DataError, LeverlineError, LimitError, ModelError

if TYPE_CHECKING:
    from leverline.analysis.decisions.document import AnalysisError
    from leverline.analysis.decisions.identity import ChangedFileError
    from leverline.analysis.decisions.opening import analyse, replay
    from leverline.analysis.decisions.outcome import Outcome
    from leverline.analysis.fit import Fit, fit
    from leverline.diagnostics.columns import iqr_rule, mad_rule, winsorise, z_score_rule
    from leverline.diagnostics.influence import Influence
    from leverline.model.inference import Prediction
    from leverline.model.tokens import FormulaError
    from leverline.tables.read import read_table
    from leverline.tables.table import Table

__version__ = "0.1.0"
__all__ = [
    "AnalysisError",
    "ChangedFileError",
    "DataError",
    "Fit",
    "FormulaError",
    "Influence",
    "LeverlineError",
    "LimitError",
    "ModelError",
    "Outcome",
    "Prediction",
    "Table",
    "analyse",
    "fit",
    "iqr_rule",
    "mad_rule",
    "read_table",
    "replay",
    "winsorise",
    "z_score_rule",
]

# Each name is imported on first use, so that the page loads only the modules that it needs.
_HOMES = {
    "analyse": "analysis.decisions.opening",
    "replay": "analysis.decisions.opening",
    "AnalysisError": "analysis.decisions.document",
    "ChangedFileError": "analysis.decisions.identity",
    "Outcome": "analysis.decisions.outcome",
    "Fit": "analysis.fit",
    "fit": "analysis.fit",
    "FormulaError": "model.tokens",
    "Influence": "diagnostics.influence",
    "Prediction": "model.inference",
    "read_table": "tables.read",
    "Table": "tables.table",
    **dict.fromkeys(("iqr_rule", "mad_rule", "winsorise", "z_score_rule"), "diagnostics.columns"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'leverline' has no attribute {name!r}")
    return getattr(import_module(f"leverline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
