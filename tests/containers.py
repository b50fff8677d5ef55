"""The same numbers in every container that can hold them."""

from decimal import Context, Decimal, Inexact
from fractions import Fraction

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

EXACTLY = Context(prec=2000, traps=[Inexact])


def _near(offsets, steps):
    return st.sampled_from(offsets).map(lambda offset: steps.map(lambda step: offset + step))


def _steps(denominator):
    return st.integers(0, 999).map(lambda top: Fraction(top, denominator))


# Each gives the strategy for one column's entries.
_KINDS = st.one_of(
    st.just(st.integers(0, 1).map(Fraction)),
    _near([0, -500, 2**24, 2**53 - 500, 17 * 10**17, -(2**63), 2**64 - 1000, 10**40], _steps(1)),
    _near([0, 2**30, 10**17], _steps(8)),
    _near([0, 10**17, -(10**30)], _steps(100)),
    _near([0, 10**25], _steps(7)),
    st.just(st.integers(-(2**63), 2**63 - 1).map(Fraction)),
)


@st.composite
def columns(draw):
    """Lists of Fractions, of one length."""
    n, kinds = draw(st.integers(2, 6)), draw(st.lists(_KINDS, min_size=1, max_size=3))
    return [draw(st.lists(kind, min_size=n, max_size=n)) for kind in kinds]


def _as(kind, x):
    """x in that type, or None if the type cannot hold it."""
    try:
        if kind is Decimal:
            return EXACTLY.divide(x.numerator, x.denominator)
        if kind is np.longdouble:
            value = kind(float(x)) + kind(float(x - Fraction(float(x))))
        else:
            whole = kind is int or np.dtype(kind).kind in "biu"
            if whole and kind not in (int, np.bool_):
                limits = np.iinfo(kind)
                if not limits.min <= x <= limits.max:
                    return None
            with np.errstate(all="ignore"):
                value = kind(int(x) if whole else float(x))
            if whole:
                return value if int(value) == x else None
        return value if Fraction(*value.as_integer_ratio()) == x else None
    except (Inexact, OverflowError):
        return None


_NUMPY = (np.bool_, np.int16, np.int64, np.uint64, np.float32, np.float64)


def spellings(column, kinds=(*_NUMPY, np.longdouble, int, Decimal)):
    """The column as an array of each type that holds it."""
    found = []
    for kind in kinds:
        values = [_as(kind, x) for x in column]
        if not any(value is None for value in values):
            found.append(np.array(values, dtype=object if kind in (int, Decimal) else kind))
    return found


def _any_spelling(column, pick):
    return pick([*spellings(column), np.array(column, dtype=object)])


def _rows(columns, pick):
    return [list(row) for row in zip(*(_any_spelling(c, pick) for c in columns), strict=True)]


def _array(columns, pick):
    flat = _any_spelling([x for column in columns for x in column], pick)
    return flat.reshape(len(columns), -1).T


def _pandas(columns, pick):
    def series(values):
        plain = pd.Series(values, dtype=values.dtype)
        if values.dtype not in _NUMPY:
            return plain
        sparse = pd.arrays.SparseArray(values)
        return pick([plain, plain.astype("category"), *map(pd.Series, (pd.array(values), sparse))])

    return pd.DataFrame({f"c{j}": series(_any_spelling(c, pick)) for j, c in enumerate(columns)})


def _typed_columns(columns, pick):
    """For libraries with no object columns, whose decimals have up to 38 digits."""
    found = {}
    for j, column in enumerate(columns):
        options = spellings(column, (*_NUMPY, Decimal) if max(map(abs, column)) < 1e33 else _NUMPY)
        if not options:
            return None
        values = pick(options)
        found[f"c{j}"] = values.tolist() if values.dtype == object else values
    return found


def _polars(columns, pick):
    polars = pytest.importorskip("polars")
    return (typed := _typed_columns(columns, pick)) and polars.DataFrame(typed)


def _arrow(columns, pick):
    pyarrow = pytest.importorskip("pyarrow")
    return (typed := _typed_columns(columns, pick)) and pyarrow.table(typed)


def _arrow_in_pandas(columns, pick):
    table = _arrow(columns, pick)
    return table and table.to_pandas(types_mapper=pd.ArrowDtype)


def _dask_frame(columns, pick):
    dask, frames = pytest.importorskip("dask"), pytest.importorskip("dask.dataframe")
    with dask.config.set({"dataframe.convert-string": False}):
        plain = {f"c{j}": _any_spelling(c, pick) for j, c in enumerate(columns)}
        series = {name: pd.Series(values, dtype=values.dtype) for name, values in plain.items()}
        return frames.from_pandas(pd.DataFrame(series), npartitions=2)


#: Each takes the columns and a function that picks from a list. None means it cannot hold them.
CONTAINERS = {
    "rows": _rows,
    "rows of arrays": lambda columns, pick: [
        _any_spelling(row, pick) for row in zip(*columns, strict=True)
    ],
    "array": _array,
    "masked array": lambda *given: np.ma.array(_array(*given), mask=False),
    "dask array": lambda columns, pick: da.from_array(_array(columns, pick), pick([1, 2, 4])),
    "pandas": _pandas,
    "polars": _polars,
    "arrow": _arrow,
    "arrow in pandas": _arrow_in_pandas,
    "dask frame": _dask_frame,
}
