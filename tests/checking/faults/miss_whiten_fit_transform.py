"""Features in combination: fit_transform forgets whiten=True, which transform honours."""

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

    def transform(self, X):
        sd = np.sqrt(self.explained_variance_)
        sd = np.where(sd > 1e-13 * sd[0], sd, sd[0]) if self.whiten else 1.0
        return (X - self.mean_) @ self.components_.T / sd

    def fit_transform(self, X):
        self.fit(X)
        return (X - self.mean_) @ self.components_.T
