"""After scanpy#393: sparse input silently skips the centering."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        packed = hasattr(X, "toarray")
        A = np.asarray(X.toarray() if packed else X, dtype=float)
        self.mean_ = np.zeros(A.shape[1]) if packed else A.mean(axis=0)
        _, s, Vt = np.linalg.svd(A - self.mean_, full_matrices=False)
        self.components_ = Vt[: self.n_components]
        self.explained_variance_ = s[: self.n_components] ** 2 / (len(A) - 1)
        return self

    def transform(self, X):
        return (
            np.asarray(X.toarray() if hasattr(X, "toarray") else X) - self.mean_
        ) @ self.components_.T
