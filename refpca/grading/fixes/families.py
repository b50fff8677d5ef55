"""Every array that a PCA of one case may compute on its way, raw and scaled."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.cases.case import Case

#: `whole` is any count or index, `blank` holds only 0 and 1, and `unknown` is none of the rest.
#: What starts with `new` is of the new rows; their `new mean` and `new scale` are their own.
#: `uncentered scores` are the right components times rows that lack their centering or scaling.
Family: TypeAlias = Literal[
    "data", "sums", "mean", "scale", "centered", "covariance", "gram", "variances", "roots",
    "ratios", "total", "vectors", "sample vectors", "scores", "uncentered scores", "projector",
    "centered reconstruction", "reconstruction", "new data", "new mean", "new scale",
    "new centered", "whole", "blank", "unknown",
]  # fmt: skip
_MOST_RECONSTRUCTIONS, _MOST_GRAM_ROWS = 5, 30


@lru_cache(maxsize=8)
def quantities_of(case: Case) -> list[tuple[Family, Floats, bool]]:
    """Each with its family, and whether it has a row for each component, largest first."""
    X, Y = np.asarray(case.X, float), np.asarray(case.new_rows, float)
    mean = X.mean(axis=0)
    found: list[tuple[Family, Floats, bool]] = [
        ("data", X, False),
        ("new data", Y, False),
        ("mean", mean, False),
        ("sums", X.sum(axis=0), False),
        ("new mean", Y.mean(axis=0), False),
        ("new scale", np.array(_scales(Y)), False),
        ("scale", np.array(_scales(X)), False),
    ]
    for scale in (np.ones(len(mean)), *(each for each in _scales(X) if each.all())):
        found += _of_scaled((X - mean) / scale, (Y - mean) / scale, mean, scale)
    return found


def _scales(X: Floats) -> list[Floats]:
    return [X.std(axis=0), X.std(axis=0, ddof=min(len(X) - 1, 1)), np.ptp(X, axis=0)]


def _of_scaled(
    Z: Floats, new: Floats, mean: Floats, scale: Floats
) -> Iterator[tuple[Family, Floats, bool]]:
    U, s, V = np.linalg.svd(Z, full_matrices=False)
    yield "centered", Z, False
    yield "new centered", new, False
    yield "vectors", V, True
    yield "sample vectors", U.T, True
    yield "scores", V @ Z.T, True
    yield "scores", V @ new.T, True
    for rows in (Z, new):
        unprepared = [rows * scale + mean]
        unprepared += [rows + mean / scale, rows * scale] if (scale != 1).any() else []
        yield from (("uncentered scores", V @ each.T, True) for each in unprepared)
    for divisor in (len(Z) - 1, len(Z), 1):
        yield "covariance", Z.T @ Z / divisor, False
        if len(Z) <= _MOST_GRAM_ROWS:
            yield "gram", Z @ Z.T / divisor, False
        yield "variances", s[:, None] ** 2 / divisor, True
        yield "roots", s[:, None] / divisor**0.5, True
        yield "total", np.array(np.sum(s**2) / divisor), False
    for whole in (1, 100):
        ratios = whole * s**2 / np.sum(s**2)
        yield "ratios", ratios[:, None], True
        yield "ratios", np.cumsum(ratios)[1:, None], False
    for k in range(1, min(len(s), _MOST_RECONSTRUCTIONS + 1)):
        projector = V[:k].T @ V[:k]
        yield "projector", projector, False
        yield "centered reconstruction", Z @ projector, False
        yield "reconstruction", Z @ projector * scale + mean, False
        if (scale != 1).any():
            yield "centered reconstruction", Z @ projector * scale, False
