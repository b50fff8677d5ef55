"""A fitted model loses its mean on the way through pickle, as in joblib or a saved Pipeline."""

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

    def __getstate__(self):
        return {**self.__dict__, "mean_": 0.0}
