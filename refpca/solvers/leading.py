"""The leading eigenpairs of C = ZᵀZ/divisor, as accurate as the SVD of Z would give them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.inputs import is_whole
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.lanczos import checked_pairs
from refpca.solvers.roots import MOST_SPREAD, root_of

#: Gives Z, a block of rows at a time.
Rows: TypeAlias = Callable[[], Iterable[Floats]]
#: Solves (λ − C)·x = r outside the leading span, for values λ and residuals r in columns.
Solve: TypeAlias = Callable[[Floats, Floats], Floats]

_EPS = float(np.finfo(np.float64).eps)
# C's rounding turns a vector by about eps·λ₁/gap, and Newton's step corrects only a small turn.
_LEAST_GAP, _MOST_TURN = 2.0**-40, 2.0**-10
# What SciPy's conjugate gradients leave of a residual by default, and when to give them up.
_SOLVED, _MOST_ITERATIONS = 1e-5, 200
# Lanczos' method is the quicker on a matrix with this many columns, and this many for each pair.
_LANCZOS_COLUMNS, _LANCZOS_COLUMNS_PER_PAIR = 300, 30


class Leading(NamedTuple):
    """Falling values (m,), their vectors (d, m), and the sum of the other values."""

    values: Floats
    vectors: Floats
    rest: float


def leading(C: Floats, rows: Rows, divisor: int, k: Choice) -> Leading | None:
    """At least the pairs that a count or a fraction asks for, or None where C cannot give them."""
    if not C.trace():
        return None
    count = int(k) if is_whole(k) else len(C)  # type: ignore[arg-type]
    if len(C) >= max(_LANCZOS_COLUMNS, _LANCZOS_COLUMNS_PER_PAIR * count):
        return _by_lanczos(C, rows, divisor, count) or _by_eigh(C, rows, divisor, k)
    return _by_eigh(C, rows, divisor, k)


def _by_lanczos(C: Floats, rows: Rows, divisor: int, count: int) -> Leading | None:
    if not (pairs := checked_pairs(C, count, _least_gap)):
        return None
    values, vectors = pairs
    found = Leading(values, vectors, max(float(C.trace()) - values.sum(), 0.0))
    # No other value is above the last, so (Σ√λ)² over the others is at least this.
    is_rest_resolved = _is_resolved(max(found.rest, found.rest**2 / values[-1]), values[0])
    if is_rest_resolved and _is_resolved(values[-1], values[0]):
        return found
    if values[-1] < _SOLVED**2 * MOST_SPREAD * values[0]:  # conjugate gradients' error would show
        return None
    solve = partial(_by_conjugate_gradients, C, vectors)
    return _refined(found, solve, rows, divisor, measure_rest=not is_rest_resolved)


def _by_eigh(C: Floats, rows: Rows, divisor: int, k: Choice) -> Leading | None:
    values, vectors = np.linalg.eigh(C)
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    # A fraction gets one pair to spare, since rounding may move its count.
    d, count = len(C), count_for(k, values / C.trace()) + (not is_whole(k))
    if count >= d:
        return None
    is_rest_resolved = _is_resolved(np.sqrt(values[count:]).sum() ** 2, values[0])
    if is_rest_resolved and _is_resolved(values[count - 1], values[0]):
        return Leading(values[:count], vectors[:, :count], float(values[count:].sum()))
    # Refine up to the first wide gap at or after the count.
    shares = values / values[0]
    is_clear = -np.diff(shares) >= _least_gap(shares[:-1])
    if not (clear := np.flatnonzero(is_clear[count - 1 : d // 2])).size:
        return None
    m = count + int(clear[0])
    found = Leading(values[:m], vectors[:, :m], float(values[m:].sum()))
    solve = partial(_by_eigenvectors, values[m:], vectors[:, m:])
    return _refined(found, solve, rows, divisor, measure_rest=not is_rest_resolved)


def _is_resolved(value: float, largest: float) -> bool:
    """Whether an error of eps × `largest` in this eigenvalue is no more than the SVD's."""
    return bool(value * MOST_SPREAD >= largest)


def _least_gap(shares: Any) -> Any:
    """For each λ/λ₁, the gap/λ₁ at which C's rounding turns its vector by σ/σ₁ at most."""
    return _EPS / np.maximum(np.minimum(np.sqrt(shares), _EPS / _LEAST_GAP), _EPS)


def _refined(
    rough: Leading, solve: Solve, rows: Rows, divisor: int, *, measure_rest: bool
) -> Leading | None:
    """From C's eigenpairs and one pass over Z, whose products Z·V and Zᵀ(Z·V) square nothing.

    The vectors V are turned among themselves by the SVD of Z·V, and then toward the others by one
    step of Newton's method. That leaves a residual of eps·λ₁ times the turn, so the turn of vⱼ may
    be as large as σⱼ/σ₁.
    """
    V, (d, m) = np.ascontiguousarray(rough.vectors), rough.vectors.shape
    inner, images, outside = np.zeros((m, m)), np.zeros((m, d)), 0.0
    for block in rows():
        scores = block @ V
        inner += scores.T @ scores
        images += scores.T @ block
        if measure_rest:
            left = scores @ V.T
            left -= block
            outside += float(np.vdot(left, left))
    _, deviations, rotation = np.linalg.svd(root_of(inner / divisor))
    images = (rotation @ images).T / divisor
    residuals = images - V @ (V.T @ images)
    turns = solve(deviations**2, residuals)
    sizes = np.linalg.norm(turns, axis=0)
    if not (sizes <= np.minimum(deviations / deviations[0], _MOST_TURN)).all():
        return None
    rest = rough.rest
    if measure_rest:
        rest = max(outside / divisor - float(np.vdot(turns, residuals)), 0.0)
        if sizes @ sizes > np.sqrt(rest) / deviations[0] + _EPS:  # the step's own error would show
            return None
    return Leading(deviations**2, np.linalg.qr(V @ rotation.T + turns)[0], rest)


def _by_eigenvectors(others: Floats, basis: Floats, values: Floats, residuals: Floats) -> Floats:
    return np.asarray(basis @ (basis.T @ residuals / (values - others[:, None])))


def _by_conjugate_gradients(C: Floats, V: Floats, values: Floats, residuals: Floats) -> Floats:
    from scipy.sparse.linalg import LinearOperator, cg  # slow to import

    def shifted(value: float, vector: Floats) -> Floats:
        image = C @ vector
        return np.asarray(value * vector - image + V @ (image @ V))

    turns = np.empty_like(residuals)
    for j, value in enumerate(values):
        operator = LinearOperator(C.shape, partial(shifted, value), dtype=np.float64)
        turn, failed = cg(operator, residuals[:, j], atol=0, maxiter=_MOST_ITERATIONS)
        turns[:, j] = np.nan if failed else turn
    return turns
