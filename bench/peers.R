# Times R's side of the benchmark: Rscript peers.R FILE ROWS FEATURE...
# FILE holds doubles by column, the response first. Prints JSON: each feature's seconds and answer.
suppressMessages({ library(MASS); library(quantreg); library(robustbase); library(jsonlite) })

arguments <- commandArgs(TRUE)
values <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), as.integer(arguments[2]))
y <- values[, 1]
X <- values[, -1, drop = FALSE]
A <- cbind(1, X)

timed <- function(work) {
  seconds <- c()
  while (sum(seconds) < 0.6 && length(seconds) <= 200) {
    start <- Sys.time()
    answer <- suppressWarnings(work())
    seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
  }
  list(seconds = median(if (length(seconds) > 1) seconds[-1] else seconds), answer = unname(answer))
}

features <- list(
  measures = function() max(influence.measures(lm(y ~ X))$infmat[, "cook.d"]),
  huber = function() coef(rlm(A, y, maxit = 100)),
  # Portnoy and Koenker's method is the faster on large data.
  quantile = function() coef(rq.fit(A, y, method = "pfn")),
  mm = function() coef(lmrob.fit(A, y, control = lmrob.control()))
)

# On small data a call's fixed costs decide, so both sides go through a formula.
if (length(y) < 50000) {
  d <- data.frame(y, X)
  features <- list(
    measures = function() max(influence.measures(lm(y ~ ., d))$infmat[, "cook.d"]),
    huber = function() coef(rlm(y ~ ., d, maxit = 100)),
    quantile = function() coef(rq(y ~ ., data = d)),
    mm = function() coef(lmrob(y ~ ., d))
  )
}

set.seed(1)
cat(toJSON(lapply(features[arguments[-(1:2)]], timed), digits = NA, auto_unbox = TRUE))
