"""Laws about what a library offers beyond the textbook: loadings, whitening, and promises."""

from math import inf, sqrt

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.signs import ONE_PART_IN
from refpca.spec.laws.answer import Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import law, rms, worst
from refpca.spec.laws.tolerance import LEVELS, RESOLUTION, THRESHOLD, allowance, bounds_of


@law("loadings", "loadings", "components", any_subspace=True)
def loadings(c: Comparison) -> float | None:
    """The loadings are the components, each times its standard deviation."""
    if (variances := kept_variances(c)) is None:
        return None
    V, deviations = c.parts["components"], np.sqrt(np.maximum(variances, 0))[:, None]
    # An error b in a variance λ moves its root by at most b / √max(λ, b).
    blur = c.bounds.pairs.diagonal()[: c.k, None]
    bound = blur / np.sqrt(np.maximum(deviations**2, blur)) + c.bounds.unit * deviations
    return worst(c.parts["loadings"] - V * deviations, bound)


@law("inverse-new", "new_reconstruction", "new_scores", "components", any_subspace=True)
def inverse_new(c: Comparison) -> float:
    """The inverse takes any scores back, and not only those of the training data."""
    if len(c.parts["new_reconstruction"]) != len(c.parts["new_scores"]):
        return inf
    error = c.parts["new_reconstruction"] - c.parts["new_scores"] @ c.parts["components"]
    return worst(rms(error), c.bounds.data + c.bounds.unit * rms(c.truth.new_centered))


@law("whitening", "whitened", any_subspace=True)
def whitening(c: Comparison) -> float | None:
    """Whitened scores have unit variance. A variance too small for the method may be damped, but
    it is never divided by so that the scores blow up."""
    variances, finest = c.truth.variances[: c.k], bounds_of(c.truth, LEVELS["svd"]).pairs
    # Where no float64 method knows the variance, there is nothing to whiten by.
    known = np.flatnonzero(THRESHOLD * finest.diagonal()[: c.k] < RESOLUTION * variances)
    if not known.size:
        return None
    excess = np.sum(c.parts["whitened"][:, known] ** 2, axis=0) / (c.n - 1) - 1
    bound = (c.bounds.pairs.diagonal()[known] + c.leeway) / variances[known] + c.bounds.unit
    return worst(excess, np.where(excess > 0, np.minimum(bound, allowance(1.0)), bound))


@law("fit-transform", "fit_scores", "scores", any_subspace=True)
def fit_transform(c: Comparison) -> float:
    """`fit_transform` gives the scores that `fit` and then `transform` give."""
    return worst(rms(c.parts["fit_scores"] - c.parts["scores"]), 2 * c.bounds.data)


@law("repeatable", any_subspace=True)
def repeatable(c: Comparison) -> float | None:
    """The same data and the same seed give the same model, signs and all."""
    variances, k = c.truth.variances, c.k or 0
    if not c.parts.keys() & {"twin_components", "twin_scores"}:
        return None
    gaps = np.abs(np.subtract.outer(variances[:k], variances)) + np.where(np.eye(k, c.d), inf, 0)
    # Sums may be taken in another order, which turns a component as far as any rounding can.
    angles = (c.bounds.pairs[:k] / gaps).sum(axis=1) + c.bounds.unit
    if {"twin_components", "components"} <= c.parts.keys():
        moved = np.linalg.norm(c.parts["twin_components"] - c.parts["components"], axis=1)
        return worst(moved, np.nan_to_num(angles, nan=inf))
    if {"twin_scores", "scores"} <= c.parts.keys():
        moved = np.sqrt(np.mean((c.parts["twin_scores"] - c.parts["scores"]) ** 2, axis=0))
        return worst(moved, np.nan_to_num(angles * sqrt(variances[0]), nan=inf) + c.bounds.data)
    return None


@law("signs", "components", absolute=True, any_subspace=True)
def signs(c: Comparison) -> float | None:
    """Each component has the sign that the declared rule gives it."""
    V, rule = c.parts["components"], c.answer.signs
    if rule is None:
        return None
    if rule == "largest-score":
        # An approximation takes the sign from scores of its own, whose largest may be another.
        if c.answer.captures is not None:
            return None
        T = c.truth.centered @ V.T
        lead, bound = T.max(axis=0) + T.min(axis=0), c.bounds.data * sqrt(c.n)
    else:
        lead = {"largest": V.max(1) + V.min(1), "first": V[:, 0], "sum": V.sum(1)}[rule]
        bound = c.bounds.unit + 1 / ONE_PART_IN
    return worst(np.minimum(lead, 0), bound)


@law("captured", shows_pca=True, any_subspace=True)
def captured(c: Comparison) -> float | None:
    """An approximation captures its declared share of the variance that the best k components
    hold, and claims no more for its first components than the best ones have."""
    share, parts = c.answer.captures, c.parts
    if share is None or c.k is None or not parts.keys() & {"components", "scores"}:
        return None
    best, bounds = c.truth.variances[: c.k], c.bounds.pairs.diagonal()[: c.k]
    claims = _claims(c)
    if "components" in parts:
        held = c.truth.centered @ parts["components"].T
    else:
        # The scores' span holds the variance, and their lengths only claim it.
        held = np.linalg.qr(np.nan_to_num(parts["scores"]))[0].T @ c.truth.centered
        claims.append(np.sum(parts["scores"] ** 2, axis=0) / (c.n - 1))
    totals = np.array([np.sum(held**2) / (c.n - 1), *(claim.sum() for claim in claims)])
    leeway = c.leeway + bounds.sum()
    # A later component may truly hold what an earlier one missed: Ky Fan bounds only their sums.
    excess = np.array([np.zeros(c.k), *(claim - best for claim in claims)])
    return max(
        worst(np.maximum(best.sum() - totals, 0), leeway),
        worst(np.maximum(excess, 0), leeway + c.bounds.pairs.trace()),
        worst(np.maximum(excess.cumsum(axis=1), 0), c.bounds.pairs.trace()),
    )


@law("consistent", any_subspace=True)
def consistent(c: Comparison) -> float | None:
    """An approximation's variances, singular values and ratios tell of the same spectrum."""
    claims = _claims(c)
    if c.answer.captures is None or len(claims) < 2:
        return None
    return worst(np.array(claims[1:]) - claims[0], c.bounds.pairs.trace())


def kept_variances(c: Comparison) -> Floats | None:
    """The k variances that other outputs must fit: the true ones, or an approximation's own."""
    if c.answer.captures is None:
        return c.truth.variances[: c.k]
    return next(iter(_claims(c)), None)


def _claims(c: Comparison) -> list[Floats]:
    """The kept variances that its variances, singular values and ratios each imply."""
    spectra: tuple[Role, ...] = ("variances", "singular_values")
    claims = [c.parts[role][: c.k] for role in spectra if role in c.parts]
    if "ratios" in c.parts and c.truth.variances.any():
        claims.append(c.parts["ratios"][: c.k] * c.truth.variances.sum())
    return claims
