"""Laws about an answer's form: its shapes, its count, and what the call left alone."""

import numpy as np

from refpca.spec.laws.answer import Share
from refpca.spec.laws.comparison import Comparison
from refpca.spec.laws.law import holds, law
from refpca.spec.laws.tolerance import THRESHOLD


@law("runs", absolute=True, any_subspace=True)
def runs(c: Comparison) -> float:
    """The call answers, with no exception and within the limits."""
    return holds(bool(c.answer.parts))


@law("shapes", absolute=True, any_subspace=True)
def shapes(c: Comparison) -> float:
    """Every output has the shape that n, d and k call for."""
    count = c.parts.get("count")
    counted = count is None or c.k == count
    as_asked = not isinstance(c.answer.asked, int) or c.k == c.answer.asked
    return holds(not c.misshapen and bool(counted) and as_asked)


@law("finite", absolute=True, any_subspace=True)
def finite(c: Comparison) -> float:
    """Finite data gives finite outputs. With no variance at all, ratios may be 0 / 0."""
    undefined = () if c.truth.variances[0] else ("ratios", "retained")
    parts = (part for role, part in c.answer.parts.items() if role not in undefined)
    return holds(all(np.count_nonzero(np.isfinite(part)) == part.size for part in parts))


@law("real", absolute=True, any_subspace=True)
def real(c: Comparison) -> float | None:
    """For real data, a library's outputs have a real type, and not a complex one."""
    return None if c.answer.real is None else holds(c.answer.real)


@law("input-unchanged", absolute=True, any_subspace=True)
def input_unchanged(c: Comparison) -> float | None:
    """The caller's data is the same after the call as before."""
    return None if c.answer.input_changed is None else holds(not c.answer.input_changed)


@law("fraction", any_subspace=True)
def fraction(c: Comparison) -> float | None:
    """Asked for a fraction of the variance, it keeps the fewest components that reach it."""
    share, total = c.answer.asked, c.truth.variances.sum()
    if not isinstance(share, Share) or c.k is None or not total:
        return None
    margin = THRESHOLD * 2 * c.bounds.pairs.trace() / total
    if share.each:
        fewest, most = ((c.truth.ratios > share.fraction + m).sum() for m in (margin, -margin))
    else:
        cumulative = np.cumsum(c.truth.ratios)
        fewest, most = ((cumulative < share.fraction + m).sum() + 1 for m in (-margin, margin))
        if c.answer.captures:
            most = (cumulative * c.answer.captures < share.fraction + margin).sum() + 1
    return holds(bool(fewest <= c.k <= most))
