from random import Random

import numpy as np
import pytest

import refpca
from refpca.solvers import SOLVERS
from refpca.spec.cases.build import with_deviations
from refpca.spec.cases.named import named_cases


@pytest.mark.parametrize(
    ("variances", "k"),
    [
        ([10, 6, 1, 0.9, 0.8], 2),
        ([100, 3, 2, 1], 1),
        ([5, 5, 5, 0], 3),
        ([4, 3, 2, 1], 3),
        ([3, 3, 3, 3], 4),
        ([9, 1], 1),
        ([9], 1),
        ([0, 0, 0], 1),
    ],
)
def test_the_elbow_of_a_spectrum_worked_by_hand(variances, k):
    X = with_deviations(Random(0), 9, len(variances), np.sqrt(variances).tolist())
    assert len(refpca.pca(X, "elbow").variances) == k


def test_standardized_wine_has_three_components_before_its_elbow():
    assert len(refpca.pca(named_cases()["wine"].X, "elbow", scale=True).variances) == 3


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("count", range(1, 10))
def test_rounding_does_not_decide_whether_a_fraction_is_reached(solver, count):
    X = np.vstack([np.eye(10), -np.eye(10)])
    assert len(refpca.pca(X, count / 10, solver=solver).variances) == count
    assert len(refpca.pca(X, count / 10 + 1e-11, solver=solver).variances) == count + 1
