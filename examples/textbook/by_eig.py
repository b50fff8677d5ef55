"""PCA by the eigenvectors of the covariance matrix, with the general eigensolver."""

import numpy as np


def pca(X, k):
    centered = X - X.mean(axis=0)
    covariance = centered.T @ centered / (len(X) - 1)
    variances, vectors = np.linalg.eig(covariance)  # in no order, with a vector in each column
    order = np.argsort(variances.real)[::-1][:k]
    components = vectors[:, order].real.T
    return centered @ components.T, components, variances[order].real
