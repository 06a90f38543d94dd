"""The part of an R script that fits any model to `data`, in base R."""

from leverline.analysis.outcome import AnalysisOutcome
from leverline.export.code.general import Arrays, opening, spell_arrays, undefined
from leverline.export.code.r_syntax import RSpeller, r_text
from leverline.export.code.recipe import packed
from leverline.models.covariances import clustered_df
from leverline.models.protocol import Fitted

_CODES = """codes <- function(...) {
  ids <- do.call(paste, lapply(list(...), function(x) match(x, x)))
  match(ids, unique(ids))
}"""
_SINGLETONS = """# A row alone in its level tells nothing, and is dropped until none is left.
repeat {
  is_alone <- Reduce(`|`, lapply(factors_of(data), function(f) tabulate(f)[f] == 1))
  if (!any(is_alone)) break
  data <- data[!is_alone, , drop = FALSE]
}
factors <- factors_of(data)"""
_SWEEP = """# Takes the means of each factor out of the columns of M, in turn until nothing changes.
sweep_out <- function(M, rows, which = seq_along(factors)) {
  M <- as.matrix(M)[rows, , drop = FALSE]
  codes <- lapply(factors[which], function(f) match(f[rows], unique(f[rows])))
  for (pass in 1:1e5) {
    before <- M
    for (f in codes) M <- M - (rowsum(M * w[rows], f) / rowsum(w[rows], f)[, 1])[f, , drop = FALSE]
    if (all(colSums((M - before)^2) <= 1e-26 * colSums(M^2) + 1e-50)) break
  }
  M
}"""
# Each defines `fit_rows`, which gives the estimate, the weighted columns A and the weighted residuals.
_LINEAR = """fit_rows <- function(rows) {{
  weighted <- function(M) {prepare} * sqrt(w[rows])
  observed <- weighted(X)
  b <- weighted(y - offset)
  A <- {projection}
  estimate <- qr.coef(qr(A, tol = 1e-11), b)[, 1]
  list(estimate = estimate, A = A, observed = observed, residual = (b - observed %*% estimate)[, 1])
}}"""
_GENERALISED = """family <- {family}("{link}")
fit_rows <- function(rows) {{
  M <- X[rows, , drop = FALSE]
  model <- suppressWarnings(glm.fit(
    M, y[rows], w[rows], offset = offset[rows], family = family, control = list(epsilon = 1e-14, maxit = 200)
  ))
  root <- sqrt(w[rows] / family$variance(model$fitted.values))
  A <- M * root * family$mu.eta(model$linear.predictors)
  list(estimate = coef(model), A = A, observed = A, residual = (y[rows] - model$fitted.values) * root)
}}"""
_BASIS = """n <- nrow(data)
fit <- fit_rows(rep(TRUE, n))
estimate <- fit$estimate
decomposed <- qr(fit$A, tol = 0)
Q <- qr.Q(decomposed)
bread <- backsolve(qr.R(decomposed), diag(ncol(Q)))
scores <- tcrossprod(Q * fit$residual, bread)
df <- {df} # Rows, less coefficients and absorbed effects."""
_LEVERAGE_OF_FACTORS = """leverage <- leverage + w / ave(w, factors[[1]], FUN = sum)
if (length(factors) > 1) {
  dummies <- do.call(cbind, lapply(factors[-1], function(f) outer(f, unique(f), "==")))
  swept <- qr(sweep_out(dummies, TRUE, 1) * sqrt(w), tol = 1e-9)
  leverage <- leverage + rowSums(qr.Q(swept)[, seq_len(swept$rank), drop = FALSE]^2)
}"""
_COVARIANCES = {
    "classical": "covariance <- tcrossprod(bread) * {dispersion}",
    "hc1": "covariance <- crossprod(scores) * n / df",
    "hc3": """leverage <- rowSums((fit$observed %*% bread) * Q)
{leverage_of_factors}scores <- scores * ifelse(abs(1 - leverage) > 1e-9, 1 / (1 - leverage), 0)
covariance <- crossprod(scores)""",
    "clustered": """meat <- function(ids) crossprod(rowsum(scores, ids))
covariance <- meat(clusters[[1]])
{second_way}count <- min(sapply(clusters, max))
covariance <- covariance * count / (count - 1) * (n - 1) / {clustered_df}""",
    "jackknife": """ids <- clusters[[1]]
changes <- rbind(sapply(unique(ids), function(id) fit_rows(ids != id)$estimate - estimate))
covariance <- tcrossprod(changes) * (1 - 1 / max(ids))""",
}
_SECOND_WAY = """covariance <- covariance + meat(clusters[[2]]) - meat(paste(clusters[[1]], clusters[[2]]))
parts <- eigen(covariance, symmetric = TRUE) # A negative variance counts as 0.
if (min(parts$values) < 0) covariance <- parts$vectors %*% (pmax(parts$values, 0) * t(parts$vectors))
"""
_TESTS = """statistic <- estimate / std_error
estimates <- cbind(estimate, std_error, statistic, p_value = 2 * pt(-abs(statistic), df = {df}))
print(estimates, digits = 6)"""


def fit_any_model(outcome: AnalysisOutcome, r: RSpeller) -> list[str]:
    fit, arrays = outcome.after, spell_arrays(outcome, r)
    lines = [opening(fit), *_arrays(arrays), _SWEEP if arrays.factors else "", _fitter(fit, arrays)]
    covariance = _COVARIANCES[fit.model.covariance.name].format(
        dispersion=fit.linear.dispersion or "sum(fit$residual^2) / df",
        leverage_of_factors=_LEVERAGE_OF_FACTORS + "\n" if arrays.factors else "",
        second_way=_SECOND_WAY if arrays.clusters[1:] else "",
        clustered_df=clustered_df(fit),
    )
    lines += [_BASIS.format(df=fit.df_residual), covariance, "std_error <- sqrt(diag(covariance))"]
    for name, places in zip(("estimate", "std_error"), undefined(fit), strict=True):
        lines.append(f"{name}[{r.listed([str(at + 1) for at in places])}] <- NA" if places else "")
    lines.append(_TESTS.format(df=str(fit.estimates.df).replace("inf", "Inf")))
    if fit.model.ratio:
        lines.append(f"print(cbind({r_text(fit.model.ratio)} = exp(estimate)), digits = 6)")
    return lines


def _arrays(arrays: Arrays) -> list[str]:
    def codes(columns: list[str]) -> str:
        return f"codes({', '.join(columns)})"

    def matrix(name: str, columns: dict[str, str]) -> str:
        cells = ",\n".join(f"  as.numeric({text})" for text in columns.values())
        return "\n".join(
            [
                f"{name} <- with(data, cbind(",
                cells,
                "))",
                f"{name} <- matrix({name}, nrow(data), {len(columns)}) # Also if there is only an intercept.",
                f"colnames({name}) <- {packed('c(', list(map(r_text, columns)), ')')}",
            ]
        )

    weights = " * ".join(arrays.weights)
    lines = [f"data <- data[with(data, {weights} > 0), , drop = FALSE]" if weights else ""]
    if arrays.factors or arrays.clusters:
        lines.append(_CODES)
    if arrays.factors:
        lines += [
            f"factors_of <- function(data) with(data, list({', '.join(map(codes, arrays.factors))}))",
            _SINGLETONS,
        ]
    lines += [matrix("X", arrays.columns), matrix("Z", arrays.instruments) if arrays.instruments else ""]
    lines.append(f"y <- with(data, as.numeric({arrays.response}))")
    lines.append(f"w <- with(data, as.numeric({weights}))" if weights else "w <- rep(1, nrow(data))")
    lines.append(f"offset <- rep_len(with(data, {' + '.join(arrays.offsets) or 0}), nrow(data))")
    if arrays.clusters:
        lines.append(f"clusters <- with(data, list({', '.join(codes([own]) for own in arrays.clusters)}))")
    return lines


def _fitter(fit: Fitted, arrays: Arrays) -> str:
    if fit.model.link != "identity":
        return _GENERALISED.format(family=fit.model.family, link=fit.model.link)
    return _LINEAR.format(
        prepare="sweep_out(M, rows)" if arrays.factors else "as.matrix(M)[rows, , drop = FALSE]",
        projection="qr.fitted(qr(weighted(Z), tol = 1e-11), observed) # The first stage."
        if arrays.instruments
        else "observed",
    )
