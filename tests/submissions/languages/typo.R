pca <- function(X, k) {
  Xc <- scale(X, scale = FALSE)
  W <- svd(xc)$v[, 1:k]
  Xc %*% W
}
