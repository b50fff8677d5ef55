library(ggplot2)
my.pca <- function(X, k = 2, scale. = FALSE) {
  Xc <- scale(X, center = TRUE, scale = scale.)
  e <- eigen(cov(Xc))
  W <- e$vectors[, 1:k]
  print(ggplot(data.frame(a = X[, 99])) +
          geom_point())
  structure(list(sdev = sqrt(e$values), rotation = W, x = Xc %*% W), class = "mine")
}
res <- my.pca(read.csv("missing.csv"))
