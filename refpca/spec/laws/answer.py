"""A subject's outputs on one case, in refpca's terms."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from refpca.core.arrays import Floats

CourseRole: TypeAlias = Literal[
    "components", "variances", "ratios", "retained", "scores", "new_scores", "reconstruction",
    "mean", "centered", "covariance", "count",
]  # fmt: skip
#: What any PCA may give, and then what only a library is asked for.
Role: TypeAlias = Literal[
    CourseRole, "singular_values", "noise_variance", "model_covariance", "fit_scores", "whitened",
    "loadings", "precision", "log_likelihood", "mean_log_likelihood", "new_reconstruction",
    "twin_components", "twin_scores",
]  # fmt: skip
#: What is positive in a component: its largest entry, its first, their sum, or its largest score.
SignRule: TypeAlias = Literal["largest", "first", "sum", "largest-score"]
SPECTRA: tuple[Role, ...] = ("variances", "ratios", "singular_values")


@dataclass(frozen=True)
class Share:
    """A request for k by variance: the fewest that reach it, or all that `each` exceed it."""

    fraction: float
    each: bool = False


@dataclass(frozen=True, eq=False)
class Answer:
    """Samples are in rows and every variance divides by n − 1. Any part may be missing.

    Attributes:
        parts: components (k, d); variances and ratios (k or more,); retained, the sum of k
            ratios; scores (n, k); new_scores (m, k); reconstruction (n, d), in the data's
            units; mean (d,); centered (n, d); covariance (d, d); and count, which is k.
            From a library also: singular_values, as the variances that they stand for;
            noise_variance; model_covariance (d, d); fit_scores and whitened (n, k); loadings
            (k, d); precision (d, d); the new rows' log_likelihood (m,), mean_log_likelihood and
            new_reconstruction (m, d); twin_components and twin_scores, from a second model.
        asked: How k was requested, or None when the subject chooses.
        rounding: The step, such as 1e-4, to which the subject rounds a part.
        input_changed: Whether the call wrote into its input, where that is known.
        resorted: Its spectrum was a working value, out of order, and has been sorted.
        real: Whether every output had a real type, where that is required.
        signs: The sign rule that the subject declares.
        captures: For an approximation, the share of the best k components' variance that it
            promises.
    """

    parts: dict[Role, Floats]
    asked: int | Share | None = None
    rounding: dict[Role, float] = field(default_factory=dict)
    input_changed: bool | None = None
    resorted: bool = False
    real: bool | None = None
    signs: SignRule | None = None
    captures: float | None = None

    @property
    def width(self) -> int | None:
        """How many components it kept, where an output shows that."""
        for role, axis in (("scores", 1), ("components", 0), ("whitened", 1)):
            part = self.parts.get(role)  # type: ignore[call-overload]
            if part is not None and part.ndim == 2:
                return int(part.shape[axis])
        count = self.parts.get("count")
        if count is not None and count.size == 1 and float(count.item()).is_integer():
            return int(count.item())
        return None

    def leading(self, depth: int) -> "Answer":
        """Without the variances past `depth`, nor such components when it chose k itself."""
        width, parts = self.width, dict(self.parts)
        if self.asked is None and width is not None and width > depth:
            width = depth
            cuts: dict[Role, tuple[slice, ...]] = {
                "components": (slice(depth),),
                "scores": (slice(None), slice(depth)),
                "new_scores": (slice(None), slice(depth)),
            }
            parts |= {
                r: parts[r][cut] for r, cut in cuts.items() if r in parts and parts[r].ndim == 2
            }
            parts = {
                r: p for r, p in parts.items() if r not in ("reconstruction", "retained", "count")
            }
        for role in SPECTRA:
            if role in parts and parts[role].ndim == 1:
                parts[role] = parts[role][: max(depth, width or 0)]
        return replace(self, parts=parts)
