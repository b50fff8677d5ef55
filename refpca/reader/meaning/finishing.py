"""Right scores that the code goes on to change on purpose, as by scaling them to [0, 1].

Only changes that no slip makes are here. A factor or a shift for each column may be a slip.
"""

from collections.abc import Iterator

import numpy as np

from refpca.core.arrays import Floats
from refpca.engine.convert import variance_factor
from refpca.reader import prose
from refpca.reader.meaning.rows import Rows
from refpca.reader.meaning.shown import Draft
from refpca.reader.meaning.spectra import DIVISORS
from refpca.spec.laws.tolerance import resembles


def finishing_of(draft: Draft, rows: Rows) -> str | None:
    """What sets these apart from the right scores, in words that follow "right but for"."""
    whole = rows.on(rows.case)
    got = whole[:, np.diff(whole, 2, axis=0).any(axis=0)]  # without constants and row numbers
    if not got.size:
        return None
    right = draft.right_scores(rows.case, got.shape[1])
    if right.shape != got.shape:
        return None
    right = right * np.where(np.sum(got * right, axis=0) < 0, -1, 1)
    if resembles(got, right):
        return "the columns that were added" if got.shape != whole.shape else None
    step = 0.0 if rows.value.decimals is None else 10.0**-rows.value.decimals / np.ptp(got)
    for change, changed in _changes(
        right, got, whitens=prose.mentions_whitening(draft.context.text)
    ):
        if resembles(_from_0_to_1(got), _from_0_to_1(changed), 2 * step):
            return change
    return None


def _changes(right: Floats, got: Floats, *, whitens: bool) -> Iterator[tuple[str, Floats]]:
    yield "a rescaling", right
    lowered = right - right.min(axis=0)
    for each in (lowered, lowered / lowered.max(axis=0), right / np.abs(right).max(axis=0)):
        yield "the range that each column is given", each
    yield "the length that each row is given", right / np.linalg.norm(right, axis=1, keepdims=True)
    for divisor in DIVISORS if whitens else ():
        variances = right.var(axis=0, ddof=1) * variance_factor(divisor, len(right))
        added = right[:, 0].var() / got[:, 0].var() - variances[0]
        yield "what is added to the variances in whitening", right / np.sqrt(variances + added)


def _from_0_to_1(values: Floats) -> Floats:
    return np.asarray((values - values.min()) / np.ptp(values))
