"""Eight ways to compute a PCA, behind one function."""

from importlib import import_module

from refpca.core.blocks import Progress
from refpca.core.containers import is_sparse
from refpca.core.errors import InputError
from refpca.core.inputs import Data, data_matrix
from refpca.solvers import auto, incremental, randomized, sparse_auto
from refpca.solvers.choice import Choice, check_k
from refpca.solvers.decomposition import Decomposition
from refpca.solvers.randomized import Sketch
from refpca.solvers.result import PCAResult

#: In place of a level, for a solver that meets one only when its sketch reaches the rank.
APPROXIMATE = "approximate"
#: Each solver is the module of that name, with the accuracy level that it meets.
SOLVERS = {
    "auto": "svd",
    "eig": "covariance",
    "eigh": "covariance",
    "svd": "svd",
    "power": "covariance",
    "mpmath": "svd",
    "randomized": APPROXIMATE,
    "incremental": "svd",
}
#: The five that use no other, so that their agreement is evidence.
INDEPENDENT = ("eig", "eigh", "svd", "power", "mpmath")


def pca(
    X: Data,
    k: Choice = None,
    *,
    solver: str = "auto",
    ddof: int = 1,
    center: bool = True,
    scale: bool = False,
    seed: int = Sketch.seed,
    oversampling: int = Sketch.oversampling,
    power_steps: int = Sketch.power_steps,
    progress: Progress | None = None,
) -> PCAResult:
    """The principal components of X, which has a row for each sample.

    Args:
        X: Real numbers, (n, d), with n ≥ 2. It is never changed, and is centered before it is
            rounded to float64. "auto" and "randomized" also take scipy.sparse, and "incremental"
            streams a memory-mapped or Dask array.
        k: How many components to keep: None for min(n, d), a count, a fraction in (0, 1) for
            the fewest whose ratios add up to it, or "elbow" for those before the scree plot's.
        solver: "auto", "svd", "eigh", "eig", "power", "mpmath", "randomized" or "incremental".
        ddof: Variances, and standard deviations for `scale`, divide by n - ddof.
        center: Subtract each column's mean. Without that, this is the truncated SVD.
        scale: Divide each column by its standard deviation: the correlation matrix's PCA.
            Without `center`, the deviation is taken about zero: √(Σx² / (n - ddof)).
        seed: For "randomized", the seed of its random directions.
        oversampling: For "randomized", how many directions it follows beyond k.
        power_steps: For "randomized", how many more times it multiplies them by the covariance.
        progress: For "incremental", called as progress(rows done, n).

    Raises:
        InputError: X or an option cannot be used.

    >>> pca([[4, 0], [-4, 0], [0, 1], [0, -1]], ddof=0).variances.round(12)
    array([8. , 0.5])
    """
    sketch = Sketch(seed, oversampling, power_steps)
    return decompose(X, k, solver, sketch, progress, ddof=ddof, center=center, scale=scale).keep(k)


def decompose(
    X: Data,
    k: Choice,
    solver: str,
    sketch: Sketch,
    progress: Progress | None = None,
    *,
    ddof: int,
    center: bool,
    scale: bool,
) -> Decomposition:
    """All that the solver finds, which is at least what k asks for."""
    check_solver(solver)
    if solver == "randomized":
        return randomized.solve(X, k, sketch, ddof=ddof, center=center, scale=scale)
    if is_sparse(X):
        if solver == "auto":
            return sparse_auto.solve(X, k, ddof=ddof, center=center, scale=scale)
        raise InputError(
            f'X is sparse, which the solver "{solver}" does not take; '
            'use solver="auto" or "randomized", or pass X.toarray()'
        )
    if solver == "incremental":
        return incremental.solve(X, k, progress, ddof=ddof, center=center, scale=scale)
    matrix = data_matrix(X, ddof=ddof, center=center, scale=scale, scan=solver != "auto")
    check_k(k, min(matrix.shape))
    if solver == "auto":
        return auto.solve(matrix, k, ddof=ddof, center=center, scale=scale)
    solve = import_module(f"{__name__}.{solver}").solve
    found: Decomposition = solve(matrix, ddof=ddof, center=center, scale=scale)
    return found


def check_solver(solver: str) -> None:
    if not isinstance(solver, str) or solver not in SOLVERS:
        raise InputError(f"there is no solver {solver!r}; choose from {', '.join(SOLVERS)}")
