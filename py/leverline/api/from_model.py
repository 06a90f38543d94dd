"""The way in for a model that another package has fitted."""

from typing import Any

from leverline.adapters.from_pyfixest import read_pyfixest
from leverline.adapters.from_sklearn import read_sklearn
from leverline.adapters.from_statsmodels import read_statsmodels
from leverline.adapters.reproduction import Errors, reproduce
from leverline.api.fit import Fit
from leverline.errors import DataError, ModelError
from leverline.tables.frames import snapshot


def from_model(
    model: Any,
    data: Any = None,
    y: Any = None,
    *,
    weights: Any = None,
    errors: str | None = None,
    cluster: Any = None,
) -> Fit:
    """Fit again a model from statsmodels, scikit-learn or pyfixest. It is refused unless the two fits agree.

    data: for scikit-learn, X. For the others it is optional: the frame that the model was fitted on,
        which restores the labels and columns that the package did not keep.
    y, weights: for scikit-learn, the response and any `sample_weight`.
    errors, cluster: as in `fit`. Either takes the place of the model's own kind of errors.
    """
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    chosen = None if errors is None and cluster is None else Errors(errors or "classical", cluster)
    if "sklearn" in packages:
        foreign = read_sklearn(model, data, y, weights, chosen)
    elif not packages & {"statsmodels", "pyfixest"}:
        raise ModelError(
            f"from_model takes a fitted model from statsmodels, scikit-learn or pyfixest, not "
            f"{type(model).__name__}. Fit other data with fit('y ~ x', data)."
        )
    elif y is not None or weights is not None or not (data is None or hasattr(data, "columns")):
        raise DataError("This model has its own X, y and weights. Give it alone, or with its data frame.")
    else:
        foreign = (read_statsmodels if "statsmodels" in packages else read_pyfixest)(model, data, chosen)
    return Fit(reproduce(foreign), snapshot(foreign.data.frame))
