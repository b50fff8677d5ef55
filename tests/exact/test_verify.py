from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest

import refpca
from refpca.exact import proof, verify
from refpca.exact.fixed import Pieces, Whole
from refpca.exact.problem import Problem

BITS = 100
# Orthonormal columns, in binary fractions.
Q = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2
APART, TIED, SINGULAR = [32, 24, 4, 2], [32, 16, 16, 2], [32, 4, 0, 0]
SMALL = 2.0**-20


@pytest.fixture(params=[Pieces, Whole])
def bounds(request):
    """The verifier on the matrix with a true spectrum, in 64ths, and the eigenvectors Q."""
    held = request.param.of_floats

    def run(true, values=None, vectors=Q, rank=4, bits=BITS, others=0):
        problem = Problem(held(Q * true @ Q.T / 64).rounded, (4, 4), Fraction(1))
        values = np.array([true if values is None else values]) / 64
        return verify.bounds(problem, held(values), held(vectors), rank, bits, Fraction(others, 64))

    return run


def turned(i, j, tangent):
    """Q with column i alone turned toward column j."""
    vectors = Q.copy()
    vectors[:, i] += tangent * Q[:, j]
    return vectors


def test_true_pairs_get_bounds_that_are_narrow_but_allow_for_the_products_error(bounds):
    found, slack = bounds(APART), Fraction(2, 2**BITS)  # √d × 2**-bits in each column
    assert found.clusters == [range(i, i + 1) for i in range(4)]
    assert found.radius == 2 * 2 * slack
    for sine, gap in zip(found.sines, [8, 8, 2, 2], strict=True):
        assert 1 <= sine / (2 * slack / (Fraction(gap, 64) - found.radius)) < 1.001
    assert found.defect == 3 * max(found.sines)


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize("length", [1, 0.75])
def test_a_spoiled_value_is_covered_even_if_its_vector_is_short(bounds, index, length):
    spoiled = np.array(APART) + SMALL * (np.arange(4) == index)
    assert SMALL / 64 <= bounds(APART, spoiled, Q * length).radius < 3 * SMALL / 64


@pytest.mark.parametrize(("i", "j"), [(0, 1), (1, 0), (1, 2), (2, 1), (2, 3), (3, 2)])
def test_the_sine_and_the_defect_cover_a_turned_vector(bounds, i, j):
    found = bounds(APART, vectors=turned(i, j, SMALL))
    assert SMALL <= found.sines[i] < 21 * SMALL
    assert found.defect >= SMALL
    assert all(sine < 2.0**-80 for k, sine in enumerate(found.sines) if k != i)


@pytest.mark.parametrize("i", [1, 2])
def test_a_clusters_sine_covers_each_of_its_vectors(bounds, i):
    found = bounds(TIED, vectors=turned(i, 3, SMALL))
    assert found.clusters == [range(1), range(1, 3), range(3, 4)]
    assert SMALL <= found.sines[1] < 3 * SMALL


def test_values_whose_enclosures_overlap_are_one_cluster_and_others_are_not(bounds):
    # A value that is off by e makes the radius a little over 2e.
    values = [32 + SMALL, 16 + 4 * SMALL, 16, 2]
    assert len(bounds([32, *values[1:]], values).clusters) == 3
    values[1] += SMALL / 8
    assert len(bounds([32, *values[1:]], values).clusters) == 4


def test_the_gap_is_to_the_nearest_that_another_eigenvalue_can_be(bounds):
    found = bounds(APART, [32, 24, 4, 2.25], turned(2, 3, 2.0**-6))
    gap = Fraction(175, 6400) - found.radius
    assert 1 <= found.sines[2] / (2 * Fraction(2, 64 * 64) / gap) < 1.001


def test_a_wrong_length_or_a_skew_inside_a_cluster_shows_in_the_defect(bounds):
    assert 1 <= bounds(APART, vectors=Q * [1, 1, 1 - SMALL, 1]).defect / (2 * SMALL - SMALL**2) < 2
    assert 1 <= bounds(APART, vectors=Q * [1 + SMALL, 1, 1, 1]).defect / (2 * SMALL) < 2
    assert 1 <= bounds(TIED, vectors=turned(1, 2, SMALL)).defect / SMALL < 2


def test_one_cluster_of_everything_spans_the_whole_space(bounds):
    found = bounds([8] * 4)
    assert (found.clusters, found.sines) == ([range(4)], [0])
    assert found.defect == Fraction(4, 2**110)  # the Gram matrix's own error


def test_with_fewer_pairs_than_columns_the_zeros_are_neighbours_too(bounds):
    found = bounds(SINGULAR, [32, 4], turned(1, 2, SMALL)[:, :2], rank=2)
    assert SMALL <= found.sines[1] < 3 * SMALL
    found = bounds(SINGULAR, [32, 4, 0], turned(2, 1, SMALL)[:, :3], rank=2)
    assert SMALL <= found.sines[2] < 3 * SMALL


def test_the_last_leading_pairs_gap_is_to_the_ceiling_on_the_others(bounds):
    close, vectors = [32, 24, 23, 2], turned(1, 2, SMALL)[:, :2]
    assert SMALL <= bounds(close, [32, 24], vectors, rank=2, others=23).sines[1] < 3 * SMALL
    with pytest.raises(verify.Rejected):
        bounds(close, [32, 24], vectors, rank=2, others=24)


def test_the_ceiling_allows_for_the_error_in_the_matrix():
    # An entry of E has three rounded terms, so it may be 3 × 2**-44 where it comes out as 0.
    zeros = Whole.of_integers(np.zeros((4, 4), object))
    problem = Problem(lambda bits: zeros, (4, 4), Fraction(1))
    found = verify.ceiling(problem, Whole.scalar(0), zeros[:, :1], zeros)
    assert found == 4 * Fraction(3, 2**44)


def test_a_matrix_of_zeros_is_one_cluster(bounds):
    assert bounds([0] * 4, rank=0).clusters == [range(4)]


@pytest.mark.parametrize(
    ("true", "values", "vectors", "rank"),
    [
        pytest.param(APART, [32, 32, 4, 2], Q[:, [0, 0, 2, 3]], 4, id="a pair twice"),
        pytest.param(APART, [32, 24, 4], Q[:, :3], 4, id="a pair missing"),
        pytest.param(APART, [24, 32, 4, 2], Q[:, [1, 0, 2, 3]], 4, id="out of order"),
        pytest.param(APART, APART, Q, 3, id="a value past the rank"),
        pytest.param(APART, APART, Q * [1, 0.6875, 1, 1], 4, id="a short vector"),
        pytest.param(APART, APART, Q * [1, 1.25, 1, 1], 4, id="a long vector"),
        pytest.param(TIED, TIED, Q * [0.5, 1, 1, 1], 4, id="a short vector beside a tie"),
        pytest.param(SINGULAR, SINGULAR, Q, 3, id="a rank too high"),
        pytest.param(SINGULAR, [32, 4, SMALL, 0], Q, 3, id="a zero passed off as small"),
        pytest.param([32, 24, 4, 1], [32.25, 24, 4, 1], Q, 4, id="an enclosure near zero's"),
    ],
)
def test_what_proves_nothing_is_rejected(bounds, true, values, vectors, rank):
    with pytest.raises(verify.Rejected):
        bounds(true, values, vectors, rank)


def test_enclosures_that_only_touch_are_not_told_apart(bounds):
    found = bounds([32, 24, 4, 3], bits=10)
    assert (2 * found.radius, len(found.clusters)) == (Fraction(1, 64), 3)
    with pytest.raises(verify.Rejected):
        bounds([32, 24, 4, 1], bits=10)


def test_the_bounds_hold_when_the_products_use_all_the_error_that_they_may(monkeypatch):
    def erring(exact, sign):
        def product(a, b, bits):
            return exact(a, b, 999) + Whole.scalar(sign).shifted(-bits)

        return product

    monkeypatch.setattr(Problem, "apply", erring(Problem.apply, 1))
    monkeypatch.setattr(Whole, "times", erring(Whole.times, -1))
    half, one = Whole.scalar(1).shifted(-1), Whole.scalar(1)
    error = Fraction(1, 2**BITS)
    # The two errors hide this residual entirely.
    found = verify.bounds(Problem(half.rounded, (1, 1), 1), half + one.shifted(-BITS), one, 1, BITS)
    assert found.radius == 2 * error


def test_a_length_that_is_wrong_by_less_than_is_computed_still_shows_in_the_defect():
    half, long = Whole.scalar(1).shifted(-1), Whole.scalar(2**200 + 1).shifted(-200)
    found = verify.bounds(Problem(half.rounded, (1, 1), 1), half, long, 1, BITS)
    assert found.defect > 2.0**-199


@pytest.mark.parametrize("kind", [Pieces, Whole])
def test_norms_are_rounded_up_and_only_just(kind):
    columns = kind.of_floats(np.array([[3, 1, 0, SMALL], [4, 0.5, 0, 0]]))
    assert verify._column_squares(columns, 0) == [25, 2, 0, 1]
    assert [verify._root(square) for square in (0, 1, 2, 4, 5, 25, 26)] == [0, 1, 2, 2, 3, 5, 6]


@pytest.mark.parametrize("part", ["values", "vectors"])
def test_certify_refuses_when_the_refinement_is_spoiled(monkeypatch, part):
    honest = proof._proposal

    def spoiled(*arguments):
        proposal = dict(zip(("values", "vectors"), honest(*arguments), strict=True))
        proposal[part] += proposal[part].shifted(-150)
        return proposal.values()

    monkeypatch.setattr(proof, "_proposal", spoiled)
    monkeypatch.setattr(proof, "_MAX_BITS", 2000)
    with pytest.raises(refpca.ConvergenceError):
        refpca.certify([[1, 2], [3, 5], [4, 4]], digits=50)


@pytest.mark.parametrize(("error", "is_proved"), [(2.0**-62, True), (2.0**-55, False)])
def test_the_radius_must_meet_the_target_for_the_smallest_value(error, is_proved):
    # The gaps are wide, so the sines meet the target of 2**-30 either way.
    true = np.array([2.0**-1, 2.0**-2, 2.0**-3, 2.0**-30])
    problem = Problem(Whole.of_floats(np.diag(true)).rounded, (4, 4), Fraction(1))
    values, vectors = (
        Whole.of_floats(true + np.array([[0, 0, 0, error]])),
        Whole.of_floats(np.eye(4)),
    )
    found = proof._verified(problem, 4, Fraction(1, 2**30), values, vectors, 4, BITS)
    assert (found is not None) == is_proved


def test_the_target_leaves_room_for_rounding_the_results_outward(monkeypatch):
    verified = Mock(wraps=proof._verified)
    monkeypatch.setattr(proof, "_verified", verified)
    refpca.certify([[1], [2]], digits=7)
    assert verified.call_args.args[2] == Fraction(1, 4 * 10**7)
