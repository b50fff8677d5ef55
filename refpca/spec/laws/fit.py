"""Laws about what is fitted: the mean, the covariance, the components and their variances."""

from functools import lru_cache

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.answer import Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import law, rms, worst

_identity = lru_cache(maxsize=16)(np.eye)


@law("mean", "mean", any_subspace=True)
def mean(c: Comparison) -> float:
    """The mean is each column's mean."""
    return worst(rms(c.parts["mean"][None]), c.bounds.data + c.row_slack("mean"))


@law("centered", "centered")
def centered(c: Comparison) -> float:
    """The centered data is the data minus each column's mean."""
    error = rms(c.parts["centered"] - c.truth.centered)
    return worst(error, c.bounds.data + c.row_slack("centered"))


@law("covariance", "covariance")
def covariance(c: Comparison) -> float:
    """The covariance matrix is XcᵀXc / (n − 1), with Xc the centered data."""
    error = c.parts["covariance"] - c.truth.centered.T @ c.truth.centered / (c.n - 1)
    return worst(error, c.bounds.pairs[0, 0] + c.slack("covariance"))


@law("orthonormal", "components", absolute=True, any_subspace=True)
def orthonormal(c: Comparison) -> float:
    """The components have length 1 and are at right angles to each other."""
    V = c.parts["components"]
    return worst(V @ V.T - _identity(len(V)), c.bounds.unit + 2 * c.row_slack("components"))


@law("directions", "components", shows_pca=True)
def directions(c: Comparison) -> float:
    """Component i points along the direction of the i-th largest variance. Either sign is
    right, and so is any rotation among equal variances."""
    V, Q, variances = c.parts["components"], c.truth.components, c.truth.variances
    overlaps = V @ Q.T
    if len(Q) < c.d:  # wide data: all the directions beyond Q have no variance
        beyond = np.linalg.norm(V - overlaps @ Q, axis=1)
        overlaps = np.column_stack([overlaps, beyond])
    k, m = overlaps.shape
    gaps = np.abs(np.subtract.outer(variances[:k], variances[:m]))
    return worst(overlaps * gaps, c.bounds.pairs[:k, :m] + gaps * c.row_slack("components"))


@law("variances", "variances")
def variances(c: Comparison) -> float:
    """The variances are the covariance matrix's eigenvalues, σ² / (n − 1), largest first."""
    return _spectrum(c, "variances")


@law("singular-values", "singular_values")
def singular_values(c: Comparison) -> float:
    """The singular values are those of the centered data, largest first."""
    return _spectrum(c, "singular_values")


@law("ratios", "ratios")
def ratios(c: Comparison) -> float | None:
    """Each ratio is a variance over the sum of all the variances, kept or not."""
    if not c.truth.variances.any():
        return None
    got, bounds = c.parts["ratios"], _ratio_bounds(c)
    bound = _leading(bounds, len(got), bounds[-1]) + c.slack("ratios")
    return worst(got - _leading(c.truth.ratios, len(got), 0.0), bound)


@law("retained", "retained")
def retained(c: Comparison) -> float | None:
    """The share of the variance retained is the sum of the kept components' ratios."""
    if c.k is None or not c.truth.variances.any():
        return None
    error = c.parts["retained"] - c.truth.ratios[: c.k].sum()
    return worst(error, _ratio_bounds(c)[: c.k].sum() + c.slack("retained"))


def _spectrum(c: Comparison, role: Role) -> float:
    got = c.parts[role]
    bound = _leading(c.bounds.pairs.diagonal(), len(got), c.bounds.pairs[-1, -1])
    return worst(got - _leading(c.truth.variances, len(got), 0.0), bound + c.slack(role))


def _ratio_bounds(c: Comparison) -> Floats:
    own = c.bounds.pairs.diagonal()
    bounds: Floats = (own + c.truth.ratios * own.sum()) / c.truth.variances.sum()
    return bounds


def _leading(values: Floats, count: int, filler: float) -> Floats:
    """The first `count` values. A Gram matrix has n eigenvalues, which can be more than d."""
    missing = count - len(values)
    return np.append(values, [filler] * missing) if missing > 0 else values[:count]
