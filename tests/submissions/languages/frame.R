pca <- function(d) {
  centered <- as.data.frame(lapply(d, function(column) column - mean(column)))
  e <- eigen(var(centered))
  scores <- as.data.frame(as.matrix(centered) %*% e$vectors)
  names(scores) <- paste0("PC", seq_along(scores))
  list(lambda = e$values, loadings = e$vectors, scores = scores)
}
