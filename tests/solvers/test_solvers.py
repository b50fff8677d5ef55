import inspect
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import refpca
from refpca.solvers import SOLVERS, power
from refpca.solvers.mpmath import precise_pca
from refpca.spec.cases.named import named_cases
from refpca.spec.laws.checks import checks_of
from refpca.spec.laws.tolerance import LEVELS
from refpca.spec.laws.truth import truth_of
from tests.solvers.support import full_level
from tests.support import can_be_scaled, failures, solver_answer

CASES = named_cases()
H = np.array([[4, 0, 0], [-4, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
every_solver = pytest.mark.parametrize("solver", SOLVERS)


@pytest.mark.parametrize(
    "solver",
    [pytest.param(each, marks=pytest.mark.slow) if each == "mpmath" else each for each in SOLVERS],
)
@pytest.mark.parametrize("name", CASES)
def test_a_solver_meets_its_level_on_every_named_case(solver, name):
    case = CASES[name]
    for scale in {False, can_be_scaled(case.X)}:
        truth = truth_of(case, "sd" if scale else "none")
        checks = checks_of(solver_answer(case, solver, scale=scale), truth, full_level(solver))
        assert not failures(checks)
        assert {check.status for check in checks} == {"pass"}


def test_the_covariance_route_does_not_meet_the_svd_level():
    case = CASES["graded"]
    assert failures(checks_of(solver_answer(case, "eigh"), truth_of(case), LEVELS["svd"]))


@every_solver
def test_a_matrix_worked_by_hand(solver):
    result = refpca.pca(H + 10, solver=solver)
    np.testing.assert_allclose(result.variances, [6.4, 1.6, 0.4], rtol=1e-14)
    np.testing.assert_allclose(result.ratios, np.array([16, 4, 1]) / 21, rtol=1e-14)
    np.testing.assert_allclose(result.singular_values**2, [32, 8, 2], rtol=1e-14)
    np.testing.assert_allclose(result.components, np.eye(3), atol=1e-14)
    assert result.mean.tolist() == [10, 10, 10]


@every_solver
def test_ddof_changes_the_variances_and_not_the_singular_values(solver):
    result = refpca.pca(H, solver=solver, ddof=0)
    np.testing.assert_allclose(result.variances * 6, [32, 8, 2], rtol=1e-14)
    np.testing.assert_allclose(result.singular_values**2, [32, 8, 2], rtol=1e-14)


@every_solver
@pytest.mark.parametrize("ddof", [0, 1])
def test_scaling_gives_the_correlation_matrix_for_any_ddof(solver, ddof):
    X = CASES["wine"].X[::9, -5:]
    result = refpca.pca(X, solver=solver, scale=True, ddof=ddof)
    expected = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
    np.testing.assert_allclose(result.variances, expected, rtol=1e-12)
    np.testing.assert_allclose(result.transform(X).var(axis=0, ddof=ddof), expected, rtol=1e-12)


@every_solver
def test_without_centering_it_is_the_svd_of_the_data(solver):
    X = CASES["plain"].X
    result = refpca.pca(X, solver=solver, center=False)
    np.testing.assert_allclose(result.singular_values, np.linalg.svd(X)[1], rtol=1e-12)
    assert not result.mean.any()


@every_solver
def test_no_variance_gives_ratios_of_zero(solver):
    result = refpca.pca(CASES["equal-rows"].X, solver=solver)
    assert not result.variances.any()
    assert not result.ratios.any()
    assert len(refpca.pca(CASES["equal-rows"].X, 0.9, solver=solver).components) == 1


@every_solver
def test_the_first_of_the_largest_entries_is_positive(solver):
    line = np.outer([-2, -1, 0, 3], [-1, 1 + 1e-10, 0.5])
    assert np.sign(refpca.pca(line, 1, solver=solver).components).tolist() == [[1, -1, -1]]
    line = np.outer([-2, -1, 0, 3], [-1, 1 + 1e-6, 0.5])
    assert np.sign(refpca.pca(line, 1, solver=solver).components).tolist() == [[-1, 1, 1]]


@pytest.mark.parametrize(("fraction", "k"), [(0.5, 1), (0.76, 1), (0.77, 2), (0.96, 3)])
def test_a_fraction_keeps_the_fewest_components_that_reach_it(fraction, k):
    assert len(refpca.pca(H, fraction).components) == k


@every_solver
def test_the_input_is_never_changed(solver):
    X = CASES["plain"].X.copy()
    result = refpca.pca(X, 2, solver=solver, scale=True)
    result.inverse_transform(result.transform(X))
    assert np.array_equal(X, CASES["plain"].X)


@every_solver
@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[1, 2], [3, np.nan]], {}, r"X\[1, 1\] is NaN"),
        ([[1, -np.inf], [3, 4]], {}, r"X\[0, 1\] is infinite"),
        ([[Decimal("NaN"), 1], [3, 4]], {}, r"X\[0, 0\] is NaN"),
        ([[Decimal("Infinity"), 1], [3, 4]], {}, "infinite"),
        ([[1, 2, 3]], {}, "at least 2 rows"),
        (np.empty((3, 0)), {}, "no columns"),
        ([1, 2, 3], {}, r"shape is \(3,\)"),
        ([[1, 2j], [3, 4]], {}, "complex"),
        ([[Fraction(1), 2j], [3, 4]], {}, "complex"),
        ([[1, 2], [3]], {}, "ragged"),
        ([["1", "2"], ["3", "4"]], {}, "real numbers"),
        ([[1, None], [3, 4]], {}, r"X\[0, 1\] is None"),
        (np.ma.masked_equal(H, 4), {}, "masked"),
        (H, {"k": 0}, "k must be from 1 to min"),
        (H, {"k": 4}, "k must be from 1 to min"),
        (H, {"k": 1.0}, "fraction between 0 and 1"),
        (H, {"k": True}, "whole number"),
        (H, {"k": "2"}, "whole number"),
        (H, {"k": np.nan}, "whole number"),
        (H, {"ddof": 6}, "ddof"),
        ([[1, 0.1], [2, 0.1], [4, 0.1]], {"scale": True}, "column 1 of X is constant"),
        (H * 1e200, {}, "outside the range of float64"),
        ([[1.7e308], [-1.7e308]], {"scale": True}, "outside the range of float64"),
        (H * 1e-200, {}, "outside the range of float64"),
    ],
)
def test_bad_input_raises_an_error_that_names_the_cause(solver, X, options, cause):
    with pytest.raises(refpca.InputError, match=cause):
        refpca.pca(X, solver=solver, **options)


@every_solver
def test_options_may_be_narrow_numpy_integers(solver):
    X, options = np.tile(H, (50, 1)), {"ddof": np.int8(0), "oversampling": np.uint8(255)}
    found = refpca.pca(X, np.uint8(1), solver=solver, **options)
    np.testing.assert_allclose(found.variances, [32 / 6], rtol=1e-14)


def test_an_unknown_solver_lists_the_known_ones():
    with pytest.raises(refpca.InputError, match="eig, eigh, svd"):
        refpca.pca(H, solver="qr")


def test_transform_refuses_the_wrong_number_of_columns():
    with pytest.raises(refpca.InputError, match="3 columns"):
        refpca.pca(H).transform([[1], [2]])


def test_power_uses_nothing_from_linalg():
    assert "linalg" not in inspect.getsource(power)
    assert "scipy" not in inspect.getsource(power)


def test_power_raises_rather_than_return_an_unconverged_answer(monkeypatch):
    monkeypatch.setattr(power, "MAX_SQUARINGS", 10)
    with pytest.raises(refpca.ConvergenceError, match="component 1"):
        refpca.pca(CASES["near-tie"].X, solver="power")


def test_mpmath_takes_decimals_and_long_integers_exactly():
    tenths = [[Decimal(10) ** 20 + Decimal(x) / 10] for x in (1, 2, 3)]
    with mpmath.workdps(220):
        error = precise_pca(tenths, digits=200).variances[0] - mpmath.mpf(1) / 100
        assert abs(error) < mpmath.mpf(10) ** -202
    long = [[2**60 + x, 0.5] for x in (1, 2, 3)]
    assert refpca.pca(long, solver="mpmath").variances.tolist() == [1, 0]


def test_mpmath_leaves_the_global_precision_alone():
    precise_pca(H, digits=80)
    assert mpmath.mp.dps == 15
