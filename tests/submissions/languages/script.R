X <- scale(iris[, 1:4])
e <- eigen(cov(X))
