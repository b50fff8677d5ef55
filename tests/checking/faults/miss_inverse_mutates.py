"""Beside cuML#2830: with whitening, inverse_transform rescales the caller's scores in place."""

import numpy as np


class PCA:
    def __init__(self, n_components=2, whiten=False):
        self.n_components, self.whiten = n_components, whiten

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        k = self.n_components
        self.components_ = Vt[:k]
        self.explained_variance_ = s[:k] ** 2 / (len(X) - 1)
        return self

    def _sd(self):
        sd = np.sqrt(self.explained_variance_)
        return np.where(sd > 1e-13 * sd[0], sd, sd[0]) if self.whiten else 1.0

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T / self._sd()

    def inverse_transform(self, T):
        T *= self._sd()
        return T @ self.components_ + self.mean_
