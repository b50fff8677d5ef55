from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import refpca
from refpca.exact.enclosures import Ranges, angles_of, between, enclosures_of, roots_between
from refpca.exact.problem import ExactData
from refpca.exact.proof import Proof

SIZES = st.integers(-400, 400).map(lambda power: Fraction(10) ** power)
BITS = st.integers(10, 300)


def ends(enclose, low, high, bits):
    (a, b), (p, q) = low.as_integer_ratio(), high.as_integer_ratio()
    ranges = Ranges(np.array([a * q, b * q], object), np.array([p * b, 3 * b * q], object), b * q)
    (center, _), (radius, _), (exponent, _) = enclose(ranges, bits)
    return ((center + sign * radius) * Fraction(2) ** exponent for sign in (-1, 1))


@given(st.fractions(), st.fractions(0, 1), SIZES, BITS)
def test_an_enclosure_holds_its_range_and_little_more(high, width, size, bits):
    low, high = (high - width) * size, high * size
    below, above = ends(between, low, high, bits)
    assert below <= low <= high <= above
    if high:
        assert (above - below) - (high - low) <= abs(high) / 2**bits


@given(st.fractions(min_value=0), st.fractions(0, 1), SIZES, BITS)
def test_an_enclosure_of_roots_holds_them_and_little_more(root, share, size, bits):
    low, high = root * size * share, root * size
    below, above = ends(roots_between, low**2, high**2, bits)
    assert 0 <= below <= low <= high <= above
    assert (above - below) - (high - low) <= high / 2**bits


@given(st.integers(1, 10**30), BITS)
def test_an_irrational_root_is_enclosed(square, bits):
    below, above = ends(roots_between, square, square, bits)
    assert below**2 <= square <= above**2


def assert_just_holds(enclosures, ranges, power=1):
    for center, radius, exponent, (low, high) in zip(*enclosures, ranges, strict=True):
        below, above = ((center + sign * radius) * Fraction(2) ** exponent for sign in (-1, 1))
        slack = abs(high) / Fraction(2**28)
        assert low - slack <= below**power <= low <= high <= above**power <= high + slack


@pytest.mark.parametrize("scale", [False, True])
def test_each_result_is_enclosed_over_the_whole_of_the_proofs_radius(scale):
    # The columns' variances are 3 and 12, and the made-up proof has a wide radius.
    data = ExactData(np.array([[0.0, -2], [0, -2], [3, 4]]), ddof=1, center=True)
    fifth, third = Fraction(1, 5), Fraction(1, 3)
    proof = Proof(
        1, [7 * third, 0 * third], fifth, None, 44, 0, [range(1), range(1, 3)], [fifth, third]
    )
    found, total = enclosures_of(data, proof, scale=scale), 2 if scale else 15
    variances = np.array([(7 * third - fifth, 7 * third + fifth), (0 * third, 0 * third)])
    assert_just_holds(found.variances, variances)
    assert_just_holds(found.ratios, variances / total)
    assert_just_holds(found.singular_values, variances * 2, power=2)
    assert_just_holds(found.mean, [(1, 1), (0, 0)])
    assert_just_holds(found.scale, [(3, 3), (12, 12)] if scale else [(1, 1)] * 2, power=2)
    assert_just_holds(angles_of(proof), [(s, s + s**3) for s in (fifth, third)])


def test_data_with_no_variance_has_ratios_of_exactly_zero():
    proved = refpca.certify([[3, 5]] * 3)
    assert proved.ratios.tolist() == proved.ratio_radii.tolist() == [0, 0]
