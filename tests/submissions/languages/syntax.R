pca <- function(X, k) {
  Xc <- scale(X, scale = FALSE)
  W <- svd(Xc))$v[, 1:k]
  Xc %*% W
}
