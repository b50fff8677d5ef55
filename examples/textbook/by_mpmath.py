"""PCA by the eigenvectors of the covariance matrix, with 50 digits in place of float64's 16."""

import mpmath
import numpy as np


@mpmath.workdps(50)
def pca(X, k):
    data = np.array(mpmath.matrix(X.tolist()).tolist())
    centered = data - data.mean(axis=0)
    covariance = centered.T @ centered / (len(X) - 1)
    variances, vectors = mpmath.eigsy(mpmath.matrix(covariance))  # rising, in columns
    components = np.array(vectors.T.tolist())[::-1][:k]
    results = centered @ components.T, components, list(variances)[::-1][:k]
    return tuple(np.array(each, dtype=float) for each in results)
