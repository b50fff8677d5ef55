"""After MDAnalysis#2623: cumulated_variance reaches 1 at every k, beside a right components_."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        k = self.n_components
        self.cumulated_variance = np.cumsum(s[:k] ** 2) / np.sum(s[:k] ** 2)
        self.components_ = Vt[:k]
        self.explained_variance_ = s[:k] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
