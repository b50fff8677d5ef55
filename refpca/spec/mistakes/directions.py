"""Mistakes in finding, ordering and picking the eigenvectors."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from refpca.core.arrays import Floats, Numbers
from refpca.spec.laws.answer import Role
from refpca.spec.laws.tolerance import resembles
from refpca.spec.laws.truth import Truth
from refpca.spec.mistakes.evidence import CrashState, Evidence
from refpca.spec.mistakes.mistake import Mistake, Sign
from refpca.spec.mistakes.stages import (
    COVARIANCE,
    DIRECTIONS,
    INVERSE,
    PROJECTION,
    RATIOS,
    VALUES,
    own_scores,
)
from refpca.spec.mistakes.textbook import Pairs, Textbook, falling, real_eig

# With more, some sum of ratios would match any share by luck.
_FEW_FEATURES = 8

NO_DEFLATION = Mistake(
    "no-deflation",
    "components",
    "Every component is the first one again.",
    "An iteration finds the largest eigenvalue every time. After each component v, remove it: C ="
    " C - value * np.outer(v, v).",
    Textbook(select=lambda vectors, k: vectors[:, [0] * k].T),
    {DIRECTIONS: lambda e: len(e.V) > 1 and e.ranks == [0] * len(e.V)},
)


def _reordered(e: Evidence) -> bool:
    return e.ranks is not None and len(set(e.ranks)) == len(e.ranks)


def _values_in_order(e: Evidence) -> bool:
    if e.seen.answer.resorted:
        return False
    return e.has_leading("variances", e.values) or e.has_leading("ratios", e.ratios)


def _sort_values_only(covariance: Floats) -> Pairs:
    values, vectors = real_eig(covariance)
    return np.sort(values)[::-1], vectors


VALUES_SORTED_ALONE = Mistake(
    "values-sorted-alone",
    "components",
    "The eigenvalues are sorted but the eigenvectors are not, so they no longer belong together.",
    "Take one order for both: order = np.argsort(values)[::-1], then values[order] and "
    "vectors[:, order].",
    Textbook(eigenpairs=_sort_values_only),
    {DIRECTIONS: lambda e: _reordered(e) and _values_in_order(e)},
)


def _smallest(e: Evidence) -> bool:
    """The last k in either order, or the first k with the smallest in front."""
    rising = list(range(len(e.axes)))[::-1][: len(e.V)]
    return e.ranks in (rising, rising[::-1], list(range(len(e.V)))[::-1])


def _order_across(is_wrong: Callable[[list[int]], bool]) -> Callable[[Evidence], bool | None]:
    """Where the first rows of the eigenvector matrix are taken, they show its columns' order."""

    def sign(e: Evidence) -> bool | None:
        sizes, got = np.abs(e.axes.T[: len(e.V)]), np.abs(e.V)
        if not e.well_shaped or got.shape != sizes.shape:
            return False
        order = np.abs(got[:, :, None] - sizes[:, None, :]).max(axis=0).argmin(axis=1).tolist()
        if not e.same_axes(got, sizes[:, order]):
            return False
        return None if order == sorted(order) else is_wrong(order)

    return sign


ASCENDING = Mistake(
    "ascending",
    "components",
    "It starts from the directions of least variance; PCA starts from those of most.",
    "Reverse the order before keeping k, so that the largest eigenvalue comes first.",
    Textbook(eigenpairs=np.linalg.eigh),
    {
        DIRECTIONS: _smallest,
        VALUES: lambda e: e.has_leading("variances", e.values[::-1]),
        RATIOS: lambda e: e.has_leading("ratios", e.ratios[::-1]),
    },
    hidden=_order_across(lambda order: order == sorted(order, reverse=True)),
    asides={
        "eigh": "eigh puts the smallest eigenvalue first.",
        "argsort": "argsort puts the smallest first.",
    },
)


def _shuffled(e: Evidence, role: Role, right: Floats) -> bool:
    got = e.part(role)
    if got is None or got.ndim != 1:
        return False
    nearest = np.abs(got[:, None] - right).argmin(axis=1)
    return len(set(nearest)) == len(got) and e.has(role, right[nearest])


def _retains_others(e: Evidence) -> bool:
    """Whether the share retained is that of some k components, and not of the leading k."""
    if e.part("retained") is None or len(e.ratios) > _FEW_FEATURES:
        return False
    return any(e.has("retained", np.array(sum(each))) for each in combinations(e.ratios, len(e.V)))


UNSORTED = Mistake(
    "unsorted",
    "components",
    "The eigenpairs are not in order of falling variance.",
    "Use order = np.argsort(values)[::-1], then values[order] and vectors[:, order].",
    Textbook(eigenpairs=real_eig),
    {
        DIRECTIONS: _reordered,
        VALUES: lambda e: _shuffled(e, "variances", e.values),
        RATIOS: lambda e: _shuffled(e, "ratios", e.ratios) or _retains_others(e),
    },
    hidden=_order_across(lambda order: True),
    asides={
        "eig": "eig promises no order, though it often looks sorted.",
        "eigh": "eigh puts the smallest eigenvalue first.",
    },
)

ABS_COMPONENTS = Mistake(
    "abs-components",
    "components",
    "The components' entries are all made positive, which turns them to other directions.",
    "Only a whole component may change sign. Multiply it by -1 or leave it; do not use abs.",
    Textbook(select=lambda vectors, k: np.abs(vectors[:, :k].T)),
    {DIRECTIONS: lambda e: e.same_axes(e.V, np.abs(e.axes[: len(e.V)]))},
)


def _stretched(e: Evidence) -> bool:
    # Scores alone cannot tell long components from rescaled data or rescaled scores.
    if e.part("components") is None or not e.well_shaped:
        return False
    return e.same_axes(e.V / np.linalg.norm(e.V, axis=1, keepdims=True), e.axes[: len(e.V)])


UNNORMALIZED_COMPONENTS = Mistake(
    "unnormalized-components",
    "components",
    "The components point the right way but do not have length 1.",
    "Divide each component by its norm. If the lengths are meant, call the output loadings.",
    Textbook(select=lambda vectors, k: vectors[:, :k].T * np.arange(2, k + 2)[:, None]),
    {DIRECTIONS: _stretched},
)


def _sort_rows(covariance: Floats) -> Pairs:
    values, vectors = real_eig(covariance)
    order = np.argsort(values)[::-1]
    return values[order], vectors[order]


SORT_PERMUTES_ROWS = Mistake(
    "sort-permutes-rows",
    "components",
    "Sorting moves the rows of the eigenvector matrix; it should move its columns.",
    "Eigenvector i is column i, so reorder with vectors[:, order], not vectors[order].",
    Textbook(eigenpairs=_sort_rows),
    {DIRECTIONS: lambda e: e.ranks is None and e.sizes_among(e.V, e.axes)},
)


def _projects_on_rows(e: Evidence) -> bool:
    scores = e.part("scores")
    if scores is None or len(scores) != len(e.X) or not np.isfinite(scores).all():
        return False
    used = np.linalg.lstsq(e.centered, scores, rcond=None)[0]
    return e.has("scores", e.centered @ used) and e.sizes_among(used.T, e.axes.T)


def _rebuilds_from_rows(e: Evidence) -> bool:
    rows, scores = e.part("reconstruction"), own_scores(e)
    if rows is None or rows.shape != e.X.shape or not np.isfinite(np.hstack([rows, scores])).all():
        return False
    used = np.linalg.lstsq(scores, (rows - rows.mean(axis=0)) / e.scale, rcond=None)[0]
    return not e.same_axes(used, e.V) and e.sizes_among(used, e.axes.T)


ROWS_FOR_COLUMNS = Mistake(
    "rows-for-columns",
    "components",
    "The components are read across the eigenvector matrix: its rows for its columns.",
    "Check which way the matrix holds its eigenvectors, and take each one whole.",
    Textbook(select=lambda vectors, k: vectors[:k]),
    {
        DIRECTIONS: lambda e: e.sizes_among(e.V, e.axes.T),
        PROJECTION: _projects_on_rows,
        INVERSE: _rebuilds_from_rows,
    },
    asides={
        "eig": "eig puts eigenvector i in column i, vectors[:, i].",
        "eigh": "eigh puts eigenvector i in column i, vectors[:, i].",
        "svd": "svd puts its vectors in the columns of U, and in the rows of its third output.",
    },
)


def _swapped_answer(e: Evidence) -> bool:
    got, vectors = e.part("components"), e.part("variances")
    if got is not None and vectors is not None and vectors.ndim == 2 and min(got.shape) == 1:
        return True
    # Indexed as if they were a matrix, the eigenvalues fill the components.
    entries, n = e.V.reshape(-1, 1), len(e.X)
    spectra = [np.append(e.values * factor, 0) for factor in (1, (n - 1) / n, n - 1)]
    return bool(entries.any()) and any(
        resembles(entries[:, 0], s[np.abs(entries - s).argmin(axis=1)]) for s in spectra
    )


def _swapped_variables(state: CrashState) -> bool:
    square = (state.X.shape[1],) * 2
    return any(values.shape == square for values in state.named_values) and any(
        vectors.ndim == 1 for vectors in state.named_vectors
    )


def _swap(covariance: Floats) -> Pairs:
    vectors, values = falling(*np.linalg.eigh(covariance))
    return values.diagonal(), np.diag(vectors)


EIG_OUTPUTS_SWAPPED = Mistake(
    "eig-outputs-swapped",
    "components",
    "The eigenvalues are taken for the eigenvectors, and the other way round.",
    "An eigensolver returns the values first, and the vectors second.",
    Textbook(eigenpairs=_swap),
    {DIRECTIONS: _swapped_answer},
    _swapped_variables,
)

#: Each factor A stands for the n × n matrix A @ A.T, which may be too large to decompose.
_SampleMatrices = Callable[[Numbers], Iterator[Floats]]


def _gram(X: Numbers) -> Iterator[Floats]:
    yield X - X.mean(axis=0)


def _sample_covariances(X: Numbers) -> Iterator[Floats]:
    centered = X - X.mean(axis=0)
    for data in (centered, X, centered / centered.std(axis=0)):
        yield data - data.mean(axis=1, keepdims=True)


@lru_cache(maxsize=256)
def _sample_axes(truth: Truth, matrices: _SampleMatrices) -> list[Floats]:
    """Each matrix's leading eigenvectors, in rows. They are the same for a whole class."""
    finite = (A for A in matrices(truth.case.X / truth.scale) if np.isfinite(A).all())
    return [np.linalg.svd(A, full_matrices=False)[0].T for A in finite]


def _vectors_of(matrices: _SampleMatrices) -> Sign:
    """Whether an output is made of eigenvectors with an entry for each sample."""

    def sign(e: Evidence) -> bool:
        scores, centered = e.part("scores"), e.seen.truth.centered
        outputs = [e.V] if scores is None else [e.V, scores.T]
        for axes in _sample_axes(e.seen.truth, matrices):
            for got in outputs:
                kept = min(len(got), e.X.shape[1] - 1)
                if kept and e.same_axes(got[:kept], axes[:kept]):
                    return True
                mapped = np.ldexp(axes[:kept] @ centered, e.seen.truth.exponent)
                if kept and matrices is not _gram and e.same_axes(got[:kept], mapped):
                    return True
        return False

    return sign


def _left_in(matrices: _SampleMatrices) -> Callable[[CrashState], bool]:
    """Whether a crash left the matrix's eigenvalues behind, whatever their divisor."""

    def after_crash(state: CrashState) -> bool:
        found = [np.sort(v) for v in state.variables if v.shape == (len(state.X),) and v.max() > 0]
        roots = (np.linalg.svd(A, compute_uv=False) for A in matrices(state.X))
        spectra = [np.pad(s**2, (0, len(state.X) - len(s)))[::-1] for s in roots]
        return any(resembles(v / v[-1], s / s[-1]) for v in found for s in spectra)

    return after_crash


def _is_sample_covariance(e: Evidence) -> bool:
    got = e.part("covariance")
    if got is None or got.shape != (len(e.X),) * 2:
        return False
    products = (A @ A.T for A in (*_sample_covariances(e.X / e.scale), *_gram(e.X / e.scale)))
    return any(resembles(got / np.abs(got).max(), each / each.max()) for each in products)


GRAM_NOT_MAPPED_BACK = Mistake(
    "gram-not-mapped-back",
    "components",
    "The components are the Gram matrix's eigenvectors, with an entry for each sample.",
    "Map each eigenvector u of Xc @ Xc.T back to the features, v = Xc.T @ u, and normalize it.",
    Textbook(covariance=lambda X, Xc: Xc @ Xc.T / (len(X) - 1)),
    {DIRECTIONS: _vectors_of(_gram)},
)

COVARIANCE_OF_SAMPLES = Mistake(
    "covariance-of-samples",
    "components",
    "The covariance is between the samples (n × n); it should be between the features (d × d).",
    "With samples in rows, use np.cov(X, rowvar=False) or Xc.T @ Xc / (n - 1).",
    Textbook(covariance=lambda X, Xc: np.cov(Xc)),
    {DIRECTIONS: _vectors_of(_sample_covariances), COVARIANCE: _is_sample_covariance},
    _left_in(_sample_covariances),
    asides={
        "cov": "np.cov takes each row as a variable.",
    },
)
