"""Each container gives up its entries unrounded, and in NumPy's types where it has them."""

import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

from refpca import InputError
from refpca.core.containers import array_of, columns_of, computed, is_sparse

LONG = 2**53 + 1
COLUMNS = {"a": [LONG, 1], "b": [0.5, 2.0], "c": [True, False]}
TABLES = {
    "pandas": pd.DataFrame,
    "nullable pandas": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "polars": lambda columns: pytest.importorskip("polars").DataFrame(columns),
    "Arrow table": pa.table,
    "Arrow batch": pa.RecordBatch.from_pydict,
}


class OtherTable:
    columns = ("a",)

    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return np.array([[self.value], [0]])


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_taken_a_column_at_a_time(name):
    columns = columns_of(TABLES[name](COLUMNS))
    assert [each.tolist() for each in columns] == list(COLUMNS.values())
    assert [each.dtype.kind for each in columns] == ["i", "f", "b"]


@pytest.mark.parametrize("name", TABLES)
def test_a_missing_entry_is_no_number_and_does_not_round_its_column(name):
    column = [LONG, None] if "pandas" not in name else pd.array([LONG, None])
    (found,) = columns_of(TABLES[name]({"a": column}))
    assert (found.dtype, found[0]) == (object, LONG)


@pytest.mark.parametrize("name", TABLES)
def test_text_is_left_as_objects(name):
    assert columns_of(TABLES[name]({"a": ["1"], "b": [1]}))[0].dtype == object


@pytest.mark.parametrize("name", ["pandas", "polars", "Arrow table"])
def test_a_table_with_no_columns_is_left_to_the_check_of_its_shape(name):
    assert columns_of(TABLES[name]({})) is None


def test_a_frame_of_one_numpy_type_is_taken_whole_however_large_its_numbers():
    frame = pd.DataFrame({"a": [1e300, 1], "b": [0.5, 2]})
    assert columns_of(frame) is None
    assert np.shares_memory(array_of(frame, "X"), frame.to_numpy())


@pytest.mark.parametrize("sign", [1, -1])
def test_floats_in_a_list_do_not_round_the_integers_beside_them(sign):
    assert array_of([[sign * LONG, 0.5]], "X").tolist() == [[sign * LONG, 0.5]]
    assert array_of([[sign * (LONG - 2), 0.5]], "X").dtype == float
    assert array_of([[sign * LONG, 1]], "X").dtype.kind == "i"


def test_an_unknown_table_is_refused_only_if_it_may_have_rounded_something():
    assert array_of(OtherTable(0.5), "X").tolist() == [[0.5], [0]]
    assert array_of(OtherTable(LONG), "X").tolist() == [[LONG], [0]]
    with pytest.raises(InputError, match=r"past 2\*\*53"):
        array_of(OtherTable(float(LONG)), "X")


def test_a_masked_array_is_refused_only_if_an_entry_is_masked():
    X = np.ma.masked_equal([[1.0, 2], [3, 4]], 9)
    assert type(array_of(X, "X")) is np.ndarray
    X[1, 1] = np.ma.masked
    for each in (X, list(X)):
        with pytest.raises(InputError, match="masked entries"):
            array_of(each, "X")


def test_a_buffer_is_an_array_and_not_a_list_of_rows():
    assert array_of(memoryview(np.eye(2)), "X").tolist() == [[1, 0], [0, 1]]


def test_a_sparse_matrix_is_recognized_and_never_made_dense_unasked():
    X = scipy.sparse.csr_array(np.eye(2))
    assert (is_sparse(X), is_sparse(X.toarray())) == (True, False)
    with pytest.raises(InputError, match=r"pass Z\.toarray"):
        array_of(X, "Z")


def test_nothing_is_sparse_before_scipy_is_imported(monkeypatch):
    monkeypatch.delitem(sys.modules, "scipy.sparse")
    assert not is_sparse([[1]])


def test_a_dask_array_keeps_its_mask_when_it_is_computed():
    X = pytest.importorskip("dask.array").from_array(np.ma.masked_equal([[1.0], [2]], 2))
    with pytest.raises(InputError, match="masked entries"):
        array_of(computed(X), "X")


def test_an_arrow_column_of_times_is_not_taken_for_numbers():
    assert columns_of(pa.table({"a": pa.array([1], pa.duration("s"))}))[0].dtype == object
