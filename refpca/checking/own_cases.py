"""The user's own matrices, as further cases."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.errors import InputError
from refpca.core.inputs import data_matrix
from refpca.spec.cases.case import Case, case_of
from refpca.spec.cases.library import library_cases
from refpca.spec.laws.tolerance import FLOAT32_SPREAD

#: Beyond these, proving the truth and trying every way would take many minutes.
MAX_ENTRIES, MAX_COLUMNS, MAX_RANK = 200_000, 1000, 200
_COMPONENTS = 3
_FLOAT64_SPREAD = 1e-150, 1e150
_KEPT_TYPES = (np.float32, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32)


def all_cases(own: Iterable[Any] | None) -> dict[str, Case]:
    """The library's cases, and then one for each matrix, or each file that holds one."""
    is_one_case = isinstance(own, (str, Mapping)) or hasattr(own, "shape")
    if is_one_case or not isinstance(own, Iterable | None):
        raise InputError("cases must be a list of matrices or of files, as in cases=[X]")
    cases = dict(library_cases())
    for number, given in enumerate(own or (), 1):
        is_file = isinstance(given, (str, PathLike))
        name = "own-" + (re.sub(r"[^\w.-]+", "-", Path(given).stem) if is_file else str(number))
        name += f"-{number}" if name in cases else ""
        try:
            cases[name] = _own_case(name, _read(Path(given)) if is_file else given)
        except InputError as error:
            raise InputError(f"the case {given if is_file else number}: {error}") from None
    return cases


def _read(path: Path) -> Any:
    from refpca.tables import read_table

    if not path.is_file():
        raise InputError("there is no such file")
    return read_table(path).values


def _own_case(name: str, given: Any) -> Case:
    if len(shape := getattr(given, "shape", ())) == 2:
        _require_small(*shape)
    dense = given.toarray() if hasattr(given, "toarray") else given
    X = data_matrix(dense, ddof=1, center=True, scale=False).exact()
    _require_small(*X.shape)
    if X.dtype == object:
        raise InputError("it holds numbers that float64 would round")
    dtype = getattr(given, "dtype", None)
    X = np.array(X, dtype=dtype if dtype in _KEPT_TYPES else np.float64, order="C")
    _require_variances_in_range(X)
    k = max(min(_COMPONENTS, min(X.shape) - 1), 1)
    return case_of(name, "One of your own matrices.", X, k, "own")


def _require_small(n: int, d: int) -> None:
    if n * d > MAX_ENTRIES or d > MAX_COLUMNS or min(n, d) > MAX_RANK:
        raise InputError(
            f"it is {n:,} × {d:,}, and a case may have {MAX_ENTRIES:,} entries, {MAX_COLUMNS:,} "
            f"columns, and {MAX_RANK} rows or columns on its shorter side; give a part of it"
        )


def _require_variances_in_range(X: Numbers) -> None:
    """Otherwise a right PCA would fail, since its type cannot hold the variances."""
    low, high = FLOAT32_SPREAD if X.dtype == np.float32 else _FLOAT64_SPREAD
    data = X.astype(np.float64)
    if np.abs(data).max() > high or 0 < np.ptp(data, axis=0).max() < low:
        raise InputError(
            f"its entries must be at most {high:g}, and its spread at least {low:g}, or the "
            "variances may overflow or underflow; multiply it by a constant"
        )
