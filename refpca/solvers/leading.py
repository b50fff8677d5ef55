"""The leading eigenpairs of C = ZᵀZ/divisor, as accurate as Z's SVD, or nothing if they are not."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from refpca.core.arrays import Floats
from refpca.core.inputs import is_whole
from refpca.solvers.choice import Choice, count_for
from refpca.solvers.lanczos import checked_pairs
from refpca.solvers.roots import MOST_SPREAD, root_of

#: Gives Z, a block of rows at a time.
Rows: TypeAlias = Callable[[], Iterable[Floats]]

_EPS = float(np.finfo(np.float64).eps)
# C's rounding turns a vector by about eps·λ₁/gap, and Newton's step mends only a small turn.
_LEAST_GAP, _MOST_TURN = 2.0**-40, 2.0**-10
# Lanczos' method is the quicker on a matrix with this many columns, and this many for each pair.
_LANCZOS_COLUMNS, _LANCZOS_COLUMNS_PER_PAIR = 300, 30


class Leading(NamedTuple):
    """Falling values (m,), their vectors (d, m), and the sum of the other values."""

    values: Floats
    vectors: Floats
    rest: float


def leading(C: Floats, rows: Rows, divisor: int, k: Choice) -> Leading | None:
    """At least the pairs that a count or a fraction asks for."""
    d, total = len(C), float(C.trace())
    if not total:
        return None
    count = int(k) if is_whole(k) else d  # type: ignore[arg-type]
    is_few = d >= max(_LANCZOS_COLUMNS, _LANCZOS_COLUMNS_PER_PAIR * count)
    if is_few and (pairs := checked_pairs(C, count)):
        values, vectors = pairs
        rest = max(total - values.sum(), 0.0)
        # No other value is above the last, so this is the least that their roots can add up to.
        if _is_resolved(values[-1], values[0]) and _is_resolved(
            max(rest, rest**2 / values[-1]), values[0]
        ):
            return Leading(values, vectors, rest)

    values, vectors = np.linalg.eigh(C)
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    if not is_whole(k):
        count = count_for(k, values / total) + 1  # one to spare, since rounding may move the count
    if count >= d:
        return None
    is_rest_resolved = _is_resolved(np.sqrt(values[count:]).sum() ** 2, values[0])
    if is_rest_resolved and _is_resolved(values[count - 1], values[0]):
        return Leading(values[:count], vectors[:, :count], float(values[count:].sum()))
    return _mended(values, vectors, count, rows, divisor, measure_rest=not is_rest_resolved)


def _is_resolved(value: float, largest: float) -> bool:
    return bool(value * MOST_SPREAD >= largest)


def _mended(
    values: Floats, basis: Floats, count: int, rows: Rows, divisor: int, *, measure_rest: bool
) -> Leading | None:
    """From C's eigenpairs and one pass over Z, whose products Z·V and Zᵀ(Z·V) square nothing.

    The leading vectors V are turned among themselves by the SVD of Z·V, and then toward the
    others by one step of Newton's method: qᵢ is added to vⱼ with the weight qᵢᵀCvⱼ / (λⱼ − λᵢ).
    That leaves a residual of eps·λ₁ times the weights, so they may be as large as σⱼ/σ₁.
    """
    d = len(values)
    shares = values / values[0]
    gaps = -np.diff(shares)
    is_clear = (gaps >= _LEAST_GAP) & (gaps * np.sqrt(shares[:-1]) >= _EPS)
    clear = np.flatnonzero(is_clear[count - 1 : d // 2])
    if not clear.size:
        return None
    m = count + int(clear[0])
    V, others = np.ascontiguousarray(basis[:, :m]), basis[:, m:]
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
    couplings = (rotation @ images @ others).T / divisor
    turns = couplings / (deviations**2 - values[m:, None])
    sizes = np.linalg.norm(turns, axis=0)
    if not (sizes <= np.minimum(deviations / deviations[0], _MOST_TURN)).all():
        return None
    rest = float(values[m:].sum())
    if measure_rest:
        rest = max(outside / divisor - float(np.vdot(turns, couplings)), 0.0)
        if sizes @ sizes > np.sqrt(rest / values[0]) + _EPS:  # the step's own error would show
            return None
    return Leading(deviations**2, np.linalg.qr(V @ rotation.T + others @ turns)[0], rest)
