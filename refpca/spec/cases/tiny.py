"""Inputs small enough to work by hand, the simplest first."""

from functools import lru_cache
from itertools import islice
from random import Random

import numpy as np

from refpca.core.arrays import Numbers
from refpca.spec.cases.case import Case
from refpca.spec.cases.classroom import HARD, Domain, is_clear

# Their means are whole numbers, and their components are simple: along (1, ±1), along the
# coordinates, or permutations of (2, ±2, ±1)/3.
_BY_HAND = [
    [[3, 1], [-1, 5], [2, 4], [0, 2]],
    [[2, 3], [0, 3], [1, 5], [1, 1]],
    [[7, 8, 6], [-5, -4, 0], [-3, 4, 7], [5, 0, -1], [2, 0, 5], [0, 4, 1]],
    [[2, 2, 3], [0, 2, 3], [1, 6, 7], [1, -2, -1], [1, 4, 1], [1, 0, 5]],
]
_UNEVEN = [[4, 1], [0, 5], [3, 4], [0, 1]]
_DRAWN, _DRAWS = 8, 400


def tiny_case(X: Numbers, k: int, *tags: str) -> Case:
    """Its new rows are its own and one more, so that they have another mean and other axes."""
    extra = X.max(axis=0) + np.arange(X.shape[1]) * 3 + 1
    return Case("example", "", X, k, np.vstack([X, extra]).astype(np.float64), frozenset(tags))


@lru_cache(maxsize=32)
def tiny_cases(domain: Domain) -> list[Case]:
    by_hand = [np.array(rows, dtype=np.float64) for rows in _BY_HAND]
    matrices = [by_hand[0], np.array(_UNEVEN), *by_hand[1:]]
    # Whether eig sorts its output depends on the order of the columns.
    matrices += [X[:, order] for X in by_hand[2:] for order in ([2, 0, 1], [1, 2, 0], [2, 1, 0])]
    cases = [tiny_case(X, k) for X in matrices for k in range(1, X.shape[1])]
    cases = [case for case in cases if domain.admits(case)]

    rng, d = Random(0), domain.d or 3
    drawn = (
        np.array([[int(7 * rng.random()) for _ in range(d)] for _ in range(domain.n or d + 2)])
        for _ in range(_DRAWS)
    )
    clear = islice((X for X in drawn if np.ptp(X, axis=0).all() and is_clear(X, 2)), _DRAWN)
    cases += [
        tiny_case(X.astype(np.float64 if i != 1 else np.int64), min(2, d - 1))
        for i, X in enumerate(clear)
    ]
    return cases + [tiny_case(case.X + 1e9, case.k, HARD) for case in cases[:1]]
