"""Small matrices on which PCAs go wrong. They hold whole numbers, which float64 reads exactly."""

from decimal import Decimal

import numpy as np

from refpca.core.arrays import Numbers
from refpca.spec.cases.datasets import Dataset

_PLAIN = np.array(
    [
        [3, 1, 4, 1],
        [5, 9, 2, 6],
        [5, 3, 5, 8],
        [9, 7, 9, 3],
        [2, 3, 8, 4],
        [6, 2, 6, 4],
        [3, 3, 8, 3],
    ]
)


def tie() -> Dataset:
    return _dataset("The second and third variances are exactly equal.", _with_spreads(5, 2, 2, 1))


def wide() -> Dataset:
    return _dataset("Four samples of seven features, so three components have variance.", _PLAIN.T)


def rank_deficient() -> Dataset:
    x1, x2, x3, _ = _PLAIN.T
    data = np.column_stack([x1, x2, x3, x1 + x2, x1 - 2 * x3])
    return _dataset("x4 = x1 + x2 and x5 = x1 - 2 x3, so two variances are zero.", data)


def ill_conditioned() -> Dataset:
    return _dataset(
        "The singular values span a factor of 1e9, so a float64 covariance loses the last one.",
        _with_spreads(10**9, 10**6, 10**3, 1),
    )


def far_from_zero() -> Dataset:
    return _dataset(
        "The means are about 1e9 standard deviations from zero, so X'X - n mm' cancels to noise.",
        _PLAIN + np.array([1, -2, 3, 4], dtype=np.int64) * 10**9,
    )


def _with_spreads(*spreads: int) -> Numbers:
    """Eight samples whose scores are ±25 times these spreads, along the rows of a reflection."""
    signs = [[a, b, c, a * b * c] for a in (1, -1) for b in (1, -1) for c in (1, -1)]
    v = np.array([1, 2, 3, 6])
    reflection = 25 * np.eye(4, dtype=np.int64) - np.outer(v, v)  # 25 (I − 2vvᵀ/vᵀv)
    return np.asarray(np.array(signs, dtype=np.int64) * spreads @ reflection + [10, 20, 30, 40])


def _dataset(purpose: str, data: Numbers) -> Dataset:
    features = tuple(f"x{j + 1}" for j in range(data.shape[1]))
    decimals = np.array([[Decimal(x) for x in row] for row in data.tolist()], dtype=object)
    return Dataset(f"Constructed for refpca. {purpose}", features, decimals)
