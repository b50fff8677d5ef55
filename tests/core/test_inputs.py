from decimal import Decimal
from fractions import Fraction

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import refpca
from refpca.core import entries
from refpca.core.inputs import reals
from refpca.solvers import SOLVERS

MASKED = np.ma.masked_equal([[1.0, 2], [2, 1], [3, 5], [-999, 4]], -999)
WAYS_IN = {
    "certify": refpca.certify,
    "pca": refpca.pca,
    "incremental": lambda X: refpca.pca(X, solver="incremental"),
    "fit": lambda X: refpca.PCA().fit(X),
    "partial_fit": lambda X: refpca.PCA().partial_fit(X),
    "transform": lambda X: refpca.pca(np.eye(2)).transform(X),
}


def beside_integers(column):
    return pd.DataFrame({"a": [1, 5, 2], "b": column})


def polars_beside_integers(column):
    return pytest.importorskip("polars").DataFrame({"a": [1, 5, 2], "b": column})


def arrow_beside_integers(column):
    return pytest.importorskip("pyarrow").table({"a": [1, 5, 2], "b": column})


class OtherTable:
    columns = ("a", "b")

    def __array__(self, dtype=None, copy=None):
        return np.array([[2**60 + 1, 0.5], [2**60 + 2, 1.5]])


@pytest.mark.filterwarnings("ignore:pandas.DataFrame with sparse columns")
@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (OtherTable, "OtherTable with numbers past 2"),
        (lambda: list(MASKED), "masked"),
        (lambda: da.from_array(MASKED, chunks=2), "masked"),
        (lambda: list(da.from_array(MASKED, chunks=2)), "masked"),
        (lambda: beside_integers(pd.Categorical([1, None, 3])), r"X\[1, 1\] is NaN"),
        (lambda: beside_integers(pd.array([1, None, 3])), r"X\[1, 1\] is <NA>"),
        (lambda: beside_integers(pd.arrays.SparseArray([1, np.nan, 3])), r"X\[1, 1\] is NaN"),
        (lambda: beside_integers(["1", "2", "3"]), r"X\[0, 1\] is '1'"),
        (lambda: beside_integers([1j, 2, 3]), r"X\[0, 1\] is complex"),
        (lambda: beside_integers(pd.date_range("2024", periods=3)), r"X\[0, 1\] is .*2024"),
        (lambda: beside_integers(pd.to_timedelta([1, 2, 3])), r"X\[0, 1\] is .*timedelta"),
        (lambda: beside_integers(pd.interval_range(0, 3)), r"X\[0, 1\] is Interval"),
        (lambda: polars_beside_integers([1, None, 3]), r"X\[1, 1\] is None"),
        (lambda: polars_beside_integers(["1", "2", "3"]), r"X\[0, 1\] is '1'"),
        (lambda: arrow_beside_integers([1, None, 3]), r"X\[1, 1\] is None"),
        (lambda: [[1, Decimal("sNaN")], [2, 3]], r"X\[0, 1\] is NaN"),
        (lambda: [[10**400, np.inf], [2, 3]], r"X\[0, 1\] is infinite"),
        (lambda: np.array([[1, np.nan], [2, 3]], np.longdouble) / 3, r"X\[0, 1\] is NaN"),
    ],
)
def test_what_is_no_number_is_refused_by_name_on_every_way_in(way, make, cause):
    with pytest.raises(refpca.InputError, match=cause):
        WAYS_IN[way](make())


def test_a_float64_array_is_not_copied():
    X = np.eye(3)
    assert reals(X).floats is X


def test_typed_columns_are_converted_with_no_work_on_single_cells(monkeypatch):
    monkeypatch.setattr(entries, "_fraction", None)
    times = np.array([0, 100, 700]) + 17 * 10**17
    kinds = {"a": [True, False, True], "b": pd.array([1, 2, 4]), "c": pd.Categorical([3, 1, 3])}
    found = reals(pd.DataFrame({**kinds, "t": times, "x": [0.5, 1, 2]}))
    assert found.floats[:, [0, 1, 2, 4]].tolist() == [[1, 1, 3, 0.5], [0, 2, 1, 1], [1, 4, 3, 2]]
    assert (list(found.long), found.long[3].dtype) == ([3], np.int64)


def test_polars_integers_of_128_bits_are_taken_exactly():
    polars = pytest.importorskip("polars", minversion="1.20")
    long = polars.Series([10**30 + 1, 10**30 + 2, 10**30 + 3], dtype=polars.Int128)
    assert refpca.pca(polars.DataFrame({"a": long, "b": [0.5] * 3})).variances[0] == pytest.approx(
        1
    )


@pytest.mark.parametrize("solver", ["svd", "mpmath"])
def test_fractions_of_numpy_integers_do_not_overflow(solver):
    counts = np.random.default_rng(0).integers(1, 100, (20, 3))
    shares = [[Fraction(count, row.sum()) for count in row] for row in counts]
    true = np.linalg.eigvalsh(np.cov((counts / counts.sum(1, keepdims=True)).T))[-1]
    assert refpca.pca(shares, solver=solver).variances[0] == pytest.approx(true, rel=1e-13)
    assert float(refpca.certify(shares).variances[0]) == pytest.approx(true, rel=1e-13)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("unit", [Decimal("1e-400"), Decimal("1e400"), 5e-324])
def test_a_spread_that_float64_cannot_hold_is_refused(solver, scale, unit):
    X = [[unit * x for x in row] for row in ([1, 2], [3, 1], [7, 5], [2, 9])]
    with pytest.raises(refpca.InputError, match=r"float64.*refpca\.certify"):
        refpca.pca(X, solver=solver, scale=scale)


def test_batches_that_differ_by_less_than_float64_holds_are_refused():
    model = refpca.PCA().partial_fit([[Decimal("1e-400")]])
    with pytest.raises(refpca.InputError, match="spread of column 0"):
        model.partial_fit([[Decimal("3e-400")]])


def test_scaling_without_centering_divides_by_the_deviation_about_zero():
    X = np.array([[101.0, 2], [102, 1], [103, 5]])
    found = refpca.pca(X, center=False, scale=True)
    np.testing.assert_allclose(found.scale, np.sqrt((X**2).sum(axis=0) / 2), rtol=1e-14)
