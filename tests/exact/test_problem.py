from decimal import Decimal
from fractions import Fraction
from math import isqrt

import mpmath
import numpy as np
import pytest

from refpca.core.inputs import reals
from refpca.exact.fixed import Whole
from refpca.exact.problem import ExactData, Problem
from tests.exact.support import fractions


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
    vectors = problem.entries(0).of_floats(np.full((shape[1], 1), 2 / shape[1] ** 0.5 - 1e-9))
    images = matrix @ precise(fractions(vectors))

    assert abs(entries).max() <= 1
    square = factor @ factor.T if problem.wide else matrix
    for bits in [*range(40, 46), *range(58, 68), 131, 132, 41]:
        assert abs(precise(fractions(problem.square.entries(bits))) - square).max() <= 2.0**-bits
        assert abs(precise(fractions(problem.entries(bits))) - entries).max() <= 2.0**-bits
        assert abs(precise(fractions(problem.apply(vectors, bits))) - images).max() <= 2.0**-bits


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


@pytest.mark.parametrize("shape", [(16, 16), (4, 64)])
def test_products_keep_their_bits_when_the_entries_use_all_the_error_that_they_may(shape):
    exact = Whole.of_floats(np.full(shape, 0.75))
    problem = Problem(lambda bits: exact + Whole.scalar(1).shifted(-bits), shape, Fraction(1))
    F, vector = fractions(exact), np.full((shape[1], 1), Fraction(2, isqrt(shape[1])))
    image = (F.T @ F if problem.wide else F) @ vector
    found = problem.apply(Whole.of_floats(vector.astype(float)), 60)
    assert abs(fractions(found) - image).max() <= 2.0**-60
    if problem.wide:  # what is cached has bits to spare, up to 82 here
        for bits in (61, 82):
            assert abs(fractions(problem.square.entries(bits)) - F @ F.T).max() <= 2.0**-bits
