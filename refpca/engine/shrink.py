"""Make a failing case smaller and plainer, within a fixed amount of work.

Rows and columns are dropped from the case itself, which keeps the offset, the scale or the shape
that made it fail.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import floor, log10

import numpy as np

from refpca.core.arrays import Numbers
from refpca.engine.outcome import Outcome
from refpca.spec.cases.case import Case
from refpca.spec.cases.library import uniform

MAX_CALLS, _MAX_ENTRIES = 60, 200_000
#: A matrix with more entries is better written as a recipe.
LARGE = 400
_NEW_ROWS = 3


def shrunk(start: Outcome, failing: Callable[[Case], Outcome | None]) -> Outcome:
    """`failing` makes one call, and gives None when the failure is gone."""
    case, found, domain = start.case, start, start.reading.call.domain
    tried: set[tuple[bytes, int, int, int]] = set()
    entries = 0
    while True:
        for candidate in filter(domain.admits, _simpler(case)):
            key = candidate.X.tobytes(), len(candidate.X), candidate.k, len(candidate.new_rows)
            if key in tried:
                continue
            tried.add(key)
            entries += candidate.X.size
            if len(tried) > MAX_CALLS or entries > _MAX_ENTRIES:
                return found
            if still := failing(candidate):
                case, found = candidate, still
                break
        else:
            return found


def _simpler(case: Case) -> Iterator[Case]:
    X, (n, d) = case.X, case.X.shape

    def cut(rows: Numbers | slice, columns: Numbers | slice, k: int = case.k) -> Case:
        part = X[rows][:, columns].copy()
        k = min(k, *part.shape)
        return replace(case, X=part, k=k, new_rows=case.new_rows[:_NEW_ROWS, columns].copy())

    everything = slice(None)
    if len(case.new_rows) > _NEW_ROWS:
        yield cut(everything, everything)
    if X.size > LARGE and np.array_equal(X, uniform(n, d)):
        for rows, columns in ((n // 2, d), (n, d // 2), (n - 1, d), (n, d - 1)):
            if min(rows, columns) > case.k:
                yield replace(cut(everything, slice(columns)), X=uniform(rows, columns))
        return
    yield from (cut(everything, slice(fewer)) for fewer in _fewer(d, 2))
    yield from (cut(everything, everything, k) for k in _fewer(case.k, 1))
    yield from (cut(slice(fewer), everything) for fewer in _fewer(n, 3))
    yield from _in_small_whole_numbers(case)
    if X.dtype.kind == "f" and (spread := float(np.ptp(X, axis=0).max())):
        for digits in (1, 2, 4, 8, 12):
            plain = _rounded(X, digits - 1 - floor(log10(spread)))
            if np.array_equal(plain, X):
                break
            new_rows = _rounded(case.new_rows, digits - 1 - floor(log10(spread)))
            yield replace(case, X=plain, new_rows=new_rows)
    if 3 < n <= 8:
        yield from (cut(np.arange(n) != row, everything) for row in range(n - 1))


def _in_small_whole_numbers(case: Case) -> Iterator[Case]:
    """Rescaled and rounded, so that it can be worked by hand."""
    largest, whole = float(np.abs(case.X).max()), np.array_equal(case.X, np.rint(case.X))
    for size in (5, 9, 30, 99):
        if largest and not (whole and largest <= size):
            X, new_rows = (np.rint(rows / largest * size) + 0.0 for rows in (case.X, case.new_rows))
            if np.array_equal(np.ptp(X, axis=0) > 0, np.ptp(case.X, axis=0) > 0):
                yield replace(case, X=X.astype(case.X.dtype), new_rows=new_rows)


def _fewer(count: int, least: int) -> list[int]:
    steps = (least, count // 4, count // 2, 3 * count // 4, count - 1)
    return sorted({step for step in steps if least <= step < count})


def _rounded(values: Numbers, decimals: int) -> Numbers:
    """Python's `round` gives the float that prints short, at any scale."""
    rows = [[round(value, decimals) + 0.0 for value in row] for row in values.tolist()]
    return np.array(rows, dtype=values.dtype)
