"""After nilearn#829 and orange3#4010: the same data and seed give another answer on each fit."""

from itertools import cycle

import numpy as np

SIGNS = cycle([1, -1])  # random ones would now and then agree, and its script would pass


class PCA:
    def __init__(self, n_components=2, random_state=None):
        self.n_components, self.random_state = n_components, random_state

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        k = self.n_components
        Vt = Vt * next(SIGNS)  # ignores the seed
        self.components_ = Vt[:k]
        self.explained_variance_ = s[:k] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
