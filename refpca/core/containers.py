"""The entries of any container, taken before its own conversion can round or unmask them.

`np.asarray` gives a whole table one type, which rounds long integers and decimals and can turn a
missing value into a number. So a table is taken a column at a time, each in its own type.
"""

import re
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from refpca.core.arrays import Numbers
from refpca.core.entries import EXACT_INTEGERS
from refpca.core.errors import InputError

# The types of polars that NumPy has too.
_POLARS_PLAIN = re.compile("Boolean|(U?Int|Float)(8|16|32|64)")


def is_sparse(X: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(X))


def is_dask_array(X: object) -> bool:
    return _is_a(X, "dask.array", "Array")


def computed(X: Any) -> Any:
    """What a Dask array or frame stands for, with its mask or its columns' types."""
    return X.compute() if hasattr(X, "__dask_graph__") else X


def columns_of(X: Any) -> list[Numbers] | None:
    """The columns of a pandas, polars or Arrow table, or None where one array holds X exactly."""
    if _is_a(X, "pandas", "DataFrame"):
        types = set(X.dtypes)
        if len(types) == 1 and isinstance(types.pop(), np.dtype):
            return None
        return [_pandas_column(column) for _, column in X.items()] or None
    if _is_a(X, "polars", "DataFrame"):
        return list(map(_polars_column, X.get_columns())) or None
    if _is_a(X, "pyarrow", "Table") or _is_a(X, "pyarrow", "RecordBatch"):
        return list(map(_arrow_column, X.columns)) or None
    return None


def array_of(X: Any, name: str) -> Numbers:
    """X as one array, of Python objects if no NumPy type holds all its entries."""
    if hasattr(X, "toarray"):
        raise InputError(f"{name} is a sparse matrix; pass {name}.toarray()")
    is_rows = isinstance(X, Sequence) and not isinstance(X, (str, bytes, memoryview))
    if is_rows and not set(map(type, X)) <= {list, tuple, np.ndarray}:
        X = [_unmasked(computed(row), name) for row in X]
    try:
        array = np.asanyarray(X)
    except ValueError:
        raise InputError(f"{name} is ragged: its rows do not all have the same length") from None
    except (TypeError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read as an array: {error}") from None
    array = np.asarray(_unmasked(array, name))
    # If floats were mixed with integers past 2**53, the conversion has rounded those.
    is_other_table = hasattr(type(X), "columns") and not _is_a(X, "pandas", "DataFrame")
    if (is_rows or is_other_table) and _has_long_floats(array):
        if is_rows:
            return np.asarray(X, dtype=object)
        raise InputError(
            f"{name} is a {type(X).__name__} with numbers past 2**53, which its conversion to an "
            "array may round; pass a pandas, polars or Arrow table, or an array"
        )
    return array


def _has_long_floats(array: Numbers) -> bool:
    return array.dtype.kind == "f" and bool((np.abs(array) >= np.float64(EXACT_INTEGERS)).any())


def _unmasked(X: Any, name: str) -> Any:
    if _is_a(X, "numpy.ma", "MaskedArray") and np.ma.is_masked(X):
        raise InputError(f"{name} has masked entries; fill them in or drop their rows")
    return X


def _pandas_column(column: Any) -> Numbers:
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return np.asarray(column)
    # Nullable and Arrow types name their NumPy type in one way, and sparse types in another.
    plain = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", None))
    is_interval = dtype.name.startswith("interval")
    if plain is not None and plain.kind in "biuf" and not is_interval and not column.hasnans:
        return np.asarray(column.array, dtype=plain)
    return _objects(column.tolist())


def _polars_column(column: Any) -> Numbers:
    if _POLARS_PLAIN.fullmatch(str(column.dtype)) and not column.null_count():
        return np.asarray(column.to_numpy())
    return _objects(column.to_list())


def _arrow_column(column: Any) -> Numbers:
    types = sys.modules["pyarrow"].types
    tests = (types.is_boolean, types.is_integer, types.is_floating)
    if any(test(column.type) for test in tests) and not column.null_count:
        return np.asarray(column)
    return _objects(column.to_pylist())


def _objects(values: list[Any]) -> Numbers:
    return np.fromiter(values, object, len(values))


def _is_a(X: object, module: str, name: str) -> bool:
    """`isinstance` without the import: X cannot be from a module that is not loaded."""
    return isinstance(X, getattr(sys.modules.get(module), name, ()))
