"""Probabilistic PCA (Tipping and Bishop, 1999): a normal distribution with the kept variances
along the components, and one noise variance along every other direction."""

from dataclasses import dataclass
from math import log, pi

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.errors import InputError
from refpca.core.inputs import Data
from refpca.solvers.result import PCAResult


@dataclass(frozen=True, eq=False)
class Model:
    """`floor` is the part of the first standard deviation that rounding could explain."""

    fitted: PCAResult
    noise: float
    floor: float

    def covariance(self) -> Floats:
        scale = self.fitted.scale
        return self._matrix(self.fitted.variances, self._noise) * scale * scale[:, None]

    def precision(self) -> Floats:
        if self._is_singular:
            raise InputError(
                "the model has no variance in some direction, so its covariance has no inverse; "
                "keep fewer components than the data's rank"
            )
        scale, noise = self.fitted.scale, self._noise
        return self._matrix(1 / self.fitted.variances, noise and 1 / noise) / scale / scale[:, None]

    def log_densities(self, X: Data) -> Floats:
        """Of the rows X (m, d). A singular model has no density, and gives −∞."""
        fitted, V = self.fitted, self.fitted.components
        blocks = fitted._standardized(X)
        if self._is_singular:
            return np.full(sum(map(len, blocks)), -np.inf)
        distances = [np.empty(0)]
        for rows in blocks:
            scores = rows @ V.T
            squares = np.square(scores / np.sqrt(fitted.variances)).sum(axis=1)
            if self._others:  # not as ‖x‖² − ‖scores‖², which would cancel
                squares += np.square((rows - scores @ V) / np.sqrt(self.noise)).sum(axis=1)
            distances.append(squares)
        volume = np.log(fitted.variances).sum() + 2 * np.log(fitted.scale).sum()
        volume += self._others * log(self._noise or 1) + V.shape[1] * log(2 * pi)
        return np.asarray(-(np.concatenate(distances) + volume) / 2)

    def _matrix(self, along: Floats, elsewhere: float) -> Floats:
        V = self.fitted.components
        return np.asarray(V.T * (along - elsewhere) @ V + elsewhere * np.eye(V.shape[1]))

    @property
    def _others(self) -> int:
        k, d = self.fitted.components.shape
        return int(d - k)

    @property
    def _noise(self) -> float:
        return self.noise if self._others else 0.0

    @property
    def _is_singular(self) -> bool:
        variances = self.fitted.variances
        least = min(variances[-1], self.noise) if self._others else variances[-1]
        return bool(np.sqrt(least) <= self.floor * np.sqrt(variances[0]))
