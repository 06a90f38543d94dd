# Writes diagnostics.json: R's answers for GVIF, added-variable data, thresholds and one-column rules.
# Run from the repository's root: Rscript tests/reference/diagnostics.R
suppressMessages(library(car))

models <- list(
  list(file = "py/leverline/datasets/hills.csv", formula = "time ~ dist + climb"),
  list(file = "py/leverline/datasets/hills.csv", formula = "time ~ dist * climb", weights = "dist"),
  list(file = "py/leverline/datasets/stackloss.csv", formula = "stack_loss ~ air_flow + water_temp + acid_conc"),
  list(file = "tests/cases/gvif_rare_reference.csv", formula = "y ~ x + g"),
  list(file = "tests/cases/gvif_rare_reference.csv", formula = "y ~ x * g"),
  list(file = "tests/cases/nested_factor_vif.csv", formula = "y ~ x + site + z"),
  list(file = "tests/cases/robust_rare_levels.csv", formula = "y ~ x + g")
)

answers <- lapply(models, function(model) {
  data <- read.csv(model$file)
  data$w <- if (is.null(model$weights)) 1 else data[[model$weights]]
  fit <- lm(as.formula(model$formula), data, weights = w)
  inflation <- as.matrix(suppressMessages(vif(fit)))
  x <- model.matrix(fit)
  n <- nrow(x)
  p <- ncol(x)
  rows <- function(flagged) I(unname(which(flagged)))
  left_by_others <- function(values) unname(lm.wfit(x[, -2], values, data$w)$residuals)
  c(model, list(
    gvif = as.list(inflation[, 1]),
    added_variable = list(x = left_by_others(x[, 2]), y = left_by_others(model.response(model.frame(fit)))),
    flags = list(
      cook_per_n = rows(cooks.distance(fit) > 4 / n),
      cook = rows(cooks.distance(fit) > 1),
      cook_f = rows(cooks.distance(fit) > qf(0.5, p, n - p)),
      leverage = rows(hatvalues(fit) > 2 * p / n),
      high_leverage = rows(hatvalues(fit) > 3 * p / n),
      dffits = rows(abs(dffits(fit)) > 2 * sqrt(p / n)),
      dfbetas = rows(apply(abs(dfbetas(fit)), 1, max) > 2 / sqrt(n)),
      bonferroni = rows(2 * n * pt(-abs(rstudent(fit)), n - p - 1) < 0.05)
    )
  ))
})

time <- read.csv("py/leverline/datasets/hills.csv")$time
ends <- quantile(time, c(0.1, 0.9), names = FALSE)
column <- list(
  z_score = as.vector(scale(time)),
  mad = (time - median(time)) / mad(time),
  fences = quantile(time, c(0.25, 0.75), names = FALSE) + c(-1.5, 1.5) * IQR(time),
  winsorised = pmin(pmax(time, ends[1]), ends[2])
)

jsonlite::write_json(
  list(r = R.version.string, models = answers, hills_time = column),
  "tests/reference/diagnostics.json",
  digits = NA, auto_unbox = TRUE
)
