from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from refpca.core.inputs import reals
from refpca.core.wholes import Wholes


@pytest.mark.parametrize("center", [0, 2**44, -(2**88), 10**40 + 7])
@pytest.mark.parametrize("spread", [3, 10**12, 10**30])
def test_a_difference_is_right_to_a_few_roundings_however_much_cancels(center, spread):
    r = Random(0)
    whole = np.array([center + r.randint(-spread, spread) for _ in range(50)], dtype=object)
    column, point = Wholes.of_integers(whole, 10**25), Fraction(3 * center + 1, 3 * 10**25)
    assert column.fractions().tolist() == [Fraction(each, 10**25) for each in whole]
    exact = (column.fractions() - point).astype(float)
    np.testing.assert_allclose(column.less(point), exact, rtol=2**-50)


@pytest.mark.parametrize("odd", ["0.10", "-7E+3", "1e-70", "1e70", "0." + "3" * 70, "0e-99"])
def test_decimals_are_taken_exactly_whether_or_not_they_are_few_enough_digits(odd):
    column = [Decimal("5.1"), Decimal(odd), 3]
    assert reals([[each] for each in column]).exact()[:, 0].tolist() == list(map(Fraction, column))


def test_decimals_need_no_object_for_each_entry():
    assert reals([[Decimal("5.10")], [Decimal("-0.3")]]).long[0].limbs.tolist() == [[51, -3]]


@pytest.mark.parametrize(
    "pair",
    [
        "sNaN 0.1",
        "Inf -Inf",
        "9e999999 9e999999",
        "1e9999999 0.1",
        "1e-9999999 0",
        "0e-9999999 0.1",
    ],
)
def test_decimals_with_no_short_and_finite_sum_are_left_to_the_general_route(pair):
    assert Wholes.of_decimals(np.array(list(map(Decimal, pair.split())))) is None


def test_the_denominator_is_one_for_integers_and_never_past_float64s_range():
    assert Wholes.of_integers(np.array([2**62 + 1])).fractions().tolist() == [2**62 + 1]
    assert Wholes.of_decimals(np.array([Decimal("1e-59")])).denominator == 10**59
    assert Wholes.of_decimals(np.array([Decimal("1e-400")])) is None
