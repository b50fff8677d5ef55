pca <- function(X, unit) {
  if (!is.logical(unit)) stop("unit must be TRUE or FALSE")
  Xc <- scale(X, scale = unit)
  Xc %*% svd(Xc)$v
}
