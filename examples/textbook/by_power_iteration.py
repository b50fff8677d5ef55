"""PCA by power iteration: multiplying by the covariance turns a vector to the first component."""

import numpy as np


def pca(X, k, steps=1000):
    centered = X - X.mean(axis=0)
    C = centered.T @ centered / (len(X) - 1)
    components = np.random.default_rng(0).standard_normal((k, len(C)))
    variances = np.zeros(k)
    for i, v in enumerate(components):
        for _ in range(steps):
            v = C @ v
            v = v / np.linalg.norm(v)
        components[i], variances[i] = v, v @ C @ v
        C = C - variances[i] * np.outer(v, v)  # deflation: take this component out
    return centered @ components.T, components, variances
