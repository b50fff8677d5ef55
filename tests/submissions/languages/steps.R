center <- function(X) apply(X, 2, function(x) x - mean(x))
covariance <- function(Xc) t(Xc) %*% Xc / (nrow(Xc) - 1)
top_vectors <- function(S, k) eigen(S)$vectors[, 1:k, drop = FALSE]
project <- function(Xc, W) Xc %*% W
