library(notInstalled)
pca <- function(X, k) {
  Xc <- demean(X)
  Xc %*% svd(Xc)$v[, 1:k]
}
