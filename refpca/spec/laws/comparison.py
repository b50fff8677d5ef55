"""An answer beside the truth, in the same units, ready for the laws."""

from functools import lru_cache
from math import sqrt

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.answer import SPECTRA, Answer, Role
from refpca.spec.laws.tolerance import RESOLUTION, THRESHOLD, Bounds, Level, allowance, bounds_of
from refpca.spec.laws.truth import Truth

# The power of the data's unit that each part carries.
_DEGREES: dict[Role, int] = {
    "variances": 2,
    "singular_values": 2,
    "noise_variance": 2,
    "covariance": 2,
    "model_covariance": 2,
    "precision": -2,
    "loadings": 1,
    "twin_scores": 1,
    "fit_scores": 1,
    "scores": 1,
    "new_scores": 1,
    "centered": 1,
}
_IN_DATA_UNITS: tuple[Role, ...] = ("mean", "reconstruction", "new_reconstruction")


class Comparison:
    """`parts` holds the answer's parts that have the right shape, in the truth's units, and with
    the true mean taken off the mean and the reconstructions. The others are `misshapen`."""

    def __init__(self, answer: Answer, truth: Truth, level: Level) -> None:
        self.answer, self.truth, self.bounds = answer, truth, bounds_of(truth, level)
        self.n, self.d = truth.centered.shape
        width = answer.width
        self.k = answer.asked if width is None and isinstance(answer.asked, int) else width
        self.parts: dict[Role, Floats] = {}
        self.misshapen: list[Role] = []
        self._slack: dict[Role, float] = {}
        for role, part in answer.parts.items():
            if not self._well_shaped(role, part):
                self.misshapen.append(role)
                continue
            step = allowance(answer.rounding.get(role, 0.0))
            if role in _IN_DATA_UNITS:
                self.parts[role] = truth.displacement(part)
                self._slack[role] = step and np.ldexp(step / truth.scale.min(), -truth.exponent)
            else:
                shift = -_DEGREES.get(role, 0) * truth.exponent
                self.parts[role] = np.ldexp(part, shift)
                self._slack[role] = step and np.ldexp(step, shift)

    def slack(self, role: Role) -> float:
        """What the subject's rounding to decimals adds to the bound for one entry of a part."""
        return self._slack.get(role, 0.0)

    def row_slack(self, role: Role) -> float:
        """The same, for the length of one row."""
        return self.slack(role) * sqrt(self.parts[role].shape[-1])

    @property
    def leeway(self) -> float:
        """The variance that an approximation may miss, as a term of a bound."""
        share = self.answer.captures
        return allowance((1 - share) * self.truth.variances[: self.k].sum()) if share else 0.0

    def resolved_variances(self) -> tuple[int, ...]:
        resolved = _resolved_variances(self.truth, self.bounds, self.slack("variances"))
        return resolved[: len(self.parts["variances"])]

    def resolved_directions(self, role: Role) -> tuple[int, ...]:
        """The kept components whose direction this part pins down."""
        return _resolved_directions(self.truth, self.bounds, role, self.row_slack(role), self.k)

    def _well_shaped(self, role: Role, part: Floats) -> bool:
        n, d, k = self.n, self.d, self.k
        if role == "new_reconstruction" and {"components", "new_scores"} <= set(self.answer.parts):
            return part.ndim == 2 and part.shape[1] == d  # its own law counts the rows
        if role in SPECTRA:
            return part.ndim == 1 and max(k or 0, 1) <= len(part) <= max(n, d)
        shapes = shapes_of(n, d, k, len(self.truth.new_centered))
        return part.shape == shapes[role] and part.size > 0 and (k is None or 0 <= k <= d)


# These two depend on no answer's numbers, so a class works them out once.
@lru_cache(maxsize=2048)
def _resolved_variances(truth: Truth, bounds: Bounds, slack: float) -> tuple[int, ...]:
    failing = THRESHOLD * (bounds.pairs.diagonal() + slack)
    return tuple(np.flatnonzero(failing < RESOLUTION * truth.variances).tolist())


@lru_cache(maxsize=2048)
def _resolved_directions(
    truth: Truth, bounds: Bounds, role: Role, slack: float, k: int | None
) -> tuple[int, ...]:
    variances = truth.variances
    gaps = np.abs(np.subtract.outer(variances, variances))
    np.fill_diagonal(gaps, np.inf)
    pairs = bounds.pairs if role == "components" else bounds.pairs[0, 0]
    blur = slack / (1.0 if role == "components" else np.sqrt(variances))
    angles = THRESHOLD * ((pairs / gaps).max(axis=1) + blur)
    return tuple(np.flatnonzero(angles[:k] < RESOLUTION).tolist())


def shapes_of(n: int, d: int, k: int | None, m: int) -> dict[Role, tuple[int | None, ...]]:
    """Of every part but the spectra, with m new rows."""
    return {
        "components": (k, d),
        "scores": (n, k),
        "fit_scores": (n, k),
        "whitened": (n, k),
        "new_scores": (m, k),
        "reconstruction": (n, d),
        "centered": (n, d),
        "covariance": (d, d),
        "model_covariance": (d, d),
        "precision": (d, d),
        "loadings": (k, d),
        "twin_components": (k, d),
        "twin_scores": (n, k),
        "new_reconstruction": (m, d),
        "log_likelihood": (m,),
        "mean_log_likelihood": (),
        "noise_variance": (),
        "mean": (d,),
        "retained": (),
        "count": (),
    }
