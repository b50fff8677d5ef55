"""The stages of a PCA, and whether each follows from the subject's own earlier ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.laws.answer import Share
from refpca.spec.laws.tolerance import resembles
from refpca.spec.mistakes.evidence import Evidence, affine_solver

#: What a grade gives credit for.
Part: TypeAlias = Literal[
    "centering", "components", "variances", "projection", "reconstruction", "interface", "policy"
]


@dataclass(frozen=True)
class Stage:
    """`sound` is None when the answer does not show the stage. A `direct` one is seen outright,
    and not matched, so one input is enough to name its mistake."""

    part: Part
    sound: Callable[[Evidence], bool | None]
    direct: bool = False


def _centering(e: Evidence) -> bool | None:
    shown = []
    if e.part("centered") is not None:
        shown.append(e.has("centered", e.centered))
    if e.part("mean") is not None:
        subtracted = e.X - e.centered * e.scale
        shown.append(e.has("mean", subtracted[0]) or e.has("mean", e.X.mean(axis=0)))
    return all(shown) if shown else None


def _covariance(e: Evidence) -> bool | None:
    if e.part("covariance") is None:
        return None
    return e.has("covariance", e.axes.T * e.values @ e.axes)


def _directions(e: Evidence) -> bool | None:
    return e.ranks == list(range(len(e.V))) if e.V.size else None


def _spectrum(e: Evidence, role: Literal["variances", "ratios"], right: Floats) -> bool | None:
    got = e.part(role)
    if got is None:
        return None
    if e.has_leading(role, right):
        return True
    # Values on the scale of wrongly scaled scores follow from how the data was prepared.
    scores = e.part("scores")
    whole = scores is not None and scores.shape[:-1] == (len(e.X),)
    if role == "variances" and scores is not None and whole and _projection(e) is False:
        spread = scores.var(axis=0, ddof=1)
        if got.ndim == 1 and any(
            resembles(got[: len(spread)], spread * f) for f in (1, 1 - 1 / len(scores))
        ):
            return True
    # Values that are out of order along with their vectors are the vectors' slip.
    if _directions(e) is False and got.ndim == 1 and got.size:
        return e.has(role, right[np.abs(got[:, None] - right).argmin(axis=1)])
    return False


def _ratios(e: Evidence) -> bool | None:
    sound = _spectrum(e, "ratios", e.ratios)
    if sound is None and e.part("retained") is not None and len(e.V):
        return e.has("retained", np.array(e.ratios[e.ranks or slice(len(e.V))].sum()))
    return sound


def _projection(e: Evidence) -> bool | None:
    if e.part("scores") is None or not e.well_shaped:
        return None
    return e.has("scores", e.centered @ e.V.T)


def _new_rows(e: Evidence) -> bool | None:
    scores = e.part("scores")
    if e.part("new_scores") is None or not e.well_shaped:
        return None
    Y, mean = e.seen.truth.case.new_rows, e.X.mean(axis=0)
    if e.has("new_scores", (Y - mean) / e.scale @ e.V.T):
        return True
    # Treating new rows just as it treats the training rows repeats a slip; it does not add one.
    if scores is None or scores.shape != (len(e.X), len(e.V)) or not e.seen.tall:
        return False
    affine = affine_solver(e.seen.truth.case) @ scores
    return e.has("new_scores", affine[0] + Y @ affine[1:])


def own_scores(e: Evidence) -> Floats:
    scores = e.part("scores")
    if scores is not None and scores.shape == (len(e.X), len(e.V)):
        return scores
    return np.asarray(e.centered @ e.V.T)


def _inverse(e: Evidence) -> bool | None:
    if e.part("reconstruction") is None or not e.well_shaped:
        return None
    kept = own_scores(e) @ e.V * e.scale
    means = (e.X - e.centered * e.scale, e.X.mean(axis=0))
    return any(e.has("reconstruction", kept + mean) for mean in means)


def kept_count(e: Evidence) -> int | None:
    width = e.seen.answer.width
    return width if width is not None else len(e.V) or None


def _count(e: Evidence) -> bool | None:
    asked, kept = e.seen.answer.asked, kept_count(e)
    scores = e.part("scores")
    if scores is not None and len(scores) != len(e.X):
        return None
    if asked is None or kept is None or (e.V.size and not e.well_shaped):
        return None
    if not isinstance(asked, Share):
        return kept == asked
    if asked.each:
        return bool(kept == np.sum(e.ratios > asked.fraction))
    return bool(kept == np.sum(np.cumsum(e.ratios) < asked.fraction) + 1)


def _input(e: Evidence) -> bool | None:
    changed = e.seen.answer.input_changed
    return None if changed is None else not changed


CENTERING = Stage("centering", _centering)
COVARIANCE = Stage("components", _covariance)
DIRECTIONS = Stage("components", _directions)
VALUES = Stage("variances", lambda e: _spectrum(e, "variances", e.values))
RATIOS = Stage("variances", _ratios)
PROJECTION = Stage("projection", _projection)
NEW_ROWS = Stage("projection", _new_rows)
INVERSE = Stage("reconstruction", _inverse)
COUNT = Stage("interface", _count, direct=True)
INPUT = Stage("interface", _input, direct=True)
#: In the order that a PCA goes through them.
STAGES = (
    CENTERING,
    COVARIANCE,
    DIRECTIONS,
    VALUES,
    RATIOS,
    PROJECTION,
    NEW_ROWS,
    INVERSE,
    COUNT,
    INPUT,
)
# These show only beside other cases: the same PCA is right on floats, or right nearer to 0.
DTYPE = Stage("centering", lambda e: not e.seen.failed)
PRECISION = Stage("components", lambda e: not e.seen.failed)
