from decimal import Decimal
from fractions import Fraction
from math import isqrt

import mpmath
import numpy as np
import pytest

from refpca.core.inputs import reals
from refpca.exact.fixed import Pieces, Whole
from refpca.exact.problem import _SPARE_BITS, ExactData, Problem, _cached
from tests.exact.support import erring, fractions, off_by_all_it_may


def precise(values):
    return np.frompyfunc(lambda x: mpmath.mpf(x.numerator) / x.denominator, 1, 1)(values)


@pytest.mark.parametrize("shape", [(7, 3), (15, 13), (3, 7), (11, 17)])
@pytest.mark.parametrize("scale", [False, True])
@mpmath.workprec(500)
def test_the_matrix_and_its_products_are_within_the_bits_asked_for(shape, scale):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=shape) + 9) * 10.0 ** rng.integers(-3, 9, shape[1])
    centered = np.frompyfunc(Fraction, 1, 1)(X)
    centered = precise(centered - centered.sum(axis=0) / len(X))
    data = ExactData(X, ddof=1, center=True)
    problem = data.correlation() if scale else data.covariance()
    if scale:
        centered /= ((centered**2).sum(axis=0) / (len(X) - 1)) ** 0.5
    factor = centered / mpmath.sqrt((len(X) - 1) * precise(problem.unit))
    matrix = factor.T @ factor
    entries = factor if problem.wide else matrix
    square, m = factor @ factor.T if problem.wide else matrix, min(shape)
    vectors = problem.entries(0).of_floats(np.full((m, 1), 2 / m**0.5 - 1e-9))
    images = square @ precise(fractions(vectors))

    assert abs(entries).max() <= 1
    for bits in [*range(40, 46), *range(58, 68), 131, 132, 41]:
        assert abs(precise(fractions(problem.square.entries(bits))) - square).max() <= 2.0**-bits
        assert abs(precise(fractions(problem.entries(bits))) - entries).max() <= 2.0**-bits
        found = problem.square.apply(vectors, bits)
        assert abs(precise(fractions(found)) - images).max() <= 2.0**-bits


@pytest.mark.parametrize("n", [3, 6])
@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize("odd", [Decimal("0.7"), Fraction(100, 3), 2**61 + 1, 37.0, 57.0])
def test_mixed_columns_give_the_exact_mean_rank_and_covariance(n, center, odd):
    rows = [[Decimal(i**3) / 10, odd * (i % 2), 0.5 * i, 0.25 * i, 2.0] for i in range(n)]
    X = np.array([list(map(Fraction, row)) for row in rows])
    mean = X.sum(axis=0) / n * center
    data = ExactData(reals(rows), ddof=1, center=center)
    assert data.mean.tolist() == mean.tolist()
    assert (data.rank, data.highest_rank) == (min(n, 4) - center, min(n - center, 5))
    problem = data.covariance()
    matrix = fractions(problem.exact)
    assert abs(matrix).max() <= 1
    found = (matrix.T @ matrix if problem.wide else matrix) * problem.unit
    assert found.tolist() == ((X - mean).T @ (X - mean) / (n - 1)).tolist()


@pytest.mark.parametrize("d", [1, 9, 49])
def test_a_product_keeps_its_bits_when_each_step_uses_all_the_error_that_it_may(d, monkeypatch):
    erring(monkeypatch, 1)
    exact = Whole.of_floats(np.full((d, d), 0.75))
    vector = Whole.of_floats(np.full((d, 1), 2 / isqrt(d) - 1e-9))
    found = Problem(off_by_all_it_may(exact), (d, d), Fraction(1)).apply(vector, 60)
    assert abs(fractions(found) - fractions(exact) @ fractions(vector)).max() <= 2.0**-60


@pytest.mark.parametrize("d", [5, 15, 21])
def test_so_does_the_gram_matrix_of_wide_data(d, monkeypatch):
    erring(monkeypatch, 1)
    monkeypatch.setattr("refpca.exact.problem._cached", lambda entries: entries)
    problem = Problem(off_by_all_it_may(Whole.of_floats(np.ones((2, d)))), (2, d), Fraction(1))
    assert abs(fractions(problem.square.entries(60)) - d).max() <= 2.0**-60


@pytest.mark.parametrize("more", range(_SPARE_BITS - 1, _SPARE_BITS + 3))
def test_so_does_a_cached_matrix(more, monkeypatch):
    erring(monkeypatch, 1)
    entries = _cached(off_by_all_it_may(Whole.scalar(0)))
    for bits in (60, 60 + more):
        assert abs(fractions(entries(bits))).max() <= 2.0**-bits


@pytest.mark.parametrize("n", [1, 2], ids=["wide", "tall"])
@pytest.mark.parametrize("entry", [0.7, 0.999, 1.41, 1.99])
def test_so_does_a_correlation_matrix(n, entry, monkeypatch):
    # Without centering, equal entries have correlations of exactly 1.
    data = ExactData(np.full((n, 2), entry), ddof=0, center=False)
    erring(monkeypatch, -1)
    for bits in range(40, 80):
        assert (
            abs(fractions(data._quarter_correlation(bits)) - Fraction(1, 2 * n)).max() <= 2**-bits
        )


def test_a_tiny_matrix_is_held_in_python_integers_and_a_larger_one_in_pieces():
    for shape, kind in [((5, 3), Whole), ((3, 5), Whole), ((20, 14), Pieces), ((14, 20), Pieces)]:
        assert type(ExactData(np.eye(*shape), ddof=1, center=True).covariance().exact) is kind
