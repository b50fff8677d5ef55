"""Time `certify` at 50 digits beside its peers, in one run with the same threads.

python benchmarks/certify_speed.py

The peers that solve an eigenproblem are handed the covariance matrix; `certify` starts from the
data. The exit status is 1 if a target is missed.
"""

import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial

import mpmath
import numpy as np
from flint import acb_mat, ctx
from timing import least_seconds

from refpca import certify

DIGITS = 50
RNG = np.random.default_rng(0)

#: What was measured, its value, and the range that the target allows.
Row = tuple[str, float, float, float]


def certified(X: np.ndarray) -> object:
    """The certificate's components too, whose mpmath numbers are made when first read."""
    return certify(X, digits=DIGITS).components


def real_valued(n: int, d: int) -> np.ndarray:
    """Correlated columns, each with its own scale and mean."""
    mixing = np.eye(d) + RNG.normal(size=(d, d)) / (3 * d**0.5)
    return RNG.normal(size=(n, d)) @ mixing * RNG.uniform(1, 4, d) + RNG.normal(size=d)


def with_singular_values(X: np.ndarray, singular_values: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return left * singular_values @ right


def beside_eigensolvers() -> Iterator[Row]:
    X = real_valued(1797, 64)
    covariance = np.cov(X, rowvar=False).tolist()
    with mpmath.workdps(DIGITS), ctx.workdps(DIGITS):
        enclose = partial(acb_mat(covariance).eig, right=True)
        ours, arb = least_seconds(partial(certified, X), enclose, runs=15)
        (eigsy,) = least_seconds(partial(mpmath.eigsy, mpmath.matrix(covariance)), runs=1)
    yield f"1797 × 64 ({ours:.3f} s): mpmath.eigsy over certify", eigsy / ours, 200, np.inf
    yield "1797 × 64: Arb's acb_mat.eig over certify", arb / ours, 10, np.inf


def beside_the_svd() -> Iterator[Row]:
    X = real_valued(2000, 256)
    svd = partial(np.linalg.svd, X, full_matrices=False)
    ours, unread, peer = least_seconds(partial(certified, X), partial(certify, X), svd, runs=9)
    yield f"2000 × 256 ({ours:.3f} s): certify over numpy's thin SVD", ours / peer, 0, 8
    yield "2000 × 256: the same with the components left unread", unread / peer, 0, 8
    pairs = np.outer(np.linspace(1, 9, 128), [1, 1 + 1e-13]).ravel()
    harder = {
        "128 pairs tied to 1e-13": with_singular_values(X, pairs),
        "all tied but for rounding": with_singular_values(X, np.ones(256)),
        "half the columns duplicated": np.hstack([X[:, :128]] * 2),
    }
    plain, *times = least_seconds(*(partial(certified, Y) for Y in [X, *harder.values()]), runs=3)
    for name, seconds in zip(harder, times, strict=True):
        yield f"2000 × 256, {name}: over the plain case", seconds / plain, 0, 5


def beside_the_covariance() -> Iterator[Row]:
    X = real_valued(1_000_000, 50)
    ours, peer = least_seconds(partial(certified, X), partial(np.cov, X, rowvar=False), runs=3)
    yield f"1,000,000 × 50 ({ours:.3f} s): certify over np.cov", ours / peer, 0, 10
    tracemalloc.start()
    certified(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield "1,000,000 × 50: MB beyond the input", peak / 1e6, 0, 100


def main() -> None:
    missed = False
    for rows in (beside_eigensolvers(), beside_the_svd(), beside_the_covariance()):
        for name, value, low, high in rows:
            met = low <= value <= high
            missed |= not met
            target = f"at least {low}" if low else f"at most {high}"
            print(f"{name:66} {value:6.1f}  {target}{'' if met else ': MISSED'}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
