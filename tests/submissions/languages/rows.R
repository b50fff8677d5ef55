pca <- function(X, k) {
  Xc <- scale(X, scale = FALSE)
  W <- t(eigen(cov(X))$vectors[1:k, , drop = FALSE])
  Xc %*% W
}
