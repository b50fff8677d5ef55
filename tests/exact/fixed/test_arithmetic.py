from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from refpca.exact.fixed import Pieces, Whole, stacks
from tests.exact.support import fractions, integers_and_unit

HALF = 2**21
both_kinds = pytest.mark.parametrize("kind", [Pieces, Whole])
# Long runs of ones and zeros make carries travel.
EDGES = [0, 1, -1, HALF, -HALF, HALF - 1, 2**88 - 1, -(2**87), 2**43 - HALF, 2**175]
INTEGERS = arrays(object, (2, 2), elements=st.sampled_from(EDGES) | st.integers(-(2**200), 2**200))
BITS = st.integers(-60, 250)


def nearly_full(shape, count, level=0):
    """Pieces of one sign, and so large that their sums of products come close to the limit."""
    pieces = HALF - np.random.default_rng(count).integers(0, 4, (count, *shape))
    return Pieces(pieces.astype(float), level)


def held_products(a, b, bits):
    yield from (a.T.product(b, bits), a.gram(bits), a.times(b, bits), a.times(b[:1, :], bits))
    yield a.column_squares(bits)


def products(a, b, bits=None):
    """Each product, beside its value in Python's own arithmetic."""
    (x, i), (y, j) = integers_and_unit(a), integers_and_unit(b)
    squares = (x * x).sum(axis=0, keepdims=True)
    values = x.T @ y * (i * j), x.T @ x * i**2, x * y * (i * j), x * y[:1] * (i * j), squares * i**2
    return zip(held_products(a, b, bits), values, strict=True)


def assert_equal(matrix, value):
    assert fractions(matrix).tolist() == value.tolist()
    assert isinstance(matrix, Whole) or np.abs(matrix.pieces).max(initial=0) <= HALF


@both_kinds
@given(x=INTEGERS, y=INTEGERS, i=BITS, j=BITS)
def test_arithmetic_is_that_of_python_integers(kind, x, y, i, j):
    a, b = kind.of_integers(x, i), kind.of_integers(y, j)
    x, y = x / Fraction(2) ** i, y / Fraction(2) ** j
    sums = [(a + b, x + y), (a - b, x - y), (a.column_sums(), x.sum(axis=0, keepdims=True))]
    for matrix, value in [(a, x), (a.shifted(j), x * Fraction(2) ** j), *sums, *products(a, b)]:
        assert_equal(matrix, value)
    for bits in (a.bits, a.bits + 22, a.bits + 110):
        assert a.integers(bits).tolist() == (x * Fraction(2) ** bits).tolist()
    assert abs(fractions(a.rounded(j)) - x).max() <= Fraction(51, 100) / Fraction(2) ** j
    for matrix, value in products(a, b, j):
        assert abs(fractions(matrix) - value).max() <= Fraction(2) ** -j


@both_kinds
@given(values=arrays(float, (2, 2), elements=st.floats(allow_nan=False, allow_infinity=False)))
def test_any_floats_are_taken_exactly(kind, values):
    assert_equal(kind.of_floats(values), np.frompyfunc(Fraction, 1, 1)(values))


@pytest.mark.parametrize("large", [2.0**20, 2.0**21, 2.0**22, 2.0**44, np.finfo(float).max])
def test_the_least_float_is_kept_beside_a_large_one(large):
    values = np.array([[large, 5e-324]])
    assert_equal(Pieces.of_floats(values), np.frompyfunc(Fraction, 1, 1)(values))


def test_a_float_is_found_wherever_its_bits_lie_in_a_long_stack():
    exponents = np.arange(1000)[None]
    values, found = Pieces.of_floats(np.full(exponents.shape, 0.7), exponents).frexp()
    np.testing.assert_allclose(values, 0.7, rtol=1e-15)
    assert (found == exponents).all()


@both_kinds
@pytest.mark.parametrize("step", [1, 22, 439, 450, 881, 3000])
def test_exponents_past_the_range_of_floats_are_kept(kind, step):
    values, exponents = np.array([[0.7, -0.9, 0, 0.6, 0.8]]), step * np.array([[2, 1, 9, 0, -1]])
    matrix = kind.of_floats(values, exponents)
    powers = np.array([[Fraction(2) ** exponent for exponent in exponents[0].tolist()]])
    assert_equal(matrix, np.frompyfunc(Fraction, 1, 1)(values) * powers)
    found, found_exponents = matrix.frexp()
    np.testing.assert_allclose(found, values, rtol=1e-15)
    assert (found_exponents == exponents)[values != 0].all()


@both_kinds
def test_a_floats_own_exponent_adds_to_the_one_given(kind):
    assert_equal(kind.of_floats(np.array([[1.0, -6.0]]), np.array([[3, -1]])), np.array([[8, -3]]))


@pytest.mark.parametrize(("rows", "count"), [(683, 3), (1024, 2), (2048, 1), (2049, 1), (4100, 2)])
def test_sums_at_the_edge_of_float64_do_not_round(rows, count):
    for matrix, value in products(nearly_full((rows, 1), count), nearly_full((rows, 1), count + 1)):
        assert_equal(matrix, value)


def test_a_sum_that_fills_float64_can_still_take_an_odd_carry():
    a, b = (Pieces(np.full((2, 1024, 1), float(HALF)), 0) for _ in "ab")
    a.pieces[0, 0] -= 2
    assert_equal(a.T.product(b), fractions(a).T @ fractions(b))


@both_kinds
def test_a_matrix_is_rounded_to_the_nearest_and_a_shortened_product_is_short(kind):
    x = np.array([[3 * 2**42 // 8, 5 * 2**42 // 8, -5 * 2**42 // 8]], object) * 4
    a = kind.of_integers(x, 66)
    assert a.rounded(22).integers(22).tolist() == [[0, 1, -1]]
    assert all(matrix.bits <= 44 for matrix in held_products(a, a, 44))


@pytest.mark.slow
def test_sums_at_the_edge_of_int64_do_not_overflow():
    long = Pieces(np.full((1100, 2048, 1), -float(HALF)), 0)
    assert_equal(long.gram(), 2048 * fractions(long[:1, :]) ** 2)


def test_a_product_over_a_million_rows_is_exact():
    a, b = nearly_full((10**6, 1), 1), nearly_full((10**6, 1), 2)
    low, high = (a.pieces[0].T.astype(np.int64) @ b.pieces.astype(np.int64)).astype(object)
    assert_equal(a.T.product(b), low + (high << 22))  # each of the two sums is below 2**62


@pytest.mark.parametrize(("rows", "count"), [(1, 4), (31, 4), (15, 16)])
def test_a_shortened_product_is_within_its_bound_when_all_that_it_skips_adds_up(rows, count):
    a = nearly_full((rows, 1), count, -count)
    values = [value for _, value in products(a, a)]
    for bits in range(22 * count - 48, 22 * count - 3):
        for matrix, value in zip(held_products(a, a, bits), values, strict=True):
            assert abs(fractions(matrix) - value).max() <= Fraction(77, 100 << bits)


@pytest.mark.parametrize("terms", [1, 3, 1023, 1024, 10**6])
def test_the_levels_called_negligible_are_and_one_more_would_not_be(terms):
    for bits in range(-30, 30):
        highest = (
            terms * HALF**2 * Fraction(2) ** (22 * (stacks.negligible(terms, bits) - 1) + bits)
        )
        assert Fraction(1, 2**24) <= highest < Fraction(1, 4)


@pytest.mark.parametrize("most", [0, 1])
def test_only_rows_that_are_zero_in_a_piece_are_left_out_of_a_gram_matrix(most):
    a = nearly_full((9, 2), 3)
    a.pieces[0, 2:], a.pieces[0, 1, 0], a.pieces[1, :6] = most, 0, most
    assert_equal(a.gram(), fractions(a).T @ fractions(a))


def test_only_terms_that_are_zero_throughout_are_left_out_of_a_product():
    rng = np.random.default_rng(0)
    for _ in range(20):
        a, b = (rng.integers(-1, 3, (2, 9, 3)) * (rng.random((2, 9, 3)) < 0.2) for _ in "ab")
        for matrix, value in products(Pieces(a.astype(float), 0), Pieces(b.astype(float), 0)):
            assert_equal(matrix, value)


def test_a_term_of_ones_among_zeros_is_not_left_out_of_a_product():
    a = Pieces(np.eye(9, 1)[None], 0)
    assert_equal(a.T.product(a), np.array([[1]]))


def test_the_columns_of_a_tall_matrix_add_up():
    a = nearly_full((5, 2), 3)
    assert_equal(a.column_sums(), fractions(a).sum(axis=0, keepdims=True))


def test_large_matrices_multiply_a_few_pieces_at_a_time():
    a, b = nearly_full((182, 182), 2), nearly_full((1, 182), 5)
    assert_equal(a.times(b)[:2, :], fractions(a[:2, :]) * fractions(b))


def test_equal_matrices_are_equal_stacks_however_they_were_added_up():
    random = Random(0)
    terms = [Pieces.scalar(sign * edge) for edge in EDGES for sign in (1, -1)]
    terms.append(expected := Pieces.scalar(HALF << 44))
    for _ in range(20):
        random.shuffle(terms)
        total = sum(terms[1:], terms[0])
        assert (total.level, total.pieces.tolist()) == (2, expected.pieces.tolist())
    assert expected.pieces.ravel().tolist() == [-HALF, 1]
    assert ((total - expected).level, len((total - expected).pieces)) == (0, 0)
