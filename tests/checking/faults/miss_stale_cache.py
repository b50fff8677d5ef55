"""Beside peft#3617: what transform caches outlives the next fit."""

from functools import cached_property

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

    @cached_property
    def _projector(self):
        return np.ascontiguousarray(self.components_.T)

    def transform(self, X):
        return (X - self.mean_) @ self._projector
