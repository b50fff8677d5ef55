"""The user's own matrices, as further cases."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from refpca.core.errors import InputError
from refpca.core.inputs import data_matrix
from refpca.spec.cases.case import Case, case_of
from refpca.spec.cases.library import library_cases

#: Beyond these, proving the truth and trying every way would take many minutes.
MAX_ENTRIES, MAX_COLUMNS, MAX_RANK = 200_000, 1000, 200
_COMPONENTS = 3
_EXACT_TYPES = (np.float32, np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32)


def all_cases(own: Iterable[Any] | None) -> dict[str, Case]:
    """The library's cases, and then one for each matrix, or each file that holds one."""
    if isinstance(own, (str, PathLike, Mapping)) or hasattr(own, "shape"):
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
    X = np.array(X, dtype=dtype if dtype in (*_EXACT_TYPES, np.int64) else np.float64, order="C")
    k = max(min(_COMPONENTS, min(X.shape) - 1), 1)
    return case_of(name, "One of your own matrices.", X, k, "own")


def _require_small(n: int, d: int) -> None:
    if n * d > MAX_ENTRIES or d > MAX_COLUMNS or min(n, d) > MAX_RANK:
        raise InputError(
            f"it is {n:,} × {d:,}, and a case may have {MAX_ENTRIES:,} entries, {MAX_COLUMNS:,} "
            f"columns, and {MAX_RANK} rows or columns on its shorter side; give a part of it"
        )
