"""Time the solvers beside scikit-learn's.

python benchmarks/solvers.py

It needs scikit-learn 1.5 or later.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.sparse
from sklearn.decomposition import PCA
from timing import least_seconds

import refpca

RUNS = 7
OFFSET = 1e8


def beside_scikit_learn(rng: np.random.Generator) -> None:
    shifted = rng.standard_normal((100_000, 100)) * np.linspace(1, 10, 100) + OFFSET
    # The subtraction is exact, so this is the same cloud of points.
    right = np.linalg.eigvalsh(np.cov((shifted - OFFSET).T))[::-1]
    print(f"100,000 × 100, shifted by {OFFSET:g}")
    for solver, peer, target in (("svd", "full", 1.2), ("eigh", "covariance_eigh", 2)):
        fits = [
            partial(each.fit, shifted) for each in (refpca.PCA(solver=solver), PCA(svd_solver=peer))
        ]
        ours, theirs = least_seconds(*fits, runs=RUNS)
        errors = [np.abs(fit().explained_variance_ / right - 1).max() for fit in fits]
        print(
            f"  {solver} {ours:.3f} s, {peer} {theirs:.3f} s: {ours / theirs:.2f} times "
            f"(target {target}); relative error {errors[0]:.0e} against {errors[1]:.0e}"
        )


def on_sparse_data(rng: np.random.Generator) -> None:
    n, d, stored = 50_000, 20_000, 1_000_000
    places = rng.integers(n, size=stored), (d * rng.random(stored) ** 4).astype(int)
    X = scipy.sparse.csr_array((rng.random(stored), places), shape=(n, d))
    ours = partial(refpca.pca, X, 10, solver="randomized")
    mine, theirs = least_seconds(ours, partial(PCA(10, svd_solver="arpack").fit, X), runs=3)
    print(f"{n:,} × {d:,}, sparse, k = 10; it would take {n * d * 8 / 1e6:,.0f} MB dense")
    print(
        f"  randomized {mine:.3f} s, arpack {theirs:.3f} s: {mine / theirs:.2f} times; "
        f"residual {ours().residual:.0e}, peak {peak_megabytes(ours):.0f} MB"
    )


def peak_megabytes(call: Callable[[], object]) -> float:
    """The most that Python and numpy's arrays hold at once during the call."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    rng = np.random.default_rng(0)
    beside_scikit_learn(rng)
    on_sparse_data(rng)


if __name__ == "__main__":
    main()
