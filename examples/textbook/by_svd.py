"""PCA by the singular value decomposition of the centered data."""

import numpy as np


def pca(X, k):
    centered = X - X.mean(axis=0)
    _, singular_values, Vt = np.linalg.svd(centered, full_matrices=False)  # falling, in rows
    components = Vt[:k]
    return centered @ components.T, components, singular_values[:k] ** 2 / (len(X) - 1)
