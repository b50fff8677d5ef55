"""Matrices with a chosen spectrum.

Only `Random.random`, `fsum` and single IEEE operations are used, never BLAS, so the bytes are
the same under every numpy and on every machine.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from random import Random

import numpy as np

from refpca.core.arrays import Floats, Numbers


def orthonormal_rows(rng: Random, count: int, size: int, *, zero_sum: bool = False) -> Floats:
    """Random orthonormal rows (count, size), by Gram–Schmidt done twice."""
    basis = [np.full(size, 1 / sqrt(size))] if zero_sum else []
    for _ in range(count):
        vector = np.array([rng.random() - 0.5 for _ in range(size)])
        for other in basis * 2:
            vector = vector - fsum((vector * other).tolist()) * other
        basis.append(vector / sqrt(fsum((vector * vector).tolist())))
    return np.array(basis[int(zero_sum) :]).reshape(count, size)


def combined(weights: Numbers, rows: Floats) -> Floats:
    """weights @ rows, summed in a fixed order."""
    total = np.zeros((len(weights), rows.shape[1]))
    for column, row in zip(weights.T, rows, strict=True):
        total = total + np.outer(column, row)
    return total


def column_means(X: Floats) -> Floats:
    return np.array([fsum(column) / len(X) for column in X.T.tolist()])


def with_deviations(
    rng: Random, n: int, d: int, deviations: Sequence[float], axes: Floats | None = None
) -> Floats:
    """Centered data with these standard deviations along the axes, random by default."""
    scores = orthonormal_rows(rng, len(deviations), n, zero_sum=True).T * sqrt(n - 1)
    if axes is None:
        axes = orthonormal_rows(rng, len(deviations), d)
    return combined(scores * np.array(deviations, dtype=np.float64), axes)


def with_exact_spectrum(rng: Random, d: int, lengths: Sequence[int]) -> tuple[Numbers, int]:
    """Centered integer rows, two for each length, and c: XᵀX has the eigenvalues c × length²."""
    mixing, mixing_norm = _integer_reflection(rng, len(lengths))
    axes, axes_norm = _integer_reflection(rng, d)
    half = mixing * np.array(lengths, dtype=object) @ axes[: len(lengths)]
    return np.vstack([half, -half]), 2 * (mixing_norm * axes_norm) ** 2


def _integer_reflection(rng: Random, size: int) -> tuple[Numbers, int]:
    """An integer matrix with orthogonal rows, all of the same whole length, and that length."""
    normal = np.array([1 + int(3 * rng.random()) for _ in range(size)], dtype=object)
    length = int(normal @ normal)
    return length * np.eye(size, dtype=int).astype(object) - 2 * np.outer(normal, normal), length
