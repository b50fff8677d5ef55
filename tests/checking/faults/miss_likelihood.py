"""After scikit-learn#12489, #8544 and #13898: the precision matrix and log-likelihood are wrong."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        X = np.asarray(X, dtype=float)
        self.mean_ = X.mean(axis=0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        k = self.n_components
        self.components_ = Vt[:k]
        self.explained_variance_ = s[:k] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def get_precision(self):
        return self.components_.T * self.explained_variance_ @ self.components_  # not inverted

    def score_samples(self, X):
        return np.zeros(len(X))
