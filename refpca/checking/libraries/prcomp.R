# R's prcomp as a command for refpca: CSV rows on standard input, k as the argument, JSON out.

k <- as.integer(tail(commandArgs(trailingOnly = TRUE), 1))
X <- as.matrix(read.csv(file("stdin"), header = FALSE, colClasses = "numeric"))

numbers <- function(v) {
  paste0("[", paste(ifelse(is.finite(v), sprintf("%.17g", v), "null"), collapse = ","), "]")
}
rows <- function(M) paste0("[", paste(apply(M, 1, numbers), collapse = ","), "]")

if (anyNA(X)) {
  cat('{"refused": "the data has missing values"}')
} else {
  fit <- prcomp(X, rank. = k)
  cat(
    '{"components":', rows(t(fit$rotation)),
    ',"variances":', numbers(fit$sdev^2),
    ',"mean":', numbers(fit$center),
    ',"scores":', rows(fit$x), "}"
  )
}
