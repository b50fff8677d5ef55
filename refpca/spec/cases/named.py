"""The fixed cases: one or more for every way that a PCA is known to go wrong."""

from functools import cache
from random import Random

import numpy as np

from refpca.core.arrays import Floats
from refpca.spec.cases import datasets
from refpca.spec.cases.build import with_deviations, with_exact_spectrum
from refpca.spec.cases.case import Case, case_of, negated, permuted, rotated, scaled, shifted


@cache
def named_cases() -> dict[str, Case]:
    cases = [*_ordinary(), *_close(), *_degenerate(), *_typed()]
    by_name = {case.name: case for case in cases}
    for base in (by_name["plain"], by_name["iris"]):
        cases += [rotated(base), negated(base), permuted(base)]
        cases += [shifted(base, offset) for offset in (1e5, 1e8, 1e9)]
        cases += [scaled(base, factor) for factor in (1e-150, 1e-9, 1e9, 1e150)]
    cases += [shifted(by_name["tie"], 1e9), scaled(by_name["wide"], 1e150)]
    return {case.name: case for case in cases}


def _ordinary() -> list[Case]:
    return [
        case_of(
            "iris",
            "Fisher's iris, the data that everyone tries first.",
            datasets.iris().floats,
            2,
            "real",
        ),
        case_of(
            "iris-uci",
            "The UCI copy of iris, with two rows changed.",
            datasets.iris_uci().floats,
            2,
            "real",
        ),
        case_of(
            "wine",
            "Real data whose columns' scales differ 2,500-fold.",
            datasets.wine().floats,
            3,
            "real",
        ),
        case_of(
            "plain",
            "Wide gaps and a flat spectrum, so every component is resolved.",
            spread(20, 5, 10, 7, 5, 3.5, 2),
            3,
            "ordinary",
        ),
        case_of(
            "tiny",
            "So few rows that n and n − 1 are far apart.",
            spread(5, 3, 6, 4, 2),
            2,
            "ordinary",
        ),
        case_of(
            "square",
            "With n = d, a transposed matrix still has the right shape.",
            spread(5, 5, 8, 6, 4, 2),
            2,
            "ordinary",
        ),
        case_of(
            "tall",
            "Enough rows for rounding to add up in a sum.",
            spread(2000, 4, 9, 6, 4, 2),
            2,
            "ordinary",
        ),
    ]


def _close() -> list[Case]:
    return [
        case_of(
            "tie",
            "Two equal variances: any basis of their plane is right, if orthonormal.",
            _exact(5, 9, 6, 6, 3, 1),
            3,
            "tie",
        ),
        case_of(
            "tie-cut", "k cuts through three equal variances.", _exact(5, 9, 4, 4, 4, 1), 2, "tie"
        ),
        case_of(
            "all-tied", "Every direction has the same variance.", _exact(4, 3, 3, 3, 3), 4, "tie"
        ),
        case_of(
            "near-tie",
            "A relative gap of 1e-6, too small for plain power iteration.",
            spread(14, 4, 5, 5 - 2.5e-6, 2, 1),
            2,
            "near-tie",
        ),
        case_of(
            "nearer-tie",
            "Gaps at the level of rounding.",
            spread(14, 5, 5, 5 - 5e-12, 3, 3, 1),
            4,
            "near-tie",
        ),
        case_of(
            "graded",
            "Variances over 24 decades, which forming the covariance loses.",
            spread(16, 5, 1, 1e-3, 1e-6, 1e-9, 1e-12),
            5,
            "ill-conditioned",
        ),
        case_of(
            "mixed-units",
            "Columns in very different units.",
            spread(16, 4, 6, 4, 3, 2) * [1e-6, 1e6, 1, 1e3],
            3,
            "ill-conditioned",
        ),
    ]


def _degenerate() -> list[Case]:
    base = spread(12, 3, 7, 4, 2)
    return [
        case_of(
            "low-rank",
            "k is above the rank, so some components have no variance.",
            _exact(5, 7, 4, 2),
            5,
            "rank-deficient",
        ),
        case_of(
            "duplicate-column", "One feature twice.", base[:, [0, 1, 2, 0]], 4, "rank-deficient"
        ),
        case_of(
            "constant-column",
            "A feature with no variance, and a mean that rounds.",
            np.insert(base, 1, 0.1, axis=1),
            4,
            "rank-deficient",
            "constant",
        ),
        case_of(
            "equal-rows",
            "No variance at all.",
            np.tile([0.1, -7.3, 2.0], (6, 1)),
            2,
            "rank-deficient",
            "constant",
        ),
        case_of(
            "zeros",
            "No variance, and no mean either.",
            np.zeros((4, 3)),
            2,
            "rank-deficient",
            "constant",
        ),
        case_of("wide", "More features than samples.", spread(5, 12, 8, 6, 4, 2), 3, "wide"),
        case_of(
            "wide-all",
            "Wide data with k = n, one more than its rank.",
            spread(4, 9, 8, 5, 3),
            4,
            "wide",
            "rank-deficient",
        ),
        case_of(
            "two-rows",
            "The fewest samples that have a variance.",
            spread(2, 3, 4),
            1,
            "wide",
            "smallest",
        ),
        case_of(
            "one-column",
            "A single feature, whose covariance numpy returns as a scalar.",
            spread(7, 1, 3),
            1,
            "smallest",
        ),
    ]


def _typed() -> list[Case]:
    data = spread(15, 4, 12, 8, 5, 3)
    return [
        case_of(
            "integers",
            "Centering into an integer array truncates.",
            np.rint(data).astype(np.int64),
            2,
            "dtype",
        ),
        case_of(
            "bytes",
            "Unsigned bytes, as in images, wrap around.",
            np.rint(data * 4 + 110).astype(np.uint8),
            2,
            "dtype",
        ),
        case_of(
            "float32",
            "Single-precision input still has one exact PCA.",
            data.astype(np.float32),
            2,
            "dtype",
        ),
    ]


def spread(n: int, d: int, *deviations: float) -> Floats:
    """Data with these standard deviations along random axes, and a mean of about their size."""
    rng = Random(f"{n} by {d}")
    data = with_deviations(rng, n, d, deviations)
    return data + np.array([rng.uniform(-1, 1) * deviations[0] for _ in range(d)], dtype=np.float64)


def _exact(d: int, *lengths: int) -> Floats:
    integers, _ = with_exact_spectrum(Random(d), d, lengths)
    return (integers + np.arange(d) * 100).astype(np.float64) / 256
