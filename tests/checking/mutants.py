"""A sound estimator, and variants with the kinds of fault that real libraries have had."""

from itertools import cycle

import numpy as np


class Sound:
    def __init__(self, n_components=None, whiten=False, random_state=0):
        self.n_components, self.whiten = n_components, whiten
        self._rows = None

    def fit(self, X):
        self._rows = None
        return self.partial_fit(X)

    def partial_fit(self, X):
        X = self._read(X)
        X = self._rows = X if self._rows is None else np.vstack([self._rows, X])
        self.mean_ = X.mean(axis=0)
        variances, V = self._decompose(X)
        ratios = variances / (variances.sum() or 1)
        k = self.n_components_ = self._count(ratios)
        V = V * np.sign(V[np.arange(len(V)), np.abs(V).argmax(axis=1)])[:, None]
        self.components_, self.explained_variance_ = V[:k], variances[:k]
        self.explained_variance_ratio_ = ratios[:k]
        self.noise_variance_ = self._noise(variances[k:])
        return self

    def transform(self, X):
        return (self._read(X) - self.mean_) @ self.components_.T / self._spread()

    def fit_transform(self, X):
        return self.fit(X).transform(X)

    def inverse_transform(self, T):
        return T * self._spread() @ self.components_ + self.mean_

    def get_covariance(self):
        V, noise = self.components_, self.noise_variance_
        return V.T * (self.explained_variance_ - noise) @ V + noise * np.eye(V.shape[1])

    @property
    def loadings_(self):
        return self.components_.T * np.sqrt(self.explained_variance_)

    def get_precision(self):
        return np.linalg.inv(self.get_covariance())

    def score_samples(self, X):
        Z, P = self._read(X) - self.mean_, self.get_precision()
        return (np.linalg.slogdet(P / (2 * np.pi))[1] - np.sum(Z @ P * Z, axis=1)) / 2

    def score(self, X):
        return self.score_samples(X).mean()

    def _read(self, X):
        return np.asarray_chkfinite(X.toarray() if hasattr(X, "toarray") else X, dtype=float)

    def _decompose(self, X):
        _, s, V = np.linalg.svd(X - self.mean_, full_matrices=False)
        return s**2 / (len(X) - 1), V

    def _count(self, ratios):
        if self.n_components == "mle":
            return int(np.count_nonzero(ratios > 1e-20))
        if 0 < (k := self.n_components or len(ratios)) < 1:
            return int(np.searchsorted(np.cumsum(ratios)[:-1], k)) + 1
        return min(k, len(ratios))

    def _noise(self, dropped):
        return dropped.mean() if len(dropped) else 0.0

    def _spread(self):
        return np.maximum(np.sqrt(self.explained_variance_), 1e-300) if self.whiten else 1


class DividesByN(Sound):
    def _decompose(self, X):
        variances, V = super()._decompose(X)
        return variances * (len(X) - 1) / len(X), V


class DividesByNWhenTall(DividesByN):
    def _decompose(self, X):
        return (DividesByN if len(X) >= 10 * X.shape[1] else Sound)._decompose(self, X)


class SumsTheNoise(Sound):
    def _noise(self, dropped):
        return dropped.sum()


class AveragesNoNoise(Sound):
    def _noise(self, dropped):
        return dropped.mean()


class ClaimsWhatWasAsked(Sound):
    def _count(self, ratios):
        return self.n_components if isinstance(self.n_components, int) else super()._count(ratios)


class BatchesDivideByN(Sound):
    def partial_fit(self, X):
        later = self._rows is not None
        super().partial_fit(X)
        self.explained_variance_ *= 1 - later / len(self._rows)
        return self


class RefusesWideBatches(Sound):
    def partial_fit(self, X):
        if self._rows is not None and 1 < len(X) < X.shape[1]:
            raise ValueError("a batch needs as many rows as features")
        return super().partial_fit(X)


class RefusesOneRow(Sound):
    def partial_fit(self, X):
        if X.shape[0] == 1:
            raise ValueError("a batch needs two rows")
        return super().partial_fit(X)


class FitTransformDiffers(Sound):
    def fit_transform(self, X):
        return super().fit_transform(X) * (1 + 1e-6)


class DecomposesUncentered(Sound):
    def _decompose(self, X):
        return super()._decompose(X + self.mean_)


class LosesAFramesRatios(Sound):
    def fit(self, X):
        super().fit(X)
        self.explained_variance_ratio_ *= np.nan if hasattr(X, "columns") else 1
        return self


class SkipsCenteringWhenSparse(Sound):
    def transform(self, X):
        return X @ self.components_.T if hasattr(X, "toarray") else super().transform(X)


class Remembers(Sound):
    def fit(self, X):
        return self.partial_fit(X)


class ZeroesNaN(Sound):
    def _read(self, X):
        return np.nan_to_num(np.asarray(X, dtype=float))


class AssumesCOrder(Sound):
    def _read(self, X):
        return super()._read(X).ravel(order="K").reshape(X.shape)


class WritesAndRestores(Sound):
    def fit(self, X):
        X[0] = X[0]
        return super().fit(X)


class KeepsOneTooFew(Sound):
    def _count(self, ratios):
        return max(super()._count(ratios) - isinstance(self.n_components, float), 1)


class EstimatesOneTooFew(Sound):
    def _count(self, ratios):
        return super()._count(ratios) - (self.n_components == "mle")


class WhitensByN(Sound):
    def _spread(self):
        return super()._spread() * np.sqrt(1 - self.whiten / len(self._rows))


class WhitensTheCovariance(Sound):
    def get_covariance(self):
        return super().get_covariance() * (self.explained_variance_[0] if self.whiten else 1)


class FlipsSigns(Sound):
    def fit(self, X):
        self.components_ = -super().fit(X).components_
        return self


class WrongForOneComponent(Sound):
    def _decompose(self, X):
        variances, V = super()._decompose(X)
        return variances, V[::-1] if self.n_components == 1 and X.shape[1] == 5 else V


class GivesComplexVariances(Sound):
    def _decompose(self, X):
        variances, V = super()._decompose(X)
        return variances + 0j, V


class SinglePrecision(Sound):
    def _decompose(self, X):
        variances, V = super()._decompose(X)
        return variances * (1 + 1e-7), V


class TakesTheSecondBest(Sound):
    """An approximation, and a poor one."""

    def _decompose(self, X):
        variances, V = super()._decompose(X)
        later = (self.n_components or len(V)) + 1 < len(V)
        return np.roll(variances, -later), np.roll(V, -later, axis=0)


class ForgetsItsMeanWhenSaved(Sound):
    def __getstate__(self):
        return vars(self) | {"mean_": self.mean_ * 0}


class DropsOneByDefault(Sound):
    def _count(self, ratios):
        return max(super()._count(ratios) - (self.n_components is None), 1)


class ZeroesOneRow(Sound):
    def transform(self, X):
        return super().transform(X) * (X.shape[0] > 1)


class IgnoresItsSeed(Sound):
    signs = cycle([1, -1])  # random ones would now and then agree, and its script would pass

    def fit(self, X):
        super().fit(X)
        self.components_ = self.components_ * next(self.signs)
        return self


class TruncatesItsMeanInInt32(Sound):
    def fit(self, X):
        super().fit(X)
        self.mean_ = np.trunc(self.mean_) if getattr(X, "dtype", 0) == np.int32 else self.mean_
        return self


class LoadsByVariance(Sound):
    @property
    def loadings_(self):
        return self.components_.T * self.explained_variance_


class DoesNotInvert(Sound):
    def get_precision(self):
        return self.get_covariance()


class LeavesOutTwoPi(Sound):
    def score_samples(self, X):
        return super().score_samples(X) + len(self.mean_) * np.log(2 * np.pi) / 2


class SumsItsScore(Sound):
    def score(self, X):
        return self.score_samples(X).sum()


class InvertsItsTrainingScores(Sound):
    def inverse_transform(self, T):
        return super().inverse_transform(self.transform(self._rows))


# These need two things at once, so that only the state machine finds them.


class UnwhitensInPlace(Sound):
    def inverse_transform(self, T):
        T *= self._spread()
        return T @ self.components_ + self.mean_


class FitTransformDoesNotWhiten(Sound):
    def fit_transform(self, X):
        return super().fit_transform(X) * self._spread()


class ForgetsWhiteningWhenSaved(Sound):
    def __getstate__(self):
        return vars(self) | {"whiten": False}


class ForgetsItsRowsWhenSaved(Sound):
    def __getstate__(self):
        return vars(self) | {"_rows": None}


class CachesBetweenBatches(Sound):
    def fit(self, X):
        vars(self).pop("_axes", None)
        return super().fit(X)

    def transform(self, X):
        axes = vars(self).setdefault("_axes", self.components_.T)
        return (self._read(X) - self.mean_) @ axes / self._spread()
