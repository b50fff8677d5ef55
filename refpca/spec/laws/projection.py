"""Laws about scores and reconstructions. With components in the answer, they use those."""

from math import sqrt

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.answer import Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import law, rms, worst


@law("scores", "scores", "components", any_subspace=True)
def scores(c: Comparison) -> float:
    """The scores are the centered data times the components."""
    return _projection(c, "scores", c.truth.centered, c.bounds.data)


@law("new-rows", "new_scores", any_subspace=True)
def new_rows(c: Comparison) -> float | None:
    """New rows are centered on the training data's mean, and projected on its components."""
    rows = c.truth.new_centered
    bound = c.bounds.data + c.bounds.unit * rms(rows)
    if "components" in c.parts:
        return _projection(c, "new_scores", rows, bound)
    kept = c.truth.variances[: c.k]
    if "scores" not in c.parts or c.answer.captures is not None or not kept.all():
        return None
    # vᵢ = Xcᵀtᵢ / ((n − 1)λᵢ), which magnifies the scores' error by up to s₁/λᵢ.
    implied = c.truth.centered.T @ c.parts["scores"] / ((c.n - 1) * kept)
    inherited = (c.bounds.data + c.row_slack("scores")) * sqrt(kept[0]) / kept[-1] * rms(rows)
    error = rms(c.parts["new_scores"] - rows @ implied)
    return worst(error, bound + inherited + c.row_slack("new_scores"))


@law("score-directions", "scores", unless="components", shows_pca=True)
def score_directions(c: Comparison) -> float:
    """Column i of the scores lies along the i-th eigenvector of XcXcᵀ."""
    T, Xc, variances = c.parts["scores"], c.truth.centered, c.truth.variances
    residual = Xc @ (Xc.T @ T) / (c.n - 1) - T * variances[: c.k]
    bound = sqrt(variances[0]) * c.bounds.pairs[0, 0] + variances[0] * c.slack("scores")
    return worst(np.sqrt(np.mean(residual**2, axis=0)), bound)


@law("score-variances", "scores", unless="components")
def score_variances(c: Comparison) -> float:
    """The scores are uncorrelated, and column i has the i-th largest variance."""
    T, variances = c.parts["scores"], c.truth.variances
    error = T.T @ T / (c.n - 1) - np.diag(variances[: c.k])
    return worst(error, c.bounds.pairs[0, 0] + 3 * sqrt(variances[0]) * c.slack("scores"))


@law("inverse", "reconstruction", "components", any_subspace=True)
def inverse(c: Comparison) -> float:
    """The reconstruction is the scores times the components, plus the mean. For standardized
    data, each feature is multiplied by its scale before the mean is added."""
    V = c.parts["components"]
    T = c.parts["scores"] if "scores" in c.parts else c.truth.centered @ V.T
    rounding = 2 * rms(c.truth.centered) * c.row_slack("components") * sqrt(len(V))
    rounding += c.row_slack("reconstruction") + c.slack("scores") * sqrt(len(V))
    return worst(rms(c.parts["reconstruction"] - T @ V), c.bounds.data + rounding)


@law("reconstruction-error", "reconstruction")
def reconstruction_error(c: Comparison) -> float:
    """‖X − X̂‖² / (n − 1) is the sum of the discarded variances."""
    error = rms(c.truth.centered - c.parts["reconstruction"]) * sqrt(c.n / (c.n - 1))

    def ratio(k: int) -> float:
        lost, blur = c.truth.variances[k:].sum(), c.bounds.pairs.diagonal()[k:].sum()
        bound = c.bounds.data + (blur and blur / (sqrt(lost + blur) + sqrt(lost)))
        return worst(error - sqrt(lost), bound + _reconstruction_slack(c))

    # Where nothing shows k, it must hold for some k: the other laws pass any eigenvectors.
    return min(map(ratio, range(c.d + 1))) if c.k is None else ratio(c.k)


@law("reconstruction-rank", "reconstruction", unless="components", any_subspace=True)
def reconstruction_rank(c: Comparison) -> float | None:
    """The reconstruction, less the mean, has rank k."""
    R = c.parts["reconstruction"]
    if c.k is None or not np.isfinite(R).all():
        return None
    beyond = np.linalg.norm(np.linalg.svd(R, compute_uv=False)[c.k :]) / sqrt(c.n)
    return worst(float(beyond), c.bounds.data + _reconstruction_slack(c))


@law("reconstruction-residual", "reconstruction", unless="components", shows_pca=True)
def reconstruction_residual(c: Comparison) -> float:
    """What the reconstruction leaves out is uncorrelated with what it keeps."""
    # The error law is of second order in a component's angle; this one is of first order.
    R = c.parts["reconstruction"]
    error = R.T @ (c.truth.centered - R) / (c.n - 1)
    spread = sqrt(c.truth.variances[0])
    return worst(error, c.bounds.pairs[0, 0] + 2 * spread * _reconstruction_slack(c))


def _projection(c: Comparison, role: Role, rows: Floats, bound: float) -> float:
    V = c.parts["components"]
    rounding = c.row_slack(role) + rms(rows) * c.row_slack("components") * sqrt(len(V))
    return worst(rms(c.parts[role] - rows @ V.T), bound + rounding)


def _reconstruction_slack(c: Comparison) -> float:
    inherited = c.slack("scores") + 2 * rms(c.truth.centered) * c.slack("components") * sqrt(c.d)
    return 2 * c.row_slack("reconstruction") + inherited * sqrt(c.k or c.d)
