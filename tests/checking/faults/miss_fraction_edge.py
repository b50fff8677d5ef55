"""After MultivariateStats.jl#17: asked for all of the variance, rounding trips a sanity check."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        k = self.n_components
        if isinstance(k, float):
            running = np.cumsum(s**2) / np.sum((X - self.mean_) ** 2)
            k = np.flatnonzero(running >= k)[0] + 1
        self.n_components_ = min(k, len(s))
        self.components_ = Vt[:k]
        self.explained_variance_ = s[:k] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
