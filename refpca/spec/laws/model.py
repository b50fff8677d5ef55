"""Laws about what a library offers beyond the textbook: a noise model, whitening, and promises."""

from math import sqrt

import numpy as np

from refpca.core.signs import ONE_PART_IN
from refpca.spec.laws.answer import Role
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import law, rms, worst
from refpca.spec.laws.tolerance import LEVELS, RESOLUTION, THRESHOLD, allowance, bounds_of


@law("noise-variance", "noise_variance")
def noise_variance(c: Comparison) -> float | None:
    """The noise variance is the mean of the dropped variances. On wide data the zeros past the
    n-th may be counted or not."""
    if c.k is None:
        return None
    # It may be found as the total less the kept variances, and then has the total's rounding.
    bound = c.bounds.pairs.trace() / max(min(c.n, c.d) - c.k, 1)
    return min(worst(c.parts["noise_variance"] - noise, bound) for noise in _noise_variances(c))


@law("model-covariance", "model_covariance", "components")
def model_covariance(c: Comparison) -> float:
    """The model's covariance has the kept variances along the components, and the noise variance
    along every other direction. With all components kept, it is the sample's."""
    V, variances = c.parts["components"], c.truth.variances
    bound = c.bounds.pairs[0, 0] + c.bounds.pairs.trace() / max(min(c.n, c.d) - len(V), 1)
    return min(
        worst(c.parts["model_covariance"] - kept - noise * np.eye(c.d), bound)
        for noise in _noise_variances(c)
        for kept in [V.T * (variances[: len(V)] - noise) @ V]
    )


@law("whitening", "whitened")
def whitening(c: Comparison) -> float | None:
    """Whitened scores have unit variance. A variance too small for the method may be damped, but
    it is never divided by so that the scores blow up."""
    variances, finest = c.truth.variances[: c.k], bounds_of(c.truth, LEVELS["svd"]).pairs
    # Where no float64 method knows the variance, there is nothing to whiten by.
    known = np.flatnonzero(THRESHOLD * finest.diagonal()[: c.k] < RESOLUTION * variances)
    if not known.size:
        return None
    excess = np.sum(c.parts["whitened"][:, known] ** 2, axis=0) / (c.n - 1) - 1
    bound = c.bounds.pairs.diagonal()[known] / variances[known] + c.bounds.unit
    return worst(excess, np.where(excess > 0, np.minimum(bound, allowance(1.0)), bound))


@law("fit-transform", "fit_scores", "scores")
def fit_transform(c: Comparison) -> float:
    """`fit_transform` gives the scores that `fit` and then `transform` give."""
    return worst(rms(c.parts["fit_scores"] - c.parts["scores"]), 2 * c.bounds.data)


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
    spectra: tuple[Role, ...] = ("variances", "singular_values")
    claims = [parts[role][: c.k] for role in spectra if role in parts]
    if "ratios" in parts and best.any():
        claims.append(parts["ratios"][: c.k] * c.truth.variances.sum())
    if "components" in parts:
        held = c.truth.centered @ parts["components"].T
    else:
        # The scores' span holds the variance, and their lengths only claim it.
        held = np.linalg.qr(np.nan_to_num(parts["scores"]))[0].T @ c.truth.centered
        claims.append(np.sum(parts["scores"] ** 2, axis=0) / (c.n - 1))
    totals = np.array([np.sum(held**2) / (c.n - 1), *(claim.sum() for claim in claims)])
    leeway = allowance((1 - share) * best.sum()) + bounds.sum()
    # A later component may truly hold what an earlier one missed: Ky Fan bounds only their sums.
    excess = np.array([np.zeros(c.k), *(claim - best for claim in claims)])
    return max(
        worst(np.maximum(best.sum() - totals, 0), leeway),
        worst(np.maximum(excess, 0), leeway + c.bounds.pairs.trace()),
        worst(np.maximum(excess.cumsum(axis=1), 0), c.bounds.pairs.trace()),
    )


def _noise_variances(c: Comparison) -> list[float]:
    k = c.k or 0
    dropped = float(c.truth.variances[k:].sum())
    return [dropped / max(count - k, 1) for count in (min(c.n, c.d), c.d)]
