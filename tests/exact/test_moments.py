from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from refpca.core.inputs import reals
from refpca.exact.fixed import FLOAT_TERMS
from refpca.exact.moments import moments_of
from tests.exact.support import fractions


def assert_exact(moments, X):
    exact = np.array([[Fraction(x) for x in row] for row in X.tolist()])
    assert moments.n == len(X)
    assert (fractions(moments.sums)[0] / moments.denominator).tolist() == exact.sum(axis=0).tolist()
    assert (fractions(moments.products) / moments.denominator**2).tolist() == (
        exact.T @ exact
    ).tolist()


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    )
)
def test_moments_are_exact_for_any_floats(X):
    assert_exact(moments_of(X), X)


def test_moments_are_exact_at_both_ends_of_the_range():
    largest = np.finfo(float).max
    X = np.array([[largest, 5e-324], [-5e-324, -largest], [1e-310, 1 / 3]])
    assert_exact(moments_of(X), X)


def test_moments_of_fractions_merge_with_moments_of_floats():
    thirds = np.array([[Fraction(1, 3), Fraction(2, 7)], [Fraction(5), Fraction(-1, 9)]])
    floats = np.array([[0.1, 3e20], [4.0, -1e-7]])
    assert_exact(moments_of(thirds) + moments_of(floats), np.vstack([thirds, floats]))


@pytest.mark.parametrize("rows", [FLOAT_TERMS, FLOAT_TERMS + 1, 1_000_000])
def test_moments_match_python_integers_when_every_piece_is_nearly_full(rows):
    # Aligned, each is 2**21 - 1 or so in its first two pieces.
    nearly_full = ((2**21 - 2 << 22) + 2**21 - 9 << 10) + 500
    steps = (np.random.default_rng(0).integers(0, 8, (rows, 2)) << 10) + [0, 1]
    moments = moments_of((nearly_full + steps).astype(float))
    # Only the steps are added up in NumPy, whose integers hold their sums.
    sums, products = steps.sum(axis=0).astype(object), (steps.T @ steps).astype(object)
    products += nearly_full * (sums + sums[:, None]) + rows * nearly_full**2
    assert moments.denominator == 1
    assert fractions(moments.sums)[0].tolist() == (sums + rows * nearly_full).tolist()
    assert fractions(moments.products).tolist() == products.tolist()


@pytest.mark.parametrize("largest", [1.0, 1e200, np.finfo(float).max])
def test_many_rows_are_exact_whatever_the_columns_scales(largest):
    rng = np.random.default_rng(0)
    X = np.zeros((6000, 3))
    X[::40] = rng.uniform(-1, 1, (150, 3)) * [largest, 1e-300, 1e-3]
    X[40], X[80, 0] = [5e-324, 0, 1e-40], largest
    moments, exact = moments_of(X), np.frompyfunc(Fraction, 1, 1)(X[::40])
    assert fractions(moments.sums)[0].tolist() == exact.sum(axis=0).tolist()
    assert fractions(moments.products).tolist() == (exact.T @ exact).tolist()


@pytest.mark.parametrize("long", [Decimal("0.3"), Decimal("1e-20") + 1, Fraction(1, 3), 2**60 + 1])
def test_columns_that_are_not_floats_stay_exact_in_data_that_is_large_enough_to_align(
    long, monkeypatch
):
    monkeypatch.setattr("refpca.exact.moments._FEW_ENTRIES", 0)
    X = np.array([[long, 1e300], [2 * long, 0.1], [0, -3.0]], object)
    assert_exact(moments_of(reals(X)), X)
