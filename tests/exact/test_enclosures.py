from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from refpca.exact.enclosures import Ranges, between, roots_between

SIZES = st.integers(-400, 400).map(lambda power: Fraction(10) ** power)
BITS = st.integers(10, 300)


def ends(enclose, low, high, bits):
    (center, _), (radius, _), (exponent, _) = enclose(Ranges.of([low, 1], [high, 3]), bits)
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
