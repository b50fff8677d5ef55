pca <- function(X, k) {
  fit <- stats::prcomp(X)
  list(rotation = fit$rotation[, 1:k], scores = fit$x[, 1:k])
}
