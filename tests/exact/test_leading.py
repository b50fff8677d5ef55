"""Proofs of only the leading components, and of wide data's, against exactly known answers."""

import pickle
from decimal import Decimal
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

import refpca
from refpca.exact import leading, proof, verify, wide
from refpca.exact.fixed import Pieces, Whole
from refpca.exact.problem import ExactData, Problem
from refpca.spec.cases.build import with_exact_spectrum
from tests.exact.support import contents, fractions

RNG = np.random.default_rng(0)
NORMAL = RNG.normal(size=(40, 24))
Q = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(400):
        yield


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("X", [NORMAL, NORMAL.T, NORMAL * np.logspace(0, -9, 24) + 1e3])
def test_the_leading_part_is_the_whole_proofs_without_its_work(X, scale, monkeypatch):
    whole = refpca.certify(X, digits=230, scale=scale)
    monkeypatch.setattr(proof, "Refinement", None)
    for digits in (3, 50, 200):
        assert_is_the_first_three(refpca.certify(X, 3, digits=digits, scale=scale), whole, digits)


def assert_is_the_first_three(part, whole, digits):
    assert (part.rank, part.clusters) == (3, ((0,), (1,), (2,)))
    radii = part.variance_radii + whole.variance_radii[:3]
    assert all(abs(part.variances - whole.variances[:3]) <= radii)
    assert all(abs(part.ratios - whole.ratios[:3]) <= part.ratio_radii + whole.ratio_radii[:3])
    assert all(part.variance_radii < part.variances / 10**digits)
    for i, row in enumerate(part.components):
        unit = row / mpmath.norm(row.tolist())
        distance = mpmath.norm((unit - whole.components[i]).tolist())
        assert distance <= part.angles[i] + mpmath.mpf(10) ** -229
        assert part.angles[i] < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize("d", [16, 60])
@pytest.mark.parametrize(
    ("first", "clusters"),
    [
        ([90, 80, 70], ((0,), (1,))),
        ([90, 80, 80], ((0,), (1, 2))),
        ([10**7, 10**6 + 1, 10**6], ((0,), (1,))),
        ([10**21, 10**20 + 1, 10**20], ((0,), (1,))),
        ([10**30, 80, 70], ((0,), (1,))),
    ],
)
def test_a_known_spectrums_leading_values_are_enclosed_however_close_the_next(d, first, clusters):
    X, factor = with_exact_spectrum(Random(1), d, [*first, *range(9, 0, -1)])
    proved = refpca.certify(X + 10**30, 2, ddof=len(X) - 1)
    true = [factor * length**2 for length in first[:2]]
    assert all(abs(proved.variances - true) <= proved.variance_radii)
    assert (proved.clusters, proved.components.shape, len(proved.angles)) == (clusters, (2, d), 2)


@pytest.mark.parametrize("kind", [Pieces, Whole])
def test_no_witness_puts_the_ceiling_below_the_next_eigenvalue(kind):
    spectrum, held = np.array([32, 24, 4, 2]) / 64, kind.of_floats
    problem = Problem(held(Q * spectrum @ Q.T).rounded, (4, 4), Fraction(1))

    def ceiling(shift, columns):
        kept = Q[:, columns] * np.sqrt(spectrum[columns])
        values, vectors = np.linalg.eigh(shift * np.eye(4) - Q * spectrum @ Q.T + kept @ kept.T)
        root = vectors * np.sqrt(np.maximum(values, 0))
        return verify.ceiling(problem, held(np.array([[shift]])), held(kept), held(root))

    assert 0.25 <= ceiling(0.25, [0, 1]) < 0.25 + 1e-12
    assert ceiling(0.01, [0, 1]) >= spectrum[2]
    assert ceiling(0.05, [0, 2]) >= spectrum[1]


def test_true_pairs_that_are_not_the_leading_ones_are_not_passed_off_as_those(monkeypatch):
    def second_and_third(square, k, goal, is_wide):
        found = leading.leading_pairs(square, k + 1, goal, is_wide)
        parts = (found.values[:, 1:], found.vectors[:, 1:], found.bits)
        return leading.Leading(*parts, found.shift, found.kept[:, 1:], found.root)

    monkeypatch.setattr(proof, "leading_pairs", second_and_third)
    found = refpca.certify(NORMAL, 2).variances.astype(float)
    np.testing.assert_allclose(found, refpca.pca(NORMAL, 2).variances, rtol=1e-13)


def test_a_small_error_in_the_gram_matrixs_vector_is_stretched_and_the_bound_follows():
    lengths, tangent = np.array([1, 2.0**-10]) / 2, 2.0**-40
    F = Whole.of_floats(np.c_[np.diag(lengths), np.zeros(2)])
    problem, values = (
        Problem(F.rounded, (2, 3), Fraction(1), F),
        Whole.of_floats(lengths[None] ** 2),
    )
    vectors = Whole.of_floats(np.array([[1, tangent], [0, 1]]))
    found = verify.bounds(problem.square, values, vectors, 2, 110)
    found = wide.mapped_bounds(found, list(fractions(values)[0]), 2, 110, Fraction(1))
    mapped = fractions(wide.components(problem, values, vectors, 2, 2, 0, Fraction(1), 132))
    assert mapped[0, 1] == tangent * 2**10
    assert found.sines[1] >= mapped[0, 1] <= found.defect


@pytest.mark.parametrize("scale", [False, True])
def test_wide_components_over_many_decades_meet_their_bounds_in_exact_rationals(scale):
    X = NORMAL[:6, :20] * np.logspace(0, -40, 6)[:, None]
    X[5] = X[4]
    found = proof.prove(ExactData(X, ddof=1, center=True), digits=30, scale=scale)
    V = found.components * Fraction(1, 1 << found.bits)
    assert abs(V @ V.T - np.eye(6, dtype=int)).max() <= found.defect < 1e-30
    true = refpca.certify(np.vstack([X] * 4), digits=120, scale=scale).components[:4]
    overlaps = np.frompyfunc(lambda x: mpmath.mpf(x.numerator) / x.denominator, 1, 1)(V) @ true.T
    for cluster, sine in zip(found.clusters, found.sines, strict=True):
        outside = np.delete(overlaps[list(cluster)], [i for i in cluster if i < 4], axis=1)
        assert abs(outside).max() <= float(sine) < 1e-30


def test_a_spoiled_null_vector_is_refused(monkeypatch):
    honest = wide._null_vectors
    monkeypatch.setattr(wide, "_null_vectors", lambda V, *a: honest(V, *a) + V[:, :1].shifted(-150))
    with pytest.raises(refpca.ConvergenceError):
        _ = refpca.certify(NORMAL.T).components


def test_a_wide_certificate_pickles_with_its_components_and_without_the_data():
    proved = refpca.certify(NORMAL.T, 4)
    loaded = pickle.loads(pickle.dumps(proved))
    assert loaded._proof.mapped is None
    assert contents(loaded) == contents(proved)


@pytest.mark.parametrize("shape", [(300, 8), (5, 30)])
def test_decimals_and_long_integers_give_what_their_fractions_do(shape):
    r = Random(0)
    styles = [
        lambda: Decimal(r.randint(-999, 999)).scaleb(-2),
        lambda: Decimal(r.randint(-(10**30), 10**30)).scaleb(-25),
        lambda: r.gauss(0, 1),
        lambda: Decimal(r.randint(0, 9)) / 2,
    ]
    X = [[styles[j % 4]() for j in range(shape[1])] for _ in range(shape[0])]
    exact = [list(map(Fraction, row)) for row in X]
    assert contents(refpca.certify(X, digits=20)) == contents(refpca.certify(exact, digits=20))


@pytest.mark.parametrize("k", [0, 25, 0.5, "elbow", True])
def test_a_bad_k_is_refused(k):
    with pytest.raises(refpca.InputError, match="k must be"):
        refpca.certify(NORMAL, k)
