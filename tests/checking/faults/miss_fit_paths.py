"""After cuML#2368: only fit_transform applies the sign rule, so fit gives another model."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        self.mean_ = np.mean(X, axis=0, dtype=float)
        self.components_ = np.linalg.svd(X - self.mean_, full_matrices=False)[2][
            : self.n_components
        ]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def fit_transform(self, X):
        T = self.fit(X).transform(X)
        flips = np.where(T.max(axis=0) + T.min(axis=0) < 0, -1.0, 1.0)
        self.components_ = self.components_ * flips[:, None]
        return T * flips
