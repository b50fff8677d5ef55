setClass("fit", slots = c(axes = "matrix"))
pca <- function(X) {
  new("fit", axes = eigen(cov(X))$vectors)
}
