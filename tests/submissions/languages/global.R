n <- nrow(iris)
pca <- function(X, k) {
  Xc <- scale(X, scale = FALSE)
  Xc %*% eigen(crossprod(Xc) / n)$vectors[, 1:k]
}
