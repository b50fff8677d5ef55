from fractions import Fraction

import numpy as np
import pytest

from refpca import InputError
from refpca.spec.cases.case import case_of
from refpca.spec.laws.answer import Answer
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.laws.truth import truth_of
from tests.spec.laws.planting import case_with

CASE = case_with(9, 3, [90, 50, 7])
SCALES = {"none": np.ones(3), "sd": CASE.X.std(axis=0, ddof=1), "range": np.ptp(CASE.X, axis=0)}


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("scaling", SCALES)
def test_the_truth_is_the_pca_of_the_scaled_data(scaling, center):
    mean = CASE.X.mean(axis=0) * center
    about_mean = np.sqrt(np.sum((CASE.X - mean) ** 2, axis=0) / 8)
    scale = about_mean if scaling == "sd" else SCALES[scaling]
    _, sigma, Q = np.linalg.svd((CASE.X - mean) / scale)
    truth = truth_of(CASE, scaling, center)
    np.testing.assert_allclose(truth.deviations, sigma / 8**0.5)
    np.testing.assert_allclose(np.abs(truth.components @ Q.T), np.eye(3), atol=1e-12)
    for rows, seen in ((CASE.X, truth.centered), (CASE.new_rows, truth.new_centered)):
        np.testing.assert_allclose(seen * 2.0**truth.exponent, (rows - mean) / scale)
        np.testing.assert_allclose(truth.displacement(rows), seen)


@pytest.mark.parametrize("scaling", SCALES)
@pytest.mark.parametrize("power", [-900, 900])
def test_data_whose_squares_float64_cannot_hold_is_brought_near_1(scaling, power):
    truth = truth_of(case_of("extreme", "", np.ldexp(CASE.X, power), 2), scaling)
    np.testing.assert_allclose(truth.centered, truth_of(CASE, scaling).centered)
    assert 0.5 < truth.variances[0] < 4


def test_the_data_is_centered_on_a_mean_that_float64_cannot_hold():
    truth = truth_of(case_of("far", "", np.array([[0.0], [1], [1]]) + 2.0**52, 1))
    np.testing.assert_allclose(truth.centered * 2.0**truth.exponent, [[-2 / 3], [1 / 3], [1 / 3]])


def test_a_rounded_mean_is_allowed_its_step_in_the_column_that_scaling_magnifies_most():
    truth, answer = (
        truth_of(CASE, "sd"),
        Answer({"mean": CASE.X.mean(axis=0)}, None, {"mean": 0.01}),
    )
    answer.parts["mean"][SCALES["sd"].argmin()] += 0.01
    (check,) = (c for c in checks_of(answer, truth, LEVELS["svd"]) if c.law == "mean")
    assert check.ratio == pytest.approx(30 / 3**0.5)


def test_a_case_that_has_no_truth_is_refused():
    with pytest.raises(InputError, match="float64 would round"):
        truth_of(case_of("thirds", "", np.array([[Fraction(1, 3)], [Fraction(1)]]), 1))
    with pytest.raises(InputError, match="constant"):
        truth_of(case_of("constant", "", np.array([[1.0, 2], [1, 3]]), 1), "range")
