pca <- function(X, k) {
  Xc <- X - mean(X)
  W <- svd(Xc)$v[, 1:k]
  list(components = W, scores = Xc %*% W)
}
