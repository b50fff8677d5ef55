"""The bounds on components that are mapped back from the Gram matrix, as docs/truth.md has them."""

from fractions import Fraction

import numpy as np
import pytest

from refpca import ConvergenceError, certify
from refpca.exact import proof, verify, wide
from refpca.exact.fixed import Pieces, Whole
from refpca.exact.problem import Problem
from tests.exact.support import fractions, off_by_all_it_may

SMALL, BITS = Fraction(1, 2**30), 60
ROUNDING = Fraction(1, 2**BITS)


def mapped(*, values=(1, Fraction(1, 96)), radius=0, sine=0, defect=0, target=SMALL):
    """By default κ² = 96, for which the bound on κ is 10."""
    m, values = len(values), list(map(Fraction, values))
    found = verify.Bounds(Fraction(radius), [range(i, i + 1) for i in range(m)], [sine] * m, defect)
    return wide.mapped_bounds(found, values, np.count_nonzero(values), BITS, target)


def test_a_sine_is_stretched_and_gains_the_rounding():
    found = mapped(sine=SMALL)
    assert found.sines == [3 * 10 * SMALL + 2 * 2 * ROUNDING] * 2
    assert found.defect == found.sines[0]


def test_the_defect_gains_the_residual_over_the_least_value():
    assert mapped(defect=SMALL).defect == 10 * (SMALL + 4 * ROUNDING)
    least = Fraction(1, 96) - SMALL
    assert mapped(radius=SMALL).defect == 10 * (SMALL / least + 4 * ROUNDING)


def test_the_stretch_is_from_the_ends_of_the_enclosures():
    # κ² is 7.25 / 0.9, and would be below 8 if either end lacked the radius.
    found = mapped(values=[Fraction(715, 100), 1], radius=Fraction(1, 10), sine=SMALL)
    assert found.sines[0] == 3 * 4 * SMALL + 4 * ROUNDING


@pytest.mark.parametrize("values", [[1, 0], [0, 0]])
def test_null_vectors_get_a_quarter_of_the_target(values):
    found = mapped(values=values)
    assert (found.sines[1], found.defect) == (SMALL / 4, SMALL / 4 + 2 * ROUNDING)


def test_vectors_that_may_be_far_from_orthonormal_are_rejected():
    most = Fraction(1, 4) - 4 * ROUNDING
    assert mapped(defect=most).defect == Fraction(10, 4)
    with pytest.raises(verify.Rejected):
        mapped(defect=most + ROUNDING)


@pytest.mark.parametrize("kind", [Pieces, Whole])
@pytest.mark.parametrize("root", [Fraction(3, 4), Fraction(3, 2**40)])
@pytest.mark.parametrize("bits", [66, 79, 80, 81])
def test_each_component_is_within_the_rounding_of_its_formula(kind, root, bits):
    rng = np.random.default_rng(0)
    F, u = (kind.of_floats(rng.uniform(-1, 1, s) ** 3 / 2) for s in ((3, 40), (3, 1)))
    F = F.times(F).times(F)  # with more bits than are asked for
    problem, value = Problem(F.rounded, F.shape, Fraction(1)), np.array([[float(root**2)]])
    held = wide.mapped_bits(problem, bits)
    found = wide.components(problem, kind.of_floats(value), u, 1, 1, 0, SMALL, held)
    errors = fractions(found) - fractions(F).T @ fractions(u) / root
    assert abs(errors).max() <= Fraction(7 * 3, 2**held)
    assert 40 * Fraction(7 * 3, 2**held) ** 2 <= Fraction(1, 4**bits)


@pytest.mark.parametrize(
    ("vector", "bits", "is_proved"),
    [
        ([2.0**-36, 0, 1], 88, True),
        ([2.0**-33, 0, 1], 88, False),
        ([0, 0, 1 + 2.0**-34], 88, True),
        ([0, 0, 1 + 2.0**-33], 88, False),
        ([0, 0, 1], 38, True),
        ([0, 0, 1], 37, False),
    ],
    ids=["in", "out of the null space", "of unit length", "too long", "enough bits", "too few"],
)
def test_null_vectors_are_held_to_a_quarter_of_the_target(vector, bits, is_proved, monkeypatch):
    F, values = Whole.of_floats(np.eye(2, 3) / 2), Whole.of_floats(np.full((1, 2), 0.25))
    monkeypatch.setattr(wide, "_null_vectors", lambda *_: Whole.of_floats(np.array([vector]).T))
    problem, vectors = Problem(F.rounded, (2, 3), Fraction(1)), Whole.of_floats(np.eye(2))
    arguments = problem, values, vectors, 2, 3, Fraction(1, 4), SMALL, bits
    if is_proved:
        assert fractions(wide.components(*arguments)).T.tolist() == [[1, 0, 0], [0, 1, 0], vector]
    else:
        with pytest.raises(ConvergenceError):
            wide.components(*arguments)


def test_the_null_vectors_gap_is_to_the_lower_end_of_the_last_enclosure(monkeypatch):
    F, gaps = Whole.of_floats(np.eye(4, 5) * [1, 0.75, 0.5, 0, 0]), []
    monkeypatch.setattr(wide, "_check_null", lambda _, __, least, *___: gaps.append(least))
    values = Whole.of_floats(np.array([[1, 0.75**2, 0.25 + 2.0**-50, 0]]))
    problem = Problem(F.rounded, (4, 5), Fraction(1), F)
    found = proof._verified(problem, 4, SMALL, values, Whole.of_floats(np.eye(4)), 3, 88)
    assert found.components.shape == (4, 5)
    assert gaps == [found.variances[2] - found.radius]


def test_the_smallest_value_decides_how_many_bits_of_the_data_are_mapped():
    roots, F = np.array([[0.75, 2.0**-40]]), Whole.of_floats(np.eye(2, 3) * [0.75, 2.0**-40, 0])
    problem, u = Problem(off_by_all_it_may(F), (2, 3), Fraction(1)), Whole.of_floats(np.eye(2))
    found = wide.components(problem, Whole.of_floats(roots**2), u, 2, 2, 0, SMALL, 88)
    assert abs(fractions(found) - np.eye(3, 2, dtype=int)).max() <= Fraction(7 * 2, 2**88)


def test_wide_data_with_no_variance_has_the_axes_as_its_components():
    assert certify([[1, 2, 3]] * 2).components.tolist() == [[1, 0, 0], [0, 1, 0]]
