from decimal import Decimal
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

import refpca
from refpca.exact import problem
from refpca.solvers.mpmath import precise_pca
from refpca.spec.cases.build import with_exact_spectrum
from refpca.spec.cases.named import named_cases
from tests.support import can_be_scaled

CASES = {name: case for name, case in named_cases().items() if name not in ("tall", "wine")}
RADII = {
    "variances": "variance_radii",
    "ratios": "ratio_radii",
    "singular_values": "singular_value_radii",
    "mean": "mean_radii",
    "scale": "scale_radii",
}


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(700):
        yield


def products(rows, others):
    """rows @ others.T, several times quicker."""
    return np.array([[mpmath.fdot(a, b) for b in others.tolist()] for a in rows.tolist()])


@pytest.mark.parametrize("name", CASES)
def test_the_bounds_hold_against_mpmath_and_are_narrow(name):
    X = CASES[name].X
    for scale in {False, can_be_scaled(X)}:
        proved = refpca.certify(X, scale=scale)
        variances = proved.variances[: proved.rank].tolist() or [1]
        # mpmath's error is relative to the largest variance, and its root shows in singular values.
        digits = 100 + int(mpmath.log10(variances[0] / variances[-1]))
        precise = precise_pca(X, digits=2 * digits, scale=scale)
        own_error = mpmath.mpf(10) ** (10 - digits)
        for field, radii in RADII.items():
            values, radii, true = (
                getattr(proved, field),
                getattr(proved, radii),
                getattr(precise, field),
            )
            assert all(abs(values - true) <= radii + max(abs(true)) * own_error), field
            assert all(radii <= abs(values) / 10**50), field
        overlaps = products(proved.components, precise.components)
        for cluster in proved.clusters:
            if cluster[0] < proved.rank:
                inside = overlaps[np.ix_(cluster, cluster)] @ precise.components[list(cluster)]
                outside = proved.components[list(cluster)] - inside
            else:
                outside = overlaps[list(cluster), : proved.rank]
            for row in outside:
                assert mpmath.norm(row.tolist()) <= proved.angles[cluster[0]] + own_error
        assert max(proved.angles) < mpmath.mpf("1e-50")
        gram = products(proved.components, proved.components)
        assert abs(gram - np.eye(len(gram))).max() < mpmath.mpf("1e-50")


@pytest.mark.parametrize(
    ("d", "lengths", "clusters"),
    [
        (4, [9, 5, 2, 1], [[0], [1], [2], [3]]),
        (5, [7, 7, 3, 3, 3], [[0, 1], [2, 3, 4]]),
        (4, [5, 2, 0], [[0], [1], [2, 3]]),
        (3, [10**20 + 1, 10**20, 1], [[0], [1], [2]]),
        (4, [10**60, 10**30, 1, 1], [[0], [1], [2, 3]]),
        (11, [6, 6, 1], [[0, 1], [2], [3, 4, 5]]),
    ],
)
@pytest.mark.parametrize("digits", [5, 50, 300])
def test_a_spectrum_known_exactly_is_enclosed(d, lengths, clusters, digits):
    X, factor = with_exact_spectrum(Random(1), d, lengths)
    proved = refpca.certify(X + 10**30, digits=digits, ddof=len(X) - 1)
    true = np.array([factor * length**2 for length in lengths] + [0] * d)[: len(proved.variances)]

    assert all(abs(proved.variances - true) <= proved.variance_radii)
    assert all(proved.variance_radii <= proved.variances / 10**digits)
    assert proved.rank == np.count_nonzero(lengths)
    if digits >= 50:
        assert [list(cluster) for cluster in proved.clusters] == clusters


def test_a_zero_is_proved_by_rank_and_a_near_zero_is_not_mistaken_for_one():
    line = [[Decimal(x) / 10, Decimal(3 * x) / 10] for x in (1, 2, 7)]
    exact, nearly = refpca.certify(line), refpca.certify(np.array(line, dtype=float))

    assert (exact.rank, exact.variances[1], exact.variance_radii[1]) == (1, 0, 0)
    assert nearly.rank == 2
    assert 0 < nearly.variance_radii[1] < nearly.variances[1] / 10**50 < 1e-80


def test_an_irrational_correlation_is_enclosed():
    proved = refpca.certify([[0, 0], [1, 0], [2, 1]], scale=True, digits=100)
    r = mpmath.sqrt(3) / 2
    assert all(abs(proved.variances - [1 + r, 1 - r]) <= proved.variance_radii)


def test_center_and_ddof_are_honoured():
    proved = refpca.certify([[Fraction(3), 4], [6, 8]], center=False, ddof=0)
    assert abs(proved.variances[0] - 62.5) <= proved.variance_radii[0]
    assert proved.mean.tolist() == [0, 0]


def test_the_signs_are_those_of_the_solvers():
    X = CASES["wide"].X
    np.testing.assert_allclose(
        refpca.certify(X).components[:4].astype(float), refpca.pca(X, 4).components, atol=1e-13
    )


def test_digits_survive_a_low_working_precision():
    with mpmath.workdps(15):
        variance = refpca.certify([[0], [1], [1]]).variances[0]
    assert abs(variance - mpmath.mpf(1) / 3) < mpmath.mpf("1e-51")


@pytest.mark.parametrize("digits", [0, -1, 2.5, 10**6])
def test_bad_digits_are_refused(digits):
    with pytest.raises(refpca.InputError, match="digits"):
        refpca.certify([[1], [2]], digits=digits)


RNG = np.random.default_rng(0)
NORMAL = RNG.normal(size=(30, 14))
LEFT, _, RIGHT = np.linalg.svd(NORMAL - NORMAL.mean(axis=0), full_matrices=False)
# Large enough for BLAS: the name, the data, and how many clusters it has.
LARGER = {
    "separated": (NORMAL, 14),
    "tied but for rounding": (LEFT @ RIGHT, 14),
    "near ties in pairs": (LEFT * np.repeat(np.arange(1, 8), 2) @ RIGHT, 14),
    "28 decades": (LEFT * np.logspace(0, -14, 14) @ RIGHT, 14),
    "columns from 1e-60 to 1e60": (NORMAL * np.logspace(-60, 60, 14), 14),
    "duplicated columns": (np.hstack([NORMAL[:, :7]] * 2), 8),
    "exact ties": (np.kron(np.eye(2), np.vstack([NORMAL[:8, :7], -NORMAL[:8, :7]])), 7),
    "wide": (NORMAL.T[:11, :18], 11),
    "wide with repeated rows": (NORMAL.T[[0, 1, 2, 3, 4, 5] * 2, :16], 6),
}


@pytest.mark.parametrize("name", LARGER)
@pytest.mark.parametrize("scale", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_blas_and_python_integers_prove_the_same(name, scale, monkeypatch):
    X, clusters = LARGER[name]
    proved = refpca.certify(X, scale=scale)
    monkeypatch.setattr(problem, "_SMALL_PRODUCT", np.inf)
    finer = refpca.certify(X, scale=scale, digits=90)

    assert (proved.rank, proved.clusters) == (finer.rank, finer.clusters)
    assert len(proved.clusters) == clusters
    radii = proved.variance_radii + finer.variance_radii
    assert all(abs(proved.variances - finer.variances) <= radii)
    overlaps = products(proved.components, finer.components)
    for cluster in proved.clusters:
        others = np.delete(overlaps[list(cluster)], cluster, axis=1)
        assert max(map(mpmath.norm, others.tolist())) <= proved.angles[cluster[0]] + 1e-89
    gram = products(proved.components, proved.components)
    assert abs(gram - np.eye(len(gram))).max() < 1e-50


def test_the_components_are_mpmath_numbers_in_its_own_form():
    proved = refpca.certify(np.c_[NORMAL[:, :3], np.zeros(30)])
    for number in [*proved.components.ravel(), *proved.variance_radii]:
        assert number._mpf_ == (+number)._mpf_


def test_ten_thousand_digits_are_right():
    with mpmath.workdps(10_050):
        proved = refpca.certify([[0, 0], [1, 0], [2, 1]], scale=True, digits=10_000)
        error = abs(proved.variances[1] - 1 + mpmath.sqrt(3) / 2)
        assert error <= proved.variance_radii[1] < mpmath.mpf(10) ** -10_001
