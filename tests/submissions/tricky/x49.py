import numpy as np


class PCA:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X):
        self.n_components = min(self.n_components, X.shape[1])
        self.mean_ = X.mean(axis=0)
        Vt = np.linalg.svd(X - self.mean_, full_matrices=False)[2]
        self.components_ = Vt[: self.n_components]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
