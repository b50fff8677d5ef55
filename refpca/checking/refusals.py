"""Which exceptions are acceptable refusals, and not failures."""

import numpy as np

from refpca.checking.libraries.adapter import REFUSABLE, Adapter
from refpca.checking.libraries.command import ERRORS, REFUSAL
from refpca.checking.sequences.use import Use
from refpca.engine.process import GAVE_UP, LOST, TIME_LIMIT
from refpca.engine.replies import Crash
from refpca.spec.laws.tolerance import FLOAT32_SPREAD, Level
from refpca.spec.laws.truth import Truth

_MANY_ROWS = 10_000


def excuse(
    crash: Crash, role: str, adapter: Adapter, use: Use, truth: Truth, level: Level
) -> str | None:
    """Why the input goes unjudged, or None if it is valid and the crash a failure. `role` is
    that of the output that crashed, if one did."""
    case, kinds = truth.case, _kinds(adapter, use, truth)
    kinds |= {"likelihood"} if "likelihood" in role else set()
    if crash.kind == GAVE_UP:
        return f"not run: {crash.message}"
    if "large" in kinds and (crash.kind == TIME_LIMIT or crash.kind.endswith("MemoryError")):
        return f"it needs more time or memory for so many rows: {crash}"
    if crash.kind in (LOST, TIME_LIMIT):
        return None
    if "extreme-scale" in kinds and level.u > np.finfo(float).eps:
        return f"single precision cannot hold this data, and it stops with {crash}"
    if crash.kind == REFUSAL:
        return f"refused with {crash.message}"
    is_declared = any(set(each.split("+")) <= kinds for each in adapter.refuses)
    has_no_pca = not truth.variances.any() or (use.count(adapter, case) or 0) > min(case.X.shape)
    if (is_declared and crash.kind not in ERRORS) or (has_no_pca and crash.deliberate):
        return f"refused with {crash}"
    return None


def hint(crash: Crash, adapter: Adapter, use: Use, truth: Truth) -> str:
    """How to declare a refusal, if the exception looks like one."""
    kinds = sorted(_kinds(adapter, use, truth))
    if not (crash.deliberate and kinds):
        return ""
    choices = " or ".join(f"refuses={kind}" for kind in kinds)
    return f"If it is meant to refuse such input, declare the convention {choices}."


def _kinds(adapter: Adapter, use: Use, truth: Truth) -> set[str]:
    """The kinds in `REFUSABLE` that describe this input and this call."""
    X, (low, high) = truth.case.X, FLOAT32_SPREAD
    (n, d), count = X.shape, use.count(adapter, truth.case) or 0
    rank = np.count_nonzero(truth.variances)
    flags = {
        "wide": n < d,
        "singular": rank < max(min(n - 1, d), count),
        "constant-column": (X[0] == X).all(axis=0).any(),
        "one-column": d == 1,
        "two-rows": n == 2,
        "all-components": count >= min(n, d),
        "large": n > _MANY_ROWS,
        "extreme-scale": rank and not low <= truth.deviations[0] <= high,
        "integers": X.dtype.kind in "iu",
        "float32": X.dtype == np.float32,
        "one-new-row": use.new_rows == 1,
    }
    return {kind for kind, holds in flags.items() if holds} | use.traits & set(REFUSABLE)
