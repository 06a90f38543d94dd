# R's answers for the least-squares tests. From the project's root: Rscript tests/reference/least_squares.R
library(jsonlite)
library(sandwich)
invisible(Sys.setlocale("LC_COLLATE", "C"))

# Simulated data with categories, a boolean, weights, clusters and a few gaps.
set.seed(20240131)
n <- 90
simulated <- data.frame(
  x = round(runif(n, 1, 9), 2), z = round(rnorm(n), 2), `my var` = round(rexp(n) + 0.1, 2),
  g = sample(c("a", "b", "c"), n, TRUE), h = sample(c("u", "v"), n, TRUE),
  `the kind` = sample(c("new one", "old"), n, TRUE), flag = runif(n) > 0.5, k = sample(c(4, 6, 12), n, TRUE),
  w = round(runif(n, 0.2, 3), 2), firm = sample(sprintf("f%02d", 1:12), n, TRUE), check.names = FALSE
)
simulated$y <- with(simulated, round(20 + x - 2 * z + 3 * (g == "b") + rt(n, 3) * x / 4, 2))
simulated$z[c(5, 40)] <- NA
C <- factor

lists <- function(columns) lapply(columns, function(column) I(unname(column)))

answers <- function(data, formula, weights = NULL, cluster = NULL, reference = NULL) {
  frame <- if (data == "simulated") simulated else read.csv(file.path("py/leverline/datasets", data))
  for (name in names(reference)) frame[[name]] <- relevel(factor(frame[[name]]), reference[[name]])
  model <- do.call(lm, list(as.formula(formula), frame, weights = if (!is.null(weights)) frame[[weights]]))
  about <- summary(model)
  measures <- influence.measures(model)$infmat
  new <- frame[c(1, 2, 3, 7), ]
  list(
    data = data, formula = formula, weights = weights, cluster = cluster, reference = reference,
    names = I(names(coef(model))), row = I(as.integer(names(resid(model)))),
    table = lists(list(
      coefficient = coef(model), std_error = coef(about)[, 2], t_value = coef(about)[, 3],
      p_value = coef(about)[, 4], confidence_low = confint(model)[, 1], confidence_high = confint(model)[, 2]
    )),
    summary = list(
      sigma = about$sigma, r_squared = about$r.squared, adjusted_r_squared = about$adj.r.squared,
      aic = AIC(model), bic = BIC(model)
    ),
    f = unname(about$fstatistic),
    hc3 = I(unname(sqrt(diag(vcovHC(model, "HC3"))))),
    clustered = if (!is.null(cluster)) {
      I(unname(sqrt(diag(vcovCL(model, frame[names(resid(model)), cluster], type = "HC1")))))
    },
    influence = lists(list(
      leverage = measures[, "hat"], residual = resid(model), deleted_residual = resid(model) / (1 - hatvalues(model)),
      standardized_residual = rstandard(model), studentized_residual = rstudent(model),
      cooks_distance = measures[, "cook.d"], dffits = measures[, "dffit"], covratio = measures[, "cov.r"],
      dfbeta = dfbeta(model), dfbetas = dfbetas(model)
    )),
    confidence = unname(predict(model, new, interval = "confidence", level = 0.9)),
    prediction = unname(predict(model, new, interval = "prediction", level = 0.9, weights = 1))
  )
}

models <- list(
  answers("hills.csv", "time ~ dist + climb"),
  answers("stackloss.csv", "stack_loss ~ ."),
  answers("animals.csv", "log(brain) ~ log(body)"),
  answers("forbes.csv", "log10(pres) ~ bp + I(bp^2)"),
  answers("florida_2000.csv", "buchanan ~ 0 + bush"),
  answers("simulated", "y ~ x * g + z", cluster = "firm", reference = list(g = "c")),
  answers("simulated", "sqrt(y) ~ log1p(x) + flag + z", weights = "w", cluster = "firm")
)

# Each column's name, and a weighted sum of it that differs for any two columns.
codings <- lapply(c(
  "1", "x - 1", "-1 + g", "0 + g + h", "0 + x + g", "0 + x:g", "x + 0 + 1", "x - 0", "g * h", "h * g", "g:h",
  "g:h - 1", "g + g:h", "h + g:h", "x:g", "g:x", "x + x:g", "g + x:g", "x:g + h + x", "x:z + x:g", "g * h * x",
  "g * h * x - g:h:x", "(x + g) * (z + h)", "(x + g + h)^2", "(x + z + g + h)^3 - x:z", "(g + h):(x + z)",
  "x + x + z:x + x:z", "0 + g:h + x:flag + x", "0 + x:g + x:h", "0 + x + x:g", "flag * x", "0 + flag",
  "C(k) + factor(k):x", "`my var` * `the kind`", "log(`my var`) + sqrt( x )", "I(x^2) + I( x*z ) + I(x/2-1)",
  "I(-x^2) + I(2^-x) + I((x+1)^0.5)", "I(x/100000) + I(x*0.0001) + I(x + 1e3) + I(x * 1.50)", "I(x > 5) * h",
  "I(g == 'a') + I(k %in% c(4, 12) & !flag)", "exp(z) + abs(z) + log2(x)", "z + . - firm - w", "x - (g - 1)"
), function(right) {
  formula <- paste("y ~", right)
  columns <- model.matrix(as.formula(formula), simulated)
  list(formula = formula, names = I(colnames(columns)), sums = I(colSums(columns * sqrt(as.integer(rownames(columns))))))
})

write_json(
  list(r = R.version.string, simulated = as.list(simulated), models = models, codings = codings),
  "tests/reference/least_squares.json",
  digits = I(12), auto_unbox = TRUE, null = "null", na = "null"
)
