"""After scikit-learn#15144: fit_transform gives U * s of the sketch, and transform does not."""

import numpy as np


class PCA:
    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        self.fit_transform(X)
        return self

    def fit_transform(self, X):
        k = self.n_components
        self.mean_ = np.mean(X, axis=0, dtype=float)
        Z = X - self.mean_
        Q = np.random.default_rng(0).normal(size=(Z.shape[1], k + 10))
        for _ in range(3):
            Q = np.linalg.qr(Z.T @ np.linalg.qr(Z @ Q)[0])[0]
        Q = np.linalg.qr(Z @ Q)[0]
        U, s, Vt = np.linalg.svd(Q.T @ Z, full_matrices=False)
        self.components_ = Vt[:k]
        return Q @ U[:, :k] * s[:k]

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T
