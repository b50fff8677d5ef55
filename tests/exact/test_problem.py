from fractions import Fraction

import mpmath
import numpy as np
import pytest

from refpca.exact.problem import ExactData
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
