# Fits the multilevel index with lme4, and prints its answers as one JSON object.
# Usage: Rscript segregation_lme4.R FILE Y X LEVELS quick|tight
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
levels <- strsplit(arguments[4], ",")[[1]]
areas <- read.csv(arguments[1])
y <- areas[[arguments[2]]]
x <- areas[[arguments[3]]]
e <- y / sum(y) - x / sum(x)
s <- sqrt(mean(e^2))
areas$e <- e / s
areas[levels] <- lapply(areas[levels], factor)

control <- if (arguments[5] == "tight") {
  lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
} else {
  lmerControl(calc.derivs = FALSE)
}
formula <- reformulate(c("0", sprintf("(1 | %s)", levels)), "e")
seconds <- system.time(fit <- lmer(formula, areas, control = control))[["elapsed"]]

effects <- ranef(fit, condVar = arguments[5] == "tight")[levels]
by_area <- c(list(residuals(fit)), lapply(levels, function(l) effects[[l]][as.character(areas[[l]]), 1]))
answers <- list(
  seconds = seconds,
  variance = s^2 * c(sigma(fit)^2, unlist(VarCorr(fit)[levels])),
  holdback = sapply(by_area, function(u) 100 * (sum(abs(areas$e - u)) / sum(abs(areas$e)) - 1)),
  # Of the first area's place at each level.
  residual = sapply(by_area, function(u) u[1]),
  sd = if (arguments[5] == "tight") {
    sapply(levels, function(l) sqrt(attr(effects[[l]], "postVar")[1, 1, as.integer(areas[[l]][1])]))
  }
)
numbers <- sapply(answers, function(values) paste(sprintf("%.7g", values), collapse = ", "))
cat("{", paste(sprintf('"%s": [%s]', names(answers), numbers), collapse = ", "), "}\n")
