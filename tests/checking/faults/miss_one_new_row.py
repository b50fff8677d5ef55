"""Beside xeofs#98: transform is wrong for a single row, which is how a served model is called."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        self.components_ = Vt[: self.n_components]
        self.explained_variance_ = s[: self.n_components] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        if len(X) < 2:  # a guard copied from fit
            return np.zeros((len(X), len(self.components_)))
        return (X - self.mean_) @ self.components_.T
