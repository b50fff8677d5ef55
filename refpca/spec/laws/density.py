"""Laws about probabilistic PCA's Gaussian: the kept variances along the components, and the noise
variance along every other direction."""

from collections.abc import Iterator
from math import inf, log, pi

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import law, worst
from refpca.spec.laws.model import kept_variances
from refpca.spec.laws.tolerance import RESOLUTION, THRESHOLD, Level, bounds_of
from refpca.spec.laws.truth import Truth


@law("noise-variance", "noise_variance", any_subspace=True)
def noise_variance(c: Comparison) -> float | None:
    """The noise variance is the mean of the dropped variances. On wide data the zeros past the
    n-th may be counted or not."""
    if c.k is None:
        return None
    # It may be found as the total less the kept variances, and then has the total's rounding.
    bound = (c.bounds.pairs.trace() + c.leeway) / max(min(c.n, c.d) - c.k, 1)
    return min(worst(c.parts["noise_variance"] - noise, bound) for noise in _noise(c.truth, c.k))


@law("model-covariance", "model_covariance", "components", any_subspace=True)
def model_covariance(c: Comparison) -> float | None:
    """The model's covariance has the kept variances along the components, and the noise variance
    along every other direction. With all components kept, it is the sample's."""
    got, bound = c.parts["model_covariance"], _bound(c.truth, c.bounds.pairs, c.k or 0)
    return min((worst(got - covariance, bound) for covariance in _covariances(c)), default=None)


@law("precision", "precision", "components", any_subspace=True)
def precision(c: Comparison) -> float | None:
    """The precision matrix is the inverse of the model's covariance."""
    # To first order, an error E in C moves its inverse by C⁻¹ E C⁻¹.
    ratios = (
        worst(c.parts["precision"] - np.linalg.inv(covariance), bound / least**2)
        for covariance, least, bound in _invertible(c)
    )
    return min(ratios, default=None)


@law("log-likelihood", "log_likelihood", "components", any_subspace=True)
def log_likelihood(c: Comparison) -> float | None:
    """A row's log-likelihood is the logarithm of the model's Gaussian density there. The model's
    variances may divide by n or by n − 1."""
    got = c.parts["log_likelihood"]
    return min((worst(got - right, bound) for right, bound in _log_densities(c)), default=None)


@law("mean-log-likelihood", "mean_log_likelihood", "components", any_subspace=True)
def mean_log_likelihood(c: Comparison) -> float | None:
    """The score of some rows is the mean of their log-likelihoods."""
    got = c.parts["mean_log_likelihood"]
    ratios = (worst(got - right.mean(), bound.mean()) for right, bound in _log_densities(c))
    return min(ratios, default=None)


def has_density(truth: Truth, k: int, level: Level) -> bool:
    """Whether the model with k components is far enough from singular to have an inverse."""
    d = len(truth.variances)
    least = min(_noise(truth, k)) if k < d else truth.variances[-1]
    return bool(THRESHOLD * _bound(truth, bounds_of(truth, level).pairs, k) < RESOLUTION * least)


def _noise(truth: Truth, k: int) -> set[float]:
    n, d = truth.centered.shape
    return {float(truth.variances[k:].sum()) / max(count - k, 1) for count in (min(n, d), d)}


def _bound(truth: Truth, pairs: Floats, k: int) -> float:
    return float(pairs[0, 0] + pairs.trace() / max(min(truth.centered.shape) - k, 1))


def _covariances(c: Comparison) -> Iterator[Floats]:
    """The model's, for each right noise variance. An approximation is held to its own."""
    V, variances = c.parts["components"], kept_variances(c)
    noises = _noise(c.truth, len(V))
    if c.answer.captures is not None:
        noises = {float(c.parts["noise_variance"])} if "noise_variance" in c.parts else set()
    if variances is not None:
        for noise in noises:
            yield V.T * (variances - noise) @ V + noise * np.eye(c.d)


def _invertible(c: Comparison) -> Iterator[tuple[Floats, float, float]]:
    """Each covariance, its least eigenvalue, and the bound on its error."""
    bound = _bound(c.truth, c.bounds.pairs, c.k or 0)
    for covariance in _covariances(c):
        least = np.linalg.eigvalsh(covariance)[0] if np.isfinite(covariance).all() else -inf
        if THRESHOLD * bound < RESOLUTION * least:
            yield covariance, least, bound


def _log_densities(c: Comparison) -> Iterator[tuple[Floats, Floats]]:
    """Those of the new rows (m,), in the data's units, and their bounds."""
    rows, truth = c.truth.new_centered, c.truth
    lengths = np.linalg.norm(rows, axis=1)
    units = c.d * truth.exponent * log(2) + np.log(truth.scale).sum()
    for covariance, least, bound in _invertible(c):
        squares = np.sum(rows * np.linalg.solve(covariance, rows.T).T, axis=1)
        volume = np.linalg.slogdet(covariance)[1]
        # From the error in the covariance, through its inverse and determinant, and in the mean.
        moved = (bound * (lengths**2 / least + c.d) + c.bounds.data * lengths) / least
        for factor in (1, (c.n - 1) / c.n):
            right = -(squares / factor + volume + c.d * log(2 * pi * factor)) / 2 - units
            yield right, moved + c.bounds.unit * (np.abs(right) + abs(units))
