"""PCA by the eigenvectors of the covariance matrix, with the symmetric eigensolver."""

import numpy as np


def pca(X, k):
    centered = X - X.mean(axis=0)
    covariance = centered.T @ centered / (len(X) - 1)
    variances, vectors = np.linalg.eigh(covariance)  # rising, with a vector in each column
    components = vectors.T[::-1][:k]
    return centered @ components.T, components, variances[::-1][:k]
