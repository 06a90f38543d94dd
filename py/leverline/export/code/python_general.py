"""The part of a Python script that fits any model to `data`, on NumPy and statsmodels."""

from leverline.analysis.outcome import AnalysisOutcome
from leverline.export.code.general import Arrays, opening, spell_arrays, undefined
from leverline.export.code.python_syntax import PythonSpeller, python_text
from leverline.models.covariances import clustered_df
from leverline.models.protocol import Fitted

_CODES = """

def codes(*columns):
    return pd.MultiIndex.from_arrays(columns).factorize()[0]

"""
_SINGLETONS = """# A row alone in its level tells nothing, and is dropped until none is left.
while True:
    factors = [{factors}]
    is_alone = np.any([np.bincount(f)[f] == 1 for f in factors], axis=0)
    if not is_alone.any():
        break
    data = data[~is_alone]"""
_SWEEP = '''

def sweep_out(M, rows, factors=factors):
    """Takes the means of each factor out of the columns of M, in turn until nothing changes."""
    M = M[rows].astype(float)
    for _ in range(100_000):
        before = M.copy()
        for f in factors:
            totals = np.maximum(np.bincount(f[rows], w[rows]), 1e-300)
            for column in M.T:
                column -= (np.bincount(f[rows], column * w[rows]) / totals)[f[rows]]
        if (((M - before) ** 2).sum(axis=0) <= 1e-26 * (M**2).sum(axis=0) + 1e-50).all():
            break
    return M'''
# Each defines `fit_rows`: the estimate, the weighted columns as fitted and as observed, and the residuals.
_LINEAR = """

def least_squares(A, B):
    lengths = np.maximum(np.linalg.norm(A, axis=0), 1e-300)[:, None]
    return np.linalg.lstsq(A / lengths.T, B, rcond=1e-11)[0] / lengths


def fit_rows(rows):
    def weighted(M):
        return {prepare} * np.sqrt(w[rows])[:, None]

    observed, b = weighted(X), weighted((y - offset)[:, None])
    A = {projection}
    estimate = least_squares(A, b)
    return estimate[:, 0], A, observed, (b - observed @ estimate)[:, 0]

"""
_GENERALISED = """family = sm.families.{family}(sm.families.links.{link}())


def fit_rows(rows):
    model = sm.GLM(y[rows], X[rows], family, offset=offset[rows], var_weights=w[rows])
    result = model.fit(maxiter=200, tol_criterion="params", atol=1e-14, rtol=1e-12, wls_method="qr")
    mean = result.fittedvalues
    root = np.sqrt(w[rows] / family.variance(mean))
    A = X[rows] * (root / family.link.deriv(mean))[:, None]
    return result.params, A, A, (y[rows] - mean) * root

"""
_BASIS = """n = len(y)
estimate, A, observed, residual = fit_rows(np.full(n, True))
Q, R = np.linalg.qr(A)
bread = np.linalg.inv(R)
scores = (Q * residual[:, None]) @ bread.T
df = {df}  # Rows, less coefficients and absorbed effects."""
_LEVERAGE_OF_FACTORS = """leverage += w / np.bincount(factors[0], w)[factors[0]]
if factors[1:]:
    dummies = np.hstack([pd.get_dummies(f) for f in factors[1:]])
    swept = sweep_out(dummies, np.full(n, True), factors[:1]) * np.sqrt(w)[:, None]
    U, sizes, _ = np.linalg.svd(swept, full_matrices=False)
    leverage += (U[:, sizes > 1e-9 * np.sqrt(w.sum())] ** 2).sum(axis=1)
"""
_COVARIANCES = {
    "classical": "covariance = bread @ bread.T * {dispersion}",
    "hc1": "covariance = scores.T @ scores * n / df",
    "hc3": """leverage = (observed @ bread * Q).sum(axis=1)
{leverage_of_factors}scores /= np.where(abs(1 - leverage) > 1e-9, 1 - leverage, np.inf)[:, None]
covariance = scores.T @ scores""",
    "clustered": """sums = [pd.DataFrame(scores).groupby(ids).sum().to_numpy() for ids in clusters]
covariance = sum(own.T @ own for own in sums)
{second_way}count = min(map(len, sums))
covariance *= count / (count - 1) * (n - 1) / {clustered_df}""",
    "jackknife": """(ids,) = clusters
changes = np.array([fit_rows(ids != one)[0] - estimate for one in set(ids)])
covariance = changes.T @ changes * (1 - 1 / len(changes))""",
}
_SECOND_WAY = """both = pd.DataFrame(scores).groupby(clusters).sum().to_numpy()
covariance -= both.T @ both
values, vectors = np.linalg.eigh(covariance)
if values.min() < 0:  # A negative variance counts as 0.
    covariance = vectors * values.clip(min=0) @ vectors.T
"""
_TESTS = """estimates["statistic"] = estimates.estimate / estimates.std_error
estimates["p"] = 2 * stats.{distribution}.sf(estimates.statistic.abs(){df})"""


def any_model_imports(fit: Fitted) -> str:
    statsmodels = "" if fit.model.link == "identity" else "import statsmodels.api as sm\n"
    return statsmodels + "from scipy import stats"


def fit_any_model(outcome: AnalysisOutcome, py: PythonSpeller) -> list[str]:
    fit, arrays = outcome.after, spell_arrays(outcome, py)
    lines = [opening(fit), *_arrays(arrays), _SWEEP if arrays.factors else "", _fitter(fit, arrays)]
    covariance = _COVARIANCES[fit.model.covariance.name].format(
        dispersion=fit.linear.dispersion or "(residual @ residual) / df",
        leverage_of_factors=_LEVERAGE_OF_FACTORS if arrays.factors else "",
        second_way=_SECOND_WAY if arrays.clusters[1:] else "",
        clustered_df=clustered_df(fit),
    )
    lines += [_BASIS.format(df=fit.df_residual), covariance]
    lines.append("std_error = np.sqrt(np.diag(covariance))")
    lines.append('estimates = pd.DataFrame({"estimate": estimate, "std_error": std_error}, list(columns))')
    for column, places in enumerate(undefined(fit)):
        lines.append(f"estimates.iloc[{places}, {column}] = np.nan" if places else "")
    is_normal = fit.linear.dispersion is not None
    lines.append(
        _TESTS.format(
            distribution="norm" if is_normal else "t", df="" if is_normal else f", df={fit.estimates.df}"
        )
    )
    if fit.model.ratio:
        lines.append(f"estimates[{python_text(fit.model.ratio)}] = np.exp(estimates.estimate)")
    return [*lines, 'print(estimates.to_string(float_format="{:.6g}".format))']


def _arrays(arrays: Arrays) -> list[str]:
    def codes(columns: list[str]) -> str:
        return f"codes({', '.join(columns)})"

    def matrix(name: str, mapping: str, columns: dict[str, str]) -> str:
        cells = "".join(f"    {python_text(label)}: {text},\n" for label, text in columns.items())
        return f"{mapping} = {{\n{cells}}}\n{name} = pd.DataFrame({mapping}, data.index).to_numpy(float)"

    weights, offsets = " * ".join(arrays.weights), " + ".join(arrays.offsets)
    lines = [
        f"data = data[{weights} > 0]" if weights else "",
        _CODES if arrays.factors or arrays.clusters else "",
    ]
    if arrays.factors:
        lines.append(_SINGLETONS.format(factors=", ".join(map(codes, arrays.factors))))
    lines += [
        matrix("X", "columns", arrays.columns),
        matrix("Z", "instruments", arrays.instruments) if arrays.instruments else "",
    ]
    lines.append(f"y = ({arrays.response}).to_numpy(float)")
    lines.append(f"w = ({weights}).to_numpy(float)" if weights else "w = np.ones(len(y))")
    lines.append(f"offset = pd.Series({offsets or 0}, data.index).to_numpy(float)")
    if arrays.clusters:
        lines.append(f"clusters = [{', '.join(codes([own]) for own in arrays.clusters)}]")
    return lines


def _fitter(fit: Fitted, arrays: Arrays) -> str:
    if fit.model.link != "identity":
        return _GENERALISED.format(
            family=fit.model.family.removeprefix("quasi").title(), link=fit.model.link.title()
        )
    return _LINEAR.format(
        prepare="sweep_out(M, rows)" if arrays.factors else "M[rows]",
        projection="weighted(Z) @ least_squares(weighted(Z), observed)  # The first stage."
        if arrays.instruments
        else "observed",
    )
