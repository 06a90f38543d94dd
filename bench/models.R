# Times R's side for the other models: Rscript models.R FILE ROWS NAMES FEATURE FORMULA
# FILE holds doubles by column. Prints JSON: the seconds and the answer.
suppressMessages({ library(fixest); library(jsonlite) })
setFixest_nthreads(parallel::detectCores())
setFixest_notes(FALSE)

arguments <- commandArgs(TRUE)
d <- as.data.frame(matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), as.integer(arguments[2])))
names(d) <- strsplit(arguments[3], ",")[[1]]
for (name in intersect(names(d), c("firm", "year", "state"))) d[[name]] <- as.integer(d[[name]])
formula <- as.formula(arguments[5])

work <- switch(arguments[4],
  glm = function() max(cooks.distance(glm(formula, binomial, d))),
  feols = function() se(feols(formula, d, vcov = "iid"))[1],
  clustered = function() se(feols(formula, d, vcov = ~state))[1],
  refits = function() sapply(sort(unique(d$state)), function(state) coef(feols(formula, d[d$state != state, ]))[1])
)

# The rule of bench/results.py.
seconds <- c()
while (sum(seconds) < 0.6 && length(seconds) <= 200) {
  start <- Sys.time()
  answer <- work()
  seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
}
seconds <- median(if (length(seconds) > 1) seconds[-1] else seconds)
cat(toJSON(list(seconds = seconds, answer = unname(as.vector(answer))), digits = NA, auto_unbox = TRUE))
