"""After scikit-learn#14851 and #17693: a product of two row counts overflows 32 bits."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        self.__dict__.pop("_rows", None)
        return self.partial_fit(X)

    def partial_fit(self, X):
        X = np.asarray(X, dtype=float)
        new, centre = np.int32(len(X)), X.mean(axis=0)
        stack = X - centre
        if hasattr(self, "_rows"):
            both = self._rows + new
            link = np.sqrt(self._rows * new / both) * (self.mean_ - centre)
            stack = np.vstack([self._kept, stack, link])
            centre, new = self.mean_ + (centre - self.mean_) * (new / both), both
        _, s, Vt = np.linalg.svd(stack, full_matrices=False)
        self._rows, self.mean_, self._kept = new, centre, s[:, None] * Vt
        self.components_ = Vt[: self.n_components]
        self.explained_variance_ = s[: self.n_components] ** 2 / (new - 1)
        return self
