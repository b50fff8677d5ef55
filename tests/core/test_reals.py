"""Subtracting before rounding, for each kind of column that float64 would round."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from refpca import InputError
from refpca.core.inputs import reals
from refpca.core.reals import Reals, point_and_remainder

STEPS = [3, -5, 0, 1001]
FAR = {
    "int64": np.array(STEPS) + 2**62,
    "negative int64": np.array(STEPS) - 2**62,
    "uint64": np.array([2**64 - 2000 + step for step in STEPS], "u8"),
    "all of int64": np.array([2**63 - 1, -(2**63), 1, -1]),
    "long double": np.array(STEPS, np.longdouble) / 3 + 2**55,
    "decimals": np.array([Decimal(10**20 + step).scaleb(-18) for step in STEPS]),
    "fractions": np.array([10**40 + Fraction(step, 7) for step in STEPS]),
}


def beside_floats(column):
    found = reals(column[:, None])
    floats = np.c_[found.floats, 1e15 + np.arange(len(column))]
    return Reals(floats, found.long)


def assert_near(floats, exact):
    np.testing.assert_allclose(floats, exact.astype(float), rtol=2**-50)


@pytest.mark.parametrize("name", FAR)
@pytest.mark.parametrize("beyond", [Fraction(1, 3), Fraction(1, 10**12), -(2**70), 2**70, 10**300])
def test_a_difference_is_right_to_a_few_roundings_from_any_point(name, beyond):
    X = beside_floats(FAR[name])
    exact = np.frompyfunc(Fraction, 1, 1)(X.exact())
    point = exact[0] + beyond
    assert_near(X.less(*point_and_remainder(point)), exact - point)


@pytest.mark.parametrize("name", FAR)
@pytest.mark.parametrize("center", [False, True])
def test_a_long_column_is_rounded_about_its_first_entry_only_when_centering(name, center):
    X = beside_floats(FAR[name])
    exact, before = X.exact(), X.floats.copy()
    floats, origin = X.rounded(center=center)
    if center and X.long:
        assert origin.tolist() == [exact[0, 0], 0]
        exact = exact - origin
    else:
        assert origin is None
    assert_near(floats, exact)
    assert np.array_equal(X.floats, before)


@pytest.mark.parametrize("name", FAR)
def test_a_long_column_is_constant_only_if_every_digit_is(name):
    X = beside_floats(FAR[name])
    assert X.constant().tolist() == X.constant(center=False).tolist() == [False, False]
    same = X[np.array([1, 1, 1])]
    assert same.constant().tolist() == [True, True]
    assert same.constant(center=False).tolist() == [False, False]


@pytest.mark.parametrize("unit", [1, 2**53 + 1, Decimal("0.1"), Fraction(1, 3)])
def test_a_column_that_changes_only_in_its_last_row_is_not_constant(unit):
    X = reals(np.array([[0, 0]] * 99 + [[unit, 0]]))
    for center in (False, True):
        assert X.constant(center=center).tolist() == [False, True]
        assert X[:99].constant(center=center).tolist() == [True, True]
        assert not X[:99].rounded(center=center)[0].any()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_difference_past_float64s_range_is_infinite_and_is_never_rounded(sign):
    X = reals([[0], [sign * 10**400]])
    assert X.less(np.zeros(1), np.zeros(1)).tolist() == [[0], [sign * np.inf]]
    with pytest.raises(InputError, match="too large"):
        X.rounded(center=True)
    with pytest.raises(InputError, match="too large"):
        point_and_remainder(X.exact()[1])


def test_rows_that_have_not_been_checked_for_nan_still_are_after_slicing():
    with pytest.raises(InputError, match="NaN"):
        reals(reals([[1], [np.nan]], scan=False)[1:])


@pytest.mark.parametrize("tiny", [Fraction(1, 10**310), Decimal("1e-310")])
def test_a_spread_below_float64s_range_is_refused(tiny):
    X = reals([[1, tiny], [2, 2 * tiny]])
    with pytest.raises(InputError, match="spread of column 1"):
        X.rounded(center=True)


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="long double is too short here")
@pytest.mark.parametrize("sign", [1, -1])
def test_long_doubles_past_float64s_range_are_refused(sign):
    X = reals(sign * np.array([["1e400"], ["2e400"]], np.longdouble))
    with pytest.raises(InputError, match="too large"):
        X.rounded(center=True)
