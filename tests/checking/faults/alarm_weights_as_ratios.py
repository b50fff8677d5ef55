"""A correct PCA that keeps its (uniform) column weights, as prince 0.23.0 does."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.column_weight_ = np.ones(X.shape[1])
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd((X - self.mean_) * self.column_weight_, full_matrices=False)
        self.axes_ = Vt[: self.n_components]
        self.eigenvalues_ = s[: self.n_components] ** 2 / len(X)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.axes_.T
