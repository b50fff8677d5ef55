"""A correct estimator with its own attribute names and no transform."""

import numpy as np


class Model:
    def __init__(self, k=2):
        self.k = k

    def fit(self, data):
        dev = data - np.mean(data, axis=0, dtype=float)
        _, sv, rows = np.linalg.svd(dev, full_matrices=False)
        self.basis, self.sigma = rows[: self.k], sv[: self.k]
        return self
