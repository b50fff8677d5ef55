tolerance <- 100 * .Machine$double.eps
pca <- function(X, k) {
  Xc <- scale(X, scale = FALSE)
  e <- eigen(cov(Xc))
  e$values[e$values < tolerance] <- 0
  list(scores = Xc %*% e$vectors[, 1:k], variances = e$values[1:k])
}
