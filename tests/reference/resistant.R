# Writes resistant.json: R's answers for the resistant fits. Run from the project's root:
#   Rscript tests/reference/resistant.R
suppressMessages({
  library(MASS)
  library(quantreg)
  library(robustbase)
  library(rpart)
  library(jsonlite)
})

# The same rows as simulated() in tests/py/robust/test_agreement.py, from whole-number arithmetic.
simulated <- function(n) {
  i <- seq_len(n)
  uniform <- function(k) ((i^2 %% 1000003 * k) %% 1000003 + 0.5) / 1000003
  d <- data.frame(a = 10 * uniform(314159), b = uniform(271828)^2, c = floor(5 * uniform(141421)))
  level <- floor(6 * uniform(173205)^3)
  d$g <- letters[level + 1]
  d$w <- 0.5 + uniform(223606)
  d$y <- 1 + 2 * d$a - 3 * d$b + d$c + level + tan(pi * (uniform(161803) - 0.5)) + 40 * (uniform(577215) < 0.1)
  d$whole <- floor(d$y)
  d
}

read_source <- function(source) {
  if (is.numeric(source)) simulated(source) else read.csv(source)
}

huber <- function(formula, d) {
  fit <- rlm(formula, d, weights = .w, acc = 1e-13, maxit = 5000)
  list(coefficients = coef(fit), scale = fit$s, std_errors = summary(fit)$coefficients[, 2])
}

quantiles <- function(formula, d) {
  lapply(c(0.5, 0.1, 0.75), function(tau) {
    fit <- rq(formula, tau, d, weights = .w)
    r <- model.response(model.frame(formula, d)) - model.matrix(formula, d) %*% coef(fit)
    list(
      tau = tau, objective = sum(d$.w * r * (tau - (r < 0))), coefficients = coef(fit),
      std_errors = summary(fit, se = "ker")$coefficients[, 2]
    )
  })
}

mm <- function(formula, d) {
  x <- model.matrix(formula, d) * sqrt(d$.w)
  y <- model.response(model.frame(formula, d)) * sqrt(d$.w)
  set.seed(1)
  fit <- lmrob(y ~ 0 + x, k.max = 2000, max.it = 2000, refine.tol = 1e-10, rel.tol = 1e-10)
  # robustbase 0.95-0 can store the residuals of a runner-up S-estimate, which vcov would then use.
  fit$init$residuals <- drop(y - x %*% fit$init$coefficients)
  list(coefficients = coef(fit), scale = fit$scale, std_errors = sqrt(diag(robustbase:::.vcov.avar1(fit, x))))
}

answers <- function(source, formula, weights = NULL) {
  d <- read_source(source)
  d$.w <- if (is.null(weights)) 1 else d[[weights]]
  d <- d[d$.w > 0, ]
  model <- as.formula(formula)
  c(
    list(source = unbox(source), formula = unbox(formula)),
    if (!is.null(weights)) list(weights = unbox(weights)),
    suppressWarnings(list(huber = huber(model, d), quantile = quantiles(model, d), mm = mm(model, d)))
  )
}

tree <- function(source, x, y, depth, min_rows) {
  d <- read_source(source)
  control <- rpart.control(cp = 0, xval = 0, maxdepth = depth, minbucket = min_rows, minsplit = 2 * min_rows)
  fit <- rpart(reformulate(x, y), d, control = control)
  c(lapply(list(source = source, x = x, y = y, depth = depth, min_rows = min_rows), unbox), list(fitted = predict(fit)))
}

dataset <- function(name) sprintf("py/leverline/datasets/%s.csv", name)
case <- function(name) sprintf("tests/cases/%s.csv", name)

fits <- list(
  answers(dataset("hills"), "time ~ dist + climb"),
  answers(dataset("stackloss"), "stack_loss ~ air_flow + water_temp + acid_conc"),
  answers(dataset("stars"), "log_light ~ log_temperature"),
  answers(dataset("phones"), "calls ~ year"),
  answers(dataset("animals"), "log(brain) ~ log(body)"),
  answers(dataset("forbes"), "pres ~ bp"),
  answers(dataset("florida_2000"), "buchanan ~ bush"),
  answers(dataset("florida_2000"), "buchanan ~ 0 + bush"),
  answers(case("weights_with_zero"), "y ~ x", "w"),
  answers(300, "y ~ a + b + c + g", "w"),
  answers(12000, "y ~ a"),
  answers(12000, "y ~ a + b + c + g", "w"),
  answers(12000, "y ~ 0 + a + I(a^2) + I(a^3) + g"),
  answers(12000, "whole ~ c + g")
)
trees <- list(
  tree(dataset("stars"), "log_temperature", "log_light", 2, 3),
  tree(dataset("hills"), "dist", "time", 3, 2),
  tree(dataset("phones"), "year", "calls", 4, 1)
)
versions <- sapply(c("MASS", "quantreg", "robustbase", "rpart"), function(p) format(packageVersion(p)))
write_json(
  list(versions = lapply(as.list(versions), unbox), fits = fits, trees = trees),
  "tests/reference/resistant.json",
  digits = NA, pretty = TRUE
)
