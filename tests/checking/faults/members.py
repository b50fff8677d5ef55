"""Two right fits, with further public members that are all right, or all wrong."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from tests.checking.faults.reported import Plain


class Right(Plain):
    def _finish(self, X):
        w, k = self._variances, len(self.components_)
        self._shares = shares = w / (w.sum() or 1)
        self.percent, self.sdev = 100 * shares[:k], np.sqrt(w)
        self.cumulative, self.rounded_share = np.cumsum(shares), shares.round(3)
        self.retained, self.total_variance, self.dropped = shares[:k].sum(), w.sum(), w[k:]
        self.summary = np.array([np.sqrt(w), shares, np.cumsum(shares)])[:, :k]
        self.details = {"ascending": w[::-1]}
        # None of these is a result.
        self.seconds, self.iterations = time.perf_counter(), int(abs(X[0, 0])) + 7
        self.weights, self.min_variance, self._private = np.ones(len(X)) / len(X), 1e-9, w**3

    def reconstruct(self, T):
        return T @ self.components_ + self.mean_

    def mse(self, X):
        return np.mean((X - self.reconstruct(self.transform(X))) ** 2)

    def save_variances(self):
        os._exit(1)

    def report(self):
        return Path("never-made").touch()

    def tidy_variances(self):
        return Path("precious").unlink()


class Wrong(Plain):
    def _finish(self, X):
        w, k = self._variances, len(self.components_)
        shares = w / (w.sum() or 1)
        self.over_kept = w[:k] / (w[:k].sum() or 1)
        self.eigenvalues, self.variance = np.sqrt(w * (len(X) - 1)), shares
        self.retained, self.kept_share = shares[: k - 1].sum(), 1.0
        self.smallest, self.never_filled_ratios = w[-k:], np.zeros(k)
        self.inner = SimpleNamespace(table={"spread": w**2})

    def pctvar(self):
        return self._variances**2

    def project(self, X):
        return (X - X.mean(axis=0)) @ self.components_.T

    def reconstruct(self, T):
        return T @ self.components_

    @property
    def lambdas(self):
        return self._misspelt
